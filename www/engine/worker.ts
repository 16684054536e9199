// The Worker's entry point: one `Session`, whose methods the page calls one at a time.
import { Session, type Stage } from "#core";
import { deserialiseError, serialiseError } from "../errors";
import { serveMessages } from "../runtime-worker";
import * as functions from "./functions";
import type { AssetName, AssetResponse, WorkerApi, WorkerRequest, WorkerResponse } from "./protocol";
import { collectBuffers } from "./protocol";
import { findMissingAsset, installAsset } from "./worker-assets";

const MIN_PROGRESS_INTERVAL_MS = 80;

let api: WorkerApi | undefined;
let lastReportTime = 0;
let lastReportedStage: Stage | undefined;
/** Requests are chained, so that none overtakes one that is waiting for an asset. */
let queueTail = Promise.resolve();
let resolveAssetResponse: ((response: AssetResponse) => void) | undefined;

function postResponse(response: WorkerResponse, transfer: Transferable[] = []): void {
  self.postMessage(response, { transfer });
}

/** Posts progress at each new stage, and otherwise at most once in `MIN_PROGRESS_INTERVAL_MS`. */
function reportProgress(stage: Stage, fraction: number): void {
  if (stage === lastReportedStage && performance.now() - lastReportTime < MIN_PROGRESS_INTERVAL_MS) return;
  lastReportedStage = stage;
  lastReportTime = performance.now();
  postResponse({ progress: { stage, fraction } });
}

/** Requests an asset from the main thread, which alone can read the assets that a one-file page holds inline. */
async function requestAsset(name: AssetName): Promise<Uint8Array<ArrayBuffer>> {
  const response = await new Promise<AssetResponse>((resolve) => {
    resolveAssetResponse = resolve;
    postResponse({ requiredAsset: name });
  });
  if ("assetError" in response) throw deserialiseError(response.assetError);
  return response.asset;
}

async function executeRequest(request: WorkerRequest): Promise<void> {
  try {
    const missingAsset = findMissingAsset(request);
    if (missingAsset) installAsset(missingAsset, await requestAsset(missingAsset));
    api ??= Object.assign(new Session(reportProgress), functions);
    const value: unknown = Reflect.apply(api[request.method], api, request.args);
    postResponse({ value }, collectBuffers(value));
  } catch (error) {
    // The core throws the base class `Error`. After any other exception, such as a trap, its memory may be corrupt.
    const isRecoverable = error instanceof Error && error.name === "Error";
    postResponse(isRecoverable ? { error: serialiseError(error) } : { crash: String(error) });
  }
}

serveMessages<WorkerRequest | AssetResponse>((message) => {
  if ("method" in message) queueTail = queueTail.then(() => executeRequest(message));
  else resolveAssetResponse?.(message);
});
