// The messages between the page and a Worker. Any method of `Session` can be called by name.
import type { Session, Stage } from "#core";
import type { SerialisedError } from "../errors";
import type * as functions from "./functions";

export type WorkerApi = Omit<Session, "free" | typeof Symbol.dispose> & typeof functions;
export type Method = keyof WorkerApi;
export type Arguments<M extends Method> = Parameters<WorkerApi[M]>;
export type MethodResult<M extends Method> = ReturnType<WorkerApi[M]>;

/** A method call. A Worker executes its requests one at a time, and responds in the same order. */
export interface WorkerRequest {
  method: Method;
  args: unknown[];
}

/** The files that are excluded from the first load, because only some data needs them. */
export type AssetName = "converters" | "digits";

/** The page's response to `requiredAsset`: the asset's bytes, or the reason why it could not be loaded. */
export type AssetResponse = { asset: Uint8Array<ArrayBuffer> } | { assetError: SerialisedError };

export interface StageProgress {
  stage: Stage;
  /** The completed fraction of the stage, from 0 to 1. */
  fraction: number;
}

/** `value` and `error` complete the oldest pending request. After `crash` the Worker must be terminated. */
export type WorkerResponse =
  | { progress: StageProgress }
  | { requiredAsset: AssetName }
  | { value: unknown }
  | { error: SerialisedError }
  | { crash: string };

/** Collects the buffers inside `value`, down to `depth` levels, so that they can be transferred instead of copied. */
export function collectBuffers(value: unknown, depth = 2): ArrayBuffer[] {
  if (ArrayBuffer.isView(value)) return [value.buffer as ArrayBuffer];
  const fields = depth > 0 && value && typeof value === "object" ? Object.values(value) : [];
  return fields.flatMap((field) => collectBuffers(field, depth - 1));
}
