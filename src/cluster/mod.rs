//! Clustering of the densified graph H, and scores for clusterings.
//!
//! There is one strategy for `points` and one for the `communities` of an edge list. Each first sets apart what must
//! not share a cluster. It then coarsens H into `supernodes`, sums their `links`, merges them into a `hierarchy`,
//! selects one of its `levels` unless a count is requested, and `refine`s the boundaries. For points, a `mixture` may
//! do better, and `tight_groups` are clustered by their centroids.

mod agreement;
mod bridges;
mod communities;
mod description_length;
mod geometry;
mod hierarchy;
mod labels;
mod levels;
mod links;
mod mixture;
pub mod on_distance;
mod outliers;
mod partition;
mod points;
mod refine;
pub mod scores;
mod separation;
mod source;
mod split_runs;
pub mod spread;
mod supernodes;
#[cfg(test)]
mod tests;
mod tight_groups;
mod ward;

use std::borrow::Cow;

pub(crate) use geometry::Geometry;
pub(crate) use labels::{find_label_bound, is_refinement, relabel_by_size};
pub(crate) use levels::Labelling;
use levels::Levels;
pub(crate) use source::GraphSource;
pub(crate) use tight_groups::TightGroups;

use crate::{Edge, Graph, Parameters, Progress, Result};

/// An assignment of every vertex to a cluster.
#[derive(Debug, Clone, PartialEq)]
pub struct Clustering {
    /// The cluster label of each vertex. Clusters are numbered from 0 by descending size.
    pub of: Vec<u32>,
    /// The number of clusters.
    pub count: usize,
    /// The cluster counts of the other stable levels, in ascending order.
    pub alternatives: Vec<usize>,
    /// Whether `count` is that of a stable level too.
    pub is_stable: bool,
    /// False if the data has no clear clusters. Unless a count was requested, there is then a single cluster, or one
    /// for each component of an edge list.
    pub is_clear: bool,
    /// Whether the labels come from k-means or a Gaussian mixture that was initialised from the graph.
    pub is_mixture: bool,
    /// For each vertex, the fraction of its degree in H that is due to edges inside its cluster.
    pub firmness: Vec<f64>,
    /// For each vertex, a score that is about 1 for a typical vertex and higher for an outlier.
    pub outlier_scores: Vec<f64>,
    pub is_outlier: Vec<bool>,
}

impl Clustering {
    /// Adds the scores of the vertices of `graph` to `labelling`. The caller must apply [`relabel_by_size`].
    pub(crate) fn new(labelling: Labelling, graph: &Graph, source: GraphSource) -> Self {
        let Labelling { labels, levels, is_mixture } = labelling;
        let Levels { suggested_count, mut alternatives, is_clear } = levels;
        let count = find_label_bound(&labels);
        alternatives.extend(is_clear.then_some(suggested_count));
        let is_stable = alternatives.contains(&count);
        alternatives.retain(|&alternative| alternative != count);
        alternatives.sort_unstable();
        alternatives.dedup();
        let (outlier_scores, is_outlier) = outliers::compute_outlier_scores(source);
        let firmness = compute_firmness(&weight_by_mass(graph, source), &labels);
        Self { of: labels, count, alternatives, is_stable, is_clear, is_mixture, firmness, outlier_scores, is_outlier }
    }

    /// Counts the vertices in each cluster.
    pub fn sizes(&self) -> Vec<usize> {
        labels::count_group_sizes(&self.of)
    }
}

/// Clusters `graph`, which was built from `source`, in time about linear in its edges. The result has exactly
/// `parameters.clusters` clusters, unless that is 0 or exceeds the vertex count.
pub(crate) fn label_vertices(
    graph: &Graph,
    source: GraphSource,
    parameters: &Parameters,
    progress: Progress,
) -> Result<Labelling> {
    let graph = &*weight_by_mass(graph, source);
    let requested_count = (parameters.clusters > 0).then(|| (parameters.clusters as usize).min(graph.vertex_count()));
    let mut labelling = match source {
        GraphSource::Points(geometry) => points::cluster_points(graph, geometry, requested_count, parameters.readout),
        GraphSource::Edges(original) => communities::find_communities(graph, original, requested_count),
    };
    let cluster_count = find_label_bound(&labelling.labels);
    labelling.labels =
        on_distance::apply_readout(graph, parameters.readout, &labelling.labels, cluster_count, progress)?;
    Ok(labelling)
}

/// Computes the fraction of each vertex's degree that is inside its cluster, or 0 for a vertex without edges.
fn compute_firmness(graph: &Graph, labels: &[u32]) -> Vec<f64> {
    let to_fraction =
        |(external, degree): (f64, f64)| if degree > 0.0 { (1.0 - external / degree).max(0.0) } else { 0.0 };
    refine::compute_external_weights(graph, labels).into_iter().zip(graph.degrees()).map(to_fraction).collect()
}

/// For points, multiplies each weight by the geometric mean of its endpoints' masses, so that duplicates count. For an
/// edge list, normalises the weights, so that their sums cannot overflow.
fn weight_by_mass<'a>(graph: &'a Graph, source: GraphSource) -> Cow<'a, Graph> {
    match source {
        GraphSource::Edges(_) => graph.normalised(),
        GraphSource::Points(Geometry { masses, .. }) if masses.iter().any(|&mass| mass > 1.0) => {
            let compute_weight = |edge: &Edge| {
                let (a, b) = edge.ends();
                edge.weight * (masses[a] * masses[b]).sqrt()
            };
            Cow::Owned(graph.clone().map_weights(compute_weight))
        }
        GraphSource::Points(_) => Cow::Borrowed(graph),
    }
}
