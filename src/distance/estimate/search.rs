//! Finds candidate neighbours under the estimated distance, by nearest-neighbour descent (Dong, Charikar and Li).
//!
//! A list is initialised from the vertex's graph neighbourhood and from the most central vertices, which are nearest to
//! every vertex where resistance has collapsed. Each round adds candidates from the lists of the vertex's current
//! nearest and of its graph neighbours.

use super::estimator::Estimator;
use super::local::BLOCK_COUNT;
use super::source::SourceState;
use crate::distance::partial_sort::retain_smallest;
use crate::parallel;

/// A list holds k + k/4 + this many candidates, since refinement reorders it.
const EXTRA_CANDIDATE_COUNT: usize = 18;
/// A round searches the lists of this many of a vertex's nearest, and of as many of its graph neighbours.
const FAN_OUT: usize = 6;
/// The search stops when at most this fraction of the k nearest is new.
const CONVERGENCE_THRESHOLD: f64 = 0.02;
const MAX_ROUNDS: usize = 20;
/// The number of sources from which centrality is estimated.
const CENTRALITY_SOURCE_COUNT: usize = 8;

#[derive(Clone, Copy, Default)]
pub struct NeighbourCandidate {
    pub vertex: u32,
    /// Whether the candidate entered its list in the last round.
    is_new: bool,
    pub distance: f64,
}

/// Finds a candidate list for each vertex, by ascending distance, that probably includes its `k` nearest. The lists
/// have equal lengths and are concatenated. `k` must be below the vertex count.
pub fn find_candidates(estimator: &Estimator, is_amplified: bool, k: usize) -> Vec<NeighbourCandidate> {
    let n = estimator.solver.len();
    let list_length = (k + k / 4 + EXTRA_CANDIDATE_COUNT).min(n - 1);
    let central_vertices = find_central_vertices(estimator, is_amplified, list_length + 1);
    let mut descent = NeighbourDescent { estimator, is_amplified, list_length, central_vertices, lists: Vec::new() };
    for _ in 0..MAX_ROUNDS {
        let mut next_lists = vec![NeighbourCandidate::default(); n * list_length];
        parallel::for_each_block(&mut next_lists, n.div_ceil(BLOCK_COUNT) * list_length, |offset, lists| {
            descent.compute_next_lists(offset / list_length, lists);
        });
        descent.lists = next_lists;
        let nearest = descent.lists.chunks(list_length).flat_map(|list| &list[..k]);
        let new_count = nearest.filter(|candidate| candidate.is_new).count();
        if new_count as f64 <= CONVERGENCE_THRESHOLD * (n * k) as f64 {
            break;
        }
    }
    descent.lists
}

/// Finds the `count` vertices with the smallest total distance from evenly spaced sources.
fn find_central_vertices(estimator: &Estimator, is_amplified: bool, count: usize) -> Vec<u32> {
    let n = estimator.solver.len();
    let mut state = SourceState::new(estimator, is_amplified);
    let mut distances = Vec::new();
    let vertices = Vec::from_iter(0..n as u32);
    let mut totals: Vec<(u32, f64)> = vertices.iter().map(|&vertex| (vertex, 0.0)).collect();
    for index in 0..CENTRALITY_SOURCE_COUNT {
        state.set_source((2 * index + 1) * n / (2 * CENTRALITY_SOURCE_COUNT));
        state.estimate_distances(&vertices, &mut distances);
        for ((_, total), distance) in totals.iter_mut().zip(&distances) {
            *total += distance;
        }
    }
    retain_smallest(&mut totals, count);
    totals.into_iter().map(|(vertex, _)| vertex).collect()
}

struct NeighbourDescent<'a> {
    estimator: &'a Estimator,
    is_amplified: bool,
    list_length: usize,
    central_vertices: Vec<u32>,
    /// `list_length` entries per vertex, by ascending distance. Empty before the first round.
    lists: Vec<NeighbourCandidate>,
}

impl NeighbourDescent<'_> {
    fn current_list(&self, vertex: usize) -> &[NeighbourCandidate] {
        self.lists.get(vertex * self.list_length..(vertex + 1) * self.list_length).unwrap_or_default()
    }

    /// Fills `next_lists` for the vertices from `first_vertex`. It reads only the previous round's lists, so the result
    /// is independent of the thread count.
    fn compute_next_lists(&self, first_vertex: usize, next_lists: &mut [NeighbourCandidate]) {
        let mut state = SourceState::new(self.estimator, self.is_amplified);
        let mut visited_by = vec![u32::MAX; self.estimator.solver.len()];
        let mut proposals = Vec::new();
        let mut distances = Vec::new();
        let mut merged = Vec::new();
        for (source, next_list) in (first_vertex..).zip(next_lists.chunks_mut(self.list_length)) {
            let current_list = self.current_list(source);
            let stamp = source as u32;
            visited_by[source] = stamp;
            for candidate in current_list {
                visited_by[candidate.vertex as usize] = stamp;
            }
            self.propose_candidates(source, &mut proposals);
            proposals.retain(|&vertex| std::mem::replace(&mut visited_by[vertex as usize], stamp) != stamp);

            merged.clear();
            merged.extend(current_list.iter().map(|candidate| (candidate.vertex, candidate.distance)));
            if !proposals.is_empty() {
                state.set_source(source);
                state.estimate_distances(&proposals, &mut distances);
                let is_improvement = |distance| current_list.last().is_none_or(|farthest| distance < farthest.distance);
                let evaluated = proposals.iter().copied().zip(distances.iter().copied());
                merged.extend(evaluated.filter(|&(_, distance)| is_improvement(distance)));
                retain_smallest(&mut merged, self.list_length);
            }

            // Retained entries keep their relative order, so one pass over `current_list` identifies the new ones.
            let mut previous_entries = current_list.iter().peekable();
            for (entry, &(vertex, distance)) in next_list.iter_mut().zip(&merged) {
                let is_new = previous_entries.next_if(|candidate| candidate.vertex == vertex).is_none();
                *entry = NeighbourCandidate { vertex, is_new, distance };
            }
        }
    }

    /// Overwrites `proposals` with the vertices to evaluate from `source`, possibly with duplicates.
    #[inline(never)]
    fn propose_candidates(&self, source: usize, proposals: &mut Vec<u32>) {
        let support = self.estimator.local_solutions.row_entries(source).iter().map(|&(vertex, _)| vertex);
        let current_list = self.current_list(source);
        proposals.clear();
        if current_list.is_empty() {
            proposals.extend(self.estimator.solver.adjacency_row(source).0);
            proposals.extend(support);
            proposals.extend(&self.central_vertices);
            return;
        }
        let nearest = current_list.iter().take(FAN_OUT).map(|candidate| (candidate.vertex, candidate.is_new));
        let graph_neighbours = support.skip(1).take(FAN_OUT).map(|vertex| (vertex, false));
        for (intermediate, is_new) in nearest.chain(graph_neighbours) {
            // If neither link is new, an earlier round has evaluated the candidate.
            let unevaluated =
                self.current_list(intermediate as usize).iter().filter(|candidate| is_new || candidate.is_new);
            proposals.extend(unevaluated.map(|candidate| candidate.vertex));
        }
    }
}
