//! The paper's bounds on a connected graph: Eqs. 3 to 6.

use serde::Serialize;

use crate::graph::DisjointSets;
use crate::graph::order::invert_permutation;
use crate::sorting::sorted_by;
use crate::{Graph, parallel};

/// Eq. 5 needs a breadth-first search from every vertex, and is skipped if vertices × edges exceeds this.
const MAX_PATH_WORK: f64 = 2e8;

/// Bounds on the Cheeger constant Φ of Eq. 3, which is intractable to compute.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Cheeger {
    /// λ₂/2, by Eq. 6.
    pub lower: f64,
    /// The conductance of the best sweep cut along the Fiedler vector.
    pub upper: f64,
    /// The vertices on the side of that cut with the smaller volume, in ascending order.
    #[serde(skip)]
    pub side: Vec<u32>,
}

/// The cuts that separate each prefix of a vertex order from the remaining vertices.
pub struct SweepCuts {
    order: Vec<u32>,
}

impl SweepCuts {
    /// Orders the vertices by ascending `values`.
    pub fn new(values: &[f64]) -> Self {
        Self { order: sorted_by(0..values.len() as u32, |&vertex| values[vertex as usize]) }
    }

    /// Computes the cut weights of the prefixes of length 1 to n − 1.
    pub fn compute_weights(&self, graph: &Graph) -> Vec<f64> {
        let n = self.order.len();
        let ranks = invert_permutation(&self.order);
        // A running sum would lose a weak bridge in the rounding error of the edges added and subtracted before it. So
        // this is a segment tree: an edge adds its weight to the O(log n) nodes that cover its span, and a cut sums the
        // ancestors of its leaf.
        let mut tree = vec![0.0; 2 * n];
        for edge in graph.edges() {
            let rank_a = ranks[edge.a as usize] as usize;
            let rank_b = ranks[edge.b as usize] as usize;
            let mut start = n + rank_a.min(rank_b);
            let mut end = n + rank_a.max(rank_b);
            while start < end {
                tree[start] += edge.weight * (start % 2) as f64;
                tree[end - 1] += edge.weight * (end % 2) as f64;
                start = start.div_ceil(2);
                end /= 2;
            }
        }
        for node in 2..2 * n {
            tree[node] += tree[node / 2];
        }
        tree[n..2 * n - 1].to_vec()
    }
}

/// Applies Cheeger's inequality, with the best sweep cut along D^(−½)·`fiedler`, the unit eigenvector of `lambda2`.
pub fn compute_cheeger_bounds(graph: &Graph, lambda2: f64, fiedler: &[f64]) -> Cheeger {
    let degrees = graph.degrees();
    let scaled_fiedler: Vec<f64> = fiedler.iter().zip(&degrees).map(|(entry, degree)| entry / degree.sqrt()).collect();
    let sweep = SweepCuts::new(&scaled_fiedler);
    let accumulate_volume = |volume: &mut f64, &vertex: &u32| {
        *volume += degrees[vertex as usize];
        Some(*volume)
    };
    let prefix_volumes: Vec<f64> = sweep.order.iter().scan(0.0, accumulate_volume).collect();
    let suffix_volumes: Vec<f64> = sweep.order.iter().rev().scan(0.0, accumulate_volume).collect();
    let mut min_conductance = f64::INFINITY;
    let mut smaller_side: &[u32] = &[];
    for (index, cut_weight) in sweep.compute_weights(graph).into_iter().enumerate() {
        let (prefix, suffix) = sweep.order.split_at(index + 1);
        let prefix_volume = prefix_volumes[index];
        let suffix_volume = suffix_volumes[suffix.len() - 1];
        let conductance = cut_weight / prefix_volume.min(suffix_volume);
        if conductance < min_conductance {
            min_conductance = conductance;
            smaller_side = if prefix_volume <= suffix_volume { prefix } else { suffix };
        }
    }
    let mut smaller_side = smaller_side.to_vec();
    smaller_side.sort_unstable();
    Cheeger { lower: lambda2 / 2.0, upper: min_conductance, side: smaller_side }
}

/// Computes the right side of Eq. 4, an upper bound on |R − 1/dᵢ − 1/dⱼ|. Returns `None` for a bipartite graph.
pub fn compute_collapse_bound(graph: &Graph, lambda2: f64) -> Option<f64> {
    // An odd cycle connects the two copies of a vertex in the bipartite double cover.
    let mut double_cover = DisjointSets::new(2 * graph.vertex_count());
    for edge in graph.edges() {
        double_cover.union_sets(2 * edge.a, 2 * edge.b + 1);
        double_cover.union_sets(2 * edge.a + 1, 2 * edge.b);
    }
    let has_odd_cycle = double_cover.find_root(1) == 0;
    let min_degree = graph.degrees().into_iter().fold(f64::INFINITY, f64::min);
    has_odd_cycle.then(|| 2.0 * (1.0 / lambda2 + 2.0) * (graph.max_weight() / min_degree) / min_degree)
}

