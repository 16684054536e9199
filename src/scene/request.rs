//! The page's description of the scene to build.

use serde::Deserialize;
use tsify::Tsify;

use super::palette;
use crate::experiment::{Colouring, Layer, Picked, Step};
use crate::report::Subset;

#[derive(Debug, Clone, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SceneRequest {
    pub step: Step,
    pub hidden_layers: Vec<Layer>,
    pub colouring: Colouring,
    /// The name of the column to colour by.
    #[serde(default)]
    pub column: Option<String>,
    /// The highlighted vertices. All others are faded.
    #[serde(default)]
    pub marked: Option<Subset>,
    #[serde(default)]
    pub selection: Option<Picked>,
    #[serde(default)]
    pub overlay: Option<Overlay>,
    /// The left, bottom, right and top of the visible region, in scene units. Only a thinned scene depends on it.
    #[serde(default)]
    pub visible_bounds: Option<[f32; 4]>,
}

/// What a panel draws over the graph.
#[derive(Debug, Clone, Default, Deserialize, Tsify)]
#[serde(default)]
pub struct Overlay {
    /// The legend's title for `values`.
    pub title: String,
    /// One value per vertex to colour it by, or empty. A non-finite value is displayed as "Out of reach".
    #[tsify(type = "Float64Array | Float32Array | number[]")]
    #[serde(deserialize_with = "copy_js_array")]
    pub values: Vec<f64>,
    pub lines: Vec<OverlayLine>,
    pub rings: Vec<OverlayRing>,
}

/// Copies a JavaScript array in one call, whereas serde would fetch one element at a time.
fn copy_js_array<'de, D: serde::Deserializer<'de>>(deserializer: D) -> Result<Vec<f64>, D::Error> {
    let values: wasm_bindgen::JsValue = serde_wasm_bindgen::preserve::deserialize(deserializer)?;
    Ok(js_sys::Float64Array::new(&values).to_vec())
}

/// A line between two vertices: a segment of a path or of a flow.
#[derive(Debug, Clone, Deserialize, Tsify)]
pub struct OverlayLine {
    pub a: u32,
    pub b: u32,
    /// From 0 to 1. The default is 1.
    #[serde(default)]
    pub strength: Option<f32>,
    #[serde(default)]
    pub colour: OverlayColour,
    /// The legend's name for lines of this colour.
    #[serde(default)]
    pub name: Option<String>,
}

/// A ring around a vertex.
#[derive(Debug, Clone, Deserialize, Tsify)]
pub struct OverlayRing {
    pub vertex: u32,
    #[serde(default)]
    pub colour: OverlayColour,
    /// The legend's name for rings of this colour.
    #[serde(default)]
    pub name: Option<String>,
}

/// The colour of a line or a ring. The variants are in the palette's order.
#[derive(Debug, Clone, Copy, Default, PartialEq, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum OverlayColour {
    #[default]
    Text,
    Original,
    Seed,
    Inferred,
    Dropped,
    Candidate,
}

impl OverlayColour {
    pub(super) fn colour_index(self) -> u8 {
        palette::TEXT + self as u8
    }
}
