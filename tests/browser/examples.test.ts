// Each example opens in one click, and the displayed result supports its lesson's claims.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { readFingerprint, useSite } from "./harness";
import {
  clickButton,
  countColourPixels,
  openExample,
  openSettings,
  readCommuteQuality,
  readLegendCount,
  readMetric,
  waitUntilIdle,
} from "./page";
import { waitForUrlWith } from "./sharing";

const site = useSite();

/** Returns the [before, after] values of a row in the open panel or inspector. */
async function readRowValues(page: Page, name: string | RegExp) {
  const cells = page
    .locator(".drawer tr", { has: page.getByRole("rowheader", { name }) })
    .first()
    .locator("td");
  await cells.last().getByText(/\d/).waitFor();
  return (await cells.allInnerTexts()).map((text) => parseFloat(text.replaceAll(",", "")));
}

async function expectAri(page: Page, [minBefore, maxBefore]: number[], [minAfter, maxAfter]: number[]) {
  const [before, after] = await readMetric(page, "ari");
  expect([before, after]).toSatisfy(
    () => before >= minBefore && before <= maxBefore && after >= minAfter && after <= maxAfter,
  );
}

const HIGH_ARI = [0.9, 1];
const LOW_ARI = [-1, 0.7];
const ANY_ARI = [-1, 1];

const LESSON_CHECKS: Record<string, (page: Page) => Promise<void>> = {
  async "three moons"(page) {
    const qualitiesBefore = [];
    for (const d of ["−3", "−2", "−1"]) {
      if (d !== "−3") await clickButton(page, "Next view");
      await page.getByRole("heading", { name: `d = ${d}` }).waitFor();
      const [before, after] = await readCommuteQuality(page);
      const edges = await readMetric(page, "edges");
      expect([after > before, edges[1] < edges[0]], d).toEqual([true, true]);
      qualitiesBefore.push(before);
    }
    expect(qualitiesBefore).toEqual([...qualitiesBefore].sort());
  },
  async "Two grids"(page) {
    expect(await readRowValues(page, "Strongest current")).toEqual([100, 100]);
    expect((await page.locator(".tag").allInnerTexts()).sort()).toEqual(["A", "B", "C", "D"]);
  },
  async "Cheeger cut"(page) {
    for (const name of ["Spectral gap", "and at most"]) {
      const [before, after] = await readRowValues(page, name);
      expect(after, name).toBeLessThan(before);
    }
  },
  async "The line graph"(page) {
    // One inferred edge in each group, where the only missing pairs are a1–a3 and b1–b3.
    expect(await readLegendCount(page, "Inferred")).toBe(2);
    expect(await readLegendCount(page, "Line graph")).toBeGreaterThan(8);
    const [low, high] = await page.locator(".key", { hasText: "Edginess" }).locator(".count").allInnerTexts();
    expect(Number(high) - Number(low)).toBeGreaterThan(0.3);
    expect([await readLegendCount(page, "Dropped"), await readMetric(page, "components")]).toEqual([1, [1, 2]]);
  },
  async "A few seeds"(page) {
    await page.getByText("Solved").waitFor();
    const reachedCount = await readLegendCount(page, "Reached");
    expect(reachedCount / (await readLegendCount(page, "Seeds"))).toBeCloseTo(500, -2);
    expect((await readMetric(page, "components"))[1]).toBe(2);
    await page.getByRole("slider", { name: "Iterate" }).fill("3");
    await waitUntilIdle(page);
    expect(await readLegendCount(page, "Reached")).toSatisfy((count) => count > 0 && count < 0.8 * reachedCount);
  },
  async "ten dimensions"(page) {
    expect(await readCommuteQuality(page)).toSatisfy(([before, after]) => before < 0.8 && after > 0.93);
    expect(await page.locator(".drawer select").inputValue()).toBe("commute");
    await page.getByRole("radio", { name: "Collapse" }).check();
    expect((await readRowValues(page, /Share of resistance/))[0]).toBeGreaterThan(50);
  },
  async "More points"(page) {
    await page.getByText("All 54 runs").waitFor();
    const readScore = async (curve: string, pointCount: string) => {
      const label = await page.getByRole("button", { name: `${curve}, n = ${pointCount}:` }).getAttribute("aria-label");
      return Number(label.match(/: ([\d.]+)/)[1]);
    };
    const readScores = (pointCount: string) =>
      Promise.all(["Not densified", "Amplified distance", "Dirichlet"].map((curve) => readScore(curve, pointCount)));
    const [smallBaseline] = await readScores("100");
    const [baseline, amplified, densified] = await readScores("2,000");
    expect(baseline).toBeLessThan(smallBaseline - 0.1);
    expect(amplified).toBeGreaterThan(baseline + 0.05);
    expect(densified).toBeGreaterThan(amplified + 0.03);
    expect(densified).toBeGreaterThan(0.93);
  },
  "Handwritten digits": (page) => expectAri(page, ANY_ARI, [0.75, 1]),
  async "table of wines"(page) {
    await expectAri(page, ANY_ARI, [0.85, 1]);
    await clickButton(page, "Next view");
    await expectAri(page, ANY_ARI, LOW_ARI);
    expect(await page.locator(".cluster tbody th").first().innerText()).toBe("proline");
  },
  async "karate club"(page) {
    expect(await readCommuteQuality(page)).toSatisfy(([before, after]) => before < 0.75 && after > 0.85);
  },
  async "College football"(page) {
    expect(await readCommuteQuality(page)).toSatisfy(
      ([before, after]) => before > 0.8 && Math.abs(after - before) < 0.015,
    );
    expect(await readMetric(page, "edges")).toSatisfy(([before, after]) => Math.abs(after / before - 1.5) < 0.1);
  },
  async "As the moons meet"(page) {
    await page.getByRole("region", { name: "Sweep" }).waitFor();
    await page.getByRole("slider", { name: "Overlap" }).fill("-4");
    await waitUntilIdle(page);
    await expectAri(page, HIGH_ARI, HIGH_ARI);
    await page.getByRole("slider", { name: "Overlap" }).fill("-8");
    await waitUntilIdle(page);
    await expectAri(page, LOW_ARI, LOW_ARI);
  },
  async "Stranded points"(page) {
    expect(await readLegendCount(page, "Stranded")).toBeGreaterThan(5);
    await clickButton(page, "Next view");
    expect(await readMetric(page, "components")).toEqual([1, 1]);
  },
  async "densifying hurts"(page) {
    // Fifty cliques of six points would have only 750 edges.
    const [, edgeCount] = await readMetric(page, "edges");
    expect(edgeCount).toBeGreaterThan(3 * 750);
    await expectAri(page, HIGH_ARI, HIGH_ARI);
    await clickButton(page, "Next view");
    expect(await readMetric(page, "edges")).toSatisfy(([before, after]) => after === before);
    await expectAri(page, HIGH_ARI, HIGH_ARI);
  },
};

