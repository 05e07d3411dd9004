// The dialog that says why something is out of reach: in one plain sentence, on a board with the
// holes' names, and then by the library's proof.

import { byId } from "./dom.js";
import { diagram } from "./drawing.js";
import { pegCount } from "./layout.js";
import { hasRules } from "./rules.js";
import { counted, jumpName } from "./words.js";

/** @import { Adviser } from "./adviser.js" */

const TOO_COSTLY = "the pegs are so placed that reaching the goal would use up more of them than can be spared";

/** What each kind of proof means to a player. @type {Record<string, string | undefined>} */
const GISTS = {
  class: "the pegs can never end on the goal's holes, in whatever order they jump",
  pagoda: TOO_COSTLY,
  exits: TOO_COSTLY,
};

/** @type {(adviser: Adviser, jumps: number) => string} */
function gist(adviser, jumps) {
  const { game } = adviser;
  const { goal } = game;
  const { reason = "", line = [], explanation } = adviser.findingAfter(jumps) ?? {};
  const left = pegCount(game.positionAfter(jumps)) - line.length;
  // Only the library knows which rule stands in the way.
  if (hasRules(game.rules) && explanation) return explanation[0].toLowerCase() + explanation.slice(1, explanation.indexOf("."));
  if (game.legalJumpsAfter(jumps).length === 0) {
    return `no peg can jump, ${goal === null ? `so ${left} stay on the board` : "and the goal has not been reached"}`;
  }
  if (goal === null) return `every way of playing leaves at least ${left} pegs${left > adviser.fewest ? `, though the start allows ${adviser.fewest}` : ""}`;
  if (left <= pegCount(goal)) return "there are too few pegs for the goal, since every jump takes one off";
  return GISTS[reason] ?? "every way of playing misses the goal";
}

/**
 * Says why the position after so many jumps cannot reach the goal, or fewer pegs.
 * @param {Adviser} adviser
 * @param {number} jumps
 */
export function showWhy(adviser, jumps) {
  const { game } = adviser;
  const { layout, goal } = game;
  const [position, last] = [game.positionAfter(jumps), game.line[jumps - 1]];
  const { explanation, proof, line = [] } = adviser.findingAfter(jumps) ?? {};
  const result = game.seeksFewest ? `no line leaves fewer than ${counted(pegCount(position) - line.length, "peg")}` : "the goal is out of reach";
  byId("why-title").textContent = `Why ${result}`;
  byId("why-gist").textContent = `${last ? `After jump ${jumps}, ${jumpName(layout, last)}` : "From this start"}, ${gist(adviser, jumps)}.`;
  byId("why-board").replaceChildren(diagram(layout, position, goal ?? 0n, last));

  // That no peg can jump is there for all to see, and a single sentence has been said.
  byId("why-proof").hidden = game.legalJumpsAfter(jumps).length === 0 || explanation?.includes(". ") === false;
  byId("why-from").textContent = last ? `Here, “the start” means the position after jump ${jumps}.` : "";
  // The explanation opens with a plain sentence of its own, for which the gist stands here.
  byId("why-text").textContent = explanation?.replace(/^[^.]+\. /, "") ?? "This position lies on a line that was proved to be the best from an earlier one.";
  byId("why-figures").innerHTML = proof?.figures ?? "";
  byId("why-key").textContent = proof?.key ?? "";
  byId("why", HTMLDialogElement).showModal();
}
