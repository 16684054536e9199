//! The default candidates: pairs whose long walks end alike, by the diffusion cosine of the sketch.
//!
//! Each vertex selects the most similar vertices within four edges of it, and the most similar of a uniform sample of
//! its component. The `near` pairs resolve small clusters. The `far` pairs hold a large, loose cluster together.

mod candidate;
mod far;
mod near;

use candidate::SelectedPairs;

use super::sketch::WalkSketch;
use crate::graph::arcs::ArcBuckets;
use crate::graph::builder::build_sorted_edges;
use crate::{Components, Graph, Progress, Stage};

/// The automatic number of candidates in a graph of 400 vertices or more. More gain little on the benchmark.
const MAX_AUTOMATIC_CANDIDATES: usize = 40;

/// Returns the maximum number of candidates that a vertex selects: `edges_per_vertex`, or an automatic count if that is
/// 0. The automatic count is lower in a small graph, so as not to exceed a cluster's size.
pub(crate) fn compute_candidate_count(vertex_count: usize, edges_per_vertex: u32) -> usize {
    match edges_per_vertex {
        0 => (4 * vertex_count).isqrt().min(vertex_count / 5).clamp(5, MAX_AUTOMATIC_CANDIDATES),
        explicit => explicit as usize,
    }
}

/// The candidates that each vertex selects.
pub(super) struct Candidates {
    vertex_count: usize,
    near_pairs: SelectedPairs,
    far_pairs: SelectedPairs,
}

impl Candidates {
    /// Selects the [candidates](compute_candidate_count) of each vertex, of which a quarter may be far. Time and memory
    /// are linear in the size of `graph`, whatever its degrees.
    pub fn select_from(
        graph: &Graph,
        components: &Components,
        sketch: &WalkSketch,
        edges_per_vertex: u32,
        progress: Progress,
    ) -> Self {
        let vertex_count = graph.vertex_count();
        let candidate_count = compute_candidate_count(vertex_count, edges_per_vertex);
        let far_count = candidate_count / 4;
        progress.report(Stage::Walks, 0.6);
        let near_pairs = near::select_near_pairs(graph, sketch, candidate_count - far_count);
        progress.report(Stage::Walks, 0.9);
        Self { vertex_count, near_pairs, far_pairs: far::select_far_pairs(components, sketch, far_count) }
    }

    /// Builds the graph of the pairs that either endpoint selects, weighted by the sum of the strengths that they give.
    pub fn into_graph(self) -> Graph {
        merge_selections(self.vertex_count, vec![self.near_pairs, self.far_pairs])
    }

    /// Builds the same graph from the far pairs alone.
    pub fn to_far_graph(&self) -> Graph {
        merge_selections(self.vertex_count, vec![self.far_pairs.clone()])
    }
}

fn merge_selections(vertex_count: usize, selections: Vec<SelectedPairs>) -> Graph {
    let list_arcs = |vertex: usize| {
        let pairs = selections.iter().flat_map(move |selection| selection.get_pairs(vertex));
        pairs.map(move |&(other, strength)| (vertex.min(other as usize), other.max(vertex as u32), strength))
    };
    let arcs = ArcBuckets::new(vertex_count, vertex_count, |vertices| vertices.flat_map(list_arcs));
    // Many pairs are selected by both endpoints.
    let edge_capacity = selections[0].slots.len() * 3 / 4;
    drop(selections);
    let edges = build_sorted_edges(vertex_count, edge_capacity, |vertex, row| {
        for shard in arcs.get(vertex) {
            row.add_arcs(shard);
        }
    });
    Graph::from_sorted(vertex_count, edges)
}
