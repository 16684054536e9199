//! Classical multidimensional scaling (Torgerson, 1952), which embeds a distance matrix as points.

use nalgebra::DMatrix;

use crate::linalg::eigen::{compute_symmetric_eigenpairs, orthonormalise_vectors};
use crate::linalg::vectors::{dot, scale_vector, squared_distance};
use crate::random::Random;
use crate::{Error, Points, Result, parallel};

/// The maximum dimension of the embedding. Data of higher dimension would be reduced again before the neighbour search.
const MAX_DIMS: usize = 50;
/// The number of vectors in the subspace iteration.
const BLOCK_SIZE: usize = 64;
const ITERATION_COUNT: usize = 4;

/// Embeds `count` points from their row-major `squared_distances`, which are in units of `unit`², in O(n²) time.
///
/// The coordinates are the leading eigenvectors of B = −½·J·D²·J, where J is the centring matrix, each scaled by the
/// square root of its eigenvalue. They are exact for Euclidean distances in up to [`MAX_DIMS`] dimensions. Also returns
/// the stress: the root mean square error of the distances, relative to their root mean square.
pub fn embed_distances(squared_distances: &[f64], count: usize, unit: f64) -> Result<(Points, f64)> {
    // The vectors are centred, so the right factor J has no effect.
    let multiply_by_b = |vectors: &[Vec<f64>]| -> Vec<Vec<f64>> {
        let product_rows = parallel::map_blocks(count, 1, |rows| {
            let row = &squared_distances[rows.start * count..][..count];
            Vec::from_iter(vectors.iter().map(|vector| -0.5 * dot(row, vector)))
        });
        (0..vectors.len()).map(|index| subtract_mean(product_rows.iter().map(|row| row[index]).collect())).collect()
    };
    let mut random = Random::new(0);
    let initial_vectors = (0..BLOCK_SIZE.min(count - 1)).map(|_| (0..count).map(|_| random.next_normal()).collect());
    let mut basis = build_centred_basis(initial_vectors.collect());
    for _ in 0..ITERATION_COUNT {
        basis = build_centred_basis(multiply_by_b(&basis));
    }
    if basis.is_empty() {
        return Err(Error::Data("All the distances in the matrix are 0.".into()));
    }

    // Rayleigh–Ritz: the eigenpairs of B within the subspace.
    let products = multiply_by_b(&basis);
    let projection = DMatrix::from_fn(basis.len(), basis.len(), |i, j| dot(&basis[i], &products[j]));
    let mut eigenpairs = compute_symmetric_eigenpairs(projection)?;
    eigenpairs.reverse();
    // A negative eigenvalue comes from rounding or from non-Euclidean distances, so its size estimates the noise.
    let max_eigenvalue = eigenpairs[0].0;
    let min_eigenvalue = eigenpairs[eigenpairs.len() - 1].0;
    let noise_threshold = (-2.0 * min_eigenvalue).min(1e-3 * max_eigenvalue).max(1e-12 * max_eigenvalue);
    eigenpairs.retain(|(eigenvalue, _)| *eigenvalue > noise_threshold);
    eigenpairs.truncate(MAX_DIMS);

    let dims = eigenpairs.len();
    let mut coordinates = Vec::with_capacity(count * dims);
    for row in 0..count {
        for (eigenvalue, coefficients) in &eigenpairs {
            let terms = basis.iter().zip(coefficients).map(|(vector, coefficient)| vector[row] * coefficient);
            coordinates.push(eigenvalue.sqrt() * terms.sum::<f64>());
        }
    }
    let stress = compute_stress(squared_distances, &coordinates, count, dims);
    scale_vector(&mut coordinates, unit);
    Ok((Points::new(coordinates, dims)?.already_scaled(), stress))
}

fn compute_stress(squared_distances: &[f64], coordinates: &[f64], count: usize, dims: usize) -> f64 {
    let get_point = |row: usize| &coordinates[row * dims..][..dims];
    let mut squared_error = 0.0;
    for (index, expected) in squared_distances.iter().enumerate() {
        let residual = squared_distance(get_point(index / count), get_point(index % count)).sqrt() - expected.sqrt();
        squared_error += residual * residual;
    }
    (squared_error / squared_distances.iter().sum::<f64>()).sqrt()
}

fn subtract_mean(mut vector: Vec<f64>) -> Vec<f64> {
    let mean = vector.iter().sum::<f64>() / vector.len() as f64;
    for value in &mut vector {
        *value -= mean;
    }
    vector
}

/// Returns an orthonormal basis of the centred `vectors`. The second pass removes the rounding error of the first.
fn build_centred_basis(mut vectors: Vec<Vec<f64>>) -> Vec<Vec<f64>> {
    for _ in 0..2 {
        vectors = vectors.into_iter().map(subtract_mean).collect();
        orthonormalise_vectors(&mut vectors);
        vectors.retain(|vector| vector.iter().any(|&value| value != 0.0));
    }
    vectors
}

#[cfg(test)]
mod tests {
    use super::*;

    fn compute_squared_distances(points: &Points) -> Vec<f64> {
        points.rows().flat_map(|x| points.rows().map(move |y| squared_distance(x, y))).collect()
    }

    #[test]
    fn euclidean_distances_are_preserved() {
        for (count, dims) in [(3, 2), (20, 1), (150, 7), (120, 40)] {
            let mut random = Random::new(count as u64);
            let points = Points::new((0..count * dims).map(|_| random.next_normal()).collect(), dims).unwrap();
            let expected = compute_squared_distances(&points);
            let (embedding, stress) = embed_distances(&expected, count, 1.0).unwrap();
            assert!(embedding.dims() == dims && stress < 1e-9, "{} dimensions, stress {stress}", embedding.dims());
            let actual = compute_squared_distances(&embedding);
            assert!(actual.iter().zip(expected).all(|(actual, expected)| (actual - expected).abs() < 1e-8));
        }
    }
}
