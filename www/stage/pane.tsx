// One pane: its toolbar, its canvas with what is displayed over it, and its legend.
import { computed, useComputed, useSignalEffect } from "@preact/signals";
import type { ComponentChildren, ComponentProps } from "preact";
import { useLayoutEffect, useMemo, useRef } from "preact/hooks";
import { Icon, useFocusReturn } from "../controls";
import { retryFailedQueries, pendingTaskCount } from "../engine/session";
import { HoverTooltip } from "../explore/hover";
import { openSearch } from "../explore/table";
import { LayoutControl } from "../layout/control";
import { generated, openedExperimentCount, result, setView, view } from "../state";
import { stageExtension } from "./extension";
import { addGestureListeners, ZOOM_STEP, zoomAtCentre } from "./gestures";
import { PaneLegend } from "./legend";
import { displayedGroupColouring, fitAll, frozenBounds, lasso, type PaneId, pointToReveal, tool } from "./panes";
import { Surface } from "./surface";

const KEYBOARD_HELP =
  "Arrow keys pan, plus and minus zoom, and 0 fits. Enter selects the point nearest the centre, and E the edge.";
const TOOLS = [
  ["select", "pointer", "Select and pan"],
  ["lasso", "lasso", "Lasso points"],
  ["add", "pen", "Add points"],
  ["erase", "eraser", "Erase points"],
] as const;

function VertexTags({ surface }: { surface: Surface }) {
  const { metadata, tagPixels = [] } = surface.paintedFrame.value ?? {};
  return metadata?.tags.map(({ vertex, text, isSelected, isHub }, index) => {
    const [x = NaN, y] = tagPixels.slice(2 * index, 2 * index + 2);
    return Number.isNaN(x) ? null : (
      <span
        key={vertex}
        class="tag"
        data-selected={isSelected || undefined}
        data-hub={isHub || undefined}
        style={{ translate: `${x}px ${y}px` }}
      >
        {text}
      </span>
    );
  });
}

function LassoOutline({ paneId }: { paneId: PaneId }) {
  return lasso.value?.paneId !== paneId ? null : (
    <svg class="lasso" aria-hidden="true">
      <polygon points={lasso.value.path.join(" ")} />
    </svg>
  );
}

function PaneError({ message }: { message: string }) {
  return (
    <div ref={useFocusReturn<HTMLDivElement>()} class="failure" role="alert">
      <p>{message}</p>
      <button onClick={retryFailedQueries}>Try again</button>
    </div>
  );
}

const hasNoResult = computed(() => !result.value && pendingTaskCount.value === 0);

/** Explains why there is no picture. */
function PanePlaceholder({ surface }: { surface: Surface }) {
  if (surface.errorMessage.value) return <PaneError message={surface.errorMessage.value} />;
  return hasNoResult.value ? <p class="failure hint">There is no result for these settings.</p> : null;
}

const isEmbedded = computed(() => view.value.embed !== undefined);

function selectTool(name: typeof tool.value): void {
  tool.value = name;
  if (name === "select" && frozenBounds.peek()) setView({ bounds: undefined });
}

interface ToolButtonProps {
  label: string;
  icon: ComponentProps<typeof Icon>["name"];
  isPressed?: boolean;
  onClick: () => void;
}

function ToolButton({ label, icon, isPressed, onClick }: ToolButtonProps) {
  return (
    <button class="quiet square" aria-label={label} title={label} aria-pressed={isPressed} onClick={onClick}>
      <Icon name={icon} />
    </button>
  );
}

function PaneToolbar({ surface }: { surface: Surface }) {
  // Only two-dimensional generated data is drawn at its own coordinates, so only there does a pixel define a point.
  const canEdit = useComputed(
    () =>
      view.value.commuteLayout === undefined &&
      generated.value &&
      (generated.value.shape !== "blobs" || generated.value.dims === 2),
  ).value;
  // A different shape or experiment resets the tool.
  const dataKey = useComputed(() => `${generated.value?.shape} ${openedExperimentCount.value}`).value;
  useLayoutEffect(() => {
    tool.value = "select";
  }, [canEdit, dataKey]);
  const tools = TOOLS.filter(([name]) => name === "select" || (name === "lasso" ? !isEmbedded.value : canEdit));
  return (
    <div class="tools">
      <LayoutControl />
      {tools.length > 1 && (
        <div>
          {tools.map(([name, icon, label]) => (
            <ToolButton
              key={name}
              label={label}
              icon={icon}
              isPressed={tool.value === name}
              onClick={() => selectTool(name)}
            />
          ))}
          {!isEmbedded.value && <ToolButton label="Find a row" icon="search" onClick={openSearch} />}
        </div>
      )}
      <div>
        <ToolButton label="Zoom in" icon="plus" onClick={() => zoomAtCentre(surface, ZOOM_STEP)} />
        <ToolButton label="Zoom out" icon="minus" onClick={() => zoomAtCentre(surface, 1 / ZOOM_STEP)} />
        <ToolButton label="Fit all" icon="fit" onClick={fitAll} />
      </div>
    </div>
  );
}

/** A canvas with its legend. `children` are rendered above it. */
export function Pane({ paneId, children }: { paneId: PaneId; children?: ComponentChildren }) {
  const host = useRef<HTMLDivElement>(null);
  const surface = useMemo(() => new Surface(paneId), [paneId]);
  const metadata = surface.metadata.value;
  const { PaneLayer, PaneStatus } = stageExtension.value ?? {};
  const isBlank = useComputed(() => !surface.paintedFrame.value || undefined);
  // The current result's scene arrives at once, but a comparison's may take an entire run.
  const isStale = useComputed(() => (paneId === "other" && surface.isPending.value) || undefined);
  useLayoutEffect(() => {
    const element = host.current;
    if (!element) return;
    const abortController = new AbortController();
    addGestureListeners(element, surface, abortController.signal);
    const stopRendering = surface.startRendering(element);
    return () => {
      abortController.abort();
      stopRendering();
    };
  }, [surface]);
  useLayoutEffect(() => {
    if (paneId === "current") displayedGroupColouring.value = metadata?.legend.groupColouring;
  }, [metadata]);
  useSignalEffect(() => {
    if (paneId !== "current" || !pointToReveal.value) return;
    const camera = surface.canvas?.getCameraShowing(surface.getViewState(), pointToReveal.value.vertex);
    if (camera) setView({ camera });
  });
  return (
    <div class="pane" data-side={paneId} data-blank={isBlank} data-stale={isStale}>
      <div class="pane-title">
        {children}
        {PaneStatus && <PaneStatus surface={surface} />}
        <p class="key-help hint" aria-hidden="true">
          {KEYBOARD_HELP}
        </p>
        {paneId === "current" && <PaneToolbar surface={surface} />}
      </div>
      <div class="picture">
        <div
          ref={host}
          class="surface"
          data-tool={tool.value}
          tabIndex={0}
          role="application"
          aria-label={paneId === "current" ? "The graph" : "The other graph"}
          aria-description={KEYBOARD_HELP}
        />
        {PaneLayer && <PaneLayer surface={surface} />}
        <VertexTags surface={surface} />
        <LassoOutline paneId={paneId} />
        {paneId === "current" && <HoverTooltip />}
        <PanePlaceholder surface={surface} />
      </div>
      <PaneLegend
        metadata={metadata}
        hasColouringSelect={paneId === "current" && !isEmbedded.value}
        canHighlight={paneId === "current"}
      />
    </div>
  );
}
