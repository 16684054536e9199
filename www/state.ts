// The requested experiment, and the displayed result.
import type { Generated, Names, Parameters, RunReport, Source, View } from "#core";
import { batch, computed, signal } from "@preact/signals";
import { defaults } from "./defaults";

/** The inputs of a run. Its fields are never mutated, so they can be compared by identity. */
export interface Job {
  source: Source;
  parameters: Parameters;
}

/** The report of a completed run, with its inputs. */
export interface Result extends Job, RunReport {
  elapsedMs: number;
  /** The user's names and labels that were applied to it. */
  names?: Names;
  clusterNames?: (string | undefined)[];
  /** The indices of the user's names that match no cluster. */
  unmatched?: number[];
}

export interface Notice {
  text: string;
  tone: "info" | "success" | "error";
  action?: { label: string; run: () => void };
  /** The exception that the notice reports, if any. */
  error?: unknown;
}

/** Appended to an error's message when the page keeps displaying an earlier result. */
export const LAST_RESULT_NOTE = "The last result is still shown.";

export const source = signal<Source>({ generated: defaults.initialData });
export const parameters = signal<Parameters>({ ...defaults.adaptive, clusters: defaults.generated.groups });
export const view = signal<View>(defaults.view);
/**
 * The last successful run. It lags behind `source` and `parameters` while the Worker computes, and is cleared when a
 * run on other data fails.
 */
export const result = signal<Result>();
export const notice = signal<Notice>();
/** Counts the calls of `openExperiment`, for components that reset with each experiment. */
export const openedExperimentCount = signal(0);

/** The generator's settings, if the data is generated. */
export const generated = computed(() => ("generated" in source.value ? source.value.generated : undefined));

/** The graph, if the data was drawn in the editor. */
export const drawn = computed(() => ("drawn" in source.value ? source.value.drawn : undefined));

/** Whether the editor displays a drawn graph. */
export const isDrawing = computed(() => drawn.value !== undefined && view.value.panel === "editor");

/** The user's cluster names, and the labels to propagate. */
export const names = computed(() => view.value.names);

/** Whether the displayed result was computed with a densifier. */
export const isDensified = computed(() => result.value?.parameters.method !== "none");

export function isSameJob(first: Job | undefined, second: Job | undefined): boolean {
  return first?.source === second?.source && first?.parameters === second?.parameters;
}

/** Whether the displayed result is that of the current source and parameters. */
export const isCurrent = computed(() =>
  isSameJob(result.value, { source: source.value, parameters: parameters.value }),
);

/** Replaces the whole experiment. An omitted field takes its default. */
export function openExperiment(experiment: { source: Source; parameters?: Parameters; view?: View }): void {
  batch(() => {
    notice.value = undefined;
    openedExperimentCount.value = openedExperimentCount.peek() + 1;
    source.value = experiment.source;
    parameters.value = experiment.parameters ?? defaults.adaptive;
    view.value = experiment.view ?? defaults.view;
  });
}

export function setParameters(patch: Partial<Parameters>): void {
  parameters.value = { ...parameters.peek(), ...patch };
}

/** Sets the cluster count that belongs to new data, on a pinned comparison too. */
export function setClusterCountOfData(clusters: number): void {
  const { comparison } = view.peek();
  setParameters({ clusters });
  if (comparison?.kind === "other")
    setView({ comparison: { ...comparison, parameters: { ...comparison.parameters, clusters } } });
}

export function setView(patch: Partial<View>): void {
  view.value = { ...view.peek(), ...patch };
}

/** The generator settings that move the points without renumbering them. */
const NUMBERING_NEUTRAL_SETTINGS = ["d", "separation", "noise", "noiseColumns"];

/** Serialises the settings that determine how the rows of `data` are numbered. */
function getNumberingKey(data: Source): string {
  if ("builtIn" in data) return data.builtIn;
  if ("drawn" in data) return JSON.stringify(data.drawn.vertices.map(({ name }) => name));
  if ("generated" in data) {
    const settings = Object.entries(data.generated).filter(([name]) => !NUMBERING_NEUTRAL_SETTINGS.includes(name));
    return JSON.stringify(settings.sort());
  }
  const { format, header, matrix, sheet, skip, transpose, roles } = data.file.options;
  const endpointRoles = roles.filter(({ role }) => role === "source" || role === "target");
  return JSON.stringify([format, header, matrix, sheet ?? "", skip ?? 0, transpose ?? false, endpointRoles]);
}

/** Returns the name of the user's file that `data` holds or was copied from. Such data enters a URL only by consent. */
export function getSourceFileName(data: Source): string | undefined {
  if ("drawn" in data) return data.drawn.fileName;
  return "file" in data ? data.file.name : undefined;
}

/** Returns whether each row number refers to the same row in `first` and `second`. */
export function haveSameRows(first: Source, second: Source): boolean {
  const getBytes = (data: Source) => ("file" in data ? data.file.bytes : undefined);
  return getBytes(first) === getBytes(second) && getNumberingKey(first) === getNumberingKey(second);
}

/** Returns whether both sources are generated alike, apart from the points that the user drew or erased. */
export function differOnlyInEdits(first: Source, second: Source): boolean {
  if (!("generated" in first && "generated" in second)) return false;
  const serialise = (settings: Generated) => JSON.stringify({ ...settings, added: [], erased: [] });
  return serialise(first.generated) === serialise(second.generated);
}

/** Changes the generator's settings. The selection is cleared if the points may be renumbered. */
export function setGenerated(patch: Partial<Generated>): void {
  batch(() => {
    source.value = { generated: { ...(generated.peek() ?? defaults.generated), ...patch } };
    const keepsNumbering = Object.keys(patch).every((name) => NUMBERING_NEUTRAL_SETTINGS.includes(name));
    if (!keepsNumbering && view.peek().selection) setView({ selection: undefined });
  });
}

/** Displays a notice above the canvas, replacing the previous one. */
export function showNotice(text: string, tone: Notice["tone"] = "info", action?: Notice["action"]): void {
  notice.value = { text, tone, action };
}
