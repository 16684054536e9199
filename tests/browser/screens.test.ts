// Laptops, projectors, phones and frames: the visibility of elements, and touch and wheel input.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { readFingerprint, useSite } from "./harness";
import { clickButton, listObscured, openExample, selectDataset, waitUntilIdle } from "./page";
import { createMoonsLink, decodeLink, getOverlapSlider, openShareDialog, serveEmbeddingPage } from "./sharing";

const site = useSite();
const PHONE = { viewport: { width: 360, height: 640 }, hasTouch: true, isMobile: true };

/** Dispatches a touch gesture. Each of `frames` lists the position of every finger. */
async function dispatchGesture(page: Page, ...frames: [x: number, y: number][][]) {
  const devtools = await page.context().newCDPSession(page);
  let fingerCount = 0;
  for (const fingers of frames) {
    const touchPoints = fingers.map(([x, y], id) => ({ x, y, id }));
    await devtools.send("Input.dispatchTouchEvent", {
      type: fingers.length > fingerCount ? "touchStart" : "touchMove",
      touchPoints,
    });
    await page.evaluate(() => new Promise(requestAnimationFrame));
    fingerCount = fingers.length;
  }
  await devtools.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

test.each([
  [1280, 800],
  [1000, 800],
  [960, 540],
])("at %i × %i the steps take one row, and the legend and the metrics are visible", async (width, height) => {
  const page = await site.open("", { viewport: { width, height } });
  await waitUntilIdle(page);
  expect((await page.getByRole("navigation").boundingBox()).height).toBeLessThan(50);
  expect(await listObscured(page.locator("nav button, .legend .key, .commute-scores, .verdict"))).toEqual([]);
  if (width >= 1280) expect(await listObscured(page.locator(".steps span")), "the steps' names").toEqual([]);
  await clickButton(page, /^Distances$/);
  expect(await listObscured(page.locator("nav button, .legend .key, .commute-scores"))).toEqual([]);
});

test("side by side beside a panel, nothing covers a title or a key", async () => {
  const page = await site.open("", { viewport: { width: 1280, height: 800 } });
  await clickButton(page, "Side by side");
  await page.getByLabel("Compare with", { exact: true }).selectOption("anchor");
  await clickButton(page, /^Distances$/);
  expect(
    await listObscured(page.locator(".pane-title :is(strong, select, .score), .legend .key, .commute-scores")),
  ).toEqual([]);
});

test("on a small phone the picture stays visible with the slider and with the inspector", async () => {
  const page = await site.open("", PHONE);
  await waitUntilIdle(page);
  expect(await page.evaluate(() => document.documentElement.scrollWidth)).toBe(360);
  await page.getByRole("application").press("Enter");
  await waitUntilIdle(page);
  expect(await listObscured(page.locator(".pane, .card h2, .portrait"))).toEqual([]);
  await getOverlapSlider(page).focus();
  expect(await listObscured(page.locator(".pane").or(getOverlapSlider(page)))).toEqual([]);
});

test("on a small phone a dozen clusters leave space under the picture", async () => {
  const page = await site.open("", PHONE);
  await selectDataset(page, "College football");
  expect((await page.locator(".viewer").boundingBox()).height).toBeLessThan(0.55 * PHONE.viewport.height);
});

test("in a narrow window with a mouse the tools are above the picture", async () => {
  const page = await site.open("", { viewport: PHONE.viewport });
  await waitUntilIdle(page);
  const tools = await page.locator(".tools").boundingBox();
  expect(tools.y + tools.height).toBeLessThanOrEqual((await page.getByRole("application").boundingBox()).y);
  expect(await listObscured(page.locator(".tools button"))).toEqual([]);
});

test("taps select edges as well as points", async () => {
  const page = await site.open("", PHONE);
  await waitUntilIdle(page);
  const kinds = new Set<string>();
  for (let offset = 0; offset < 40 && kinds.size < 2; offset++) {
    const picture = page.getByRole("application");
    const { width, height } = await picture.boundingBox();
    await picture.tap({ position: { x: 0.2 * width + offset, y: 0.25 * height } });
    for (const title of await page.locator(".card h2").allInnerTexts()) kinds.add(title);
    await picture.press("Escape");
  }
  expect(kinds).toEqual(new Set(["Point", "Edge"]));
});

test.each(["Add points", "Erase points"])("with %s, a pinch zooms and edits nothing, and a tap edits", async (tool) => {
  const page = await site.open("", PHONE);
  const initialFingerprint = await readFingerprint(page);
  await clickButton(page, tool);
  const { y: top, height } = await page.getByRole("application").boundingBox();
  const y = top + 0.25 * height;
  // The first finger slides a little before the second comes down.
  await dispatchGesture(
    page,
    [[110, y]],
    [[80, y]],
    [
      [80, y],
      [180, y],
    ],
    [
      [40, y],
      [220, y],
    ],
  );
  await waitUntilIdle(page);
  const link = await (await openShareDialog(page)).getByRole("textbox", { name: "Link" }).inputValue();
  expect(decodeLink(link)).toMatchObject({
    fingerprint: initialFingerprint,
    source: { generated: { added: [], erased: [] } },
  });
  expect(decodeLink(link).view.camera.zoom).toBeGreaterThan(1.5);
  await page.keyboard.press("Escape");
  await dispatchGesture(page, [[130, y]]);
  expect(await readFingerprint(page, initialFingerprint)).not.toBe(initialFingerprint);
});

async function openEmbed(options: object, view = {}) {
  const url = site.getUrl() + createMoonsLink({ generated: { n: 200 }, view: { embed: ["d", "k"], ...view } });
  const host = await site.open(
    await serveEmbeddingPage(`<iframe src="${url}" width="100%" height="540" style="border: 0"></iframe>`),
    options,
  );
  await readFingerprint(host.frameLocator("iframe"));
  const frame = host.frames()[1];
  await waitUntilIdle(frame);
  return { host, frame };
}

test("a narrow embed has no overlapping elements, and a finger scrolls the page around it", async () => {
  const { host, frame } = await openEmbed(PHONE);
  expect(await listObscured(frame.locator(".pane, .key, .slider, a"))).toEqual([]);
  await dispatchGesture(host, [[180, 200]], [[180, 160]], [[180, 100]], [[180, 60]]);
  await expect.poll(() => host.evaluate(() => scrollY)).toBeGreaterThan(50);

  const fullEmbed = await openEmbed(PHONE, { embed: ["d", "k", "steps", "figures"], comparison: { kind: "before" } });
  for (const locator of await fullEmbed.frame.locator(".score, .key, .caption, .figures table, .slider").all()) {
    await locator.evaluate((element) => element.scrollIntoView({ block: "center" }));
    expect(await listObscured(locator)).toEqual([]);
  }
});

test("over an embed the wheel scrolls the page around it, and zooms with Control", async () => {
  const { host, frame } = await openEmbed({});
  const readZoom = async () => {
    await frame.getByRole("link").focus();
    return decodeLink(await frame.getByRole("link").getAttribute("href")).view.camera.zoom;
  };
  await host.mouse.move(600, 300);
  await host.mouse.wheel(0, 100);
  await expect.poll(() => host.evaluate(() => scrollY)).toBeGreaterThan(0);
  expect(await readZoom()).toBe(1);
  await frame.getByRole("application").dispatchEvent("wheel", { deltaY: -50, ctrlKey: true });
  await frame.getByRole("link").blur();
  expect(await readZoom()).toBeGreaterThan(1);
});

test("the focus goes back when a panel, an inspector or a tour closes", async () => {
  const page = await site.open();
  const readFocusedName = () =>
    page.evaluate(() => document.activeElement.ariaLabel ?? document.activeElement.textContent);
  await clickButton(page, /^Clusters$/);
  await clickButton(page, "Close Clusters");
  expect(await readFocusedName()).toBe("Clusters");
  await page.getByRole("application").press("Enter");
  await clickButton(page, "Close Point");
  expect(await readFocusedName()).toBe("The graph");
  await openExample(page, "Two grids");
  await clickButton(page, "Close the tour");
  expect(await readFocusedName()).toMatch(/^(The graph|Tours and examples)$/);
});
