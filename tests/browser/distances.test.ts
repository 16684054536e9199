// The point and pair inspectors, the charts of distances, and their files.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTemporaryDirectory, PROJECT_ROOT, readFingerprint, runDensify, useSite } from "./harness";
import { clickButton, enterSliderValue, pauseWorkers, uploadFile, waitUntilIdle } from "./page";
import { createMoonsLink, downloadFile } from "./sharing";

const site = useSite();
const DIGITS_PATH = join(PROJECT_ROOT, "src/data/built_in/digits.csv.gz");
/** Two triangles, and a bridge of resistance 10 between c and d. */
const TRIANGLES_CSV = "source,target,weight\na,b,1\nb,c,1\na,c,1\nc,d,0.1\nd,e,1\ne,f,1\nd,f,1\n";

function writeCsvFile(text: string) {
  const path = join(createTemporaryDirectory(), "graph.csv");
  writeFileSync(path, text);
  return path;
}

/** Opens the command's run of a file, with the overrides in `view`. */
async function openRun(file: string, view: object, ...flags: string[]) {
  const outputDirectory = createTemporaryDirectory();
  runDensify("run", file, "--out", outputDirectory, ...flags);
  const experiment = JSON.parse(readFileSync(join(outputDirectory, "experiment.json"), "utf8"));
  const buffer = Buffer.from(JSON.stringify({ ...experiment, view: { ...experiment.view, ...view } }));
  const page = await site.open();
  const initialFingerprint = await readFingerprint(page);
  await uploadFile(page, { name: "experiment.json", mimeType: "application/json", buffer });
  await readFingerprint(page, initialFingerprint);
  await waitForQueries(page);
  return page;
}

async function waitForQueries(page) {
  await waitUntilIdle(page);
  await expect.poll(() => page.locator('.answers[aria-busy="true"]').count()).toBe(0);
  await waitUntilIdle(page);
}

async function selectChart(page, chart: string) {
  await page.getByRole("radio", { name: chart }).check();
  await waitForQueries(page);
}

function readRowCells(page, name: string | RegExp) {
  return page
    .locator(".drawer tr", { has: page.getByRole("rowheader", { name, exact: true }) })
    .locator("td")
    .allInnerTexts();
}

test("a point shows its picture, colours all others, and lists the command's nearest", async () => {
  const page = await openRun(DIGITS_PATH, { selection: { kind: "point", a: 7 } });
  const picture = page.locator(".portrait canvas");
  expect(await picture.getAttribute("width")).toBe("8");
  expect(await page.locator(".legend").innerText()).toContain("Commute time from Point 7");

  await page.getByLabel("Distance", { exact: true }).selectOption("r1");
  await waitForQueries(page);
  for (const [stage, flags] of [
    ["before", []],
    ["after", ["--after"]],
  ]) {
    const rows = runDensify("distance", DIGITS_PATH, "7", "--kind", "r1", ...flags)
      .trim()
      .split("\n")
      .slice(1);
    const nearest = rows.map((row) => row.split(",").map(Number)).sort((a, b) => a[2] - b[2]);
    const displayedNames = await page.locator(`.nearest[data-side="${stage}"] .name`).allInnerTexts();
    expect(displayedNames.map((text) => parseInt(text))).toEqual(nearest.slice(1, 9).map((row) => row[1]));
  }
  await page.locator(".nearest button").first().click();
  await page.getByRole("region", { name: "Two points" }).waitFor();
});

test("two points show every distance, and the flow between them", async () => {
  const page = await openRun(writeCsvFile(`${TRIANGLES_CSV}x,y,1\n`), { selection: { kind: "pair", a: 0, b: 5 } });
  const readBefore = async (name) => (await readRowCells(page, name))[0];
  expect([await readBefore("Resistance"), await readBefore("Commute time"), await readBefore("R₁")]).toEqual([
    "11.3",
    "138",
    "12.7",
  ]);
  expect([await readBefore("Amplified"), await readBefore("Strongest current")]).toEqual(["10.3", "100%"]);
  expect(await page.locator(".legend").innerText()).toContain("Unit flow");

  const disconnectedPage = await openRun(writeCsvFile(`${TRIANGLES_CSV}x,y,1\n`), {
    selection: { kind: "pair", a: 0, b: 6 },
  });
  expect(await readRowCells(disconnectedPage, "Resistance")).toEqual(["∞", "∞"]);
  expect(await disconnectedPage.locator(".legend").innerText()).not.toContain("Unit flow");
});

test("the heat maps show a block for each moon", async () => {
  const page = await site.open(createMoonsLink({ generated: { d: -3 } }));
  await clickButton(page, /^Distances$/);
  await waitForQueries(page);
  const sumTopQuadrants = (canvas: HTMLCanvasElement, channel: number) => {
    const half = canvas.width / 2;
    const sumQuadrant = (x, y) =>
      canvas
        .getContext("2d")
        .getImageData(x, y, half, half)
        .data.reduce((total, value, index) => total + (index % 4 === channel ? value : 0), 0);
    return [sumQuadrant(0, 0), sumQuadrant(half, 0)];
  };
  for (const stage of ["before", "after"]) {
    await page.getByRole("radio", { name: "Weights" }).check();
    const [within, across] = await page.getByLabel(`Adjacency matrix ${stage}`).evaluate(sumTopQuadrants, 3);
    expect(within).toBeGreaterThan(5 * across);
    await page.getByRole("radio", { name: "Matrices" }).check();
    // The ramp grows less green with distance.
    const [near, far] = await page.getByLabel(`Commute time matrix ${stage}`).evaluate(sumTopQuadrants, 1);
    expect(near).toBeGreaterThan(1.2 * far);
  }
});

