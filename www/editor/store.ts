// The edited graph and its undo history. An edit in progress is a draft, which reaches the experiment when it ends.
import type { DrawnGraph, EditorSettings, Source, View } from "#core";
import { batch, computed, signal } from "@preact/signals";
import { drawn, type Job, openExperiment, parameters, setView, source, view } from "../state";
import { differInStructure, type Pair, translatePair } from "./graph";
import { DEFAULT_SETTINGS } from "./starts";

interface Snapshot extends Job {
  view: View;
  /** Whether the step replaced the whole experiment, and not only edited its graph. */
  isStart: boolean;
}

interface UndoHistory {
  /** The source to which the stacks lead. They are ignored while the page displays another. */
  source?: Source;
  undoStack: Snapshot[];
  redoStack: Snapshot[];
  /** The graph before the last change of its structure. */
  baseline?: DrawnGraph;
}

const EMPTY_GRAPH: DrawnGraph = { vertices: [], edges: [] };
const EMPTY_HISTORY: UndoHistory = { undoStack: [], redoStack: [] };

const storedHistory = signal(EMPTY_HISTORY);
const storedDraft = signal<{ source: Source; graph: DrawnGraph }>();

export const undoHistory = computed(() =>
  storedHistory.value.source === source.value ? storedHistory.value : EMPTY_HISTORY,
);
const draft = computed(() => (storedDraft.value?.source === source.value ? storedDraft.value.graph : undefined));

/** The displayed graph. */
export const graph = computed(() => draft.value ?? drawn.value ?? EMPTY_GRAPH);

const edges = computed(() => graph.value.edges);
const nameKey = computed(() => JSON.stringify(graph.value.vertices.map(({ name }) => name)));

/** The displayed graph as of its last change of names or edges, so that a drag recomputes nothing that reads it. */
export const structure = computed(() => {
  void [edges.value, nameKey.value];
  return graph.peek();
});

/** The graph from which changes are measured. */
export const baseline = computed(() =>
  drawn.value && differInStructure(drawn.value, graph.value) ? drawn.value : undoHistory.value.baseline,
);

export const settings = computed(() => view.value.editor ?? DEFAULT_SETTINGS);

export const pinnedPair = computed(() => {
  const { pair } = settings.value;
  return pair?.every((vertex) => vertex < graph.value.vertices.length) ? pair : undefined;
});

export function setSettings(patch: Partial<EditorSettings>): void {
  setView({ editor: { ...settings.peek(), ...patch } });
}

function takeSnapshot(isStart: boolean): Snapshot {
  return { source: source.peek(), parameters: parameters.peek(), view: view.peek(), isStart };
}

/** Replaces the graph. The pins stay on their vertices, and `fallbackPair` is pinned if one of those is missing. */
function replaceGraph(next: DrawnGraph, stacks: UndoHistory, fallbackPair?: Pair): void {
  const previous = drawn.peek() ?? EMPTY_GRAPH;
  const pair = translatePair(pinnedPair.peek(), previous, next) ?? fallbackPair;
  const baseline = differInStructure(previous, next) ? previous : undoHistory.peek().baseline;
  batch(() => {
    source.value = { drawn: next };
    storedHistory.value = { ...stacks, source: source.peek(), baseline };
    setSettings({ pair });
    // The inspector's vertex or edge may no longer exist.
    setView({ selection: undefined });
  });
}

function replaceExperiment(experiment: Job & { view: View }, stacks: UndoHistory): void {
  batch(() => {
    openExperiment(experiment);
    storedHistory.value = { ...stacks, source: experiment.source };
  });
}

function pushSnapshot(isStart: boolean): UndoHistory {
  return { undoStack: [...undoHistory.peek().undoStack, takeSnapshot(isStart)], redoStack: [] };
}

/** Opens `experiment` as one step that can be undone. */
export function startEditing(experiment: Job & { view: View }): void {
  replaceExperiment(experiment, pushSnapshot(true));
}

/** Makes `next` the experiment's graph, as one step that can be undone. */
export function commitGraph(next: DrawnGraph): void {
  replaceGraph(next, pushSnapshot(false));
}

/** Displays `next` with no run and no history entry. Without `next`, discards the draft. */
export function setDraft(next?: DrawnGraph): void {
  storedDraft.value = next && { source: source.peek(), graph: next };
}

export function commitDraft(): void {
  const next = draft.peek();
  batch(() => {
    if (next && JSON.stringify(next) !== JSON.stringify(drawn.peek())) commitGraph(next);
    setDraft();
  });
}

/** Undoes or redoes one step. Returns whether there was one. */
export function traverseHistory(direction: "undo" | "redo"): boolean {
  const { undoStack, redoStack } = undoHistory.peek();
  const snapshot = (direction === "undo" ? undoStack : redoStack).at(-1);
  if (!snapshot) return false;
  const current = takeSnapshot(snapshot.isStart);
  const stacks =
    direction === "undo"
      ? { undoStack: undoStack.slice(0, -1), redoStack: [...redoStack, current] }
      : { undoStack: [...undoStack, current], redoStack: redoStack.slice(0, -1) };
  const restored = snapshot.source;
  batch(() => {
    setDraft();
    if (snapshot.isStart || !("drawn" in restored)) return replaceExperiment(snapshot, stacks);
    replaceGraph(restored.drawn, stacks, snapshot.view.editor?.pair);
    // Adding or deleting a vertex clears the user's cluster names and labels.
    setView({ names: current.view.names ?? snapshot.view.names });
  });
  return true;
}
