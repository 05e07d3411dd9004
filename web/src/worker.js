// Runs the WebAssembly module on a thread of its own, in a browser or in Node. The other side of
// the module's exports and imports is `wasm/src/lib.rs`.

/**
 * @typedef {object} Exports
 * @property {WebAssembly.Memory} memory
 * @property {(length: number) => number} reserve
 * @property {(text: number, length: number) => number} answer
 */

/** @type {Exports} */
let wasm;
let delivered = "";
let refusedBytes = 0;

const host = {
  milliseconds: () => performance.now(),
  /** @type {(text: number, length: number) => void} */
  deliver: (text, length) => {
    delivered = new TextDecoder().decode(new Uint8Array(wasm.memory.buffer, text, length));
  },
  /** @param {number} bytes */
  refused: (bytes) => {
    refusedBytes = bytes >>> 0;
  },
};

/**
 * @param {import("./thread.js").Order} order
 * @returns {Promise<import("./thread.js").Result>}
 */
async function carryOut({ module, text }) {
  [delivered, refusedBytes] = ["", 0];
  try {
    wasm ??= /** @type {Exports} */ ((await WebAssembly.instantiate(module, { host })).exports);
    const bytes = new TextEncoder().encode(text);
    const room = wasm.reserve(bytes.length);
    new Uint8Array(wasm.memory.buffer, room).set(bytes);
    const kind = wasm.answer(room, bytes.length) ? "reply" : "refusal";
    return { kind, text: delivered, bytes: wasm.memory.buffer.byteLength };
  } catch (error) {
    // A panic delivers its message first. A trap without one, after a refusal, is for lack of memory.
    return refusedBytes > 0 && !delivered
      ? { kind: "full", text: "", bytes: wasm.memory.buffer.byteLength + refusedBytes }
      : { kind: "fault", text: delivered || String(error), bytes: 0 };
  }
}

const parentPort = globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort;
if (parentPort) parentPort.on("message", async (order) => parentPort.postMessage(await carryOut(order)));
else onmessage = async ({ data }) => postMessage(await carryOut(data));
