//! Blocks of interleaved vectors, so that one pass over a sparse matrix multiplies all of them.

use fearless_simd::{Simd, SimdBase, f64x8};

/// The number of vectors in a block.
pub const LANES: usize = 8;

/// One entry of each of [`LANES`] vectors. It fills a cache line.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
pub struct Lanes(pub [f64; LANES]);

/// [`LANES`] interleaved vectors.
pub type VectorBlock = Vec<Lanes>;

impl Lanes {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> f64x8<S> {
        f64x8::load_array_ref(simd, &self.0)
    }

    #[inline(always)]
    pub fn store<S: Simd>(vector: f64x8<S>) -> Self {
        Self(vector.to_array())
    }

    #[inline(always)]
    pub fn from_fn(compute_entry: impl Fn(usize) -> f64) -> Self {
        let mut lanes = Self::default();
        for lane in 0..LANES {
            lanes.0[lane] = compute_entry(lane);
        }
        lanes
    }

    #[inline(always)]
    pub fn scaled_by(&self, factor: f64) -> Self {
        Self::from_fn(|lane| factor * self.0[lane])
    }

    /// Computes `self += factor·other`.
    #[inline(always)]
    pub fn add_scaled(&mut self, factor: f64, other: &Self) {
        *self = Self::from_fn(|lane| self.0[lane] + factor * other.0[lane]);
    }
}

/// Computes `Σₖ weights[k]·values[indices[k]]`.
#[inline(always)]
pub fn weighted_sum<S: Simd>(simd: S, indices: &[u32], weights: &[f64], values: &[Lanes]) -> f64x8<S> {
    let mut sum = f64x8::splat(simd, 0.0);
    let mut other_sum = f64x8::splat(simd, 0.0);
    for k in 0..indices.len().min(weights.len()) {
        // Two accumulators alternate, which hides the latency of an addition.
        (sum, other_sum) = (other_sum, sum + values[indices[k] as usize].load(simd) * weights[k]);
    }
    sum + other_sum
}
