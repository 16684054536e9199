// Fixtures of the tests that install from source.
import { cpSync, existsSync, mkdirSync, rmSync, writeFileSync } from "node:fs";
import { delimiter, join } from "node:path";
import { pathToFileURL } from "node:url";
import { captureOutput, getTargetDirectory } from "../../scripts/tools.ts";
import { createTemporaryDirectory, PROJECT_ROOT } from "../browser/harness";

export const BUILD_TIMEOUT_MS = 1_200_000;
/** Cargo recompiles the crate for each copy of the source, and these copies need not run fast. */
export const UNOPTIMISED_ARGS = ["--config", "profile.dev.package.dirichlet-densifier.opt-level=0"];

/** Returns an environment in which `node`, `npm` and `npx` always fail. */
export function createEnvironmentWithoutNode(): NodeJS.ProcessEnv {
  const stubDirectory = createTemporaryDirectory();
  for (const name of ["node", "npm", "npx"])
    writeFileSync(join(stubDirectory, name), "#!/bin/sh\nexit 1\n", { mode: 0o755 });
  return { ...process.env, PATH: stubDirectory + delimiter + process.env.PATH };
}

/**
 * Commits the working tree to a new repository and returns its URL. Tests that can overlap need different values of
 * `name`. The URL is otherwise constant, since cargo caches a clone for each one.
 */
export function createGitSnapshot(name: string): string {
  const repository = join(getTargetDirectory(), "install-test", name);
  rmSync(repository, { recursive: true, force: true });
  mkdirSync(repository, { recursive: true });
  const files = captureOutput("git", "ls-files", "-z", "--cached", "--others", "--exclude-standard").split("\0");
  for (const file of files.filter((file) => file && existsSync(join(PROJECT_ROOT, file)))) {
    cpSync(join(PROJECT_ROOT, file), join(repository, file));
  }
  const settings = ["user.name=test", "user.email=test@example.org", "commit.gpgsign=false"];
  for (const subcommand of ["init --quiet", "add .", "commit --quiet -m test"]) {
    captureOutput("git", "-C", repository, ...settings.flatMap((setting) => ["-c", setting]), ...subcommand.split(" "));
  }
  return pathToFileURL(repository).href;
}
