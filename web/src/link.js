// A game as text, which is both the end of a link and what is saved.
// docs/reference/browser.md has the format.

import { GRADES, Game } from "./game.js";
import { Layout, pegCount } from "./layout.js";
import { hasRules, ruleKeys } from "./rules.js";

/** A page that knows only the first format would pass over the rules, so a game with rules has the second. */
const [PLAIN_FORMAT, FORMAT] = ["1", "2"];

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
export function writeGame({ layout, start, goal, rules, rating, line, played, isSetUp }) {
  const fields = new URLSearchParams({ game: hasRules(rules) ? FORMAT : PLAIN_FORMAT, board: layout.name, lattice: layout.lattice });
  const vacant = layout.full ^ start;
  if (pegCount(vacant) < pegCount(start)) fields.set("vacant", layout.names(vacant).join("."));
  else fields.set("start", layout.names(start).join("."));
  if (goal !== null) fields.set("goal", layout.names(goal).join("."));
  for (const [key, value] of Object.entries(ruleKeys(layout, rules))) fields.set(key, [value].flat().join("."));
  if (rating) fields.set("grade", rating.grade);
  if (rating?.isEstimate) fields.set("estimated", "1");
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
  // What follows the check, such as a quotation mark or the rest of a sentence, was copied by mistake.
  const fields = new URLSearchParams(text.replace(/(?<=&check=[0-9a-f]{8})[^&].*|[\s.,;:!?)\]>]+$/s, ""));
  const format = fields.get("game");
  if (!format || !/^\d+$/.test(format)) throw new Error("it is damaged, or holds no game");
  if (Number(format) > Number(FORMAT)) throw new Error("it was made by a newer version of this page");
  if (fields.get("check") !== checksum(fields)) throw new Error("it is damaged. A part of it is missing or has been changed");

  const layout = await Layout.load(fields.get("board") ?? "", fields.get("lattice") ?? undefined);
  /** @param {string} key */
  const list = (key) => (fields.get(key) ?? "").split(".").filter(Boolean);
  const start = fields.has("vacant") ? layout.full ^ layout.position(list("vacant")) : layout.position(list("start"));
  const goal = fields.has("goal") ? layout.position(list("goal")) : null;
  /** @param {string} key */
  const number = (key) => {
    if (fields.has(key) && !/^\d{1,3}$/.test(fields.get(key) ?? "")) throw new Error(`its ${key} is not a whole number below 1000`);
    return fields.has(key) ? Number(fields.get(key)) : null;
  };
  const finalist = fields.has("finalist") ? layout.hole(fields.get("finalist") ?? "") : null;
  const [fixed, free] = [layout.position(list("fixed")), layout.position(list("free"))];
  const game = new Game(layout, start, goal, { finalist, sweep: number("sweep") ?? 0, fixed, free, pegs: number("pegs") });
  if (((fixed | layout.position(list("finalist"))) & ~start) !== 0n) throw new Error("it marks a peg that its start lacks");
  if (goal === null ? free !== 0n : fields.has("pegs")) throw new Error("its rules do not go with its goal");
  const grade = GRADES.find((name) => name === fields.get("grade"));
  if (grade) game.rating = { grade, isEstimate: fields.has("estimated") };
  if (fields.has("setup")) return Object.assign(game, { isSetUp: true });
  if (start === 0n) throw new Error("its game has no pegs");
  for (const jump of list("jumps")) game.play(layout.jump(jump.split("-")));
  const played = fields.get("played") ?? String(game.played);
  if (!/^\d+$/.test(played) || Number(played) > game.played) throw new Error(`it has no jump ${played}`);
  game.goTo(Number(played));
  return game;
}
