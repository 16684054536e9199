// A small square image of palette indices, scaled without smoothing.
import { useLayoutEffect, useRef } from "preact/hooks";

interface Props {
  shades: number[];
  /** Returns the colour of `shade` as #rrggbb, and its opacity from 0 to 255. */
  getColour: (shade: number) => [colour: string, opacity: number];
  description: string;
}

export function PixelImage({ shades, getColour, description }: Props) {
  const canvasRef = useRef<HTMLCanvasElement>(null);
  const size = Math.sqrt(shades.length);
  // `getColour` is called during rendering, so that a change of theme repaints the image.
  const palette = Array.from({ length: 256 }, (_, shade) => getColour(shade));
  useLayoutEffect(() => {
    const image = new ImageData(size, size);
    const rgba = palette.map(([colour, opacity]) => parseInt(colour.slice(1), 16) * 256 + opacity);
    const pixels = new DataView(image.data.buffer);
    for (const [index, shade] of shades.entries()) pixels.setUint32(4 * index, rgba[shade] ?? 0);
    canvasRef.current?.getContext("2d")?.putImageData(image, 0, 0);
  });
  return <canvas ref={canvasRef} class="pixels" width={size} height={size} role="img" aria-label={description} />;
}
