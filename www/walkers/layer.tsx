// What the walkers add to a pane: a canvas of their own, the labels of both endpoints, and a step counter.
import { untracked, useComputed, useSignalEffect } from "@preact/signals";
import { useLayoutEffect, useRef } from "preact/hooks";
import { formatCount } from "../format";
import { type PaneId, paneSize } from "../stage/panes";
import type { Surface } from "../stage/surface";
import { getThemeColour } from "../theme";
import { drawDistribution, drawTrail, drawWalkers, type DrawingTarget, getVertexPixel } from "./drawing";
import { playback, startPlayback } from "./playback";
import { getPaneStage } from "./settings";

const ENDPOINT_LABELS = ["Start", "Target"];

/** Returns the current frame of the graph that a pane displays. */
function getPaneFrames(paneId: PaneId) {
  const { trips, distributions } = playback.value ?? {};
  const isDisplayed = ({ stage }: { stage: string }) => stage === getPaneStage(paneId);
  return { trip: trips?.find(isDisplayed)?.frame, distribution: distributions?.find(isDisplayed)?.frame };
}

export function StepCounter({ surface: { paneId } }: { surface: Surface }) {
  const { trip, distribution } = getPaneFrames(paneId);
  const frame = trip ?? distribution;
  // The empty element reserves its height, so that a restart does not resize the picture.
  if (!frame || !playback.value) return <p class="walker-counter" />;
  const { time, mode, walkerCount } = playback.value;
  const step = trip ? Math.min(frame.step, Math.ceil(time)) : frame.step;
  let status = "";
  if (trip && mode === "ensemble") status = `${formatCount(trip.returnedCount)} of ${formatCount(walkerCount)} back`;
  if (trip && mode === "single") {
    status = time >= (trip.milestones[0] ?? Infinity) ? "on the way back" : "on the way out";
    if (trip.isFinished && time >= trip.step) status = trip.returnedCount ? "back at the start" : "stopped";
  }
  return (
    <p class="walker-counter">
      Step <strong>{formatCount(step)}</strong> {status && <span>{status}</span>}
    </p>
  );
}

export function WalkerLayer({ surface }: { surface: Surface }) {
  const { paneId } = surface;
  const canvasRef = useRef<HTMLCanvasElement>(null);
  // This layer is rendered wherever the panel is open, including an embedded page, so it runs the playback.
  useLayoutEffect(() => (paneId === "current" ? startPlayback() : undefined), [paneId]);
  // Every pan, zoom and change of layout ends in a painted frame.
  const geometry = useComputed(() => {
    const viewState = surface.getViewState();
    const canvas = surface.paintedFrame.value && surface.canvas;
    return canvas && { pixels: canvas.computeVertexPixels(viewState), spacing: canvas.getPixelSpacing(viewState) };
  });
  const endpoints = useComputed(() => playback.value?.endpoints).value;
  // A distribution has many discs, so it is redrawn only when its step changes.
  const redrawKey = useComputed(() => getPaneFrames(paneId).distribution?.step ?? playback.value);

  useSignalEffect(() => {
    void redrawKey.value;
    const { trip, distribution } = untracked(() => getPaneFrames(paneId));
    const { time = 0, walkerCount = 1 } = playback.peek() ?? {};
    const [width = 0, height = 0] = paneSize.value.map((length) => Math.round(length * devicePixelRatio));
    const canvas = canvasRef.current;
    const context = canvas?.getContext("2d");
    if (!canvas || !context) return;
    if (canvas.width !== width || canvas.height !== height) Object.assign(canvas, { width, height });
    context.setTransform(devicePixelRatio, 0, 0, devicePixelRatio, 0, 0);
    context.clearRect(0, 0, ...paneSize.value);
    if (!geometry.value) return;
    const target: DrawingTarget = {
      context,
      ...geometry.value,
      legColours: [getComputedStyle(canvas).color, getThemeColour("text")],
      paperColour: getThemeColour("paper"),
    };
    if (distribution) drawDistribution(target, distribution);
    else if (trip && walkerCount === 1) drawTrail(target, trip, time);
    else if (trip) drawWalkers(target, trip, time, walkerCount);
  });

  if (!getPaneStage(paneId)) return null;
  const pixels = geometry.value?.pixels;
  return (
    <div class="walker-layer">
      <canvas ref={canvasRef} aria-hidden="true" />
      {pixels &&
        endpoints?.map((vertex, index) => {
          const [x, y] = getVertexPixel(pixels, vertex);
          // Near the pane's border, the label shifts to stay in view.
          const labelOffset = `clamp(-100%, clamp(${2 - x}px, -50%, ${paneSize.value[0] - 2 - x}px - 100%), 0px)`;
          return (
            <span key={index} class="walker-endpoint" data-vertex={vertex} style={{ translate: `${x}px ${y}px` }}>
              <span style={{ translate: labelOffset }}>{ENDPOINT_LABELS[index]}</span>
            </span>
          );
        })}
    </div>
  );
}
