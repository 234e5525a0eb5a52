// Paths are from the project's root, where run.sh starts eslint.

import js from "@eslint/js";
import globals from "globals";

export default [
  js.configs.recommended,
  { rules: { eqeqeq: "error", "prefer-const": "error" } },
  {
    files: ["assets/web/**/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      // Names come from strangers, so the page never parses text as markup.
      "no-restricted-properties": [
        "error",
        ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property })),
      ],
    },
  },
  { files: ["assets/wasm/*.js"], languageOptions: { globals: { ...globals.worker, ...globals.nodeBuiltin } } },
  { files: ["assets/wasm/tabiya.js"], languageOptions: { sourceType: "script" } },
  { files: ["tests/browser/**/*.js"], languageOptions: { globals: globals.node } },
];
