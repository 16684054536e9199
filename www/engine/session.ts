// Keeps `result` up to date with the experiment, and executes queries about it. Queries wait for runs.
import type { Names, Source } from "#core";
import { batch, effect, signal } from "@preact/signals";
import { useEffect, useLayoutEffect, useState } from "preact/hooks";
import { getRecoveryAction } from "../data/dialogs";
import { defaults, differInParts } from "../defaults";
import { CancelledError, getErrorMessage } from "../errors";
import { hideEdgesOfTable } from "../stage/layers";
import {
  differOnlyInEdits,
  isCurrent,
  isSameJob,
  type Job,
  LAST_RESULT_NOTE,
  type Notice,
  notice,
  showNotice,
} from "../state";
import { isDrawing, names, parameters, type Result, result, setGenerated, setView, source, view } from "../state";
import { type Engine, isSmallSource } from "./engine";
import { enginePool } from "./pool";
import type { Arguments, Method, MethodResult } from "./protocol";
import { RequestSequence } from "./request-sequence";
import { JobScheduler } from "./scheduler";

/** The number of generated points that the SDP handles in a few seconds. */
const SDP_POINT_COUNT = 70;

const scheduler = new JobScheduler<Job, Result, Engine>({
  getPendingJob: () => (isCurrent.peek() ? undefined : { source: source.peek(), parameters: parameters.peek() }),
  isSameJob,
  isObsolete,
  listEngines: (job) => enginePool.listEngines(job),
  runJob: computeResult,
  onSuccess: handleSuccess,
  onFailure: handleFailure,
  onUpToDate: applyPendingNames,
});

export const progress = enginePool.progress;
export const pendingTaskCount = scheduler.pendingTaskCount;
/** Incremented each time that the user retries the failed queries. */
export const retryCount = signal(0);

/** The notice of the last failed run. The next successful run dismisses it. */
let failureNotice: Notice | undefined;
/** The last view of the displayed result's data, which is restored if other data fails to open. */
let viewOfResult = view.peek();

/** The sources that were read without an error. */
const readableSources = new WeakSet<Source>();

export function retryFailedQueries(): void {
  retryCount.value++;
}

/** Resets the controls to the settings of the displayed result. The points that the user drew or erased are retained. */
function revertToResult(): void {
  const displayed = result.peek();
  if (!displayed) return;
  batch(() => {
    if (!differOnlyInEdits(source.peek(), displayed.source) && source.peek() !== displayed.source) {
      view.value = viewOfResult;
      source.value = displayed.source;
    }
    parameters.value = displayed.parameters;
  });
}

/** Returns whether the requested job cannot reuse the stages that `job` is computing. */
function isObsolete(job: Job): boolean {
  const running = job.parameters;
  const requested = parameters.peek();
  const isOtherAlgorithm = running.method !== requested.method || running.readout !== requested.readout;
  return job.source !== source.peek() || differInParts(["space", "neighbours"], running, requested) || isOtherAlgorithm;
}

/** Applies the user's cluster names and labels to `base`, a result that `engine` holds. */
async function annotateResult(engine: Engine, base: Result, names: Names | undefined): Promise<Result> {
  if (!names && !base.names) return base;
  try {
    const { summary, ...annotations } = await engine.call("applyNames", names ?? {});
    return { ...base, ...annotations, names, summary: summary ?? base.summary };
  } catch (error) {
    if (error instanceof CancelledError) throw error;
    showNotice(`The labels were not spread. ${getErrorMessage(error)}`, "error");
    return { ...base, names, clusterNames: [], unmatched: [] };
  }
}

async function computeResult(job: Job, engine: Engine): Promise<Result> {
  const requestedNames = names.peek();
  const startTime = performance.now();
  const report = await engine.runJob(job).finally(() => {
    if (engine.hasOpened(job.source)) readableSources.add(job.source);
  });
  const elapsedMs = performance.now() - startTime;
  // For small data the first scene computes the layout, since one more call would slow a drag.
  if (!isSmallSource(job.source)) await engine.call("computeLayout");
  return annotateResult(engine, { ...job, ...report, elapsedMs }, requestedNames);
}

/** Recomputes the displayed result if its Worker has lost it to a cancelled, failed or crashed run. */
async function restoreResult(displayed: Result): Promise<void> {
  const engine = enginePool.resultEngine;
  if (engine.hasResult(displayed)) return;
  await engine.runJob(displayed);
  await annotateResult(engine, displayed, displayed.names);
}

/** Displays `next`, with a notice if some of the user's names have just stopped matching a cluster. */
function displayResult(next: Result): void {
  const newlyUnmatchedCount = (next.unmatched?.length ?? 0) - (result.peek()?.unmatched?.length ?? 0);
  result.value = next;
  if (newlyUnmatchedCount <= 0 || view.peek().panel === "clusters" || view.peek().embed) return;
  const subject = newlyUnmatchedCount > 1 ? `${newlyUnmatchedCount} of your names match` : "One of your names matches";
  const action = { label: "Review", run: () => setView({ panel: "clusters" }) };
  showNotice(`${subject} no cluster now. None was removed.`, "info", action);
}

async function applyPendingNames(): Promise<void> {
  const displayed = result.peek();
  const requestedNames = names.peek();
  if (!displayed || displayed.names === requestedNames) return;
  await restoreResult(displayed);
  displayResult(await annotateResult(enginePool.resultEngine, displayed, requestedNames));
}

function handleSuccess(next: Result, engine: Engine): void {
  if (notice.peek() === failureNotice) notice.value = undefined;
  // The user may have returned to the displayed result during the run.
  if (isCurrent.peek()) return;
  enginePool.resultEngine = engine;
  batch(() => {
    hideEdgesOfTable(next);
    displayResult(next);
  });
}

