// The graph editor, by mouse, touch and keyboard. Expected values are closed forms.
import axe from "axe-core";
import type { BrowserContextOptions, Page } from "playwright-core";
import { expect, test } from "vitest";
import { readFingerprint, runDensify, useSite } from "./harness";
import { selectDataset, uploadFile, waitUntilIdle } from "./page";
import { decodeLink, encodeLink, openShareDialog, waitForUrlWith } from "./sharing";

const site = useSite();
const PHONE = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };

interface Pixel {
  x: number;
  y: number;
}

const pressButton = (page: Page, name: string) => page.getByRole("button", { name, exact: true }).click();
const selectTool = (page: Page, name: string) => page.getByRole("radio", { name, exact: true }).check();
const getVertex = (page: Page, name: string) => page.locator(`.vertex[data-key='"${name}"'] .disc`);
const readChange = (page: Page, name: string) => page.locator(`[data-change="${name}"]`).innerText();
const countHistoryEntries = (page: Page) => page.evaluate(() => history.length);

async function openEditor(start: string, options: BrowserContextOptions = {}) {
  const page = await site.open("", options);
  await waitUntilIdle(page);
  await pressButton(page, "Edit");
  await pressButton(page, start);
  await waitForUrlWith(page, { source: { drawn: {} } });
  return page;
}

async function getCentre(page: Page, name: string): Promise<Pixel> {
  const { x, y, width, height } = await getVertex(page, name).boundingBox();
  return { x: x + width / 2, y: y + height / 2 };
}

async function getMidpoint(page: Page, first: string, second: string): Promise<Pixel> {
  const [a, b] = [await getCentre(page, first), await getCentre(page, second)];
  return { x: (a.x + b.x) / 2, y: (a.y + b.y) / 2 };
}

const getCentres = (page: Page, names: string) => Promise.all([...names].map((name) => getCentre(page, name)));
const clickAt = (page: Page, { x, y }: Pixel) => page.mouse.click(x, y);
const tapAt = (page: Page, { x, y }: Pixel) => page.touchscreen.tap(x, y);

async function dragMouse(page: Page, start: Pixel, end: Pixel) {
  await page.mouse.move(start.x, start.y);
  await page.mouse.down();
  await page.mouse.move(end.x, end.y, { steps: 8 });
  await page.mouse.up();
}

async function dragFinger(page: Page, start: Pixel, end: Pixel) {
  const session = await page.context().newCDPSession(page);
  await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [start] });
  await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [end] });
  await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
}

async function pressKeys(page: Page, ...keys: string[]) {
  for (const key of keys) await page.keyboard.press(key);
}

async function expectMetric(page: Page, name: string, expected: number) {
  const readValue = async () => Number(await page.locator(`dd[data-figure="${name}"]`).getAttribute("data-value"));
  await expect.poll(readValue).toBeCloseTo(expected, 9);
}

async function expectDistances(page: Page, resistance: number, volume: number) {
  await expectMetric(page, "resistance", resistance);
  await expectMetric(page, "commute-time", volume * resistance);
}

async function expectAccessible(page: Page) {
  await page.evaluate(axe.source);
  const { violations } = await page.evaluate<axe.AxeResults>("axe.run()");
  const seriousViolations = violations.filter(({ impact }) => impact === "serious" || impact === "critical");
  expect(seriousViolations.map(({ id, nodes }) => `${id}: ${nodes[0].html}`)).toEqual([]);
}

