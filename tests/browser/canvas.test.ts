// The main path through the page: from sliders and files to layers and metrics.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { gunzipSync } from "node:zlib";
import { beforeAll, expect, test } from "vitest";
import {
  createTemporaryDirectory,
  getCommandPath,
  PROJECT_ROOT,
  readFingerprint,
  runDensify,
  useSite,
} from "./harness";
import {
  clickButton,
  countColourPixels,
  enterSliderValue,
  getTagBox,
  openSettings,
  pauseWorkers,
  readLegendCount,
  readMetric,
  selectDataset,
  selectRenderer,
  uploadFile,
  waitUntilIdle,
} from "./page";
import { downloadFile } from "./sharing";

const site = useSite();
beforeAll(() => void getCommandPath());

test.each(["webgl2", "2d"] as const)("moons, then the digits, with all three layers (%s)", async (renderer) => {
  const page = await site.open();
  await selectRenderer(page, renderer);
  expect(await page.locator(".surface canvas").getAttribute("data-painter")).toBe(renderer);
  const initialFingerprint = await readFingerprint(page);
  const [before, after] = await readMetric(page, "edges");
  expect(after / before).toBeGreaterThan(1.5);

  await page.getByRole("slider", { name: "Overlap" }).fill("-8");
  const changedFingerprint = await readFingerprint(page, initialFingerprint);
  expect((await readMetric(page, "ari"))[1]).toBeLessThan(0.9);

  const digitsPath = join(createTemporaryDirectory(), "digits.csv");
  writeFileSync(digitsPath, gunzipSync(readFileSync(join(PROJECT_ROOT, "src/data/built_in/digits.csv.gz"))));
  await uploadFile(page, digitsPath);
  const nativeReport = JSON.parse(runDensify("run", digitsPath, "--json"));
  expect([nativeReport.points, await readFingerprint(page, changedFingerprint)]).toEqual([
    1797,
    nativeReport.fingerprint,
  ]);
  await waitUntilIdle(page);

  await clickButton(page, "Show the edges");
  await clickButton(page, "Zoom in");
  await clickButton(page, "Zoom in");
  const layers = { original: "Original", seed: "Seeds", inferred: "Inferred" };
  let edgeCount = 0;
  for (const [colour, name] of Object.entries(layers)) {
    edgeCount += await readLegendCount(page, name);
    const visiblePixelCount = (await countColourPixels(page))[colour];
    await page.locator(".legend").getByRole("button", { name }).first().click();
    await waitUntilIdle(page);
    expect(visiblePixelCount, colour).toBeGreaterThan(80 + 2 * (await countColourPixels(page))[colour]);
    await page.locator(".legend").getByRole("button", { name }).first().click();
    await waitUntilIdle(page);
  }
  expect(edgeCount).toBe(nativeReport.after.edges);
});

test("both renderers give the same picture, at full resolution on a high-DPI screen, also after a lost context", async () => {
  const page = await site.open("", { deviceScaleFactor: 2, viewport: { width: 900, height: 700 } });
  await selectRenderer(page, "webgl2");
  const canvas = page.locator(".surface canvas");
  expect(await canvas.evaluate((element: HTMLCanvasElement) => element.width / element.clientWidth)).toBe(2);
  const readPixels = (element: HTMLCanvasElement) => {
    const context = new OffscreenCanvas(element.width, element.height).getContext("2d");
    context.drawImage(element, 0, 0);
    return context.getImageData(0, 0, element.width, element.height).data;
  };
  const webglPixels = await canvas.evaluateHandle(readPixels);
  await canvas.evaluate((element: HTMLCanvasElement) =>
    element.getContext("webgl2").getExtension("WEBGL_lose_context").loseContext(),
  );
  await page.locator('canvas[data-painter="2d"]').waitFor();
  await waitUntilIdle(page);
  const fallbackPixels = await canvas.evaluateHandle(readPixels);
  const relativeDifference = await webglPixels.evaluate((expected, actual) => {
    const sumDistances = (getReference: (index: number) => number) =>
      expected.reduce((sum, value, index) => sum + Math.abs(value - getReference(index)), 0);
    // The first pixel has the background's colour.
    return sumDistances((index) => actual[index]) / sumDistances((index) => expected[index % 4]);
  }, fallbackPixels);
  expect(relativeDifference).toBeLessThan(0.05);
});

test("a drag displays intermediate results and their pictures, and ends on the result of the last value", async () => {
  const page = await site.open();
  await enterSliderValue(page, "Overlap", -7);
  await waitUntilIdle(page);
  const expected = await readFingerprint(page);
  await page.getByRole("slider", { name: "Overlap" }).evaluate(async (slider: HTMLInputElement) => {
    const fingerprints = new Set();
    const frames = new Set();
    const canvas = document.querySelector<HTMLCanvasElement>(".surface canvas");
    const moveSlider = (value: number) => {
      slider.value = String(value);
      slider.dispatchEvent(new Event("input"));
    };
    // Keep dragging until four different results have been displayed.
    for (let step = 0; fingerprints.size < 4 || frames.size < 4; step++) {
      moveSlider(-4 - (step % 50) / 20);
      await new Promise(requestAnimationFrame);
      fingerprints.add(document.querySelector<HTMLElement>("[data-fingerprint]").dataset.fingerprint);
      frames.add(canvas.toDataURL());
    }
    moveSlider(-7);
  });
  await waitUntilIdle(page);
  expect(await readFingerprint(page)).toBe(expected);
});

