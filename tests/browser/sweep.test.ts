// The sweep panel.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { readFingerprint, useSite } from "./harness";
import { clickButton, openSettings, pauseWorkers, readMetric, selectDataset, waitUntilIdle } from "./page";
import { createMoonsLink, downloadFile, waitForUrlWith } from "./sharing";

const site = useSite();
const METHODS = ["dirichlet", "none", "eldan", "anchor"];
const SMALL_SWEEP = {
  x: { name: "d", values: [-8, -5, 1] },
  by: { name: "method", values: METHODS },
  repeats: 2,
  score: "ari",
  heatMap: false,
};

function openSweep(sweep?: object, generated = {}, parameters = {}) {
  return site.open(
    createMoonsLink({ generated: { n: 200, ...generated }, parameters, view: { panel: "sweep", sweep } }),
  );
}

const waitForRuns = (page, runs: number) => page.getByText(`All ${runs} runs`).waitFor();
const getSweepCell = (page, name: RegExp) => page.locator(".sweep-figure").getByRole("button", { name });

async function downloadSweepRows(page) {
  const lines = readFileSync(await downloadFile(page, "Export the sweep as CSV"), "utf8").trim();
  const [header, ...rows] = lines.split("\n").map((line) => line.split(","));
  return rows.map((row) => Object.fromEntries(header.map((name, index) => [name, row[index]])));
}

test("a link's sweep fills in, exports what it shows, and a click opens the same run", async () => {
  const page = await openSweep(SMALL_SWEEP);
  await waitForRuns(page, 24);
  expect(await page.locator(".curve").count()).toBe(4);
  const rows = await downloadSweepRows(page);
  expect(rows).toHaveLength(24);
  expect(new Set(rows.map((row) => row.fingerprint)).size).toBeGreaterThan(16);

  const runs = rows.filter((row) => row.d === "-8" && row.method === "dirichlet");
  const mean = (Number(runs[0].ari) + Number(runs[1].ari)) / 2;
  const point = getSweepCell(page, /^Dirichlet, d = −8/);
  expect(await point.getAttribute("aria-label")).toContain(`: ${mean.toFixed(2)} (`);
  const previousFingerprint = await readFingerprint(page);
  await point.click();
  expect(await readFingerprint(page, previousFingerprint)).toBe(runs[0].fingerprint);
  expect((await readMetric(page, "edges"))[1]).toBe(Number(runs[0].edges));
  expect(await point.getAttribute("aria-current")).toBe("true");
  expect(await page.getByText("All 24 runs").count(), "opening a cell loses no run").toBe(1);

  await point.press("ArrowRight");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  const undensified = rows.find((row) => row.d === "-5" && row.method === "none");
  expect(await readFingerprint(page, runs[0].fingerprint)).toBe(undensified.fingerprint);

  const exportedSvg = await page.evaluate(
    (text) => {
      const svg = new DOMParser().parseFromString(text, "image/svg+xml").documentElement;
      return { kind: svg.namespaceURI, curves: svg.querySelectorAll(".curve").length, text: svg.textContent };
    },
    readFileSync(await downloadFile(page, "Export the sweep as SVG"), "utf8"),
  );
  expect(exportedSvg).toMatchObject({ kind: "http://www.w3.org/2000/svg", curves: 4 });
  expect(exportedSvg.text).toMatch(/Clustering ARI by overlap and method.*Anchor graph.*Overlap d/);
});

test("the controls make a heat map, which the URL records", async () => {
  const page = await openSweep({ ...SMALL_SWEEP, by: undefined, repeats: 1 });
  await waitForRuns(page, 3);
  await page.getByLabel("for each").selectOption("k");
  const values = page.getByLabel("at these values of Neighbours");
  await values.fill("5, 7.5");
  await values.press("Enter");
  await page.getByText("“7.5” is not a whole number").waitFor();
  await values.fill("12 5");
  await values.press("Enter");
  await page.getByLabel("Plot").selectOption("nearestAri");
  await page.getByRole("radio", { name: "Heat map" }).check();
  await waitForRuns(page, 6);
  const cellTexts = await page.locator("[data-cell] text").allTextContents();
  expect(cellTexts).toHaveLength(6);
  expect(Number(cellTexts[0]), "moons that overlap").toBeLessThan(0.95);
  expect(Number(cellTexts[5]), "moons that are far apart").toBe(1);

  const reopenedPage = await site.open(await waitForUrlWith(page, { view: { sweep: { heatMap: true } } }));
  await waitForRuns(reopenedPage, 6);
  expect(await reopenedPage.locator("[data-cell] text").allTextContents()).toEqual(cellTexts);
});

