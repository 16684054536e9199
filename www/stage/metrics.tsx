// Before and after: the score of the commute times with a verdict, and the thumbnails and metrics that unfold below it.
import { classifyEffect, type CommuteView, type Effect, type Figures, type Summary } from "#core";
import { computed } from "@preact/signals";
import { CommuteThumbnail } from "../commute/map";
import { type Measurement, measureNow, useMeasurement } from "../commute/measure";
import { Icon } from "../controls";
import { formatCount, formatDuration, formatScore, formatPercent } from "../format";
import { isDensified, result, setView, view } from "../state";
import "./metrics.css";

const METRIC_ROWS: [key: keyof Figures, name: string, format: (value: number) => string, hint: string][] = [
  ["ari", "Clustering ARI", formatScore, "How well the clusters match the labels: 1 is perfect, 0 is chance."],
  ["edges", "Edges", formatCount, "Pairs of points that are joined."],
  ["density", "Density", formatPercent, "The share of all pairs that are edges."],
  ["components", "Components", formatCount, "Parts with no edge between them."],
];

const COMMUTE_SCORES = {
  labelled: {
    name: "Commute-time quality",
    hint: "How well a point finds its own class when it ranks the others by commute time (mean average precision). 1 is perfect.",
  },
  unlabelled: {
    name: "Mutual nearest",
    hint: "The share of a point’s ten nearest by commute time that have it among their own. It needs no labels, and falls towards 0 as commute times collapse. Equal degrees raise it on any graph, so it is no evidence of clusters.",
  },
};

const COMMUTE_VERDICTS: Partial<Record<Effect, string>> = {
  helped: "Commute times are sharper.",
  hurt: "Commute times are more blurred.",
  same: "Commute times are as sharp as before.",
};

/** Balance raises the score without labels on a random graph too, so these claim nothing beyond it. */
const MUTUALITY_VERDICTS: Partial<Record<Effect, string>> = {
  helped: "Nearness is more mutual, as it would be without clusters too.",
  hurt: "Nearness is less mutual.",
  same: "Nearness is as mutual as before.",
};

const CLUSTER_VERDICTS: Record<Effect, string> = {
  helped: "The clusters are better.",
  hurt: "The clusters are worse.",
  same: "The clusters are no better or worse.",
  unknown: "The clusters have changed.",
};

const getCommuteScore = ({ quality }: CommuteView) => quality.meanAveragePrecision ?? quality.mutualNearest;

/** Describes the effect of densifying on the clusters, in one sentence. */
export function describeClusterEffect({ effect }: Summary): string {
  return isDensified.value ? CLUSTER_VERDICTS[effect] : "No densifier is chosen.";
}

function CommuteVerdict({ before, after, error, requiresRequest }: Partial<Measurement>) {
  if (error || requiresRequest)
    return (
      <>
        {error && `Commute times were not measured. ${error} `}
        <button class="link" onClick={measureNow}>
          Measure commute times
        </button>
      </>
    );
  if (!before || !after) return <span class="hint">Measuring commute times…</span>;
  const effect = classifyEffect(getCommuteScore(before), getCommuteScore(after));
  if (!isDensified.value) return null;
  if (after.quality.meanAveragePrecision == null) return <span>{MUTUALITY_VERDICTS[effect]}</span>;
  return <strong data-effect={effect}>{COMMUTE_VERDICTS[effect]}</strong>;
}

function CommuteScores({ before, after }: Partial<Measurement>) {
  const hasLabels = after ? after.quality.meanAveragePrecision != null : result.value?.classCount;
  const { name, hint } = hasLabels ? COMMUTE_SCORES.labelled : COMMUTE_SCORES.unlabelled;
  const renderScore = (view?: CommuteView) => (
    <b data-figure="commute">{view ? formatScore(getCommuteScore(view)) : "…"}</b>
  );
  return (
    <p class="commute-scores" title={hint}>
      <span class="hint">
        {name}
        <span class="direction">, before → after</span>
      </span>{" "}
      {renderScore(before)} → {renderScore(after)}
    </p>
  );
}

function CommuteThumbnails({ before, after }: Partial<Measurement>) {
  return (
    <figure class="commute">
      {Object.entries({ Before: before, After: after }).map(([stageLabel, view]) => (
        <div key={stageLabel}>
          <p>{stageLabel}</p>
          <CommuteThumbnail
            map={view?.map}
            description={`${stageLabel}: the points, coloured by commute time from one of them`}
          />
        </div>
      ))}
      <figcaption class="near-to-far" title="Each point’s rank by commute time from the ringed point.">
        near <i /> far from the ring
      </figcaption>
    </figure>
  );
}

function MetricsTable({ summary: { before, after } }: { summary: Summary }) {
  return (
    <table>
      <thead>
        <tr>
          <td />
          <th scope="col">Before</th>
          <th scope="col">After</th>
        </tr>
      </thead>
      <tbody>
        {METRIC_ROWS.filter(([key]) => after[key] != null).map(([key, name, format, hint]) => (
          <tr key={key}>
            <th scope="row" title={hint}>
              {name}
            </th>
            {[before, after].map((metrics, index) => (
              <td key={index} data-figure={key}>
                {format(metrics[key] ?? NaN)}
              </td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}

/** An embedded page has metrics only if its link asks for them, so there they start unfolded. */
const isUnfolded = computed(() => view.value.figures ?? view.value.embed !== undefined);

export function MetricsPanel() {
  const measurement = useMeasurement();
  if (!result.value) return <div class="figures" />;
  const { summary, elapsedMs, computeMs } = result.value;
  const strandedCount = summary.after.isolated - summary.before.isolated;
  return (
    <div class="figures" aria-busy={measurement?.result !== result.value}>
      <CommuteScores {...measurement} />
      <p class="verdict">
        <CommuteVerdict {...measurement} />{" "}
        <span data-clusters={summary.effect} title={summary.verdict}>
          {describeClusterEffect(summary)}{" "}
          {strandedCount > 0 && `It stranded ${formatCount(strandedCount)} of the points.`}
        </span>
      </p>
      <div class="figures-toggle">
        <button class="link" aria-expanded={isUnfolded.value} onClick={() => setView({ figures: !isUnfolded.value })}>
          <Icon name="next" /> Figures
        </button>
        <p class="provenance hint">
          <span title="Computed here, in this browser.">{formatDuration(elapsedMs)}</span> ·{" "}
          <code
            data-compute-ms={computeMs}
            data-fingerprint={summary.fingerprint}
            title="The fingerprint: a hash of the edges, their kinds and the clusters."
          >
            {summary.fingerprint}
          </code>
        </p>
      </div>
      <div class="numbers" hidden={!isUnfolded.value}>
        <CommuteThumbnails {...measurement} />
        <MetricsTable summary={summary} />
      </div>
    </div>
  );
}
