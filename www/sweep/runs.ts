// Runs a sweep's jobs in a dedicated Worker, and caches their scores so that no job runs twice.
import type { Source, SweepScore } from "#core";
import { signal } from "@preact/signals";
import { Engine } from "../engine/engine";
import { CancelledError, getErrorMessage } from "../errors";
import type { Job } from "../state";
import type { SweepCell, SweepJob } from "./grid";

export interface SweepRun {
  scores: Partial<Record<SweepScore, number>>;
  fingerprint?: string;
  error?: string;
}

/** The statistics of one score over the completed runs of one cell. */
export interface CellSummary extends SweepCell {
  values: number[];
  /** `mean`, `low` and `high` are NaN while `values` is empty. */
  mean: number;
  low: number;
  high: number;
  error?: string;
}

/** If the cache exceeds this many runs, it is cleared before the next sweep starts. */
const MAX_CACHED_RUNS = 20_000;
/** The minimum interval between two redraws of the chart. */
const MIN_REDRAW_INTERVAL_MS = 120;

const runCache = new Map<string, SweepRun>();
/** Incremented as runs complete. */
export const cacheRevision = signal(0);

const objectIds = new WeakMap<object, number>();
let lastObjectId = 0;

/** Returns a unique ID for `object`, which is too large to compare by value. */
function getObjectId(object: object): number {
  if (!objectIds.has(object)) objectIds.set(object, ++lastObjectId);
  return objectIds.get(object) ?? 0;
}

function getSourceKey(source: Source): string {
  if (!("generated" in source)) return String(getObjectId(source));
  const { added, erased, ...settings } = source.generated;
  return JSON.stringify([settings, ...[added, erased].map((list) => list.length && getObjectId(list))]);
}

const jobKeys = new WeakMap<Job, string>();
export function getJobKey(job: Job): string {
  if (!jobKeys.has(job)) jobKeys.set(job, getSourceKey(job.source) + JSON.stringify(job.parameters));
  return jobKeys.get(job) ?? "";
}

/** Two of the scores are computed only on demand, so runs that have one of them are cached separately. */
export function getCacheKey(job: SweepJob, score: SweepScore): string {
  const key = `${getJobKey(job)} ${job.names ? getObjectId(job.names) : ""}`;
  if (score !== "nearestAri" && score !== "commute") return key;
  return `${key} ${job.isAmplified ? "amplified" : score}`;
}

export function getCachedRun(job: SweepJob, score: SweepScore): SweepRun | undefined {
  return runCache.get(getCacheKey(job, score));
}

export function evictFailedRuns(): void {
  for (const [key, { error }] of runCache) if (error) runCache.delete(key);
  cacheRevision.value++;
}

export function summariseCell(cell: SweepCell, score: SweepScore): CellSummary {
  const completedRuns = cell.jobs.flatMap((job) => getCachedRun(job, score) ?? []);
  const values = completedRuns.flatMap((run) => run.scores[score] ?? []);
  const mean = values.reduce((sum, value) => sum + value, 0) / values.length;
  const low = values.length ? Math.min(...values) : NaN;
  const high = values.length ? Math.max(...values) : NaN;
  return { ...cell, values, mean, low, high, error: completedRuns.find((run) => run.error)?.error };
}

async function scoreJob(engine: Engine, job: SweepJob, score: SweepScore): Promise<SweepRun> {
  try {
    const { summary } = await engine.runJob(job);
    const annotations = job.names && (await engine.call("applyNames", job.names));
    const { after, clusters, fingerprint } = annotations?.summary ?? summary;
    const { ari, edges, components } = after;
    const nearestAri = score === "nearestAri" ? await engine.call("computeNearestAri") : undefined;
    const commute =
      score === "commute" ? await engine.call("computeClassPrecision", job.isAmplified === true) : undefined;
    return { scores: { commute, ari, nearestAri, clusters, edges, components }, fingerprint };
  } catch (error) {
    if (error instanceof CancelledError) throw error;
    return { scores: {}, error: getErrorMessage(error) };
  }
}

/** Orders the jobs by seed, so that the whole chart appears early, and with the slow methods last. */
function orderJobs(cells: SweepCell[]): SweepJob[] {
  const getCostRank = ({ parameters }: Job) => ["eldan", "sdp"].indexOf(parameters.method);
  const bySeed = (cells[0]?.jobs ?? []).flatMap((_, seed) => cells.flatMap(({ jobs }) => jobs[seed] ?? []));
  return bySeed.sort((a, b) => getCostRank(a) - getCostRank(b));
}

/** Runs the jobs of `cells` that are not cached. Returns a function that stops them. */
export function startSweep(cells: SweepCell[], score: SweepScore): () => void {
  const engine = new Engine();
  let timer: ReturnType<typeof setTimeout> | undefined;
  const redrawChart = () => {
    clearTimeout(timer);
    timer = undefined;
    cacheRevision.value = cacheRevision.peek() + 1;
  };

  async function runMissingJobs() {
    let source: Source | undefined;
    for (const job of orderJobs(cells)) {
      if (getCachedRun(job, score)) continue;
      // The Worker reuses its data and stages only while it receives the same `source` object.
      if (!source || getSourceKey(source) !== getSourceKey(job.source)) source = job.source;
      runCache.set(getCacheKey(job, score), await scoreJob(engine, { ...job, source }, score));
      timer ??= setTimeout(redrawChart, MIN_REDRAW_INTERVAL_MS);
    }
    engine.stop();
  }

  if (runCache.size > MAX_CACHED_RUNS) runCache.clear();
  // `runMissingJobs` rejects only when the engine is stopped.
  runMissingJobs().then(redrawChart, redrawChart);
  return () => engine.stop();
}
