// What has the board, a game or a set-up, and the ways from one to another. Each way is recorded, so
// that what it leaves behind can be had back.

import { announce, byId, notify } from "./dom.js";
import { Editor } from "./editor.js";
import { Game } from "./game.js";
import { puzzleOf } from "./layout.js";
import { isSetUpText, readGame, writeGame } from "./link.js";
import { Play } from "./play.js";
import { isKept, keptTexts, lastText, record, setLastText, textInAddress, textOnBoard } from "./saving.js";
import { aim, titled } from "./words.js";

/**
 * @import { BoardView } from "./board-view.js"
 * @import { Catalog } from "./layout.js"
 * @import { Change } from "./saving.js"
 */

const FIRST_PUZZLE = "central";

const lastGameText = () => [lastText(), ...keptTexts()].find((text) => text && !isSetUpText(text)) ?? undefined;

/**
 * The game in `text`, or null after a notice of what is wrong with it.
 * @param {string | null | undefined} text
 * @param {string} what
 */
async function gameIn(text, what) {
  try {
    return text ? await readGame(text) : null;
  } catch (error) {
    notify(`${what} cannot be opened: ${/** @type {Error} */ (error).message}.`);
    return null;
  }
}

export class Stage {
  #view;
  #catalog;
  /** @type {Editor | null} */
  editor = null;
  /** Counts what has been asked for, so that a link that is slow to read gives way to a later choice. */
  #turn = 0;
  #hasToldOfStorage = false;

  /**
   * @param {BoardView} view
   * @param {Catalog} catalog
   * @param {Game} game
   */
  constructor(view, catalog, game) {
    this.#view = view;
    this.#catalog = catalog;
    /** The game on the board or, during a set-up, the one to which Cancel returns. */
    this.play = this.#playOf(game);
  }

  /**
   * Opens what is in the address, or else what the player last worked on.
   * @param {BoardView} view
   * @param {Catalog} catalog
   */
  static async start(view, catalog) {
    const [{ layout, start, goal }] = catalog.puzzles.filter(({ name }) => name === FIRST_PUZZLE);
    const shown = (await gameIn(textInAddress(), "This link")) ?? (await gameIn(lastText(), "The saved game"));
    const game = (shown?.isSetUp ? await gameIn(lastGameText(), "The saved game") : shown) ?? new Game(layout, start, goal);
    const stage = new Stage(view, catalog, game);
    stage.#show(shown ?? game, { isFork: false, isOwn: false });
    return stage;
  }

  /** The link to what is on the board. A set-up is passed on ready to be played, if it can be. */
  get sharedText() {
    return writeGame(this.editor ? (this.editor.game ?? this.editor.draft) : this.play.game);
  }

  /** @param {Game} game A new one, or one that was kept. */
  choose(game) {
    notify("");
    this.#show(game, { isFork: true, isOwn: true });
  }

  /**
   * To look at a link is not yet to make it one's own game.
   * @param {string} text
   * @param {boolean} isFork It is not if the browser has gone to the link, which makes the entry in the history.
   */
  async open(text, isFork) {
    const game = await this.#read(text, "This link");
    if (!game) return;
    this.#show(game, { isFork, isOwn: false });
    // To come back to one's own game is to take it up again, but an unfinished set-up goes on waiting.
    if (isKept(textOnBoard()) && (game.isSetUp || !isSetUpText(lastText()))) this.#save({ isFork: false });
  }

  /** Leaves a link or a solution for what the player last worked on. */
  async returnToOwn() {
    const game = await this.#read(lastText() ?? "", "The saved game");
    if (game) this.choose(game);
  }

  /** Goes on with an unfinished set-up, or begins one from the position on the board. */
  async edit() {
    if (!this.editor && isSetUpText(lastText())) await this.returnToOwn();
    if (!this.editor) {
      this.#startEditor(this.play.game);
      this.#save({ isFork: true, isOwn: false });
    }
    byId("editor-pegs").focus();
  }

  playSetUp() {
    const game = this.editor?.game;
    if (!game) return;
    notify("");
    this.#show(game, { isFork: false, isOwn: true });
    byId("verdict").focus();
  }

  /** The set-up stays among the kept games, but no longer waits to be finished. */
  cancelSetUp() {
    const isFork = this.editor?.isOwn ?? false;
    this.#resume();
    setLastText(isKept(writeGame(this.play.game)) ? writeGame(this.play.game) : lastGameText());
    this.#save({ isFork, isOwn: false });
    byId("verdict").focus();
  }

  /**
   * The game in `text`. With null, the board has been left as it was, or to a later choice.
   * @param {string} text
   * @param {string} what
   */
  async #read(text, what) {
    const turn = ++this.#turn;
    // Reading may need the solver.
    this.play.suspend();
    notify("");
    const game = await gameIn(text, what);
    if (turn !== this.#turn) return null;
    if (game) return game;
    this.#save({ isFork: false, isOwn: false });
    if (!this.editor) this.play.resume();
    return null;
  }

  /** @type {(game: Game, change: Change) => void} */
  #show(game, change) {
    this.#turn++;
    if (game.isSetUp) {
      this.#startEditor(game);
    } else {
      this.play.suspend();
      this.play = this.#playOf(game);
      this.#resume();
    }
    this.#save(change);
    announce(game.isSetUp ? `Set-up. ${byId("editor-summary").textContent}` : `${byId("title").textContent}. ${byId("aim").textContent}.`);
  }

  /** @param {Game} game */
  #playOf(game) {
    return new Play(game, this.#view, (change) => this.#save(change));
  }

  /** @param {Game} game */
  #startEditor(game) {
    this.play.suspend();
    this.editor?.close();
    document.body.dataset.mode = "editing";
    this.editor = new Editor(game, this.#catalog.boards, this.#view, (change) => this.#save(change));
  }

  #resume() {
    const { game } = this.play;
    const puzzle = puzzleOf(game, this.#catalog);
    const board = `${titled(game.layout.name)} board${game.layout.lattice === "diagonal" ? " with diagonals" : ""}`;
    const difficulty = game.rating && `${titled(game.rating.grade)}${game.rating.isEstimate ? " (estimated)" : ""}`;
    byId("title").textContent = [puzzle && titled(puzzle.name), difficulty, board].filter(Boolean).join(" · ");
    byId("aim").textContent = aim(game);
    this.editor?.close();
    this.editor = null;
    document.body.dataset.mode = "playing";
    this.play.resume();
  }

  /** @param {Change} change */
  #save(change) {
    const text = writeGame(this.editor?.draft ?? this.play.game);
    if (!record(text, change) && !this.#hasToldOfStorage) {
      this.#hasToldOfStorage = true;
      notify("This browser does not let the page save games. To keep one after this tab is closed, copy its link from Share.");
    }
    const [last, button] = [lastText(), byId("own-game")];
    if (button === document.activeElement) byId("verdict").focus();
    button.hidden = !last || isKept(text);
    button.textContent = isSetUpText(last) ? "My set-up" : "My game";
  }
}
