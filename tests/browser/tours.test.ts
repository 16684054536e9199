// Making a tour, stepping through it, and passing it on in each of the four forms.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { FrameLocator, Page } from "playwright-core";
import { expect, test } from "vitest";
import { PROJECT_ROOT, readFingerprint, useSite } from "./harness";
import { clickButton, enterSliderValue, openExample, selectDataset, uploadFile, waitUntilIdle } from "./page";
import {
  decodeLink,
  downloadFile,
  dropFile,
  encodeLink,
  openShareDialog,
  readExperimentFixture,
  serveEmbeddingPage,
  TREES_CSV,
  waitForUrlWith,
} from "./sharing";

const site = useSite();

const MARKUP = `</script><img src=x onerror="console.error('ran')"> **$5** and $6`;
const TREES_FILE = { name: "trees.csv", mimeType: "text/csv", buffer: Buffer.from(TREES_CSV) };

const getTitle = (scope: Page | FrameLocator) => scope.locator(".tour-words h2");
const expectTitle = (scope: Page | FrameLocator, title: string) =>
  expect.poll(() => getTitle(scope).textContent()).toBe(title);

/** Adds the displayed view to the user's tour, and returns its title, text and fingerprint. */
async function addView(page: Page, title: string, text = `The words of ${title}.`) {
  await waitUntilIdle(page);
  if (!(await page.getByRole("region", { name: "Your tour" }).count())) await clickButton(page, "Tours and examples");
  await clickButton(page, "Add this view");
  await page.getByLabel("Title", { exact: true }).fill(title);
  await page.getByLabel("A few sentences").fill(text);
  await clickButton(page, "Done");
  return { title, text, fingerprint: await readFingerprint(page) };
}

async function listEditorTitles(page: Page) {
  return page.locator(".tour-row [aria-expanded] > :last-child").allTextContents();
}

/** Builds an experiment whose tour has one view for each of `overrides`, all on the karate club by default. */
function buildTourExperiment(overrides: object[]) {
  const { source, parameters, view, ...rest } = readExperimentFixture("karate");
  const state = { source, parameters, view: { ...view, step: "result", selection: undefined } };
  const views = overrides.map((fields, index) => ({ title: `V${index + 1}`, text: "Words.", ...state, ...fields }));
  const position = { index: 0, fullScreen: true };
  const tour = { title: "Received", views };
  return { ...rest, ...state, fingerprint: undefined, view: { ...state.view, tour: position }, tour };
}

/** Steps from the first view to the last, and checks the words and the result of each. */
async function expectViews(scope: Page | FrameLocator, views: Awaited<ReturnType<typeof addView>>[]) {
  for (const [index, { title, text, fingerprint }] of views.entries()) {
    if (index > 0) await scope.getByRole("button", { name: "Next view" }).click();
    await scope.locator(`.presentation[data-fingerprint="${fingerprint}"]`).waitFor();
    await expectTitle(scope, title);
    expect(await scope.locator(".tour-words > p").textContent()).toBe(text);
    expect(await scope.locator(".tour-words img, .tour-words[data-stale], .masthead").count()).toBe(0);
  }
}

