// The page's main result: commute times before and after densifying.
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { getInputPath, readFingerprint, runDensify, useSite } from "./harness";
import {
  clickButton,
  enterSliderValue,
  openSettings,
  pauseWorkers,
  readCommuteQuality,
  readLegendCount,
  readMetric,
  selectDataset,
  selectMethod,
  waitForMetrics,
  waitUntilIdle,
} from "./page";
import { createMoonsLink, decodeLink, dropFile, waitForUrlWith } from "./sharing";

const site = useSite();
const readVerdict = (page: Page) => page.locator(".verdict").innerText();

/** Returns, for each of the two miniatures, the mean difference in green between opaque pixels one dot apart. */
function measureColourNoise(page: Page) {
  return page.locator(".commute canvas").evaluateAll((canvases: HTMLCanvasElement[]) =>
    canvases.map((canvas) => {
      const { data } = canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height);
      let sum = 0;
      let count = 0;
      for (let offset = 0; offset + 32 < data.length; offset += 4) {
        if (data[offset + 3] < 255 || data[offset + 35] < 255) continue;
        sum += Math.abs(data[offset + 1] - data[offset + 33]);
        count++;
      }
      return sum / count;
    }),
  );
}

test("the initial commute times are noisy before densifying and smooth after", async () => {
  const page = await site.open();
  const [before, after] = await readCommuteQuality(page);
  expect(after - before).toBeGreaterThan(0.1);
  expect(await readVerdict(page)).toMatch(/^Commute times are sharper\./);
  expect(await measureColourNoise(page)).toSatisfy(([before, after]) => before > 2 * after);
  expect(await page.locator(".notes").count()).toBe(0);
  expect(await page.locator("body").innerText()).not.toMatch(/crossing/i);
});

test("the initial sample is typical of twenty seeds", async () => {
  const page = await site.open();
  const readGain = async () => readCommuteQuality(page).then(([before, after]) => after - before);
  const initialGain = await readGain();
  const gains = [];
  await openSettings(page);
  for (let seed = 1; seed <= 20; seed++) {
    await page.getByLabel("Random seed").fill(String(seed));
    await page.keyboard.press("Enter");
    gains.push(await readGain());
  }
  gains.sort((a, b) => a - b);
  expect(gains[0]).toBeGreaterThan(0.05);
  expect(Math.abs(initialGain - gains[10])).toBeLessThan(0.035);
});

test("columns of noise blur commute times, densifying repairs them, and the pen still works", async () => {
  const page = await site.open();
  await openSettings(page);
  await page.getByRole("slider", { name: "Noise columns" }).fill("0");
  const [noiselessQuality] = await readCommuteQuality(page);
  await page.getByRole("slider", { name: "Noise columns" }).fill("40");
  const [before, after] = await readCommuteQuality(page);
  expect([noiselessQuality > 0.9, before < 0.75, after > 0.85]).toEqual([true, true, true]);

  await clickButton(page, /^Points$/);
  await clickButton(page, "Add points");
  await page.getByRole("application").click();
  await waitForUrlWith(page, { source: { generated: { noiseColumns: 40, added: [expect.anything()] } } });
  await waitUntilIdle(page);
  expect(await readLegendCount(page, "Points")).toBe(1001);
});

test("an uploaded network is scored without labels, and by its classes once they are joined", async () => {
  const page = await site.open();
  const initialFingerprint = await readFingerprint(page);
  await dropFile(page, "football.csv", readFileSync(getInputPath("football.edges.csv"), "utf8"));
  await readFingerprint(page, initialFingerprint);
  expect(await readCommuteQuality(page)).toSatisfy((scores) => scores.every((score) => score > 0.7));
  expect(await page.locator(".commute-scores").innerText()).toContain("Mutual nearest");
  expect(await readMetric(page, "ari")).toEqual([]);

  await clickButton(page, "Review columns");
  await page.getByLabel("File of labels").setInputFiles(getInputPath("football.labels.csv"));
  await page.getByLabel("Role of label").waitFor();
  await clickButton(page, "Apply");
  await page.locator(".commute-scores").getByText("Commute-time quality").waitFor();
  const [before, after] = await readCommuteQuality(page);
  // 0.86 is also what the Laplacian's pseudo-inverse gives in NumPy.
  expect(before).toBe(0.86);
  const flags = ["--labels", getInputPath("football.labels.csv"), "--commute-quality", "--json"];
  const report = JSON.parse(runDensify("run", getInputPath("football.edges.csv"), ...flags));
  expect(after).toBeCloseTo(report.after.commute_map, 2);
});

