// Generates, from the lock files, the licence notices of everything in the page, the npm module and the Python wheel.
// As a script it writes the wheel's, which are committed because pip builds without Node.
import { readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { captureOutput, PROJECT_ROOT, WASM_TARGET } from "./tools.ts";

interface Library {
  name: string;
  version: string;
  license: string;
  directory: string;
  authors?: string[];
}

/** The packages that the page imports. The build fails if it bundles one that has no notice. */
const BUNDLED_PACKAGES = ["preact", "@preact/signals", "d3-array"];
const WHEEL_TARGETS = ["x86_64-unknown-linux-gnu", "aarch64-apple-darwin", "x86_64-pc-windows-msvc"];
const LICENCE_FILE_PATTERN = /^(un)?licen[cs]e|^copying|^copyright|^notice/i;

const readText = (path: string) => readFileSync(path, "utf8").replaceAll("\r", "").trim();

function listCrates(rootCrates: string[], targets: string[]): Library[] {
  const selectionArgs = [
    ...rootCrates.map((name) => `--package=${name}`),
    ...targets.map((target) => `--target=${target}`),
  ];
  const linked = captureOutput(
    "cargo",
    "tree",
    ...selectionArgs,
    ...(rootCrates.includes("dirichlet-densifier")
      ? ["--no-default-features", "--features=dirichlet-densifier/web"]
      : []),
    "--edges=normal,no-proc-macro",
    "--prefix=none",
    "--no-dedupe",
  ).split("\n");
  const platformArgs = targets.map((target) => `--filter-platform=${target}`);
  const metadata = captureOutput("cargo", "metadata", "--format-version=1", "--all-features", ...platformArgs);
  const { packages } = JSON.parse(metadata) as { packages: (Library & { manifest_path: string })[] };
  return packages
    .filter(({ name }) => name !== "dirichlet-densifier-converters")
    .filter(({ name, version }) => linked.some((line) => `${line} `.startsWith(`${name} v${version} `)))
    .map((crate) => ({ ...crate, directory: dirname(crate.manifest_path) }));
}

function listNpmPackages(): Library[] {
  const lockFile = readText(join(PROJECT_ROOT, "package-lock.json"));
  const { packages } = JSON.parse(lockFile) as { packages: Record<string, Library & { dependencies?: object }> };
  const names = new Set(BUNDLED_PACKAGES);
  const libraries = [];
  for (const name of names) {
    const lockEntry = packages[`node_modules/${name}`];
    if (!lockEntry) throw new Error(`${name} is not in package-lock.json.`);
    libraries.push({ ...lockEntry, name, directory: join(PROJECT_ROOT, "node_modules", name) });
    for (const dependency of Object.keys(lockEntry.dependencies ?? {})) names.add(dependency);
  }
  return libraries;
}

function readLicenceTexts({ directory, license, authors = [] }: Library) {
  const files = readdirSync(directory).filter(
    (file) => LICENCE_FILE_PATTERN.test(file) && statSync(join(directory, file)).isFile(),
  );
  // Where the licence offers a choice that includes MIT, choose MIT.
  const mayChooseMit = !license.includes("AND") && files.some((file) => /\b(licen[cs]e_)?mit\b/i.test(file));
  const selectedFiles = files.filter((file) => !mayChooseMit || /mit|notice|copyright/i.test(file));
  if (selectedFiles.length > 0) return selectedFiles.sort().map((file) => readText(join(directory, file)));
  return [`Under ${license}, by ${authors.join(", ") || "its authors"}. The package has no licence file of its own.`];
}

/** Formats the notices of `libraries`. A licence text that several of them share appears once. */
function formatNotices(libraries: Library[]) {
  const titlesByText = new Map<string, string[]>();
  for (const library of libraries) {
    const title = `${library.name} ${library.version} (${library.license})`;
    for (const text of readLicenceTexts(library)) titlesByText.set(text, [...(titlesByText.get(text) ?? []), title]);
  }
  const sections = [
    "Dirichlet Densifier contains the software below, and parts of Rust's standard library\n(MIT OR Apache-2.0, copyright The Rust Project Contributors).",
    ...[...titlesByText].map(([text, titles]) => `${titles.join("\n")}\n\n${text}`),
  ];
  return `${sections.join(`\n\n${"=".repeat(80)}\n\n`)}\n`;
}

export function generateWebNotices() {
  return formatNotices([
    ...listCrates(["dirichlet-densifier", "dirichlet-densifier-converters"], [WASM_TARGET]),
    ...listNpmPackages(),
  ]);
}

export function generateWheelNotices() {
  const linked = listCrates(["dirichlet-densifier-python"], WHEEL_TARGETS);
  return formatNotices(linked.filter(({ name }) => !name.startsWith("dirichlet-densifier")));
}

if (import.meta.main) writeFileSync(join(PROJECT_ROOT, "python/NOTICES.txt"), generateWheelNotices());
