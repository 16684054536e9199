//! Draws a step's edges as lines, whose width and opacity depend on their strength and layer, with their legend.

use super::builder::SceneBuilder;
use super::edge_cache::{CachedLines, EdgeStats, LayerStats, LineCacheKey};
use super::edge_sampling::DrawnEdge;
use super::legend::LegendEntry;
use super::mark::Mark;
use super::stroke_styles::{MAX_WIDTH, MIN_WIDTH, OpacityScale, StrokeStyle, find_style_index, get_stroke_styles};
use crate::error::format_count;
use crate::experiment::{Layer, Step};
use crate::parameters::Method;

/// Edges longer than this many spacings fade, or they would dominate the picture regardless of their weight.
const FADE_LENGTH: f32 = 4.0;
/// The minimum factor by which its length reduces an edge's opacity.
const MIN_FADE_FACTOR: f32 = 0.4;
const MIN_OPACITY: f32 = 0.01;
const LEGEND_ORDER: [Layer; 7] =
    [Layer::Original, Layer::Seeds, Layer::Inferred, Layer::Candidates, Layer::Faded, Layer::Rejected, Layer::Dropped];

/// Computes the factor on all widths, which decreases slightly with the length of line per vertex, in spacings.
fn compute_width_factor(length_per_vertex: f32) -> f32 {
    const REFERENCE_LENGTH: f32 = 80.0;
    const MIN_FACTOR: f32 = 0.7;
    const MAX_FACTOR: f32 = 0.85;
    (REFERENCE_LENGTH / length_per_vertex).sqrt().clamp(MIN_FACTOR, MAX_FACTOR)
}

