// The examples: tours of one view, or of one for each variant. tests/browser/examples.test.ts checks their claims.
import { createSubset } from "#core";
import { ARI_BY_OVERLAP, COMMUTE_BY_POINTS } from "../../sweep/presets";
import type { TourView } from "../model";
import { BEFORE_AND_AFTER, type BuiltInTour, defineState, PAPER_PARAMETERS } from "./define";

type Variant = Omit<TourView, "title" | "text"> & { label?: string };

/** The variants share the example's `text`, which compares them. */
interface Example extends Omit<BuiltInTour, "views"> {
  text: string;
  variants: Variant[];
}

function convertToTour({ text, variants, ...tour }: Example): BuiltInTour {
  const views = variants.map(({ label, ...state }) => ({
    title: label ? `${tour.title}: ${label}` : tour.title,
    text,
    ...state,
  }));
  return { ...tour, views };
}

// This seed's gains are close to the median of the first twenty.
const createMoonsVariant = (d: number) => ({
  label: `d = −${-d}`,
  ...defineState({ n: 100, d, seed: 2 }, PAPER_PARAMETERS, BEFORE_AND_AFTER),
});
const TEN_DIMENSIONS = { shape: "blobs", n: 1000, dims: 10, separation: 5 } as const;
const THREE_BLOBS = { shape: "blobs", n: 600, groups: 3, separation: 6 } as const;
const SMALL_GROUPS = { shape: "blobs", n: 300, groups: 50, separation: 6 } as const;
/** The digits' file begins with one image of each digit, in ascending order. */
const TEN_LABELS = Array.from({ length: 10 }, (_, row) => ({
  name: String(row),
  rows: createSubset(Uint32Array.of(row)),
}));

