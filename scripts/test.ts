// Runs the checks of one tier: `test.ts lint`, `test.ts quick`, or by default all of them. Each includes the one before.
//
// The steps form two main chains that run concurrently. One is cargo's native builds, which lock target/debug and so
// cannot overlap. The other builds the page, mostly on one core, and then tests it.
import { copyFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import {
  CHROMIUM_INSTALL_HINT,
  findFirefox,
  findOrDownloadChromium,
  findWebKit,
  FIREFOX_INSTALL_HINT,
  WEBKIT_INSTALL_HINT,
} from "./browsers.ts";
import { runSteps, type Step } from "./steps.ts";
import {
  commandSucceeds,
  getPythonPath,
  getTargetDirectory,
  hasPython,
  runCommand,
  setUpPackages,
  setUpRust,
  WASM_TARGET,
} from "./tools.ts";

const TIERS = ["lint", "quick", "all"];
const PYTHON_INSTALL_HINT = "Install Python 3.11 or later, with venv (Debian: apt install python3-venv).";
const EXECUTABLE_SUFFIX = process.platform === "win32" ? ".exe" : "";

type Command = Step["command"];
const toClippyCommand = (...args: string[]): Command => ["cargo", "clippy", ...args, "--", "-D", "warnings"];
const toNpmCommand = (...args: string[]): Command => ["npm", "exec", "--", ...args];
const toPythonCommand = (...args: string[]): Command => [getPythonPath(), "-m", ...args];
const toVitestCommand = (...args: string[]) => toNpmCommand("vitest", "run", ...args);

/** Makes each of `steps` wait for the one before it, and the first for `prerequisites`. */
function chainSteps(prerequisites: string[], steps: Step[]): Step[] {
  return steps.map((step, index) => {
    const previous = steps[index - 1];
    return { ...step, after: [...(previous ? [previous.name] : prerequisites), ...(step.after ?? [])] };
  });
}

function listLintSteps(): Step[] {
  const webArgs = ["--lib", "--no-default-features", "--features=web", `--target=${WASM_TARGET}`];
  const convertersArgs = ["--package=dirichlet-densifier-converters", `--target=${WASM_TARGET}`];
  const xtaskArgs = ["--profile=xtask", "--package=xtask", "--example=bindings"];
  return [
    { name: "rustfmt", command: ["cargo", "fmt", "--all", "--check"] },
    { name: "rustfmt: fuzz", command: ["cargo", "fmt", "--manifest-path=fuzz/.workspace/Cargo.toml", "--check"] },
    { name: "prettier", command: toNpmCommand("prettier", "--check", ".") },
    ...chainSteps(
      ["rustfmt"],
      [
        { name: "clippy: all features", command: toClippyCommand("--all-features", "--all-targets") },
        { name: "clippy: command", command: toClippyCommand() },
        // With the default features, this reuses the dependencies that the step before it checked.
        { name: "rustdoc", command: ["cargo", "doc", "--lib", "--no-deps"], env: { RUSTDOCFLAGS: "-D warnings" } },
        // The binding depends on the library with no feature, and clippy lints every workspace member that it compiles.
        { name: "clippy: bare library and Python", command: toClippyCommand("--package=dirichlet-densifier-python") },
        // Separate from the next step, since cargo would unify the two modules' features.
        { name: "clippy: wasm converters", command: toClippyCommand(...convertersArgs) },
        { name: "clippy: wasm", command: toClippyCommand(...webArgs) },
      ],
    ),
    ...chainSteps(
      ["rustfmt", "prettier"],
      [
        // The page's types are generated from the Rust ones, so the build precedes the type check.
        { name: "build: page", command: ["node", "scripts/build.ts"] },
        { name: "tsc", command: toNpmCommand("tsc") },
        { name: "eslint", command: toNpmCommand("eslint", "--max-warnings=0") },
        // As the compiler, clippy reuses the dependencies that the build compiled. `cargo clippy` would check them again.
        {
          name: "clippy: xtask",
          command: ["cargo", "rustc", ...xtaskArgs, "--", "-D", "warnings"],
          env: { RUSTC_WORKSPACE_WRAPPER: "clippy-driver" },
        },
      ],
    ),
  ];
}

function listPythonLintSteps(): Step[] {
  return chainSteps(
    [],
    [
      { name: "Python environment", command: ["node", "scripts/set-up-python.ts"] },
      { name: "ruff format", command: toPythonCommand("ruff", "format", "--check") },
      { name: "ruff check", command: toPythonCommand("ruff", "check") },
      { name: "mypy", command: toPythonCommand("mypy") },
    ],
  );
}

/** Lists the tests that `quick` and `all` share. They copy the command to `commandPath` for the tests in TypeScript. */
function listCommonTestSteps(commandPath: string): Step[] {
  const debugDirectory = join(getTargetDirectory(), "debug");
  const copyCommand = () => {
    // Overwriting an executable that is still running fails with ETXTBSY; unlinking it does not.
    rmSync(commandPath, { force: true });
    copyFileSync(join(debugDirectory, `densify${EXECUTABLE_SUFFIX}`), commandPath);
  };
  return [
    ...chainSteps(
      ["clippy: wasm"],
      [
        // This also builds the command and the examples, from the same compilation of the library.
        { name: "build: native", command: ["cargo", "test", "--all-features", "--no-run"], onPass: copyCommand },
        { name: "example", command: [join(debugDirectory, "examples/moons")] },
        { name: "test: Rust", command: ["cargo", "test", "--all-features"] },
      ],
    ),
    { name: "test: page units", command: toVitestCommand("tests/unit"), after: ["build: page"] },
  ];
}

function listSmokeTestSteps(): Step[] {
  const command = toVitestCommand("tests/browser/smoke.test.ts", "tests/browser/errors.test.ts");
  return [{ name: "test: Chromium smoke", command, after: ["build: page", "build: native"] }];
}

function listSlowTestSteps(pythonPrerequisites: string[]): Step[] {
  return [
    // `npm pack` and the agreement test both write lib/, so these two must not overlap.
    ...chainSteps(
      ["tsc", "build: native", ...pythonPrerequisites],
      [
        { name: "test: npm install", command: toVitestCommand("tests/install/npm.test.ts") },
        { name: "test: browsers", command: toVitestCommand("tests/browser", "--fileParallelism", "--maxWorkers=2") },
      ],
    ),
    // This compiles while the Rust tests run, which hold no lock.
    {
      name: "test: pip install",
      command: toVitestCommand("tests/install/python.test.ts"),
      after: ["build: native", ...pythonPrerequisites],
    },
    // `cargo install` overwrites target/debug/densify, which the Rust tests run.
    { name: "test: cargo install", command: toVitestCommand("tests/install/crate.test.ts"), after: ["test: Rust"] },
  ];
}

const tier = process.argv[2] ?? "all";
if (!TIERS.includes(tier)) {
  console.error(`The tier "${tier}" is not one of ${TIERS.join(", ")}.`);
  process.exit(2);
}

// After a small edit this rebuilds the page much sooner. The core is then larger, which only the full tier measures.
if (tier === "quick") process.env.CARGO_INCREMENTAL ??= "1";

setUpRust();
setUpPackages();
if (!commandSucceeds("cargo", "fmt", "--version") || !commandSucceeds("cargo", "clippy", "--version")) {
  runCommand("rustup", "component", "add", "rustfmt", "clippy");
}

// Each test skips itself when a program that it needs is missing. This list reports what that leaves out.
const omissions = [];
const isPythonAvailable = hasPython();
if (!isPythonAvailable) omissions.push(`the Python package and scripts. ${PYTHON_INSTALL_HINT}`);
if (tier !== "lint" && !(await findOrDownloadChromium())) {
  omissions.push(`the page in Chromium, whose download failed. ${CHROMIUM_INSTALL_HINT}`);
}
if (tier === "all" && !findFirefox()) omissions.push(`the page in Firefox. ${FIREFOX_INSTALL_HINT}`);
if (tier === "all" && !findWebKit()) omissions.push(`the page in WebKit. ${WEBKIT_INSTALL_HINT}`);
for (const omission of omissions) console.error(`Will not check ${omission}`);

const steps = listLintSteps();
if (isPythonAvailable) steps.push(...listPythonLintSteps());
if (tier !== "lint") {
  // A copy, which no later build can replace while a test runs it.
  process.env.DENSIFY = join(getTargetDirectory(), `densify-under-test${EXECUTABLE_SUFFIX}`);
  steps.push(...listCommonTestSteps(process.env.DENSIFY));
}
if (tier === "quick") steps.push(...listSmokeTestSteps());
if (tier === "all") steps.push(...listSlowTestSteps(isPythonAvailable ? ["Python environment"] : []));

const passed = await runSteps(steps);
for (const omission of omissions) console.error(`NOT CHECKED: ${omission}`);
const failsOnOmissions = Boolean(process.env.CI) && omissions.length > 0;
if (failsOnOmissions) console.error("CI is set, so a check that is left out is a failure.");
process.exitCode = passed && !failsOnOmissions ? 0 : 1;
