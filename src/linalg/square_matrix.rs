//! Dense square matrices and their blocked Cholesky factorisation.
//!
//! nalgebra's is not blocked, and its product rounds differently from one machine to the next.

use super::product::{add_product, add_rows};
use super::simd::dispatch_simd;
use super::vectors::{add_scaled, dot, scale_vector};

/// The number of rows of a Cholesky factor that are computed together.
const PANEL_ROWS: usize = 32;

/// A row-major square matrix, padded with at least one zero row and column to a multiple of four.
#[derive(Debug, Clone)]
pub struct SquareMatrix {
    size: usize,
    stride: usize,
    values: Vec<f64>,
}

impl std::ops::Index<usize> for SquareMatrix {
    type Output = [f64];

    #[inline]
    fn index(&self, row: usize) -> &[f64] {
        &self.values[row * self.stride..][..self.stride]
    }
}

impl std::ops::IndexMut<usize> for SquareMatrix {
    #[inline]
    fn index_mut(&mut self, row: usize) -> &mut [f64] {
        &mut self.values[row * self.stride..][..self.stride]
    }
}

impl SquareMatrix {
    pub fn zeros(size: usize) -> Self {
        let stride = (size + 1).next_multiple_of(4);
        Self { size, stride, values: vec![0.0; stride * stride] }
    }

    /// Returns `self·self_factor + other·other_factor`.
    pub fn linear_combination(&self, self_factor: f64, other: &Self, other_factor: f64) -> Self {
        let values = self.values.iter().zip(&other.values).map(|(x, y)| x * self_factor + y * other_factor).collect();
        Self { values, ..*self }
    }

    /// Returns the Frobenius inner product.
    pub fn inner_product(&self, other: &Self) -> f64 {
        dot(&self.values, &other.values)
    }

    /// Returns the mean of the matrix and its transpose.
    pub fn into_symmetric(mut self) -> Self {
        for i in 0..self.size {
            for j in 0..i {
                let mean = (self[i][j] + self[j][i]) / 2.0;
                self[i][j] = mean;
                self[j][i] = mean;
            }
        }
        self
    }

    /// Returns the matrix product `self·other`.
    pub fn multiply_by(&self, other: &Self) -> Self {
        let mut product = Self::zeros(self.size);
        let mut output: Vec<_> = product.values.chunks_exact_mut(self.stride).collect();
        let left: Vec<_> = self.values.chunks_exact(self.stride).collect();
        let right: Vec<_> = other.values.chunks_exact(self.stride).collect();
        add_product(&mut output, &left, &right[..self.size]);
        product
    }

    /// Returns the Cholesky factor, or `None` unless the matrix is positive definite. Only the upper triangle is read.
    pub fn into_cholesky(mut self) -> Option<Cholesky> {
        for row_start in (0..self.size).step_by(PANEL_ROWS) {
            self.factor_panel(row_start)?;
        }
        Some(Cholesky(self))
    }

    /// Computes the panel of the factor that starts at `row_start`. One matrix product subtracts the contribution of
    /// all earlier panels, and the panel's rows are then factored one by one.
    fn factor_panel(&mut self, row_start: usize) -> Option<()> {
        let row_count = PANEL_ROWS.min(self.size - row_start);
        let (upper, lower) = self.values.split_at_mut(row_start * self.stride);
        let upper_rows: Vec<_> = upper.chunks_exact(self.stride).map(|row| &row[row_start..]).collect();
        let mut panel: Vec<_> =
            lower.chunks_exact_mut(self.stride).take(row_count).map(|row| &mut row[row_start..]).collect();
        let negate_column =
            |rows: &[&[f64]], column: usize| -> Vec<f64> { rows.iter().map(|row| -row[column]).collect() };
        let factors: Vec<_> = (0..row_count).map(|column| negate_column(&upper_rows, column)).collect();
        add_product(&mut panel, &factors.iter().map(Vec::as_slice).collect::<Vec<_>>(), &upper_rows);
        for pivot in 0..row_count {
            let (factored, remaining) = panel.split_at_mut(pivot);
            let factored: Vec<_> = factored.iter().map(|row| &row[pivot..]).collect();
            let row = &mut remaining[0][pivot..];
            add_rows(row, &negate_column(&factored, 0), &factored);
            if !(row[0] > 0.0 && row[0].is_finite()) {
                return None;
            }
            scale_vector(row, 1.0 / row[0].sqrt());
        }
        Some(())
    }

    #[expect(clippy::wrong_self_convention, reason = "it factors the matrix in place")]
    pub fn is_positive_definite(self) -> bool {
        self.into_cholesky().is_some()
    }
}

/// The upper triangular factor U of a positive definite matrix A = Uᵀ·U.
pub struct Cholesky(SquareMatrix);

impl Cholesky {
    /// Overwrites `rhs` with A⁻¹·`rhs`.
    pub fn solve_in_place(&self, rhs: &mut [f64]) {
        dispatch_simd!(_, { self.substitute_in_place(&mut rhs[..self.0.size]) });
    }

    /// Runs forward substitution and then back substitution on `x`.
    #[inline(always)]
    fn substitute_in_place(&self, x: &mut [f64]) {
        let factor = &self.0;
        let size = x.len();
        for i in 0..size {
            x[i] /= factor[i][i];
            let solved_entry = x[i];
            add_scaled(&mut x[i + 1..], -solved_entry, &factor[i][i + 1..size]);
        }
        for i in (0..size).rev() {
            x[i] = (x[i] - dot(&factor[i][i + 1..size], &x[i + 1..])) / factor[i][i];
        }
    }

    /// Returns log det A.
    pub fn log_det(&self) -> f64 {
        (0..self.0.size).map(|row| 2.0 * libm::log(self.0[row][row])).sum()
    }

    /// Returns A⁻¹.
    pub fn compute_inverse(&self) -> SquareMatrix {
        let mut inverse = SquareMatrix::zeros(self.0.size);
        for row in 0..inverse.size {
            inverse[row][row] = 1.0;
            self.solve_in_place(&mut inverse[row]);
        }
        inverse.into_symmetric()
    }
}
