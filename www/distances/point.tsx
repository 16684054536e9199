// The inspector for one point: its row, its distance to all others, and its nearest neighbours before and after.
import type { VertexInfo, Overlay, OverlayRing, PointDetails, SourceDistances, DisplayCell, GraphStage } from "#core";
import { useMemo } from "preact/hooks";
import { useQuery } from "../engine/session";
import { formatCount, formatNumber, formatPercent } from "../format";
import { useOverlay } from "../stage/overlay";
import { colouring } from "../stage/panes";
import { isDensified, result, setView, view } from "../state";
import { selectedDistance, DistanceSelect, getDistanceName } from "./choice";
import { PointPicture, PointHeader, getPointTitle } from "./identity";
import { QueryResults, byGraphStage, GRAPH_STAGE_COLOURS, mapGraphStages, GRAPH_STAGE_LABELS } from "./comparison";

/** A row with at most this many columns is expanded initially. */
const MAX_EXPANDED_COLUMNS = 20;
/** A column name and cell with more characters than this take a whole line. */
const MAX_SHORT_CELL_LENGTH = 20;
/** Above this many points, the first distance query takes noticeable time to prepare. */
const LARGE_GRAPH_POINTS = 10_000;

/** A cell's raw text, with a marker if its value was imputed from similar rows. */
export function CellText({ cell: [text, isFilled] }: { cell: DisplayCell }) {
  if (!isFilled) return <>{text}</>;
  return (
    <span class="filled" title="This cell has no value. The method filled one in from similar rows.">
      {text && `${text}, `}filled in
    </span>
  );
}

export function RowCells({ details: { cells, info } }: { details: PointDetails }) {
  // Omit a row whose only cell repeats the point's title.
  if (cells.length === 1 && cells[0]?.[1][0] === (info.id ?? String(info.row))) return null;
  const isTruncated = cells.length < (result.value?.columnNames.length ?? 0);
  return (
    <details class="cells" open={cells.length <= MAX_EXPANDED_COLUMNS}>
      <summary>Its row{isTruncated && `: the first ${formatCount(cells.length)} columns`}</summary>
      <dl>
        {cells.map(([name, cell], index) => (
          <div key={index} class={name.length + cell[0].length > MAX_SHORT_CELL_LENGTH ? "long" : undefined}>
            <dt>{name}</dt>
            <dd>
              <CellText cell={cell} />
            </dd>
          </div>
        ))}
      </dl>
    </details>
  );
}

function NearestList({
  graphStage,
  distances,
  sourceInfo,
}: {
  graphStage: GraphStage;
  distances?: SourceDistances;
  sourceInfo?: VertexInfo;
}) {
  const hasSameClass = (neighbour: VertexInfo) => neighbour.class?.[0] === sourceInfo?.class?.[0];
  return (
    <section class="nearest" data-side={graphStage}>
      <h3>
        <i style={{ borderColor: GRAPH_STAGE_COLOURS[graphStage] }} /> Nearest{" "}
        {GRAPH_STAGE_LABELS[graphStage].toLowerCase()}
      </h3>
      {distances?.nearest.length === 0 && <p class="hint">None: it has no edge.</p>}
      <ol>
        {distances?.nearest.map(([neighbour, value]) => (
          <li key={neighbour.vertex}>
            <button
              class="quiet"
              title="Show what lies between the two"
              onClick={() =>
                sourceInfo && setView({ selection: { kind: "pair", a: sourceInfo.vertex, b: neighbour.vertex } })
              }
            >
              <PointPicture info={neighbour} />
              <span class="name">
                {neighbour.thumbnail ? (neighbour.id ?? neighbour.row) : getPointTitle(neighbour)}
                {neighbour.class && sourceInfo && !hasSameClass(neighbour) && (
                  <small class="error"> class {neighbour.class[1]}</small>
                )}
              </span>
              <span class="value">
                {distances.isEstimate && "≈ "}
                {formatNumber(value)}
              </span>
            </button>
          </li>
        ))}
      </ol>
      {sourceInfo?.class && Boolean(distances?.nearest.length) && (
        <p class="hint">
          {distances?.nearest.filter(([neighbour]) => hasSameClass(neighbour)).length} of {distances?.nearest.length}{" "}
          share its class
        </p>
      )}
    </section>
  );
}

