// The pinned pair's resistance and commute time, and λ₂, with their changes and their formulas.
import type { ComponentChildren } from "preact";
import { formatNumber } from "../format";
import { analysis, baselineAnalysis } from "./analysis";
import { getName, getShortName } from "./graph";
import { createEntryFormatter } from "./matrices";
import { graph, pinnedPair } from "./store";

/** A smaller relative change is rounding error. */
const CHANGE_TOLERANCE = 1e-9;

interface MetricProps {
  name: string;
  value?: number;
  previous?: number;
  children: ComponentChildren;
}

function describeChange(value: number | undefined, previous: number | undefined): string {
  if (value === undefined || previous === undefined) return "";
  const difference = Math.abs(value - previous);
  if (value === previous || difference <= CHANGE_TOLERANCE * Math.min(value, previous)) return "unchanged";
  const amount = Number.isFinite(difference) ? formatNumber(difference) : "";
  return `${value > previous ? "▲" : "▼"} ${amount}\nfrom ${formatNumber(previous)}`;
}

function Metric({ name, value, previous, children }: MetricProps) {
  return (
    <div>
      <dt>{children}</dt>
      <dd data-figure={name} data-value={value}>
        {value === undefined ? "–" : formatNumber(value)}
      </dd>
      <dd class="change" data-change={name}>
        {describeChange(value, previous)}
      </dd>
    </div>
  );
}

/** Describes the values in one sentence, for screen readers. */
export function describeMetrics(): string {
  const { pair, lambda2 } = analysis.value;
  const distances =
    pair && `Resistance ${formatNumber(pair.resistance)}, commute time ${formatNumber(pair.commuteTime)}.`;
  return [distances, lambda2 && `Spectral gap ${formatNumber(lambda2)}.`].filter(Boolean).join(" ");
}

export function EditorMetrics() {
  const { pair, lambda2, error } = analysis.value;
  const previous = baselineAnalysis.value;
  if (error) return <p class="error">{error}</p>;
  return (
    <dl class="editor-metrics">
      <Metric name="resistance" value={pair?.resistance} previous={previous?.pair?.resistance}>
        Resistance <var>R</var>
      </Metric>
      <Metric name="commute-time" value={pair?.commuteTime} previous={previous?.pair?.commuteTime}>
        Commute time
      </Metric>
      <Metric name="lambda2" value={lambda2} previous={previous?.lambda2}>
        Spectral gap <var>λ₂</var>
      </Metric>
    </dl>
  );
}

/** The formulas of the pair `a` and `b`. Names stay text, so they do not pass through the TeX parser. */
function PairFormulas({ a, b }: { a: number; b: number }) {
  const { pair, matrices, componentCount = 0 } = analysis.value;
  if (!pair) return null;
  if (pair.resistance === Infinity)
    return <p>No path joins the two, so no current flows and a walker never arrives: both distances are infinite.</p>;
  const pseudoinverse = matrices?.at(-1);
  const renderSymbol = (row: number, column: number) => {
    const names = [row, column].map((vertex) => getShortName(graph.value, vertex));
    return (
      <span class="term">
        <var>L</var>
        <span class="scripts">
          <sup>+</sup>
          <sub>{names.join(names.every((name) => /^[a-z]$/i.test(name)) ? "" : ",")}</sub>
        </span>
      </span>
    );
  };
  const renderEntry = (row: number, column: number, entries: number[]) => {
    const text = createEntryFormatter(entries)(entries[row * graph.value.vertices.length + column] ?? 0);
    return <span data-mark={row === column ? "diagonal" : "cross"}>{text.startsWith("−") ? `(${text})` : text}</span>;
  };
  const resistance = formatNumber(pair.resistance);
  return (
    <>
      <div class="editor-formulas">
        <var>R</var>
        <p>
          = {renderSymbol(a, a)} + {renderSymbol(b, b)} − 2 {renderSymbol(a, b)}
        </p>
        {pseudoinverse && (
          <p data-formula="resistance">
            = {renderEntry(a, a, pseudoinverse)} + {renderEntry(b, b, pseudoinverse)} − 2 ·{" "}
            {renderEntry(a, b, pseudoinverse)}{" "}
            <span class="term">
              = <strong>{resistance}</strong>
            </span>
          </p>
        )}
        <p class="full-width" data-formula="commute-time">
          commute time = vol · <var>R</var>{" "}
          <span class="term">
            = {formatNumber(pair.volume)} · {resistance} = <strong>{formatNumber(pair.commuteTime)}</strong>
          </span>
        </p>
      </div>
      <p class="hint">
        vol is the sum of the degrees{componentCount > 1 && " in the pair’s component"}. Each edge is a resistor of
        1/weight, and stands out by its share of the current between the pair.
      </p>
    </>
  );
}

function describeComponents(): string | undefined {
  const { lambda2, componentCount = 0 } = analysis.value;
  if (lambda2 === undefined) return "λ₂ needs an edge.";
  return componentCount > 1 ? `The graph has ${componentCount} components. λ₂ is that of the largest.` : undefined;
}

export function PairSummary() {
  const pair = pinnedPair.value;
  const componentNote = describeComponents();
  return (
    <>
      <p>
        {pair ? (
          <>
            Between <span class="pinned-name">{getName(graph.value, pair[0])}</span> and{" "}
            <span class="pinned-name">{getName(graph.value, pair[1])}</span>
          </>
        ) : (
          "Use Pin to choose two vertices to measure between."
        )}
      </p>
      <EditorMetrics />
      {pair && <PairFormulas a={pair[0]} b={pair[1]} />}
      {componentNote && <p class="hint">{componentNote}</p>}
    </>
  );
}
