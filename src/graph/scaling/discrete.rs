//! Keeps discrete columns from swamping the measurements beside them.
//!
//! A neighbour graph breaks at every gap that is wider than its neighbourhoods, and a discrete column has gaps whether
//! or not there are clusters. So a yes/no column, a level of a category or a rating counts only as far as it is
//! correlated with another column. A rounded column is dithered: each value moves within its rounding interval.

use super::sample::{Sample, SortedColumn};
use crate::graph::Duplicates;
use crate::graph::index::TypedIndex;
use crate::graph::neighbours::find_query_neighbours;
use crate::linalg::vectors::dot;
use crate::parameters::Parameters;
use crate::{Points, Result};

/// A discrete column has its full weight from this squared correlation on, which is Cohen's medium effect of r = 0.3.
const FULL_SQUARED_CORRELATION: f64 = 0.09;
/// The levels of a rating from 1 to 10. A column with more is a measurement.
const MAX_LEVELS: usize = 10;
/// The number of rows at which the radius of a neighbourhood is measured.
const PROBE_COUNT: usize = 32;

#[derive(Debug, Clone)]
pub struct DiscreteColumns(Vec<Column>);

#[derive(Debug, Clone)]
struct Column {
    weight: f64,
    /// The width of the interval within which a value moves.
    dither: f64,
    /// These two make the dither invariant under a shift and a scaling of the data.
    origin: f64,
    inverse_range: f64,
}

impl DiscreteColumns {
    /// Returns `None` if no column of `points` needs a change. Otherwise adds the changes to `notes`.
    pub fn fit(points: &Points, sample: &Sample, notes: &mut Vec<String>) -> Result<Option<Self>> {
        let neighbour_count = Parameters::default().k as usize;
        let inliers: Vec<SortedColumn> = sample.columns.iter().map(SortedColumn::to_inliers).collect();
        let is_measurement =
            |column: &SortedColumn| !column.is_indicator() && column.iter_levels().count() > MAX_LEVELS;
        if !inliers.iter().any(is_measurement) {
            return Ok(None);
        }
        let to_column = |(column, weight): (&SortedColumn, f64)| Column {
            weight,
            dither: 0.0,
            origin: column.quantile(0.0),
            inverse_range: if column.range() > 0.0 { 1.0 / column.range() } else { 0.0 },
        };
        let weights = compute_weights(points, &sample.row_indices, &inliers);
        let mut fitted = Self(inliers.iter().zip(weights).map(to_column).collect());

        let steps: Vec<f64> = inliers.iter().map(find_rounding_step).collect();
        if steps.iter().any(|&step| step > 0.0) {
            let radius = fitted.measure_radius(points, &sample.row_indices, neighbour_count)?;
            for (column, step) in fitted.0.iter_mut().zip(steps) {
                // The tenth neighbour on a square grid is two steps away, so such a grid is unchanged.
                let step = column.weight * step;
                column.dither = if step > 0.0 { step * (1.5 * step / radius - 1.0).clamp(0.0, 1.0) } else { 0.0 };
            }
        }

        let weakened_count = fitted.0.iter().filter(|column| column.weight < 1.0).count();
        if weakened_count > 0 {
            notes.push(
                "Categories and columns of a few values got less weight where no other column is related to them."
                    .into(),
            );
        }
        let is_dithered = fitted.0.iter().any(|column| column.dither > 0.0);
        if is_dithered {
            notes
                .push("Rounded values were spread over their rounding intervals, so that they form no stripes.".into());
        }
        Ok((weakened_count > 0 || is_dithered).then_some(fitted))
    }

    /// Weights and dithers `row`. The dither is a function of the whole row, so identical rows stay identical.
    pub fn transform_row(&self, row: &mut [f64]) {
        // A triangle wave is continuous and uniformly distributed. The frequencies are arbitrary.
        let evaluate_wave = |x: f64| 2.0 * (x - x.floor() - 0.5).abs() - 0.5;
        let normalise = |value: f64, column: &Column| (value - column.origin) * column.inverse_range;
        let waves = row.iter().zip(&self.0).map(|(&value, column)| evaluate_wave(977.3 * normalise(value, column)));
        let phase: f64 = waves.sum();
        for (value, column) in row.iter_mut().zip(&self.0) {
            let offset = column.dither * evaluate_wave(31.3 * phase + 51.9 * normalise(*value, column));
            *value = column.weight * *value + offset;
        }
    }

