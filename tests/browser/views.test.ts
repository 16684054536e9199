// The views: steps, the line graph, side by side, editing, and the clusters' columns.
import { expect, test } from "vitest";
import { readFingerprint, useSite } from "./harness";
import {
  clickButton,
  countColourPixels,
  enterSliderValue,
  getTagBox,
  openSettings,
  readLegendCount,
  readLegendKeys,
  readMetric,
  selectDataset,
  selectMethod,
  waitUntilIdle,
} from "./page";
import { waitForUrlWith } from "./sharing";

const site = useSite();

test("each step has its own picture, two sentences and an equation", async () => {
  const page = await site.open("", { reducedMotion: "reduce" });
  await waitUntilIdle(page);
  const [originalCount, densifiedCount] = await readMetric(page, "edges");
  await clickButton(page, "Equation");
  const coloursByStep = [
    [],
    ["original"],
    ["original", "candidate"],
    ["candidate", "dropped"],
    ["candidate", "seed"],
    ["seed", "inferred"],
    undefined,
    undefined,
    ["original", "seed", "inferred"],
  ];
  const equations = new Set();
  for (const [stepIndex, expectedColours] of coloursByStep.entries()) {
    await clickButton(page, /^(Next|See how)/);
    const pixelCounts = await countColourPixels(page);
    for (const colour of expectedColours ?? [])
      expect(pixelCounts[colour], `${colour} in step ${stepIndex + 1}`).toBeGreaterThan(300);
    if (stepIndex === 7) expect(await page.locator(".legend").innerText()).toContain("Degree before balance");
    if (expectedColours)
      for (const colour of ["seed", "inferred"].filter((colour) => !expectedColours.includes(colour)))
        expect(pixelCounts[colour]).toBeLessThan(50);
    // The title and two sentences.
    expect((await page.locator(".caption > p").innerText()).match(/\.( |$)/g)).toHaveLength(3);
    equations.add(await page.locator(".equation math").first().textContent());
    if (stepIndex === 1) expect(await readLegendCount(page, "Original edges")).toBe(originalCount);
    if (stepIndex === 4)
      expect(
        (await readLegendCount(page, "Seeds")) + (await readLegendCount(page, "Still unknown")),
      ).toBeLessThanOrEqual(densifiedCount);
  }
  expect(equations.size).toBe(9);
});

test("the filter's step fades the edges between the moons", async () => {
  const page = await site.open("", { reducedMotion: "reduce" });
  await clickButton(page, /^Filter$/);
  await page.getByText("Filtered", { exact: true }).waitFor();
  const fadedCount = await readLegendCount(page, "Faded");
  const filteredPixelCount = (await countColourPixels(page)).dropped;
  await page.getByRole("slider", { name: "Fading" }).press("Home");
  await page.getByText("Unfiltered").waitFor();
  await waitUntilIdle(page);
  expect(await readLegendCount(page, "Faded")).toBe(fadedCount);
  expect((await countColourPixels(page)).dropped).toBeGreaterThan(filteredPixelCount + 50);
});

test("the diffusion spreads from the seeds, and waits to be played where motion is reduced", async () => {
  const page = await site.open("", { reducedMotion: "reduce" });
  await clickButton(page, /^Diffusion$/);
  await page.getByText("Solved").waitFor();
  const solvedCount = await readLegendCount(page, "Reached");
  await page.getByRole("slider", { name: "Iterate" }).press("Home");
  await waitUntilIdle(page);
  const initialPixelCounts = await countColourPixels(page);
  expect([await readLegendCount(page, "Reached"), initialPixelCounts.inferred]).toEqual([0, 0]);
  expect(initialPixelCounts.seed).toBeGreaterThan(1000);
  await clickButton(page, "Play");
  await page.getByText("Solved").waitFor();
  await expect.poll(() => readLegendCount(page, "Reached")).toBe(solvedCount);

  const animatedPage = await site.open();
  const hasPlayed = animatedPage.waitForFunction(() =>
    /Frame \d+ of/.test(document.querySelector(".player")?.textContent),
  );
  await animatedPage.getByRole("button", { name: "Diffusion" }).click();
  await hasPlayed;
});

