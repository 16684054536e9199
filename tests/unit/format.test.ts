import { expect, test } from "vitest";
import { formatClusterCount, formatFixed, formatNumber } from "../../www/format";

test("a number in the thousands keeps its units digit", () => {
  expect([948.2, 1106.4, -1106.4, 0.12345].map(formatNumber)).toEqual(["948", "1,106", "−1,106", "0.123"]);
});

test("a value that rounds to zero has no sign", () => {
  expect([formatFixed(-0.004, 2), formatFixed(-0.004, 3)]).toEqual(["0.00", "−0.004"]);
});

test("one cluster is singular", () => {
  expect([1, 2].map(formatClusterCount)).toEqual(["1 cluster", "2 clusters"]);
});
