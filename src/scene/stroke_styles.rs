//! The stroke style of each layer of edges.

use super::mark::Glyph;
use super::palette;
use crate::experiment::{Layer, Step};
use crate::sorting::sorted_by;

/// The width of an edge of strength 0. Within a layer, a heavier edge is never thinner.
pub const MIN_WIDTH: f32 = 0.55;
/// The width of an edge of strength 1 or more.
pub const MAX_WIDTH: f32 = 2.0;
/// The minimum opacity of an edge in an overdrawn layer.
const MIN_OPACITY: f32 = 0.025;
/// The minimum factor on the opacity of the heaviest edges of an overdrawn background layer.
const MIN_BACKGROUND_FACTOR: f32 = 0.45;
/// The maximum number of strengths from which a layer's quantiles are estimated.
const SAMPLE_SIZE: usize = 256;

pub struct StrokeStyle {
    pub layer: Layer,
    pub name: &'static str,
    pub colour_index: u8,
    pub glyph: Glyph,
    /// The opacities of the lightest and the heaviest edge.
    pub opacity_range: [f32; 2],
    /// The length of line per vertex, in spacings, above which the layer is overdrawn.
    pub capacity: f32,
    /// The factor on the widths of the layer's lines.
    pub width_factor: f32,
    /// Whether even the heaviest edges fade when the layer is overdrawn, so that the layers above it stand out.
    pub is_background: bool,
}

impl StrokeStyle {
    fn new(layer: Layer, name: &'static str, colour_index: u8, opacity_range: [f32; 2], capacity: f32) -> Self {
        Self {
            layer,
            name,
            colour_index,
            glyph: Glyph::Line,
            opacity_range,
            capacity,
            width_factor: 1.0,
            is_background: false,
        }
    }

    /// Computes the factor on the widths of a layer with `length` of line per vertex, in spacings. Seeds that are far
    /// below their capacity are up to twice as wide, or a few of them would be lost among the other edges.
    pub fn compute_width_factor(&self, length: f32) -> f32 {
        let is_seeds = self.layer == Layer::Seeds;
        self.width_factor * if is_seeds { (0.1 * self.capacity / length).sqrt().clamp(1.0, 2.0) } else { 1.0 }
    }
}

/// Returns the styles of the layers of `step`, from the bottom layer up.
pub fn get_stroke_styles(step: Step) -> Vec<StrokeStyle> {
    let original = |name, capacity| StrokeStyle::new(Layer::Original, name, palette::ORIGINAL, [0.3, 0.7], capacity);
    let candidates = |name, opacities| StrokeStyle::new(Layer::Candidates, name, palette::CANDIDATE, opacities, 18.0);
    let inferred = |name, opacities| StrokeStyle::new(Layer::Inferred, name, palette::INFERRED, opacities, 18.0);
    let seeds = |capacity| StrokeStyle {
        width_factor: 1.5,
        ..StrokeStyle::new(Layer::Seeds, "Seeds", palette::SEED, [0.7, 1.0], capacity)
    };
    let excluded = |layer, name| StrokeStyle {
        glyph: Glyph::Dashed,
        ..StrokeStyle::new(layer, name, palette::DROPPED, [0.5, 0.9], 6.0)
    };
    match step {
        Step::Points => vec![],
        Step::Graph => vec![original("Original edges", 10.0)],
        Step::Walks => vec![candidates("New candidates", [0.4, 0.7]), original("Original edges", 3.0)],
        Step::Oracle => vec![candidates("Kept by the oracle", [0.4, 0.7]), excluded(Layer::Rejected, "Left out")],
        Step::Seeds => vec![candidates("Still unknown", [0.2, 0.35]), seeds(3.0)],
        Step::Diffusion => vec![inferred("Reached from the seeds", [0.0, 0.7]), seeds(2.0)],
        Step::Filter => vec![
            inferred("Inferred", [0.15, 0.3]),
            StrokeStyle { opacity_range: [0.15, 0.4], ..original("Original", 1.8) },
            StrokeStyle::new(Layer::Faded, "Faded", palette::DROPPED, [0.4, 1.0], 18.0),
        ],
        // The layers differ in more than hue: the inferred edges are pale, the original ones thin and the seeds thick.
        Step::Balance | Step::Result => vec![
            excluded(Layer::Dropped, "Dropped"),
            StrokeStyle { is_background: true, ..inferred("Inferred", [0.5, 0.8]) },
            StrokeStyle { opacity_range: [0.4, 1.0], width_factor: 0.85, ..original("Original, kept", 3.8) },
            seeds(1.1),
        ],
    }
}

/// Returns the index of the style of `layer`, or 0 if it has none.
pub fn find_style_index(styles: &[StrokeStyle], layer: Layer) -> usize {
    styles.iter().position(|style| style.layer == layer).unwrap_or(0)
}

/// Maps the strength of an edge to its opacity, by its rank within its layer.
///
/// Faint lines of several colours blend to grey. So a layer with `overdraw` times its capacity is not dimmed
/// uniformly: an edge at the quantile r gets r^(overdraw − ½) of the opacity. The heaviest edges stay distinct, and the
/// total opacity stays about the same.
pub struct OpacityScale {
    /// A sample of the layer's strengths, in ascending order.
    strengths: Vec<f32>,
    opacities: Vec<f32>,
}

impl OpacityScale {
    pub fn new(style: &StrokeStyle, strengths: &[f32], overdraw: f32) -> Self {
        let sample = strengths.iter().copied().step_by(strengths.len() / SAMPLE_SIZE + 1);
        let strengths = sorted_by(sample, |&strength| strength.into());
        let [min_opacity, max_opacity] = style.opacity_range;
        let min_opacity = (min_opacity / (overdraw * overdraw.sqrt())).max(MIN_OPACITY);
        let fade_factor = if style.is_background { overdraw.sqrt().recip().max(MIN_BACKGROUND_FACTOR) } else { 1.0 };
        let max_opacity = max_opacity * fade_factor;
        let power = overdraw + 0.5;
        let mut opacities = Vec::new();
        for ties in strengths.chunk_by(|a, b| a == b) {
            // Equal strengths get the mean over their range of quantiles.
            let lower = opacities.len() as f32 / strengths.len() as f32;
            let upper = (opacities.len() + ties.len()) as f32 / strengths.len() as f32;
            let fraction = (libm::powf(upper, power) - libm::powf(lower, power)) / (power * (upper - lower));
            opacities.extend(std::iter::repeat_n(min_opacity + (max_opacity - min_opacity) * fraction, ties.len()));
        }
        Self { strengths, opacities }
    }

    pub fn get_opacity(&self, strength: f32) -> f32 {
        let rank = self.strengths.partition_point(|&other| other < strength);
        self.opacities.get(rank).or(self.opacities.last()).copied().unwrap_or(1.0)
    }
}
