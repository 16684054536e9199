//! Estimates one-to-all R_p on graphs that are too large for one solve per target.
//!
//! A sum of values times independent p-stable variates is a p-stable variate times the values' p-norm (Indyk). One
//! solve forms that sum over the edge voltages for every target at once, and the geometric mean of many gives the norm.

use std::f64::consts::{EULER_GAMMA, PI};

use super::accuracy::{Accuracy, Measured};
use super::elimination::{EliminationPlan, LaplacianFactor};
use crate::linalg::lanes::{LANES, Lanes};
use crate::random::Random;
use crate::{Error, Graph, Result, parallel};

const PROJECTION_COUNT: usize = 256;

/// Estimates R_p from `source` to every vertex of a connected graph, by one factorisation and [`PROJECTION_COUNT`]
/// solves. Fails for `p` > 2, where no stable distribution exists.
pub fn estimate_one_to_all(graph: &Graph, p: f64, source: usize) -> Result<Measured<Vec<f64>>> {
    if p > 2.0 {
        return Err(Error::Limit(format!(
            "The exponent p = {p} exceeds the maximum of 2 for R_p from one vertex to all on a graph this large."
        )));
    }
    // With `source` as the root, no potential suffers catastrophic cancellation.
    let factor = LaplacianFactor::new(graph, EliminationPlan::new(graph, source)?.into())?;
    let edge_scales: Vec<f64> = graph.edges().iter().map(|edge| libm::pow(edge.weight, 1.0 - 1.0 / p)).collect();
    let log_sum_blocks = parallel::map_blocks(PROJECTION_COUNT, LANES, |block| {
        let mut random = Random::new(block.start as u64);
        let mut currents = vec![Lanes::default(); graph.vertex_count()];
        for (edge, &scale) in graph.edges().iter().zip(&edge_scales) {
            let variates = Lanes(std::array::from_fn(|_| sample_stable(p, &mut random)));
            currents[edge.a as usize].add_scaled(scale, &variates);
            currents[edge.b as usize].add_scaled(-scale, &variates);
        }
        let sum_logs = |projections: &Lanes| projections.0.iter().map(|value| libm::log(value.abs())).sum();
        factor.solve_potentials(&currents).iter().map(sum_logs).collect::<Vec<f64>>()
    });
    // The mean and variance of log|X| for a standard p-stable X.
    let log_mean = EULER_GAMMA * (1.0 / p - 1.0);
    let log_variance = PI * PI / 12.0 * (1.0 + 2.0 / (p * p));
    let estimate_norm = |vertex: usize| {
        let log_sum: f64 = log_sum_blocks.iter().map(|block| block[vertex]).sum();
        libm::exp(log_sum / PROJECTION_COUNT as f64 - log_mean)
    };
    Ok(Measured {
        value: (0..graph.vertex_count()).map(estimate_norm).collect(),
        accuracy: Accuracy::Estimated { error: (log_variance / PROJECTION_COUNT as f64).sqrt() },
    })
}

/// Draws a symmetric p-stable variate, by the method of Chambers, Mallows and Stuck.
fn sample_stable(p: f64, random: &mut Random) -> f64 {
    let uniform = 2.0 * random.next_uniform() - 1.0;
    if p == 1.0 {
        // A Cauchy variate is tan(π/2 · `uniform`). This rational approximation has three correct digits, and is
        // several times faster.
        let square = uniform * uniform;
        return uniform * (PI / 2.0 - square * (0.2789 + 0.0186 * square)) / (1.0 - square).max(1e-16);
    }
    let angle = PI / 2.0 * uniform;
    let exponential = -libm::log(1.0 - random.next_uniform());
    libm::sin(p * angle) / libm::pow(libm::cos(angle), 1.0 / p)
        * libm::pow(libm::cos((1.0 - p) * angle) / exponential, (1.0 - p) / p)
}
