// Whatever the player does next, a game or a set-up can be had back.

import assert from "node:assert/strict";
import { test } from "node:test";
import { ADDRESS, Player, arrive, linkTo } from "./player.js";

/** Of Central. One more, from 74 to 54, leaves no jump. */
const FIVE_JUMPS = [46, 44, 43, 45, 41, 43, 24, 44, 54, 34];
const TWELVE_PEGS = [37, 47, 36, 46, 15, 35, 45, 44, 54, 74, 43, 41];
const FRIENDS = linkTo({ board: "triangle5", lattice: "triangular", vacant: "1", jumps: "4-1.6-4", played: "0" });
const FULL_TRIANGLE = Array.from({ length: 14 }, (_, index) => index + 2);

/** @param {Player} player */
async function tapInTwelve(player) {
  await player.press("Set up");
  await player.press("Clear");
  await player.tap(...TWELVE_PEGS);
  await player.page.getByRole("radio", { name: "2. Goal" }).check();
  await player.tap(44);
  await player.page.getByRole("radio", { name: "1. Pegs" }).check();
}

test("Back returns to a game from every way of leaving it, and a later visit lists it", async (t) => {
  const player = await arrive(t);
  await player.page.clock.install();
  await player.tap(...FIVE_JUMPS);
  const [pegs, link] = [await player.holesWith("peg"), await player.link()];
  const ways = {
    puzzle: () => player.choose("Cross"),
    board: () => player.choose("Triangle 5"),
    random: async () => {
      await player.press("New");
      await player.press("Make one");
      await player.page.getByRole("dialog").waitFor({ state: "hidden" });
    },
    link: async () => {
      await player.paste(FRIENDS);
      await player.sees(FULL_TRIANGLE);
      await player.tap(6, 1);
      await player.go("back");
      await player.sees(FULL_TRIANGLE);
    },
    solve: () => player.watch(),
    setUp: () => player.setUp({ board: "french", start: [44, 45], goal: [46] }),
  };
  for (const [way, leave] of Object.entries(ways)) {
    await leave();
    assert.notDeepEqual(await player.holesWith("peg"), pegs, way);
    await player.go("back");
    await player.sees(pegs);
    assert.equal(player.page.url(), link, way);
  }

  await player.choose("Cross");
  await player.open(ADDRESS);
  assert.deepEqual(await player.keptGames(), ["Central 5 jumps, 27 left", "French 2 pegs", "Triangle 5 1 jump, 13 left", "English 10 pegs"]);
  await player.press(/^Central 5 jumps/);
  await player.sees(pegs);
});

test("watching a link, or the solution of a lost game, leaves one's own game saved", async (t) => {
  const player = await arrive(t);
  await player.page.clock.install();
  await player.tap(...FIVE_JUMPS, 74, 54);
  const pegs = await player.holesWith("peg");
  assert.match(await player.verdict(), /^No jump is left/);
  assert.match(await player.watch(), /Solved!/);
  await player.press("My game");
  await player.sees(pegs);

  await player.open(FRIENDS);
  await player.press("Redo");
  assert.match(await player.watch(), /Solved!/);
  await player.reload();
  await player.press("Undo");
  await player.open(ADDRESS);
  await player.sees(pegs);
  assert.deepEqual(await player.keptGames(), ["Central 6 jumps, 26 left"]);
});

test("another line keeps the one that it leaves, but a mended jump does not", async (t) => {
  const player = await arrive(t);
  await player.tap(...FIVE_JUMPS);
  await player.press("Restart");
  await player.tap(24, 44);
  await player.press("Undo");
  await player.tap(64, 44, 56, 54);
  assert.deepEqual(await player.keptGames(), ["Central 2 jumps, 30 left", "Central 5 jumps, 27 left"]);
  await player.go("back");
  await player.press(/^Jump 5, 54 to 34/);
  assert.equal((await player.holesWith("peg")).length, 27);
});

test("two tabs keep both their games", async (t) => {
  const player = await arrive(t);
  await player.tap(46, 44);
  const other = new Player(await player.page.context().newPage());
  await other.open(ADDRESS);
  await other.tap(25, 45, 37, 35);
  await other.page.close();
  await player.tap(65, 45);
  await player.reload();
  assert.deepEqual(await player.keptGames(), ["Central 2 jumps, 30 left", "Central 3 jumps, 29 left"]);
});

