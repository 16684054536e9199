//! Draws the line graph as in the paper's Fig. 3: a vertex at the midpoint of each of the oracle's edges.

use super::builder::SceneBuilder;
use super::legend::{ColourRamp, LegendEntry};
use super::mark::{Glyph, Mark};
use super::palette;
use super::sampling::estimate_quantiles;
use super::viewport::fit_camera;
use crate::Graph;
use crate::densify::Steps;
use crate::error::format_count;
use crate::experiment::{Layer, Step};
use crate::sorting::sort_descending;

/// The maximum vertex count of a line graph that is drawn in full. A larger one would be illegible.
const MAX_FULL_VERTEX_COUNT: usize = 300;
/// The number of a selected vertex's strongest neighbours that a partial line graph includes.
const NEIGHBOUR_COUNT: usize = 7;

/// Returns the indices of the edges among `centres` and their strongest neighbours.
fn find_edges_around(graph: &Graph, centres: &[u32]) -> Vec<usize> {
    let mut vertices = centres.to_vec();
    for &centre in centres {
        let (neighbours, weights) = graph.neighbours(centre as usize);
        let mut order: Vec<_> = (0..neighbours.len()).collect();
        sort_descending(&mut order, |&index| weights[index]);
        vertices.extend(order.iter().take(NEIGHBOUR_COUNT).map(|&index| neighbours[index]));
    }
    vertices.sort_unstable();
    vertices.dedup();
    let mut edge_indices = Vec::new();
    for (index, &a) in vertices.iter().enumerate() {
        edge_indices.extend(vertices[index + 1..].iter().filter_map(|&b| graph.find(a, b)));
    }
    edge_indices
}

impl SceneBuilder<'_> {
    /// Whether the method is the Dirichlet densifier, and the displayed step has a line graph.
    pub(super) fn has_line_graph(&self) -> bool {
        matches!(self.step, Step::Seeds | Step::Diffusion | Step::Result)
            && self.input.outcome.densified.steps.is_some()
    }

    pub(super) fn add_line_graph(&mut self) {
        if !self.has_line_graph() {
            return;
        }
        let outcome = self.input.outcome;
        let is_visible = self.is_layer_visible(Layer::LineGraph);
        let steps = is_visible.then(|| outcome.densified.steps()).flatten();
        let edge_count = steps.map(|steps| steps.oracle.graph.edges().len());
        let entry =
            LegendEntry::new("Line graph", (palette::get_ramp_index(0.6, 0.0, 1.0), Glyph::Diamond), edge_count);
        self.scene.metadata.legend.edges.push(LegendEntry { layer: Some(Layer::LineGraph), is_visible, ..entry });
        let Some(steps) = steps.filter(|_| edge_count > Some(0)) else { return };

        let oracle = &steps.oracle.graph;
        let is_full = oracle.edges().len() <= MAX_FULL_VERTEX_COUNT;
        let selected = self.selected_vertices();
        let edge_indices = match (is_full, selected.is_empty()) {
            (true, _) => (0..oracle.edges().len()).collect(),
            (false, true) => find_edges_around(oracle, &[oracle.edges()[0].a]),
            (false, false) => find_edges_around(oracle, &selected),
        };
        let first_vertex = self.scene.positions.len() as u32;
        self.add_midpoints_and_links(oracle, &edge_indices, first_vertex);
        self.add_diamonds(steps, &edge_indices, first_vertex);
        if !is_full {
            let centre = if selected.is_empty() { "one point. Select another to move it" } else { "the selection" };
            let drawn_count = format_count(edge_indices.len());
            self.add_note(format!("{drawn_count} of the line graph's vertices are drawn, around {centre}."));
            self.scene.metadata.close_up_camera = fit_camera(&self.scene.positions[first_vertex as usize..]);
        }
    }

    /// Appends the midpoint of each edge in `edge_indices` as a position, numbered from `first_vertex`, and links the
    /// midpoints of edges that share an endpoint.
    fn add_midpoints_and_links(&mut self, oracle: &Graph, edge_indices: &[usize], first_vertex: u32) {
        let edges = edge_indices.iter().map(|&edge_index| oracle.edges()[edge_index]);
        let opacity = (4.0 / (edge_indices.len() as f32).sqrt()).min(1.0) * 0.45;
        for (edge, vertex) in edges.clone().zip(first_vertex..) {
            let start = self.scene.positions[edge.a as usize];
            let end = self.scene.positions[edge.b as usize];
            self.scene.positions.push([0, 1].map(|axis| start[axis].midpoint(end[axis])));
            for (other_edge, other_vertex) in edges.clone().zip(first_vertex..vertex) {
                if [other_edge.a, other_edge.b].iter().any(|&endpoint| endpoint == edge.a || endpoint == edge.b) {
                    self.scene.marks.push(Mark::new_line(
                        other_vertex,
                        vertex,
                        Glyph::Line,
                        palette::TEXT,
                        0.4,
                        opacity,
                    ));
                }
            }
        }
    }

    /// Adds a diamond at each midpoint, filled by edginess. A seed has a wider border in the seeds' colour.
    fn add_diamonds(&mut self, steps: &Steps, edge_indices: &[usize], first_vertex: u32) {
        let (min, max) = estimate_quantiles(edge_indices.iter().map(|&index| steps.edginess[index]), 0.0, 1.0);
        let min = if self.step == Step::Result { min } else { 0.0 };
        for (&edge_index, vertex) in edge_indices.iter().zip(first_vertex..) {
            let (border_colour, border_width) =
                if steps.oracle.is_seed[edge_index] { (palette::SEED, 11.0) } else { (palette::BACKGROUND, 8.4) };
            let fill_colour = palette::get_ramp_index(self.get_edginess(steps, edge_index), min, max);
            self.scene.marks.push(Mark::new_symbol(vertex, Glyph::Diamond, border_colour, border_width));
            self.scene.marks.push(Mark::new_symbol(vertex, Glyph::Diamond, fill_colour, 7.2));
        }
        self.scene.metadata.legend.ramps.push(ColourRamp::new("Edginess", min, max));
    }
}
