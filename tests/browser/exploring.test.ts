// Exploring a result: search, colours, the table, profiles, cluster names and label propagation.
import { readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { readFingerprint, useSite } from "./harness";
import { clickButton, openExample, openSettings, readLegendCount, selectDataset, waitUntilIdle } from "./page";
import { downloadFile, dropFile, waitForUrlWith } from "./sharing";

const site = useSite();

/** Opens a table of two groups of people. The second group has no salaries. */
async function openStaffTable(rowCount = 60) {
  const createRow = (index: number) => {
    const group = index % 2;
    const noise = (index * 0.618034) % 1;
    const salary = group ? "" : 60000 + Math.round(9000 * noise);
    return [
      `Person ${index}`,
      30 * group + 5 * noise,
      9 * group + ((index * 0.754878) % 1),
      salary,
      group ? "night" : "day",
    ];
  };
  const page = await site.open();
  const initialFingerprint = await readFingerprint(page);
  const rows = Array.from({ length: rowCount }, (_, index) => createRow(index));
  await dropFile(page, "staff.csv", ["name,age,height,salary,shift", ...rows].join("\n"));
  await readFingerprint(page, initialFingerprint);
  await openSettings(page);
  await page.getByLabel("How many").fill("2");
  await page.getByLabel("How many").press("Enter");
  await waitUntilIdle(page);
  return page;
}

async function submitField(page: Page, label: string, text: string) {
  await page.getByLabel(label, { exact: true }).fill(text);
  await page.getByLabel(label, { exact: true }).press("Enter");
  await waitUntilIdle(page);
}

const getTableRows = (page: Page) => page.locator(".rows tbody tr");

test("a search selects its match, whose full row is displayed and links to the most similar rows", async () => {
  const page = await openStaffTable();
  await clickButton(page, "Find a row");
  await submitField(page, "Search the rows", "person 1");
  const inspector = page.getByRole("region", { name: "Point" });
  expect(await inspector.locator(".portrait h3").innerText()).toBe("Person 1");
  expect(await inspector.locator("dl").innerText()).toMatch(/salary\s+filled in\s+shift\s+night/);
  await clickButton(page, "Rows most like it");
  const rows = await getTableRows(page).allInnerTexts();
  expect(rows[0]).toMatch(/Person 1\s/);
  expect(rows.length > 3 && rows.every((row) => row.includes("night"))).toBe(true);
});

test("the table holds only the visible rows, and sorts and scrolls through all", async () => {
  const page = await openStaffTable(20_000);
  await clickButton(page, "Table");
  await page.locator(".rows").evaluate((element) => (element.scrollTop = element.scrollHeight));
  await expect.poll(() => getTableRows(page).last().innerText()).toContain("Person 19999");
  expect(await getTableRows(page).count()).toBeLessThan(20);
  await clickButton(page, /^salary/);
  await clickButton(page, /^salary/);
  expect(await getTableRows(page).first().innerText()).toMatch(/6(9000|899\d)/);
});

test("a column colours the points, and a legend entry selects its group, with a correct profile", async () => {
  const page = await openStaffTable();
  await page.getByLabel("Colour by").selectOption({ label: "salary" });
  await waitUntilIdle(page);
  expect(await readLegendCount(page, "No value, filled in")).toBe(30);
  await page.getByLabel("Colour by").selectOption({ label: "shift" });
  await clickButton(page, /^night/);
  const card = page.getByRole("region", { name: "Selection" });
  expect(await card.innerText()).toMatch(/30 rows[^]*salary\s+no real cell\s+–\s+64,\d{3}/);
  expect(readFileSync(await downloadFile(page, "Export profile"), "utf8")).toMatch(/,salary,,0,,30,64/);
  await clickButton(page, "Clusters");
  expect(await page.locator(".clusters .swatch").count()).toBe(0);
});

test("a cluster's name is exported, survives its cluster, and follows the history", async () => {
  const page = await openStaffTable();
  await clickButton(page, "Clusters");
  await submitField(page, "Name of cluster 0", "=Larks");
  expect(await readLegendCount(page, "=Larks")).toBe(30);
  await clickButton(page, /^Export$/);
  expect(readFileSync(await downloadFile(page, "nodes.csv"), "utf8")).toMatch(/,cluster_name\n[^]*,'=Larks\n/);
  await page.keyboard.press("Escape");
  await submitField(page, "How many", "1");
  await page.getByText("No cluster now matches “=Larks”").waitFor();
  const name = page.getByLabel("Name of cluster 0");
  for (const [navigation, expected] of [
    ["goBack", "=Larks"],
    ["goBack", ""],
    ["goForward", "=Larks"],
  ]) {
    await page[navigation]();
    await expect.poll(() => name.inputValue()).toBe(expected);
  }
});

test("lassoed labels spread, are stored in the link, and are not applied to other data", async () => {
  const page = await site.open();
  await waitUntilIdle(page);
  await clickButton(page, "Lasso points");
  for (const [name, left, right] of [
    ["west", 0.01, 0.3],
    ["east", 0.7, 0.99],
  ] as const) {
    const { x, y, width, height } = await page.locator(".surface").boundingBox();
    await page.mouse.move(x + left * width, y + 0.2 * height);
    await page.mouse.down();
    await page.mouse.move(x + right * width, y + 0.2 * height);
    await page.mouse.move(x + right * width, y + 0.9 * height);
    await page.mouse.move(x + left * width, y + 0.9 * height);
    await page.mouse.up();
    await submitField(page, "New label", name);
  }
  const westCount = await readLegendCount(page, "west");
  const labelledCount = await page.locator(".classes tbody td").first().innerText();
  expect(westCount).toBeGreaterThan(Number(labelledCount));
  expect(westCount + (await readLegendCount(page, "east"))).toBe(1000);

  const link = await waitForUrlWith(page, { view: { names: { labels: [{ name: "west" }, { name: "east" }] } } });
  expect(await readLegendCount(await site.open(link), "west")).toBe(westCount);
  await openSettings(page);
  await page.getByRole("slider", { name: "Noise columns" }).fill("10");
  await waitUntilIdle(page);
  expect(await page.locator(".legend").innerText(), "the rows are still the same").toContain("west");
  const noisyWestCount = await readLegendCount(page, "west");
  await selectDataset(page, "Rings");
  expect(await page.locator(".legend").innerText()).not.toContain("west");
  await clickButton(page, "Go back to them");
  expect(await readLegendCount(page, "west")).toBe(noisyWestCount);
});

test("ten digits name most of the others, and a suggested one can be labelled next", async () => {
  const page = await site.open();
  await openExample(page, "Ten labels");
  const score = page.locator("[data-score]");
  expect(await score.innerText()).toContain("of 1,787 right");
  expect(Number(await score.getAttribute("data-score"))).toBeGreaterThan(0.75);
  await page.locator(".doubtful button").first().click();
  await page.getByRole("group", { name: "Labels in use" }).getByRole("button", { name: "8" }).click();
  await expect.poll(() => score.innerText()).toContain("of 1,786 right");
});
