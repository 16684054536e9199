// The walkers' panel: one round trip, the round trips of an ensemble, or a walker's exact distribution.
import type { WalkerMode } from "#core";
import { batch, computed } from "@preact/signals";
import { Icon, SegmentedControl, Select, Toggle } from "../controls";
import type { Panel } from "../drawer";
import { QueryError } from "../engine/query-error";
import { useQuery } from "../engine/session";
import { formatCount } from "../format";
import { comparison, selection } from "../stage/panes";
import { isBusy } from "../stage/status";
import { isDensified, result, setView } from "../state";
import { prefersReducedMotion } from "../theme";
import { describeDistributionLimit, StepSlider, VariationChart, VariationTable } from "./distribution";
import { MAX_RING_COUNT } from "./drawing";
import { StepCounter, WalkerLayer } from "./layer";
import { isPlaying, isSlow, type Playback, playback, playbackError, skipToEnd, togglePlayback } from "./playback";
import { setWalkers, walkerSettings } from "./settings";
import { TripCharts } from "./trip-charts";
import { CommuteIdentity, describeTripLimit, listNotes, MeanCaption, TripTable } from "./trips";
import "./walkers.css";

const MODE_LABELS: Record<WalkerMode, string> = {
  single: "One walker",
  ensemble: "Many walkers",
  distribution: "Forgetting",
};
const WALKER_COUNTS = [20, 100, 500, 2000];

const isFinished = computed(() => playback.value?.isFinished ?? false);
const playbackState = computed(() => (isFinished.value ? "finished" : isPlaying.value ? "playing" : "paused"));

/** The two modes that compare graphs open both, unless a second pane would push the panel off a narrow screen. */
function selectMode(mode: WalkerMode): void {
  const shouldCompare = mode !== "single" && isDensified.peek() && matchMedia("(width >= 860px)").matches;
  batch(() => {
    setWalkers({ mode, step: undefined });
    if (shouldCompare && !comparison.peek()) setView({ comparison: { kind: "before" } });
  });
}

function PlayButton() {
  if (prefersReducedMotion.value) return null;
  const { mode, step } = walkerSettings.value;
  const canReplay = isFinished.value && (mode !== "distribution" || step === undefined);
  return (
    <button class="walker-play" onClick={togglePlayback}>
      <Icon name={isPlaying.value ? "pause" : "play"} />
      {isPlaying.value ? "Pause" : canReplay ? "Replay" : "Play"}
    </button>
  );
}

function TripControls() {
  const { mode, count, seed } = walkerSettings.value;
  const counts = [...WALKER_COUNTS, count].map((option) => [option, `${formatCount(option)} walkers`] as const);
  return (
    <div class="row">
      <PlayButton />
      {!prefersReducedMotion.value && (
        <button disabled={isFinished.value} onClick={skipToEnd} title="Skip to the end">
          Skip
        </button>
      )}
      <button onClick={() => setWalkers({ seed: (seed + 1) >>> 0 })} title={`The random seed is ${seed}`}>
        <Icon name="dice" /> Again
      </button>
      {mode === "single" && !prefersReducedMotion.value && (
        <Toggle label="Stay slow" value={isSlow.value} onChange={(isChecked) => (isSlow.value = isChecked)} />
      )}
      {mode === "ensemble" && (
        <Select
          label="Number of walkers"
          hideLabel
          value={String(count)}
          options={Object.fromEntries(counts)}
          onChange={(value) => setWalkers({ count: Number(value) })}
        />
      )}
    </div>
  );
}

function DistributionControls() {
  return (
    <div class="walker-slider">
      <PlayButton />
      {playback.value && <StepSlider {...playback.value} />}
    </div>
  );
}

function PlaybackControls() {
  return walkerSettings.value.mode === "distribution" ? <DistributionControls /> : <TripControls />;
}

