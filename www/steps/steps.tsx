// The controls and captions for stepping through the method.
import type { Step } from "#core";
import { batch, computed } from "@preact/signals";
import { Icon } from "../controls";
import { areEdgesHidden, showEdges } from "../stage/layers";
import { hasStages, step } from "../stage/panes";
import { parameters, result, setView, view } from "../state";
import { Equation } from "./equations";
import { DiffusionPlayer, FilterPlayer } from "./player";
import { STEPS } from "./captions";
import "./steps.css";

const STEP_ORDER = Object.keys(STEPS) as Step[];
const isEquationOpen = computed(() => view.value.equation);
const availableSteps = computed(() =>
  hasStages.value ? STEP_ORDER : STEP_ORDER.filter((name) => ["points", "graph", "result"].includes(name)),
);

/** Selects `step` on the user's request. */
function goToStep(step: Step): void {
  batch(() => {
    // The steps in between are about edges.
    if (step !== "points" && step !== "result") showEdges();
    setView({ step, iterate: undefined });
  });
  // The caption may be out of view, as on a phone. It is scrolled to once it has its new text.
  requestAnimationFrame(() => document.querySelector(".page .caption")?.scrollIntoView({ block: "nearest" }));
}

export function StepRail() {
  return (
    <div class="steps" role="group" aria-label="Steps of the method">
      {availableSteps.value.map((name) => (
        <button
          key={name}
          title={STEPS[name].name}
          aria-current={name === step.value ? "step" : undefined}
          onClick={() => goToStep(name)}
        >
          <span>{STEPS[name].name}</span>
        </button>
      ))}
    </div>
  );
}

/** The CSS variable of each colour that a caption names. */
const COLOUR_VARIABLES: Record<string, string> = {
  grey: "--original",
  blue: "--inferred",
  orange: "--seed",
  red: "--dropped",
};
const COLOUR_PATTERN = new RegExp(`\\b(${Object.keys(COLOUR_VARIABLES).join("|")})\\b`);

/** Underlines each colour's name in `text` with that colour. */
function underlineColourWords(text: string) {
  // The captured names are at the odd indices.
  return text.split(COLOUR_PATTERN).map((part, index) =>
    index % 2 ? (
      <span key={index} class="colour-word" style={{ textDecorationColor: `var(${COLOUR_VARIABLES[part]})` }}>
        {part}
      </span>
    ) : (
      part
    ),
  );
}

/** The current step's caption, with its collapsible equation. */
export function StepCaption() {
  const { title, text: describeStep } = STEPS[step.value];
  const resultSource = result.value?.source;
  const context = {
    parameters: result.value?.parameters ?? parameters.value,
    dims: result.value?.dims ?? 2,
    pointCount: result.value?.summary.points ?? Infinity,
    noiseColumns: resultSource && "generated" in resultSource ? (resultSource.generated.noiseColumns ?? 0) : 0,
  };
  const summary = result.value?.summary;
  const caption = describeStep({
    ...context,
    kinds: summary?.kinds,
    walkLength: summary?.walkLength,
    areEdgesHidden: areEdgesHidden.value,
  });
  const nextStep = availableSteps.value[availableSteps.value.indexOf(step.value) + 1];
  return (
    <>
      <section class="caption" data-step={step.value} aria-label="This step">
        <p>
          <strong>{title}</strong> {underlineColourWords(caption)}
        </p>
        <div class="row">
          <button class="link" onClick={() => goToStep(nextStep ?? "points")}>
            {nextStep ? `Next: ${STEPS[nextStep].name.toLowerCase()}` : "See how, step by step"}
            <Icon name="next" />
          </button>
          <button
            class="link"
            aria-expanded={isEquationOpen.value}
            onClick={() => setView({ equation: !isEquationOpen.value })}
          >
            {isEquationOpen.value ? "Hide the equation" : "Equation"}
          </button>
          {step.value === "diffusion" && <DiffusionPlayer />}
          {step.value === "filter" && context.parameters.filter > 0 && <FilterPlayer />}
          {step.value === "result" && <span class="hint invitation">Click a point or an edge to ask why.</span>}
        </div>
      </section>
      {isEquationOpen.value && <Equation step={step.value} {...context} />}
    </>
  );
}
