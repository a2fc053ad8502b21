import js from "@eslint/js";
import typescript from "typescript-eslint";

export default [
  { ignores: ["generated", "test-results"] },
  js.configs.recommended,
  ...typescript.configs.strict,
  {
    files: ["src/**", "scripts/**"],
    rules: { "@typescript-eslint/explicit-function-return-type": ["error", { allowExpressions: true }] },
  },
];