function PlaybackNotes({ trips, distributions }: Playback) {
  const hasDuplicates = useQuery("countDuplicateRows").value;
  const notes = [
    ...(hasDuplicates ? ["Identical rows are joined by heavy edges, so a walker takes many steps between them."] : []),
    ...listNotes(trips, describeTripLimit),
    ...listNotes(trips, ({ expected }) => expected.note ?? undefined),
    ...listNotes(distributions, describeDistributionLimit),
  ];
  return notes.map((note) => (
    <p key={note} class="walker-note" role="status">
      {note}
    </p>
  ));
}

function PlaybackResults({ isCompact }: { isCompact?: boolean }) {
  const current = playback.value;
  if (playbackError.value) return <QueryError text={playbackError.value} />;
  if (!current && !isBusy.value && !result.value) return <p class="hint">There is no graph to walk on.</p>;
  if (!current) return <p class="hint walker-pending">Computing…</p>;
  const { mode, trips } = current;
  // Beside the charts of two graphs, it would not fit in a tour.
  const hasIdentity = mode === "single" || trips.length === 1;
  return (
    <>
      {mode === "distribution" ? <VariationTable {...current} /> : <TripTable {...current} />}
      {!isCompact && mode === "distribution" && <VariationChart {...current} />}
      {!isCompact && mode === "ensemble" && <TripCharts {...current} />}
      {!isCompact && hasIdentity && <CommuteIdentity {...current} />}
      {mode === "ensemble" && <MeanCaption {...current} />}
      <PlaybackNotes {...current} />
    </>
  );
}

function getPickingHint(): string {
  if (walkerSettings.value.mode === "distribution") return "Pick any point to start from it.";
  return selection.value?.kind === "point" ? "Now pick the target." : "Pick any two points: a start, then a target.";
}

function SingleExplanation() {
  return (
    <>
      <p>
        At each step the walker takes one of its point’s edges at random, a heavy one more often. The mean steps out and
        back are the two <strong>hitting times</strong>, and their sum is the <strong>commute time</strong>.
      </p>
      <p class="workbench-only">
        One trip is mostly luck.{" "}
        <button class="link" onClick={() => selectMode("ensemble")}>
          Release {formatCount(walkerSettings.value.count)} walkers
        </button>
      </p>
    </>
  );
}

const hasRings = computed(() => (result.value?.summary.points ?? Infinity) <= MAX_RING_COUNT);

function DistributionExplanation() {
  const { lazy } = walkerSettings.value;
  return (
    <>
      <p>
        A disc shows the exact chance that the walker is there. In the long run{hasRings.value && " (the rings)"} it
        depends only on the point’s degree. If a walker forgets its start long before it finds its target, its hitting
        time says little about where it began.
      </p>
      <Toggle label="Lazy walker: stays put half the time" value={lazy} onChange={(lazy) => setWalkers({ lazy })} />
    </>
  );
}

function WalkersPanel() {
  const { mode } = walkerSettings.value;
  return (
    <div class="stack walkers" data-state={playbackState} data-mode={mode}>
      <div class="workbench-only">
        <SegmentedControl label="What to show" hideLabel options={MODE_LABELS} value={mode} onChange={selectMode} />
      </div>
      <PlaybackControls />
      <div class="stack walker-results">
        <PlaybackResults />
      </div>
      {mode === "single" && <SingleExplanation />}
      {mode === "distribution" && <DistributionExplanation />}
      <p class="hint workbench-only">{getPickingHint()}</p>
    </div>
  );
}

/** An embedded page has no drawer, so it gets the controls and the numbers below its picture. */
function EmbeddedWalkers() {
  return (
    <div class="walkers embedded-walkers" data-state={playbackState}>
      <PlaybackControls />
      <div class="stack">
        <PlaybackResults isCompact />
      </div>
    </div>
  );
}

export const WALKERS_PANEL: Panel = {
  name: "walkers",
  title: "Walkers",
  Content: WalkersPanel,
  Overlay: EmbeddedWalkers,
  PaneLayer: WalkerLayer,
  PaneStatus: StepCounter,
  ownsSelection: true,
  getPickMode: () => (walkerSettings.peek().mode === "distribution" ? "point" : "pair"),
};
