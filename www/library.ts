/// <reference lib="esnext.disposable" preserve="true" />
// The npm module. It runs on the caller's thread, in Node or in a browser.
import * as core from "../pkg/core.js";
import type { Densification, Distance, FlatGraph, Parameters, Recipe, Replayed, Stage, Verdict } from "../pkg/core.js";
import {
  checkKeys,
  describeValue,
  type EdgeList,
  flattenEdges,
  flattenPoints,
  type Points,
  type Rows,
} from "./library/data.js";
import { Distances } from "./library/distances.js";
import { startCore, startReaders } from "./library/start.js";

export type { Densification, Distance, Distances, EdgeList, FlatGraph, Parameters, Points, Recipe, Replayed, Rows };
export type { Stage, Verdict };

export interface Watching {
  /** Called with each stage, and its completed fraction from 0 to 1. */
  onProgress?: (stage: Stage, fraction: number) => void;
}

/** A recipe, `adaptive` by default, and overrides of its parameters. */
export type Options = { recipe?: Recipe } & Partial<Parameters> & Watching;

/**
 * Densifies points or a graph, and finds the clusters. Rejects with an `Error` that names any invalid data or option.
 */
export async function densify(data: Rows | Points | EdgeList, options: Options = {}): Promise<Densification> {
  await startCore();
  const { onProgress, recipe = "adaptive", ...overrides } = checkOptions(options);
  if (recipe !== "adaptive" && recipe !== "paper") throw new Error(`There is no recipe “${String(recipe)}”.`);
  const definedOverrides = Object.entries(overrides).filter(([, value]) => value !== undefined);
  const parameters = { ...core.readDefaults()[recipe], ...Object.fromEntries(definedOverrides) };
  // `JSON.stringify` would silently omit a function, and so hide a misspelt `onProgress`.
  const json = JSON.stringify(parameters, (_, value: unknown) => (typeof value === "function" ? "a function" : value));
  if (Array.isArray(data)) return core.densifyPoints(...flattenPoints({ points: data as Rows }), json, onProgress);
  if (hasKey(data, "points")) return core.densifyPoints(...flattenPoints(data as Points), json, onProgress);
  if (hasKey(data, "edges")) return core.densifyGraph(...flattenEdges(data as EdgeList), json, onProgress);
  throw new TypeError(`The data must be an array of rows, { points, dims } or { edges }, not ${describeValue(data)}.`);
}

/** Prepares resistance, commute time and related distances on `graph`, such as one that `densify` returned. */
export async function distances(graph: EdgeList): Promise<Distances> {
  await startCore();
  if (!hasKey(graph, "edges"))
    throw new TypeError(`The graph must be { edges, weights }, not ${describeValue(graph)}.`);
  return new Distances(graph);
}

/** The result of `spread`. */
export interface Spread<Label> {
  /** The known or the propagated label of each row. It is `null` in a component that has no label. */
  predicted: (Label | null)[];
  /** From 0 to 1. It ranks the rows, and is not a probability. */
  confidence: Float64Array;
}

/**
 * Propagates `labels` over `graph`, such as one that `densify` returned. `null`, `undefined`, NaN and "" mean unknown.
 */
export async function spread<Label extends string | number | boolean>(
  graph: EdgeList,
  labels: ArrayLike<Label | null | undefined>,
): Promise<Spread<Label>> {
  await startCore();
  if (!hasKey(graph, "edges"))
    throw new TypeError(`The graph must be { edges, weights }, not ${describeValue(graph)}.`);
  if (!hasKey(labels, "length")) throw new TypeError(`The labels must be an array, not ${describeValue(labels)}.`);
  const classIndices = new Map<Label, number>();
  const knownClasses = Float64Array.from(labels, (label, index) => {
    if (label === null || label === undefined || label === "" || Number.isNaN(label)) return -1;
    if (!["string", "number", "boolean"].includes(typeof label)) {
      throw new TypeError(`Label ${index} must be a string, a number or a boolean, not ${describeValue(label)}.`);
    }
    if (!classIndices.has(label)) classIndices.set(label, classIndices.size);
    return classIndices.get(label) ?? -1;
  });
  // The core returns each row's class, followed by each row's confidence.
  const output = core.spreadClasses(...flattenEdges(graph), knownClasses);
  const classLabels = [...classIndices.keys()];
  const predicted = Array.from(
    output.subarray(0, knownClasses.length),
    (classIndex) => classLabels[classIndex] ?? null,
  );
  return { predicted, confidence: output.slice(knownClasses.length) };
}

/** Runs `experiment`, the text of an experiment file or a link, and reports whether the result is the recorded one. */
export async function replay(experiment: string, options: Watching = {}): Promise<Replayed> {
  if (typeof experiment !== "string") {
    throw new TypeError(
      `The experiment must be a link or a file's text, not ${describeValue(experiment)}. ` +
        `Read the file as "utf8", or undo JSON.parse with JSON.stringify.`,
    );
  }
  const { onProgress } = checkOptions(options);
  checkKeys(options, ["onProgress"], "options");
  await startReaders();
  return core.replayText(experiment, onProgress);
}

function hasKey(data: unknown, key: string): boolean {
  return typeof data === "object" && data !== null && key in data;
}

function checkOptions<T extends Watching>(options: T): T & Required<Watching> {
  if (typeof options !== "object" || options === null || Array.isArray(options)) {
    throw new TypeError(`The options must be an object, not ${describeValue(options)}.`);
  }
  const { onProgress = () => {} } = options;
  if (typeof onProgress !== "function") {
    throw new TypeError(`onProgress must be a function, not ${describeValue(onProgress)}.`);
  }
  return { ...options, onProgress };
}
