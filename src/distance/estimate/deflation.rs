//! Deflation: the graph's slow modes (its lowest eigenvectors) account for most of a distant pair's resistance, so
//! their contribution is computed exactly and not by random projection.
//!
//! For any vectors V with VᵀLV = I, L⁺ = VVᵀ + the covariance of random potentials with their component along V
//! removed. V gives exact coordinates, and only the remainder is projected, as in Hutch++ (Meyer, Musco, Musco and
//! Woodruff). So V need only approximate the lowest eigenvectors, and a few inexact inverse iterations suffice.

use super::budget::WorkBudget;
use crate::distance::multilevel::MultilevelSolver;
use crate::linalg::eigen::compute_symmetric_eigenpairs;
use crate::linalg::lanes::{LANES, Lanes, VectorBlock};
use crate::linalg::subspace::{combine_blocks, orthonormalise_block, project_operator, subtract_projection};
use crate::random::Random;
use crate::{Result, parallel};

/// A direction with a smaller eigenvalue in the normalised Gram matrix is mostly rounding error, and is dropped.
const MIN_GRAM_EIGENVALUE: f64 = 1e-6;

/// Computes the blocks of V for `count` modes. If the graph has fewer modes, some vectors are zero.
pub fn compute_slow_modes(solver: &MultilevelSolver, count: usize, budget: &WorkBudget) -> Result<Vec<VectorBlock>> {
    let sqrt_degrees: Vec<f64> = solver.degrees.iter().map(|degree| degree.sqrt()).collect();
    let scale_by_sqrt_degrees = |mut block: VectorBlock| {
        for (lanes, &sqrt_degree) in block.iter_mut().zip(&sqrt_degrees) {
            *lanes = lanes.scaled_by(sqrt_degree);
        }
        block
    };
    let to_currents = |block: VectorBlock| {
        let mut currents = scale_by_sqrt_degrees(block);
        solver.centre_currents(&mut currents);
        currents
    };
    let norm = solver.degrees.iter().sum::<f64>().sqrt();
    let trivial_vector: Vec<f64> = sqrt_degrees.iter().map(|sqrt_degree| sqrt_degree / norm).collect();

    // Subspace iteration on the normalised Laplacian, with the preconditioner as an approximate inverse.
    let mut random = Random::new(0);
    let mut basis: Vec<VectorBlock> = (0..count / LANES).map(|_| sample_block(solver.len(), &mut random)).collect();
    for _ in 0..budget.subspace_iteration_count {
        for block in std::mem::take(&mut basis) {
            let next_block = scale_by_sqrt_degrees(solver.apply_preconditioner(&to_currents(block)));
            basis.push(orthonormalise_block(next_block, &basis, &trivial_vector, &mut random));
        }
    }

    // The last inverse iteration is accurate. Each block is replaced by its solution, which lowers the peak memory.
    let solve_block = |block: VectorBlock| -> Result<VectorBlock> {
        Ok(solver.solve_potentials(to_currents(block), 10.0 * budget.tolerance)?.potentials)
    };
    let mut results: Vec<Result<VectorBlock>> = basis.into_iter().map(Ok).collect();
    parallel::for_each_block(&mut results, 1, |_, slot| {
        let block = std::mem::replace(&mut slot[0], Ok(Vec::new()));
        slot[0] = block.and_then(solve_block);
    });
    let modes = results.into_iter().collect::<Result<Vec<_>>>()?;
    orthonormalise_by_energy(solver, &modes)
}

/// Draws a block of `length` rows, uniform between −0.5 and 0.5.
fn sample_block(length: usize, random: &mut Random) -> VectorBlock {
    (0..length).map(|_| Lanes(std::array::from_fn(|_| random.next_uniform() - 0.5))).collect()
}

/// Returns linear combinations V of `modes` with VᵀLV = I, from the eigenvectors of their Gram matrix.
fn orthonormalise_by_energy(solver: &MultilevelSolver, modes: &[VectorBlock]) -> Result<Vec<VectorBlock>> {
    let currents: Vec<_> = modes.iter().map(|block| solver.compute_currents(block)).collect();
    let mut gram = project_operator(modes, &currents);
    // Freeing `currents` before the result is allocated lowers the peak memory.
    drop(currents);
    let scales: Vec<f64> =
        gram.diagonal().iter().map(|&energy| if energy > 0.0 { 1.0 / energy.sqrt() } else { 0.0 }).collect();
    for row in 0..scales.len() {
        for column in 0..=row {
            gram[(row, column)] *= scales[row] * scales[column];
        }
    }
    let mut eigenpairs = compute_symmetric_eigenpairs(gram)?;
    for (eigenvalue, eigenvector) in &mut eigenpairs {
        let factor = if *eigenvalue > MIN_GRAM_EIGENVALUE { 1.0 / eigenvalue.sqrt() } else { 0.0 };
        for (entry, scale) in eigenvector.iter_mut().zip(&scales) {
            *entry *= factor * scale;
        }
    }
    Ok(eigenpairs.chunks(LANES).map(|chunk| combine_blocks(modes, chunk)).collect())
}

/// Subtracts L·V·Vᵀ·`currents` from `currents`, so that their potentials have no component along `modes`.
pub fn deflate_currents(solver: &MultilevelSolver, modes: &[VectorBlock], currents: &mut VectorBlock) {
    let mut negated_projection = vec![Lanes::default(); currents.len()];
    for block in modes {
        subtract_projection(&mut negated_projection, block, currents);
    }
    for (current, correction) in currents.iter_mut().zip(solver.compute_currents(&negated_projection)) {
        current.add_scaled(1.0, &correction);
    }
}
