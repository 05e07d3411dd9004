// What the tests and the benchmark share: Chromium, the built files, and the native command.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium } from "playwright-core";

const QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

/** @param {string} path From the repository's root. */
export const fileAt = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The browser that `CHROMIUM` names, or else the one on the path. */
export function launch() {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, "chromium"));
  const executablePath = process.env.CHROMIUM ?? onPath.find((path) => existsSync(path));
  if (!executablePath) throw new Error("install chromium, or name a browser in CHROMIUM");
  // Chromium does not start as root with its sandbox on.
  return chromium.launch({ executablePath, args: QUIET, chromiumSandbox: process.getuid?.() !== 0 });
}

/**
 * Someone else's page, which has imported the module as the global `pegplan`. No server is needed:
 * the browser is handed both files.
 * @param {import("playwright-core").Browser} browser
 */
export async function pageWithModule(browser) {
  const page = await browser.newPage();
  const body = '<script type="module">import * as pegplan from "./pegplan.js"; globalThis.pegplan = pegplan;</script>';
  await page.route("**/*", (route) =>
    route.fulfill(route.request().url().endsWith("/pegplan.js") ? { path: fileAt("web/dist/pegplan.js") } : { body, contentType: "text/html" }),
  );
  await page.goto("http://localhost/");
  return page;
}

/** @type {(text: string) => any[]} */
const jsonLines = (text) => text.trim().split("\n").map((line) => JSON.parse(line));

/** @param {string} name A file of JSON Lines in `tests/data`. */
export const cases = (name) => jsonLines(readFileSync(fileAt(`tests/data/${name}`), "utf8"));

/**
 * The replies of `plan batch`, on one thread as in a browser. `PLAN` can name the command.
 * @param {object[]} requests
 * @param {"debug" | "release"} profile
 */
export function batch(requests, profile = "debug") {
  const plan = process.env.PLAN ?? join(process.env.CARGO_TARGET_DIR ?? fileAt("target"), profile, "plan");
  const input = requests.map((request) => JSON.stringify(request)).join("\n");
  const { stdout, error } = spawnSync(plan, ["batch", "--threads", "1"], { input, encoding: "utf8", maxBuffer: Infinity });
  if (error) throw error;
  return jsonLines(stdout);
}
