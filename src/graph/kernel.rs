//! Kernels, which turn the neighbour lists into a weighted graph.

use super::arcs::{ArcBuckets, PackedWeight};
use super::builder::build_sorted_edges;
use super::neighbours::Neighbours;
use crate::linalg::dispatch_simd;
use crate::linalg::vectors::squared_distance;
use crate::parameters::Kernel;
use crate::{Graph, Points, parallel};

/// The weights of a point sum to 1 + `MASS_FRACTION`·k, which is its effective number of neighbours.
const MASS_FRACTION: f32 = 0.3;
/// The bandwidth is at least the k-th squared distance divided by `MAX_RATE`, so that nearly equal distances get nearly
/// equal weights.
const MAX_RATE: f32 = 50.0;
/// Every weight is at least exp(−`MAX_EXPONENT`) ≈ 1e-4, so that k alone determines which edges exist.
const MAX_EXPONENT: f32 = 9.2;
/// The number of points whose bandwidths are solved together, one per SIMD lane.
const BATCH_SIZE: usize = 16;
/// The factor on the weight of an edge of which only one endpoint has the other as a neighbour.
const ONE_SIDED_WEIGHT: f64 = 0.02;

/// Builds the graph that joins each point to its `neighbours`, in O(n·k).
pub fn build_neighbour_graph(points: &Points, neighbours: &Neighbours, kernel: Kernel) -> Graph {
    let mut weights = neighbours.squared.clone();
    match kernel {
        Kernel::Adaptive => {
            apply_adaptive_kernel(&mut weights, neighbours.k);
            let combine =
                |x: f64, y: f64| ((x * y).sqrt() + ONE_SIDED_WEIGHT * (x + y)) / (1.0 + 2.0 * ONE_SIDED_WEIGHT);
            symmetrise_arcs(neighbours, &weights, combine)
        }
        Kernel::Gaussian => {
            let bandwidth =
                (neighbours.k as f64 / 100.0 * compute_mean_squared_distance(points)).max(f64::MIN_POSITIVE);
            for weight in &mut weights {
                *weight = libm::exp(-*weight / bandwidth);
            }
            symmetrise_arcs(neighbours, &weights, f64::max)
        }
        Kernel::Unweighted => symmetrise_arcs(neighbours, &weights, |_, _| 1.0),
    }
}

/// Computes the mean squared distance over all n² pairs, which is twice the total variance.
fn compute_mean_squared_distance(points: &Points) -> f64 {
    let mean = points.mean();
    2.0 * points.rows().map(|point| squared_distance(point, &mean)).sum::<f64>() / points.len() as f64
}

/// Replaces each row of `k` ascending `squared_distances` by exp(−(d² − d₁²)/s). The bandwidth s makes the row sum to
/// 1 + [`MASS_FRACTION`]·k, as in UMAP (McInnes, Healy and Melville).
pub(crate) fn apply_adaptive_kernel(squared_distances: &mut [f64], k: usize) {
    parallel::for_each_block(squared_distances, 2048 * k, |_, block| {
        let mut excesses = vec![[0.0; BATCH_SIZE]; k];
        dispatch_simd!(_, {
            for batch in block.chunks_mut(BATCH_SIZE * k) {
                apply_adaptive_kernel_to_batch(batch, &mut excesses);
            }
        });
    });
}

/// Applies the kernel to at most [`BATCH_SIZE`] `rows`. `excesses` is scratch space of length k.
#[inline(always)]
fn apply_adaptive_kernel_to_batch(rows: &mut [f64], excesses: &mut [[f32; BATCH_SIZE]]) {
    let k = excesses.len();
    // An excess is d² − d₁², divided by the k-th d².
    for (lane, row) in rows.chunks_exact(k).enumerate() {
        let min_distance = row[0];
        let max_distance = row[k - 1].max(f64::MIN_POSITIVE);
        for (excess, distance) in excesses.iter_mut().zip(row) {
            excess[lane] = ((distance - min_distance) / max_distance) as f32;
        }
    }
    let rates = solve_rates(excesses);
    for (lane, row) in rows.chunks_exact_mut(k).enumerate() {
        for (weight, excess) in row.iter_mut().zip(&*excesses) {
            let exponent = (rates[lane].min(MAX_RATE) * excess[lane]).min(MAX_EXPONENT);
            *weight = approximate_negative_exp(exponent).into();
        }
    }
}

/// Solves Σ exp(−rate·excess) = 1 + [`MASS_FRACTION`]·k for the rate of each lane, by Newton's method.
///
/// The logarithm of the sum is convex in the rate, so the iterates increase to the root and never overshoot.
#[inline(always)]
fn solve_rates(excesses: &[[f32; BATCH_SIZE]]) -> [f32; BATCH_SIZE] {
    let target_sum = 1.0 + MASS_FRACTION * excesses.len() as f32;
    let mut rates = [0.0f32; BATCH_SIZE];
    loop {
        let mut sums = [0.0f32; BATCH_SIZE];
        let mut slopes = [0.0f32; BATCH_SIZE];
        for excess in excesses {
            for lane in 0..BATCH_SIZE {
                let exponent = rates[lane] * excess[lane];
                let weight = if exponent < MAX_EXPONENT { approximate_negative_exp(exponent) } else { 0.0 };
                sums[lane] += weight;
                slopes[lane] += weight * excess[lane];
            }
        }
        let mut is_any_active = false;
        for lane in 0..BATCH_SIZE {
            let sum = sums[lane];
            let slope = slopes[lane];
            let is_active = (sum > target_sum * 1.0001) & (slope > 1e-20) & (rates[lane] < MAX_RATE);
            // A tight lower bound of log(sum / target_sum).
            let log_ratio = 2.0 * (sum - target_sum) / (sum + target_sum);
            rates[lane] += if is_active { log_ratio * sum / slope } else { 0.0 };
            is_any_active |= is_active;
        }
        if !is_any_active {
            return rates;
        }
    }
}

