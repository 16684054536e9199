// Edits of a drawn graph. Each returns a new graph, which shares its unchanged lists with the old one.
import { type DrawnGraph, type DrawnVertex, getEditorLimits } from "#core";
import "../defaults";

export const LIMITS = getEditorLimits();

export type Position = Pick<DrawnVertex, "x" | "y">;
export type Pair = [number, number];

/** A vertex, or an edge if it has `b`. */
export interface GraphItem {
  /** Is built from the names, so it is unchanged when a deletion renumbers the vertices. */
  key: string;
  label: string;
  a: number;
  b?: number;
  weight?: number;
}

/** The minimum distance from other vertices at which `findFreePosition` accepts a position. */
const FREE_DISTANCE = 150;
const GRID_STEP = 50;
const MAX_LABEL_LENGTH = 16;

export const getName = (graph: DrawnGraph, vertex: number): string => graph.vertices[vertex]?.name ?? "";

/** Returns the name of `vertex`, truncated for a label. */
export function getShortName(graph: DrawnGraph, vertex: number): string {
  const name = getName(graph, vertex);
  return name.length > MAX_LABEL_LENGTH ? `${name.slice(0, MAX_LABEL_LENGTH - 1)}…` : name;
}

export function describeVertex(graph: DrawnGraph, a: number): GraphItem {
  return { key: JSON.stringify(getName(graph, a)), label: `vertex ${getName(graph, a)}`, a };
}

export function describeEdge(graph: DrawnGraph, [a, b, weight]: DrawnGraph["edges"][number]): GraphItem {
  const names = [getName(graph, a), getName(graph, b)];
  return { key: JSON.stringify(names), label: `edge ${names.join("–")}`, a, b, weight };
}

export function findEdge({ edges }: DrawnGraph, a: number, b: number): DrawnGraph["edges"][number] | undefined {
  return edges.find(([c, d]) => (c === a && d === b) || (c === b && d === a));
}

/** Returns the indices in `target` of the vertices that have the names of `pair` in `graph`, if it has both. */
export function translatePair(pair: Pair | undefined, graph: DrawnGraph, target: DrawnGraph): Pair | undefined {
  const findIndex = (vertex: number) => target.vertices.findIndex(({ name }) => name === getName(graph, vertex));
  const translated = pair?.map(findIndex);
  return translated?.includes(-1) ? undefined : (translated as Pair | undefined);
}

/** Returns whether two versions of a graph differ in more than positions. */
export function differInStructure(first: DrawnGraph, second: DrawnGraph): boolean {
  return first.edges !== second.edges || first.vertices.length !== second.vertices.length;
}

/** Returns the first unused name of a, b, … z, a2, b2, … */
function findUnusedName({ vertices }: DrawnGraph): string {
  for (let index = 0; ; index++) {
    const name = String.fromCharCode(97 + (index % 26)) + (index < 26 ? "" : Math.floor(index / 26) + 1);
    if (vertices.every((vertex) => vertex.name !== name)) return name;
  }
}

export function clampPosition({ x, y }: Position): Position {
  const clamp = (value: number, max: number) => Math.max(-max, Math.min(max, Math.round(value)));
  return { x: clamp(x, LIMITS.maxX), y: clamp(y, LIMITS.maxY) };
}

/** Returns the free grid position that is nearest to `origin`, or else the one farthest from any vertex. */
export function findFreePosition({ vertices }: DrawnGraph, origin: Position): Position {
  let best = { position: origin, score: -Infinity };
  for (let y = LIMITS.maxY - GRID_STEP; y > -LIMITS.maxY; y -= GRID_STEP) {
    for (let x = LIMITS.maxX - GRID_STEP; x > -LIMITS.maxX; x -= GRID_STEP) {
      const measureDistance = (other: Position) => Math.hypot(other.x - x, other.y - y);
      const clearance = Math.min(FREE_DISTANCE, ...vertices.map(measureDistance));
      const score = clearance - measureDistance(origin) / 1e4;
      if (score > best.score) best = { position: { x, y }, score };
    }
  }
  return best.position;
}

export function addVertex(graph: DrawnGraph, position: Position): DrawnGraph {
  return { ...graph, vertices: [...graph.vertices, { name: findUnusedName(graph), ...clampPosition(position) }] };
}

export function moveVertex(graph: DrawnGraph, vertex: number, position: Position): DrawnGraph {
  const vertices = graph.vertices.map((old, index) =>
    index === vertex ? { ...old, ...clampPosition(position) } : old,
  );
  return { ...graph, vertices };
}

/** Sets the weight of the edge between `a` and `b`, which is added if there is none. */
export function setWeight(graph: DrawnGraph, a: number, b: number, weight: number): DrawnGraph {
  const old = findEdge(graph, a, b);
  if (!old) return { ...graph, edges: [...graph.edges, [Math.min(a, b), Math.max(a, b), weight]] };
  return { ...graph, edges: graph.edges.map((edge) => (edge === old ? [old[0], old[1], weight] : edge)) };
}

/** Multiplies the weight of each edge at `vertex` by `factor`. */
export function scaleIncidentWeights(graph: DrawnGraph, vertex: number, factor: number): DrawnGraph {
  const isIncident = (a: number, b: number) => a === vertex || b === vertex;
  return { ...graph, edges: graph.edges.map(([a, b, weight]) => [a, b, isIncident(a, b) ? weight * factor : weight]) };
}

/** Removes an edge, or a vertex with its edges. */
export function removeItem(graph: DrawnGraph, item: GraphItem): DrawnGraph {
  if (item.b !== undefined) {
    const removed = findEdge(graph, item.a, item.b);
    return { ...graph, edges: graph.edges.filter((edge) => edge !== removed) };
  }
  const renumber = (vertex: number) => (vertex > item.a ? vertex - 1 : vertex);
  const retainedEdges = graph.edges.filter(([a, b]) => a !== item.a && b !== item.a);
  return {
    ...graph,
    vertices: graph.vertices.filter((_, index) => index !== item.a),
    edges: retainedEdges.map(([a, b, weight]) => [renumber(a), renumber(b), weight]),
  };
}
