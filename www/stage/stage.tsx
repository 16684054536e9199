// The centre of the page: the canvas, and beside or below it the data's controls, the metrics and the caption.
import { computed } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef } from "preact/hooks";
import { RowTable, tableOrder } from "../explore/table";
import { StepCaption } from "../steps/steps";
import { ComparisonTitle, CurrentTitle } from "./compare";
import { stageExtension } from "./extension";
import { MetricsPanel } from "./metrics";
import { Pane } from "./pane";
import { comparison } from "./panes";
import { isBusy, Status } from "./status";

const ariaBusy = computed(() => (isBusy.value ? "true" : "false"));

function Panes() {
  const other = comparison.value;
  return (
    <div class={other ? "panes two" : "panes"} aria-busy={ariaBusy}>
      {other && (
        <Pane key="other" paneId="other">
          <ComparisonTitle other={other} />
        </Pane>
      )}
      <Pane key="current" paneId="current">
        {other && <CurrentTitle />}
      </Pane>
    </div>
  );
}

/** One or two panes, or the open panel's own picture, with the notices and the progress bar. */
export function PaneGroup() {
  const Picture = stageExtension.value?.Picture ?? Panes;
  const viewerRef = useRef<HTMLDivElement>(null);
  // On a phone the viewer is sticky, and the stylesheet needs its height to scroll other content clear of it.
  useLayoutEffect(() => {
    const viewer = viewerRef.current;
    if (!viewer) return;
    const { style } = document.documentElement;
    const observer = new ResizeObserver(() => style.setProperty("--viewer-height", `${viewer.offsetHeight}px`));
    observer.observe(viewer);
    return () => observer.disconnect();
  }, []);
  return (
    <div ref={viewerRef} class="viewer">
      <Status />
      <Picture />
    </div>
  );
}

interface MainStageProps {
  /** The controls that are always in view. */
  controls: ComponentChildren;
  /** A suggestion of what to do next, which is displayed where there is space for it. */
  offer?: ComponentChildren;
  footer: ComponentChildren;
  /** Rendered above the canvas. */
  children: ComponentChildren;
}

export function MainStage({ controls, offer, footer, children }: MainStageProps) {
  return (
    <main class="stage">
      <div class="exhibit">
        {children}
        <PaneGroup />
        {tableOrder.value && <RowTable order={tableOrder.value} />}
      </div>
      <div class="reading">
        {controls}
        <MetricsPanel />
        <StepCaption />
        <div class="offer">{offer}</div>
        {footer}
      </div>
    </main>
  );
}
