// Boards, goals and verdicts in words.

import { pegCount } from "./layout.js";
import { hasRules } from "./rules.js";

/**
 * @import { Adviser } from "./adviser.js"
 * @import { Game } from "./game.js"
 * @import { Jump, Layout } from "./layout.js"
 * @typedef {"stop" | "retry" | "mistake" | "why" | "new"} Action
 * @typedef {object} Report
 * @property {"thinking" | "winnable" | "won" | "best" | "ended" | "lost" | "unknown"} state Where the best
 *   that can be done is no win, `best` and `ended` take the place of `winnable` and `won`.
 * @property {string} headline
 * @property {string} detail
 * @property {Partial<Record<Action, string>>} actions The label of each button that is offered.
 */

const MOST_HOLES_LISTED = 4;

/** @type {Record<string, string>} */
const STOPS = {
  time: "The search ran out of time.",
  memory: "The search ran out of memory.",
  cancelled: "The search was stopped.",
};

/** @type {(count: number, noun: string) => string} */
export const counted = (count, noun) => `${count} ${noun}${count === 1 ? "" : "s"}`;

/**
 * `Triangle 5` for `triangle5`.
 * @param {string} name
 */
export function titled(name) {
  const spaced = name.replace(/^rect(\d+)x/, "rectangle$1 × ").replace(/(?<=[a-z])(?=\d)/, " ");
  return spaced[0].toUpperCase() + spaced.slice(1);
}

/** @type {(layout: Layout, jump: Jump) => string} */
export const jumpName = (layout, jump) => layout.ends(jump).join(" to ");

/**
 * What is to be done, with no full stop at its end.
 * @param {Game} game
 */
export function aim(game) {
  const { finalist, sweep, fixed } = game.rules;
  const move = sweep > 1 ? `${sweep} or more jumps in a row` : "a jump";
  const peg = finalist === null ? "one peg" : "the starred peg";
  const last = finalist !== null || sweep > 0 ? `. End with ${move} by ${peg}` : "";
  return `Leave ${pegsToLeave(game)}${last}${fixed === 0n ? "" : ". Grey pegs are fixed"}`;
}

/** @param {Game} game */
function pegsToLeave({ layout, goal, mostPegs, rules: { free } }) {
  if (goal === null) return mostPegs === null ? "as few pegs as you can" : `${mostPegs > 1 ? "at most " : ""}${counted(mostPegs, "peg")}`;
  const holes = layout.names(goal & ~free);
  if (holes.length === 0 && free !== 0n) return "pegs only on dotted rings";
  const where = holes.length === 1 ? "the gold ring" : "the gold rings";
  const named = holes.length > 0 && holes.length <= MOST_HOLES_LISTED ? ` (${holes.join(", ")})` : "";
  return `${counted(holes.length, "peg")}, on ${where}${named}${free === 0n ? "" : ", and any on dotted ones"}`;
}

/**
 * @param {Adviser} adviser
 * @returns {Report}
 */
export function report(adviser) {
  const { game } = adviser;
  const prospect = adviser.prospects()[game.played];
  if (prospect === "winnable") return winnableReport(adviser);
  if (prospect === "lost") return lostReport(adviser);
  if (adviser.wanted !== null) {
    return { state: "thinking", headline: "Thinking…", detail: "You can play on meanwhile.", actions: { stop: "Stop" } };
  }
  const stopped = adviser.findingAfter(game.played)?.stopped ?? adviser.findingAfter(0)?.stopped ?? "cancelled";
  const line = adviser.lineAfter(game.played);
  const best = `The best line found leaves ${counted(pegCount(game.position) - line.length, "peg")}.`;
  const hope = game.seeksFewest ? "The fewest pegs are not known." : "The game may still be winnable.";
  const open = game.legalJumps.length > 0 ? hope : "No jump is left.";
  return {
    state: "unknown",
    headline: "Unknown",
    detail: `${STOPS[stopped] ?? `The search broke off: ${stopped}.`} ${line.length > 0 ? best : open}`,
    actions: stopped === "memory" ? {} : { retry: stopped === "time" ? "Think longer" : "Think again" },
  };
}

/**
 * @param {Adviser} adviser
 * @returns {Report}
 */
function winnableReport(adviser) {
  const { game } = adviser;
  const jumps = adviser.lineAfter(game.played).length;
  const left = counted(pegCount(game.position) - jumps, "peg");
  const actions = game.seeksFewest && adviser.findingAfter(0)?.explanation ? { why: "Why not fewer?" } : {};
  if (jumps === 0 && game.played === 0) {
    const detail = game.seeksFewest ? `The board has ${left}, and no jump can be made.` : "The start is already the goal.";
    return { state: "ended", headline: "Nothing to play", detail, actions: { new: "Play another" } };
  }
  if (!adviser.isBestAWin) {
    if (jumps === 0) {
      const detail = "No line from this start leaves fewer.";
      return { state: "ended", headline: `${left} left, the best possible`, detail, actions: { new: "Play another", ...actions } };
    }
    const detail = `That is ${counted(jumps, "jump")} away. This start cannot end on one peg.`;
    return { state: "best", headline: `The best possible is ${left}`, detail, actions };
  }
  if (jumps === 0) {
    const detail = game.seeksFewest ? `${left} left: no one can do better.` : `The goal was reached in ${counted(game.played, "jump")}.`;
    return { state: "won", headline: "Solved!", detail, actions: { new: "Play another" } };
  }
  const headline = game.played === 0 ? "This can be won" : "You can still win";
  const detail = game.seeksFewest ? `The best possible is ${left}, ${counted(jumps, "jump")} away.` : `${counted(jumps, "jump")} to go.`;
  return { state: "winnable", headline, detail, actions: {} };
}

/**
 * @param {Adviser} adviser
 * @returns {Report}
 */
function lostReport(adviser) {
  const { game } = adviser;
  const { jump, isExact, open } = adviser.blame();
  if (jump === 0) {
    return { state: "lost", headline: "No solution", detail: `The goal cannot be reached from this start${hasRules(game.rules) ? " by these rules" : ""}.`, actions: { why: "Why?" } };
  }
  const missed = adviser.isBestAWin ? "You can no longer win" : "The best is out of reach";
  const headline = game.legalJumps.length > 0 ? missed : "No jump is left";
  const finding = adviser.findingAfter(game.played);
  const left = pegCount(game.position) - (finding?.line.length ?? 0);
  const best = game.seeksFewest && finding?.status === "solved" ? ` The best now is ${left} pegs, not ${adviser.fewest}.` : "";
  /** @type {(detail: string, actions: Report["actions"]) => Report} */
  const lost = (detail, actions) => ({ state: "lost", headline, detail: detail + best, actions: { ...actions, why: "Why?" } });
  if (isExact) return lost(`Jump ${jump} lost it.`, { mistake: "Show the mistake" });
  if (open.length > 0) return lost("Looking for the jump that lost it…", { stop: "Stop" });
  return lost(`It was lost by jump ${jump}; whether earlier is unknown.`, { retry: "Think longer" });
}
