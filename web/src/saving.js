// Where games and set-ups are kept, each as the text of its link. The address and its history serve a
// reload, Back and each tab on its own; the browser's storage serves a later visit.
//
// Each text is a key of its own in the storage, with the time as its value, so two tabs cannot
// overwrite each other's games. A text is removed only in favour of the one that carries it on.

/**
 * @typedef {object} Change How what is on the board came from what was there before.
 * @property {boolean} isFork It leaves something behind, which therefore stays in the history and in the storage.
 * @property {boolean} [isOwn] It is the player's work, and not a link or a solution that is being watched. By
 *   default, it is if the one before was.
 */

const LAST_KEY = "pegplan-game";
const KEPT_PREFIX = "pegplan-kept:";

/** What is on the board. */
let shownText = "";

/**
 * A browser may refuse the history or the storage, and the game goes on without.
 * @template T
 * @param {() => T} attempt
 */
function unlessRefused(attempt) {
  try {
    return attempt();
  } catch {
    return null;
  }
}

export const textInAddress = () => location.hash.slice(1);

export const textOnBoard = () => shownText;

/** What the player last worked on. */
export const lastText = () => unlessRefused(() => localStorage.getItem(LAST_KEY));

/** @param {string | undefined} text A kept one, or none. */
export const setLastText = (text) => unlessRefused(() => (text ? localStorage.setItem(LAST_KEY, text) : localStorage.removeItem(LAST_KEY)));

/** All of the player's games and set-ups, the newest first. */
export function keptTexts() {
  const kept = (unlessRefused(() => Object.entries(localStorage)) ?? []).filter(([key]) => key.startsWith(KEPT_PREFIX));
  return kept.sort(([, a], [, b]) => Number(b) - Number(a)).map(([key]) => key.slice(KEPT_PREFIX.length));
}

/** @param {string} text */
export const isKept = (text) => text === lastText() || Boolean(unlessRefused(() => localStorage.getItem(KEPT_PREFIX + text)));

/**
 * Every write comes before the removal, so a full storage loses nothing that it had.
 * @param {string} text
 * @param {string | null} outdated
 */
function store(text, outdated) {
  // A saved game may be under the last key alone.
  const last = lastText();
  if (last && !localStorage.getItem(KEPT_PREFIX + last)) localStorage.setItem(KEPT_PREFIX + last, String(Date.now() - 1));
  localStorage.setItem(KEPT_PREFIX + text, String(Date.now()));
  localStorage.setItem(LAST_KEY, text);
  if (outdated !== null && outdated !== text) localStorage.removeItem(KEPT_PREFIX + outdated);
  return true;
}

/**
 * Notes that `text` is now on the board. Returns false if it should have been stored and could not be.
 * @param {string} text
 * @param {Change} change
 */
export function record(text, { isFork, isOwn = isKept(shownText) }) {
  const before = shownText;
  shownText = text;
  unlessRefused(() => history[isFork && text !== before ? "pushState" : "replaceState"](null, "", `#${text}`));
  return !isOwn || (unlessRefused(() => store(text, isFork ? null : before)) ?? false);
}
