//! A canonical order of the vertices, which depends on the graph and not on the order of the input rows.
//!
//! Every stage after the neighbour graph uses this order. Ties and rounding are therefore the same for any order of
//! the rows, up to automorphisms, and adjacent vertices are close in memory.

use crate::Graph;
use crate::sorting::{find_min_max, sort_ascending, sort_descending};

/// Returns the position of each item in `permutation`.
pub fn invert_permutation(permutation: &[u32]) -> Vec<u32> {
    let mut positions = vec![0; permutation.len()];
    for (&item, position) in permutation.iter().zip(0..) {
        positions[item as usize] = position;
    }
    positions
}

/// Orders the vertices by maximum cardinality search (Tarjan and Yannakakis).
///
/// The next vertex is the one with the most edges to visited vertices, so the search tends to finish one community
/// before it enters another. Ties go to the one that was reached last, then to the lowest signature, which summarises the
/// graph within `signature_depth` hops, and then by the graph's tie keys.
pub fn compute_canonical_order(graph: &Graph, signature_depth: usize) -> Vec<u32> {
    let vertex_count = graph.vertex_count();
    let signatures = compute_signatures(graph, signature_depth);
    let mut by_signature = Vec::from_iter(0..vertex_count as u32);
    if !graph.tie_keys.is_empty() {
        sort_ascending(&mut by_signature, |&vertex| graph.tie_keys[vertex as usize]);
    }
    sort_descending(&mut by_signature, |&vertex| signatures[vertex as usize]);
    let ranks = invert_permutation(&by_signature);
    let mut states: Vec<_> = ranks.into_iter().map(|rank| VertexState { rank, ..VertexState::default() }).collect();
    // `buckets[i]` is a stack of the vertices that have had i edges to visited ones. Stale entries are skipped.
    let mut buckets = vec![by_signature];
    let mut order = Vec::with_capacity(vertex_count);
    let mut unvisited_neighbours: Vec<u32> = Vec::new();
    while order.len() < vertex_count
        && let Some(vertex) = pop_highest(&mut buckets)
    {
        if std::mem::replace(&mut states[vertex as usize].is_visited, true) {
            continue;
        }
        order.push(vertex);

        let (neighbours, _) = graph.neighbours(vertex as usize);
        unvisited_neighbours.extend(neighbours.iter().filter(|&&neighbour| !states[neighbour as usize].is_visited));
        unvisited_neighbours.sort_unstable_by_key(|&neighbour| states[neighbour as usize].rank);
        for neighbour in unvisited_neighbours.drain(..) {
            let state = &mut states[neighbour as usize];
            state.edges_to_visited += 1;
            let bucket = state.edges_to_visited as usize;
            buckets.resize(buckets.len().max(bucket + 1), Vec::new());
            buckets[bucket].push(neighbour);
        }
    }
    order
}

/// The state of one vertex during the search.
#[derive(Default)]
struct VertexState {
    /// The position in descending order of signature.
    rank: u32,
    edges_to_visited: u32,
    is_visited: bool,
}

/// Pops a vertex from the highest non-empty bucket.
fn pop_highest(buckets: &mut Vec<Vec<u32>>) -> Option<u32> {
    while buckets.last()?.is_empty() {
        buckets.pop();
    }
    buckets.last_mut()?.pop()
}

/// Runs `depth` rounds of colour refinement (Weisfeiler and Leman). A smooth function replaces the hash, so that
/// weights that differ only by rounding give the same order.
fn compute_signatures(graph: &Graph, depth: usize) -> Vec<f64> {
    let max_weight = graph.max_weight();
    let max_term_count = 1.0 + f64::from(graph.edge_counts().into_iter().max().unwrap_or(0));
    let mut signatures = vec![1.0; graph.vertex_count()];
    for _ in 0..depth {
        // The sums are in fixed point, so that the order of their terms cannot separate two equal vertices.
        let (_, max_signature) = find_min_max(signatures.iter().copied());
        let scale = (1u64 << 62) as f64 / (max_term_count * max_signature);
        let scaled: Vec<f64> = signatures.iter().map(|signature| scale * signature).collect();
        let mut sums: Vec<i64> = scaled.iter().map(|&term| term as i64).collect();
        for edge in graph.edges() {
            let (a, b) = edge.ends();
            let weight = edge.weight / max_weight;
            sums[a] += (weight * scaled[b]) as i64;
            sums[b] += (weight * scaled[a]) as i64;
        }
        signatures = sums.into_iter().map(|sum| (sum as f64 / scale).sqrt()).collect();
    }
    signatures
}
