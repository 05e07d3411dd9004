// What stands beside the board in a game: the verdict, the buttons and the list of jumps.

import { byId, html } from "./dom.js";
import { pegCount } from "./layout.js";

/**
 * @import { Adviser } from "./adviser.js"
 * @import { Action, Report } from "./words.js"
 */

/**
 * @param {Adviser} adviser
 * @param {Report} verdict
 * @param {boolean} isWatching
 */
export function showPanel(adviser, { state, headline, detail, actions }, isWatching) {
  const { game } = adviser;
  byId("verdict").dataset.state = state;
  byId("headline").textContent = headline;
  byId("detail").textContent = detail;
  byId("peg-count").textContent = String(pegCount(game.position));
  for (const button of byId("verdict").querySelectorAll(/** @type {"button"} */ ("button:not(#own-game)"))) {
    const label = actions[/** @type {Action} */ (button.dataset.action)];
    if (!label && button === document.activeElement) byId("verdict").focus();
    button.hidden = !label;
    button.textContent = label ?? "";
  }
  // A button that is really disabled would drop the keyboard's focus.
  const isOver = state === "won" || state === "ended";
  const idle = { undo: game.played === 0, restart: game.played === 0, redo: game.played === game.line.length, hint: isOver, watch: isOver };
  for (const [id, isIdle] of Object.entries(idle)) byId(id).setAttribute("aria-disabled", String(isIdle));
  byId("watch").classList.toggle("running", isWatching);
  byId("watch-label").textContent = isWatching ? "Pause" : "Solve";
  showJumps(adviser);
}

/**
 * The buttons are used again, so that the one in focus stays so.
 * @param {Adviser} adviser
 */
function showJumps(adviser) {
  const { line, played, layout } = adviser.game;
  const [list, prospects] = [byId("jumps"), adviser.prospects()];
  while (list.childElementCount > line.length) list.lastElementChild?.remove();
  while (list.childElementCount < line.length) list.append(html("li", {}, html("button", { type: "button" })));
  list.querySelectorAll("button").forEach((button, index) => {
    const [number, ends] = [index + 1, layout.ends(line[index])];
    const prospect = prospects[number] === "open" ? "unknown" : prospects[number];
    Object.assign(button.dataset, { action: "jump", number, prospect });
    button.textContent = ends.join("–");
    button.classList.toggle("undone", number > played);
    button.setAttribute("aria-current", number === played ? "step" : "false");
    const said = adviser.isBestAWin ? prospect : { winnable: "keeps the best", lost: "the best is lost", unknown: "unknown" }[prospect];
    button.setAttribute("aria-label", `Jump ${number}, ${ends.join(" to ")}, ${said}`);
  });
  byId("rules").hidden = line.length > 0;
  byId("history").hidden = line.length === 0;
}
