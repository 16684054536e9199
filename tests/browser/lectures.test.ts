// Gives each lecture on a 1280 × 720 screen, and checks every view's layout and the claims of its words.
import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { useSite } from "./harness";
import { listObscured, readCommuteQuality, waitUntilIdle } from "./page";
import { decodeLink, encodeLink } from "./sharing";

const site = useSite();
const PROJECTOR = { viewport: { width: 1280, height: 720 }, reducedMotion: "reduce" } as const;

/** Waits until the picture, the panel and any sweep are complete. */
async function waitUntilComplete(page: Page) {
  await page.evaluate(async () => {
    const pending = '[aria-busy="true"], [data-loading], [data-painting], .sweep-status progress';
    for (let idleFrameCount = 0; idleFrameCount < 3;) {
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      idleFrameCount = document.querySelector(pending) ? 0 : idleFrameCount + 1;
    }
  });
}

const parseNumber = (text: string) => parseFloat(text.replaceAll(",", "").replaceAll("−", "-"));

async function readRow(page: Page, name: string) {
  const row = page.locator(".drawer tr", { has: page.getByRole("rowheader", { name }) }).first();
  await row.getByText(/\d/).first().waitFor();
  return (await row.locator("td").allTextContents()).map(parseNumber);
}

/** A presentation hides the legend's counts, so this reads their text content. */
const readLegendCount = async (page: Page, name: string) =>
  parseNumber(
    await page
      .locator(".key", { hasText: new RegExp(`^${name}`) })
      .locator(".count")
      .textContent(),
  );

const readValue = async (page: Page, selector: string) =>
  Number(await page.locator(selector).getAttribute("data-value"));

/** Returns the mean scores of a sweep, as one array for each curve or row. */
async function readSweep(page: Page) {
  const cells = await page
    .locator("[data-cell]")
    .evaluateAll((nodes) => nodes.map((node) => [node.getAttribute("data-cell"), node.ariaLabel]));
  const rows: number[][] = [];
  for (const [id, label] of cells) {
    const [column, row] = id.split(" ").map(Number);
    (rows[row] ??= [])[column] = Number(label.match(/: ([\d.]+)/)[1]);
  }
  return rows;
}

/** Returns one channel of a heat map's pixels, as rows. */
function readMatrix(page: Page, label: string, channel: number) {
  return page.getByLabel(label).evaluate((canvas: HTMLCanvasElement, channel) => {
    const { width } = canvas;
    const { data } = canvas.getContext("2d").getImageData(0, 0, width, width);
    const indices = Array.from({ length: width }, (_, index) => index);
    return indices.map((row) => indices.map((column) => data[4 * (row * width + column) + channel]));
  }, channel);
}

const sum = (values: number[]) => values.reduce((total, value) => total + value, 0);
const computeMean = (values: number[]) => sum(values) / values.length;

/** Returns the fractions of the variance of a commute-time matrix that stripes and that two equal blocks explain. */
async function measurePattern(page: Page, stage: string) {
  const matrix = await readMatrix(page, `Commute time matrix ${stage}`, 1);
  const rowMeans = matrix.map(computeMean);
  const cells = matrix.flatMap((row, i) => row.map((value, j) => ({ i, j, value }))).filter(({ i, j }) => i !== j);
  const centre = (values: number[], mean = computeMean(values)) => values.map((value) => value - mean);
  const dot = (first: number[], second: number[]) => sum(first.map((value, index) => value * second[index]));
  const shades = centre(cells.map(({ value }) => value));
  const computeSquaredCorrelation = (model: (i: number, j: number) => number) => {
    const predictions = centre(cells.map(({ i, j }) => model(i, j)));
    return dot(shades, predictions) ** 2 / dot(shades, shades) / dot(predictions, predictions);
  };
  const half = matrix.length / 2;
  return {
    stripes: computeSquaredCorrelation((i, j) => rowMeans[i] + rowMeans[j]),
    blocks: computeSquaredCorrelation((i, j) => Number(i < half === j < half)),
  };
}

