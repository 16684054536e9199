// Synchronises the URL and the page in both directions. A user's file never enters the URL or the stored history.
import type { Experiment } from "#core";
import { effect } from "@preact/signals";
import { isCurrent, isSameJob, showNotice, result } from "../state";
import { isDeepEqual, listFileNames, unpackTour } from "../tours/model";
import { exportedTours, isInOwnTour, type OwnTour, ownTour, ownTours } from "../tours/own";
import { getBaseUrl, getCurrentState, createLink, openWithTour, withTour } from "./experiment";
import { openExperimentFile, openLink } from "./opening";
import { readSavedExperiment } from "./saving";

/** The minimum interval between two writes to the history. Browsers reject more than about ten a second. */
const MIN_WRITE_INTERVAL_MS = 120;
/** Changes to one setting share a history entry if they belong to one drag, or are at most this far apart. */
const MERGE_WINDOW_MS = 1000;
/** The maximum total size of the earlier files that are cached in memory for Back to return to. */
const MAX_UPLOAD_BYTES = 200e6;

/**
 * The state of a history entry that this page wrote. An entry for a file has a `key` into `uploadCache`. `tourId` lets
 * Back keep the later edits of the entry's tour.
 */
type HistoryState = { key?: number; tourId?: number } | null;

/** The experiments on the user's files, least recently used first. */
const uploadCache = new Map<number, Experiment>();
/** The experiment of the current history entry. */
let entryExperiment: Experiment;
/** The user's tour at the current history entry, and the one that its URL holds. */
let entryTour: OwnTour | undefined;
let linkedTour: OwnTour | undefined;
/** The experiment of an entry that was just read. The entry is not rewritten until the user changes something. */
let unmodifiedExperiment: Experiment | undefined;
/** Whether the next write pushes a new entry instead of replacing the current one. */
let isNewEntry = false;
let lastChange = { settings: "", time: 0, dragId: 0 };
/** The timestamp of the current pointer press, which identifies a drag. It is 0 between presses. */
let dragId = 0;
let lastWriteTime = -Infinity;
let writeTimer: ReturnType<typeof setTimeout> | undefined;

/** Lists the settings in which two experiments differ, joined by commas. The user's names and labels count as one. */
function listChangedSettings(first: Experiment, second: Experiment): string {
  const collectSettings = ({ source, parameters, view }: Experiment): Record<string, unknown> => ({
    names: view.names,
    ...("generated" in source ? source.generated : { source }),
    ...parameters,
  });
  const firstSettings = collectSettings(first);
  const secondSettings = collectSettings(second);
  // An edit replaces both lists of edited points, so lists are compared by value.
  const isSame = (name: string) =>
    firstSettings[name] === secondSettings[name] ||
    (Array.isArray(secondSettings[name]) && String(firstSettings[name]) === String(secondSettings[name]));
  return Object.keys(secondSettings)
    .filter((name) => !isSame(name))
    .join();
}

/**
 * Caches an experiment on a file, and evicts the oldest files beyond `MAX_UPLOAD_BYTES`. The newest is never evicted.
 */
function cacheUpload(key: number, experiment: Experiment): void {
  uploadCache.delete(key);
  uploadCache.set(key, experiment);
  const retainedFiles = new Set<Uint8Array | string>();
  let totalBytes = 0;
  for (const [olderKey, { source }] of [...uploadCache].reverse()) {
    if (!("file" in source) || retainedFiles.has(source.file.bytes)) continue;
    totalBytes += source.file.bytes.length;
    if (retainedFiles.size > 0 && totalBytes > MAX_UPLOAD_BYTES) uploadCache.delete(olderKey);
    else retainedFiles.add(source.file.bytes);
  }
}

function cancelWrite(): void {
  clearTimeout(writeTimer);
  writeTimer = undefined;
}

/** Returns the entry's link, unless it would contain a user's file or exceed the size limit. */
function tryCreateEntryLink(tour: OwnTour | undefined): string | undefined {
  if (listFileNames([entryExperiment, ...(tour?.views ?? [])]).length > 0) return undefined;
  try {
    return createLink(withTour(entryExperiment, tour));
  } catch {
    return undefined;
  }
}

function writeEntry(): void {
  const method = isNewEntry ? "pushState" : "replaceState";
  cancelWrite();
  lastWriteTime = performance.now();
  isNewEntry = false;
  const tourId = entryTour?.id;
  const fullLink = tryCreateEntryLink(entryTour);
  linkedTour = fullLink ? entryTour : undefined;
  if (fullLink) return history[method]({ tourId }, "", fullLink);
  const linkWithoutTour = entryTour && !isInOwnTour.peek() && tryCreateEntryLink(undefined);
  if (linkWithoutTour) return history[method]({}, "", linkWithoutTour);

  const oldKey = method === "replaceState" ? (history.state as HistoryState)?.key : undefined;
  const key = oldKey ?? Math.random();
  cacheUpload(key, withTour(entryExperiment, isInOwnTour.peek() ? entryTour : undefined));
  // The URL of a link that contains its data is retained while only the view changes.
  history[method]({ key, tourId }, "", method === "pushState" ? getBaseUrl() : undefined);
}

