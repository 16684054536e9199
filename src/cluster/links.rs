//! The quotient graph of the supernodes: the weights of H and of the input, inside each and between each pair.

use std::collections::BTreeMap;

use super::bridges::find_bridges;
use super::labels::count_group_sizes;
use super::source::GraphSource;
use crate::graph::arcs::CompactAdjacency;
use crate::graph::{Components, DisjointSets};
use crate::linalg::SparseAccumulator;
use crate::linalg::accumulator::AccumulatorValue;
use crate::parallel;

/// The totals over the edges between two groups, or inside one.
#[derive(Debug, Clone, Copy, Default)]
pub struct Link {
    /// The weight in H, in mean degrees.
    pub weight: f64,
    /// The weight in the input graph, or for points the number of nearest-neighbour arcs.
    pub observed_weight: f64,
    /// The sum of the log spacing over those arcs.
    pub log_spacing_sum: f64,
    /// The maximum, over those arcs, of the number of rows at the lighter endpoint.
    pub saddle_mass: f64,
}

impl Link {
    pub fn add_link(&mut self, other: Self) {
        self.weight += other.weight;
        self.observed_weight += other.observed_weight;
        self.log_spacing_sum += other.log_spacing_sum;
        self.saddle_mass = self.saddle_mass.max(other.saddle_mass);
    }

    pub fn is_observed(self) -> bool {
        self.observed_weight > 0.0
    }

    pub fn mean_log_spacing(self) -> Option<f64> {
        self.is_observed().then(|| self.log_spacing_sum / self.observed_weight)
    }
}

impl AccumulatorValue for Link {
    #[inline(always)]
    fn is_zero(&self) -> bool {
        [self.weight, self.observed_weight].is_zero()
    }
}

/// A supernode, or the union of several.
#[derive(Debug, Clone, Default)]
pub struct Group {
    /// Groups of different parts are merged only when each part is a single group.
    pub part: u32,
    /// The largest number of rows that one vertex represents.
    pub peak_mass: f64,
    /// The number of vertices.
    pub size: f64,
    /// The sum of the degrees in H, in mean degrees.
    pub volume: f64,
    /// The same sum of the observed weights.
    pub observed_volume: f64,
    pub internal: Link,
    /// The link to each adjacent group, by its index.
    pub links: BTreeMap<u32, Link>,
}

/// Builds one group per supernode from the `adjacency` of H, in time linear in the edges. `supernodes` has the
/// supernode of each vertex, and `parts` its part.
pub fn build_groups(
    adjacency: &CompactAdjacency,
    source: GraphSource,
    supernodes: &[u32],
    parts: &[u32],
) -> Vec<Group> {
    let mut members: Vec<Vec<usize>> = count_group_sizes(supernodes).into_iter().map(Vec::with_capacity).collect();
    for (vertex, &supernode) in supernodes.iter().enumerate() {
        members[supernode as usize].push(vertex);
    }
    let blocks = parallel::map_blocks(members.len(), members.len().div_ceil(16), |block| {
        let mut accumulator = SparseAccumulator::new(members.len());
        let mut links = Vec::new();
        for supernode in block {
            for &vertex in &members[supernode] {
                accumulate_links(&mut accumulator, adjacency, source, supernodes, vertex);
            }
            links.extend(accumulator.drain().map(|(target, link)| (supernode as u32, target, link)));
        }
        links
    });

    let total_weight: f64 = blocks.iter().flatten().map(|(_, _, link)| link.weight).sum();
    let mean_degree = (2.0 * total_weight / supernodes.len() as f64).max(f64::MIN_POSITIVE);
    let to_group = |vertices: &Vec<usize>| Group {
        part: parts[vertices[0]],
        peak_mass: vertices.iter().fold(0.0, |peak, &vertex| source.get_mass(vertex).max(peak)),
        size: vertices.len() as f64,
        ..Group::default()
    };
    let mut groups: Vec<Group> = members.iter().map(to_group).collect();
    for &(a, b, link) in blocks.iter().flatten() {
        link_groups(&mut groups, a, b, Link { weight: link.weight / mean_degree, ..link });
    }
    if let GraphSource::Points(geometry) = source {
        let components = find_group_components(&groups, |_, _, link| link.is_observed());
        for (a, b, log_gap) in find_bridges(geometry, supernodes, &members, &components) {
            link_groups(&mut groups, a, b, Link { observed_weight: 1.0, log_spacing_sum: log_gap, ..Link::default() });
        }
    }
    groups
}

/// Adds to `links`, by the supernode of the target, the edges from `vertex` to higher-numbered vertices, so that each
/// edge counts once. For a point, it also adds the arcs to all of its nearest neighbours.
#[inline(never)]
fn accumulate_links(
    links: &mut SparseAccumulator<Link>,
    adjacency: &CompactAdjacency,
    source: GraphSource,
    supernodes: &[u32],
    vertex: usize,
) {
    let weights = adjacency.upper_edges(vertex).iter().map(|edge| (supernodes[edge.b as usize], edge.weight));
    links.update_all(weights, |link, weight| link.weight += weight);
    match source {
        GraphSource::Edges(original) => {
            let (targets, weights) = original.neighbours(vertex);
            let lower_count = targets.partition_point(|&target| (target as usize) < vertex);
            let upper_arcs = targets.iter().zip(weights).skip(lower_count);
            let weights = upper_arcs.map(|(&target, &weight)| (supernodes[target as usize], weight));
            links.update_all(weights, |link, weight| link.observed_weight += weight);
        }
        // The long arcs of an outlier are not a density valley between clusters.
        GraphSource::Points(geometry) if geometry.is_isolated(vertex) => {}
        GraphSource::Points(geometry) => {
            let arcs = geometry.nearest_neighbours(vertex).iter();
            links.update_all(arcs.map(|arc| (supernodes[arc.vertex as usize], arc)), |link, arc| {
                link.observed_weight += 1.0;
                link.log_spacing_sum += geometry.log_spacing(vertex, arc);
                link.saddle_mass =
                    link.saddle_mass.max(geometry.masses[vertex].min(geometry.masses[arc.vertex as usize]));
            });
        }
    }
}

/// Adds `link` between groups `a` and `b`, which may be equal.
fn link_groups(groups: &mut [Group], a: u32, b: u32, link: Link) {
    for index in [a, b] {
        groups[index as usize].volume += link.weight;
        groups[index as usize].observed_volume += link.observed_weight;
    }
    if a == b {
        groups[a as usize].internal.add_link(link);
    } else {
        groups[a as usize].links.entry(b).or_default().add_link(link);
        groups[b as usize].links.entry(a).or_default().add_link(link);
    }
}

/// Finds the connected components of `groups`, using only the links for which `is_connecting(a, b, link)` holds.
pub fn find_group_components(groups: &[Group], is_connecting: impl Fn(u32, u32, &Link) -> bool) -> Components {
    let mut sets = DisjointSets::new(groups.len());
    for (group, a) in groups.iter().zip(0..) {
        for (&b, link) in &group.links {
            if is_connecting(a, b, link) {
                sets.union_sets(a, b);
            }
        }
    }
    sets.into_components()
}
