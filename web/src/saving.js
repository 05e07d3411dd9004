// Where a game is kept. The address serves a reload and each tab on its own; the browser's storage
// serves a later visit. A browser may refuse either, and the game goes on without.

const STORAGE_KEY = "pegplan-game";

/**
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

/** @param {string} text */
export const keepInAddress = (text) => unlessRefused(() => history.replaceState(null, "", `#${text}`));

/** @param {string} text */
export const keepInStorage = (text) => unlessRefused(() => localStorage.setItem(STORAGE_KEY, text));

export const textInAddress = () => location.hash.slice(1);

export const textInStorage = () => unlessRefused(() => localStorage.getItem(STORAGE_KEY));