    /// Measures the median distance from some of `sampled_rows` to the last of their nearest distinct rows.
    fn measure_radius(&self, points: &Points, sampled_rows: &[usize], neighbour_count: usize) -> Result<f64> {
        let weight_rows = |rows: &mut dyn Iterator<Item = usize>| {
            let cells = rows.flat_map(|row| points.row(row).iter().zip(&self.0));
            Points::new(cells.map(|(value, column)| value * column.weight).collect(), points.dims())
        };
        let distinct = weight_rows(&mut Duplicates::find_in(points).representatives.iter().map(|row| row.to_usize()))?;
        let probes = weight_rows(&mut sampled_rows.iter().copied().step_by(sampled_rows.len().div_ceil(PROBE_COUNT)))?;
        // A probe is its own nearest row.
        let k = (neighbour_count + 1).min(distinct.len());
        let nearest = find_query_neighbours(&distinct, &probes, k);
        Ok(SortedColumn::new(nearest.squared.chunks(k).map(|distances| distances[k - 1].sqrt())).quantile(0.5))
    }
}

/// Whether `column` is an indicator or a rating: at most ten levels, without a gap that could separate clusters. Fewer
/// than ten values that differ from all the rest are outliers instead.
fn is_discrete(column: &SortedColumn) -> bool {
    let level_count = column.iter_levels().count();
    let max_level_size = column.iter_levels().map(<[f64]>::len).max().unwrap_or(0);
    let is_rating = || level_count <= MAX_LEVELS && column.range() < level_count as f64 * find_rounding_step(column);
    column.values().len() - max_level_size >= 10 && (column.is_indicator() || is_rating())
}

/// Computes the weight of each of `columns` from the `sampled_rows` of `points`. It is 1 unless that is discrete.
fn compute_weights(points: &Points, sampled_rows: &[usize], columns: &[SortedColumn]) -> Vec<f64> {
    let is_indicator: Vec<bool> = columns.iter().map(SortedColumn::is_indicator).collect();
    if !columns.iter().any(is_discrete) {
        return vec![1.0; columns.len()];
    }
    // Each column from 0 to 1, with its outliers clamped.
    let normalise_column = |(index, column): (usize, &SortedColumn)| -> Vec<f64> {
        let normalise = |value: f64| (value - column.quantile(0.0)) / column.range().max(f64::MIN_POSITIVE);
        sampled_rows.iter().map(|&row| normalise(points.row(row)[index]).clamp(0.0, 1.0)).collect()
    };
    let values: Vec<Vec<f64>> = columns.iter().enumerate().map(normalise_column).collect();
    let row_count = sampled_rows.len() as f64;
    let means: Vec<f64> = values.iter().map(|column| column.iter().sum::<f64>() / row_count).collect();
    let compute_covariance = |a: usize, b: usize| dot(&values[a], &values[b]) / row_count - means[a] * means[b];
    let variances: Vec<f64> = (0..columns.len()).map(|column| compute_covariance(column, column)).collect();
    // The largest of so many squared correlations is seldom above this by chance (Donoho and Johnstone).
    let chance = 4.0 * libm::log(columns.len() as f64 + 1.0) / row_count;
    let compute_weight = |a: usize| {
        // Two levels of one category exclude each other, which is no evidence.
        let is_sibling = |b: usize| {
            is_indicator[a] && is_indicator[b] && !values[a].iter().zip(&values[b]).any(|(x, y)| x * y == 1.0)
        };
        let others = (0..columns.len()).filter(|&b| b != a && variances[b] > 0.0 && !is_sibling(b));
        let squared_correlations = others.map(|b| compute_covariance(a, b).powi(2) / (variances[a] * variances[b]));
        let excess = squared_correlations.fold(0.0, f64::max) - chance.min(0.5);
        (excess / FULL_SQUARED_CORRELATION).clamp(0.0, 1.0).sqrt()
    };
    (0..columns.len()).map(|column| if is_discrete(&columns[column]) { compute_weight(column) } else { 1.0 }).collect()
}

/// Finds the median distance from a value to the nearest different one, or 0 unless most values are repeated and there
/// are at least three different ones.
fn find_rounding_step(column: &SortedColumn) -> f64 {
    let levels: Vec<&[f64]> = column.iter_levels().collect();
    if column.is_indicator() || levels.len() < 3 || 2 * levels.len() > column.values().len() {
        return 0.0;
    }
    let get_gap = |upper: usize| {
        if (1..levels.len()).contains(&upper) { levels[upper][0] - levels[upper - 1][0] } else { f64::INFINITY }
    };
    let gaps = (0..levels.len())
        .flat_map(|level| std::iter::repeat_n(get_gap(level).min(get_gap(level + 1)), levels[level].len()));
    SortedColumn::new(gaps).quantile(0.5)
}
