// Random experiments give the same result natively, in Chromium and in Firefox.
import { spawnSync } from "node:child_process";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import * as fc from "fast-check";
import { expect, onTestFinished, test } from "vitest";
import { findChromium, findFirefox, launchChromium } from "../../scripts/browsers.ts";
import { captureOutput } from "../../scripts/tools.ts";
import { launchFirefox } from "./drivers";
import { createTemporaryDirectory, getCommandPath, PROJECT_ROOT, serveDirectory } from "./harness";
import { readExperimentFixture } from "./sharing";

const EXPERIMENT_COUNT = Number(process.env.EXPERIMENT_COUNT ?? 200);
const SEED = Number(process.env.EXPERIMENT_SEED ?? 1);
const RELATIVE_TOLERANCE = 1e-9;

// The enum values come from the schema, so a new method or shape is covered without a change here.
const { $defs: schemaTypes } = JSON.parse(readFileSync(join(PROJECT_ROOT, "docs/experiment.schema.json"), "utf8"));
const listEnumValues = (type: string): string[] => schemaTypes[type].oneOf.map((variant) => variant.const);

const generateEnum = (type: string) => fc.constantFrom(...listEnumValues(type));
const generateInteger = (min: number, max: number) => fc.integer({ min, max });
/** Uniform over the interval. `fc.double` is uniform over bit patterns, so it would nearly always be close to 0. */
const generateReal = (min: number, max: number) =>
  generateInteger(0, 2 ** 30).map((step) => min + ((max - min) * step) / 2 ** 30);

/** Generates a method and a read-out, and overrides each other enum or boolean parameter with probability 0.3. */
function generateParameterOverrides() {
  const fields: Record<string, fc.Arbitrary<unknown>> = {};
  const properties: Record<string, { $ref?: string; type?: string }> = schemaTypes.Parameters.properties;
  for (const [name, { $ref, type }] of Object.entries(properties)) {
    if (!$ref && type !== "boolean") continue;
    const arbitrary = $ref ? generateEnum($ref.split("/").at(-1)) : fc.boolean();
    fields[name] = fc.oneof({ arbitrary: fc.constant(undefined), weight: 7 }, { arbitrary, weight: 3 });
  }
  return fc
    .record({ ...fields, method: generateEnum("Method"), readout: generateEnum("Readout") })
    .map((overrides) => Object.fromEntries(Object.entries(overrides).filter(([, value]) => value !== undefined)));
}

/** Generates a data source. The SDP is slow, so `isSdp` limits the size. */
function generateSource(isSdp: boolean) {
  const [minRowCount, maxRowCount] = isSdp ? [12, 24] : [40, 300];
  const generated = fc.record({
    shape: fc.constantFrom(...listEnumValues("Shape"), "blobs"),
    n: generateInteger(minRowCount, maxRowCount),
    seed: generateInteger(0, 1e6),
    d: generateReal(-9, 2),
    dims: fc.constantFrom(2, 3, 10, 64, 300),
    groups: generateInteger(2, 5),
    noise: fc.constantFrom(0, 0.3),
    outliers: fc.constantFrom(0, 0.05),
  });
  const builtInNames = isSdp ? ["toy"] : listEnumValues("BuiltIn").filter((name) => !name.endsWith("digits"));
  // Small integers produce the ties and duplicates that the generators never do.
  const row = fc.tuple(generateInteger(0, 6), generateInteger(0, 6), generateInteger(0, 3));
  const options = { format: "table", header: "auto", decimal: "auto", roles: [] };
  const file = fc
    .array(row, { minLength: minRowCount, maxLength: maxRowCount, size: "max" })
    .map((rows) => ({ name: "ties.csv", bytes: btoa(`a,b,c\n${rows.join("\n")}`), options }));
  return fc.oneof(
    { arbitrary: fc.record({ generated }), weight: 5 },
    fc.record({ builtIn: fc.constantFrom(...builtInNames) }),
    fc.record({ file }),
  );
}

/** Generates an experiment. Half of them follow one of the two recipes, and the others override its choices. */
function generateExperiment() {
  const fixtures = { moons: readExperimentFixture("moons"), paper: readExperimentFixture("paper") };
  return fc
    .record({
      fixtureName: fc.constantFrom("moons", "paper"),
      numericParameters: fc.record({
        k: generateInteger(5, 20),
        clusters: fc.constantFrom(0, 0, 2, 3, 5),
        oracle: generateReal(0.2, 1),
        seeds: generateReal(0.02, 0.4),
        anchors: generateInteger(8, 20),
      }),
      overrides: fc.oneof(fc.constant({}), generateParameterOverrides()),
      // Generating both keeps the source independent of the method, so that each shrinks on its own.
      defaultSource: generateSource(false),
      sdpSource: generateSource(true),
    })
    .map(({ fixtureName, numericParameters, overrides, defaultSource, sdpSource }) => {
      const fixture = fixtures[fixtureName];
      const parameters = { ...fixture.parameters, ...numericParameters, ...overrides };
      let source = parameters.method === "sdp" ? sdpSource : defaultSource;
      if ("generated" in source) {
        source = { generated: { ...fixture.source.generated, added: [], erased: [], ...source.generated } };
      }
      return JSON.stringify({ ...fixture, source, parameters, fingerprint: undefined });
    });
}