/** Measures the distances from vertex `a`, and colours all other points by them. */
function usePointDistances(a: number) {
  const details = useQuery("getPointDetails", a);
  const distances = byGraphStage((graphStage) => useQuery("measureFromVertex", graphStage, selectedDistance.value, a));
  const sourceInfo = details.value?.info;

  // The distances replace the colours of clusters and classes, but not any other colouring that the user selected.
  const isColoured = colouring.value === "cluster" || colouring.value === "label";
  const overlays = useMemo(() => {
    const buildRings = (graphStage: GraphStage) =>
      (distances[graphStage].value?.nearest ?? []).map(([{ vertex }]): OverlayRing => ({
        vertex,
        colour: graphStage === "before" ? "original" : "inferred",
        name: `Nearest ${graphStage}`,
      }));
    return byGraphStage((graphStage): Overlay | undefined => {
      const stageDistances = distances[graphStage].value;
      if (!stageDistances) return undefined;
      const prefix = stageDistances.isEstimate ? "≈ " : "";
      const sourceTitle = sourceInfo ? getPointTitle(sourceInfo) : "the point";
      return {
        title: `${prefix}${getDistanceName(selectedDistance.value)} from ${sourceTitle}`,
        values: isColoured ? stageDistances.values : [],
        rings: graphStage === "after" ? mapGraphStages(buildRings).flat() : buildRings(graphStage),
      };
    });
  }, [distances.before.value, distances.after.value, sourceInfo, isColoured]);
  useOverlay("selection", overlays.after, overlays.before);
  return { details, distances, sourceInfo };
}

export function PointOverlay({ a }: { a: number }) {
  usePointDistances(a);
  return null;
}

function describeEdges({ edgeCounts: edges, degrees }: PointDetails): string {
  if (!isDensified.value)
    return `It has ${formatCount(edges[0])} ${edges[0] === 1 ? "edge" : "edges"}, with a total weight of ${formatNumber(degrees[0])}.`;
  const counts = edges.map(formatCount).join(" to ");
  const weights = degrees.map(formatNumber).join(" to ");
  return `Densifying took its edges from ${counts}, and their total weight from ${weights}.`;
}

/** The parameters of the last result whose distances were prepared. Further queries about that result are fast. */
let preparedParameters: object | undefined;

export function PointInspector({ a }: { a: number }) {
  const { details, distances, sourceInfo } = usePointDistances(a);
  const { summary, parameters } = result.value ?? {};
  if (!distances.after.isPending) preparedParameters = parameters;
  const isPreparing = preparedParameters !== parameters && (summary?.points ?? 0) > LARGE_GRAPH_POINTS;
  return (
    <QueryResults queries={distances} otherQueries={[details]}>
      {details.value && (
        <>
          <PointHeader info={details.value.info} />
          <p class="hint">
            {describeEdges(details.value)} Its firmness, the share that stays in its cluster, is{" "}
            {formatPercent(details.value.firmness)}.
          </p>
          <RowCells details={details.value} />
          <div class="row">
            <button onClick={() => setView({ table: { kind: "nearest" } })}>Rows most like it</button>
            <button onClick={() => setView({ panel: "labels" })}>Label it</button>
          </div>
        </>
      )}
      <DistanceSelect />
      {isPreparing && (
        <p role="status">Preparing estimates for this large graph. Only the first click has to wait for that.</p>
      )}
      <div class="pair-of">
        {mapGraphStages((graphStage) => (
          <NearestList
            key={graphStage}
            graphStage={graphStage}
            distances={distances[graphStage].value}
            sourceInfo={sourceInfo}
          />
        ))}
      </div>
      <p class="hint">
        Click {view.value.table ? "one of these" : "another point"} to see every distance between the two, and the flow.
      </p>
    </QueryResults>
  );
}
