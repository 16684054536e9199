// The legend below a pane.
import type { Glyph, Layer, Legend, LegendEntry, SceneMetadata } from "#core";
import { useFocusReturn } from "../controls";
import { ColouringSelect } from "../explore/colour";
import { formatCount } from "../format";
import { setView } from "../state";
import { palette } from "../theme";
import { areEdgesHidden, showEdges, toggleLayer } from "./layers";
import { column, displayedGroupColouring, hiddenLayers, highlightGroup } from "./panes";

const GLYPH_PATHS: Record<Glyph, string> = {
  line: "M0 5.8h18v2.4H0z",
  dashed: "M0 6h4v2H0zm7 0h4v2H7zm7 0h4v2h-4z",
  dot: "M4.5 7a4.5 4.5 0 1 0 9 0 4.5 4.5 0 1 0-9 0",
  square: "M5 3h8v8H5z",
  triangle: "M9 2l5.5 9.5h-11z",
  diamond: "M9 1.5L14.5 7 9 12.5 3.5 7z",
  ring: "M4 7a5 5 0 1 0 10 0A5 5 0 1 0 4 7m1.6 0a3.4 3.4 0 1 1 6.8 0 3.4 3.4 0 1 1-6.8 0",
  cross: "M5.5 2.5L9 6l3.5-3.5 1 1L10 7l3.5 3.5-1 1L9 8l-3.5 3.5-1-1L8 7 4.5 3.5z",
};

/** The layers whose lines are thinner or thicker than the others. */
const LAYER_PATHS: Partial<Record<Layer, string>> = { original: "M0 6.3h18v1.4H0z", seeds: "M0 5h18v4H0z" };

function LegendItem({ name, colourIndex, glyph, count, detail, layer, group }: LegendEntry) {
  const content = (
    <>
      <svg viewBox="0 0 18 14" aria-hidden="true">
        <path d={(layer && LAYER_PATHS[layer]) ?? GLYPH_PATHS[glyph]} fill={palette.value[colourIndex]} />
      </svg>
      <span class="name">{name}</span>{" "}
      {count !== undefined && (
        <span class="amount">
          (<span class="count">{formatCount(count)}</span>)
        </span>
      )}
    </>
  );
  if (group) {
    const [groupIndex, isHighlighted] = group;
    const toggleGroup = () =>
      isHighlighted
        ? setView({ marked: undefined })
        : highlightGroup(displayedGroupColouring.peek() ?? "cluster", column.peek(), groupIndex);
    return (
      <button
        class="key group"
        aria-pressed={isHighlighted}
        title={isHighlighted ? "Show all" : "Single out"}
        onClick={toggleGroup}
      >
        {content}
      </button>
    );
  }
  if (!layer) return <span class="key">{content}</span>;
  const isVisible = !hiddenLayers.value.includes(layer);
  return (
    <button
      class="key"
      data-layer={layer}
      aria-pressed={isVisible}
      title={`${isVisible ? "Hide" : "Show"}${detail ? `: ${detail}` : ""}`}
      onClick={() => toggleLayer(layer)}
    >
      {content}
    </button>
  );
}

function OtherGroupSelect({ groups }: { groups: Legend["otherGroups"] }) {
  const highlightSelected = ({ currentTarget }: { currentTarget: HTMLSelectElement }) => {
    highlightGroup(displayedGroupColouring.peek() ?? "cluster", column.peek(), Number(currentTarget.value));
    currentTarget.value = "";
  };
  return (
    <select class="colour-choice" aria-label="Single out another group" onChange={highlightSelected}>
      <option value="" hidden>
        More
      </option>
      {groups.map(([group, name]) => (
        <option key={group} value={group}>
          {name}
        </option>
      ))}
    </select>
  );
}

function ShowEdgesButton() {
  return (
    <button ref={useFocusReturn<HTMLButtonElement>()} class="show-edges" onClick={showEdges}>
      Show the edges
    </button>
  );
}

interface PaneLegendProps {
  metadata?: SceneMetadata;
  /** Whether the legend includes the selector for the colouring. */
  hasColouringSelect: boolean;
  /** Whether the groups are the current result's, and so can be highlighted. */
  canHighlight: boolean;
}

/** Lists the marks with their counts. A layer's entry toggles its visibility, and a group's entry highlights it. */
export function PaneLegend({ metadata, hasColouringSelect, canHighlight }: PaneLegendProps) {
  if (!metadata) return <div class="legend" />;
  const { legend, closeUpCamera } = metadata;
  const isCollapsed = areEdgesHidden.value && legend.edges.length > 0 && !legend.edges.some((key) => key.isVisible);
  return (
    <div class="legend" role="group" aria-label="Legend">
      <div class="keys">
        {isCollapsed ? <ShowEdgesButton /> : legend.edges.map((entry) => <LegendItem key={entry.name} {...entry} />)}
      </div>
      <div class="keys">
        {hasColouringSelect && <ColouringSelect />}
        {legend.points.map((entry, index) => (
          <LegendItem key={index} {...entry} group={canHighlight ? entry.group : undefined} />
        ))}
        {canHighlight && legend.otherGroups.length > 0 && <OtherGroupSelect groups={legend.otherGroups} />}
        {legend.ramps.map(({ title, minText, maxText }) => (
          <span key={title} class="key">
            {title}: <span class="count">{minText}</span> <span class="ramp" role="img" aria-label="to" />{" "}
            <span class="count">{maxText}</span>
          </span>
        ))}
      </div>
      {legend.notes.length > 0 && (
        <p class="hint">
          {legend.notes.join(" ")}{" "}
          {closeUpCamera && (
            <button class="link" onClick={() => setView({ camera: closeUpCamera })}>
              Zoom to them
            </button>
          )}
        </p>
      )}
    </div>
  );
}
