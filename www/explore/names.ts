// The cluster names and the labels that the user assigns.
import type { Names, Subset } from "#core";
import { batch, computed, effect } from "@preact/signals";
import { querySession } from "../engine/session";
import { CancelledError, getErrorMessage } from "../errors";
import {
  differOnlyInEdits,
  haveSameRows,
  names,
  showNotice,
  openExperiment,
  parameters,
  result,
  setView,
  source,
  view,
} from "../state";
import { editedNames } from "../work";

/** Whether labels are propagated over the displayed result. */
export const isPropagatingLabels = computed(() => hasLabels(result.value?.names));

function hasLabels(candidate: Names | undefined): boolean {
  return Boolean(candidate?.labels?.length || candidate?.spreadKnown);
}

/** Replaces the names. `showsLabels` colours the points by label. Removing the last label colours them by cluster. */
export function setNames(next: Names, showsLabels = false): void {
  const { colouring } = view.peek();
  const isColouredByLabels = colouring === "predicted" || colouring === "confidence";
  editedNames.add(next);
  batch(() => {
    setView({ names: hasLabels(next) || next.clusters?.length ? next : undefined });
    if (isColouredByLabels && !hasLabels(next)) setView({ colouring: "cluster" });
    if (showsLabels && !isColouredByLabels && hasLabels(next)) setView({ colouring: "predicted", column: undefined });
  });
}

let editQueue = Promise.resolve();

/** Edits the names after all earlier edits have completed, so that no edit overwrites another. */
function enqueueEdit(computeNames: (oldNames: Names) => Promise<Names>, showsLabels: boolean): void {
  const editedSource = source.peek();
  editQueue = editQueue.then(async () => {
    try {
      const next = await computeNames(names.peek() ?? {});
      if (editedSource === source.peek()) setNames(next, showsLabels);
    } catch (error) {
      if (!(error instanceof CancelledError)) showNotice(getErrorMessage(error), "error");
    }
  });
}

/** Assigns the label `name` to `vertices`, or removes their label if `name` is empty. */
export function assignLabel(vertices: Subset, name: string): void {
  enqueueEdit((oldNames) => querySession("assignLabel", oldNames, vertices, name), true);
  setView({ selection: undefined, marked: undefined, panel: "labels" });
}

export function renameCluster(cluster: number, name: string): void {
  enqueueEdit((oldNames) => querySession("assignClusterName", oldNames, cluster, name), false);
}

export function getClusterName(cluster: number): string {
  return result.value?.clusterNames?.[cluster] ?? `Cluster ${cluster}`;
}

/** When the data changes, clears the names, labels, marked points and coloured column that belonged to the old data. */
export function watchRowNumbering(): void {
  let current = { source: source.peek(), parameters: parameters.peek(), view: view.peek() };
  effect(() => {
    const previous = current;
    current = { source: source.value, parameters: parameters.value, view: view.value };
    if (current.source === previous.source) return;
    // An opened experiment has its own view, which must not be cleared.
    const isCarriedOver = (field: "names" | "marked" | "column" | "bounds") =>
      current.view[field] && current.view[field] === previous.view[field];
    // Fixed bounds last only while points are drawn or erased.
    if (isCarriedOver("bounds") && !differOnlyInEdits(previous.source, current.source)) setView({ bounds: undefined });
    const hasSameRows = haveSameRows(previous.source, current.source);
    // Reading a file with other columns can exclude other rows, which renumbers the vertices.
    if (isCarriedOver("marked") && (!hasSameRows || "file" in current.source)) setView({ marked: undefined });
    if (hasSameRows) return;
    const areGenerated = "generated" in current.source && "generated" in previous.source;
    if (isCarriedOver("column") && !areGenerated) setView({ colouring: "cluster", column: undefined });
    if (!isCarriedOver("names")) return;
    setNames({});
    showNotice("Your names and labels belong to the rows that were here before.", "info", {
      label: "Go back to them",
      run: () => openExperiment(previous),
    });
  });
}
