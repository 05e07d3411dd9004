// Starts the page, and connects its buttons and keys to what they do.

import { listenToBoard } from "./board-input.js";
import { BoardView } from "./board-view.js";
import { prepareChooser } from "./chooser.js";
import { byId, notify } from "./dom.js";
import { listKeptGames } from "./kept-games.js";
import { loadCatalog } from "./layout.js";
import { textInAddress } from "./saving.js";
import { showShare } from "./share.js";
import { Stage } from "./stage.js";

/** The action of each key. `+` stands for Ctrl or Command. */
const SHORTCUTS = new Map(Object.entries({ u: "undo", r: "redo", h: "hint", s: "watch", Escape: "escape", "+z": "undo", "+y": "redo", "+Z": "redo" }));

const view = new BoardView();
const chooser = byId("chooser", HTMLDialogElement);
/** @type {import("./layout.js").Catalog} */
let catalog;
/** @type {Stage} */
let stage;

/** @param {import("./game.js").Game} game */
function choose(game) {
  stage.choose(game);
  chooser.close();
}

/** What each button does, by its `data-action`. @type {Record<string, (button?: HTMLElement) => void>} */
const ACTIONS = {
  undo: () => stage.play.goTo(stage.play.game.played - 1),
  redo: () => stage.play.goTo(stage.play.game.played + 1),
  restart: () => stage.play.goTo(0),
  jump: (button) => stage.play.goTo(Number(button?.dataset.number)),
  hint: () => stage.play.hint(),
  watch: () => stage.play.watch(),
  mistake: () => stage.play.showMistake(),
  why: () => stage.play.explain(),
  stop: () => stage.play.stop(),
  retry: () => stage.play.retry(),
  escape: () => stage.play.dismiss(),
  own: () => stage.returnToOwn(),
  new: async () => {
    stage.play.suspend();
    await listKeptGames(catalog, choose);
    chooser.showModal();
  },
  share: () => {
    // A solution that played on would outdate the link.
    stage.play.dismiss();
    showShare(stage.sharedText, (text) => stage.open(text, true));
  },
  edit: () => {
    chooser.close();
    stage.edit();
  },
  fill: () => stage.editor?.setAll("fill"),
  clear: () => stage.editor?.setAll("clear"),
  invert: () => stage.editor?.setAll("invert"),
  done: () => stage.playSetUp(),
  cancel: () => stage.cancelSetUp(),
  close: (button) => button?.closest("dialog")?.close(),
  noted: () => notify(""),
};

/** The first click of a double click may put something else under the pointer, for which the second was not meant. */
function dropStrayClicks() {
  /** @type {Element | null} */
  let last = null;
  /** @param {MouseEvent} event */
  const check = (event) => {
    const control = event.target instanceof Element ? event.target.closest("button, dialog, #board") : null;
    if (event.detail <= 1) last = control;
    if (control === last) return;
    event.preventDefault();
    event.stopPropagation();
  };
  addEventListener("click", check, { capture: true });
}

function listen() {
  dropStrayClicks();
  listenToBoard(view, () => stage.editor ?? stage.play);
  document.addEventListener("click", ({ target }) => {
    // Only a dialog's backdrop is the dialog itself: all within it lies on its one child.
    if (target instanceof HTMLDialogElement) return target.close();
    const button = target instanceof Element ? target.closest("button") : null;
    if (button?.dataset.action && button.getAttribute("aria-disabled") !== "true") ACTIONS[button.dataset.action](button);
  });
  document.addEventListener("keydown", (event) => {
    const key = event.key?.length === 1 ? event.key[event.shiftKey ? "toUpperCase" : "toLowerCase"]() : event.key;
    const action = SHORTCUTS.get((event.ctrlKey || event.metaKey ? "+" : "") + key);
    if (!action || event.altKey || stage.editor || document.querySelector("dialog[open]")) return;
    event.preventDefault();
    ACTIONS[action]();
  });
  chooser.addEventListener("close", () => {
    if (!stage.editor && !chooser.open) stage.play.resume();
  });
  byId("editor").addEventListener("submit", (event) => event.preventDefault());
  addEventListener("hashchange", () => {
    for (const dialog of document.querySelectorAll("dialog")) dialog.close();
    stage.open(textInAddress(), false);
  });
}

try {
  catalog = await loadCatalog();
  stage = await Stage.start(view, catalog);
  prepareChooser(catalog, choose);
  listen();
} catch (error) {
  notify(`The solver cannot run in this browser, which may be too old: ${/** @type {Error} */ (error).message}`);
}