test("a tour on a user's file travels whole in a link, a file, an embed and an offline page", async () => {
  const page = await site.open();
  await selectDataset(page, "Karate club");
  const views = [await addView(page, MARKUP, `${MARKUP}\nλ₂`)];
  await uploadFile(page, TREES_FILE);
  await readFingerprint(page, views[0].fingerprint);
  views.push(await addView(page, "Trees"));
  await enterSliderValue(page, "Neighbours", 4);
  views.push(await addView(page, "Fewer neighbours"));
  expect(new Set(views.map(({ fingerprint }) => fingerprint)).size).toBe(3);

  const dialog = await openShareDialog(page);
  expect(await dialog.getByLabel("Link", { exact: true }).count()).toBe(0);
  expect(await dialog.innerText()).toContain("Both contain all of trees.csv");
  await dialog.getByLabel("Put my data in the link").check();
  expect(await dialog.innerText()).toContain("This link contains all of trees.csv");
  const link = await dialog.getByLabel("Link", { exact: true }).inputValue();
  const embedCode = await dialog.getByLabel("Code").inputValue();
  const filePath = await downloadFile(page, "Experiment file");
  const pagePath = await downloadFile(page, "Save as a page");

  const json = readFileSync(filePath, "utf8");
  expect(json.split(TREES_FILE.buffer.toString("base64")).length - 1).toBe(1);
  expect(JSON.parse(json).fingerprint).toBe(views[0].fingerprint);

  await expectViews(await site.open(link), views);
  await expectViews(await site.open(pathToFileURL(pagePath).href, { offline: true }), views);
  await expectViews((await site.open(await serveEmbeddingPage(embedCode))).frameLocator("iframe"), views);
  const receiver = await site.open();
  await waitUntilIdle(receiver);
  await dropFile(receiver, "tour.json", json);
  await expectViews(receiver, views);
});

test("a file is stored once with its labels, and stays out of the URL and the history", async () => {
  const { file } = readExperimentFixture("table").source;
  const labels = { name: "labels.csv", bytes: btoa(`kind\n${"a\nb\n".repeat(12)}`) };
  const options = { ...file.options, labels: { ...labels, bytes: "" } };
  const fileView = { source: { file: { ...file, bytes: "", options } }, fileIndex: 0, labelFileIndex: 1 };
  const experiment = buildTourExperiment([{}, fileView, fileView]);
  const page = await site.open();
  await waitUntilIdle(page);
  const writes = await page.evaluateHandle(() => {
    const entries: [string, string?][] = [];
    for (const method of ["pushState", "replaceState"]) {
      const original = history[method].bind(history);
      history[method] = (state, title, url) => {
        entries.push([JSON.stringify(state), url]);
        original(state, title, url);
      };
    }
    return entries;
  });
  const tour = { ...experiment.tour, files: [file.bytes, labels.bytes] };
  await dropFile(page, "tour.json", JSON.stringify({ ...experiment, tour }));
  await expectTitle(page, "V1");
  await clickButton(page, "Next view");
  await expect.poll(() => new URL(page.url()).hash).toBe("");
  await clickButton(page, "Back to the workbench");

  const dialog = await openShareDialog(page);
  await dialog.getByRole("radio", { name: "This view and the tour" }).check();
  expect(await dialog.innerText()).toContain("Both contain all of trees.csv, labels.csv");
  const json = readFileSync(await downloadFile(page, "Experiment file"), "utf8");
  expect([file.bytes, labels.bytes].map((bytes) => json.split(bytes).length - 1)).toEqual([1, 1]);
  await page.keyboard.press("Escape");

  await selectDataset(page, "Toy graph");
  await waitForUrlWith(page, { source: { builtIn: "toy" } });
  for (const [state, url] of await writes.jsonValue()) {
    expect(state + JSON.stringify(url && decodeLink(url))).not.toMatch(/trees|Received/);
  }
  await openShareDialog(page);
  await dialog.getByRole("radio", { name: "This view", exact: true }).check();
  expect(await dialog.innerText()).not.toContain("trees.csv");
  expect(decodeLink(await dialog.getByLabel("Link", { exact: true }).inputValue()).tour).toBeUndefined();
});

test("views are reordered, edited and deleted, and a deletion is undone", async () => {
  const page = await site.open(encodeLink(buildTourExperiment([{}, {}, {}])));
  await clickButton(page, "Back to the workbench");
  await clickButton(page, "Edit the tour");
  await page.getByLabel("Title", { exact: true }).fill("First");
  await clickButton(page, "Move view 1 down");
  await clickButton(page, "Delete view 3");
  expect(await listEditorTitles(page)).toEqual(["V2", "First"]);
  await clickButton(page, "Undo");
  await clickButton(page, "Delete view 1");
  await clickButton(page, "Done");
  await expectTitle(page, "First");
  await waitForUrlWith(page, { view: { tour: { index: 0 } }, tour: { views: [{ title: "First" }, { title: "V3" }] } });
});

