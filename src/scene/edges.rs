//! Enumerates the edges that each step displays, with their layers and strengths.

use super::builder::SceneBuilder;
use super::sampling::{compute_quantiles, estimate_quantiles, sample_evenly};
use crate::Graph;
use crate::densify::{Kind, Steps};
use crate::experiment::{Layer, Step};

/// The quantile of a graph's weights that is drawn at full width. Weights span orders of magnitude, so scaling by the
/// maximum would make the others invisible.
const FULL_WIDTH_QUANTILE: f64 = 0.985;
/// The quantile of the seeds' edginess that is drawn at full width in the diffusion step.
const FULL_WIDTH_SEED_QUANTILE: f64 = 0.9;
/// The strength above which the diffusion step draws an edge as reached.
const REACHED_THRESHOLD: f64 = 0.01;
/// The filter's step marks the edges whose factor is below this.
const FADED_THRESHOLD: f64 = 0.25;

/// Receives an edge's layer, its endpoints and its strength, which is its weight relative to the full-width weight.
type EdgeVisitor<'a> = dyn FnMut(Layer, u32, u32, f64) + 'a;

/// Creates a predicate for whether a pair is an edge of `graph`. All its calls together take one pass over the edges,
/// so the pairs must come in the order of [`Graph::edges`].
pub(super) fn create_edge_predicate(graph: &Graph) -> impl FnMut(u32, u32) -> bool {
    let mut edges = graph.edges().iter().map(|edge| (edge.a, edge.b)).peekable();
    move |a, b| {
        while edges.next_if(|&pair| pair < (a, b)).is_some() {}
        edges.peek() == Some(&(a, b))
    }
}

