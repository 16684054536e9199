//! Deterministic samples, and quantiles that are estimated from them.

use crate::sorting::sort_ascending;

/// Whether the mark from `a` to `b` is in a hash-based sample of this `fraction` of all marks. The samples are nested:
/// a larger `fraction` includes every mark of a smaller one.
pub fn is_sampled(a: u32, b: u32, fraction: f64) -> bool {
    let hash = (u64::from(a) << 32 | u64::from(b)).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    let hash = (hash ^ hash >> 32).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    f64::from((hash >> 32) as u32) < fraction * 4_294_967_296.0
}

/// Takes at most 2,000 evenly spaced `items`, or all of them if there are fewer than that.
pub fn sample_evenly<T>(items: impl ExactSizeIterator<Item = T>) -> impl Iterator<Item = T> {
    let stride = items.len() / 2000 + 1;
    items.step_by(stride)
}

/// Estimates the `lower` and `upper` quantiles of the finite `values` from an even sample.
pub fn estimate_quantiles(values: impl ExactSizeIterator<Item = f64>, lower: f64, upper: f64) -> (f64, f64) {
    compute_quantiles(sample_evenly(values).collect(), lower, upper)
}

/// Computes the `lower` and `upper` quantiles of the finite `values`. Both are 0 if there are none.
pub fn compute_quantiles(mut values: Vec<f64>, lower: f64, upper: f64) -> (f64, f64) {
    values.retain(|value| value.is_finite());
    sort_ascending(&mut values, |&value| value);
    let get_quantile = |fraction: f64| {
        let index = (fraction * (values.len() as f64 - 1.0)).round() as usize;
        values.get(index).copied().unwrap_or(0.0)
    };
    (get_quantile(lower), get_quantile(upper))
}