test("a user's tour survives an example, a lecture, Back, a reload, other data and another tour", async () => {
  const page = await site.open();
  await addView(page, "One");
  await waitForUrlWith(page, { tour: { views: [{ title: "One" }] } });
  await openExample(page, "karate club");
  await addView(page, "Two");
  const expected = { tour: { views: [{ title: "One" }, { title: "Two" }] } };
  await waitForUrlWith(page, expected);
  await page.goBack();
  await waitForUrlWith(page, { ...expected, source: { generated: {} } });
  await page.reload();
  await openExample(page, "figure by figure");
  await clickButton(page, "Back to the workbench");
  await uploadFile(page, TREES_FILE);
  await waitUntilIdle(page);
  await dropFile(page, "tour.json", JSON.stringify(buildTourExperiment([{}])));
  await expectTitle(page, "V1");
  await clickButton(page, "Back to the workbench");
  await clickButton(page, "Tours and examples");
  await clickButton(page, "My tour (2)");
  expect(await listEditorTitles(page)).toEqual(["One", "Two"]);
});

test("a built-in tour is shared by its name, and an edited copy of it in full", async () => {
  const page = await site.open();
  const readSharedExperiment = async () => {
    const link = await (await openShareDialog(page)).getByLabel("Link", { exact: true }).inputValue();
    await page.keyboard.press("Escape");
    return decodeLink(link);
  };
  await openExample(page, "figure by figure");
  await clickButton(page, "Back to the workbench");
  const builtIn = await readSharedExperiment();
  expect([builtIn.tour, builtIn.view.tour]).toEqual([undefined, { name: "paper", index: 0, fullScreen: true }]);
  await openExample(page, "Edit a copy");
  await clickButton(page, "Delete view 2");
  await clickButton(page, "Done");
  expect((await readSharedExperiment()).tour.views).toHaveLength(9);
});

test("the page asks before it closes with a tour that is nowhere else", async () => {
  const page = await site.open();
  const asksBeforeClosing = () => page.evaluate(() => !dispatchEvent(new Event("beforeunload", { cancelable: true })));
  const { fingerprint } = await addView(page, "One");
  await waitForUrlWith(page, { tour: { views: [{ text: "The words of One." }] } });
  expect(await asksBeforeClosing()).toBe(false);
  await uploadFile(page, TREES_FILE);
  await readFingerprint(page, fingerprint);
  await addView(page, "Trees");
  expect(await asksBeforeClosing()).toBe(true);
  await openShareDialog(page);
  await downloadFile(page, "Experiment file");
  expect(await asksBeforeClosing()).toBe(false);
});

test("keys step through a tour, except for the arrows in a slider or a field", async () => {
  const page = await site.open(encodeLink(buildTourExperiment([{}, { controls: ["oracle"] }, {}])));
  await expectTitle(page, "V1");
  await page.keyboard.press("ArrowLeft");
  await page.locator(".surface").click({ position: { x: 5, y: 5 } });
  await page.keyboard.press("ArrowRight");
  await expectTitle(page, "V2");

  const slider = page.getByRole("slider", { name: "Oracle share" });
  const initialValue = await slider.inputValue();
  await page.getByLabel("Oracle share, exact value").press("ArrowRight");
  await slider.press("ArrowLeft");
  await page.getByText("The settings have changed").waitFor();
  expect(await slider.inputValue()).not.toBe(initialValue);
  await expectTitle(page, "V2");

  await slider.press("PageDown");
  await expectTitle(page, "V3");
  await page.keyboard.press("PageUp");
  await expectTitle(page, "V2");
  expect(await slider.inputValue()).toBe(initialValue);
  await page.locator(".surface").press("Escape");
  await page.locator(".masthead").waitFor();
});

