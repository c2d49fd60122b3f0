import js from "@eslint/js";
import globals from "globals";

const viewer = "output/internal/viewer/web/*.js";

export default [
  { ignores: ["**/testdata/", "**/compass-out/", "bin/", "dist/"] },
  js.configs.recommended,
  { rules: { eqeqeq: "error", "no-eval": "error", "no-implied-eval": "error", "no-var": "error", "prefer-const": "error" } },
  { ignores: [viewer], languageOptions: { globals: globals.node } },
  {
    files: [viewer],
    languageOptions: { globals: globals.browser },
    rules: {
      // Users' text stays text.
      "no-restricted-properties": ["error", ...["innerHTML", "outerHTML", "insertAdjacentHTML"].map((property) => ({ property }))],
    },
  },
];
