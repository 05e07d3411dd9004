// Coming back to a game, and passing it on.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { ADDRESS, arrive, linkTo } from "./player.js";
import { fileAt } from "./support.js";

/** A link of format 1, which must keep opening. */
const SAMPLE = readFileSync(fileAt("tests/data/link-format1.txt"), "utf8").trim();

test("a reload, a later visit and a link all give the same game, with the jumps that were taken back", async (t) => {
  const player = await arrive(t);
  await player.choose("Triangle 5");
  await player.tap(4, 1, 6, 4);
  await player.press("Undo");
  const link = await player.link();

  const friend = await arrive(t);
  await friend.paste(`Game #1: “${link.replace(ADDRESS, "file:///elsewhere.html")}”, from Tom & Ann`);
  await friend.hole(1).waitFor();
  assert.deepEqual(await friend.holesWith("empty"), [2, 4]);

  for (const [visitor, address] of /** @type {const} */ ([[player, ADDRESS], [player, link], [friend, `${link}).`], [friend, `${link}" is my game`]])) {
    await visitor.open(address);
    assert.deepEqual(await visitor.holesWith("empty"), [2, 4]);
    await visitor.press("Redo");
    assert.deepEqual(await visitor.holesWith("empty"), [2, 5, 6]);
  }
  await player.reload();
  assert.deepEqual(await player.holesWith("empty"), [2, 5, 6]);
});

test("a link with a true check is still held to the rules, and its text stays text", async (t) => {
  const player = await arrive(t);
  for (const [fields, cause] of /** @type {const} */ ([
    [{ board: "<b>x</b>" }, "no board named '<b>x</b>'"],
    [{ vacant: "<img src=x>" }, "no hole <img src=x>"],
    [{ jumps: "47-45" }, "47-45 is illegal"],
    [{ finalist: "44" }, "a peg that its start lacks"],
    [{ fixed: "45", jumps: "46-44" }, "46-44 is illegal"],
    [{ sweep: "<i>" }, "sweep is not a whole number"],
    [{ goal: "44", pegs: "2" }, "do not go with its goal"],
    [{ jumps: "46-44", played: "2" }, "no jump 2"],
  ])) {
    await player.open(linkTo({ board: "english", vacant: "44", ...fields }));
    const notice = await player.page.getByRole("alert").innerText();
    assert.ok(notice.includes(cause), notice);
  }
});

test("a damaged link says so, and leaves one's own game as it was", async (t) => {
  const player = await arrive(t, { address: ADDRESS + SAMPLE });
  assert.deepEqual([await player.holesWith("empty"), await player.holesWith("goal")], [[46, 45], [44]]);
  await player.choose("Cross");
  const own = await player.holesWith("peg");
  for (const [damaged, cause] of [
    [SAMPLE.slice(0, -3), "missing or has been changed"],
    [SAMPLE.slice(0, SAMPLE.indexOf("&jumps")), "missing or has been changed"],
    [SAMPLE.replace("goal=44", "goal=47"), "missing or has been changed"],
    [SAMPLE.replace("game=1", "game=3"), "newer version"],
    ["#%E0%<b>", "holds no game"],
  ]) {
    await player.open(ADDRESS + damaged);
    assert.match(await player.page.getByRole("alert").innerText(), new RegExp(`^This link .*${cause}`));
    assert.deepEqual(await player.holesWith("peg"), own);
  }
});
