import { defineConfig } from "vitest/config";
import { createOfflinePlugin } from "./scripts/offline.ts";

/** The timeout of a single wait in a test. Set TEST_TIMEOUT_MS lower to see a failure sooner. */
const timeoutMs = Number(process.env.TEST_TIMEOUT_MS ?? 90_000);

export default defineConfig({
  // Relative URLs, so that dist/ works from any directory of any host.
  base: "./",
  plugins: [createOfflinePlugin()],
  build: {
    // One script and one style sheet, which the one-file page can hold inline.
    assetsInlineLimit: 0,
    cssCodeSplit: false,
    modulePreload: false,
    rolldownOptions: {
      output: { codeSplitting: false },
      // An import cycle fails the build, and with it `npm run lint`.
      checks: { circularDependency: true },
      onLog(level, log, report) {
        if (log.code === "CIRCULAR_DEPENDENCY") throw new Error(log.message);
        report(level, log);
      },
    },
  },
  // Chromium rejects module workers on file://.
  worker: { format: "iife" },
  test: {
    include: ["tests/**/*.test.ts"],
    // The install tests share build outputs. scripts/test.ts runs the browser tests' files in parallel.
    fileParallelism: false,
    // These timeouts only end a test that hangs. No assertion depends on elapsed time.
    testTimeout: 4 * timeoutMs,
    hookTimeout: 600_000,
    expect: { poll: { timeout: timeoutMs } },
    env: { TEST_TIMEOUT_MS: String(timeoutMs) },
  },
});
