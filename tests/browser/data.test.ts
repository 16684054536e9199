// The user's own data in the page: input by file chooser, drop and paste, corrections in the preview, and export.
import { execFileSync } from "node:child_process";
import { readFileSync, truncateSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { getPythonPath, hasPython, setUpPython } from "../../scripts/tools.ts";
import { createTemporaryDirectory, getInputPath, readFingerprint, runDensify, useSite } from "./harness";
import { uploadFile } from "./page";
import { downloadFile } from "./sharing";

const site = useSite();
const computeNativeFingerprint = (...args: string[]) => JSON.parse(runDensify("run", ...args, "--json")).fingerprint;

async function openInitialPage() {
  const page = await site.open();
  return { page, initialFingerprint: await readFingerprint(page) };
}

const createTextFile = (name: string, text: string) => ({ name, mimeType: "text/plain", buffer: Buffer.from(text) });

test("an unambiguous file runs immediately, as in the command, and one line says what was done", async () => {
  const { page, initialFingerprint } = await openInitialPage();
  await uploadFile(page, getInputPath("trees-missing-cells.csv"));
  expect(await readFingerprint(page, initialFingerprint)).toBe(
    computeNativeFingerprint(getInputPath("trees-missing-cells.csv")),
  );
  expect(await page.locator(".notes").textContent()).toMatch(
    /^Read 40 rows of 3 features: “height”, .*; label “species”. Filled 4/,
  );
  expect(await page.getByRole("dialog").count()).toBe(0);
});

test("a file can be dropped anywhere", async () => {
  const { page, initialFingerprint } = await openInitialPage();
  const dataTransfer = await page.evaluateHandle(
    (bytes) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([new Uint8Array(bytes)], "trees.txt"));
      return transfer;
    },
    [...readFileSync(getInputPath("trees-utf16.txt"))],
  );
  await page.dispatchEvent("h1", "dragenter", { dataTransfer });
  await page.getByText("Drop to open").waitFor();
  await page.dispatchEvent("h1", "drop", { dataTransfer });
  expect(await readFingerprint(page, initialFingerprint)).toBe(computeNativeFingerprint(getInputPath("trees.csv")));
  expect(await page.getByText("Drop to open").count()).toBe(0);
});

test("cells can be pasted onto the page or into a field", async () => {
  const cells = readFileSync(getInputPath("trees.csv"), "utf8").replaceAll(",", "\t").replaceAll(".", ",");
  const page = await site.open("", { permissions: ["clipboard-write"] });
  const initialFingerprint = await readFingerprint(page);
  await page.evaluate((text) => navigator.clipboard.writeText(text), cells);
  await page.keyboard.press("ControlOrMeta+v");
  expect(await readFingerprint(page, initialFingerprint)).toBe(computeNativeFingerprint(getInputPath("trees.csv")));

  const other = await openInitialPage();
  await other.page.getByRole("button", { name: "paste cells" }).click();
  await other.page.getByLabel("Cells", { exact: true }).fill(cells);
  await other.page.getByRole("button", { name: "Find clusters" }).click();
  expect(await readFingerprint(other.page, initialFingerprint)).toBe(
    computeNativeFingerprint(getInputPath("trees.csv")),
  );
});

test("the preview shows each column's role and cells as text, and a role can be changed", async () => {
  const { page, initialFingerprint } = await openInitialPage();
  const file = getInputPath("trees-markup-and-formulas.csv");
  await uploadFile(page, file);
  const guessedFingerprint = await readFingerprint(page, initialFingerprint);
  await page.getByRole("button", { name: "Review columns" }).click();
  await page.getByRole("cell", { name: "<img src=x onerror=alert(1)>" }).waitFor();
  const roles = await page
    .locator(".column-table select")
    .evaluateAll((selects) => selects.map((select: HTMLSelectElement) => select.value));
  expect(roles).toEqual(["feature", "feature", "feature", "label", "ignored"]);
  await page.getByLabel("Role of shade").selectOption("ignored");
  await page.getByRole("button", { name: "Apply" }).click();
  expect(await readFingerprint(page, guessedFingerprint)).toBe(computeNativeFingerprint(file, "--ignore", "shade"));
});

