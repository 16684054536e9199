//! Tests the splits of an edge list by minimum description length.
//!
//! Under the degree-corrected planted partition model, the clusters shorten the description of m edges by m·KL(q ‖ e)
//! nats, where q is the fraction of the weight inside clusters and e is its expected value. Encoding the labels costs n
//! times the entropy of the cluster sizes. H proposes the clusters, but only the original edges are evidence.

use super::hierarchy::MergeHierarchy;
use super::labels::count_group_sizes;
use super::levels::MIN_LOG_ODDS;
use super::links::Group;
use super::refine::compute_external_weights;
use super::split_runs::{SplitRun, pool_splits};
use crate::linalg::vectors::dot;
use crate::{Edge, Graph};

/// The odds that a split is real are its ratio of saving to cost, divided by this. Real communities are not uniform
/// inside, so their parts often exceed a ratio of 1. Fitted on the benchmark's graphs, among 1 to 2.
const EVEN_ODDS_RATIO: f64 = 1.5;
/// Lower ratios are raised to this one, which bounds the log odds of a split that saves nothing.
const MIN_RATIO: f64 = 0.1;

/// Whether splits with these `log_odds` save more than they cost.
pub fn is_net_saving(log_odds: f64) -> bool {
    log_odds > to_log_odds(1.0)
}

fn to_log_odds(ratio: f64) -> f64 {
    libm::log(ratio.max(MIN_RATIO) / EVEN_ODDS_RATIO)
}

/// The edges that are the evidence for a partition.
pub struct Evidence {
    /// The input, with compressed weights.
    pub graph: Graph,
    /// See [`compute_effective_edge_count`].
    edge_count: f64,
}

impl Evidence {
    /// Compresses the weights of `original` to log(1 + w/median), since an edge is one observation however heavy it is.
    pub fn new(original: &Graph) -> Self {
        let mut weights: Vec<f64> = original.edges().iter().map(|edge| edge.weight).collect();
        let median_rank = weights.len() / 2;
        let median =
            if weights.is_empty() { 1.0 } else { *weights.select_nth_unstable_by(median_rank, f64::total_cmp).1 };
        let graph = original.clone().map_weights(|edge| libm::log1p((edge.weight / median).min(f64::MAX)));
        Self { edge_count: compute_effective_edge_count(&graph), graph }
    }

    /// Whether the degrees' standard deviation exceeds their mean.
    pub fn has_hubs(&self) -> bool {
        let degrees = self.graph.degrees();
        degrees.len() as f64 * dot(&degrees, &degrees) > 2.0 * self.graph.volume().powi(2)
    }

    /// Divides each weight by √(dᵢ·dⱼ), so that hubs that link to every cluster do not dilute the other edges.
    pub fn discount_hubs(&self) -> Self {
        let roots: Vec<f64> = self.graph.degrees().into_iter().map(f64::sqrt).collect();
        let graph =
            self.graph.clone().map_weights(|edge| edge.weight / roots[edge.a as usize] / roots[edge.b as usize]);
        Self { edge_count: compute_effective_edge_count(&graph), graph }
    }

    /// Returns the runs of splits from coarse to fine, and whether the first run gives clear clusters.
    pub fn compute_split_runs(&self, supernodes: &[Group], hierarchy: &MergeHierarchy) -> (Vec<SplitRun>, bool) {
        let gains = self.compute_split_gains(supernodes, hierarchy).into_iter().skip(hierarchy.part_count - 1);
        let runs = pool_splits(gains, hierarchy.part_count, to_log_odds);
        let is_clear = runs.first().is_some_and(|run| run.log_odds > MIN_LOG_ODDS);
        (runs, is_clear)
    }

    /// Computes the saving minus the cost, in nats, of each unrefined level. Index `i` is the level with `i + 1`
    /// clusters.
    pub fn compute_level_savings(&self, supernodes: &[Group], hierarchy: &MergeHierarchy) -> Vec<f64> {
        let mut net_savings = vec![0.0];
        for (saving, cost) in self.compute_split_gains(supernodes, hierarchy) {
            net_savings.push(net_savings[net_savings.len() - 1] + saving - cost);
        }
        net_savings
    }

