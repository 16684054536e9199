// Packs the npm module, installs it in an empty directory, and uses it there.
import { execFileSync } from "node:child_process";
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { afterAll, beforeAll, expect, onTestFinished, test } from "vitest";
import { captureOutput } from "../../scripts/tools.ts";
import { PROJECT_ROOT, runDensify, serveDirectory, useSite } from "../browser/harness";

/** Installed in the user's directory, since among the project's packages Vite 7 would shadow its `vite` command. */
const BUNDLERS = ["vite@7.3.8", "esbuild@0.28.2"];

const site = useSite();
const directory = mkdtempSync(join(tmpdir(), "densifier-user-"));
const writeUserFile = (name: string, text: string) => writeFileSync(join(directory, name), text);
const runInDirectory = (command: string, ...args: string[]) =>
  execFileSync(command, args, { cwd: directory, encoding: "utf8" });

const importInstalled = (name: string) => import(createRequire(join(directory, "package.json")).resolve(name));

/** Runs `script` in Node with the module imported, and returns the value that it passes to `printJson`. */
function evaluateInNode(script: string) {
  const imports = `import { densify, distances, replay } from "dirichlet-densifier";`;
  writeUserFile("script.js", `${imports} const printJson = (value) => console.log(JSON.stringify(value)); ${script}`);
  return JSON.parse(runInDirectory("node", "script.js"));
}

// Two rings of 60 points.
const rows = Array.from({ length: 120 }, (_, index) =>
  [Math.cos(index), Math.sin(index)].map((x) => x * (index < 60 ? 1 : 5)),
);
const RINGS_ARGUMENTS = `{ points: new Float64Array([${rows}]), dims: 2 }, { k: 6, clusters: 2 }`;
let fingerprint: string;
let report: Record<string, unknown>;

beforeAll(() => {
  const tarball = captureOutput("npm", "pack", "--silent", "--pack-destination", directory);
  writeUserFile("package.json", '{ "type": "module" }');
  runInDirectory("npm", "install", "--prefer-offline", "--no-audit", "--ignore-scripts", `./${tarball}`, ...BUNDLERS);
  writeUserFile("rings.csv", `x,y\n${rows.join("\n")}`);
  report = JSON.parse(runDensify("run", join(directory, "rings.csv"), "-k", "6", "--clusters", "2", "--json"));
  fingerprint = report.fingerprint as string;
});
afterAll(() => rmSync(directory, { recursive: true }));

test("in Node it densifies a Float64Array as the command does", () => {
  const result =
    evaluateInNode(`const { fingerprint, clusters, graph, original, kinds } = await densify(${RINGS_ARGUMENTS});
    printJson({ fingerprint, clusters: [...clusters], counts: [original.weights, graph.weights, kinds].map((value) => value.length) })`);
  expect(result.fingerprint).toBe(fingerprint);
  expect(result.clusters).toEqual(rows.map((_, index) => (index < 60 ? 0 : 1)));
  const [edgeCountBefore, edgeCountAfter, kindCount] = result.counts;
  expect(edgeCountAfter).toBeGreaterThan(edgeCountBefore);
  expect(kindCount).toBe(edgeCountAfter);
});

test("it accepts rows, and edges in pairs", () => {
  const result = evaluateInNode(`const [rows, options] = [${JSON.stringify(rows)}, { k: 6, clusters: 2 }];
    const forms = [rows, { points: rows }, { points: rows.map((row) => Float64Array.from(row)), dims: 2 }];
    const results = await Promise.all(forms.map((form) => densify(form, options)));
    printJson([...results.map((value) => value.fingerprint), (await distances({ edges: [[0, 1], [1, 2]] })).between(0, 2).value])`);
  expect(result).toEqual([fingerprint, fingerprint, fingerprint, 2]);
});

test("a result has the metrics of the command's JSON", () => {
  const result = evaluateInNode(`printJson(await densify(${RINGS_ARGUMENTS}))`);
  expect(report).toMatchObject({
    clusters: result.clusterCount,
    cluster_sizes: result.clusterSizes,
    alternatives: result.alternatives,
    is_clear: result.isClear,
    outliers: result.outliers,
    before: result.before,
    after: result.after,
    kinds: result.kindCounts,
    residual: result.residual,
  });
});

