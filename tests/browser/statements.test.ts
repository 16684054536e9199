// The page's words agree with its data, and no search or selection is a dead end.
import { expect, test } from "vitest";
import { useSite } from "./harness";
import { clickButton, listObscured, openExample, waitUntilIdle } from "./page";
import { createMoonsLink, openShareDialog, serveEmbeddingPage, waitForUrlWith } from "./sharing";

const site = useSite();

test("resistance that the degrees no longer explain is not called collapsed", async () => {
  const page = await site.open();
  await openExample(page, "Lost in ten dimensions");
  await page.getByRole("radio", { name: "Collapse" }).check();
  await page.getByText("Before densifying it had collapsed; now it has not collapsed.").waitFor();
});

test("a typed count is not listed as a stable level", async () => {
  const generated = { shape: "blobs", n: 300, groups: 3, separation: 9 };
  const page = await site.open(
    createMoonsLink({ generated, parameters: { clusters: 7 }, view: { panel: "clusters" } }),
  );
  const levels = page.locator(".drawer .levels button");
  await levels.first().waitFor();
  expect(await levels.allInnerTexts()).toSatisfy((counts) => counts.includes("3") && !counts.includes("7"));
  await clickButton(page, "3 clusters");
  expect(await page.locator('.drawer .levels [aria-pressed="true"]').innerText()).toBe("3");
});

test("a step's caption and the colour menu describe what is drawn", async () => {
  const page = await site.open(createMoonsLink({ generated: { n: 10 }, view: { step: "graph" } }));
  await page.getByText("each is joined to all the others").waitFor();
  const menu = page.getByLabel("Colour by", { exact: true });
  expect(await menu.inputValue()).toBe("overridden");
  await menu.selectOption("cluster");
  await page.locator(".legend").getByText("Cluster 0").waitFor();
});

test("any group can be singled out, and a search then still finds every row and travels in the link", async () => {
  const generated = { shape: "blobs", n: 280, groups: 14, separation: 12 };
  const view = { panel: "clusters", table: { kind: "file" } };
  const page = await site.open(createMoonsLink({ generated, parameters: { clusters: 14 }, view }));
  await page.getByLabel("Name of cluster 0").fill("Müller");
  await page.keyboard.press("Enter");
  await page.locator(".legend").getByText("Müller").waitFor();
  await page.getByLabel("Single out another group").selectOption({ label: "Cluster 13" });
  await page.getByText("20 rows selected").waitFor();
  await page.getByLabel("Search the rows").fill("muller");
  await page.getByText("20 rows found").waitFor();
  const linkedPage = await site.open(await waitForUrlWith(page, { view: { search: "muller" } }));
  await linkedPage.getByText("20 rows found").waitFor();
});

test("the Labels panel names its column, and offers to remove only the user's labels", async () => {
  const view = { panel: "labels", names: { spreadKnown: true }, selection: { kind: "point", a: 0 } };
  const page = await site.open(createMoonsLink({ generated: { n: 60 }, view }));
  await page.getByText("Its label is the data’s own").waitFor();
  expect(await page.getByText("Take its label away").count()).toBe(0);
  await page.getByLabel(/own labels too, from “\w+”/).waitFor();
});

test("an embed's frame is tall enough for all of its controls", async () => {
  const page = await site.open(createMoonsLink({ generated: { n: 100 } }));
  await waitUntilIdle(page);
  await openShareDialog(page);
  for (const checkbox of await page.locator("dialog section", { hasText: "Embed" }).getByRole("checkbox").all())
    await checkbox.check();
  const values = await page
    .locator("dialog :is(input, textarea)")
    .evaluateAll((fields: HTMLInputElement[]) => fields.map(({ value }) => value));
  const code = values.find((value) => value.startsWith("<iframe"));
  const host = await site.open(await serveEmbeddingPage(code), { viewport: { width: 720, height: 2000 } });
  const frame = host.frames()[1];
  await waitUntilIdle(frame);
  expect(
    await listObscured(frame.locator(".embedded-controls :is(input, a)").filter({ visible: true }).last()),
  ).toEqual([]);
  expect(await frame.evaluate(() => document.documentElement.scrollHeight - innerHeight)).toBe(0);
  expect((await frame.locator("canvas").first().boundingBox()).height).toBeGreaterThan(250);
});

test("the focus stays in the page after following a seed's link", async () => {
  const page = await site.open(createMoonsLink({ generated: { n: 100 }, view: { hidden: ["seeds", "original"] } }));
  await waitUntilIdle(page);
  await page.getByRole("application").press("e");
  await page
    .locator(".drawer section section", { hasText: "The seeds that it reaches" })
    .getByRole("button")
    .first()
    .press("Enter");
  await page.getByText("It is among the strongest candidates").waitFor();
  await expect.poll(() => page.evaluate(() => document.activeElement.tagName)).not.toBe("BODY");
});
