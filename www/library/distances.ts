// Distances that need no explicit freeing. The garbage collector cannot see the core's memory and would free it too
// late, so the factorisations are held in an LRU cache.
import { type Distance, FactoredGraph, type ManyDistances, type OneDistance } from "../../pkg/core.js";
import { type EdgeList, flattenEdges, type FlatEdges, checkNumber } from "./data.js";

/** The cache's capacity. An evicted graph is factored again at its next query. */
const MAX_CACHED_GRAPHS = 4;
/** Ordered from the least to the most recently used. */
const graphCache = new Map<Distances, FactoredGraph>();

/** The distances on one graph. In each method, `kind` is resistance by default. */
export class Distances {
  readonly #graph: FlatEdges;

  constructor(graph: EdgeList) {
    const [vertexCount, endpoints, weights] = flattenEdges(graph);
    // Copy the arrays, since the caller may reuse them.
    this.#graph = [vertexCount, endpoints.slice(), weights?.slice()];
    // Factor now, so that an invalid graph throws here and not at the first query.
    this.#getFactoredGraph();
  }

  /** Returns the distance between vertices `a` and `b`. It is infinite across components. */
  between(a: number, b: number, kind?: Distance): OneDistance {
    return this.#getFactoredGraph().between(checkNumber(a, "A vertex"), checkNumber(b, "A vertex"), kind);
  }

  /** Returns the distance from vertex `source` to each vertex. */
  from(source: number, kind?: Distance): ManyDistances {
    return this.#getFactoredGraph().from(checkNumber(source, "A vertex"), kind);
  }

  /** Returns the distance between the endpoints of each edge, in the order in which `densify` returns edges. */
  onEdges(kind?: Distance): Float64Array {
    return this.#getFactoredGraph().onEdges(kind);
  }

  /** Returns the n × n distance matrix, in row-major order. */
  allPairs(kind?: Distance): Float64Array {
    return this.#getFactoredGraph().allPairs(kind);
  }

  /** Frees the factorisation's memory early. Nothing leaks if it is not called. */
  free(): void {
    graphCache.get(this)?.free();
    graphCache.delete(this);
  }

  [Symbol.dispose](): void {
    this.free();
  }

  #getFactoredGraph(): FactoredGraph {
    const graph = graphCache.get(this) ?? new FactoredGraph(...this.#graph);
    graphCache.delete(this);
    graphCache.set(this, graph);
    if (graphCache.size > MAX_CACHED_GRAPHS) graphCache.keys().next().value?.free();
    return graph;
  }
}
