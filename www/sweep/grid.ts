// Expands a sweep into its cells and their jobs.
import type { Names, Sweep, SweepAxis, SweepScore, SweepValue } from "#core";
import { formatCount, formatNumber, formatScore } from "../format";
import {
  isSettingApplicable,
  type SettingContext,
  formatSetting,
  GENERATOR_SETTINGS,
  PIPELINE_SETTINGS,
  getPipelinePart,
} from "../settings/table";
import { type SettingName, getSetting, SETTINGS } from "../settings/table";
import { haveSameRows, type Job, type Result } from "../state";

const METHODS = Object.keys(SETTINGS.method.options) as Job["parameters"]["method"][];
/** On more points than this, a sweep is slow, so it starts only on request. */
export const MAX_AUTO_POINTS = 2000;

interface ScoreDefinition {
  label: string;
  needsLabels: boolean;
  /** Whether the score depends on the clusters. The others depend only on the graph, which no read-out changes. */
  dependsOnClusters?: boolean;
  format: (value: number) => string;
}

export const SCORES: Record<SweepScore, ScoreDefinition> = {
  commute: { label: "Commute-time quality", needsLabels: true, format: formatScore },
  ari: { label: "Clustering ARI", needsLabels: true, dependsOnClusters: true, format: formatScore },
  nearestAri: { label: "Nearest-neighbour ARI", needsLabels: true, format: formatScore },
  clusters: { label: "Clusters", needsLabels: false, dependsOnClusters: true, format: formatNumber },
  edges: { label: "Edges", needsLabels: false, format: (value) => formatCount(Math.round(value)) },
  components: { label: "Components", needsLabels: false, format: formatNumber },
};

/** A pseudo-method: no densifier, scored with the amplified distance instead of commute time. */
export const AMPLIFIED = "amplified";

/** Adds a curve for the amplified distance to a sweep of commute-time quality that includes the undensified graph. */
export function withAmplifiedCurve(sweep: Sweep): Sweep {
  const { by, score } = sweep;
  if (score !== "commute" || by?.name !== "method" || !by.values.includes("none")) return sweep;
  return { ...sweep, by: { ...by, values: [...by.values, AMPLIFIED] } };
}

/** Lists the values of the setting `name`, or returns `undefined` if it is numeric. */
export function listChoices(name: SettingName): SweepValue[] | undefined {
  const { getRange, options } = getSetting(name);
  if (getRange) return undefined;
  return options ? Object.keys(options) : [true, false];
}

export function getSettingTitle(name: SettingName): string {
  const { label, symbol } = getSetting(name);
  return symbol ? `${label} ${symbol}` : label;
}

/** Formats `value` of the setting `name` for a chart. */
export function formatSweepValue(name: SettingName, value: SweepValue): string {
  if (name === "method" && value === AMPLIFIED) return "Amplified distance";
  return name === "method" && value === "none" ? "Not densified" : formatSetting(name, value);
}

function isApplicableWithMethod(method: string, name: SettingName, context: SettingContext): boolean {
  return isSettingApplicable(name, { ...context, parameters: { ...context.parameters, ...({ method } as object) } });
}

/** Lists the settings that would affect at least one run of `sweep`. */
export function listSweepableSettings(sweep: Sweep, context: SettingContext): SettingName[] {
  const methods =
    sweep.by?.name === "method"
      ? METHODS.filter((method) => sweep.by?.values.includes(method))
      : [context.parameters.method];
  const isScored = (name: SettingName) => getPipelinePart(name) !== "clusters" || SCORES[sweep.score].dependsOnClusters;
  const isRelevant = (name: SettingName) =>
    isScored(name) && methods.some((method) => isApplicableWithMethod(method, name, context));
  return [...GENERATOR_SETTINGS, ...PIPELINE_SETTINGS].filter(
    (name) => name === sweep.x.name || name === sweep.by?.name || isRelevant(name),
  );
}

/** Returns whether the axes and the score of `sweep` apply to the data of `result`. */
export function isSweepApplicable(sweep: Sweep, context: SettingContext, result: Result): boolean {
  const isRelevant = ({ name }: SweepAxis) => METHODS.some((method) => isApplicableWithMethod(method, name, context));
  return listAxes(sweep).every(isRelevant) && (result.classCount > 0 || !SCORES[sweep.score].needsLabels);
}

