// What the tests and the benchmark share: a browser, the built files, and the native command.

import { spawnSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { fileURLToPath } from "node:url";
import { chromium, firefox } from "playwright-core";

const QUIET = ["--disable-gpu", "--disable-quic", "--no-first-run", "--disable-background-networking", "--disable-component-update", "--disable-sync"];

/** @param {string} path From the repository's root. */
export const fileAt = (path) => fileURLToPath(new URL(`../../${path}`, import.meta.url));

/** The tests run in Chromium, unless `PEGPLAN_BROWSER` is `firefox`. */
export const IS_FIREFOX = process.env.PEGPLAN_BROWSER === "firefox";

/**
 * The program that `variable` names, or else `program` on the path.
 * @type {(program: string, variable: string) => string}
 */
function installed(program, variable) {
  const onPath = (process.env.PATH ?? "").split(delimiter).map((folder) => join(folder, program));
  const path = process.env[variable] ?? onPath.find((path) => existsSync(path));
  if (!path) throw new Error(`install ${program}, or name a browser in ${variable}`);
  return path;
}

export function launch() {
  if (IS_FIREFOX) {
    // This channel drives an ordinary Firefox, by WebDriver BiDi. From 1.65 on, Playwright sends a command that 153 ESR lacks.
    const firefoxUserPrefs = { "ui.prefersReducedMotion": 1 };
    return firefox.launch({ channel: "moz-firefox", executablePath: installed("firefox-esr", "FIREFOX"), firefoxUserPrefs });
  }
  const executablePath = installed("chromium", "CHROMIUM");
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

/** The path of the native command, which `PLAN` can name. */
export const command = (profile = "debug") => process.env.PLAN ?? join(process.env.CARGO_TARGET_DIR ?? fileAt("target"), profile, "plan");

/**
 * The replies of `plan batch`, on one thread as in a browser.
 * @param {object[]} requests
 * @param {"debug" | "release"} profile
 */
export function batch(requests, profile = "debug") {
  const input = requests.map((request) => JSON.stringify(request)).join("\n");
  const { stdout, error } = spawnSync(command(profile), ["batch", "--threads", "1"], { input, encoding: "utf8", maxBuffer: Infinity });
  if (error) throw error;
  return jsonLines(stdout);
}
