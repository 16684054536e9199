//! What successive scenes of one result reuse, so that a click costs no pass over the graph.

use std::cell::{Cell, OnceCell};

use super::mark::Mark;
use crate::Outcome;
use crate::experiment::{Layer, Step};

/// A cache that is valid for one outcome in one placement.
#[derive(Default)]
pub struct EdgeCache {
    pub(super) lines: Cell<Option<CachedLines>>,
    edge_counts: OnceCell<[Vec<u32>; 2]>,
}

impl EdgeCache {
    /// Returns the number of edges at each vertex, before and after densifying.
    pub fn get_edge_counts(&self, outcome: &Outcome) -> &[Vec<u32>; 2] {
        self.edge_counts.get_or_init(|| [outcome.original.edge_counts(), outcome.densified.graph.edge_counts()])
    }
}

/// The parts of a request on which the lines depend. The colouring, the selection and the overlay are not among them.
#[derive(PartialEq)]
pub(super) struct LineCacheKey {
    pub step: Step,
    pub hidden_layers: Vec<Layer>,
    pub visible_bounds: Option<[f32; 4]>,
}

pub(super) struct CachedLines {
    pub key: LineCacheKey,
    pub stats: EdgeStats,
    /// The lines in painting order, each with its opacity before dimming.
    pub marks: Vec<(Mark, f32)>,
}

/// Statistics of the edges of one step.
pub(super) struct EdgeStats {
    /// One per stroke style.
    pub layers: Vec<LayerStats>,
    /// The number of edges in the visible layers.
    pub visible_count: usize,
    /// The ratio of the mark budget to the number of edges in view, if `visible_count` exceeds the budget.
    pub sample_fraction: Option<f64>,
}

/// Statistics of the edges of one layer.
#[derive(Clone, Default)]
pub(super) struct LayerStats {
    pub edge_count: usize,
    /// The number of the result's seeds that are not edges of the original graph.
    pub new_seed_count: usize,
    /// The total length of the edges divided by the vertex count, in units of the spacing.
    pub length_per_vertex: f32,
    /// The strengths of a sample of the edges.
    pub strengths: Vec<f32>,
}
