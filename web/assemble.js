// Puts the sources and the WebAssembly together, as one page and as one ES module.

import { createHash } from "node:crypto";
import { copyFileSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";

const IMPORT = /^import \{[^}]*\} from "\.\/([\w.-]+)";\n/gm;

/** @param {string} path */
const at = (path) => new URL(path, import.meta.url);
/** @param {string} name */
const source = (name) => readFileSync(at(`src/${name}`), "utf8").replaceAll("\r\n", "\n");

/** @param {string} wasm A file in the folder that this script is given. */
function embedded(wasm) {
  const packed = gzipSync(readFileSync(join(process.argv[2], wasm)), { level: 9 }).toString("base64");
  return `const PACKED_WASM = "${packed}";\nconst WORKER_SOURCE = ${JSON.stringify(source("worker.js"))};\n`;
}

/**
 * `entry` after all that it imports, in one scope. A name that two files declare is then a syntax
 * error, so no clash goes unnoticed.
 * @param {string} entry
 * @param {string} wasm
 */
function joined(entry, wasm) {
  const texts = new Map([["embedded.js", embedded(wasm)]]);
  /** @param {string} name */
  const add = (name) => {
    if (texts.has(name)) return;
    const text = source(name);
    for (const [, imported] of text.matchAll(IMPORT)) add(imported);
    const body = text.replace(IMPORT, "");
    texts.set(name, name === entry ? body : body.replace(/^export /gm, ""));
  };
  add(entry);
  return [...texts.values()].join("\n");
}

const script = joined("main.js", "game.wasm");
/** @type {Record<string, string>} */
const parts = {
  script,
  hash: createHash("sha256").update(script).digest("base64"),
  style: ["page.css", "board.css", "dialogs.css"].map(source).join("\n"),
};
const page = source("page.html").replace(/\{\{(\w+)\}\}/g, (_, name) => parts[name]);

const manifest = {
  name: "pegplan",
  version: readFileSync(at("../Cargo.toml"), "utf8").match(/^version = "(.*)"/m)?.[1],
  license: "MIT OR Apache-2.0",
  type: "module",
  exports: { types: "./pegplan.d.ts", default: "./pegplan.js" },
};

mkdirSync(at("dist"), { recursive: true });
writeFileSync(at("dist/pegplan.html"), page);
writeFileSync(at("dist/pegplan.js"), joined("module.js", "requests.wasm"));
copyFileSync(at("src/pegplan.d.ts"), at("dist/pegplan.d.ts"));
writeFileSync(at("dist/package.json"), `${JSON.stringify(manifest, null, 2)}\n`);
console.log(`web/dist/pegplan.html: ${Buffer.byteLength(page).toLocaleString("en")} bytes`);
