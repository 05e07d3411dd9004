// The ES module, in Node and in a page, against `plan batch`.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { batch, cases, fileAt, launch, pageWithModule } from "./support.js";

/** @import { Request } from "../src/pegplan.js" */

/** @type {typeof pegplan} */
const { solve, RequestError } = await import(pathToFileURL(fileAt("web/dist/pegplan.js")).href);

/** Each row is also a test of the types. @type {Request[]} */
const REQUESTS = [
  {},
  { id: { any: ["thing", "é"] }, vacant: [37], goal: [57] },
  { vacant: "d4", goal: "d4" },
  { board: "english", vacant: [44], minimize: null },
  { puzzle: "arrow", minimize: "moves" },
  { puzzle: "cross", engine: "sat" },
  { puzzle: "cross", solver: "batsat" },
  { board: "triangle5", vacant: [1], goal: [1] },
  { board: "hexagon3" },
  { board: "wiegleb", start: [55, 56, 66] },
  { board: "rect4x4", lattice: "diagonal", vacant: [11] },
  { shape: ["OOOO"], vacant: [21] },
  { ask: "jumps", puzzle: "pyramid", winning: true },
  { ask: "count", board: "triangle5", goal: [1] },
  { ask: "apply", jumps: [[35, 33], [45, 43]] },
  { ask: "apply", puzzle: "cross", jumps: [[45, 47]], review: true },
  { ask: "generate", board: "english", pegs: 9, grade: "medium", seed: 3 },
  { puzzle: "plus", maximize: "pegs" },
  { ask: "table", board: "triangle4" },
  { ask: "show", puzzle: "plus" },
  { domain: "queens", n: 6, place: [[1, 2]] },
  { domain: "queens", n: 8, count: true, distinct: true },
  { domain: "hanoi", from: "AABCB", to: "CCCCC" },
  { domain: "hanoi", disks: 70, distance: true },
  {
    domain: "pddl",
    domain_text: "(define (domain lamp) (:predicates (on)) (:action press :parameters () :effect (on)))",
    problem_text: "(define (problem dark) (:domain lamp) (:init) (:goal (on)))",
  },
];

/** Counting every position of this board would take years, and more memory than there is. @type {Request} */
const ENDLESS = { ask: "count", board: "wiegleb" };

/**
 * Without times, or the count of a random search's tries, whose draws depend on the size of a word.
 * @type {(replies: unknown) => unknown}
 */
const comparable = (replies) => JSON.parse(JSON.stringify(replies, (key, value) => (/seconds$|^tries$/.test(key) ? undefined : value)));

test("every kind of request gets the reply of plan batch, in Node and in a page", async (t) => {
  const expected = batch(REQUESTS);
  assert.deepEqual(expected.filter(({ status }) => status === "error"), []);
  assert.deepEqual(comparable(await Promise.all(REQUESTS.map((request) => solve(request)))), comparable(expected));

  const browser = await launch();
  t.after(() => browser.close());
  const page = await pageWithModule(browser);
  const inPage = await page.evaluate((text) => Promise.all(JSON.parse(text).map((/** @type {Request} */ it) => pegplan.solve(it))), JSON.stringify(REQUESTS));
  assert.deepEqual(comparable(inPage), comparable(expected));
});

test("the known problems get their known answers", async () => {
  for (const known of cases("solitaire.jsonl")) {
    const reply = /** @type {import("../src/pegplan.js").Reply} */ (await solve(known));
    for (const [key, value] of Object.entries(known.expect)) assert.equal(reply[key], value, known.id);
  }
});

test("the types tell a proved answer from a stopped one", async () => {
  const reply = await solve({ start: new Set([35, 45]), goal: Uint8Array.of(55), timeout: Infinity });
  assert.ok(reply.status !== "unknown");
  assert.deepEqual([reply.jumps[0][1], reply.final?.length], [55, 1]);
  // @ts-expect-error: a mistyped key is caught before it runs, too.
  await assert.rejects(solve({ gaol: [44] }), RequestError);
});

test("the types have every key that the library lists, but for files", async () => {
  const types = readFileSync(fileAt("web/dist/pegplan.d.ts"), "utf8");
  for (const { message } of batch(REQUESTS.map((request) => ({ ...request, unheard: 1 })))) {
    const keys = message.split("its keys are ")[1].split(", ");
    for (const key of keys) assert.ok(/file$|^glyphs$/.test(key) || types.includes(` ${key}: `), `pegplan.d.ts lacks ${key}`);
  }
});

test("a bad request is rejected in the words of plan batch", async () => {
  /** @type {any[]} */
  const bad = [{ start: [99] }, { board: "triangle2" }, { domain: "hanoi", ask: "catalog" }, { solver: "sh" }, { domain: "queens" }, { timeout: -1 }];
  for (const [index, { message }] of batch(bad).entries()) await assert.rejects(solve(bad[index]), { name: "RequestError", message });
  for (const [request, message] of /** @type {[any, RegExp][]} */ ([
    [undefined, /not a JSON object/],
    [[35, 45], /not a JSON object/],
    [{ timeout: NaN }, /timeout: NaN/],
    [{ seed: 1n }, /seed: .* bigint/],
    [{ domain: "queens", file: "a.param" }, /no files here/],
  ])) {
    await assert.rejects(solve(request), { name: "RequestError", message });
  }
});

test("a limit gives unknown, and the next request is answered", async () => {
  assert.deepEqual((await solve({ ...ENDLESS, timeout: 0.05 })).stopped, { kind: "time" });
  for (const request of /** @type {Request[]} */ ([{ ...ENDLESS, memory: "8G" }, { domain: "queens", n: 100_000_000 }])) {
    const { id, status, stopped } = await solve({ ...request, id: 7 });
    assert.deepEqual([id, status, stopped?.kind], [7, "unknown", "memory"]);
  }
  assert.equal((await solve({})).status, "solved");
});

test("a request can be cancelled before or during its turn, and the others go on", async () => {
  /** @type {Request} */
  const slow = { domain: "queens", n: 24, count: true };
  const replies = [solve(slow, { signal: AbortSignal.timeout(100) }), solve(slow, { signal: AbortSignal.abort() }), solve({})];
  const outcomes = (await Promise.allSettled(replies)).map((it) => (it.status === "rejected" ? it.reason.name : it.value.status));
  assert.deepEqual(outcomes, ["TimeoutError", "AbortError", "solved"]);
});