test("it opens on commute times by noise, does not block the page, and stops on request", async () => {
  const page = await openSweep(undefined, { n: 2000 });
  await getSweepCell(page, /^Dirichlet, Noise columns = 0/).waitFor();
  expect(await page.locator(".sweep-figure .chart-key").innerText()).toMatch(
    /Dirichlet\s+Not densified\s+Amplified distance/,
  );
  const previousFingerprint = await readFingerprint(page);
  const resumeWorkers = await pauseWorkers(page, "computeClassPrecision");
  await page.getByRole("slider", { name: "Overlap" }).press("Home");
  await readFingerprint(page, previousFingerprint);

  await clickButton(page, /^Stop$/);
  await expect
    .poll(() => page.workers().length, { message: "only the Workers of the result and its measurement remain" })
    .toBe(2);
  const readStatus = () => page.locator(".sweep-status .hint").innerText();
  const stoppedStatus = await readStatus();
  await resumeWorkers();
  await clickButton(page, /^Run$/);
  await expect.poll(readStatus).not.toBe(stoppedStatus);
});

test("a link starts no large sweep, and names an invalid value or a run that fails", async () => {
  const largePage = await openSweep({ ...SMALL_SWEEP, x: { name: "n", values: [100, 1e6] } });
  await largePage.getByRole("button", { name: "Run", exact: true }).waitFor();
  await waitUntilIdle(largePage);
  expect(await largePage.locator(".sweep-status .hint").innerText()).toBe("0 of 16 runs");

  const invalidPage = await openSweep({ ...SMALL_SWEEP, by: { name: "method", values: ["magic"] } });
  await invalidPage.getByText("Method cannot be “magic”.").waitFor();

  const failingPage = await openSweep({ ...SMALL_SWEEP, by: { name: "method", values: ["none", "sdp"] } }, { n: 1000 });
  await waitForRuns(failingPage, 12);
  expect(await failingPage.locator(".drawer .error").innerText()).toMatch(/^6 runs failed\. .* for the SDP/);
});

test("a network gets a sweep that suits it, and the moons get theirs back", async () => {
  const page = await openSweep(SMALL_SWEEP);
  await waitUntilIdle(page);
  await selectDataset(page, "Karate club");
  await waitForRuns(page, 21);
  expect(await page.locator(".drawer .error").count()).toBe(0);
  await selectDataset(page, "Two moons");
  await waitForRuns(page, 24);
});

test("a heat map's labels are not clipped on the page and in its SVG, which has a key", async () => {
  const page = await openSweep({ ...SMALL_SWEEP, repeats: 1, heatMap: true });
  await waitForRuns(page, 12);
  const label = await page.locator(".plot").getByText("Not densified").boundingBox();
  expect(label.x).toBeGreaterThanOrEqual((await page.locator(".plot").boundingBox()).x);
  const key = (await page.locator(".sweep-figure .chart-key").innerText()).match(/[−\d.]+/g);

  await page.setContent(readFileSync(await downloadFile(page, "Export the sweep as SVG"), "utf8"));
  expect(await page.locator(".ramp-key text").allTextContents()).toEqual(["Clustering ARI", key[1], key[0]]);
  const svgBox = await page.locator("svg").boundingBox();
  for (const text of await page.locator("text:not(:empty)").all()) {
    const { x, width } = await text.boundingBox();
    expect(x >= svgBox.x && x + width <= svgBox.x + svgBox.width, await text.textContent()).toBe(true);
  }
});

test("a click hits the visible dot, which is highlighted only while its run is displayed", async () => {
  // Neighbouring values of k give curves a few pixels apart.
  const sweep = {
    x: { name: "d", values: [-5, 1] },
    by: { name: "k", values: [30, 32, 34, 60] },
    repeats: 1,
    score: "edges",
    heatMap: false,
  };
  const page = await openSweep(sweep, { seed: 9, d: 1 }, { k: 30, method: "none" });
  await openSettings(page);
  await waitForRuns(page, 8);
  const highlighted = page.locator('.sweep-figure [aria-current="true"]');
  expect(await highlighted.count()).toBe(0);
  for (const k of [34, 32, 30]) {
    const { x, y, width, height } = await getSweepCell(page, new RegExp(`^k = ${k}, d = 1`))
      .locator(".dot")
      .boundingBox();
    await page.mouse.click(x + width / 2, y + height / 2);
    await waitUntilIdle(page);
    expect(await page.getByLabel("Neighbours, exact value").inputValue()).toBe(String(k));
    expect(await highlighted.getAttribute("aria-label")).toMatch(`k = ${k}, d = 1`);
  }
});