    /// Computes the `(saving, cost)` of each split in nats, from coarse to fine.
    fn compute_split_gains(&self, supernodes: &[Group], hierarchy: &MergeHierarchy) -> Vec<(f64, f64)> {
        let total_weight = self.graph.volume() / 2.0;
        let volumes = supernodes.iter().map(|group| group.observed_volume).collect();
        let expected_fractions = hierarchy.sum_over_levels(volumes, |fraction| fraction * fraction);
        let sizes = supernodes.iter().map(|group| group.size).collect();
        let entropies = hierarchy.sum_over_levels(sizes, |fraction| -fraction * libm::log(fraction));

        let mut internal_fraction = 1.0;
        let mut previous_saving = 0.0;
        let mut gains = Vec::new();
        for (merge, level) in hierarchy.merges.iter().rev().zip(1..) {
            internal_fraction -= merge.link.observed_weight / total_weight;
            let saving = self.edge_count * compute_bernoulli_divergence(internal_fraction, expected_fractions[level]);
            let split_cost = self.graph.vertex_count() as f64 * (entropies[level] - entropies[level - 1]);
            gains.push((saving - previous_saving, split_cost));
            previous_saving = saving;
        }
        gains
    }

    /// Computes the saving minus the cost of `labels`, in nats.
    pub fn compute_net_saving(&self, labels: &[u32]) -> f64 {
        let sizes = count_group_sizes(labels);
        let volume = self.graph.volume();
        let mut volume_fractions = vec![0.0; sizes.len()];
        for (&label, degree) in labels.iter().zip(self.graph.degrees()) {
            volume_fractions[label as usize] += degree / volume;
        }
        let internal_fraction = 1.0 - compute_external_weights(&self.graph, labels).iter().sum::<f64>() / volume;
        let expected_fraction = volume_fractions.iter().map(|fraction| fraction * fraction).sum();
        let divergence = compute_bernoulli_divergence(internal_fraction, expected_fraction);
        let cost: f64 = sizes.iter().map(|&size| size as f64 * libm::log(labels.len() as f64 / size as f64)).sum();
        self.edge_count * divergence - cost
    }
}

/// Computes the edge count of a regular, unweighted, sparse graph in which chance would give equally good partitions.
///
/// The null model expects a weight of dᵢ·dⱼ/vol between vertices i and j. Let σᵢ be the norm of vertex i's residuals.
/// The best modularity of a random graph is proportional to Σσ/Σd (Reichardt and Bornholdt), which is 1/√d at a
/// constant degree d. So hubs, and weights that vary little, raise the count, and weights that vary widely lower it.
fn compute_effective_edge_count(graph: &Graph) -> f64 {
    let degrees = graph.degrees();
    let volume = graph.volume();
    let compute_excess = |_, edge: &Edge| {
        let (a, b) = edge.ends();
        edge.weight * (edge.weight - 2.0 * degrees[a] * degrees[b] / volume)
    };
    let squared_degree_sum = dot(&degrees, &degrees);
    let compute_norm = |(excess, degree): (f64, &f64)| {
        (excess + (degree / volume).powi(2) * (squared_degree_sum - degree * degree)).max(0.0).sqrt()
    };
    let norm_sum: f64 = graph.sum_incident_edges(compute_excess).into_iter().zip(&degrees).map(compute_norm).sum();
    let connected_count = degrees.iter().filter(|&&degree| degree > 0.0).count();
    connected_count as f64 / 2.0 * (volume / norm_sum).powi(2)
}

/// Computes the Kullback–Leibler divergence between two Bernoulli distributions, or 0 unless `observed > expected`.
fn compute_bernoulli_divergence(observed: f64, expected: f64) -> f64 {
    let observed = observed.max(expected);
    let term = |p: f64, q: f64| if p > 0.0 { p * libm::log(p / q.max(f64::EPSILON)) } else { 0.0 };
    term(observed, expected) + term(1.0 - observed, 1.0 - expected)
}
