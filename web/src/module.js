// The module for other pages, which `pegplan.d.ts` describes.

import { RequestError, ask } from "./asking.js";

export { RequestError };

/** @type {typeof import("./pegplan.js").solve} */
export const solve = (/** @type {object} */ request, /** @type {import("./pegplan.js").Options} */ { signal } = {}) =>
  ask(request, signal);
