//! Eigenpairs and orthonormal bases of small dense matrices.

use nalgebra::DMatrix;

use super::simd::dispatch_simd;
use super::vectors::{add_scaled, dot, scale_vector};
use crate::sorting::sorted_by;
use crate::{Error, Result};

/// Computes the eigenvalues of a symmetric `matrix` in ascending order, each with its eigenvector. Only the lower
/// triangle is read.
pub fn compute_symmetric_eigenpairs(matrix: DMatrix<f64>) -> Result<Vec<(f64, Vec<f64>)>> {
    let max_iterations = 100 * matrix.nrows();
    let error = Error::NotConverged { solver: "eigensolver", residual: f64::INFINITY };
    let eigen = matrix.try_symmetric_eigen(f64::EPSILON, max_iterations).ok_or(error)?;
    let vectors = eigen.eigenvectors.column_iter().map(|vector| vector.iter().copied().collect());
    Ok(sorted_by(eigen.eigenvalues.iter().copied().zip(vectors), |&(value, _)| value))
}

/// Orthonormalises `vectors` by modified Gram–Schmidt. A linearly dependent vector becomes zero, whereas nalgebra's QR
/// would replace it by an arbitrary direction.
pub fn orthonormalise_vectors(vectors: &mut [Vec<f64>]) {
    dispatch_simd!(_, {
        for index in 0..vectors.len() {
            let (basis, remaining) = vectors.split_at_mut(index);
            let vector = &mut remaining[0];
            let initial_squared_norm = dot(vector, vector);
            for basis_vector in basis {
                let coefficient = dot(vector, basis_vector);
                add_scaled(vector, -coefficient, basis_vector);
            }
            let squared_norm = dot(vector, vector);
            let is_independent = squared_norm > 1e-20 * initial_squared_norm;
            scale_vector(vector, if is_independent { 1.0 / squared_norm.sqrt() } else { 0.0 });
        }
    });
}