/** Creates an axis with about `count` values across the slider range of the setting `name`, or with its choices. */
export function createDefaultAxis(name: SettingName, context: SettingContext, count: number): SweepAxis {
  const { getRange } = getSetting(name);
  const { min = 0, max = 1, step = 1, stops } = getRange?.(context) ?? {};
  // The SDP is limited to few points, and an anchor graph cannot be built from an edge list.
  const isUseful = (key: SweepValue) =>
    (key !== "sdp" || context.pointCount <= 100) && (key !== "anchor" || context.dims > 0);
  if (!getRange) return { name, values: listChoices(name)?.filter(isUseful) ?? [] };
  const getGridValue = (_: unknown, index: number) => Number((min + index * step).toPrecision(10));
  const candidates =
    stops?.filter((stop) => stop <= MAX_AUTO_POINTS) ??
    Array.from({ length: Math.round((max - min) / step) + 1 }, getGridValue);
  const stride = Math.ceil((candidates.length - 1) / (count - 1)) || 1;
  return { name, values: candidates.filter((_, index) => index % stride === 0) };
}

export function listAxes({ x, by }: Sweep): SweepAxis[] {
  return by ? [x, by] : [x];
}

/**
 * Returns an error message if `sweep`, which may come from a link, has an invalid value that the core does not check.
 */
export function findSweepError(sweep: Sweep): string | undefined {
  if (sweep.x.name === sweep.by?.name) return "The sweep varies the same setting twice.";
  if (!getSetting(sweep.x.name).getRange)
    return `${getSettingTitle(sweep.x.name)} is not a number, so it cannot be the sweep’s axis.`;
  for (const { name, values } of listAxes(sweep)) {
    const choices = listChoices(name);
    const invalidValue = values.find((value) => (choices ? !choices.includes(value) : typeof value !== "number"));
    if (invalidValue !== undefined) return `${getSettingTitle(name)} cannot be “${invalidValue}”.`;
  }
  return undefined;
}

export interface SweepJob extends Job {
  isAmplified?: boolean;
  /** The labels that were given for spreading, whose rows are not scored. */
  names?: Names;
}

/** One combination of the swept values. */
export interface SweepCell {
  column: number;
  row: number;
  settings: Partial<Record<SettingName, SweepValue>>;
  /** One job for each random seed. */
  jobs: SweepJob[];
}

function createSweepJob(base: SweepJob, settings: SweepCell["settings"], seed: number): SweepJob {
  if (settings.method === AMPLIFIED)
    return { ...createSweepJob(base, { ...settings, method: "none" }, seed), isAmplified: true };
  const pickSettings = (names: SettingName[]) =>
    Object.fromEntries(names.filter((name) => name in settings).map((name) => [name, settings[name]]));
  const parameters = { ...base.parameters, ...pickSettings(PIPELINE_SETTINGS) };
  if (!("generated" in base.source)) return { ...base, parameters };
  const generated = { ...base.source.generated, ...pickSettings(GENERATOR_SETTINGS), seed };
  // Any requested count follows the swept groups, so that the cells do not depend on which of them is open.
  if ("groups" in settings && parameters.clusters > 0) parameters.clusters = generated.groups;
  const source = { generated };
  return { source, parameters, names: haveSameRows(source, base.source) ? base.names : undefined };
}

/** Returns the experiment's method, unless `sweep` varies settings that only another method has. */
export function selectMethod(sweep: Sweep, context: SettingContext): Job["parameters"]["method"] {
  const hasAxes = (method: string) =>
    listAxes(sweep).every(({ name }) => isApplicableWithMethod(method, name, context));
  return [context.parameters.method, ...METHODS].find(hasAxes) ?? context.parameters.method;
}

/** Builds the cells, in the order in which consecutive runs share the most stages. */
export function buildCells(sweep: Sweep, base: SweepJob): SweepCell[] {
  const { x, by } = sweep;
  const seeds = Array.from({ length: "generated" in base.source ? sweep.repeats : 1 }, (_, index) => index + 1);
  const cells = x.values.flatMap((value, column) =>
    (by?.values ?? [0]).map((byValue, row) => {
      const settings = { [x.name]: value, ...(by && { [by.name]: byValue }) };
      return { column, row, settings, jobs: seeds.map((seed) => createSweepJob(base, settings, seed)) };
    }),
  );
  const getStageIndex = ({ name }: SweepAxis) => PIPELINE_SETTINGS.indexOf(name);
  const isByEarlier = by && getStageIndex(by) < getStageIndex(x);
  return isByEarlier ? cells.sort((a, b) => a.row - b.row) : cells;
}
