//! Builds the picture of a result, independently of the browser. One [`Scene`] feeds WebGL, the rasteriser and SVG.

mod builder;
mod colourings;
pub mod commute_map;
mod edge_cache;
mod edge_sampling;
mod edges;
pub mod heat_map;
mod legend;
mod line_graph;
mod lines;
mod mark;
mod model;
mod overlay;
pub mod palette;
mod pick;
mod placement;
mod points;
mod raster;
mod request;
mod sampling;
mod stroke_styles;
pub mod svg;
mod tags;
#[cfg(test)]
mod tests;
pub mod thumbnail;
mod viewport;

pub use builder::SceneInput;
pub use colourings::{Colourings, MAX_LEGEND_GROUPS, NamedAttribute};
pub use edge_cache::EdgeCache;
pub use mark::Mark;
pub use model::{Scene, SceneMetadata};
pub use placement::Placement;
pub use raster::Raster;
pub use request::SceneRequest;
pub use viewport::{Viewport, fit_camera};

use crate::error::format_count;
use builder::SceneBuilder;

/// The maximum number of edges, and of points, in a scene. More would take longer and add no visible detail.
const MARK_BUDGET: usize = 150_000;

impl Scene {
    /// Builds the scene that `request` describes, in time linear in the size of the graph that its step displays.
    pub fn new(input: SceneInput, request: &SceneRequest) -> Self {
        Self::with_budget(MARK_BUDGET, input, request)
    }

    fn with_budget(mark_budget: usize, input: SceneInput, request: &SceneRequest) -> Self {
        let empty_cache = EdgeCache::default();
        let edge_cache = input.edge_cache.unwrap_or(&empty_cache);
        let mut builder = SceneBuilder::new(input, request, mark_budget, edge_cache);
        builder.add_edges();
        builder.fade_unmarked_edges();
        builder.add_overlay_lines();
        builder.add_line_graph();
        builder.add_points();
        builder.add_rings();
        builder.add_tags();
        let clamped_count = input.placement.clamped_count;
        if clamped_count > 0 {
            builder.add_note(format!("Far points drawn at the border: {}.", format_count(clamped_count)));
        }
        builder.scene
    }
}
