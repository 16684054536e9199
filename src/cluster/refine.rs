//! Refines cluster boundaries by single-vertex moves that lower the normalised cut (Shi and Malik): the sum over the
//! clusters of cut weight divided by volume.

use super::labels::count_group_sizes;
use crate::graph::arcs::CompactAdjacency;
use crate::linalg::SparseAccumulator;
use crate::linalg::vectors::value_or_zero;
use crate::{Graph, parallel};

const MAX_PASSES: usize = 10;
/// A move must lower the normalised cut by more than the rounding error.
const MIN_GAIN: f64 = 1e-12;

/// Changes `labels` while that lowers the normalised cut. No cluster becomes empty. A pass takes at most linear time.
pub fn refine_labels(graph: &Graph, adjacency: &CompactAdjacency, labels: &mut [u32]) {
    let mut refiner = Refiner::new(graph, labels);
    for _ in 0..MAX_PASSES {
        let previous_move_count = refiner.move_count;
        parallel::call_outlined(|| {
            for vertex in 0..graph.vertex_count() {
                refiner.try_move_vertex(adjacency, vertex);
            }
        });
        if refiner.move_count == previous_move_count {
            break;
        }
    }
}

#[derive(Clone, Copy, Default)]
struct ClusterStats {
    size: usize,
    volume: f64,
    cut: f64,
}

impl ClusterStats {
    /// Returns the statistics after a vertex is added (`sign` = 1) or removed (`sign` = −1). The vertex has the given
    /// `degree`, of which `link_weight` goes to this cluster.
    fn with_vertex(self, sign: isize, degree: f64, link_weight: f64) -> Self {
        Self {
            size: self.size.saturating_add_signed(sign),
            volume: self.volume + sign as f64 * degree,
            cut: self.cut + sign as f64 * (degree - 2.0 * link_weight),
        }
    }

    fn conductance(self) -> f64 {
        self.cut / self.volume
    }
}

struct Refiner<'a> {
    labels: &'a mut [u32],
    degrees: Vec<f64>,
    clusters: Vec<ClusterStats>,
    /// For each vertex, the total weight of its neighbours that may move before it must be evaluated again.
    margins: Vec<f64>,
    /// Scratch space: the weight from the current vertex to each cluster.
    link_weights: SparseAccumulator<f64>,
    move_count: usize,
}

impl<'a> Refiner<'a> {
    fn new(graph: &Graph, labels: &'a mut [u32]) -> Self {
        let degrees = graph.degrees();
        let external_weights = compute_external_weights(graph, labels);
        let sizes = count_group_sizes(labels);
        let mut clusters: Vec<_> =
            sizes.into_iter().map(|size| ClusterStats { size, ..ClusterStats::default() }).collect();
        for (vertex, &label) in labels.iter().enumerate() {
            clusters[label as usize].volume += degrees[vertex];
            clusters[label as usize].cut += external_weights[vertex];
        }
        // A vertex with well over half of its degree inside its cluster would raise the conductance of any other.
        let max_conductance = clusters.iter().map(|cluster| cluster.conductance()).fold(0.0, f64::max);
        let compute_margin = |(degree, external): (&f64, &f64)| degree * (1.0 - max_conductance) / 2.0 - external;
        let margins = degrees.iter().zip(&external_weights).map(compute_margin).collect();
        let link_weights = SparseAccumulator::new(clusters.len());
        Self { labels, degrees, clusters, margins, link_weights, move_count: 0 }
    }

    /// Moves `vertex` to the cluster where it lowers the normalised cut most, if there is one.
    #[inline(always)]
    fn try_move_vertex(&mut self, adjacency: &CompactAdjacency, vertex: usize) {
        let source = self.labels[vertex] as usize;
        if self.margins[vertex] >= 0.0 || self.clusters[source].size == 1 {
            return;
        }
        self.margins[vertex] = 0.0;
        let labels = &*self.labels;
        let terms = adjacency.iter_neighbours(vertex).map(|(neighbour, weight)| (labels[neighbour as usize], weight));
        self.link_weights.add_all(terms);

        let degree = self.degrees[vertex];
        let compute_stats = |cluster: usize, sign: isize| {
            self.clusters[cluster].with_vertex(sign, degree, self.link_weights.get(cluster))
        };
        let compute_change =
            |cluster: usize, sign| compute_stats(cluster, sign).conductance() - self.clusters[cluster].conductance();
        let adjacent_clusters = self.link_weights.indices().iter().map(|&cluster| cluster as usize);
        let moves =
            adjacent_clusters.filter(|&target| target != source).map(|target| (compute_change(target, 1), target));
        if let Some((target_change, target)) = moves.min_by(|x, y| x.0.total_cmp(&y.0).then(x.1.cmp(&y.1))) {
            let total_change = target_change + compute_change(source, -1);
            if total_change < -MIN_GAIN {
                let source_stats = compute_stats(source, -1);
                let target_stats = compute_stats(target, 1);
                self.clusters[source] = source_stats;
                self.clusters[target] = target_stats;
                self.labels[vertex] = target as u32;
                self.move_count += 1;
                for (neighbour, weight) in adjacency.iter_neighbours(vertex) {
                    self.margins[neighbour as usize] -= weight;
                }
            } else {
                // A neighbour's move alters `total_change` by at most twice its weight over each cluster's volume.
                let sensitivity = 2.0 / self.clusters[source].volume + 2.0 / self.clusters[target].volume;
                self.margins[vertex] = total_change.abs() / sensitivity;
            }
        }
        self.link_weights.clear();
    }
}

/// Computes the total weight from each vertex to vertices with a different label.
pub fn compute_external_weights(graph: &Graph, labels: &[u32]) -> Vec<f64> {
    graph.sum_incident_edges(|_, edge| value_or_zero(labels[edge.a as usize] != labels[edge.b as usize], edge.weight))
}
