//! Breadth-first search, which ignores the weights.

use crate::Graph;

/// Counts the edges on a shortest path from `source` to each vertex. An unreachable vertex has `None`.
pub fn count_hops(graph: &Graph, source: u32) -> Vec<Option<u32>> {
    let mut hop_counts = vec![None; graph.vertex_count()];
    hop_counts[source as usize] = Some(0);
    let mut queue = vec![(source, 0)];
    let mut head = 0;
    while let Some(&(vertex, hop_count)) = queue.get(head) {
        head += 1;
        for &neighbour in graph.neighbours(vertex as usize).0 {
            if hop_counts[neighbour as usize].is_none() {
                hop_counts[neighbour as usize] = Some(hop_count + 1);
                queue.push((neighbour, hop_count + 1));
            }
        }
    }
    hop_counts
}

/// Finds the eligible vertex with the most hops from `source`, or `None` if no other one is reachable. Ties go to the
/// lower index.
pub fn find_farthest_vertex(graph: &Graph, source: u32, is_eligible: &dyn Fn(u32) -> bool) -> Option<u32> {
    let mut farthest = None;
    let mut max_hop_count = Some(0);
    for (vertex, hop_count) in (0..).zip(count_hops(graph, source)) {
        if hop_count > max_hop_count && is_eligible(vertex) {
            farthest = Some(vertex);
            max_hop_count = hop_count;
        }
    }
    farthest
}
