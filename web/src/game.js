// A problem and the jumps made in it, with those that were taken back.

import { afterJump } from "./layout.js";

/** @import { Jump, Layout, Position } from "./layout.js" */

export class Game {
  /** @type {Jump[]} */
  line = [];
  /** How many jumps of the line are on the board. The rest can be redone. */
  played = 0;
  /** Its start and goal are still being tapped in, so it has no jumps and may have no pegs. */
  isSetUp = false;

  /**
   * @param {Layout} layout
   * @param {Position} start
   * @param {Position | null} goal With none, the aim is the fewest pegs.
   */
  constructor(layout, start, goal) {
    this.layout = layout;
    this.start = start;
    this.goal = goal;
  }

  /** @param {number} jumps */
  positionAfter(jumps) {
    return this.line.slice(0, jumps).reduce(afterJump, this.start);
  }

  get position() {
    return this.positionAfter(this.played);
  }

  get legalJumps() {
    return this.layout.legalJumps(this.position);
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
