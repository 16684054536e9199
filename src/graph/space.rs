//! The space in which distances are computed: the scaled points, their directions or their principal components.

use std::sync::Arc;

use super::principal::PrincipalAxes;
use super::scaling::Scaling;
use crate::error::format_count;
use crate::linalg::vectors::{dot, scale_vector};
use crate::parameters::Metric;
use crate::{Error, Parameters, Points, Result};

/// The number of principal components that [`Metric::Auto`] retains. Later ones are mostly noise.
///
/// This and the next three constants were chosen on the first benchmark suite.
const AUTO_COMPONENT_COUNT: usize = 48;
/// As the number of components above the noise level goes from the first of these to the second, the metric changes
/// from Euclidean distance to the angle between whitened components. With few components, as for clusters along a
/// line, whitening and normalising would both discard the structure.
const MAX_EUCLIDEAN_COMPONENTS: f64 = 3.0;
const MIN_ANGULAR_COMPONENTS: f64 = 10.0;
/// Automatic whitening equalises the components above this fraction of the variance, and does not amplify the rest.
const WHITENING_FLOOR: f64 = 0.02;
/// The maximum number of components that the `whiten` parameter retains if `components` is 0.
const MAX_WHITENED_COMPONENTS: usize = 1000;

/// A fitted map into a space whose Euclidean distance is the metric that the parameters request.
#[derive(Debug)]
pub struct Space {
    column_count: usize,
    scaling: Scaling,
    /// Whether rows are normalised to unit length before the projection.
    is_cosine: bool,
    projection: Option<Projection>,
    /// One sentence for the user on each automatic decision.
    pub notes: Vec<String>,
}

#[derive(Debug)]
struct Projection {
    axes: PrincipalAxes,
    weights: Vec<f64>,
    /// Each projected row is divided by this power of its norm. At 1, only the angle between rows matters.
    norm_power: f64,
    /// The weight of a row's excess distance from the axes, or 0 if that is to be ignored.
    residual_weight: f64,
    /// The distance from the axes up to which a row has no excess. It is infinite if no fitted row has any; otherwise
    /// the excess is one more coordinate.
    residual_limit: f64,
}

impl Space {
    /// Fits the space to `points`, which must not be empty, and returns it with the transformed points.
    /// The identity map returns the same `Arc`, without a copy.
    pub fn fit(points: &Arc<Points>, parameters: &Parameters) -> Result<(Self, Arc<Points>)> {
        let dims = points.dims();
        let (scaling, mut scaled) = Scaling::fit(points, parameters.scale)?;
        let mut notes = scaling.notes.clone();
        let requested_count = parameters.components as usize;
        if requested_count > dims {
            notes.push(format!(
                "There are only {dims} columns, so {dims} principal components were kept, not {requested_count}."
            ));
        }
        let is_cosine =
            parameters.metric == Metric::Cosine || parameters.metric == Metric::Auto && scaling.is_directional;
        if is_cosine {
            scaled = to_directions(&scaled)?;
        }
        let mut projection = Projection::fit(&scaled, parameters, is_cosine)?;
        if parameters.metric == Metric::Auto {
            notes.push(describe_metric(projection.as_ref(), is_cosine));
        }
        if let Some(projection) = &mut projection {
            let values = projection.axes.project_points(&scaled, &projection.weights);
            projection.fit_residual_limit(&values);
            scaled = projection.to_points(values)?;
        }
        Ok((Self { column_count: dims, scaling, is_cosine, projection, notes }, scaled))
    }

    /// Maps `points` into the space. They must have the columns of the fitted points.
    pub fn transform_points(&self, points: &Arc<Points>) -> Result<Arc<Points>> {
        if points.dims() != self.column_count {
            return Err(Error::Data(format!(
                "The column count {} of the new rows differs from the fitted column count {}.",
                format_count(points.dims()),
                format_count(self.column_count)
            )));
        }
        let mut points = self.scaling.transform_points(points)?;
        if self.is_cosine {
            points = to_directions(&points)?;
        }
        match &self.projection {
            Some(projection) => projection.to_points(projection.axes.project_points(&points, &projection.weights)),
            None => Ok(points),
        }
    }
}