impl SceneBuilder<'_> {
    /// Whether row `b` is a duplicate whose representative is row `a`.
    pub(super) fn is_duplicate_edge(&self, a: u32, b: u32) -> bool {
        self.input.outcome.representative_row(b) == a
    }

    /// Returns the edginess of the oracle's edge at `edge_index`, as of the displayed step and iterate.
    pub(super) fn get_edginess(&self, steps: &Steps, edge_index: usize) -> f64 {
        match (self.step, self.input.iterate) {
            (Step::Seeds, _) if !steps.oracle.is_seed[edge_index] => 0.0,
            (Step::Diffusion, Some(iterate)) => iterate[edge_index].into(),
            _ => steps.edginess[edge_index],
        }
    }

    /// Computes the weight that is drawn at full width. Edges between duplicate rows are far heavier, and are ignored.
    fn compute_full_weight(&self, graph: &Graph) -> f64 {
        let sample = sample_evenly(graph.edges().iter()).filter(|edge| !self.is_duplicate_edge(edge.a, edge.b));
        let (_, full_weight) = compute_quantiles(sample.map(|edge| edge.weight).collect(), 0.0, FULL_WIDTH_QUANTILE);
        full_weight.max(f64::MIN_POSITIVE)
    }

    /// Calls `visit` for each edge of the displayed step.
    pub(super) fn visit_edges(&self, visit: &mut EdgeVisitor) {
        let outcome = self.input.outcome;
        let needs_steps = !matches!(self.step, Step::Points | Step::Graph | Step::Result);
        let steps = needs_steps.then(|| outcome.densified.steps()).flatten();
        match (self.step, steps) {
            (Step::Points, _) => {}
            (Step::Graph, _) => self.visit_graph(&outcome.original, visit, &mut |_, _, _| Some(Layer::Original)),
            (Step::Walks, Some(steps)) => {
                let mut is_original = create_edge_predicate(&outcome.original);
                self.visit_graph(&steps.walks, visit, &mut |_, a, b| (!is_original(a, b)).then_some(Layer::Candidates));
                self.visit_graph(&outcome.original, visit, &mut |_, _, _| Some(Layer::Original));
            }
            (Step::Oracle, Some(steps)) => {
                let mut is_in_oracle = create_edge_predicate(&steps.oracle.graph);
                self.visit_graph(&steps.walks, visit, &mut |_, a, b| {
                    Some(if is_in_oracle(a, b) { Layer::Candidates } else { Layer::Rejected })
                });
            }
            (Step::Seeds, Some(steps)) => self.visit_graph(&steps.oracle.graph, visit, &mut |edge_index, _, _| {
                Some(if steps.oracle.is_seed[edge_index] { Layer::Seeds } else { Layer::Candidates })
            }),
            (Step::Diffusion, Some(steps)) => self.visit_diffusion(steps, visit),
            (Step::Filter, Some(steps)) => self.visit_filter(steps, visit),
            (_, balance_steps) => self.visit_changes(balance_steps, visit),
        }
    }

    /// Visits the edges of `graph` to which `get_layer`, given their index and endpoints, assigns a layer.
    fn visit_graph(
        &self,
        graph: &Graph,
        visit: &mut EdgeVisitor,
        get_layer: &mut dyn FnMut(usize, u32, u32) -> Option<Layer>,
    ) {
        let full_weight = self.compute_full_weight(graph);
        for (edge_index, edge) in graph.edges().iter().enumerate() {
            if let Some(layer) = get_layer(edge_index, edge.a, edge.b) {
                visit(layer, edge.a, edge.b, edge.weight / full_weight);
            }
        }
    }

    /// Visits the seeds, and the oracle's other edges whose strength exceeds [`REACHED_THRESHOLD`].
    fn visit_diffusion(&self, steps: &Steps, visit: &mut EdgeVisitor) {
        let values = steps.edginess.iter().zip(&steps.oracle.is_seed);
        let seed_values = values.map(|(&value, &is_seed)| if is_seed { value } else { f64::NAN });
        let (_, full_edginess) = estimate_quantiles(seed_values, 0.0, FULL_WIDTH_SEED_QUANTILE);
        let full_edginess = full_edginess.max(f64::MIN_POSITIVE);
        for (edge_index, edge) in steps.oracle.graph.edges().iter().enumerate() {
            let strength = self.get_edginess(steps, edge_index) / full_edginess;
            if steps.oracle.is_seed[edge_index] {
                visit(Layer::Seeds, edge.a, edge.b, strength);
            } else if strength > REACHED_THRESHOLD {
                visit(Layer::Inferred, edge.a, edge.b, strength);
            }
        }
    }

    /// Visits the edges of the densified graph. The strength of a faded edge is its factor so far, since many of them are
    /// too light to be seen at their weight.
    fn visit_filter(&self, steps: &Steps, visit: &mut EdgeVisitor) {
        let outcome = self.input.outcome;
        let full_weight = self.compute_full_weight(&outcome.densified.graph);
        for change in outcome.changes().filter(|change| change.kind != Kind::Dropped) {
            let factor = steps.compute_filter_factor(change.a, change.b);
            let (layer, strength) = if factor < FADED_THRESHOLD {
                (Layer::Faded, libm::pow(factor, self.input.filter_fraction))
            } else if change.original_weight > 0.0 {
                (Layer::Original, change.weight / full_weight)
            } else {
                (Layer::Inferred, change.weight / full_weight)
            };
            visit(layer, change.a, change.b, strength);
        }
    }

    /// Visits the edges of the original and the densified graph. With `balance_steps`, the vertex scales of balancing
    /// are divided out of the weights.
    fn visit_changes(&self, balance_steps: Option<&Steps>, visit: &mut EdgeVisitor) {
        let outcome = self.input.outcome;
        let full_original_weight = self.compute_full_weight(&outcome.original);
        let full_weight = self.compute_full_weight(&outcome.densified.graph);
        let get_scale = |vertex: u32| balance_steps.map_or(1.0, |steps| steps.scales[vertex as usize]);
        let (_, median_scale) =
            estimate_quantiles((0..outcome.original.vertex_count() as u32).map(get_scale), 0.0, 0.5);
        let get_correction = |vertex: u32| median_scale / get_scale(vertex);
        for change in outcome.changes() {
            let strength = change.weight / full_weight * get_correction(change.a) * get_correction(change.b);
            let (layer, strength) = match change.kind {
                Kind::Seed => (Layer::Seeds, strength),
                Kind::Inferred => (Layer::Inferred, strength),
                Kind::Kept => (Layer::Original, strength),
                Kind::Dropped => (Layer::Dropped, change.original_weight / full_original_weight),
            };
            visit(layer, change.a, change.b, strength);
        }
    }
}
