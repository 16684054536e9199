// Two results side by side: the selector for the left one, and the titles and scores of both.
import { getComparisonParameters, type Comparison, type Parameters, type Summary } from "#core";
import { useRef } from "preact/hooks";
import { Icon, Select } from "../controls";
import { useQuery } from "../engine/session";
import { formatCount, formatScore } from "../format";
import { settingContext } from "../settings/setting";
import { isSettingApplicable, formatSetting, type SettingName, SETTINGS } from "../settings/table";
import { parameters, result, setView } from "../state";
import { comparison, describeComparison, createPaneRequest } from "./panes";

/** The available comparisons, by their key in the selector. Each is derived from the current settings. */
const COMPARISONS: Record<string, Comparison> = {
  before: { kind: "before" },
  adaptive: { kind: "recipe", recipe: "adaptive" },
  paper: { kind: "recipe", recipe: "paper" },
  sdp: { kind: "method", method: "sdp" },
  eldan: { kind: "method", method: "eldan" },
  anchor: { kind: "method", method: "anchor" },
};

export function CompareButton() {
  const isComparing = comparison.value !== undefined;
  return (
    <button
      class="quiet"
      title="Side by side"
      aria-label="Side by side"
      aria-pressed={isComparing}
      onClick={() => setView({ comparison: isComparing ? undefined : { kind: "before" } })}
    >
      <Icon name="split" /> <span class="optional">Side by side</span>
    </button>
  );
}

function PaneScore({ summary, isStale }: { summary?: Summary; isStale?: boolean }) {
  if (!summary) return null;
  const { edges, ari } = summary.after;
  return (
    <span class="hint score" aria-busy={isStale}>
      {formatCount(edges)} edges{ari != null && ` · clustering ARI ${formatScore(ari)}`}
    </span>
  );
}

function getComparisonKey(other: Comparison): string {
  if ("recipe" in other) return other.recipe;
  return "method" in other ? other.method : other.kind;
}

/** Describes each setting that applies to `left` and has a different value in `right`. */
function describeDifferences(left: Parameters, right: Parameters): string[] {
  const isParameter = (name: string): name is SettingName & keyof Parameters => name in left;
  const descriptions = Object.keys(SETTINGS)
    .filter(isParameter)
    .filter((name) => name !== "method" && left[name] !== right[name])
    .filter((name) => isSettingApplicable(name, { ...settingContext.value, parameters: left }))
    .map((name) => `${SETTINGS[name].label} ${formatSetting(name, left[name] ?? 0)}`.toLowerCase());
  return left.clusters === right.clusters
    ? descriptions
    : [`clusters ${left.clusters || "suggested"}`, ...descriptions];
}

export function ComparisonTitle({ other }: { other: Comparison }) {
  const { value: summary, isPending } = useQuery("summariseComparison", other);
  const current = result.value?.parameters ?? parameters.value;
  // Pinned settings stay in the list while another comparison is selected.
  const pinned = useRef<Comparison>(undefined);
  if (other.kind === "other") pinned.current = other;
  const comparisons: Record<string, Comparison> = {
    ...COMPARISONS,
    ...(pinned.current && { other: pinned.current }),
    [getComparisonKey(other)]: other,
  };
  const options = Object.fromEntries(
    Object.entries(comparisons).map(([key, option]) => [key, describeComparison(option, current)]),
  );
  options.other ??= "Pin the current settings";
  const pinSettings = () => setView({ comparison: { kind: "other", parameters: current } });
  const selectComparison = (key: string) =>
    key in comparisons ? setView({ comparison: comparisons[key] }) : pinSettings();
  const differences = describeDifferences(getComparisonParameters(other, current), current).join(", ");
  return (
    <>
      <Select
        label="Compare with"
        hideLabel
        options={options}
        value={getComparisonKey(other)}
        onChange={selectComparison}
      />
      <PaneScore summary={summary} isStale={isPending} />
      {differences && (
        <p class="hint differences" title={differences}>
          Differs: {differences}
        </p>
      )}
      {differences && other.kind === "other" && (
        <button class="link hint" onClick={pinSettings}>
          Pin again
        </button>
      )}
    </>
  );
}

export function CurrentTitle() {
  return (
    <>
      <strong>{createPaneRequest("current").title}</strong>
      <PaneScore summary={result.value?.summary} />
    </>
  );
}
