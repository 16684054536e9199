// No control discards the user's edits or changes another setting, and no picture is displayed for the wrong data.
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { readFingerprint, useSite } from "./harness";
import {
  clickButton,
  countColourPixels,
  enterSliderValue,
  openExample,
  openSettings,
  pauseWorkers,
  readLegendCount,
  selectDataset,
  selectMethod,
  waitUntilIdle,
} from "./page";
import {
  createMoonsLink,
  decodeLink,
  readExperimentFixture,
  downloadFile,
  dropFile,
  getOverlapSlider,
  openShareDialog,
  TREES_CSV,
  waitForUrlWith,
} from "./sharing";

const site = useSite();
const readEditSummary = (page: Page) => page.getByText(/You added \d+ and erased \d+/).innerText();
const readFieldValue = (page: Page, label: string) => page.getByLabel(label, { exact: true }).inputValue();

/** Drags the pointer across the middle of the picture, in `steps` moves. */
async function dragAcrossPicture(page: Page, steps: number) {
  const { x, y, width, height } = await page.getByRole("application").boundingBox();
  await page.mouse.move(x + 0.15 * width, y + 0.45 * height);
  await page.mouse.down();
  await page.mouse.move(x + 0.85 * width, y + 0.45 * height, { steps });
  await page.mouse.up();
}

test("erased points survive a change of method, size, sample and data set", async () => {
  const page = await site.open(createMoonsLink({ generated: { erased: [3, 500, 900], added: [[0, 0]] } }));
  const editedFingerprint = await readFingerprint(page);
  await selectMethod(page, "sdp");
  expect(await readFieldValue(page, "Points, exact value")).toBe("1000");
  await selectMethod(page, "dirichlet");
  await enterSliderValue(page, "Points", 700);
  expect(await readEditSummary(page)).toMatch("added 1 and erased 2");
  await enterSliderValue(page, "Points", 1000);
  await clickButton(page, "Draw another sample");
  await page.getByLabel("Random seed").fill("1");
  await page.keyboard.press("Enter");
  for (const dataset of ["Rings", "Spirals", "Karate club", "Two moons"]) await selectDataset(page, dataset);
  expect([await readFingerprint(page), await page.getByRole("alert").count()]).toEqual([editedFingerprint, 0]);
});

test("other data keeps the method and its settings, and the user's file stays selectable", async () => {
  const page = await site.open();
  const moonsFingerprint = await readFingerprint(page);
  await dropFile(page, "trees.csv", TREES_CSV);
  await readFingerprint(page, moonsFingerprint);
  await enterSliderValue(page, "Neighbours", 7);
  await selectMethod(page, "eldan");
  await enterSliderValue(page, "Edge budget", 20);
  await waitUntilIdle(page);
  const treesFingerprint = await readFingerprint(page);
  await selectDataset(page, "Wine");
  await waitForUrlWith(page, { source: { builtIn: "wine" }, parameters: { method: "eldan", k: 7, edgeBudget: 0.2 } });
  await selectDataset(page, "trees.csv");
  expect(await readFingerprint(page)).toBe(treesFingerprint);

  await selectDataset(page, "Wine");
  await page.getByRole("radio", { name: "Paper" }).check();
  await waitForUrlWith(page, { parameters: { method: "eldan", kernel: "gaussian", edgeBudget: 0.2 } });
});

test("data that the method rejects shows no stale picture, and fewer points are offered", async () => {
  const page = await site.open();
  await selectMethod(page, "sdp");
  await selectDataset(page, "Rings");
  expect(await page.locator(".key, [data-fingerprint], .surface canvas").filter({ visible: true }).count()).toBe(0);
  await clickButton(page, /^Points$/);
  await clickButton(page, "Use 70 points");
  expect(await readLegendCount(page, "Points")).toBe(70);
  const ringsFingerprint = await readFingerprint(page);
  await selectDataset(page, "Blobs");
  expect([await readLegendCount(page, "Points"), await page.locator(".notice").count()]).toEqual([70, 0]);
  expect(await readFingerprint(page)).not.toBe(ringsFingerprint);
  await enterSliderValue(page, "Log-determinant", 10);
  await waitForUrlWith(page, { parameters: { logDet: 10 }, fingerprint: expect.any(String) });
});

