// The axes and grid around a chart's marks. The chart fills its parent's width without scaling its text.
import type { ComponentChildren } from "preact";
import { useLayoutEffect, useRef, useState } from "preact/hooks";
import { type Axis, formatTick, type Scale, createScale, computeTicks } from "./scale";
import "./charts.css";

const MARGIN = { left: 44, right: 12, top: 24, bottom: 38 };
/** An upper estimate of the width of one character of a tick label, in pixels. */
const CHARACTER_WIDTH = 6.8;

interface Props {
  /** The chart's accessible name. */
  description: string;
  x: Axis;
  y: Axis;
  height?: number;
  /** Whether the marks contain links or buttons. */
  interactive?: boolean;
  children: (x: Scale, y: Scale) => ComponentChildren;
}

/** Returns a ref for an element, and that element's current width. */
function useWidth<T extends Element>() {
  const ref = useRef<T>(null);
  const [width, setWidth] = useState(0);
  useLayoutEffect(() => {
    const updateWidth = () => setWidth(ref.current?.clientWidth ?? 0);
    const observer = new ResizeObserver(updateWidth);
    if (ref.current) observer.observe(ref.current);
    updateWidth();
    return () => observer.disconnect();
  }, []);
  return [ref, width] as const;
}

/** Keeps every n-th tick, with the smallest stride at which the labels do not overlap. */
function thinTicks(ticks: number[], { format = formatTick }: Axis, scale: Scale): number[] {
  const tickSpacing = Math.abs(scale(ticks.at(-1) ?? 0) - scale(ticks[0] ?? 0)) / (ticks.length - 1);
  const maxLabelWidth = Math.max(...ticks.map((tick) => CHARACTER_WIDTH * format(tick).length));
  const stride = Math.ceil(maxLabelWidth / tickSpacing) || 1;
  return ticks.filter((_, index) => index % stride === 0);
}

/** Colours are set as attributes, so that an exported copy of the SVG needs no style sheet. */
export function Plot({ description, x, y, height = 220, interactive, children }: Props) {
  const [ref, width] = useWidth<HTMLDivElement>();
  const right = width - MARGIN.right;
  const top = MARGIN.top;
  const bottom = height - MARGIN.bottom;
  const yTicks = computeTicks(y, Math.max(3, (bottom - top) / 32));
  const left = Math.max(
    MARGIN.left,
    ...yTicks.map((tick) => 8 + CHARACTER_WIDTH * (y.format ?? formatTick)(tick).length),
  );
  const toX = createScale(x, left, right);
  const toY = createScale(y, bottom, top);
  const xTicks = thinTicks(computeTicks(x, Math.max(3, (right - left) / 52)), x, toX);
  return (
    <div ref={ref} class="plot" style={{ height: `${height}px` }}>
      {width > 0 && (
        <svg width={width} height={height} role={interactive ? "group" : "img"} aria-label={description}>
          <g class="axes" fill="currentColor" font-size="11" text-anchor="middle">
            {yTicks.map((tick) => (
              <g key={tick} transform={`translate(0 ${toY(tick)})`}>
                <path d={`M${left} 0H${right}`} stroke="currentColor" opacity="0.16" />
                <text x={left - 6} y="4" text-anchor="end">
                  {(y.format ?? formatTick)(tick)}
                </text>
              </g>
            ))}
            <path d={`M${left} ${bottom}H${right}`} stroke="currentColor" opacity="0.6" />
            {xTicks.map((tick) => (
              <g key={tick} transform={`translate(${toX(tick)} ${bottom})`}>
                <path d="M0 0v4" stroke="currentColor" opacity="0.6" />
                <text y="16">{(x.format ?? formatTick)(tick)}</text>
              </g>
            ))}
            <text x={(left + right) / 2} y={height - 5} font-size="11.5">
              {x.label}
            </text>
            <text y="11" font-size="11.5" text-anchor="start">
              {y.label}
            </text>
          </g>
          {children(toX, toY)}
        </svg>
      )}
    </div>
  );
}

/** Builds the SVG path data of a polyline through `positions`. */
export function buildLinePath(positions: [x: number, y: number][]): string {
  return positions.map(([x, y], index) => `${index ? "L" : "M"}${x.toFixed(1)} ${y.toFixed(1)}`).join("");
}
