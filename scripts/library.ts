// Bundles the npm module into lib/: once as an ES module, and once as a script that defines a global.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gzipSync } from "node:zlib";
import { build } from "vite";
import { PROJECT_ROOT } from "./tools.ts";

for (const moduleName of ["core", "converters"]) {
  const wasmPath = join(PROJECT_ROOT, `pkg/${moduleName}_bg.wasm`);
  writeFileSync(`${wasmPath}.gz`, gzipSync(readFileSync(wasmPath), { level: 9 }));
}

await build({
  root: PROJECT_ROOT,
  configFile: false,
  logLevel: "warn",
  assetsInclude: ["**/*.gz"],
  build: {
    outDir: "lib",
    minify: false,
    lib: {
      entry: "www/library.ts",
      name: "DirichletDensifier",
      formats: ["es", "iife"],
      fileName: (format) => (format === "es" ? "library.js" : "library.global.js"),
    },
  },
});
