// The state of the canvas, and the scene request of each pane: the current result, and optionally a comparison.
import { type Colouring, type Comparison, getComparisonParameters } from "#core";
import type { PaneRequest, Parameters } from "#core";
import { computed, signal } from "@preact/signals";
import { defaults } from "../defaults";
import { querySession } from "../engine/session";
import { detectRecipe } from "../settings/setting";
import { SETTINGS } from "../settings/table";
import { isDensified, result, setView, view } from "../state";
import { overlays } from "./overlay";

export type PaneId = "current" | "other";

/** The active pointer tool. */
export const tool = signal<"select" | "lasso" | "add" | "erase">("select");
/** The pixels of the lasso that is being drawn. */
export const lasso = signal<{ paneId: PaneId; path: [number, number][] }>();
/** The point under the pointer, and the pointer's position. */
export const hoveredPoint = signal<{ vertex: number; pixel: [number, number] }>();
/** A point for the canvas to bring into view. */
export const pointToReveal = signal<{ vertex: number }>();
/** The colouring of the points on the canvas, if they are coloured by group. */
export const displayedGroupColouring = signal<Colouring>();
/** The bounds to use while points are edited. Refitting them would move the picture under the pointer. */
export const frozenBounds = computed(() => view.value.bounds);
/** The index of the frame at which the filter's animation reaches its full strength. */
export const LAST_FILTER_FRAME = 10;
/** The frame that is displayed while the diffusion or the filter plays. */
export const playedIterate = signal<number>();
/** The size of a pane, in CSS pixels. */
export const paneSize = signal<[number, number]>([0, 0]);

// One signal for each part of the view, so that moving the camera requests no new scene.
export const camera = computed(() => view.value.camera);
export const comparison = computed(() => view.value.comparison);
export const commuteLayout = computed(() => view.value.commuteLayout);
export const hiddenLayers = computed(() => view.value.hidden);
/** The displayed iterate, playing or paused. Without one, the canvas shows the solution. */
export const iterate = computed(() => playedIterate.value ?? view.value.iterate);
export const colouring = computed(() => view.value.colouring);
export const column = computed(() => (colouring.value === "column" ? view.value.column : undefined));
export const marked = computed(() => view.value.marked);
export const selection = computed(() => view.value.selection);

/** Whether the result has the Dirichlet method's stages. */
export const hasStages = computed(() => (result.value?.parameters.method ?? "dirichlet") === "dirichlet");
export const step = computed(() => {
  const { step } = view.value;
  return hasStages.value || step === "points" || step === "graph" ? step : "result";
});

/** Selects a point, and brings it into view. */
export function revealPoint(vertex: number): void {
  setView({ selection: { kind: "point", a: vertex } });
  pointToReveal.value = { vertex };
}

/** Fades all points except those in `group`. */
export function highlightGroup(colouring: Colouring, column: string | undefined, group: number): void {
  querySession("getGroupVertices", colouring, column, group).then(
    (marked) => setView({ marked, selection: undefined }),
    // The query was cancelled, or the canvas displays the same error.
    () => {},
  );
}

export function fitAll(): void {
  setView({ camera: defaults.view.camera, bounds: undefined });
}

function describeMethod(parameters: Parameters): string {
  if (parameters.method === "none") return "Not densified";
  const method = SETTINGS.method.options[parameters.method];
  return parameters.method === "dirichlet" ? `${method}, ${detectRecipe(parameters) ?? "mixed"} recipe` : method;
}

/** Returns the name of the comparison `other` with a result of the `current` parameters. */
export function describeComparison(other: Comparison, current: Parameters): string {
  if (other.kind === "before") return "Before";
  return (other.kind === "other" ? "Pinned: " : "") + describeMethod(getComparisonParameters(other, current));
}

function getPaneTitle(paneId: PaneId, other: Comparison | undefined): string {
  if (!other || !result.value) return "";
  if (paneId === "other") return describeComparison(other, result.value.parameters);
  return other.kind === "before" && isDensified.value ? "After" : describeMethod(result.value.parameters);
}

// One signal for each, so that a pane requests no new scene when only the other pane's overlay changes.
const currentOverlay = computed(() => overlays.value?.current);
const beforeOverlay = computed(() => overlays.value?.before);

export function createPaneRequest(paneId: PaneId): PaneRequest {
  const other = paneId === "other" ? comparison.value : undefined;
  // Overlays exist for the result and for the undensified graph, and not for another method.
  const otherOverlay = other?.kind === "before" ? beforeOverlay.value : undefined;
  return {
    title: getPaneTitle(paneId, comparison.value),
    comparison: other,
    iterate: step.value === "diffusion" ? iterate.value : undefined,
    filterFraction:
      step.value === "filter" && iterate.value !== undefined
        ? Math.min(1, iterate.value / LAST_FILTER_FRAME)
        : undefined,
    bounds: frozenBounds.value,
    commuteLayout: commuteLayout.value,
    scene: {
      step: step.value,
      hiddenLayers: hiddenLayers.value,
      colouring: colouring.value,
      column: column.value,
      marked: marked.value,
      selection: selection.value,
      overlay: other ? otherOverlay : currentOverlay.value,
    },
  };
}

export const paneIds = computed<PaneId[]>(() => (comparison.value ? ["other", "current"] : ["current"]));