impl Projection {
    /// Fits the projection, or returns `None` if the columns are to be used unchanged.
    fn fit(points: &Points, parameters: &Parameters, is_cosine: bool) -> Result<Option<Self>> {
        let dims = points.dims();
        let is_automatic = parameters.metric == Metric::Auto;
        let is_requested = parameters.components > 0 || parameters.whiten;
        if !is_requested && (!is_automatic || dims as f64 <= MAX_EUCLIDEAN_COMPONENTS + 1.0) {
            return Ok(None);
        }
        let component_count = match parameters.components {
            0 if is_automatic => AUTO_COMPONENT_COUNT,
            0 => points.len().min(MAX_WHITENED_COMPONENTS),
            requested_count => requested_count as usize,
        };
        let axes = PrincipalAxes::fit(points, component_count.min(dims))?;
        let richness = if is_automatic && !is_cosine { compute_richness(&axes) } else { 0.0 };
        if !is_requested && richness == 0.0 && dims <= component_count {
            return Ok(None);
        }
        let compute_weight = |&fraction: &f64| match parameters.whiten {
            true if fraction == 0.0 => 0.0,
            true => 1.0 / (axes.total_deviation() * fraction.sqrt()),
            false if richness == 0.0 => 1.0,
            false => libm::pow(fraction + WHITENING_FLOOR, -richness / 2.0) / axes.total_deviation(),
        };
        let weights: Vec<f64> = axes.variance_fractions.iter().map(compute_weight).collect();
        // Normalising a single component would leave only its sign.
        let norm_power = if is_cosine && weights.len() > 1 { 1.0 } else { richness };
        let residual_weight = match is_requested || dims <= component_count {
            true => 0.0,
            false if richness == 0.0 => 1.0,
            false => 1.0 / axes.total_deviation(),
        };
        Ok(Some(Self { axes, weights, norm_power, residual_weight, residual_limit: f64::INFINITY }))
    }

    /// Sets the residual limit from the fitted rows' `values`, which come from [`PrincipalAxes::project_points`].
    fn fit_residual_limit(&mut self, values: &[f64]) {
        let mut residuals: Vec<f64> =
            values.iter().copied().skip(self.weights.len()).step_by(self.weights.len() + 1).collect();
        let rank = (residuals.len() - 1) * 9 / 10;
        let (_, &mut percentile, larger) = residuals.select_nth_unstable_by(rank, f64::total_cmp);
        // The second term is above the quantisation error of rows that lie in the span of the axes.
        let limit = 2.0 * percentile + self.axes.total_deviation() / 10.0;
        if self.residual_weight > 0.0 && larger.iter().any(|&residual| residual > limit) {
            self.residual_limit = limit;
        }
    }

    /// Normalises the `values` from [`PrincipalAxes::project_points`], and drops or converts their residuals.
    fn to_points(&self, mut values: Vec<f64>) -> Result<Arc<Points>> {
        let axis_count = self.weights.len();
        let dims = axis_count + usize::from(self.residual_limit.is_finite());
        let row_count = values.len() / (axis_count + 1);
        for index in 0..row_count {
            let start = index * (axis_count + 1);
            let row = &mut values[start..=start + axis_count];
            normalise_row(&mut row[..axis_count], self.norm_power);
            row[axis_count] = self.residual_weight * (row[axis_count] - self.residual_limit).max(0.0);
            values.copy_within(start..start + dims, index * dims);
        }
        values.truncate(row_count * dims);
        Ok(Arc::new(Points::new(values, dims)?))
    }
}

/// Maps the number of components above the noise level to a richness from 0 to 1. In rich data, such as images and
/// embeddings, the leading components often encode only lighting, and a row's norm reflects contrast more than class.
fn compute_richness(axes: &PrincipalAxes) -> f64 {
    let signal_count: f64 =
        axes.variance_fractions.iter().map(|fraction| (1.0 - axes.noise_fraction / fraction).max(0.0)).sum();
    ((signal_count - MAX_EUCLIDEAN_COMPONENTS) / (MIN_ANGULAR_COMPONENTS - MAX_EUCLIDEAN_COMPONENTS)).clamp(0.0, 1.0)
}

fn describe_metric(projection: Option<&Projection>, is_cosine: bool) -> String {
    let Some(Projection { weights, norm_power, .. }) = projection else {
        return format!("Rows were compared by {}.", if is_cosine { "their angle" } else { "straight-line distance" });
    };
    let measure = match norm_power {
        0.0 => "the distance",
        1.0 => "the angle",
        _ => "a blend of the distance and the angle",
    };
    format!("Rows were compared by {measure} between their first {} principal components.", weights.len())
}

/// Scales each row of `points` to unit length.
fn to_directions(points: &Points) -> Result<Arc<Points>> {
    let mut values = points.values().to_vec();
    values.chunks_exact_mut(points.dims()).for_each(|row| normalise_row(row, 1.0));
    Ok(Arc::new(Points::new(values, points.dims())?))
}

/// Divides `row` by its norm raised to `norm_power`. A zero row is unchanged.
fn normalise_row(row: &mut [f64], norm_power: f64) {
    if norm_power == 0.0 {
        return;
    }
    // Rescale first if the squared norm overflows or underflows.
    if norm_power == 1.0 && !dot(row, row).is_normal() {
        let max_magnitude = row.iter().fold(f64::MIN_POSITIVE, |max, value| value.abs().max(max));
        for value in row.iter_mut() {
            *value /= max_magnitude;
        }
    }
    let norm = dot(row, row).sqrt();
    scale_vector(row, if norm > 0.0 { 1.0 / libm::pow(norm, norm_power) } else { 0.0 });
}

#[cfg(test)]
mod tests {
    use nalgebra::DMatrix;

    use super::*;
    use crate::linalg::vectors::squared_distance;
    use crate::parameters::Scale;
    use crate::random::Random;