test("a game that was saved alone still opens and is kept, and any number of games can be reached", async (t) => {
  const player = await arrive(t);
  const saved = "game=1&board=english&lattice=square&vacant=44&goal=44&jumps=46-44.25-45&played=1&check=aab51e93";
  await player.page.evaluate((text) => localStorage.setItem("pegplan-game", text), saved);
  await player.open(ADDRESS);
  assert.deepEqual(await player.holesWith("empty"), [46, 45]);
  for (let size = 4; size < 10; size++) {
    await player.open(linkTo({ board: `triangle${size}`, vacant: "1", goal: "1.4" }));
    await player.tap(4, 1);
  }
  assert.equal((await player.keptGames()).length, 6);
  await player.press("Show all 7");
  await player.press(/^Central 2 jumps/);
  await player.press("Redo");
  assert.deepEqual(await player.holesWith("empty"), [46, 25, 35]);
});

test("a full storage is told of, loses nothing that it had, and leaves Back working", async (t) => {
  const player = await arrive(t);
  await player.tap(46, 44);
  await player.page.evaluate(() => {
    Storage.prototype.setItem = () => {
      throw new DOMException("full", "QuotaExceededError");
    };
  });
  await player.tap(25, 45);
  assert.match(await player.page.getByRole("alert").innerText(), /does not let the page save/);
  const pegs = await player.holesWith("peg");
  await player.choose("Cross");
  await player.go("back");
  await player.sees(pegs);
  await player.open(ADDRESS);
  assert.deepEqual(await player.holesWith("empty"), [46, 45]);
});

test("a set-up outlasts a reload, Back, a later visit, a link, Clear and Cancel", async (t) => {
  const player = await arrive(t);
  await player.tap(46, 44);
  const game = await player.holesWith("peg");
  await tapInTwelve(player);
  const isSetUp = async () => {
    await player.sees(TWELVE_PEGS);
    assert.ok(await player.page.getByRole("button", { name: "Play this" }).isVisible());
    assert.deepEqual(await player.holesWith("goal"), [44]);
  };
  await player.reload();
  await isSetUp();
  await player.go("back");
  await player.sees(game);
  await player.press("Set up");
  await isSetUp();
  await player.open(ADDRESS);
  await isSetUp();
  await player.paste("#damaged");
  await isSetUp();
  await player.paste(FRIENDS);
  await player.press("My set-up");
  await isSetUp();
  await player.press("Clear");
  await player.go("back");
  await isSetUp();

  await player.reload();
  await player.press("Cancel");
  await player.sees(game);
  await player.press("Set up");
  await player.sees(game);
  await player.keptGames();
  await player.press(/Set-up, 12 pegs$/);
  await isSetUp();
});

test("a set-up moves to another board, and what does not fit comes back", async (t) => {
  const player = await arrive(t);
  await tapInTwelve(player);
  const boards = player.page.getByRole("combobox", { name: "Board" });
  await boards.selectOption("french");
  await player.sees(TWELVE_PEGS);
  await player.tap(22);
  await player.page.getByRole("checkbox", { name: "Diagonal jumps" }).check();
  await boards.selectOption("wiegleb");
  await player.sees(TWELVE_PEGS.map((hole) => hole + 11));
  assert.deepEqual(await player.holesWith("goal"), [55]);
  assert.match(await player.page.getByRole("status").innerText(), /lacks 1 of the holes/);
  await boards.selectOption("triangle5");
  await player.sees([]);
  await player.tap(1, 5, 13);
  await boards.selectOption("triangle6");
  await player.hole(21).waitFor();
  await player.sees([1, 5, 13]);
  await boards.selectOption("french");
  await player.sees([...TWELVE_PEGS, 22]);
});

test("Share gives the set-up and not the game before it, and a set-up's own address opens as one", async (t) => {
  const player = await arrive(t);
  await tapInTwelve(player);
  const friend = await arrive(t, { address: await player.link() });
  await friend.sees(TWELVE_PEGS);
  assert.ok(await friend.page.getByRole("button", { name: "Hint" }).isVisible());

  await friend.open(linkTo({ board: "english", lattice: "square", start: "", goal: "44", setup: "1" }));
  await friend.tap(45, 46);
  await friend.press("Play this");
  await friend.tap(46, 44);
  assert.match(await friend.verdict(), /Solved!/);
});
