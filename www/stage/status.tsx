// The notices above the canvas, the progress bar below it, and the announcements for screen readers.
import type { Stage, Summary } from "#core";
import { useEffect, useState } from "preact/hooks";
import { computed } from "@preact/signals";
import { CloseButton, useFocusReturn } from "../controls";
import { cancelAllTasks, progress, pendingTaskCount } from "../engine/session";
import { formatClusterCount, formatCount } from "../format";
import { isDensified, type Notice, notice, result } from "../state";
import { describeClusterEffect } from "./metrics";

const STAGE_LABELS: Record<Stage, string> = {
  reading: "Reading the data",
  neighbours: "Finding neighbours",
  walks: "Scoring walks",
  oracle: "Choosing edges",
  diffusion: "Solving the Dirichlet problem",
  densifying: "Densifying",
  clusters: "Finding clusters",
  layout: "Laying out the points",
  distances: "Measuring distances",
};

/** The progress bar appears after this long without a new result, so that quick runs and drags do not flash it. */
const PROGRESS_DELAY_MS = 300;
const ANNOUNCEMENT_DELAY_MS = 600;

export const isBusy = computed(() => pendingTaskCount.value > 0);

/** Whether `value` has been unchanged for `delayMs`. */
function useIsStable(value: unknown, delayMs: number): boolean {
  const [stable, setStable] = useState<{ value: unknown }>();
  useEffect(() => {
    setStable(undefined);
    const timer = setTimeout(() => setStable({ value }), delayMs);
    return () => clearTimeout(timer);
  }, [value]);
  return stable !== undefined && stable.value === value;
}

function ProgressBar() {
  const current = progress.value;
  const label = current ? STAGE_LABELS[current.stage] : "Working";
  return (
    <div ref={useFocusReturn<HTMLDivElement>()} class="progress">
      <span>{label}…</span>
      {current?.fraction ? (
        <progress aria-label={label} value={current.fraction} />
      ) : (
        <progress key="unknown" aria-label={label} />
      )}
      <button onClick={cancelAllTasks}>Cancel</button>
    </div>
  );
}

function DelayedProgressBar() {
  const isSlow = useIsStable(isBusy.value && (result.value ?? true), PROGRESS_DELAY_MS);
  return isSlow && isBusy.value ? <ProgressBar /> : null;
}

function describeResult(summary: Summary): string {
  const [points, before, after] = [summary.points, summary.before.edges, summary.after.edges].map(formatCount);
  const edges = isDensified.value ? `Edges went from ${before} to ${after}.` : `There are ${after} edges.`;
  return `${points} points in ${formatClusterCount(summary.clusters)}. ${edges} ${describeClusterEffect(summary)}`;
}

function ResultAnnouncement() {
  const summary = result.value?.summary;
  const isStable = useIsStable(summary, ANNOUNCEMENT_DELAY_MS);
  return (
    <p class="visually-hidden" role="status">
      {isStable && summary && describeResult(summary)}
    </p>
  );
}

function NoticeBar({ text, tone, action }: Notice) {
  const dismissNotice = () => (notice.value = undefined);
  const runAction = () => {
    dismissNotice();
    action?.run();
  };
  return (
    <div
      ref={useFocusReturn<HTMLDivElement>()}
      class="notice"
      data-tone={tone}
      role={tone === "error" ? "alert" : undefined}
    >
      <span>{text}</span>
      {action && <button onClick={runAction}>{action.label}</button>}
      <CloseButton label="Dismiss" onClick={dismissNotice} />
    </div>
  );
}

export function Status() {
  return (
    <div class="status">
      <div aria-live="polite">{notice.value && <NoticeBar {...notice.value} />}</div>
      <DelayedProgressBar />
      <ResultAnnouncement />
    </div>
  );
}
