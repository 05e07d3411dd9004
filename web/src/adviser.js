// What the searches have shown about one game. All of it is filed under the position that was
// searched, so a late reply cannot be taken for the verdict on another.

import { ask } from "./asking.js";
import { afterJump, pegCount } from "./layout.js";

/**
 * @import { Game } from "./game.js"
 * @import { HoleName, Jump, Position } from "./layout.js"
 * @typedef {{ figures: string, key: string }} Proof Its figures are HTML from the library.
 * @typedef {object} Finding
 * @property {"solved" | "impossible" | "unknown"} status
 * @property {Jump[]} line The solution or, where there is no goal, the best line found.
 * @property {string} [stopped] `time`, `memory`, `cancelled`, or the message of a failure.
 * @property {string} [reason] The kind of its proof.
 * @property {string} [explanation]
 * @property {Proof} [proof]
 * @typedef {"winnable" | "lost" | "unknown" | "open"} Prospect It is `open` until it has been searched. With no
 *   goal, it is about the fewest pegs that the start allows, whether or not that is a win.
 */

const FIRST_SECONDS = 10;
const LONGER = 4;

export class Adviser {
  /** @type {Map<Position, Finding>} */
  #findings = new Map();
  /** With no goal, the fewest pegs that any line found so far leaves. */
  fewest = Infinity;
  seconds = FIRST_SECONDS;

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
  }

  /** @param {number} jumps */
  findingAfter(jumps) {
    return this.#findings.get(this.game.positionAfter(jumps));
  }

  /** With no goal, whether no line at all leaves fewer than `fewest` pegs. */
  get isFewestProved() {
    return this.fewest === 1 || this.findingAfter(0)?.status === "solved";
  }

  /** To win is to reach the goal or, if there is none, to leave one peg. Many starts do not allow that. */
  get isBestAWin() {
    return this.game.goal !== null || this.fewest === 1;
  }

  /**
   * What the position's own search says.
   * @param {Position} position
   * @returns {Prospect}
   */
  #searchedProspect(position) {
    const finding = this.#findings.get(position);
    if (!finding) return "open";
    if (this.game.goal !== null) return /** @type {const} */ ({ solved: "winnable", impossible: "lost", unknown: "unknown" })[finding.status];
    const left = pegCount(position) - finding.line.length;
    if (left === this.fewest && this.isFewestProved) return "winnable";
    return left > this.fewest && finding.status === "solved" ? "lost" : "unknown";
  }

  /**
   * The prospect after each number of the game's jumps, from none. All that follows a lost position
   * is lost, and all that leads to a winnable one is winnable.
   * @returns {Prospect[]}
   */
  prospects() {
    const positions = [this.game.start];
    for (const jump of this.game.line) positions.push(afterJump(positions[positions.length - 1], jump));
    const searched = positions.map((position) => this.#searchedProspect(position));
    const [lastWinnable, firstLost] = [searched.lastIndexOf("winnable"), searched.indexOf("lost")];
    return searched.map((prospect, jumps) => {
      if (firstLost >= 0 && jumps >= firstLost) return "lost";
      return jumps <= lastWinnable ? "winnable" : prospect;
    });
  }

  /**
   * The best line known from the position after so many jumps, if need be by way of the game's own.
   * @param {number} jumps
   * @returns {Jump[]}
   */
  lineAfter(jumps) {
    const later = this.prospects().lastIndexOf("winnable");
    if (jumps >= later || this.#searchedProspect(this.game.positionAfter(jumps)) === "winnable") {
      return this.findingAfter(jumps)?.line ?? [];
    }
    return [...this.game.line.slice(jumps, later), ...this.lineAfter(later)];
  }

  /**
   * Of a lost game: the first jump after which it is known to be lost (0 for the start), whether it
   * is known to be winnable before that, and else the positions between that are yet to be searched.
   */
  blame() {
    const prospects = this.prospects();
    const jump = prospects.indexOf("lost");
    const open = [...prospects.keys()].filter((jumps) => jumps < jump && prospects[jumps] === "open");
    return { jump, isExact: jump === 0 || prospects[jump - 1] === "winnable", open };
  }

  /** Of a lost game: the most jumps that can stay if the best line known is to be played, or -1 if there is none. */
  get lastChance() {
    const { game } = this;
    return this.prospects().findLastIndex((prospect, jumps) => {
      const line = this.findingAfter(jumps)?.line;
      const leavesFewest = game.goal === null && line && pegCount(game.positionAfter(jumps)) - line.length === this.fewest;
      return jumps < game.played && (prospect === "winnable" || leavesFewest);
    });
  }

  /** The position to search next, if any is needed for a verdict, a hint, or the jump that lost. */
  get wanted() {
    const { game } = this;
    const prospect = this.prospects()[game.played];
    if (game.goal === null && !this.findingAfter(0) && !this.isFewestProved) return game.start;
    if (prospect === "open") return game.position;
    if (prospect !== "lost") return null;
    const { open } = this.blame();
    if (open.length > 0) return game.positionAfter(open[open.length >> 1]);
    return game.goal === null && !this.findingAfter(game.played) ? game.position : null;
  }

  /**
   * Searches `position` and files the result, unless `signal` aborts first.
   * @param {Position} position
   * @param {AbortSignal} signal
   */
  async search(position, signal) {
    const { layout, goal } = this.game;
    const names = { start: layout.names(position), goal: goal === null ? null : layout.names(goal) };
    const problem = { board: layout.name, lattice: layout.lattice, ...names };
    try {
      const reply = await ask({ ask: "judge", problem, seconds: this.seconds }, signal);
      const { status, reason, explanation, proof, stopped } = reply;
      const jumps = /** @type {HoleName[][]} */ (status === "solved" || goal === null ? (reply.jumps ?? []) : []);
      const line = jumps.map((ends) => layout.jump(ends));
      this.#file(position, { status, reason: reason?.kind, explanation, proof, stopped: stopped?.kind, line });
    } catch (error) {
      if (!signal.aborted) this.giveUp(position, /** @type {Error} */ (error).message);
    }
  }

  /**
   * @param {Position} position
   * @param {string} stopped
   */
  giveUp(position, stopped) {
    this.#file(position, { status: "unknown", line: [], stopped });
  }

  /** Lets the searches that gave up run again, and for longer if it was time that stopped one. */
  tryAgain() {
    const givenUp = [...this.#findings].filter(([, finding]) => finding.status === "unknown");
    if (givenUp.some(([, finding]) => finding.stopped === "time")) this.seconds *= LONGER;
    for (const [position] of givenUp) this.#findings.delete(position);
  }

  /**
   * @param {Position} position
   * @param {Finding} finding
   */
  #file(position, finding) {
    this.#findings.set(position, finding);
    this.fewest = Math.min(this.fewest, pegCount(position) - finding.line.length);
    if (finding.status !== "solved") return;
    // The rest of a best line is a best line, so following the hints takes no more searches.
    finding.line.forEach((jump, index) => {
      position = afterJump(position, jump);
      if (this.#findings.get(position)?.status === "solved") return;
      this.#findings.set(position, { status: "solved", line: finding.line.slice(index + 1) });
    });
  }
}
