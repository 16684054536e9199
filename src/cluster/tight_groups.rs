//! Detects data that consists of many small, tight groups, such as near-copies of rows.
//!
//! A neighbour graph shows neither scale of such data. A group of fewer than k points is linked to other groups, and a
//! larger one to nothing. So the groups are found by single linkage, and selected by their persistence as in HDBSCAN
//! (Campello, Moulavi and Sander).

use super::geometry::{Geometry, MAX_NEIGHBOUR_COUNT};
use super::labels::compose_labels;
use super::levels::Labelling;
use super::supernodes::MIN_GROUP_SIZE;
use crate::graph::DisjointSets;
use crate::graph::neighbours::find_neighbours;
use crate::parameters::Search;
use crate::sorting::{sort_ascending, sorted_by};
use crate::{Points, Progress, Result};

/// Fewer groups are ordinary clusters, and too few to be clustered in their turn.
const MIN_GROUP_COUNT: usize = 2 * MAX_NEIGHBOUR_COUNT;
/// A group is tight if the logarithm of its gap is this many typical steps between successive neighbours. It was
/// fitted between the benchmark's sets, for whose median point it is up to about 1.5, and generated groups, from 1.8.
const MIN_GAP_RATIO: f64 = 1.6;
/// The log odds of the median point's group, above which the groups are not noise. It was fitted between uniform
/// samples, which reach 3 and rarely 4.6, and blobs six deviations apart, from 5.5.
const MIN_LOG_ODDS: f64 = 5.0;

/// A link between two vertices, with the logarithm of its length.
type Link = (f32, u32, u32);

#[derive(Debug)]
pub(crate) struct TightGroups {
    /// The group of each vertex.
    labels: Vec<u32>,
    /// The centroid of each group.
    pub centroids: Points,
    /// Whether the gaps are wide enough to treat each group as a point. Otherwise the groups are only a level.
    pub has_wide_gaps: bool,
    /// A minimum spanning forest: the links inside the groups and then the others, each by ascending length.
    links: Vec<Link>,
}

/// A cluster of the single-linkage dendrogram.
#[derive(Clone, Copy)]
struct Node {
    size: usize,
    /// The log length of the link that formed it.
    birth: f32,
    /// The same for its parent. A root has its own `birth`.
    death: f32,
    parent: Option<usize>,
}

impl TightGroups {
    /// Returns `None` unless most points are in groups that noise would not give, and those are many.
    pub fn find_in(geometry: &Geometry) -> Option<Self> {
        let vertex_count = geometry.masses.len();
        if vertex_count < 2 * MIN_GROUP_COUNT {
            return None;
        }
        let links = build_spanning_forest(geometry)?;
        let nodes = build_dendrogram(&links, vertex_count);
        let selected = select_nodes(&nodes, 2 * vertex_count / MIN_GROUP_COUNT);
        let (vertex_groups, link_groups) = selected.split_at(vertex_count);
        let groups: Vec<Option<Node>> = vertex_groups.iter().map(|node| node.map(|node| nodes[node])).collect();
        let step = estimate_log_step(geometry, &groups);
        let has_wide_gaps = has_wide_gaps(&groups, step);
        if !has_wide_gaps
            && !are_most_in_many_groups(&groups, |group| group.compute_persistence() > MIN_LOG_ODDS * step)
        {
            return None;
        }
        let (internal, external) = split_links(&links, link_groups, &groups, step);
        let group_count = vertex_count - internal.len();
        let links = [internal, external].concat();
        let labels = cut_forest(&links, vertex_count, group_count)?;
        Some(Self { centroids: compute_centroids(geometry, &labels, group_count)?, has_wide_gaps, labels, links })
    }

    /// Labels the vertices by their groups, or by clusters of whole groups, which `cluster_centroids` finds for a
    /// count. Both scales are among the levels. A count of 0 is the automatic one.
    pub fn label_vertices(
        &self,
        requested_count: usize,
        cluster_centroids: impl Fn(usize) -> Result<Labelling>,
    ) -> Result<Labelling> {
        let group_count = self.centroids.len();
        let suggested = cluster_centroids(0)?;
        let mut levels = suggested.levels.clone();
        levels.add_fine_level(group_count);
        let cluster_count = if requested_count == 0 { levels.suggested_count } else { requested_count };
        // A graph on the groups cannot resolve clusters of only two or three of them.
        if MIN_GROUP_SIZE * cluster_count > group_count
            && let Some(labels) = cut_forest(&self.links, self.labels.len(), cluster_count)
        {
            return Ok(Labelling { labels, levels, is_mixture: false });
        }
        let coarse = if requested_count == 0 { suggested } else { cluster_centroids(requested_count)? };
        Ok(Labelling { labels: compose_labels(&self.labels, &coarse.labels), levels, ..coarse })
    }
}

