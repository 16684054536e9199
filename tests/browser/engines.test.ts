// The main workflows in Firefox and in WebKit, compared with the command's results.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from "vitest";
import { findFirefox, findWebKit } from "../../scripts/browsers.ts";
import { driveFirefox, type Driver, driveWebKit } from "./drivers";
import {
  createTemporaryDirectory,
  DIST_DIRECTORY,
  type FileServer,
  getCommandPath,
  getInputPath,
  runDensify,
  serveDirectory,
} from "./harness";
import { countColourPixelsInPage, mockRendererSupport, waitUntilIdleInPage } from "./page";
import { createMoonsLink, serveEmbeddingPage } from "./sharing";

const TREES_PATH = getInputPath("trees.csv");
const replayNatively = (link: string) => JSON.parse(runDensify("replay", link, "--json")).fingerprint;

let server: FileServer;
beforeAll(async () => {
  getCommandPath();
  server = await serveDirectory();
});
afterAll(() => server.close());

function defineWorkflowTests(startDriver: () => Promise<Driver>) {
  let browser: Driver;
  beforeAll(async () => {
    browser = await startDriver();
  });
  afterAll(() => browser?.close());

  const readText = (selector: string) =>
    browser.evaluate((selector) => document.querySelector(selector)?.textContent ?? "", selector);
  const readFingerprint = () =>
    browser.evaluate(() => document.querySelector("[data-fingerprint]")?.getAttribute("data-fingerprint"));
  async function openPage(url: string) {
    await browser.openUrl("about:blank");
    await browser.openUrl(url);
    await browser.evaluate(waitUntilIdleInPage);
  }
  async function clickButton(name: string) {
    await browser.click(`//button[normalize-space()="${name}" or @aria-label="${name}"]`);
    await browser.evaluate(waitUntilIdleInPage);
  }

  test("it fetches the core once, opens a link, and writes a changed control to the URL", async () => {
    const link = createMoonsLink({ generated: { n: 300 } });
    server.requests.length = 0;
    await openPage(server.url + link);
    expect(await readFingerprint()).toBe(replayNatively(link));
    const pageRequests = server.requests.filter(({ headers }) => !headers.referer?.endsWith("service-worker.js"));
    expect(pageRequests.filter(({ url }) => url.endsWith(".wasm"))).toHaveLength(1);
    const pixelCounts = await browser.evaluate(countColourPixelsInPage, "current");
    for (const colour of ["original", "seed", "inferred"]) expect(pixelCounts[colour], colour).toBeGreaterThan(150);

    await clickButton("Settings");
    await clickButton("Draw another sample");
    const expected = replayNatively(createMoonsLink({ generated: { n: 300, seed: 2 } }));
    expect(await readFingerprint()).toBe(expected);
    await expect.poll(async () => replayNatively(await browser.evaluate(() => location.href))).toBe(expected);
  });

  test("it clusters a file, and exports its rows, its figure and its experiment", async () => {
    await openPage(server.url);
    await browser.uploadFile(TREES_PATH);
    const nativeReport = JSON.parse(runDensify("run", TREES_PATH, "--json"));
    await expect.poll(readFingerprint).toBe(nativeReport.fingerprint);
    // The drivers cannot read downloads, so the start of each goes into the title.
    await browser.evaluate(() => {
      const blobs = new Map<string, Blob>();
      const { createObjectURL } = URL;
      URL.createObjectURL = (blob: Blob) => {
        const url = createObjectURL(blob);
        blobs.set(url, blob);
        return url;
      };
      HTMLAnchorElement.prototype.click = async function () {
        document.title = `${this.download} ${await blobs.get(this.href).slice(0, 200).text()}`;
      };
    });
    await clickButton("Export");
    for (const [button, expectedTitle] of [
      ["nodes.csv", /^nodes\.csv .*cluster/],
      ["SVG", /^figure\.svg <svg/],
      ["PNG", /^figure\.png .PNG/],
    ] as const) {
      await clickButton(button);
      await expect.poll(() => readText("title")).toMatch(expectedTitle);
    }
    await clickButton("Close");
    await clickButton("Share");
    await clickButton("Experiment file");
    await expect.poll(() => readText("title")).toMatch(/^trees-experiment\.json \{\s*"format"/);
  });

  test("it inspects a pair, draws the spectrum and runs a sweep", async () => {
    const sweep = { x: { name: "d", values: [-7, 0] }, repeats: 2, score: "ari", heatMap: false };
    const view = { selection: { kind: "pair", a: 0, b: 2 }, panel: "distances", chart: "spectrum", sweep };
    await openPage(server.url + createMoonsLink({ generated: { n: 100 }, view }));
    expect(await readText(".legend")).toContain("Unit flow");
    await clickButton("Close Two points");
    expect(await readText(".legend")).toContain("Fiedler vector");
    await clickButton("Sweep");
    await expect.poll(() => readText(".sweep-status")).toContain("All 4 runs");
  });

  test("it opens cells from the clipboard, and the command replays the file that it saves", async () => {
    await openPage(server.url);
    await clickButton("paste cells");
    await browser.evaluate(
      (text) => {
        const field = document.querySelector<HTMLTextAreaElement>("dialog textarea");
        field.value = text;
        field.focus();
        field.select();
      },
      readFileSync(TREES_PATH, "utf8"),
    );
    await browser.pressShortcut("c");
    await clickButton("Close");
    await browser.pressShortcut("v");
    const { fingerprint } = JSON.parse(runDensify("run", TREES_PATH, "--json"));
    await expect.poll(readFingerprint).toBe(fingerprint);

    await browser.evaluate(() => {
      URL.createObjectURL = new Proxy(URL.createObjectURL, {
        apply(create, _, [blob]) {
          if (blob.type.includes("json")) void blob.text().then((text) => (document.body.dataset.saved = text));
          return create(blob);
        },
      });
      HTMLAnchorElement.prototype.click = () => {};
    });
    await clickButton("Share");
    await browser.click('//button[contains(., "Experiment file")]');
    const readSavedFile = () => browser.evaluate(() => document.body.dataset.saved ?? "");
    await expect.poll(readSavedFile).toContain(fingerprint);
    const path = join(createTemporaryDirectory(), "experiment.json");
    writeFileSync(path, await readSavedFile());
    expect(replayNatively(path)).toBe(fingerprint);
  });

  test("a field stays in view when an on-screen keyboard shrinks the viewport", async () => {
    onTestFinished(async () => void (await browser.resizeWindow()));
    await browser.resizeWindow({ width: 500, height: 800 });
    await openPage(server.url + createMoonsLink({ generated: { n: 100 }, view: { panel: "clusters" } }));
    const selector = '[aria-label="Name of cluster 0"]';
    await browser.click('//input[@aria-label="Name of cluster 0"]');
    await browser.resizeWindow({ width: 500, height: 380 });
    const isUncovered = (selector: string) => {
      const field = document.querySelector(selector);
      // A phone's browser does this when its keyboard opens.
      field.scrollIntoView({ block: "nearest" });
      const { x, y, width, height } = field.getBoundingClientRect();
      const isOnTop = document.elementFromPoint(x + width / 2, y + height / 2) === field;
      return innerHeight <= 380 && document.activeElement === field && isOnTop;
    };
    await expect.poll(() => browser.evaluate(isUncovered, selector)).toBe(true);
  });

  test("it presents the lecture, with the seeded walkers and the editor", async () => {
    await openPage(server.url);
    await browser.click('//button[contains(., "Take the tour")]');
    // The walkers may be back before the click, and then there is no button.
    const skipAndReadPanel = () =>
      browser.evaluate(() => {
        const panel = document.querySelector(".drawer");
        [...(panel?.querySelectorAll("button") ?? [])].find((button) => button.textContent === "Skip")?.click();
        return panel?.textContent ?? "";
      });
    // The seeded round trips, and the exact commute time.
    for (const expected of [/This walker.*797.*670/, /Walkers.*680.*670/]) {
      await expect.poll(skipAndReadPanel).toMatch(expected);
      await browser.click('//button[@aria-label="Next view"]');
    }
    await expect.poll(() => readText(".drawer")).toMatch(/Commute time\s*32/);
  });

  // Only a display gives these browsers WebGL on a machine with no GPU.
  test.skipIf(!findWebKit())("its WebGL2 renderer matches the software renderer", async () => {
    await openPage(server.url + createMoonsLink({ generated: { n: 300 } }));
    const pixelCounts = [];
    for (const renderer of ["webgl2", "2d"]) {
      await browser.evaluate(mockRendererSupport, renderer);
      await clickButton("Side by side");
      expect(await browser.evaluate(() => document.querySelector<HTMLElement>(".surface canvas").dataset.painter)).toBe(
        renderer,
      );
      pixelCounts.push((await browser.evaluate(countColourPixelsInPage, "other")).original);
      await clickButton("Side by side");
    }
    expect(pixelCounts[0] / pixelCounts[1]).toBeCloseTo(1, 0.7);
  });

  test("it works as one file from the disk, and in a frame on another site", async () => {
    const link = createMoonsLink({ generated: { n: 100 }, view: { embed: ["d"] } });
    await openPage(pathToFileURL(join(DIST_DIRECTORY, "densifier.html")).href + link);
    expect(await readFingerprint()).toBe(replayNatively(link));
    await browser.openUrl(
      await serveEmbeddingPage(`<iframe src="${server.url}${link}" width="700" height="500"></iframe>`),
    );
    await browser.enterFrame();
    await expect.poll(readFingerprint).toBe(replayNatively(link));
  });
}

// `npm test` reports a browser that is skipped.
describe.skipIf(!findFirefox())("Firefox", () => defineWorkflowTests(driveFirefox));

describe.skipIf(!findWebKit())("WebKit", () => defineWorkflowTests(driveWebKit));
