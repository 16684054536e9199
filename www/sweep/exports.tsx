// Exports a sweep as CSV or SVG. The files contain none of the user's text, so the CSV needs no quoting.
import type { Sweep, SweepScore } from "#core";
import { render } from "preact";
import { downloadFile } from "../controls";
import { getRampColour } from "../theme";
import { getCurveStyles, describeSweep, computeMeanRange } from "./charts";
import { listAxes, type SweepCell, SCORES } from "./grid";
import { getCachedRun, type CellSummary } from "./runs";

/** Downloads a CSV file with a row for each completed run, and every score. A failed run has empty cells. */
export function saveCsv(sweep: Sweep, cells: SweepCell[]): void {
  const names = listAxes(sweep).map(({ name }) => name);
  const scores = Object.keys(SCORES) as SweepScore[];
  const rows = cells.flatMap(({ settings, jobs }) =>
    jobs.flatMap((job) => {
      const run = getCachedRun(job, sweep.score);
      const seed = "generated" in job.source ? job.source.generated.seed : "";
      const scoreValues = scores.map((score) => run?.scores[score]);
      return run ? [[...names.map((name) => settings[name]), seed, ...scoreValues, run.fingerprint]] : [];
    }),
  );
  // The score `components` counts the graph's.
  const header = [
    ...names.map((name) => (name === "components" ? "principalComponents" : name)),
    "seed",
    ...scores,
    "fingerprint",
  ];
  downloadFile("sweep.csv", [header, ...rows].map((row) => `${row.join()}\n`).join(""), "text/csv");
}

const MARGIN = 16;
const LINE_HEIGHT = 18;

/** The colour ramp as a vertical bar, labelled with the scores at its ends. */
function SvgRampLegend({ sweep, summaries }: { sweep: Sweep; summaries: CellSummary[] }) {
  const [low, high] = computeMeanRange(summaries);
  const { label, format } = SCORES[sweep.score];
  const stepCount = 24;
  const height = 96;
  return (
    <g class="ramp-key" fill="currentColor">
      <text y="11">{label}</text>
      {Array.from({ length: stepCount }, (_, step) => (
        <rect
          key={step}
          y={24 + (step * height) / stepCount}
          width="12"
          height={height / stepCount + 0.5}
          fill={getRampColour(1 - step / (stepCount - 1))}
        />
      ))}
      <text x="18" y="33">
        {format(high)}
      </text>
      <text x="18" y={24 + height}>
        {format(low)}
      </text>
    </g>
  );
}

/** Downloads the chart in `figure` as an SVG file, with a title and a legend. */
export function saveSvg(sweep: Sweep, summaries: CellSummary[], isDone: boolean, figure: HTMLElement): void {
  const chart = figure.querySelector("svg");
  const axes = figure.querySelector(".axes");
  if (!chart || !axes) return;
  const bounds = chart.getBoundingClientRect();
  const pageStyle = getComputedStyle(document.documentElement);
  const seedCount = summaries[0]?.jobs.length ?? 1;
  const isHeatMap = sweep.heatMap && sweep.by;
  const legendEntries = sweep.by && !isHeatMap ? getCurveStyles(sweep) : [];
  const legendLeft = MARGIN + bounds.width + 4;
  const width = Math.ceil(legendLeft + MARGIN + (sweep.by ? 140 : 0));
  const height = Math.ceil(bounds.height) + 2 * (MARGIN + LINE_HEIGHT);
  const top = MARGIN + 2 * LINE_HEIGHT;
  const container = document.createElement("div");
  render(
    <svg
      viewBox={`0 0 ${width} ${height}`}
      {...{ width, height }}
      font-family="system-ui, sans-serif"
      font-size="11.5"
      style={{ color: getComputedStyle(axes).color }}
    >
      <title>{describeSweep(sweep)}</title>
      <rect {...{ width, height }} fill={pageStyle.backgroundColor} />
      <text x={MARGIN} y={MARGIN + 8} font-size="14" font-weight="600" fill={pageStyle.color}>
        {describeSweep(sweep)}
      </text>
      <text x={MARGIN} y={MARGIN + 8 + LINE_HEIGHT} fill="currentColor">
        {!isDone && "Unfinished. "}
        {seedCount > 1 && `Means of ${seedCount} random seeds${isHeatMap ? "" : ", with their range"}`}
      </text>
      {legendEntries.map(({ name, colour, dashes }, row) => (
        <g key={row} transform={`translate(${legendLeft} ${top + (row + 2) * LINE_HEIGHT})`}>
          <path d="M0 -4h16" stroke={colour} stroke-width="2.4" stroke-dasharray={dashes} />
          <text x="22" fill={pageStyle.color}>
            {name}
          </text>
        </g>
      ))}
      {isHeatMap && (
        <g transform={`translate(${legendLeft} ${top})`}>
          <SvgRampLegend sweep={sweep} summaries={summaries} />
        </g>
      )}
      <g transform={`translate(${MARGIN} ${top})`} />
    </svg>,
    container,
  );
  const svg = container.querySelector("svg");
  svg?.lastElementChild?.append(...chart.cloneNode(true).childNodes);
  if (svg) downloadFile("sweep.svg", new XMLSerializer().serializeToString(svg), "image/svg+xml");
}
