// The edge inspector's account of why a pair became a candidate, for the paper's walks and for the long ones.
import type { EdgeReport, Parameters, WalkComparison } from "#core";
import { formatCount, formatNumber } from "../format";
import { result } from "../state";
import { PathDiagram, SketchDiagram } from "./diagrams";

/** The maximum number of a path's intermediate vertices that are named. */
const MAX_NAMED_VERTICES = 3;

function describeReturnWalk([outwardVia, returnVia]: string[]): string {
  if (returnVia) return `The best walk goes out through ${outwardVia} and comes back through ${returnVia}.`;
  if (outwardVia) return `There is one way out, through ${outwardVia}, and no other way back.`;
  return "The two have no neighbour in common, so there is no return walk.";
}

export function ReturnWalk({ report }: { report: EdgeReport }) {
  const vias = report.paths.map((path) => path.via.name);
  const hasPath = vias.length > 0;
  return (
    <section class="stack">
      <h3>Its return walk</h3>
      {hasPath && <PathDiagram report={report} />}
      <p class="hint">
        {describeReturnWalk(vias)} {hasPath && "The numbers are original weights."}
      </p>
    </section>
  );
}

function describeSelection({ walk }: EdgeReport, { isFar }: WalkComparison): string {
  if (!walk) return "Neither selected the other as a candidate.";
  return isFar
    ? "One drew the other in a random sample, and selected it as one of the most alike."
    : "One selected the other as one of the most alike within four edges of it.";
}

function describeRoute({ paths: [strongestPath] }: EdgeReport, { route }: WalkComparison): string {
  // Of the paths of two edges, the picture shows the strongest.
  const vias = (route.length === 3 && strongestPath ? [strongestPath.via] : route.slice(1, -1)).map(({ name }) => name);
  if (vias.length === 0) return "";
  const through = vias.length > MAX_NAMED_VERTICES ? "" : `, through ${new Intl.ListFormat("en-GB").format(vias)}`;
  return `In the original graph they are ${formatCount(vias.length + 1)} edges apart${through}.`;
}

interface LongWalksProps {
  report: EdgeReport;
  comparison: WalkComparison;
  parameters: Parameters;
}

export function LongWalks({ report, comparison, parameters }: LongWalksProps) {
  const walkLength = result.value?.summary.walkLength ?? 0;
  return (
    <section class="stack">
      <h3>Where their walkers end</h3>
      <SketchDiagram {...{ report, comparison }} />
      <p class="hint">
        Each row sums up where walkers are after {formatCount(walkLength)} {walkLength === 1 ? "step" : "steps"}. The
        two have a cosine of <b>{formatNumber(comparison.cosine)}</b>, where 1 is the same and 0 is unrelated.
      </p>
      {parameters.walks === "long" && (
        <p class="hint">
          {describeSelection(report, comparison)} {describeRoute(report, comparison)}
        </p>
      )}
    </section>
  );
}
