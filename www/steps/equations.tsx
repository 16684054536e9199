// The equation of each step, for the current settings. Equation numbers refer to the paper.
import type { Edginess, Kernel, LineGraph, Method, Parameters, Step, Walks } from "#core";
import { Formula } from "./formula";
import type { StepContext } from "./captions";

/** One or more formulas, followed by a sentence that defines their symbols. */
type Statement = string[];
const tex = String.raw;

const KERNEL_STATEMENTS: Record<Kernel, Statement> = {
  adaptive: [
    tex`a_{ij} = "exp"(−(δ_{ij}^2 − δ_{i1}^2) / σ_i^2)`,
    tex`w_{ij} ∝ \sqrt{a_{ij} a_{ji}} + 0.02 (a_{ij} + a_{ji})`,
    "Each point measures from its nearest neighbour, with a bandwidth σ at which its a add up to 1 + 0.3k, as far as their distances differ. None falls below 0.0001, and a is 0 for a point that i did not choose.",
  ],
  gaussian: [
    tex`w_{ij} = "exp"(−δ_{ij}^2 / σ^2)`,
    "One bandwidth for all: σ² is k/100 times the mean squared distance.",
  ],
  unweighted: [tex`w_{ij} = 1`, "For each point’s k nearest neighbours, in both directions."],
};

const COSINE_FORMULA = tex`c_{ij} = "cos"(D^{−1/2} (p_i − π) , D^{−1/2} (p_j − π))`;
const COSINE_DEFINITION =
  "p is where a point’s walkers are after t steps, if they rest at half of them, π is where all walkers end up, and D holds the degrees. The cosine is estimated from 32 random projections.";
const WALK_FORMULA = tex`s_{ij} = "max"_{k ≠ l} \frac{w_{ik} w_{kj}}{d_i d_j} ⋅ \frac{w_{jl} w_{li}}{d_j d_i}`;
const EQ_16 = "Out through k, and back through l; d is a vertex’s degree (Eq. 16).";
const EQ_17 = "It is then damped by how far the two paths are from the shortest one (Eq. 17)";
const WALK_STATEMENTS: Record<Walks, Statement> = {
  off: [tex`s_{ij} = w_{ij}`, "An edge’s strength is its own weight."],
  long: [
    COSINE_FORMULA,
    tex`q_{ij} ∝ "exp"(4 c_{ij}) , \quad s_{ij} ∝ q_{ij} + q_{ji}`,
    `${COSINE_DEFINITION} A point shares a q of 1 among the most alike within four edges of it, where c is averaged over t and t/5 steps, and up to 0.2 among the most alike of a random sample.`,
  ],
  plain: [WALK_FORMULA, EQ_16],
  shortest: [WALK_FORMULA, `${EQ_16} ${EQ_17}.`],
  sides: [WALK_FORMULA, `${EQ_16} ${EQ_17}, and corrected for the balance of its two ends (Eq. 18).`],
  paths: [WALK_FORMULA, `${EQ_16} ${EQ_17}, and by how unequal they are (Eq. 18).`],
};

const LINE_GRAPH_STATEMENTS: Record<LineGraph, Statement> = {
  "one-step": [
    tex`C = B^{"T"} B − 2 I`,
    "B is the vertex–edge incidence, so C joins the edges that share a vertex (Eq. 19).",
  ],
  "two-steps": [
    tex`C = B^{"T"} B − 2 I , \quad "Line" = Δ C^2 Δ`,
    "C joins the edges that share a vertex (Eq. 19), and Δ is one over the squared degree in C (Eq. 20).",
  ],
  product: [tex`"Line"_{ab} = w_a w_b`, "For edges a and b that share a vertex (Eq. 14)."],
};

const HARMONIC = [
  tex`x = "arg min" ∑_{a ∼ b} "Line"_{ab} (x_a − x_b)^2`,
  tex`L_I x_I = −K^{"T"} x_B`,
  "x is fixed on the seeds B, and as smooth as it can be on the rest, I. L and K are blocks of the line graph’s Laplacian (Eq. 25).",
];
const ABSORPTION = [
  tex`L_I U = −K^{"T"}`,
  "U holds each edge’s chance of meeting each seed first. L and K are blocks of the line graph’s Laplacian (Eq. 27).",
];

/** The term for the inferred weight of an oracle edge, and the definition of its symbols. */
const INFERRED_TERMS: Record<Edginess, [string, string]> = {
  off: ["s_{ij}", "s is the strength from the walks"],
  harmonic: [tex`\sqrt{s_{ij} x_{ij}}`, "s is the strength from the walks, and x the edginess"],
  probability: [tex`"max"_{e ∈ B} U_{ij,e}`, "U is the chance of meeting the seed e first (Eq. 29)"],
  "scaled-probability": [
    tex`"max"_{e ∈ B} s_e U_{ij,e}`,
    "U is the chance of meeting the seed e first, and s its strength (Eq. 26)",
  ],
};