test("distances in a loop need no free(), and each object stays bound to its own graph", () => {
  // A path of 20,000 vertices takes megabytes in the core. Node counts the core's memory as external.
  const [growth, ...resistances] =
    evaluateInNode(`const edges = Float64Array.from({ length: 40000 }, (_, index) => (index + 1) >> 1);
    const weights = new Float64Array(20000);
    const createPath = async (weight) => {
      const network = await distances({ edges, weights: weights.fill(weight) });
      network.between(0, 8);
      return network;
    };
    const measureMemory = () => process.memoryUsage().external - process.memoryUsage().arrayBuffers;
    const first = await createPath(2);
    for (let round = 0; round < 10; round++) await createPath(1);
    const before = measureMemory();
    for (let round = 0; round < 100; round++) await createPath(1);
    const growth = measureMemory() / before;
    const last = await createPath(4);
    last.free();
    printJson([growth, first.between(0, 8).value, last.between(0, 8).value])`);
  expect(growth).toBeLessThan(2);
  expect(resistances).toEqual([expect.closeTo(4, 9), expect.closeTo(2, 9)]);
});

test("it clusters an edge list, and measures distances on it", () => {
  const result = evaluateInNode(`const triangles = { edges: [0,1, 1,2, 0,2, 2,3, 3,4, 4,5, 3,5] };
    const { clusters, graph } = await densify(triangles, { clusters: 2 });
    const path = await distances({ edges: [0,1, 1,2], weights: [1, 0.5], vertices: 4 });
    printJson([[...clusters], path.between(0, 2, "commute"), path.from(0).value.join(), path.allPairs().length,
      (await distances(graph)).onEdges().reduce((sum, r, index) => sum + r * graph.weights[index], 0)])`);
  expect(result).toEqual([
    [0, 0, 0, 1, 1, 1],
    { value: 9, accuracy: { kind: "exact" } },
    "0,1,3,Infinity",
    16,
    expect.closeTo(5, 9), // Foster's theorem.
  ]);
});

test("it spreads labels of any primitive type", () => {
  const result = evaluateInNode(`const { spread } = await import("dirichlet-densifier");
    const path = { edges: [0,1, 1,2, 2,3], weights: [1, 0.1, 1] };
    const { predicted, confidence } = await spread(path, ["a", null, "", 0, undefined]);
    printJson([predicted, confidence[0], confidence[4], await spread(path, [1]).catch((error) => error.message)])`);
  expect(result).toEqual([["a", "a", 0, 0, null], 1, 0, expect.stringContaining("outside a graph")]);
});

test("it replays a link", () => {
  const link = readFileSync(join(PROJECT_ROOT, "tests/fixtures/experiments/0.3.0/table.link"), "utf8");
  expect(evaluateInNode(`printJson((await replay(${JSON.stringify(link)})).verdict.matches)`)).toBe(true);
});

test("an invalid call gives an error that names the cause, and a later call works", () => {
  const expectedErrors = {
    "densify({ points: [1, 2, 3], dims: 2 })": "whole rows of 2",
    "densify({ points: [1, null, 3, 4], dims: 2 })": "Row 1, column 2",
    "densify({ points: [1, 2, 3, 4], dims: 1.5 })": "dims must be an integer from 0 to 4,294,967,295, not 1.5.",
    "densify({ edges: [0, -1] })": "not -1",
    "densify({ edges: [0, 1], weights: [1, 2] })": "The endpoint count 2 in edges must be twice the edge count 2.",
    "densify({ edges: [0, 4e9] })": "limit",
    "densify({ edges: [0, 1] }, { neighbours: 5 })": "unknown field `neighbours`",
    "densify({ edges: [0, 1] }, { oracle: 2 })": "oracle must be between",
    "densify({ edges: [0, 1] }, { recipe: 'best' })": "best",
    "densify(new Float64Array(4))": "{ points, dims }",
    "densify(null)": "not null",
    "densify([1, 2, 3, 4])": "{ points, dims }",
    "densify([[1, 2], [3]])": "Row 2 has 1 numbers, not 2",
    "densify([[1, 2], [3, '4']])": "Row 2, column 2 must be a number, not the string “4”",
    "densify([{ x: 1, y: 2 }])": "not an object with { x, y }",
    "densify({ points: [1, 2, 3, 4], dims: '2' })": "dims must be a number",
    "densify({ points: [1, 2, 3, 4], dims: 2, k: 3 })": "Unknown key “k”",
    "densify({ edges: [0, 1], weight: [2] })": "Unknown key “weight”",
    "densify({ edges: [0, 1], weights: 2 })": "weights must be an array",
    "densify({ edges: [[0, 1, 2]] })": "Edge 1 has 3 numbers",
    "densify({ edges: [0, 1] }, 3)": "options must be an object",
    "densify({ edges: [0, 1] }, { onprogress() {} })": "unknown field `onprogress`",
    "replay({ format: 1 })": "JSON.stringify",
    "distances([0, 1])": "not an array",
    "distances({ edges: [0, 3] }).then((value) => value.between(null, 3))": "not null",
    "distances({ edges: [0, 3] }).then((value) => value.from('1'))": "not the string",
    "distances({ edges: [0, 1] }).then((value) => value.between(0, 0.5))": "not 0.5",
    "distances({ edges: [0, 1] }).then((value) => value.between(0, 1, 'far'))": "far",
  };
  const calls = Object.keys(expectedErrors).map((call) => `await ${call}.catch((error) => error.message)`);
  expect(evaluateInNode(`printJson([${calls}, (await densify(${RINGS_ARGUMENTS})).fingerprint])`)).toEqual([
    ...Object.values(expectedErrors).map((fragment) => expect.stringContaining(fragment)),
    fingerprint,
  ]);
});

