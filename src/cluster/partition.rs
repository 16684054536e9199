//! Coarsens a graph, and turns a level of the hierarchy into a refined partition of the vertices.

use std::borrow::Cow;

use super::hierarchy::MergeHierarchy;
use super::labels::{compose_labels, find_label_bound, relabel_by_size};
use super::links::{Group, build_groups};
use super::refine::refine_labels;
use super::source::GraphSource;
use super::supernodes::{coarsen_graph, compute_supernode_count};
use crate::graph::arcs::CompactAdjacency;
use crate::{Graph, parallel};

/// Removes the edges of `graph` between different `parts`, so that no supernode or refinement crosses them.
pub fn separate_parts<'a>(graph: &'a Graph, parts: &[u32]) -> Cow<'a, Graph> {
    let is_internal = |edge: &&crate::Edge| parts[edge.a as usize] == parts[edge.b as usize];
    if find_label_bound(parts) == 1 || graph.edges().iter().all(|edge| is_internal(&edge)) {
        return Cow::Borrowed(graph);
    }
    Cow::Owned(Graph::from_sorted(graph.vertex_count(), graph.edges().iter().filter(is_internal).copied().collect()))
}

/// A graph with its refined supernodes.
pub struct Coarsening<'a> {
    graph: &'a Graph,
    adjacency: CompactAdjacency<'a>,
    /// The supernode of each vertex.
    pub supernodes: Vec<u32>,
}

impl<'a> Coarsening<'a> {
    /// Coarsens `graph` into more supernodes than `requested_count` or the automatic count will need.
    pub fn new(graph: &'a Graph, requested_count: Option<usize>) -> Self {
        let supernode_count = compute_supernode_count(graph.vertex_count(), requested_count.unwrap_or(0));
        let (mut supernodes, adjacency) =
            parallel::join(|| coarsen_graph(graph, supernode_count), || CompactAdjacency::new(graph));
        refine_labels(graph, &adjacency, &mut supernodes);
        Self { graph, adjacency, supernodes }
    }

    fn relabel_and_refine(&self, mut labels: Vec<u32>) -> Vec<u32> {
        relabel_by_size(&mut labels);
        refine_labels(self.graph, &self.adjacency, &mut labels);
        labels
    }
}

/// The hierarchy of a graph's supernodes, from which a partition into any number of clusters is derived.
pub struct Partitioner<'a> {
    coarsening: &'a Coarsening<'a>,
    source: GraphSource<'a>,
    /// The part of each vertex. A partition with at least as many clusters as parts has none that spans two.
    parts: &'a [u32],
    /// One group per supernode.
    pub groups: Vec<Group>,
    pub hierarchy: MergeHierarchy,
}

pub struct Partition {
    pub labels: Vec<u32>,
    pub cluster_count: usize,
    /// The fit to the input; higher is better. For points it is infinite if no neighbours are separated.
    pub score: f64,
}

impl<'a> Partitioner<'a> {
    /// The graph of `coarsening` must have no edges between different `parts`.
    pub fn new(coarsening: &'a Coarsening<'a>, source: GraphSource<'a>, parts: &'a [u32]) -> Self {
        let groups = build_groups(&coarsening.adjacency, source, &coarsening.supernodes, parts);
        let hierarchy = MergeHierarchy::new(groups.clone(), source);
        Self { coarsening, source, parts, groups, hierarchy }
    }

    /// Finds a partition into `cluster_count` clusters.
    ///
    /// The last merges of the hierarchy were chosen on unrefined boundaries. As in multilevel partitioning, a level of
    /// about twice as many groups is therefore refined and merged again. The result with the higher `compute_score` of
    /// its labels is returned.
    pub fn find_partition(&self, cluster_count: usize, compute_score: impl Fn(&[u32]) -> f64) -> Partition {
        let to_partition = |labels: Vec<u32>| Partition { score: compute_score(&labels), labels, cluster_count };
        let direct = to_partition(self.refine_level(cluster_count));
        let split_count = cluster_count - self.hierarchy.part_count;
        let finer_count = (cluster_count + split_count + 3).min(self.groups.len());
        if split_count == 0 || finer_count == cluster_count || direct.score == f64::INFINITY {
            return direct;
        }
        let finer_labels = self.refine_level(finer_count);
        let finer_groups = build_groups(&self.coarsening.adjacency, self.source, &finer_labels, self.parts);
        let group_labels = MergeHierarchy::new(finer_groups, self.source).cut_at_count(cluster_count);
        let remerged = to_partition(self.coarsening.relabel_and_refine(compose_labels(&finer_labels, &group_labels)));
        if remerged.score > direct.score { remerged } else { direct }
    }

    /// Returns the refined labels of the vertices at the level with `cluster_count` groups.
    fn refine_level(&self, cluster_count: usize) -> Vec<u32> {
        let supernode_labels = self.hierarchy.cut_at_count(cluster_count);
        self.coarsening.relabel_and_refine(compose_labels(&self.coarsening.supernodes, &supernode_labels))
    }
}
