// A person at the page, who knows it only by what it shows and what a screen reader would say.

import assert from "node:assert/strict";
import { after, before } from "node:test";
import { setTimeout } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { fileAt, launch } from "./support.js";

/** @import { Hole, Jump } from "../src/pegplan.js" */

export const ADDRESS = pathToFileURL(fileAt("web/dist/pegplan.html")).href;
export const PHONE = { viewport: { width: 360, height: 740 }, hasTouch: true, isMobile: true };

/** @type {import("playwright-core").Browser} */
let browser;
before(async () => void (browser = await launch()));
after(() => browser.close());

/**
 * A link of format 1, written without the page's help.
 * @param {Record<string, string>} fields
 */
export function linkTo(fields) {
  const pairs = { game: "1", ...fields };
  const bytes = Buffer.from(Object.entries(pairs).map((pair) => pair.join("=")).join("&"));
  const check = (bytes.reduce((sum, byte) => Math.imul(sum ^ byte, 0x01000193), 0x811c9dc5) >>> 0).toString(16).padStart(8, "0");
  return `${ADDRESS}#${new URLSearchParams({ ...pairs, check })}`;
}

/**
 * Opens the page from disk, with no network and nothing saved. The test fails if the page logs
 * anything or asks for any other file.
 * @param {import("node:test").TestContext} test
 * @param {import("playwright-core").BrowserContextOptions & { address?: string }} options
 */
export async function arrive(test, { address = ADDRESS, ...device } = {}) {
  const context = await browser.newContext({ offline: true, reducedMotion: "reduce", viewport: { width: 960, height: 640 }, ...device });
  /** @type {string[]} */
  const faults = [];
  context.on("console", (message) => faults.push(message.text()));
  context.on("weberror", (fault) => faults.push(String(fault.error().stack)));
  context.on("request", (request) => request.url().startsWith(ADDRESS) || /^(blob|data):/.test(request.url()) || faults.push(request.url()));
  test.after(async () => {
    await context.close();
    assert.deepEqual(faults, []);
  });
  const player = new Player(await context.newPage());
  await player.open(address);
  return player;
}

export class Player {
  /** @param {import("playwright-core").Page} page */
  constructor(page) {
    this.page = page;
  }

  /** Loads the page anew, even if only the end of the address differs. @param {string} address */
  async open(address) {
    await this.page.goto("about:blank");
    await this.page.goto(address);
    await this.#arrived();
  }

  async reload() {
    await this.page.reload();
    await this.#arrived();
  }

  /** The browser's Back or Forward, within the page. @param {"back" | "forward"} way */
  async go(way) {
    await this.page.evaluate((way) => new Promise((done) => {
      addEventListener("hashchange", () => done(null), { once: true });
      history[way]();
    }), way);
  }

  #arrived() {
    return this.page.getByRole("button", { name: "Share" }).waitFor();
  }

  /** The link that Share offers. */
  async link() {
    await this.press("Share");
    const link = await this.page.getByRole("textbox", { name: "The link" }).inputValue();
    await this.press("Close");
    return link;
  }

  /** @param {string} link */
  async paste(link) {
    await this.press("Share");
    await this.page.getByRole("textbox", { name: "A link to open" }).fill(link);
    await this.press("Open");
  }

  /** The cards under "Your games". The dialog is left open. */
  async keptGames() {
    await this.press("New");
    await this.page.getByRole("dialog").waitFor();
    const cards = await this.page.getByRole("group", { name: "Your games" }).getByRole("button").allInnerTexts();
    return cards.map((text) => text.replace(/\s+/g, " "));
  }

  /**
   * Waits for these pegs, since a board may have to be fetched from the solver first.
   * @param {Hole[]} pegs In any order.
   */
  async sees(pegs) {
    const shown = async () => (await this.holesWith("peg")).toSorted();
    for (let tries = 0; tries < 100 && String(await shown()) !== String(pegs.toSorted()); tries++) await setTimeout(50);
    assert.deepEqual(await shown(), pegs.toSorted());
  }

  /** Has the page play the solution, without the pauses between its jumps. The page's clock must be installed. */
  async watch() {
    await this.verdict();
    await this.press("Solve");
    await this.page.clock.runFor(60_000);
    return this.verdict();
  }

  /** @param {string | RegExp} name */
  press(name) {
    return this.page.getByRole("button", { name, exact: true }).click();
  }

  /** Picks a card in the dialog for a new game. @param {string} name */
  async choose(name) {
    await this.press("New");
    const cards = this.page.getByRole("group", { name: /^(Puzzles|Full boards)$/ });
    await cards.getByRole("button", { name: new RegExp(`^${name} \\d+ (pegs|holes)$`) }).click();
    await this.page.getByRole("dialog").waitFor({ state: "hidden" });
  }

  /** @param {Hole} hole */
  hole(hole) {
    return this.page.locator(`#board [aria-label^="${hole},"]`);
  }

  /** @param {Hole} hole */
  async pointOf(hole) {
    const box = await this.hole(hole).boundingBox();
    assert.ok(box);
    return { x: box.x + box.width / 2, y: box.y + box.height / 2 };
  }

  /** @param {Hole[]} holes */
  async tap(...holes) {
    for (const hole of holes) {
      const { x, y } = await this.pointOf(hole);
      await this.page.mouse.click(x, y);
    }
  }

  /** The holes whose label has `word`, in canonical order. @param {"peg" | "empty" | "goal" | "finalist" | "fixed" | "free"} word */
  async holesWith(word) {
    const labels = await this.page.locator("#board [role=button]").evaluateAll((holes) => holes.map((hole) => hole.ariaLabel ?? ""));
    return labels.map((label) => label.split(", ")).filter((words) => words.includes(word)).map(([name]) => Number(name) || name);
  }

  /** What the page says of the game once it is no longer searching. */
  async verdict() {
    const settled = this.page.locator("#verdict", { has: this.page.locator("[data-action=stop][hidden]") });
    return (await settled.innerText()).replace(/\s+/g, " ");
  }

  /** @returns {Promise<Jump>} */
  async hint() {
    await this.press("Hint");
    const [, from, to] = (await this.verdict()).match(/Hint: (\w+) to (\w+)\./) ?? assert.fail(await this.verdict());
    return [from, to];
  }

  /**
   * Taps in a position and a goal.
   * @param {{ board: string, start: Hole[], goal: Hole[] }} problem
   */
  async setUp({ board, start, goal }) {
    await this.press("Set up");
    await this.page.getByRole("combobox", { name: "Board" }).selectOption(board);
    for (const [layer, holes] of /** @type {const} */ ([["1. Pegs", start], ["2. Goal", goal]])) {
      await this.page.getByRole("radio", { name: layer }).check();
      await this.press("Clear");
      await this.tap(...holes);
    }
    await this.press("Play this");
  }
}
