// The selected distance, which the inspectors, the charts and the exports share.
import type { Distance } from "#core";
import { computed } from "@preact/signals";
import { Select, Slider } from "../controls";
import { setView, view } from "../state";

const DISTANCE_KINDS = {
  commute: ["Commute time", "commute", "The steps that a random walk takes there and back, on average."],
  resistance: ["Resistance", "resistance", "The electrical resistance, when each edge conducts as much as it weighs."],
  amplified: ["Amplified", "amplified", "Resistance, less the part that the two points’ degrees alone explain."],
  r1: ["R₁", { rp: 1 }, "The voltages across all edges added up, when a unit current flows. The paper’s choice."],
  r12: ["R₁₂", { r12: 0.5 }, "A mix of R₁ and the square root of resistance."],
  rp: ["Rₚ", { rp: 1.5 }, "The p-norm of the unit flow. It is R₁ at 1, and the square root of resistance at 2."],
} satisfies Record<string, [name: string, defaultDistance: Distance, description: string]>;

type DistanceKind = keyof typeof DISTANCE_KINDS;

export const selectedDistance = computed(() => view.value.distance ?? "commute");

function getDistanceKind(distance: Distance): DistanceKind {
  if (typeof distance === "string") return distance;
  if ("r12" in distance) return "r12";
  return distance.rp === 1 ? "r1" : "rp";
}

export function getDistanceName(distance: Distance): string {
  const kind = getDistanceKind(distance);
  const [value] = typeof distance === "string" ? [] : Object.values(distance);
  const [name] = DISTANCE_KINDS[kind];
  if (kind === "rp") return `${name}, p = ${value}`;
  if (kind === "r12") return `${name}, α = ${value}`;
  return name;
}

/** Returns an identifier for use in a file name, such as "commute", "r1" or "r12-0.5". */
export function getDistanceSlug(distance: Distance): string {
  const kind = getDistanceKind(distance);
  return typeof distance === "string" || kind === "r1" ? kind : `${kind}-${Object.values(distance).join()}`;
}

export function getDistanceDescription(distance: Distance): string {
  return DISTANCE_KINDS[getDistanceKind(distance)][2];
}

/** Lists one distance of each kind. The selected distance stands for its kind. */
export function listDistances(): Distance[] {
  return Object.entries(DISTANCE_KINDS).map(([kind, [, defaultDistance]]) =>
    kind === getDistanceKind(selectedDistance.value) ? selectedDistance.value : defaultDistance,
  );
}

export function DistanceSelect() {
  const selected = selectedDistance.value;
  const options = Object.fromEntries(Object.entries(DISTANCE_KINDS).map(([kind, [name]]) => [kind, name]));
  const selectDistance = (distance: Distance) => setView({ distance });
  return (
    <>
      <Select
        label="Distance"
        value={getDistanceKind(selected)}
        options={options}
        onChange={(kind) => selectDistance(DISTANCE_KINDS[kind][1])}
      />
      <p class="hint">{getDistanceDescription(selected)}</p>
      {typeof selected !== "string" && "r12" in selected && (
        <Slider
          label="Share of √R"
          symbol="α"
          value={selected.r12}
          step={0.05}
          onChange={(r12) => selectDistance({ r12 })}
        />
      )}
      {typeof selected !== "string" && "rp" in selected && selected.rp !== 1 && (
        <Slider
          label="Norm"
          symbol="p"
          value={selected.rp}
          min={1.1}
          max={4}
          step={0.1}
          limits={{ min: 1, max: 16 }}
          onChange={(rp) => selectDistance({ rp })}
        />
      )}
    </>
  );
}
