//! Linear algebra with bit-identical results on every platform.

#![allow(clippy::needless_range_loop, reason = "in the kernels, plain indices keep the sums in registers")]

pub(crate) mod accumulator;
pub(crate) mod conjugate_gradients;
pub(crate) mod eigen;
pub(crate) mod kmeans;
pub(crate) mod lanes;
pub(crate) mod lloyd;
pub(crate) mod lu;
pub(crate) mod product;
pub(crate) mod select;
mod simd;
pub(crate) mod square_matrix;
pub(crate) mod subspace;
pub(crate) mod vectors;

pub(crate) use accumulator::SparseAccumulator;
pub(crate) use simd::dispatch_simd;
