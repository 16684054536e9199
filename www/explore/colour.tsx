// The selection of the points' colours. Panels use a group's colour only while the canvas is coloured by such groups.
import type { Colouring } from "#core";
import { overlays } from "../stage/overlay";
import { step, colouring, column, selection, displayedGroupColouring } from "../stage/panes";
import { result, setView } from "../state";
import { getGroupColour } from "../theme";
import { isPropagatingLabels } from "./names";
import "./explore.css";

/** The maximum number of columns to offer, since a longer list would slow the page. */
const MAX_COLUMNS = 2000;
const SHAPES = ["dot", "triangle", "square"];

/** Returns the colour of `group`, a cluster, class or label, if the canvas is coloured by groups of that `kind`. */
export function getVisibleGroupColour(kind: Colouring, group: number): string | undefined {
  return displayedGroupColouring.value === kind ? getGroupColour(getStyleIndex(kind, group)) : undefined;
}

/** Returns the index of a group's colour and shape. It stays the same when the clusters are renumbered. */
function getStyleIndex(kind: Colouring, group: number): number {
  return (kind === "cluster" ? result.value?.clusterGroups[group] : undefined) ?? group;
}

/** The mark of `group`, if the canvas is coloured by groups of that `kind`. */
export function Swatch({ kind, group }: { kind: Colouring; group: number }) {
  const background = getVisibleGroupColour(kind, group);
  const shape = SHAPES[Math.floor(getStyleIndex(kind, group) / 10) % SHAPES.length];
  return background ? <i class="swatch" data-shape={shape} style={{ background }} /> : null;
}

export function setColouring(colouring: Colouring, column?: string): void {
  // The distances from a selected point would override these two colourings, so the selection is cleared.
  const isOverridden = selection.peek()?.kind === "point" && (colouring === "cluster" || colouring === "label");
  const needsResult = step.peek() === "balance" || colouring === "cluster";
  setView({ colouring, column, ...(isOverridden && { selection: undefined }), ...(needsResult && { step: "result" }) });
}

export function ColouringSelect() {
  const { classCount = 0, columnNames = [] } = result.value ?? {};
  const options: [Colouring, string, boolean][] = [
    ["cluster", "Cluster", true],
    ["firmness", "Firmness", true],
    ["label", "Label", classCount > 0],
    ["predicted", "Predicted", isPropagatingLabels.value],
    ["confidence", "Confidence", isPropagatingLabels.value],
  ];
  const isColouringAvailable = options.some(([name, , isAvailable]) => isAvailable && name === colouring.value);
  const columnIndex = colouring.value === "column" ? columnNames.indexOf(column.value ?? "") : -1;
  const isByDistance = selection.value && Boolean(overlays.value?.current?.values?.length);
  let selectedValue: string | number = isColouringAvailable ? colouring.value : "cluster";
  if (columnIndex >= 0) selectedValue = columnIndex;
  // A panel's overlay and the balance step have colours of their own, and only the result has clusters.
  const isOverridden =
    Boolean(overlays.value?.current?.values?.length) ||
    step.value === "balance" ||
    (selectedValue === "cluster" && step.value !== "result");
  if (isOverridden) selectedValue = "overridden";
  // The value of a column's option is its index.
  const selectValue = (value: string) =>
    /^\d/.test(value) ? setColouring("column", columnNames[Number(value)]) : setColouring(value as Colouring);
  return (
    <select
      class="colour-choice"
      aria-label="Colour by"
      title="Colour by"
      value={selectedValue}
      onChange={(event) => selectValue(event.currentTarget.value)}
    >
      <optgroup label="Colour by">
        {isOverridden && <option value="overridden">{isByDistance ? "Distance" : "Colour by"}</option>}
        {options.map(([name, label, isAvailable]) => isAvailable && <option value={name}>{label}</option>)}
      </optgroup>
      {columnNames.length > 0 && (
        <optgroup label="A column">
          {columnNames.slice(0, MAX_COLUMNS).map((name, index) => (
            <option value={index}>{name}</option>
          ))}
        </optgroup>
      )}
    </select>
  );
}
