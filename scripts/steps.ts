// Runs commands concurrently, each as soon as its prerequisites have passed, and reports their times.
import { spawn } from "node:child_process";
import { formatCommand, needsShell, PROJECT_ROOT } from "./tools.ts";

export interface Step {
  name: string;
  command: [program: string, ...args: string[]];
  /** The names of the steps that must pass first. Each comes earlier in the list. */
  after?: string[];
  env?: Record<string, string>;
  /** Runs when the command has passed, before any dependent step starts. */
  onPass?: () => void;
}

interface StepResult {
  passed: boolean;
  startSeconds: number;
  durationSeconds: number;
}

const getElapsedSeconds = () => performance.now() / 1000;

/** Runs one step. Its output is printed when it ends, so that concurrent steps do not interleave. */
async function runStep({ name, command: [program, ...args], env, onPass }: Step): Promise<StepResult> {
  console.log(`Started: ${name}`);
  const startSeconds = getElapsedSeconds();
  const child = spawn(program, args, {
    cwd: PROJECT_ROOT,
    env: { ...process.env, ...env },
    stdio: ["ignore", "pipe", "pipe"],
    shell: needsShell(program),
  });
  const chunks: Buffer[] = [];
  child.stdout.on("data", (chunk: Buffer) => chunks.push(chunk));
  child.stderr.on("data", (chunk: Buffer) => chunks.push(chunk));
  child.on("error", (error) => chunks.push(Buffer.from(`Could not start ${program}: ${error.message}\n`)));
  const passed = (await new Promise((resolve) => child.on("close", resolve))) === 0;
  const durationSeconds = getElapsedSeconds() - startSeconds;

  console.log(`\n${formatCommand(program, args)}`);
  process.stdout.write(Buffer.concat(chunks));
  console.log(`${passed ? "Passed" : "FAILED"}: ${name}, in ${durationSeconds.toFixed(0)} s`);
  if (passed) onPass?.();
  return { passed, startSeconds, durationSeconds };
}

function printSummary(steps: Step[], results: (StepResult | undefined)[]) {
  const nameWidth = Math.max(...steps.map(({ name }) => name.length));
  const formatSeconds = (seconds: number) => `${seconds.toFixed(0)} s`.padStart(8);
  console.log(`\n${"Step".padEnd(nameWidth)}   Start    Time`);
  for (const [index, { name }] of steps.entries()) {
    const result = results[index];
    const times = result && formatSeconds(result.startSeconds) + formatSeconds(result.durationSeconds);
    const status = !result ? "  not run" : result.passed ? "" : "  FAILED";
    console.log(name.padEnd(nameWidth) + (times ?? "") + status);
  }
  console.log("Total".padEnd(nameWidth + 8) + formatSeconds(getElapsedSeconds()));
}

/** Runs `steps` and returns whether all passed. After a failure the running steps finish, and no other starts. */
export async function runSteps(steps: Step[]) {
  const pendingResults = new Map<string, Promise<StepResult | undefined>>();
  let hasFailed = false;

  async function runWhenReady(step: Step, prerequisites: Promise<unknown>[]) {
    await Promise.all(prerequisites);
    if (hasFailed) return undefined;
    const result = await runStep(step);
    hasFailed ||= !result.passed;
    return result;
  }

  for (const step of steps) {
    const prerequisites = (step.after ?? []).map((name) => {
      const pendingResult = pendingResults.get(name);
      if (!pendingResult) throw new Error(`The prerequisite "${name}" of "${step.name}" is not an earlier step.`);
      return pendingResult;
    });
    pendingResults.set(step.name, runWhenReady(step, prerequisites));
  }
  printSummary(steps, await Promise.all(pendingResults.values()));
  return !hasFailed;
}
