// A question for the library in, its reply out.

import { takeTurn } from "./thread.js";

export class RequestError extends Error {
  /** @override */
  name = "RequestError";
}

/**
 * JSON has no sets or typed arrays, and would write NaN as null, which stands for a key that was left out.
 * @param {string} key
 * @param {unknown} value
 */
function plain(key, value) {
  if (key === "timeout" && value === Infinity) return 0;
  if (typeof value === "number" && !Number.isFinite(value)) throw new RequestError(`${key}: ${value} is not a finite number`);
  if (typeof value === "bigint" || typeof value === "function" || typeof value === "symbol" || value instanceof Map) {
    throw new RequestError(`${key}: a request cannot hold a ${value instanceof Map ? "Map" : typeof value}`);
  }
  return value instanceof Object && Symbol.iterator in value ? Array.from(/** @type {Iterable<unknown>} */ (value)) : value;
}

/**
 * @param {object} question A request or, in the page, one of the questions in the library's `src/web/`.
 * @param {AbortSignal} [signal]
 * @returns {Promise<any>}
 */
export async function ask(question, signal) {
  const result = await takeTurn(JSON.stringify(question ?? null, plain), signal);
  if (result.kind === "refusal") throw new RequestError(result.text);
  if (result.kind === "fault") throw new Error(`the solver failed: ${result.text}`);
  if (result.kind === "reply") return JSON.parse(result.text);
  return { ...("id" in question && { id: question.id }), status: "unknown", stopped: { kind: "memory", needed: result.bytes } };
}
