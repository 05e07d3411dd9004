// The dialog that gives a proof, in the library's words and figures.

import { byId } from "./dom.js";
import { pegCount } from "./layout.js";
import { counted } from "./words.js";

/**
 * Says why the position after so many jumps cannot reach the goal, or fewer pegs.
 * @param {import("./adviser.js").Adviser} adviser
 * @param {number} jumps
 */
export function showWhy(adviser, jumps) {
  const { game } = adviser;
  const { explanation, proof, line = [] } = adviser.findingAfter(jumps) ?? {};
  const left = counted(pegCount(game.positionAfter(jumps)) - line.length, "peg");
  const result = game.goal === null ? `no line leaves fewer than ${left}` : "the goal is out of reach";
  byId("why-title").textContent = `Why ${result}`;
  byId("why-from").textContent = jumps === 0 ? "" : `The start of this proof is the position after jump ${jumps}.`;
  byId("why-text").textContent = explanation ?? "This position lies on a line that was proved to be the best from an earlier one.";
  byId("why-figures").innerHTML = proof?.figures ?? "";
  byId("why-key").textContent = proof?.key ?? "";
  byId("why", HTMLDialogElement).showModal();
}
