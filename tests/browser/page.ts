// Helpers that operate the page, wait for it, and read its text and its canvas.
import type { Frame, Locator, Page } from "playwright-core";

/** Runs in the page. Resolves when no computation or painting is in progress or scheduled. */
export async function waitUntilIdleInPage() {
  // Effects run in a timer after the next frame, and a response can trigger a chain of effects.
  for (let idleFrameCount = 0; idleFrameCount < 3;) {
    await new Promise((resolve) => requestAnimationFrame(() => setTimeout(resolve)));
    const isIdle = document.querySelector('.panes[aria-busy="false"]') && !document.querySelector("[data-painting]");
    idleFrameCount = isIdle ? idleFrameCount + 1 : 0;
  }
}

export const waitUntilIdle = (page: Page | Frame) => page.evaluate(waitUntilIdleInPage);

/**
 * Queues the messages to the Workers, or only the calls of `method`, until the returned function is called. A test can
 * thus keep a computation pending for as long as it needs.
 */
export async function pauseWorkers(page: Page, method?: string) {
  const resumeHandle = await page.evaluateHandle((method) => {
    const { postMessage } = Worker.prototype;
    const queuedCalls = [];
    Worker.prototype.postMessage = function (...args) {
      const sendCall = () => postMessage.apply(this, args);
      if (!method || args[0].method === method) queuedCalls.push(sendCall);
      else sendCall();
    };
    return () => {
      Worker.prototype.postMessage = postMessage;
      for (const sendCall of queuedCalls) sendCall();
    };
  }, method);
  return async () => {
    await resumeHandle.evaluate((resume) => resume());
    await waitUntilIdle(page);
  };
}

export async function clickButton(page: Page, name: string | RegExp) {
  await page.getByRole("button", { name }).first().click();
  await waitUntilIdle(page);
}

/** Unfolds the sidebar of settings, unless it is open. */
export async function openSettings(page: Page) {
  const button = page.getByRole("button", { name: "Settings", exact: true });
  if ((await button.getAttribute("aria-expanded")) === "false") await button.click();
}

/** Unfolds the notes on how the data was read, and returns their locator. */
export async function openDataNotes(page: Page) {
  await page.locator(".data-notes:not([open]) summary").click();
  return page.locator(".notes");
}

/** Types a value into the field beside a slider. If there is no such field, it first unfolds the settings. */
export async function enterSliderValue(page: Page, label: string, value: number) {
  const field = page.getByLabel(`${label}, exact value`);
  await page.getByRole("main").waitFor({ state: "attached" });
  if ((await field.count()) === 0) await openSettings(page);
  await field.fill(String(value));
  await field.press("Enter");
}

/** Returns the sum of the counts of the legend entries whose text starts with `name`. */
export async function readLegendCount(page: Page, name: string, pane = "current") {
  const counts = page.locator(`[data-side="${pane}"] .key`, { hasText: new RegExp(`^${name}`) }).locator(".count");
  await counts.first().waitFor({ state: "attached" });
  return (await counts.allTextContents()).reduce((sum, text) => sum + Number(text.replaceAll(",", "")), 0);
}

/** Waits for the result's commute times, which are measured after its picture. */
export async function waitForMetrics(page: Page) {
  await waitUntilIdle(page);
  await page.locator('.figures[aria-busy="false"]').waitFor({ state: "attached" });
}

/** Returns the commute-time quality as [before, after]. */
export async function readCommuteQuality(page: Page) {
  await waitForMetrics(page);
  return readMetric(page, "commute");
}

/** Returns the row `name` of the metrics table as [before, after]. */
export async function readMetric(page: Page, name: string) {
  const cells = await page.locator(`[data-figure="${name}"]`).allTextContents();
  return cells.map((text) => parseFloat(text.replaceAll(",", "").replace("−", "-")));
}

