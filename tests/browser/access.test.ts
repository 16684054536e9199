// Screen readers, keyboards and phones.
import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { readFingerprint, useSite } from "./harness";
import { clickButton, getTagBox, openSettings, selectDataset, waitUntilIdle } from "./page";
import { waitForUrlWith } from "./sharing";

const site = useSite();
const PHONE = { viewport: { width: 390, height: 844 }, hasTouch: true, isMobile: true };

async function expectAccessible(page: Page, viewName: string) {
  await waitUntilIdle(page);
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
  const seriousViolations = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(
    seriousViolations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`),
    viewName,
  ).toEqual([]);
}

/** Opens each view in turn and calls `checkView` on it. */
async function visitViews(page: Page, checkView: (page: Page, viewName: string) => Promise<void>) {
  await checkView(page, "initial view");
  await openSettings(page);
  await page.getByText("Advanced").click();
  await clickButton(page, "Figures");
  await checkView(page, "settings and figures");
  for (const button of await page.getByRole("group", { name: "Views" }).getByRole("button").all()) {
    await button.click();
    await checkView(page, await button.innerText());
    await button.click();
  }
  await clickButton(page, /^Distances$/);
  for (const chart of ["Collapse", "Spectrum", "Neighbours"]) {
    await page.getByRole("radio", { name: chart }).check();
    await checkView(page, chart);
  }
  await clickButton(page, /^Distances$/);
  for (const key of ["e", "Enter"]) {
    await page.getByRole("application").press(key);
    await checkView(page, `selection by ${key}`);
  }
  await clickButton(page, /^Diffusion$/);
  await clickButton(page, "Equation");
  await checkView(page, "diffusion");
  for (const name of ["Export", "Share", "Examples"]) {
    await clickButton(page, name);
    await checkView(page, name);
    await page.keyboard.press("Escape");
  }
}

test.each(["light", "dark"] as const)("axe-core finds nothing serious in any view (%s)", async (colorScheme) => {
  await visitViews(await site.open("", { colorScheme, reducedMotion: "reduce" }), expectAccessible);
});

test("no view is wider than a phone", async () => {
  await visitViews(await site.open("", { ...PHONE, reducedMotion: "reduce" }), async (page, viewName) => {
    await waitUntilIdle(page);
    expect(await page.evaluate(() => document.documentElement.scrollWidth), viewName).toBe(390);
  });
});

test("a tap selects and a pinch zooms", async () => {
  const page = await site.open("", PHONE);
  await selectDataset(page, "Toy graph");
  await page.evaluate(() => scrollTo(0, 0));
  const measureTagDistance = async () => (await getTagBox(page, "b0")).x - (await getTagBox(page, "a0")).x;
  const { x, y } = await getTagBox(page, "a0");
  const initialDistance = await measureTagDistance();
  await page.touchscreen.tap(x - 12, y + 24);
  await expect.poll(() => page.getByRole("region", { name: "Point" }).innerText()).toContain("a0");

  const { y: top } = await page.getByRole("application").boundingBox();
  const devtools = await page.context().newCDPSession(page);
  const createTouchPoints = (gap: number) => [195 - gap, 195 + gap].map((x) => ({ x, y: top + 100 }));
  await devtools.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: createTouchPoints(40) });
  await devtools.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: createTouchPoints(80) });
  await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  await waitForUrlWith(page, { view: { camera: { zoom: expect.closeTo(2) } } });
  // A tag moves to whichever side of its point has free space, so the tags give the zoom only roughly.
  await expect.poll(measureTagDistance).toBeGreaterThan(1.7 * initialDistance);
});

test("Tab reaches every control, and a new result is announced", async () => {
  const page = await site.open();
  const initialFingerprint = await readFingerprint(page);
  await openSettings(page);
  await waitUntilIdle(page);
  const controls = page
    .locator("button, select, summary, input:not([type=radio]), :checked[type=radio]")
    .filter({ visible: true });
  const controlCount = await controls.count();
  await page.evaluate(() =>
    addEventListener("focusin", ({ target }) => ((target as HTMLElement).dataset.visited = "")),
  );
  for (let index = 0; index < controlCount + 5; index++) await page.keyboard.press("Tab");
  expect(await controls.and(page.locator(":not([data-visited])")).allInnerTexts()).toEqual([]);

  await page.getByRole("slider", { name: "Points" }).press("ArrowLeft");
  await readFingerprint(page, initialFingerprint);
  await page
    .getByRole("status")
    .getByText(/700 points in 2 clusters.*The clusters/)
    .waitFor({ state: "attached" });
});
