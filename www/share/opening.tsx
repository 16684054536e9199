// Opens a shared experiment: rejects an invalid one, prompts before a long run, and verifies the fingerprint.
import { type Experiment, verifyReplay, describeLongRun, readExperiment } from "#core";
import { effect, signal } from "@preact/signals";
import { Dialog } from "../controls";
import { callInNewWorker, Engine } from "../engine/engine";
import { RequestSequence } from "../engine/request-sequence";
import { getErrorMessage } from "../errors";
import { isCurrent, isSameJob, LAST_RESULT_NOTE, notice, showNotice } from "../state";
import { parameters, result, source } from "../state";
import { BUILT_IN_TOURS } from "../tours/built-in";
import { unpackTour } from "../tours/model";
import { replaceWork } from "../work";
import { BLANK_EXPERIMENT, openWithTour } from "./experiment";

interface OpenOptions {
  /** Whether the user has already run it here. There is then no prompt, and no notice if the fingerprint matches. */
  isQuiet?: boolean;
  /** Called just before the experiment replaces the page's. */
  onOpen?: (experiment: Experiment) => void;
  /** The identity of the experiment's tour, if this page wrote the experiment. */
  tourId?: number;
}

const longRunPrompt = signal<{ text: string; run: () => void }>();
let stopReporting: (() => void) | undefined;
/** An experiment that is slow to read must not replace one that was opened later. */
const experimentReads = new RequestSequence();

/** Reports whether the run gave the recorded fingerprint. The notice is dismissed when a setting changes. */
function reportReplay(experiment: Experiment, isQuiet: boolean): void {
  let verdictNotice: typeof notice.value;
  stopReporting?.();
  stopReporting = effect(function (this: { dispose(): void }) {
    if (!isSameJob(experiment, { source: source.value, parameters: parameters.value })) {
      if (notice.peek() === verdictNotice) notice.value = undefined;
      this.dispose();
    } else if (isCurrent.value && result.value && !verdictNotice) {
      // Verification does not need the data, which may be large.
      const { matches, text } = verifyReplay(
        { ...experiment, source: BLANK_EXPERIMENT.source, tour: undefined },
        result.value.summary.fingerprint,
      );
      if (isQuiet && matches !== false) return;
      // An offer to return to the user's work stays beside the verdict.
      const offer = notice.peek()?.action && notice.peek();
      const verdictTone = matches ? "success" : "error";
      showNotice(offer ? `${text} ${offer.text}` : text, matches == null ? "info" : verdictTone, offer?.action);
      verdictNotice = notice.peek();
    }
  });
}

type ComponentNames = Record<"panel" | "control", string[]>;
let knownNames: ComponentNames = { panel: [], control: [] };

/** Registers the names of the panels and controls that an experiment may refer to. */
export function registerComponentNames(names: ComponentNames): void {
  knownNames = names;
}

/** Throws if a view refers to an unregistered component. The core validates every other value. */
function checkComponentNames({ view, tour }: Experiment): void {
  const checkName = (category: keyof ComponentNames, name: string | undefined) => {
    if (name != null && !knownNames[category].includes(name))
      throw new Error(`The experiment asks for an unknown ${category}, “${name}”.`);
  };
  for (const state of [{ view, controls: view.embed }, ...(tour?.views ?? [])]) {
    checkName("panel", state.view.panel);
    for (const name of state.controls ?? []) checkName("control", name);
  }
  const { name, index = 0 } = view.tour ?? {};
  if (name === undefined) return;
  const builtInTour = BUILT_IN_TOURS.find((other) => other.name === name);
  if (!builtInTour) throw new Error(`The experiment asks for an unknown tour, “${name}”.`);
  if (!builtInTour.views[index]) throw new Error(`The tour “${name}” has no view at the index ${index}.`);
}

/** Describes the first long run of `experiment` or of a view of its tour. A file is read only if `includesFiles`. */
async function findLongRun(experiment: Experiment, includesFiles: boolean): Promise<string | undefined> {
  const tourViews = experiment.tour ? unpackTour(experiment.tour, experiment.source).views : [];
  // The estimate reads a file, which must not block the main thread.
  const engine = new Engine();
  try {
    for (const [viewNumber, { source, parameters, view }] of [experiment, ...tourViews].entries()) {
      const state = { ...BLANK_EXPERIMENT, source, parameters, view };
      if ("file" in source && !includesFiles) continue;
      const warning = "file" in source ? await engine.call("describeLongRun", state) : describeLongRun(state);
      if (warning) return viewNumber ? `View ${viewNumber} of its tour is slow. ${warning}` : warning;
    }
    return undefined;
  } finally {
    engine.stop();
  }
}

/**
 * Opens the experiment that `load` returns. If `load` also returns a warning of a long run, it prompts the user first.
 */
async function tryOpenExperiment(
  load: () => Promise<[Experiment, string?]>,
  { isQuiet, onOpen, tourId }: OpenOptions,
): Promise<void> {
  const { isLatest } = experimentReads.startRequest();
  longRunPrompt.value = undefined;
  try {
    const [experiment, warning] = await load();
    if (!isLatest()) return;
    checkComponentNames(experiment);
    const run = () => {
      const open = () => openWithTour(experiment, tourId, onOpen);
      if (isQuiet) open();
      else replaceWork(open);
      reportReplay(experiment, isQuiet || experiment.view.embed != null || experiment.view.tour?.fullScreen === true);
    };
    if (warning && !isQuiet) longRunPrompt.value = { text: warning, run };
    else run();
  } catch (error) {
    if (!isLatest()) return;
    const fallbackNote = result.peek() ? LAST_RESULT_NOTE : "The opening example is shown instead.";
    notice.value = { text: `${getErrorMessage(error)} ${fallbackNote}`, tone: "error", error };
  }
}

export function openLink(link: string, options: OpenOptions): Promise<void> {
  return tryOpenExperiment(async () => {
    const experiment = readExperiment(new TextEncoder().encode(link));
    return [experiment, await findLongRun(experiment, true)];
  }, options);
}

export function openExperimentFile(bytes: Uint8Array, options: OpenOptions = {}): Promise<void> {
  return tryOpenExperiment(async () => {
    const experiment = await callInNewWorker("readExperiment", bytes);
    // Estimating the run time of a file would read it twice, and the user who selected it knows its size. A
    // tour's later views are not on screen, so they are always estimated.
    return [experiment, await findLongRun(experiment, experiment.tour !== undefined)];
  }, options);
}

/** Returns whether `bytes` start like a JSON object, which no table does. */
export function isExperimentFile(bytes: Uint8Array): boolean {
  return /^\s*\{\s*"/.test(new TextDecoder().decode(bytes.subarray(0, 100)));
}

export function LongRunDialog() {
  if (!longRunPrompt.value) return null;
  const { text, run } = longRunPrompt.value;
  const createHandler = (isConfirmed: boolean) => () => {
    longRunPrompt.value = undefined;
    if (isConfirmed) run();
    else showNotice("The experiment was not run.", "info", { label: "Run it", run });
  };
  return (
    <Dialog title="This experiment asks for a long run" onClose={createHandler(false)}>
      <p>{text} You can cancel it at any time.</p>
      <div class="row">
        <button class="primary" onClick={createHandler(true)}>
          Run it
        </button>
        <button onClick={createHandler(false)}>Not now</button>
      </div>
    </Dialog>
  );
}
