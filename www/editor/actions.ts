// The editor's tools and commands, which the pointer, the keyboard and the buttons share.
import type { DrawnGraph } from "#core";
import { computed, signal } from "@preact/signals";
import { formatCount, formatExact } from "../format";
import { showNotice } from "../state";
import { addVertex, describeEdge, describeVertex, findEdge, type GraphItem, LIMITS, type Position } from "./graph";
import { getName, removeItem, scaleIncidentWeights, setWeight } from "./graph";
import { commitGraph, graph, setSettings, structure, traverseHistory } from "./store";

export type Tool = "move" | "draw" | "erase" | "pin";

export const tool = signal<Tool>("move");
/** Describes the last command, for screen readers. */
export const announcement = signal("");

/** The vertices in their order, and then the edges. */
export const items = computed(() => [
  ...structure.value.vertices.map((_, vertex) => describeVertex(structure.value, vertex)),
  ...structure.value.edges.map((edge) => describeEdge(structure.value, edge)),
]);

export const findItem = (key: string | undefined): GraphItem | undefined =>
  items.value.find((item) => item.key === key);

const selection = signal<{ key: string; anchorTool?: "draw" | "pin" }>();
export const selectedItem = computed(() => findItem(selection.value?.key));
/** The tool for which the selected vertex is the first of two, if any. */
export const anchorTool = computed(() => selectedItem.value && selection.value?.anchorTool);

export function selectItem(item?: GraphItem): void {
  selection.value = item && { key: item.key };
}

export function selectTool(next: Tool): void {
  tool.value = next;
  selectItem();
}

function describeViolatedLimit({ vertices, edges }: DrawnGraph): string | undefined {
  const { maxVertices, maxEdges, minWeight, maxWeight } = LIMITS;
  if (vertices.length > maxVertices) return `A drawn graph has at most ${formatCount(maxVertices)} vertices.`;
  if (edges.length > maxEdges) return `A drawn graph has at most ${formatCount(maxEdges)} edges.`;
  if (edges.every(([, , weight]) => weight >= minWeight && weight <= maxWeight)) return undefined;
  return `A weight must be from ${formatExact(minWeight)} to ${formatExact(maxWeight)}.`;
}

/** Commits `next` if it is within the limits, and returns whether it did. */
function applyEdit(next: DrawnGraph, description: string): boolean {
  const violation = describeViolatedLimit(next);
  if (violation) {
    showNotice(violation);
    return false;
  }
  commitGraph(next);
  announcement.value = description;
  return true;
}

/** Adds a vertex at `position`, with an edge to `neighbour` if that is given. */
export function createVertex(position: Position, neighbour?: number): GraphItem | undefined {
  const vertex = graph.value.vertices.length;
  const extended = addVertex(graph.value, position);
  const next = neighbour === undefined ? extended : setWeight(extended, neighbour, vertex, 1);
  const item = describeVertex(next, vertex);
  selectItem();
  return applyEdit(next, `Added ${item.label}.`) ? item : undefined;
}

/** Adds the edge between `a` and `b` unless it exists, and selects it. */
export function createEdge(a: number, b: number): void {
  const existing = findEdge(graph.value, a, b);
  const item = describeEdge(graph.value, existing ?? [Math.min(a, b), Math.max(a, b), 1]);
  if (existing) announcement.value = `Selected ${item.label}.`;
  else applyEdit(setWeight(graph.value, a, b, 1), `Added ${item.label}.`);
  selectItem(item);
}

export function pinPair(a: number, b: number): void {
  setSettings({ pair: [a, b] });
  selectItem();
  announcement.value = `Pinned ${getName(graph.value, a)} and ${getName(graph.value, b)}.`;
}

export function deleteItem(item: GraphItem): void {
  selectItem();
  applyEdit(removeItem(graph.value, item), `Deleted ${item.label}.`);
}

/** Multiplies the weight of an edge, or of each edge at a vertex, by `factor`. */
export function scaleItem({ a, b, weight = 1, label }: GraphItem, factor: number): void {
  if (b !== undefined) {
    applyEdit(setWeight(graph.value, a, b, weight * factor), `Set ${label} to ${formatExact(weight * factor)}.`);
  } else if (graph.value.edges.some(([c, d]) => c === a || d === a)) {
    applyEdit(scaleIncidentWeights(graph.value, a, factor), `Multiplied the weights at ${label} by ${factor}.`);
  }
}

/** Applies `activeTool` to `item`, as a click does. Drawing and pinning take two vertices in turn. */
export function activateItem(item: GraphItem, activeTool: Tool): void {
  const anchor = anchorTool.value === activeTool ? selectedItem.value : undefined;
  if (activeTool === "erase") deleteItem(item);
  else if (activeTool === "pin" && item.b !== undefined) pinPair(item.a, item.b);
  else if (activeTool === "move" || item.b !== undefined) selectItem(item);
  else if (anchor?.a === item.a) selectItem();
  else if (anchor) (activeTool === "draw" ? createEdge : pinPair)(anchor.a, item.a);
  else {
    selection.value = { key: item.key, anchorTool: activeTool };
    announcement.value = `From ${item.label}. Choose the second vertex.`;
  }
}

export function applyHistoryStep(direction: "undo" | "redo"): void {
  if (traverseHistory(direction)) announcement.value = direction === "undo" ? "Undone." : "Redone.";
}
