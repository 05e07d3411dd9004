// What `assemble.js` writes in place of this file.

/** The WebAssembly module, gzipped and in base 64. */
export const PACKED_WASM: string;
/** The text of `worker.js`. */
export const WORKER_SOURCE: string;