/// Splits `links` into those inside a group and the others. `link_groups` and `groups` have the selected node of each
/// link and vertex.
///
/// The tail of a blob is selected by itself or not at all. So a fragment that noise would explain joins its nearest
/// group, unless their link is a wide gap for both, or is as long as the median gap between groups.
fn split_links(
    links: &[Link],
    link_groups: &[Option<usize>],
    groups: &[Option<Node>],
    log_step: f64,
) -> (Vec<Link>, Vec<Link>) {
    let find_median = |get_length: fn(&Node) -> f32| {
        let lengths = sorted_by(groups.iter().flatten().map(get_length), |&length| length.into());
        lengths[lengths.len() / 2]
    };
    let median_birth = find_median(|group| group.birth);
    let median_death = find_median(|group| group.death);
    // For each set of vertices: whether it is a fragment, and the log length from which a link is a wide gap for it.
    let describe_group = |group: Node| {
        // A few links estimate a group's scale poorly, so it is shrunk towards the median.
        let scale = group.birth.max(group.birth.midpoint(median_birth));
        (2.0 * group.compute_persistence() < MIN_LOG_ODDS * log_step, scale + (MIN_GAP_RATIO * log_step) as f32)
    };
    let mut states: Vec<_> = groups.iter().map(|group| group.map_or((true, f32::MIN), describe_group)).collect();
    let mut sets = DisjointSets::new(groups.len());
    let (mut internal, mut external) = (Vec::new(), Vec::new());
    for (&link @ (log_length, a, b), group) in links.iter().zip(link_groups) {
        let (is_a_fragment, a_gap) = states[sets.find_root(a) as usize];
        let (is_b_fragment, b_gap) = states[sets.find_root(b) as usize];
        let gap = a_gap.max(b_gap);
        if group.is_some() || (is_a_fragment || is_b_fragment) && log_length < gap.min(median_death) {
            sets.union_sets(a, b);
            states[sets.find_root(a) as usize] = (is_a_fragment && is_b_fragment, gap);
            internal.push(link);
        } else {
            external.push(link);
        }
    }
    (internal, external)
}

/// Labels the trees that the first of `links` form, or returns `None` if all of them leave more than `cluster_count`.
fn cut_forest(links: &[Link], vertex_count: usize, cluster_count: usize) -> Option<Vec<u32>> {
    let mut sets = DisjointSets::new(vertex_count);
    for &(_, a, b) in links.get(..vertex_count.saturating_sub(cluster_count))? {
        sets.union_sets(a, b);
    }
    Some(sets.into_components().of)
}

fn compute_centroids(geometry: &Geometry, labels: &[u32], group_count: usize) -> Option<Points> {
    let values = geometry.compute_centroids(labels, group_count).into_iter().flat_map(|(_, centroid)| centroid);
    Points::new(values.collect(), geometry.coordinates(0).len()).ok()
}

/// Runs Kruskal's algorithm on the neighbour arcs. If they leave many components, whose gaps no arc measures, it
/// continues on the nearest neighbours among those components' centroids.
fn build_spanning_forest(geometry: &Geometry) -> Option<Vec<Link>> {
    let vertex_count = geometry.masses.len();
    let mut sets = DisjointSets::new(vertex_count);
    let list_arcs = |vertex: usize| {
        geometry.nearest_neighbours(vertex).iter().map(move |arc| (arc.log_length, vertex as u32, arc.vertex))
    };
    let mut links: Vec<Link> = (0..vertex_count).flat_map(list_arcs).collect();
    let mut retain_spanning = |links: &mut Vec<Link>| {
        sort_ascending(links, |link| link.0.into());
        links.retain(|&(_, a, b)| sets.union_sets(a, b));
    };
    retain_spanning(&mut links);

    let component_count = vertex_count - links.len();
    if component_count > 1 {
        let components = cut_forest(&links, vertex_count, component_count)?;
        let mut members = vec![0; component_count];
        components.iter().zip(0..).for_each(|(&component, vertex)| members[component as usize] = vertex);
        let centroids = compute_centroids(geometry, &components, component_count)?;
        let k = MAX_NEIGHBOUR_COUNT.min(component_count - 1);
        let nearest = find_neighbours(&centroids, k, Search::Auto, Progress::NONE).ok()?;
        let to_link = |(index, (&target, &squared)): (usize, (&u32, &f64))| {
            (0.5 * libm::log(squared.max(f64::MIN_POSITIVE)) as f32, members[index / k], members[target as usize])
        };
        let mut bridges = nearest.indices.iter().zip(&nearest.squared).enumerate().map(to_link).collect();
        retain_spanning(&mut bridges);
        links.append(&mut bridges);
        sort_ascending(&mut links, |link| link.0.into());
    }
    Some(links)
}

