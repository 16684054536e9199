// Shows and hides the layers of edges.
import type { Layer } from "#core";
import { computed } from "@preact/signals";
import { defaults } from "../defaults";
import { type Result, setView, view } from "../state";

/** The layers that make up the densified graph. */
const EDGE_LAYERS: Layer[] = ["original", "seeds", "inferred"];

export const areEdgesHidden = computed(() => EDGE_LAYERS.every((layer) => view.value.hidden.includes(layer)));

export function toggleLayer(layer: Layer): void {
  const { hidden } = view.peek();
  setView({ hidden: hidden.includes(layer) ? hidden.filter((other) => other !== layer) : [...hidden, layer] });
}

/** Shows the layers of the densified graph, if all of them are hidden. */
export function showEdges(): void {
  if (areEdgesHidden.peek()) setView({ hidden: view.peek().hidden.filter((layer) => !EDGE_LAYERS.includes(layer)) });
}

/** Hides the edges if `result` is of a user's table, unless a link or the user has chosen the layers. */
export function hideEdgesOfTable({ source, dims }: Result): void {
  const { hidden, step } = view.peek();
  // Compared by identity: a stored view and a toggle both create a new array.
  const hasDefaultLayers = hidden === defaults.view.hidden;
  if ("file" in source && dims > 0 && step === "result" && hasDefaultLayers)
    setView({ hidden: [...hidden, ...EDGE_LAYERS] });
}