/** Counts the non-empty cells of the digits' adjacency matrix that are too far from the diagonal to be in a block. */
async function countCrossingCells(page: Page, stage: string) {
  const matrix = await readMatrix(page, `Adjacency matrix ${stage}`, 3);
  return sum(
    matrix.map((row, i) => row.filter((opacity, j) => opacity > 0 && Math.abs(i - j) > row.length / 9).length),
  );
}

/** Opens the displayed view in a new page, with other settings. */
async function openVariant(page: Page, { parameters = {}, view = {} }) {
  const link = decodeLink(page.url());
  const overrides = { parameters: { ...link.parameters, ...parameters }, view: { ...link.view, ...view } };
  const other = await site.open(encodeLink({ ...link, ...overrides, fingerprint: undefined }), PROJECTOR);
  await other.locator(".presentation[data-fingerprint]").waitFor();
  await waitUntilComplete(other);
  return other;
}

const isDescending = (values: number[]) => values.every((value, index) => index === 0 || value < values[index - 1]);

type Checks = Record<string, (page: Page) => Promise<void>>;

const COMMUTE_CHECKS: Checks = {
  async "A random walker"(page) {
    await page.locator('.walkers[data-state="finished"]').waitFor();
    // The shortest round trip has 18 steps.
    expect(await readValue(page, '[data-walkers="mean-before"]')).toBeGreaterThan(10 * 18);
  },
  async "The commute time"(page) {
    await page.locator('.walkers[data-mode="ensemble"][data-state="finished"]').waitFor();
    const [out, back, commuteTime] = await readRow(page, "Exact");
    expect(Math.abs(out + back - commuteTime)).toBeLessThanOrEqual(1);
    expect((await readValue(page, '[data-walkers="mean-before"]')) / commuteTime).toBeCloseTo(1, 1);
    // Vertex 14 is B, at the other side of A's grid.
    const withinGrid = await openVariant(page, { view: { selection: { kind: "pair", a: 10, b: 14 } } });
    expect((await readRow(withinGrid, "Exact"))[2]).toBeLessThan(commuteTime / 2);
  },
  async "No walker is needed"(page) {
    expect(await readValue(page, '[data-figure="resistance"]')).toBeCloseTo(4, 9);
    expect(await readValue(page, '[data-figure="commute-time"]')).toBeCloseTo(32, 9);
    // The editor keeps its arrow keys, and its edits make the words stale.
    await page.locator('.vertex[tabindex="0"]').press("ArrowRight");
    await page.keyboard.press("Delete");
    await page.getByText("the words may not hold").waitFor();
    expect(await page.locator(".tour-words h2").textContent()).toBe("No walker is needed");
    await page.getByRole("button", { name: "Restore the view" }).click();
  },
  async "More data, less meaning"(page) {
    const [scores] = await readSweep(page);
    expect(scores).toSatisfy(isDescending);
    expect(scores[0] - scores.at(-1)).toBeGreaterThan(0.15);
  },
  async "The walker forgets"(page) {
    await page.locator('.walkers[data-state="finished"]').waitFor();
    expect(await readValue(page, '[data-walkers="variation-before"]')).toBeLessThan(0.01);
    expect((await readRow(page, "Steps to come within"))[0]).toBeLessThan(1000 / 10);
  },
  async "The collapse"(page) {
    expect(await measurePattern(page, "before")).toSatisfy(({ stripes, blocks }) => stripes > 0.8 && blocks < 0.1);
  },
  async "Repair 1: balance"(page) {
    const [before, after] = [await measurePattern(page, "before"), await measurePattern(page, "after")];
    const [spreadBefore, spreadAfter] = (await page.locator(".drawer .chart-key").allInnerTexts()).map((text) => {
      const [low, high] = text.match(/[\d,]+/g).map(parseNumber);
      return Math.log(high / low);
    });
    expect(spreadAfter).toBeLessThan(spreadBefore / 3);
    expect(after.blocks).toSatisfy((blocks) => blocks > 4 * before.blocks && blocks < 0.7);
    expect(await page.locator('.key[data-layer="inferred"]').count()).toBe(0);
  },
  async "Repair 2: long walks"(page) {
    expect(await measurePattern(page, "after")).toSatisfy(({ stripes, blocks }) => stripes < 0.1 && blocks > 0.8);
    expect(await readLegendCount(page, "Inferred")).toBeGreaterThan(1000);
  },
  async "Repair 3: a small λ₂"(page) {
    const [before, after] = await readRow(page, "Spectral gap");
    const [, unfiltered] = await readRow(await openVariant(page, { parameters: { filter: 0 } }), "Spectral gap");
    expect(after).toBeLessThan(Math.min(before, unfiltered) / 10);
    // The blobs have 150 points each.
    expect((await readRow(page, "Points that the sweep cut"))[1]).toBeGreaterThan(140);
  },
  async "More data, no harm"(page) {
    const [densified, plain, amplified] = await readSweep(page);
    expect(Math.min(...densified)).toBeGreaterThan(0.97);
    expect(amplified).toSatisfy(isDescending);
    expect(plain[0] - plain.at(-1)).toBeGreaterThan(2 * (amplified[0] - amplified.at(-1)));
  },
  async "A real network"(page) {
    expect(await readCommuteQuality(page)).toSatisfy(([before, after]) => before < 0.75 && after > 0.85);
    const tags = await page
      .locator('[data-side="other"] .tag')
      .evaluateAll((nodes) =>
        nodes.map((node) => ({ name: node.textContent, ...node.getBoundingClientRect().toJSON() })),
      );
    const getRemoteness = (tag) => sum(tags.map(({ x, y }) => Math.hypot(x - tag.x, y - tag.y)));
    const central = tags.toSorted((first, second) => getRemoteness(first) - getRemoteness(second)).slice(0, 10);
    expect(central.map(({ name }) => name)).toEqual(expect.arrayContaining(["1", "34"]));
  },
};

