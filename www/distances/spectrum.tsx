// The lowest eigenvalues, the Fiedler vector with its sweep cut, and the paper's bounds.
import type { CutRatio, Overlay, GraphStage, SpectrumChart } from "#core";
import { computed } from "@preact/signals";
import { useMemo } from "preact/hooks";
import { computeDomain, ChartLegend, buildLinePath, Plot } from "../charts";
import { useQuery } from "../engine/session";
import { formatCount, formatNumber } from "../format";
import { useOverlay } from "../stage/overlay";
import { view } from "../state";
import {
  QueryResults,
  byGraphStage,
  type ByGraphStage,
  GRAPH_STAGE_COLOURS,
  mapGraphStages,
  MetricTable,
  LocalTerm,
  type MetricRow,
  GRAPH_STAGE_LABELS,
} from "./comparison";

/** The maximum number of components whose λ₂ is listed. */
const MAX_LISTED_COMPONENTS = 4;

const hasSelection = computed(() => view.value.selection !== undefined);

const BOUND_ROWS: MetricRow<SpectrumChart>[] = [
  ["λ₂ is at least (Eq. 5)", ({ metrics }) => metrics.pathBound, "From the busiest edge. Left out for a large graph."],
  ["Cheeger constant Φ is at least (Eq. 6)", ({ metrics }) => metrics.cheeger.lower, "Half of λ₂."],
  ["… and at most", ({ metrics }) => metrics.cheeger.upper, "The conductance of the sweep cut."],
  ["Points that the sweep cut takes off", ({ cutVertexCount }) => formatCount(cutVertexCount)],
  [
    <>
      Resistance is within this of <LocalTerm /> (Eq. 4)
    </>,
    ({ metrics }) => metrics.collapseBound ?? "bipartite",
  ],
];

function buildGapRows(componentCount: number): MetricRow<SpectrumChart>[] {
  if (componentCount < 2) return [["Spectral gap λ₂", ({ metrics }) => metrics.gaps[0]?.lambda2]];
  const buildGapRow = (index: number): MetricRow<SpectrumChart> => [
    index ? "… of the next largest" : "λ₂ of the largest component",
    ({ metrics }) => metrics.gaps[index]?.lambda2,
  ];
  const gapRows = Array.from({ length: Math.min(componentCount, MAX_LISTED_COMPONENTS) }, (_, index) =>
    buildGapRow(index),
  );
  return [["Components with an edge", ({ metrics }) => formatCount(metrics.gaps.length)], ...gapRows];
}

function EigenvaluePlot({ values }: { values: ByGraphStage<number[]> }) {
  const allValues = [...values.before, ...values.after];
  const count = Math.max(values.before.length, values.after.length);
  const describeValues = (graphStage: GraphStage) =>
    `${GRAPH_STAGE_LABELS[graphStage]}: ${values[graphStage].map(formatNumber).join(", ")}.`;
  return (
    <Plot
      description={`The lowest eigenvalues. ${mapGraphStages(describeValues).join(" ")}`}
      x={{
        label: "Rank, from the lowest",
        domain: [0.5, count + 0.5],
        ticks: Array.from({ length: count }, (_, index) => index + 1),
      }}
      y={{ label: "Eigenvalue of the normalised Laplacian", domain: [0, 1.06 * computeDomain(allValues)[1]] }}
    >
      {(x, y) =>
        mapGraphStages((graphStage) => (
          <g key={graphStage} stroke={GRAPH_STAGE_COLOURS[graphStage]} stroke-width="1.5" data-side={graphStage}>
            <path
              d={buildLinePath(values[graphStage].map((value, index) => [x(index + 1), y(value)]))}
              fill="none"
              opacity="0.6"
            />
            {values[graphStage].map((value, index) => (
              <circle
                key={index}
                cx={x(index + 1)}
                cy={y(value)}
                r={graphStage === "before" ? 4.5 : 3}
                fill={graphStage === "before" ? "var(--paper)" : GRAPH_STAGE_COLOURS[graphStage]}
              >
                <title>{formatNumber(value)}</title>
              </circle>
            ))}
          </g>
        ))
      }
    </Plot>
  );
}

function buildFiedlerOverlay(chart: SpectrumChart | undefined): Overlay | undefined {
  const lines = chart?.cutEdges.map(([a, b]) => ({ a, b, strength: 0.15, name: "Sweep cut" }));
  return chart && { title: "Fiedler vector", values: chart.fiedler, lines };
}

function describeRatio(ratio: CutRatio): string {
  if (ratio.upper === Infinity) return "A new edge joins two components, so no C of Eq. 1 bounds the cuts.";
  const [lower, upper] = [ratio.lower, ratio.upper].map(formatNumber);
  const range = lower === upper ? upper : `between ${lower} and ${upper}`;
  return `No cut’s share of the volume grew more than ${upper} times: Eq. 1’s C is ${range}.`;
}

/** Computes the spectrum, and draws the Fiedler vector with its cut. */
function useSpectrum() {
  const spectrum = byGraphStage((graphStage) => useQuery("computeSpectrumChart", graphStage));
  const overlays = byGraphStage((graphStage) =>
    useMemo(() => buildFiedlerOverlay(spectrum[graphStage].value), [spectrum[graphStage].value]),
  );
  useOverlay("panel", overlays.after, overlays.before);
  return spectrum;
}

export function SpectrumOverlay() {
  useSpectrum();
  return null;
}

export function SpectrumView() {
  const spectrum = useSpectrum();
  const ratio = useQuery("computeCutRatio");
  const metrics = byGraphStage((graphStage) => spectrum[graphStage].value?.metrics);
  const componentCount = Math.max(...mapGraphStages((graphStage) => metrics[graphStage]?.gaps.length ?? 0));
  return (
    <QueryResults queries={spectrum} otherQueries={[ratio]}>
      <p class="workbench-only">
        Each eigenvalue near 0 is a part that a random walk is slow to leave. The smaller λ₂, the more resistance can
        say about the graph as a whole. {hasSelection.value ? "Close the selection to see" : "The canvas shows"} its
        eigenvector, and the best cut along it.
      </p>
      {metrics.before && (
        <EigenvaluePlot values={byGraphStage((graphStage) => metrics[graphStage]?.eigenvalues ?? [])} />
      )}
      <ChartLegend
        entries={mapGraphStages((graphStage) => ({
          name: GRAPH_STAGE_LABELS[graphStage],
          colour: GRAPH_STAGE_COLOURS[graphStage],
          hollow: graphStage === "before",
        }))}
      />
      <MetricTable queries={spectrum} rows={[...buildGapRows(componentCount), ...BOUND_ROWS]} />
      {ratio.value && (
        <p class="workbench-only" data-figure="cut-ratio">
          {describeRatio(ratio.value)}
        </p>
      )}
      {metrics.before && metrics.after && (
        <p class="hint workbench-only">
          {componentCount > 1 && "The bounds are for the largest component. "}Eigenvalues are right to within{" "}
          {formatNumber(Math.max(metrics.before.residual, metrics.after.residual))}.
        </p>
      )}
    </QueryResults>
  );
}
