// The paper's score, which measures whether a point's nearest neighbours have its class.
import type { NeighbourComparison, NeighbourScores } from "#core";
import { useQuery } from "../engine/session";
import { formatFixed } from "../format";
import { isDensified, result } from "../state";
import { QueryResults, GRAPH_STAGE_COLOURS } from "./comparison";

/** A smaller difference between two scores is reported as no change. */
const MIN_SCORE_CHANGE = 0.005;

const SCORE_BARS: [keyof NeighbourComparison, name: string, colour: string][] = [
  ["euclidean", "No graph: Euclidean", "var(--line-strong)"],
  ["before", "Before densifying", GRAPH_STAGE_COLOURS.before],
  ["after", "After densifying", GRAPH_STAGE_COLOURS.after],
];

function ScoreBars({ scores, score }: { scores?: NeighbourComparison; score: keyof NeighbourScores }) {
  const isListed = { euclidean: Boolean(result.value?.dims), before: true, after: isDensified.value };
  return (
    <table class="bars" data-score={score}>
      <tbody>
        {SCORE_BARS.filter(([key]) => isListed[key]).map(([key, name, colour]) => {
          const value = scores?.[key]?.[score];
          return (
            <tr key={key}>
              <th scope="row">{name}</th>
              <td>
                <span>
                  <i style={{ width: `${100 * Math.max(0, value ?? 0)}%`, background: colour }} />
                </span>
                {value === undefined ? "…" : formatFixed(value, 3)}
              </td>
            </tr>
          );
        })}
      </tbody>
    </table>
  );
}

function describeComparison({ euclidean, before, after }: NeighbourComparison): string {
  const describeDifference = (baseline: number, [worse, same, better]: string[]) => {
    if (Math.abs(after.ari - baseline) < MIN_SCORE_CHANGE) return same;
    return after.ari > baseline ? better : worse;
  };
  const effect = describeDifference(before.ari, [
    "lowered this score",
    "left this score as it was",
    "raised this score",
  ]);
  const euclideanEffect = euclidean && describeDifference(euclidean.ari, ["does better", "does as well", "does worse"]);
  return [
    isDensified.value && `Densifying ${effect}.`,
    euclideanEffect && `Plain Euclidean distance ${euclideanEffect}.`,
  ]
    .filter(Boolean)
    .join(" ");
}

function ScoreComparison() {
  const scores = useQuery("computeNeighbourScores");
  return (
    <QueryResults otherQueries={[scores]}>
      <p>
        The paper’s score: each point takes the class of its nearest other point by R₁. It uses the labels, so it is no
        clustering score. {scores.value && <strong>{describeComparison(scores.value)}</strong>}
      </p>
      <h3>Nearest-neighbour ARI</h3>
      <ScoreBars scores={scores.value} score="ari" />
      <h3>Precision at 10</h3>
      <ScoreBars scores={scores.value} score="precision" />
      <p class="hint">The share of each point’s ten nearest that are of its own class.</p>
    </QueryResults>
  );
}

export function NeighboursView() {
  if (!result.value) return null;
  return result.value.classCount ? (
    <ScoreComparison />
  ) : (
    <p class="hint">These scores need labels, and this data has none.</p>
  );
}