/// Computes the left side of Eq. 5, vol/(d_max²·γ·b): Diaconis and Stroock's canonical-path lower bound on λ₂.
///
/// Each pair is joined by a random path with the minimum edge count, and γ is the maximum path length. The congestion b
/// is the maximum expected number of paths through an edge divided by its weight, which keeps the bound valid for
/// weighted graphs. Returns `None` above [`MAX_PATH_WORK`].
pub fn compute_path_bound(graph: &Graph) -> Option<f64> {
    let n = graph.vertex_count();
    if n as f64 * graph.edges().len() as f64 > MAX_PATH_WORK {
        return None;
    }
    let blocks = parallel::map_blocks(n, n.div_ceil(4), |destinations| {
        // `loads[v][slot]` is the expected number of paths from `v` to that neighbour, divided by the edge's weight.
        let mut loads: Vec<Vec<f64>> = (0..n).map(|vertex| vec![0.0; graph.neighbours(vertex).0.len()]).collect();
        let mut parent_slots = vec![0; graph.edges().len() + 1];
        let mut max_length = 0;
        for destination in destinations {
            max_length = max_length.max(add_path_loads(graph, destination, &mut loads, &mut parent_slots));
        }
        (max_length, loads)
    });
    let sum_loads = |source: u32, target: u32| {
        let slot = graph.neighbours(source as usize).0.partition_point(|&neighbour| neighbour < target);
        blocks.iter().map(|(_, loads)| loads[source as usize][slot]).sum::<f64>()
    };
    let edge_loads = graph.edges().iter().map(|edge| (sum_loads(edge.a, edge.b) + sum_loads(edge.b, edge.a)) / 2.0);
    let congestion = edge_loads.fold(0.0, f64::max);
    let max_length = f64::from(blocks.iter().map(|&(length, _)| length).max()?);
    let max_degree = graph.degrees().into_iter().fold(0.0, f64::max);
    Some(graph.volume() / max_degree / (max_degree * congestion) / max_length)
}

/// Adds to `loads` a random shortest path from every vertex to `destination`, and returns the maximum path length.
///
/// Each step moves to a parent, a neighbour of smaller depth, with probability proportional to the edge's weight. As in
/// Brandes's betweenness, a breadth-first search lists the parents in the scratch buffer `parent_slots`, and a reverse
/// pass accumulates the path counts.
fn add_path_loads(graph: &Graph, destination: usize, loads: &mut [Vec<f64>], parent_slots: &mut [u32]) -> u32 {
    let mut depths = vec![u32::MAX; loads.len()];
    let mut queue = vec![destination];
    // The parents of `queue[i]` are at `parent_slots[offsets[i]..offsets[i + 1]]` of its adjacency list.
    let mut offsets = vec![0];
    depths[destination] = 0;
    while let Some(&vertex) = queue.get(offsets.len() - 1) {
        let depth = depths[vertex];
        let mut end = offsets[offsets.len() - 1];
        for (slot, &neighbour) in (0..).zip(graph.neighbours(vertex).0) {
            let neighbour_depth = depths[neighbour as usize];
            // The slot is always written and only counted for a parent, since a branch would be mispredicted.
            parent_slots[end] = slot;
            end += usize::from(neighbour_depth < depth);
            if neighbour_depth == u32::MAX {
                depths[neighbour as usize] = depth + 1;
                queue.push(neighbour as usize);
            }
        }
        offsets.push(end);
    }
    let mut path_counts = vec![1.0; loads.len()];
    for (index, &vertex) in queue.iter().enumerate().skip(1).rev() {
        let (neighbours, weights) = graph.neighbours(vertex);
        let slots = &parent_slots[offsets[index]..offsets[index + 1]];
        let paths_per_weight = path_counts[vertex] / slots.iter().map(|&slot| weights[slot as usize]).sum::<f64>();
        for slot in slots.iter().map(|&slot| slot as usize) {
            loads[vertex][slot] += paths_per_weight;
            path_counts[neighbours[slot] as usize] += paths_per_weight * weights[slot];
        }
    }
    depths[queue[queue.len() - 1]]
}
