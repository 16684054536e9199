// The page on a static host, with no network, and as one file.
import { cpSync, readdirSync, readFileSync, renameSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { gzipSync } from "node:zlib";
import type { Page } from "playwright-core";
import { expect, onTestFinished, test } from "vitest";
import { findFirefox } from "../../scripts/browsers.ts";
import { launchFirefox } from "./drivers";
import {
  createTemporaryDirectory,
  DIST_DIRECTORY,
  getInputPath,
  readFingerprint,
  runDensify,
  serveDirectory,
  TEST_TIMEOUT_MS,
  useSite,
} from "./harness";
import { uploadFile } from "./page";
import { downloadFile, dropFile, getOverlapSlider, openShareDialog, TREES_CSV } from "./sharing";

const site = useSite();
const ONE_FILE_URL = pathToFileURL(join(DIST_DIRECTORY, "densifier.html")).href;
const LOAD_ERROR_PATTERN = /Failed to load resource|fetching the script/;

const waitForServiceWorker = (page: Page) =>
  expect.poll(() => page.evaluate(() => !!navigator.serviceWorker.controller)).toBe(true);

async function openDigits(page: Page) {
  const previousFingerprint = await readFingerprint(page);
  await page.getByRole("combobox", { name: "Data" }).selectOption("digits");
  const digitsFingerprint = await readFingerprint(page, previousFingerprint);
  expect(await page.locator(".data-controls").innerText()).toContain("1,797");
  return digitsFingerprint;
}

/** A workbook needs the second WebAssembly module, which the page loads on first use. */
async function openWorkbook(page: Page) {
  const previousFingerprint = await readFingerprint(page);
  const workbookPath = getInputPath("formats/trees.xlsx");
  await uploadFile(page, workbookPath);
  const treesFingerprint = await readFingerprint(page, previousFingerprint);
  expect(treesFingerprint).toBe(JSON.parse(runDensify("run", workbookPath, "--json")).fingerprint);
  return treesFingerprint;
}

/** Asserts that Firefox, if the machine has it, displays the fingerprint `expected` at `url`. */
async function expectFingerprintInFirefox(url: string, expected: string) {
  if (!findFirefox()) return;
  const browser = await launchFirefox();
  onTestFinished(() => browser.close());
  const page = await browser.newPage();
  await page.goto(url);
  const marker = await page.waitForSelector("[data-fingerprint]", { timeout: TEST_TIMEOUT_MS });
  expect(await marker.evaluate((element) => element.getAttribute("data-fingerprint"))).toBe(expected);
}

test("the first load is at most 1.3 MB gzipped, all from its own directory", async () => {
  const page = await site.open("about:blank");
  const requestedUrls = new Set<string>();
  page.context().on("request", (request) => void requestedUrls.add(request.url()));
  await page.goto(site.getUrl());
  await readFingerprint(page);
  await waitForServiceWorker(page);

  const urls = [...requestedUrls].filter((url) => !/^(blob|data):/.test(url));
  expect(urls.filter((url) => !url.startsWith(site.getUrl()))).toEqual([]);
  const files = new Set(urls.map((url) => url.slice(site.getUrl().length) || "index.html"));
  expect([...files].some((file) => file.endsWith(".wasm"))).toBe(true);
  // These two are cached for offline use once the page runs, and are loaded on first use.
  const initialFiles = [...files].filter((file) => !/digits|converters/.test(file));
  const byteCount = initialFiles.reduce(
    (sum, file) => sum + gzipSync(readFileSync(join(DIST_DIRECTORY, file))).length,
    0,
  );
  console.log(`First load: ${Math.round(byteCount / 1000)} kB gzipped`);
  expect(byteCount).toBeLessThanOrEqual(1_300_000);
});

test.each(["", ONE_FILE_URL])(
  "the security policy blocks a request to another origin, and an injected script (%#)",
  async (url) => {
    const otherServer = await serveDirectory();
    onTestFinished(otherServer.close);
    const page = await site.open(url, { expectedErrors: /Content Security Policy/ });
    await readFingerprint(page);
    const outcome = await page.evaluate((url) => {
      document.body.append(Object.assign(document.createElement("script"), { text: "document.title = 'ran'" }));
      return fetch(url, { mode: "no-cors" }).then(
        () => "sent",
        () => "blocked",
      );
    }, otherServer.url);
    expect([outcome, await page.title()]).toEqual(["blocked", "Dirichlet Densifier"]);
  },
);

test("after one visit it reloads, opens an example and a workbook, and saves itself with the host offline", async () => {
  const host = await serveDirectory();
  const page = await site.open(host.url, { expectedErrors: LOAD_ERROR_PATTERN });
  const moonsFingerprint = await readFingerprint(page);
  await waitForServiceWorker(page);
  host.close();
  await page.context().setOffline(true);

  await page.reload();
  expect(await readFingerprint(page)).toBe(moonsFingerprint);
  await openDigits(page);
  const treesFingerprint = await openWorkbook(page);
  await openShareDialog(page);
  const savedPage = await downloadFile(page, "Save as a page");
  expect(await readFingerprint(await site.open(pathToFileURL(savedPage).href, { offline: true }))).toBe(
    treesFingerprint,
  );
});

/** Turns a copy of dist/ into another release: every asset has another name, and the title says which it is. */
function convertToRelease(directory: string, tag: string) {
  const assets = readdirSync(join(directory, "assets"));
  const textFiles = [
    "index.html",
    "service-worker.js",
    ...assets.filter((name) => name.endsWith(".js")).map((name) => `assets/${name}`),
  ];
  for (const file of textFiles) {
    const originalText = readFileSync(join(directory, file), "utf8");
    const text = assets.reduce((text, name) => text.replaceAll(name, `${tag}-${name}`), originalText);
    writeFileSync(
      join(directory, file),
      text.replace(/<title>[^<]*/, `<title>${tag}`).replace('"id":"', `"id":"${tag}`),
    );
  }
  for (const name of assets) renameSync(join(directory, "assets", name), join(directory, "assets", `${tag}-${name}`));
}

test("a new release is loaded atomically, while an open tab keeps every file of the old one", async () => {
  const directory = createTemporaryDirectory();
  cpSync(DIST_DIRECTORY, directory, { recursive: true });
  const host = await serveDirectory(directory);
  onTestFinished(host.close);
  const oldPage = await site.open(host.url, { expectedErrors: LOAD_ERROR_PATTERN });
  await waitForServiceWorker(oldPage);
  const controllerChange = oldPage.evaluate(
    () => new Promise((resolve) => (navigator.serviceWorker.oncontrollerchange = () => resolve(0))),
  );

  convertToRelease(directory, "second");
  const newPage = await oldPage.context().newPage();
  await newPage.goto(host.url);
  expect(await newPage.title()).toBe("second");
  await controllerChange;
  host.close();

  await newPage.reload();
  expect(await newPage.title()).toBe("second");
  const digitsFingerprint = await openDigits(newPage);
  const loadedUrls = await newPage.evaluate(() => performance.getEntriesByType("resource").map(({ name }) => name));
  expect(loadedUrls.filter((name) => /assets\/(?!second-)/.test(name))).toEqual([]);
  await oldPage.bringToFront();
  expect(await openDigits(oldPage)).toBe(digitsFingerprint);
});

test("densifier.html works from the disk, in Chromium and Firefox", async () => {
  const standalonePath = join(createTemporaryDirectory(), "alone.html");
  cpSync(join(DIST_DIRECTORY, "densifier.html"), standalonePath);
  const page = await site.open(pathToFileURL(standalonePath).href, { offline: true });
  const moonsFingerprint = await readFingerprint(page);
  expect(moonsFingerprint).toBe(await readFingerprint(await site.open()));
  await getOverlapSlider(page).fill("-8");
  await readFingerprint(page, moonsFingerprint);
  await openDigits(page);
  await openWorkbook(page);
  await expectFingerprintInFirefox(pathToFileURL(standalonePath).href, moonsFingerprint);
});

test("a saved page opens on its data, in both browsers, and can be saved again", async () => {
  const page = await site.open();
  const moonsFingerprint = await readFingerprint(page);
  await dropFile(page, "<!--<script>$&</script>.csv", TREES_CSV);
  const treesFingerprint = await readFingerprint(page, moonsFingerprint);
  await openShareDialog(page);
  const savedPage = pathToFileURL(await downloadFile(page, "Save as a page")).href;
  await expectFingerprintInFirefox(savedPage, treesFingerprint);

  const copy = await site.open(savedPage, { offline: true });
  expect(await readFingerprint(copy)).toBe(treesFingerprint);
  expect(await copy.locator(".notice").innerText()).toContain("Reproduced exactly");
  await copy.getByRole("combobox", { name: "Data" }).selectOption("karate");
  const karateFingerprint = await readFingerprint(copy, treesFingerprint);
  await openShareDialog(copy);
  const resavedPath = await downloadFile(copy, "Save as a page");
  expect(await readFingerprint(await site.open(pathToFileURL(resavedPath).href))).toBe(karateFingerprint);
  // The first copy's data must not be embedded in the second.
  expect(readFileSync(resavedPath, "utf8")).not.toContain(btoa(TREES_CSV).slice(0, 60));
});

test("index.html in place of a missing file is reported and not stored", async () => {
  const directory = createTemporaryDirectory();
  cpSync(DIST_DIRECTORY, directory, { recursive: true });
  const digitsName = readdirSync(join(directory, "assets")).find((name) => name.startsWith("digits"));
  const digitsPath = join("assets", digitsName);
  cpSync(join(directory, "index.html"), join(directory, digitsPath));
  const host = await serveDirectory(directory);
  onTestFinished(host.close);
  const page = await site.open(host.url);
  await readFingerprint(page);
  await page.getByLabel("Data", { exact: true }).selectOption("digits");
  await page.getByText("The server sent something else in place of digits").waitFor();
  const finalState = await page.evaluate(async () => {
    const { installing, active } = await navigator.serviceWorker.register("service-worker.js");
    const worker = installing ?? active;
    while (worker.state === "installing") await new Promise((resolve) => (worker.onstatechange = resolve));
    return worker.state;
  });
  expect(finalState).toBe("redundant");

  cpSync(join(DIST_DIRECTORY, digitsPath), join(directory, digitsPath));
  await page.goto("about:blank");
  await page.goto(host.url);
  await waitForServiceWorker(page);
  await openDigits(page);
});
