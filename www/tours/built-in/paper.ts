// The lecture on the paper's figures. tests/browser/lectures.test.ts checks its claims. The results on MNIST and the
// other data that cannot be shipped are those of docs/paper.md.
import type { Parameters, SweepAxis, View } from "#core";
import { type BuiltInTour, defineState, PAPER_PARAMETERS } from "./define";

/** The paper's recipe on handwritten digits, which stand in for its MNIST sample. */
function defineDigits(parameters: Partial<Parameters>, view: Partial<View>) {
  return defineState(
    "few-digits",
    { ...PAPER_PARAMETERS, clusters: 10, ...parameters },
    { colouring: "label", ...view },
  );
}

/** A sweep of the paper's score. */
function defineSweep(x: SweepAxis, by?: SweepAxis, heatMap = false): Partial<View> {
  return { panel: "sweep", sweep: { x, by, repeats: 1, score: "nearestAri", heatMap } };
}

const WEIGHTS = { panel: "distances", chart: "weights" } as const;

export const PAPER_TOUR: BuiltInTour = {
  name: "paper",
  title: "The paper, figure by figure",
  teaser: "A live view for each of Figs. 1 to 10, and where our results differ.",
  views: [
    {
      title: "Fig. 1: one bottleneck",
      formula: "R_{AD} = R_{AB} + 1 + R_{CD}",
      text: "A unit of current from A to D spreads out over each grid, more thinly in the denser one, but all of it must cross from B to C. That edge keeps resistance far above 1/dᵢ\u00a0+\u00a01/dⱼ. The paper draws the current as bars and we as shading, on grids of our own size.",
      ...defineState("two-grids", { method: "none" }, { selection: { kind: "pair", a: 10, b: 39 } }),
    },
    {
      title: "Fig. 2: the Cheeger cut",
      formula: "λ_2 ≤ 2Φ",
      text: "A cut’s conductance Φ is its weight over the volume of its smaller side, here the sparse one. Filling that side in lowers Φ, and the gap λ₂ with it. The paper’s figure shows a failure, in which new edges also cross the cut. Here none does.",
      ...defineState(
        "cheeger-cut",
        { walks: "plain", oracle: 1, filter: 0 },
        { panel: "distances", chart: "spectrum" },
      ),
    },
    {
      title: "Fig. 3: the line graph",
      formula: "z_a = \\frac 1{d_a} ∑_{b ∼ a} w_{ab} z_b",
      text: "Each edge becomes a diamond, linked to the edges that it touches. Edginess z spreads from two seeds, a1–a2 and b2–b3, and is lowest on the bridge. The weights are ours. The paper also infers b1–b3, but that needs the walks of Fig. 4.",
      ...defineState(
        "toy",
        { ...PAPER_PARAMETERS, walks: "off", lineGraph: "one-step", oracle: 1, seeds: 0.15 },
        { hidden: [] },
      ),
    },
    {
      title: "Fig. 4: return walks",
      text: "A pair scores well if a walker can go out through one neighbour and come back through another. Inside a group it can, as from b1 to b3. Across a bridge there is no second way, so the score is 0. The paper draws this as a hypothesis; here it is computed.",
      ...defineState(
        "toy",
        { ...PAPER_PARAMETERS, walks: "plain", edginess: "off", oracle: 1 },
        { step: "walks", selection: { kind: "edge", a: 5, b: 7 } },
      ),
    },
    {
      title: "Fig. 5: the filters as k grows",
      text: "The paper finds that plain return walks (Eq. 16) decay as k grows, while its two filters (Eqs. 17 and 18) stay stable. We cannot confirm it: on MNIST, and on these 400 smaller digits, all three decay. The score gives each point the label of its nearest other point.",
      ...defineDigits(
        { oracle: 1, edginess: "off" },
        defineSweep({ name: "k", values: [10, 25, 50] }, { name: "walks", values: ["plain", "shortest", "sides"] }),
      ),
    },
    {
      title: "Fig. 6: neighbour graphs",
      text: "Ink outside the ten blocks is weight between different digits. With k = 35 there is plenty; drag k down to the paper’s 15 and most of it goes, but the blocks thin out too. The paper shows 1,000 digits of MNIST, and we 400 smaller ones.",
      controls: ["k"],
      ...defineDigits({ k: 35, method: "none" }, WEIGHTS),
    },
    {
      title: "Fig. 7: the densifier at work",
      text: "Return walks propose pairs, the oracle keeps the best 35%, and 5% of those seed the Dirichlet solve. Most of the edges between different digits go. The paper shows this on MNIST, and also with an oracle of 15%: drag it there.",
      controls: ["oracle"],
      ...defineDigits({}, WEIGHTS),
    },
    {
      title: "Fig. 8: the two thresholds",
      text: "As in the paper, a large oracle with few seeds is best, and a 5% oracle is poor. But with a large oracle our score falls as seeds are added, where the paper’s hardly does. The paper shows a matrix for each setting, and we its score. Click a cell to see its graph.",
      ...defineDigits(
        {},
        defineSweep({ name: "oracle", values: [0.05, 0.15, 0.35] }, { name: "seeds", values: [0.05, 0.25, 0.5] }, true),
      ),
    },
    {
      title: "Fig. 9: the best cases",
      text: "At its best setting, the paper gains 5 points over the plain graph on MNIST and on COIL-20. We gain at most 1.3 on those, and on these digits the same setting loses. Its four data sets are not included here.",
      ...defineDigits({}, { panel: "distances", chart: "neighbours", distance: { rp: 1 } }),
    },
    {
      title: "Fig. 10: anchor graphs",
      text: "An anchor graph links points through m landmarks, and its score depends on m. On MNIST we find the paper’s peak, at m = 440. On these digits it overtakes the Dirichlet graph and levels off. The paper also ties the best scores to the smallest spectral gaps, which on MNIST we do not find.",
      ...defineDigits(
        { method: "anchor", anchors: 100 },
        defineSweep(
          { name: "anchors", values: [10, 20, 60, 100] },
          { name: "method", values: ["anchor", "dirichlet"] },
        ),
      ),
    },
  ],
};
