// Playing a game: jumps, undo, hints and the solution, with the searches that they need.

import { Adviser } from "./adviser.js";
import { announce } from "./dom.js";
import { holds, pegCount } from "./layout.js";
import { showPanel } from "./panel.js";
import { showWhy } from "./why.js";
import { counted, jumpName, report } from "./words.js";

/**
 * @import { BoardView, Scene } from "./board-view.js"
 * @import { Game } from "./game.js"
 * @import { Jump, Position } from "./layout.js"
 */

const MILLISECONDS_A_WATCHED_JUMP = 750;

export class Play {
  #view;
  #onChange;
  #adviser;
  /** @type {number | null} */
  #selected = null;
  /** What is said and drawn about this position until it changes. @type {{ text: string, arrows?: Scene["arrows"] } | null} */
  #advice = null;
  /** What was asked for while the search was still running. @type {(() => void) | null} */
  #waiting = null;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #watching;
  /** @type {{ position: Position, stopper: AbortController } | null} */
  #search = null;
  #isActive = false;
  #lastSaid = "";

  /**
   * @param {Game} game
   * @param {BoardView} view
   * @param {() => void} onChange Is called after each jump that is made or taken back.
   */
  constructor(game, view, onChange) {
    this.game = game;
    this.#view = view;
    this.#onChange = onChange;
    this.#adviser = new Adviser(game);
  }

  /** Takes charge of the board, and of the solver. */
  resume() {
    this.#isActive = true;
    this.#refresh();
  }

  /** Leaves both to others. */
  suspend() {
    this.dismiss();
    this.#isActive = false;
    this.#searchFor(null);
  }

