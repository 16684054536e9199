import * as fc from "fast-check";
import { expect, test } from "vitest";
import { computeDomain, computeTicks, type Domain } from "../../www/charts/scale";

const getTicks = (domain: Domain, maxCount: number, log = false) => computeTicks({ label: "", domain, log }, maxCount);

test("ticks are round values", () => {
  expect(getTicks([-0.04, 1.04], 7)).toEqual([0, 0.2, 0.4, 0.6, 0.8, 1]);
  expect(getTicks([45, 2200], 6, true)).toEqual([50, 100, 200, 500, 1000, 2000]);
  expect(getTicks([1e-5, 1e4], 3, true)).toEqual([1e-3, 1, 1e3]);
});

test("a linear axis has ticks within its domain, and at most about the requested count", () => {
  const lows = fc.double({ min: -1e4, max: 1e4, noNaN: true });
  const lengths = fc.double({ min: 1e-3, max: 1e5, noNaN: true });
  const property = fc.property(lows, lengths, fc.integer({ min: 3, max: 20 }), (low, length, maxCount) => {
    const high = low + length;
    const ticks = getTicks([low, high], maxCount);
    expect(ticks.length).toBeGreaterThan(0);
    expect(ticks.length).toBeLessThanOrEqual(1.12 * maxCount + 1);
    expect(ticks.filter((tick) => tick < low || tick > high)).toEqual([]);
  });
  fc.assert(property, { seed: 1 });
});

test("a domain ignores values that are not finite, and is never empty", () => {
  expect(computeDomain([1, NaN, 3, Infinity], { margin: 0.5 })).toEqual([0, 4]);
  expect(computeDomain([0, 10, 1000], { log: true })).toEqual([10, 1000]);
  expect(computeDomain([4, 4])).toEqual([2, 6]);
  expect(computeDomain([])).toEqual([0, 1]);
});
