// The lecture on commute times. tests/browser/lectures.test.ts checks its claims.
import type { Sweep, WalkerSettings } from "#core";
import { createEditorExperiment } from "../../editor/starts";
import { COMMUTE_BY_POINTS } from "../../sweep/presets";
import { DEFAULT_WALKERS } from "../../walkers/settings";
import { BEFORE_AND_AFTER, type BuiltInTour, defineState } from "./define";

const defineGridWalkers = (mode: WalkerSettings["mode"]) =>
  defineState(
    "two-grids",
    { method: "none" },
    {
      step: "graph",
      selection: { kind: "pair", a: 10, b: 39 },
      panel: "walkers",
      walkers: { ...DEFAULT_WALKERS, mode },
    },
  );

const BLOBS = { shape: "blobs", n: 1000, dims: 10, separation: 5 } as const;
// The repair switches on one stage of the default recipe at a time.
const UNDENSIFIED = { k: 25, method: "none" } as const;
const BALANCED = { k: 25, walks: "off", edginess: "off", oracle: 1, filter: 0 } as const;
const WITH_WALKS = { k: 25, filter: 0 } as const;
const WITH_FILTER = { k: 25 } as const;

const BY_CLASS = { colouring: "label" } as const;
const MATRICES = { ...BY_CLASS, panel: "distances", chart: "matrices" } as const;
const QUALITY_BY_POINTS: Sweep = {
  x: { name: "n", values: [100, 200, 500, 1000, 2000] },
  repeats: 2,
  score: "commute",
  heatMap: false,
};

export const COMMUTE_TOUR: BuiltInTour = {
  name: "commute",
  title: "Why commute times fail, and how to repair them",
  teaser: "From one random walker to a real network. It needs only linear algebra.",
  coverIndex: 10,
  views: [
    {
      title: "A random walker",
      text: "It starts at A, and at each step moves to a neighbour chosen at random. How long until it has reached D and come home? It must stumble on the one bridge, twice, so the trip is long.",
      ...defineGridWalkers("single"),
    },
    {
      title: "The commute time",
      formula: "C_{AD} = H_{A→D} + H_{D→A}",
      text: "One trip is luck, so release 500 walkers. Their mean settles on the commute time C: the expected steps out plus the expected steps back. It is short within a group and long across a bottleneck: a distance that sees clusters.",
      ...defineGridWalkers("ensemble"),
    },
    {
      title: "No walker is needed",
      formula: "R_{ij} = L_{ii}^+ + L_{jj}^+ − 2L_{ij}^+",
      text: "Read each edge as a wire. The Laplacian is L = D − W, degrees minus weights, and three entries of its pseudoinverse L⁺ give the resistance R. Multiply by the sum of all degrees, and you have the commute time. Here it is 4\u00a0×\u00a08\u00a0=\u00a032 steps. Try drawing a shortcut.",
      ...createEditorExperiment("path"),
    },
    {
      title: "More data, less meaning",
      text: "Draw n points from two blobs in ten dimensions, and join each to its 25 nearest. The curve shows how well commute time finds a point’s own blob: 1 is perfect, and 0.5 is chance. More data ought to help. It does the opposite.",
      ...defineState(BLOBS, UNDENSIFIED, { ...BY_CLASS, panel: "sweep", sweep: QUALITY_BY_POINTS }),
    },
    {
      title: "The walker forgets",
      text: "Here is where a walker may be after t steps. It soon covers its own blob, then both, and has forgotten where it began. That takes far fewer steps than to hit one point in a thousand, so the starting point hardly matters.",
      ...defineState(BLOBS, UNDENSIFIED, {
        panel: "walkers",
        selection: { kind: "point", a: 0 },
        walkers: { ...DEFAULT_WALKERS, mode: "distribution" },
      }),
    },
    {
      title: "The collapse",
      formula: "R_{ij} ≈ \\frac 1{d_i} + \\frac 1{d_j}",
      text: "What is left is how easy each end is to hit: its degree d. The matrix of commute times, sorted by blob, should show two blocks. It shows stripes, since a point of low degree is far from everything. Von Luxburg, Radl and Hein proved this limit.",
      ...defineState(BLOBS, UNDENSIFIED, MATRICES),
    },
    {
      title: "Repair 1: balance",
      formula: "W → SWS",
      text: "If degrees are the noise, make them equal. Scale the rows and columns of W by a diagonal S until all have one sum. Now 1/dᵢ\u00a0+\u00a01/dⱼ is the same for every pair. The scales show how much weaker the stripes are, and two blocks begin to show through.",
      ...defineState(BLOBS, BALANCED, MATRICES),
    },
    {
      title: "Repair 2: long walks",
      text: "Start a walker at each point, and stop before it forgets its blob. Join two points if their walkers end up in the same places. These new edges knit each blob together, which shortens the trips within it. That is densifying.",
      ...defineState(BLOBS, WITH_WALKS, MATRICES),
    },
    {
      title: "Repair 3: a small λ₂",
      formula: "R_{ij} = ∑ (u_{ki} − u_{kj})^2 / λ_k",
      text: "Resistance is a sum over the Laplacian’s eigenvectors, from the second on. That one, coloured here, tells the blobs apart, and it counts for 1/λ₂. So weaken the edges whose two walkers disagree, like those across this cut. The spectral gap λ₂ falls, and the term that knows the blobs grows.",
      ...defineState({ ...BLOBS, n: 300 }, WITH_FILTER, { panel: "distances", chart: "spectrum" }),
    },
    {
      title: "More data, no harm",
      text: "The same test as before, with all three repairs. The formula for commute time has not changed, only the graph, and the score now holds as n grows. Subtracting the degrees’ part instead, the amplified distance, only slows the fall.",
      ...defineState(BLOBS, WITH_FILTER, {
        ...BY_CLASS,
        panel: "sweep",
        sweep: { ...COMMUTE_BY_POINTS, x: { name: "n", values: [100, 300, 1000] }, repeats: 1 },
      }),
    },
    {
      title: "A real network",
      text: "Zachary’s karate club split in two. Its members are placed by commute time, and coloured by their side. Before, everyone crowds around the hubs, 1 and 34. The repair never sees the colours, yet after it a member’s nearest are mostly of their own side.",
      ...defineState("karate", {}, { ...BY_CLASS, ...BEFORE_AND_AFTER, commuteLayout: 1, figures: true }),
    },
  ],
};
