// Helpers for the tests of sharing and of offline use.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { crc32, deflateRawSync, inflateRawSync } from "node:zlib";
import type { Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { createTemporaryDirectory, getInputPath, PROJECT_ROOT, serveDirectory } from "./harness";

export const TREES_CSV = readFileSync(getInputPath("trees.csv"), "utf8");

export const readExperimentFixture = (name: string) =>
  JSON.parse(readFileSync(join(PROJECT_ROOT, `tests/fixtures/experiments/0.3.0/${name}.json`), "utf8"));

export const getOverlapSlider = (page: Pick<Page, "getByRole">) => page.getByRole("slider", { name: "Overlap" });

const LINK_DICTIONARY = Buffer.from(
  readFileSync(join(PROJECT_ROOT, "src/experiment/link-dictionary-3.txt"), "utf8").trimEnd(),
);

/** Encodes a link with zlib, following the manual, so that it is independent of the code under test. */
export function encodeLink(experiment: object) {
  const body = deflateRawSync(JSON.stringify(experiment), { dictionary: LINK_DICTIONARY }).toString("base64url");
  return `#v3.${body}.${crc32(body).toString(16).padStart(8, "0")}`;
}

/** Returns a link to the moons fixture with these overrides and no fingerprint. */
export function createMoonsLink({ generated = {}, parameters = {}, view = {} }) {
  const moons = readExperimentFixture("moons");
  return encodeLink({
    ...moons,
    fingerprint: undefined,
    source: { generated: { ...moons.source.generated, ...generated } },
    parameters: { ...moons.parameters, ...parameters },
    view: { ...moons.view, ...view },
  });
}

export function decodeLink(link: string) {
  const body = new URL(link).hash.split(".")[1];
  return body && JSON.parse(String(inflateRawSync(Buffer.from(body, "base64url"), { dictionary: LINK_DICTIONARY })));
}

/** Waits until the experiment in the page's URL matches `expected`, and returns the URL. The page debounces it. */
export async function waitForUrlWith(page: Page, expected: object) {
  await expect.poll(() => decodeLink(page.url())).toMatchObject(expected);
  return page.url();
}

/** Serves a tall page on another origin that starts with `html`, and returns its URL. */
export async function serveEmbeddingPage(html: string) {
  const directory = createTemporaryDirectory();
  const head = `<!doctype html><link rel="icon" href="data:,"><meta name="viewport" content="width=device-width">`;
  writeFileSync(join(directory, "index.html"), `${head}<body style="margin: 0; height: 4000px">${html}`);
  const server = await serveDirectory(directory);
  onTestFinished(server.close);
  // Another host name makes it another site, whose frames get a process and storage of their own.
  return server.url.replace("127.0.0.1", "localhost");
}

export async function dropFile(page: Page, name: string, text: string) {
  const dataTransfer = await page.evaluateHandle(
    ([name, text]) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([text], name));
      return transfer;
    },
    [name, text],
  );
  await page.dispatchEvent("main", "drop", { dataTransfer });
}

export async function openShareDialog(page: Page) {
  await page.getByRole("button", { name: "Share", exact: true }).click();
  return page.getByRole("dialog");
}

/** Clicks the button named `buttonName` and returns the path of the downloaded file. */
export async function downloadFile(page: Page, buttonName: string) {
  const [download] = await Promise.all([
    page.waitForEvent("download"),
    page.getByRole("button", { name: buttonName, exact: true }).click(),
  ]);
  const path = join(createTemporaryDirectory(), download.suggestedFilename());
  await download.saveAs(path);
  return path;
}
