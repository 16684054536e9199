// The results of round trips: the walkers' step counts beside the expected ones, and what to make of them.
import { GRAPH_STAGE_LABELS } from "../distances/comparison";
import { formatCount, formatNumber } from "../format";
import type { Playback, TripTrack } from "./playback";

const formatExpected = (value: number) => (Number.isFinite(value) ? formatNumber(value) : "∞");

/** Returns the notes of `tracks`. One that not all of them share is prefixed with the name of its graph. */
export function listNotes<Track extends Pick<TripTrack, "stage">>(
  tracks: Track[],
  getNote: (track: Track) => string | undefined,
): string[] {
  const notes = tracks.map(getNote);
  if (notes.every((note) => note === notes[0])) return notes[0] ? [notes[0]] : [];
  return tracks.flatMap(({ stage }, index) => (notes[index] ? `${GRAPH_STAGE_LABELS[stage]}: ${notes[index]}` : []));
}

export function describeTripLimit({ expected, frame }: TripTrack): string | undefined {
  if (expected.commuteTime === Infinity) return "No path joins the two points, so no walker ever arrives.";
  // A sample that misses a heavy tail underestimates its standard error too.
  if (frame.standardError != null && frame.mean + 4 * frame.standardError < 0.99 * expected.commuteTime) {
    return "The mean falls short. Much of this commute time comes from rare, very long trips, such as through a bottleneck, and these walkers made too few.";
  }
  if (!frame.isFinished || frame.walkers.length === 0) return undefined;
  const advice = frame.trail.length === 0 ? " Fewer walkers may get further." : "";
  return `The simulation stopped at its limit of ${formatCount(frame.step)} steps, so its counts are lower bounds.${advice}`;
}

function TripRows({ track, isSingle, hasStage }: { track: TripTrack; isSingle: boolean; hasStage: boolean }) {
  const { stage, expected, frame } = track;
  // Unfinished walkers may still increase a mean.
  const prefix = frame.walkers.length > 0 ? "≥ " : "";
  const formatObserved = (value: number) => (isSingle ? formatCount(value) : prefix + formatNumber(value));
  return (
    <tbody>
      <tr>
        {hasStage && (
          <th scope="rowgroup" rowSpan={2} data-stage={stage}>
            {GRAPH_STAGE_LABELS[stage]}
          </th>
        )}
        <th scope="row">{isSingle ? "This walker" : "Walkers"}</th>
        <td>{formatObserved(frame.legMeans[0])}</td>
        <td>{formatObserved(frame.legMeans[1])}</td>
        <td data-walkers={`mean-${stage}`} data-value={frame.mean}>
          <strong>{formatObserved(frame.mean)}</strong>
        </td>
      </tr>
      <tr>
        <th scope="row">{expected.note ? "Solved" : isSingle ? "Exact mean" : "Exact"}</th>
        <td title="The hitting time of the target">{formatExpected(expected.hittingTimes[0])}</td>
        <td title="The hitting time of the start">{formatExpected(expected.hittingTimes[1])}</td>
        <td title="The commute time" data-walkers={`exact-${stage}`} data-value={expected.commuteTime}>
          <strong>{formatExpected(expected.commuteTime)}</strong>
        </td>
      </tr>
    </tbody>
  );
}

export function TripTable({ trips, walkerCount }: Playback) {
  const hasStage = trips.length > 1;
  return (
    <table class="walker-table walker-trips">
      <thead>
        <tr>
          <td colSpan={hasStage ? 2 : 1}>Steps</td>
          <th scope="col">
            <i class="walker-key" /> Out
          </th>
          <th scope="col">
            <i class="walker-key returning" /> Back
          </th>
          <th scope="col">Round trip</th>
        </tr>
      </thead>
      {trips.map((track) => (
        <TripRows key={track.stage} track={track} isSingle={walkerCount === 1} hasStage={hasStage} />
      ))}
    </table>
  );
}

/** Explains the ensemble's mean: its bias while walkers are out, and afterwards its standard error. */
export function MeanCaption({ trips }: Playback) {
  const errors = trips.flatMap(({ stage, frame: { standardError } }) => {
    if (standardError == null) return [];
    return `±${formatNumber(Number(standardError.toPrecision(2)))}${trips.length > 1 ? ` ${stage}` : ""}`;
  });
  return (
    <p class="hint">
      {errors.length === trips.length
        ? `All are back. Chance leaves their mean a standard error of ${errors.join(" and ")}.`
        : "Walkers still under way count with their steps so far, so the mean climbs until the last is back."}
    </p>
  );
}

/** The identity that gives the commute time without a simulation, with each graph's values. */
export function CommuteIdentity({ trips, mode }: Playback) {
  const connected = trips.filter(({ expected }) => expected.commuteTime < Infinity);
  if (connected.length === 0) return null;
  return (
    // A tour shows one walker before it has introduced resistance.
    <div class={mode === "single" ? "walker-identity workbench-only" : "walker-identity"}>
      <p>commute time = volume × resistance</p>
      {connected.map(({ stage, expected: { commuteTime, volume, resistance } }) => (
        <p key={stage}>
          {trips.length > 1 && <span class="hint">{GRAPH_STAGE_LABELS[stage]} </span>}
          {formatNumber(commuteTime)} = {formatNumber(volume)} × {formatNumber(resistance)}
        </p>
      ))}
    </div>
  );
}