test("the line graph is complete on a small graph, and follows the selection on a large one", async () => {
  const page = await site.open();
  await clickButton(page, "Line graph");
  await page.getByRole("application").press("Enter");
  await page.getByText("around the selection").waitFor();
  await selectDataset(page, "Toy graph");
  await enterSliderValue(page, "Oracle share", 100);
  await waitUntilIdle(page);
  await clickButton(page, /^Oracle$/);
  const oracleCount = await readLegendCount(page, "Kept by the oracle");
  await clickButton(page, /^Result$/);
  expect(await readLegendCount(page, "Line graph")).toBe(oracleCount);
  expect(await page.locator(".legend").innerText()).toMatch(/Edginess(?![^]*around)/);
});

test("side by side shares one camera, and compares before and after or two methods", async () => {
  const page = await site.open();
  await clickButton(page, "Side by side");
  expect(await readLegendCount(page, "Original", "other")).toBe((await readMetric(page, "edges"))[0]);
  expect([(await countColourPixels(page, "other")).seed, (await countColourPixels(page)).seed > 500]).toEqual([
    0,
    true,
  ]);

  await page.getByRole("application").last().press("Enter");
  await page.keyboard.press("+");
  await page.keyboard.press("ArrowLeft");
  await waitUntilIdle(page);
  const name = await page.locator(".tag").first().innerText();
  const measureTagOffset = async (paneId: string) => {
    const tagBox = await getTagBox(page, name, paneId);
    const paneBox = await page.locator(`[data-side="${paneId}"] canvas`).boundingBox();
    return [Math.round(tagBox.x - paneBox.x), Math.round(tagBox.y - paneBox.y)];
  };
  expect(await measureTagOffset("other")).toEqual(await measureTagOffset("current"));

  await page.getByLabel("Compare with", { exact: true }).selectOption("Anchor graph");
  await waitUntilIdle(page);
  const leftScore = await page.locator('[data-side="other"] .score').innerText();
  await openSettings(page);
  await page.getByLabel("Method", { exact: true }).selectOption("anchor");
  await waitUntilIdle(page);
  expect(await page.locator('[data-side="current"] .score').innerText()).toBe(leftScore);
});

test("points are added where the pointer is, erased again, and recorded in the URL", async () => {
  const page = await site.open();
  await clickButton(page, /^Points$/);
  const initialFingerprint = await readFingerprint(page);
  const box = await page.getByRole("application").boundingBox();
  const corner = [box.x + 120, box.y + box.height - 60] as const;
  await clickButton(page, "Add points");
  await page.mouse.click(...corner);
  const editedFingerprint = await readFingerprint(page, initialFingerprint);
  await waitUntilIdle(page);
  expect(await readLegendCount(page, "Points")).toBe(1001);

  expect(await readFingerprint(await site.open(await waitForUrlWith(page, { fingerprint: editedFingerprint })))).toBe(
    editedFingerprint,
  );

  await clickButton(page, "Erase points");
  await page.mouse.click(...corner);
  expect(await readFingerprint(page, editedFingerprint)).toBe(initialFingerprint);
});

test("each generator's groups are found", async () => {
  const page = await site.open();
  for (const shape of ["Rings", "Spirals", "Blobs"]) {
    await selectDataset(page, shape);
    expect((await readMetric(page, "ari"))[1], shape).toBeGreaterThan(0.85);
  }
  await enterSliderValue(page, "Dimensions", 20);
  await clickButton(page, /^Points$/);
  expect(await page.locator(".caption").innerText()).toContain("20 numbers");
});

