// For all the repository's JavaScript, so it is run from the root: `npm run lint` does that.

import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["target/", "web/dist/", "**/.*/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-eval": "error", "no-var": "error", "prefer-const": "error" },
  },
  { files: ["web/*.js", "web/test/**"], languageOptions: { globals: { ...globals.node, pegplan: "readonly" } } },
];
