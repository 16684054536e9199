//! Selects the candidates that enter the line graph, and the seeds among them.

use fearless_simd::i32x8;
use fearless_simd::prelude::*;

use crate::linalg::dispatch_simd;
use crate::linalg::select::{LIST_COUNT, select_nth_largest};
use crate::linalg::vectors::fast_min;
use crate::parameters::Selection;
use crate::{Edge, Graph, parallel};

/// Strengths within this relative distance count as tied.
const TIE_TOLERANCE: f32 = 1e-4;

/// The candidates that enter the line graph (E″), and which of them are seeds (E_B).
#[derive(Debug, Clone)]
pub struct Oracle {
    /// Weighted by walk strength, with a maximum of 1.
    pub graph: Graph,
    /// Whether each edge of `graph` is a seed.
    pub is_seed: Vec<bool>,
}

impl Oracle {
    /// Selects the strongest `oracle_fraction` of `walks`, and as seeds the strongest `seed_fraction` of those. Both
    /// counts are rounded up.
    pub(crate) fn select_from(walks: Graph, selection: Selection, oracle_fraction: f64, seed_fraction: f64) -> Self {
        let max_weight = walks.max_weight();
        let vertex_count = walks.vertex_count();
        let (edges, is_seed) = match selection {
            Selection::Global => select_globally(walks, oracle_fraction, seed_fraction),
            Selection::Local => select_locally(walks, oracle_fraction, seed_fraction),
        };
        let graph = Graph::from_sorted(vertex_count, edges).map_weights(|edge| edge.weight / max_weight);
        Self { graph, is_seed }
    }

    /// Iterates over the seeds, in the order of [`Graph::edges`].
    pub fn seeds(&self) -> impl Iterator<Item = &Edge> {
        self.seed_indices().map(|index| &self.graph.edges()[index])
    }

    /// Iterates over the seeds' indices in [`Graph::edges`], in ascending order.
    pub(super) fn seed_indices(&self) -> impl Iterator<Item = usize> {
        memchr::memchr_iter(true.into(), bytemuck::cast_slice(&self.is_seed))
    }
}

/// Returns ⌈`fraction` × `count`⌉. In floating point 0.55 × 100 is slightly over 55, which must not become 56.
fn ceil_fraction(count: usize, fraction: f64) -> usize {
    (fraction * count as f64 * (1.0 - 1e-12)).ceil() as usize
}

/// Ranks all edges of `walks` together. Returns the selected edges, and whether each is a seed.
fn select_globally(walks: Graph, oracle_fraction: f64, seed_fraction: f64) -> (Vec<Edge>, Vec<bool>) {
    let mut edges = walks.into_edges();
    let mut is_selected = mark_strongest(&edges, oracle_fraction).into_iter();
    edges.retain(|_| is_selected.next() == Some(true));
    let is_seed = mark_strongest(&edges, seed_fraction);
    (edges, is_seed)
}

/// Marks the strongest `fraction` of `edges`. Ties go to the lower index.
fn mark_strongest(edges: &[Edge], fraction: f64) -> Vec<bool> {
    if edges.is_empty() {
        return Vec::new();
    }
    // Weights are positive, so their bits have the same order.
    let mut keys: Vec<u64> = edges.iter().map(|edge| edge.weight.to_bits()).collect();
    let rank = edges.len() - ceil_fraction(edges.len(), fraction);
    let (_, &mut threshold, stronger_keys) = keys.select_nth_unstable(rank);
    let mut remaining_ties = 1 + stronger_keys.iter().filter(|&&key| key == threshold).count();
    let mark_edge = |edge: &Edge| {
        let is_selected_tie = edge.weight.to_bits() == threshold && remaining_ties > 0;
        remaining_ties -= usize::from(is_selected_tie);
        is_selected_tie || edge.weight.to_bits() > threshold
    };
    edges.iter().map(mark_edge).collect()
}

