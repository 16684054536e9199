// A thumbnail of the data, coloured by commute time from one point.
import type { CommuteMap } from "#core";
import { useLayoutEffect, useRef } from "preact/hooks";
import { computeDomain } from "../charts";
import { getThemeColour, isDark, getRampColour } from "../theme";

/** In CSS pixels. The canvas has twice this resolution, and is scaled to fit its container. */
const WIDTH = 168;
const HEIGHT = 104;
const MARGIN = 6;

function paintCommuteMap(context: CanvasRenderingContext2D, { positions: places, ranks }: CommuteMap): void {
  const [left, right] = computeDomain(places.map(([x]) => x));
  const [bottom, top] = computeDomain(places.map(([, y]) => y));
  const scale = Math.min((WIDTH - 2 * MARGIN) / (right - left), (HEIGHT - 2 * MARGIN) / (top - bottom));
  const drawDisc = ([x, y]: [number, number], radius: number, colour: string) => {
    const pixelX = WIDTH / 2 + scale * (x - (left + right) / 2);
    const pixelY = HEIGHT / 2 - scale * (y - (bottom + top) / 2);
    context.beginPath();
    context.arc(pixelX, pixelY, radius, 0, 2 * Math.PI);
    context.fillStyle = colour;
    context.fill();
  };
  const radius = Math.min(4.5, 1 + 30 / Math.sqrt(places.length));
  for (const [index, position] of places.entries()) drawDisc(position, radius, getRampColour(ranks[index] ?? 1));
  // The first position is that of the source point, which is marked with a ring.
  const [source] = places;
  if (!source) return;
  drawDisc(source, 5.5, getThemeColour("text"));
  drawDisc(source, 4, getThemeColour("paper"));
  drawDisc(source, 2, getThemeColour("text"));
}

export function CommuteThumbnail({ map, description }: { map?: CommuteMap; description: string }) {
  const canvasRef = useRef<HTMLCanvasElement>(null);
  useLayoutEffect(() => {
    const context = canvasRef.current?.getContext("2d");
    context?.setTransform(2, 0, 0, 2, 0, 0);
    context?.clearRect(0, 0, WIDTH, HEIGHT);
    if (context && map) paintCommuteMap(context, map);
  }, [map, isDark.value]);
  return <canvas ref={canvasRef} width={2 * WIDTH} height={2 * HEIGHT} role="img" aria-label={description} />;
}
