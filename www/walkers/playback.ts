// Plays the walkers' animation: advances its clock, and requests each frame from the Worker that holds the result.
import type { DistributionFrame, ExpectedTrip, GraphStage, TripFrame, WalkerMode } from "#core";
import { computed, effect, signal, untracked } from "@preact/signals";
import { enginePool } from "../engine/pool";
import type { Arguments, Method, MethodResult } from "../engine/protocol";
import { querySession, retryCount } from "../engine/session";
import { getErrorMessage } from "../errors";
import { selection } from "../stage/panes";
import { openedExperimentCount, result, source } from "../state";
import { prefersReducedMotion } from "../theme";
import { listWalkStages, setWalkers, walkerSettings } from "./settings";
import { getDistributionSpeed, getEnsembleSpeed, getSingleSpeed } from "./speed";

/** A step beyond the limit of any simulation. */
const LAST_STEP = 2 ** 32 - 1;
/** The clock ignores a longer gap between frames, such as the time in a hidden tab. */
const MAX_FRAME_SECONDS = 0.25;
const MIN_HORIZON = 10;

export interface TripTrack {
  stage: GraphStage;
  expected: ExpectedTrip;
  frame: TripFrame;
}

export interface DistributionTrack {
  stage: GraphStage;
  frame: DistributionFrame;
}

/** One frame of the animation, with a track for each graph. Either `trips` or `distributions` is empty. */
export interface Playback {
  mode: WalkerMode;
  /** The start, and the target if there is one. */
  endpoints: number[];
  walkerCount: number;
  /** The clock that both graphs share, in steps. It is fractional while walkers are between vertices. */
  time: number;
  isFinished: boolean;
  trips: TripTrack[];
  distributions: DistributionTrack[];
}

export const playback = signal<Playback>();
export const playbackError = signal<string>();
/** How round trips are played. A distribution is paused by the view's `walkers.step`. */
const tripControl = signal<"play" | "pause" | "skip">("play");
/** Whether a single walker keeps its initial speed. */
export const isSlow = signal(false);
const replayCount = signal(0);
const pausedStep = computed(() => walkerSettings.value.step);

export const isPlaying = computed(() => {
  const isPaused =
    walkerSettings.value.mode === "distribution" ? pausedStep.value !== undefined : tripControl.value === "pause";
  return !isPaused && !playback.value?.isFinished;
});

/** Pauses, resumes, or replays a finished animation. */
export function togglePlayback(): void {
  const { time = 0, isFinished, distributions = [] } = playback.peek() ?? {};
  const wasPlaying = isPlaying.peek();
  if (walkerSettings.peek().mode === "distribution") {
    setWalkers({ step: wasPlaying ? Math.floor(time) : undefined });
    if (!wasPlaying && time >= getHorizon(distributions)) replayCount.value++;
  } else if (isFinished) {
    replayCount.value++;
  } else {
    tripControl.value = wasPlaying ? "pause" : "play";
  }
}

export function skipToEnd(): void {
  tripControl.value = "skip";
}

/** Returns the step by which every distribution has converged, as far as that is computed and within the work limit. */
export function getHorizon(tracks: DistributionTrack[]): number {
  const lastCurveStep = Math.max(MIN_HORIZON, ...tracks.map(({ frame }) => frame.curve.at(-1)?.[0] ?? 0));
  return Math.min(lastCurveStep, ...tracks.map(({ frame }) => frame.maxStep));
}

/** Bypasses the scheduler's queue where possible, since the page would count as busy throughout the animation. */
function queryFrame<M extends Method>(method: M, ...args: Arguments<M>): Promise<MethodResult<M>> {
  const displayed = result.peek();
  const engine = enginePool.resultEngine;
  return displayed && engine.hasResult(displayed) ? engine.call(method, ...args) : querySession(method, ...args);
}

/** Resolves when a control of the playback changes, or `abortSignal` aborts. */
function waitForControl(abortSignal: AbortSignal): Promise<void> {
  return new Promise((resolve) => {
    let runCount = 0;
    const dispose = effect(() => {
      // Reading these signals subscribes to them.
      void [tripControl.value, pausedStep.value, prefersReducedMotion.value];
      if (runCount++ > 0) finish();
    });
    function finish() {
      dispose();
      abortSignal.removeEventListener("abort", finish);
      resolve();
    }
    abortSignal.addEventListener("abort", finish);
  });
}

/** Returns a function that waits for the next animation frame, and returns the seconds since its previous call. */
function createFrameTimer(): () => Promise<number> {
  let lastTime: number | undefined;
  return async () => {
    const time = await new Promise(requestAnimationFrame);
    const seconds = (time - (lastTime ?? time)) / 1000;
    lastTime = time;
    return Math.min(seconds, MAX_FRAME_SECONDS);
  };
}

type PlaybackBase = Omit<Playback, "time" | "isFinished">;

