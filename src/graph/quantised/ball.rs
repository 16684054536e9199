//! The bounding ball of a set of points. It is robust to outliers, and equivariant under row order, shift and scale.

use super::rows::{MAX_NORM, QuantisedRows, round_into};
use crate::linalg::dispatch_simd;
use crate::linalg::vectors::{add_scaled, dot, scale_vector, squared_distance};
use crate::sorting::sort_ascending;
use crate::{Points, parallel};

/// A point is an outlier if its distance from the centre exceeds this multiple of the 90th percentile.
pub(crate) const OUTLIER_DISTANCE_RATIO: f64 = 8.0;

/// Samples at most `sample_size` point indices, evenly spaced in the order of the points' projections on a direction
/// that is independent of the order of the columns.
pub(crate) fn sample_evenly(points: &Points, sample_size: usize) -> Vec<usize> {
    let direction = points.deviations();
    let mut projections = vec![(0.0, 0); points.len()];
    parallel::for_each_block(&mut projections, 1024, |offset, block| {
        dispatch_simd!(_, {
            for (index, entry) in (offset..).zip(block) {
                *entry = (dot(points.row(index), &direction), index);
            }
        });
    });
    sort_ascending(&mut projections, |&(projection, _)| projection);
    // The products can overflow a 32-bit `usize`.
    let point_count = projections.len() as u64;
    let sample_size = point_count.min(sample_size as u64);
    let ranks = (0..sample_size).map(|i| (2 * i + 1) * point_count / (2 * sample_size));
    ranks.map(|rank| projections[rank as usize].1).collect()
}

/// A ball that contains all points except outliers.
pub(crate) struct BoundingBall {
    pub centre: Vec<f64>,
    pub radius: f64,
}

impl BoundingBall {
    /// Fits the ball around the mean of the points at the indices in `sample`, which must not be empty.
    pub fn from_sample(points: &Points, sample: &[usize]) -> Self {
        let mut inliers = sample.to_vec();
        loop {
            let mut centre = vec![0.0; points.dims()];
            let mut squared_distances = Vec::with_capacity(inliers.len());
            dispatch_simd!(_, {
                for &index in &inliers {
                    add_scaled(&mut centre, 1.0, points.row(index));
                }
                scale_vector(&mut centre, 1.0 / inliers.len() as f64);
                for &index in &inliers {
                    squared_distances.push(squared_distance(points.row(index), &centre));
                }
            });
            let percentile_rank = (inliers.len() - 1) * 9 / 10;
            let percentile = *squared_distances.clone().select_nth_unstable_by(percentile_rank, f64::total_cmp).1;
            let threshold = OUTLIER_DISTANCE_RATIO * OUTLIER_DISTANCE_RATIO * percentile;
            let within_threshold =
                inliers.iter().zip(&squared_distances).filter(|&(_, &distance)| distance <= threshold);
            let retained: Vec<usize> = within_threshold.map(|(&index, _)| index).collect();
            // If the retained points coincide, the outliers are the only variation, and must stay inside the ball.
            let is_degenerate = || retained.iter().all(|&index| points.row(index) == points.row(retained[0]));
            if retained.len() == inliers.len() || is_degenerate() {
                return Self { centre, radius: squared_distances.into_iter().fold(0.0, f64::max).sqrt() };
            }
            inliers = retained;
        }
    }

    /// The number of quantisation steps per unit of distance.
    pub fn steps_per_unit(&self) -> f64 {
        MAX_NORM / self.radius.clamp(1e-150, 1e150)
    }

    /// Quantises the points at `indices`, after projecting those outside the ball onto it.
    ///
    /// The projection never increases a distance, so quantised distances are lower bounds, up to rounding.
    pub fn quantise_rows(&self, points: &Points, indices: &[usize]) -> QuantisedRows {
        let mut rows = QuantisedRows::zeros(indices.len(), points.dims());
        let pairs_per_row = rows.pairs_per_row;
        parallel::for_each_block(&mut rows.pairs, 1024 * pairs_per_row, |offset, block| {
            let indices = &indices[offset / pairs_per_row..];
            dispatch_simd!(_, {
                for (row, &index) in block.chunks_exact_mut(pairs_per_row).zip(indices) {
                    let distance = squared_distance(points.row(index), &self.centre).sqrt();
                    if distance.is_finite() {
                        round_into(
                            row,
                            points.row(index),
                            &self.centre,
                            self.steps_per_unit().min(MAX_NORM / distance),
                        );
                    }
                }
            });
        });
        rows
    }
}
