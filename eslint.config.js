import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: ["build*/", "tests/fixtures/"] },
  js.configs.recommended,
  { rules: { eqeqeq: ["error", "smart"], "no-var": "error", "prefer-const": "error" } },
  { files: ["web/**"], languageOptions: { globals: globals.browser } },
  { ignores: ["web/**"], languageOptions: { globals: globals.node } },
  // These also hold functions that run in the page.
  { files: ["tests/browser/**"], languageOptions: { globals: globals.browser } },
];
