// Playing the page, with the native command as the judge of what it says.

import assert from "node:assert/strict";
import { statSync } from "node:fs";
import { test } from "node:test";
import { ADDRESS, PHONE, arrive, linkTo } from "./player.js";
import { IS_FIREFOX, batch, fileAt } from "./support.js";

test("the page is under 1.5 MB", () => {
  assert.ok(statSync(fileAt("web/dist/pegplan.html")).size < 1_500_000);
});

test("the mouse and the keys make jumps, take them back and make them again", async (t) => {
  const player = await arrive(t);
  const { mouse, keyboard } = player.page;
  const empty = () => player.holesWith("empty");
  await player.tap(47, 44, 44, 46, 46);
  assert.deepEqual(await empty(), [44], "a peg that cannot jump is not moved, and four pegs could land on 44");
  await player.tap(46, 44);
  assert.deepEqual(await empty(), [46, 45]);

  for (const [landing, expected] of /** @type {const} */ ([[23, [46, 45]], [45, [46, 25, 35]]])) {
    const [from, to] = [await player.pointOf(25), await player.pointOf(landing)];
    await mouse.move(from.x, from.y);
    await mouse.down();
    await mouse.move(to.x + 9, to.y - 9, { steps: 3 });
    await mouse.up();
    assert.deepEqual(await empty(), expected);
  }

  await player.hole(37).focus();
  for (const key of ["Enter", "ArrowDown", "ArrowDown", "Space"]) await keyboard.press(key);
  assert.deepEqual(await empty(), [37, 36, 46, 25]);
  assert.match(await player.page.getByRole("log").innerText(), /37 to 35\. 29 pegs left/);

  await keyboard.press("u");
  await keyboard.press("Control+z");
  assert.deepEqual(await empty(), [46, 45]);
  await player.press("Redo");
  assert.deepEqual(await empty(), [46, 25, 35]);
  await player.press("Restart");
  assert.deepEqual(await empty(), [44]);
  await player.press(/^Jump 3, 37 to 35/);
  assert.deepEqual(await empty(), [37, 36, 46, 25]);
});

test("a finger taps and drags, and a small phone shows the board and its buttons at once", async (t) => {
  const player = await arrive(t, PHONE);
  const { page } = player;
  if (IS_FIREFOX) {
    // Playwright's touches do not reach Firefox, so only the layout is tested there.
    await player.tap(46, 44, 25, 45);
  } else {
    for (const hole of [46, 44]) await player.hole(hole).tap();
    const screen = await page.context().newCDPSession(page);
    for (const [type, hole] of /** @type {const} */ ([["touchStart", 25], ["touchMove", 35], ["touchMove", 45], ["touchEnd", 0]])) {
      await screen.send("Input.dispatchTouchEvent", { type, touchPoints: hole ? [await player.pointOf(hole)] : [] });
    }
  }
  assert.deepEqual(await player.holesWith("empty"), [46, 25, 35]);
  const verdict = await page.locator("#verdict").boundingBox();
  assert.ok(verdict && verdict.y + verdict.height <= PHONE.viewport.height);
  assert.ok((await page.evaluate(() => document.documentElement.scrollWidth)) <= PHONE.viewport.width);
});

test("each verdict of a careless game is true, and the jump that lost it is found", async (t) => {
  const player = await arrive(t);
  await player.choose("Arrow");
  let [jumps, lostAt] = [0, 0];
  for (; ; jumps++) {
    const problem = { board: "english", start: await player.holesWith("peg"), goal: [44] };
    const [answer, legal] = batch([problem, { ...problem, ask: "jumps" }]);
    if (answer.status === "impossible") lostAt ||= jumps;
    assert.match(await player.verdict(), lostAt ? new RegExp(`Jump ${lostAt} lost it`) : /can be won|can still win/);
    if (legal.jumps.length === 0) break;
    await player.tap(...(jumps < 3 ? answer.jumps[0] : legal.jumps[0]));
  }
  assert.ok(lostAt > 3 && lostAt < jumps);

  // After a reload it has to be searched for.
  await player.open(player.page.url());
  await player.press("Show the mistake");
  const [, number, from, to] = (await player.verdict()).match(/Jump (\d+), .* lost it\. Play (\d+) to (\d+) instead/) ?? [];
  assert.equal(Number(number), lostAt);
  await player.tap(from, to);
  assert.equal(batch([{ board: "english", start: await player.holesWith("peg"), goal: [44] }])[0].status, "solved");
});

