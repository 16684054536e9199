// The embedded page, for slides and course pages: the canvas, and the controls that its link names.
import type { ComponentChildren, ComponentType } from "preact";
import { ClusterCount } from "../clusters/count";
import { DATA_CREDITS } from "../settings/credits";
import { RandomSeed } from "../settings/data";
import { settingContext, RecipeSelect, SettingControl } from "../settings/setting";
import {
  isSettingApplicable,
  GENERATOR_SETTINGS,
  PIPELINE_SETTINGS,
  type SettingName,
  getSetting,
} from "../settings/table";
import { MetricsPanel } from "../stage/metrics";
import { PaneGroup } from "../stage/stage";
import { generated, result, source } from "../state";
import { StepCaption, StepRail } from "../steps/steps";
import { getCurrentExperiment, createLink } from "./experiment";

interface EmbedControl {
  label: string;
  /** Absent for the steps and the metrics, which are rendered outside the row of controls. */
  Content?: ComponentType;
  isApplicable?: () => boolean;
}

function createSettingEntry(name: SettingName): [string, EmbedControl] {
  const { label } = getSetting(name);
  return [
    name,
    {
      label,
      Content: () => <SettingControl name={name} />,
      isApplicable: () => isSettingApplicable(name, settingContext.value),
    },
  ];
}

const EMBEDDABLE_SETTINGS = [
  ...GENERATOR_SETTINGS,
  ...PIPELINE_SETTINGS.filter((name) => !getSetting(name).isAdvanced),
];

/** Keyed by the names in `view.embed`. */
export const EMBED_CONTROLS: Record<string, EmbedControl> = {
  ...Object.fromEntries(EMBEDDABLE_SETTINGS.map(createSettingEntry)),
  seed: { label: "Random seed", Content: RandomSeed, isApplicable: () => generated.value !== undefined },
  recipe: { label: "Recipe", Content: RecipeSelect },
  clusters: { label: "Clusters", Content: ClusterCount },
  steps: { label: "Steps" },
  figures: { label: "Figures" },
};

/** Estimates the height in pixels that the controls `names` and a picture need, in a frame that has two to a row. */
export function estimateEmbedHeight(names: string[]): number {
  const extraHeights: Record<string, number> = { steps: 180, figures: 180, clusters: 110 };
  const controlCount = names.filter((name) => EMBED_CONTROLS[name]?.Content).length;
  const rowsHeight = 60 * Math.max(1, Math.ceil(controlCount / 2));
  return names.reduce((height, name) => height + (extraHeights[name] ?? 0), 480 + rowsHeight);
}

export function FullPageLink() {
  // The link is computed on demand, so that it does not slow a drag.
  const setLink = ({ currentTarget }: { currentTarget: HTMLAnchorElement }) => {
    currentTarget.href = createLink(getCurrentExperiment({ embed: undefined }));
  };
  return (
    <a class="hint" href="#" target="_blank" onPointerDown={setLink} onFocus={setLink} onClick={setLink}>
      Open in Dirichlet Densifier ↗
    </a>
  );
}

export function EmbeddedControls({ names }: { names: string[] }) {
  return names.map((name) => {
    const { Content, isApplicable } = EMBED_CONTROLS[name] ?? {};
    return (
      Content &&
      isApplicable?.() !== false && (
        <div key={name} class="stack">
          <Content />
        </div>
      )
    );
  });
}

export function DataCredit() {
  const credit = "builtIn" in source.value && DATA_CREDITS[source.value.builtIn];
  return credit ? <p class="hint credit">{credit}</p> : null;
}

export function EmbeddedPage({ names, children }: { names: string[]; children: ComponentChildren }) {
  const hasSteps = names.includes("steps");
  const hasMetrics = names.includes("figures");
  return (
    <main class="stage embedded" data-fingerprint={result.value?.summary.fingerprint}>
      <h1 class="visually-hidden">Dirichlet Densifier</h1>
      {hasSteps && (
        <div class="stage-bar">
          <StepRail />
        </div>
      )}
      <PaneGroup />
      {children}
      {(hasSteps || hasMetrics) && (
        <div class="reading">
          {hasSteps && <StepCaption />}
          {hasMetrics && <MetricsPanel />}
        </div>
      )}
      <div class="embedded-controls">
        <EmbeddedControls names={names} />
        <DataCredit />
        <FullPageLink />
      </div>
    </main>
  );
}
