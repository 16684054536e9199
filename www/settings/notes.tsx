// What was read: one line, which unfolds to the notes on how the data was prepared.
import { formatCount } from "../format";
import { result } from "../state";
import { DATA_CREDITS } from "./credits";

/** The core's note on the default metric, which is omitted for generated points because it is obvious there. */
const EUCLIDEAN_NOTE = "Rows were compared by straight-line distance.";

export function DataNotes() {
  if (!result.value) return null;
  const { summary, dims, source } = result.value;
  const notes = summary.notes.filter((note) => !("generated" in source) || note !== EUCLIDEAN_NOTE);
  if ("generated" in source && notes.length === 0) return null;
  const pointCount = formatCount(summary.points);
  const sizeText = dims
    ? `${pointCount} rows, ${formatCount(dims)} ${dims === 1 ? "feature" : "features"}`
    : `${pointCount} vertices, ${formatCount(summary.before.edges)} edges`;
  const credit = "builtIn" in source && DATA_CREDITS[source.builtIn];
  if (notes.length === 0 && !credit) return <p class="hint">{sizeText}</p>;
  return (
    <details class="data-notes">
      <summary>{sizeText}</summary>
      <p class="hint notes">
        {notes.join(" ")} {credit}
      </p>
    </details>
  );
}
