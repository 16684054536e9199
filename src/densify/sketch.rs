//! A random sketch of where long walks end, from which the diffusion cosine of any two vertices is one dot product.
//!
//! The cosine c compares the distributions of two lazy walkers, less the stationary distribution. It is near 1 within a
//! cluster, and near or below 0 between clusters. Applying the walk to 32 random vectors preserves it up to a standard
//! error of (1 − c²)/√32 (Johnson and Lindenstrauss).

use std::ops::RangeInclusive;

use fearless_simd::prelude::*;
use fearless_simd::{f32x16, i32x16};

use super::lazy_walk::{BLOCK_WIDTH, BlockRow, LazyWalk, RELATIVE_ERROR, compute_mean_product};
use crate::graph::arcs::CompactAdjacency;
use crate::linalg::dispatch_simd;
use crate::{Components, Graph, Progress, Stage, parallel};

/// The automatic walk length is twice the first of these step counts at which the trace of Mᵗ is at most [`MAX_TRACE`].
/// The upper bound limits the cost on data of few dimensions.
const HALF_WALK_LENGTHS: RangeInclusive<u32> = 6..=100;
/// The trace counts the eigenvectors that a walk still tells apart. Bounds from 2 to 8 score alike on the benchmark.
const MAX_TRACE: f64 = 4.0;
/// The short walk is this many times shorter than the long one. It resolves the clusters that the long one merges.
const LENGTH_RATIO: f64 = 5.0;
/// The norm of a [`Direction`]. The sum of two dot products then fits an `i32`.
const QUANTISED_NORM: f32 = 16_384.0;

/// A unit vector as integers, whose dot products are exact on every platform.
#[derive(Debug, Clone, Copy)]
#[repr(align(64))]
pub struct Direction([i16; BLOCK_WIDTH]);

/// One vertex's directions after the short and after the long walk.
pub type Directions = [Direction; 2];

/// The mean cosine of corresponding directions, as an integer with the same order.
#[derive(Debug, Clone, Copy)]
pub struct Similarity(pub i32);

impl Similarity {
    #[inline(always)]
    fn new<S: Simd, const N: usize>(simd: S, left: [&Direction; N], right: [&Direction; N]) -> Self {
        let mut sums = S::i32s::splat(simd, 0);
        for (left, right) in left.into_iter().zip(right) {
            for (left, right) in left.0.chunks_exact(S::i16s::LEN).zip(right.0.chunks_exact(S::i16s::LEN)) {
                sums += S::i16s::from_slice(simd, left).pairwise_dot_product(S::i16s::from_slice(simd, right));
            }
        }
        Self(sums.reduce_sum() / N as i32)
    }

    #[inline(always)]
    pub fn to_cosine(self) -> f32 {
        // Rounding can make a direction slightly longer than its norm.
        (self.0 as f32 / (QUANTISED_NORM * QUANTISED_NORM)).clamp(-1.0, 1.0)
    }
}

/// The directions of each vertex. Directions in different components cannot be compared.
#[derive(Debug, Clone)]
pub struct WalkSketch {
    pub directions: Vec<Directions>,
    /// The step count t of the long walk.
    pub walk_length: u32,
    /// About how many regions the long walks tell apart: the trace of M²ᵗ, without its eigenvalues 1.
    pub region_count: f64,
}

impl WalkSketch {
    /// Sketches walks of `walk_length` steps on `graph`, or of an automatic length if that is 0. It takes time linear in
    /// the edge count.
    pub fn new(graph: &Graph, components: &Components, walk_length: u32, progress: Progress) -> Self {
        let adjacency = CompactAdjacency::new(graph);
        let degrees = graph.degrees();
        let walk = LazyWalk::new(&adjacency, &degrees, components);
        let mut block = walk.draw_block();
        let walk_length = match walk_length {
            0 => 2 * walk.find_step_count(&block, HALF_WALK_LENGTHS, MAX_TRACE),
            explicit => explicit,
        };
        let short_length = (f64::from(walk_length) / LENGTH_RATIO).round() as u32;

        let mut directions = vec![[Direction([0; BLOCK_WIDTH]); 2]; graph.vertex_count()];
        let mut region_count = compute_mean_product(&block, &block);
        for (time_index, step_count) in [short_length, walk_length - short_length].into_iter().enumerate() {
            progress.report(Stage::Walks, 0.1 + 0.2 * time_index as f64);
            let attenuation = walk.apply_steps(&mut block, step_count);
            region_count *= attenuation * attenuation;
            let unit_rows = normalise_rows(&block, &walk.stationary);
            write_neighbour_means(&adjacency, &degrees, &unit_rows, time_index, &mut directions);
        }
        Self { directions, walk_length, region_count }
    }

