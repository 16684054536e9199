// The WebAssembly modules and the digits are inlined in the script, gzipped, because bundlers disagree on how to locate
// a file beside a module.
import initConverters, { decode, sheetAsCsv } from "../../pkg/converters.js";
import convertersUrl from "../../pkg/converters_bg.wasm.gz?inline";
import coreUrl from "../../pkg/core_bg.wasm.gz?inline";
import init, * as core from "../../pkg/core.js";
import digitsUrl from "../../src/data/built_in/digits.csv.gz?inline";

let coreStartup: Promise<unknown> | undefined;
let readerStartup: Promise<void> | undefined;

/** Compiles the core, once. */
export function startCore(): Promise<unknown> {
  return (coreStartup ??= init({ module_or_path: decompressGzip(decodeDataUrl(coreUrl)) }));
}

/** Starts the core with all that an experiment's data may need: the digits, workbooks and legacy encodings. */
export function startReaders(): Promise<void> {
  return (readerStartup ??= supplyReaders());
}

async function supplyReaders(): Promise<void> {
  await Promise.all([startCore(), initConverters({ module_or_path: decompressGzip(decodeDataUrl(convertersUrl)) })]);
  core.supplyConverters({ decode, sheetAsCsv });
  core.supplyDigits(decodeDataUrl(digitsUrl));
}

/** Decodes a base64 data URL. `fetch` could do so too, but a page's content security policy may forbid it. */
function decodeDataUrl(dataUrl: string): Uint8Array<ArrayBuffer> {
  return Uint8Array.fromBase64(dataUrl.slice(dataUrl.indexOf(",") + 1));
}

function decompressGzip(bytes: Uint8Array<ArrayBuffer>): Promise<ArrayBuffer> {
  return new Response(new Blob([bytes]).stream().pipeThrough(new DecompressionStream("gzip"))).arrayBuffer();
}
