//! Applies many steps of the lazy random walk to a block of vectors, in about 3·√t sparse products for t steps.
//!
//! With S = D^-½·W·D^-½, the walk that stays put with probability ½ is M = (I + S)/2. Its power Mᵗ has the Chebyshev
//! expansion Σₖ aₖ·Tₖ(S), where aₖ is the probability that a fair walk on the integers ends at ±2k after 2t steps
//! (Sachdeva and Vishnoi). The aₖ decay like exp(−k²/t), so the sum is truncated.

use std::ops::RangeInclusive;

use fearless_simd::f32x16;
use fearless_simd::prelude::*;

use crate::graph::arcs::CompactAdjacency;
use crate::linalg::dispatch_simd;
use crate::random::Random;
use crate::{Components, parallel};

/// The number of vectors in a block.
pub const BLOCK_WIDTH: usize = 32;
/// An expansion ends at the first coefficient below this fraction of a₀. Each eigenvalue's error is then about 2e-5.
const POWER_TOLERANCE: f64 = 1e-4;
/// The same for a trace, in which the errors of all eigenvalues can add up.
const TRACE_TOLERANCE: f64 = 1e-7;
/// One expansion shrinks a block by at most this factor, so that the result stays far above the expansion's error.
const MIN_ATTENUATION: f64 = 0.01;
/// An upper bound on the error of [`LazyWalk::apply_steps`], relative to the norm of its result.
pub const RELATIVE_ERROR: f64 = POWER_TOLERANCE / MIN_ATTENUATION;
/// Smaller entries of S are dropped, since their products would be subnormal, which is slow.
const MIN_ENTRY: f64 = 1e-15;

/// One vertex's entry in each vector of a block.
#[derive(Debug, Clone, Copy, Default)]
#[repr(align(64))]
pub struct BlockRow(pub [f32; BLOCK_WIDTH]);

impl BlockRow {
    #[inline(always)]
    pub fn load<S: Simd>(&self, simd: S) -> [f32x16<S>; 2] {
        [f32x16::from_slice(simd, &self.0[..16]), f32x16::from_slice(simd, &self.0[16..])]
    }

    #[inline(always)]
    pub fn store<S: Simd>(&mut self, [low, high]: [f32x16<S>; 2]) {
        low.store_slice(&mut self.0[..16]);
        high.store_slice(&mut self.0[16..]);
    }
}

/// The matrix S of a graph in compressed sparse row form, with its eigenvectors of eigenvalue 1.
pub struct LazyWalk<'a> {
    offsets: Vec<usize>,
    entries: Vec<(u32, f32)>,
    components: &'a Components,
    /// √(d/vol) at each vertex, where vol is its component's volume: a unit eigenvector for each component.
    pub stationary: Vec<f32>,
}

impl<'a> LazyWalk<'a> {
    pub fn new(adjacency: &CompactAdjacency, degrees: &[f64], components: &'a Components) -> Self {
        let inverse_roots: Vec<f64> = degrees.iter().map(|degree| 1.0 / degree.sqrt()).collect();
        let mut offsets = vec![0];
        let mut entries = Vec::new();
        let mut volumes = vec![0.0; components.sizes.len()];
        for (vertex, inverse_root) in inverse_roots.iter().enumerate() {
            for (neighbour, weight) in adjacency.iter_neighbours(vertex) {
                let entry = weight * inverse_root * inverse_roots[neighbour as usize];
                if entry > MIN_ENTRY {
                    entries.push((neighbour, entry as f32));
                }
            }
            offsets.push(entries.len());
            volumes[components.of[vertex] as usize] += degrees[vertex];
        }
        let compute_stationary = |(&degree, &component): (&f64, &u32)| {
            if degree > 0.0 { (degree / volumes[component as usize]).sqrt() as f32 } else { 1.0 }
        };
        let stationary = degrees.iter().zip(&components.of).map(compute_stationary).collect();
        Self { offsets, entries, components, stationary }
    }

