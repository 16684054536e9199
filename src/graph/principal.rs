//! Principal components by randomised subspace iteration (Halko, Martinsson and Tropp) on a sample, in integer
//! arithmetic.
//!
//! The leading components are accurate to about four digits. Where the spectrum is flat, the trailing ones are only
//! directions of nearly the same variance, which suffices for a neighbour search.

use nalgebra::DMatrix;

use super::quantised::{BoundingBall, MAX_NORM, PANEL_SIZE, Panels, QuantisedRows, sample_evenly};
use crate::linalg::dispatch_simd;
use crate::linalg::eigen::{compute_symmetric_eigenpairs, orthonormalise_vectors};
use crate::linalg::vectors::{add_scaled, dot, squared_distance};
use crate::random::Random;
use crate::sorting::sort_descending;
use crate::{Points, Result, parallel};

const MIN_SAMPLE_SIZE: usize = 3000;
/// The minimum number of directions beyond the requested ones, which makes those converge.
const MIN_OVERSAMPLING: usize = 10;
const POWER_ITERATIONS: usize = 2;
/// The maximum norm of a quantised direction, so that each of its coordinates fits an `i16`.
const MAX_DIRECTION_NORM: f64 = 32_000.0;

/// The leading principal axes of a set of points.
pub(crate) struct PrincipalAxes {
    ball: BoundingBall,
    axes: ScaledVectors,
    /// The variance along each axis, as a fraction of the total.
    pub variance_fractions: Vec<f64>,
    /// The largest variance fraction of noise of the same shape: the edge of the Marchenko–Pastur law.
    pub noise_fraction: f64,
    /// In squared quantisation steps of `ball`.
    total_variance: f64,
}

impl std::fmt::Debug for PrincipalAxes {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{} principal axes", self.variance_fractions.len())
    }
}

impl PrincipalAxes {
    /// Fits the first `axis_count` axes. `points` must not be empty, and must have at least `axis_count` columns.
    pub fn fit(points: &Points, axis_count: usize) -> Result<Self> {
        let sample = sample_evenly(points, MIN_SAMPLE_SIZE.max(4 * axis_count));
        let ball = BoundingBall::from_sample(points, &sample);
        let rows = ball.quantise_rows(points, &sample);
        let columns = rows.to_transposed(points.dims());
        let squared_norms = columns.compute_squared_norms();
        let total_variance = (squared_norms.iter().sum::<i64>() as f64 / rows.len() as f64).max(1.0);
        let varying_dims = squared_norms.iter().filter(|&&squared_norm| squared_norm > 0).count().max(1) as f64;
        let noise_deviation = 1.0 / varying_dims.sqrt() + 1.0 / (rows.len() as f64).sqrt();
        let (axes, variances) = compute_principal_axes(&rows, &columns, axis_count)?;
        // A variance below one squared step is quantisation error, which whitening must not amplify.
        let to_fraction = |variance: f64| if variance < 1.0 { 0.0 } else { variance / total_variance };
        Ok(Self {
            ball,
            axes: ScaledVectors::new(&axes, MAX_DIRECTION_NORM),
            variance_fractions: variances.into_iter().map(to_fraction).collect(),
            noise_fraction: noise_deviation * noise_deviation,
            total_variance,
        })
    }

    /// The square root of the total variance, in the units of the points.
    pub fn total_deviation(&self) -> f64 {
        self.total_variance.sqrt() / self.ball.steps_per_unit()
    }

    /// Returns the row-major coordinates of `points` on the axes, with each axis multiplied by its entry in `weights`.
    ///
    /// Each row has one more value, its distance from the span of the axes.
    pub fn project_points(&self, points: &Points, weights: &[f64]) -> Vec<f64> {
        let axis_count = weights.len();
        let stride = axis_count + 1;
        let centre = &self.ball.centre;
        let panels = &self.axes.panels;
        let mut projected = vec![0.0; points.len() * stride];
        parallel::for_each_block(&mut projected, 64 * stride, |offset, block| {
            // Each row is quantised with its own step size, so that an outlier does not reduce the others' precision.
            let mut step_sizes = vec![0.0; block.len() / stride];
            let mut rows = QuantisedRows::zeros(step_sizes.len(), points.dims());
            dispatch_simd!(_, {
                for (index, step_size) in step_sizes.iter_mut().enumerate() {
                    let point = points.row(offset / stride + index);
                    *step_size = squared_distance(point, centre).sqrt().max(1e-150) / MAX_NORM;
                    rows.set_row(index, point, centre, 1.0 / *step_size);
                }
            });
            let products = panels.compute_products(&rows, 0..step_sizes.len(), panels.panel_range());
            let product_rows = products.chunks_exact(axis_count.next_multiple_of(PANEL_SIZE));
            for ((row, products), step_size) in block.chunks_exact_mut(stride).zip(product_rows).zip(step_sizes) {
                let mut squared_residual = MAX_NORM * MAX_NORM;
                for (axis, weight) in weights.iter().enumerate() {
                    let coordinate = f64::from(products[axis]) * self.axes.step_sizes[axis];
                    squared_residual -= coordinate * coordinate;
                    row[axis] = coordinate * weight * step_size;
                }
                row[axis_count] = squared_residual.max(0.0).sqrt() * step_size;
            }
        });
        projected
    }
}

