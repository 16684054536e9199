//! Contraction of groups of vertices.

use super::arcs::{ArcBuckets, PackedWeight};
use super::builder::build_sorted_edges;
use crate::{Edge, Graph};

impl Graph {
    /// Contracts the vertices with the same label into one, and sums parallel edges. `labels` are below `group_count`.
    pub(crate) fn contract_groups(&self, labels: &[u32], group_count: usize) -> Graph {
        // An edge inside a group becomes a self-loop, which the builder drops. A branch here would be mispredicted.
        let to_arc = |edge: &Edge| {
            let (a, b) = (labels[edge.a as usize], labels[edge.b as usize]);
            (a.min(b) as usize, a.max(b), PackedWeight(edge.weight))
        };
        let edge_count = self.edges().len();
        let buckets = ArcBuckets::new(group_count, edge_count, |range| self.edges()[range].iter().map(to_arc));
        let mut edges = build_sorted_edges(group_count, edge_count, |group, row| {
            for arcs in buckets.get(group) {
                row.add_arcs(arcs);
            }
        });
        edges.shrink_to_fit();
        Graph::from_sorted(group_count, edges)
    }
}
