//! The legend of a scene, for the page and for exported figures.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::mark::{Glyph, MarkStyle};
use crate::error::format_count;
use crate::experiment::{Colouring, Layer};

#[derive(Debug, Clone, Default, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Legend {
    pub edges: Vec<LegendEntry>,
    pub points: Vec<LegendEntry>,
    /// The index and the name of the groups that `points` omits.
    pub other_groups: Vec<(u32, String)>,
    pub ramps: Vec<ColourRamp>,
    /// One sentence for each way in which the picture differs from the result.
    pub notes: Vec<String>,
    /// The colouring of the points, if they are coloured by group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group_colouring: Option<Colouring>,
}

/// Describes one kind of mark.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct LegendEntry {
    pub name: String,
    pub colour_index: u8,
    pub glyph: Glyph,
    /// The number of such marks, including those that are hidden or thinned out.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub count: Option<usize>,
    /// A breakdown of `count`.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub detail: Option<String>,
    /// The layer that contains them.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub layer: Option<Layer>,
    pub is_visible: bool,
    /// The index of their group, and whether the marked vertices are exactly that group.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub group: Option<(u32, bool)>,
}

impl LegendEntry {
    pub(super) fn new(name: impl Into<String>, (colour_index, glyph): MarkStyle, count: Option<usize>) -> Self {
        Self { name: name.into(), colour_index, glyph, count, detail: None, layer: None, is_visible: true, group: None }
    }
}

/// Describes a quantity that is coloured with the palette's ramp.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ColourRamp {
    pub title: String,
    pub min_text: String,
    pub max_text: String,
}

impl ColourRamp {
    pub(super) fn new(title: &str, min: f64, max: f64) -> Self {
        Self { title: title.into(), min_text: format_value(min), max_text: format_value(max) }
    }
}

/// Formats `value` with about three significant digits.
fn format_value(value: f64) -> String {
    let digits = match value.abs() {
        0.0 => "0".into(),
        magnitude if !(0.001..1e7).contains(&magnitude) => format!("{magnitude:.1e}"),
        magnitude if magnitude >= 1000.0 => format_count(magnitude.round() as usize),
        magnitude => format!("{magnitude:.*}", (2.0 - libm::log10(magnitude).floor()) as usize),
    };
    if value < 0.0 { format!("−{digits}") } else { digits }
}
