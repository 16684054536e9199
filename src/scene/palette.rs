//! One colour per meaning, in a light and a dark theme. A mark refers to its colour by an index into the palette.

use super::mark::{Glyph, MarkStyle};
use crate::data::Labels;
use crate::sorting::{sort_descending, sorted_by};

pub const BACKGROUND: u8 = 0;
pub const TEXT: u8 = 1;
pub const ORIGINAL: u8 = 2;
pub const SEED: u8 = 3;
pub const INFERRED: u8 = 4;
pub const DROPPED: u8 = 5;
pub const CANDIDATE: u8 = 6;
/// The colour of a point that has neither a cluster nor a value.
pub const NEUTRAL: u8 = 7;
/// The index of the first of the [`GROUP_COLOUR_COUNT`] colours for clusters and classes.
const GROUP_OFFSET: u8 = 16;
const GROUP_COLOUR_COUNT: usize = 10;
/// The index of the first colour of the ramp, which extends to the end of the palette.
const RAMP_OFFSET: u8 = 128;

/// The RGBA bytes of each colour index.
pub type Palette = [[u8; 4]; 256];

/// Colours as 0xRRGGBB.
struct Theme {
    /// The colours from [`BACKGROUND`] to [`NEUTRAL`].
    named_colours: [u32; 8],
    group_colours: [u32; GROUP_COLOUR_COUNT],
    ramp_stops: [u32; 5],
}

/// The group colours follow Paul Tol's muted scheme for colour-blind readers. The ramp is monotonic in lightness.
const LIGHT_THEME: Theme = Theme {
    named_colours: [0xfdfcfa, 0x1d2129, 0x5d6067, 0xee8a12, 0x2b95e0, 0xd0405c, 0x7d6fd0, 0x4a5160],
    group_colours: [0x33288a, 0x14957f, 0xcc6677, 0x999933, 0xaa4499, 0x63b4dc, 0x882255, 0xd4b94e, 0x11622f, 0x565b63],
    ramp_stops: [0xecd444, 0x5cbf6a, 0x21918c, 0x3b528b, 0x440154],
};

const DARK_THEME: Theme = Theme {
    named_colours: [0x12151b, 0xeceef2, 0xaeb2ba, 0xffa836, 0x3f9fea, 0xf2708a, 0x9a8cf0, 0xc3c9d4],
    group_colours: [0xc0b4ff, 0x4fd6b4, 0xf08c9c, 0xb9bb4a, 0xd866c6, 0x9adcff, 0xb9487c, 0xf3e29a, 0x379e57, 0xa5aab3],
    ramp_stops: [0x5b3a94, 0x3f6cb0, 0x25a09a, 0x6ccf6c, 0xfde725],
};

pub fn build_palette(is_dark: bool) -> Palette {
    let theme = if is_dark { DARK_THEME } else { LIGHT_THEME };
    let to_rgba = |rgb: u32| (rgb << 8 | 0xff).to_be_bytes();
    let mut palette = [to_rgba(theme.named_colours[NEUTRAL as usize]); 256];
    for (offset, colours) in [(BACKGROUND, &theme.named_colours[..]), (GROUP_OFFSET, &theme.group_colours[..])] {
        for (entry, &rgb) in palette[offset.into()..].iter_mut().zip(colours) {
            *entry = to_rgba(rgb);
        }
    }
    // Consecutive stops are 32 entries apart, and are interpolated linearly.
    for (index, entry) in palette[RAMP_OFFSET.into()..].iter_mut().enumerate() {
        let start = to_rgba(theme.ramp_stops[index / 32]).map(usize::from);
        let end = to_rgba(theme.ramp_stops[index / 32 + 1]).map(usize::from);
        let weight = index % 32;
        *entry = std::array::from_fn(|channel| ((start[channel] * (32 - weight) + end[channel] * weight) / 32) as u8);
    }
    palette
}

/// Formats a colour for CSS and SVG.
pub fn format_hex([red, green, blue, _]: [u8; 4]) -> String {
    format!("#{red:02x}{green:02x}{blue:02x}")
}

/// Returns the style of a cluster or class. More than ten colours are not distinguishable, so the glyph varies too.
pub fn get_group_style(style_index: u32) -> MarkStyle {
    let style_index = style_index as usize;
    let glyph = [Glyph::Dot, Glyph::Triangle, Glyph::Square][style_index / GROUP_COLOUR_COUNT % 3];
    (GROUP_OFFSET + (style_index % GROUP_COLOUR_COUNT) as u8, glyph)
}

/// Assigns a style index to each of the ten largest clusters; any other cluster's style index is its label.
///
/// Clusters of similar size swap labels at the slightest change, and their colours should not. So they are ordered by
/// their most frequent class among the `known` labels, and then by their first occurrence in `labels`.
pub fn assign_cluster_styles(labels: &[u32], known: Option<&Labels>) -> [u32; GROUP_COLOUR_COUNT] {
    let mut class_counts = vec![[0usize; GROUP_COLOUR_COUNT]; known.map_or(0, |known| known.names.len())];
    let mut clusters = Vec::new();
    for (row, &cluster) in labels.iter().enumerate().filter(|&(_, &cluster)| (cluster as usize) < GROUP_COLOUR_COUNT) {
        if !clusters.contains(&cluster) {
            clusters.push(cluster);
        }
        if let Some(class) = known.and_then(|known| known.of[row]) {
            class_counts[class as usize][cluster as usize] += 1;
        }
    }
    let find_main_class = |&cluster: &u32| {
        (0..class_counts.len()).max_by_key(|&class| class_counts[class][cluster as usize]).unwrap_or(0) as f64
    };
    let mut style_indices = [0; GROUP_COLOUR_COUNT];
    for (style_index, cluster) in (0..).zip(sorted_by(clusters, find_main_class)) {
        style_indices[cluster as usize] = style_index;
    }
    style_indices
}

/// Like [`assign_cluster_styles`], but greedily gives each cluster the style of the cluster in `reference_labels` that
/// it overlaps most.
pub fn match_cluster_styles(
    labels: &[u32],
    reference_labels: &[u32],
    known: Option<&Labels>,
) -> [u32; GROUP_COLOUR_COUNT] {
    const COUNT: usize = GROUP_COLOUR_COUNT;
    let reference_styles = assign_cluster_styles(reference_labels, known);
    let mut overlaps = [[0usize; COUNT]; COUNT];
    for (&cluster, &reference) in labels.iter().zip(reference_labels) {
        if cluster.max(reference) < COUNT as u32 {
            overlaps[cluster as usize][reference_styles[reference as usize] as usize] += 1;
        }
    }
    let mut pairs: Vec<_> = (0..COUNT * COUNT).map(|index| (index / COUNT, index % COUNT)).collect();
    sort_descending(&mut pairs, |&(cluster, style_index)| overlaps[cluster][style_index] as f64);
    let mut style_indices = [None; COUNT];
    for (cluster, style_index) in pairs {
        if !style_indices.contains(&Some(style_index as u32)) {
            style_indices[cluster].get_or_insert(style_index as u32);
        }
    }
    style_indices.map(|style_index| style_index.unwrap_or(0))
}

/// Returns the colour index of `value` on a ramp from `min` to `max`.
pub fn get_ramp_index(value: f64, min: f64, max: f64) -> u8 {
    let fraction = if max > min { (value - min) / (max - min) } else { 1.0 };
    RAMP_OFFSET + (fraction.clamp(0.0, 1.0) * 127.0).round() as u8
}
