// Setting up one's own position and goal by tapping the board.

import { announce, byId, html } from "./dom.js";
import { Game } from "./game.js";
import { bit, holds, pegCount } from "./layout.js";
import { aim, counted, titled } from "./words.js";

/**
 * @import { BoardView } from "./board-view.js"
 * @import { Layout, Position } from "./layout.js"
 */

const INSTRUCTIONS = {
  pegs: "Tap a hole to put a peg in or take it out, until this is the board in front of you.",
  goal: "Tap the holes on which pegs are to end. Mark none to play for the fewest pegs.",
};

export class Editor {
  #view;
  #layout;
  /** The two things that are drawn, of which a tap changes one. @type {{ pegs: Position, goal: Position }} */
  #layers;
  #form = byId("editor", HTMLFormElement);
  #board = byId("editor-board", HTMLSelectElement);
  #diagonal = byId("editor-diagonal", HTMLInputElement);

  /**
   * @param {Game} game Its present position is the one to begin with.
   * @param {Layout[]} boards
   * @param {BoardView} view
   */
  constructor({ layout, position, goal }, boards, view) {
    this.#view = view;
    this.#layout = layout;
    this.#layers = { pegs: position, goal: goal ?? 0n };
    const choices = new Map([...boards, layout].map((board) => [board.name, board]));
    this.#form.reset();
    this.#board.replaceChildren(...[...choices.keys()].map((value) => html("option", { value, selected: value === layout.name }, titled(value))));
    this.#diagonal.checked = layout.lattice === "diagonal";
    this.#form.onchange = async ({ target }) => {
      if (target === this.#board || target === this.#diagonal) await this.#changeBoard(choices.get(this.#board.value) ?? layout);
      this.#refresh();
    };
    this.#refresh();
  }

  /** The game that has been set up, or null if it has no peg. */
  get game() {
    const { pegs, goal } = this.#layers;
    return pegs === 0n ? null : new Game(this.#layout, pegs, goal === 0n ? null : goal);
  }

  /** @param {number} hole */
  press(hole) {
    this.#layers[this.#layer] ^= bit(hole);
    const states = this.#layer === "pegs" ? ["empty", "peg"] : ["not in the goal", "goal"];
    announce(`${this.#layout.holes[hole].name}, ${states[Number(holds(this.#layers[this.#layer], hole))]}.`);
    this.#refresh();
  }

  /** @param {"fill" | "clear" | "invert"} how */
  setAll(how) {
    const { full } = this.#layout;
    this.#layers[this.#layer] = { fill: full, clear: 0n, invert: full ^ this.#layers[this.#layer] }[how];
    this.#refresh();
    announce(byId("editor-summary").textContent ?? "");
  }

  get #layer() {
    return byId("editor-goal", HTMLInputElement).checked ? "goal" : "pegs";
  }

  /** @param {Layout} board */
  async #changeBoard(board) {
    const layout = await board.withDiagonals(this.#diagonal.checked);
    if (layout.name !== this.#board.value) return;
    if (layout.name !== this.#layout.name) this.#layers = { pegs: layout.start, goal: 0n };
    this.#layout = layout;
  }

  #refresh() {
    // A board may arrive after the editor has been left.
    if (document.body.dataset.mode !== "editing") return;
    const [layout, { pegs, goal }] = [this.#layout, this.#layers];
    this.#view.show({ layout, pegs, goal, mood: `editing-${this.#layer}` });
    this.#diagonal.disabled = layout.lattice === "triangular";
    byId("editor-instruction").textContent = INSTRUCTIONS[this.#layer];
    byId("editor-summary").textContent =
      pegs === 0n ? "Put at least one peg on the board." : `${counted(pegCount(pegs), "peg")}. ${aim(layout, goal === 0n ? null : goal)}.`;
    byId("editor-play").setAttribute("aria-disabled", String(pegs === 0n));
  }
}