const EXAMPLE_LIST: Example[] = [
  {
    name: "moons",
    title: "The paper’s three moons",
    teaser: "A hundred points, at three distances.",
    text: "The closer the moons, the more a walker strays between them. The paper’s recipe drops the weakest edges and infers a few, which sharpens commute times on most samples of this size.",
    variants: [createMoonsVariant(-3), createMoonsVariant(-2), createMoonsVariant(-1)],
  },
  {
    name: "grids",
    title: "Two grids",
    teaser: "Fig. 1: a unit of current, and one bottleneck.",
    text: "A unit of current from A to D spreads out over each grid, but all of it must cross from B to C. That one edge adds exactly 1 to the resistance, and so tells the two sides apart.",
    variants: [defineState("two-grids", { method: "none" }, { selection: { kind: "pair", a: 10, b: 39 } })],
  },
  {
    name: "cheeger",
    title: "The Cheeger cut",
    teaser: "Fig. 2: the sparser side sets the bottleneck.",
    text: "A cut’s conductance is its weight over the volume of its smaller side. The paper’s walks of two steps fill in the sparse side and add no edge across, so the conductance falls, and the spectral gap λ₂ with it.",
    variants: [
      defineState("cheeger-cut", { walks: "plain", oracle: 1, filter: 0 }, { panel: "distances", chart: "spectrum" }),
    ],
  },
  {
    name: "toy",
    title: "The line graph",
    teaser: "Fig. 3: a toy graph whose edges become vertices.",
    text: "Each diamond is an edge, linked to the edges that it touches, and the seeds have an orange rim. There was no edge from b1 to b3: it is inferred, and takes its edginess from its neighbours. The weak bridge between the two groups is dropped.",
    variants: [
      defineState(
        "toy",
        { walkLength: 50, edgesPerVertex: 4, selection: "global", oracle: 1, seeds: 0.3, edginess: "probability" },
        { hidden: [] },
      ),
    ],
  },
  {
    name: "spread",
    title: "A few seeds",
    teaser: "Watch the Dirichlet solve spread.",
    text: "Here only one edge in 500 is a seed. Edginess spreads out from those few until it fills each moon, and cannot jump the gap between them.",
    variants: [defineState({ n: 300, d: -4 }, { selection: "global", oracle: 1, seeds: 0.002 }, { step: "diffusion" })],
  },
  {
    name: "collapse",
    title: "Lost in ten dimensions",
    teaser: "Commute times collapse, and are repaired.",
    text: "Before densifying, commute time depends mostly on the two points’ degrees, and its matrix is all stripes. After it, plain commute time shows the two blobs as blocks.",
    variants: [defineState(TEN_DIMENSIONS, { k: 25 }, { panel: "distances", chart: "matrices" })],
  },
  {
    name: "growing",
    title: "More points, less meaning",
    teaser: "Commute times blur as a graph grows.",
    text: "The more points are drawn from the same two blobs, the worse commute time tells them apart. The amplified distance subtracts the degrees’ part, and slows the fall. On the densified graph, plain commute time holds.",
    variants: [defineState(TEN_DIMENSIONS, { k: 25 }, { panel: "sweep", sweep: COMMUTE_BY_POINTS })],
  },
  {
    name: "digits",
    title: "Handwritten digits",
    teaser: "1,797 small pictures sort themselves.",
    text: "Each point is a picture of 8 × 8 pixels. The method never sees which digit it shows, yet its ten clusters mostly follow the ten digits. Click a point to see its picture and its nearest.",
    variants: [
      { label: "clusters found", ...defineState("digits", { clusters: 10 }) },
      { label: "true digits", ...defineState("digits", { clusters: 10 }, { colouring: "label" }) },
    ],
  },
  {
    name: "ten-labels",
    title: "Ten labels",
    teaser: "Ten labelled digits name the other 1,787.",
    text: "Only the first ten pictures, one of each digit, have a label. The labels spread along the densified graph, and name most of the other 1,787 rightly. Label a few of the least certain, and watch the score.",
    variants: [
      defineState(
        "digits",
        { clusters: 10 },
        { panel: "labels", colouring: "predicted", names: { labels: TEN_LABELS } },
      ),
    ],
  },
  {
    name: "wine",
    title: "A table of wines",
    teaser: "Thirteen measurements in different units.",
    text: "Once the columns are standardised, the clusters are very nearly the three cultivars. Left as they are, proline’s large numbers drown out the other twelve.",
    variants: [
      { label: "standardised", ...defineState("wine", { clusters: 3 }, { panel: "clusters" }) },
      { label: "as given", ...defineState("wine", { clusters: 3, scale: "none" }, { panel: "clusters" }) },
    ],
  },
  {
    name: "karate",
    title: "The karate club",
    teaser: "A real network, whose hubs blur its commute times.",
    text: "Zachary recorded who met whom in a club that later split in two. By commute time, the few best-connected members are near to everyone. Once the graph is densified and balanced, a member’s nearest are mostly of their own side.",
    variants: [defineState("karate", {}, { ...BEFORE_AND_AFTER, colouring: "label" })],
  },
  {
    name: "football",
    title: "College football",
    teaser: "A real network with little to repair.",
    text: "Every team plays about as many games, so degrees blur little, and commute times find the twelve conferences fairly well from the start. Densifying adds half as many edges again, and changes little: it repairs uneven degrees and loose groups, and this network has neither.",
    variants: [defineState("football", { clusters: 12 }, { ...BEFORE_AND_AFTER, colouring: "label" })],
  },
  {
    name: "sweep",
    title: "As the moons meet",
    teaser: "One sample can flatter. A sweep does not.",
    text: "The curves score each method’s clusters over several samples of flat moons. Densifying can only matter in a narrow band: wider apart the plain graph already succeeds, and once the moons overlap nothing separates them.",
    variants: [defineState({}, {}, { panel: "sweep", sweep: ARI_BY_OVERLAP })],
  },
  {
    name: "stranded",
    title: "Stranded points",
    teaser: "Why the paper’s recipe is not the default.",
    text: "The paper’s oracle has one threshold for the whole graph, so points in thin regions can lose every edge, and their commute times become infinite. With a threshold at each point, and the original edges kept, none does.",
    variants: [
      { label: "the paper’s recipe", ...defineState(THREE_BLOBS, { ...PAPER_PARAMETERS, clusters: 3, oracle: 0.15 }) },
      { label: "the adaptive recipe", ...defineState(THREE_BLOBS, { clusters: 3, oracle: 0.15 }) },
    ],
  },
  {
    name: "hurts",
    title: "When densifying hurts",
    teaser: "Long walks can outreach small groups.",
    text: "These fifty groups have six points each, and the neighbour graph tells them apart. But long walks outreach such small groups, so the new edges lead to other groups, and clusters this small must be found without them. Five candidates a point are few enough to stay inside.",
    variants: [
      { label: "automatic", ...defineState(SMALL_GROUPS, { clusters: 50 }, BEFORE_AND_AFTER) },
      { label: "five candidates", ...defineState(SMALL_GROUPS, { clusters: 50, edgesPerVertex: 5 }, BEFORE_AND_AFTER) },
    ],
  },
];

export const EXAMPLES = EXAMPLE_LIST.map(convertToTour);
