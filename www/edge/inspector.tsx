// Explains the selected edge's weight: its value at each stage, its walks, and the seeds that its walker reaches.
import { useFocusReturn } from "../controls";
import type { EdgeReport, Overlay, OverlayLine, OverlayRing, ReachedSeed, StageValue } from "#core";
import { pairs } from "d3-array";
import { useMemo, useState } from "preact/hooks";
import { QueryError } from "../engine/query-error";
import { useQuery } from "../engine/session";
import { formatCount, formatNumber, formatPercent } from "../format";
import { useOverlay } from "../stage/overlay";
import { isDensified, result, setView } from "../state";
import { LongWalks, ReturnWalk } from "./walk";
import "./edge.css";

const MAX_LISTED_SEEDS = 5;

function buildEdgeOverlay(report: EdgeReport, highlightedSeed?: ReachedSeed): Overlay {
  const [a, b] = report.endpoints;
  const vias = report.paths.map((path) => path.via.vertex);
  const maxProbability = report.reachedSeeds[0]?.probability ?? 1;
  const seeds = report.reachedSeeds.map(({ endpoints, probability }): OverlayLine => ({
    a: endpoints[0].vertex,
    b: endpoints[1].vertex,
    strength: probability / maxProbability,
    colour: "seed",
    name: "Seeds reached, by probability",
  }));
  const paths = vias.map((via) => [a.vertex, via, b.vertex]);
  const route = report.longWalks?.route.map(({ vertex }) => vertex) ?? [];
  // Without a common neighbour, a longer path shows how the walkers meet.
  if (route.length > 3) paths.push(route);
  const steps = paths.flatMap((path) =>
    pairs(path, (a, b): OverlayLine => ({ a, b, colour: "candidate", name: "Paths in the original graph" })),
  );
  const isHighlightReached = highlightedSeed && report.reachedSeeds.includes(highlightedSeed);
  const highlightedEndpoints = isHighlightReached ? highlightedSeed.endpoints : [];
  return {
    lines: [...seeds.reverse(), ...steps],
    rings: [
      ...vias.map((vertex): OverlayRing => ({ vertex, colour: "candidate", name: "Go-between" })),
      ...highlightedEndpoints.map(({ vertex }): OverlayRing => ({ vertex, colour: "seed" })),
    ],
  };
}

/** Returns the edge's kind as the legend names it, its colour, and an explanation. */
function describeKind(report: EdgeReport): [kind: string, tone: string, explanation: string] {
  const { original, densified, walk, isInOracle, isSeed, endpoints, representatives } = report;
  const duplicateIndex = endpoints.findIndex(({ vertex }, index) => vertex !== representatives[index]?.vertex);
  if (duplicateIndex >= 0) {
    const explanation = `${endpoints[duplicateIndex]?.name} is a copy of ${representatives[duplicateIndex]?.name}, and has one edge: to that row, of 100 times its degree.`;
    return ["Identical rows", "original", explanation];
  }
  if (isSeed) return ["Seed", "seed", "It is among the strongest candidates, so its edginess is taken as known."];
  if (original && !isDensified.value) return ["Original", "original", "No densifier is chosen."];
  if (densified && original) return ["Kept", "original", "It is an edge before and after densifying."];
  if (densified) return ["Inferred", "inferred", "The original graph does not have it."];
  if (!original) return ["No edge", "plain", "These two are joined neither before nor after densifying."];
  let explanation = "";
  if (isInOracle) explanation = "Its walker reaches no seed.";
  else if (walk) explanation = "Its strength is too low for the oracle.";
  return ["Dropped", "dropped", `Only the original graph has it. ${explanation}`];
}

function FractionBar({ fraction, tone, label }: { fraction: number; tone: string; label?: string }) {
  return (
    <span class="share-bar" role={label ? "img" : undefined} aria-label={label}>
      <i style={{ width: `${100 * fraction}%`, background: `var(--${tone})` }} />
    </span>
  );
}

function ColumnWidths() {
  return (
    <colgroup>
      <col span={2} />
      <col class="number" />
    </colgroup>
  );
}

function StageRow({
  name,
  stage,
  tone,
  placeholder,
}: {
  name: string;
  stage?: StageValue;
  tone: string;
  placeholder: string;
}) {
  return (
    <tr>
      <th scope="row">{name}</th>
      <td>
        {stage ? (
          <FractionBar
            fraction={stage.rank}
            tone={tone}
            label={`as strong as ${formatPercent(stage.rank)} of the edges`}
          />
        ) : (
          <span class="hint">{placeholder}</span>
        )}
      </td>
      <td>{formatNumber(stage?.value ?? 0)}</td>
    </tr>
  );
}

/** The sum and the product that give the edge's weight. */
function WeightFormula({ report, hasFilter }: { report: EdgeReport; hasFilter: boolean }) {
  const { inferred, retained, filterFactor, scales, densified } = report;
  const renderTerm = (value: string, name: string, tone: string) => (
    <span class="term" style={{ "--tone": `var(--${tone})` }}>
      <b>{value}</b>
      <small>{name}</small>
    </span>
  );
  return (
    <section class="stack">
      <h3>How its weight is made</h3>
      <p class="arithmetic">
        ({renderTerm(formatNumber(inferred), "inferred", "inferred")}+
        {renderTerm(formatNumber(retained), "kept", "original")}) ×
        {hasFilter && <>{renderTerm(formatNumber(filterFactor), "filter", "dropped")}×</>}
        {renderTerm(formatNumber(scales[0] * scales[1]), "balance", "candidate")}=
        {renderTerm(formatNumber(densified?.value ?? 0), "weight", "text")}
      </p>
      {scales.some((scale) => scale !== 1) && (
        <p class="hint">Balance scales its ends by {scales.map(formatNumber).join(" and ")}.</p>
      )}
    </section>
  );
}

