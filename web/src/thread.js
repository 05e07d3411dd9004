// The solver's one thread. Requests take turns on it, so that together they keep to its memory.

import { PACKED_WASM, WORKER_SOURCE } from "./embedded.js";

/**
 * @typedef {{ module: WebAssembly.Module, text: string }} Order
 * @typedef {object} Result
 * @property {"reply" | "refusal" | "full" | "fault"} kind
 * @property {string} text
 * @property {number} bytes The module's memory; if that is `full`, what it would have taken.
 * @typedef {{ run: (order: Order) => Promise<Result>, end: () => void }} Thread
 */

/** A module's memory never shrinks, so a thread that has grown past this is ended to give it back. */
const MOST_IDLE_BYTES = 64 << 20;

/** @type {Promise<WebAssembly.Module> | undefined} */
let compiled;
/** @type {Thread | undefined} */
let thread;
/** @type {string | undefined} */
let workerAddress;
/** @type {Promise<unknown>} */
let lastTurn = Promise.resolve();

async function compile() {
  const packed = atob(PACKED_WASM);
  const bytes = new Uint8Array(packed.length);
  for (let index = 0; index < packed.length; index++) bytes[index] = packed.charCodeAt(index);
  const unpacked = new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"));
  return WebAssembly.compile(await new Response(unpacked).arrayBuffer());
}

/** @returns {Thread} */
function browserThread() {
  // A page opened from disk may start a worker from a blob, but not from a file.
  workerAddress ??= URL.createObjectURL(new Blob([WORKER_SOURCE], { type: "text/javascript" }));
  const worker = new Worker(workerAddress);
  return {
    run: (order) =>
      new Promise((resolve, reject) => {
        worker.onmessage = ({ data }) => resolve(data);
        worker.onerror = ({ message }) => reject(new Error(message ?? "the solver's worker did not start"));
        worker.postMessage(order);
      }),
    end: () => worker.terminate(),
  };
}

/**
 * @param {typeof import("node:worker_threads")} threads
 * @returns {Thread}
 */
function nodeThread(threads) {
  const worker = new threads.Worker(WORKER_SOURCE, { eval: true });
  return {
    run: (order) =>
      new Promise((resolve, reject) => {
        worker.once("error", reject).once("message", (result) => {
          // An idle thread must not keep the program from ending.
          worker.off("error", reject).unref();
          resolve(result);
        });
        worker.ref();
        worker.postMessage(order);
      }),
    end: () => void worker.terminate(),
  };
}

/**
 * Settles as `promise` does, unless `signal` aborts first.
 * @template T
 * @param {Promise<T>} promise
 * @param {AbortSignal} [signal]
 * @returns {Promise<T>}
 */
function unlessAborted(promise, signal) {
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal?.reason);
    if (signal?.aborted) abort();
    signal?.addEventListener("abort", abort);
    promise.then(resolve, reject).finally(() => signal?.removeEventListener("abort", abort));
  });
}

/**
 * Gives `text` to the solver once all earlier texts are answered. A search hears no message while
 * it runs, so cancelling ends its thread, and the next turn starts another.
 * @param {string} text
 * @param {AbortSignal} [signal]
 */
export function takeTurn(text, signal) {
  const turn = lastTurn.then(async () => {
    const module = await (compiled ??= compile());
    signal?.throwIfAborted();
    const threads = globalThis.process?.getBuiltinModule?.("node:worker_threads");
    thread ??= threads ? nodeThread(threads) : browserThread();
    let isFitToGoOn = false;
    try {
      const result = await unlessAborted(thread.run({ module, text }), signal);
      isFitToGoOn = result.kind !== "fault" && result.kind !== "full" && result.bytes <= MOST_IDLE_BYTES;
      return result;
    } finally {
      if (!isFitToGoOn) {
        thread.end();
        thread = undefined;
      }
    }
  });
  lastTurn = turn.catch(() => {});
  return unlessAborted(turn, signal);
}
