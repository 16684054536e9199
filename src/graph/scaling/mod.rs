//! Scaling of the columns, before distances are computed.
//!
//! [`Scale::Auto`] weights a table of `counts` by TF-IDF. In any other table it puts columns with different `units` on
//! one scale, and then keeps the gaps in `discrete` columns from deciding the clusters.

mod counts;
mod discrete;
mod sample;
#[cfg(test)]
mod tests;
mod units;

use std::sync::Arc;

use counts::CountWeights;
use discrete::DiscreteColumns;
use sample::Sample;
use units::ColumnScale;

use crate::linalg::vectors::fast_max;
use crate::parameters::Scale;
use crate::{Points, Result};

/// Outside this range, the square of a value or of a difference could overflow or underflow.
const SAFE_MAGNITUDES: std::ops::Range<f64> = 1e-60..1e60;

/// A fitted transformation of the rows.
#[derive(Debug, Clone, Default)]
pub struct Scaling {
    steps: Vec<Step>,
    /// Whether a row's norm is irrelevant, as a document's length is.
    pub is_directional: bool,
    /// One sentence for the user on each decision of [`Scale::Auto`].
    pub notes: Vec<String>,
}

#[derive(Debug, Clone)]
enum Step {
    /// Divides every value by this power of 2, which is exact.
    Exponent(i32),
    Counts(CountWeights),
    Units(Vec<ColumnScale>),
    Discrete(DiscreteColumns),
}

impl Scaling {
    /// Fits the scaling to `points`, and returns it with the scaled points.
    pub fn fit(points: &Arc<Points>, scale: Scale) -> Result<(Self, Arc<Points>)> {
        let mut scaling = Self::default();
        let mut points = points.clone();
        if let Some(exponent) = find_unsafe_exponent(&points) {
            scaling.add_step(Step::Exponent(exponent), &mut points)?;
        }
        match scale {
            Scale::None => {}
            Scale::Standard => scaling.add_step(Step::Units(units::standardise_columns(&points)), &mut points)?,
            Scale::Auto => scaling.add_automatic_steps(&mut points)?,
        }
        Ok((scaling, points))
    }

    fn add_automatic_steps(&mut self, points: &mut Arc<Points>) -> Result<()> {
        let mut sample = Sample::new(points);
        let mut is_table = points.is_scaled() || points.dims() <= units::MAX_TABLE_COLUMNS;
        if !points.is_scaled() {
            if let Some(weights) = CountWeights::fit(points, &sample) {
                self.is_directional = true;
                self.notes.push(weights.describe_weights().into());
                return self.add_step(Step::Counts(weights), points);
            }
            if let Some(scales) = units::fit_scales(&sample, &mut self.notes) {
                self.add_step(Step::Units(scales), points)?;
                sample = Sample::from_rows(points, sample.row_indices);
                is_table = true;
            }
        }
        if is_table && let Some(columns) = DiscreteColumns::fit(points, &sample, &mut self.notes)? {
            self.add_step(Step::Discrete(columns), points)?;
        }
        Ok(())
    }

    fn add_step(&mut self, step: Step, points: &mut Arc<Points>) -> Result<()> {
        *points = step.transform_points(points)?;
        self.steps.push(step);
        Ok(())
    }

    /// Scales `points`. The identity scaling returns the same `Arc`, without a copy.
    pub fn transform_points(&self, points: &Arc<Points>) -> Result<Arc<Points>> {
        self.steps.iter().try_fold(points.clone(), |points, step| step.transform_points(&points))
    }
}

impl Step {
    fn transform_points(&self, points: &Points) -> Result<Arc<Points>> {
        let mut values = points.values().to_vec();
        for row in values.chunks_exact_mut(points.dims()) {
            match self {
                Self::Exponent(exponent) => row.iter_mut().for_each(|value| *value = libm::scalbn(*value, -exponent)),
                Self::Counts(weights) => weights.transform_row(row),
                Self::Units(scales) => row.iter_mut().zip(scales).for_each(|(x, scale)| *x = scale.scale_value(*x)),
                Self::Discrete(columns) => columns.transform_row(row),
            }
            for value in row {
                // A clamped outlier is still far from all other points.
                *value = value.clamp(-SAFE_MAGNITUDES.end, SAFE_MAGNITUDES.end);
            }
        }
        let transformed = Points::new(values, points.dims())?;
        Ok(Arc::new(if points.is_scaled() { transformed.already_scaled() } else { transformed }))
    }
}

/// Returns the binary exponent of the median row's largest value, if that or the largest value of all is unsafe.
fn find_unsafe_exponent(points: &Points) -> Option<i32> {
    let find_max_magnitude = |row: &[f64]| row.iter().fold(0.0, |max, value| fast_max(value.abs(), max));
    let mut magnitudes: Vec<f64> = points.rows().map(find_max_magnitude).filter(|&max| max > 0.0).collect();
    if magnitudes.iter().all(|magnitude| SAFE_MAGNITUDES.contains(magnitude)) {
        return None;
    }
    let median_rank = magnitudes.len() / 2;
    Some(libm::ilogb(*magnitudes.select_nth_unstable_by(median_rank, f64::total_cmp).1))
}