/** Returns whether a change of `settings` at `time` merges with the last one. Files and names never merge. */
function continuesLastChange(settings: string, time: number): boolean {
  if (settings !== lastChange.settings || settings === "source" || settings === "names") return false;
  return dragId ? dragId === lastChange.dragId : !lastChange.dragId && time - lastChange.time < MERGE_WINDOW_MS;
}

/** Schedules a write. A change of a setting gets a new entry, and a change of the view replaces the current one. */
function scheduleWrite(experiment: Experiment): void {
  const settings = listChangedSettings(entryExperiment, experiment);
  if (settings) {
    const time = performance.now();
    if (!continuesLastChange(settings, time)) isNewEntry = true;
    lastChange = { settings, time, dragId };
  }
  entryExperiment = experiment;
  entryTour = ownTour.peek();
  cancelWrite();
  // A fast run completes within the delay, so the first link written has its fingerprint. A drag keeps postponing the
  // write, which spares its frames the browser's work.
  const delayMs = isCurrent.peek() ? lastWriteTime + MIN_WRITE_INTERVAL_MS - performance.now() : MIN_WRITE_INTERVAL_MS;
  if (delayMs > 0) writeTimer = setTimeout(writeEntry, delayMs);
  else writeEntry();
}

/** Opens the experiment of the current entry. */
async function openCurrentEntry(isQuiet: boolean): Promise<void> {
  cancelWrite();
  isNewEntry = false;
  lastChange.settings = "";
  const url = location.href;
  const onOpen = (experiment: Experiment) => {
    // The user may confirm a long run after navigating to another entry.
    if (location.href !== url) return;
    entryExperiment = unmodifiedExperiment = experiment;
    // An entry that lacks the latest edits of the user's tour is rewritten.
    const tour = ownTour.peek();
    const entryContent = experiment.tour && unpackTour(experiment.tour, experiment.source);
    entryTour = isDeepEqual(entryContent, { title: tour?.title, views: tour?.views }) ? tour : undefined;
    linkedTour = location.hash ? entryTour : undefined;
  };
  const { key, tourId } = (history.state as HistoryState) ?? {};
  const upload = key && uploadCache.get(key);
  if (upload) return openWithTour(upload, tourId, onOpen);
  const saved = location.hash ? undefined : readSavedExperiment();
  if (!location.hash && !saved && !key) return;
  // If the link fails to open, it stays in the address bar for the user to see.
  unmodifiedExperiment = getCurrentState();
  if (location.hash) await openLink(location.hash, { isQuiet, onOpen, tourId });
  else if (saved) await openExperimentFile(saved, { isQuiet, onOpen, tourId });
  else showNotice("A file was open here. Files are not stored, so open it again to go on.");
}

/** Asks before the page closes with a tour that exists only in its memory. */
function guardUnsavedTours(event: BeforeUnloadEvent): void {
  const isUnsaved = (tour: OwnTour) => tour.views.length > 0 && tour !== linkedTour && !exportedTours.has(tour);
  if (ownTours.peek().some(isUnsaved)) event.preventDefault();
}

/** Opens the experiment in the URL, and then keeps the URL and the page synchronised. */
export async function syncWithHistory(): Promise<void> {
  entryExperiment = getCurrentState();
  await openCurrentEntry(false);
  addEventListener("beforeunload", guardUnsavedTours);
  addEventListener("popstate", () => void openCurrentEntry(history.state !== null));
  addEventListener("pointerdown", ({ timeStamp }) => (dragId = timeStamp), true);
  for (const eventType of ["pointerup", "pointercancel"]) addEventListener(eventType, () => (dragId = 0), true);
  effect(() => {
    const experiment = getCurrentState();
    if (
      ownTour.value === entryTour &&
      isSameJob(experiment, unmodifiedExperiment) &&
      isDeepEqual(experiment.view, unmodifiedExperiment?.view)
    )
      return;
    // An iframe shares its history with the parent page, so an embedded page writes none.
    if (experiment.view.embed) return;
    // A file gets an entry only once it has given a result.
    if ("file" in experiment.source && experiment.source !== result.value?.source) return;
    unmodifiedExperiment = undefined;
    scheduleWrite(experiment);
  });
}