const PAPER_CHECKS: Checks = {
  async "Fig. 1: one bottleneck"(page) {
    const [resistance] = await readRow(page, "Resistance");
    expect(await readRow(page, "Strongest current")).toEqual([100, 100]);
    expect((await readRow(page, "as a share of resistance"))[0]).toBeLessThan(25);
    const readResistance = async (a: number, b: number) =>
      (await readRow(await openVariant(page, { view: { selection: { kind: "pair", a, b } } }), "Resistance"))[0];
    expect((await readResistance(10, 14)) + 1 + (await readResistance(35, 39))).toBeCloseTo(resistance, 1);
  },
  async "Fig. 2: the Cheeger cut"(page) {
    const [gaps, conductances] = [await readRow(page, "Spectral gap"), await readRow(page, "and at most")];
    expect([gaps, conductances]).toSatisfy((rows) => rows.every(isDescending));
    for (const stage of [0, 1]) expect(gaps[stage]).toBeLessThanOrEqual(2 * conductances[stage]);
    // The bridge still carries all the current, so no new edge crosses the cut.
    const across = await openVariant(page, { view: { selection: { kind: "pair", a: 4, b: 12 } } });
    expect(await readRow(across, "Strongest current")).toEqual([100, 100]);
  },
  async "Fig. 3: the line graph"(page) {
    expect([await readLegendCount(page, "Seeds"), await readLegendCount(page, "Line graph")]).toEqual([2, 11]);
    const lowest = Number(await page.locator(".key", { hasText: "Edginess" }).locator(".count").first().textContent());
    const openEdge = (a: number, b: number) => openVariant(page, { view: { selection: { kind: "edge", a, b } } });
    expect((await readRow(await openEdge(0, 4), "Diffusion"))[1]).toBeCloseTo(lowest, 2);
    for (const [a, b] of [
      [1, 2],
      [6, 7],
    ])
      await (await openEdge(a, b)).getByText("Known as a seed").waitFor();
  },
  async "Fig. 4: return walks"(page) {
    await page.getByText(/goes out through b. and comes back through b./).waitFor();
    expect((await readRow(page, "Walks"))[1]).toBeGreaterThan(0);
    const across = await openVariant(page, { view: { selection: { kind: "edge", a: 0, b: 5 } } });
    await across.getByText("no other way back").waitFor();
    expect((await readRow(across, "Walks"))[1]).toBe(0);
  },
  async "Fig. 5: the filters as k grows"(page) {
    const curves = await readSweep(page);
    expect(curves).toHaveLength(3);
    for (const scores of curves) expect(scores.at(-1)).toBeLessThan(scores[0] - 0.03);
  },
  async "Fig. 6: neighbour graphs"(page) {
    const sparser = await openVariant(page, { parameters: { k: 15 } });
    expect(await countCrossingCells(sparser, "before")).toBeLessThan((await countCrossingCells(page, "before")) / 2);
  },
  async "Fig. 7: the densifier at work"(page) {
    expect(await countCrossingCells(page, "after")).toBeLessThan((await countCrossingCells(page, "before")) / 2);
  },
  async "Fig. 8: the two thresholds"(page) {
    const rows = await readSweep(page);
    expect(rows[0].at(-1)).toBe(Math.max(...rows.flat()));
    expect(Math.max(...rows.map(([smallOracle]) => smallOracle))).toBeLessThan(0.75);
    expect(rows.at(-1).at(-1)).toBeLessThan(rows[0].at(-1) - 0.02);
  },
  async "Fig. 9: the best cases"(page) {
    await page.getByText("Densifying lowered this score").waitFor();
  },
  async "Fig. 10: anchor graphs"(page) {
    const [scores, dirichlet] = await readSweep(page);
    expect([scores[0] < dirichlet[0], scores.at(-1) > dirichlet.at(-1)]).toEqual([true, true]);
    expect(scores.slice(0, -1).toReversed()).toSatisfy(isDescending);
    expect(Math.abs(scores.at(-1) - scores.at(-2))).toBeLessThan((scores[1] - scores[0]) / 4);
  },
};

