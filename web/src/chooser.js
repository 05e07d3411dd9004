// The dialog for a new game: a named puzzle, a generated one, or a full board.

import { ask } from "./asking.js";
import { byId, html, notify } from "./dom.js";
import { thumbnail } from "./drawing.js";
import { Game } from "./game.js";
import { pegCount } from "./layout.js";
import { counted, titled } from "./words.js";

/** @import { Catalog, Layout, Position } from "./layout.js" */

const MOST_RANDOM_PEGS = 20;
/** For a puzzle of the difficulty that was asked for, and then for any. */
const [SECONDS_FOR_A_GRADE, GENERATING_SECONDS] = [4, 20];

/** @param {Layout} board */
const asTicked = (board) => board.withDiagonals(byId("chooser-diagonal", HTMLInputElement).checked);

/**
 * @param {Layout} layout
 * @param {number} pegs
 * @param {string | null} grade
 * @param {AbortSignal} signal
 * @returns {Promise<Game | string>} The puzzle, which has another grade if none of this one turns up, or else a
 *   sentence on why there is none.
 */
async function generate(layout, pegs, grade, signal) {
  const [seed] = crypto.getRandomValues(new Uint32Array(1));
  const seconds = grade ? SECONDS_FOR_A_GRADE : GENERATING_SECONDS;
  const { start, goal, rating, lack } = await ask({ ask: "generate", board: layout.name, lattice: layout.lattice, pegs, grade, seed, seconds }, signal);
  if (start) {
    const game = new Game(layout, layout.position(start), layout.position(goal));
    return Object.assign(game, { rating: { grade: rating.grade, isEstimate: Boolean(rating.estimated) } });
  }
  if (grade && !lack) return generate(layout, pegs, null, signal);
  return `${lack ?? "The search gave up before it found one."} Try another ${grade ? "difficulty or " : ""}number of pegs.`;
}

/** @type {(name: string, size: string, layout: Layout, pegs: Position, onclick: () => void) => HTMLElement} */
export const card = (name, size, layout, pegs, onclick) =>
  html("button", { type: "button", onclick }, thumbnail(layout, pegs), html("b", {}, titled(name)), " ", html("small", {}, size));

/**
 * Fills the dialog in. `pick` is given the game that is picked.
 * @param {Catalog} catalog
 * @param {(game: Game) => void} pick
 */
export function prepareChooser({ boards, puzzles }, pick) {
  for (const { name, layout, start, goal } of puzzles) {
    byId("puzzles").append(card(name, counted(pegCount(start), "peg"), layout, start, () => pick(new Game(layout, start, goal))));
  }
  for (const board of boards) {
    const startFull = async () => {
      const layout = await asTicked(board);
      pick(new Game(layout, layout.start, null));
    };
    byId("boards").append(card(board.name, counted(board.holes.length, "hole"), board, board.start, startFull));
  }
  prepareGenerator(boards, byId("chooser", HTMLDialogElement), pick);
}

/**
 * @param {Layout[]} boards
 * @param {HTMLDialogElement} dialog
 * @param {(game: Game) => void} pick
 */
function prepareGenerator(boards, dialog, pick) {
  const [board, pegs, note] = [byId("random-board", HTMLSelectElement), byId("random-pegs", HTMLInputElement), byId("random-note")];
  board.append(...boards.map(({ name }) => html("option", { value: name, selected: name === "english" }, titled(name))));
  byId("random").oninput = () => {
    pegs.max = String(Math.min(MOST_RANDOM_PEGS, boards[board.selectedIndex].holes.length - 1));
    byId("random-count").textContent = pegs.value;
  };

  /** On a small screen, the note may lie beyond the dialog's edge. @param {string} text */
  const tell = (text) => {
    note.textContent = text;
    note.scrollIntoView({ block: "nearest" });
  };
  let stopper = new AbortController();
  dialog.addEventListener("close", () => {
    stopper.abort();
    note.textContent = "";
  });
  byId("random").onsubmit = async (event) => {
    event.preventDefault();
    stopper.abort();
    const { signal } = (stopper = new AbortController());
    tell("Making a puzzle…");
    try {
      const grade = byId("random-grade", HTMLSelectElement).value || null;
      const made = await generate(await asTicked(boards[board.selectedIndex]), pegs.valueAsNumber, grade, signal);
      if (!(made instanceof Game)) return tell(made);
      pick(made);
      if (grade && made.rating?.grade !== grade) notify(`No ${grade} puzzle of that size turned up in time, so this one is ${made.rating?.grade}.`);
    } catch (error) {
      if (!signal.aborted) tell(`That did not work: ${/** @type {Error} */ (error).message}.`);
    }
  };
}
