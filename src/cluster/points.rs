//! The strategy for a graph that was built from points.
//!
//! A far group of fewer than k points has all its other neighbours in one cluster, so no cut of the graph isolates it.
//! Such groups are therefore set apart before the hierarchy is built, and count towards the clusters.

use super::agreement::compute_neighbour_agreement;
use super::geometry::Geometry;
use super::levels::{Labelling, Levels, select_levels};
use super::partition::{Coarsening, Partitioner, separate_parts};
use super::source::GraphSource;
use super::{mixture, separation};
use crate::Graph;
use crate::parameters::Readout;

/// Clusters `graph`, whose vertices have `geometry`. `requested_count` must not exceed the vertex count.
///
/// A far group with too many rows to be outliers is a cluster. A request for more clusters than are suggested goes to
/// the smaller far groups first, since that is better than splitting a homogeneous cluster. A request for fewer comes
/// first from the far groups with less than a quarter of the mean cluster size.
pub fn cluster_points(
    graph: &Graph,
    geometry: &Geometry,
    requested_count: Option<usize>,
    readout: Readout,
) -> Labelling {
    let far_groups = geometry.find_isolated_groups();
    let cluster_with = |far_count: usize| {
        let far_count = requested_count.map_or(far_count, |count| far_count.min(count - 1));
        let mut parts = vec![0; graph.vertex_count()];
        for ((_, members), part) in far_groups[..far_count].iter().zip(1..) {
            members.iter().for_each(|&vertex| parts[vertex] = part);
        }
        cluster_parts(&separate_parts(graph, &parts), geometry, &parts, requested_count, readout)
    };
    let large_count = far_groups.iter().filter(|&&(mass, _)| Geometry::exceeds_outlier_mass(mass)).count();
    let labelling = cluster_with(large_count);
    let Some(requested_count) = requested_count else { return labelling };
    let row_count: f64 = geometry.masses.iter().sum();
    let major_count =
        far_groups[..large_count].partition_point(|&(mass, _)| 4.0 * mass * requested_count as f64 >= row_count);
    let far_count = (large_count + requested_count)
        .saturating_sub(labelling.levels.suggested_count)
        .clamp(major_count, far_groups.len());
    if far_count == large_count { labelling } else { Labelling { levels: labelling.levels, ..cluster_with(far_count) } }
}

/// Clusters `graph` so that no cluster spans two `parts`, between which it has no edges.
fn cluster_parts(
    graph: &Graph,
    geometry: &Geometry,
    parts: &[u32],
    requested_count: Option<usize>,
    readout: Readout,
) -> Labelling {
    let coarsening = Coarsening::new(graph, requested_count);
    let partitioner = Partitioner::new(&coarsening, GraphSource::Points(geometry), parts);
    let levels = suggest_levels(&partitioner, geometry);
    let cluster_count = requested_count.unwrap_or(levels.suggested_count);
    if cluster_count == graph.vertex_count() {
        return Labelling { labels: (0..cluster_count as u32).collect(), levels, is_mixture: false };
    }
    let partition = partitioner.find_partition(cluster_count, |labels| compute_neighbour_agreement(geometry, labels));
    let mixture_labels = match readout {
        Readout::Merge => mixture::find_better_labels(geometry, &coarsening.supernodes, parts, &partition),
        _ => None,
    };
    Labelling { is_mixture: mixture_labels.is_some(), labels: mixture_labels.unwrap_or(partition.labels), levels }
}

fn suggest_levels(Partitioner { groups, hierarchy, .. }: &Partitioner, geometry: &Geometry) -> Levels {
    let (runs, is_clear) = separation::compute_split_runs(hierarchy, geometry);
    let selected = select_levels(&runs, groups, hierarchy, GraphSource::Points(geometry));
    let mut levels = Levels {
        suggested_count: hierarchy.part_count,
        alternatives: selected.iter().map(|level| level.cluster_count).collect(),
        is_clear: hierarchy.part_count > 1,
    };
    if is_clear {
        levels.suggested_count = selected[0].cluster_count;
        levels.is_clear = true;
    }
    if geometry.is_repeated_points() {
        levels.add_fine_level(geometry.masses.len());
    }
    levels
}
