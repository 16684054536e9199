//! Tests the splits of a set of points, by comparing their conductance with that of the finest splits, which are noise.
//!
//! H proposes the splits, but only the arcs to the nearest neighbours are evidence: the filter also weakens the cuts
//! that it finds in noise. The constants were fitted together on the accuracy benchmark, so that 1 in 100 samples of
//! noise has clear clusters.

use super::geometry::Geometry;
use super::hierarchy::{Merge, MergeHierarchy, POINT_REGULARISATION};
use super::split_runs::{SplitRun, pool_splits};
use crate::sorting::sorted_by;

/// A low cut weight is often due to chance, so this factor over its square root is subtracted from the log odds.
const SAMPLING_ERROR_FACTOR: f64 = 0.5;
/// The median log odds of the finest third of the splits. All others are measured from it.
const NOISE_LOG_ODDS: f64 = -2.0;
/// The first split of noise is below these log odds plus its sampling error.
const CLEAR_LOG_ODDS: f64 = -0.35;

/// Returns the runs of splits from coarse to fine, and whether the first run gives clear clusters.
pub fn compute_split_runs(hierarchy: &MergeHierarchy, geometry: &Geometry) -> (Vec<SplitRun>, bool) {
    let splits = hierarchy.iter_splits();
    let log_odds: Vec<f64> = splits.clone().map(|split| compute_log_odds(split, geometry)).collect();
    let finest_third = sorted_by(&log_odds[log_odds.len() * 2 / 3..], |&&value| value);
    let bias = finest_third.get(finest_third.len() / 2).map_or(0.0, |&median| median - NOISE_LOG_ODDS);
    // A split is weighted by the number of vertices that it separates.
    let weight_split = |(split, value): (&Merge, &f64)| {
        let log_odds = compute_peak_log_odds(split, geometry).map_or(value - bias, |peak| peak.max(value - bias));
        (log_odds * split.smaller_size, split.smaller_size)
    };
    let runs = pool_splits(splits.zip(&log_odds).map(weight_split), hierarchy.part_count, |mean| mean);

    let is_clear = match (runs.first(), hierarchy.iter_splits().next()) {
        (Some(run), Some(first_split)) => run.log_odds > CLEAR_LOG_ODDS + compute_sampling_error(first_split, geometry),
        _ => false,
    };
    (runs, is_clear)
}

/// Computes the log odds that the two groups of `merge` are distinct clusters, up to a constant.
fn compute_log_odds(merge: &Merge, geometry: &Geometry) -> f64 {
    let dims = geometry.varying_dims as f64;
    let group = merge.weaker_group;
    // Scale the internal weight by `retained_fraction`, the fraction of the volume that stays inside the pair, since
    // in many dimensions a noise cluster has many weak external edges.
    let retained_fraction = (group.internal_volume + merge.link.observed_weight) / group.volume.max(f64::MIN_POSITIVE);
    let cut = compute_cut(merge, geometry);
    let conductance = cut / (cut + group.internal_volume / geometry.mean_degree() * retained_fraction);
    // The conductance of noise scales as surface area over volume.
    let log_noise_conductance = -libm::log(merge.smaller_size) / dims;
    // This is exact in one or two dimensions. In more, the spacing is weaker evidence of the density.
    let log_density_ratio = dims.min(2.0) * merge.valley_depth;
    log_noise_conductance - libm::log(conductance) + log_density_ratio - compute_sampling_error(merge, geometry)
}

/// Computes the log odds that the lower peak of duplicates in `merge` is a mode, or `None` if they are not positive.
///
/// The square root of a Poisson count has a variance of 1/4, so this is z²/2 for the difference between the peak and
/// its saddle, less Bonferroni's correction for choosing the peak among all points.
fn compute_peak_log_odds(merge: &Merge, geometry: &Geometry) -> Option<f64> {
    let [peak, saddle] = merge.peak_and_saddle;
    let log_odds = (peak.sqrt() - saddle.sqrt()).max(0.0).powi(2) - libm::log(geometry.masses.len() as f64);
    // On the scale of the other evidence, which grows with the logarithm of a density ratio.
    (log_odds > 0.0).then(|| log_odds.min(libm::log(peak / saddle)))
}

/// Computes the regularised weight of the arcs between the two groups of `merge`, in mean degrees.
fn compute_cut(merge: &Merge, geometry: &Geometry) -> f64 {
    merge.link.observed_weight / geometry.mean_degree() + POINT_REGULARISATION
}

fn compute_sampling_error(merge: &Merge, geometry: &Geometry) -> f64 {
    SAMPLING_ERROR_FACTOR / compute_cut(merge, geometry).sqrt()
}
