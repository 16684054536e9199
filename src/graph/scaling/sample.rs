//! A sample of the rows, and the robust statistics of its columns on which the automatic scaling decides.

use crate::graph::quantised::{OUTLIER_DISTANCE_RATIO, sample_evenly};
use crate::sorting::sorted_by;
use crate::{Points, parallel};

/// The sample has about this many cells, within [`ROW_COUNTS`], which bounds the time for sorting its columns.
const CELL_COUNT: usize = 1 << 18;
const ROW_COUNTS: [usize; 2] = [256, 4096];

pub struct Sample {
    pub row_indices: Vec<usize>,
    pub columns: Vec<SortedColumn>,
}

impl Sample {
    pub fn new(points: &Points) -> Self {
        Self::from_rows(points, sample_evenly(points, (CELL_COUNT / points.dims()).clamp(ROW_COUNTS[0], ROW_COUNTS[1])))
    }

    pub fn from_rows(points: &Points, row_indices: Vec<usize>) -> Self {
        let sort_column = |column: usize| SortedColumn::new(row_indices.iter().map(|&row| points.row(row)[column]));
        let blocks = parallel::map_blocks(points.dims(), 16, |block| block.map(sort_column).collect::<Vec<_>>());
        Self { columns: blocks.into_iter().flatten().collect(), row_indices }
    }
}

/// The values of one column, in ascending order. There is at least one.
pub struct SortedColumn(Vec<f64>);

impl SortedColumn {
    pub fn new(values: impl IntoIterator<Item = f64>) -> Self {
        Self(sorted_by(values, |&value| value))
    }

    pub fn values(&self) -> &[f64] {
        &self.0
    }

    /// Interpolates the quantile at `fraction`, from 0 to 1.
    pub fn quantile(&self, fraction: f64) -> f64 {
        let position = fraction * (self.0.len() - 1) as f64;
        let below = self.0[position.floor() as usize];
        below + position.fract() * (self.0[position.ceil() as usize] - below)
    }

    /// Iterates over the runs of equal values.
    pub fn iter_levels(&self) -> impl Iterator<Item = &[f64]> + Clone {
        self.0.chunk_by(|a, b| a == b)
    }

    /// The difference between the 90th and the 10th percentile.
    pub fn interdecile_range(&self) -> f64 {
        self.quantile(0.9) - self.quantile(0.1)
    }

    /// Returns the column without its outliers. If the deciles are equal, the outliers are its only variation, and
    /// stay.
    pub fn to_inliers(&self) -> Self {
        let limit = OUTLIER_DISTANCE_RATIO * self.interdecile_range() / 2.0;
        let median = self.quantile(0.5);
        Self(self.0.iter().copied().filter(|value| limit == 0.0 || (value - median).abs() <= limit).collect())
    }

    pub fn range(&self) -> f64 {
        self.quantile(1.0) - self.quantile(0.0)
    }

    pub fn mean(&self) -> f64 {
        self.0.iter().sum::<f64>() / self.0.len() as f64
    }

    pub fn deviation(&self) -> f64 {
        let mean = self.mean();
        (self.0.iter().map(|value| (value - mean).powi(2)).sum::<f64>() / self.0.len() as f64).sqrt()
    }

    /// Whether the column has two values, apart from a few between them, as imputed yes/no answers are.
    pub fn is_indicator(&self) -> bool {
        let count_values = |extreme: f64| self.0.iter().filter(|&&value| value == extreme).count();
        let [low_count, high_count] = [0.0, 1.0].map(|fraction| count_values(self.quantile(fraction)));
        self.range() > 0.0
            && self.0.len() - low_count - high_count < low_count.min(high_count).min(1 + self.0.len() / 10)
    }
}