type ReplayResult = { fingerprint: string; weights: number[] } | { error: string };

function replayNatively(json: string, directory: string): ReplayResult {
  const path = join(directory, "random.json");
  writeFileSync(path, json);
  const child = spawnSync(getCommandPath(), ["replay", path, "--json", "--out", directory], { encoding: "utf8" });
  if (child.status !== 0) return { error: child.stderr.replace("error: ", "").trim() };
  const rows = readFileSync(join(directory, "edges.csv"), "utf8").trim().split("\n").slice(1);
  const weights = rows.map((row) => Number(row.split(",").at(-3))).filter((weight) => weight > 0);
  return { fingerprint: JSON.parse(child.stdout).fingerprint, weights };
}

/** Returns a script that replays `json` with the npm module, whose wasm is the page's. */
const createReplayScript = (json: string) => `(async () => {
  const { replay } = await import(new URL("../../lib/library.js", location.href).href);
  return JSON.stringify(await replay(${JSON.stringify(json)}).then(
    ({ result }) => ({ fingerprint: result.fingerprint, weights: [...result.graph.weights] }),
    (error) => ({ error: error.message }),
  ));
})()`;

/** Describes the first difference between two results, or returns undefined if they agree. */
function describeDifference(expected: ReplayResult, actual: ReplayResult) {
  if ("error" in expected || "error" in actual) {
    const [expectedError, actualError] = [expected, actual].map((result) =>
      "error" in result ? result.error : "none",
    );
    return expectedError === actualError ? undefined : `errors "${expectedError}" and "${actualError}"`;
  }
  if (expected.fingerprint !== actual.fingerprint) return "fingerprints";
  if (expected.weights.length !== actual.weights.length) return "edge counts";
  const isClose = (weight: number, index: number) => Math.abs(actual.weights[index] / weight - 1) <= RELATIVE_TOLERANCE;
  const index = expected.weights.findIndex((weight, index) => !isClose(weight, index));
  return index < 0 ? undefined : `weights ${expected.weights[index]} and ${actual.weights[index]}`;
}

const browsers = [
  ...((await findChromium()) ? [{ name: "Chromium", launch: launchChromium }] : []),
  ...(findFirefox() ? [{ name: "Firefox", launch: launchFirefox }] : []),
];
const testOptions = { timeout: 900_000, skip: browsers.length === 0 };

test("native code and the browsers agree on fingerprints, weights and errors", testOptions, async () => {
  captureOutput("node", "scripts/library.ts");
  const directory = createTemporaryDirectory();
  const server = await serveDirectory(PROJECT_ROOT);
  onTestFinished(server.close);
  const pages = [];
  for (const { name, launch } of browsers) {
    const browser = await launch();
    onTestFinished(() => browser.close());
    const page = await browser.newPage();
    await page.goto(`${server.url}tests/browser/blank.html`);
    pages.push({ name, page });
  }

  const completed = [];
  const errors = [];
  const property = fc.asyncProperty(fc.noBias(generateExperiment()), async (json) => {
    const expected = replayNatively(json, directory);
    for (const { name, page } of pages) {
      const actual = JSON.parse(await page.evaluate(createReplayScript(json)));
      expect(describeDifference(expected, actual), name).toBeUndefined();
    }
    // A rejected experiment must agree too, but does not count towards EXPERIMENT_COUNT.
    if ("error" in expected) errors.push(expected.error);
    fc.pre(!("error" in expected));
    completed.push(JSON.parse(json));
  });
  await fc.assert(property, { numRuns: EXPERIMENT_COUNT, seed: SEED, maxSkipsPerRun: 1 });

  expect(errors.length, errors.join("\n")).toBeLessThan(EXPERIMENT_COUNT / 4);
  const collectValues = (getValue: (experiment) => string) => new Set(completed.map(getValue).filter(Boolean));
  expect(collectValues(({ parameters }) => parameters.method)).toEqual(new Set(listEnumValues("Method")));
  expect(collectValues(({ parameters }) => parameters.readout)).toEqual(new Set(listEnumValues("Readout")));
  expect(collectValues(({ source }) => source.generated?.shape)).toEqual(new Set(listEnumValues("Shape")));
});
