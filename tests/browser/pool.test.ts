// Work that several Workers share: a neighbour search, and the values of a drag.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTemporaryDirectory, readFingerprint, runDensify, useSite } from "./harness";
import {
  clickButton,
  enterSliderValue,
  readLegendCount,
  readMetric,
  uploadFile,
  waitForMetrics,
  waitUntilIdle,
} from "./page";

const site = useSite();

/** Writes a CSV file of points in five overlapping hypercubes along the diagonal, and returns its path. */
function writeHypercubesCsv(rowCount: number, columnCount: number) {
  let state = 1;
  const drawUniform = () => (state = (state * 48271) % 2147483647) / 2147483647;
  const createRow = (row: number) =>
    Array.from({ length: columnCount }, () => ((row % 5) + 1.5 * drawUniform()).toFixed(5));
  const header = Array.from({ length: columnCount }, (_, column) => `f${column}`);
  const file = join(createTemporaryDirectory(), "boxes.csv");
  writeFileSync(file, [header, ...Array.from({ length: rowCount }, (_, row) => createRow(row))].join("\n"));
  return file;
}

async function openWithCores(coreCount: number) {
  const page = await site.open("about:blank", { viewport: { width: 400, height: 400 } });
  await page.addInitScript((value) => Object.defineProperty(navigator, "hardwareConcurrency", { value }), coreCount);
  await page.goto(site.getUrl());
  const initialFingerprint = await readFingerprint(page);
  await waitForMetrics(page);
  const workers = { started: 0, closed: 0 };
  page.on("worker", (worker) => {
    workers.started++;
    worker.on("close", () => workers.closed++);
  });
  return { page, initialFingerprint, workers };
}

test.each([
  ["a tree", 33_000, 5],
  ["approximate products", 25_000, 40],
])("any number of Workers gives the command's fingerprint with %s", async (_, rowCount, columnCount) => {
  const file = writeHypercubesCsv(rowCount, columnCount);
  const expected = JSON.parse(runDensify("run", file, "--json")).fingerprint;
  for (const coreCount of [1, 3]) {
    const { page, initialFingerprint, workers } = await openWithCores(coreCount);
    await uploadFile(page, file);
    expect(await readFingerprint(page, initialFingerprint)).toBe(expected);
    await expect.poll(() => workers).toEqual({ started: coreCount - 1, closed: coreCount - 1 });
    await page.close();
  }
});

test("a superseded run is never displayed, and the last result's Worker serves the picture", async () => {
  const { page } = await openWithCores(2);
  const expected = {};
  for (const d of [-7, -6, -4]) {
    await enterSliderValue(page, "Overlap", d);
    await waitUntilIdle(page);
    expected[d] = await readFingerprint(page);
  }
  // Queue each run until the test releases it, and disable the timer with which the page abandons a slow run.
  const queueHandle = await page.evaluateHandle(() => {
    const { postMessage } = Worker.prototype;
    const queuedRuns = [];
    window.setInterval = (() => 0) as never;
    Worker.prototype.postMessage = function (...args) {
      if (args[0].method !== "runPipeline") return postMessage.apply(this, args);
      queuedRuns.push(async () => {
        const response = new Promise((resolve) =>
          this.addEventListener("message", ({ data }) => data.value?.summary && resolve(0)),
        );
        postMessage.apply(this, args);
        await response;
        await new Promise(requestAnimationFrame);
      });
    };
    return queuedRuns;
  });
  const finishRun = (index: number) => queueHandle.evaluate((queuedRuns, index) => queuedRuns[index](), index);
  for (const d of [-5, -6]) await enterSliderValue(page, "Overlap", d);
  await finishRun(1);
  expect(await readFingerprint(page)).toBe(expected[-6]);
  await enterSliderValue(page, "Overlap", -7);
  await finishRun(0);
  expect(await readFingerprint(page)).toBe(expected[-6]);
  await finishRun(2);
  expect(await readFingerprint(page)).toBe(expected[-7]);

  await clickButton(page, /^Graph$/);
  expect(await readLegendCount(page, "Original edges")).toBe((await readMetric(page, "edges"))[0]);
  expect(await queueHandle.evaluate((queuedRuns) => queuedRuns.length), "nothing was computed twice").toBe(3);
});
