//! Re-ranks each vertex's candidates, doubling the projection count until the nearest neighbours converge.
//!
//! When the projection count doubles, an estimate changes by about as much as its remaining error. So the fraction of
//! the nearest neighbours that is retained approximates the recall.

use super::coordinates::{CoordinateSet, Projector, SET_DIMENSION};
use super::estimator::Estimator;
use super::search::NeighbourCandidate;
use crate::distance::nearest::Nearest;
use crate::distance::partial_sort::retain_smallest;
use crate::linalg::dispatch_simd;
use crate::{Result, parallel};

/// Doubling stops once this fraction of the nearest neighbours is retained.
const MIN_RETAINED_FRACTION: f64 = 0.95;
/// Pairs that tie by symmetry never converge, so the projection count is limited.
const MAX_PROJECTIONS: usize = 2048;
/// The limit on the projection count times the solver's iteration cost.
const MAX_WORK: f64 = 4e9;
/// Distances with a smaller relative difference tie.
const TIE_TOLERANCE: f64 = 1e-6;
/// Convergence is tested on at most this many vertices.
const MAX_SAMPLE_SIZE: usize = 1000;
const VERTICES_PER_BLOCK: usize = 1024;

/// Selects the `k` nearest of each vertex's `candidates`. Their distances must come from `estimator`, which must have
/// exactly one random set.
pub fn refine_candidates(
    estimator: &Estimator,
    projector: &Projector,
    candidates: Vec<NeighbourCandidate>,
    k: usize,
) -> Result<Nearest> {
    let Estimator { solver, local_solutions, .. } = estimator;
    let n = solver.len();
    let mut lists = CandidateLists::new(estimator, candidates);
    let sample = (0..n).step_by(n.div_ceil(MAX_SAMPLE_SIZE));
    loop {
        let previous_lists: Nearest = sample.clone().map(|vertex| lists.select_nearest(vertex, k)).collect();
        for set_index in lists.set_count..2 * lists.set_count {
            lists.add_set(&projector.project_random(solver, local_solutions, set_index)?);
        }
        let retained_count: usize = sample
            .clone()
            .zip(&previous_lists)
            .map(|(vertex, previous)| lists.count_retained(vertex, k, previous))
            .sum();
        let retained_fraction = retained_count as f64 / (previous_lists.len() * k) as f64;
        let next_projection_count = 2 * lists.set_count * SET_DIMENSION;
        if retained_fraction >= MIN_RETAINED_FRACTION
            || next_projection_count > MAX_PROJECTIONS
            || next_projection_count as f64 * solver.iteration_cost() > MAX_WORK
        {
            break;
        }
    }
    let blocks: Vec<Nearest> = parallel::map_blocks(n, VERTICES_PER_BLOCK, |block| {
        block.map(|vertex| lists.select_nearest(vertex, k)).collect()
    });
    Ok(blocks.into_iter().flatten().collect())
}

/// Candidate lists whose distances are split into a deterministic term and a mean over random sets.
struct CandidateLists {
    /// `list_length` entries per vertex. Each `distance` is only the deterministic term.
    candidates: Vec<NeighbourCandidate>,
    list_length: usize,
    /// Each candidate's random term, summed over `set_count` sets.
    random_sums: Vec<f64>,
    set_count: usize,
    /// The factor from the solver's units to the graph's.
    output_scale: f64,
}

impl CandidateLists {
    fn new(estimator: &Estimator, candidates: Vec<NeighbourCandidate>) -> Self {
        let mut lists = Self {
            list_length: candidates.len() / estimator.solver.len(),
            random_sums: vec![0.0; candidates.len()],
            candidates,
            set_count: 0,
            output_scale: 1.0 / estimator.solver.scale.max_weight,
        };
        lists.add_set(&estimator.random_sets[0]);
        for (candidate, random_sum) in lists.candidates.iter_mut().zip(&lists.random_sums) {
            candidate.distance -= random_sum * lists.output_scale;
        }
        lists
    }

    /// Adds to `random_sums` the squared distance in `set` from each vertex to each of its candidates.
    fn add_set(&mut self, set: &CoordinateSet) {
        let list_length = self.list_length;
        let candidates = &self.candidates[..];
        parallel::for_each_block(&mut self.random_sums, VERTICES_PER_BLOCK * list_length, |offset, block| {
            dispatch_simd!(simd, {
                let lists = block.chunks_mut(list_length).zip(candidates[offset..].chunks(list_length));
                for (vertex, (sums, list)) in (offset / list_length..).zip(lists) {
                    for (sum, candidate) in sums.iter_mut().zip(list) {
                        *sum += set.squared_distance(simd, vertex, candidate.vertex as usize);
                    }
                }
            });
        });
        self.set_count += 1;
    }

    /// Returns each candidate of `vertex` with its current distance estimate.
    fn compute_distances(&self, vertex: usize) -> Vec<(u32, f64)> {
        let indices = vertex * self.list_length..(vertex + 1) * self.list_length;
        let distances = indices.map(|index| {
            let candidate = self.candidates[index];
            let random_term = self.random_sums[index] * self.output_scale / self.set_count as f64;
            (candidate.vertex, (candidate.distance + random_term).max(0.0))
        });
        distances.collect()
    }

    fn select_nearest(&self, vertex: usize, k: usize) -> Vec<(u32, f64)> {
        let mut list = self.compute_distances(vertex);
        retain_smallest(&mut list, k);
        list.shrink_to_fit();
        list
    }

    /// Counts the entries of `previous_list` that are among the `k` nearest of `vertex`, or tie with the k-th.
    fn count_retained(&self, vertex: usize, k: usize, previous_list: &[(u32, f64)]) -> usize {
        let (_, kth_distance) = self.select_nearest(vertex, k)[k - 1];
        let threshold = kth_distance * (1.0 + TIE_TOLERANCE);
        let was_listed = |neighbour: u32| previous_list.iter().any(|&(previous, _)| previous == neighbour);
        let distances = self.compute_distances(vertex);
        distances.iter().filter(|&&(neighbour, distance)| distance <= threshold && was_listed(neighbour)).count()
    }
}
