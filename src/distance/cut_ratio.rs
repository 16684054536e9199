//! Eq. 1's C: the maximum factor by which a cut's weight, relative to the volume, grows from one graph to another.

use nalgebra::DMatrix;
use serde::Serialize;

use super::bounds::SweepCuts;
use super::iterative::compute_outflows;
use super::network::Network;
use crate::error::format_count;
use crate::linalg::eigen::compute_symmetric_eigenpairs;
use crate::linalg::vectors::{add_scaled, scale_vector};
use crate::random::Random;
use crate::{Error, Graph, Result};

/// The relative residual at which Lanczos's method stops.
const TOLERANCE: f64 = 1e-4;
const MAX_ITERATIONS: usize = 200;

/// Bounds on C, which is intractable to compute. Both are infinite if a new edge joins two components.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct CutRatio {
    /// The largest ratio among the cuts that were evaluated.
    pub lower: f64,
    /// The largest generalised eigenvalue of the two volume-normalised Laplacians, plus its residual.
    pub upper: f64,
}

/// Bounds C for two graphs on the same vertices: from above by Lanczos's method, and from below by the best sweep cut
/// along its eigenvector or single-vertex cut. Fails if `before` is too large to factorise.
pub fn cut_ratio(before: &Graph, after: &Graph) -> Result<CutRatio> {
    if before.vertex_count() != after.vertex_count() {
        return Err(Error::Data(format!(
            "The cut ratio needs two graphs with the same vertices, but the vertex count is {} before and {} after.",
            format_count(before.vertex_count()),
            format_count(after.vertex_count())
        )));
    }
    let component_labels = before.components().of;
    if after.edges().iter().any(|edge| component_labels[edge.a as usize] != component_labels[edge.b as usize]) {
        return Ok(CutRatio { lower: f64::INFINITY, upper: f64::INFINITY });
    }
    if after.edges().is_empty() {
        return Ok(CutRatio { lower: 0.0, upper: 0.0 });
    }
    let volume_ratio = before.volume() / after.volume();
    let (upper, eigenvector) = find_largest_eigenpair(before, after, volume_ratio)?;
    let sweep = SweepCuts::new(&eigenvector);
    let sweep_cuts = sweep.compute_weights(after).into_iter().zip(sweep.compute_weights(before));
    let vertex_cuts = after.degrees().into_iter().zip(before.degrees());
    // A cut that is empty in both graphs gives NaN, which `f64::max` ignores.
    let ratios = sweep_cuts.chain(vertex_cuts).map(|(cut_after, cut_before)| cut_after * volume_ratio / cut_before);
    let lower = ratios.fold(0.0, f64::max);
    Ok(CutRatio { lower, upper: upper.max(lower) })
}

/// Runs Lanczos's method on `volume_ratio`·L_before⁺·L_after, which is symmetric in the inner product of L_before.
/// The returned eigenvalue includes its residual.
fn find_largest_eigenpair(before: &Graph, after: &Graph, volume_ratio: f64) -> Result<(f64, Vec<f64>)> {
    let network = Network::new(before);
    let mut next_vector = network.solve_potentials(&sample_start_currents(before))?;
    // The Lanczos vectors, and the tridiagonal matrix of the operator in their basis.
    let mut basis = Vec::<Vec<f64>>::new();
    let mut diagonal = Vec::new();
    let mut subdiagonal = Vec::new();
    let mut norm = compute_energy(before, &next_vector).sqrt();
    let mut residual = f64::INFINITY;
    for iteration in 0..MAX_ITERATIONS {
        scale_vector(&mut next_vector, 1.0 / norm);
        let mut currents = compute_outflows(after, &next_vector);
        scale_vector(&mut currents, volume_ratio);
        diagonal.push(compute_energy(after, &next_vector) * volume_ratio);
        basis.push(next_vector);

        next_vector = network.solve_potentials(&currents)?;
        add_scaled(&mut next_vector, -diagonal[iteration], &basis[iteration]);
        if iteration > 0 {
            add_scaled(&mut next_vector, -norm, &basis[iteration - 1]);
        }
        norm = compute_energy(before, &next_vector).sqrt();
        subdiagonal.push(norm);

        let tridiagonal = DMatrix::from_fn(iteration + 1, iteration + 1, |row, column| {
            if row == column { diagonal[row] } else { f64::from(row == column + 1) * subdiagonal[column] }
        });
        // The largest Ritz pair is the last.
        let (ritz_value, coefficients) = compute_symmetric_eigenpairs(tridiagonal)?.swap_remove(iteration);
        residual = norm * coefficients[iteration].abs() / ritz_value;
        if residual <= TOLERANCE {
            let mut ritz_vector = vec![0.0; next_vector.len()];
            for (basis_vector, coefficient) in basis.iter().zip(coefficients) {
                add_scaled(&mut ritz_vector, coefficient, basis_vector);
            }
            return Ok((ritz_value * (1.0 + residual), ritz_vector));
        }
    }
    Err(Error::NotConverged { solver: "Lanczos iteration for the cut ratio", residual })
}

/// Draws a random current of order √w on each edge, which gives every direction the same expected energy.
fn sample_start_currents(graph: &Graph) -> Vec<f64> {
    let mut random = Random::new(0);
    let mut currents = vec![0.0; graph.vertex_count()];
    for edge in graph.edges() {
        let current = edge.weight.sqrt() * (random.next_uniform() - 0.5);
        currents[edge.a as usize] += current;
        currents[edge.b as usize] -= current;
    }
    currents
}

/// Computes the Dirichlet energy xᵀ·L·x of `potentials`.
fn compute_energy(graph: &Graph, potentials: &[f64]) -> f64 {
    let energies = graph.edges().iter().map(|edge| {
        let voltage = potentials[edge.a as usize] - potentials[edge.b as usize];
        edge.weight * voltage * voltage
    });
    energies.sum()
}
