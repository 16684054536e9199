// The tour and the view that the page is at, and the moves between views.
import type { View } from "#core";
import { computed, effect } from "@preact/signals";
import { isCurrent, parameters, result, setView, source, view } from "../state";
import { openOtherExperiment } from "../work";
import { BUILT_IN_TOURS } from "./built-in";
import { isDeepEqual, type Tour, type TourView } from "./model";
import { ownTour } from "./own";

/** A built-in tour has a `name`. */
export type AnyTour = Tour & { name?: string };

export interface Position {
  tour: AnyTour;
  index: number;
  tourView: TourView;
}

/** The fields of `View` that select what is measured. Where a view sets one, its words depend on it. */
const SUBJECT_FIELDS: (keyof View)[] = ["selection", "comparison", "distance", "sweep", "names"];

function hasCurrentJob(tourView: TourView): boolean {
  return isDeepEqual([tourView.source, tourView.parameters], [source.value, parameters.value]);
}

function hasCurrentSettings(tourView: TourView): boolean {
  return (
    hasCurrentJob(tourView) &&
    SUBJECT_FIELDS.every((field) => !tourView.view[field] || isDeepEqual(tourView.view[field], view.value[field]))
  );
}

/** Finds the view for a link that has no index, as those of 0.1.0 and 0.2.0 have none. */
function findViewIndex({ views }: Tour): number {
  const candidates = views.filter(hasCurrentJob);
  const match = candidates.find((other) => other.view.colouring === view.value.colouring) ?? candidates[0];
  return match ? views.indexOf(match) : 0;
}

const storedPosition = computed(() => view.value.tour);

export const position = computed<Position | undefined>(() => {
  if (!storedPosition.value) return undefined;
  const { name, index: storedIndex } = storedPosition.value;
  const tour = name === undefined ? ownTour.value : BUILT_IN_TOURS.find((other) => other.name === name);
  const index = storedIndex ?? (tour ? findViewIndex(tour) : 0);
  const tourView = tour?.views[index];
  return tour && tourView && { tour, index, tourView };
});

export const isPresenting = computed(() => Boolean(position.value && storedPosition.value?.fullScreen));

/** Whether the page's settings are no longer those that the displayed words describe. */
export const areWordsStale = computed(() => Boolean(position.value && !hasCurrentSettings(position.value.tourView)));

/** The fingerprint of each view that has been displayed, by its `view` field, which survives edits of its words. */
const fingerprints = new WeakMap<View, string>();

effect(() => {
  const summary = isCurrent.value ? result.value?.summary : undefined;
  if (!summary) return;
  // A view that was just added has no position.
  for (const tourView of [position.value?.tourView, ownTour.value?.views.at(-1)]) {
    if (tourView && hasCurrentJob(tourView)) fingerprints.set(tourView.view, summary.fingerprint);
  }
});

export const getKnownFingerprint = (tourView: TourView): string | undefined => fingerprints.get(tourView.view);

/** Opens view `index` of `tour`, if it exists. */
export function openTourView(tour: AnyTour, index: number, fullScreen = isPresenting.peek()): void {
  const tourView = tour.views[index];
  if (!tourView) return;
  // Jobs are compared by identity, so an equal value is reused to avoid a run.
  const reuseIfEqual = <T>(current: T, next: T) => (isDeepEqual(current, next) ? current : next);
  openOtherExperiment({
    source: reuseIfEqual(source.peek(), tourView.source),
    parameters: reuseIfEqual(parameters.peek(), tourView.parameters),
    view: { ...tourView.view, embed: view.peek().embed, tour: { name: tour.name, index, fullScreen } },
  });
}

/** Moves by `offset` views. */
export function stepTour(offset: number): void {
  const current = position.peek();
  if (current) openTourView(current.tour, current.index + offset);
}

export function setPresenting(fullScreen: boolean): void {
  const current = position.peek();
  if (current) setView({ tour: { name: current.tour.name, index: current.index, fullScreen } });
}
