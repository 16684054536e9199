// The panel that compares distances before and after densifying. Only the open chart is computed.
import type { Chart } from "#core";
import { computed } from "@preact/signals";
import type { ComponentType } from "preact";
import { SegmentedControl } from "../controls";
import { isDensified, setView, view } from "../state";
import { CollapseView } from "./collapse";
import { MatricesView, WeightsView } from "./matrices";
import { NeighboursView } from "./neighbours";
import { SpectrumOverlay, SpectrumView } from "./spectrum";

const CHART_TITLES: Record<Chart, string> = {
  matrices: "Matrices",
  weights: "Weights",
  collapse: "Collapse",
  spectrum: "Spectrum",
  neighbours: "Neighbours",
};
const CHART_VIEWS: Record<Chart, ComponentType> = {
  matrices: MatricesView,
  weights: WeightsView,
  collapse: CollapseView,
  spectrum: SpectrumView,
  neighbours: NeighboursView,
};

const selectedChart = computed(() => view.value.chart ?? "matrices");

export function DistancesOverlay() {
  return selectedChart.value === "spectrum" ? <SpectrumOverlay /> : null;
}

export function DistancesPanel() {
  const View = CHART_VIEWS[selectedChart.value];
  return (
    <div class="stack distances">
      <div class="workbench-only">
        <SegmentedControl
          label="Chart"
          hideLabel
          value={selectedChart.value}
          options={CHART_TITLES}
          onChange={(chart) => setView({ chart })}
        />
      </div>
      {!isDensified.value && (
        <p class="hint workbench-only">No densifier is chosen, so before and after are the same graph.</p>
      )}
      <View />
    </div>
  );
}
