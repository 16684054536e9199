//! An alternative read-out for round, overlapping clusters, where the minimum cut of a graph follows the noise.
//!
//! Ward's method clusters the supernodes' centroids, and k-means and then a Gaussian mixture refine the boundaries.
//! Either result replaces the graph's clusters if it has a higher neighbour agreement.

use super::agreement::compute_neighbour_agreement;
use super::geometry::Geometry;
use super::labels::{compose_labels, count_group_sizes, find_label_bound, is_refinement};
use super::partition::Partition;
use super::ward;
use crate::linalg::dispatch_simd;
use crate::linalg::lloyd::{ClusterSum, LloydProblem};
use crate::linalg::vectors::{scaled_squared_distance, squared_distance};
use crate::parallel;
use crate::sorting::sorted_by;

/// The clusters are fitted to a sample with, on average, between this many points per supernode and twice as many.
const SAMPLES_PER_SUPERNODE: usize = 10;
const LLOYD_ITERATIONS: usize = 3;
const EM_ITERATIONS: usize = 4;
/// A Gaussian's variances are shrunk towards the pooled variance, with the weight of `PRIOR_STRENGTH` points plus its
/// mass divided by `PRIOR_STRENGTH`. Fitted on the benchmark.
const PRIOR_STRENGTH: f64 = 10.0;
/// A point is compared with only this many clusters, the nearest to its supernode, which bounds the time per point.
const SHORTLIST_LENGTH: usize = 16;
/// A Gaussian whose cost exceeds the minimum by this much has a responsibility below the rounding error.
const NEGLIGIBLE_COST_EXCESS: f64 = 73.0;
/// The cost matrix of Ward's method is quadratic in the supernode count.
const MAX_SUPERNODES: usize = 2000;

/// Returns the labels of k-means or of the mixture, if they score higher than `graph_partition` and have as many
/// clusters, none of which spans two `parts`. `supernodes` has the supernode of each vertex.
pub fn find_better_labels(
    geometry: &Geometry,
    supernodes: &[u32],
    parts: &[u32],
    graph_partition: &Partition,
) -> Option<Vec<u32>> {
    let cluster_count = find_label_bound(&graph_partition.labels);
    let supernode_count = find_label_bound(supernodes);
    if cluster_count < 2 || supernode_count > MAX_SUPERNODES || graph_partition.score == f64::INFINITY {
        return None;
    }
    let supernode_centroids = geometry.compute_centroids(supernodes, supernode_count);
    let initial_labels = compose_labels(supernodes, &ward::cluster_centres(&supernode_centroids, cluster_count));
    let initial_centroids = geometry.compute_centroids(&initial_labels, cluster_count);
    let mut centres: Vec<_> = initial_centroids.into_iter().map(|(_, centre)| centre).collect();
    let problem = MixtureProblem {
        geometry,
        supernodes,
        shortlists: supernode_centroids.iter().map(|(_, centroid)| build_shortlist(centroid, &centres)).collect(),
        sample: sample_vertices(geometry, supernodes),
        cluster_count,
        origin: geometry.coordinates(0),
    };
    problem.fit_centres(&mut centres);
    let gaussians = problem.fit_mixture(&centres);

    let assign_both = |vertex| (problem.find_nearest(&centres, vertex), problem.find_likeliest(&gaussians, vertex));
    let blocks = parallel::map_blocks(supernodes.len(), 1024, |block| block.map(assign_both).collect::<Vec<_>>());
    let (kmeans_labels, mixture_labels): (Vec<u32>, Vec<u32>) = blocks.into_iter().flatten().unzip();
    let mut best_score = graph_partition.score;
    let mut best_labels = None;
    for labels in [kmeans_labels, mixture_labels] {
        let score = compute_neighbour_agreement(geometry, &labels);
        let nonempty_count = count_group_sizes(&labels).iter().filter(|&&size| size > 0).count();
        if score > best_score && nonempty_count == cluster_count && is_refinement(&labels, parts) {
            best_score = score;
            best_labels = Some(labels);
        }
    }
    best_labels
}

/// Samples vertices at one stride from every supernode. Returns each with the number of rows that it represents.
fn sample_vertices(geometry: &Geometry, supernodes: &[u32]) -> Vec<(usize, f64)> {
    let sizes = count_group_sizes(supernodes);
    let stride = (supernodes.len() / (SAMPLES_PER_SUPERNODE * sizes.len())).max(1);
    let mut visit_counts = vec![0usize; sizes.len()];
    let mut sample = Vec::new();
    for (vertex, &supernode) in supernodes.iter().enumerate() {
        let size = sizes[supernode as usize];
        let visit_count = &mut visit_counts[supernode as usize];
        if visit_count.is_multiple_of(stride) {
            sample.push((vertex, geometry.masses[vertex] * size as f64 / size.div_ceil(stride) as f64));
        }
        *visit_count += 1;
    }
    sample
}

