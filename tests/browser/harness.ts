// Fixtures of the browser tests: a static file server for dist/, pages that fail a test on errors, and the command.
import { execFileSync } from "node:child_process";
import { mkdtempSync, rmSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer, type IncomingMessage } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import type { Browser, BrowserContextOptions, Page } from "playwright-core";
import { afterAll, beforeAll, beforeEach, expect, onTestFinished, type TestContext } from "vitest";
import { CHROMIUM_INSTALL_HINT, findChromium, launchChromium } from "../../scripts/browsers.ts";
import { getTargetDirectory, PROJECT_ROOT } from "../../scripts/tools.ts";

export { PROJECT_ROOT };
export const DIST_DIRECTORY = join(PROJECT_ROOT, "dist");
/** The timeout of a single wait. vite.config.ts sets its default. */
export const TEST_TIMEOUT_MS = Number(process.env.TEST_TIMEOUT_MS);

// The server is the worst host that the page supports: a sub-path, no special headers, and the wrong type for wasm.
const PATH_PREFIX = "/some/directory/";
const MIME_TYPES = { ".html": "text/html", ".js": "text/javascript", ".css": "text/css", ".svg": "image/svg+xml" };

/** Serves `directory` on a free loopback port, and records the requests. */
export async function serveDirectory(directory = DIST_DIRECTORY) {
  const requests: IncomingMessage[] = [];
  const server = createServer(async (request, response) => {
    requests.push(request);
    const path = new URL(request.url, "http://localhost").pathname.replace(/\/$/, "/index.html");
    const filePath = join(directory, path.slice(PATH_PREFIX.length));
    const body = path.startsWith(PATH_PREFIX) && (await readFile(filePath).catch(() => null));
    response.writeHead(body ? 200 : 404, { "content-type": MIME_TYPES[extname(path)] ?? "text/plain" });
    response.end(body || "");
  });
  await new Promise<void>((resolve) => server.listen(0, "127.0.0.1", resolve));
  return {
    url: `http://127.0.0.1:${(server.address() as AddressInfo).port}${PATH_PREFIX}`,
    requests,
    close() {
      server.close();
      server.closeAllConnections();
    },
  };
}

export type FileServer = Awaited<ReturnType<typeof serveDirectory>>;

/** Serves dist/ and starts Chromium for the tests of one file. Call it at the file's top level. */
export function useSite() {
  let server: FileServer;
  let browser: Browser | undefined;
  let skipTest: TestContext["skip"];
  beforeAll(async () => {
    server = await serveDirectory();
    if (await findChromium()) browser = await launchChromium();
  });
  beforeEach(({ skip }) => {
    skipTest = skip;
  });
  afterAll(async () => {
    await browser?.close();
    server?.close();
  });

  /**
   * Opens `url`, which may be relative to the site, in a new browser context that is closed after the test. The test
   * fails if the page throws or logs an error that `expectedErrors` does not match. Without Chromium it is skipped.
   */
  async function openPage(url = "", options: BrowserContextOptions & { expectedErrors?: RegExp } = {}): Promise<Page> {
    if (!browser) skipTest(CHROMIUM_INSTALL_HINT);
    const { expectedErrors, ...contextOptions } = options;
    const context = await browser.newContext({ viewport: { width: 1360, height: 850 }, ...contextOptions });
    context.setDefaultTimeout(TEST_TIMEOUT_MS);
    const errors: string[] = [];
    context.on("weberror", (event) => errors.push(String(event.error().stack)));
    context.on("console", (message) => {
      if (message.type() === "error") errors.push(message.text());
    });
    onTestFinished(async () => {
      await context.close();
      expect(errors.filter((error) => !expectedErrors?.test(error))).toEqual([]);
    });
    const page = await context.newPage();
    await page.goto(new URL(url, server.url).href);
    return page;
  }
  return { open: openPage, getUrl: () => server.url };
}

/** Waits until the page displays a fingerprint other than `previous`, and returns it. */
export async function readFingerprint(page: Pick<Page, "locator">, previous = "") {
  const element = page.locator(`[data-fingerprint]:not([data-fingerprint=""], [data-fingerprint="${previous}"])`);
  return element.first().getAttribute("data-fingerprint");
}

export const getInputPath = (name: string) => join(PROJECT_ROOT, "tests/fixtures/inputs", name);

let commandPath = process.env.DENSIFY;

/** Returns the path of the native command. Unless DENSIFY names one, the first call builds it. */
export function getCommandPath() {
  if (!commandPath) {
    // The example activates the dev-dependencies, so that this reuses the build of `cargo test --all-features`.
    const args = ["build", "--quiet", "--all-features", "--bin=densify", "--example=moons"];
    execFileSync("cargo", args, { cwd: PROJECT_ROOT });
    commandPath = join(getTargetDirectory(), "debug/densify");
  }
  return commandPath;
}

/** Runs the native command and returns its stdout. Throws if it fails. */
export function runDensify(...args: string[]) {
  return execFileSync(getCommandPath(), args, { cwd: PROJECT_ROOT, encoding: "utf8", stdio: "pipe" });
}

/** Creates an empty directory that is removed after the test. */
export function createTemporaryDirectory() {
  const directory = mkdtempSync(join(tmpdir(), "densifier-"));
  onTestFinished(() => rmSync(directory, { recursive: true }));
  return directory;
}
