// What the searches have shown about one game. All of it is filed under the state that was
// searched, which is a position and how far the rules have come, so a late reply cannot be taken for
// the verdict on another.

import { ask } from "./asking.js";
import { afterJump, pegCount } from "./layout.js";
import { progressAfter, ruleKeys } from "./rules.js";

/**
 * @import { Game } from "./game.js"
 * @import { HoleName, Jump } from "./layout.js"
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
  /** @type {Map<string, Finding>} */
  #findings = new Map();
  /** With no goal, the fewest pegs that any line found so far leaves. */
  fewest = Infinity;
  seconds = FIRST_SECONDS;

  /** @param {Game} game */
  constructor(game) {
    this.game = game;
  }

  /**
   * A name for the state that these jumps lead to from the start.
   * @param {Jump[]} line
   */
  stateAfter(line) {
    return `${line.reduce(afterJump, this.game.start)} ${progressAfter(this.game.rules, line)}`;
  }

  /** @param {number} jumps */
  findingAfter(jumps) {
    return this.#findings.get(this.stateAfter(this.game.line.slice(0, jumps)));
  }

  /** With no goal, whether no line at all leaves fewer than `fewest` pegs. */
  get isFewestProved() {
    return this.fewest === 1 || this.findingAfter(0)?.status === "solved";
  }

  /** To win is to reach the goal or, if there is none, to leave one peg. Many starts do not allow that. */
  get isBestAWin() {
    return !this.game.seeksFewest || this.fewest === 1;
  }

  /**
   * What the search after so many jumps says itself.
   * @param {number} jumps
   * @returns {Prospect}
   */
  #searchedProspect(jumps) {
    const finding = this.findingAfter(jumps);
    if (!finding) return "open";
    if (!this.game.seeksFewest) return /** @type {const} */ ({ solved: "winnable", impossible: "lost", unknown: "unknown" })[finding.status];
    const left = pegCount(this.game.positionAfter(jumps)) - finding.line.length;
    if (left === this.fewest && this.isFewestProved) return "winnable";
    return left > this.fewest && finding.status === "solved" ? "lost" : "unknown";
  }

  /**
   * The prospect after each number of the game's jumps, from none. All that follows a lost position
   * is lost, and all that leads to a winnable one is winnable.
   * @returns {Prospect[]}
   */
  prospects() {
    const searched = Array.from({ length: this.game.line.length + 1 }, (_, jumps) => this.#searchedProspect(jumps));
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
    if (jumps >= later || this.#searchedProspect(jumps) === "winnable") {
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
      const leavesFewest = game.seeksFewest && line && pegCount(game.positionAfter(jumps)) - line.length === this.fewest;
      return jumps < game.played && (prospect === "winnable" || leavesFewest);
    });
  }

  /** The jumps after which to search next, if a search is needed for a verdict, a hint, or the jump that lost. */
  get wanted() {
    const { game } = this;
    const prospect = this.prospects()[game.played];
    if (game.seeksFewest && !this.findingAfter(0) && !this.isFewestProved) return [];
    if (prospect === "open") return game.line.slice(0, game.played);
    if (prospect !== "lost") return null;
    const { open } = this.blame();
    if (open.length > 0) return game.line.slice(0, open[open.length >> 1]);
    return game.seeksFewest && !this.findingAfter(game.played) ? game.line.slice(0, game.played) : null;
  }

  /**
   * Searches on from the jumps `played` and files the result, unless `signal` aborts first.
   * @param {Jump[]} played
   * @param {AbortSignal} signal
   */
  async search(played, signal) {
    const { layout, start, goal, rules, mostPegs, seeksFewest } = this.game;
    const names = { start: layout.names(start), goal: goal === null ? null : layout.names(goal) };
    const problem = { board: layout.name, lattice: layout.lattice, ...names, ...ruleKeys(layout, { ...rules, pegs: mostPegs }) };
    const text = played.length > 0 ? JSON.stringify(played.map((jump) => layout.ends(jump))) : null;
    try {
      const reply = await ask({ ask: "judge", problem, played: text, seconds: this.seconds }, signal);
      const { status, reason, explanation, proof, stopped } = reply;
      const jumps = /** @type {HoleName[][]} */ (status === "solved" || seeksFewest ? (reply.jumps ?? []) : []);
      const line = jumps.map((ends) => layout.jump(ends));
      this.#file(played, { status, reason: reason?.kind, explanation, proof, stopped: stopped?.kind, line });
    } catch (error) {
      if (!signal.aborted) this.giveUp(played, /** @type {Error} */ (error).message);
    }
  }

  /**
   * @param {Jump[]} played
   * @param {string} stopped
   */
  giveUp(played, stopped) {
    this.#file(played, { status: "unknown", line: [], stopped });
  }

  /** Lets the searches that gave up run again, and for longer if it was time that stopped one. */
  tryAgain() {
    const givenUp = [...this.#findings].filter(([, finding]) => finding.status === "unknown");
    if (givenUp.some(([, finding]) => finding.stopped === "time")) this.seconds *= LONGER;
    for (const [state] of givenUp) this.#findings.delete(state);
  }

  /**
   * @param {Jump[]} played
   * @param {Finding} finding
   */
  #file(played, finding) {
    this.#findings.set(this.stateAfter(played), finding);
    this.fewest = Math.min(this.fewest, pegCount(this.game.start) - played.length - finding.line.length);
    if (finding.status !== "solved") return;
    // The rest of a best line is a best line, so following the hints takes no more searches.
    for (let jumps = 1; jumps <= finding.line.length; jumps++) {
      const state = this.stateAfter([...played, ...finding.line.slice(0, jumps)]);
      if (this.#findings.get(state)?.status !== "solved") this.#findings.set(state, { status: "solved", line: finding.line.slice(jumps) });
    }
  }
}