    /// Computes the diffusion cosine c of vertices `a` and `b`, after the long walk.
    #[inline(always)]
    pub fn compare_long_walks(&self, simd: impl Simd, a: usize, b: usize) -> Similarity {
        Similarity::new(simd, [&self.directions[a][1]], [&self.directions[b][1]])
    }

    /// Computes the mean of the cosines of vertices `a` and `b` after the short and after the long walk.
    #[inline(always)]
    pub fn compare_both_walks(&self, simd: impl Simd, a: usize, b: usize) -> Similarity {
        Similarity::new(simd, self.directions[a].each_ref(), self.directions[b].each_ref())
    }

    /// Computes c, for a caller that is not inside `dispatch_simd!`.
    pub fn compute_cosine(&self, a: usize, b: usize) -> f32 {
        dispatch_simd!(simd, { self.compare_long_walks(simd, a, b) }).to_cosine()
    }

    /// Returns the unit vector of `vertex` after the long walk.
    #[cfg(any(test, feature = "web"))]
    pub fn to_unit_vector(&self, vertex: usize) -> Vec<f32> {
        self.directions[vertex][1].0.iter().map(|&value| f32::from(value) / QUANTISED_NORM).collect()
    }
}

/// Returns the rows of `block` as unit vectors, after replacing its first vector by a small multiple of `stationary`.
///
/// In a component whose walkers have mixed completely, that vector outweighs the rounding errors in the others, so
/// that c is 1.
#[inline(never)]
fn normalise_rows(block: &[BlockRow], stationary: &[f32]) -> Vec<BlockRow> {
    let norm = (compute_mean_product(block, block) * BLOCK_WIDTH as f64).sqrt();
    let stationary_scale = if norm > 0.0 { (RELATIVE_ERROR * norm) as f32 } else { 1.0 };
    let mut rows = block.to_vec();
    dispatch_simd!(simd, {
        for (row, stationary) in rows.iter_mut().zip(stationary) {
            row.0[0] = stationary_scale * stationary;
            row.store(rescale_vector(row.load(simd), 1.0));
        }
    });
    rows
}

/// Sets direction `time_index` of each vertex to the weighted mean of its neighbours' `unit_rows`.
///
/// This last step is never lazy. It removes the trace of a walker's own start, which is strongest at a low degree.
fn write_neighbour_means(
    adjacency: &CompactAdjacency,
    degrees: &[f64],
    unit_rows: &[BlockRow],
    time_index: usize,
    directions: &mut [Directions],
) {
    parallel::for_each_block(directions, parallel::MIN_VERTICES, |start, directions| {
        dispatch_simd!(simd, {
            for (vertex, directions) in (start..).zip(directions.iter_mut()) {
                let mut sums = [f32x16::splat(simd, 0.0); 2];
                for (neighbour, weight) in adjacency.iter_neighbours(vertex) {
                    let probability = (weight / degrees[vertex]) as f32;
                    let [low, high] = unit_rows[neighbour as usize].load(simd);
                    sums = [sums[0] + low * probability, sums[1] + high * probability];
                }
                let (outputs, _) = directions[time_index].0.as_chunks_mut::<16>();
                for (output, values) in outputs.iter_mut().zip(rescale_vector(sums, QUANTISED_NORM)) {
                    *output = i32x16::truncate_from(values.round_ties_even()).to_array().map(|value| value as i16);
                }
            }
        });
    });
}

/// Scales `vector` to `norm`, or to 0 if its own norm underflows.
#[inline(always)]
fn rescale_vector<S: Simd>([low, high]: [f32x16<S>; 2], norm: f32) -> [f32x16<S>; 2] {
    // A fixed order of additions gives the same sum at every SIMD width.
    let (first, second) = (low * low + high * high).split();
    let (first, second) = (first + second).split();
    let [w, x, y, z] = (first + second).to_array();
    let squared_norm = (w + x) + (y + z);
    let factor = if squared_norm > 1e-36 { norm / squared_norm.sqrt() } else { 0.0 };
    [low * factor, high * factor]
}
