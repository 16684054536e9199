// Installs the Python package with pip and without Node, and uses it outside the checkout. The builds use the dev
// profile and cargo's target directory, to reuse compiled dependencies.
import { execFileSync } from "node:child_process";
import { readdirSync, readFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import { expect, test } from "vitest";
import { generateWheelNotices } from "../../scripts/notices.ts";
import { getPythonPath, getTargetDirectory, hasPython, setUpPython } from "../../scripts/tools.ts";
import {
  createTemporaryDirectory,
  getCommandPath,
  PROJECT_ROOT,
  readFingerprint,
  runDensify,
  useSite,
} from "../browser/harness";
import { BUILD_TIMEOUT_MS, createEnvironmentWithoutNode, createGitSnapshot, UNOPTIMISED_ARGS } from "./source";

const site = useSite();
const testOptions = { timeout: BUILD_TIMEOUT_MS, skip: !hasPython() };

/** Installs `source` into an empty directory. Returns that directory, a working directory and a Python runner. */
function installPackage(source: string, ...buildFlags: string[]) {
  setUpPython();
  const packageDirectory = createTemporaryDirectory();
  const cwd = createTemporaryDirectory();
  const baseEnvironment = createEnvironmentWithoutNode();
  const env = {
    ...baseEnvironment,
    PATH: dirname(getPythonPath()) + delimiter + baseEnvironment.PATH,
    PYTHONPATH: packageDirectory,
    CARGO_TARGET_DIR: getTargetDirectory(),
    MATURIN_PEP517_ARGS: ["--locked", "--profile", "dev", ...buildFlags].join(" "),
    DENSIFY: getCommandPath(),
  };
  const runPython = (...args: string[]) => execFileSync(getPythonPath(), args, { cwd, env, stdio: "inherit" });
  runPython(
    "-m",
    "pip",
    "install",
    "--quiet",
    "--no-deps",
    "--no-build-isolation",
    "--target",
    packageDirectory,
    source,
  );
  return { packageDirectory, cwd, runPython };
}

test("pip install . gives a package that passes its tests and carries its notices", testOptions, () => {
  const { packageDirectory, runPython } = installPackage(PROJECT_ROOT);
  runPython("-m", "pytest", "--quiet", "-p", "no:cacheprovider", join(PROJECT_ROOT, "tests/python"));
  const distInfoName = readdirSync(packageDirectory).find((name) => name.endsWith(".dist-info"))!;
  const notices = readFileSync(join(packageDirectory, distInfoName, "licenses/python/NOTICES.txt"), "utf8");
  expect(notices === generateWheelNotices(), "python/NOTICES.txt is out of date: run `npm run notices`").toBe(true);
});

test(
  "after pip install from a git URL, the manual's example runs and the page opens its file",
  testOptions,
  async () => {
    const { cwd, runPython } = installPackage(`git+${createGitSnapshot("pip")}`, ...UNOPTIMISED_ARGS);
    runPython("-c", /```python\n([^]*?)```/.exec(readFileSync(join(PROJECT_ROOT, "docs/python.md"), "utf8"))![1]!);
    const file = join(cwd, "moons.json");
    const replayed = JSON.parse(runDensify("replay", file, "--json"));
    expect(replayed.matches).toBe(true);

    const page = await site.open();
    const initialFingerprint = await readFingerprint(page);
    await page.locator("input[type=file]").first().setInputFiles(file);
    expect(await readFingerprint(page, initialFingerprint!)).toBe(replayed.fingerprint);
  },
);
