// Converts the page's state to an experiment and to a link, and back.
import { createDefaultExperiment, type Experiment, type View, writeLink } from "#core";
import { batch } from "@preact/signals";
import { isCurrent, openExperiment, parameters, result, source, view } from "../state";
import { packTour, type Tour, unpackTour } from "../tours/model";
import { isInOwnTour, ownTour, receiveTour } from "../tours/own";
import { position } from "../tours/position";

export const BLANK_EXPERIMENT = createDefaultExperiment();

/** Returns the current data, parameters and view, with the fingerprint if their run has completed. It has no tour. */
export function getCurrentState(viewOverrides: Partial<View> = {}): Experiment {
  const summary = isCurrent.value ? result.value?.summary : undefined;
  // History may hold a position that later edits of its tour have removed.
  const tour = position.value && view.value.tour;
  const state = { source: source.value, parameters: parameters.value, view: { ...view.value, tour, ...viewOverrides } };
  return { ...BLANK_EXPERIMENT, ...state, fingerprint: summary?.fingerprint, notes: summary?.notes ?? [] };
}

export function withTour(experiment: Experiment, tour: Tour | undefined): Experiment {
  return tour?.views.length ? { ...experiment, tour: packTour(tour, experiment.source) } : experiment;
}

/** Returns the current state, with the user's tour if the page is at one of its views. */
export function getCurrentExperiment(viewOverrides: Partial<View> = {}): Experiment {
  return withTour(getCurrentState(viewOverrides), isInOwnTour.value ? ownTour.value : undefined);
}

/**
 * Selects the tour of `experiment`, calls `onOpen`, and opens the experiment. `tourId` identifies that tour, if this page
 * wrote the experiment.
 */
export function openWithTour(experiment: Experiment, tourId?: number, onOpen?: (experiment: Experiment) => void): void {
  batch(() => {
    if (experiment.tour) receiveTour(unpackTour(experiment.tour, experiment.source), tourId);
    onOpen?.(experiment);
    openExperiment(experiment);
  });
}

/** Returns this page's URL without its fragment. */
export const getBaseUrl = (): string => location.href.replace(/#.*/, "");

/** Creates a link that contains `experiment` and its data. Throws if the data is too large. */
export const createLink = (experiment: Experiment): string => `${getBaseUrl()}#${writeLink(experiment)}`;
