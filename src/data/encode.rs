//! Encoding of numeric, ordinal and categorical columns as points, with equal weight for every column.

use super::{impute, limits};
use crate::error::format_count;
use crate::{Error, Points, Result};

/// One column of a table of mixed types.
#[derive(Debug, Clone, PartialEq)]
pub enum Feature {
    /// Measurements, with NaN where one is missing.
    Numbers(Vec<f64>),
    /// Each row's rank on an ordinal scale.
    Ordered(Vec<Option<u32>>),
    /// Each row's index into `levels`, which have no order.
    Categories { of: Vec<Option<u32>>, levels: Vec<String> },
}

/// Encodes named columns as points, and returns them with the name of each coordinate.
///
/// Every column gets a variance of 1. Numbers and ranks are standardised. A category becomes one-hot columns, divided
/// by √(1 − Σp²) over its levels' frequencies p, so that their variances add up to 1. Missing cells are then imputed
/// from the most similar rows, and the points are marked as [already scaled](Points::already_scaled).
///
/// ```
/// use dirichlet_densifier::data::{Feature, encode};
/// let colour = Feature::Categories { of: vec![Some(0), Some(1)], levels: vec!["red".into(), "blue".into()] };
/// let (points, names) = encode(&[("age".into(), Feature::Numbers(vec![20.0, 60.0])), ("colour".into(), colour)])?;
/// assert_eq!(names, ["age", "colour = blue"]);
/// assert_eq!(points.values(), [-1.0, 0.0, 1.0, 2.0]);
/// # Ok::<(), dirichlet_densifier::Error>(())
/// ```
pub fn encode(columns: &[(String, Feature)]) -> Result<(Points, Vec<String>)> {
    let (mut values, names) = compute_coordinates(columns, columns)?;
    if values.iter().any(|value| value.is_nan()) {
        impute::impute_missing_values(&mut values, names.len());
    }
    Ok((Points::new(values, names.len())?.already_scaled(), names))
}

/// Encodes the rows of `new` in the coordinates that [`encode`] gives `fitted`, and imputes missing cells likewise.
pub fn encode_like(new: &[(String, Feature)], fitted: &[(String, Feature)]) -> Result<Points> {
    let count_levels = |(_, feature): &(String, Feature)| feature.level_count();
    if !new.iter().map(count_levels).eq(fitted.iter().map(count_levels)) {
        return Err(Error::Data("The new rows do not have the fitted columns.".into()));
    }
    let (mut values, names) = compute_coordinates(new, fitted)?;
    if values.iter().any(|value| value.is_nan()) {
        let (mut all_values, _) = compute_coordinates(fitted, fitted)?;
        let new_offset = all_values.len();
        all_values.append(&mut values);
        impute::impute_missing_values(&mut all_values, names.len());
        values = all_values.split_off(new_offset);
    }
    Ok(Points::new(values, names.len())?.already_scaled())
}

/// Scales `columns` by the statistics of `fitted`. Returns the row-major values, with NaN for missing cells, and the
/// name of each coordinate.
fn compute_coordinates(columns: &[(String, Feature)], fitted: &[(String, Feature)]) -> Result<(Vec<f64>, Vec<String>)> {
    let row_count = columns.first().map_or(0, |(_, feature)| feature.len());
    let dims = columns.iter().map(|(_, feature)| feature.coordinate_count()).sum();
    limits::check_table(row_count, dims)?;
    let mut values = vec![0.0; row_count * dims];
    let mut names = Vec::new();
    let mut push_coordinate = |name: String, coordinate: Vec<f64>| {
        for (row, value) in values.chunks_exact_mut(dims).zip(coordinate) {
            row[names.len()] = value;
        }
        names.push(name);
    };
    for ((name, feature), (_, reference)) in columns.iter().zip(fitted) {
        feature.validate_column(name, row_count, reference)?;
        reference.validate_column(name, reference.len(), reference)?;
        match (feature, reference) {
            (Feature::Numbers(numbers), Feature::Numbers(reference)) => {
                push_coordinate(name.clone(), standardise_numbers(numbers, reference));
            }
            (Feature::Ordered(ranks), Feature::Ordered(reference)) => {
                push_coordinate(name.clone(), standardise_numbers(&convert_ranks(ranks), &convert_ranks(reference)));
            }
            (Feature::Categories { of: codes, .. }, Feature::Categories { of: reference, levels }) => {
                // Two levels need only the second's column. It has half the variance of both, so it is scaled more.
                let first_level = levels.len() - feature.coordinate_count();
                let variance = compute_gini_impurity(reference, levels.len()) / (1 + first_level) as f64;
                let scale = if variance > 0.0 { 1.0 / variance.sqrt() } else { 0.0 };
                for (level, level_name) in (0..).zip(levels).skip(first_level) {
                    let indicator = |code: u32| if code == level { scale } else { 0.0 };
                    let coordinate = codes.iter().map(|code| code.map_or(f64::NAN, indicator)).collect();
                    push_coordinate(format!("{name} = {level_name}"), coordinate);
                }
            }
            _ => return Err(Error::Data(format!("Column “{name}” is of another kind than when it was fitted."))),
        }
    }
    Ok((values, names))
}

impl Feature {
    fn len(&self) -> usize {
        match self {
            Self::Numbers(numbers) => numbers.len(),
            Self::Ordered(codes) | Self::Categories { of: codes, .. } => codes.len(),
        }
    }

    /// The number of levels, if the column is categorical.
    fn level_count(&self) -> Option<usize> {
        if let Self::Categories { levels, .. } = self { Some(levels.len()) } else { None }
    }

