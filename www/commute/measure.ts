// Measures the quality of the result's commute times, in a separate Worker so that the controls stay responsive.
import type { CommuteView, GraphStage } from "#core";
import { signal } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { differInParts } from "../defaults";
import { Engine } from "../engine/engine";
import { JobScheduler } from "../engine/scheduler";
import { querySessionIf } from "../engine/session";
import { getErrorMessage } from "../errors";
import { haveSameRows, type Result, result } from "../state";

export interface Measurement extends Partial<Record<GraphStage, CommuteView>> {
  result: Result;
  error?: string;
  /** Whether the result was skipped because it has more than `MAX_AUTO_POINTS` points. */
  requiresRequest?: boolean;
}

/** More points than this take minutes and much memory, so they are measured only on request. */
const MAX_AUTO_POINTS = 200_000;
/** After measuring more points than this, the Worker is terminated to free its memory. */
const MAX_IDLE_POINTS = 10_000;

/** The last completed measurement, which may be of an earlier result. */
const lastMeasurement = signal<Measurement>();
/** The results that the user requested to measure, whatever their size. */
const requestedResults = new WeakSet<Result>();
const engine = new Engine();

const scheduler = new JobScheduler<Result, Measurement, Engine>({
  getPendingJob: () => (result.peek() === lastMeasurement.peek()?.result ? undefined : result.peek()),
  isSameJob: Object.is,
  isObsolete: () => true,
  listEngines: () => [engine],
  runJob: measureResult,
  onSuccess: (measurement) => (lastMeasurement.value = measurement),
  onFailure: (error, target) => (lastMeasurement.value = { result: target, error: getErrorMessage(error) }),
});

/** Returns the last measurement of the graph at `graphStage`, if `target` has the same graph there. */
function getCachedView(graphStage: GraphStage, target: Result): CommuteView | undefined {
  const cached = lastMeasurement.peek();
  if (cached?.result.source !== target.source) return undefined;
  // The rows that were given a label are left out of the score.
  const getGivenLabels = ({ names }: Result) => JSON.stringify([names?.labels ?? [], names?.spreadKnown ?? false]);
  if (getGivenLabels(cached.result) !== getGivenLabels(target)) return undefined;
  const cachedParameters = cached.result.parameters;
  if (differInParts(["space", "neighbours", "graph"], cachedParameters, target.parameters)) return undefined;
  if (graphStage === "after" && differInParts(["densifier"], cachedParameters, target.parameters)) return undefined;
  return cached[graphStage];
}

async function measureGraph(graphStage: GraphStage, target: Result): Promise<CommuteView> {
  const cached = getCachedView(graphStage, target);
  if (cached) return cached;
  const task = await querySessionIf(() => result.peek() === target, "createCommuteTask", graphStage);
  return engine.call("measureCommute", task);
}

async function measureResult(target: Result): Promise<Measurement> {
  const pointCount = target.summary.points;
  if (pointCount > MAX_AUTO_POINTS && !requestedResults.has(target)) return { result: target, requiresRequest: true };
  const isDensified = target.parameters.method !== "none";
  try {
    // Both queries are enqueued at once, so that no run comes between them.
    const [before, after] = await Promise.all([
      measureGraph("before", target),
      isDensified ? measureGraph("after", target) : undefined,
    ]);
    return { result: target, before, after: after ?? before };
  } finally {
    if (pointCount > MAX_IDLE_POINTS) engine.stop();
  }
}

/** Measures the displayed result, even if it exceeds `MAX_AUTO_POINTS` or its last measurement failed. */
export function measureNow(): void {
  const displayed = result.peek();
  if (displayed) requestedResults.add(displayed);
  lastMeasurement.value = undefined;
  scheduler.scheduleRun();
}

/**
 * Returns the last measurement, unless it is of other data. A measurement of the same rows under other settings is
 * still returned, so that the metrics do not flicker during a drag.
 */
export function useMeasurement(): Measurement | undefined {
  // Effects run after the result's scene has been requested, so the picture comes first.
  useEffect(() => scheduler.scheduleRun(), [result.value]);
  const measurement = lastMeasurement.value;
  const displayed = result.value;
  return measurement && displayed && haveSameRows(measurement.result.source, displayed.source)
    ? measurement
    : undefined;
}
