// A board as the library describes it. Holes go by their index, and a position has a bit for each.

import { ask } from "./asking.js";

/**
 * @typedef {import("./pegplan.js").Hole} HoleName
 * @typedef {bigint} Position
 * @typedef {{ from: number, over: number, to: number }} Jump
 * @typedef {{ name: HoleName, x: number, y: number }} Hole The holes of a row are 1 apart.
 * @typedef {{ name: string, lattice: string, holes: Hole[], jumps: Jump[], start: HoleName[] }} LayoutRecord
 */

/** @param {number} hole */
export const bit = (hole) => 1n << BigInt(hole);

/** @type {(position: Position, hole: number) => boolean} */
export const holds = (position, hole) => (position & bit(hole)) !== 0n;

/** @param {Position} position */
export const pegCount = (position) => position.toString(2).replaceAll("0", "").length;

/** @type {(position: Position, jump: Jump) => Position} */
export const afterJump = (position, { from, over, to }) => position ^ bit(from) ^ bit(over) ^ bit(to);

export class Layout {
  /** @type {Map<string, Promise<Layout>>} */
  static #loaded = new Map();

  /** @param {LayoutRecord} record */
  constructor(record) {
    this.name = record.name;
    this.lattice = record.lattice;
    this.holes = record.holes;
    this.jumps = record.jumps;
    this.full = bit(this.holes.length) - 1n;
    /** The start of the board's usual game. */
    this.start = this.position(record.start);
  }

  /**
   * @param {string} board
   * @param {string} [lattice]
   */
  static load(board, lattice) {
    const key = JSON.stringify([board, lattice]);
    const layout = Layout.#loaded.get(key) ?? ask({ ask: "layout", board, lattice }).then((record) => new Layout(record));
    Layout.#loaded.set(key, layout);
    layout.catch(() => Layout.#loaded.delete(key));
    return layout;
  }

  /**
   * The same board with diagonal jumps or without, if it is a square grid.
   * @param {boolean} hasDiagonals
   */
  async withDiagonals(hasDiagonals) {
    const lattice = hasDiagonals ? "diagonal" : "square";
    return this.lattice === "triangular" || this.lattice === lattice ? this : Layout.load(this.name, lattice);
  }

  /** @param {HoleName} name */
  hole(name) {
    const hole = this.holes.findIndex((other) => String(other.name) === String(name));
    if (hole < 0) throw new Error(`the board has no hole ${name}`);
    return hole;
  }

  /** @param {HoleName[]} names */
  position(names) {
    return names.reduce((position, name) => position | bit(this.hole(name)), 0n);
  }

  /** @param {Position} position */
  names(position) {
    return this.holes.filter((_, hole) => holds(position, hole)).map(({ name }) => name);
  }

  /** @param {HoleName[]} ends */
  jump(ends) {
    const [from, to] = ends.map((name) => this.hole(name));
    const jump = this.jumps.find((other) => other.from === from && other.to === to);
    if (!jump || ends.length !== 2) throw new Error(`${ends.join("-")} is no jump`);
    return jump;
  }

  /** @param {Jump} jump */
  ends({ from, to }) {
    return [this.holes[from].name, this.holes[to].name];
  }

  /** @param {Position} position */
  legalJumps(position) {
    return this.jumps.filter(({ from, over, to }) => holds(position, from) && holds(position, over) && !holds(position, to));
  }
}

/**
 * @typedef {{ name: string, layout: Layout, start: Position, goal: Position | null }} Puzzle
 * @typedef {{ boards: Layout[], puzzles: Puzzle[] }} Catalog
 * @returns {Promise<Catalog>}
 */
export async function loadCatalog() {
  /** @type {{ boards: LayoutRecord[], puzzles: { name: string, board: string, start: HoleName[], goal: HoleName[] | null }[] }} */
  const listed = await ask({ ask: "catalog" });
  const boards = listed.boards.map((record) => new Layout(record));
  const puzzles = listed.puzzles.map(({ name, board, start, goal }) => {
    const [layout] = boards.filter((other) => other.name === board);
    return { name, layout, start: layout.position(start), goal: goal && layout.position(goal) };
  });
  return { boards, puzzles };
}

/** @type {(game: Omit<Puzzle, "name">, catalog: Catalog) => Puzzle | undefined} */
export const puzzleOf = ({ layout, start, goal }, { puzzles }) =>
  puzzles.find((it) => it.layout.name === layout.name && it.start === start && it.goal === goal);
