//! Coarsens a graph into more supernodes than there will be clusters.
//!
//! This is the Paris criterion (Bonald, Charpentier, Galland and Hollocou), w(A,B)/(vol A·vol B), applied in rounds as
//! in Borůvka's algorithm. Each group proposes its best link, and the best proposals are merged until the group count
//! is a third of the way to the target. The first rounds on a large graph merge more: see [`FAST_COARSENING_RATIO`].

use std::borrow::Cow;
use std::hint::select_unpredictable;

use crate::Graph;
use crate::graph::DisjointSets;
use crate::sorting::sort_descending;

/// The default supernode count is this factor times the cube root of the vertex count, which resolves hundreds of
/// clusters in large data. Fitted on the benchmark.
const SUPERNODE_FACTOR: f64 = 13.0;
/// The minimum mean number of vertices per supernode, and of supernodes per cluster, if the graph is large enough.
pub const MIN_GROUP_SIZE: usize = 3;
/// While there are more than this many groups per supernode, no single merge matters much, and a round may reduce the
/// group count to a quarter.
const FAST_COARSENING_RATIO: usize = 10;

/// Computes the supernode count for a connected graph. `requested_cluster_count` is 0 for the automatic count.
pub fn compute_supernode_count(vertex_count: usize, requested_cluster_count: usize) -> usize {
    let default_count = (SUPERNODE_FACTOR * libm::cbrt(vertex_count as f64)) as usize;
    let min_count = MIN_GROUP_SIZE * requested_cluster_count.max(MIN_GROUP_SIZE);
    default_count.min(vertex_count / MIN_GROUP_SIZE).max(min_count).min(vertex_count)
}

/// Returns the supernode of each vertex, in time linear in the edges. There are `supernode_count` supernodes, plus one
/// for each component after the first.
pub fn coarsen_graph(graph: &Graph, supernode_count: usize) -> Vec<u32> {
    let target_count = supernode_count + graph.components().sizes.len() - 1;
    let mut labels: Vec<u32> = (0..graph.vertex_count() as u32).collect();
    let mut coarse_graph = Cow::Borrowed(graph);
    let mut volumes = graph.degrees();
    while volumes.len() > target_count {
        let mut group_count = volumes.len();
        let slow_min_count = target_count + (group_count - target_count) * 2 / 3;
        let fast_min_count = (group_count / 4).max(FAST_COARSENING_RATIO * target_count);
        let min_count = slow_min_count.min(fast_min_count);
        let mut sets = DisjointSets::new(group_count);
        for (a, b) in find_best_links(&coarse_graph, &volumes) {
            if group_count > min_count && sets.union_sets(a, b) {
                group_count -= 1;
            }
        }

        let groups = sets.into_components().of;
        let mut group_volumes = vec![0.0; group_count];
        for (&group, volume) in groups.iter().zip(volumes) {
            group_volumes[group as usize] += volume;
        }
        volumes = group_volumes;
        for label in &mut labels {
            *label = groups[*label as usize];
        }
        coarse_graph = Cow::Owned(coarse_graph.contract_groups(&groups, group_count));
    }
    labels
}

/// Returns the endpoints of each vertex's edge with the highest Paris criterion, in descending order of the criterion.
#[inline(never)]
fn find_best_links(graph: &Graph, volumes: &[f64]) -> Vec<(u32, u32)> {
    let inverse_volumes: Vec<f64> = volumes.iter().map(|volume| 1.0 / volume.max(f64::MIN_POSITIVE)).collect();
    // The `(criterion, sort_key)` of each vertex's best edge. A vertex without edges has a negative criterion.
    let mut best_links = vec![(-1.0, 0); volumes.len()];
    for row in graph.edges().chunk_by(|first, second| first.a == second.a) {
        let a = row[0].a as usize;
        let mut best_of_a = best_links[a];
        for edge in row {
            let link = (edge.weight * inverse_volumes[a] * inverse_volumes[edge.b as usize], edge.sort_key());
            let best_of_b = &mut best_links[edge.b as usize];
            best_of_a = select_unpredictable(link.0 > best_of_a.0, link, best_of_a);
            *best_of_b = select_unpredictable(link.0 > best_of_b.0, link, *best_of_b);
        }
        best_links[a] = best_of_a;
    }
    best_links.retain(|&(criterion, _)| criterion >= 0.0);
    sort_descending(&mut best_links, |&(criterion, _)| criterion);
    best_links.into_iter().map(|(_, key)| ((key >> 32) as u32, key as u32)).collect()
}
