// Loads the assets and the core, and starts Workers, both for a hosted page and for the one-file page.
import init from "#core";
import coreUrl from "../pkg/core_bg.wasm?url";
import { type Bytes, getFileName } from "./share/one-file";

/** Loads a bundled file, given the `url` from `import url from "./file?url"`. Only the main thread can call it. */
export async function loadAsset(url: string): Promise<Bytes> {
  const inlineElement = document.getElementById(getFileName(url));
  if (inlineElement) {
    if (!Uint8Array.fromBase64) throw new Error("It needs Uint8Array.fromBase64, which browsers have had since 2025.");
    return Uint8Array.fromBase64(inlineElement.textContent);
  }
  const response = await fetch(url).catch(() => {
    throw new Error(`${getFileName(url)} could not be fetched. Check the connection, and reload.`);
  });
  if (!response.ok) throw new Error(`The server answered ${response.status} for ${getFileName(url)}.`);
  const bytes = new Uint8Array(await response.arrayBuffer());
  // Some hosts answer a request for a missing file with index.html and the status 200.
  if (/^\s*<!doctype html/i.test(new TextDecoder().decode(bytes.subarray(0, 64))))
    throw new Error(`The server sent something else in place of ${getFileName(url)}.`);
  return bytes;
}

let coreModule: WebAssembly.Module | undefined;

/** The first bytes of every module: "\0asm" and the version. */
const PREAMBLE = [0, 97, 115, 109, 1, 0, 0, 0];
/** A type section with one function that returns a v128, which is valid only where there is SIMD. */
const SIMD_TYPE = [1, 5, 1, 96, 0, 1, 123];

function checkBrowser(): void {
  if (typeof WebAssembly === "undefined") throw new Error("WebAssembly is switched off in this browser.");
  if (!WebAssembly.validate(new Uint8Array([...PREAMBLE, ...SIMD_TYPE])))
    throw new Error("It needs a browser with WebAssembly SIMD, which all have had since 2023.");
}

/** Compiles the core and starts it on the main thread. Nothing in `#core` may be called before this resolves. */
export async function loadCore(): Promise<void> {
  checkBrowser();
  // Compile from bytes, because streaming compilation depends on the media type that the host sends.
  const bytes = await loadAsset(coreUrl);
  if (PREAMBLE.some((byte, index) => bytes[index] !== byte))
    throw new Error(`The server sent something else in place of ${getFileName(coreUrl)}.`);
  coreModule = await WebAssembly.compile(bytes);
  await init({ module_or_path: coreModule });
}

/** Starts a Worker, given by `import Script from "./file?worker&inline"`, whose script calls `serveMessages`. */
export function startWorker(Script: new () => Worker): Worker {
  const worker = new Script();
  worker.postMessage(coreModule);
  return worker;
}
