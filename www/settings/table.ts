// The label and the control of every setting. The core defines the defaults, the valid ranges, and each parameter's
// stage and methods.
import { type Generated, isParameterApplicable, type Parameters, type PipelinePart, type SweepAxis } from "#core";
import type { SliderRange } from "../controls/slider";
import { defaults } from "../defaults";
import { formatExact } from "../format";

/** The state that determines whether a setting applies. */
export interface SettingContext {
  generated?: Generated;
  parameters: Parameters;
  pointCount: number;
  /** The number of features, which is 0 for a graph. */
  dims: number;
}

export interface Setting {
  label: string;
  symbol?: string;
  hint?: string;
  percent?: boolean;
  /** Returns the slider range of a numeric setting. It covers only the values that affect the result. */
  getRange?: (context: SettingContext) => SliderRange;
  /** The label of each value of an enumerated setting. A setting with neither a range nor options is a boolean. */
  options?: Record<string, string>;
  /** Whether the control is in a collapsed section. */
  isAdvanced?: boolean;
  /** The shapes that have this generator setting, if not all do. */
  shapes?: Generated["shape"][];
}

const GROUPED_SHAPES: Generated["shape"][] = ["rings", "spirals", "blobs"];
const POINT_COUNTS = [
  20, 30, 50, 70, 100, 150, 200, 300, 500, 700, 1e3, 1500, 2e3, 3e3, 5e3, 1e4, 2e4, 5e4, 1e5, 2e5, 5e5, 1e6,
];
const createLinearRange =
  (min: number, max: number, step = 1) =>
  () => ({ min, max, step });
const createStopRange =
  (...values: number[]) =>
  () => ({ stops: values });
/** Makes the compiler check that `labels` covers every value of the parameter `K`. */
const defineOptions = <K extends keyof Parameters>(labels: Record<Parameters[K] & string, string>) => labels;

export type SettingName = SweepAxis["name"];

