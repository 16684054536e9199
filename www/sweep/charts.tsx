// Draws a sweep as curves with their range, or as a heat map. Each cell is a button.
import type { Sweep, SweepAxis, SweepScore } from "#core";
import type { SVGAttributes } from "preact";
import { type Domain, computeDomain, buildLinePath, Plot } from "../charts";
import { getSetting } from "../settings/table";
import { getGroupColour, getThemeColour, getRampColour } from "../theme";
import { AMPLIFIED, listChoices, SCORES, getSettingTitle, formatSweepValue } from "./grid";
import type { CellSummary } from "./runs";

interface ChartProps {
  sweep: Sweep;
  summaries: CellSummary[];
  /** The hovered or focused cell. */
  activeCell?: CellSummary;
  /** The cell whose result the canvas displays. */
  displayedCell?: CellSummary;
  getButtonProps: (cell: CellSummary) => SVGAttributes<SVGGElement>;
  /** Returns only the pointer handlers of `getButtonProps`. */
  getPointerProps: (cell: CellSummary) => SVGAttributes<SVGGElement>;
}

const DASHED = "5 4";
const DOTTED = "2 3";

/** Returns a style for each value of the `by` axis. A value that disables a stage is grey and dashed. */
export function getCurveStyles({ by }: Sweep): { name: string; colour: string; dashes?: string }[] {
  const grey = getThemeColour("original");
  const inferredColour = getThemeColour("inferred");
  if (!by) return [{ name: "", colour: inferredColour }];
  const isOff = (value: unknown) => value === "none" || value === "off" || value === false;
  const choices = (listChoices(by.name) ?? []).filter((choice) => !isOff(choice));
  const colours = [inferredColour, ...[3, 1, 4, 0, 2, 6].map(getGroupColour)];
  return by.values.map((value, row) => {
    const name = formatSweepValue(by.name, value);
    if (isOff(value)) return { name, colour: grey, dashes: DASHED };
    if (by.name === "method" && value === AMPLIFIED) return { name, colour: getGroupColour(2), dashes: DOTTED };
    if (typeof value !== "number") return { name, colour: colours[choices.indexOf(value)] ?? grey };
    return { name, colour: getRampColour(0.15 + (0.85 * row) / Math.max(1, by.values.length - 1)) };
  });
}

export function describeSweep({ x, by, score }: Sweep): string {
  const getAxisLabel = ({ name }: SweepAxis) => getSetting(name).label.toLowerCase();
  return `${SCORES[score].label} by ${getAxisLabel(x)}${by ? ` and ${getAxisLabel(by)}` : ""}`;
}

export function CurveChart({
  sweep,
  summaries,
  activeCell,
  displayedCell,
  getButtonProps,
  getPointerProps,
}: ChartProps) {
  const { x, score } = sweep;
  const xValues = x.values as number[];
  const log = Math.min(...xValues) > 0 && Math.max(...xValues) > 30 * Math.min(...xValues);
  const [low, high] = computeDomain([0, ...summaries.flatMap((cell) => [cell.low, cell.high])], { margin: 0.04 });
  // A fixed domain keeps the curves from moving as results arrive.
  const minQuality = Math.min(0.5, ...summaries.flatMap((cell) => cell.values));
  const fixedDomains: Partial<Record<SweepScore, Domain>> = {
    ari: [-0.04, 1.04],
    nearestAri: [-0.04, 1.04],
    commute: [Math.floor(10 * minQuality) / 10 - 0.02, 1.02],
  };
  const domain = fixedDomains[score] ?? [Math.max(low, 0), high];
  const backgroundColour = getThemeColour("paper");
  const textColour = getThemeColour("text");
  const getBandOpacity = (row: number) => {
    if (!activeCell) return 0.11;
    return activeCell.row === row ? 0.26 : 0.04;
  };
  // The first curve is drawn last, so that it is on top.
  const curves = getCurveStyles(sweep)
    .map((curve, row) => ({ ...curve, row, cells: summaries.filter((cell) => cell.row === row && cell.values.length) }))
    .reverse();
  return (
    <Plot
      description={describeSweep(sweep)}
      x={{
        label: getSettingTitle(x.name),
        domain: computeDomain(xValues, { log, margin: 0.03 }),
        log,
        format: (value) => formatSweepValue(x.name, value),
      }}
      y={{ label: SCORES[score].label, domain }}
      height={290}
      interactive
    >
      {(toX, toY) => {
        const getPosition = (cell: CellSummary, value = cell.mean): [number, number] => [
          toX(xValues[cell.column] ?? 0),
          toY(Math.max(value, domain[0])),
        ];
        const buildBandPath = (cells: CellSummary[]) =>
          buildLinePath([
            ...cells.map((cell) => getPosition(cell, cell.high)),
            ...cells.map((cell) => getPosition(cell, cell.low)).reverse(),
          ]);
        return (
          <>
            {curves.map(({ row, colour, cells }) => (
              <path key={row} class="spread" d={buildBandPath(cells)} fill={colour} opacity={getBandOpacity(row)} />
            ))}
            {/* Enlarged hit areas come before all dots, so that none of them covers a neighbouring dot. */}
            {curves
              .flatMap(({ cells }) => cells)
              .map((cell) => (
                <g
                  key={`${cell.column} ${cell.row}`}
                  class="hit-area"
                  transform={`translate(${getPosition(cell).join(" ")})`}
                  {...getPointerProps(cell)}
                >
                  <circle r="10" opacity="0" />
                </g>
              ))}
            {curves.map(({ row, colour, dashes, cells }) => (
              <g key={row} class="curve" opacity={activeCell && activeCell.row !== row ? 0.4 : 1}>
                <path
                  d={buildLinePath(cells.map((cell) => getPosition(cell)))}
                  fill="none"
                  stroke={colour}
                  stroke-width={row ? 1.8 : 2.6}
                  stroke-dasharray={dashes}
                  stroke-linejoin="round"
                />
                {cells.map((cell) => (
                  <g
                    key={cell.column}
                    transform={`translate(${getPosition(cell).join(" ")})`}
                    {...getButtonProps(cell)}
                  >
                    <circle class="dot" r="3.4" fill={colour} stroke={backgroundColour} />
                    {cell === activeCell && <circle r="5" fill={colour} stroke={backgroundColour} />}
                    {cell === displayedCell && <circle r="7.5" fill="none" stroke={textColour} stroke-width="1.5" />}
                  </g>
                ))}
              </g>
            ))}
          </>
        );
      }}
    </Plot>
  );
}

