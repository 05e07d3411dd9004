// The list of the player's own games and set-ups, in the dialog for a new game.

import { card } from "./chooser.js";
import { byId } from "./dom.js";
import { pegCount, puzzleOf } from "./layout.js";
import { readGame } from "./link.js";
import { hasRules } from "./rules.js";
import { keptTexts, lastText } from "./saving.js";
import { counted } from "./words.js";

/**
 * @import { Game } from "./game.js"
 * @import { Catalog } from "./layout.js"
 */

const FIRST_SHOWN = 6;

/**
 * An empty board is not worth a card, and nor is an unplayed game that has one further down.
 * @param {Game} game
 * @param {Catalog} catalog
 */
function holdsWork(game, catalog) {
  if (game.isSetUp) return game.start !== 0n || game.goal !== null;
  const isFullBoard = game.goal === null && game.start === game.layout.start;
  return game.line.length > 0 || hasRules(game.rules) || !(isFullBoard || puzzleOf(game, catalog));
}

/**
 * @param {Catalog} catalog
 * @param {(game: Game) => void} choose
 */
export async function listKeptGames(catalog, choose) {
  const texts = [...new Set([lastText() ?? "", ...keptTexts()])];
  // What cannot be read stays in the storage, since a newer page may have written it.
  const read = await Promise.all(texts.map((text) => readGame(text).catch(() => null)));
  const games = read.filter((game) => game !== null).filter((game) => holdsWork(game, catalog));

  /** @param {Game} game */
  const cardOf = (game) => {
    const { layout, line } = game;
    const pegs = game.positionAfter(line.length);
    const size = line.length > 0 ? `${counted(line.length, "jump")}, ${pegCount(pegs)} left` : counted(pegCount(pegs), "peg");
    const name = puzzleOf(game, catalog)?.name ?? layout.name;
    return card(name, game.isSetUp ? `Set-up, ${size}` : size, layout, pegs, () => choose(game));
  };
  const [list, more] = [byId("kept-games"), byId("kept-more")];
  list.replaceChildren(...games.slice(0, FIRST_SHOWN).map(cardOf));
  byId("kept").hidden = games.length === 0;
  more.hidden = games.length <= FIRST_SHOWN;
  more.textContent = `Show all ${games.length}`;
  more.onclick = () => {
    list.append(...games.slice(FIRST_SHOWN).map(cardOf));
    list.querySelectorAll("button")[FIRST_SHOWN].focus();
    more.hidden = true;
  };
}
