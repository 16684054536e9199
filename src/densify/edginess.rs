//! Edginess: the value that each oracle edge gets from the seeds (Eqs. 25, 26 and 29).

use super::Oracle;
use super::absorption::compute_max_probabilities;
use super::line_graph::{LineGraphSystem, TOLERANCE};
use crate::linalg::vectors::{fast_max, fast_min, value_or_zero};
use crate::parameters::{Edginess, Walks};
use crate::{Parameters, Progress, Result, parallel};

/// The solver's relative residual after long walks, whose sketched strengths are no more accurate than this.
const SKETCH_TOLERANCE: f64 = 1e-4;

/// Receives the values of all oracle edges at one iterate.
type IterateCallback<'a> = &'a mut dyn FnMut(Vec<f64>);

/// Returns the edginess of each edge of `oracle`, and the solver's residual.
pub(super) fn solve_edginess(oracle: &Oracle, parameters: &Parameters, progress: Progress) -> Result<(Vec<f64>, f64)> {
    let edges = oracle.graph.edges();
    let build_system = || LineGraphSystem::new(oracle, parameters.line_graph);
    let get_strength = |index: usize| edges[index].weight;
    let (mut values, residual) = match parameters.edginess {
        Edginess::Off => (edges.iter().map(|edge| edge.weight).collect(), 0.0),
        Edginess::Harmonic => return solve_harmonic(&build_system(), parameters, None),
        Edginess::Probability => compute_max_probabilities(&build_system(), |_| 1.0, progress)?,
        Edginess::ScaledProbability => compute_max_probabilities(&build_system(), get_strength, progress)?,
    };
    for seed in oracle.seed_indices() {
        values[seed] = get_boundary_value(oracle, seed, parameters);
    }
    Ok((values, residual))
}

/// Solves Eq. 25, in which each interior edge is the weighted mean of its neighbours in the line graph. Returns the
/// values and the solver's residual.
///
/// `on_iterate` is called with the initial values and after every iteration.
pub(super) fn solve_harmonic(
    system: &LineGraphSystem,
    parameters: &Parameters,
    mut on_iterate: Option<IterateCallback>,
) -> Result<(Vec<f64>, f64)> {
    let oracle = system.oracle;
    let seeds = Vec::from_iter(oracle.seed_indices());
    let boundary_value = |seed: usize| get_boundary_value(oracle, seed, parameters);
    let mut sources = vec![0.0; system.potential_count()];
    for &seed in &seeds {
        let (a, b) = oracle.graph.edges()[seed].ends();
        let source = system.column_scale(seed) * boundary_value(seed);
        sources[a] += source;
        sources[b] += source;
    }

    let compute_values = |potentials: &[f64], min_value: f64| -> Vec<f64> {
        let mut values = parallel::map_indexed(&system.coefficients, |index, &coefficient| {
            let value = coefficient * system.sum_over_endpoints(index, potentials);
            value_or_zero(coefficient > 0.0, fast_min(fast_max(value, min_value), 1.0))
        });
        for &seed in &seeds {
            values[seed] = boundary_value(seed);
        }
        values
    };
    let mut report_iterate = |potentials: &[f64]| {
        if let Some(on_iterate) = &mut on_iterate {
            on_iterate(compute_values(potentials, 0.0));
        }
    };
    report_iterate(&vec![0.0; system.potential_count()]);
    let tolerance = if parameters.walks == Walks::Long { SKETCH_TOLERANCE } else { TOLERANCE };
    let (potentials, residual) = system.solve_potentials(&sources, tolerance, report_iterate)?;
    // By the maximum principle every value lies in the seeds' range. Clamping keeps rounding errors from leaving it.
    let min_seed_value = seeds.iter().map(|&seed| boundary_value(seed)).fold(1.0, f64::min);
    Ok((compute_values(&potentials, min_seed_value), residual))
}

/// Returns the fixed value of the oracle edge with index `seed`.
fn get_boundary_value(oracle: &Oracle, seed: usize, parameters: &Parameters) -> f64 {
    if parameters.unit_seeds { 1.0 } else { oracle.graph.edges()[seed].weight }
}
