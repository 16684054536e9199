// Firefox and WebKit behind one small interface. Playwright drives only its own patched builds of them.
import { type ChildProcess, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { vi } from "vitest";
import { findFirefox, findWebKit } from "../../scripts/browsers.ts";
import { TEST_TIMEOUT_MS } from "./harness";

export interface Driver {
  openUrl(url: string): Promise<unknown>;
  /** Runs a function in the page, or in its frame after `enterFrame`. */
  evaluate<T>(script: (...args: never[]) => T, ...args: unknown[]): Promise<Awaited<T>>;
  click(xpath: string): Promise<unknown>;
  uploadFile(path: string): Promise<unknown>;
  /** Presses Control and `letter`. */
  pressShortcut(letter: "c" | "v"): Promise<unknown>;
  resizeWindow(size?: { width: number; height: number }): Promise<unknown>;
  enterFrame(): Promise<unknown>;
  close(): Promise<unknown>;
}

const VIEWPORT = { width: 1280, height: 800 };
const WEBDRIVER_CONTROL_KEY = "\uE009";

/** Starts a virtual X display, on which WebGL can run in software. */
async function startDisplay(xvfb: string) {
  const server = spawn(xvfb, ["-displayfd", "1", "-screen", "0", "1400x1000x24"], {
    stdio: ["ignore", "pipe", "ignore"],
  });
  const [displayNumber] = await once(server.stdout, "data");
  return { server, env: { ...process.env, DISPLAY: `:${String(displayNumber).trim()}`, GDK_BACKEND: "x11" } };
}

export async function launchFirefox(options: import("puppeteer-core").LaunchOptions = {}) {
  const { launch } = await import("puppeteer-core");
  return launch({
    browser: "firefox",
    executablePath: findFirefox(),
    timeout: 120_000,
    protocolTimeout: 600_000,
    ...options,
  });
}

export async function driveFirefox(): Promise<Driver> {
  const xvfb = findWebKit()?.xvfb;
  const display = xvfb && (await startDisplay(xvfb));
  const browser = await launchFirefox({
    defaultViewport: VIEWPORT,
    extraPrefsFirefox: { "webgl.force-enabled": true },
    ...(display && { env: display.env, headless: false }),
  });
  const page = await browser.newPage();
  page.setDefaultTimeout(TEST_TIMEOUT_MS);
  let frame = page.mainFrame();
  return {
    openUrl: (url) => (frame = page.mainFrame()).goto(url),
    evaluate: (script, ...args) => frame.evaluate(script, ...args),
    click: (xpath) => frame.click(`xpath/${xpath}`),
    uploadFile: async (path) => (await frame.$("input[type=file]")).uploadFile(path),
    async pressShortcut(letter) {
      await page.keyboard.down("Control");
      await page.keyboard.press(letter);
      await page.keyboard.up("Control");
    },
    resizeWindow: (size = VIEWPORT) => page.setViewport(size),
    enterFrame: async () => (frame = await (await page.$("iframe")).contentFrame()),
    close: () => browser.close().finally(() => display && display.server.kill()),
  };
}

async function findFreePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const { port } = server.address() as AddressInfo;
  await once(server.close(), "close");
  return port;
}

/** Starts WebKitGTK and drives it through the W3C WebDriver protocol. */
export async function driveWebKit(): Promise<Driver> {
  const { driver, xvfb } = findWebKit();
  const [display, port] = await Promise.all([startDisplay(xvfb), findFreePort()]);
  const childProcesses: ChildProcess[] = [
    spawn(driver, [`--port=${port}`], { env: display.env, stdio: "ignore" }),
    display.server,
  ];
  function killProcesses() {
    for (const child of childProcesses) child.kill();
  }

  let baseUrl = `http://127.0.0.1:${port}`;
  async function sendRequest(path: string, body?: object, method = body ? "POST" : "GET") {
    const response = await fetch(baseUrl + path, { method, body: JSON.stringify(body) });
    const { value } = await response.json();
    if (!response.ok) throw new Error(`${path}: ${value.error}. ${value.message}`);
    return value;
  }
  const findElement = (xpath: string) => sendRequest("/element", { using: "xpath", value: xpath });
  async function sendElementAction(xpath: string, action: string, body = {}) {
    const [elementId] = Object.values(await findElement(xpath));
    return sendRequest(`/element/${elementId}/${action}`, body);
  }

  try {
    await vi.waitFor(() => sendRequest("/status"), TEST_TIMEOUT_MS);
    const { sessionId } = await sendRequest("/session", {
      capabilities: { alwaysMatch: { timeouts: { script: 200_000 } } },
    });
    baseUrl += `/session/${sessionId}`;
  } catch (error) {
    killProcesses();
    throw error;
  }
  return {
    openUrl: (url) => sendRequest("/url", { url }),
    evaluate: (script, ...args) => sendRequest("/execute/sync", { script: `return (${script})(...arguments)`, args }),
    click: (xpath) => sendElementAction(xpath, "click"),
    uploadFile: (path) => sendElementAction("//input[@type='file']", "value", { text: path }),
    pressShortcut(letter) {
      const keys = [WEBDRIVER_CONTROL_KEY, letter];
      const actions = [
        ...keys.map((value) => ({ type: "keyDown", value })),
        ...keys.toReversed().map((value) => ({ type: "keyUp", value })),
      ];
      return sendRequest("/actions", { actions: [{ type: "key", id: "keyboard", actions }] });
    },
    resizeWindow: (size = VIEWPORT) => sendRequest("/window/rect", size),
    enterFrame: async () => sendRequest("/frame", { id: await findElement("//iframe") }),
    close: () => sendRequest("", undefined, "DELETE").finally(killProcesses),
  };
}
