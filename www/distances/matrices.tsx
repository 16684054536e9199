// The adjacency and distance matrices as heat maps, sorted by class: the paper's Figs. 6 to 9.
import type { GraphStage } from "#core";
import type { ComponentChildren } from "preact";
import { RampLegend } from "../charts";
import { useQuery } from "../engine/session";
import { getVisibleGroupColour } from "../explore/colour";
import { formatCount, formatNumber } from "../format";
import { result } from "../state";
import { getThemeColour, getRampColour } from "../theme";
import { selectedDistance, DistanceSelect, getDistanceName } from "./choice";
import { QueryResults, byGraphStage, mapGraphStages, GRAPH_STAGE_LABELS } from "./comparison";
import { PixelImage } from "./pixels";

/** The shade of an infinite distance. */
const INFINITE_SHADE = 255;

/**
 * Frames a heat map with a band for each group along its top and left edges. The bands are grey unless the legend lists
 * the groups' colours.
 */
function MatrixFrame({
  graphStage,
  groups = [],
  children,
}: {
  graphStage: GraphStage;
  groups?: number[];
  children: ComponentChildren;
}) {
  const kind = result.value?.classCount ? "label" : "cluster";
  const groupOrder = [...new Set(groups)];
  const isUnknown = (group: number) => kind === "label" && group === result.value?.classCount;
  const getGrey = (group: number) => (groupOrder.indexOf(group) % 2 ? "var(--line-strong)" : "var(--muted)");
  const getBandColour = (group: number) =>
    isUnknown(group) ? "transparent" : (getVisibleGroupColour(kind, group) ?? getGrey(group));
  const gradientStops = groups
    .map((group, index) => `${getBandColour(group)} 0 ${(100 * (index + 1)) / groups.length}%`)
    .join();
  return (
    <div class="matrix">
      <h4>{GRAPH_STAGE_LABELS[graphStage]}</h4>
      <i class="across" style={{ background: gradientStops && `linear-gradient(to right, ${gradientStops})` }} />
      <i class="down" style={{ background: gradientStops && `linear-gradient(${gradientStops})` }} />
      <div class="cells">{children}</div>
    </div>
  );
}

function getWeightColour(shade: number): [string, number] {
  return [getThemeColour("text"), shade];
}

function getDistanceColour(shade: number): [string, number] {
  return [getRampColour(shade / (INFINITE_SHADE - 1)), shade === INFINITE_SHADE ? 0 : 255];
}

/** Returns the adjacency charts, whose order of points both views share. */
function useSortedWeights() {
  const weights = byGraphStage((graphStage) => useQuery("computeAdjacencyChart", graphStage));
  const groups = weights.before.value?.groups;
  const pointCount = result.value?.summary.points ?? 0;
  const sortedBy = result.value?.classCount ? "class" : "cluster";
  const binCount = groups && groups.length < pointCount ? groups.length : undefined;
  return { weights, groups, pointCount, sortedBy, binCount };
}

export function MatricesView() {
  const { groups, pointCount, sortedBy, binCount } = useSortedWeights();
  const distances = byGraphStage((graphStage) => useQuery("computeDistanceMap", graphStage, selectedDistance.value));
  const hasInfiniteDistance = Object.values(distances).some(({ value }) => value?.intensities.includes(INFINITE_SHADE));
  return (
    <QueryResults queries={distances}>
      <div class="workbench-only">
        <DistanceSelect />
      </div>
      <div class="pair-of">
        {mapGraphStages((graphStage) => {
          const map = distances[graphStage].value;
          const description = `${getDistanceName(selectedDistance.value)} matrix ${graphStage}, sorted by ${sortedBy}`;
          return (
            <div key={graphStage} class="stack">
              <MatrixFrame graphStage={graphStage} groups={groups}>
                {map && <PixelImage shades={map.intensities} getColour={getDistanceColour} description={description} />}
              </MatrixFrame>
              {map && <RampLegend low={formatNumber(map.minValue)} high={formatNumber(map.maxValue)} />}
            </div>
          );
        })}
      </div>
      <p class="hint">
        <span class="workbench-only">
          Clear blocks mean that the distance tells one {sortedBy} from another; stripes, that it only sees
          degrees.{" "}
        </span>
        {getDistanceName(selectedDistance.value)}, on a log scale.
        {binCount && ` It is measured between ${binCount} of the ${formatCount(pointCount)} points.`}
        {hasInfiniteDistance && " Blank cells are pairs that no path joins."}
      </p>
    </QueryResults>
  );
}

export function WeightsView() {
  const { weights, groups, sortedBy, binCount } = useSortedWeights();
  return (
    <QueryResults queries={weights}>
      <div class="pair-of">
        {mapGraphStages((graphStage) => {
          const shades = weights[graphStage].value?.map.intensities;
          const description = `Adjacency matrix ${graphStage}, sorted by ${sortedBy}`;
          return (
            <MatrixFrame key={graphStage} graphStage={graphStage} groups={groups}>
              {shades && <PixelImage shades={shades} getColour={getWeightColour} description={description} />}
            </MatrixFrame>
          );
        })}
      </div>
      <p class="hint">
        Rows and columns are the points, sorted by {sortedBy}
        {binCount && ` into ${binCount} bins`}. Ink outside the blocks on the diagonal is weight that crosses from one{" "}
        {sortedBy} to another. Each band along the sides is one {sortedBy}.
      </p>
    </QueryResults>
  );
}
