// The walkers' panel and its layer over the panes.
import type { BrowserContextOptions, Page } from "playwright-core";
import { expect, test } from "vitest";
import { useSite } from "./harness";
import { clickButton, enterSliderValue, waitUntilIdle } from "./page";
import { createMoonsLink, encodeLink, readExperimentFixture, waitForUrlWith } from "./sharing";

const site = useSite();
const MOONS = readExperimentFixture("moons");
const SINGLE = { mode: "single", count: 500, seed: 1, lazy: false };
const ENSEMBLE = { ...SINGLE, mode: "ensemble" };
const DISTRIBUTION = { ...SINGLE, mode: "distribution" };
const REDUCED_MOTION = { reducedMotion: "reduce" } as const;
/** The edges of a path through the vertices 0 to 9. */
const PATH_EDGES = Array.from({ length: 9 }, (_, vertex) => `v${vertex},v${vertex + 1},1`);

const createPair = (a: number, b: number) => ({ kind: "pair", a, b });

/** Opens the walkers on a CSV file that is not densified. */
function openCsv(lines: string[], view: object, options: BrowserContextOptions = REDUCED_MOTION) {
  const readOptions = {
    format: "auto",
    header: "auto",
    decimal: "auto",
    roles: [],
    matrix: "auto",
    categories: "auto",
  };
  const file = { name: "data.csv", bytes: Buffer.from(lines.join("\n")).toString("base64"), options: readOptions };
  const parameters = { ...MOONS.parameters, method: "none" };
  const experiment = { ...MOONS, fingerprint: undefined, source: { file }, parameters };
  return site.open(encodeLink({ ...experiment, view: { ...MOONS.view, panel: "walkers", ...view } }), options);
}

function openGraph(edges: string[], view: object, options?: BrowserContextOptions) {
  return openCsv(["source,target,weight", ...edges], view, options);
}

async function waitUntilFinished(page: Page) {
  await waitUntilIdle(page);
  await page.locator('.walkers[data-state="finished"]').waitFor();
}

const readValue = async (page: Page, name: string) =>
  Number(await page.locator(`[data-walkers="${name}"]`).getAttribute("data-value"));

const readRow = (page: Page, name: string) =>
  page
    .locator(".drawer tr", { has: page.getByRole("rowheader", { name, exact: true }) })
    .locator("td")
    .allInnerTexts();

const readStep = async (page: Page) =>
  Number((await page.locator(".walker-counter strong").innerText()).replaceAll(",", ""));

/** Returns the page coordinates of the start, for `index` 0, or of the target. */
async function getEndpointPixel(page: Page, index: number): Promise<[number, number]> {
  const { x, y, width, height } = await page.locator('[data-side="current"] .walker-endpoint').nth(index).boundingBox();
  return [x + width / 2, y + height / 2];
}

/** Returns the opacity, from 0 to 255, of the layer's or the graph's canvas at page coordinates, and its red channel. */
function readCanvasPixel(page: Page, parentClass: "walker-layer" | "surface", pixel: [number, number]) {
  return page.locator(`[data-side="current"] .${parentClass} canvas`).evaluate((canvas: HTMLCanvasElement, [x, y]) => {
    const { left, top } = canvas.getBoundingClientRect();
    const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
    context.drawImage(canvas, 0, 0);
    const [red, , , opacity] = context.getImageData(x - left, y - top, 1, 1).data;
    return { red, opacity };
  }, pixel);
}

test("on a path, the exact values are the closed forms, and the walkers' mean is that of native code", async () => {
  const page = await openGraph(PATH_EDGES, { walkers: ENSEMBLE, selection: createPair(1, 4) });
  await waitUntilFinished(page);
  expect(await readRow(page, "Exact")).toEqual(["15", "39", "54"]);
  expect(await readValue(page, "exact-before")).toBeCloseTo(54, 9);
  // src/distance/walk/tests.rs expects the same total.
  expect(await readValue(page, "mean-before")).toBe(26_500 / 500);
  expect(await page.getByRole("button", { name: /Pause|Replay|Skip/ }).count()).toBe(0);
});

test("before and after, the mean approaches the commute time of the pair inspector", async () => {
  const view = { panel: "walkers", walkers: ENSEMBLE, selection: createPair(0, 7), comparison: { kind: "before" } };
  const page = await site.open(createMoonsLink({ generated: { n: 200 }, view }), REDUCED_MOTION);
  await waitUntilFinished(page);
  for (const stage of ["before", "after"]) {
    const ratio = (await readValue(page, `mean-${stage}`)) / (await readValue(page, `exact-${stage}`));
    expect(Math.abs(ratio - 1)).toBeLessThan(0.2);
  }
  const [, , before, , , after] = await readRow(page, "Exact");
  expect(before).not.toBe(after);
  await clickButton(page, "Close Walkers");
  await expect.poll(() => readRow(page, "Commute time")).toEqual([before, after]);
});