test("the mouse adds, reweights and deletes, with undo and redo, and nothing else moves", async () => {
  const page = await openEditor("Path");
  await expectDistances(page, 4, 8);
  await expectMetric(page, "lambda2", 1 - Math.cos(Math.PI / 4));
  expect(await page.locator("td[data-mark]").allInnerTexts()).toEqual(["1.20", "−0.80", "1.20"]);
  expect(await page.locator('[data-formula="resistance"]').innerText()).toBe("= 1.20 + 1.20 − 2 · (−0.80) = 4");
  expect(await page.locator('[data-formula="commute-time"]').innerText()).toContain("8 · 4 = 32");
  const centres = await getCentres(page, "abcde");
  const [a, , c, , e] = centres;

  // A new vertex f closes the path into a cycle of six.
  await selectTool(page, "Draw");
  const f = { x: c.x, y: c.y + 220 };
  await dragMouse(page, a, f);
  await expectDistances(page, 4, 10);
  expect(await readChange(page, "resistance")).toBe("unchanged");
  await dragMouse(page, f, e);
  await expectDistances(page, 4 / 3, 12);
  await expectMetric(page, "lambda2", 0.5);
  expect(await readChange(page, "resistance")).toBe("▼ 2.67\nfrom 4");

  await selectTool(page, "Move");
  await clickAt(page, await getMidpoint(page, "a", "f"));
  await page.getByLabel("Weight, exact value").fill("0.2");
  await page.keyboard.press("Enter");
  await expectDistances(page, 2.4, 10.4);
  await expectAccessible(page);

  await selectTool(page, "Erase");
  await clickAt(page, c);
  await expectDistances(page, 6, 6.4);
  expect(await getCentres(page, "abde")).toEqual(centres.toSpliced(2, 1));
  await clickAt(page, await getMidpoint(page, "e", "f"));
  await page.getByText("No path joins the two").waitFor();
  expect(await page.locator('dd[data-figure="resistance"]').innerText()).toBe("∞");
  await clickAt(page, a);
  await page.getByText("Use Pin to choose").waitFor();

  for (let step = 0; step < 6; step++) await pressButton(page, "Undo");
  await expectDistances(page, 4, 8);
  expect(await getCentres(page, "abcde")).toEqual(centres);
  await pressButton(page, "Redo");
  await page.keyboard.press("Control+Shift+Z");
  await expectDistances(page, 4 / 3, 12);
  await selectTool(page, "Pin");
  await clickAt(page, a);
  await clickAt(page, centres[3]);
  await expectDistances(page, 1.5, 12);
});

test("a drag of a vertex or of a weight is one run and one history entry", async () => {
  const page = await openEditor("Barbell");
  await waitForUrlWith(page, { fingerprint: expect.any(String) });
  const runs = await page.evaluateHandle(() => {
    const { postMessage } = Worker.prototype;
    const runs = { count: 0 };
    Worker.prototype.postMessage = function (...args) {
      if (args[0].method === "runPipeline") runs.count++;
      postMessage.apply(this, args);
    };
    return runs;
  });
  const entryCount = await countHistoryEntries(page);
  const [a, ...others] = await getCentres(page, "abcdefgh");
  await dragMouse(page, a, { x: a.x + 20, y: a.y + 60 });
  await expect.poll(() => countHistoryEntries(page)).toBe(entryCount + 1);
  expect((await getCentre(page, "a")).y).toBeCloseTo(a.y + 60, -0.5);
  expect(await getCentres(page, "bcdefgh")).toEqual(others);

  await clickAt(page, await getMidpoint(page, "d", "e"));
  const { x, y, width, height } = await page.getByRole("slider", { name: "Weight" }).boundingBox();
  await page.mouse.move(x + width / 2, y + height / 2);
  await page.mouse.down();
  await page.mouse.move(x + width, y + height / 2, { steps: 8 });
  await expectDistances(page, 1.01, 224);
  await page.mouse.up();
  const edges = expect.arrayContaining([[3, 4, 100]]);
  await waitForUrlWith(page, { source: { drawn: { edges } }, fingerprint: expect.any(String) });
  expect(await countHistoryEntries(page)).toBe(entryCount + 2);
  expect(await runs.jsonValue()).toEqual({ count: 2 });
  await page.goBack();
  await expectDistances(page, 2, 26);
});