/// Approximates exp(−x) to five digits for x ≤ [`MAX_EXPONENT`], as the 32nd power of a Taylor polynomial. It
/// vectorises, and rounds identically on every platform.
#[inline(always)]
fn approximate_negative_exp(x: f32) -> f32 {
    let y = x * (-1.0 / 32.0);
    let root = 1.0 + y * (1.0 + y * (0.5 + y * (1.0 / 6.0 + y * (1.0 / 24.0 + y * (1.0 / 120.0 + y * (1.0 / 720.0))))));
    (0..5).fold(root, |power, _| power * power)
}

/// Builds one edge for each pair with an arc in either direction. Its weight is `combine` of the two arcs' `weights`,
/// with 0 for a missing arc.
fn symmetrise_arcs(neighbours: &Neighbours, weights: &[f64], combine: impl Fn(f64, f64) -> f64 + Sync) -> Graph {
    let k = neighbours.k;
    let point_count = neighbours.indices.len() / k;
    let to_arc = |a: usize, arc_index: usize| {
        let b = neighbours.indices[arc_index];
        (a.min(b as usize), b.max(a as u32), PackedWeight(weights[arc_index]))
    };
    let buckets = ArcBuckets::new(point_count, point_count, |points| {
        points.flat_map(|a| (a * k..(a + 1) * k).map(move |arc_index| to_arc(a, arc_index)))
    });
    // The weight of a pair's first arc is stored negated until the reverse arc is found.
    let merge =
        |current: f64, weight: f64| if current.is_sign_negative() { combine(-current, weight) } else { -weight };
    let mut edges = build_sorted_edges(point_count, weights.len(), |point, row| {
        for arcs in buckets.get(point) {
            row.merge_arcs(arcs, merge);
        }
    });
    for edge in edges.iter_mut().filter(|edge| edge.weight.is_sign_negative()) {
        edge.weight = combine(-edge.weight, 0.0);
    }
    edges.retain(|edge| edge.weight > 0.0);
    Graph::from_sorted(point_count, edges)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::Progress;
    use crate::graph::neighbours::find_neighbours;
    use crate::parameters::Search;
    use crate::random::Random;

    /// Computes the adaptive weights of one point, with the bandwidth found by bisection.
    fn compute_reference_weights(squared_distances: &[f64]) -> Vec<f64> {
        let k = squared_distances.len();
        let compute_weights = |bandwidth: f64| {
            squared_distances.iter().map(move |distance| (-(distance - squared_distances[0]) / bandwidth).exp())
        };
        let target_sum = 1.0 + 0.3 * k as f64;
        let (mut low, mut high) = (0.0, 1e3);
        for _ in 0..60 {
            let middle = (low + high) / 2.0;
            if compute_weights(middle).sum::<f64>() > target_sum {
                high = middle;
            } else {
                low = middle;
            }
        }
        compute_weights(high.max(squared_distances[k - 1] / 50.0)).map(|weight| weight.max(1.01e-4)).collect()
    }

    #[test]
    fn kernels_match_their_dense_definitions() {
        let mut random = Random::new(1);
        let points = Points::new((0..150).map(|_| random.next_normal()).collect(), 3).unwrap();
        let all_distances = points.rows().flat_map(|x| points.rows().map(move |y| squared_distance(x, y)));
        let mean_squared_distance = all_distances.sum::<f64>() / 2500.0;
        for k in [7, 10, 30] {
            let neighbours = find_neighbours(&points, k, Search::Exact, Progress::NONE).unwrap();
            let bandwidth = k as f64 / 100.0 * mean_squared_distance;
            let mut adaptive = vec![[0.0; 50]; 50];
            let mut gaussian = vec![[0.0f64; 50]; 50];
            for (source, squared_distances) in neighbours.squared.chunks(k).enumerate() {
                for (rank, weight) in compute_reference_weights(squared_distances).into_iter().enumerate() {
                    let target = neighbours.indices[source * k + rank] as usize;
                    adaptive[source][target] = weight;
                    gaussian[source][target] = (-squared_distances[rank] / bandwidth).exp();
                }
            }
            let graphs =
                [Kernel::Adaptive, Kernel::Gaussian].map(|kernel| build_neighbour_graph(&points, &neighbours, kernel));
            for (a, b) in (0..50).flat_map(|b| (0..b).map(move |a| (a, b))) {
                let (x, y) = (adaptive[a][b], adaptive[b][a]);
                let expected = [((x * y).sqrt() + 0.02 * (x + y)) / 1.04, gaussian[a][b].max(gaussian[b][a])];
                for ((graph, expected), tolerance) in graphs.iter().zip(expected).zip([1e-2, 1e-12]) {
                    assert!((graph.weight(a as u32, b as u32) - expected).abs() <= tolerance * expected);
                }
            }
        }
    }
}
