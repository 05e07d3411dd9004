// The module in Chromium beside the native command, both on one thread. It needs `web/build` and
// `cargo build --release`, and exits with 1 if a target is missed.

import { batch, cases, launch, pageWithModule } from "./test/support.js";

const ROUNDS = 5;
const MOST_MILLISECONDS_A_GAME = 50;
const MOST_TIMES_NATIVE = 3;

const FINISHES = { 37: [57, 51, 24, 54], 46: [45, 42, 15], 45: [46, 43, 13] };
const games = Object.entries(FINISHES).flatMap(([vacant, goals]) => goals.map((goal) => ({ vacant, goal })));
const solvable = cases("solitaire.jsonl").filter(({ goal, expect }) => goal && expect.status === "solved");

/** @param {number[]} values */
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];
/** @param {number[]} values */
const sum = (values) => values.reduce((a, b) => a + b);

/**
 * The milliseconds from each call to its reply, as a page sees them.
 * @param {import("playwright-core").Page} page
 * @param {import("./src/pegplan.js").SolveRequest[]} requests
 */
const timesIn = (page, requests) =>
  page.evaluate(async (requests) => {
    const times = [];
    for (const request of requests) {
      const start = performance.now();
      const { status } = await pegplan.solve(request);
      times.push(performance.now() - start);
      if (status !== "solved") throw new Error(`${JSON.stringify(request)} is ${status}`);
    }
    return times;
  }, requests);

/** @type {Record<"first" | "slowest" | "browser" | "again" | "native", number[]>} */
const times = { first: [], slowest: [], browser: [], again: [], native: [] };
for (let round = 0; round < ROUNDS; round++) {
  // A new browser has nothing compiled.
  const browser = await launch();
  const page = await pageWithModule(browser);
  const [first, ...others] = await timesIn(page, [games[0], ...games]);
  times.first.push(first);
  times.slowest.push(Math.max(...others));
  times.browser.push(sum(await timesIn(page, solvable)));
  times.again.push(sum(await timesIn(page, solvable)));
  await browser.close();

  const start = performance.now();
  batch(solvable, "release");
  times.native.push(performance.now() - start);
}

const [first, slowest, browser, again, native] = Object.values(times).map(median);
console.log(`| Median of ${ROUNDS} new browsers | Time | Target |
| --- | --- | --- |
| The first French game, with unpacking and compiling the solver | ${first.toFixed(0)} ms | |
| The slowest of the next ${games.length} French games | ${slowest.toFixed(1)} ms | ${MOST_MILLISECONDS_A_GAME} ms |
| ${solvable.length} solvable cases | ${browser.toFixed(0)} ms | |
| The same again, once the browser has optimised the code | ${again.toFixed(0)} ms | |
| The same by \`plan batch --threads 1\` | ${native.toFixed(0)} ms | |
| Browser over native, the first time | ${(browser / native).toFixed(2)} | ${MOST_TIMES_NATIVE} |`);
process.exitCode = Number(slowest > MOST_MILLISECONDS_A_GAME || browser > MOST_TIMES_NATIVE * native);
