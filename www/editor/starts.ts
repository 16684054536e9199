// The experiments from which editing starts.
import { buildStartingGraph, type DrawnGraph, type EditorSettings, type StartingGraph, type View } from "#core";
import { defaults } from "../defaults";
import type { Job } from "../state";

export const DEFAULT_SETTINGS: EditorSettings = { matrices: true, suggestion: false };

/** Returns a view with the editor open, and the first and last vertices of `graph` pinned. */
export function createEditorView(graph: DrawnGraph, settings?: Partial<EditorSettings>): View {
  const lastIndex = graph.vertices.length - 1;
  const pair: EditorSettings["pair"] = lastIndex > 0 ? [0, lastIndex] : undefined;
  return { ...defaults.view, panel: "editor", editor: { pair, ...DEFAULT_SETTINGS, ...settings } };
}

/** Returns an experiment that opens the editor on the graph `name`. */
export function createEditorExperiment(name: StartingGraph, settings?: Partial<EditorSettings>): Job & { view: View } {
  const graph = buildStartingGraph(name);
  const initialSettings = name === "two-stars" && { matrices: false, suggestion: true };
  const view = createEditorView(graph, { ...initialSettings, ...settings });
  return { source: { drawn: graph }, parameters: defaults.adaptive, view };
}
