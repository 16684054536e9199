// Switches to the commute-time layout, and morphs it from before densifying to after.
import { useEffect, useState } from "preact/hooks";
import { Icon } from "../controls";
import { defaults } from "../defaults";
import { formatPercent } from "../format";
import { commuteLayout, comparison } from "../stage/panes";
import { isBusy } from "../stage/status";
import { isDensified, openedExperimentCount, setView } from "../state";
import { prefersReducedMotion } from "../theme";
import "./layout.css";

const FRAME_COUNT = 40;
const FRAME_DURATION_MS = 30;
/** The first frame lasts long enough to be seen as the layout before densifying. */
const FIRST_FRAME_DURATION_MS = 900;

function describeFraction(fraction: number): string {
  if (fraction === 0) return "Before densifying";
  return fraction === 1 ? "After densifying" : `${formatPercent(fraction)} of the way`;
}

export function LayoutControl() {
  const fraction = commuteLayout.value;
  const frame = Math.round((fraction ?? 0) * FRAME_COUNT);
  const [isPlaying, setIsPlaying] = useState(false);
  useEffect(() => setIsPlaying(false), [openedExperimentCount.value]);
  useEffect(() => {
    if (!isPlaying || isBusy.value) return;
    if (fraction === undefined || frame === FRAME_COUNT) return setIsPlaying(false);
    const advance = () => setView({ commuteLayout: (frame + 1) / FRAME_COUNT });
    const timer = setTimeout(advance, frame === 0 ? FIRST_FRAME_DURATION_MS : FRAME_DURATION_MS);
    return () => clearTimeout(timer);
  }, [isPlaying, fraction, isBusy.value]);

  const toggleLayout = () => {
    // Beside the graph before densifying, both ends of the morph are already in view.
    const shouldPlay = isDensified.value && !prefersReducedMotion.value && !comparison.value;
    const initialFraction = shouldPlay ? 0 : 1;
    setView({ commuteLayout: fraction === undefined ? initialFraction : undefined, camera: defaults.view.camera });
    setIsPlaying(fraction === undefined && shouldPlay);
  };
  const togglePlayback = () => {
    if (!isPlaying && frame === FRAME_COUNT) setView({ commuteLayout: 0 });
    setIsPlaying(!isPlaying);
  };
  const pauseAt = (next: number) => {
    setIsPlaying(false);
    setView({ commuteLayout: next });
  };
  return (
    <div class="layout-control">
      <button
        class="quiet workbench-only"
        aria-pressed={fraction !== undefined}
        title="Place each point near those that a walker reaches soonest"
        onClick={toggleLayout}
      >
        {comparison.value ? "Commute layout" : "Place by commute time"}
      </button>
      {fraction !== undefined && isDensified.value && (
        <div class="morph">
          <button class="quiet square" aria-label={isPlaying ? "Pause" : "Play the morph"} onClick={togglePlayback}>
            <Icon name={isPlaying ? "pause" : "play"} />
          </button>
          <span data-active={fraction === 0 || undefined}>before</span>
          <input
            type="range"
            aria-label="Commute times, from before densifying to after"
            aria-valuetext={describeFraction(fraction)}
            max={FRAME_COUNT}
            value={frame}
            style={{ "--filled": `${100 * fraction}%` }}
            onInput={(event) => pauseAt(event.currentTarget.valueAsNumber / FRAME_COUNT)}
          />
          <span data-active={fraction === 1 || undefined}>after</span>
        </div>
      )}
    </div>
  );
}