test("a file that is rejected keeps the last result, and can be reread as an edge list", async () => {
  const { page, initialFingerprint } = await openInitialPage();
  await uploadFile(page, createTextFile("friends.csv", "ada,bo\nbo,cy\ncy,ada\ncy,di\n"));
  const alert = page.getByRole("alert");
  expect(await alert.textContent()).toContain("No column holds numbers");
  expect(await readFingerprint(page)).toBe(initialFingerprint);
  await alert.getByRole("button", { name: "Review columns" }).click();
  await page.getByLabel("An edge").check();
  await page.getByRole("button", { name: "Apply" }).click();
  await readFingerprint(page, initialFingerprint);
  expect(await page.locator(".notes").textContent()).toContain("Read 4 edges among 4 vertices");
});

test("a damaged workbook and a file above the size limit are rejected, and the page keeps working", async () => {
  const { page, initialFingerprint } = await openInitialPage();
  await uploadFile(page, createTextFile("book.xlsx", "PK\x03\x04\x14\0"));
  await page.getByRole("alert").getByText("Save the sheet as CSV").waitFor();
  const oversizedPath = join(createTemporaryDirectory(), "huge.csv");
  writeFileSync(oversizedPath, "");
  truncateSync(oversizedPath, 700_000_000);
  await uploadFile(page, oversizedPath);
  await page.getByRole("alert").getByText("limit of 600 MB").waitFor();
  await uploadFile(page, getInputPath("trees.csv"));
  expect(await readFingerprint(page, initialFingerprint)).toBe(computeNativeFingerprint(getInputPath("trees.csv")));
});

test("rejected cells stay in their dialog for correction, and pasting stays available", async () => {
  const { page, initialFingerprint } = await openInitialPage();
  const cells = readFileSync(getInputPath("trees.csv"), "utf8");
  await page.getByRole("button", { name: "paste cells" }).click();
  const dialog = page.getByRole("dialog");
  const field = page.getByLabel("Cells", { exact: true });
  await field.fill(`${cells}1,2,3,4,5,6\n`);
  await page.getByRole("button", { name: "Find clusters" }).click();
  await dialog.getByRole("alert").getByText("Line 42 has 6 fields").waitFor();
  expect(await field.inputValue()).toContain("1,2,3,4,5,6");
  await field.fill(cells);
  await page.getByRole("button", { name: "Find clusters" }).click();
  await dialog.waitFor({ state: "detached" });
  expect(await readFingerprint(page, initialFingerprint)).toBe(computeNativeFingerprint(getInputPath("trees.csv")));
  expect(await page.getByRole("button", { name: "paste cells" }).count()).toBe(1);
});

test("pasting into a field of any type does not replace the data", async () => {
  const { page } = await openInitialPage();
  const readCounts = await page.evaluate(() => {
    const field = document.body.appendChild(document.createElement("input"));
    const clipboardData = new DataTransfer();
    clipboardData.setData("text/plain", "1\n2\n3\n");
    // Opening starts at once, by reading the text as a file.
    let readCount = 0;
    File.prototype.arrayBuffer = () => new Promise(() => readCount++);
    const dispatchPaste = (target) =>
      target.dispatchEvent(new ClipboardEvent("paste", { clipboardData, bubbles: true }));
    return [field, document.body].map((target) => dispatchPaste(target) && readCount);
  });
  expect(readCounts).toEqual([0, 1]);
});

test("the review reports errors before Apply, which keeps the settings, the roles and the panel", async () => {
  const { page, initialFingerprint } = await openInitialPage();
  const file = getInputPath("kinds/missing-codes.csv");
  await uploadFile(page, file);
  const guessedFingerprint = await readFingerprint(page, initialFingerprint);
  await page.getByRole("button", { name: "Clusters", exact: true }).click();
  await page.getByRole("button", { name: "Review columns" }).click();
  const dialog = page.getByRole("dialog");
  const applyButton = page.getByRole("button", { name: "Apply" });
  await page.getByLabel("Role of r").selectOption("position");
  await dialog.getByRole("alert").getByText("exactly two columns").waitFor();
  expect(await applyButton.isDisabled()).toBe(true);
  await page.getByLabel("Role of r").selectOption("ignored");
  await page.getByLabel("Codes for missing").fill("9999, -999");
  await page.keyboard.press("Tab");
  await dialog.getByText("Filled 4 missing cells").waitFor();
  await dialog.getByText("Data", { exact: true }).click();
  await dialog.getByText("left out “column 3”").waitFor();
  await dialog.getByText("Names", { exact: true }).click();
  await dialog.getByText("left out “r”").waitFor();
  await applyButton.click();
  expect(await readFingerprint(page, guessedFingerprint)).toBe(
    computeNativeFingerprint(file, "--ignore", "r", "--missing=9999", "--missing=-999"),
  );
  expect(await page.getByRole("heading", { name: "Clusters", exact: true }).first().isVisible()).toBe(true);
});