test("a link plays by itself, reports a lower bound meanwhile, and ends as it does without animation", async () => {
  const edges = ["a,b,1", "b,c,1", "c,d,0.0001", "d,e,1"];
  const view = { walkers: { ...ENSEMBLE, count: 100 }, selection: createPair(0, 4) };
  const page = await openGraph(edges, view, {});
  await expect.poll(() => readStep(page)).toBeGreaterThan(1);
  await clickButton(page, "Pause");
  // No walker is back, so each counts with the steps so far.
  const [, , meanText] = await readRow(page, "Walkers");
  expect(meanText).toMatch(/^≥ /);
  expect(Math.abs((await readValue(page, "mean-before")) - (await readStep(page)))).toBeLessThanOrEqual(1);
  await clickButton(page, "Skip");
  await waitUntilFinished(page);
  const mean = await readValue(page, "mean-before");
  expect((await readRow(page, "Walkers"))[2]).not.toContain("≥");

  const staticPage = await openGraph(edges, view);
  await waitUntilFinished(staticPage);
  expect(await readValue(staticPage, "mean-before")).toBe(mean);
  await clickButton(staticPage, "Again");
  await waitUntilFinished(staticPage);
  expect(await readValue(staticPage, "mean-before")).not.toBe(mean);
});

test("one walker on one edge is back after two steps, without a repaint of the graph", async () => {
  const page = await openGraph(["a,b,1"], { walkers: SINGLE }, {});
  await waitUntilFinished(page);
  const repaints = await page.evaluateHandle(() => {
    const records = [];
    new MutationObserver((batch) => records.push(...batch)).observe(document.querySelector(".surface canvas"), {
      attributeFilter: ["data-painting"],
    });
    return records;
  });
  await clickButton(page, "Replay");
  await waitUntilFinished(page);
  expect(await page.locator(".walker-counter").innerText()).toMatch(/Step 2\s+back at the start/);
  expect(await repaints.evaluate((records) => records.length)).toBe(0);
});

test.each(["mouse", "touch"])("the suggested pair is the ends of a path, and the %s picks another", async (device) => {
  const page = await openGraph(PATH_EDGES, {}, { ...REDUCED_MOTION, hasTouch: true });
  await waitUntilFinished(page);
  expect(await readValue(page, "exact-before")).toBeCloseTo(162, 9);
  const pixels = [await getEndpointPixel(page, 1), await getEndpointPixel(page, 0)];
  for (const [x, y] of pixels) {
    await (device === "mouse" ? page.mouse.click(x + 9, y + 9) : page.touchscreen.tap(x + 9, y + 9));
    await waitUntilFinished(page);
  }
  const endpoints = await page.locator(".walker-endpoint").all();
  expect(await Promise.all(endpoints.map((endpoint) => endpoint.getAttribute("data-vertex")))).toEqual(["9", "0"]);
  expect(await page.locator(".drawer .card").count()).toBe(1);
});

test("the keyboard picks a pair, and the link has the pair and the settings", async () => {
  const page = await site.open(createMoonsLink({ view: { panel: "walkers" } }), REDUCED_MOTION);
  await waitUntilFinished(page);
  for (const key of ["Enter", "ArrowLeft", "ArrowLeft", "ArrowLeft", "Enter"])
    await page.getByRole("application", { name: "The graph" }).press(key);
  await page.getByRole("radio", { name: "Many walkers" }).check();
  await waitForUrlWith(page, {
    view: { selection: { kind: "pair" }, walkers: ENSEMBLE, comparison: { kind: "before" } },
  });
});

test("the layer follows pan, zoom and the commute-time layout", async () => {
  const view = { panel: "walkers", walkers: { ...DISTRIBUTION, step: 0 }, hidden: ["original", "inferred", "seeds"] };
  const pixels = [];
  for (const overrides of [{}, { commuteLayout: 1 }]) {
    const page = await site.open(createMoonsLink({ generated: { n: 100 }, view: { ...view, ...overrides } }));
    await waitUntilFinished(page);
    for (const key of ["0", "-", "ArrowLeft"]) {
      await page.getByRole("application", { name: "The graph" }).press(key);
      await waitUntilIdle(page);
      const pixel = await getEndpointPixel(page, 0);
      expect((await readCanvasPixel(page, "walker-layer", pixel)).opacity).toBeGreaterThan(100);
      expect((await readCanvasPixel(page, "surface", pixel)).red).toBeLessThan(230);
      pixels.push(String(pixel));
    }
  }
  expect(new Set(pixels).size).toBe(6);
});

