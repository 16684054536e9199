// Number formatting for display.

const integerFormat = new Intl.NumberFormat("en");
const significantFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 3 });
const exactFormat = new Intl.NumberFormat("en", { maximumSignificantDigits: 10 });
const percentFormat = new Intl.NumberFormat("en", { style: "percent", maximumSignificantDigits: 2 });
const largePercentFormat = new Intl.NumberFormat("en", { style: "percent" });
const precisePercentFormat = new Intl.NumberFormat("en", { style: "percent", maximumFractionDigits: 2 });

/** Formats an integer with thousands separators: 12,345. */
export function formatCount(count: number): string {
  return integerFormat.format(count);
}

/** Formats a row count with its noun: "1 row" or "12,345 rows". */
export function formatRowCount(count: number): string {
  return `${formatCount(count)} ${count === 1 ? "row" : "rows"}`;
}

export function formatClusterCount(count: number): string {
  return `${formatCount(count)} ${count === 1 ? "cluster" : "clusters"}`;
}

/** Formats `value` to at least three significant digits, with an exponent if it is very small or very large. */
export function formatNumber(value: number): string {
  // Rounding to tens would print zeros that read as exact digits.
  if (Math.abs(value) >= 1000 && Math.abs(value) < 1e7) return formatCount(Math.round(value)).replace("-", "−");
  const isExtreme = Number.isFinite(value) && value !== 0 && (Math.abs(value) < 1e-3 || Math.abs(value) >= 1e7);
  return (isExtreme ? value.toExponential(2) : significantFormat.format(value)).replaceAll("-", "−");
}

/** Formats `value` to ten significant digits, which preserves any setting that the user typed. */
export function formatExact(value: number): string {
  return exactFormat.format(value).replace("-", "−");
}

/** Formats a fraction as a percentage: 0.123 as 12%, 1.04 as 104% and 0.996 as 99.6%. */
export function formatPercent(value: number): string {
  if (value > 0 && value < 1e-5) return "<0.001%";
  if (Math.abs(value - 1) <= 0.005) return precisePercentFormat.format(value);
  return (value > 1 ? largePercentFormat : percentFormat).format(value);
}

/** Formats an ARI, or another score whose maximum is 1, to two decimal places. */
export function formatScore(value: number): string {
  return formatFixed(value, 2);
}

/** Formats `value` to `decimalCount` decimal places. A value that rounds to 0 has no sign. */
export function formatFixed(value: number, decimalCount: number): string {
  return Number(value.toFixed(decimalCount)).toFixed(decimalCount).replace("-", "−");
}

export function formatDuration(milliseconds: number): string {
  return milliseconds < 1000 ? `${Math.round(milliseconds)} ms` : `${(milliseconds / 1000).toFixed(1)} s`;
}
