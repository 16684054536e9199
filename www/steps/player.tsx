import { batch } from "@preact/signals";
import { useEffect } from "preact/hooks";
import { Icon } from "../controls";
import { useQuery } from "../engine/session";
import { formatPercent } from "../format";
import { iterate, LAST_FILTER_FRAME, playedIterate } from "../stage/panes";
import { isBusy } from "../stage/status";
import { openedExperimentCount, setView, view } from "../state";
import { prefersReducedMotion } from "../theme";

/** Returns the duration of `frame`. The first frames, which change the most, last longer. */
const getFrameDurationMs = (frame: number) => 110 + 700 / (frame + 1);

/** Sets the playing or the paused iterate. A paused iterate is stored in the view, so that a link restores it. */
function setIterate(playingFrame: number | undefined, pausedFrame?: number): void {
  batch(() => {
    playedIterate.value = playingFrame;
    setView({ iterate: pausedFrame });
  });
}

interface PlayerProps {
  /** The labels of the play button and of the slider. */
  labels: [play: string, slider: string];
  lastFrame: number;
  describeFrame: (frame: number) => string;
}

/** Plays the iterates of the Dirichlet solve. */
export function DiffusionPlayer() {
  const lastFrame = (useQuery("countIterates").value ?? 1) - 1;
  const describeFrame = (frame: number) => {
    if (frame === lastFrame) return "Solved";
    return frame === 0 ? "Seeds only" : `Frame ${frame} of ${lastFrame}`;
  };
  return <Player labels={["Play the diffusion", "Iterate"]} {...{ lastFrame, describeFrame }} />;
}

/** Raises the filter's strength from 0 to its setting. */
export function FilterPlayer() {
  const describeFrame = (frame: number) => {
    if (frame === LAST_FILTER_FRAME) return "Filtered";
    return frame === 0 ? "Unfiltered" : `${formatPercent(frame / LAST_FILTER_FRAME)} applied`;
  };
  return <Player labels={["Play the filter", "Fading"]} lastFrame={LAST_FILTER_FRAME} describeFrame={describeFrame} />;
}

/** Plays the frames of the current step, and lets the user scrub through them. */
function Player({ labels: [playLabel, sliderLabel], lastFrame, describeFrame }: PlayerProps) {
  const isPlaying = playedIterate.value !== undefined;
  const frame = Math.min(iterate.value ?? lastFrame, lastFrame);
  const toIterate = (index: number) => (index < lastFrame ? index : undefined);

  useEffect(() => {
    if (!prefersReducedMotion.peek() && view.peek().iterate === undefined) playedIterate.value = 0;
    return () => {
      playedIterate.value = undefined;
    };
  }, [openedExperimentCount.value]);
  useEffect(() => {
    if (!isPlaying || lastFrame < 1 || isBusy.value) return;
    const timer = setTimeout(() => (playedIterate.value = toIterate(frame + 1)), getFrameDurationMs(frame));
    return () => clearTimeout(timer);
  }, [isPlaying, frame, lastFrame, isBusy.value]);

  const pauseAtFrame = (index: number) => setIterate(undefined, toIterate(index));
  const togglePlayback = () => (isPlaying ? pauseAtFrame(frame) : setIterate(toIterate(frame) ?? 0));
  const frameLabel = describeFrame(frame);
  return (
    <div class="player">
      <button class="square" aria-label={isPlaying ? "Pause" : playLabel} onClick={togglePlayback}>
        <Icon name={isPlaying ? "pause" : "play"} />
      </button>
      <input
        type="range"
        aria-label={sliderLabel}
        aria-valuetext={frameLabel}
        max={lastFrame}
        value={frame}
        style={{ "--filled": `${(100 * frame) / Math.max(1, lastFrame)}%` }}
        onInput={(event) => pauseAtFrame(event.currentTarget.valueAsNumber)}
      />
      <span class="hint">{lastFrame > 0 && frameLabel}</span>
    </div>
  );
}
