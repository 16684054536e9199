//! The chance-corrected agreement between the labels of points and those of their nearest neighbours.

use super::geometry::Geometry;
use super::labels::count_group_sizes;

/// In many dimensions the score is multiplied by this power of the evenness of the cluster sizes, since a cut around a
/// few points separates few neighbours. Fitted on the benchmark, whose tables lose 0.05 without it.
const EVENNESS_EXPONENT: f64 = 0.3;
/// The weight in two dimensions of a neighbour that is not mutual, which there marks the border between a sparse
/// cluster and a dense one. In many dimensions such neighbours occur everywhere, and their weight tends to 1.
/// Fitted on the benchmark, whose shapes lose 0.03 without it.
const ONE_SIDED_WEIGHT: f64 = 0.3;

/// Computes Cohen's kappa between the `labels` of the points and those of their nearest neighbours, weighted by the
/// evenness of the cluster sizes. Returns infinity if no neighbours are separated, which is optimal.
pub fn compute_neighbour_agreement(geometry: &Geometry, labels: &[u32]) -> f64 {
    let one_sided_weight = ONE_SIDED_WEIGHT + (1.0 - ONE_SIDED_WEIGHT) * geometry.evenness_weight();
    let compute_disagreement = |vertex: usize| {
        let arcs = geometry.nearest_neighbours(vertex);
        let is_mutual =
            |target: usize| geometry.nearest_neighbours(target).iter().any(|arc| arc.vertex as usize == vertex);
        let separated = arcs.iter().map(|arc| arc.vertex as usize).filter(|&target| labels[target] != labels[vertex]);
        let weights = separated.map(|target| if is_mutual(target) { 1.0 } else { one_sided_weight });
        weights.sum::<f64>() / arcs.len() as f64
    };
    let vertex_count = labels.len() as f64;
    let disagreement = (0..labels.len()).map(compute_disagreement).sum::<f64>() / vertex_count;
    if disagreement == 0.0 {
        return f64::INFINITY;
    }
    let size_fractions = count_group_sizes(labels).into_iter().map(|size| size as f64 / vertex_count);
    let chance_disagreement = 1.0 - size_fractions.map(|fraction| fraction.powi(2)).sum::<f64>();
    let kappa = 1.0 - disagreement / chance_disagreement;
    kappa * libm::pow(chance_disagreement, EVENNESS_EXPONENT * geometry.evenness_weight())
}