    /// Draws a block of random signs, and removes its stationary part.
    pub fn draw_block(&self) -> Vec<BlockRow> {
        let mut random = Random::new(1);
        let draw_row = |_| {
            let bits = random.next_bits();
            BlockRow(std::array::from_fn(|lane| (bits >> lane & 1) as f32 * 2.0 - 1.0))
        };
        let mut block: Vec<BlockRow> = self.stationary.iter().map(draw_row).collect();
        self.remove_stationary(&mut block);
        block
    }

    /// Replaces `block`, which must have no stationary part, by a multiple of Mᵗ·`block`, for t = `step_count`. Returns
    /// the factor by which Mᵗ shrinks it.
    pub fn apply_steps(&self, block: &mut Vec<BlockRow>, step_count: u32) -> f64 {
        let mut attenuation = 1.0;
        let mut remaining_count = step_count;
        let mut squared_norm = compute_mean_product(block, block);
        while remaining_count > 0 && squared_norm > 0.0 {
            let mut previous = vec![BlockRow::default(); block.len()];
            let mut current = previous.clone();
            // By Jensen's inequality, t steps shrink the block by at most the t-th power of its Rayleigh quotient.
            self.apply_recurrence(1.0, block, None, &mut current);
            let quotient = (0.5 + 0.5 * compute_mean_product(block, &current) / squared_norm).clamp(0.5, 1.0 - 1e-9);
            let chunk_length = remaining_count.min((libm::log(MIN_ATTENUATION) / libm::log(quotient)) as u32);
            remaining_count -= chunk_length;

            // Clenshaw's recurrence, bₖ = aₖ·X + 2·S·bₖ₊₁ − bₖ₊₂. The product above gives its first two terms.
            let scale = 1.0 / squared_norm.sqrt();
            let coefficients = compute_coefficients(chunk_length, POWER_TOLERANCE);
            let get_coefficient = |degree: usize| (scale * coefficients[degree]) as f32;
            let get_factor = |degree: usize| if degree == 0 { 1.0 } else { 2.0 };
            let last = coefficients.len() - 1;
            let [last_coefficient, next_coefficient] = [last, last - 1].map(get_coefficient);
            let product_coefficient = get_factor(last - 1) * last_coefficient;
            for ((previous, current), source) in previous.iter_mut().zip(&mut current).zip(block.iter()) {
                for ((previous, current), source) in previous.0.iter_mut().zip(&mut current.0).zip(source.0) {
                    *previous = last_coefficient * source;
                    *current = product_coefficient * *current + next_coefficient * source;
                }
            }
            for degree in (0..last - 1).rev() {
                let source = Some((get_coefficient(degree), &block[..]));
                self.apply_recurrence(get_factor(degree), &current, source, &mut previous);
                std::mem::swap(&mut previous, &mut current);
            }
            *block = current;
            self.remove_stationary(block);
            squared_norm = compute_mean_product(block, block);
            attenuation *= squared_norm.sqrt();
        }
        attenuation
    }

    /// Returns the first t of `step_counts` at which the trace of Mᵗ, without the eigenvalues 1, is at most `max_trace`,
    /// or else the last. The trace is Hutchinson's estimate from the random `block`.
    pub fn find_step_count(&self, block: &[BlockRow], step_counts: RangeInclusive<u32>, max_trace: f64) -> u32 {
        let max_step_count = *step_counts.end();
        let mut current = block.to_vec();
        let mut previous = vec![BlockRow::default(); block.len()];
        // `moments[k]` estimates the trace of Tₖ(S).
        let mut moments = vec![compute_mean_product(block, block)];
        let mut previous_trace = f64::INFINITY;
        for step_count in step_counts {
            let coefficients = compute_coefficients(step_count, TRACE_TOLERANCE);
            while moments.len() < coefficients.len() {
                // One product gives two moments, as T₂ₖ₊₁ = 2·Tₖ₊₁·Tₖ − T₁ and T₂ₖ₊₂ = 2·Tₖ₊₁² − T₀.
                self.apply_recurrence(if moments.len() == 1 { 1.0 } else { 2.0 }, &current, None, &mut previous);
                std::mem::swap(&mut previous, &mut current);
                let product = compute_mean_product(&current, &previous);
                moments.push(2.0 * product - moments.get(1).unwrap_or(&product));
                moments.push(2.0 * compute_mean_product(&current, &current) - moments[0]);
            }
            let trace: f64 = coefficients.iter().zip(&moments).map(|(coefficient, moment)| coefficient * moment).sum();
            if trace <= max_trace {
                return step_count;
            }
            // The trace is log-convex, so it never decays faster than it does now.
            if trace * libm::pow(trace / previous_trace, (max_step_count - step_count).into()) > max_trace {
                break;
            }
            previous_trace = trace;
        }
        max_step_count
    }

