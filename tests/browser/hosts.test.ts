// Hosts that omit or replace files, browsers that lack a feature, and the notices that a copy must carry.
import { cpSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { expect, onTestFinished, test } from "vitest";
import { createTemporaryDirectory, DIST_DIRECTORY, PROJECT_ROOT, serveDirectory, useSite } from "./harness";
import { clickButton, mockRendererSupport, openDataNotes, selectDataset, waitUntilIdle } from "./page";

const site = useSite();
const expectedErrors = /./;

test.each([
  ["answered 404 for core_bg", (path: string) => rmSync(path)],
  ["sent something else in place of core_bg", (path: string) => writeFileSync(path, "<!doctype html>Please sign in")],
])("a failed load says that the server %s", async (cause, corruptFile) => {
  const directory = createTemporaryDirectory();
  cpSync(DIST_DIRECTORY, directory, { recursive: true });
  const coreName = readdirSync(join(directory, "assets")).find((name) => name.startsWith("core_bg"));
  corruptFile(join(directory, "assets", coreName));
  const host = await serveDirectory(directory);
  onTestFinished(host.close);
  const page = await site.open(host.url, { expectedErrors });
  const message = await page.getByText("could not start").innerText();
  expect([message.includes(cause), message.includes("SIMD")], message).toEqual([true, false]);
});

test.each([
  ["WebAssembly is switched off", () => delete globalThis.WebAssembly],
  ["WebAssembly SIMD", () => (WebAssembly.validate = () => false)],
  ["Check the connection", () => (globalThis.fetch = () => Promise.reject(new TypeError("Load failed")))],
])("a failed load says: %s", async (cause, disableFeature) => {
  const page = await site.open("about:blank", { expectedErrors });
  await page.addInitScript(disableFeature);
  await page.goto(site.getUrl());
  expect(await page.getByText("could not start").innerText()).toContain(cause);
});

test("no shader has a flat varying, which Apple's GPUs emulate at great cost", async () => {
  const page = await site.open("about:blank");
  await page.addInitScript(mockRendererSupport, "webgl2");
  await page.goto(site.getUrl());
  await waitUntilIdle(page);
  const sources = await page.locator(".surface canvas").evaluate((canvas: HTMLCanvasElement) => {
    const gl = canvas.getContext("webgl2");
    return gl.getAttachedShaders(gl.getParameter(gl.CURRENT_PROGRAM)).map((shader) => gl.getShaderSource(shader));
  });
  expect(sources).toHaveLength(2);
  expect(sources.join("\n")).not.toMatch(/^\s*flat /m);
});

test("the site, the one-file page and the npm module carry the notices, and the data is credited", async () => {
  const notices = readFileSync(join(DIST_DIRECTORY, "NOTICES.txt"), "utf8");
  for (const part of [/^amd [^]*Timothy A. Davis/m, /^nalgebra [^]*Apache License/m, /^preact [^]*Jason Miller/m]) {
    expect(notices).toMatch(part);
  }
  expect(JSON.parse(readFileSync(join(PROJECT_ROOT, "package.json"), "utf8")).files).toContain("pkg/NOTICES.txt");

  const page = await site.open(pathToFileURL(join(DIST_DIRECTORY, "densifier.html")).href, { offline: true });
  await selectDataset(page, "Wine");
  expect(await (await openDataNotes(page)).innerText()).toMatch(/Aeberhard.*Forina.*CC BY 4\.0/);
  await clickButton(page, "Credits and licences");
  expect(await page.getByRole("dialog").innerText()).toMatch(/Alpaydin.*Kaynak.*CC BY 4\.0/);
  await expect.poll(() => page.getByLabel("Licence notices").inputValue()).toBe(notices);
});
