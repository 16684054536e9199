//! The intermediate results of the Dirichlet densifier.

use super::Oracle;
use super::filter::compute_fade_factor;
use super::sketch::WalkSketch;
use crate::Graph;

/// The result of each stage between W and H. Of identical rows, only the first has edges here.
#[derive(Debug, Clone)]
pub struct Steps {
    /// Every candidate pair, weighted by the strength of its walks.
    pub walks: Graph,
    pub oracle: Oracle,
    /// The solution on the line graph, for each oracle edge.
    pub edginess: Vec<f64>,
    /// The weight of each oracle edge, before `kept` is added, the filter is applied and the degrees are balanced.
    pub inferred: Vec<f64>,
    /// The weights that the original edges add to `inferred`.
    pub kept: Graph,
    /// The factor by which balancing multiplies each vertex's edges, or 1 without balancing.
    pub scales: Vec<f64>,
    /// `None` if neither the candidates nor the filter use the long walks.
    pub(crate) sketched: Option<SketchSteps>,
}

/// The results of the stages that use the long walks.
#[derive(Debug, Clone)]
pub(crate) struct SketchSteps {
    pub sketch: WalkSketch,
    /// The candidates that an endpoint selected from its random sample.
    pub far_pairs: Graph,
    pub filter_strength: f32,
}

impl Steps {
    /// Computes the factor by which the filter multiplies the edge between `a` and `b`, or 1 without the filter.
    ///
    /// # Panics
    ///
    /// If `a` or `b` is out of range.
    pub fn compute_filter_factor(&self, a: u32, b: u32) -> f64 {
        self.sketched.as_ref().map_or(1.0, |SketchSteps { sketch, filter_strength, .. }| {
            compute_fade_factor(sketch.compute_cosine(a as usize, b as usize), *filter_strength).into()
        })
    }

    /// Creates the record that the densifier fills in.
    pub(crate) fn empty() -> Self {
        let empty_graph = Graph::from_sorted(0, Vec::new());
        Self {
            walks: empty_graph.clone(),
            oracle: Oracle { graph: empty_graph.clone(), is_seed: Vec::new() },
            edginess: Vec::new(),
            inferred: Vec::new(),
            kept: empty_graph,
            scales: Vec::new(),
            sketched: None,
        }
    }
}