test.each(Object.keys(LESSON_CHECKS))("%s", async (title) => {
  const page = await site.open("", { reducedMotion: "reduce" });
  await clickButton(page, "Examples");
  // The lesson on spreading labels is checked in exploring.test.ts.
  expect(await page.locator(".gallery:not(.lectures) button").count()).toBe(Object.keys(LESSON_CHECKS).length + 1);
  await clickButton(page, title);
  expect(await page.getByRole("region", { name: "Tour" }).innerText()).toContain(title);
  expect(await countColourPixels(page)).toSatisfy(({ original, inferred }) => original + inferred > 100);
  await LESSON_CHECKS[title](page);
});

test("a view's words are marked as stale when its settings change, until they are restored", async () => {
  const page = await site.open();
  await openExample(page, "karate club");
  const lesson = page.getByRole("region", { name: "Tour" });
  await openSettings(page);
  await page.getByRole("slider", { name: "Oracle share" }).press("ArrowLeft");
  expect(await lesson.innerText()).toContain("the words may not hold");
  expect(await lesson.locator("[data-stale]").count()).toBe(1);
  await clickButton(page, "Restore the view");
  await waitForUrlWith(page, { fingerprint: await readFingerprint(page), view: { tour: { name: "karate" } } });
  await page.reload();
  expect(await lesson.innerText()).toContain("Zachary");
  expect(await lesson.innerText()).not.toContain("may not hold");
});

test("a lesson that plays the diffusion does so when that step is already open", async () => {
  const page = await site.open();
  await clickButton(page, /^Diffusion$/);
  await page.getByRole("slider", { name: "Iterate" }).press("End");
  await page.getByText("Solved").waitFor();
  await clickButton(page, "Examples");
  const hasPlayed = page.waitForFunction(() => /Frame 2 of/.test(document.querySelector(".player").textContent));
  await page.getByRole("button", { name: "A few seeds" }).click();
  await hasPlayed;
  expect(await page.locator(".tour-words").innerText()).toContain("A few seeds");
});