    /// Generates correlated columns from latent factors, each with 0.8 times the standard deviation of the previous.
    fn generate_factor_points(point_count: usize, dims: usize) -> Points {
        let mut random = Random::new(7);
        let loadings = DMatrix::from_fn(dims, dims, |_, factor| random.next_normal() * 0.8f64.powi(factor as i32));
        let values = loadings * DMatrix::from_fn(dims, point_count, |_, _| random.next_normal());
        Points::new(values.as_slice().to_vec(), dims).unwrap()
    }

    fn fit_and_transform(points: &Points, metric: Metric, components: u32, whiten: bool) -> Arc<Points> {
        let parameters = Parameters { scale: Scale::None, metric, components, whiten, ..Parameters::default() };
        Space::fit(&Arc::new(points.clone()), &parameters).unwrap().1
    }

    fn to_centred_matrix(points: &Points) -> DMatrix<f64> {
        let matrix = DMatrix::from_row_slice(points.len(), points.dims(), points.values());
        let mean = matrix.row_mean();
        DMatrix::from_fn(points.len(), points.dims(), |row, column| matrix[(row, column)] - mean[column])
    }

    #[test]
    fn components_match_a_dense_eigendecomposition() {
        for dims in [7, 81] {
            let points = generate_factor_points(301, dims);
            let matrix = to_centred_matrix(&points);
            let mut expected = (matrix.transpose() * &matrix).symmetric_eigenvalues().as_slice().to_vec();
            expected.sort_by(|a, b| b.total_cmp(a));
            let actual = to_centred_matrix(&fit_and_transform(&points, Metric::Euclidean, 5, false));
            let error = actual.transpose() * &actual - DMatrix::from_partial_diagonal(5, 5, &expected[..5]);
            assert!(error.amax() < 1e-3 * expected[4], "{error}");
        }
    }

    #[test]
    fn whitening_gives_unit_variance_except_in_the_null_space() {
        let values = generate_factor_points(200, 3).rows().flat_map(|row| [row[0], row[1], row[2], row[0]]).collect();
        let points = Points::new(values, 4).unwrap();
        let actual = to_centred_matrix(&fit_and_transform(&points, Metric::Euclidean, 0, true));
        let error = actual.transpose() * &actual / 200.0 - DMatrix::from_partial_diagonal(4, 4, &[1.0; 3]);
        assert!(error.amax() < 1e-2, "{error}");
    }

    #[test]
    fn cosine_depends_only_on_directions() {
        let extreme = Points::new(vec![3.0, 4.0, 3e200, 4e200, 0.0, -1e-200, 0.0, 0.0], 2).unwrap();
        let normalised = to_directions(&extreme).unwrap();
        let points = Points::new(vec![3.0, 4.0, 30.0, 40.0, 0.0, -0.1, 0.0, 0.0], 2).unwrap();
        let transformed = fit_and_transform(&points, Metric::Cosine, 0, false);
        assert!(squared_distance(transformed.values(), normalised.values()) < 1e-30);
        assert!(squared_distance(normalised.values(), &[0.6, 0.8, 0.6, 0.8, 0.0, -1.0, 0.0, 0.0]) < 1e-30);
    }

    #[test]
    fn low_dimensional_points_are_unchanged() {
        let points = generate_factor_points(100, 20);
        assert_eq!(*fit_and_transform(&points, Metric::Auto, 0, false), points);
    }

    #[test]
    fn projection_is_invariant_to_row_order_shift_and_scale() {
        let points = generate_factor_points(3500, 70);
        let changed_values = points.rows().rev().flatten().map(|value| 1e4 + 3.7 * value).collect();
        let actual = fit_and_transform(&Points::new(changed_values, 70).unwrap(), Metric::Auto, 0, false);
        let expected = fit_and_transform(&points, Metric::Auto, 0, false);
        assert!(expected.dims() < 70);
        assert!(expected.rows().zip(actual.rows().rev()).all(|(a, b)| squared_distance(a, b) < 1e-16));
    }

    #[test]
    fn an_outlier_does_not_change_the_other_distances() {
        let points = generate_factor_points(300, 70);
        let with_outlier = Points::new([points.values(), &[1e12; 70]].concat(), 70).unwrap();
        let expected = fit_and_transform(&points, Metric::Auto, 0, false);
        let actual = fit_and_transform(&with_outlier, Metric::Auto, 0, false);
        for row in 1..300 {
            let compute_distance = |points: &Points| squared_distance(points.row(0), points.row(row));
            assert!((compute_distance(&expected) / compute_distance(&actual) - 1.0).abs() < 5e-2);
        }
    }

    #[test]
    fn equal_rows_stay_equal() {
        for row_count in [1, 80] {
            let points = Points::new(vec![0.1; row_count * 60], 60).unwrap();
            let actual = fit_and_transform(&points, Metric::Auto, 3, true);
            assert!(actual.rows().all(|row| row == actual.row(0)));
        }
    }
}
