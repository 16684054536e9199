//! One pass over a step's edges, which collects each layer's statistics and thins the edges to the mark budget.

use super::builder::SceneBuilder;
use super::edge_cache::{EdgeStats, LayerStats};
use super::edges::create_edge_predicate;
use super::sampling::is_sampled;
use super::stroke_styles::{StrokeStyle, find_style_index};
use crate::experiment::{Layer, Step};

/// Up to about twice this vertex count, every edge is measured. Beyond it, a sample of about the same size is.
const MEASURED_VERTEX_COUNT: usize = 1000;
/// The maximum that one edge adds to its layer's length, in units of the spacing. Long edges are drawn faintly.
const MAX_COUNTED_LENGTH: f32 = 10.0;

/// An edge that remains after thinning.
pub(super) struct DrawnEdge {
    pub layer: Layer,
    pub a: u32,
    pub b: u32,
    pub strength: f32,
}

impl SceneBuilder<'_> {
    /// Returns the distance between the positions of `a` and `b`, in units of the spacing.
    pub(super) fn measure_edge(&self, a: u32, b: u32) -> f32 {
        let start = self.scene.positions[a as usize];
        let end = self.scene.positions[b as usize];
        ((start[0] - end[0]).powi(2) + (start[1] - end[1]).powi(2)).sqrt() / self.scene.metadata.spacing
    }

    /// Returns the statistics of the layers in `styles`, and the edges to draw.
    pub(super) fn sample_edges(&self, styles: &[StrokeStyle]) -> (EdgeStats, Vec<DrawnEdge>) {
        let vertex_count = self.scene.metadata.vertex_count;
        let stride = (vertex_count / MEASURED_VERTEX_COUNT).next_power_of_two();
        let shows_both_graphs = matches!(self.step, Step::Balance | Step::Result);
        let mut is_original = create_edge_predicate(&self.input.outcome.original);
        let is_in_view = |a, b| self.is_in_view(a) || self.is_in_view(b);
        let is_drawn = |a, b, sample_fraction: Option<f64>| {
            sample_fraction.is_none_or(|fraction| is_sampled(a, b, fraction) && is_in_view(a, b))
        };

        let layers = vec![LayerStats::default(); styles.len()];
        let mut stats = EdgeStats { layers, visible_count: 0, sample_fraction: None };
        let mut in_view_count = 0;
        let mut drawn_edges = Vec::new();
        self.visit_edges(&mut |layer, a, b, strength| {
            let strength = strength as f32;
            let is_result_seed = layer == Layer::Seeds && shows_both_graphs;
            let is_original_seed = is_result_seed && is_original(a, b);
            let layer_stats = &mut stats.layers[find_style_index(styles, layer)];
            layer_stats.edge_count += 1;
            layer_stats.new_seed_count += usize::from(is_result_seed && !is_original_seed);
            // `stride` is a power of two, so a mask replaces the division.
            let is_measured = layer_stats.edge_count & (stride - 1) == 0;
            if is_measured && !self.is_duplicate_edge(a, b) {
                let length = self.measure_edge(a, b).min(MAX_COUNTED_LENGTH);
                layer_stats.strengths.push(strength);
                layer_stats.length_per_vertex += length * stride as f32 / vertex_count as f32;
            }
            if self.is_layer_visible(layer) {
                stats.visible_count += 1;
                in_view_count += usize::from(is_in_view(a, b));
                // The fraction only decreases during the pass, so an edge that it excludes stays excluded.
                let is_over_budget = stats.visible_count > self.mark_budget;
                stats.sample_fraction = is_over_budget.then(|| self.mark_budget as f64 / in_view_count.max(1) as f64);
            }
            // Hiding the seeds must not remove those that are also original edges from the original graph.
            let layer = if is_original_seed && !self.is_layer_visible(layer) { Layer::Original } else { layer };
            if self.is_layer_visible(layer) && is_drawn(a, b, stats.sample_fraction) {
                drawn_edges.push(DrawnEdge { layer, a, b, strength });
            }
        });
        drawn_edges.retain(|edge| is_drawn(edge.a, edge.b, stats.sample_fraction));
        (stats, drawn_edges)
    }
}
