// A Worker that can be terminated at any moment, and that restarts on the next call.
import type { Parameters, RunReport, Source } from "#core";
import { signal } from "@preact/signals";
import convertersUrl from "../../pkg/converters_bg.wasm?url";
import digitsUrl from "../../src/data/built_in/digits.csv.gz?url";
import { CancelledError, deserialiseError, serialiseError } from "../errors";
import { loadAsset, startWorker } from "../runtime";
import { isSameJob, type Job } from "../state";
import {
  type Arguments,
  type AssetName,
  type AssetResponse,
  collectBuffers,
  type Method,
  type MethodResult,
  type StageProgress,
  type WorkerRequest,
  type WorkerResponse,
} from "./protocol";
import WorkerScript from "./worker?worker&inline";

/** With fewer rows, a neighbour search is always too short to shard, so the core is not queried. */
const MIN_ROWS_TO_SHARD = 3000;
const MAX_SHARD_COUNT = 8;

const ASSET_URLS: Record<AssetName, string> = { converters: convertersUrl, digits: digitsUrl };

/** Returns whether `source` is known to have few rows, and so is nearly free to open. */
export function isSmallSource(source: Source): boolean {
  return "drawn" in source || ("generated" in source && source.generated.n < MIN_ROWS_TO_SHARD);
}

/** Loads an asset for `worker`. The call that needs it stays pending meanwhile, so `Engine.stop` still rejects it. */
async function sendAsset(worker: Worker, name: AssetName): Promise<void> {
  let response: AssetResponse;
  try {
    response = { asset: await loadAsset(ASSET_URLS[name]) };
  } catch (error) {
    response = { assetError: serialiseError(error) };
  }
  worker.postMessage(response, collectBuffers(response));
}

export class Engine {
  /** The progress of the current call. */
  readonly progress = signal<StageProgress>();
  private worker?: Worker;
  /** The calls in progress, oldest first, which is also the order of their responses. */
  private pendingCalls: { resolve: (value: never) => void; reject: (error: Error) => void }[] = [];
  /** The data that the Worker has opened. */
  private source?: Source;
  private rowCount = 0;
  /** The job whose result the Worker holds. */
  private job?: Job;
  /** The temporary engines that compute the other shards of a neighbour search. */
  private shardEngines: Engine[] = [];

  /** Calls `method` in the Worker. An error of the core keeps its `kind`. */
  call<M extends Method>(method: M, ...args: Arguments<M>): Promise<MethodResult<M>> {
    return this.postRequest({ method, args });
  }

  /** Runs `job`. Its data is sent and read only if the Worker has not opened it already. */
  async runJob(job: Job): Promise<RunReport> {
    this.job = undefined;
    const isSmall = isSmallSource(job.source);
    const opening = this.openSource(job.source);
    // For small data both requests are posted at once, so that the Worker does not wait for a busy main thread.
    if (!isSmall) await opening;
    const searchStartTime = performance.now();
    if (!isSmall && this.rowCount >= MIN_ROWS_TO_SHARD) await this.runShardedSearch(job.parameters);
    const searchMs = performance.now() - searchStartTime;
    const [, report] = await Promise.all([opening, this.call("runPipeline", job.parameters)]);
    this.job = job;
    return { ...report, computeMs: searchMs + report.computeMs };
  }

  /** Returns whether the Worker holds the result of `job`, and so can be queried about it. */
  hasResult(job: Job): boolean {
    return isSameJob(this.job, job);
  }

  hasOpened(source: Source): boolean {
    return this.source === source;
  }

  /** Terminates the Worker, and rejects every pending call with `reason`. */
  stop(reason: Error = new CancelledError()): void {
    this.worker?.terminate();
    for (const engine of this.shardEngines.splice(0)) engine.stop(reason);
    this.worker = undefined;
    this.source = undefined;
    this.job = undefined;
    this.progress.value = undefined;
    for (const call of this.pendingCalls.splice(0)) call.reject(reason);
  }

  private postRequest<T>(request: WorkerRequest, transfer: Transferable[] = []): Promise<T> {
    return new Promise((resolve, reject) => {
      this.worker ??= this.createWorker();
      this.worker.postMessage(request, transfer);
      this.pendingCalls.push({ resolve, reject });
    });
  }

  private async openSource(source: Source): Promise<void> {
    if (source === this.source) return;
    this.source = undefined;
    this.rowCount = await this.call("openSource", source);
    this.source = source;
  }

  /** Shards a long neighbour search across the CPU cores. The extra Workers end with it, which frees their memory. */
  private async runShardedSearch(parameters: Parameters): Promise<void> {
    const maxShardCount = Math.min(navigator.hardwareConcurrency, MAX_SHARD_COUNT);
    const tasks = await this.call("splitSearch", parameters, maxShardCount);
    if (tasks.length === 0) return;
    const shardEngines = tasks.slice(1).map(() => new Engine());
    this.shardEngines = shardEngines;
    const searches = tasks.map((task, index) => {
      // This engine computes the last shard.
      const engine = shardEngines[index] ?? this;
      return engine.postRequest<Uint32Array>({ method: "searchShard", args: [task] }, collectBuffers(task));
    });
    const shards = await Promise.all(searches).finally(() => {
      for (const engine of shardEngines) engine.stop();
    });
    await this.postRequest({ method: "joinSearch", args: [parameters, shards] }, collectBuffers(shards));
  }

  private createWorker(): Worker {
    const worker = startWorker(WorkerScript);
    const handleCrash = (cause: string) => {
      if (worker !== this.worker) return;
      this.stop(new Error(`The computation crashed, perhaps for lack of memory (${cause}).`));
    };
    worker.onerror = (event) => {
      event.preventDefault();
      handleCrash(event.message || "its Worker failed");
    };
    worker.onmessage = ({ data: response }: MessageEvent<WorkerResponse>) => {
      if (worker !== this.worker) return;
      if ("crash" in response) return handleCrash(response.crash);
      this.progress.value = "progress" in response ? response.progress : undefined;
      if ("requiredAsset" in response) void sendAsset(worker, response.requiredAsset);
      if ("value" in response) this.pendingCalls.shift()?.resolve(response.value as never);
      if ("error" in response) this.pendingCalls.shift()?.reject(deserialiseError(response.error));
    };
    return worker;
  }
}

/** Calls `method` in a temporary Worker, so that a large file neither blocks the page nor stays in its memory. */
export async function callInNewWorker<M extends Method>(method: M, ...args: Arguments<M>): Promise<MethodResult<M>> {
  const engine = new Engine();
  try {
    return await engine.call(method, ...args);
  } finally {
    engine.stop();
  }
}
