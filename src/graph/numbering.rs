//! Translates from points to vertices, and from vertices to the user's rows.

use super::Duplicates;
use super::arcs::{ArcBuckets, PackedWeight};
use super::builder::build_sorted_edges;
use super::index::{IndexVec, PointIndex, RowIndex, TypedIndex, VertexIndex};
use crate::{Edge, Graph};

/// The edge from a duplicate to its representative weighs this many times the representative's degree. Its resistance
/// is then negligible, so duplicates are each other's nearest, and as far from other rows as their representative is.
const DUPLICATE_WEIGHT_FACTOR: f64 = 100.0;

/// The maps between vertices, points and rows.
#[derive(Debug, Clone)]
pub struct Numbering {
    /// A permutation. Each vertex of a given graph counts as a point.
    pub point_of_vertex: IndexVec<VertexIndex, PointIndex>,
    /// The representative row of each vertex.
    row_of_vertex: IndexVec<VertexIndex, RowIndex>,
    vertex_of_row: IndexVec<RowIndex, VertexIndex>,
}

impl Numbering {
    /// Numbers the points of `duplicates` in the order of `point_of_vertex`.
    pub fn new(point_of_vertex: IndexVec<VertexIndex, PointIndex>, duplicates: &Duplicates) -> Self {
        let vertex_of_point = point_of_vertex.to_inverse();
        Self {
            row_of_vertex: point_of_vertex.iter().map(|&point| duplicates.representatives[point]).collect(),
            vertex_of_row: duplicates.point_of_row.iter().map(|&point| vertex_of_point[point]).collect(),
            point_of_vertex,
        }
    }

    pub fn has_duplicates(&self) -> bool {
        self.row_of_vertex.len() < self.vertex_of_row.len()
    }

    /// Translates `graph` from points to vertices.
    pub fn map_graph_to_vertices(&self, graph: &Graph) -> Graph {
        relabel_edges(graph.edges(), &self.point_of_vertex.to_inverse(), &self.point_of_vertex)
    }

    /// Gives each row the entry of `vertex_values` for its vertex.
    pub fn map_values_to_rows<T: Copy>(&self, vertex_values: &[T]) -> Vec<T> {
        self.vertex_of_row.iter().map(|vertex| vertex_values[vertex.to_usize()]).collect()
    }

    /// Translates `edges` from vertices to their representative rows. Duplicates get no edge.
    pub fn map_edges_to_rows(&self, edges: &[Edge]) -> Graph {
        relabel_edges(edges, &self.row_of_vertex, &self.vertex_of_row)
    }

    /// Like [`map_edges_to_rows`](Self::map_edges_to_rows), but also returns the index in `edges` of each new edge.
    pub fn map_edges_to_rows_with_indices(&self, edges: &[Edge]) -> (Graph, Vec<u32>) {
        // Each edge carries its index through the translation as its weight, plus 1 since weights are positive.
        let tagged_edges: Vec<Edge> =
            edges.iter().zip(1u32..).map(|(edge, tag)| Edge { weight: tag.into(), ..*edge }).collect();
        let tagged_graph = self.map_edges_to_rows(&tagged_edges);
        drop(tagged_edges);
        let get_index = |tagged: &Edge| tagged.weight as u32 - 1;
        let indices = tagged_graph.edges().iter().map(get_index).collect();
        (tagged_graph.map_weights(|tagged| edges[get_index(tagged) as usize].weight), indices)
    }

    /// Translates `graph` from vertices to rows, and joins each duplicate to its representative.
    pub fn map_graph_to_rows(&self, graph: &Graph) -> Graph {
        let row_graph = self.map_edges_to_rows(graph.edges());
        if !self.has_duplicates() {
            return row_graph;
        }
        let degrees: IndexVec<VertexIndex, f64> = graph.degrees().into();
        let mut edges = row_graph.into_edges();
        for (row, &vertex) in self.vertex_of_row.iter_enumerated() {
            let representative = self.row_of_vertex[vertex];
            if row != representative {
                let weight = if degrees[vertex] > 0.0 { DUPLICATE_WEIGHT_FACTOR * degrees[vertex] } else { 1.0 };
                edges.push(Edge { a: representative.0, b: row.0, weight });
            }
        }
        // The stable sort detects the long prefix that is already sorted.
        edges.sort_by_key(Edge::sort_key);
        Graph::from_sorted(self.vertex_of_row.len(), edges)
    }
}

/// Builds the graph of `edges` with their endpoints mapped through `new_of_old`, of which `old_of_new` is a left
/// inverse. A new index that is not in the image of `new_of_old` gets no edge.
fn relabel_edges<Old: TypedIndex + Sync, New: TypedIndex + Sync>(
    edges: &[Edge],
    new_of_old: &IndexVec<Old, New>,
    old_of_new: &IndexVec<New, Old>,
) -> Graph {
    let relabel = |old: usize| new_of_old[Old::from_usize(old)].to_usize();
    // An edge goes in the bucket of the endpoint with the lower new index. Buckets are keyed by old index, which keeps
    // the writes of consecutive edges close in memory.
    let to_arc = |edge: &Edge| {
        let (old_a, old_b) = edge.ends();
        let new_a = relabel(old_a);
        let new_b = relabel(old_b);
        let bucket = if new_a < new_b { old_a } else { old_b };
        (bucket, new_a.max(new_b) as u32, PackedWeight(edge.weight))
    };
    let buckets = ArcBuckets::new(new_of_old.len(), edges.len(), |range| edges[range].iter().map(to_arc));
    let new_edges = build_sorted_edges(old_of_new.len(), edges.len(), |new, builder| {
        let old = old_of_new[New::from_usize(new)].to_usize();
        if relabel(old) == new {
            for arcs in buckets.get(old) {
                builder.add_arcs(arcs);
            }
        }
    });
    Graph::from_sorted(old_of_new.len(), new_edges)
}
