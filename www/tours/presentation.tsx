// The full-screen mode: a view's words over its live picture, without the workbench. An embedded tour uses it too.
import { computed } from "@preact/signals";
import type { ComponentChildren } from "preact";
import { useEffect, useLayoutEffect, useRef } from "preact/hooks";
import { CloseButton, Icon } from "../controls";
import { RowTable, tableOrder } from "../explore/table";
import { DataCredit, EmbeddedControls, FullPageLink } from "../share/embed";
import { MetricsPanel } from "../stage/metrics";
import { step } from "../stage/panes";
import { PaneGroup } from "../stage/stage";
import { isDensified, openedExperimentCount, result, source, view } from "../state";
import { DiffusionPlayer, FilterPlayer } from "../steps/player";
import { StepCaption, StepRail } from "../steps/steps";
import { stepOnKey, TourSteps } from "./navigation";
import { type Position, setPresenting } from "./position";
import { StaleWordsWarning, TourWords } from "./words";
import "./presentation.css";

const embedControlNames = computed(() => view.value.embed);
const hasFigures = computed(() => view.value.figures);
const hasEquation = computed(() => view.value.equation);
/** The name of the open chart, which then gets more space than the graph. */
const chartName = computed(() => {
  const { panel, chart = "matrices" } = view.value;
  if (panel === "distances") return chart;
  return panel === "sweep" ? panel : undefined;
});
const fingerprint = computed(() => result.value?.summary.fingerprint);
/** Whether the picture is still that of other data, which the words do not describe. */
const isLoading = computed(() => (result.value && result.value.source !== source.value) || undefined);

function toggleFullScreen(): void {
  const request = document.fullscreenElement ? document.exitFullscreen() : document.documentElement.requestFullscreen();
  // If the browser refuses, the tour still fills the window.
  request.catch(() => {});
}

function exitOnEscape({ key, defaultPrevented }: KeyboardEvent): void {
  const mayExit = !defaultPrevented && !view.peek().embed && !document.querySelector("dialog[open]");
  if (key === "Escape" && mayExit) setPresenting(false);
}

function usePresentationKeys(): void {
  useEffect(() => {
    const controller = new AbortController();
    const { signal } = controller;
    // A click on the canvas must not stop the arrows from stepping, so it pans only with Shift. A clicker sends page keys.
    const handleFirst = (event: KeyboardEvent) => {
      const isOnCanvas = event.target instanceof Element && event.target.matches(".surface");
      if (isOnCanvas || event.key.startsWith("Page")) stepOnKey(event);
      // The canvas consumes Escape, even with no selection to clear.
      if (isOnCanvas && !view.peek().selection) exitOnEscape(event);
    };
    const handleLast = (event: KeyboardEvent) => {
      exitOnEscape(event);
      stepOnKey(event);
    };
    addEventListener("keydown", handleFirst, { signal, capture: true });
    addEventListener("keydown", handleLast, { signal });
    return () => {
      controller.abort();
      if (document.fullscreenElement) toggleFullScreen();
    };
  }, []);
}

function StepControls() {
  if (hasEquation.value) return <StepCaption />;
  if (step.value === "diffusion") return <DiffusionPlayer />;
  return step.value === "filter" && result.value?.parameters.filter ? <FilterPlayer /> : null;
}

/** `children` is the drawer. */
export function Presentation({ current, children }: { current: Position; children: ComponentChildren }) {
  const rootRef = useRef<HTMLDivElement>(null);
  const bodyRef = useRef<HTMLElement>(null);
  const isEmbedded = embedControlNames.value !== undefined;
  const controlNames = [...new Set([...(current.tourView.controls ?? []), ...(embedControlNames.value ?? [])])];
  usePresentationKeys();
  useLayoutEffect(() => {
    bodyRef.current?.scrollTo(0, 0);
    // A slider that kept the focus would take the next arrow key. An embed must not take the focus from its host.
    if (document.hasFocus() && !document.activeElement?.closest(".tour-steps"))
      rootRef.current?.focus({ preventScroll: true });
  }, [openedExperimentCount.value]);
  return (
    <div ref={rootRef} class="presentation" tabIndex={-1} data-fingerprint={fingerprint}>
      <main
        ref={bodyRef}
        aria-label="Tour"
        data-loading={isLoading}
        data-chart={chartName}
        data-densified={isDensified}
      >
        <TourWords {...current} />
        <div class="stage">
          {controlNames.includes("steps") && <StepRail />}
          <PaneGroup />
          {tableOrder.value && <RowTable order={tableOrder.value} />}
          <div class="tour-controls">
            <StepControls />
            <EmbeddedControls names={controlNames} />
          </div>
        </div>
        <div class="tour-side">
          {(hasFigures.value || controlNames.includes("figures")) && <MetricsPanel />}
          {children}
        </div>
        <DataCredit />
      </main>
      <footer>
        <h1>{current.tour.title}</h1>
        <StaleWordsWarning {...current} />
        <TourSteps {...current} />
        {document.fullscreenEnabled && (
          <button class="quiet square" aria-label="Fill the screen" title="Fill the screen" onClick={toggleFullScreen}>
            <Icon name="fit" />
          </button>
        )}
        {isEmbedded ? (
          <FullPageLink />
        ) : (
          <CloseButton label="Back to the workbench" onClick={() => setPresenting(false)} />
        )}
      </footer>
    </div>
  );
}