test("each slider changes the result at both ends of its range", async () => {
  const page = await site.open();
  await openSettings(page);
  for (const name of ["Neighbours", "Oracle share", "Seed share"]) {
    const slider = page.getByRole("slider", { name });
    const initialValue = await slider.inputValue();
    const fingerprints = new Set();
    for (const key of ["Home", "ArrowRight", "End", "ArrowLeft"]) {
      await slider.press(key);
      await waitUntilIdle(page);
      fingerprints.add(await readFingerprint(page));
    }
    expect(fingerprints.size, name).toBe(4);
    await slider.fill(initialValue);
  }
});

test("a long run shows its stage, and Cancel goes back to the last result", async () => {
  const page = await site.open();
  const initialFingerprint = await readFingerprint(page);
  const resumeWorkers = await pauseWorkers(page, "computeLayout");
  await enterSliderValue(page, "Points", 1_000_000);
  await page.locator(".progress", { hasText: /neighbours|walks|edges|Dirichlet/ }).waitFor();
  await clickButton(page, "Cancel");
  await resumeWorkers();
  expect(await page.getByLabel("Points, exact value").inputValue()).toBe("1000");
  expect(await readFingerprint(page)).toBe(initialFingerprint);
  await clickButton(page, /^Graph$/);
  expect(await readLegendCount(page, "Original edges")).toBe((await readMetric(page, "edges"))[0]);
});

test("a rejected setting and a crashed Worker each give a message and keep the result", async () => {
  const page = await site.open();
  const initialFingerprint = await readFingerprint(page);
  await openSettings(page);
  await page.getByLabel("How many").fill("5000");
  await page.keyboard.press("Enter");
  expect(await page.getByRole("alert").innerText()).toMatch(
    "The cluster count 5,000 exceeds the point count of 1,000.",
  );
  expect(await readFingerprint(page)).toBe(initialFingerprint);

  // Simulate a wasm trap in the Worker's next message.
  await page.workers()[0].evaluate(() => {
    self.onmessage = () => {
      throw new WebAssembly.RuntimeError("unreachable");
    };
  });
  await page.getByLabel("How many").fill("3");
  await page.keyboard.press("Enter");
  await page
    .getByRole("alert")
    .getByText(/crashed.*last result/)
    .waitFor();
  expect(await readFingerprint(page)).toBe(initialFingerprint);
  await enterSliderValue(page, "Overlap", -7);
  await readFingerprint(page, initialFingerprint);
  expect(await page.getByRole("alert").count()).toBe(0);
});

test("the paper recipe shows the points that it strands, and the edges that it drops", async () => {
  const page = await site.open();
  await openSettings(page);
  await page.getByRole("radio", { name: "Paper" }).check();
  await enterSliderValue(page, "Oracle share", 10);
  await waitUntilIdle(page);
  const strandedCount = await readLegendCount(page, "Stranded");
  expect(await page.locator(".verdict").innerText()).toContain(`stranded ${strandedCount} `);
  const hiddenPixelCount = (await countColourPixels(page)).dropped;
  await clickButton(page, "Dropped");
  expect((await countColourPixels(page)).dropped).toBeGreaterThan(hiddenPixelCount + 1000);
});

test("pointer and keys pan, zoom and select", async () => {
  const page = await site.open();
  await selectDataset(page, "Toy graph");
  const measureTagDistance = async () => (await getTagBox(page, "b0")).x - (await getTagBox(page, "a0")).x;
  const initialBox = await getTagBox(page, "a0");
  const initialDistance = await measureTagDistance();
  await page.mouse.move(initialBox.x, initialBox.y - 60);
  await page.mouse.down();
  await page.mouse.move(initialBox.x + 50, initialBox.y - 30, { steps: 3 });
  await page.mouse.up();
  await expect.poll(async () => (await getTagBox(page, "a0")).x).toBeCloseTo(initialBox.x + 50, 0);
  await page.mouse.wheel(0, -400);
  await expect.poll(measureTagDistance).toBeCloseTo(2 * initialDistance, 0);

  await page.getByRole("application").press("0");
  await expect.poll(measureTagDistance).toBeCloseTo(initialDistance, 0);
  await page.keyboard.press("e");
  await expect.poll(() => page.getByRole("region", { name: "Edge" }).innerText()).toMatch(/a0.*b0/s);
  await page.keyboard.press("Escape");
  await page.keyboard.press("Enter");
  await expect.poll(() => page.getByRole("region", { name: "Point" }).innerText()).toMatch(/[ab]0/);
});

test("a large graph is thinned, and the legend says so", async () => {
  const page = await site.open();
  await enterSliderValue(page, "Points", 30_000);
  await page
    .locator(".legend")
    .getByText(/Thinned: .* edges are drawn. Zoom in/)
    .waitFor();
  for (let index = 0; index < 6; index++) await page.getByRole("application").press("+");
  await page
    .locator(".legend")
    .getByText(/None in view is left out/)
    .waitFor();
});

test("the figure exports as SVG and as a large PNG, with its legend", async () => {
  const page = await site.open();
  await waitUntilIdle(page);
  const inferredCount = await readLegendCount(page, "Inferred");
  await clickButton(page, "Export");
  const readDownload = async (name: string) => readFileSync(await downloadFile(page, name));
  const svg = await page.evaluate(
    (text) => {
      const figure = new DOMParser().parseFromString(text, "image/svg+xml");
      const colour = getComputedStyle(document.body).getPropertyValue("--inferred");
      return {
        lines: figure.querySelectorAll(`svg svg [stroke="${colour}"]`).length,
        text: figure.documentElement.textContent,
      };
    },
    String(await readDownload("SVG")),
  );
  expect(svg.lines).toBe(inferredCount);
  expect(svg.text).toContain(`Inferred (${inferredCount.toLocaleString("en")})`);
  const png = await readDownload("PNG");
  expect([png.toString("latin1", 1, 4), png.readUInt32BE(16)]).toEqual(["PNG", 3600]);
  expect(png.length).toBeGreaterThan(500_000);
});
