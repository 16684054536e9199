// The walkers' part of the view, and the graphs that they walk on.
import type { GraphStage, WalkerSettings } from "#core";
import { computed } from "@preact/signals";
import { comparison, type PaneId, step } from "../stage/panes";
import { isDensified, setView, view } from "../state";

export const DEFAULT_WALKERS: WalkerSettings = { mode: "single", count: 500, seed: 1, lazy: false };

export const walkerSettings = computed(() => view.value.walkers ?? DEFAULT_WALKERS);

export function setWalkers(patch: Partial<WalkerSettings>): void {
  setView({ walkers: { ...walkerSettings.peek(), ...patch } });
}

/** Returns the graph that a pane displays, or `undefined` for the result of another method, which has no walkers. */
export function getPaneStage(paneId: PaneId): GraphStage | undefined {
  if (paneId === "other") return comparison.value?.kind === "before" ? "before" : undefined;
  return isDensified.value && step.value !== "points" && step.value !== "graph" ? "after" : "before";
}

/** Lists the distinct graphs that the panes display, from left to right. */
export function listWalkStages(): GraphStage[] {
  return [...new Set([getPaneStage("other"), getPaneStage("current")])].flatMap((stage) => stage ?? []);
}
