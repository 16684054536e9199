//! Nearest-neighbour imputation of missing values (after Troyanskaya et al., 2001).
//!
//! Imputing a column's mean or median would put all its incomplete rows on one hyperplane, which a neighbour graph
//! finds as a cluster. So each missing value is taken from the rows that are most similar to its own.

use crate::parallel;
use crate::random::Random;
use crate::sorting::sort_ascending;

/// The approximate number of coordinate differences that are computed, whatever the table's size.
const WORK_BUDGET: usize = 50_000_000;
/// The maximum number of rows that values are taken from.
const MAX_DONOR_COUNT: usize = 4000;

/// Replaces each NaN in the row-major `values` by the median of that column in the three nearest rows. Every column
/// must have at least one number.
pub fn impute_missing_values(values: &mut [f64], dims: usize) {
    let is_incomplete = |row: &[f64]| row.iter().any(|value| value.is_nan());
    let incomplete_count = values.chunks_exact(dims).filter(|row| is_incomplete(row)).count();
    let pool_size = (values.len() / dims).min(MAX_DONOR_COUNT);
    let pool = sample_rows(values, dims, pool_size);
    // In a large table each row searches a different window of the pool, so that the imputed values stay varied.
    let window_size = (WORK_BUDGET / (incomplete_count * dims).max(1)).max(32).min(pool_size);
    let (medians, spreads): (Vec<f64>, Vec<f64>) =
        (0..dims).map(|column| compute_median_and_spread(values, &pool, dims, column)).unzip();

    parallel::for_each_block(values, 256 * dims, |offset, block| {
        let mut distances = Vec::new();
        for (row_index, row) in (offset / dims..).zip(block.chunks_exact_mut(dims)) {
            if !is_incomplete(row) {
                continue;
            }
            let window_start = row_index % (pool_size - window_size + 1);
            let donors = &pool[window_start * dims..][..window_size * dims];
            distances.clear();
            distances.extend(donors.chunks_exact(dims).map(|donor| compute_gower_distance(row, donor, &spreads)));
            for (column, value) in row.iter_mut().enumerate().filter(|(_, value)| value.is_nan()) {
                let donor_values = donors[column..].iter().step_by(dims).copied();
                *value = find_median_of_three_nearest(distances.iter().copied().zip(donor_values), medians[column]);
            }
        }
    });
}

/// Copies `sample_size` random rows of `values`, chosen by a partial Fisher–Yates shuffle.
fn sample_rows(values: &[f64], dims: usize, sample_size: usize) -> Vec<f64> {
    let row_count = values.len() / dims;
    let mut random = Random::new(0);
    let mut rows = Vec::from_iter(0..row_count);
    for i in 0..sample_size {
        rows.swap(i, i + random.next_index(row_count - i));
    }
    rows[..sample_size].iter().flat_map(|row| &values[row * dims..][..dims]).copied().collect()
}

/// Returns the median value of the three nearest `donors`, which are `(distance, value)` pairs. If fewer than three
/// have a value, `fallback` makes up the number.
fn find_median_of_three_nearest(donors: impl Iterator<Item = (f64, f64)>, fallback: f64) -> f64 {
    let mut nearest = [(f64::INFINITY, fallback); 3];
    for (distance, value) in donors {
        if distance < nearest[2].0 && !value.is_nan() {
            let index = nearest.partition_point(|&(other_distance, _)| other_distance <= distance);
            nearest.copy_within(index..2, index + 1);
            nearest[index] = (distance, value);
        }
    }
    let [a, b, c] = nearest.map(|(_, value)| value);
    c.clamp(a.min(b), a.max(b))
}

/// Computes the mean scaled difference of two rows over the columns that both have, or NaN if there are none.
fn compute_gower_distance(row: &[f64], other: &[f64], spreads: &[f64]) -> f64 {
    let mut sum = 0.0;
    let mut count = 0.0;
    for ((a, b), spread) in row.iter().zip(other).zip(spreads) {
        let difference = (a - b).abs() / spread;
        if !difference.is_nan() {
            sum += difference;
            count += 1.0;
        }
    }
    sum / count
}

/// Computes the median and the interdecile range of `column` over `donors`, or over `values` if no donor has a number
/// there. A range of 0 falls back to the full range, and then to infinity.
fn compute_median_and_spread(values: &[f64], donors: &[f64], dims: usize, column: usize) -> (f64, f64) {
    let collect_numbers =
        |rows: &[f64]| -> Vec<f64> { rows[column..].iter().step_by(dims).copied().filter(|x| !x.is_nan()).collect() };
    let mut numbers = collect_numbers(donors);
    if numbers.is_empty() {
        numbers = collect_numbers(values);
    }
    sort_ascending(&mut numbers, |&value| value);
    let trimmed_range = |trim_count: usize| numbers[numbers.len() - 1 - trim_count] - numbers[trim_count];
    let ranges = [trimmed_range(numbers.len() / 10), trimmed_range(0)];
    let spread = ranges.into_iter().find(|&range| range > 0.0).unwrap_or(f64::INFINITY);
    (numbers[numbers.len() / 2], spread)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_missing_value_is_imputed_from_its_own_cluster() {
        let mut random = Random::new(2);
        let expected: Vec<f64> = (0..24_000).map(|i| (i / 3 % 2 * 20) as f64 + random.next_normal()).collect();
        let mut values = expected.clone();
        for value in values.iter_mut().step_by(7) {
            *value = f64::NAN;
        }
        impute_missing_values(&mut values, 3);
        assert!(values.iter().zip(&expected).all(|(actual, expected)| (actual - expected).abs() < 8.0));
    }

    #[test]
    fn a_row_without_any_number_takes_the_medians() {
        let mut values = [1.0, 10.0, f64::NAN, f64::NAN, 2.0, 30.0, 9.0, 20.0];
        impute_missing_values(&mut values, 2);
        assert_eq!(values[2..4], [2.0, 20.0]);
    }
}
