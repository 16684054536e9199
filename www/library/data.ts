// Converts a caller's data to the flat arrays that the core takes. JavaScript would coerce a value of the wrong type to
// a number, so types are checked here. Values are checked in the core.

/** Rows of numbers, all of one length. */
export type Rows = readonly ArrayLike<number>[];

/** Points: an array of rows, or one flat array with `dims` numbers to a row. */
export type Points = { points: ArrayLike<number>; dims: number } | { points: Rows; dims?: number };

/** An undirected graph on vertices numbered from 0. Parallel edges are summed, and self-loops are ignored. */
export interface EdgeList {
  /** Two vertices for each edge, in one flat array or in pairs. */
  edges: ArrayLike<number> | Rows;
  /** The conductance of each edge. The default is 1. */
  weights?: ArrayLike<number>;
  /** The number of vertices. The default is one more than the highest index in `edges`. */
  vertices?: number;
}

export function flattenPoints(data: Points): [values: Float64Array, dims: number] {
  checkKeys(data, ["points", "dims"], "data");
  const points = checkArrayLike(data.points, "points");
  if (points.length === 0) throw new Error("There are no points.");
  if (typeof points[0] !== "object" && data.dims === undefined) {
    throw new TypeError("Points must be an array of rows, or { points, dims } for one flat array.");
  }
  const dims = checkNumber(data.dims ?? checkArrayLike(points[0], "Row 1").length, "dims");
  if (data.dims === undefined || isArrayLike(points[0])) return [flattenRows(points, dims, "Row"), dims];
  return [toFloat64Array(points, (index) => `Row ${Math.floor(index / dims) + 1}, column ${(index % dims) + 1}`), dims];
}

export type FlatEdges = [vertices: number | undefined, endpoints: Float64Array, weights: Float64Array | undefined];

export function flattenEdges(graph: EdgeList): FlatEdges {
  checkKeys(graph, ["edges", "weights", "vertices"], "graph");
  const { vertices, weights } = graph;
  const edges = checkArrayLike(graph.edges, "edges");
  return [
    vertices === undefined ? undefined : checkNumber(vertices, "vertices"),
    isArrayLike(edges[0]) ? flattenRows(edges, 2, "Edge") : toFloat64Array(edges, (index) => `edges[${index}]`),
    weights === undefined
      ? undefined
      : toFloat64Array(checkArrayLike(weights, "weights"), (index) => `weights[${index}]`),
  ];
}

export function checkKeys(object: object, knownKeys: string[], name: string): void {
  const unknownKey = Object.keys(object).find((key) => !knownKeys.includes(key));
  if (unknownKey !== undefined)
    throw new TypeError(`Unknown key “${unknownKey}” in the ${name}: use ${knownKeys.join(", ")}.`);
}

export function checkNumber(value: unknown, name: string): number {
  if (typeof value === "number") return value;
  throw new TypeError(`${name} must be a number, not ${describeValue(value)}.`);
}

/** Describes `value` for an error message. */
export function describeValue(value: unknown): string {
  if (typeof value === "string") return `the string “${value.slice(0, 40)}”`;
  if (value === null || value === undefined) return String(value);
  if (typeof value !== "object") return `a ${typeof value}`;
  if (isArrayLike(value)) return Array.isArray(value) ? "an array" : "a typed array";
  return `an object with { ${Object.keys(value).slice(0, 5).join(", ")} }`;
}

function isArrayLike(value: unknown): value is ArrayLike<unknown> {
  return typeof value === "object" && value !== null && "length" in value && Number.isInteger(value.length);
}

function checkArrayLike(value: unknown, name: string): ArrayLike<unknown> {
  if (isArrayLike(value)) return value;
  throw new TypeError(`${name} must be an array of numbers, not ${describeValue(value)}.`);
}

/** Converts `values`, and throws if one is not a number. `describeIndex` names that entry in the message. */
function toFloat64Array(values: ArrayLike<unknown>, describeIndex: (index: number) => string): Float64Array {
  if (values instanceof Float64Array) return values;
  const output = new Float64Array(values.length);
  for (let index = 0; index < output.length; index++) {
    const value = values[index];
    output[index] = typeof value === "number" ? value : checkNumber(value, describeIndex(index));
  }
  return output;
}

function flattenRows(rows: ArrayLike<unknown>, rowLength: number, rowName: string): Float64Array {
  const output = new Float64Array(rows.length * rowLength);
  for (let index = 0; index < rows.length; index++) {
    const row = rows[index];
    const cells = isArrayLike(row) ? row : checkArrayLike(row, `${rowName} ${index + 1}`);
    if (cells.length !== rowLength)
      throw new Error(`${rowName} ${index + 1} has ${cells.length} numbers, not ${rowLength}.`);
    for (let column = 0; column < rowLength; column++) {
      const value = cells[column];
      output[index * rowLength + column] =
        typeof value === "number" ? value : checkNumber(value, `${rowName} ${index + 1}, column ${column + 1}`);
    }
  }
  return output;
}
