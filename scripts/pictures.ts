// Writes the manual's pictures into docs/figures/, from the built page. `pictures.ts NAME…` writes only those named.
import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Page } from "playwright-core";
import { launchChromium } from "./browsers.ts";
import { commandSucceeds, PROJECT_ROOT } from "./tools.ts";

const PAGE_URL = pathToFileURL(join(PROJECT_ROOT, "dist/densifier.html")).href;
const WINE_PATH = join(PROJECT_ROOT, "src/data/built_in/wine.csv");
const VIEWPORT = { width: 1360, height: 850 };
const DEVICE_SCALE_FACTOR = 1.25;
const TIMEOUT_MS = 180_000;

/** Waits until the page has finished computing, measuring and painting. */
async function waitUntilIdle(page: Page) {
  await page.evaluate(async () => {
    // A response can trigger a chain of effects, each of which runs after the next frame.
    for (let idleFrameCount = 0; idleFrameCount < 5;) {
      await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
      const isIdle = document.querySelector(".panes") && !document.querySelector('[aria-busy="true"], [data-painting]');
      idleFrameCount = isIdle ? idleFrameCount + 1 : 0;
    }
  });
}

async function clickButton(page: Page, name: string | RegExp) {
  await page.getByRole("button", { name }).first().click();
  await waitUntilIdle(page);
}

async function submitField(page: Page, label: string, value: string | number) {
  const field = page.getByLabel(label, { exact: true });
  await field.fill(String(value));
  await field.press("Enter");
  await waitUntilIdle(page);
}

async function setPointCount(page: Page, pointCount: number) {
  await clickButton(page, /^Settings$/);
  await submitField(page, "Points, exact value", pointCount);
  await clickButton(page, /^Settings$/);
}

async function uploadWine(page: Page) {
  await page.locator("input[type=file]").first().setInputFiles(WINE_PATH);
  await page.getByRole("button", { name: "Review columns" }).waitFor();
  await waitUntilIdle(page);
}

/** Captures the bounding box of the elements that match `selector`, without focus rings or hover effects. */
async function captureRegion(page: Page, selector = ".page") {
  await page.mouse.move(0, 0);
  await page.evaluate(() => (document.activeElement as HTMLElement | null)?.blur());
  await waitUntilIdle(page);
  const clip = await page.locator(selector).evaluateAll((elements) => {
    const boxes = elements.map((element) => element.getBoundingClientRect());
    const x = Math.min(...boxes.map(({ left }) => left));
    const y = Math.min(...boxes.map(({ top }) => top));
    const width = Math.max(...boxes.map(({ right }) => right)) - x;
    const height = Math.max(...boxes.map(({ bottom }) => bottom)) - y;
    return { x, y, width, height };
  });
  // The run time differs in every run, and is not a benchmark.
  return page.screenshot({ clip, style: ".provenance { visibility: hidden }" });
}

/** Outlines each region, `margin` pixels outside its element, and labels it with a letter from A. */
async function labelRegions(page: Page, regions: { selector: string; margin: number; labelX: string }[]) {
  await page.evaluate((regions) => {
    for (const [index, { selector, margin, labelX }] of regions.entries()) {
      const { left, top, width, height } = document.querySelector(selector)!.getBoundingClientRect();
      const outline = document.body.appendChild(document.createElement("div"));
      outline.style.cssText = `position: fixed; z-index: 100; box-sizing: border-box; border: 2px solid #c2185b;
        border-radius: 6px; left: ${left - margin}px; top: ${top - margin}px;
        width: ${width + 2 * margin}px; height: ${height + 2 * margin}px`;
      const label = outline.appendChild(document.createElement("div"));
      label.style.cssText = `position: absolute; left: ${labelX}; bottom: -2px; width: 26px; border-radius: 6px 6px 0 0;
        background: #c2185b; color: white; font: bold 16px/24px sans-serif; text-align: center`;
      label.textContent = String.fromCharCode("A".charCodeAt(0) + index);
    }
  }, regions);
}

/** Clicks across the upper moon until the inspector displays an inferred edge. */
async function selectInferredEdge(page: Page) {
  const canvas = page.getByRole("application");
  const inspector = page.getByRole("region", { name: "Edge" });
  for (let xFraction = 0.3; xFraction < 0.6; xFraction += 0.01) {
    const { width, height } = (await canvas.boundingBox())!;
    await canvas.click({ position: { x: xFraction * width, y: 0.27 * height } });
    await waitUntilIdle(page);
    const [text = ""] = await inspector.allInnerTexts();
    if (/Inferred\.[^]*edges apart/.test(text)) return;
    await canvas.press("Escape");
    await waitUntilIdle(page);
  }
  throw new Error("No click selected an inferred edge.");
}

const hideElements = (page: Page, selector: string) =>
  page.addStyleTag({ content: `${selector} { display: none !important }` });

