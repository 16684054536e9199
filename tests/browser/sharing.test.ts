// Links, history, experiment files and embedding.
import { appendFileSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import axe from "axe-core";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { createTemporaryDirectory, PROJECT_ROOT, readFingerprint, runDensify, useSite } from "./harness";
import {
  clickButton,
  countColourPixels,
  openExample,
  openSettings,
  pauseWorkers,
  readLegendKeys,
  uploadFile,
  waitUntilIdle,
} from "./page";
import {
  createMoonsLink,
  decodeLink,
  downloadFile,
  dropFile,
  encodeLink,
  getOverlapSlider,
  openShareDialog,
  readExperimentFixture,
  serveEmbeddingPage,
  TREES_CSV,
  waitForUrlWith,
} from "./sharing";

const site = useSite();
const readNotice = (page: Page) => page.locator(".notice").innerText();
const replayNatively = (experiment: string) => JSON.parse(runDensify("replay", experiment, "--json"));
const expectFingerprint = (page: Page, expected: string) => expect.poll(() => readFingerprint(page)).toBe(expected);

/** Waits until the URL records the displayed result, and returns it. */
async function waitForCurrentUrl(page: Page) {
  await waitUntilIdle(page);
  return waitForUrlWith(page, { fingerprint: await readFingerprint(page) });
}

test("the URL is a short link that gives the same result and view in another tab and in the command", async () => {
  const page = await site.open();
  const initialFingerprint = await readFingerprint(page);
  await getOverlapSlider(page).fill("-7");
  const changedFingerprint = await readFingerprint(page, initialFingerprint);
  await page.getByRole("navigation").getByRole("button", { name: "Seeds" }).click();
  await page.getByRole("button", { name: "Zoom in" }).click();
  await waitUntilIdle(page);
  const link = await (await openShareDialog(page)).getByRole("textbox", { name: "Link" }).inputValue();
  await expect.poll(() => page.url()).toBe(link);
  expect(link.length).toBeLessThan(300);
  expect(replayNatively(link)).toMatchObject({ matches: true, fingerprint: changedFingerprint });

  const otherPage = await site.open(link);
  expect(await readFingerprint(otherPage)).toBe(changedFingerprint);
  expect(await readNotice(otherPage)).toContain("Reproduced exactly");
  expect(await otherPage.locator('[aria-current="step"]').innerText()).toContain("Seeds");
  await getOverlapSlider(otherPage).fill("-2");
  await expect.poll(() => otherPage.locator(".notice").count()).toBe(0);
});

test("Back and Forward take a whole drag, another setting and an upload as one step each", async () => {
  const page = await site.open();
  const fingerprints = [await readFingerprint(page)];
  await waitForCurrentUrl(page);
  const historyLength = await page.evaluate(() => history.length);

  const { x, y, width, height } = await getOverlapSlider(page).boundingBox();
  await page.mouse.move(x + width * 0.5, y + height / 2);
  await page.mouse.down();
  for (const fraction of [0.6, 0.7, 0.8]) {
    await page.mouse.move(x + width * fraction, y + height / 2, { steps: 4 });
    await waitForCurrentUrl(page);
  }
  await page.mouse.up();
  fingerprints.push(await readFingerprint(page));

  await openSettings(page);
  await page.getByRole("button", { name: "Draw another sample" }).click();
  fingerprints.push(await readFingerprint(page, fingerprints[1]));
  await waitForCurrentUrl(page);
  await dropFile(page, "trees.csv", TREES_CSV);
  fingerprints.push(await readFingerprint(page, fingerprints[2]));
  await expect.poll(() => page.url()).toBe(site.getUrl());
  expect(await page.evaluate(() => history.length)).toBe(historyLength + 3);

  for (const index of [2, 1, 0]) {
    await page.goBack();
    await expectFingerprint(page, fingerprints[index]);
  }
  for (const index of [1, 2, 3]) {
    await page.goForward();
    await expectFingerprint(page, fingerprints[index]);
  }
  expect(await page.evaluate(() => history.length)).toBe(historyLength + 3);

  await page.reload();
  expect(await readNotice(page)).toContain("Files are not stored");
});

test("uploaded data enters a link only on request, with a warning, and never the page's URL", async () => {
  const page = await site.open();
  const moonsFingerprint = await readFingerprint(page);
  await dropFile(page, "trees.csv", TREES_CSV);
  const treesFingerprint = await readFingerprint(page, moonsFingerprint);
  const dialog = await openShareDialog(page);
  expect(await dialog.getByRole("textbox").count()).toBe(0);

  await dialog.getByLabel("Put my data in the link").check();
  const link = await dialog.getByRole("textbox", { name: "Link" }).inputValue();
  expect(await dialog.innerText()).toContain("This link contains all of trees.csv");
  await expect.poll(() => page.url()).toBe(site.getUrl());
  expect(JSON.stringify(await page.evaluate(() => history.state))).toMatch(/^{"key":[\d.e-]+}$/);

  await page.evaluate(axe.source);
  expect(await page.evaluate("axe.run('dialog').then((report) => report.violations)")).toEqual([]);
  expect(await readFingerprint(await site.open(link))).toBe(treesFingerprint);
});

test("data too large for a link goes in a file, which reopens by dropping it", async () => {
  const page = await site.open();
  const moonsFingerprint = await readFingerprint(page);
  const rows = Array.from(
    { length: 3000 },
    (_, index) => `${Math.sin(index * index) + (index % 2) * 5},${Math.cos(index ** 3)}`,
  );
  await dropFile(page, "large.csv", `x,y\n${rows.join("\n")}`);
  const largeFingerprint = await readFingerprint(page, moonsFingerprint);
  const dialog = await openShareDialog(page);
  await dialog.getByLabel("Put my data in the link").check();
  expect(await dialog.locator(".error").innerText()).toContain("too large for a link");
  const file = await downloadFile(page, "Experiment file");
  expect(replayNatively(file)).toMatchObject({ matches: true, fingerprint: largeFingerprint });

  const otherPage = await site.open();
  await readFingerprint(otherPage);
  await dropFile(otherPage, "renamed.txt", readFileSync(file, "utf8"));
  expect(await readFingerprint(otherPage, moonsFingerprint)).toBe(largeFingerprint);
  expect(await readNotice(otherPage)).toContain("Reproduced exactly");
});

test.each(["moons", "paper", "karate", "table"])("the fixture link %s is reproduced", async (name) => {
  const page = await site.open(
    readFileSync(join(PROJECT_ROOT, `tests/fixtures/experiments/0.3.0/${name}.link`), "utf8"),
  );
  expect(await readFingerprint(page)).toBe(readExperimentFixture(name).fingerprint);
  expect(await readNotice(page)).toContain("Reproduced exactly");
});

test("a link of 0.2.0 opens with its view, and says that the method has changed", async () => {
  const page = await site.open(
    readFileSync(join(PROJECT_ROOT, "tests/fixtures/experiments/0.2.0/karate.link"), "utf8"),
  );
  expect(await readFingerprint(page)).toBe(readExperimentFixture("karate").fingerprint);
  expect(await readNotice(page)).toContain("The method has changed since version 0.2.0");
  expect(await page.locator(".steps [aria-current]").innerText()).toContain("Seeds");
});

test("a mismatch names the version that made the link, and the link is left unchanged", async () => {
  const link = encodeLink({ ...readExperimentFixture("moons"), version: "0.0.7", fingerprint: "0123456789abcdef" });
  const page = await site.open(link);
  expect(await readNotice(page)).toMatch(/does not match.*0123456789abcdef.*version 0\.0\.7/);
  await page.reload();
  expect(await readNotice(page)).toContain("does not match");
});

const MOONS = readExperimentFixture("moons");
test.each([
  ["cut off", encodeLink(MOONS).slice(0, -15)],
  ["damaged", encodeLink(MOONS).replace(/\.(.)(.)/, ".$1$1$2")],
  ["format 4", encodeLink(MOONS).replace("#v3", "#v4")],
  ["unknown field `gamma`", encodeLink({ ...MOONS, parameters: { ...MOONS.parameters, gamma: 1 } })],
  ["oracle must be between", encodeLink({ ...MOONS, parameters: { ...MOONS.parameters, oracle: 7 } })],
  ["unknown panel, “<b>”", encodeLink({ ...MOONS, view: { ...MOONS.view, panel: "<b>" } })],
  ["unknown control, “toString”", encodeLink({ ...MOONS, view: { ...MOONS.view, embed: ["toString"] } })],
  ["inflated size exceeds the maximum", encodeLink({ ...MOONS, version: " ".repeat(5e6) })],
])("an invalid link reports: %s", async (cause, link) => {
  const page = await site.open(link);
  await readFingerprint(page);
  expect(await readNotice(page)).toContain(cause);
  expect(await readNotice(page)).toContain("The opening example is shown instead");
  expect(new URL(page.url()).hash).toBe(link);
});

test("a link to a very long run needs confirmation", async () => {
  const generated = { ...MOONS.source.generated, n: 1e6 };
  const page = await site.open(
    encodeLink({ ...MOONS, source: { generated }, parameters: { ...MOONS.parameters, k: 30 } }),
  );
  expect(await page.getByRole("dialog").innerText()).toContain("1,000,000 points");
  await page.getByRole("button", { name: "Not now" }).click();
  const exampleFingerprint = await readFingerprint(page);
  await pauseWorkers(page);
  await page.getByRole("button", { name: "Run it" }).click();
  await openSettings(page);
  await expect.poll(() => page.getByRole("spinbutton", { name: /^Points/ }).inputValue()).toBe("1000000");
  await page.getByRole("button", { name: "Cancel" }).click();
  expect(await readFingerprint(page)).toBe(exampleFingerprint);
});

test("the embed code shows the canvas and the selected controls in another site, and adds nothing to its history", async () => {
  const page = await site.open();
  const initialFingerprint = await readFingerprint(page);
  const dialog = await openShareDialog(page);
  await dialog.getByRole("checkbox", { name: "Neighbours" }).uncheck();
  await dialog.getByRole("checkbox", { name: "Oracle share" }).check();
  const embedHtml = await dialog.getByRole("textbox", { name: "Code" }).inputValue();
  const host = await site.open(await serveEmbeddingPage(embedHtml));
  const frame = host.frameLocator("iframe");
  expect(await readFingerprint(frame)).toBe(initialFingerprint);
  expect(await frame.getByRole("slider").count()).toBe(2);
  expect(await frame.getByRole("slider", { name: "Oracle share" }).isVisible()).toBe(true);
  expect(await frame.getByRole("button", { name: "Share" }).count()).toBe(0);
  expect((await frame.locator(".surface canvas").boundingBox()).height).toBeGreaterThan(300);

  const historyLength = await host.evaluate(() => history.length);
  await getOverlapSlider(frame).fill("-8");
  const changedFingerprint = await readFingerprint(frame, initialFingerprint);
  const [fullPage] = await Promise.all([host.waitForEvent("popup"), frame.getByRole("link").click()]);
  expect(await readFingerprint(fullPage)).toBe(changedFingerprint);
  expect(await fullPage.getByRole("button", { name: "Share" }).count()).toBe(1);
  expect(await host.evaluate(() => history.length)).toBe(historyLength);
});

test.each([
  ["Two grids", "Unit flow"],
  ["Cheeger cut", "Sweep cut"],
])("an embed of %s draws what the sender saw", async (title, key) => {
  const page = await site.open();
  await openExample(page, title);
  const keys = await readLegendKeys(page);
  expect(keys.join()).toContain(key);
  const embedHtml = await (await openShareDialog(page)).getByRole("textbox", { name: "Code" }).inputValue();
  const host = await site.open(await serveEmbeddingPage(embedHtml));
  await expect.poll(() => readLegendKeys(host.frameLocator("iframe"))).toEqual(keys);
});

test("a link gives the sender's canvas, in whatever order a selection and the spectrum were opened", async () => {
  const page = await site.open(createMoonsLink({ generated: { n: 100 }, view: { chart: "spectrum" } }));
  await waitUntilIdle(page);
  await page.getByRole("application").press("Enter");
  await waitUntilIdle(page);
  await clickButton(page, /^Distances$/);
  const otherPage = await site.open(await waitForUrlWith(page, { view: { panel: "distances" } }));
  await waitUntilIdle(otherPage);
  expect(await otherPage.locator(".legend").innerText()).toBe(await page.locator(".legend").innerText());
  expect(await countColourPixels(otherPage)).toEqual(await countColourPixels(page));
  await clickButton(otherPage, "Close Point");
  expect(await otherPage.locator(".legend").innerText()).toContain("Fiedler vector");
});

test("a link shows the iterate at which the diffusion was paused", async () => {
  const page = await site.open();
  await openExample(page, "A few seeds");
  await page.getByRole("slider", { name: "Iterate" }).fill("2");
  const otherPage = await site.open(await waitForUrlWith(page, { view: { iterate: 2 } }));
  await Promise.all([waitUntilIdle(page), waitUntilIdle(otherPage)]);
  expect(await otherPage.locator(".player .hint").innerText()).toMatch(/^Frame 2 of/);
  expect(await otherPage.locator(".legend").innerText()).toBe(await page.locator(".legend").innerText());
});

test("Share says when there is no finished result", async () => {
  const page = await site.open();
  await waitUntilIdle(page);
  const resumeWorkers = await pauseWorkers(page);
  await getOverlapSlider(page).fill("-7");
  const dialog = await openShareDialog(page);
  const readLink = () => dialog.getByRole("textbox", { name: "Link" }).inputValue();
  expect(await dialog.innerText()).toContain("The run has not finished");
  expect(decodeLink(await readLink()).fingerprint).toBeUndefined();
  await resumeWorkers();
  expect(await dialog.innerText()).not.toContain("not finished");
  expect(decodeLink(await readLink()).fingerprint).toBe(await readFingerprint(page));
});

test("a long link comes with a warning, and opens after a mail program has wrapped it", async () => {
  const page = await site.open();
  const moonsFingerprint = await readFingerprint(page);
  const dialog = await openShareDialog(page);
  expect(await dialog.innerText()).not.toContain("may cut it");
  const rows = Array.from({ length: 200 }, (_, index) => `${Math.sin(index * index)},${Math.cos(index ** 3)}`);
  await dropFile(page, "waves.csv", `x,y\n${rows.join("\n")}`);
  const wavesFingerprint = await readFingerprint(page, moonsFingerprint);
  await dialog.getByLabel("Put my data in the link").check();
  const link = await dialog.getByRole("textbox", { name: "Link" }).inputValue();
  expect(await dialog.innerText()).toMatch(/mail programs may cut it.*experiment file/);
  expect(await readFingerprint(await site.open(link.replace(/.{72}/g, "$& \n> ")))).toBe(wavesFingerprint);
});

// LARGE_MB=420 makes the file exceed a browser's maximum string length.
test("a large file is saved and reopened intact, as an experiment file and as a page", async () => {
  const megabytes = Number(process.env.LARGE_MB ?? 7);
  const tablePath = join(createTemporaryDirectory(), "notes.csv");
  writeFileSync(tablePath, "x,y,note\n");
  for (let row = 0; row < 10 * megabytes; row++) {
    appendFileSync(
      tablePath,
      `${Math.sin(row * row)},${Math.cos(row ** 3)},${`note ${row}`.padEnd(100_000, " and more")}\n`,
    );
  }
  const page = await site.open();
  const moonsFingerprint = await readFingerprint(page);
  await uploadFile(page, tablePath);
  const notesFingerprint = await readFingerprint(page, moonsFingerprint);
  await openShareDialog(page);
  const file = await downloadFile(page, "Experiment file");
  const savedPagePath = await downloadFile(page, "Save as a page");

  await page.reload();
  await readFingerprint(page, notesFingerprint);
  await uploadFile(page, file);
  expect(await readFingerprint(page, moonsFingerprint)).toBe(notesFingerprint);
  await page.goto(pathToFileURL(savedPagePath).href);
  expect(await readFingerprint(page)).toBe(notesFingerprint);
  expect(await readNotice(page)).toContain("Reproduced exactly");
});