test("a swipe on the words steps through a tour", async () => {
  const phone = { viewport: { width: 390, height: 800 }, hasTouch: true, isMobile: true };
  const page = await site.open(encodeLink(buildTourExperiment([{}, {}])), phone);
  await expectTitle(page, "V1");
  const session = await page.context().newCDPSession(page);
  const swipe = async (from: number, to: number) => {
    await session.send("Input.dispatchTouchEvent", { type: "touchStart", touchPoints: [{ x: from, y: 30 }] });
    await session.send("Input.dispatchTouchEvent", { type: "touchMove", touchPoints: [{ x: to, y: 34 }] });
    await session.send("Input.dispatchTouchEvent", { type: "touchEnd", touchPoints: [] });
  };
  await swipe(300, 100);
  await expectTitle(page, "V2");
  await swipe(100, 300);
  await expectTitle(page, "V1");
});

test("a slow later view is confirmed before the tour opens", async () => {
  const { source } = readExperimentFixture("moons");
  const slowView = { source: { generated: { ...source.generated, n: 2_000_000 } } };
  const page = await site.open(encodeLink(buildTourExperiment([{}, slowView])));
  expect(await page.getByRole("dialog").innerText()).toMatch(/View 2 of its tour.*2,000,000 points/);
  expect(await getTitle(page).count()).toBe(0);
  await clickButton(page, "Run it");
  await expectTitle(page, "V1");
});

test("an invalid tour is rejected with a message that names the problem", async () => {
  const valid = buildTourExperiment([{}]);
  const withPosition = (tour: object) => ({ ...valid, view: { ...valid.view, tour: { fullScreen: true, ...tour } } });
  const page = await site.open();
  for (const [experiment, message] of [
    [buildTourExperiment([{}, { text: "x".repeat(1001) }]), "In view 2 of the tour: The text's length"],
    [buildTourExperiment([{}, { view: { ...valid.tour.views[0].view, panel: "x" } }]), "unknown panel, “x”"],
    [buildTourExperiment([{}, { controls: ["y"] }]), "unknown control, “y”"],
    [withPosition({ name: "z" }), "unknown tour, “z”"],
    [withPosition({ name: "karate", index: 1 }), "no view at the index 1"],
  ] as const) {
    await page.goto(site.getUrl() + encodeLink(experiment));
    await page.getByRole("alert").getByText(message).waitFor();
  }
});

test("a file of an earlier version opens with its settings and its lesson", async () => {
  const page = await site.open();
  await waitUntilIdle(page);
  const lessonNames =
    "moons grids cheeger toy spread collapse growing digits ten-labels wine karate football sweep stranded hurts";
  const readOldFile = (version: string, lesson: string) => {
    const path = join(PROJECT_ROOT, `tests/fixtures/experiments/${version}/karate.json`);
    const experiment = JSON.parse(readFileSync(path, "utf8"));
    return { ...experiment, view: { ...experiment.view, lesson } };
  };
  for (const name of lessonNames.split(" ")) {
    await dropFile(page, "old.json", JSON.stringify(readOldFile("0.2.0", name)));
    await waitForUrlWith(page, { source: { builtIn: "karate" }, view: { step: "seeds", tour: { name } } });
  }
  await page.getByText("The settings have changed").waitFor();

  await dropFile(page, "old.json", JSON.stringify(readOldFile("0.1.0", "karate")));
  await expectTitle(page, "The karate club");
  expect(await page.locator(".tour-words").innerText()).toContain("Zachary");

  // The variant is the one with the file's settings.
  const wine = readOldFile("0.2.0", "wine");
  const parameters = { ...wine.parameters, clusters: 3, scale: "none" };
  await dropFile(page, "old.json", JSON.stringify({ ...wine, source: { builtIn: "wine" }, parameters }));
  await expectTitle(page, "A table of wines: as given");
  expect(await page.locator(".tour-words[data-stale]").count()).toBe(0);
});
