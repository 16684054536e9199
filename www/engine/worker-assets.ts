// Determines which asset a request needs, and installs it in the core. It runs in the Worker, because the test for
// the converters scans the whole file.
import { needsConverters, type Source, supplyConverters, supplyDigits } from "#core";
import { decode, initSync, sheetAsCsv } from "../../pkg/converters.js";
import type { Arguments, AssetName, WorkerRequest } from "./protocol";

const installedAssets = new Set<AssetName>();

/** Returns the data that `request` reads, if any. */
function getRequestSource({ method, args }: WorkerRequest): Source | undefined {
  switch (method) {
    case "openSource":
      return (args as Arguments<typeof method>)[0];
    case "previewFile":
      return { file: (args as Arguments<typeof method>)[0] };
    case "describeLongRun":
      return (args as Arguments<typeof method>)[0].source;
    default:
      return undefined;
  }
}

/** The content of a joined file is a base64 string if it came from an experiment file or a link. */
function contentNeedsConverters(content: Uint8Array | string): boolean {
  return needsConverters(typeof content === "string" ? Uint8Array.fromBase64(content) : content);
}

/** Returns the asset that must be installed before `request` is executed, if any. */
export function findMissingAsset(request: WorkerRequest): AssetName | undefined {
  const source = getRequestSource(request);
  if (!source) return undefined;
  if ("builtIn" in source && source.builtIn.endsWith("digits") && !installedAssets.has("digits")) return "digits";
  if ("file" in source && !installedAssets.has("converters")) {
    const files = [source.file, source.file.options.labels];
    if (files.some((file) => file && contentNeedsConverters(file.bytes))) return "converters";
  }
  return undefined;
}

export function installAsset(name: AssetName, bytes: Uint8Array<ArrayBuffer>): void {
  if (name === "digits") {
    supplyDigits(bytes);
  } else {
    initSync({ module: bytes });
    supplyConverters({ decode, sheetAsCsv });
  }
  installedAssets.add(name);
}