test("the eraser covers a whole stroke, at any pointer speed and while a run is pending", async () => {
  const page = await site.open();
  await clickButton(page, "Erase points");
  await dragAcrossPicture(page, 1);
  await waitUntilIdle(page);
  const singleMoveSummary = await readEditSummary(page);
  const fingerprint = await readFingerprint(page);
  expect(Number(singleMoveSummary.match(/erased (\d+)/)[1])).toBeGreaterThan(20);
  await clickButton(page, "Undo all");

  const resumeWorkers = await pauseWorkers(page);
  await dragAcrossPicture(page, 1);
  await dragAcrossPicture(page, 1);
  expect(await readEditSummary(page)).toBe(singleMoveSummary);
  await resumeWorkers();
  expect(await readFingerprint(page)).toBe(fingerprint);
  await clickButton(page, "Undo all");

  await pauseWorkers(page);
  await dragAcrossPicture(page, 30);
  expect(Number((await readEditSummary(page)).match(/erased (\d+)/)[1])).toBeGreaterThan(
    0.9 * Number(singleMoveSummary.match(/erased (\d+)/)[1]),
  );
});

test("after the pen is used, the picture still fits the data", async () => {
  const page = await site.open();
  await clickButton(page, "Add points");
  await page.getByRole("application").click();
  await waitUntilIdle(page);
  await getOverlapSlider(page).fill("1");
  await waitUntilIdle(page);
  const pixelCounts = await countColourPixels(page);
  await clickButton(page, "Fit all");
  expect(await countColourPixels(page)).toEqual(pixelCounts);
});

test.each([
  ["Random seed", "-1", "0 to 4,294,967,295"],
  ["Random seed", "4294967296", "0 to 4,294,967,295"],
  ["How many", "99999999999", "1 to 100,000"],
  ["Neighbours, exact value", "2.5", "whole number"],
  ["Oracle share, exact value", "104", "to 100%"],
])("%s rejects %s with a message, and keeps its value", async (label, text, expectedMessage) => {
  const page = await site.open(createMoonsLink({ generated: { n: 50 } }));
  const initialFingerprint = await readFingerprint(page);
  await openSettings(page);
  const value = await readFieldValue(page, label);
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.keyboard.press("Enter");
  await waitUntilIdle(page);
  expect(await page.getByRole("alert").innerText()).toContain(expectedMessage);
  expect([await readFingerprint(page), await readFieldValue(page, label)]).toEqual([initialFingerprint, value]);
});

/** Opens the table of trees, and names its first cluster. */
async function nameClusterOfFile(page: Page, name: string) {
  const initialFingerprint = await readFingerprint(page);
  await dropFile(page, "trees.csv", TREES_CSV);
  await readFingerprint(page, initialFingerprint);
  await clickButton(page, "Clusters");
  await page.getByLabel("Name of cluster 0").fill(name);
  await page.keyboard.press("Enter");
  await page.locator(".legend").getByText(name).waitFor();
}

test("a file or an example that replaces the user's names offers a return to them", async () => {
  const page = await site.open();
  await nameClusterOfFile(page, "Larches");
  const name = page.locator(".legend").getByText("Larches");
  for (const openOther of [
    () => dropFile(page, "trees.csv", TREES_CSV),
    () => dropFile(page, "karate.json", JSON.stringify(readExperimentFixture("karate"))),
    () => openExample(page, "Two grids"),
  ]) {
    await openOther();
    await name.waitFor({ state: "detached" });
    await clickButton(page, "Go back to them");
    await name.waitFor();
  }
});

test("an example that replaces erased points offers a return to them, and its own labels are not the user's", async () => {
  const page = await site.open(createMoonsLink({ generated: { n: 100, erased: [3, 4] } }));
  const fingerprint = await readFingerprint(page);
  await openExample(page, "Two grids");
  await readFingerprint(page, fingerprint);
  await clickButton(page, "Go back to them");
  await expect.poll(() => readFingerprint(page)).toBe(fingerprint);
  await openExample(page, "Ten labels");
  await openExample(page, "Two grids");
  expect(await page.getByText("Go back to them").count()).toBe(0);
});

