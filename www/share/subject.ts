// What the Share dialog shares: the current view, a tour from its start, or both.
import type { Experiment } from "#core";
import { EXAMPLES } from "../tours/built-in";
import { ownTour } from "../tours/own";
import { type AnyTour, getKnownFingerprint, position } from "../tours/position";
import { BLANK_EXPERIMENT, getCurrentState, withTour } from "./experiment";

export const SUBJECT_LABELS = { tour: "The tour", both: "This view and the tour", view: "This view" };
export type Subject = keyof typeof SUBJECT_LABELS;

/** Returns the tour that the page is at, or else the user's own. */
export function getSharedTour(): AnyTour | undefined {
  const tour = position.value?.tour ?? ownTour.value;
  return tour?.views.length ? tour : undefined;
}

export function getDefaultSubject(tour: AnyTour | undefined): Subject {
  if (!tour) return "view";
  return EXAMPLES.some((example) => example === tour) ? "both" : "tour";
}

/** Builds the experiment to share. A built-in tour is in every copy of the page, so its name suffices. */
export function buildSharedExperiment(subject: Subject, tour: AnyTour | undefined): Experiment {
  const firstView = tour?.views[0];
  if (subject === "view" || !firstView) return getCurrentState({ tour: undefined });
  const start = {
    ...BLANK_EXPERIMENT,
    source: firstView.source,
    parameters: firstView.parameters,
    view: { ...firstView.view, tour: { name: tour.name, index: 0, fullScreen: true } },
    fingerprint: getKnownFingerprint(firstView),
  };
  return withTour(subject === "tour" ? start : getCurrentState(), tour.name === undefined ? tour : undefined);
}