test("workbooks, graph files, matrices and categorical tables give the command's results", async () => {
  const { page, initialFingerprint } = await openInitialPage();
  let fingerprint = initialFingerprint;
  for (const name of [
    "formats/trees.xlsx",
    "formats/networkx.gexf",
    "kinds/distance-matrix.csv",
    "kinds/house-votes.csv",
    "kinds/pounds-1252.csv",
  ]) {
    await uploadFile(page, getInputPath(name));
    fingerprint = await readFingerprint(page, fingerprint);
    expect(fingerprint, name).toBe(computeNativeFingerprint(getInputPath(name)));
  }
});

test("a file of labels is joined to a graph", async () => {
  const { page, initialFingerprint } = await openInitialPage();
  await uploadFile(page, getInputPath("kinds/three-part.sif"));
  await readFingerprint(page, initialFingerprint);
  await page.getByRole("button", { name: "Review columns" }).click();
  await page
    .getByLabel("File of labels")
    .setInputFiles(createTextFile("sides.csv", "id,side\nash,n\nbirch,n\ngum,s\nfir,s\n"));
  await page.getByRole("dialog").getByText("It has no row for 2 ids").waitFor();
  expect(await page.getByLabel("Role of side").inputValue()).toBe("label");
  await page.getByRole("button", { name: "Apply" }).click();
  await page.locator(".notes").getByText("Joined “sides.csv” by “id”").waitFor({ state: "attached" });
});

test("reading a large file shows its progress", async () => {
  const { page } = await openInitialPage();
  const file = join(createTemporaryDirectory(), "large.csv");
  // The last row is short, so that the test ends with the reading.
  writeFileSync(file, `${"7,1.5,250,0,".repeat(20)}3\n`.repeat(600_000) + "1,2\n");
  const progressBar = page.getByRole("progressbar", { name: "Reading the data" }).and(page.locator("[value]"));
  await Promise.all([uploadFile(page, file), progressBar.waitFor()]);
  await page.getByRole("alert").getByText("Line 600001 has 2 fields").waitFor();
});

test("the downloads are the command's files", async () => {
  const { page, initialFingerprint } = await openInitialPage();
  const file = getInputPath("trees-markup-and-formulas.csv");
  const outputDirectory = createTemporaryDirectory();
  runDensify("run", file, "--out", outputDirectory);
  await uploadFile(page, file);
  await readFingerprint(page, initialFingerprint);
  await page.getByRole("button", { name: "Export" }).click();
  const readRounded = (path: string) =>
    readFileSync(path, "utf8").replace(/\d+\.\d{9,}/g, (digits) => Number(digits).toPrecision(7));
  for (const name of ["nodes.csv", "edges.csv"])
    expect(readRounded(await downloadFile(page, name))).toBe(readRounded(join(outputDirectory, name)));
});

test.skipIf(!hasPython())(
  "networkx and igraph read the GraphML back with its weights, ids and isolated vertices",
  async () => {
    setUpPython();
    const { page, initialFingerprint } = await openInitialPage();
    await uploadFile(
      page,
      createTextFile("net.csv", "source,target,weight\n<a&>,b,1\nb,ç,1e-12\nç,<a&>,3\nç,d,2\nalone,alone,1\n"),
    );
    await readFingerprint(page, initialFingerprint);
    await page.getByRole("button", { name: "Export" }).click();
    const script = `
import csv, json, sys, igraph, networkx as nx
graph = nx.read_graphml(sys.argv[1])
graph = nx.relabel_nodes(graph, dict(graph.nodes(data="name")))
other = igraph.Graph.Read_GraphML(sys.argv[1])
assert other.vs["name"] == other.vs["label"] == list(graph)
assert all(graph[e.source_vertex["name"]][e.target_vertex["name"]]["weight"] == e["weight"] for e in other.es)
rows = [row for row in csv.DictReader(open(sys.argv[2], encoding="utf-8-sig")) if row["kind"] != "dropped"]
weights_match = [graph[row["source"]][row["target"]]["weight"] == float(row["weight"]) for row in rows]
print(json.dumps([list(graph), list(nx.isolates(graph)), all(weights_match), len(weights_match) == graph.number_of_edges() > 0]))`;
    const files = [await downloadFile(page, "graph.graphml"), await downloadFile(page, "edges.csv")];
    const actual = JSON.parse(execFileSync(getPythonPath(), ["-c", script, ...files], { encoding: "utf8" }));
    expect(actual).toEqual([["<a&>", "b", "ç", "d", "alone"], ["alone"], true, true]);
  },
);
