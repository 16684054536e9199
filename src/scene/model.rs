//! The data of a finished scene.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use super::legend::Legend;
use super::mark::Mark;
use crate::experiment::{Camera, DataBounds};

#[derive(Debug, Clone, Default)]
pub struct Scene {
    /// The positions of the graph's vertices, followed by those of the line graph's, in scene units.
    pub positions: Vec<[f32; 2]>,
    /// The marks, in painting order.
    pub marks: Vec<Mark>,
    pub metadata: SceneMetadata,
}

/// A scene without its positions and marks, which are transferred to the main thread as typed arrays.
#[derive(Debug, Clone, Default, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SceneMetadata {
    pub bounds: DataBounds,
    pub vertex_count: usize,
    /// The typical distance between neighbouring points, in scene units.
    pub spacing: f32,
    pub legend: Legend,
    pub tags: Vec<VertexTag>,
    /// Whether marks or tags were omitted, so that a request for smaller `visible_bounds` would show more.
    pub is_thinned: bool,
    /// A camera that fits the line graph, if only a part of it is drawn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub close_up_camera: Option<Camera>,
}

/// A vertex's name, displayed beside it.
#[derive(Debug, Clone, PartialEq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct VertexTag {
    pub vertex: u32,
    pub text: String,
    /// The tag of a selected vertex is displayed even if it overlaps something.
    pub is_selected: bool,
    /// The tag of a hub is displayed even if other vertices are close to it.
    pub is_hub: bool,
}