test("the slider gives the exact distribution, which on a path converges only for a lazy walker", async () => {
  const page = await openGraph(PATH_EDGES, { walkers: DISTRIBUTION, selection: { kind: "point", a: 0 } });
  await waitUntilFinished(page);
  const expectVariation = async (step: number, expected: number) => {
    await enterSliderValue(page, "Steps", step);
    await expect.poll(() => readValue(page, "variation-before")).toBeCloseTo(expected, 9);
  };
  // π is 1/18 at both ends and 2/18 elsewhere. After two steps the walker is at vertex 0 or 2.
  await expectVariation(2, 15 / 18);
  await expectVariation(0, 17 / 18);
  await expectVariation(5001, 0.5);
  await page.getByText("The graph is bipartite").waitFor();
  await page.getByLabel("Lazy").check();
  await expectVariation(5000, 0);
  expect(await page.getByText("The graph is bipartite").count()).toBe(0);
});

test.each([
  ["in different components", "x,y,1", "No path joins the two points", "∞"],
  ["a trillion steps apart", "b,x,1e-12\nx,y,1", "stopped at its limit of 40,000 steps", "4.00e+12"],
])("walkers between points %s stop, and give only a lower bound", async (_, edges, note, commuteText) => {
  const page = await openGraph(["a,b,1", edges], { walkers: ENSEMBLE, selection: createPair(0, 3) });
  await waitUntilFinished(page);
  await page.getByText(note).waitFor();
  expect((await readRow(page, "Walkers"))[2]).toMatch(/^≥ /);
  expect((await readRow(page, "Exact"))[2]).toBe(commuteText);
});

test("a mean that misses the rare trips through a bottleneck is reported as short", async () => {
  const page = await openGraph(["a,b,1", "b,x,1e-9", "x,y,1"], { walkers: ENSEMBLE, selection: createPair(0, 1) });
  await waitUntilFinished(page);
  expect(await readValue(page, "mean-before")).toBe(2);
  expect(await readValue(page, "exact-before")).toBeCloseTo(4, 6);
  await page.getByText("The mean falls short").waitFor();
});

test("walkers between duplicate rows match their commute time", async () => {
  const rows = Array.from({ length: 30 }, (_, row) => `${(row % 25) + 0.5},${((row % 25) ** 2 % 7) + 0.25}`);
  const page = await openCsv(["x,y", ...rows], { walkers: ENSEMBLE, selection: createPair(25, 20) });
  await waitUntilFinished(page);
  await page.getByText("Identical rows are joined").waitFor();
  const ratio = (await readValue(page, "mean-before")) / (await readValue(page, "exact-before"));
  expect(Math.abs(ratio - 1)).toBeLessThan(0.2);
});

test("a change of the graph during the animation restarts the walkers on the new graph", async () => {
  const view = { panel: "walkers", walkers: ENSEMBLE, selection: createPair(0, 2) };
  const page = await site.open(createMoonsLink({ generated: { n: 100, d: -7 }, view }));
  await expect.poll(() => readStep(page)).toBeGreaterThan(1);
  const previousCommuteTime = await readValue(page, "exact-after");
  await enterSliderValue(page, "Overlap", -8);
  await expect.poll(() => readValue(page, "exact-after")).not.toBe(previousCommuteTime);
  await page.emulateMedia(REDUCED_MOTION);
  await waitUntilFinished(page);
  const ratio = (await readValue(page, "mean-after")) / (await readValue(page, "exact-after"));
  expect(Math.abs(ratio - 1)).toBeLessThan(0.2);
});

test("an embedded page plays the walkers, and has their numbers", async () => {
  const page = await openGraph(["a,b,1"], { walkers: ENSEMBLE, selection: createPair(0, 1), embed: [] }, {});
  await waitUntilFinished(page);
  expect(await readValue(page, "mean-before")).toBe(2);
  expect(await page.locator(".walker-counter").innerText()).toContain("500 of 500 back");
});

test.each([
  [{ count: 5001 }, "walkers.count must be between 1 and 5000, not 5001"],
  [{ step: 100_001 }, "walkers.step must be between 0 and 100000, not 100001"],
])("a link with the settings %o is rejected", async (settings, message) => {
  const page = await site.open(createMoonsLink({ view: { walkers: { ...SINGLE, ...settings } } }));
  await page.getByRole("alert").filter({ hasText: message }).waitFor();
});