test("its types accept valid calls and reject invalid ones", () => {
  writeUserFile(
    "typed.ts",
    `import { densify, distances } from "dirichlet-densifier";
    const { clusters, graph } = await densify(${RINGS_ARGUMENTS});
    export const typed: [Uint32Array, Float64Array, number] =
      [clusters, graph.weights, (await distances(graph)).between(0, 1, { rp: 1 }).value];
    export const isClear: boolean = (await densify([[1, 2], [3, 4]])).isClear;
    // @ts-expect-error
    await densify(graph, { method: "magic" });
    // @ts-expect-error
    export const invalid: string = graph.weights;`,
  );
  const tsc = join(PROJECT_ROOT, "node_modules/@typescript/native/bin/tsc");
  expect(
    runInDirectory("node", tsc, "--strict", "--noEmit", "--module", "nodenext", "--target", "es2022", "typed.ts"),
  ).toBe("");
});

const DISPLAY_FINGERPRINT_SCRIPT = `densify(${RINGS_ARGUMENTS}).then((result) => (document.title = result.fingerprint));`;
const createPageScript = (specifier: string) => `import { densify } from "${specifier}"; ${DISPLAY_FINGERPRINT_SCRIPT}`;
const writePage = (scripts: string) => writeUserFile("index.html", `<link rel="icon" href="data:,">${scripts}`);

async function expectFingerprintAt(url: string) {
  const page = await site.open(url);
  await expect.poll(() => page.title()).toBe(fingerprint);
}

async function expectFingerprintFrom(subdirectory: string) {
  const server = await serveDirectory(join(directory, subdirectory));
  onTestFinished(server.close);
  await expectFingerprintAt(server.url);
}

test("it runs in a browser as a module, without a bundler", async () => {
  writePage(`<script type="module">${createPageScript("./node_modules/dirichlet-densifier/lib/library.js")}</script>`);
  await expectFingerprintFrom(".");
});

test("it runs from a plain script tag, even without a server", async () => {
  writePage(`<script src="node_modules/dirichlet-densifier/lib/library.global.js"></script>
    <script>const { densify } = DirichletDensifier; ${DISPLAY_FINGERPRINT_SCRIPT}</script>`);
  await expectFingerprintAt(pathToFileURL(join(directory, "index.html")).href);
});

test("it runs after a build by Vite", async () => {
  writePage(`<script type="module">${createPageScript("dirichlet-densifier")}</script>`);
  runInDirectory(
    "node",
    join(PROJECT_ROOT, "node_modules/vite/bin/vite.js"),
    "build",
    "--base",
    "./",
    "--logLevel",
    "error",
  );
  await expectFingerprintFrom("dist");
});

test("it runs under Vite 7's dev server, which moves its dependencies", async () => {
  writePage(`<script type="module">${createPageScript("dirichlet-densifier")}</script>`);
  const { createServer } = await importInstalled("vite");
  const server = await createServer({ root: directory, logLevel: "error", server: { host: "127.0.0.1", port: 0 } });
  onTestFinished(() => server.close());
  await server.listen();
  await expectFingerprintAt(server.resolvedUrls!.local[0]!);
});

test("it runs after esbuild, in a browser and in Node", async () => {
  const { buildSync } = await importInstalled("esbuild");
  const bundleScript = (platform: "browser" | "node", contents: string, name: string) =>
    buildSync({
      stdin: { contents, resolveDir: directory },
      bundle: true,
      platform,
      outfile: join(directory, "out", name),
    });
  bundleScript("browser", createPageScript("dirichlet-densifier"), "page.js");
  writePage(`<script src="out/page.js"></script>`);
  await expectFingerprintFrom(".");

  const script = `import { densify } from "dirichlet-densifier"; densify(${RINGS_ARGUMENTS}).then((result) => console.log(result.fingerprint))`;
  bundleScript("node", script, "script.cjs");
  expect(runInDirectory("node", "out/script.cjs").trim()).toBe(fingerprint);
});