impl SceneBuilder<'_> {
    pub(super) fn add_edges(&mut self) {
        let is_undensified = self.step == Step::Result && self.input.outcome.parameters.method == Method::None;
        let styles = get_stroke_styles(if is_undensified { Step::Graph } else { self.step });
        let key = LineCacheKey {
            step: self.step,
            hidden_layers: self.request.hidden_layers.clone(),
            visible_bounds: self.request.visible_bounds,
        };
        let cached_lines = self.edge_cache.lines.take().filter(|lines| lines.key == key);
        let lines = cached_lines.unwrap_or_else(|| {
            let (stats, drawn_edges) = self.sample_edges(&styles);
            CachedLines { key, marks: self.build_lines(&styles, &stats, &drawn_edges), stats }
        });
        let dimming = self.compute_dimming_factor();
        let dim_line = |&(mark, opacity): &(Mark, f32)| mark.with_opacity((opacity * dimming).max(MIN_OPACITY));
        self.scene.marks = lines.marks.iter().map(dim_line).collect();
        self.add_layer_entries(&styles, &lines.stats.layers);
        self.add_thinning_note(&lines.stats);
        self.edge_cache.lines.set(Some(lines));
    }

    /// Reduces the opacity of each line that has an endpoint outside the request's `marked` vertices.
    pub(super) fn fade_unmarked_edges(&mut self) {
        let Some(marked) = &self.request.marked else { return };
        for mark in &mut self.scene.marks {
            if !(marked.contains(mark.a as usize) && marked.contains(mark.b as usize)) {
                mark.opacity /= 5;
            }
        }
    }

    /// Builds a line and its opacity for each of `edges`, from the bottom layer up.
    fn build_lines(&self, styles: &[StrokeStyle], stats: &EdgeStats, edges: &[DrawnEdge]) -> Vec<(Mark, f32)> {
        let drawn_fraction = stats.sample_fraction.map_or(1.0, |fraction| fraction.min(1.0) as f32);
        let lengths: Vec<f32> = stats.layers.iter().map(|layer| layer.length_per_vertex * drawn_fraction).collect();
        let width_factor = compute_width_factor(lengths.iter().sum());
        let overdraws = self.compute_overdraws(styles, &lengths);
        let opacity_scales: Vec<_> = (0..styles.len())
            .map(|index| OpacityScale::new(&styles[index], &stats.layers[index].strengths, overdraws[index]))
            .collect();
        let layer_width_factors: Vec<f32> =
            styles.iter().zip(&lengths).map(|(style, &length)| style.compute_width_factor(length)).collect();

        let mut lines_by_layer = vec![Vec::new(); styles.len()];
        for &DrawnEdge { layer, a, b, strength } in edges {
            let index = find_style_index(styles, layer);
            let StrokeStyle { glyph, colour_index, opacity_range: [min_opacity, max_opacity], .. } = styles[index];
            let capped_strength = strength.min(1.0);
            let opacity = match (self.step, layer) {
                // Ranks would hide how the values grow from one iterate to the next.
                (Step::Diffusion, Layer::Inferred) => max_opacity * capped_strength.sqrt() / overdraws[index],
                (_, Layer::Faded) => (min_opacity + (max_opacity - min_opacity) * strength) / overdraws[index].sqrt(),
                _ => opacity_scales[index].get_opacity(strength),
            };
            let fade_factor = (FADE_LENGTH / self.measure_edge(a, b)).clamp(MIN_FADE_FACTOR, 1.0);
            let width = (MIN_WIDTH + (MAX_WIDTH - MIN_WIDTH) * capped_strength) * layer_width_factors[index];
            let line = Mark::new_line(a, b, glyph, colour_index, width * width_factor, 1.0);
            lines_by_layer[index].push((line, opacity * fade_factor));
        }
        lines_by_layer.concat()
    }

    /// Computes the ratio of each layer's length to its capacity, with a minimum of 1.
    fn compute_overdraws(&self, styles: &[StrokeStyle], lengths: &[f32]) -> Vec<f32> {
        // The capacity of hidden layers is distributed among the visible ones.
        let pooled_styles = styles.iter().filter(|style| style.layer != Layer::Dropped);
        let total_capacity: f32 = pooled_styles.clone().map(|style| style.capacity).sum();
        let visible_styles = pooled_styles.filter(|style| self.is_layer_visible(style.layer));
        let visible_capacity: f32 = visible_styles.map(|style| style.capacity).sum();
        let gain = total_capacity / visible_capacity;
        styles.iter().zip(lengths).map(|(style, length)| (length / (style.capacity * gain)).max(1.0)).collect()
    }

    /// Computes the factor on all opacities, which is below 1 if the edges are the background of something else.
    fn compute_dimming_factor(&self) -> f32 {
        let overlay = self.request.overlay.as_ref();
        let has_overlay = overlay.is_some_and(|overlay| !overlay.lines.is_empty() || !overlay.values.is_empty());
        let has_line_graph = self.is_layer_visible(Layer::LineGraph) && self.has_line_graph();
        let has_foreground = self.step == Step::Balance || has_line_graph || has_overlay;
        // The few edges of a small graph obscure less.
        let is_small = self.scene.metadata.vertex_count < 100;
        match (has_foreground, is_small) {
            (false, _) => 1.0,
            (true, true) => 0.45,
            (true, false) => 0.25,
        }
    }

    fn add_layer_entries(&mut self, styles: &[StrokeStyle], layer_stats: &[LayerStats]) {
        for layer in LEGEND_ORDER {
            let Some((style, stats)) = styles.iter().zip(layer_stats).find(|(style, _)| style.layer == layer) else {
                continue;
            };
            // The diffusion step lists empty layers too, so that the legend does not change between iterates.
            if stats.edge_count == 0 && self.step != Step::Diffusion {
                continue;
            }
            // With this breakdown, the entries sum to the edge counts both before and after.
            let detail = (stats.new_seed_count > 0).then(|| {
                let original_count = format_count(stats.edge_count - stats.new_seed_count);
                format!("{original_count} original and {} new", format_count(stats.new_seed_count))
            });
            let is_visible = self.is_layer_visible(layer);
            let entry = LegendEntry::new(style.name, (style.colour_index, style.glyph), Some(stats.edge_count));
            self.scene.metadata.legend.edges.push(LegendEntry { layer: Some(layer), is_visible, detail, ..entry });
        }
    }

    fn add_thinning_note(&mut self, stats: &EdgeStats) {
        let Some(sample_fraction) = stats.sample_fraction else { return };
        self.scene.metadata.is_thinned = true;
        let drawn_count = format_count(self.scene.marks.len());
        let visible_count = format_count(stats.visible_count);
        let hint = if sample_fraction < 1.0 { "Zoom in for more." } else { "None in view is left out." };
        self.add_note(format!("Thinned: {drawn_count} of {visible_count} edges are drawn. {hint}"));
    }
}
