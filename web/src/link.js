// A game as text, which is both the end of a link and what is saved.
// docs/reference/browser.md has the format.

import { Game } from "./game.js";
import { Layout, pegCount } from "./layout.js";

const FORMAT = "1";

/**
 * FNV-1a over the other keys and values, without which a link that was cut short or mistyped could
 * pass for another game.
 * @param {URLSearchParams} fields
 */
function checksum(fields) {
  const others = [...fields].filter(([key]) => key !== "check");
  const bytes = new TextEncoder().encode(others.map((field) => field.join("=")).join("&"));
  const hash = bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5);
  return (hash >>> 0).toString(16).padStart(8, "0");
}

/** @param {Game} game */
export function writeGame({ layout, start, goal, line, played, isSetUp }) {
  const fields = new URLSearchParams({ game: FORMAT, board: layout.name, lattice: layout.lattice });
  const vacant = layout.full ^ start;
  if (pegCount(vacant) < pegCount(start)) fields.set("vacant", layout.names(vacant).join("."));
  else fields.set("start", layout.names(start).join("."));
  if (goal !== null) fields.set("goal", layout.names(goal).join("."));
  if (line.length > 0) fields.set("jumps", line.map((jump) => layout.ends(jump).join("-")).join("."));
  if (played < line.length) fields.set("played", String(played));
  if (isSetUp) fields.set("setup", "1");
  fields.set("check", checksum(fields));
  return fields.toString();
}

/** @param {string | null} text */
export const isSetUpText = (text) => new URLSearchParams(text ?? "").has("setup");

/**
 * Throws an error whose message says what is wrong with `text`.
 * @param {string} text
 */
export async function readGame(text) {
  // Mail and chat programs take the punctuation after a link for a part of it.
  const fields = new URLSearchParams(text.replace(/[\s.,;:!?)\]>]+$/, ""));
  const format = fields.get("game");
  if (!format || !/^\d+$/.test(format)) throw new Error("it is damaged, or holds no game");
  if (Number(format) > Number(FORMAT)) throw new Error("it was made by a newer version of this page");
  if (fields.get("check") !== checksum(fields)) throw new Error("it is damaged. A part of it is missing or has been changed");

  const layout = await Layout.load(fields.get("board") ?? "", fields.get("lattice") ?? undefined);
  /** @param {string} key */
  const list = (key) => (fields.get(key) ?? "").split(".").filter(Boolean);
  const start = fields.has("vacant") ? layout.full ^ layout.position(list("vacant")) : layout.position(list("start"));
  const game = new Game(layout, start, fields.has("goal") ? layout.position(list("goal")) : null);
  if (fields.has("setup")) return Object.assign(game, { isSetUp: true });
  if (start === 0n) throw new Error("its game has no pegs");
  for (const jump of list("jumps")) game.play(layout.jump(jump.split("-")));
  const played = fields.get("played") ?? String(game.played);
  if (!/^\d+$/.test(played) || Number(played) > game.played) throw new Error(`it has no jump ${played}`);
  game.goTo(Number(played));
  return game;
}