/** Replaces the page with a grid of titled PNG images, and captures it. */
async function captureGrid(page: Page, cells: { title: string; png: Buffer }[], columnCount: number) {
  const style = await page.evaluate(() => {
    const { font, color } = getComputedStyle(document.body);
    const background = getComputedStyle(document.body).getPropertyValue("--paper");
    return `body { margin: 0; font: ${font}; color: ${color}; background: ${background} }`;
  });
  const figures = cells.map(
    ({ title, png }) => `<div><h2>${title}</h2><img src="data:image/png;base64,${png.toString("base64")}"></div>`,
  );
  await page.goto("about:blank");
  await page.setContent(`<style>${style}
    main { display: inline-grid; grid-template-columns: repeat(${columnCount}, auto); gap: 0; padding: 12px 0 }
    h2 { margin: 0 16px; font-size: 18px }
    img { display: block; zoom: ${1 / DEVICE_SCALE_FACTOR} }
  </style><main>${figures.join("")}</main>`);
  await page.setViewportSize({ width: 3000, height: 3000 });
  return page.locator("main").screenshot();
}

/** Each function receives the page in its initial state, and returns a PNG. */
const PICTURES: Record<string, (page: Page) => Promise<Buffer>> = {
  screenshot: (page) => captureRegion(page),

  async "start-result"(page) {
    await uploadWine(page);
    await page.locator(".data-notes summary").click();
    await clickButton(page, "Figures");
    return captureRegion(page);
  },

  async "start-clusters"(page) {
    await page.setViewportSize({ ...VIEWPORT, height: 1110 });
    await hideElements(page, ".tools");
    await uploadWine(page);
    await clickButton(page, /^Clusters$/);
    for (const [cluster, name] of ["Light", "Rich", "Low in flavanoids"].entries()) {
      await submitField(page, `Name of cluster ${cluster}`, name);
    }
    return captureRegion(page, "main, .drawer");
  },

  async "page-parts"(page) {
    await labelRegions(page, [
      { selector: ".masthead", margin: -2, labelX: "68%" },
      { selector: "nav", margin: -2, labelX: "60%" },
      { selector: ".surface", margin: -2, labelX: "96%" },
      { selector: ".legend", margin: -2, labelX: "58%" },
      { selector: ".data-controls", margin: 4, labelX: "90%" },
      { selector: ".figures", margin: 4, labelX: "90%" },
      { selector: ".caption", margin: 4, labelX: "90%" },
    ]);
    return captureRegion(page);
  },

  async "page-edge"(page) {
    await setPointCount(page, 200);
    await selectInferredEdge(page);
    await page.setViewportSize({ ...VIEWPORT, height: 889 });
    await hideElements(page, ".tools, .reading");
    await clickButton(page, "Zoom to it");
    return captureRegion(page, "main, .drawer");
  },

  async "page-comparison"(page) {
    await clickButton(page, "Side by side");
    return captureRegion(page, "main");
  },

  async "page-sweep"(page) {
    await page.setViewportSize({ ...VIEWPORT, height: 980 });
    await clickButton(page, /^Sweep$/);
    await page.getByText(/All \d+ runs/).waitFor();
    return captureRegion(page, ".drawer");
  },

  async "method-steps"(page) {
    await setPointCount(page, 200);
    await page.setViewportSize({ width: 1000, height: 700 });
    await hideElements(page, ".tools, .reading, .colour-choice");
    await page.addStyleTag({ content: ".panes { width: 540px; grid-template-rows: 0 340px 64px !important }" });
    const cells = [];
    for (const title of ["Graph", "Walks", "Seeds", "Diffusion", "Filter", "Result"]) {
      await clickButton(page, new RegExp(`^${title}$`));
      cells.push({ title, png: await captureRegion(page, ".pane") });
    }
    return captureGrid(page, cells, 2);
  },
};

/** Reduces `png` to a palette of 256 colours, which makes it about a third of the size. Dithering would blur lines. */
function quantisePng(png: Buffer) {
  return execFileSync("pngquant", ["--nofs", "--speed=1", "--strip", "-"], { input: png, maxBuffer: Infinity });
}

if (!commandSucceeds("pngquant", "--version")) {
  console.error("pngquant is missing. Install it (Debian: apt install pngquant) and try again.");
  process.exit(1);
}
const requestedNames = process.argv.slice(2);
await using browser = await launchChromium();
for (const name of requestedNames.length > 0 ? requestedNames : Object.keys(PICTURES)) {
  const capturePicture = PICTURES[name];
  if (!capturePicture) throw new Error(`The picture "${name}" is not one of ${Object.keys(PICTURES).join(", ")}.`);
  await using page = await browser.newPage({
    viewport: VIEWPORT,
    deviceScaleFactor: DEVICE_SCALE_FACTOR,
    colorScheme: "light",
    reducedMotion: "reduce",
  });
  page.setDefaultTimeout(TIMEOUT_MS);
  await page.goto(PAGE_URL);
  await waitUntilIdle(page);
  const png = quantisePng(await capturePicture(page));
  writeFileSync(join(PROJECT_ROOT, `docs/figures/${name}.png`), png);
  console.log(`docs/figures/${name}.png: ${Math.round(png.length / 1000)} kB`);
}
