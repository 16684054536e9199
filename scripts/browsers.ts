// Finds the browsers that tests, benchmarks and the manual's pictures use.
import { spawnSync } from "node:child_process";
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import { PROJECT_ROOT } from "./tools.ts";

export const CHROMIUM_INSTALL_HINT =
  "Install Chromium (Debian: apt install chromium-headless-shell), or set CHROMIUM to its path.";
export const FIREFOX_INSTALL_HINT = "Install Firefox (Debian: apt install firefox-esr), or set FIREFOX to its path.";
export const WEBKIT_INSTALL_HINT =
  "On Linux, install WebKitGTK's driver and Xvfb (Debian: apt install webkit2gtk-driver xvfb).";

const DOWNLOAD_TIMEOUT_MS = 600_000;

/** Returns every path at which a directory of PATH could hold one of `names`. */
function listPathCandidates(...names: string[]) {
  const directories = (process.env.PATH ?? "").split(delimiter);
  return names.flatMap((name) => directories.map((directory) => join(directory, name)));
}

/** Returns the path of the machine's Chromium or Chrome, or else of Playwright's download, if one exists. */
export async function findChromium() {
  const { chromium } = await import("playwright-core");
  const candidates = [
    // The headless shell has no browser UI, and so needs about 40% less CPU time to open the page.
    ...listPathCandidates("chromium-headless-shell", "chromium", "chromium-browser", "google-chrome"),
    "/Applications/Google Chrome.app/Contents/MacOS/Google Chrome",
    "C:/Program Files/Google/Chrome/Application/chrome.exe",
    chromium.executablePath(),
  ];
  return process.env.CHROMIUM ?? candidates.find(existsSync);
}

/** Like `findChromium`, but tries to download Playwright's build if there is none. */
export async function findOrDownloadChromium() {
  const installedPath = await findChromium();
  if (installedPath) return installedPath;
  console.error("Downloading Chromium…");
  const args = ["node_modules/playwright-core/cli.js", "install", "--no-shell", "chromium"];
  spawnSync(process.execPath, args, { cwd: PROJECT_ROOT, stdio: "ignore", timeout: DOWNLOAD_TIMEOUT_MS });
  return findChromium();
}

/** Starts a headless Chromium. Throws if it is missing and cannot be downloaded. */
export async function launchChromium() {
  const executablePath = await findOrDownloadChromium();
  if (!executablePath) throw new Error(`Chromium is missing and could not be downloaded. ${CHROMIUM_INSTALL_HINT}`);
  const { chromium } = await import("playwright-core");
  // Without a GPU, WebGL needs this flag to run in software.
  return chromium.launch({ executablePath, args: ["--enable-unsafe-swiftshader"] });
}

/** Returns the path of the machine's Firefox, if it has one. */
export function findFirefox() {
  const candidates = [
    ...listPathCandidates("firefox", "firefox-esr"),
    "/Applications/Firefox.app/Contents/MacOS/firefox",
    "C:/Program Files/Mozilla Firefox/firefox.exe",
  ];
  return process.env.FIREFOX ?? candidates.find(existsSync);
}

/** Returns the paths of WebKitGTK's driver and of the display server that it needs, if the machine has both. */
export function findWebKit() {
  const driver = listPathCandidates("WebKitWebDriver").find(existsSync);
  const xvfb = listPathCandidates("Xvfb").find(existsSync);
  return driver && xvfb ? { driver, xvfb } : undefined;
}
