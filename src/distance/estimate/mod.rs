//! Estimates the resistances of a connected graph, in time and memory linear in its edge count.
//!
//! In a random projection of R itself, the variance from 1/dᵢ + 1/dⱼ and the other local terms dominates a ranking. So
//! those are computed exactly, as a control variate. For any vectors y and their residuals rᵥ = eᵥ − L·yᵥ,
//!
//! R(i,j) = g(i,i) + g(j,j) − 2·g(i,j) + (rᵢ − rⱼ)ᵀ·L⁺·(rᵢ − rⱼ), with g(i,j) = yᵢ·eⱼ + yⱼ·rᵢ,
//!
//! and only the last term is projected. With yᵥ = eᵥ/dᵥ, that term is the amplified distance.
//!
//! `local` computes the y. `deflation` and `coordinates` give the last term, and `source` sums the terms. `search` and
//! `refine` find nearest neighbours. Those modules use the vertex indices of the [`MultilevelSolver`], and the queries
//! in this file translate from and to the graph's.

mod budget;
mod coordinates;
mod deflation;
mod estimator;
mod local;
mod refine;
mod search;
mod source;

pub use budget::WorkBudget;
pub use estimator::Estimator;

use std::sync::Arc;

use super::multilevel::MultilevelSolver;
use super::nearest::Nearest;
use crate::linalg::lanes::LANES;
use crate::random::Random;
use crate::{Result, parallel};
use coordinates::Projector;
use source::SourceState;

/// The number of pairs that are solved directly to measure the error.
pub const CHECKED_PAIR_COUNT: usize = 32;
/// The solver tolerance for those pairs. The relative error of a resistance is about its square.
const CHECK_TOLERANCE: f64 = 1e-3;

/// A table is computed in tiles, so that the targets' coordinates stay in the cache from one source to the next.
const SOURCES_PER_TILE: usize = 32;
const TARGETS_PER_TILE: usize = 500;

impl Estimator {
    /// Calls `visit(index, resistances)` with the resistances from each `sources[index]` to `targets`, in order.
    pub fn for_each_row(&self, sources: &[u32], targets: &[u32], mut visit: impl FnMut(usize, &[f64])) {
        let to_solver_index = |vertex: u32| self.solver.solver_indices[vertex as usize];
        let targets: Vec<u32> = targets.iter().map(|&vertex| to_solver_index(vertex)).collect();
        let mut state = SourceState::new(self, false);
        let mut resistances = Vec::new();
        let mut rows = vec![Vec::new(); SOURCES_PER_TILE];
        for (tile_index, tile_sources) in sources.chunks(SOURCES_PER_TILE).enumerate() {
            for tile_targets in targets.chunks(TARGETS_PER_TILE) {
                for (&source, row) in tile_sources.iter().zip(&mut rows) {
                    state.set_source(to_solver_index(source) as usize);
                    state.estimate_distances(tile_targets, &mut resistances);
                    row.extend_from_slice(&resistances);
                }
            }
            for (offset, row) in rows[..tile_sources.len()].iter_mut().enumerate() {
                visit(tile_index * SOURCES_PER_TILE + offset, row);
                row.clear();
            }
        }
    }

    /// Estimates the resistance, or the amplified distance, from `source` to every vertex.
    pub fn estimate_one_to_all(&self, source: usize, is_amplified: bool) -> Vec<f64> {
        let mut state = SourceState::new(self, is_amplified);
        state.set_source(self.solver.solver_indices[source] as usize);
        let mut distances = Vec::new();
        state.estimate_distances(&Vec::from_iter(0..self.solver.len() as u32), &mut distances);
        self.solver.solver_indices.iter().map(|&index| distances[index as usize]).collect()
    }

    /// Measures the relative error of the resistance between uniformly random pairs.
    pub fn measure_random_pair_error(&self) -> Result<f64> {
        let n = self.solver.len();
        let mut state = SourceState::new(self, false);
        let mut estimates = Vec::new();
        measure_error(&self.solver, |source, random| {
            let target = (source + 1 + random.next_index(n - 1)) % n;
            state.set_source(source);
            state.estimate_distances(&[target as u32], &mut estimates);
            (target, estimates[0])
        })
    }
}

/// Returns the estimated `k` nearest neighbours of each vertex, by resistance or by the amplified distance, and the
/// relative error of the resistance between such pairs.
pub fn estimate_nearest(solver: Arc<MultilevelSolver>, is_amplified: bool, k: usize) -> Result<(Nearest, f64)> {
    let budget = if is_amplified { &WorkBudget::FULL } else { &WorkBudget::FOR_REFINEMENT };
    let projector = Projector::new(&solver, budget)?;
    let estimator = Estimator::for_all_vertices(&projector, solver.clone(), budget)?;
    let candidates = search::find_candidates(&estimator, is_amplified, k);
    let mut lists = refine::refine_candidates(&estimator, &projector, candidates, k)?;
    let error = measure_error(&solver, |source, random| {
        let (target, distance) = lists[source][random.next_index(k)];
        let local_term = if is_amplified { solver.compute_local_resistance(source, target as usize) } else { 0.0 };
        (target as usize, distance + local_term)
    })?;

    for (neighbour, _) in lists.iter_mut().flatten() {
        *neighbour = solver.graph_vertices[*neighbour as usize];
    }
    let lists_by_vertex =
        solver.solver_indices.iter().map(|&index| std::mem::take(&mut lists[index as usize])).collect();
    Ok((lists_by_vertex, error))
}

/// Returns the root mean square of the relative error over [`CHECKED_PAIR_COUNT`] pairs. For each random source,
/// `sample_target` returns a target and the estimated resistance to it.
fn measure_error(
    solver: &MultilevelSolver,
    mut sample_target: impl FnMut(usize, &mut Random) -> (usize, f64),
) -> Result<f64> {
    let mut random = Random::new(0);
    let mut pairs = Vec::new();
    let mut estimates = Vec::new();
    for _ in 0..CHECKED_PAIR_COUNT {
        let source = random.next_index(solver.len());
        let (target, estimate) = sample_target(source, &mut random);
        pairs.push((source, target));
        estimates.push(estimate);
    }
    let block_sums = parallel::map_blocks(CHECKED_PAIR_COUNT, LANES, |block| -> Result<f64> {
        let potentials = solver.solve_dipoles(&pairs[block.clone()], CHECK_TOLERANCE)?;
        let squared_errors = block.enumerate().map(|(lane, index)| {
            let (source, target) = pairs[index];
            let resistance = (potentials[source].0[lane] - potentials[target].0[lane]) / solver.scale.max_weight;
            let error = estimates[index] / resistance - 1.0;
            error * error
        });
        Ok(squared_errors.sum())
    });
    let squared_error_sum: f64 = block_sums.into_iter().sum::<Result<_>>()?;
    Ok((squared_error_sum / CHECKED_PAIR_COUNT as f64).sqrt())
}