async function playRoundTrips(base: PlaybackBase, stages: GraphStage[], abortSignal: AbortSignal): Promise<void> {
  const [a = 0, b = 0] = base.endpoints;
  const { seed } = walkerSettings.peek();
  const seekFrame = (stage: GraphStage, step: number) =>
    queryFrame("seekRoundTrips", stage, a, b, base.walkerCount, seed, step);
  let trips: TripTrack[] = [];
  for (const stage of stages) {
    const expected = await querySession("computeExpectedTrip", stage, a, b);
    abortSignal.throwIfAborted();
    trips.push({ stage, expected, frame: await seekFrame(stage, 0) });
    abortSignal.throwIfAborted();
  }
  const waitForFrame = createFrameTimer();
  let time = 0;
  for (;;) {
    // The clock waits for a simulation that lags behind it.
    const running = trips.filter(({ frame }) => !frame.isFinished);
    const lastStep = Math.max(...trips.map(({ frame }) => frame.step));
    time = Math.min(time, lastStep, ...running.map(({ frame }) => frame.step));
    const isFinished = running.length === 0 && time >= lastStep;
    if (isFinished || !prefersReducedMotion.peek()) playback.value = { ...base, trips, time, isFinished };
    if (isFinished) return;

    if (tripControl.peek() === "skip" || prefersReducedMotion.peek()) {
      time = LAST_STEP;
    } else if (tripControl.peek() === "pause") {
      await waitForControl(abortSignal);
    } else {
      const milestones = trips.flatMap(({ frame }) => frame.milestones);
      const commuteTime = Math.min(...running.map(({ expected }) => expected.commuteTime));
      const speed =
        base.mode === "single"
          ? getSingleSpeed(isSlow.peek() ? 0 : time, milestones)
          : getEnsembleSpeed(time, commuteTime);
      time = Math.min(LAST_STEP, time + speed * (await waitForFrame()));
    }
    abortSignal.throwIfAborted();
    const advanceTrack = async (track: TripTrack) =>
      track.frame.isFinished || track.frame.step >= time
        ? track
        : { ...track, frame: await seekFrame(track.stage, Math.ceil(time)) };
    trips = await Promise.all(trips.map(advanceTrack));
    abortSignal.throwIfAborted();
  }
}

async function playDistributions(base: PlaybackBase, stages: GraphStage[], abortSignal: AbortSignal): Promise<void> {
  const [start = 0] = base.endpoints;
  const { lazy } = walkerSettings.peek();
  const waitForFrame = createFrameTimer();
  let distributions: DistributionTrack[] = [];
  let time = 0;
  for (;;) {
    const isReduced = prefersReducedMotion.peek();
    const requestedStep = pausedStep.peek();
    const maxStep = Math.min(...distributions.map(({ frame }) => frame.maxStep));
    time = Math.min(maxStep, requestedStep ?? (isReduced ? getHorizon(distributions) : time));
    const step = Math.floor(time);
    const isUpToDate = ({ frame }: DistributionTrack) => frame.step === step && frame.isCurveComplete;
    const seekTrack = async (stage: GraphStage) =>
      distributions.find((track) => track.stage === stage && isUpToDate(track)) ?? {
        stage,
        frame: await queryFrame("seekDistribution", stage, start, lazy, step),
      };
    distributions = await Promise.all(stages.map(seekTrack));
    abortSignal.throwIfAborted();

    const horizon = getHorizon(distributions);
    const isFinished = distributions.every(isUpToDate) && (requestedStep !== undefined || step >= horizon);
    const isAtStep = distributions.every(({ frame }) => frame.step === step);
    // With reduced motion, the steps on the way to the horizon are not displayed.
    const isSkipping = isReduced && requestedStep === undefined;
    if (isFinished || (isAtStep && !isSkipping)) playback.value = { ...base, distributions, time, isFinished };
    if (isFinished && requestedStep === pausedStep.peek()) {
      await waitForControl(abortSignal);
    } else if (requestedStep === undefined && isAtStep && !isReduced) {
      time = Math.min(horizon, time + getDistributionSpeed(time) * (await waitForFrame()));
    }
    abortSignal.throwIfAborted();
  }
}

async function playCurrentView(abortSignal: AbortSignal): Promise<void> {
  const { mode, count } = walkerSettings.peek();
  const picked = selection.peek();
  const stages = listWalkStages();
  const base = { mode, walkerCount: mode === "ensemble" ? count : 1, trips: [], distributions: [] };
  const endpointCount = mode === "distribution" ? 1 : 2;
  let endpoints = picked ? [...new Set([picked.a, "b" in picked ? picked.b : picked.a])] : [];
  if (endpoints.length < endpointCount) endpoints = [...(await querySession("suggestWalkerPair", picked?.a))];
  abortSignal.throwIfAborted();
  const playTracks = mode === "distribution" ? playDistributions : playRoundTrips;
  return playTracks({ ...base, endpoints: endpoints.slice(0, endpointCount) }, stages, abortSignal);
}

/** Changes whenever the animation has to restart, other than for a new result. */
const restartKey = computed(() =>
  JSON.stringify([
    { ...walkerSettings.value, step: undefined },
    selection.value,
    listWalkStages(),
    [openedExperimentCount.value, replayCount.value, retryCount.value],
  ]),
);
/** The view's selection refers to the requested data, so a result of earlier data is not played. */
const playableResult = computed(() => (result.value?.source === source.value ? result.value : undefined));

/** Keeps `playback` playing the current view. Returns a function that stops doing so. */
export function startPlayback(): () => void {
  return effect(() => {
    void restartKey.value;
    if (!playableResult.value) return;
    const abortController = new AbortController();
    tripControl.value = "play";
    untracked(() => playCurrentView(abortController.signal)).catch((error) => {
      if (!abortController.signal.aborted) playbackError.value = getErrorMessage(error);
    });
    return () => {
      abortController.abort();
      playback.value = playbackError.value = undefined;
    };
  });
}
