// Games under extra rules.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { ADDRESS, arrive, linkTo } from "./player.js";
import { fileAt } from "./support.js";

/** A link of format 2, which must keep opening. */
const SAMPLE = readFileSync(fileAt("tests/data/link-format2.txt"), "utf8").trim();
const SQUARE = { game: "2", board: "french", start: "35.45.34.44" };

test("rules are tapped in, and a link holds them", async (t) => {
  const player = await arrive(t);
  const { page } = player;
  await player.setUp({ board: "french", start: [66, 35, 45, 34, 44], goal: [66, 23] });
  await player.press("Set up");
  await page.getByRole("radio", { name: "3. Rules" }).check();
  // The second finalist replaces the first, and an empty hole cannot be fixed.
  for (const [mark, holes] of Object.entries({ finalist: [35, 45], fixed: [66, 56], free: [14] })) {
    await page.getByRole("combobox", { name: "What a tap marks" }).selectOption(mark);
    await player.tap(...holes);
  }
  await page.getByRole("spinbutton", { name: "Last move, least jumps" }).fill("2");
  await player.press("Play this");
  await player.tap(35, 33);
  assert.equal(await player.link(), ADDRESS + SAMPLE);
});

test("the finalist is followed, a fixed peg stays, and a move under way counts", async (t) => {
  const player = await arrive(t, { address: ADDRESS + SAMPLE });
  assert.deepEqual([await player.holesWith("finalist"), await player.holesWith("fixed"), await player.holesWith("free")], [[45], [66], [14]]);
  await player.tap(66);
  assert.match(await player.verdict(), /The peg on 66 is fixed/);
  await player.tap(45, 43);
  assert.deepEqual(await player.holesWith("finalist"), [43]);
  assert.match(await player.verdict(), /^You can still win/);
  await player.tap(43, 23);
  assert.match(await player.verdict(), /^Solved!/);

  // The same position as before, but the jumps came in the other order.
  await player.press("Restart");
  await player.tap(45, 43, 35, 33);
  assert.match(await player.verdict(), /^You can no longer win Jump 1 lost it/);
  await player.press("Why?");
  assert.match(await player.page.getByRole("dialog").innerText(), /After jump 1, 45 to 43, no way of playing keeps the rules/);
});

test("with no goal, a number of pegs is a win, and a rule on the last move asks for one peg", async (t) => {
  const player = await arrive(t, { address: linkTo({ ...SQUARE, pegs: "3" }) });
  await player.tap(35, 33);
  assert.match(await player.verdict(), /^Solved!/);
  await player.open(linkTo({ ...SQUARE, sweep: "3" }));
  assert.equal(await player.page.locator("#aim").innerText(), "Leave 1 peg. End with 3 or more jumps in a row by one peg");
  assert.match(await player.verdict(), /^No solution/);
});

test("clearing the pegs clears the goal and the rules", async (t) => {
  const player = await arrive(t, { address: ADDRESS + SAMPLE });
  await player.press("Set up");
  await player.press("Clear");
  await player.tap(66, 45);
  await player.press("Play this");
  assert.match(await player.link(), /#game=1&board=french&lattice=square&start=66.45&check=/);
});
