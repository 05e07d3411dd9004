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
 * @import { Jump } from "./layout.js"
 * @import { Change } from "./saving.js"
 */

const MILLISECONDS_A_WATCHED_JUMP = 750;

export class Play {
  #view;
  #onChange;
  #adviser;
  /** @type {number | null} */
  #selected = null;
  /** The last peg that was touched in this position, even if it cannot jump or was put down. @type {number | null} */
  #touched = null;
  /** Why the last press did nothing. @type {string | null} */
  #refusal = null;
  /** The jumps into a hole that was pressed, of which a press on its peg picks one. @type {Jump[]} */
  #choices = [];
  /** Whether the solver has taken the game over since the player's last jump. */
  #isSolversGame = false;
  /** What is said and drawn about this position until it changes. @type {{ text: string, arrows?: Scene["arrows"] } | null} */
  #advice = null;
  /** What was asked for while the search was still running. @type {(() => void) | null} */
  #waiting = null;
  /** @type {ReturnType<typeof setInterval> | undefined} */
  #watching;
  /** @type {{ state: string, stopper: AbortController } | null} */
  #search = null;
  #isActive = false;
  #lastSaid = "";

  /**
   * @param {Game} game
   * @param {BoardView} view
   * @param {(change: Change) => void} onChange Is called after each jump that is made or taken back.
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
    this.#selected = this.#touched = this.#refusal = this.#advice = this.#waiting = null;
    this.#choices = [];
    this.#refresh();
  }

  /** @param {number} hole */
  press(hole) {
    const chosen = this.#choices.find(({ from }) => from === hole);
    if (chosen) this.#jump(chosen, "forward");
    else if (hole === this.#selected) this.#select(null);
    else if (holds(this.game.position, hole)) this.lift(hole);
    // The board may have changed under the finger, so a press only pauses the solution.
    else if (this.#watching !== undefined) this.dismiss();
    else this.#land(hole);
  }

  /** @param {number} hole */
  lift(hole) {
    const { legalJumps, position } = this.game;
    if (!holds(position, hole)) return [];
    const landings = legalJumps.filter(({ from }) => from === hole).map(({ to }) => to);
    this.#select(landings.length > 0 ? hole : null);
    this.#touched = hole;
    if (landings.length > 0) announce(`Selected. It can jump to ${landings.map((to) => this.#name(to)).join(" or ")}.`);
    else this.#refuse(hole, `The peg on ${this.#name(hole)} ${holds(this.game.rules.fixed, hole) ? "is fixed" : "cannot jump"}.`);
    return landings;
  }

  /** @param {number} hole */
  drop(hole) {
    const jump = this.game.legalJumps.find(({ from, to }) => from === this.#selected && to === hole);
    if (jump) this.#jump(jump, "dropped");
  }

  /**
   * @param {number} jumps
   * @param {Change} change
   */
  goTo(jumps, change = { isFork: false }) {
    const { game } = this;
    const before = game.played;
    game.goTo(jumps);
    if (game.played !== before) this.#changed(game.played === 0 ? "At the start" : `After jump ${game.played}`, change);
    this.dismiss();
    if (game.played === before + 1) this.#view.animate(game.line[before], "forward");
    if (game.played === before - 1) this.#view.animate(game.line[game.played], "back");
  }

  hint() {
    this.#withLine(([jump, ...rest]) => {
      const left = counted(pegCount(this.game.position) - 1 - rest.length, "peg");
      const keeps = this.#prospect === "winnable" ? "Hint" : `The best line found from here leaves ${left}, and starts`;
      this.#advise(`${keeps}: ${jumpName(this.game.layout, jump)}.`, [{ jump, kind: "good" }]);
    }, () => {
      const { jump, isExact } = this.#adviser.blame();
      this.#advise(`There is no hint: ${jump > 0 && isExact ? `jump ${jump} lost the game` : "no jump wins"}.`);
    });
  }

  /** Plays the solution, from before the mistake if the game is lost; or pauses it. */
  watch() {
    if (this.#watching !== undefined) return this.dismiss();
    const goBack = () => {
      const jumps = this.#adviser.lastChance;
      if (jumps < 0) return this.explain();
      this.goTo(jumps, this.#takeOver());
      this.watch();
      this.#advise(`The game was lost, so this goes back to ${jumps === 0 ? "the start" : `jump ${jumps}`}.`);
    };
    /** @param {Jump[]} line */
    const playOut = (line) => {
      if (this.#prospect === "lost") return goBack();
      const rest = [...line];
      this.#watching = setInterval(() => {
        const [jump] = rest.splice(0, 1);
        this.game.play(jump);
        this.#changed(jumpName(this.game.layout, jump), this.#takeOver());
        if (rest.length === 0) this.dismiss();
        else this.#refresh();
        this.#view.animate(jump, "forward");
      }, MILLISECONDS_A_WATCHED_JUMP);
      this.#refresh();
    };
    this.#withLine(playOut, goBack);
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
    for (let played; (played = this.#adviser.wanted) !== null; ) this.#adviser.giveUp(played, "cancelled");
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
    else this.#advise(this.#prospect === "winnable" ? "There is nothing left to do." : "No line is known, though there may be one.");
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
    this.#refusal = null;
    this.#choices = [];
    this.#refresh();
  }

  /** @param {number} hole */
  #name(hole) {
    return this.game.layout.holes[hole].name;
  }

  /**
   * An empty hole alone stands for the hinted or the only jump into it, but not once a peg has been
   * touched: then the player has that peg in mind.
   * @param {number} hole
   */
  #land(hole) {
    const [touched, name] = [this.#touched, this.#name(hole)];
    const into = this.game.legalJumps.filter(({ from, to }) => to === hole && (touched ?? from) === from);
    const hinted = this.#advice?.arrows?.find(({ jump, kind }) => kind === "good" && into.includes(jump))?.jump;
    this.#choices = into;
    if (hinted || into.length === 1) this.#jump(hinted ?? into[0], "forward");
    else if (touched !== null) this.#refuse(touched, `The peg on ${this.#name(touched)} cannot jump to ${name}.`);
    else this.#refuse(null, into.length === 0 ? `No peg can jump to ${name}.` : `${into.length} pegs can jump to ${name}. Tap the one that you mean.`);
  }

  /** @type {(peg: number | null, text: string) => void} */
  #refuse(peg, text) {
    this.#refusal = text;
    this.#refresh();
    if (peg !== null) this.#view.shake(peg);
    announce(text);
  }

  /**
   * The solver plays on a copy, and the player's game stays as it was.
   * @returns {Change}
   */
  #takeOver() {
    const isFork = !this.#isSolversGame;
    this.#isSolversGame = true;
    return { isFork, isOwn: false };
  }

  /** @type {(jump: Jump, how: "forward" | "dropped") => void} */
  #jump(jump, how) {
    // To replace the last jump is to mend a game. To drop more is to begin another.
    const isFork = this.game.droppedBy(jump) > 1;
    this.#isSolversGame = false;
    this.game.play(jump);
    this.#changed(jumpName(this.game.layout, jump), { isFork, isOwn: true });
    this.dismiss();
    this.#view.animate(jump, how);
  }

