// Installs of the crate from source. They use the dev profile and the shared target directory, to reuse dependencies.
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { captureOutput, getTargetDirectory } from "../../scripts/tools.ts";
import { createTemporaryDirectory, PROJECT_ROOT } from "../browser/harness";
import { BUILD_TIMEOUT_MS, createEnvironmentWithoutNode, createGitSnapshot, UNOPTIMISED_ARGS } from "./source";

const EXPERIMENT_PATH = join(PROJECT_ROOT, "tests/fixtures/experiments/0.3.0/table.json");
const MAIN_CRATE = "dirichlet-densifier";
const CONVERTERS_CRATE = "dirichlet-densifier-converters";

/** Runs `cargo install` with `sourceArgs` and without Node, and checks that the command replays an experiment. */
function installAndReplay(...sourceArgs: string[]) {
  const prefix = createTemporaryDirectory();
  const options = { cwd: prefix, env: createEnvironmentWithoutNode() };
  const flags = ["--quiet", "--locked", "--debug", "--root", prefix, "--target-dir", getTargetDirectory()];
  execFileSync("cargo", ["install", ...sourceArgs, ...flags, ...UNOPTIMISED_ARGS], options);
  const output = execFileSync(join(prefix, "bin/densify"), ["replay", EXPERIMENT_PATH, "--json"], options);
  const expected = JSON.parse(readFileSync(EXPERIMENT_PATH, "utf8")).fingerprint;
  expect(JSON.parse(String(output)).fingerprint).toBe(expected);
}

/** Extracts the archive that `cargo package` wrote for `crate`, and returns the directory of its source. */
function extractPackage(crate: string): string {
  const { version } = JSON.parse(readFileSync(join(PROJECT_ROOT, "package.json"), "utf8"));
  const name = `${crate}-${version}`;
  const directory = createTemporaryDirectory();
  captureOutput("tar", "-xzf", join(getTargetDirectory(), "package", `${name}.crate`), "-C", directory);
  return join(directory, name);
}

test("cargo install from a git URL gives a working command", { timeout: BUILD_TIMEOUT_MS }, () => {
  const url = createGitSnapshot("cargo");
  // Cargo takes a git checkout to be immutable, and would reuse the target directory's build of any earlier commit. A
  // profile value that follows the tree's hash makes it build this one.
  const treeHash = captureOutput("git", "-C", fileURLToPath(url), "rev-parse", "HEAD^{tree}");
  const unitCount = 1 + parseInt(treeHash.slice(0, 6), 16);
  const toConfigArgs = (crate: string) => ["--config", `profile.dev.package.${crate}.codegen-units=${unitCount}`];
  installAndReplay("--git", url, ...[MAIN_CRATE, CONVERTERS_CRATE].flatMap(toConfigArgs));
});

test("cargo package makes crates that install", { timeout: BUILD_TIMEOUT_MS }, () => {
  // The install builds both, which is all that cargo's own verification does.
  const packageArgs = [`--package=${MAIN_CRATE}`, `--package=${CONVERTERS_CRATE}`];
  captureOutput("cargo", "package", "--quiet", "--allow-dirty", "--no-verify", ...packageArgs);
  const mainDirectory = extractPackage(MAIN_CRATE);
  const convertersDirectory = extractPackage(CONVERTERS_CRATE);

  // The packaged lock file expects the converters in the registry. The update changes only that entry.
  const patchArgs = ["--config", `patch.crates-io.${CONVERTERS_CRATE}.path=${JSON.stringify(convertersDirectory)}`];
  const manifestArg = `--manifest-path=${join(mainDirectory, "Cargo.toml")}`;
  captureOutput("cargo", "update", "--quiet", "--workspace", manifestArg, ...patchArgs);
  installAndReplay("--path", mainDirectory, ...patchArgs);
});