/// Returns the indices of the [`SHORTLIST_LENGTH`] `centres` that are nearest to `point`, in ascending order of index.
fn build_shortlist(point: &[f64], centres: &[Vec<f64>]) -> Vec<usize> {
    let mut clusters = sorted_by(0..centres.len(), |&cluster| squared_distance(point, &centres[cluster]));
    clusters.truncate(SHORTLIST_LENGTH);
    clusters.sort_unstable();
    clusters
}

/// A weighted Gaussian with a diagonal covariance.
struct Gaussian {
    mean: Vec<f64>,
    inverse_deviations: Vec<f64>,
    /// −2·log(mass · Π `inverse_deviations`).
    base_cost: f64,
}

impl Gaussian {
    /// Computes −2·log of the weighted density at `point`, up to a constant.
    #[inline(always)]
    fn compute_cost(&self, point: &[f64]) -> f64 {
        self.base_cost + scaled_squared_distance(point, &self.mean, &self.inverse_deviations)
    }
}

/// The `(cluster, responsibility)` pairs of one point.
type Responsibilities = Vec<(usize, f64)>;

/// The sufficient statistics of one cluster.
struct ClusterMoments {
    /// Positive, even for an empty cluster.
    mass: f64,
    /// For each column, the weighted sum of the offsets from the origin.
    sums: Vec<f64>,
    /// For each column, the weighted sum of the squared deviations from the mean.
    squared_deviations: Vec<f64>,
}

struct MixtureProblem<'a> {
    geometry: &'a Geometry,
    supernodes: &'a [u32],
    /// For each supernode, the clusters to which its vertices may be assigned.
    shortlists: Vec<Vec<usize>>,
    /// The `(vertex, mass)` pairs to which the clusters are fitted.
    sample: Vec<(usize, f64)>,
    cluster_count: usize,
    /// One of the points. Sums are relative to it, which avoids cancellation for data far from 0.
    origin: &'a [f64],
}

