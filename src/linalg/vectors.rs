//! Vector operations that sum in one fixed order, whatever the SIMD width.
//!
//! They are always inlined, so that they use the instruction set of the enclosing `dispatch_simd!`.

use super::simd::dispatch_simd;

/// Shorter vectors are summed sequentially.
pub(crate) const MIN_SIMD_LENGTH: usize = 16;

/// Computes `Σᵢ term(a[i], b[i])`.
#[inline(always)]
fn sum_terms(a: &[f64], b: &[f64], term: impl Fn(f64, f64) -> f64) -> f64 {
    let mut total = 0.0;
    let mut tail_start = 0;
    if a.len() >= MIN_SIMD_LENGTH {
        let mut lane_sums = [0.0; 8];
        for (x, y) in a.as_chunks::<8>().0.iter().zip(b.as_chunks::<8>().0) {
            for lane in 0..8 {
                lane_sums[lane] += term(x[lane], y[lane]);
            }
        }
        total = lane_sums.iter().sum();
        tail_start = a.len() / 8 * 8;
    }
    for (&x, &y) in a[tail_start..].iter().zip(&b[tail_start..]) {
        total += term(x, y);
    }
    total
}

#[inline(always)]
pub(crate) fn dot(a: &[f64], b: &[f64]) -> f64 {
    sum_terms(a, b, |x, y| x * y)
}

#[inline(always)]
pub(crate) fn sum(values: &[f64]) -> f64 {
    sum_terms(values, values, |x, _| x)
}

/// Computes [`dot`] at the widest SIMD level, for a caller that is not inside `dispatch_simd!`.
pub(crate) fn simd_dot(a: &[f64], b: &[f64]) -> f64 {
    dispatch_simd!(_, { dot(a, &b[..a.len()]) })
}

/// Computes the squared Euclidean distance. Its rounding determines which neighbours tie.
#[inline(always)]
pub fn squared_distance(a: &[f64], b: &[f64]) -> f64 {
    sum_terms(a, b, |x, y| (x - y) * (x - y))
}

/// Computes `Σᵢ ((a[i] − b[i])·scales[i])²`.
#[inline(always)]
pub(crate) fn scaled_squared_distance(a: &[f64], b: &[f64], scales: &[f64]) -> f64 {
    let term = |x: f64, y: f64, scale: f64| ((x - y) * scale) * ((x - y) * scale);
    let (a_chunks, a_tail) = a.as_chunks::<8>();
    let (b_chunks, b_tail) = b.as_chunks::<8>();
    let (scale_chunks, scale_tail) = scales.as_chunks::<8>();
    let mut lane_sums = [0.0; 8];
    for ((x, y), scale) in a_chunks.iter().zip(b_chunks).zip(scale_chunks) {
        for lane in 0..8 {
            lane_sums[lane] += term(x[lane], y[lane], scale[lane]);
        }
    }
    let pair_sums: [f64; 4] = std::array::from_fn(|lane| lane_sums[lane] + lane_sums[lane + 4]);
    let mut total = (pair_sums[0] + pair_sums[2]) + (pair_sums[1] + pair_sums[3]);
    for ((&x, &y), &scale) in a_tail.iter().zip(b_tail).zip(scale_tail) {
        total += term(x, y, scale);
    }
    total
}

/// Computes `vector += factor·other`.
#[inline(always)]
pub(crate) fn add_scaled(vector: &mut [f64], factor: f64, other: &[f64]) {
    for (x, y) in vector.iter_mut().zip(other) {
        *x += factor * y;
    }
}

/// Multiplies `vector` by `factor`.
#[inline(always)]
pub(crate) fn scale_vector(vector: &mut [f64], factor: f64) {
    for x in vector {
        *x *= factor;
    }
}

/// Returns `value` if `condition` holds, and 0 otherwise. Unlike an `if` between floats, it compiles without a branch.
#[inline(always)]
pub(crate) fn value_or_zero(condition: bool, value: f64) -> f64 {
    f64::from_bits(std::hint::select_unpredictable(condition, value.to_bits(), 0))
}

/// Returns the minimum in one instruction on every platform, unlike `f64::min`, which checks for NaN.
#[inline(always)]
pub(crate) fn fast_min(a: f64, b: f64) -> f64 {
    // Browsers compile a choice between two scalar floats to a branch.
    #[cfg(target_arch = "wasm32")]
    {
        use std::arch::wasm32::{f64x2_extract_lane, f64x2_pmin, f64x2_splat};
        f64x2_extract_lane::<0>(f64x2_pmin(f64x2_splat(a), f64x2_splat(b)))
    }
    #[cfg(not(target_arch = "wasm32"))]
    if b < a { b } else { a }
}

/// Returns the maximum. See [`fast_min`].
#[inline(always)]
pub(crate) fn fast_max(a: f64, b: f64) -> f64 {
    #[cfg(target_arch = "wasm32")]
    {
        use std::arch::wasm32::{f64x2_extract_lane, f64x2_pmax, f64x2_splat};
        f64x2_extract_lane::<0>(f64x2_pmax(f64x2_splat(a), f64x2_splat(b)))
    }
    #[cfg(not(target_arch = "wasm32"))]
    if a < b { b } else { a }
}
