// A problem and the jumps made in it, with those that were taken back.

import { afterJump } from "./layout.js";
import { NO_RULES, allows, finalistAfter, hasLastMoveRule } from "./rules.js";

/**
 * @import { Jump, Layout, Position } from "./layout.js"
 * @import { Rules } from "./rules.js"
 */

export const GRADES = ["easy", "medium", "hard", "expert"];

export class Game {
  /** @type {Jump[]} */
  line = [];
  /** How many jumps of the line are on the board. The rest can be redone. */
  played = 0;
  /** Its start and goal are still being tapped in, so it has no jumps and may have no pegs. */
  isSetUp = false;
  /** How hard it is, if it was generated. @type {{ grade: string, isEstimate: boolean } | null} */
  rating = null;

  /**
   * @param {Layout} layout
   * @param {Position} start
   * @param {Position | null} goal With none, the aim is the fewest pegs.
   * @param {Rules} rules
   */
  constructor(layout, start, goal, rules = NO_RULES) {
    this.layout = layout;
    this.start = start;
    this.goal = goal;
    this.rules = rules;
  }

  /** With no goal, the most pegs that win, if a rule says. One on the last move asks for one peg by default. */
  get mostPegs() {
    return this.goal === null ? (this.rules.pegs ?? (hasLastMoveRule(this.rules) ? 1 : null)) : null;
  }

  get seeksFewest() {
    return this.goal === null && this.mostPegs === null;
  }

  /**
   * The rules, with the finalist where it stands after so many jumps.
   * @param {number} jumps
   * @returns {Rules}
   */
  rulesAfter(jumps) {
    return { ...this.rules, finalist: finalistAfter(this.rules, this.line.slice(0, jumps)) };
  }

  /** @param {number} jumps */
  positionAfter(jumps) {
    return this.line.slice(0, jumps).reduce(afterJump, this.start);
  }

  get position() {
    return this.positionAfter(this.played);
  }

  get legalJumps() {
    return this.legalJumpsAfter(this.played);
  }

  /** @param {number} jumps */
  legalJumpsAfter(jumps) {
    return this.layout.legalJumps(this.positionAfter(jumps)).filter((jump) => allows(this.rules, jump));
  }

  /**
   * How many jumps could no longer be redone after `jump`.
   * @param {Jump} jump
   */
  droppedBy(jump) {
    return this.line[this.played] === jump ? 0 : this.line.length - this.played;
  }

  /** @param {Jump} jump */
  play(jump) {
    if (!this.legalJumps.includes(jump)) throw new Error(`the jump ${this.layout.ends(jump).join("-")} is illegal`);
    if (this.line[this.played] !== jump) this.line.splice(this.played, Infinity, jump);
    this.played++;
  }

  /** @param {number} jumps */
  goTo(jumps) {
    this.played = Math.max(0, Math.min(this.line.length, jumps));
  }
}
