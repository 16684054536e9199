// Guards what the user has named, labelled or drawn, when other data is opened or the page is closed.
import type { Names } from "#core";
import { getSourceFileName, names, openExperiment, parameters, showNotice, source, view } from "./state";
import { isInOwnTour } from "./tours/own";

/** The versions of the names that the user has edited here, as opposed to those of an example or a link. */
export const editedNames = new WeakSet<Names>();
/** The versions of the names that have been saved to a file. */
export const savedNames = new WeakSet<Names>();

/** Names the user's work in the current experiment, if there is any. */
function describeWork(): string | undefined {
  const data = source.peek();
  const currentNames = names.peek();
  if (currentNames && editedNames.has(currentNames)) return "Your names and labels";
  if ("generated" in data && (data.generated.added?.length || data.generated.erased?.length))
    return "The points that you drew or erased";
  return "drawn" in data && !view.peek().tour ? "The edges that you drew" : undefined;
}

/** Like `openExperiment`, but offers a return to the user's work that it replaces. */
export function openOtherExperiment(experiment: Parameters<typeof openExperiment>[0]): void {
  replaceWork(() => openExperiment(experiment));
}

/** Calls `open`, which replaces the experiment, and then offers a return to the user's work if there was any. */
export function replaceWork(open: () => void): void {
  const previous = { source: source.peek(), parameters: parameters.peek(), view: view.peek() };
  // A tour of the user's holds its views itself.
  const work = isInOwnTour.peek() ? undefined : describeWork();
  open();
  if (!work) return;
  const action = { label: "Go back to them", run: () => openOtherExperiment(previous) };
  showNotice(`${work} belong to what was open before.`, "info", action);
}

/** Asks before the page closes with names on a user's file, which the URL does not hold. */
export function guardUnsavedNames(event: BeforeUnloadEvent): void {
  const current = names.peek();
  const isUnsaved = current && editedNames.has(current) && !savedNames.has(current);
  if (isUnsaved && getSourceFileName(source.peek()) !== undefined) event.preventDefault();
}