test("the collapse, the spectrum and the scores are the command's", async () => {
  const winePath = join(PROJECT_ROOT, "src/data/built_in/wine.csv");
  const { before, after, neighbours, cut_ratio } = JSON.parse(runDensify("diagnose", winePath, "--json"));
  const page = await openRun(winePath, { panel: "distances", chart: "collapse" });
  expect(await readRowCells(page, "Correlation")).toEqual(
    [before, after].map(({ collapse }) => collapse.correlation.toFixed(3).replace("-", "−")),
  );
  expect(await page.locator(".plot circle").count()).toBeGreaterThan(1700);

  await selectChart(page, "Spectrum");
  const roundValue = (value) => Number(value.toPrecision(3));
  expect((await readRowCells(page, "Spectral gap λ₂")).map(Number)).toEqual(
    [before, after].map(({ spectrum }) => roundValue(spectrum.gaps[0].lambda2)),
  );
  expect(await page.locator('[data-figure="cut-ratio"]').innerText()).toContain(`${roundValue(cut_ratio.upper)} times`);
  expect(await page.locator('.plot [data-side="after"] circle').count()).toBe(12);
  expect(await page.locator(".legend").innerText()).toMatch(/Fiedler vector[^]*Sweep cut|Sweep cut[^]*Fiedler vector/);

  await selectChart(page, "Neighbours");
  const displayedScores = await page.locator('[data-score="ari"] td').allInnerTexts();
  expect(displayedScores.map((text) => text.trim())).toEqual(
    ["euclidean", "before", "after"].map((name) => neighbours[name].ari.toFixed(3)),
  );
});

test("every read-out on a distance gives the command's clusters", async () => {
  for (const readout of ["amplified", "r12", "embedding"]) {
    const winePath = join(PROJECT_ROOT, "src/data/built_in/wine.csv");
    const flags = ["--readout", readout, "--clusters", "5"];
    const page = await openRun(winePath, {}, ...flags);
    expect(await readFingerprint(page)).toBe(JSON.parse(runDensify("run", winePath, "--json", ...flags)).fingerprint);
  }
});

test("exported distances are the command's, byte for byte", async () => {
  const file = writeCsvFile(TRIANGLES_CSV);
  const page = await openRun(file, { distance: "resistance" });
  await page.getByRole("button", { name: "Export" }).click();
  const readDownload = async (name: string) => readFileSync(await downloadFile(page, name));
  expect(String(await readDownload("Distances as CSV"))).toBe(runDensify("distance", file, "--all-pairs", "--after"));
  await page.locator(".distance-exports").getByRole("radio", { name: "Before" }).check();
  const table = await readDownload("As NumPy .npy");
  expect([table.length, table.readDoubleLE(128 + 8 * (2 * 6 + 3))]).toEqual([128 + 8 * 36, expect.closeTo(10, 12)]);
});

test("a file of distances is named after its distance, and p may exceed its slider's range", async () => {
  const page = await site.open(createMoonsLink({ generated: { n: 30 } }));
  await clickButton(page, "Export");
  expect(await downloadFile(page, "Distances as CSV")).toMatch(/commute-all-pairs-after\.csv$/);
  await page.getByLabel("Distance", { exact: true }).selectOption("rp");
  await enterSliderValue(page, "Norm", 8);
  expect(await downloadFile(page, "As NumPy .npy")).toMatch(/rp-8-all-pairs-after\.npy$/);
});

test("a fraction above 100% is not rounded down to it", async () => {
  // In a complete graph R = 2/n and 1/dᵢ + 1/dⱼ = 2/(n − 1), so the fraction is 26/25.
  const pairs = Array.from({ length: 26 }, (_, a) => Array.from({ length: a }, (_, b) => `v${b},v${a}\n`));
  const page = await openRun(writeCsvFile(`source,target\n${pairs.flat().join("")}`), {
    selection: { kind: "pair", a: 0, b: 1 },
  });
  expect((await readRowCells(page, "… as a share of resistance"))[0]).toBe("104%");
});

test("a cancelled chart can be retried", async () => {
  const page = await site.open();
  await waitUntilIdle(page);
  const resumeWorkers = await pauseWorkers(page);
  await page.getByRole("button", { name: "Distances", exact: true }).click();
  await page.getByRole("button", { name: "Cancel" }).click();
  await resumeWorkers();
  expect(await page.locator(".matrix canvas").count()).toBe(0);
  await clickButton(page, "Try again");
  expect([await page.locator(".matrix canvas").count(), await page.getByRole("alert").count()]).toEqual([2, 0]);
});

test("on a large graph a click, the heat maps and the collapse are estimates, and say so", async () => {
  // Multiplication modulo a prime gives an expander, whose factorisation has heavy fill-in.
  const n = 10_007;
  const edges = Array.from({ length: n }, (_, index) =>
    [1, 7, 113, 2003].map((factor) => `v${index},v${(factor * index + 1) % n}\n`),
  );
  const page = await openRun(writeCsvFile(`source,target\n${edges.flat().join("")}`), {
    selection: { kind: "point", a: 7 },
  });
  expect(await page.locator(".legend").innerText()).toContain("≈ Commute time");
  await clickButton(page, /^Distances$/);
  const panel = page.locator(".distances", { has: page.getByRole("radio", { name: "Collapse" }) });
  for (const chart of ["Matrices", "Collapse"]) {
    await selectChart(page, chart);
    expect(await panel.getByText("Estimated by random projection").count()).toBe(2);
  }
});

test("the spectral gap falls on the opening moons", async () => {
  const page = await site.open();
  await clickButton(page, /^Distances$/);
  await selectChart(page, "Spectrum");
  const [before, after] = (await readRowCells(page, "Spectral gap λ₂")).map(Number);
  expect(after).toBeLessThan(before / 2);
});