test("a count is suggested, with others to click, and noise has no clear clusters", async () => {
  const page = await site.open();
  await selectDataset(page, "Blobs");
  await enterSliderValue(page, "Separation", 8);
  await openSettings(page);
  await clickButton(page, "Suggest");
  expect(await page.getByLabel("How many").inputValue()).toBe("4");
  const alternative = page.getByRole("button", { name: /^\d+ clusters$/ }).first();
  const clusterCount = Number(await alternative.innerText());
  await alternative.click();
  await expect.poll(() => page.locator(".key", { hasText: /Cluster|#/ }).count()).toBe(Math.min(clusterCount, 12));

  await enterSliderValue(page, "Groups", 1);
  await clickButton(page, "Suggest");
  await page
    .locator(".sidebar")
    .getByText(/no clear clusters/i)
    .first()
    .waitFor();
});

test("the columns that set a table's clusters apart are named", async () => {
  const page = await site.open();
  await selectDataset(page, "Wine");
  await clickButton(page, /^Clusters$/);
  expect(await page.getByRole("region", { name: "Clusters" }).innerText()).toMatch(/proline/i);
});

test("the walks and the diffusion can be switched off", async () => {
  const page = await site.open();
  await openSettings(page);
  await page.getByText("Advanced").click();
  await page.getByLabel("Walks", { exact: true }).selectOption("off");
  await page.getByLabel("Diffusion", { exact: true }).selectOption("off");
  await enterSliderValue(page, "Oracle share", 100);
  await waitUntilIdle(page);
  const [before, after] = await readMetric(page, "edges");
  expect(after).toBe(before);
});

test("a compared method follows every shared setting, and a pinned one says what differs", async () => {
  const page = await site.open();
  await clickButton(page, "Side by side");
  const [otherPane, currentPane] = ["other", "current"].map((paneId) => page.locator(`.pane[data-side="${paneId}"]`));
  const readScores = async () => [
    await otherPane.locator(".score").innerText(),
    await currentPane.locator(".score").innerText(),
  ];
  const comparisonSelect = page.getByLabel("Compare with", { exact: true });
  await comparisonSelect.selectOption("Anchor graph");
  await selectDataset(page, "Blobs");
  await enterSliderValue(page, "Neighbours", 17);
  await selectMethod(page, "anchor");
  await enterSliderValue(page, "Anchors", 30);
  await waitUntilIdle(page);
  const [leftScore, rightScore] = await readScores();
  expect(leftScore).toBe(rightScore);
  expect(await readLegendKeys(otherPane)).toEqual(await readLegendKeys(currentPane));

  await comparisonSelect.selectOption("Pin the current settings");
  await enterSliderValue(page, "Anchors", 60);
  await comparisonSelect.selectOption("Before");
  await comparisonSelect.selectOption("Pinned: Anchor graph");
  await waitUntilIdle(page);
  expect(await readScores()).toEqual([leftScore, expect.not.stringContaining(leftScore)]);
  expect(await otherPane.locator(".differences").innerText()).toBe("Differs: anchors 30");

  await comparisonSelect.selectOption("sdp");
  await waitUntilIdle(page);
  expect(await otherPane.getByRole("alert").innerText()).toContain("for the SDP");
  expect(await otherPane.locator(".key, .score, .tag").count()).toBe(0);
});

test("the legend adds up to the edges before and after when seeds are new edges", async () => {
  const page = await site.open();
  await openSettings(page);
  await page.getByRole("radio", { name: "Paper" }).check();
  await enterSliderValue(page, "Seed share", 90);
  await waitUntilIdle(page);
  const [retained, seeds, inferred, dropped] = await Promise.all(
    ["Original", "Seeds", "Inferred", "Dropped"].map((name) => readLegendCount(page, name)),
  );
  const title = await page.locator('.key[data-layer="seeds"]').getAttribute("title");
  const [retainedSeeds, newSeeds] = title
    .replaceAll(",", "")
    .match(/(\d+) original and (\d+) new/)
    .slice(1)
    .map(Number);
  expect(retainedSeeds + newSeeds).toBe(seeds);
  expect(await readMetric(page, "edges")).toEqual([
    retained + retainedSeeds + dropped,
    retained + retainedSeeds + newSeeds + inferred,
  ]);
});

test("captions mention no densifying and no blue edges where there are none", async () => {
  const page = await site.open();
  await selectMethod(page, "none");
  await page.getByRole("application").press("Enter");
  await clickButton(page, /^Distances$/);
  await page.getByRole("radio", { name: "Neighbours" }).check();
  await waitUntilIdle(page);
  expect(await page.locator("main, .drawer").allInnerTexts()).not.toContainEqual(
    expect.stringMatching(/Densifying|Blue/),
  );

  await selectMethod(page, "dirichlet");
  await page.getByText("Advanced").click();
  await page.getByLabel("Walks", { exact: true }).selectOption("off");
  await waitUntilIdle(page);
  expect(await page.locator(".caption").innerText()).toContain("no edge is inferred");
});
