import js from "@eslint/js";
import { defineConfig, globalIgnores } from "eslint/config";
import ts from "typescript-eslint";

export default defineConfig(
  globalIgnores(["dist", "lib", "pkg", "target"]),
  js.configs.recommended,
  ts.configs.recommended,
  {
    files: ["www/**/*.{ts,tsx}", "{scripts,bench}/*.ts"],
    extends: [ts.configs.recommendedTypeChecked],
    languageOptions: { parserOptions: { projectService: true } },
    // The type checker knows the globals.
    rules: { "no-undef": "off" },
  },
);
