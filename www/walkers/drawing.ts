// Draws walkers, a trail or a distribution on the canvas that lies over a pane's graph.
import type { DistributionFrame, TripFrame } from "#core";

const TAU = 2 * Math.PI;
/** The turn between consecutive walkers' offsets, which spreads any subset of them evenly over a disc. */
const GOLDEN_ANGLE = 2.39996;
/** The number of a trail's latest edges that are emphasised. */
const RECENT_EDGE_COUNT = 16;
/** Of a larger distribution, only a sample of the vertices and those with a high probability are drawn. */
const MAX_DISC_COUNT = 8000;
/** Up to this many vertices get a ring for their stationary probability. */
export const MAX_RING_COUNT = 150;

type Pixel = [x: number, y: number];

export interface DrawingTarget {
  context: CanvasRenderingContext2D;
  /** The x and y of each vertex. */
  pixels: Float32Array;
  /** The typical distance between neighbouring points, in pixels. */
  spacing: number;
  /** The colours of the way out and of the way back. */
  legColours: [string, string];
  paperColour: string;
}

const clamp = (value: number, min: number, max: number) => Math.min(max, Math.max(min, value));

export function getVertexPixel(pixels: Float32Array, vertex = NaN): Pixel {
  return [pixels[2 * vertex] ?? NaN, pixels[2 * vertex + 1] ?? NaN];
}

/** Returns the pixel at `time` of a walker that arrives at `vertex` at `step`. It eases in and out of each vertex. */
function interpolatePixel(from: Pixel, to: Pixel, step: number, time: number): Pixel {
  const fraction = clamp(1 - (step - time), 0, 1);
  const eased = fraction * fraction * (3 - 2 * fraction);
  return [from[0] + eased * (to[0] - from[0]), from[1] + eased * (to[1] - from[1])];
}

function traceCircle(context: CanvasRenderingContext2D, [x, y]: Pixel, radius: number): void {
  context.beginPath();
  context.arc(x, y, radius, 0, TAU);
}

export function drawTrail(target: DrawingTarget, { trail, step, milestones }: TripFrame, time: number): void {
  const { context, pixels, spacing, legColours, paperColour } = target;
  const path = Array.from(trail, (vertex) => getVertexPixel(pixels, vertex));
  const last = path.pop() ?? [NaN, NaN];
  const head = interpolatePixel(path.at(-1) ?? last, last, step, time);
  path.push(head);
  const headIndex = path.length - 1;
  const arrivalIndex = clamp(headIndex - step + (milestones[0] ?? Infinity), 0, headIndex);
  const width = clamp(spacing / 14, 1.5, 3.5);
  /** Strokes the path between two indices as one shape, so that an edge that it repeats gets no darker. */
  const strokeRange = (first: number, last: number, leg: number) => {
    context.strokeStyle = context.fillStyle = legColours[leg ? 1 : 0];
    context.beginPath();
    for (const pixel of path.slice(first, last + 1)) context.lineTo(...pixel);
    context.stroke();
  };
  context.lineCap = context.lineJoin = "round";
  context.lineWidth = 0.8 * width;
  context.globalAlpha = 0.3;
  strokeRange(0, arrivalIndex, 0);
  if (arrivalIndex < headIndex) strokeRange(arrivalIndex, headIndex, 1);
  for (let index = Math.max(0, headIndex - RECENT_EDGE_COUNT); index < headIndex; index++) {
    const recency = 1 - (headIndex - 1 - index) / RECENT_EDGE_COUNT;
    context.globalAlpha = recency;
    context.lineWidth = width * (0.8 + 0.8 * recency);
    strokeRange(index, index + 1, index < arrivalIndex ? 0 : 1);
  }
  context.globalAlpha = 1;
  context.strokeStyle = paperColour;
  context.lineWidth = 2;
  traceCircle(context, head, 4 + 1.5 * width);
  context.fill();
  context.stroke();
}

export function drawWalkers(target: DrawingTarget, frame: TripFrame, time: number, walkerCount: number): void {
  const { context, pixels, spacing, legColours } = target;
  const { walkers, step } = frame;
  const radius = clamp(spacing / 14, 2.2, 3.8) * clamp((500 / walkerCount) ** 0.25, 0.6, 1.3);
  const maxOffset = clamp(spacing / 4, 3, 16);
  context.globalAlpha = 0.85;
  for (let offset = 0; offset < walkers.length; offset += 4) {
    const [index = 0, previous, vertex, leg] = walkers.subarray(offset, offset + 4);
    const [x, y] = interpolatePixel(getVertexPixel(pixels, previous), getVertexPixel(pixels, vertex), step, time);
    // Each walker has a fixed offset, so that several at one vertex are all visible.
    const distance = maxOffset * Math.sqrt(index / walkerCount);
    const angle = index * GOLDEN_ANGLE;
    context.fillStyle = legColours[leg ? 1 : 0];
    traceCircle(context, [x + distance * Math.cos(angle), y + distance * Math.sin(angle)], radius);
    context.fill();
  }
}

/** Draws a disc at each vertex with an area in proportion to its probability, up to a maximum. */
export function drawDistribution(target: DrawingTarget, { probabilities, stationary }: DistributionFrame): void {
  const { context, pixels, spacing, legColours } = target;
  const vertexCount = probabilities.length;
  const stride = Math.ceil(vertexCount / MAX_DISC_COUNT);
  const uniformRadius = Math.max(1.2, 0.24 * spacing);
  const getRadius = (probability = 0) => uniformRadius * Math.min(10, Math.sqrt(probability * vertexCount));
  context.fillStyle = legColours[0];
  context.globalAlpha = 0.6;
  for (let vertex = 0; vertex < vertexCount; vertex++) {
    const probability = probabilities[vertex] ?? 0;
    if ((vertex % stride > 0 && probability < 1 / MAX_DISC_COUNT) || getRadius(probability) < 0.3) continue;
    traceCircle(context, getVertexPixel(pixels, vertex), getRadius(probability));
    context.fill();
  }
  if (vertexCount > MAX_RING_COUNT) return;
  context.strokeStyle = legColours[1];
  context.lineWidth = 1;
  for (const [vertex, probability] of stationary.entries()) {
    traceCircle(context, getVertexPixel(pixels, vertex), getRadius(probability));
    context.stroke();
  }
}