/** Runs in the page. Counts the pixels of each edge colour in `pane`, at any opacity above 0.2. */
export function countColourPixelsInPage(pane: string) {
  const canvas = document.querySelector<HTMLCanvasElement>(`[data-side="${pane}"] canvas`);
  const context = new OffscreenCanvas(canvas.width, canvas.height).getContext("2d");
  context.drawImage(canvas, 0, 0);
  const { data } = context.getImageData(0, 0, canvas.width, canvas.height);
  const style = getComputedStyle(canvas);
  const readColour = (name) =>
    style
      .getPropertyValue(`--${name}`)
      .match(/\w\w/g)
      .map((pair) => parseInt(pair, 16));
  const background = readColour("paper");
  const countPixels = (name) => {
    const direction = readColour(name).map((channel, index) => channel - background[index]);
    const squaredNorm = direction[0] ** 2 + direction[1] ** 2 + direction[2] ** 2;
    // These two are blended over blue or violet edges. No other colour is similar, so a wide tolerance is safe.
    const tolerance = name === "seed" || name === "dropped" ? 0.2 * Math.sqrt(squaredNorm) : 0;
    let pixelCount = 0;
    for (let index = 0; index < data.length; index += 4) {
      const r = data[index] - background[0];
      const g = data[index + 1] - background[1];
      const b = data[index + 2] - background[2];
      const opacity = (r * direction[0] + g * direction[1] + b * direction[2]) / squaredNorm;
      const residual = Math.hypot(r - opacity * direction[0], g - opacity * direction[1], b - opacity * direction[2]);
      if (opacity > 0.2 && opacity < 1.02 && residual < 2 + tolerance * opacity) pixelCount++;
    }
    return pixelCount;
  };
  const names = ["original", "seed", "inferred", "dropped", "candidate"];
  return Object.fromEntries(names.map((name) => [name, countPixels(name)]));
}

export const countColourPixels = (page: Page, pane = "current") => page.evaluate(countColourPixelsInPage, pane);

/** Runs in the page. Simulates a machine with a GPU for "webgl2", and one without WebGL for "2d". */
export function mockRendererSupport(renderer: "webgl2" | "2d") {
  const { getContext } = HTMLCanvasElement.prototype;
  HTMLCanvasElement.prototype.getContext = function (kind, options) {
    if (kind !== "webgl2") return getContext.call(this, kind, options);
    return renderer === "2d" ? null : getContext.call(this, kind, { ...options, failIfMajorPerformanceCaveat: false });
  };
  const { getParameter } = WebGL2RenderingContext.prototype;
  WebGL2RenderingContext.prototype.getParameter = function (name) {
    const value = getParameter.call(this, name);
    return typeof value === "string" ? "A graphics card" : value;
  };
}

export async function selectRenderer(page: Page, renderer: "webgl2" | "2d") {
  await page.addInitScript(mockRendererSupport, renderer);
  await page.reload();
  await waitUntilIdle(page);
}

/** Returns the bounding box of a vertex's tag, which starts just above and to the right of the vertex. */
export async function getTagBox(page: Page, text: string, pane = "current") {
  return page.locator(`[data-side="${pane}"] .tag`).getByText(text, { exact: true }).boundingBox();
}

/** Opens a file as "Open data" does. */
export function uploadFile(page: Page, file: Parameters<Locator["setInputFiles"]>[0]) {
  return page.locator("input[type=file]").first().setInputFiles(file);
}

/** Returns the name and count of each key in a legend. */
export const readLegendKeys = (scope: Pick<Page, "locator">) => scope.locator(".legend .key").allTextContents();

export async function selectDataset(page: Page, label: string) {
  await page.getByLabel("Data", { exact: true }).selectOption({ label });
  await waitUntilIdle(page);
}

export async function selectMethod(page: Page, method: string) {
  await openSettings(page);
  await page.getByLabel("Method", { exact: true }).selectOption(method);
  await waitUntilIdle(page);
}

export async function openExample(page: Page, title: string) {
  await clickButton(page, "Examples");
  await clickButton(page, title);
}

/** Returns the HTML of those `elements` that are off screen, clipped or covered, fully or partly. */
export function listObscured(elements: Locator) {
  return elements.evaluateAll((nodes) => {
    if (nodes.length === 0) return ["There is no such element."];
    const isFullyVisible = (element: Element) => {
      const { left, right, top, bottom } = element.getBoundingClientRect();
      const corners = [left + 4, right - 4].flatMap((x) => [top + 4, bottom - 4].map((y) => [x, y]));
      const isOnTop = ([x, y]: number[]) => element.contains(document.elementFromPoint(x, y));
      return right > left && corners.every(isOnTop);
    };
    return nodes.filter((element) => !isFullyVisible(element)).map((element) => element.outerHTML.slice(0, 120));
  });
}
