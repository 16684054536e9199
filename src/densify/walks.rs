//! Return random walks, which score a pair (i, j) by the probability of walking from i to j and back (Eqs. 16–18).

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::two_paths;
use crate::parameters::Walks;
use crate::sorting::sort_descending;
use crate::{Edge, Error, Graph, Result, parallel};

/// The maximum number of two-hop paths in a graph for the paper's walks.
const MAX_TWO_HOP_PATHS: f64 = 2e9;
/// The maximum number of pairs that those paths could join.
const MAX_TWO_HOP_PAIRS: f64 = 1e8;

/// Returns the graph of every pair with a return walk of the given `form`, weighted by that walk. Eq. 16 takes O(n·k²)
/// time. `form` must not be [`Walks::Long`].
pub fn compute_return_walks(graph: &Graph, form: Walks) -> Result<Graph> {
    if form == Walks::Off {
        return Ok(graph.normalised().into_owned());
    }
    check_size(&graph.edge_counts())?;
    let mut pairs = two_paths::score_pairs(graph);
    if form != Walks::Plain {
        let normalised = graph.normalised();
        let block_size = (pairs.len() / 8).max(4096);
        parallel::for_each_block(&mut pairs, block_size, |_, block| apply_path_filters(&normalised, block, form));
    }
    Ok(Graph::from_sorted(graph.vertex_count(), pairs))
}

/// Rejects a graph with these `edge_counts` per vertex if it is too large for the paper's walks.
pub(super) fn check_size(edge_counts: &[u32]) -> Result<()> {
    let path_count: f64 = edge_counts.iter().map(|&count| f64::from(count) * (f64::from(count) - 1.0) / 2.0).sum();
    // A pair needs two paths.
    let pair_count = (path_count / 2.0).min((edge_counts.len() as f64).powi(2) / 2.0);
    if path_count <= MAX_TWO_HOP_PATHS && pair_count <= MAX_TWO_HOP_PAIRS {
        return Ok(());
    }
    let max_edge_count = edge_counts.iter().max().unwrap_or(&0);
    Err(Error::Limit(format!(
        "This graph has {path_count:.1e} two-hop paths among up to {pair_count:.1e} pairs, and its largest hub has \
         {max_edge_count} edges. The maximum for the paper's walks is {MAX_TWO_HOP_PATHS:.0e} paths among \
         {MAX_TWO_HOP_PAIRS:.0e} pairs. Lower k, or use the long walks, which handle any hub."
    )))
}

/// A path of two edges from i to j.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct TwoHopPath {
    /// The intermediate vertex.
    pub via: u32,
    /// The weights of the edges from i to `via` and from `via` to j.
    pub legs: [f64; 2],
}

/// Finds the two paths from `i` to `j` that Eq. 16 selects, the stronger first. There may be fewer than two.
pub(super) fn find_return_paths(graph: &Graph, i: u32, j: u32) -> Vec<TwoHopPath> {
    let (i_neighbours, i_weights) = graph.neighbours(i as usize);
    let (j_neighbours, j_weights) = graph.neighbours(j as usize);
    let mut paths = Vec::new();
    for (&via, &weight) in i_neighbours.iter().zip(i_weights) {
        if let Ok(index) = j_neighbours.binary_search(&via) {
            paths.push(TwoHopPath { via, legs: [weight, j_weights[index]] });
        }
    }
    sort_descending(&mut paths, |path| path.legs[0] * path.legs[1]);
    paths.truncate(2);
    paths
}

/// Multiplies the weights of `pairs`, which must be sorted, by the factors of Eqs. 17 and 18.
fn apply_path_filters(graph: &Graph, pairs: &mut [Edge], form: Walks) {
    let min_over_max = |x: f64, y: f64| x.min(y) / x.max(y);
    let mut search = ShortestPathSearch::new(graph);
    for source_pairs in pairs.chunk_by_mut(|x, y| x.a == y.a) {
        search.restart_from(source_pairs[0].a);
        for pair in source_pairs {
            let [outward_path, return_path] = find_return_paths(graph, pair.a, pair.b)[..] else { continue };
            let [ik, kj] = outward_path.legs;
            let [il, lj] = return_path.legs;
            let relative_distance = search.find_distance_to(pair.b) / (ik + kj + il + lj);
            let factor = match form {
                Walks::Sides => libm::exp(-2.0 * relative_distance) / (1.0 - min_over_max(ik + il, kj + lj)).max(1e-6),
                Walks::Paths => libm::exp(-relative_distance) * min_over_max(ik + kj, il + lj),
                _ => libm::exp(-relative_distance),
            };
            pair.weight = (pair.weight * factor).max(f64::MIN_POSITIVE);
        }
    }
}

/// Dijkstra's algorithm with the weights as lengths. It advances only as far as each query needs.
struct ShortestPathSearch<'a> {
    graph: &'a Graph,
    distances: Vec<f64>,
    /// The vertices whose distance is finite.
    visited: Vec<u32>,
    /// The bits of a distance, with its vertex. Distances are non-negative, so their bits have the same order.
    frontier: BinaryHeap<Reverse<(u64, u32)>>,
}

impl<'a> ShortestPathSearch<'a> {
    fn new(graph: &'a Graph) -> Self {
        let distances = vec![f64::INFINITY; graph.vertex_count()];
        Self { graph, distances, visited: Vec::new(), frontier: BinaryHeap::new() }
    }

    fn restart_from(&mut self, source: u32) {
        for vertex in self.visited.drain(..) {
            self.distances[vertex as usize] = f64::INFINITY;
        }
        self.frontier.clear();
        self.relax_vertex(source, 0.0);
    }

    fn relax_vertex(&mut self, vertex: u32, distance: f64) {
        if distance < self.distances[vertex as usize] {
            self.distances[vertex as usize] = distance;
            self.visited.push(vertex);
            self.frontier.push(Reverse((distance.to_bits(), vertex)));
        }
    }

    fn find_distance_to(&mut self, target: u32) -> f64 {
        while let Some(&Reverse((bits, vertex))) = self.frontier.peek() {
            let distance = f64::from_bits(bits);
            if distance >= self.distances[target as usize] {
                break;
            }
            self.frontier.pop();
            if distance == self.distances[vertex as usize] {
                let (neighbours, lengths) = self.graph.neighbours(vertex as usize);
                for (&neighbour, length) in neighbours.iter().zip(lengths) {
                    self.relax_vertex(neighbour, distance + length);
                }
            }
        }
        self.distances[target as usize]
    }
}
