// Setting up one's own position, goal and rules by tapping the board.

import { announce, byId, html } from "./dom.js";
import { Game } from "./game.js";
import { bit, holds, pegCount } from "./layout.js";
import { writeGame } from "./link.js";
import { aim, counted, titled } from "./words.js";

/**
 * @import { BoardView } from "./board-view.js"
 * @import { Hole, Layout, Position } from "./layout.js"
 * @import { Change } from "./saving.js"
 * @typedef {"pegs" | "goal" | "finalist" | "fixed" | "free"} Layer
 */

const INSTRUCTIONS = {
  pegs: "Tap a hole to put a peg in or take it out, until this is the board in front of you.",
  goal: "Tap the holes on which pegs are to end. Mark none to play for the fewest pegs.",
  finalist: "Tap the peg that is to make the last jump.",
  fixed: "Tap the pegs that may neither jump nor be taken.",
  free: "Tap the holes that may end full or empty, whatever the goal has.",
};

/** What a hole is called once it is tapped, if it is unmarked and if it is marked. */
const TAPPED = {
  pegs: ["empty", "peg"],
  goal: ["not in the goal", "goal"],
  finalist: ["not the finalist", "finalist"],
  fixed: ["not fixed", "fixed"],
  free: ["not free", "free"],
};

/**
 * The whole number in `input`, brought within its limits, or null if it is blank or 0.
 * @param {HTMLInputElement} input
 */
const countIn = (input) => Math.max(0, Math.min(Math.floor(input.valueAsNumber), Number(input.max))) || null;

/**
 * A name for the place of each hole, which it shares with the hole that it covers when two boards
 * lie middle on middle. Triangles lie tip on tip, from where their holes are numbered.
 * @param {Layout} layout
 */
function placesOf({ name, lattice, holes }) {
  const [x, y] = /** @type {const} */ (["x", "y"]).map((axis) => holes.reduce((sum, hole) => sum + hole[axis], 0) / holes.length);
  /** @param {Hole} hole */
  const offCentre = (hole) => Math.round(100 * Math.hypot(hole.x - x, hole.y - y));
  const [origin] = name.startsWith("triangle") ? holes : holes.toSorted((a, b) => offCentre(a) - offCentre(b));
  const grid = lattice === "triangular" ? lattice : "square";
  return holes.map((hole) => [grid, Math.round(100 * (hole.x - origin.x)), Math.round(100 * (hole.y - origin.y))].join());
}

export class Editor {
  #view;
  #onChange;
  #layout;
  #places;
  /** The places that are marked, with those that this board lacks and another may have. @type {Record<Layer, Set<string>>} */
  #marked = { pegs: new Set(), goal: new Set(), finalist: new Set(), fixed: new Set(), free: new Set() };
  /** Whether a change to the whole board would now wipe out taps. */
  #hasNewTaps;
  #isClosed = false;
  #form = byId("editor", HTMLFormElement);
  #board = byId("editor-board", HTMLSelectElement);
  #diagonal = byId("editor-diagonal", HTMLInputElement);
  #sweep = byId("editor-sweep", HTMLInputElement);
  #mostPegs = byId("editor-most", HTMLInputElement);

  /**
   * @param {Game} game A set-up to go on with, or a game whose present position is the one to begin with.
   * @param {Layout[]} boards
   * @param {BoardView} view
   * @param {(change: Change) => void} onChange
   */
  constructor(game, boards, view, onChange) {
    const [{ layout, position, goal, isSetUp }, rules] = [game, game.rulesAfter(game.played)];
    this.#view = view;
    this.#onChange = onChange;
    this.#layout = layout;
    this.#places = placesOf(layout);
    this.#mark("pegs", position);
    this.#mark("goal", goal ?? 0n);
    this.#mark("finalist", rules.finalist === null ? 0n : bit(rules.finalist));
    this.#mark("fixed", rules.fixed);
    this.#mark("free", rules.free);
    /** Whether it is more than a copy of a game or of a board's usual start. */
    this.isOwn = this.#hasNewTaps = isSetUp;
    const choices = new Map([...boards, layout].map((board) => [board.name, board]));
    this.#form.reset();
    this.#board.replaceChildren(...[...choices.keys()].map((value) => html("option", { value, selected: value === layout.name }, titled(value))));
    this.#diagonal.checked = layout.lattice === "diagonal";
    this.#sweep.value = String(rules.sweep || "");
    this.#mostPegs.value = String(rules.pegs ?? "");
    this.#sweep.oninput = this.#mostPegs.oninput = () => this.#tapped();
    this.#form.onchange = async ({ target }) => {
      if (target === this.#board || target === this.#diagonal) await this.#changeBoard(choices.get(this.#board.value) ?? layout);
      this.#refresh();
    };
    this.#refresh();
  }