impl MixtureProblem<'_> {
    fn get_shortlist(&self, vertex: usize) -> &[usize] {
        &self.shortlists[self.supernodes[vertex] as usize]
    }

    /// The number of multiplications in one pass over the sample.
    fn pass_cost(&self) -> usize {
        self.sample.len() * self.origin.len() * self.cluster_count.min(SHORTLIST_LENGTH)
    }

    fn find_nearest(&self, centres: &[Vec<f64>], vertex: usize) -> u32 {
        let point = self.geometry.coordinates(vertex);
        find_cheapest(self.get_shortlist(vertex), |cluster| squared_distance(point, &centres[cluster]))
    }

    fn find_likeliest(&self, gaussians: &[Gaussian], vertex: usize) -> u32 {
        let point = self.geometry.coordinates(vertex);
        find_cheapest(self.get_shortlist(vertex), |cluster| gaussians[cluster].compute_cost(point))
    }

    /// Runs Lloyd's iteration on the sample. The centre of an empty cluster moves to the origin.
    fn fit_centres(&self, centres: &mut Vec<Vec<f64>>) {
        let points: Vec<_> =
            self.sample.iter().map(|&(vertex, mass)| (self.geometry.coordinates(vertex), mass)).collect();
        let problem = LloydProblem {
            points: &points,
            origin: self.origin,
            cluster_count: self.cluster_count,
            summation_cost: self.pass_cost(),
        };
        let assign = |centres: &Vec<Vec<f64>>| {
            let mut labels = vec![0; self.sample.len()];
            parallel::for_each_block(&mut labels, 1024, |offset, block| {
                for (label, &(vertex, _)) in block.iter_mut().zip(&self.sample[offset..]) {
                    *label = self.find_nearest(centres, vertex);
                }
            });
            labels
        };
        let to_mean = |cluster: &ClusterSum| self.compute_mean(cluster.sum, cluster.weight + f64::MIN_POSITIVE);
        problem.fit_centres(centres, LLOYD_ITERATIONS, assign, |centres, sums| {
            *centres = sums.iter().map(to_mean).collect();
        });
    }

    /// Runs expectation–maximisation on the sample, starting from the assignment to the nearest of `centres`.
    fn fit_mixture(&self, centres: &[Vec<f64>]) -> Vec<Gaussian> {
        let mut gaussians = self.fit_gaussians(|vertex, responsibilities| {
            responsibilities.push((self.find_nearest(centres, vertex) as usize, 1.0));
        });
        for _ in 0..EM_ITERATIONS {
            gaussians = self.fit_gaussians(|vertex, responsibilities| {
                self.compute_responsibilities(&gaussians, vertex, responsibilities);
            });
        }
        gaussians
    }

    /// The expectation step: fills the empty `responsibilities` with those of `gaussians` for `vertex`.
    #[inline(always)]
    fn compute_responsibilities(&self, gaussians: &[Gaussian], vertex: usize, responsibilities: &mut Responsibilities) {
        let point = self.geometry.coordinates(vertex);
        let mut min_cost = f64::INFINITY;
        dispatch_simd!(_, {
            for &cluster in self.get_shortlist(vertex) {
                let cost = gaussians[cluster].compute_cost(point);
                min_cost = min_cost.min(cost);
                responsibilities.push((cluster, cost));
            }
        });
        responsibilities.retain(|&(_, cost)| cost - min_cost < NEGLIGIBLE_COST_EXCESS);
        for (_, value) in responsibilities.iter_mut() {
            *value = libm::exp((min_cost - *value) / 2.0);
        }
        let inverse_total = 1.0 / responsibilities.iter().map(|&(_, value)| value).sum::<f64>();
        for (_, value) in responsibilities {
            *value *= inverse_total;
        }
    }

    /// The maximisation step: fits the Gaussians to the responsibilities that `fill_responsibilities` gives a vertex.
    fn fit_gaussians(&self, fill_responsibilities: impl Fn(usize, &mut Responsibilities) + Sync) -> Vec<Gaussian> {
        let moments = self.compute_moments(fill_responsibilities);
        let dims = self.origin.len() as f64;
        let total_mass: f64 = self.geometry.masses.iter().sum();
        let pooled_variance =
            moments.iter().flat_map(|cluster| &cluster.squared_deviations).sum::<f64>() / (dims * total_mass);
        let to_gaussian = |ClusterMoments { mass, sums, squared_deviations }| {
            let prior_mass = PRIOR_STRENGTH + mass / PRIOR_STRENGTH;
            let isotropic_sum = squared_deviations.iter().sum::<f64>() / dims;
            let compute_inverse_deviation = |column_sum: &f64| {
                // The average of the diagonal and the isotropic estimate, shrunk towards the pooled variance.
                let variance =
                    ((column_sum + isotropic_sum) / 2.0 + prior_mass * pooled_variance) / (mass + prior_mass);
                1.0 / variance.sqrt().max(1e-150)
            };
            let inverse_deviations: Vec<f64> = squared_deviations.iter().map(compute_inverse_deviation).collect();
            let log_determinant: f64 = inverse_deviations.iter().map(|&inverse| libm::log(inverse)).sum();
            let base_cost = -2.0 * (libm::log(mass) + log_determinant);
            Gaussian { mean: self.compute_mean(&sums, mass), inverse_deviations, base_cost }
        };
        moments.into_iter().map(to_gaussian).collect()
    }

    fn compute_mean(&self, sums: &[f64], mass: f64) -> Vec<f64> {
        sums.iter().zip(self.origin).map(|(sum, origin)| origin + sum / mass).collect()
    }

    fn compute_moments(
        &self,
        fill_responsibilities: impl Fn(usize, &mut Responsibilities) + Sync,
    ) -> Vec<ClusterMoments> {
        let dims = self.origin.len();
        // The table has one row per cluster: its mass, its sums and its sums of squares.
        let stride = 1 + 2 * dims;
        let table =
            parallel::sum_blocks(self.sample.len(), self.pass_cost(), self.cluster_count * stride, |block, table| {
                let mut responsibilities = Vec::new();
                for &(vertex, vertex_mass) in &self.sample[block] {
                    responsibilities.clear();
                    fill_responsibilities(vertex, &mut responsibilities);
                    let point = self.geometry.coordinates(vertex);
                    dispatch_simd!(_, {
                        for &(cluster, responsibility) in
                            responsibilities.iter().filter(|&&(_, value)| value > f64::EPSILON)
                        {
                            let mass = vertex_mass * responsibility;
                            let row = &mut table[cluster * stride..][..stride];
                            row[0] += mass;
                            let (sums, squares) = row[1..].split_at_mut(dims);
                            for (((sum, square), x), origin) in sums.iter_mut().zip(squares).zip(point).zip(self.origin)
                            {
                                *sum += mass * (x - origin);
                                *square += mass * (x - origin) * (x - origin);
                            }
                        }
                    });
                }
            });
        let to_moments = |row: &[f64]| {
            let mass = row[0] + f64::MIN_POSITIVE;
            let (sums, squares) = row[1..].split_at(dims);
            let squared_deviations = sums.iter().zip(squares).map(|(sum, square)| (square - sum * sum / mass).max(0.0));
            ClusterMoments { mass, sums: sums.to_vec(), squared_deviations: squared_deviations.collect() }
        };
        table.chunks(stride).map(to_moments).collect()
    }
}

/// Returns the first of `clusters` that minimises `compute_cost`.
#[inline(always)]
fn find_cheapest(clusters: &[usize], compute_cost: impl Fn(usize) -> f64) -> u32 {
    let mut best = (f64::INFINITY, 0);
    dispatch_simd!(_, {
        for &cluster in clusters {
            let cost = compute_cost(cluster);
            best = std::hint::select_unpredictable(cost < best.0, (cost, cluster as u32), best);
        }
    });
    best.1
}
