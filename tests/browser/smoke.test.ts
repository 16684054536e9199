// The quick tier's check that the built page works from end to end.
import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { getInputPath, readFingerprint, runDensify, useSite } from "./harness";
import { clickButton, countColourPixels, readCommuteQuality, uploadFile } from "./page";
import { downloadFile, getOverlapSlider, waitForUrlWith } from "./sharing";

const site = useSite();

test("the page draws a result, follows a slider, clusters a workbook as the command does, and exports it", async () => {
  const page = await site.open();
  const initialFingerprint = await readFingerprint(page);
  const [qualityBefore, qualityAfter] = await readCommuteQuality(page);
  expect(qualityAfter).toBeGreaterThan(qualityBefore);
  expect((await countColourPixels(page)).inferred).toBeGreaterThan(300);

  await getOverlapSlider(page).fill("-8");
  const fingerprint = await readFingerprint(page, initialFingerprint);
  const link = await waitForUrlWith(page, { fingerprint });
  expect(JSON.parse(runDensify("replay", link, "--json")).matches).toBe(true);

  const workbookPath = getInputPath("formats/trees.xlsx");
  await uploadFile(page, workbookPath);
  const expected = JSON.parse(runDensify("run", workbookPath, "--json")).fingerprint;
  expect(await readFingerprint(page, fingerprint)).toBe(expected);
  await clickButton(page, /^Export$/);
  expect(readFileSync(await downloadFile(page, "nodes.csv"), "utf8")).toMatch(/^.*,cluster\b/);
});
