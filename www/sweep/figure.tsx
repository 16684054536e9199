// A sweep's chart with its legend, a caption that describes the active cell, and its pointer and keyboard handlers.
import type { Sweep } from "#core";
import { batch } from "@preact/signals";
import type { Ref, TargetedKeyboardEvent } from "preact";
import { useState } from "preact/hooks";
import { ChartLegend, RampLegend } from "../charts";
import { formatScore } from "../format";
import { getSetting } from "../settings/table";
import { setView, showNotice, generated, parameters, result, setGenerated } from "../state";
import { CurveChart, getCurveStyles, HeatMapChart, computeMeanRange } from "./charts";
import { listAxes, SCORES, formatSweepValue } from "./grid";
import { getCachedRun, getJobKey, type CellSummary } from "./runs";

const ARROW_KEY_OFFSETS: Record<string, [columnOffset: number, rowOffset: number]> = {
  ArrowLeft: [-1, 0],
  ArrowRight: [1, 0],
  ArrowUp: [0, -1],
  ArrowDown: [0, 1],
};

const getCellId = ({ column, row }: { column: number; row: number }) => `${column} ${row}`;

/** Opens a cell's job as the experiment. The current random seed is retained if the sweep used it. */
function openCell({ jobs }: CellSummary): void {
  const job = jobs[(generated.peek()?.seed ?? 1) - 1] ?? jobs[0];
  if (!job) return;
  batch(() => {
    if ("generated" in job.source) setGenerated(job.source.generated);
    parameters.value = job.parameters;
    if (!job.isAmplified) return;
    setView({ distance: "amplified" });
    const score = getCachedRun(job, "commute")?.scores.commute;
    const opening = score === undefined ? "" : `The amplified distance scores ${formatScore(score)} on this graph. `;
    showNotice(`${opening}The large figures are those of plain commute time.`);
  });
}

function describeCell(sweep: Sweep, { settings, values, mean, low, high, error }: CellSummary): string {
  const settingTexts = listAxes(sweep).map(({ name }) => {
    const { label, symbol, options } = getSetting(name);
    const valueText = formatSweepValue(name, settings[name] ?? "");
    return options ? valueText : `${symbol ?? label} = ${valueText}`;
  });
  const { format } = SCORES[sweep.score];
  const rangeText = values.length > 1 ? ` (${format(low)} to ${format(high)} over ${values.length} seeds)` : "";
  return `${settingTexts.reverse().join(", ")}: ${values.length ? format(mean) + rangeText : (error ?? "not run yet")}`;
}

export function SweepFigure({
  sweep,
  summaries,
  figureRef,
}: {
  sweep: Sweep;
  summaries: CellSummary[];
  figureRef: Ref<HTMLElement>;
}) {
  const [activeId, setActiveId] = useState<string>();
  const activeCell = summaries.find((cell) => getCellId(cell) === activeId);
  const displayedKey = result.value && getJobKey(result.value);
  const displayedCell = summaries.find(({ jobs }) => jobs.some((job) => getJobKey(job) === displayedKey));
  const heatMapBy = sweep.heatMap ? sweep.by : undefined;
  // One cell is in the tab order, and the arrow keys move the focus to the others.
  const tabStop = [activeCell, displayedCell, ...summaries].find((cell) => cell && (heatMapBy || cell.values.length));

  function handleKeyDown(event: TargetedKeyboardEvent<SVGGElement>, cell: CellSummary) {
    const [columnOffset, rowOffset] = ARROW_KEY_OFFSETS[event.key] ?? [0, 0];
    if (event.key === "Enter" || event.key === " ") openCell(cell);
    else if (columnOffset === 0 && rowOffset === 0) return;
    event.preventDefault();
    const nextSelector = `[data-cell="${getCellId({ column: cell.column + columnOffset, row: cell.row + rowOffset })}"]`;
    event.currentTarget.ownerSVGElement?.querySelector<SVGGElement>(nextSelector)?.focus();
  }

  const getPointerProps = (cell: CellSummary) => ({
    onClick: () => openCell(cell),
    onPointerEnter: () => setActiveId(getCellId(cell)),
    onPointerLeave: () => setActiveId(undefined),
  });
  const getButtonProps = (cell: CellSummary) => ({
    ...getPointerProps(cell),
    role: "button" as const,
    tabindex: cell === tabStop ? 0 : -1,
    "aria-label": describeCell(sweep, cell),
    "aria-current": cell === displayedCell,
    "data-cell": getCellId(cell),
    onKeyDown: (event: TargetedKeyboardEvent<SVGGElement>) => handleKeyDown(event, cell),
    onFocus: () => setActiveId(getCellId(cell)),
    onBlur: () => setActiveId(undefined),
  });
  const chartProps = { sweep, summaries, activeCell, displayedCell, getButtonProps, getPointerProps };
  const { label, format } = SCORES[sweep.score];
  const [low, high] = computeMeanRange(summaries);
  const seedCount = summaries[0]?.jobs.length ?? 1;
  const seedNote = seedCount < 2 ? "" : `Means of ${seedCount} seeds${heatMapBy ? "" : ", with their range"}. `;
  return (
    <figure ref={figureRef} class="sweep-figure">
      {heatMapBy ? <HeatMapChart {...chartProps} by={heatMapBy} /> : <CurveChart {...chartProps} />}
      {heatMapBy ? (
        <RampLegend low={`${label} ${format(low)}`} high={format(high)} />
      ) : (
        sweep.by && <ChartLegend entries={getCurveStyles(sweep)} />
      )}
      <figcaption class={activeCell ? "pointed" : undefined}>
        {activeCell
          ? describeCell(sweep, activeCell)
          : `${seedNote}Click a ${heatMapBy ? "cell" : "point"} to open its experiment.`}
      </figcaption>
    </figure>
  );
}