function ReachedSeeds({ report, onHighlight }: { report: EdgeReport; onHighlight: (seed?: ReachedSeed) => void }) {
  const { reachedSeeds, reachedSeedCount } = report;
  const listedSeeds = reachedSeeds.slice(0, MAX_LISTED_SEEDS);
  const remainingProbability = listedSeeds.reduce((remainder, seed) => remainder - seed.probability, 1);
  const maxProbability = listedSeeds[0]?.probability ?? 1;
  return (
    <section ref={useFocusReturn<HTMLElement>()} class="stack">
      <h3>The seeds that it reaches</h3>
      <p class="hint">A walker starts on this edge, and steps from edge to edge until it meets a seed.</p>
      <table>
        <ColumnWidths />
        <thead>
          <tr>
            <th>Seed</th>
            <th>Probability</th>
            <td />
          </tr>
        </thead>
        <tbody>
          {listedSeeds.map(({ endpoints: [a, b], probability }, index) => (
            <tr
              key={index}
              onPointerEnter={() => onHighlight(listedSeeds[index])}
              onPointerLeave={() => onHighlight()}
              onFocusIn={() => onHighlight(listedSeeds[index])}
              onFocusOut={() => onHighlight()}
            >
              <th scope="row">
                <button class="link" onClick={() => setView({ selection: { kind: "edge", a: a.vertex, b: b.vertex } })}>
                  {a.name} – {b.name}
                </button>
              </th>
              <td>
                <FractionBar fraction={probability / maxProbability} tone="seed" />
              </td>
              <td>{formatPercent(probability)}</td>
            </tr>
          ))}
          {reachedSeedCount > listedSeeds.length && (
            <tr class="hint">
              <th scope="row" colSpan={2}>
                {formatCount(reachedSeedCount - listedSeeds.length)} more
              </th>
              <td>{formatPercent(Math.max(0, remainingProbability))}</td>
            </tr>
          )}
        </tbody>
      </table>
    </section>
  );
}

/** Queries the explanation of the edge between `a` and `b`, and draws its paths and reached seeds. */
function useEdgeExplanation(a: number, b: number, highlightedSeed?: ReachedSeed) {
  const { value: report, error } = useQuery("explainEdge", a, b);
  useOverlay(
    "selection",
    useMemo(() => report && buildEdgeOverlay(report, highlightedSeed), [report, highlightedSeed]),
  );
  return { report, error };
}

export function EdgeOverlay({ a, b }: { a: number; b: number }) {
  useEdgeExplanation(a, b);
  return null;
}

export function EdgeInspector({ a, b }: { a: number; b: number }) {
  const [highlightedSeed, setHighlightedSeed] = useState<ReachedSeed>();
  const { report, error } = useEdgeExplanation(a, b, highlightedSeed);
  const parameters = result.value?.parameters;
  if (error) return <QueryError text={error} />;
  if (!report || !parameters) return <p class="hint">Following the edge…</p>;
  const { endpoints, closeUpCamera } = report;
  const [kind, tone, explanation] = describeKind(report);
  const isDirichlet = parameters.method === "dirichlet";
  const hasFilter = parameters.filter > 0;
  const hasWeightFormula = isDirichlet && (parameters.balance || hasFilter || parameters.selection === "local");
  const hasWalks = isDirichlet && parameters.walks !== "off";
  const hasDiffusion = isDirichlet && parameters.edginess !== "off";
  return (
    <div class="stack edge-explanation">
      <div class="heading">
        <p class="edge-name" style={{ "--tone": `var(--${tone})` }}>
          {endpoints[0].name} – {endpoints[1].name}
        </p>
        {closeUpCamera && (
          <button class="link" onClick={() => setView({ camera: closeUpCamera })}>
            Zoom to it
          </button>
        )}
      </div>
      <p role="status">
        <strong>{kind}.</strong> {explanation}
      </p>
      <table>
        <ColumnWidths />
        <thead>
          <tr>
            <th>Stage</th>
            <th>weakest · strongest</th>
            <th>Value</th>
          </tr>
        </thead>
        <tbody>
          <StageRow name="Original graph" stage={report.original} tone="original" placeholder="no edge" />
          {hasWalks && <StageRow name="Walks" stage={report.walk} tone="candidate" placeholder="none" />}
          {hasDiffusion && (
            <StageRow
              name={report.isSeed ? "Known as a seed" : "Diffusion"}
              stage={report.edginess}
              tone="seed"
              placeholder={report.isInOracle ? "reaches no seed" : "not in the oracle"}
            />
          )}
          {isDensified.value && (
            <StageRow name="Densified graph" stage={report.densified} tone="inferred" placeholder="no edge" />
          )}
        </tbody>
      </table>
      {hasWeightFormula && report.inferred + report.retained > 0 && <WeightFormula {...{ report, hasFilter }} />}
      {hasWalks && parameters.walks !== "long" && <ReturnWalk report={report} />}
      {report.longWalks && <LongWalks {...{ report, parameters }} comparison={report.longWalks} />}
      {hasDiffusion && !report.isSeed && report.reachedSeeds.length > 0 && (
        <ReachedSeeds report={report} onHighlight={setHighlightedSeed} />
      )}
    </div>
  );
}