test("a column pasted into a field sets its values, and a preset sweep keeps the method", async () => {
  const page = await openSweep({ ...SMALL_SWEEP, by: undefined, repeats: 1 }, {}, { method: "anchor" });
  const initialFingerprint = await readFingerprint(page);
  await page.context().grantPermissions(["clipboard-write"]);
  await page.evaluate(() => navigator.clipboard.writeText("-7\n-6\n-5\n-4\n"));
  await page.getByLabel("at these values of Overlap").selectText();
  await page.keyboard.press("ControlOrMeta+v");
  await page.keyboard.press("Enter");
  await waitForRuns(page, 4);
  await clickButton(page, "Oracle × seeds");
  await waitForRuns(page, 63);
  expect(await readFingerprint(page)).toBe(initialFingerprint);
  expect(new Set((await downloadSweepRows(page)).map((row) => row.fingerprint)).size).toBeGreaterThan(3);
});

test("a sweep offers only the settings that can change its score, and a stage can be switched off in it", async () => {
  const page = await openSweep({ ...SMALL_SWEEP, by: undefined, repeats: 1 });
  const listOptions = () =>
    page
      .getByLabel("for each")
      .locator("option")
      .evaluateAll((options: HTMLOptionElement[]) => options.map(({ value }) => value));
  await waitForRuns(page, 3);
  expect(await listOptions()).toEqual(expect.arrayContaining(["noiseColumns", "oracle", "balance", "readout"]));
  for (const irrelevant of ["cutBound", "logDet", "anchors", "separation"])
    expect(await listOptions()).not.toContain(irrelevant);
  await page.getByLabel("Plot").selectOption("commute");
  expect(await listOptions()).not.toContain("readout");

  await page.getByLabel("for each").selectOption("balance");
  await waitForRuns(page, 6);
  const [balanced, unbalanced] = (await downloadSweepRows(page)).filter((row) => row.d === "-8");
  expect([balanced.balance, unbalanced.balance, balanced.commute === unbalanced.commute]).toEqual([
    "true",
    "false",
    false,
  ]);

  await selectDataset(page, "Karate club");
  for (const irrelevant of ["k", "kernel", "metric", "n"]) expect(await listOptions()).not.toContain(irrelevant);
});

test("opening a cell of a sweep of groups changes no other cell", async () => {
  const sweep = { x: { name: "groups", values: [2, 3, 6] }, repeats: 1, score: "ari", heatMap: false };
  const page = await openSweep(sweep, { shape: "blobs", groups: 4, separation: 8 }, { clusters: 3 });
  await waitForRuns(page, 3);
  const rows = await downloadSweepRows(page);
  await page.locator('[data-cell="1 0"]').press("Enter");
  await expect.poll(() => readFingerprint(page)).toBe(rows[1].fingerprint);
  await waitForRuns(page, 3);
  expect(await downloadSweepRows(page)).toEqual(rows);
});

test("an amplified cell says that the figures are not its score, and a decimal comma is not split", async () => {
  const by = { name: "method", values: ["none"] };
  const page = await openSweep({ ...SMALL_SWEEP, x: { name: "d", values: [-3] }, by, repeats: 1, score: "commute" });
  await waitForRuns(page, 2);
  const cell = getSweepCell(page, /^Amplified distance/);
  const score = (await cell.getAttribute("aria-label")).split(": ")[1];
  await cell.press("Enter");
  await page.locator(".notice").getByText(`The amplified distance scores ${score} on this graph.`).waitFor();
  await page.getByLabel("these values of Overlap").fill("-6,5");
  await page.keyboard.press("Enter");
  await page.getByText("could be one number or two. Write “-6.5” or “-6, 5”.").waitFor();
});

test("a sweep of principal components exports them beside the graph's components", async () => {
  const x = { name: "components", values: [2, 3] };
  const page = await openSweep({ x, repeats: 1, score: "ari", heatMap: false }, { shape: "blobs", dims: 6 });
  await waitForRuns(page, 2);
  const rows = await downloadSweepRows(page);
  expect(rows.map((row) => row.principalComponents)).toEqual(["2", "3"]);
  expect(rows[0]).toHaveProperty("components");
});