    /// Projects each vector of `block` onto the complement of the eigenvectors of eigenvalue 1.
    #[inline(never)]
    fn remove_stationary(&self, block: &mut [BlockRow]) {
        let mut projections = vec![[0.0; BLOCK_WIDTH]; self.components.sizes.len()];
        for ((row, &stationary), &component) in block.iter().zip(&self.stationary).zip(&self.components.of) {
            for (projection, &value) in projections[component as usize].iter_mut().zip(&row.0) {
                *projection += f64::from(stationary * value);
            }
        }
        for ((row, &stationary), &component) in block.iter_mut().zip(&self.stationary).zip(&self.components.of) {
            for (value, &projection) in row.0.iter_mut().zip(&projections[component as usize]) {
                *value -= stationary * projection as f32;
            }
        }
    }

    /// Sets `output` to `factor`·S·`input` − `output`, plus a multiple of a `source` block if there is one.
    fn apply_recurrence(
        &self,
        factor: f32,
        input: &[BlockRow],
        source: Option<(f32, &[BlockRow])>,
        output: &mut [BlockRow],
    ) {
        parallel::for_each_block(output, parallel::MIN_VERTICES, |start, output| {
            dispatch_simd!(simd, {
                for (vertex, row) in (start..).zip(output.iter_mut()) {
                    let mut sums = [f32x16::splat(simd, 0.0); 2];
                    for &(neighbour, entry) in &self.entries[self.offsets[vertex]..self.offsets[vertex + 1]] {
                        let [low, high] = input[neighbour as usize].load(simd);
                        sums = [sums[0] + low * entry, sums[1] + high * entry];
                    }
                    let [low, high] = row.load(simd);
                    sums = [sums[0] * factor - low, sums[1] * factor - high];
                    if let Some((coefficient, source)) = source {
                        let [low, high] = source[vertex].load(simd);
                        sums = [sums[0] + low * coefficient, sums[1] + high * coefficient];
                    }
                    row.store(sums);
                }
            });
        });
    }
}

/// Computes the aₖ for t = `step_count`, down to `tolerance`·a₀. They sum to 1, so eigenvalue 1 is exact.
fn compute_coefficients(step_count: u32, tolerance: f64) -> Vec<f64> {
    let t = f64::from(step_count);
    let mut coefficients = vec![1.0];
    // The ratio of the binomial coefficients C(2t, t + k) and C(2t, t).
    let mut ratio = 1.0;
    for k in (1..=step_count).map(f64::from) {
        ratio *= (t - k + 1.0) / (t + k);
        if ratio < tolerance {
            break;
        }
        coefficients.push(2.0 * ratio);
    }
    let total: f64 = coefficients.iter().sum();
    coefficients.iter().map(|coefficient| coefficient / total).collect()
}

/// Computes the dot product of each vector of `left` with the same vector of `right`, and returns their mean.
#[inline(never)]
pub fn compute_mean_product(left: &[BlockRow], right: &[BlockRow]) -> f64 {
    // Short runs are summed in `f32`, whose rounding error would otherwise grow with the vertex count.
    const RUN_LENGTH: usize = 32;
    let mut total = 0.0;
    dispatch_simd!(simd, {
        for (left_run, right_run) in left.chunks(RUN_LENGTH).zip(right.chunks(RUN_LENGTH)) {
            let mut sums = f32x16::splat(simd, 0.0);
            for (left_row, right_row) in left_run.iter().zip(right_run) {
                let [left_low, left_high] = left_row.load(simd);
                let [right_low, right_high] = right_row.load(simd);
                sums += left_low * right_low + left_high * right_high;
            }
            total += sums.to_array().into_iter().map(f64::from).sum::<f64>();
        }
    });
    total / BLOCK_WIDTH as f64
}