/// Computes the first `axis_count` axes of the centred `rows`, and the variance along each. `columns` is the transpose.
fn compute_principal_axes(
    rows: &QuantisedRows,
    columns: &QuantisedRows,
    axis_count: usize,
) -> Result<(Vec<Vec<f64>>, Vec<f64>)> {
    let dims = columns.len();
    let basis_size = (axis_count + MIN_OVERSAMPLING).next_multiple_of(PANEL_SIZE).min(dims);
    let basis = find_dominant_subspace(rows, columns, basis_size);

    // Rayleigh–Ritz gives the best axes within the subspace.
    let scores = ScaledVectors::new(&basis, MAX_DIRECTION_NORM).multiply_rows(rows);
    let mut covariance = DMatrix::zeros(basis_size, basis_size);
    dispatch_simd!(_, {
        for i in 0..basis_size {
            for j in 0..=i {
                covariance[(i, j)] = dot(&scores[i], &scores[j]) / rows.len() as f64;
            }
        }
    });
    let mut eigenpairs = compute_symmetric_eigenpairs(covariance)?;
    sort_descending(&mut eigenpairs, |&(variance, _)| variance);
    let mut axes = vec![vec![0.0; dims]; axis_count];
    dispatch_simd!(_, {
        for (axis, (_, coefficients)) in axes.iter_mut().zip(&eigenpairs) {
            for (&coefficient, direction) in coefficients.iter().zip(&basis) {
                add_scaled(axis, coefficient, direction);
            }
        }
    });
    let variances = eigenpairs[..axis_count].iter().map(|&(variance, _)| variance).collect();
    Ok((axes, variances))
}

/// Finds `basis_size` orthonormal vectors that approximately span the directions of largest variance.
fn find_dominant_subspace(rows: &QuantisedRows, columns: &QuantisedRows, basis_size: usize) -> Vec<Vec<f64>> {
    let dims = columns.len();
    if basis_size == dims {
        return (0..dims).map(|i| (0..dims).map(|j| f64::from(i == j)).collect()).collect();
    }
    // By Cauchy–Schwarz, the product of a column and a vector of norm `max_score_norm` fits an `i32`.
    let max_column_norm = (columns.compute_squared_norms().into_iter().max().unwrap_or(0) as f64).sqrt();
    let max_score_norm = MAX_DIRECTION_NORM.min(1.9e9 / max_column_norm);

    // Random combinations of the rows give the same directions for any order of the columns.
    let mut random = Random::new(0);
    let coefficients: Vec<Vec<f64>> =
        (0..basis_size).map(|_| (0..rows.len()).map(|_| random.next_uniform() - 0.5).collect()).collect();
    let mut basis = ScaledVectors::new(&coefficients, max_score_norm).multiply_rows(columns);
    orthonormalise_vectors(&mut basis);
    for _ in 0..POWER_ITERATIONS {
        let scores = ScaledVectors::new(&basis, MAX_DIRECTION_NORM).multiply_rows(rows);
        basis = ScaledVectors::new(&scores, max_score_norm).multiply_rows(columns);
        orthonormalise_vectors(&mut basis);
    }
    basis
}

/// Quantised vectors, each with its own step size.
struct ScaledVectors {
    panels: Panels,
    step_sizes: Vec<f64>,
}

impl ScaledVectors {
    /// Scales each of `vectors` to `quantised_norm`, and rounds it.
    fn new(vectors: &[Vec<f64>], quantised_norm: f64) -> Self {
        let origin = vec![0.0; vectors[0].len()];
        let mut rows = QuantisedRows::zeros(vectors.len(), origin.len());
        let mut step_sizes = Vec::new();
        dispatch_simd!(_, {
            for (index, vector) in vectors.iter().enumerate() {
                let step_size = dot(vector, vector).sqrt().max(1e-150) / quantised_norm;
                rows.set_row(index, vector, &origin, 1.0 / step_size);
                step_sizes.push(step_size);
            }
        });
        Self { panels: Panels::from_rows(&rows), step_sizes }
    }

    /// Returns, for each vector, its dot products with all `rows`.
    fn multiply_rows(&self, rows: &QuantisedRows) -> Vec<Vec<f64>> {
        let panels = &self.panels;
        let multiply_block = |block| panels.compute_products(rows, block, panels.panel_range());
        let products = parallel::map_blocks(rows.len(), 256, multiply_block).concat();
        let stride = panels.panel_range().len() * PANEL_SIZE;
        let extract_column = |(column, step_size): (usize, &f64)| {
            products.chunks_exact(stride).map(|row| f64::from(row[column]) * step_size).collect()
        };
        self.step_sizes.iter().enumerate().map(extract_column).collect()
    }
}
