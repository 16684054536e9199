//! Finds the most similar vertices within four edges of each vertex, by two rounds of neighbour descent (Dong, Charikar
//! and Li). A round compares each vertex with the shortlists of its shortlist, so a hub costs no more than any vertex.

use super::candidate::{Candidate, SelectedPairs, select_most_similar, write_strengths};
use crate::densify::sketch::WalkSketch;
use crate::graph::arcs::CompactAdjacency;
use crate::linalg::{SparseAccumulator, dispatch_simd};
use crate::{Graph, parallel};

/// A shorter shortlist would leave too few vertices to select from.
const MIN_SHORTLIST_LENGTH: usize = 8;

/// Selects up to `pair_count` pairs for each vertex, with a total strength of 1.
pub fn select_near_pairs(graph: &Graph, sketch: &WalkSketch, pair_count: usize) -> SelectedPairs {
    // Two hops in a plane reach about three times as many vertices as one.
    let shortlist_length = (2 * pair_count / 5).max(MIN_SHORTLIST_LENGTH);
    let neighbours = shortlist_neighbours(graph, sketch, shortlist_length);
    let mut shortlists = vec![0; neighbours.len()];
    search_two_hops(&neighbours, sketch, &mut shortlists, write_shortlist);
    drop(neighbours);
    let mut pairs = SelectedPairs::new(graph.vertex_count(), pair_count);
    search_two_hops(&shortlists, sketch, &mut pairs.slots, |_, candidates, slots| {
        write_strengths(candidates, slots, 1.0, 0.0);
    });
    pairs
}

/// Fills `shortlist` with the most similar of `candidates`. The index of `vertex` itself pads a short list.
fn write_shortlist(vertex: usize, candidates: &mut [Candidate], shortlist: &mut [u32]) {
    shortlist.fill(vertex as u32);
    for (candidate, slot) in select_most_similar(candidates, shortlist.len()).iter().zip(shortlist) {
        *slot = candidate.vertex();
    }
}

/// Lists the `length` most similar neighbours of each vertex.
fn shortlist_neighbours(graph: &Graph, sketch: &WalkSketch, length: usize) -> Vec<u32> {
    let adjacency = CompactAdjacency::new(graph);
    let mut shortlists = vec![0; graph.vertex_count() * length];
    parallel::for_each_block(&mut shortlists, parallel::MIN_VERTICES * length, |start, shortlists| {
        let mut candidates = Vec::new();
        dispatch_simd!(simd, {
            for (vertex, shortlist) in (start / length..).zip(shortlists.chunks_exact_mut(length)) {
                candidates.clear();
                for (other, _) in adjacency.iter_neighbours(vertex) {
                    candidates.push(Candidate::new(other, sketch.compare_both_walks(simd, vertex, other as usize)));
                }
                write_shortlist(vertex, &mut candidates, shortlist);
            }
        });
    });
    shortlists
}

/// Calls `select(vertex, candidates, output)` with the other vertices within two hops of each vertex along
/// `shortlists`, and with that vertex's part of `outputs`.
fn search_two_hops<T: Send>(
    shortlists: &[u32],
    sketch: &WalkSketch,
    outputs: &mut [T],
    select: impl Fn(usize, &mut [Candidate], &mut [T]) + Sync,
) {
    let vertex_count = sketch.directions.len();
    let length = shortlists.len() / vertex_count;
    let stride = outputs.len() / vertex_count;
    let get_shortlist = |vertex: u32| &shortlists[vertex as usize * length..][..length];
    // Each block allocates an accumulator over all vertices, so their number is fixed.
    let block_size = (vertex_count / 16).max(512);
    parallel::for_each_block(outputs, block_size * stride, |start, outputs| {
        let mut reached = SparseAccumulator::<bool>::new(vertex_count);
        let mut candidates = Vec::new();
        dispatch_simd!(simd, {
            for (vertex, output) in ((start / stride) as u32..).zip(outputs.chunks_exact_mut(stride)) {
                for &via in get_shortlist(vertex).iter().filter(|&&via| via != vertex).chain(&[vertex]) {
                    let targets = get_shortlist(via).iter().map(|&target| (target, ()));
                    reached.update_all(targets, |is_reached, ()| *is_reached = true);
                }
                candidates.clear();
                for (other, _) in reached.drain().filter(|&(other, _)| other != vertex) {
                    let similarity = sketch.compare_both_walks(simd, vertex as usize, other as usize);
                    candidates.push(Candidate::new(other, similarity));
                }
                select(vertex as usize, &mut candidates, output);
            }
        });
    });
}