    /// The number of coordinates that encode the column.
    fn coordinate_count(&self) -> usize {
        self.level_count().filter(|&level_count| level_count != 2).unwrap_or(1)
    }

    /// Whether `row` has a value.
    pub(crate) fn is_known(&self, row: usize) -> bool {
        match self {
            Self::Numbers(numbers) => numbers.get(row).is_some_and(|value| value.is_finite()),
            Self::Ordered(codes) | Self::Categories { of: codes, .. } => matches!(codes.get(row), Some(Some(_))),
        }
    }

    /// Checks that the column has `row_count` rows and valid codes, and that `fitted` has a value to scale it by.
    fn validate_column(&self, name: &str, row_count: usize, fitted: &Self) -> Result<()> {
        if self.len() != row_count {
            return Err(Error::Data(format!(
                "Column “{name}” has length {}, but the first column has length {}.",
                format_count(self.len()),
                format_count(row_count)
            )));
        }
        if !(0..fitted.len()).any(|row| fitted.is_known(row)) {
            return Err(Error::Data(format!("Column “{name}” has no values.")));
        }
        if let Self::Categories { of: codes, levels } = self
            && let Some(code) = codes.iter().flatten().find(|&&code| code as usize >= levels.len())
        {
            let level_count = levels.len();
            return Err(Error::Data(format!(
                "Column “{name}” has the code {code}, which must be less than its level count of {level_count}."
            )));
        }
        Ok(())
    }
}

fn convert_ranks(ranks: &[Option<u32>]) -> Vec<f64> {
    ranks.iter().map(|rank| rank.map_or(f64::NAN, f64::from)).collect()
}

/// Returns the z-scores of `numbers` under the mean and standard deviation of `reference`. Non-finite values become
/// NaN.
fn standardise_numbers(numbers: &[f64], reference: &[f64]) -> Vec<f64> {
    let finite = reference.iter().filter(|value| value.is_finite());
    // Dividing by the power of two below `max_magnitude` is exact, and keeps every square from overflowing.
    let max_magnitude = finite.clone().fold(f64::MIN_POSITIVE, |max, x| x.abs().max(max));
    let unit = libm::scalbn(1.0, libm::ilogb(max_magnitude));
    let count = finite.clone().count() as f64;
    let mean = finite.clone().map(|x| x / unit).sum::<f64>() / count;
    let variance = finite.clone().map(|x| (x / unit - mean) * (x / unit - mean)).sum::<f64>() / count;
    let deviation = variance.sqrt();
    let is_constant = finite.is_sorted_by(|a, b| a == b);
    let z_score = |x: f64| if is_constant { 0.0 } else { (x / unit - mean) / deviation };
    numbers.iter().map(|&x| if x.is_finite() { z_score(x) } else { f64::NAN }).collect()
}

/// Computes 1 − Σp², which is the total variance of a category's one-hot columns.
fn compute_gini_impurity(codes: &[Option<u32>], level_count: usize) -> f64 {
    let mut counts = vec![0.0; level_count];
    for &code in codes.iter().flatten() {
        counts[code as usize] += 1.0;
    }
    let total: f64 = counts.iter().sum();
    1.0 - counts.iter().map(|count| count * count).sum::<f64>() / (total * total)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::random::Random;

    fn create_category(codes: Vec<Option<u32>>, level_count: usize) -> Feature {
        Feature::Categories { of: codes, levels: vec![String::new(); level_count] }
    }

    #[test]
    fn every_feature_type_has_unit_variance() {
        let mut random = Random::new(3);
        let mut sample_codes = |level_count: usize| {
            Vec::from_iter((0..500).map(|_| Some(random.next_index(level_count * level_count).isqrt() as u32)))
        };
        for feature in [
            create_category(sample_codes(2), 2),
            create_category(sample_codes(7), 7),
            Feature::Ordered(sample_codes(5)),
            Feature::Numbers((0..500).map(|row| 1e300 * f64::from(row % 37)).collect()),
        ] {
            let (points, _) = encode(&[("x".into(), feature)]).unwrap();
            let variance: f64 = points.deviations().iter().map(|deviation| deviation * deviation).sum();
            assert!(points.is_scaled() && (variance - 1.0).abs() < 1e-12, "{variance}");
        }
    }

    #[test]
    fn new_rows_get_the_coordinates_of_equal_fitted_rows() {
        let create_table = |ages: &[f64], colours: &[Option<u32>]| {
            [("age".into(), Feature::Numbers(ages.into())), ("colour".into(), create_category(colours.into(), 3))]
        };
        let fitted = create_table(&[20.0, 21.0, 22.0, 60.0, 70.0], &[0, 0, 0, 1, 2].map(Some));
        let (points, _) = encode(&fitted).unwrap();
        assert_eq!(encode_like(&create_table(&[60.0], &[Some(1)]), &fitted).unwrap().values(), points.row(3));
        assert_eq!(encode_like(&create_table(&[21.0], &[None]), &fitted).unwrap().values(), points.row(1));
        assert!(encode_like(&fitted[..1], &fitted).is_err());
    }

    #[test]
    fn invalid_columns_are_rejected() {
        for (second_column, expected) in [
            (Feature::Numbers(vec![1.0, 2.0]), "has length 2, but the first column has length 1"),
            (Feature::Ordered(vec![None]), "no values"),
            (create_category(vec![Some(1)], 1), "code 1, which must be less than its level count of 1"),
        ] {
            let error = encode(&[("a".into(), Feature::Numbers(vec![1.0])), ("b".into(), second_column)]).unwrap_err();
            assert!(error.to_string().contains(expected), "{error}");
        }
    }
}
