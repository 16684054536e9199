// The paper's other densifiers, at a size where their iterative solvers could diverge between platforms.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { createTemporaryDirectory, readFingerprint, runDensify, useSite } from "./harness";
import { openSettings } from "./page";
import { encodeLink, readExperimentFixture } from "./sharing";

const site = useSite();

test.each([
  ["sdp", 100, /feasible, using C = [\d.]+ of the 2 allowed.*duality gap of \d\.\de-[45]/],
  ["eldan", 500, /added \d+ edges of the \d+ allowed/],
  ["anchor", 500, /Anchor graph/],
])("%s gives the command's fingerprint on %i points", async (method, pointCount, expectedReport) => {
  const moons = readExperimentFixture("moons");
  const experiment = {
    ...moons,
    fingerprint: undefined,
    source: { generated: { ...moons.source.generated, n: pointCount } },
    parameters: { ...moons.parameters, method },
  };
  const file = join(createTemporaryDirectory(), "experiment.json");
  writeFileSync(file, JSON.stringify(experiment));
  const nativeReport = JSON.parse(runDensify("replay", file, "--json"));

  const page = await site.open(encodeLink(experiment));
  expect(await readFingerprint(page)).toBe(nativeReport.fingerprint);
  await openSettings(page);
  expect(await page.locator(".page").textContent()).toMatch(expectedReport);
});