/** Computes the minimum and maximum of the cells' means, which are the ends of a heat map's colour ramp. */
export function computeMeanRange(summaries: CellSummary[]): Domain {
  const means = summaries.filter((cell) => cell.values.length).map((cell) => cell.mean);
  return means.length ? [Math.min(...means), Math.max(...means)] : [0, 1];
}

/** Returns black or white, whichever has the higher contrast with `colour`, given as `#rrggbb`. */
function getContrastColour(colour: string): string {
  const [red = 0, green = 0, blue = 0] = [1, 3, 5].map(
    (offset) => (parseInt(colour.slice(offset, offset + 2), 16) / 255) ** 2.2,
  );
  return 0.2126 * red + 0.7152 * green + 0.0722 * blue > 0.18 ? "#000" : "#fff";
}

export function HeatMapChart({
  sweep,
  summaries,
  activeCell,
  displayedCell,
  getButtonProps,
  by,
}: ChartProps & { by: SweepAxis }) {
  const [low, high] = computeMeanRange(summaries);
  const createCategoricalAxis = ({ name, values }: SweepAxis) => ({
    label: getSettingTitle(name),
    ticks: values.map((_, index) => index),
    format: (index: number) => formatSweepValue(name, values[index] ?? ""),
  });
  const columnCount = sweep.x.values.length;
  const rowCount = by.values.length;
  const backgroundColour = getThemeColour("paper");
  const textColour = getThemeColour("text");
  const grey = getThemeColour("original");
  return (
    <Plot
      description={describeSweep(sweep)}
      x={{ ...createCategoricalAxis(sweep.x), domain: [-0.5, columnCount - 0.5] }}
      y={{ ...createCategoricalAxis(by), domain: [rowCount - 0.5, -0.5] }}
      height={62 + rowCount * Math.min(52, 280 / rowCount)}
      interactive
    >
      {(toX, toY) => {
        const width = toX(1) - toX(0);
        const height = toY(1) - toY(0);
        const getCellRect = (inset: number) => ({
          x: inset - width / 2,
          y: inset - height / 2,
          width: Math.max(0, width - 2 * inset),
          height: height - 2 * inset,
        });
        return summaries.map((cell) => {
          const fraction = high > low ? (cell.mean - low) / (high - low) : 1;
          const colour = cell.values.length ? getRampColour(fraction) : "";
          const placeholder = cell.error ? "×" : "";
          const cellText = colour ? SCORES[sweep.score].format(cell.mean) : placeholder;
          const opacity = cell === activeCell ? 0.85 : 1;
          return (
            <g
              key={`${cell.column} ${cell.row}`}
              transform={`translate(${toX(cell.column)} ${toY(cell.row)})`}
              {...getButtonProps(cell)}
            >
              <rect {...getCellRect(0)} fill={backgroundColour} />
              <rect {...getCellRect(1)} rx="3" fill={colour || grey} opacity={colour ? opacity : 0.14} />
              {cell === displayedCell && (
                <rect {...getCellRect(3.5)} rx="2" fill="none" stroke={getContrastColour(colour)} stroke-width="1.5" />
              )}
              {6.6 * cellText.length < width - 3 && (
                <text
                  y="4"
                  text-anchor="middle"
                  font-size="11.5"
                  fill={colour ? getContrastColour(colour) : textColour}
                >
                  {cellText}
                </text>
              )}
            </g>
          );
        });
      }}
    </Plot>
  );
}