test("other data never shows the commute times of the data before it", async () => {
  const page = await site.open();
  await waitForMetrics(page);
  await pauseWorkers(page, "measureCommute");
  await selectDataset(page, "Karate club");
  expect(await page.locator('[data-figure="commute"]').allInnerTexts()).toEqual(["…", "…"]);
  expect(await readVerdict(page)).toMatch(/^Measuring commute times/);
  expect(await measureColourNoise(page), "no pixel is painted").toEqual([NaN, NaN]);
});

test("without a densifier there is one score and no verdict", async () => {
  const page = await site.open();
  const [before] = await readCommuteQuality(page);
  await selectMethod(page, "none");
  expect([await readCommuteQuality(page), await readVerdict(page)]).toEqual([
    [before, before],
    "No densifier is chosen.",
  ]);
});

test("a measurement that never ends blocks nothing, and a graph is measured only once", async () => {
  const page = await site.open(createMoonsLink({ generated: { n: 300 } }));
  await waitForMetrics(page);
  const initialFingerprint = await readFingerprint(page);
  const stagesHandle = await page.evaluateHandle(() => {
    const { postMessage } = Worker.prototype;
    const requestedStages = [];
    Worker.prototype.postMessage = function (...args) {
      if (args[0].method === "createCommuteTask") requestedStages.push(args[0].args[0]);
      if (args[0].method !== "measureCommute" || requestedStages.length > 1) postMessage.apply(this, args);
    };
    return requestedStages;
  });
  await enterSliderValue(page, "Oracle share", 50);
  const changedFingerprint = await readFingerprint(page, initialFingerprint);
  await clickButton(page, /^Graph$/);
  expect(await readLegendCount(page, "Original edges")).toBe((await readMetric(page, "edges"))[0]);
  expect(await page.locator(".figures").getAttribute("aria-busy")).toBe("true");
  await enterSliderValue(page, "Oracle share", 60);
  await readFingerprint(page, changedFingerprint);
  await waitForMetrics(page);
  expect(await stagesHandle.jsonValue()).not.toContain("before");
});

test("a random graph is not said to be sharper", async () => {
  const page = await site.open();
  const initialFingerprint = await readFingerprint(page);
  let state = 1;
  const drawVertex = () => (state = (state * 48271) % 2147483647) % 300;
  const edges = Array.from({ length: 1500 }, () => `${drawVertex()},${drawVertex()}\n`);
  await dropFile(page, "random.csv", `source,target\n${edges.join("")}`);
  await readFingerprint(page, initialFingerprint);
  const [before, after] = await readCommuteQuality(page);
  expect(after).toBeGreaterThan(before + 0.1);
  expect(await readVerdict(page)).toMatch(/^Nearness is more mutual, as it would be without clusters too\./);
  expect(await page.locator(".verdict [data-effect]").count()).toBe(0);
});

test("the score after labelling rows is the score after a reload, and in a sweep", async () => {
  const page = await site.open(createMoonsLink({ generated: { n: 40, d: 2 }, view: { panel: "labels" } }));
  const unlabelledScores = await readCommuteQuality(page);
  await page.getByRole("button", { name: "Lasso points" }).click();
  const { x, y, width, height } = await page.getByRole("application").boundingBox();
  await page.mouse.move(x + 2, y + 2);
  await page.mouse.down();
  for (const [dx, dy] of [
    [width / 2, 2],
    [width / 2, height - 2],
    [2, height - 2],
  ])
    await page.mouse.move(x + dx, y + dy);
  await page.mouse.up();
  await page.getByLabel("New label").fill("west");
  await page.keyboard.press("Enter");
  await waitForUrlWith(page, { view: { names: { labels: [{ name: "west" }] } } });
  await page.locator(".legend").getByText("west").waitFor();
  const scores = await readCommuteQuality(page);
  expect(scores).not.toEqual(unlabelledScores);
  await page.reload();
  expect(await readCommuteQuality(page)).toEqual(scores);

  const { view } = decodeLink(page.url());
  const sweep = { x: { name: "d", values: [2] }, repeats: 1, score: "commute", heatMap: false };
  const sweepView = { names: view.names, panel: "sweep", sweep };
  const sweepPage = await site.open(createMoonsLink({ generated: { n: 40, d: 2 }, view: sweepView }));
  await sweepPage.getByRole("button", { name: `d = 2: ${scores[1].toFixed(2)}` }).waitFor();
});
