// The inspector for two points: every distance before and after densifying, and the unit flow of the paper's Fig. 1.
import type { PairDistances, Overlay } from "#core";
import { useMemo } from "preact/hooks";
import { useQuery } from "../engine/session";
import { formatCount, formatPercent } from "../format";
import { useOverlay } from "../stage/overlay";
import { listDistances, getDistanceDescription, getDistanceName } from "./choice";
import { PointHeader } from "./identity";
import { QueryResults, byGraphStage, mapGraphStages, MetricTable, LocalTerm, type MetricRow } from "./comparison";

/** Builds the overlay of the unit flow. An edge with `maxCurrent` is drawn at full strength. */
function buildFlowOverlay(pairDistances: PairDistances | undefined, maxCurrent: number): Overlay | undefined {
  if (!pairDistances) return undefined;
  const name = pairDistances.isFlowTruncated
    ? `Unit flow, its ${formatCount(pairDistances.flow.length)} strongest edges`
    : "Unit flow";
  return { lines: pairDistances.flow.map(([a, b, current]) => ({ a, b, strength: current / maxCurrent, name })) };
}

/** Measures the distances between vertices `a` and `b`, and draws the unit flow. */
function usePairDistances(a: number, b: number) {
  const distances = listDistances();
  const pairDistances = byGraphStage((graphStage) => useQuery("measurePair", graphStage, distances, a, b));
  const maxCurrent = Math.max(
    ...mapGraphStages((graphStage) => pairDistances[graphStage].value?.flow.at(-1)?.[2] ?? 0),
  );
  const overlays = byGraphStage((graphStage) =>
    useMemo(
      () => buildFlowOverlay(pairDistances[graphStage].value, maxCurrent),
      [pairDistances[graphStage].value, maxCurrent],
    ),
  );
  useOverlay("selection", overlays.after, overlays.before);
  return { distances, pairDistances };
}

export function PairOverlay({ a, b }: { a: number; b: number }) {
  usePairDistances(a, b);
  return null;
}

export function PairInspector({ a, b }: { a: number; b: number }) {
  const endpoints = [useQuery("getPointDetails", a), useQuery("getPointDetails", b)];
  const { distances, pairDistances } = usePairDistances(a, b);
  const getResistance = ({ values }: PairDistances) => values[distances.indexOf("resistance")] ?? Infinity;
  const ifConnected = (formatMetric: (pair: PairDistances) => string) => (pair: PairDistances) =>
    getResistance(pair) > 0 && getResistance(pair) < Infinity ? formatMetric(pair) : undefined;
  const rows: MetricRow<PairDistances>[] = [
    ...distances.map((distance, index): MetricRow<PairDistances> => [
      getDistanceName(distance),
      ({ values }) => values[index],
      getDistanceDescription(distance),
    ]),
    [<LocalTerm />, ({ degreeTerm }) => degreeTerm, "What resistance collapses to on a large, well-knit graph."],
    ["… as a share of resistance", ifConnected((pair) => formatPercent(pair.degreeTerm / getResistance(pair)))],
    [
      "Strongest current",
      ifConnected(({ flow }) => formatPercent(flow.at(-1)?.[2] ?? 0)),
      "At 100%, one edge is a bridge.",
    ],
  ];
  const isDisconnected = pairDistances.after.value && getResistance(pairDistances.after.value) === Infinity;
  return (
    <QueryResults queries={pairDistances} otherQueries={endpoints}>
      {endpoints.map(({ value }, index) => value && <PointHeader key={index} info={value.info} />)}
      <MetricTable queries={pairDistances} rows={rows} />
      <p class="hint workbench-only">
        {isDisconnected
          ? "No path joins the two, so every distance is infinite and nothing flows."
          : "The canvas shows one unit of current flowing from one to the other, as in the paper’s Fig. 1. It spreads out where the graph is dense, and gathers at each bottleneck."}
      </p>
    </QueryResults>
  );
}