  /** @type {(what: string, change: Change) => void} */
  #changed(what, change) {
    announce(`${what}. ${counted(pegCount(this.game.position), "peg")} left.`);
    this.#onChange(change);
  }

  /**
   * Lets a running search go on only if it is the one that is wanted.
   * @param {Jump[] | null} played The jumps after which to search.
   */
  async #searchFor(played) {
    if (played && this.#search?.state === this.#adviser.stateAfter(played)) return;
    this.#search?.stopper.abort();
    this.#search = null;
    if (played === null) return;
    const { stopper } = (this.#search = { state: this.#adviser.stateAfter(played), stopper: new AbortController() });
    await this.#adviser.search(played, stopper.signal);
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
    const [choices, arrows] = [this.#choices, this.#choices.length > 0 ? [] : this.#advice?.arrows];
    const [rules, named] = [this.game.rulesAfter(this.game.played), this.#refusal === null ? null : this.#touched];
    this.#view.show({ layout, pegs, goal, rules, legal, mood: verdict.state, selected: this.#selected, arrows, choices, named });
    showPanel(this.#adviser, { ...verdict, detail: this.#refusal ?? this.#advice?.text ?? verdict.detail }, isWatching);

    const said = `${verdict.headline.replace(/\w$/, "$&.")} ${verdict.detail}`;
    if (said !== this.#lastSaid && verdict.state !== "thinking" && !isWatching) announce(said);
    this.#lastSaid = said;
    // A search for each position that flies by would only be cancelled.
    this.#searchFor(isWatching ? null : this.#adviser.wanted);
  }
}
