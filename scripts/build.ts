// Compiles the core into pkg/ and bundles the page into dist/. The goals `wasm` and `page` each do one of the two steps,
// and `library` bundles the npm module into lib/ instead of the page.
import { hash } from "node:crypto";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { generateWebNotices } from "./notices.ts";
import {
  fileEquals,
  getTargetDirectory,
  PROJECT_ROOT,
  runCommand,
  setUpPackages,
  setUpRust,
  WASM_TARGET,
} from "./tools.ts";

// One codegen unit, with less inlining and unrolling, keeps the first load under 1.3 MB. Unlike opt-level=s, this still
// vectorises loops. An incremental build omits these flags, so that it can use every core.
const SIZE_FLAGS = ["--", "-Ccodegen-units=1", "-Copt-level=2", "-Cllvm-args=-inline-threshold=100"];
const RUSTC_FLAGS = process.env.CARGO_INCREMENTAL === "1" ? [] : SIZE_FLAGS;

/** Writes the bindings of `wasmPath` into pkg/, unless they were generated from the same inputs. */
function generateBindings(wasmPath: string, moduleName: string) {
  const inputPaths = [wasmPath, join(PROJECT_ROOT, "Cargo.lock"), join(PROJECT_ROOT, "xtask/bindings.rs")];
  const inputHash = hash("sha256", Buffer.concat(inputPaths.map((path) => readFileSync(path))));
  const stampPath = join(PROJECT_ROOT, `pkg/${moduleName}.sha256`);
  if (fileEquals(stampPath, inputHash)) return;
  const xtaskArgs = ["--quiet", "--profile=xtask", "--package=xtask", "--example=bindings"];
  runCommand("cargo", "run", ...xtaskArgs, "--", wasmPath, "pkg", moduleName);
  writeFileSync(stampPath, inputHash);
}

function buildWasmModule(moduleName: string, crate: string, ...featureArgs: string[]) {
  const crateArgs = [`--package=${crate}`, "--lib", "--crate-type=cdylib", ...featureArgs];
  runCommand("cargo", "rustc", ...crateArgs, "--release", `--target=${WASM_TARGET}`, ...RUSTC_FLAGS);
  generateBindings(join(getTargetDirectory(), WASM_TARGET, `release/${crate.replaceAll("-", "_")}.wasm`), moduleName);
}

const goal = process.argv[2];

if (goal !== "page") {
  setUpRust();
  buildWasmModule("core", "dirichlet-densifier", "--no-default-features", "--features=web");
  buildWasmModule("converters", "dirichlet-densifier-converters");
}
setUpPackages();
writeFileSync(join(PROJECT_ROOT, "pkg/NOTICES.txt"), generateWebNotices());
if (goal === "library") {
  runCommand("node", "scripts/library.ts");
  runCommand("npm", "exec", "--", "tsc", "--project", "www/tsconfig.library.json");
} else if (goal !== "wasm") {
  runCommand("npm", "exec", "--", "vite", "build");
}
