// The page's layout: the canvas's share of the window, what folds away, and what is in view on a phone.
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { getInputPath, readFingerprint, useSite } from "./harness";
import {
  clickButton,
  countColourPixels,
  enterSliderValue,
  listObscured,
  openDataNotes,
  openExample,
  pauseWorkers,
  readLegendKeys,
  selectDataset,
  waitForMetrics,
  waitUntilIdle,
} from "./page";
import { dropFile, getOverlapSlider, openShareDialog, TREES_CSV, waitForUrlWith } from "./sharing";

const site = useSite();
const PROJECTOR = { viewport: { width: 1280, height: 720 } };
const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

/** Returns the fraction of the window that the main canvas covers. */
async function measureCanvasShare(page: Page) {
  const { width, height } = await page.locator("canvas").first().boundingBox();
  return (width * height) / (page.viewportSize().width * page.viewportSize().height);
}

/** Returns the HTML of the visible elements that intersect the canvas, except for its ancestors and the vertex tags. */
function listElementsOverCanvas(page: Page) {
  return page.locator(".surface canvas").evaluate((canvas) => {
    const canvasBox = canvas.getBoundingClientRect();
    const intersectsCanvas = (element: Element) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      const overlapX = Math.min(right, canvasBox.right) - Math.max(left, canvasBox.left);
      const overlapY = Math.min(bottom, canvasBox.bottom) - Math.max(top, canvasBox.top);
      return overlapX > 1 && overlapY > 1;
    };
    return [...document.querySelectorAll(".viewer *:not(.tag)")]
      .filter((element) => !element.contains(canvas) && element.checkVisibility() && intersectsCanvas(element))
      .map((element) => element.outerHTML.slice(0, 120));
  });
}

async function openUserFile(name: string, text: string) {
  const page = await site.open("", PROJECTOR);
  const initialFingerprint = await readFingerprint(page);
  await dropFile(page, name, text);
  await readFingerprint(page, initialFingerprint);
  await waitUntilIdle(page);
  return page;
}

test("on arrival at 1280 × 720 the canvas covers 60% of the window, beside d and the headline", async () => {
  const page = await site.open("", PROJECTOR);
  await waitForMetrics(page);
  expect(await measureCanvasShare(page)).toBeGreaterThan(0.6);
  const essentials = page.locator(".commute-scores, .verdict, .caption > p, .legend .key");
  expect(await listObscured(essentials.or(getOverlapSlider(page)))).toEqual([]);
  expect(await page.locator(".sidebar, .figures table").filter({ visible: true }).count()).toBe(0);
});

test.each(["light", "dark"] as const)("each layer of edges is visible on arrival (%s)", async (colorScheme) => {
  const page = await site.open("", { ...PROJECTOR, colorScheme });
  await waitUntilIdle(page);
  const pixelCounts = await countColourPixels(page);
  // A grey pixel counts only where no other colour is blended with it.
  for (const colour of ["original", "seed", "inferred"]) expect(pixelCounts[colour], colour).toBeGreaterThan(1500);
  expect(await readLegendKeys(page)).toContain("Cluster 0 (501)");
  const swatches = await page.locator(".legend .key svg").evaluateAll((icons) => icons.map((icon) => icon.innerHTML));
  expect(new Set(swatches).size).toBe(swatches.length);
});

test("the figures unfold, and a link restores them", async () => {
  const page = await site.open("", PROJECTOR);
  await clickButton(page, "Figures");
  const linkedPage = await site.open(await waitForUrlWith(page, { view: { figures: true } }), PROJECTOR);
  await waitForMetrics(linkedPage);
  expect(await listObscured(linkedPage.locator(".commute canvas, .figures table"))).toEqual([]);
});

test("beside a panel the graph stays large, and the chart and the headline are in view", async () => {
  const page = await site.open("", PROJECTOR);
  await openExample(page, "Lost in ten dimensions");
  await page.getByLabel("Commute time matrix after").waitFor();
  await waitForMetrics(page);
  expect(await measureCanvasShare(page)).toBeGreaterThan(0.35);
  expect(await listObscured(page.getByLabel(/^Commute time matrix/).or(page.locator(".commute-scores")))).toEqual([]);
});

