// Starts the page, and hands the board to the game or to the editor.

import { listenToBoard } from "./board-input.js";
import { BoardView } from "./board-view.js";
import { prepareChooser } from "./chooser.js";
import { announce, byId } from "./dom.js";
import { Editor } from "./editor.js";
import { Game } from "./game.js";
import { loadCatalog } from "./layout.js";
import { readGame, writeGame } from "./link.js";
import { Play } from "./play.js";
import { keepInAddress, keepInStorage, textInAddress, textInStorage } from "./saving.js";
import { showShare } from "./share.js";
import { aim, titled } from "./words.js";

const FIRST_PUZZLE = "central";

/** The action of each key. `+` stands for Ctrl or Command. */
const SHORTCUTS = new Map(Object.entries({ u: "undo", r: "redo", h: "hint", s: "watch", Escape: "escape", "+z": "undo", "+y": "redo", "+Z": "redo" }));

const view = new BoardView();
const chooser = byId("chooser", HTMLDialogElement);
/** @type {import("./layout.js").Catalog} */
let catalog;
/** @type {Play} */
let play;
/** @type {Editor | null} */
let editor = null;

/** @param {string} text */
function notify(text) {
  byId("notice").hidden = !text;
  byId("notice-text").textContent = text;
}

function save() {
  const text = writeGame(play.game);
  keepInAddress(text);
  keepInStorage(text);
}

/**
 * Shows the game, without saving it: to look at a link is not yet to give up one's own game.
 * @param {Game} game
 */
function begin(game) {
  play?.suspend();
  play = new Play(game, view, save);
  keepInAddress(writeGame(game));
  resume();
  announce(`${byId("title").textContent}. ${byId("aim").textContent}.`);
}

/** @param {Game} game */
function beginChosen(game) {
  notify("");
  begin(game);
  save();
}

function resume() {
  const { layout, start, goal } = play.game;
  const puzzle = catalog.puzzles.find((it) => it.layout.name === layout.name && it.start === start && it.goal === goal);
  const board = `${titled(layout.name)} board${layout.lattice === "diagonal" ? " with diagonals" : ""}`;
  byId("title").textContent = puzzle ? `${titled(puzzle.name)} · ${board}` : board;
  byId("aim").textContent = aim(layout, goal);
  editor = null;
  document.body.dataset.mode = "playing";
  play.resume();
}

function edit() {
  chooser.close();
  play.suspend();
  document.body.dataset.mode = "editing";
  editor ??= new Editor(play.game, catalog.boards, view);
  byId("editor-pegs").focus();
}

/** @param {Game | null} game What was set up, if it is to be played. */
function leaveEditor(game) {
  if (game) beginChosen(game);
  else resume();
  byId("verdict").focus();
}

/**
 * The game in `text`, or null after a notice of what is wrong with it.
 * @param {string | null} text
 * @param {string} what
 */
async function gameIn(text, what) {
  try {
    return text ? await readGame(text) : null;
  } catch (error) {
    notify(`${what} cannot be opened: ${/** @type {Error} */ (error).message}.`);
    return null;
  }
}

/** @param {string} text */
async function openLink(text) {
  play.suspend();
  notify("");
  const game = await gameIn(text, "This link");
  if (game) return begin(game);
  keepInAddress(writeGame(play.game));
  resume();
}

/** What each button does, by its `data-action`. @type {Record<string, (button?: HTMLElement) => void>} */
const ACTIONS = {
  undo: () => play.goTo(play.game.played - 1),
  redo: () => play.goTo(play.game.played + 1),
  restart: () => play.goTo(0),
  jump: (button) => play.goTo(Number(button?.dataset.number)),
  hint: () => play.hint(),
  watch: () => play.watch(),
  mistake: () => play.showMistake(),
  why: () => play.explain(),
  stop: () => play.stop(),
  retry: () => play.retry(),
  escape: () => play.dismiss(),
  new: () => {
    play.suspend();
    chooser.showModal();
  },
  share: () => showShare(writeGame(play.game), openLink),
  edit,
  fill: () => editor?.setAll("fill"),
  clear: () => editor?.setAll("clear"),
  invert: () => editor?.setAll("invert"),
  done: () => leaveEditor(editor?.game ?? null),
  cancel: () => leaveEditor(null),
  close: (button) => button?.closest("dialog")?.close(),
  noted: () => notify(""),
};

function listen() {
  listenToBoard(view, () => editor ?? play);
  document.addEventListener("click", ({ target }) => {
    // Only a dialog's backdrop is the dialog itself: all within it lies on its one child.
    if (target instanceof HTMLDialogElement) return target.close();
    const button = target instanceof Element ? target.closest("button") : null;
    if (button?.dataset.action && button.getAttribute("aria-disabled") !== "true") ACTIONS[button.dataset.action](button);
  });
  document.addEventListener("keydown", (event) => {
    const key = event.key?.length === 1 ? event.key[event.shiftKey ? "toUpperCase" : "toLowerCase"]() : event.key;
    const action = SHORTCUTS.get((event.ctrlKey || event.metaKey ? "+" : "") + key);
    if (!action || event.altKey || editor || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    ACTIONS[action]();
  });
  chooser.addEventListener("close", () => {
    if (!editor && !chooser.open) play.resume();
  });
  byId("editor").addEventListener("submit", (event) => event.preventDefault());
  addEventListener("hashchange", () => openLink(textInAddress()));
}

try {
  catalog = await loadCatalog();
  const [first] = catalog.puzzles.filter(({ name }) => name === FIRST_PUZZLE);
  const kept = (await gameIn(textInAddress(), "This link")) ?? (await gameIn(textInStorage(), "The saved game"));
  begin(kept ?? new Game(first.layout, first.start, first.goal));
  prepareChooser(catalog, beginChosen);
  listen();
} catch (error) {
  notify(`The solver cannot run in this browser, which may be too old: ${/** @type {Error} */ (error).message}`);
}
