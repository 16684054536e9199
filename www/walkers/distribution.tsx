// The distribution's slider, and the chart of how far it still is from the stationary distribution.
import { buildLinePath, Plot } from "../charts";
import { Slider } from "../controls";
import { GRAPH_STAGE_COLOURS, GRAPH_STAGE_LABELS } from "../distances/comparison";
import { formatCount, formatPercent } from "../format";
import { type DistributionTrack, getHorizon, type Playback } from "./playback";
import { setWalkers, walkerSettings } from "./settings";

/** Every step up to 10, and then ten round steps in each decade. */
const STEP_STOPS = [
  ...Array.from({ length: 11 }, (_, step) => step),
  ...[1, 10, 100, 1000].flatMap((scale) => [12, 15, 20, 25, 30, 40, 50, 60, 80, 100].map((step) => scale * step)),
];

export function StepSlider({ distributions, time }: Playback) {
  const horizon = getHorizon(distributions);
  const maxStep = Math.min(...distributions.map(({ frame }) => frame.maxStep));
  return (
    <Slider
      label="Steps"
      symbol="t"
      value={Math.min(maxStep, walkerSettings.value.step ?? Math.floor(time))}
      stops={[...STEP_STOPS.filter((stop) => stop < horizon), horizon]}
      limits={{ min: 0, max: maxStep }}
      onChange={(step) => setWalkers({ step })}
    />
  );
}

export function describeDistributionLimit({ frame }: DistributionTrack): string | undefined {
  const { reachableCount, probabilities, isPeriodic } = frame;
  if (isPeriodic) {
    return "The graph is bipartite. The walker changes sides at every step, so it never forgets which side it began on. A lazy walker does.";
  }
  if (reachableCount === probabilities.length) return undefined;
  return `The walker can reach only ${formatCount(reachableCount)} of the ${formatCount(probabilities.length)} points. No path leads to the others.`;
}

function describeMixingTime({ mixingStep, isPeriodic, isCurveComplete, maxStep }: DistributionTrack["frame"]): string {
  if (mixingStep != null) return formatCount(mixingStep);
  if (isPeriodic) return "never";
  return isCurveComplete ? `> ${formatCount(maxStep)}` : "…";
}

export function VariationTable({ distributions }: Playback) {
  return (
    <table class="walker-table">
      {distributions.length > 1 && (
        <thead>
          <tr>
            <td />
            {distributions.map(({ stage }) => (
              <th key={stage} scope="col" data-stage={stage}>
                {GRAPH_STAGE_LABELS[stage]}
              </th>
            ))}
          </tr>
        </thead>
      )}
      <tbody>
        <tr>
          <th scope="row" title="The total variation distance: the probability that would have to move">
            Differs from the long run by
          </th>
          {distributions.map(({ stage, frame }) => (
            <td key={stage} data-walkers={`variation-${stage}`} data-value={frame.variation}>
              <strong>{formatPercent(frame.variation)}</strong>
            </td>
          ))}
        </tr>
        <tr>
          <th scope="row" title="The mixing time from this start">
            Steps to come within 25%
          </th>
          {distributions.map(({ stage, frame }) => (
            <td key={stage}>{describeMixingTime(frame)}</td>
          ))}
        </tr>
      </tbody>
    </table>
  );
}

export function VariationChart({ distributions }: Playback) {
  const maxStep = Math.max(getHorizon(distributions), ...distributions.map(({ frame }) => frame.step));
  return (
    <Plot
      description="The total variation distance from the stationary distribution, against the steps taken"
      x={{ label: "Steps", domain: [1, maxStep], log: true }}
      y={{
        label: "Memory of the start (total variation distance)",
        domain: [0, 1],
        ticks: [0, 0.25, 0.5, 0.75, 1],
        format: formatPercent,
      }}
      height={200}
    >
      {(x, y) =>
        distributions.map(({ stage, frame }) => {
          const curve = frame.curve.filter(([step]) => step >= 1 && step <= maxStep);
          return (
            <g key={stage} style={{ color: GRAPH_STAGE_COLOURS[stage] }}>
              <path class="curve" d={buildLinePath(curve.map(([step, variation]) => [x(step), y(variation)]))} />
              <circle cx={x(Math.max(1, frame.step))} cy={y(frame.variation)} r="4.5" />
            </g>
          );
        })
      }
    </Plot>
  );
}
