// Maps values to pixel positions along an axis, and selects the ticks to label.
import { extent, range, ticks } from "d3-array";
import { formatNumber } from "../format";

export type Domain = [low: number, high: number];

export interface Axis {
  label: string;
  domain: Domain;
  log?: boolean;
  /** Round values are selected if this is omitted. */
  ticks?: number[];
  format?: (value: number) => string;
}

export type Scale = (value: number) => number;

/** Computes the range of the finite `values`, padded at each end by `margin` times its length. */
export function computeDomain(values: number[], { log = false, margin = 0 } = {}): Domain {
  const transformed = log ? values.map(Math.log10) : values;
  const [low = 0, high = 1] = extent(transformed.filter(Number.isFinite));
  // Equal values have no range to derive the padding from.
  const isConstant = high - low <= 1e-9 * Math.abs(high);
  const constantPadding = log ? 0.5 : Math.abs(high) / 2 || 1;
  const padding = isConstant ? constantPadding : margin * (high - low);
  return log ? [10 ** (low - padding), 10 ** (high + padding)] : [low - padding, high + padding];
}

/** Maps the domain to `start`..`end`. d3-scale is not used: it would add five packages to replace these four lines. */
export function createScale({ domain, log }: Pick<Axis, "domain" | "log">, start: number, end: number): Scale {
  const transform = log ? Math.log10 : (value: number) => value;
  const low = transform(domain[0]);
  const high = transform(domain[1]);
  return (value) => start + (end - start) * (high === low ? 0.5 : (transform(value) - low) / (high - low));
}

/**
 * Computes the powers of ten, and if `maxCount` allows also their multiples by 3, or by 2 and 5. d3-scale's logarithmic
 * ticks are not used: they include every multiple from 1 to 9, whose labels would overlap.
 */
function computeLogTicks([low, high]: Domain, maxCount: number): number[] {
  const decadeCount = Math.log10(high / low);
  const stride = Math.ceil(decadeCount / maxCount);
  const firstExponent = stride * Math.ceil(Math.floor(Math.log10(low)) / stride);
  const exponents = range(firstExponent, Math.log10(high) + 1, stride);
  let mantissas = [1];
  if (2 * decadeCount <= maxCount) mantissas = [1, 3];
  if (3 * decadeCount <= maxCount) mantissas = [1, 2, 5];
  const candidates = exponents.flatMap((exponent) => mantissas.map((mantissa) => Number(`${mantissa}e${exponent}`)));
  return candidates.filter((value) => value >= low && value <= high);
}

/** Computes at most about `maxCount` round values within the domain of `axis`. */
export function computeTicks(axis: Axis, maxCount: number): number[] {
  if (axis.ticks) return axis.ticks;
  const [low, high] = axis.domain;
  if (!(high > low)) return [low];
  if (axis.log && high / low > 8) return computeLogTicks(axis.domain, maxCount);
  // d3 rounds the step to the nearest round value, so it can return about √2 times the requested count.
  return ticks(low, high, maxCount / Math.SQRT2);
}

/** Formats a round value, without the trailing zeros of exponential notation. */
export function formatTick(value: number): string {
  return formatNumber(value).replace(/\.?0+e\+?/, "e");
}