/// Returns a leaf for each vertex, followed by a node for each of `links`.
fn build_dendrogram(links: &[Link], vertex_count: usize) -> Vec<Node> {
    let mut nodes = vec![Node { size: 1, birth: 0.0, death: 0.0, parent: None }; vertex_count];
    let mut sets = DisjointSets::new(vertex_count);
    let mut node_of_root: Vec<usize> = (0..vertex_count).collect();
    for &(log_length, a, b) in links {
        let mut size = 0;
        for vertex in [a, b] {
            let parent = Some(nodes.len());
            let child = &mut nodes[node_of_root[sets.find_root(vertex) as usize]];
            *child = Node { death: log_length, parent, ..*child };
            size += child.size;
        }
        sets.union_sets(a, b);
        node_of_root[sets.find_root(a) as usize] = nodes.len();
        nodes.push(Node { size, birth: log_length, death: log_length, parent: None });
    }
    nodes
}

/// Selects disjoint `nodes` of at most `max_size` vertices with the largest total persistence. Returns, for each node,
/// the selected one that contains it.
fn select_nodes(nodes: &[Node], max_size: usize) -> Vec<Option<usize>> {
    // The best total among each node's descendants.
    let mut totals = vec![0.0; nodes.len()];
    let mut selected = vec![None; nodes.len()];
    for (index, node) in nodes.iter().enumerate() {
        let persistence = node.compute_persistence();
        if node.size <= max_size && persistence > totals[index] {
            totals[index] = persistence;
            selected[index] = Some(index);
        }
        if let Some(parent) = node.parent {
            totals[parent] += totals[index];
        }
    }
    for (index, node) in nodes.iter().enumerate().rev() {
        selected[index] = node.parent.and_then(|parent| selected[parent]).or(selected[index]);
    }
    selected
}

impl Node {
    /// In d dimensions, −d times this is the log probability that a Poisson process has such a gap around the node.
    fn compute_persistence(&self) -> f64 {
        (self.size - 1) as f64 * f64::from(self.death - self.birth)
    }
}

/// Estimates 1/d, where d is the dimension of the data, from the neighbours on either side of the gaps around `groups`.
///
/// In noise, j·log(rⱼ₊₁/rⱼ) has a mean of 1/d for the distance rⱼ to any j-th neighbour (Levina and Bickel).
fn estimate_log_step(geometry: &Geometry, groups: &[Option<Node>]) -> f64 {
    let mut step_sum = 0.0;
    let mut step_count = 0.0;
    for (vertex, group) in groups.iter().enumerate() {
        let steps = geometry.nearest_neighbours(vertex).array_windows().zip(1..);
        for ([arc, next], rank) in steps.filter(|&(_, rank)| group.is_none_or(|group| rank + 1 != group.size)) {
            let step = rank as f64 * f64::from(next.log_length - arc.log_length);
            // Discrete data has many tied distances, beside which any step would be a gap.
            if step > 1e-4 {
                step_sum += step;
                step_count += 1.0;
            }
        }
    }
    step_sum / step_count
}

/// `groups` has the group of each vertex.
fn has_wide_gaps(groups: &[Option<Node>], log_step: f64) -> bool {
    // A large group spans many links, so a gap of a few links does not make it a point.
    let min_gap = |size: usize| MIN_GAP_RATIO * log_step * (libm::log(size as f64) - 1.0).max(1.0);
    are_most_in_many_groups(groups, |group| f64::from(group.death - group.birth) > min_gap(group.size))
}

/// Tests whether the groups that satisfy `predicate` are many, and hold most vertices.
fn are_most_in_many_groups(groups: &[Option<Node>], predicate: impl Fn(&Node) -> bool) -> bool {
    let members = groups.iter().flatten().filter(|group| predicate(group));
    let group_count: f64 = members.clone().map(|group| 1.0 / group.size as f64).sum();
    2 * members.count() > groups.len() && group_count.round() as usize >= MIN_GROUP_COUNT
}