test("the page asks before it closes with names on a file, until they are saved", async () => {
  const page = await site.open();
  const asksBeforeClosing = () => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  await nameClusterOfFile(page, "Larches");
  expect(await asksBeforeClosing()).toBe(true);
  await openShareDialog(page);
  await downloadFile(page, "Experiment file");
  expect(await asksBeforeClosing()).toBe(false);
});

test("a click outside a dialog keeps what was typed in it", async () => {
  const page = await site.open();
  await clickButton(page, "paste cells");
  await page.locator("dialog textarea").fill(TREES_CSV);
  await page.mouse.click(2, 2);
  await waitUntilIdle(page);
  expect(await page.locator("dialog textarea").inputValue()).toBe(TREES_CSV);
});

test("pinned settings take the cluster count of other data", async () => {
  const page = await site.open(createMoonsLink({ generated: { n: 100 }, view: { comparison: { kind: "before" } } }));
  await page.getByLabel("Compare with").selectOption("other");
  await selectDataset(page, "College football");
  await waitForUrlWith(page, { view: { comparison: { parameters: { clusters: 0 } } } });
  const scores = page.locator(".pane .score");
  await expect.poll(async () => new Set(await scores.allInnerTexts()).size).toBe(1);
  expect(await scores.count()).toBe(2);
});

test("Cancel keeps the last stroke, and a link keeps the framing of the pen", async () => {
  const page = await site.open(createMoonsLink({ generated: { n: 60 } }));
  const initialFingerprint = await readFingerprint(page);
  await clickButton(page, "Add points");
  const resumeWorkers = await pauseWorkers(page);
  await page.getByRole("application").click({ position: { x: 8, y: 8 } });
  await page.getByRole("button", { name: "Cancel" }).click();
  await page.getByText("Your latest points are kept").waitFor();
  await resumeWorkers();
  await clickButton(page, "Run again");
  await readFingerprint(page, initialFingerprint);

  const link = await waitForUrlWith(page, { view: { bounds: { unit: expect.any(Number) } } });
  const linkedPage = await site.open(link);
  await openSettings(linkedPage);
  expect(await readEditSummary(linkedPage)).toMatch(/You added 1 /);
  await waitForUrlWith(linkedPage, { view: { bounds: { unit: expect.any(Number) } } });
  await linkedPage.getByRole("button", { name: "Undo all" }).press("Enter");
  await expect.poll(() => linkedPage.evaluate(() => document.activeElement.tagName)).not.toBe("BODY");
  await selectDataset(linkedPage, "Karate club");
  await waitForUrlWith(linkedPage, { source: { builtIn: "karate" } });
  expect(decodeLink(linkedPage.url()).view.bounds).toBeUndefined();
});

test("Back to a rejected method does not ask about a long run", async () => {
  const page = await site.open();
  await selectMethod(page, "sdp");
  await waitForUrlWith(page, { parameters: { method: "sdp" } });
  await enterSliderValue(page, "Overlap", -4);
  await waitForUrlWith(page, { source: { generated: { d: -4 } } });
  await page.goBack();
  await expect.poll(() => getOverlapSlider(page).inputValue()).toBe("-3");
  expect(await page.locator("dialog").count()).toBe(0);
});

test("an experiment file with a rejected setting still opens its data", async () => {
  const page = await site.open();
  await readFingerprint(page);
  const experiment = readExperimentFixture("table");
  const rows = Array.from({ length: 300 }, (_, row) => `${row % 17}.5,${row}.25\n`).join("");
  const options = { ...experiment.source.file.options, roles: [] };
  const file = { name: "long.csv", bytes: btoa(`u,v\n${rows}`), options };
  const { view } = readExperimentFixture("moons");
  const parameters = { ...experiment.parameters, method: "sdp" };
  await dropFile(page, "saved.json", JSON.stringify({ ...experiment, source: { file }, parameters, view }));
  await page.getByText("for the SDP").waitFor();
  await selectMethod(page, "dirichlet");
  await page.getByText("300 rows, 2 features").waitFor();
});