/** Builds the formula of a pair's weight g before the filter and balance, and its explanation. */
function buildAssemblyStatement({ edginess, selection, unitSeeds }: Parameters, symbol: string): [string, string] {
  const [term, explanation] = INFERRED_TERMS[edginess];
  const seedClause = edginess === "harmonic" ? "" : `; for a seed the term is ${unitSeeds ? "1" : "its strength"}`;
  if (selection === "global")
    return [`${symbol} = ${term}`, `${explanation}${seedClause}. A pair outside the oracle has no edge.`];
  return [
    tex`${symbol} = κ ${term} + 0.3 \frac{w_{ij}}{\sqrt{d_i d_j}}`,
    `${explanation}${seedClause}. That term is 0 outside the oracle, and κ gives it a mean degree of 1. w and d are the original weights and degrees.`,
  ];
}

function buildResultStatement(parameters: Parameters): Statement {
  const { filter, balance } = parameters;
  if (!filter && !balance) return buildAssemblyStatement(parameters, "h_{ij}");
  const [formula, explanation] = buildAssemblyStatement(parameters, "g_{ij}");
  const factors = `${balance ? "b_i b_j " : ""}${filter ? "f_{ij} " : ""}`;
  const definitions = `${balance ? "b is a scale from balance, " : ""}${filter ? "f is the filter’s factor, " : ""}`;
  return [tex`h_{ij} = ${factors}g_{ij} , \quad ${formula}`, definitions + explanation];
}

const FILTER_STATEMENT = [
  tex`f_{ij} = "exp"(β (c_{ij} − 1))`,
  COSINE_FORMULA,
  `Each edge is multiplied by f. ${COSINE_DEFINITION}`,
];
const BALANCE_STATEMENT = [
  tex`h_{ij} = b_i b_j u_{ij} , \quad ∑_j h_{ij} = 1`,
  "u is the weight so far. The scales b come from up to 20 rounds of Sinkhorn and Knopp’s iteration, which stops once every degree is within 1% of 1.",
];

const OTHER_METHOD_STATEMENTS: Record<Exclude<Method, "dirichlet">, Statement> = {
  none: ["H = W", "The graph stays as it is."],
  sdp: [
    tex`"max" ∑ h_{ij} , \quad \frac{L_H}{∑ h_{ij}} ⪯ C \frac{L_W}{∑ w_{ij}}`,
    "Each new weight h lies between 0 and 1, and L is a graph’s Laplacian (Eq. 10, normalised as in Eq. 1).",
  ],
  eldan: [
    tex`λ_2 (W + "uv") < λ_2 (W)`,
    "The Fiedler vector’s Rayleigh quotient proves this for each edge uv that is added (Eq. 13, corrected).",
  ],
  anchor: [
    tex`H = Z "diag"(Z^{"T"} 1)^{−1} Z^{"T"}`,
    "Each row of Z holds one point’s weights on its nearest anchors, and sums to 1.",
  ],
};

function getStatement(step: Step, { parameters, dims }: StepContext): Statement {
  const degreeStatement = [tex`d_i = ∑_j w_{ij}`, "A vertex’s degree is the total weight w of its edges."];
  const threshold = parameters.selection === "local" ? tex`"min"(τ_i , τ_j)` : "τ";
  switch (step) {
    case "points":
      return dims
        ? [tex`δ_{ij} = ‖x_i − x_j‖`, "The distance between two rows, after any scaling and projection."]
        : degreeStatement;
    case "graph":
      return dims ? KERNEL_STATEMENTS[parameters.kernel] : degreeStatement;
    case "walks":
      return WALK_STATEMENTS[parameters.walks];
    case "oracle":
      return [tex`(i, j) ∈ E″ ⟺ s_{ij} ≥ ${threshold}`, "The threshold τ is the strength that keeps the chosen share."];
    case "seeds":
      return LINE_GRAPH_STATEMENTS[parameters.lineGraph];
    case "diffusion":
      return parameters.edginess.endsWith("probability") ? ABSORPTION : HARMONIC;
    case "filter":
      return FILTER_STATEMENT;
    case "balance":
      return parameters.balance ? BALANCE_STATEMENT : buildResultStatement(parameters);
    case "result":
      return parameters.method === "dirichlet"
        ? buildResultStatement(parameters)
        : OTHER_METHOD_STATEMENTS[parameters.method];
  }
}

export function Equation({ step, ...context }: { step: Step } & StepContext) {
  const statement = getStatement(step, context);
  return (
    <div class="equation" tabIndex={0} role="group" aria-label="Equation">
      {statement.slice(0, -1).map((source) => (
        <Formula key={source} source={source} />
      ))}
      <p class="hint">{statement.at(-1)}</p>
    </div>
  );
}
