// An ensemble's two charts, on one axis of steps: its mean so far, and the histogram of its finished round trips.
import { buildLinePath, type Domain, Plot } from "../charts";
import { GRAPH_STAGE_COLOURS } from "../distances/comparison";
import { formatNumber } from "../format";
import type { Playback, TripTrack } from "./playback";

/** Two graphs share their axes up to this ratio of commute times. Beyond it, one histogram would be too narrow. */
const MAX_SHARED_RATIO = 6;

const compactFormat = new Intl.NumberFormat("en", { notation: "compact", maximumSignificantDigits: 2 });
const formatCompact = (value: number) => (value < 1e15 ? compactFormat.format(value) : value.toExponential(0));

interface ChartProps {
  trips: TripTrack[];
  stepDomain: Domain;
  walkerCount: number;
}

function MeanChart({ trips, stepDomain }: ChartProps) {
  const maxMean = Math.max(...trips.flatMap(({ expected, frame }) => [expected.commuteTime, frame.mean]));
  const maxCommuteTime = Math.max(...trips.map(({ expected }) => expected.commuteTime));
  return (
    <Plot
      description="The walkers’ mean so far approaches the commute time as they take more steps"
      x={{ label: "", domain: stepDomain, ticks: [] }}
      y={{ label: "The walkers’ mean so far", domain: [0, 1.15 * maxMean], format: formatCompact }}
      height={150}
    >
      {(x, y) =>
        trips.map(({ stage, expected: { commuteTime, note }, frame }) => {
          // The lower label moves below its line if the two lines are close.
          const isBelow = trips.length > 1 && commuteTime < maxCommuteTime && y(commuteTime) - y(maxCommuteTime) < 20;
          return (
            <g key={stage} style={{ color: GRAPH_STAGE_COLOURS[stage] }}>
              <path class="exact" d={`M${x(0)} ${y(commuteTime)}H${x(stepDomain[1])}`} />
              <path class="curve" d={buildLinePath(frame.meanCurve.map(([step, mean]) => [x(step), y(mean)]))} />
              <circle cx={x(frame.step)} cy={y(frame.mean)} r="4" />
              <text x={x(stepDomain[1])} y={y(commuteTime) + (isBelow ? 15 : -7)}>
                {note ? "solved" : "exact"} {formatNumber(commuteTime)}
              </text>
            </g>
          );
        })
      }
    </Plot>
  );
}

/** The bars show counts per step, so that histograms with different bin widths have the same area. */
function TripHistogram({ trips, stepDomain, walkerCount }: ChartProps) {
  // The lower bound keeps the first few returns from filling the chart.
  const getMaxHeight = ({ expected, frame }: TripTrack) =>
    Math.max((0.7 * walkerCount) / expected.commuteTime, ...frame.histogram.map((count) => count / frame.binWidth));
  const maxHeight = Math.max(...trips.map(getMaxHeight));
  return (
    <Plot
      description="The histogram of the finished round trips"
      x={{ label: "Steps", domain: stepDomain, format: formatCompact }}
      y={{ label: "Finished round trips", domain: [0, maxHeight], ticks: [] }}
      height={140}
    >
      {(x, y) =>
        trips.map(({ stage, expected: { commuteTime }, frame: { histogram, binWidth } }) => (
          <g key={stage} style={{ color: GRAPH_STAGE_COLOURS[stage] }}>
            {histogram.map((count, bin) => (
              <rect
                key={bin}
                x={x(bin * binWidth)}
                y={y(count / binWidth)}
                width={0.9 * (x(binWidth) - x(0))}
                height={y(0) - y(count / binWidth)}
              />
            ))}
            {commuteTime <= stepDomain[1] && <path class="exact" d={`M${x(commuteTime)} ${y(0)}V${y(maxHeight)}`} />}
          </g>
        ))
      }
    </Plot>
  );
}

export function TripCharts({ trips, walkerCount }: Playback) {
  const connected = trips.filter(({ expected }) => expected.commuteTime < Infinity);
  const commuteTimes = connected.map(({ expected }) => expected.commuteTime);
  if (connected.length === 0) return null;
  const isShared = Math.max(...commuteTimes) <= MAX_SHARED_RATIO * Math.min(...commuteTimes);
  const columns = isShared ? [connected] : connected.map((track) => [track]);
  return (
    <div class="walker-columns">
      {columns.map((columnTrips, index) => {
        const maxStep = Math.max(...columnTrips.map(({ frame }) => frame.histogram.length * frame.binWidth));
        const props: ChartProps = { trips: columnTrips, stepDomain: [0, maxStep], walkerCount };
        return (
          <div key={index}>
            <MeanChart {...props} />
            <TripHistogram {...props} />
          </div>
        );
      })}
    </div>
  );
}
