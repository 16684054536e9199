// The core's analysis of the displayed graph. Moving a vertex recomputes none of it.
import { analyseGraph, type DrawnGraph, findGapLoweringEdge, type GraphAnalysis } from "#core";
import { computed } from "@preact/signals";
import { getErrorMessage } from "../errors";
import { type Pair, translatePair } from "./graph";
import { baseline, pinnedPair, settings, structure } from "./store";

const hasSuggestion = computed(() => settings.value.suggestion);
const pairKey = computed(() => pinnedPair.value?.join());

function readPair(): Pair | undefined {
  return pairKey.value ? pinnedPair.peek() : undefined;
}

function tryAnalyse(target: DrawnGraph, pair: Pair | undefined): Partial<GraphAnalysis> & { error?: string } {
  try {
    return analyseGraph(target, pair?.[0], pair?.[1]);
  } catch (error) {
    return { error: getErrorMessage(error) };
  }
}

export const analysis = computed(() => tryAnalyse(structure.value, readPair()));

/** The analysis of the same pair before the last edit. */
export const baselineAnalysis = computed(
  () => baseline.value && tryAnalyse(baseline.value, translatePair(readPair(), structure.value, baseline.value)),
);

/** The new edge that lowers λ₂ the most, if it was requested and exists. */
export const suggestedEdge = computed(() => {
  const endpoints = hasSuggestion.value && findGapLoweringEdge(structure.value);
  return endpoints ? ([...endpoints] as Pair) : undefined;
});