function getFewerPointsAction({ source, parameters }: Job): Notice["action"] {
  const isTooLarge = parameters.method === "sdp" && "generated" in source && source.generated.n > SDP_POINT_COUNT;
  if (!isTooLarge) return undefined;
  return { label: `Use ${SDP_POINT_COUNT} points`, run: () => setGenerated({ n: SDP_POINT_COUNT }) };
}

/** Reports a failed run. Its settings stay, so that the user can adjust them, but a rejected file is closed. */
function handleFailure(error: unknown, job: Job): void {
  const isOtherData = job.source !== result.peek()?.source;
  // The data of an experiment that brings its own settings stays open, since those may be the cause.
  const hasOwnSettings = job.parameters !== defaults.adaptive && job.parameters !== result.peek()?.parameters;
  const isRejected = isOtherData && !(hasOwnSettings && readableSources.has(job.source));
  const rejectedFile = isRejected && "file" in job.source ? job.source.file : undefined;
  if (rejectedFile) {
    revertToResult();
  } else if (isOtherData) {
    // The last picture would be mistaken for one of the selected data.
    result.value = undefined;
  }
  // An unfinished graph is not an error. It runs again, and is reported, when the editor closes.
  if (isDrawing.peek()) return;
  const message = getErrorMessage(error);
  failureNotice = {
    text: result.peek() ? `${message} ${LAST_RESULT_NOTE}` : message,
    tone: "error",
    action: rejectedFile ? getRecoveryAction(rejectedFile, error) : getFewerPointsAction(job),
    error,
  };
  notice.value = failureNotice;
}

/** Schedules a run on every change of the data, the parameters or the names. */
export function watchExperiment(): void {
  effect(() => {
    // Reading these signals subscribes to them.
    void [source.value, parameters.value, names.value, isDrawing.value];
    if (isDrawing.peek() && notice.peek() === failureNotice) notice.value = undefined;
    scheduler.scheduleRun();
  });
  effect(() => {
    if (source.value === result.value?.source) viewOfResult = view.value;
  });
}

/** Cancels all runs and queries, and reverts to the displayed result. */
export function cancelAllTasks(): void {
  scheduler.cancelAll();
  enginePool.stopAll();
  revertToResult();
  const displayed = result.peek();
  const run = () => scheduler.scheduleRun();
  if (!displayed) {
    showNotice("Cancelled.", "info", { label: "Run again", run });
  } else if (displayed.source !== source.peek()) {
    const text = "Your latest points are kept, and appear with the next result.";
    showNotice(text, "info", { label: "Run again", run });
  } else if (displayed.names !== names.peek()) {
    showNotice("Your latest names and labels are not applied yet.", "info", { label: "Apply them", run });
  }
}

/** Like `querySession`, but rejects with `CancelledError` if `isNeeded` returns false when the query is dequeued. */
export function querySessionIf<M extends Method>(
  isNeeded: () => boolean,
  method: M,
  ...args: Arguments<M>
): Promise<MethodResult<M>> {
  return scheduler.enqueueTask(async () => {
    if (!isNeeded()) throw new CancelledError();
    const displayed = result.peek();
    if (displayed) await restoreResult(displayed);
    return enginePool.resultEngine.call(method, ...args);
  });
}

/**
 * Like `querySessionIf`, but a query about a result that has just arrived executes before its engine's next run.
 * Otherwise a continuous drag would starve it.
 */
export function querySessionFirst<M extends Method>(
  isNeeded: () => boolean,
  method: M,
  ...args: Arguments<M>
): Promise<MethodResult<M>> {
  const displayed = result.peek();
  const engine = enginePool.resultEngine;
  const isBetweenRuns = scheduler.hasActiveRun && displayed && engine.hasResult(displayed);
  if (!isBetweenRuns) return querySessionIf(isNeeded, method, ...args);
  return scheduler.runPriorityTask(() => engine.call(method, ...args));
}

/** Calls `method` on the `Session` that holds the displayed result. */
export function querySession<M extends Method>(method: M, ...args: Arguments<M>): Promise<MethodResult<M>> {
  return querySessionIf(() => true, method, ...args);
}

export interface QueryState<T> {
  /** While the query about a newer result is pending, this is the value for the previous result. */
  value?: T;
  error?: string;
  isPending: boolean;
}

interface QueryResponse<T> {
  queriedResult: Result;
  queryKey: string;
  value?: T;
  error?: string;
}

/** Executes a query, and again when its arguments or the result change. A failed query also repeats on a retry. */
export function useQuery<M extends Method>(method: M, ...args: Arguments<M>): QueryState<MethodResult<M>> {
  const queriedResult = result.value;
  const queryKey = JSON.stringify([method, args]);
  const [requests] = useState(() => new RequestSequence());
  const [response, setResponse] = useState<QueryResponse<MethodResult<M>>>();
  const [attemptCount, setAttemptCount] = useState(0);
  useEffect(() => {
    if (response?.error === undefined) return;
    setResponse(undefined);
    setAttemptCount(attemptCount + 1);
  }, [retryCount.value]);
  // `useEffect` would delay the query until the next frame.
  useLayoutEffect(() => {
    if (!queriedResult) return;
    const { isLatest } = requests.startRequest();
    querySessionIf(isLatest, method, ...args).then(
      (value) => isLatest() && setResponse({ queriedResult, queryKey, value }),
      (error) => isLatest() && setResponse({ queriedResult, queryKey, error: getErrorMessage(error) }),
    );
    return () => requests.cancelAll();
  }, [queriedResult, queryKey, attemptCount]);
  if (!queriedResult || response?.queryKey !== queryKey) return { isPending: true };
  return { value: response.value, error: response.error, isPending: response.queriedResult !== queriedResult };
}
