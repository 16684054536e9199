// Predefined sweeps. The panel opens with the first that applies to the data.
import type { Sweep, SweepAxis } from "#core";
import type { SettingContext } from "../settings/table";
import type { Result } from "../state";
import { createDefaultAxis, MAX_AUTO_POINTS, isSweepApplicable } from "./grid";

export interface Preset {
  title: string;
  sweep: Sweep;
  /** The generator's point count that the preset requires. */
  pointCount?: number;
}

const createCommuteSweep = (x: SweepAxis): Sweep => ({
  x,
  by: { name: "method", values: ["dirichlet", "none"] },
  repeats: 3,
  score: "commute",
  heatMap: false,
});

/** As a graph grows its commute times collapse (von Luxburg, Radl and Hein). */
export const COMMUTE_BY_POINTS = createCommuteSweep({ name: "n", values: [50, 100, 200, 500, 1000, 2000] });

export const ARI_BY_OVERLAP: Sweep = {
  x: { name: "d", values: [-8, -7, -6.5, -6.25, -6, -5.75, -5.5, -5, -4] },
  by: { name: "method", values: ["dirichlet", "none", "eldan", "anchor"] },
  repeats: 5,
  score: "ari",
  heatMap: false,
};

export function listPresets(context: SettingContext, result: Result): Preset[] {
  const methods = createDefaultAxis("method", context, 5);
  const curves = { by: methods, repeats: 5, score: result.classCount ? "ari" : "clusters", heatMap: false } as const;
  const neighbourCounts = [3, 5, 7, 10, 15, 20, 25, 35].filter((k) => k < context.pointCount || k === 3);
  const presets: Preset[] = [
    {
      title: "Commute times by noise",
      sweep: createCommuteSweep({ name: "noiseColumns", values: [0, 10, 20, 40, 70, 100] }),
    },
    { title: "Commute times by points", sweep: COMMUTE_BY_POINTS },
    { title: "Methods by overlap", sweep: { ...ARI_BY_OVERLAP, by: methods } },
    {
      title: "With the SDP, on 100 points",
      pointCount: 100,
      sweep: {
        ...curves,
        x: { name: "d", values: [-7, -6, -5, -4, -3, -2, -1] },
        by: createDefaultAxis("method", { ...context, pointCount: 100 }, 5),
      },
    },
    { title: "Methods by separation", sweep: { ...curves, x: { name: "separation", values: [1, 2, 3, 4, 5, 6] } } },
    { title: "Methods by neighbours", sweep: { ...curves, x: { name: "k", values: neighbourCounts } } },
    {
      title: "Oracle × seeds",
      sweep: {
        x: { name: "oracle", values: [0.05, 0.15, 0.25, 0.35, 0.5, 0.7, 1] },
        by: { name: "seeds", values: [0.05, 0.25, 0.5] },
        repeats: 3,
        // Under the paper's global thresholds this is its table, with its score.
        score:
          result.classCount && context.parameters.selection === "global" && context.pointCount <= MAX_AUTO_POINTS
            ? "nearestAri"
            : curves.score,
        heatMap: true,
      },
    },
  ];
  return presets.filter(({ sweep }) => isSweepApplicable(sweep, context, result));
}