async function expectLegibleLayout(page: Page, title: string) {
  const subjects =
    ".tour-words :is(h2, p, math), .surface, .tour-side :is(.matrix, .plot > svg, table), .tour-controls input";
  const main = await page.locator("main").boundingBox();
  for (const subject of await page.locator(subjects).filter({ visible: true }).all()) {
    const { x, y, width, height } = await subject.boundingBox();
    expect(Math.min(x, y, main.width - x - width, main.height - y - height), title).toBeGreaterThan(-1);
  }
  const fontSize = await page
    .locator(".tour-words > p")
    .evaluate((node) => parseFloat(getComputedStyle(node).fontSize));
  expect(fontSize, title).toBeGreaterThanOrEqual(20);
  expect((await page.locator(".presentation .stage").boundingBox()).height, title).toBeGreaterThan(500);
  expect(await page.locator("[data-stale].tour-words, .error, .notice").count(), title).toBe(0);
}

test.each([
  ["Why commute times fail", COMMUTE_CHECKS],
  ["The paper, figure by figure", PAPER_CHECKS],
])("%s", async (tourTitle, checks) => {
  const page = await site.open("", PROJECTOR);
  await waitUntilIdle(page);
  // The opening page offers the first lecture itself.
  if (checks === PAPER_CHECKS) await page.getByRole("button", { name: "Tours and examples" }).click();
  else expect(await listObscured(page.locator(".tour-offer"))).toEqual([]);
  await page.getByRole("button", { name: tourTitle }).click();
  await page.getByText(`1 of ${Object.keys(checks).length}`, { exact: true }).waitFor();
  for (const [index, [title, checkClaims]] of Object.entries(checks).entries()) {
    if (index > 0) await page.keyboard.press("ArrowRight");
    await page.getByRole("heading", { name: title, exact: true }).waitFor();
    await expect.poll(() => decodeLink(page.url())?.view.tour?.index).toBe(index);
    await waitUntilComplete(page);
    await expectLegibleLayout(page, title);
    await checkClaims(page);
  }
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
  expect(violations.filter(({ impact }) => impact === "serious" || impact === "critical")).toEqual([]);
});
