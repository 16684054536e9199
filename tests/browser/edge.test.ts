// The edge inspector.
import { expect, test } from "vitest";
import { readFingerprint, useSite } from "./harness";
import { clickButton, countColourPixels, waitUntilIdle } from "./page";
import { encodeLink, readExperimentFixture } from "./sharing";

const site = useSite();
/** A square a–b–d–c whose heaviest edge is a–b, and two pendant edges. Vertices are numbered by first appearance. */
const SQUARE_CSV = "source,target,weight\na,b,4\na,c,1\nb,d,2\nc,d,0.5\nd,e,0.25\nc,f,3\n";

async function inspectEdge(a: number, b: number, parameters = {}, text = SQUARE_CSV) {
  const moons = readExperimentFixture("moons");
  const { source } = readExperimentFixture("table");
  const page = await site.open(
    encodeLink({
      ...moons,
      fingerprint: undefined,
      source: { file: { ...source.file, bytes: Buffer.from(text).toString("base64") } },
      parameters: { ...moons.parameters, oracle: 1, ...parameters },
      view: { ...moons.view, selection: { kind: "edge", a, b } },
    }),
  );
  await readFingerprint(page);
  await page.locator(".edge-explanation").waitFor();
  await waitUntilIdle(page);
  return page;
}

const readStageWeight = (page, stage: string | RegExp) =>
  page
    .locator(".edge-explanation tr", { has: page.getByRole("rowheader", { name: stage }) })
    .locator("td")
    .last()
    .innerText();

test("an inferred edge shows its sketches, its stages and the seeds that it reaches", async () => {
  const page = await inspectEdge(0, 3);
  const card = page.locator(".edge-explanation");
  expect(await card.innerText()).toMatch(
    /a – d[^]*Inferred\.[^]*after 12 steps[^]*within four edges[^]*2 edges apart, through b\./,
  );
  expect(await card.locator(".walk .bars").count()).toBe(2);
  expect(await readStageWeight(page, "Original graph")).toBe("0");
  for (const stage of ["Walks", "Diffusion", "Densified graph"]) {
    expect(Number(await readStageWeight(page, stage)), stage).toBeGreaterThan(0);
  }
  expect(await page.locator(".legend").innerText()).toMatch(/Seeds reached[^]*Paths in the original graph/);
  const pathPixelCount = (await countColourPixels(page)).candidate;

  const percentages = (await card.locator("section table td:last-child").allInnerTexts())
    .map(parseFloat)
    .filter(Boolean);
  expect(percentages.length).toBeGreaterThan(1);
  expect(Math.abs(percentages.reduce((sum, percentage) => sum + percentage) - 100)).toBeLessThan(2);

  await clickButton(page, "a – b");
  await card.getByText("Seed.", { exact: true }).waitFor();
  expect(await readStageWeight(page, "Original graph")).toBe("4");
  await waitUntilIdle(page);
  expect(pathPixelCount).toBeGreaterThan((await countColourPixels(page)).candidate + 500);
});

test("an edge's numbers give its weight, as the result's equation says", async () => {
  const readWeightTerms = async (a: number, b: number) => {
    const page = await inspectEdge(a, b);
    const terms = await page.locator(".arithmetic b").allInnerTexts();
    const [inferred, retained, filter, balance, weight] = terms.map(Number);
    expect(((inferred + retained) * filter * balance) / weight).toBeCloseTo(1, 1.5);
    const cosine = Number((await page.locator(".hint > b").innerText()).replace("−", "-"));
    expect(Math.exp(3 * (cosine - 1)) / filter).toBeCloseTo(1, 1.5);
    const [strength, edginess] = [
      await readStageWeight(page, "Walks"),
      await readStageWeight(page, /Diffusion|Known as a seed/),
    ].map(Number);
    return { retained, scale: inferred / Math.sqrt(strength * edginess) };
  };
  // b–d weighs 2, and its endpoints have the degrees 6 and 2.75.
  const originalEdge = await readWeightTerms(1, 3);
  const inferredEdge = await readWeightTerms(0, 3);
  expect([originalEdge.retained, inferredEdge.retained]).toEqual([
    expect.closeTo((0.3 * 2) / Math.sqrt(6 * 2.75), 3),
    0,
  ]);
  expect(originalEdge.scale / inferredEdge.scale).toBeCloseTo(1, 1.5);
});

test("the paper's walks go out one way and come back another", async () => {
  const page = await inspectEdge(0, 3, { walks: "plain" });
  expect(await page.locator(".edge-explanation").innerText()).toContain("out through b and comes back through c.");
  expect(await page.locator(".walk .step text").allTextContents()).toEqual(["4", "2", "1", "0.5"]);
});

test("an inferred edge without a common neighbour shows the path between its endpoints", async () => {
  const page = await inspectEdge(0, 4);
  expect(await page.locator(".edge-explanation").innerText()).toMatch(/Inferred\.[^]*3 edges apart, through b and d\./);
  expect((await countColourPixels(page)).candidate).toBeGreaterThan(500);
});

test("the edge between identical rows says what it is", async () => {
  const page = await inspectEdge(0, 4, {}, "p,q,r\n1,2,3\n2,2,5\n4,1,3\n5,5,5\n1,2,3\n7,0,1\n");
  expect(await page.locator(".edge-explanation").innerText()).toMatch(/Identical rows\. 4 is a copy of 0/);
  expect(await page.locator(".arithmetic").count()).toBe(0);
});

test("a dropped edge says why", async () => {
  const page = await inspectEdge(3, 4, { walks: "plain", selection: "global" });
  expect(await page.locator(".edge-explanation").innerText()).toMatch(/Dropped\.[^]*no neighbour in common/);
  expect(await readStageWeight(page, "Densified graph")).toBe("0");
});

test("another method has only a before and an after", async () => {
  const page = await inspectEdge(0, 1, { method: "sdp" });
  expect(await page.locator(".edge-explanation tbody th").allInnerTexts()).toEqual([
    "Original graph",
    "Densified graph",
  ]);
});
