//! Puts columns that are different measurements on one scale.

use super::sample::{Sample, SortedColumn};
use crate::Points;

/// Fewer columns are taken to be coordinates, unless their ranges differ widely.
const MIN_TABLE_COLUMNS: usize = 4;
/// More columns are taken to be pixels, a spectrum or an embedding, unless their ranges differ widely. The smallest
/// common images have 8 × 8 pixels.
pub const MAX_TABLE_COLUMNS: usize = 63;
/// The ratios of the widest range to the lower quartile of the ranges, over which columns go from having one unit to
/// having different units. They were chosen on the first benchmark suite.
const RANGE_RATIOS: [f64; 2] = [6.0, 10.0];
/// The same for the ratio of the upper to the lower quartile of a table's standard deviations. The benchmark scores
/// alike with the first from 1.15 to 1.4.
const DEVIATION_RATIOS: [f64; 2] = [1.35, 1.6];
/// A column is skewed if its upper decile is this many times as far from the median as its lower one. A log-normal
/// column reaches that at σ = 0.54. Fitted on the benchmark and on log-normal groups.
const MIN_SKEW_RATIO: f64 = 2.0;

/// Maps x to (x − `origin`)/`divisor`. If there is a `knee`, the numerator is log(1 + (x − `origin`)/`knee`), as an odd
/// function.
#[derive(Debug, Clone)]
pub struct ColumnScale {
    origin: f64,
    knee: Option<f64>,
    /// 0 for a constant column.
    divisor: f64,
}

impl ColumnScale {
    pub fn scale_value(&self, value: f64) -> f64 {
        let offset = value - self.origin;
        let log = |knee: f64| libm::log1p(offset.abs() / knee).copysign(offset);
        if self.divisor > 0.0 { self.knee.map_or(offset, log) / self.divisor } else { 0.0 }
    }
}

/// Returns the scales that give every column a variance of 1.
pub fn standardise_columns(points: &Points) -> Vec<ColumnScale> {
    let to_scale = |(&origin, divisor)| ColumnScale { origin, knee: None, divisor };
    points.row(0).iter().zip(points.deviations()).map(to_scale).collect()
}

/// Fits the scale of each column of `sample`, or returns `None` if they have one unit. Adds the decision to `notes`.
pub fn fit_scales(sample: &Sample, notes: &mut Vec<String>) -> Option<Vec<ColumnScale>> {
    let inliers: Vec<SortedColumn> = sample.columns.iter().map(SortedColumn::to_inliers).collect();
    let mut power = compute_standardisation_power(&inliers);
    let knees: Vec<Option<f64>> = inliers.iter().map(find_knee).collect();
    let skewed_count = knees.iter().flatten().count();
    if inliers.len() <= MAX_TABLE_COLUMNS && skewed_count > 0 && (power > 0.0 || 2 * skewed_count > inliers.len()) {
        power = 1.0;
    }
    notes.push(String::from(match power {
        0.0 => "The columns seem to share one unit, so they were not rescaled.",
        1.0 => "The columns seem to be different measurements, so they were put on one scale.",
        _ => "The columns may be different measurements, so they were partly put on one scale.",
    }));
    if power == 0.0 {
        return None;
    }
    if power == 1.0 && skewed_count > 0 {
        let subject = if skewed_count == 1 { "column was" } else { "columns were" };
        notes.push(format!("{skewed_count} skewed {subject} measured on a logarithmic scale."));
    }
    let fit_scale = |((column, inliers), knee): ((&SortedColumn, &SortedColumn), Option<f64>)| {
        let scale = ColumnScale { origin: inliers.quantile(0.0), knee: knee.filter(|_| power == 1.0), divisor: 1.0 };
        let values = SortedColumn::new(column.values().iter().map(|&value| scale.scale_value(value)));
        ColumnScale { divisor: libm::pow(compute_spread(&values.to_inliers()), power), ..scale }
    };
    let mut scales: Vec<ColumnScale> = sample.columns.iter().zip(&inliers).zip(knees).map(fit_scale).collect();
    // A column that is constant in the sample may still vary in a few rows, which must stay different.
    let max_divisor = scales.iter().fold(0.0, |max, scale| scale.divisor.max(max));
    scales.iter_mut().filter(|scale| scale.divisor == 0.0).for_each(|scale| scale.divisor = max_divisor);
    Some(scales)
}

/// Returns a power from 0, for columns with one unit, to 1, for different units. It is continuous in the data.
fn compute_standardisation_power(columns: &[SortedColumn]) -> f64 {
    // A column that varies in only a few rows says nothing of its unit.
    let varying: Vec<&SortedColumn> = columns.iter().filter(|column| column.interdecile_range() > 0.0).collect();
    if varying.is_empty() {
        return 0.0;
    }
    let interpolate =
        |log_ratio: f64, [low, high]: [f64; 2]| ((log_ratio - libm::log(low)) / libm::log(high / low)).clamp(0.0, 1.0);
    let log_ranges = SortedColumn::new(varying.iter().map(|column| libm::log(column.range())));
    let power = interpolate(log_ranges.quantile(1.0) - log_ranges.quantile(0.25), RANGE_RATIOS);
    if !(MIN_TABLE_COLUMNS..=MAX_TABLE_COLUMNS).contains(&columns.len()) {
        return power;
    }
    // In a table, only columns that are mostly alike have one unit. The few that are wider then hold the clusters.
    let log_deviations = SortedColumn::new(varying.iter().map(|column| libm::log(column.deviation())));
    power.max(interpolate(log_deviations.quantile(0.75) - log_deviations.quantile(0.25), DEVIATION_RATIOS))
}

/// Returns the offset from the minimum above which a skewed `column` is logarithmic, or `None` for any other column.
fn find_knee(column: &SortedColumn) -> Option<f64> {
    let min = column.quantile(0.0);
    if column.is_indicator() || column.range() == 0.0 {
        return None;
    }
    // Many amounts are 0 in most rows, so only the values above the minimum count.
    let offsets = SortedColumn::new(column.values().iter().map(|value| value - min).filter(|&offset| offset > 0.0));
    let [low, median, high] = [0.1, 0.5, 0.9].map(|fraction| offsets.quantile(fraction));
    (median > low && high - median > MIN_SKEW_RATIO * (median - low)).then_some(low)
}

/// Computes the geometric mean of the standard deviation of `column` and a quarter of its central 96%, which agree for
/// a normal sample. The deviation alone would shrink exactly those columns whose values form separate groups. That is
/// as intended for an indicator, which always has two.
fn compute_spread(column: &SortedColumn) -> f64 {
    let deviation = column.deviation();
    let width = (column.quantile(0.98) - column.quantile(0.02)).max(deviation);
    if column.is_indicator() { deviation } else { (deviation * width / 4.0).sqrt() }
}