test("touch draws on a blank sheet, which shows no error until the editor closes", async () => {
  const page = await openEditor("Blank sheet", { ...PHONE, colorScheme: "dark" });
  await page.reload();
  await page.getByText("λ₂ needs an edge").waitFor();
  await pressButton(page, "Close Edit");
  await page.getByText("The drawn graph has no edges").waitFor();
  await pressButton(page, "Edit");
  await selectTool(page, "Draw");
  await page.locator(".sheet").scrollIntoViewIfNeeded();
  const { x, y } = await page.locator(".sheet").boundingBox();
  const [a, b, c] = [80, 180, 280].map((offset) => ({ x: x + offset, y: y + (offset === 180 ? 50 : 150) }));
  for (const pixel of [a, b, c]) await tapAt(page, pixel);
  await waitForUrlWith(page, { source: { drawn: { vertices: [{}, {}, {}] } } });
  expect(await page.getByRole("alert").count()).toBe(0);

  await tapAt(page, a);
  await tapAt(page, b);
  await dragFinger(page, b, c);
  await selectTool(page, "Pin");
  await tapAt(page, await getCentre(page, "a"));
  await tapAt(page, await getCentre(page, "c"));
  await expectDistances(page, 2, 4);
  await selectTool(page, "Move");
  const before = await getCentre(page, "b");
  await dragFinger(page, before, { x: before.x + 40, y: before.y + 30 });
  await expect.poll(async () => (await getCentre(page, "b")).y).toBeCloseTo(before.y + 30, -0.5);
  await expectAccessible(page);
});

test("the keyboard alone makes every kind of edit, and retains the focus", async () => {
  const page = await openEditor("Path");
  const readFocus = () => page.evaluate(() => document.activeElement.getAttribute("aria-label"));
  await page.getByRole("button", { name: "Redo" }).focus();
  await pressKeys(page, "Tab");
  expect(await readFocus()).toBe("vertex a, pinned");
  await pressKeys(page, "e", "ArrowLeft", "e");
  await expectDistances(page, 0.8, 10);
  await pressKeys(page, "ArrowUp");
  expect(await readFocus()).toBe("edge a–e, weight 1");
  await pressKeys(page, "+");
  await expectDistances(page, 4 / 9, 12);
  await pressKeys(page, "Delete");
  await expectDistances(page, 4, 8);
  expect(await readFocus()).toBe("vertex e, pinned");
  await pressKeys(page, "-");
  await expectDistances(page, 5, 7);

  await pressKeys(page, "n");
  expect(await readFocus()).toBe("vertex f");
  const before = await getCentre(page, "f");
  await pressKeys(page, "Shift+ArrowLeft");
  expect((await getCentre(page, "f")).x).toBeLessThan(before.x);
  await pressKeys(page, "Control+z");
  expect(await getCentre(page, "f")).toEqual(before);
  await pressKeys(page, "Delete", "p", "ArrowLeft", "p");
  await expectDistances(page, 2, 7);
  expect(await page.locator(".editor [role=status]").innerText()).toContain("Pinned e and d. Resistance 2,");
  await expectAccessible(page);
});

test("the matrices fit their space up to 12 vertices, and passing that limit moves nothing", async () => {
  const page = await openEditor("Lollipop", { viewport: { width: 1280, height: 720 } });
  const centres = await getCentres(page, "ai");
  const matrices = page.getByRole("group", { name: "Matrices" });
  await page.getByRole("button", { name: "vertex i" }).focus();
  for (let step = 0; step < 3; step++) await pressKeys(page, "n", "e", "ArrowLeft", "e", "ArrowRight");
  await expectDistances(page, 4.4, 34);
  expect(await matrices.locator("th[scope=row]").count()).toBe(3 * 12);
  const getOverflow = (box: Element) => [box.scrollWidth - box.clientWidth, box.scrollHeight - box.clientHeight];
  expect(await matrices.evaluate(getOverflow)).toEqual([0, 0]);
  await pressKeys(page, "n");
  await matrices.getByText("shown for 1 to 12 vertices").waitFor();
  expect(await getCentres(page, "ai")).toEqual(centres);
});

test("the suggested edge lowers λ₂, which is that of the distances panel", async () => {
  const page = await openEditor("An edge that lowers λ₂");
  await expectMetric(page, "lambda2", 0.25);
  await clickAt(page, await getMidpoint(page, "a", "b"));
  await expectDistances(page, 8 / 3, 16);
  expect(await readChange(page, "lambda2")).toMatch(/^▼ .*\nfrom 0.25$/);
  const gap = await page.locator('dd[data-figure="lambda2"]').innerText();
  await pressButton(page, "Distances");
  await page.getByRole("radio", { name: "Spectrum" }).check();
  await waitUntilIdle(page);
  expect(await page.getByRole("row", { name: "Spectral gap" }).getByRole("cell").first().innerText()).toBe(gap);
});

