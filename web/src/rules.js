// The extra rules that a game may have. The library judges by them; the page only follows the pegs.

import { holds } from "./layout.js";

/**
 * @import { Jump, Layout, Position } from "./layout.js"
 * @typedef {object} Rules
 * @property {number | null} finalist The peg that starts here makes the last jump.
 * @property {number} sweep The last move has at least so many jumps.
 * @property {Position} fixed These pegs neither jump nor are taken.
 * @property {Position} free These holes may end full or empty.
 * @property {number | null} pegs In place of a goal: at most so many are left.
 */

/** @type {Rules} */
export const NO_RULES = { finalist: null, sweep: 0, fixed: 0n, free: 0n, pegs: null };

/** @param {Rules} rules */
export const hasLastMoveRule = ({ finalist, sweep }) => finalist !== null || sweep > 0;

/** @param {Rules} rules */
export const hasRules = (rules) => hasLastMoveRule(rules) || rules.fixed !== 0n || rules.free !== 0n || rules.pegs !== null;

/** @type {(rules: Rules, jump: Jump) => boolean} */
export const allows = ({ fixed }, { from, over }) => !holds(fixed, from) && !holds(fixed, over);

/**
 * Where the finalist stands after the jumps of `line`, or null if there is none or it was taken.
 * @type {(rules: Rules, line: Jump[]) => number | null}
 */
export const finalistAfter = ({ finalist }, line) => line.reduce((hole, { from, over, to }) => (hole === from ? to : hole === over ? null : hole), finalist);

/**
 * What the rest of a game depends on besides its pegs: the finalist, and the move under way.
 * @type {(rules: Rules, line: Jump[]) => string}
 */
export function progressAfter(rules, line) {
  if (!hasLastMoveRule(rules)) return "";
  const moveBegan = line.findLastIndex((jump, index) => line[index - 1]?.to !== jump.from);
  return [finalistAfter(rules, line), line.at(-1)?.to, Math.min(rules.sweep, line.length - Math.max(0, moveBegan))].join();
}

/**
 * The rules that are set, under the keys of a request.
 * @type {(layout: Layout, rules: Rules) => Record<string, import("./layout.js").HoleName[] | number>}
 */
export const ruleKeys = (layout, { finalist, sweep, fixed, free, pegs }) => ({
  ...(finalist !== null && { finalist: [layout.holes[finalist].name] }),
  ...(sweep > 0 && { sweep }),
  ...(fixed !== 0n && { fixed: layout.names(fixed) }),
  ...(free !== 0n && { free: layout.names(free) }),
  ...(pegs !== null && { pegs }),
});
