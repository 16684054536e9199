// The edge inspector's two diagrams: the paths of two steps between the endpoints, and their sketches.
import type { EdgeReport, ReturnPath, WalkComparison } from "#core";
import { formatNumber } from "../format";

// The diagram's coordinates. A common neighbour is `VIA_OFFSET` above or below the edge.
const LEFT_X = 44;
const MIDDLE_X = 160;
const RIGHT_X = 276;
const EDGE_Y = 62;
const VIA_OFFSET = 38;

const truncateName = (name: string, maxLength: number) =>
  name.length > maxLength ? `${name.slice(0, maxLength - 1)}…` : name;

type Position = [x: number, y: number];

/**
 * One step of a walk, with an arrowhead and its weight at its midpoint. `ySign` is −1 above the edge and 1 below it.
 */
function WalkStep({ from, to, ySign, weight }: { from: Position; to: Position; ySign: number; weight: number }) {
  const x = (from[0] + to[0]) / 2;
  const y = (from[1] + to[1]) / 2;
  const angle = (Math.atan2(to[1] - from[1], to[0] - from[0]) * 180) / Math.PI;
  const xSign = Math.sign(x - MIDDLE_X);
  return (
    <g class="step">
      <path d={`M${from.join(" ")}L${to.join(" ")}`} />
      <path d="M-4 -4.5L2 0L-4 4.5" transform={`translate(${x} ${y}) rotate(${angle})`} />
      <text x={x + 8 * xSign} y={y + 15 * ySign + 4}>
        {formatNumber(weight)}
      </text>
    </g>
  );
}

function TwoStepPath({ path, ySign }: { path: ReturnPath; ySign: number }) {
  const left: Position = [LEFT_X, EDGE_Y];
  const right: Position = [RIGHT_X, EDGE_Y];
  const via: Position = [MIDDLE_X, EDGE_Y + ySign * VIA_OFFSET];
  const orientStep = (from: Position, to: Position) =>
    ySign < 0 ? { from, to, ySign } : { from: to, to: from, ySign };
  return (
    <>
      <WalkStep {...orientStep(left, via)} weight={path.stepWeights[0]} />
      <WalkStep {...orientStep(via, right)} weight={path.stepWeights[1]} />
      <circle class="via" cx={via[0]} cy={via[1]} r="5.5" />
      <text class="name" x={via[0]} y={via[1] + 15 * ySign + 4}>
        {truncateName(path.via.name, 18)}
      </text>
    </>
  );
}

/** One path leads through a common neighbour above the edge, and another through one below it. */
export function PathDiagram({ report }: { report: EdgeReport }) {
  const description = "The strongest paths of two steps, with the original weight of each step";
  const height = report.paths.length > 1 ? 2 * EDGE_Y : EDGE_Y + 14;
  return (
    <svg class="walk" viewBox={`0 0 ${LEFT_X + RIGHT_X} ${height}`} role="img" aria-label={description}>
      <path class="pair" d={`M${LEFT_X} ${EDGE_Y}H${RIGHT_X}`} stroke-dasharray={report.original ? undefined : "2 5"} />
      {report.paths.map((path, index) => (
        <TwoStepPath key={index} path={path} ySign={index ? 1 : -1} />
      ))}
      {report.endpoints.map(({ name }, index) => (
        <g key={index} transform={`translate(${index ? RIGHT_X : LEFT_X} ${EDGE_Y})`}>
          <circle class="end" r="6" />
          <text class="name" x={index ? 24 : -24} y="4">
            {truncateName(name, 5)}
          </text>
        </g>
      ))}
    </svg>
  );
}

const SKETCH_LEFT_X = 64;
const SKETCH_WIDTH = 320;
const SKETCH_ROW_HEIGHT = 40;

/** The two endpoints' unit vectors as rows of bars, which match where the cosine is high. */
export function SketchDiagram({ report, comparison }: { report: EdgeReport; comparison: WalkComparison }) {
  const { directions } = comparison;
  const scale = (SKETCH_ROW_HEIGHT / 2 - 1) / Math.max(Number.MIN_VALUE, ...directions.flat().map(Math.abs));
  const spacing = (SKETCH_WIDTH - SKETCH_LEFT_X) / directions[0].length;
  const toPath = (direction: number[]) =>
    direction.map((value, index) => `M${SKETCH_LEFT_X + (index + 0.5) * spacing} 0v${-value * scale}`).join("");
  return (
    <svg
      class="walk"
      viewBox={`0 0 ${SKETCH_WIDTH} ${2 * SKETCH_ROW_HEIGHT}`}
      role="img"
      aria-label="The two sketches, as rows of bars"
    >
      {directions.map((direction, index) => (
        <g key={index} transform={`translate(0 ${(index + 0.5) * SKETCH_ROW_HEIGHT})`}>
          <text class="name" x={SKETCH_LEFT_X / 2 - 4} y="4">
            {truncateName(report.endpoints[index]?.name ?? "", 8)}
          </text>
          <path class="axis" d={`M${SKETCH_LEFT_X} 0H${SKETCH_WIDTH}`} />
          <path class="bars" d={toPath(direction)} />
        </g>
      ))}
    </svg>
  );
}