test.each([PROJECTOR, PHONE])(
  "no tool, notice or progress bar covers the canvas at $viewport.width",
  async (options) => {
    const page = await site.open("", options);
    await waitUntilIdle(page);
    await dropFile(page, "empty.csv", "");
    await page.locator(".notice").waitFor();
    await page.getByRole("application").press("0");
    expect(await listElementsOverCanvas(page)).toEqual([]);

    const initialShare = await measureCanvasShare(page);
    await pauseWorkers(page);
    await enterSliderValue(page, "Overlap", -5);
    await page.locator(".progress").waitFor();
    expect(await listElementsOverCanvas(page)).toEqual([]);
    expect(await listObscured(page.getByRole("button", { name: "Cancel" }))).toEqual([]);
    expect(await measureCanvasShare(page), "the progress bar does not resize the canvas").toBe(initialShare);
  },
);

test("a user's table opens without edges, which one click shows, and a link keeps its layers", async () => {
  const page = await openUserFile("trees.csv", TREES_CSV);
  expect(await countColourPixels(page)).toMatchObject({ seed: 0, inferred: 0 });
  expect(await page.locator(".legend .key.group").count()).toBeGreaterThan(1);
  await clickButton(page, "Show the edges");
  await enterSliderValue(page, "Neighbours", 7);
  await waitUntilIdle(page);
  expect((await countColourPixels(page)).seed).toBeGreaterThan(100);

  const dialog = await openShareDialog(page);
  await dialog.getByLabel("Put my data in the link").check();
  const linkedPage = await site.open(await dialog.getByRole("textbox", { name: "Link" }).inputValue());
  await readFingerprint(linkedPage);
  await waitUntilIdle(linkedPage);
  expect((await countColourPixels(linkedPage)).seed).toBeGreaterThan(100);
});

test.each([
  ["a step", (page: Page) => clickButton(page, /^Seeds$/)],
  ["other data", (page: Page) => selectDataset(page, "Two moons")],
])("after a user's table, %s shows the edges", async (_, changeView) => {
  const page = await openUserFile("trees.csv", TREES_CSV);
  await changeView(page);
  expect((await countColourPixels(page)).seed).toBeGreaterThan(100);
});

test("a user's graph opens with its edges, and what was read is one line that unfolds", async () => {
  const page = await openUserFile("football.csv", readFileSync(getInputPath("football.edges.csv"), "utf8"));
  expect((await countColourPixels(page)).seed).toBeGreaterThan(100);
  expect(await page.locator(".data-notes").innerText()).toBe("115 vertices, 613 edges");
  expect(await (await openDataNotes(page)).innerText()).toContain("Read 613 edges");
});

test("a phone's first screen has the page's purpose, the picture, d and the headline", async () => {
  const page = await site.open("", PHONE);
  await waitForMetrics(page);
  const essentials = page.locator(".masthead > p, .pane, .commute-scores");
  expect(await listObscured(essentials.or(getOverlapSlider(page)))).toEqual([]);
});

test.each([
  [/^Seeds$/, ".caption"],
  [/^Result$/, ".caption"],
  [/^Table$/, ".table-bar, .rows thead th:first-child"],
  [/^Distances$/, ".card h2, .card .segmented"],
  [/^Settings$/, ".sidebar section:first-child h2"],
])("on a small phone %s scrolls its content into view, below the picture", async (name, selector) => {
  const page = await site.open("", { ...PHONE, viewport: { width: 360, height: 640 } });
  await waitUntilIdle(page);
  await clickButton(page, name);
  expect(await listObscured(page.locator(`.pane, ${selector}`))).toEqual([]);
});

test("on a phone a panel scrolls into view while the table is open", async () => {
  const page = await site.open("", PHONE);
  await clickButton(page, /^Table$/);
  await clickButton(page, /^Clusters$/);
  expect(await listObscured(page.locator(".card h2"))).toEqual([]);
});