export const SETTINGS = {
  d: {
    label: "Overlap",
    symbol: "d",
    hint: "The gap between the moons. Below 0 they interlock, and at −6.3 they touch.",
    getRange: createLinearRange(-9, 1, 0.05),
    shapes: ["moons"],
  },
  groups: { label: "Groups", getRange: createLinearRange(1, 12), shapes: GROUPED_SHAPES },
  separation: { label: "Separation", getRange: createLinearRange(1, 10, 0.1), shapes: GROUPED_SHAPES },
  dims: {
    label: "Dimensions",
    getRange: createStopRange(2, 3, 4, 5, 7, 10, 15, 20, 30, 50, 100, 200),
    shapes: ["blobs"],
  },
  noiseColumns: {
    label: "Noise columns",
    hint: "Further columns of pure noise. The method sees them, and the picture does not.",
    getRange: createLinearRange(0, 100),
  },
  n: {
    label: "Points",
    symbol: "n",
    getRange: createStopRange(...POINT_COUNTS),
  },
  noise: { label: "Noise", getRange: createLinearRange(0, 2, 0.05), isAdvanced: true },
  outliers: { label: "Outliers", percent: true, getRange: createLinearRange(0, 0.3, 0.01), isAdvanced: true },

  k: {
    label: "Neighbours",
    symbol: "k",
    hint: "How many of its nearest others each point is joined to.",
    getRange: ({ pointCount }) => ({ min: 2, max: Math.max(3, Math.min(50, pointCount - 1)), step: 1 }),
  },
  walkLength: {
    label: "Walk length",
    symbol: "t",
    hint: "How many steps the walkers take. 0 reads it from the graph.",
    getRange: createStopRange(0, 2, 4, 8, 12, 20, 30, 50, 80, 120, 200, 300, 500, 1000),
    isAdvanced: true,
  },
  edgesPerVertex: {
    label: "New edges a point",
    hint: "The most candidates that each point may select. 0 allows up to 40, and fewer in a small graph.",
    getRange: createStopRange(0, 1, 2, 3, 4, 6, 8, 12, 16, 20, 30, 40, 60, 80),
    isAdvanced: true,
  },
  filter: {
    label: "Filter",
    symbol: "β",
    hint: "How strongly the edges between groups fade. 0 switches the filter off.",
    getRange: createLinearRange(0, 10, 0.5),
    isAdvanced: true,
  },
  oracle: {
    label: "Oracle share",
    symbol: "|E″|",
    hint: "The share of the candidate edges that is kept.",
    percent: true,
    getRange: createLinearRange(0.05, 1, 0.05),
  },
  seeds: {
    label: "Seed share",
    symbol: "|Eʙ|",
    hint: "The share of the kept edges whose weight is taken as known.",
    percent: true,
    // Under local selection each point rounds its fraction up to a whole edge, so finer steps would have no effect.
    getRange: ({ parameters }) =>
      (parameters.selection === "local" ? createLinearRange(0.05, 0.95, 0.05) : createLinearRange(0.01, 1, 0.01))(),
  },
  cutBound: { label: "Cut bound", symbol: "C", getRange: createLinearRange(1, 10, 0.1) },
  logDet: {
    label: "Log-determinant",
    symbol: "K",
    hint: "The weight of the SDP’s log-determinant term. 0 leaves the term out.",
    getRange: createStopRange(0, 0.1, 0.3, 1, 3, 10, 30, 100, 300, 1000),
  },
  edgeBudget: { label: "Edge budget", percent: true, getRange: createLinearRange(0.05, 2, 0.05) },
  anchors: {
    label: "Anchors",
    symbol: "m",
    getRange: ({ pointCount }) => ({ min: 2, max: Math.max(3, Math.min(300, pointCount)), step: 1 }),
  },
  anchorNeighbours: { label: "Anchors to a point", symbol: "s", getRange: createLinearRange(1, 10) },

  method: {
    label: "Method",
    options: defineOptions<"method">({
      dirichlet: "Dirichlet",
      none: "None",
      sdp: "SDP (Eq. 10)",
      eldan: "Eldan (Eq. 13)",
      anchor: "Anchor graph",
    }),
  },
  scale: {
    label: "Scale",
    isAdvanced: true,
    options: defineOptions<"scale">({ auto: "Automatic", none: "As given", standard: "Standardised" }),
  },
  metric: {
    label: "Metric",
    isAdvanced: true,
    options: defineOptions<"metric">({ auto: "Automatic", euclidean: "Euclidean", cosine: "Cosine" }),
  },
  components: {
    label: "Principal components",
    isAdvanced: true,
    hint: "0 leaves it to the metric.",
    getRange: ({ dims }) => ({ min: 0, max: Math.min(dims, 200), step: 1 }),
  },
  whiten: { label: "Whiten the components", isAdvanced: true },
  ties: {
    label: "Ties by",
    isAdvanced: true,
    options: defineOptions<"ties">({ data: "The data", "row-number": "Row number" }),
  },
  search: {
    label: "Search",
    isAdvanced: true,
    options: defineOptions<"search">({ auto: "Automatic", exact: "Always exact" }),
  },
  kernel: {
    label: "Weights",
    isAdvanced: true,
    options: defineOptions<"kernel">({ adaptive: "Local bandwidth", gaussian: "One bandwidth", unweighted: "All 1" }),
  },
  walks: {
    label: "Walks",
    isAdvanced: true,
    options: defineOptions<"walks">({
      off: "Off",
      long: "Long",
      plain: "Plain (Eq. 16)",
      shortest: "Damped (Eq. 17)",
      sides: "Sides (Eq. 18)",
      paths: "Paths (Eq. 18)",
    }),
  },
  selection: {
    label: "Shares of",
    isAdvanced: true,
    options: defineOptions<"selection">({ local: "Pairs at a point", global: "All pairs" }),
  },
  edginess: {
    label: "Diffusion",
    isAdvanced: true,
    options: defineOptions<"edginess">({
      off: "Off",
      harmonic: "Harmonic",
      probability: "Probability",
      "scaled-probability": "Scaled probability",
    }),
  },
  lineGraph: {
    label: "Line graph",
    isAdvanced: true,
    options: defineOptions<"lineGraph">({
      "one-step": "One step",
      "two-steps": "Two steps",
      product: "Weight product",
    }),
  },
  unitSeeds: { label: "Seeds weigh 1", isAdvanced: true },
  balance: { label: "Balance the degrees", isAdvanced: true },
  readout: {
    label: "Clusters from",
    isAdvanced: true,
    options: defineOptions<"readout">({
      merge: "Merging",
      resistance: "Resistance",
      commute: "Commute time",
      amplified: "Amplified",
      r1: "R₁",
      r12: "R₁₂",
      embedding: "Embedding",
    }),
  },
} satisfies Record<SettingName, Setting>;

export const getSetting = (name: SettingName): Setting => SETTINGS[name];

const isSettingName = (name: string): name is SettingName => name in SETTINGS;

/** The generator's settings, and then the parameters in the pipeline's order. */
export const GENERATOR_SETTINGS = Object.keys(SETTINGS)
  .filter(isSettingName)
  .filter((name) => name in defaults.generated);
export const PIPELINE_SETTINGS = defaults.parts.map(([name]): string => name).filter(isSettingName);

/** Returns the pipeline part of the parameter `name`, or `undefined` for a generator setting. */
export function getPipelinePart(name: SettingName): PipelinePart | undefined {
  return defaults.parts.find(([parameterName]) => parameterName === name)?.[1];
}

/** Returns whether the setting `name` has any effect. */
export function isSettingApplicable(name: SettingName, { generated, parameters, dims }: SettingContext): boolean {
  if (getPipelinePart(name)) return isParameterApplicable(name, parameters, dims);
  return generated !== undefined && getSetting(name).shapes?.includes(generated.shape) !== false;
}

/** Formats `value` of the setting `name` for display. */
export function formatSetting(name: SettingName, value: string | number | boolean): string {
  const { percent, options }: Setting = SETTINGS[name];
  if (typeof value === "number") return percent ? `${formatExact(100 * value)}%` : formatExact(value);
  if (typeof value === "boolean") return value ? "on" : "off";
  return options?.[value]?.replace(/ \(.*/, "") ?? value;
}
