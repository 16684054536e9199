//! A row-major matrix of finite numbers, with one point per row.

use crate::error::format_count;
use crate::linalg::dispatch_simd;
use crate::linalg::vectors::add_scaled;
use crate::{Error, Result, parallel};

/// The number of rows of a wide table that fit in the cache.
const ROWS_PER_CHUNK: usize = 32;

/// Points in any number of dimensions. Every value is finite.
#[derive(Debug, Clone, PartialEq)]
pub struct Points {
    values: Vec<f64>,
    dims: usize,
    is_scaled: bool,
}

/// The mean of one column, and the sum of its squared deviations from the mean.
#[derive(Clone, Copy, Default)]
struct ColumnMoments {
    mean: f64,
    squared_deviation_sum: f64,
}

impl Points {
    /// Creates points from row-major `values`, with `dims` columns.
    ///
    /// Fails if `dims` is 0 or does not divide the length of `values`, or if a value is not finite.
    pub fn new(values: Vec<f64>, dims: usize) -> Result<Self> {
        if dims == 0 || !values.len().is_multiple_of(dims) {
            return Err(Error::Data(format!(
                "The value count {} does not divide into whole rows of {} columns.",
                format_count(values.len()),
                format_count(dims)
            )));
        }
        // Unlike `all`, a fold has no early exit, so it vectorises.
        let is_finite = values.iter().fold(true, |is_finite, value| is_finite & value.is_finite());
        if !is_finite && let Some(index) = values.iter().position(|value| !value.is_finite()) {
            let row = index / dims + 1;
            let column = index % dims + 1;
            let value = values[index];
            return Err(Error::Data(format!("Row {row}, column {column} is {value}, but every value must be finite.")));
        }
        Ok(Self { values, dims, is_scaled: false })
    }

    /// Marks the columns as scaled relative to each other, so that automatic scaling does not change them.
    pub fn already_scaled(self) -> Self {
        Self { is_scaled: true, ..self }
    }

    /// Whether the columns are [already scaled](Self::already_scaled).
    pub fn is_scaled(&self) -> bool {
        self.is_scaled
    }

    /// The number of points.
    pub fn len(&self) -> usize {
        self.values.len() / self.dims
    }

    pub fn is_empty(&self) -> bool {
        self.values.is_empty()
    }

    /// The number of columns.
    pub fn dims(&self) -> usize {
        self.dims
    }

    /// All values, in row-major order.
    pub fn values(&self) -> &[f64] {
        &self.values
    }

    /// Returns the coordinates of the point at `index`.
    ///
    /// # Panics
    ///
    /// If `index` is out of range.
    #[inline]
    pub fn row(&self, index: usize) -> &[f64] {
        &self.values[index * self.dims..][..self.dims]
    }

    /// Iterates over the coordinates of each point.
    pub fn rows(&self) -> std::slice::ChunksExact<'_, f64> {
        self.values.chunks_exact(self.dims)
    }

    /// Computes the mean of each column.
    pub fn mean(&self) -> Vec<f64> {
        self.compute_moments().into_iter().map(|column| column.mean).collect()
    }

    /// Computes the standard deviation of each column.
    pub fn deviations(&self) -> Vec<f64> {
        let point_count = self.len() as f64;
        self.compute_moments().into_iter().map(|column| (column.squared_deviation_sum / point_count).sqrt()).collect()
    }

    /// Computes the moments of each chunk of rows in two passes, while it is in the cache, and combines the chunks by
    /// the formula of Chan, Golub and LeVeque.
    fn compute_moments(&self) -> Vec<ColumnMoments> {
        let mut moments = vec![ColumnMoments::default(); self.dims];
        parallel::for_each_block(&mut moments, parallel::columns_per_thread(self.dims), |first_column, moments| {
            let mut chunk_means = vec![0.0; moments.len()];
            let mut chunk_sums = vec![0.0; moments.len()];
            for (chunk_index, chunk) in self.values.chunks(ROWS_PER_CHUNK * self.dims).enumerate() {
                let rows = chunk.chunks_exact(self.dims).map(|row| &row[first_column..]);
                let row_count = rows.len() as f64;
                parallel::call_outlined(|| {
                    dispatch_simd!(_, {
                        for row in rows.clone() {
                            add_scaled(&mut chunk_means, 1.0 / row_count, row);
                        }
                        for row in rows {
                            for ((sum, value), mean) in chunk_sums.iter_mut().zip(row).zip(&chunk_means) {
                                *sum += (value - mean) * (value - mean);
                            }
                        }
                    });
                });
                let previous_row_count = (chunk_index * ROWS_PER_CHUNK) as f64;
                let fraction = row_count / (previous_row_count + row_count);
                for ((column, mean), sum) in moments.iter_mut().zip(&mut chunk_means).zip(&mut chunk_sums) {
                    let delta = std::mem::take(mean) - column.mean;
                    column.mean += fraction * delta;
                    column.squared_deviation_sum += std::mem::take(sum);
                    column.squared_deviation_sum += previous_row_count * fraction * delta * delta;
                }
            }
        });
        moments
    }
}
