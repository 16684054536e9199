//! The state of a scene under construction. Each kind of mark has its own file of [`SceneBuilder`] methods.

use super::colourings::NamedAttribute;
use super::edge_cache::EdgeCache;
use super::model::{Scene, SceneMetadata};
use super::placement::Placement;
use super::request::SceneRequest;
use crate::Outcome;
use crate::data::Dataset;
use crate::experiment::{Layer, Picked, Step};
use crate::report::Annotations;

/// The data and the result that a scene displays.
#[derive(Clone, Copy)]
pub struct SceneInput<'a> {
    pub dataset: &'a Dataset,
    pub outcome: &'a Outcome,
    pub placement: &'a Placement,
    pub annotations: &'a Annotations,
    /// The values of the request's `column`.
    pub column: Option<&'a NamedAttribute>,
    /// An iterate of the Dirichlet solve, to draw instead of its solution.
    pub iterate: Option<&'a [f32]>,
    /// The fraction of the filter's strength that its step displays, from 0 to 1.
    pub filter_fraction: f64,
    /// The cluster labels of the adjacent pane, whose colours this scene should match.
    pub reference_labels: Option<&'a [u32]>,
    /// A cache that is valid for this `outcome`, `placement`, `iterate` and `filter_fraction`.
    pub edge_cache: Option<&'a EdgeCache>,
}

pub(super) struct SceneBuilder<'a> {
    pub scene: Scene,
    pub input: SceneInput<'a>,
    pub request: &'a SceneRequest,
    /// The requested step, or [`Step::Result`] if the method has no such step.
    pub step: Step,
    /// The maximum number of edges, and of points.
    pub mark_budget: usize,
    pub edge_cache: &'a EdgeCache,
}

impl<'a> SceneBuilder<'a> {
    pub fn new(
        input: SceneInput<'a>,
        request: &'a SceneRequest,
        mark_budget: usize,
        edge_cache: &'a EdgeCache,
    ) -> Self {
        let &Placement { ref positions, bounds, spacing, .. } = input.placement;
        let metadata = SceneMetadata { bounds, vertex_count: positions.len(), spacing, ..SceneMetadata::default() };
        let scene = Scene { positions: positions.clone(), marks: Vec::new(), metadata };
        let has_step = input.outcome.densified.steps.is_some() || matches!(request.step, Step::Points | Step::Graph);
        let step = if has_step { request.step } else { Step::Result };
        Self { scene, input, request, step, mark_budget, edge_cache }
    }

    pub fn add_note(&mut self, text: String) {
        self.scene.metadata.legend.notes.push(text);
    }

    pub fn is_layer_visible(&self, layer: Layer) -> bool {
        !self.request.hidden_layers.contains(&layer)
    }

    pub fn is_in_view(&self, vertex: u32) -> bool {
        let [x, y] = self.input.placement.positions[vertex as usize];
        let contains_vertex = |[left, bottom, right, top]: [f32; 4]| left <= x && x <= right && bottom <= y && y <= top;
        self.request.visible_bounds.is_none_or(contains_vertex)
    }

    pub fn has_vertex(&self, vertex: u32) -> bool {
        (vertex as usize) < self.scene.metadata.vertex_count
    }

    /// Returns the vertices of the request's `selection` that are in range for this data.
    pub fn selected_vertices(&self) -> Vec<u32> {
        let mut vertices = match self.request.selection {
            None => Vec::new(),
            Some(Picked::Point { a }) => vec![a],
            Some(Picked::Pair { a, b } | Picked::Edge { a, b }) => vec![a, b],
        };
        vertices.retain(|&vertex| self.has_vertex(vertex));
        vertices
    }
}