  /** Puts down the selected peg, hides any advice, and pauses the solution. */
  dismiss() {
    clearInterval(this.#watching);
    this.#watching = undefined;
    this.#selected = this.#advice = this.#waiting = null;
    this.#refresh();
  }

  /** @param {number} hole */
  press(hole) {
    const { legalJumps, position, layout } = this.game;
    const into = legalJumps.filter(({ from, to }) => to === hole && (this.#selected ?? from) === from);
    if (into.length === 1) {
      this.#jump(into[0], "forward");
    } else if (hole === this.#selected || !holds(position, hole)) {
      this.#select(null);
    } else if (this.lift(hole).length === 0) {
      this.#select(null);
      this.#view.shake(hole);
      announce(`The peg on ${layout.holes[hole].name} cannot jump.`);
    }
  }

  /** @param {number} hole */
  lift(hole) {
    const { legalJumps, layout } = this.game;
    const landings = legalJumps.filter(({ from }) => from === hole).map(({ to }) => to);
    if (landings.length > 0) {
      this.#select(hole);
      announce(`Selected. It can jump to ${landings.map((to) => layout.holes[to].name).join(" or ")}.`);
    }
    return landings;
  }

  /** @param {number} hole */
  drop(hole) {
    const jump = this.game.legalJumps.find(({ from, to }) => from === this.#selected && to === hole);
    if (jump) this.#jump(jump, "dropped");
  }

  /** @param {number} jumps */
  goTo(jumps) {
    const { game } = this;
    const before = game.played;
    game.goTo(jumps);
    if (game.played !== before) this.#changed(game.played === 0 ? "At the start" : `After jump ${game.played}`);
    this.dismiss();
    if (game.played === before + 1) this.#view.animate(game.line[before], "forward");
    if (game.played === before - 1) this.#view.animate(game.line[game.played], "back");
  }

  hint() {
    this.#withLine(([jump]) => {
      const keeps = this.#prospect === "winnable" ? "Hint" : "The best line found starts";
      this.#advise(`${keeps}: ${jumpName(this.game.layout, jump)}.`, [{ jump, kind: "good" }]);
    }, () => this.showMistake());
  }

  /** Plays the solution, from the last winnable position if the game is lost; or pauses it. */
  watch() {
    if (this.#watching !== undefined) return this.dismiss();
    /** @param {Jump[]} line */
    const playOut = (line) => {
      const rest = [...line];
      this.#watching = setInterval(() => {
        const [jump] = rest.splice(0, 1);
        this.game.play(jump);
        this.#changed(jumpName(this.game.layout, jump));
        if (rest.length === 0) this.dismiss();
        else this.#refresh();
        this.#view.animate(jump, "forward");
      }, MILLISECONDS_A_WATCHED_JUMP);
      this.#refresh();
    };
    this.#withLine(playOut, () => {
      const winnable = this.#adviser.prospects().lastIndexOf("winnable");
      if (winnable < 0) return this.explain();
      this.goTo(winnable);
      this.watch();
    });
  }

  /** Goes back to where the game was lost, and shows the jump that did it beside a better one. */
  showMistake() {
    const { jump: number, isExact } = this.#adviser.blame();
    if (number === 0 || !isExact) return this.explain();
    const { line, layout } = this.game;
    const [mistake, [instead]] = [line[number - 1], this.#adviser.lineAfter(number - 1)];
    this.goTo(number - 1);
    const text = `Jump ${number}, ${jumpName(layout, mistake)}, lost it.`;
    if (!instead) return this.#advise(`${text} The goal was on the board.`, [{ jump: mistake, kind: "bad" }]);
    this.#advise(`${text} Play ${jumpName(layout, instead)} instead.`, [{ jump: mistake, kind: "bad" }, { jump: instead, kind: "good" }]);
  }

  explain() {
    showWhy(this.#adviser, this.#prospect === "lost" ? this.#adviser.blame().jump : 0);
  }

  /** Gives up the running search, and those that would follow it for this position. */
  stop() {
    for (let position; (position = this.#adviser.wanted) !== null; ) this.#adviser.giveUp(position, "cancelled");
    this.dismiss();
  }

  retry() {
    this.#adviser.tryAgain();
    this.dismiss();
  }

  get #prospect() {
    return this.#adviser.prospects()[this.game.played];
  }

  /**
   * Once the searches have ended, calls `use` with the best line from here, or else `ifLost`.
   * @param {(line: Jump[]) => void} use
   * @param {() => void} ifLost
   */
  #withLine(use, ifLost) {
    this.dismiss();
    if (this.#adviser.wanted !== null) {
      this.#waiting = () => this.#withLine(use, ifLost);
      return this.#advise("That will follow as soon as the search ends.");
    }
    const line = this.#adviser.lineAfter(this.game.played);
    if (line.length > 0) use(line);
    else if (this.#prospect === "lost") ifLost();
    else this.#advise(this.#prospect === "winnable" ? "There is nothing left to do." : "No winning line is known, though there may be one.");
  }

  /** @type {(text: string, arrows?: Scene["arrows"]) => void} */
  #advise(text, arrows) {
    this.#advice = { text, arrows };
    this.#refresh();
    announce(text);
  }

  /** @param {number | null} hole */
  #select(hole) {
    if (this.#watching !== undefined) this.dismiss();
    this.#selected = hole;
    this.#refresh();
  }

  /** @type {(jump: Jump, how: "forward" | "dropped") => void} */
  #jump(jump, how) {
    this.game.play(jump);
    this.#changed(jumpName(this.game.layout, jump));
    this.dismiss();
    this.#view.animate(jump, how);
  }

  /** @param {string} what */
  #changed(what) {
    announce(`${what}. ${counted(pegCount(this.game.position), "peg")} left.`);
    this.#onChange();
  }

  /**
   * Lets a running search go on only if it is the one that is wanted.
   * @param {Position | null} position
   */
  async #searchFor(position) {
    if (this.#search?.position === position) return;
    this.#search?.stopper.abort();
    this.#search = null;
    if (position === null) return;
    const { stopper } = (this.#search = { position, stopper: new AbortController() });
    await this.#adviser.search(position, stopper.signal);
    if (stopper.signal.aborted) return;
    this.#search = null;
    this.#refresh();
    if (this.#adviser.wanted === null) this.#waiting?.();
  }

  #refresh() {
    if (!this.#isActive) return;
    const { layout, position: pegs, goal, legalJumps: legal } = this.game;
    const verdict = report(this.#adviser);
    const isWatching = this.#watching !== undefined;
    this.#view.show({ layout, pegs, goal, legal, mood: verdict.state, selected: this.#selected, arrows: this.#advice?.arrows });
    showPanel(this.#adviser, { ...verdict, detail: this.#advice?.text ?? verdict.detail }, isWatching);

    const said = `${verdict.headline.replace(/\w$/, "$&.")} ${verdict.detail}`;
    if (said !== this.#lastSaid && verdict.state !== "thinking" && !isWatching) announce(said);
    this.#lastSaid = said;
    // A search for each position that flies by would only be cancelled.
    this.#searchFor(isWatching ? null : this.#adviser.wanted);
  }
}
