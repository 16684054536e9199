// The sweep panel: a grid of runs that vary the experiment's settings, computed in a separate Worker.
import type { Sweep } from "#core";
import { batch, computed } from "@preact/signals";
import { useEffect, useMemo, useRef, useState } from "preact/hooks";
import { isPropagatingLabels } from "../explore/names";
import { formatCount } from "../format";
import { settingContext } from "../settings/setting";
import { type Result, result, setGenerated, setView, source, view } from "../state";
import { SweepControls } from "./controls";
import { saveCsv, saveSvg } from "./exports";
import { SweepFigure } from "./figure";
import {
  listAxes,
  buildCells,
  findSweepError,
  selectMethod,
  MAX_AUTO_POINTS,
  isSweepApplicable,
  withAmplifiedCurve,
  formatSweepValue,
} from "./grid";
import { type Preset, listPresets } from "./presets";
import { evictFailedRuns, getCacheKey, cacheRevision, getCachedRun, startSweep, summariseCell } from "./runs";
import "./sweep.css";

/** A sweep waits this long before it starts, so that it does not start on every tick of a slider. */
const DEBOUNCE_MS = 300;
const MAX_AUTO_RUNS = 400;

const storedSweep = computed(() => view.value.sweep);

/** A sweep that may be slow waits for its Run button, since any link can open one. */
function shouldAutoStart(sweep: Sweep, displayedResult: Result, runCount: number): boolean {
  const isLarge = listAxes(sweep).some(({ name, values }) =>
    values.some((value) => Number(value) > (name === "n" ? MAX_AUTO_POINTS : 100)),
  );
  return !isLarge && runCount <= MAX_AUTO_RUNS && displayedResult.summary.points <= MAX_AUTO_POINTS;
}

function SweepRunner({ selectedSweep, displayedResult }: { selectedSweep: Sweep; displayedResult: Result }) {
  const sweep = useMemo(() => withAmplifiedCurve(selectedSweep), [selectedSweep]);
  const method = selectMethod(selectedSweep, { ...settingContext.value, parameters: displayedResult.parameters });
  const names = isPropagatingLabels.value ? displayedResult.names : undefined;
  const cells = useMemo(
    () =>
      buildCells(sweep, {
        source: displayedResult.source,
        parameters: { ...displayedResult.parameters, method },
        names,
      }),
    [sweep, displayedResult, method],
  );
  const [attemptCount, setAttemptCount] = useState(0);
  const jobs = cells.flatMap((cell) => cell.jobs);
  // Opening a cell changes the experiment but not `jobsKey`, so the sweep continues.
  const jobsKey = useMemo(() => [sweep.score, ...jobs.map((job) => getCacheKey(job, sweep.score))].join(), [cells]);
  const [userRequest, setUserRequest] = useState<{ jobsKey: string; shouldRun: boolean }>();
  // Stop applies until Run is pressed, whereas Run applies only to the jobs for which it was pressed.
  const hasUserRequest = userRequest && (!userRequest.shouldRun || userRequest.jobsKey === jobsKey);
  const mayRun = hasUserRequest ? userRequest.shouldRun : shouldAutoStart(sweep, displayedResult, jobs.length);
  useEffect(() => {
    if (!mayRun) return;
    let stopSweep: (() => void) | undefined;
    const timer = setTimeout(() => (stopSweep = startSweep(cells, sweep.score)), DEBOUNCE_MS);
    return () => {
      clearTimeout(timer);
      stopSweep?.();
    };
  }, [jobsKey, mayRun, attemptCount]);

  const summaries = useMemo(
    () => cells.map((cell) => summariseCell(cell, sweep.score)).sort((a, b) => a.column - b.column),
    [cells, cacheRevision.value],
  );
  const runs = jobs.flatMap((job) => getCachedRun(job, sweep.score) ?? []);
  const errors = runs.flatMap((run) => run.error ?? []);
  const isDone = runs.length === jobs.length;
  const figureRef = useRef<HTMLElement>(null);
  const retryFailedRuns = () => {
    evictFailedRuns();
    setAttemptCount(attemptCount + 1);
  };
  return (
    <>
      <SweepFigure {...{ sweep, summaries, figureRef }} />
      {method !== displayedResult.parameters.method && sweep.by?.name !== "method" && (
        <p class="hint">These runs use the method that has these settings: {formatSweepValue("method", method)}.</p>
      )}
      <div class="row sweep-status">
        {!isDone && (
          <button
            class={mayRun ? undefined : "primary"}
            onClick={() => setUserRequest({ jobsKey, shouldRun: !mayRun })}
          >
            {mayRun ? "Stop" : "Run"}
          </button>
        )}
        <span class="hint">
          {isDone ? "All" : `${formatCount(runs.length)} of`} {formatCount(jobs.length)} runs
        </span>
        {!isDone && <progress aria-label="Sweep" value={runs.length} max={jobs.length} />}
        <span class="visually-hidden" role="status">
          {isDone && "The sweep has finished."}
        </span>
        <button
          class="workbench-only"
          aria-label="Export the sweep as CSV"
          disabled={!runs.length}
          onClick={() => saveCsv(sweep, cells)}
        >
          CSV
        </button>
        <button
          class="workbench-only"
          aria-label="Export the sweep as SVG"
          disabled={!runs.length}
          onClick={() => figureRef.current && saveSvg(sweep, summaries, isDone, figureRef.current)}
        >
          SVG
        </button>
      </div>
      {errors.length > 0 && (
        <p class="error">
          {errors.length === 1 ? "One run" : `${errors.length} runs`} failed. {errors[0]}{" "}
          <button class="link" onClick={retryFailedRuns}>
            Try again
          </button>
        </p>
      )}
    </>
  );
}

function applyPreset({ sweep, pointCount }: Preset): void {
  batch(() => {
    if (pointCount) setGenerated({ n: pointCount });
    setView({ sweep });
  });
}

export function SweepPanel() {
  const displayedResult = result.value;
  // The experiment can be ahead of the displayed result, and a sweep is always of the result's data.
  const generated =
    displayedResult && "generated" in displayedResult.source ? displayedResult.source.generated : undefined;
  const resultContext = { ...settingContext.value, generated };
  const presets = displayedResult ? listPresets(resultContext, displayedResult) : [];
  // A stored sweep that does not apply to this data is retained, in case the user returns to its data.
  const sweep =
    displayedResult && storedSweep.value && isSweepApplicable(storedSweep.value, resultContext, displayedResult)
      ? storedSweep.value
      : presets[0]?.sweep;
  const isSourceCurrent = displayedResult?.source === source.value;
  useEffect(() => {
    if (!storedSweep.value && isSourceCurrent) setView({ sweep });
  }, [storedSweep.value, isSourceCurrent]);
  if (!displayedResult || !sweep) return null;
  const sweepError = findSweepError(sweep);
  const getAxesKey = ({ x, by }: Sweep) => JSON.stringify([x.name, x.values, by?.name, by?.values]);
  return (
    <div class="stack">
      <div class="row sweep-presets workbench-only" role="group" aria-label="Ready-made sweeps">
        {presets.map((preset) => (
          <button
            key={preset.title}
            aria-pressed={getAxesKey(preset.sweep) === getAxesKey(sweep)}
            onClick={() => applyPreset(preset)}
          >
            {preset.title}
          </button>
        ))}
      </div>
      {sweepError ? (
        <p class="error">{sweepError}</p>
      ) : (
        <SweepRunner selectedSweep={sweep} displayedResult={displayedResult} />
      )}
      <div class="workbench-only">
        <SweepControls sweep={sweep} />
      </div>
    </div>
  );
}
