// Runs the project's tools, and installs those that are missing. It imports no package, since it installs them.
import { execFileSync, spawnSync } from "node:child_process";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";

export const PROJECT_ROOT = join(import.meta.dirname, "..");
export const WASM_TARGET = "wasm32-unknown-unknown";

/** Formats a command line for the log, with paths relative to the project's root. */
export function formatCommand(command: string, args: string[]) {
  return `$ ${[command, ...args].join(" ").replaceAll(join(PROJECT_ROOT, "/"), "")}`;
}

/** On Windows npm is a batch file, which only a shell can start. */
export const needsShell = (command: string) => process.platform === "win32" && command === "npm";

/** Runs a command in the project's root, and exits the process if it fails. */
export function runCommand(command: string, ...args: string[]) {
  console.error(formatCommand(command, args));
  const shell = needsShell(command);
  // Redirect stdout to stderr, since `npm pack` prints the tarball's name on stdout.
  const { status, error } = spawnSync(command, args, { cwd: PROJECT_ROOT, stdio: ["inherit", 2, 2], shell });
  if (error) console.error(`Could not start ${command}: ${error.message}`);
  if (status !== 0) process.exit(status ?? 1);
}

export function captureOutput(command: string, ...args: string[]) {
  return execFileSync(command, args, { cwd: PROJECT_ROOT, encoding: "utf8", maxBuffer: Infinity }).trim();
}

export function commandSucceeds(command: string, ...args: string[]) {
  return spawnSync(command, args, { cwd: PROJECT_ROOT, stdio: "ignore" }).status === 0;
}

let targetDirectory: string | undefined;

/** Returns cargo's target directory, which a user's configuration may have moved. */
export function getTargetDirectory() {
  if (targetDirectory === undefined) {
    const metadata = captureOutput("cargo", "metadata", "--format-version=1", "--no-deps");
    targetDirectory = (JSON.parse(metadata) as { target_directory: string }).target_directory;
  }
  return targetDirectory;
}

/** Returns whether the file at `path` exists and contains exactly `text`. */
export const fileEquals = (path: string, text: string) => existsSync(path) && readFileSync(path, "utf8") === text;

/** Installs the npm packages, unless node_modules is newer than the lock file. */
export function setUpPackages() {
  const installed = statSync(join(PROJECT_ROOT, "node_modules/.package-lock.json"), { throwIfNoEntry: false });
  if (installed && installed.mtimeMs >= statSync(join(PROJECT_ROOT, "package-lock.json")).mtimeMs) return;
  // Override what this call would inherit from `npm pack --dry-run` or NODE_ENV=production.
  runCommand("npm", "install", "--no-save", "--include=dev", "--dry-run=false");
}

export function setUpRust() {
  if (!commandSucceeds("cargo", "--version")) {
    console.error("Rust is missing. Install it from https://rustup.rs and try again.");
    process.exit(1);
  }
  if (!existsSync(captureOutput("rustc", "--print", "target-libdir", "--target", WASM_TARGET))) {
    runCommand("rustup", "target", "add", WASM_TARGET);
  }
}

/** Returns the path of the interpreter in the tests' virtual environment. */
export function getPythonPath() {
  return join(getTargetDirectory(), "python", process.platform === "win32" ? "Scripts/python.exe" : "bin/python");
}

/** Returns whether the virtual environment exists, or the machine has a Python that can create it. */
export function hasPython() {
  const versionCheck = "import ensurepip, sys; assert sys.version_info >= (3, 11)";
  return existsSync(getPythonPath()) || commandSucceeds("python3", "-c", versionCheck);
}

/** Creates the virtual environment, unless it already has the packages of tests/requirements.txt. */
export function setUpPython() {
  const directory = join(getTargetDirectory(), "python");
  const requirements = readFileSync(join(PROJECT_ROOT, "tests/requirements.txt"), "utf8");
  const stampPath = join(directory, "requirements.txt");
  if (fileEquals(stampPath, requirements) && existsSync(getPythonPath())) return;
  runCommand("python3", "-m", "venv", "--clear", directory);
  // The tests import few of the installed modules, so compiling them all to bytecode would waste most of the time.
  const flags = ["--quiet", "--disable-pip-version-check", "--no-compile"];
  runCommand(getPythonPath(), "-m", "pip", "install", ...flags, "--requirement=tests/requirements.txt");
  writeFileSync(stampPath, requirements);
}