test("hints win a position that was tapped in, and an impossible goal is explained", async (t) => {
  const player = await arrive(t);
  const problem = { board: "french", start: [35, 45, 34, 44] };
  await player.setUp({ ...problem, goal: [23] });
  for (let jump = 0; jump < 3; jump++) await player.tap(...(await player.hint()));
  assert.match(await player.verdict(), /Solved!/);
  assert.deepEqual(await player.holesWith("peg"), [23]);

  await player.setUp({ ...problem, goal: [44] });
  assert.match(await player.verdict(), /No solution/);
  await player.press("Why?");
  const proof = player.page.getByRole("dialog", { name: "Why the goal is out of reach" });
  assert.match(await proof.getByRole("paragraph").first().innerText(), /^From this start, the pegs can never end on the goal's holes/);
  assert.equal(await proof.getByRole("figure").count(), 2);
});

test("a loss is explained in one plain sentence and on a numbered board, and the proof follows", async (t) => {
  const player = await arrive(t);
  const dialog = player.page.getByRole("dialog");
  for (const [fields, sentence, pegs, hasProof] of /** @type {[Record<string, string>, RegExp, string, boolean][]} */ ([
    [{ start: "46.35.45.55.44.43", goal: "44", jumps: "45-47.44-42" }, /^After jump 1, 45 to 47, .* the goal/, "47, 35, 55, 44, 43", true],
    [{ start: "46.35.45.55.44.43", jumps: "45-47" }, /^After jump 1, 45 to 47, .* at least 3 pegs, though the start allows 1/, "47, 35, 55, 44, 43", true],
    [{ start: "45.44", goal: "43", jumps: "44-46" }, /^After jump 1, 44 to 46, no peg can jump, and the goal has not been reached/, "46", false],
    [{ start: "45.44", goal: "34.54" }, /^From this start, there are too few pegs for the goal/, "45, 44", true],
    [{ start: "37.45.44" }, /^From this start, every way of playing leaves at least 2 pegs\./, "37, 45, 44", true],
  ])) {
    await player.open(linkTo({ board: "english", ...fields }));
    await player.verdict();
    await player.press(/^Why/);
    const opening = await dialog.getByRole("paragraph").first().innerText();
    assert.match(opening, sentence);
    assert.match(opening, /^[^.]+\.$/);
    assert.doesNotMatch(opening, /exit|region|class|pagoda|weigh|search/);
    const board = dialog.getByRole("img").first();
    assert.equal(await board.getAttribute("aria-label"), `Pegs on ${pegs}`);
    assert.equal(new Set(await board.locator("text").allTextContents()).size, 33);
    const proof = dialog.getByRole("region", { name: "The proof" });
    assert.equal(await proof.isVisible(), hasProof);
    if (hasProof) assert.notEqual(await proof.locator("#why-text").innerText(), "");
  }
});

test("the solution plays itself on every lattice, down to the fewest pegs", async (t) => {
  const player = await arrive(t);
  await player.page.clock.install();
  for (const [name, board, lattice] of [["French", "french"], ["Triangle 5", "triangle5"], ["Rhombus 4", "rhombus4"], ["English", "english", "diagonal"]]) {
    await player.press("New");
    await player.page.getByRole("checkbox", { name: /Diagonal/ }).setChecked(lattice === "diagonal");
    await player.press("Close");
    await player.choose(name);
    const [{ pegs }, { jumps }] = batch(await Promise.all(["solve", "jumps"].map(async (ask) => ({ ask, board, lattice, start: await player.holesWith("peg") }))));
    for (const [from, to] of jumps) assert.match((await player.hole(from).getAttribute("aria-label")) ?? "", new RegExp(`can jump to .*${to}`));
    assert.match(await player.watch(), pegs === 1 ? /Solved!/ : new RegExp(`^${pegs} pegs left, the best possible`));
    assert.equal((await player.holesWith("peg")).length, pegs, name);
  }
});

test("a random puzzle has the pegs and the difficulty that were picked, or its lack is told", async (t) => {
  const player = await arrive(t);
  const { page } = player;
  /** @type {(board: string, grade: string, pegs: number) => Promise<void>} */
  const make = async (board, grade, pegs) => {
    await page.getByRole("combobox", { name: "Board" }).selectOption(board);
    await page.getByRole("combobox", { name: "Difficulty" }).selectOption(grade);
    await page.getByRole("slider", { name: "Pegs" }).fill(String(pegs));
    await player.press("Make one");
  };
  await player.press("New");
  await make("triangle5", "expert", 3);
  await page.getByRole("status").getByText(/^There is no expert puzzle of 3 pegs/).waitFor();
  await make("english", "medium", 9);
  await page.getByRole("dialog").waitFor({ state: "hidden" });
  const [start, goal] = [await player.holesWith("peg"), await player.holesWith("goal")];
  const [{ chance }] = batch([{ ask: "count", board: "english", start, goal, chance: true }]);
  assert.equal(start.length, 9);
  await player.reload();
  await page.getByRole("heading", { name: "Medium · English board" }).waitFor();
  assert.ok(chance >= 1e-3 && chance < 1e-2, `${chance} is the chance of a medium puzzle`);
});

test("a size at which counting is too slow, or a difficulty that does not turn up, still gives a puzzle", async (t) => {
  const player = await arrive(t);
  const { page } = player;
  await player.press("New");
  await page.getByRole("combobox", { name: "Board" }).selectOption("hexagon6");
  await page.getByRole("combobox", { name: "Difficulty" }).selectOption("expert");
  await page.getByRole("slider", { name: "Pegs" }).fill("20");
  await player.press("Make one");
  await page.getByRole("heading", { name: /^Expert .*Hexagon 6 board/ }).waitFor();
  assert.equal((await player.holesWith("peg")).length, 20);

  // Six pegs never offer choice enough for an expert, and there are too many such puzzles to prove it.
  await player.press("New");
  await page.getByRole("slider", { name: "Pegs" }).fill("6");
  await player.press("Make one");
  await page.getByRole("alert").getByText(/^No expert puzzle of that size turned up in time, so this one is/).waitFor();
  assert.equal((await player.holesWith("peg")).length, 6);
});

test("a hole that several pegs can reach plays the hint, or else shows them", async (t) => {
  const player = await arrive(t);
  const names = async () => (await player.page.locator(".marble.full text:visible").allTextContents()).map(Number).toSorted();
  await player.verdict();
  await player.tap(44);
  assert.deepEqual(await names(), [24, 42, 46, 64]);
  await player.tap(64);
  assert.deepEqual(await player.holesWith("empty"), [54, 64]);

  await player.press("Undo");
  const [from, to] = await player.hint();
  assert.deepEqual(await names(), [Number(from)], "the hint's peg shows its number");
  await player.tap(to);
  assert.ok((await player.holesWith("empty")).includes(Number(from)));
});

test("a hint leaves a lost game as it is, and Share pauses the solution", async (t) => {
  const player = await arrive(t);
  await player.page.clock.install();
  await player.open(linkTo({ board: "english", start: "46.35.45.55.44.43", goal: "44", jumps: "45-47" }));
  await player.verdict();
  await player.press("Hint");
  assert.match(await player.verdict(), /There is no hint: jump 1 lost the game/);
  assert.equal((await player.holesWith("peg")).length, 5);

  await player.press("Solve");
  assert.match(await player.verdict(), /The game was lost, so this goes back to the start/);
  await player.press("Share");
  const link = await player.page.getByRole("textbox", { name: "The link" }).inputValue();
  await player.page.clock.runFor(5_000);
  assert.equal(await player.page.evaluate(() => location.href), link);
});

test("a double click does not undo itself", { skip: IS_FIREFOX && "Playwright sends Firefox two single clicks" }, async (t) => {
  const player = await arrive(t, { address: linkTo({ board: "french", vacant: "44", goal: "44" }) });
  const { page } = player;
  await page.getByRole("button", { name: "Why?" }).dblclick();
  assert.ok(await page.getByRole("dialog").isVisible());

  const goal = "3.5.7.9.14.15.16.17.18.19.20.25.26.27.29.30.31.32.33.34.43.44.46.48";
  await player.open(linkTo({ board: "triangle10", vacant: "2", goal }));
  await page.getByRole("button", { name: "Stop" }).dblclick();
  assert.match(await page.locator("#verdict").innerText(), /The search was stopped/);
});

test("on a phone, upright or on its side, a set-up can be ended at once and every button fits", async (t) => {
  for (const viewport of [{ width: 375, height: 667 }, { width: 667, height: 375 }]) {
    const player = await arrive(t, { viewport });
    const { page } = player;
    const overflowing = () => page.locator("button:visible").evaluateAll((buttons) => {
      const juts = (/** @type {Element} */ button) => button.getBoundingClientRect().right > (button.closest(".card") ?? document.body).getBoundingClientRect().right;
      return buttons.filter((button) => button.scrollWidth > button.clientWidth || juts(button)).map((button) => button.textContent);
    });
    /** @param {import("playwright-core").Locator} part */
    const isOnScreen = async (part) => {
      const box = await part.boundingBox();
      return box !== null && box.y >= 0 && box.y + box.height <= viewport.height;
    };
    await player.choose("Cross");
    await player.open(linkTo({ board: "english", start: "46.35.45.55.44.43", goal: "44", jumps: "45-47" }));
    await player.verdict();
    assert.deepEqual(await overflowing(), []);
    await player.press("Set up");
    for (const layer of ["1. Pegs", "3. Rules"]) {
      await page.getByRole("radio", { name: layer }).check();
      for (const name of ["Play this", "Cancel", "Clear"]) assert.ok(await isOnScreen(page.getByRole("button", { name })), name);
      assert.deepEqual(await overflowing(), []);
    }

    await player.press("New");
    await page.getByRole("combobox", { name: "Difficulty" }).selectOption("expert");
    await page.getByRole("slider", { name: "Pegs" }).fill("3");
    await page.getByRole("button", { name: "Make one" }).evaluate((button) => button.scrollIntoView({ block: "end" }));
    await page.getByRole("button", { name: "Make one" }).dispatchEvent("click");
    assert.ok(await isOnScreen(page.getByRole("status").getByText(/^There is no expert/)));
    assert.deepEqual(await overflowing(), []);
  }
});

test("only the peg that was meant is ever moved", async (t) => {
  const player = await arrive(t);
  const { mouse, keyboard, clock } = player.page;
  await clock.install();
  await player.tap(46, 44, 25, 45);
  const pegs = await player.holesWith("peg");
  /** @type {(from: number, to: { x: number, y: number }) => Promise<void>} */
  const drag = async (from, to) => {
    const { x, y } = await player.pointOf(from);
    await mouse.move(x, y);
    await mouse.down();
    await mouse.move(to.x, to.y, { steps: 3 });
    await mouse.up();
    await clock.runFor(1);
  };
  const [landing, beside] = [await player.pointOf(25), await player.pointOf(24)];

  // Only 23 can land on 25. 15 cannot jump, and 33 can jump elsewhere.
  for (const taps of [[15, 25], [15, 25, 25], [33, 25, 25], [33, 33, 25], [23, 15, 25]]) {
    await player.tap(...taps);
    assert.deepEqual(await player.holesWith("peg"), pegs, String(taps));
    assert.match(await player.verdict(), /The peg on (15|33) cannot jump to 25/);
    await keyboard.press("Escape");
  }
  await drag(15, landing);
  await player.tap(25);
  await drag(23, { x: beside.x, y: 0.7 * beside.y + 0.3 * landing.y });
  assert.deepEqual(await player.holesWith("peg"), pegs, "a peg that is let go over 24 does not land on 25");

  await keyboard.press("Escape");
  await player.press("Solve");
  await player.tap(25);
  await clock.runFor(5_000);
  assert.deepEqual(await player.holesWith("peg"), pegs, "a tap only pauses the solution");

  await player.tap(25);
  assert.deepEqual(await player.holesWith("empty"), [46, 35, 24, 23], "the hole alone is enough where no peg was touched");
});

test("a double click in a dialog does not reach the board", { skip: IS_FIREFOX && "Playwright sends Firefox two single clicks" }, async (t) => {
  const player = await arrive(t);
  await player.tap(46, 44, 25, 45);
  const { x, y } = await player.pointOf(25);
  await player.press("Share");
  // With the dialog out of the way, its backdrop lies over a hole into which one peg can jump.
  await player.page.getByRole("dialog").evaluate((dialog) => (dialog.style.marginRight = "0"));
  await player.page.mouse.dblclick(x, y);
  await player.page.getByRole("dialog").waitFor({ state: "hidden" });
  assert.deepEqual(await player.holesWith("empty"), [46, 25, 35]);
});

test("without a goal, only one peg is a win, and the best is named", async (t) => {
  const player = await arrive(t);
  await player.page.clock.install();
  /** @param {number[]} start */
  const open = (start) => player.open(linkTo({ board: "english", start: start.join(".") }));
  const WINNING = /Solved|won|win/;

  // The shortest game of Central that leaves no jump.
  await player.open(linkTo({ board: "english", vacant: "44", jumps: "46-44.43-45.41-43.24-44.54-34.74-54" }));
  assert.match(await player.verdict(), /^No jump is left .* The best now is 26 pegs, not 1/);
  await open(/** @type {number[]} */ (await player.holesWith("peg")));
  assert.match(await player.verdict(), /^Nothing to play The board has 26 pegs, and no jump can be made/);
  await player.open(linkTo({ board: "english", start: "44.45", goal: "44.45" }));
  assert.match(await player.verdict(), /^Nothing to play The start is already the goal/);

  const start = [45, 44, 53, 15, 13, 31, 37, 57, 75];
  const [{ pegs }] = batch([{ board: "english", start }]);
  await open(start);
  assert.match(await player.verdict(), new RegExp(`^The best possible is ${pegs} pegs`));
  assert.doesNotMatch(await player.verdict(), WINNING);
  await player.tap(44, 46);
  assert.match(await player.verdict(), new RegExp(`Jump 1 lost it. The best now is 8 pegs, not ${pegs}`));
  assert.match(await player.watch(), new RegExp(`^${pegs} pegs left, the best possible`));
  assert.doesNotMatch(await player.page.getByRole("main").ariaSnapshot(), WINNING);
  assert.equal((await player.holesWith("peg")).length, pegs);
});

test("the solution of a lost game starts from before the mistake, with a goal or without", async (t) => {
  const player = await arrive(t);
  await player.page.clock.install();
  for (const goal of /** @type {Record<string, string>[]} */ ([{ goal: "44" }, {}])) {
    await player.open(linkTo({ board: "english", start: "46.35.45.55.44.43", ...goal, jumps: "45-47" }));
    assert.match(await player.verdict(), /^You can no longer win/);
    assert.match(await player.watch(), /^Solved!/);
    assert.equal((await player.holesWith("peg")).length, 1);
  }
});

test("a search can be stopped or run out of time, and then the game is unknown and not lost", async (t) => {
  const player = await arrive(t);
  const { page } = player;
  // In a worker that is named "hasty", the clock runs a hundred times as fast.
  await page.addInitScript(() => {
    const hurry = 'if (name === "hasty") { const now = performance.now.bind(performance); performance.now = () => 100 * now(); }\n';
    globalThis.Blob = class extends Blob {
      constructor(/** @type {BlobPart[]} */ parts = [], /** @type {BlobPropertyBag} */ options = {}) {
        super(options.type === "text/javascript" ? [hurry, ...parts] : parts, options);
      }
    };
  });
  await player.open(ADDRESS);

  // No engine decides this in ten seconds.
  const goal = [3, 5, 7, 9, 14, 15, 16, 17, 18, 19, 20, 25, 26, 27, 29, 30, 31, 32, 33, 34, 43, 44, 46, 48];
  await player.choose("Triangle 10");
  await player.press("Set up");
  await player.press("Fill");
  await player.tap(2);
  await page.getByRole("radio", { name: "2. Goal" }).check();
  await player.tap(...goal);
  await player.press("Play this");
  await player.press("Stop");
  assert.match(await player.verdict(), /Unknown The search was stopped/);

  await page.evaluate(() => {
    globalThis.Worker = class extends Worker {
      /** @param {string | URL} address */
      constructor(address) {
        super(address, { name: "hasty" });
      }
    };
  });
  await player.press("Think again");
  assert.match(await player.verdict(), /Unknown The search ran out of time/);
  await player.choose("Cross");
  assert.match(await player.verdict(), /This can be won/);
});

test("every control has a name, and the colours follow the device", async (t) => {
  const { page } = await arrive(t);
  for (const opener of ["Hint", "Share", "New", "Set up"]) {
    await page.getByRole("button", { name: opener, exact: true }).click();
    assert.doesNotMatch(await page.locator("body").ariaSnapshot(), /- (button|checkbox|combobox|dialog|img|radio|slider|textbox)\b(?! ")/);
    await page.keyboard.press("Escape");
  }
  const brightness = () => page.evaluate(() => Number(getComputedStyle(document.documentElement).backgroundColor.match(/\d+/)));
  assert.ok((await brightness()) > 200);
  // Playwright can change the device's colours only in Chromium.
  if (IS_FIREFOX) return;
  await page.emulateMedia({ colorScheme: "dark" });
  assert.ok((await brightness()) < 50);
});