  /** What is on the board, as a set-up. */
  get draft() {
    const [start, free] = [this.#position("pegs"), this.#position("free")];
    const goal = this.#position("goal") || (free === 0n ? null : 0n);
    const finalist = this.#places.findIndex((_, hole) => holds(this.#position("finalist") & start, hole));
    const [sweep, pegs] = [countIn(this.#sweep) ?? 0, goal === null ? countIn(this.#mostPegs) : null];
    const rules = { finalist: finalist < 0 ? null : finalist, sweep, fixed: this.#position("fixed") & start, free, pegs };
    return Object.assign(new Game(this.#layout, start, goal, rules), { isSetUp: true });
  }

  /** The game that has been set up, or null if it has no peg. */
  get game() {
    const { layout, start, goal, rules } = this.draft;
    return start === 0n ? null : new Game(layout, start, goal, rules);
  }

  close() {
    this.#isClosed = true;
  }

  /** @param {number} hole */
  press(hole) {
    const [layer, place, { name }] = [this.#layer, this.#places[hole], this.#layout.holes[hole]];
    const [marked, isOnPegs] = [this.#marked[layer], layer === "finalist" || layer === "fixed"];
    if (isOnPegs && !this.#marked.pegs.has(place)) return announce(`${name} has no peg.`);
    const wasMarked = marked.delete(place);
    if (layer === "finalist") marked.clear();
    if (!wasMarked) marked.add(place);
    announce(`${name}, ${TAPPED[layer][Number(!wasMarked)]}.`);
    this.#tapped();
  }

  /**
   * To clear the pegs is to begin again, so the goal and the rules go with them.
   * @param {"fill" | "clear" | "invert"} how
   */
  setAll(how) {
    const [{ full }, layer, before] = [this.#layout, this.#layer, writeGame(this.draft)];
    this.#mark(layer, { fill: full, clear: 0n, invert: full ^ this.#position(layer) }[how]);
    if (how === "clear" && layer === "pegs") this.#mark("goal", 0n);
    if (how === "clear" && layer !== "goal") this.#clearRules();
    if (writeGame(this.draft) !== before) {
      this.isOwn = true;
      this.#changedAll();
    }
    this.#refresh();
    announce(byId("editor-summary").textContent ?? "");
  }

  /** @returns {Layer} */
  get #layer() {
    if (byId("editor-rules", HTMLInputElement).checked) return /** @type {Layer} */ (byId("editor-mark", HTMLSelectElement).value);
    return byId("editor-goal", HTMLInputElement).checked ? "goal" : "pegs";
  }

  /** @param {Layer} layer */
  #position(layer) {
    return this.#places.reduce((position, place, hole) => (this.#marked[layer].has(place) ? position | bit(hole) : position), 0n);
  }

  /** @type {(layer: Layer, position: Position) => void} */
  #mark(layer, position) {
    this.#marked[layer] = new Set(this.#places.filter((_, hole) => holds(position, hole)));
  }

  #clearRules() {
    for (const layer of /** @type {const} */ (["finalist", "fixed", "free"])) this.#mark(layer, 0n);
    this.#sweep.value = this.#mostPegs.value = "";
  }

  #tapped() {
    this.isOwn = this.#hasNewTaps = true;
    this.#onChange({ isFork: false, isOwn: true });
    this.#refresh();
  }

  #changedAll() {
    this.#onChange({ isFork: this.#hasNewTaps, isOwn: this.isOwn });
    this.#hasNewTaps = false;
  }

  /** @param {Layout} board */
  async #changeBoard(board) {
    const layout = await board.withDiagonals(this.#diagonal.checked);
    // A board may arrive after another has been picked, or the editor has been left.
    const isOutdated = layout.name !== this.#board.value || layout.lattice === (this.#diagonal.checked ? "square" : "diagonal");
    if (isOutdated || this.#isClosed) return;
    const isSameBoard = layout.name === this.#layout.name;
    this.#layout = layout;
    this.#places = placesOf(layout);
    if (isSameBoard) return this.#onChange({ isFork: false, isOwn: this.isOwn });
    if (!this.isOwn) {
      this.#mark("pegs", layout.start);
      this.#mark("goal", 0n);
      this.#clearRules();
    }
    this.#changedAll();
  }

  #refresh() {
    if (this.#isClosed) return;
    const { draft } = this;
    const { layout, start: pegs, goal, rules } = draft;
    this.#mostPegs.disabled = goal !== null;
    this.#view.show({ layout, pegs, goal, rules, mood: `editing-${this.#layer}` });
    this.#diagonal.disabled = layout.lattice === "triangular";
    byId("editor-instruction").textContent = INSTRUCTIONS[this.#layer];
    const summary = pegs === 0n ? "Put at least one peg on the board." : `${counted(pegCount(pegs), "peg")}. ${aim(draft)}.`;
    byId("editor-summary").textContent = summary;
    const lacking = new Set([...this.#marked.pegs, ...this.#marked.goal, ...this.#marked.free].filter((place) => !this.#places.includes(place))).size;
    byId("editor-lacking").hidden = lacking === 0;
    byId("editor-lacking").textContent = `This board lacks ${lacking} of the holes that you marked. They come back with a board that has them.`;
    byId("editor-play").setAttribute("aria-disabled", String(pegs === 0n));
  }
}
