//! Weights tables of counts, such as words in documents or reads in cells, by TF-IDF with a logarithmic term frequency.

use super::sample::{Sample, SortedColumn};
use crate::Points;
use crate::graph::quantised::OUTLIER_DISTANCE_RATIO;

/// With fewer columns, a row's total is likely to be a measurement in itself. A judgement, not fitted.
const MIN_COLUMNS: usize = 20;

#[derive(Debug, Clone)]
pub struct CountWeights {
    /// The median row total, to which every row is scaled, and each column's inverse document frequency. `None` if the
    /// values are not integers, and have therefore been weighted already.
    weights: Option<(f64, Vec<f64>)>,
}

impl CountWeights {
    /// Returns `None` unless `points` are non-negative, and either nine tenths zeros or heavy-tailed integers.
    pub fn fit(points: &Points, sample: &Sample) -> Option<Self> {
        let cells = sample.columns.iter().flat_map(SortedColumn::values).copied();
        if points.dims() < MIN_COLUMNS || cells.clone().any(|value| value < 0.0) {
            return None;
        }
        let positive_count = cells.clone().filter(|&value| value > 0.0).count();
        let is_sparse = 10 * positive_count <= sample.row_indices.len() * points.dims();
        let is_integral = cells.clone().all(|value| value.fract() == 0.0);
        if positive_count == 0 || !(is_sparse || is_integral && is_heavy_tailed(sample)) {
            return None;
        }
        Some(Self { weights: is_integral.then(|| compute_weights(points)) })
    }

    pub fn describe_weights(&self) -> &'static str {
        match self.weights {
            Some(_) => "The columns seem to be counts, so they were weighted by TF-IDF.",
            None => "The columns are sparse weights, so they were not rescaled.",
        }
    }

    pub fn transform_row(&self, row: &mut [f64]) {
        let Some((median_total, inverse_frequencies)) = &self.weights else { return };
        let total: f64 = row.iter().map(|value| value.abs()).sum();
        for (value, inverse_frequency) in row.iter_mut().zip(inverse_frequencies).filter(|(value, _)| **value != 0.0) {
            *value = libm::log1p(value.abs() * (median_total / total)).copysign(*value) * inverse_frequency;
        }
    }
}

/// Whether most columns vary more than Poisson counts do, unlike ratings, and most positive cells are 1 or far below
/// the maxima, unlike pixels.
fn is_heavy_tailed(sample: &Sample) -> bool {
    let columns = &sample.columns;
    let overdispersed_count = columns.iter().filter(|column| column.deviation().powi(2) > column.mean()).count();
    let maxima = SortedColumn::new(columns.iter().map(|column| column.quantile(1.0)));
    let positive_cells = columns.iter().flat_map(SortedColumn::values).filter(|&&value| value > 0.0);
    let is_low = |value: &&f64| **value <= (maxima.quantile(0.75) / OUTLIER_DISTANCE_RATIO).max(1.0);
    2 * overdispersed_count > columns.len()
        && 2 * positive_cells.clone().filter(is_low).count() > positive_cells.count()
}

/// Computes the median of the positive row totals, and the smoothed inverse document frequency of each column.
fn compute_weights(points: &Points) -> (f64, Vec<f64>) {
    let mut frequencies = vec![0.0; points.dims()];
    for row in points.rows() {
        for (frequency, &value) in frequencies.iter_mut().zip(row) {
            *frequency += f64::from(value != 0.0);
        }
    }
    let totals = points.rows().map(|row| row.iter().map(|value| value.abs()).sum()).filter(|&total| total > 0.0);
    let invert = |frequency: f64| 1.0 + libm::log((1.0 + points.len() as f64) / (1.0 + frequency));
    (SortedColumn::new(totals).quantile(0.5), frequencies.into_iter().map(invert).collect())
}
