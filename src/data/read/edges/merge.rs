//! The merging of listed edges into one undirected edge for each pair of vertices.

use crate::data::read::messages::format_quantity;
use crate::{Edge, Graph, Result};

#[derive(Default)]
pub struct EdgeMerger {
    /// The edges, with `a < b`. Until they are merged, a negative weight marks an edge that was listed from `b` to `a`.
    edges: Vec<Edge>,
    self_loop_count: usize,
    zero_weight_count: usize,
}

impl EdgeMerger {
    pub fn with_capacity(capacity: usize) -> Self {
        Self { edges: Vec::with_capacity(capacity), ..Self::default() }
    }

    /// Adds an edge. `weight` must not be negative.
    #[inline]
    pub fn push(&mut self, a: u32, b: u32, weight: f64) {
        if a == b {
            self.self_loop_count += 1;
        } else if weight == 0.0 {
            self.zero_weight_count += 1;
        } else {
            self.edges.push(Edge { a: a.min(b), b: a.max(b), weight: if a < b { weight } else { -weight } });
        }
    }

    /// Whether there are more than ten edges and the first is adjacent to no other, which suggests that it is a header.
    pub fn is_first_edge_isolated(&self) -> bool {
        self.edges.len() > 10 && self.edges[1..].iter().all(|edge| edge.a > 1)
    }

    /// Builds the graph, summing the weights of parallel edges. An edge and its reverse count once if the list is
    /// unweighted, or if every edge has its reverse. With `has_unit_weights`, every merged edge has weight 1.
    pub fn into_graph(
        self,
        vertex_count: usize,
        is_weighted: bool,
        has_unit_weights: bool,
        notes: &mut Vec<String>,
    ) -> Result<Graph> {
        for (count, noun) in [(self.self_loop_count, "self-loop"), (self.zero_weight_count, "weightless edge")] {
            if count > 0 {
                notes.push(format!("Dropped {}.", format_quantity(count, noun)));
            }
        }
        let mut edges = self.edges;
        edges.sort_unstable_by_key(Edge::sort_key);
        let is_same_pair = |left: &Edge, right: &Edge| left.sort_key() == right.sort_key();
        let is_balanced = |(forward, backward): (f64, f64)| (forward - backward).abs() <= 1e-6 * (forward + backward);
        let is_symmetric = !edges.is_empty() && edges.chunk_by(is_same_pair).map(sum_by_direction).all(is_balanced);
        let merges_reverses = is_symmetric || !is_weighted;

        let mut reverse_count = 0;
        let mut parallel_count = 0;
        for group in edges.chunk_by_mut(is_same_pair) {
            if let [edge] = group {
                edge.weight = edge.weight.abs();
                continue;
            }
            // The order of equal keys after an unstable sort depends on the platform, and a sum depends on its order.
            group.sort_unstable_by(|left, right| left.weight.total_cmp(&right.weight));
            let (forward, backward) = sum_by_direction(group);
            let backward_count = group.iter().filter(|edge| edge.weight < 0.0).count();
            let paired_count = if merges_reverses { backward_count.min(group.len() - backward_count) } else { 0 };
            reverse_count += paired_count;
            parallel_count += group.len() - 1 - paired_count;
            group[0].weight = match (has_unit_weights, merges_reverses) {
                (true, _) => 1.0,
                (_, true) => forward.max(backward),
                _ => forward + backward,
            };
        }
        if is_symmetric {
            notes.push("Every edge was listed in both directions, and counts once.".into());
        } else if reverse_count > 0 {
            notes.push(format!("Counted once {} listed in both directions.", format_quantity(reverse_count, "edge")));
        }
        if parallel_count > 0 && !has_unit_weights {
            let quantity = format_quantity(parallel_count, "parallel edge");
            notes.push(format!("Added {quantity} to the first of the same pair."));
        }
        edges.dedup_by_key(|edge| edge.sort_key());
        edges.shrink_to_fit();
        Graph::from_sorted(vertex_count, edges).check_volume()
    }
}

/// Returns the total weight of one pair's `edges` from `a` to `b`, and from `b` to `a`.
fn sum_by_direction(edges: &[Edge]) -> (f64, f64) {
    let mut forward = 0.0;
    let mut backward = 0.0;
    for edge in edges {
        forward += edge.weight.max(0.0);
        backward -= edge.weight.min(0.0);
    }
    (forward, backward)
}