test("an edited graph travels in a link, and replays in the command", async () => {
  const page = await openEditor("Lollipop");
  await selectTool(page, "Draw");
  await dragMouse(page, await getCentre(page, "e"), await getCentre(page, "i"));
  await expectDistances(page, 1.2, 30);
  const edges = expect.arrayContaining([[4, 8, 1]]);
  const link = await waitForUrlWith(page, { source: { drawn: { edges } }, fingerprint: expect.any(String) });

  const recipient = await site.open(link);
  await expectDistances(recipient, 1.2, 30);
  await recipient.getByText("Reproduced exactly").waitFor();
  expect(await getCentres(recipient, "ai")).toEqual(await getCentres(page, "ai"));
  await pressButton(recipient, "Walk on it");
  await recipient.getByRole("row", { name: /^Exact mean .* 36$/ }).waitFor();
  await pressButton(recipient, "Edit");
  await pressButton(recipient, "Densify it");
  await waitUntilIdle(recipient);
  expect(await readFingerprint(recipient)).toBe(decodeLink(link).fingerprint);
  await pressButton(recipient, "Edit");
  await recipient.getByRole("button", { name: /Seeds$/ }).click();
  await recipient.locator(".editor").waitFor({ state: "detached" });

  const invalid = decodeLink(link);
  invalid.source.drawn.edges[2][2] = -1;
  await (await site.open(encodeLink(invalid))).getByText("In edges[2] of the drawn graph, the weight").waitFor();
  expect(runDensify("replay", link)).toContain("Reproduced exactly");
});

test("the graph on screen is copied with its names, and undo and Back return to it", async () => {
  const page = await site.open();
  await waitUntilIdle(page);
  await pressButton(page, "Edit");
  expect(await page.getByRole("button", { name: "Edit the graph on screen" }).isDisabled()).toBe(true);
  await expectAccessible(page);
  await selectDataset(page, "Toy graph");
  await waitForUrlWith(page, { source: { builtIn: "toy" } });
  for (const goBack of [() => pressButton(page, "Undo"), () => page.goBack()]) {
    await pressButton(page, "Edit the graph on screen");
    await waitForUrlWith(page, { source: { drawn: {} } });
    expect((await page.locator(".vertex text").allTextContents()).join(" ")).toBe("a0 a1 a2 a3 b0 b1 b2 b3");
    expect((await getCentre(page, "a1")).y).toBeLessThan((await getCentre(page, "a3")).y);
    await goBack();
    await waitForUrlWith(page, { source: { builtIn: "toy" } });
    await waitUntilIdle(page);
  }
});

test("a copy of the user's file stays out of the URL, and its names stay text", async () => {
  const page = await site.open();
  await waitUntilIdle(page);
  const fingerprint = await readFingerprint(page);
  const buffer = Buffer.from("source,target\n<b>Ann,Bob\nBob,Cy\nCy,Di\n");
  await uploadFile(page, { name: "friends.csv", mimeType: "text/csv", buffer });
  await readFingerprint(page, fingerprint);
  await expect.poll(() => new URL(page.url()).hash).toBe("");
  const entryCount = await countHistoryEntries(page);
  await pressButton(page, "Edit");
  await pressButton(page, "Edit the graph on screen");
  await page.getByRole("button", { name: "vertex <b>Ann" }).waitFor();
  await expect.poll(() => countHistoryEntries(page)).toBe(entryCount + 1);
  expect(new URL(page.url()).hash).toBe("");
  const dialog = await openShareDialog(page);
  expect(await dialog.getByLabel("Put my data in the link").isChecked()).toBe(false);
  await page.keyboard.press("Escape");
  await pressButton(page, "Undo");
  await page.getByRole("option", { name: "friends.csv", selected: true }).waitFor({ state: "attached" });
});
