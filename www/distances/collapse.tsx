// Resistance against 1/dᵢ + 1/dⱼ, which shows whether resistance still reflects the graph's global structure.
import type { CollapseChart, GraphStage } from "#core";
import { computeDomain, buildLinePath, Plot } from "../charts";
import { useQuery } from "../engine/session";
import { formatFixed, formatCount, formatPercent } from "../format";
import { isDensified } from "../state";
import {
  QueryResults,
  byGraphStage,
  GRAPH_STAGE_COLOURS,
  mapGraphStages,
  MetricTable,
  LocalTerm,
  type MetricRow,
  GRAPH_STAGE_LABELS,
} from "./comparison";

const METRIC_ROWS: MetricRow<CollapseChart>[] = [
  [
    "Correlation",
    ({ metrics: { correlation } }) => (correlation == null ? undefined : formatFixed(correlation, 3)),
    "Pearson’s.",
  ],
  [
    "Variation that degrees explain",
    ({ metrics }) => formatPercent(metrics.explainedVariance),
    "At 100%, resistance has collapsed.",
  ],
  [
    <>
      Share of resistance that is <LocalTerm />
    </>,
    ({ metrics }) => formatPercent(metrics.localShare),
    "The mean over pairs.",
  ],
  ["Points measured from", ({ metrics }) => formatCount(metrics.sources)],
  [
    "Their distinct nearest neighbours",
    ({ metrics }) => formatCount(metrics.distinctNearest),
    "In a collapse, all points share a few hubs.",
  ],
  ["… by the amplified distance", ({ metrics }) => formatCount(metrics.distinctNearestAmplified)],
];

type SamplePairs = CollapseChart["examples"];

/** The axes span `allPairs`, so that the plots before and after densifying are comparable. */
function CollapseScatter({
  graphStage,
  examples,
  allPairs,
}: {
  graphStage: GraphStage;
  examples: SamplePairs;
  allPairs: SamplePairs;
}) {
  const domainOptions = { log: true, margin: 0.05 };
  const xDomain = computeDomain(
    allPairs.map(([degreeTerm]) => degreeTerm),
    domainOptions,
  );
  const yDomain = computeDomain(allPairs.flat(), domainOptions);
  const diagonal = [Math.max(xDomain[0], yDomain[0]), Math.min(xDomain[1], yDomain[1])];
  return (
    <Plot
      description={`Resistance against the sum of inverse degrees for ${examples.length} pairs, ${graphStage} densifying`}
      x={{ label: "1/dᵢ + 1/dⱼ", domain: xDomain, log: true }}
      y={{ label: "Resistance", domain: yDomain, log: true }}
      height={250}
    >
      {(x, y) => (
        <>
          <g fill={GRAPH_STAGE_COLOURS[graphStage]} fill-opacity="0.5">
            {examples.map(([degreeTerm, resistance], index) => (
              <circle key={index} cx={x(degreeTerm)} cy={y(resistance)} r="1.8" />
            ))}
          </g>
          <path
            d={buildLinePath(diagonal.map((value) => [x(value), y(value)]))}
            stroke="currentColor"
            stroke-dasharray="4 3"
          />
        </>
      )}
    </Plot>
  );
}

function describeCollapse({ metrics: { explainedVariance } }: CollapseChart): string {
  if (explainedVariance > 0.8) return "collapsed";
  return explainedVariance > 0.4 ? "partly collapsed" : "not collapsed";
}

export function CollapseView() {
  const collapse = byGraphStage((graphStage) => useQuery("computeCollapseChart", graphStage));
  const [before, after] = mapGraphStages((graphStage) => collapse[graphStage].value);
  const allPairs = [before, after].flatMap((chart) => chart?.examples ?? []);
  return (
    <QueryResults queries={collapse}>
      <p class="workbench-only">
        On a large, well-knit graph, resistance sinks to <LocalTerm />: it depends on the two points’ degrees, and not
        on where they lie.{" "}
        {before && after && (
          <strong>
            {describeCollapse(before) === describeCollapse(after)
              ? `Here it has ${describeCollapse(after)}${isDensified.value ? ", with or without densifying" : ""}.`
              : `Before densifying it had ${describeCollapse(before)}; now it has ${describeCollapse(after)}.`}
          </strong>
        )}
      </p>
      <div class="pair-of charts">
        {mapGraphStages((graphStage) => (
          <section key={graphStage}>
            <h4>{GRAPH_STAGE_LABELS[graphStage]}</h4>
            {collapse[graphStage].value && (
              <CollapseScatter
                graphStage={graphStage}
                examples={collapse[graphStage].value.examples}
                allPairs={allPairs}
              />
            )}
          </section>
        ))}
      </div>
      <p class="hint workbench-only">
        Each dot is a random pair of joined points. On the dashed line nothing but degrees is left; the height above it
        is what the rest of the graph adds. Where balance has made the degrees equal, their term is the same for every
        pair. It then changes no ranking, however large its share.
        {(before?.metrics.isSampled || after?.metrics.isSampled) && " The figures are from a sample of the points."}
      </p>
      <MetricTable queries={collapse} rows={METRIC_ROWS} />
    </QueryResults>
  );
}
