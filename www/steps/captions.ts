// The caption of each step, which depends on the current settings.
import type { KindCounts, Method, Parameters, Step } from "#core";
import { formatCount } from "../format";
import { formatSetting } from "../settings/table";

export interface StepContext {
  parameters: Parameters;
  /** The number of features, which is 0 for a graph. */
  dims: number;
  pointCount: number;
  /** The number of features that are pure noise. */
  noiseColumns: number;
  /** The number of edges of each kind, once there is a result. */
  kinds?: KindCounts;
  /** The step count of the long walks, once there is a result that took any. */
  walkLength?: number;
  areEdgesHidden?: boolean;
}

const RESULT_CAPTIONS: Record<Method, string> = {
  dirichlet:
    "The original edges are grey, and the blue ones are new, inferred from the orange seeds. A commute time is how long a random walker takes from one point to another and back.",
  none: "No densifier is chosen, so this is the graph as it was. The clusters are read straight from it.",
  sdp: "A semidefinite program adds as much weight as it can, while no cut’s share of the weight grows more than C times. It is exact, and only small graphs can afford it.",
  eldan:
    "Edges are added one at a time, each where it provably narrows the spectral gap. That tends to happen inside groups, and not between them.",
  anchor:
    "Each point is tied to its few nearest anchors, which are k-means centres. Two points are joined when they share an anchor.",
};

function describeResult({ parameters: { method }, kinds, areEdgesHidden }: StepContext): string {
  if (areEdgesHidden)
    return "Similar rows lie close together. The clusters are read from a graph that joins them, whose edges are hidden here.";
  if (method === "none" || kinds?.inferred !== 0) return RESULT_CAPTIONS[method];
  const seeds = kinds.seed ? " beyond the orange seeds" : "";
  return `With these settings no edge is inferred${seeds}. The clusters are read from this graph, in which the bolder an edge, the more it weighs.`;
}

function describePoints({ dims, noiseColumns }: StepContext): string {
  if (dims === 0)
    return "These are the vertices of the graph that was given. Their places only serve the picture: the method sees nothing but edges.";
  if (noiseColumns > 0)
    return `Each is a row of ${dims} numbers, with pure noise in ${noiseColumns} of them. The method is not told which, and has to find the groups from distances alone.`;
  if (dims > 2)
    return `Each is a row of ${dims} numbers, laid out flat so that similar rows lie close. The method works on the numbers, and never sees the picture or the labels.`;
  return "The method is told where they lie, and nothing else. Your eye may find groups at once; it has to find them from distances alone.";
}

function describeGraph({ dims, pointCount, parameters: { k, kernel } }: StepContext): string {
  if (dims === 0)
    return "These are the edges as they were given, drawn by weight. Many pairs that belong together have no edge.";
  const weighting = kernel === "unweighted" ? "" : ", the closer the more strongly";
  if (k >= pointCount - 1) return `There are so few points that each is joined to all the others${weighting}.`;
  return `Each point is joined to its ${k} nearest neighbours${weighting}. Many pairs that belong together have no edge, and a walker finds a point mostly by the weight of its edges.`;
}

function describeWalks({ parameters: { walks }, walkLength }: StepContext): string {
  if (walks === "off") return "This stage is switched off. The only candidates are the graph’s own edges.";
  if (walks === "long")
    return `Walkers set out from each point and take ${walkLength === 1 ? "one step" : `${walkLength ?? "many"} steps`}. A point’s candidates are the others whose walkers end in the same places as its own, as they seldom do across a thin bridge.`;
  return "A pair becomes a candidate if a walker can go from one to the other in two steps, and come back another way. That is easy inside a group, and hard across a thin bridge.";
}

const describeScope = ({ selection }: Parameters) => (selection === "local" ? "at each point" : "in the whole graph");

function describeOracle({ parameters }: StepContext): string {
  const percentage = formatSetting("oracle", parameters.oracle);
  const effect = parameters.selection === "local" ? "are added" : "exist";
  return `Only the strongest ${percentage} of the candidates ${describeScope(parameters)} are kept. This decides which edges ${effect}; the next steps decide how much they weigh.`;
}

function describeSeeds({ parameters, kinds }: StepContext): string {
  const percentage = formatSetting("seeds", parameters.seeds);
  const count = kinds ? `: ${formatCount(kinds.seed)} here` : "";
  const rule =
    parameters.selection === "local"
      ? `At each point, the strongest ${percentage} of the kept edges are taken as known, with at least one and any ties`
      : `The strongest ${percentage} of the kept edges in the whole graph are taken as known`;
  return `${rule}${count}. They are the boundary of a Dirichlet problem on the line graph, whose vertices are these edges.`;
}

function describeDiffusion({ parameters: { edginess } }: StepContext): string {
  if (edginess === "off")
    return "This stage is switched off, so each edge keeps the strength of its walks. The animation shows what it would have done.";
  if (edginess === "harmonic")
    return "The seeds’ weight spreads from edge to touching edge, like heat, until each is the average of its neighbours. What you see are the solver’s own iterates.";
  return "A walker steps from edge to touching edge until it meets a seed, and each edge weighs its best chance of one. The solver’s iterates show the spread from all seeds at once, and the last frame the weights.";
}

function describeFilter({ parameters: { filter, selection } }: StepContext): string {
  const opening = selection === "local" ? "The original edges are added back, and an" : "An";
  const effect = filter
    ? "The red ones keep under a quarter of their weight, so fewer walkers cross between groups."
    : "This stage is switched off, so none does.";
  return `${opening} edge ${filter ? "fades" : "would fade"} if the walkers from its two ends go to different places. ${effect}`;
}

function describeBalance({ parameters: { balance } }: StepContext): string {
  const action = balance
    ? "Both ends of each edge are now scaled until every degree is 1, or as near as the graph allows."
    : "This stage is switched off, so they stay that way.";
  return `Uneven degrees are what blurs commute times. ${action}`;
}

export const STEPS: Record<Step, { name: string; title: string; text: (context: StepContext) => string }> = {
  points: { name: "Points", title: "The points.", text: describePoints },
  graph: { name: "Graph", title: "The graph.", text: describeGraph },
  walks: { name: "Walks", title: "The walks.", text: describeWalks },
  oracle: { name: "Oracle", title: "The oracle.", text: describeOracle },
  seeds: { name: "Seeds", title: "The seeds.", text: describeSeeds },
  diffusion: { name: "Diffusion", title: "Diffusion.", text: describeDiffusion },
  filter: { name: "Filter", title: "The filter.", text: describeFilter },
  balance: { name: "Balance", title: "Balance.", text: describeBalance },
  result: { name: "Result", title: "The result.", text: describeResult },
};
