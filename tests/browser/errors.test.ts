// The page's handling of errors by kind, and its loading of the converters and the digits on first use.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Page, Route } from "playwright-core";
import { expect, test } from "vitest";
import { getInputPath, PROJECT_ROOT, readFingerprint, useSite } from "./harness";
import { clickButton, openDataNotes, uploadFile, waitUntilIdle } from "./page";
import { downloadFile, openShareDialog, TREES_CSV } from "./sharing";

const site = useSite();

const CONVERTERS_URL = /converters_bg.*\.wasm$/;
const DIGITS_URL = /digits.*\.gz$/;
const WORKBOOK_PATH = getInputPath("formats/trees.xlsx");

const createFile = (name: string, content: string | Buffer) => ({
  name,
  mimeType: "text/plain",
  buffer: Buffer.from(content),
});

/** Opens the page without its service worker, which would fetch every asset, and records the converters' requests. */
async function openPage(url = "", expectedErrors?: RegExp) {
  const page = await site.open("about:blank", { serviceWorkers: "block", expectedErrors });
  const converterRequests: string[] = [];
  page.on("request", (request) => {
    if (CONVERTERS_URL.test(request.url())) converterRequests.push(request.url());
  });
  await page.goto(url || site.getUrl());
  const initialFingerprint = await readFingerprint(page);
  return { page, initialFingerprint, converterRequests };
}

/** Expects the experiment of `page` to give `fingerprint` in a new tab, both as a link and as an experiment file. */
async function expectToReopen(page: Page, fingerprint: string) {
  const dialog = await openShareDialog(page);
  await dialog.getByLabel("Put my data in the link").check();
  const link = await dialog.getByRole("textbox", { name: "Link" }).inputValue();
  const experimentPath = await downloadFile(page, "Experiment file");

  const linkTab = await openPage(link);
  expect(linkTab.initialFingerprint).toBe(fingerprint);
  const fileTab = await openPage();
  await uploadFile(fileTab.page, experimentPath);
  expect(await readFingerprint(fileTab.page, fileTab.initialFingerprint)).toBe(fingerprint);
}

test("an error about a column named “cut off” offers Review columns, and a truncated file does not", async () => {
  const { page } = await openPage();
  const alert = page.getByRole("alert");
  const reviewButton = alert.getByRole("button", { name: "Review columns" });

  await uploadFile(page, createFile("edges.csv", "source,target,cut off\na,b,1\nb,c,-2\n"));
  await alert.getByText("“cut off”").waitFor();
  expect(await reviewButton.count()).toBe(1);

  await uploadFile(page, createFile("trees.xlsx", readFileSync(WORKBOOK_PATH).subarray(0, 500)));
  await alert.getByText("workbook").waitFor();
  expect(await reviewButton.count()).toBe(0);
});

test("UTF-8 text is uploaded, previewed and pasted without the converters", async () => {
  const { page, initialFingerprint, converterRequests } = await openPage();
  await uploadFile(page, createFile("trees.csv", TREES_CSV));
  await readFingerprint(page, initialFingerprint);
  await clickButton(page, "Review columns");
  await page.getByRole("dialog").getByRole("table").waitFor();
  await clickButton(page, "Cancel");

  await clickButton(page, "paste cells");
  await page.getByRole("textbox", { name: "Cells" }).fill("größe,année\n1,2\n2,3\n3,1\n8,9\n9,8\n7,7\n");
  await clickButton(page, "Find clusters");
  await page.locator(".notes").getByText("“größe”").waitFor({ state: "attached" });
  expect(converterRequests).toEqual([]);
});

test.each(["formats/trees.xlsx", "trees-utf16.txt"])(
  "%s loads the converters as an upload, in a preview, in a link and in an experiment file",
  async (name) => {
    const { page, initialFingerprint, converterRequests } = await openPage();
    await uploadFile(page, getInputPath(name));
    const fingerprint = await readFingerprint(page, initialFingerprint);
    expect(converterRequests).toHaveLength(1);

    await clickButton(page, "Review columns");
    await page.getByRole("dialog").getByRole("table").waitFor();
    expect(await page.getByRole("alert").count()).toBe(0);
    await clickButton(page, "Cancel");
    await expectToReopen(page, fingerprint);
  },
);

test("a UTF-16 file that is joined to a UTF-8 file loads the converters", async () => {
  const { page, initialFingerprint, converterRequests } = await openPage();
  await uploadFile(page, getInputPath("football.edges.csv"));
  await readFingerprint(page, initialFingerprint);
  expect(converterRequests).toEqual([]);

  const labelText = readFileSync(getInputPath("football.labels.csv"), "utf8");
  const labelFile = createFile("labels.csv", Buffer.from(`\ufeff${labelText}`, "utf16le"));
  await clickButton(page, "Review columns");
  await page.getByLabel("File of labels").setInputFiles(labelFile);
  await page.getByLabel("Role of label").waitFor();
  await clickButton(page, "Apply");
  await page.locator(".notes").getByText("“labels.csv”").waitFor({ state: "attached" });
  await expectToReopen(page, await readFingerprint(page));
});

test.each([
  ["converters", CONVERTERS_URL, (page: Page) => uploadFile(page, WORKBOOK_PATH)],
  ["digits", DIGITS_URL, (page: Page) => page.getByLabel("Data", { exact: true }).selectOption("digits")],
])("Cancel takes effect while the %s are downloading", async (_, assetUrl, openData) => {
  const { page, initialFingerprint } = await openPage();
  const download = Promise.withResolvers<Route>();
  await page.route(assetUrl, download.resolve, { times: 1 });
  await openData(page);
  const route = await download.promise;
  // `clickButton` waits until the page is idle, which must not depend on the download.
  await clickButton(page, "Cancel");

  const completion = page.waitForEvent("requestfinished", (request) => assetUrl.test(request.url()));
  await route.continue();
  await completion;
  await waitUntilIdle(page);
  expect(await readFingerprint(page)).toBe(initialFingerprint);
  expect(await page.getByLabel("Data", { exact: true }).inputValue()).toBe("moons");

  await openData(page);
  await readFingerprint(page, initialFingerprint);
});

test("a failed download of the converters is reported, and is repeated for the next file", async () => {
  const { page, initialFingerprint } = await openPage("", /ERR_FAILED/);
  await page.route(CONVERTERS_URL, (route) => route.abort(), { times: 1 });
  await uploadFile(page, WORKBOOK_PATH);
  await page.getByRole("alert").getByText("could not be fetched").waitFor();
  expect(await readFingerprint(page)).toBe(initialFingerprint);

  await uploadFile(page, WORKBOOK_PATH);
  await readFingerprint(page, initialFingerprint);
});

test("an experiment whose migration needs the converters reads its file as 0.2.0 did", async () => {
  const path = join(PROJECT_ROOT, "tests/fixtures/experiments/0.2.0/cytoscape-workbook.json");
  const { page, initialFingerprint } = await openPage();
  await uploadFile(page, path);
  await readFingerprint(page, initialFingerprint);
  expect(await (await openDataNotes(page)).innerText()).toContain(JSON.parse(readFileSync(path, "utf8")).notes[0]);
});
