//! Exact nearest neighbours: from a row of distances, or under R₁ and R₁₂ by filter-and-refine.
//!
//! The search computes R₁ only for the pairs that no lower bound excludes. The main bound is [`SignatureBounds`]. Two
//! more are tight on trees and around hubs, where many pairs tie: R₁ is at least R, and at least the total voltage on
//! the edges incident to the pair.

use super::flow_norm::PotentialTable;
use super::metric::Distance;
use super::partial_sort::{partition_smallest, retain_smallest};
use super::signatures::SignatureBounds;
use crate::linalg::lanes::LANES;
use crate::{Result, parallel};

/// The fraction by which a bound is lowered to allow for rounding. Distances within this tolerance tie.
const RELATIVE_TOLERANCE: f64 = 1e-9;
/// The number of vertices from which the total pair count is extrapolated.
const TRIAL_COUNT: usize = 8;

/// For each vertex, its `(neighbour, distance)` pairs by ascending distance, with ties broken towards the lower index.
/// A vertex in a small component has fewer neighbours than requested.
pub type Nearest = Vec<Vec<(u32, f64)>>;

/// Selects the `k` nearest neighbours of `vertex`, given its `distances` to all vertices.
pub fn select_nearest(distances: &[f64], vertex: usize, k: usize) -> Vec<(u32, f64)> {
    let mut neighbours = (0..)
        .zip(distances.iter().copied())
        .filter(|&(target, distance)| target as usize != vertex && distance.is_finite())
        .collect();
    retain_smallest(&mut neighbours, k);
    neighbours.shrink_to_fit();
    neighbours
}

/// Finds the `k` nearest neighbours of each vertex under R₁ or R₁₂.
///
/// `check_pair_count` receives the predicted number of distance evaluations, and aborts the search if it fails.
pub fn find_nearest_by_bounds(
    table: &PotentialTable,
    distance: Distance,
    k: usize,
    check_pair_count: impl Fn(f64) -> Result<()>,
) -> Result<Nearest> {
    let search = BoundedSearch::new(table, distance, k);
    let n = table.graph.vertex_count();
    let mut trial_pair_count = 0.0;
    for trial in 0..TRIAL_COUNT {
        let (_, pair_count) = search.find_neighbours(trial * n / TRIAL_COUNT);
        trial_pair_count += pair_count as f64;
    }
    check_pair_count(trial_pair_count * n as f64 / TRIAL_COUNT as f64)?;
    let blocks = parallel::map_blocks(n, 16, |vertices| {
        vertices.map(|vertex| search.find_neighbours(vertex).0).collect::<Vec<_>>()
    });
    Ok(blocks.concat())
}

struct BoundedSearch<'a> {
    table: &'a PotentialTable<'a>,
    distance: Distance,
    k: usize,
    signature_bounds: SignatureBounds,
    /// The minimum total voltage on each vertex's edges when a unit current leaves it.
    min_voltages: Vec<f64>,
}

impl<'a> BoundedSearch<'a> {
    fn new(table: &'a PotentialTable<'a>, distance: Distance, k: usize) -> Self {
        // The total voltage is smallest if the entire current takes the heaviest edge.
        let compute_min_voltage = |vertex| {
            let (_, weights) = table.graph.neighbours(vertex);
            1.0 / weights.iter().copied().fold(0.0, f64::max)
        };
        let min_voltages = (0..table.graph.vertex_count()).map(compute_min_voltage).collect();
        Self { table, distance, k, signature_bounds: SignatureBounds::new(table), min_voltages }
    }

    /// Returns `(target, lower bound on its distance)` for every vertex other than `source`.
    fn compute_lower_bounds(&self, source: usize) -> Vec<(u32, f64)> {
        let alpha = self.distance.r2_coefficient();
        let mut incident_voltages: Vec<f64> =
            self.min_voltages.iter().map(|voltage| self.min_voltages[source] + voltage).collect();
        // The edge between adjacent vertices would count twice.
        for &neighbour in self.table.graph.neighbours(source).0 {
            incident_voltages[neighbour as usize] = 0.0;
        }
        let targets = (0..incident_voltages.len()).filter(|&target| target != source);
        let bounds = targets.map(|target| {
            let resistance = self.table.try_resistance(source, target).unwrap_or(0.0);
            let r1_bound =
                self.signature_bounds.lower_bound(source, target).max(resistance).max(incident_voltages[target]);
            (target as u32, (alpha * resistance.sqrt() + (1.0 - alpha) * r1_bound) * (1.0 - RELATIVE_TOLERANCE))
        });
        bounds.collect()
    }

    /// Returns the `k` nearest neighbours of `source`, and the number of pairs whose distance was computed.
    fn find_neighbours(&self, source: usize) -> (Vec<(u32, f64)>, usize) {
        let mut candidates = self.compute_lower_bounds(source);
        let mut neighbours = Vec::<(u32, f64)>::new();
        let mut pair_count = 0;
        while !candidates.is_empty() {
            // The smallest bounds are evaluated first, since the current k-th distance prunes the rest.
            let batch_size = (self.k - neighbours.len()).max(1).next_multiple_of(LANES).min(candidates.len());
            partition_smallest(&mut candidates, batch_size);
            let pairs: Vec<_> = candidates.drain(..batch_size).map(|(target, _)| (source, target as usize)).collect();
            let distances = self.table.compute_distances(self.distance, &pairs);
            neighbours.extend(pairs.iter().map(|&(_, target)| target as u32).zip(distances));
            pair_count += pairs.len();
            retain_smallest(&mut neighbours, self.k);

            let (kth_vertex, kth_distance) = neighbours.last().copied().unwrap_or_default();
            // A higher vertex that can at best tie with the k-th loses the tie-break. This prunes the leaves of a star.
            let strict_threshold = kth_distance * (1.0 - 2.0 * RELATIVE_TOLERANCE);
            candidates
                .retain(|&(target, bound)| bound <= if target < kth_vertex { kth_distance } else { strict_threshold });
        }
        (neighbours, pair_count)
    }
}
