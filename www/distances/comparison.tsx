// The components that the distance views share, to display each value before and after densifying.
import type { GraphStage } from "#core";
import type { ComponentChildren } from "preact";
import { QueryError } from "../engine/query-error";
import type { QueryState } from "../engine/session";
import { formatNumber } from "../format";
import "./distances.css";

export const GRAPH_STAGE_LABELS: Record<GraphStage, string> = { before: "Before", after: "After" };
export const GRAPH_STAGE_COLOURS: Record<GraphStage, string> = { before: "var(--original)", after: "var(--inferred)" };

export type ByGraphStage<T> = Record<GraphStage, T>;

/** Calls `compute` for the graph before densifying and then for the graph after. `compute` may call hooks. */
export function byGraphStage<T>(compute: (graphStage: GraphStage) => T): ByGraphStage<T> {
  return { before: compute("before"), after: compute("after") };
}

export function mapGraphStages<T>(compute: (graphStage: GraphStage) => T): T[] {
  return Object.values(byGraphStage(compute));
}

/** The term 1/dᵢ + 1/dⱼ. */
export function LocalTerm() {
  return (
    <span class="term">
      1/
      <var>
        d<sub>i</sub>
      </var>{" "}
      + 1/
      <var>
        d<sub>j</sub>
      </var>
    </span>
  );
}

interface QueryResultsProps {
  queries?: ByGraphStage<QueryState<object>>;
  /** The queries that are specific to neither graph stage. */
  otherQueries?: QueryState<object>[];
  children: ComponentChildren;
}

/** Returns the note that both graph stages share, or else each stage's note prefixed with its label. */
function collectNotes(queries: ByGraphStage<QueryState<object>>): string[] {
  const notes = byGraphStage((graphStage) => (queries[graphStage].value as { note?: string } | undefined)?.note);
  const displayedNotes =
    notes.before === notes.after
      ? [notes.before]
      : mapGraphStages((graphStage) => notes[graphStage] && `${GRAPH_STAGE_LABELS[graphStage]}: ${notes[graphStage]}`);
  return displayedNotes.flatMap((note) => note ?? []);
}

/** Wraps content that depends on queries. It fades while they are pending, and lists their errors and notes. */
export function QueryResults({ queries, otherQueries = [], children }: QueryResultsProps) {
  const allQueries = [...otherQueries, ...(queries ? Object.values(queries) : [])];
  const errors = new Set(allQueries.flatMap(({ error }) => error || []));
  return (
    <div class="stack answers" aria-busy={allQueries.some(({ isPending }) => isPending)}>
      {children}
      {[...errors].map((error) => (
        <QueryError key={error} text={error} />
      ))}
      {queries &&
        collectNotes(queries).map((note) => (
          <p key={note} class="hint" role="status">
            {note}
          </p>
        ))}
    </div>
  );
}

export type MetricRow<T> = [
  name: ComponentChildren,
  getMetric: (value: T) => number | string | undefined,
  description?: string,
];

/** A table with one row for each metric, and a column for each graph stage. */
export function MetricTable<T>({ queries, rows }: { queries: ByGraphStage<QueryState<T>>; rows: MetricRow<T>[] }) {
  const formatCell = ({ value, isPending }: QueryState<T>, getMetric: MetricRow<T>[1]) => {
    const metric = value === undefined ? (isPending ? "…" : undefined) : getMetric(value);
    return typeof metric === "number" ? formatNumber(metric) : (metric ?? "–");
  };
  return (
    <table class="sides">
      <thead>
        <tr>
          <td />
          {mapGraphStages((graphStage) => (
            <th key={graphStage}>{GRAPH_STAGE_LABELS[graphStage]}</th>
          ))}
        </tr>
      </thead>
      <tbody>
        {rows.map(([name, getMetric, description], index) => (
          <tr key={index}>
            <th scope="row" title={description}>
              {name}
            </th>
            {mapGraphStages((graphStage) => (
              <td key={graphStage}>{formatCell(queries[graphStage], getMetric)}</td>
            ))}
          </tr>
        ))}
      </tbody>
    </table>
  );
}
