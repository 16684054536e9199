//! Builds a sorted edge list row by row, from unordered arcs that may repeat.

use std::ops::Range;

use fearless_simd::i32x16;
use fearless_simd::prelude::*;

use crate::linalg::accumulator::INDEX_CHUNK_LENGTH;
use crate::linalg::{SparseAccumulator, dispatch_simd};
use crate::{Edge, parallel};

/// Up to this length, ranking a row by comparing all pairs in SIMD is faster than sorting it.
const MAX_SHORT_ROW_LENGTH: usize = 256;

/// Builds an edge list sorted by [`Edge::sort_key`], with an initial capacity of `edge_capacity`.
///
/// `fill_row(vertex, row)` must add all arcs from `vertex` to higher-numbered vertices. Self-loops are dropped.
pub(crate) fn build_sorted_edges(
    vertex_count: usize,
    edge_capacity: usize,
    fill_row: impl Fn(usize, &mut RowBuilder) + Sync,
) -> Vec<Edge> {
    let build_rows = |vertices: Range<usize>| {
        let mut row = RowBuilder::new(vertex_count);
        let mut edges = Vec::with_capacity(edge_capacity);
        for vertex in vertices {
            parallel::call_outlined(|| {
                fill_row(vertex, &mut row);
                row.drain_into(vertex as u32, &mut edges);
            });
        }
        edges
    };
    if vertex_count < parallel::MIN_VERTICES || !parallel::is_threaded() {
        return build_rows(0..vertex_count);
    }
    // Low-numbered vertices have longer rows, so the first thread gets fewer than half of the vertices.
    let split = vertex_count * 2 / 5;
    let (mut edges, later_edges) = parallel::join(|| build_rows(0..split), || build_rows(split..vertex_count));
    edges.extend(later_edges);
    edges
}

/// Accumulates the weights from one vertex to the others.
pub(crate) struct RowBuilder {
    weights: SparseAccumulator<f64>,
    /// Scratch space: the position of each listed vertex in ascending order.
    ranks: [i32; MAX_SHORT_ROW_LENGTH],
}

impl RowBuilder {
    fn new(vertex_count: usize) -> Self {
        Self { weights: SparseAccumulator::new(vertex_count), ranks: [0; MAX_SHORT_ROW_LENGTH] }
    }

    /// Adds `arcs`, whose weights must be positive.
    #[inline(always)]
    pub fn add_arcs<W: Copy + Into<f64>>(&mut self, arcs: &[(u32, W)]) {
        self.merge_arcs(arcs, |sum, weight| sum + weight);
    }

    /// Replaces the weight to the target of each arc by `merge(current_weight, arc_weight)`. The current weight is +0
    /// for a target's first arc, and `merge` may return +0 only for its last.
    #[inline(always)]
    pub fn merge_arcs<W: Copy + Into<f64>>(&mut self, arcs: &[(u32, W)], merge: impl Fn(f64, f64) -> f64) {
        self.weights.update_all(arcs.iter().copied(), |current, weight| *current = merge(*current, weight.into()));
    }

    /// Appends the row of vertex `a` to `edges` in ascending order, without its self-loop, and resets the row.
    fn drain_into(&mut self, a: u32, edges: &mut Vec<Edge>) {
        self.weights.swap_remove(a);
        let row_length = self.weights.indices().len();
        if row_length > MAX_SHORT_ROW_LENGTH {
            self.weights.sort_indices();
            edges.extend(self.weights.drain().map(|(b, weight)| Edge { a, b, weight }));
            return;
        }
        self.compute_ranks();
        let row_start = edges.len();
        edges.resize(row_start + row_length, Edge::default());
        let row = &mut edges[row_start..];
        for ((b, weight), &rank) in self.weights.drain().zip(&self.ranks) {
            row[rank as usize] = Edge { a, b, weight };
        }
    }

    /// Sets `ranks[i]` to the number of listed vertices that are lower than the i-th.
    #[inline(always)]
    fn compute_ranks(&mut self) {
        let targets: &[i32] = bytemuck::cast_slice(self.weights.indices());
        let padded_targets: &[i32] = bytemuck::cast_slice(self.weights.padded_indices());
        let (target_chunks, _) = padded_targets.as_chunks::<INDEX_CHUNK_LENGTH>();
        let (rank_chunks, _) = self.ranks.as_chunks_mut::<INDEX_CHUNK_LENGTH>();
        dispatch_simd!(simd, {
            for (rank_chunk, target_chunk) in rank_chunks.iter_mut().zip(target_chunks) {
                let target_chunk = i32x16::load_array_ref(simd, target_chunk);
                let mut lower_counts = i32x16::splat(simd, 0);
                for &target in targets {
                    // A true lane is −1.
                    lower_counts -= target_chunk.simd_gt(target).to_vector();
                }
                lower_counts.store_slice(rank_chunk);
            }
        });
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Graph;
    use crate::graph::arcs::ArcBuckets;
    use crate::random::Random;

    #[test]
    fn edges_match_graph_new_on_one_thread_and_on_two() {
        let mut random = Random::new(1);
        let vertex_count = parallel::MIN_VERTICES + 7;
        // The arcs include self-loops and repeats, and the first five vertices get long rows.
        let generate_arc = |index: usize| {
            let is_in_long_row = index.is_multiple_of(9);
            let a = random.next_index(if is_in_long_row { 5 } else { vertex_count });
            let offset = random.next_index(if is_in_long_row { 2 * MAX_SHORT_ROW_LENGTH } else { 20 });
            (a, (vertex_count - 1).min(a + offset) as u32, 0.1 + random.next_uniform())
        };
        let arcs: Vec<_> = (0..10 * vertex_count).map(generate_arc).collect();
        let expected = Graph::new(vertex_count, arcs.iter().map(|&(a, b, weight)| (a as u32, b, weight))).unwrap();
        assert!(expected.upper_edges(0).len() > MAX_SHORT_ROW_LENGTH);
        for thread_count in [1, 2] {
            let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
            let actual = pool.install(|| {
                let buckets = ArcBuckets::new(vertex_count, arcs.len(), |range| arcs[range].iter().copied());
                build_sorted_edges(vertex_count, 0, |vertex, row| {
                    for arcs in buckets.get(vertex) {
                        row.add_arcs(arcs);
                    }
                })
            });
            assert_eq!(actual, expected.edges());
        }
    }
}