/// Ranks the edges of `walks` at each vertex, and selects an edge that either endpoint selects. Returns the selected
/// edges, and whether each is a seed.
#[inline(never)]
fn select_locally(walks: Graph, oracle_fraction: f64, seed_fraction: f64) -> (Vec<Edge>, Vec<bool>) {
    let thresholds = compute_thresholds(&walks, [oracle_fraction, seed_fraction]);
    let mut edges = walks.into_edges();
    let mut is_seed = vec![false; edges.len()];
    let mut selected_count = 0;
    // Every edge is written, and only a selected one is counted, since a branch would be mispredicted.
    for index in 0..edges.len() {
        let edge = edges[index];
        let [oracle_threshold_a, seed_threshold_a] = thresholds[edge.a as usize];
        let [oracle_threshold_b, seed_threshold_b] = thresholds[edge.b as usize];
        edges[selected_count] = edge;
        is_seed[selected_count] = edge.weight >= fast_min(seed_threshold_a, seed_threshold_b);
        selected_count += usize::from(edge.weight >= fast_min(oracle_threshold_a, oracle_threshold_b));
    }
    edges.truncate(selected_count);
    is_seed.truncate(selected_count);
    (edges, is_seed)
}

/// Returns the minimum weights of an oracle edge and of a seed at each vertex.
///
/// The oracle takes the strongest `fractions[0]` of a vertex's edges, and the seeds the strongest `fractions[1]` of
/// those. An edge that ties with the weakest selected one also passes.
fn compute_thresholds(walks: &Graph, fractions: [f64; 2]) -> Vec<[f64; 2]> {
    let edge_counts = walks.edge_counts();
    let lists = WeightLists::new(walks, &edge_counts);
    let get_edge_count = |vertex: usize| edge_counts.get(vertex).map_or(0, |&count| count as usize);
    let mut thresholds = vec![[0.0; 2]; walks.vertex_count()];
    parallel::for_each_block(&mut thresholds, 64 * LIST_COUNT, |offset, thresholds| {
        dispatch_simd!(simd, {
            let mut keys = Vec::new();
            for (block, block_thresholds) in (offset / LIST_COUNT..).zip(thresholds.chunks_mut(LIST_COUNT)) {
                let mut selected_counts: [usize; LIST_COUNT] =
                    std::array::from_fn(|lane| get_edge_count(block * LIST_COUNT + lane));
                for (level, fraction) in fractions.into_iter().enumerate() {
                    selected_counts = selected_counts.map(|count| ceil_fraction(count, fraction).max(1));
                    keys.clear();
                    keys.extend(lists.block_keys(block).iter().map(|keys| i32x8::load_array_ref(simd, keys)));
                    let ranks = i32x8::from_fn(simd, |lane| selected_counts[lane] as i32 - 1);
                    let weakest_keys = select_nth_largest(simd, &mut keys, ranks);
                    for (vertex_thresholds, key) in block_thresholds.iter_mut().zip(weakest_keys.to_array()) {
                        vertex_thresholds[level] =
                            f64::from_bits((key as u64) << 32) * (1.0 - f64::from(TIE_TOLERANCE));
                    }
                }
            }
        });
    });
    thresholds
}

/// The weights at each vertex, in blocks of [`LIST_COUNT`] vertices with one SIMD lane each. Zeros pad the shorter
/// lists.
struct WeightLists {
    /// The high 32 bits of each weight. They have the weights' order, and a precision well within [`TIE_TOLERANCE`].
    keys: Vec<[i32; LIST_COUNT]>,
    /// The offset of each block in `keys`, followed by the length of `keys`.
    offsets: Vec<usize>,
}

impl WeightLists {
    #[inline(never)]
    fn new(graph: &Graph, edge_counts: &[u32]) -> Self {
        let mut offsets = vec![0];
        let mut length = 0;
        for block_counts in edge_counts.chunks(LIST_COUNT) {
            length += block_counts.iter().fold(0, |max_count, &count| max_count.max(count as usize));
            offsets.push(length);
        }
        let first_slot = |vertex: usize| offsets[vertex / LIST_COUNT] * LIST_COUNT + vertex % LIST_COUNT;
        let mut next_slots: Vec<usize> = (0..graph.vertex_count()).map(first_slot).collect();
        let mut keys = vec![[0; LIST_COUNT]; length];
        let flat_keys = keys.as_flattened_mut();
        for (a, upper_edges) in graph.iter_upper_edges() {
            for (edge, slot_a) in upper_edges.iter().zip((next_slots[a]..).step_by(LIST_COUNT)) {
                let key = (edge.weight.to_bits() >> 32) as i32;
                let slot_b = &mut next_slots[edge.b as usize];
                flat_keys[slot_a] = key;
                flat_keys[*slot_b] = key;
                *slot_b += LIST_COUNT;
            }
        }
        Self { keys, offsets }
    }

    fn block_keys(&self, block: usize) -> &[[i32; LIST_COUNT]] {
        &self.keys[self.offsets[block]..self.offsets[block + 1]]
    }
}
