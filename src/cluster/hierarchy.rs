//! Agglomerative clustering of the supernodes, which merges the pair with the highest score first.
//!
//! The score is the conductance, w(A,B) over the smaller volume. In many dimensions, and for an edge list, it is also
//! divided by a power of the larger volume. A cut through a density valley scores lower. Groups of points are merged
//! only if they contain nearest neighbours of each other, even if H has longer edges.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use super::labels::find_label_bound;
use super::links::{Group, Link, find_group_components};
use super::source::GraphSource;

/// These weights, in mean degrees, are added to every cut, as in regularised spectral clustering. They keep a few
/// vertices that are nearly disconnected by chance from becoming a cluster. Each was fitted on the benchmark.
pub const POINT_REGULARISATION: f64 = 0.3;
const EDGE_LIST_REGULARISATION: f64 = 0.1;
/// The weight, in mean degrees, that is assumed for the empty cut around a component of an edge list. It keeps a tiny
/// component from taking one of too few clusters. Values from 1 to 4 score alike on the benchmark.
const COMPONENT_REGULARISATION: f64 = 4.0;
/// [`Merge::valley_depth`] is clamped to this magnitude. If fewer clusters are requested than are well separated, a
/// tiny one is therefore merged however distant it is. No benchmark set depends on the value.
const MAX_VALLEY_DEPTH: f64 = 3.0;

/// Group `merged` becomes part of group `retained`. A group has the index of one of its supernodes.
#[derive(Debug, Clone, Copy)]
pub struct Merge {
    pub retained: u32,
    pub merged: u32,
    pub link: Link,
    /// The vertex count of the smaller group.
    pub smaller_size: f64,
    /// The observed weights of the group that has less of them inside it.
    pub weaker_group: GroupWeights,
    /// The logarithm of the ratio of the point spacing across the cut to that inside the two groups.
    pub valley_depth: f64,
    /// The peak mass of the group with the lower one, and the highest saddle mass on that group's boundary.
    pub peak_and_saddle: [f64; 2],
}

#[derive(Debug, Clone, Copy)]
pub struct GroupWeights {
    pub volume: f64,
    /// The part of `volume` that is due to internal edges.
    pub internal_volume: f64,
}

/// The sequence of merges that leads from the supernodes to one group.
pub struct MergeHierarchy {
    /// The last `part_count` − 1 are the merges of whole parts.
    pub merges: Vec<Merge>,
    pub part_count: usize,
}

/// A possible merge. The derived order puts the highest score first in a max-heap, with ties to the lower indices.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct Proposal {
    /// Non-negative floats are ordered like their bits.
    score_bits: u64,
    /// In ascending order. Two equal indices denote a complete component.
    groups: Reverse<[u32; 2]>,
    /// The number of merges at the time of the proposal.
    timestamp: usize,
}

impl MergeHierarchy {
    /// Merges `groups` until one is left. Each merge takes time proportional to the links of its two groups.
    pub fn new(mut groups: Vec<Group>, source: GraphSource) -> Self {
        let total_volume = groups.iter().map(|group| group.size).sum();
        let parts: Vec<u32> = groups.iter().map(|group| group.part).collect();
        let is_mergeable = |a: u32, b: u32, link: &Link| {
            parts[a as usize] == parts[b as usize] && (link.is_observed() || matches!(source, GraphSource::Edges(_)))
        };
        // A smaller component of a part, once it is a single group, is merged into the part's root: the largest group
        // of its main component.
        let (is_in_main_component, mut roots) = find_main_components(&groups, &parts, is_mergeable);

        // Pushes the merges of group `a` with the groups from index `min_partner` on.
        let propose = |heap: &mut BinaryHeap<Proposal>, groups: &[Group], a: u32, min_partner: u32, timestamp| {
            let group = &groups[a as usize];
            if !is_in_main_component[a as usize] && !group.links.iter().any(|(&b, link)| is_mergeable(a, b, link)) {
                let score = COMPONENT_REGULARISATION / group.volume;
                heap.push(Proposal { score_bits: score.to_bits(), groups: Reverse([a, a]), timestamp });
            }
            for (&b, &link) in group.links.range(min_partner..).filter(|&(&b, link)| is_mergeable(a, b, link)) {
                let score = compute_merge_score(group, &groups[b as usize], link, total_volume, source);
                heap.push(Proposal { score_bits: score.to_bits(), groups: Reverse([a.min(b), a.max(b)]), timestamp });
            }
        };
        let mut heap = BinaryHeap::new();
        for a in 0..groups.len() as u32 {
            propose(&mut heap, &groups, a, a, 0);
        }

        // A proposal is stale if it is older than the last modification of either group.
        let mut modification_times = vec![0; groups.len()];
        let mut merges = Vec::new();
        while merges.len() + roots.len() < groups.len()
            && let Some(Proposal { groups: Reverse([retained, merged]), timestamp, .. }) = heap.pop()
        {
            if timestamp < modification_times[retained as usize].max(modification_times[merged as usize]) {
                continue;
            }
            let root = &mut roots[parts[retained as usize] as usize];
            if retained == merged {
                merges.push(Merge::new(&groups, *root, merged));
                continue;
            }
            merges.push(Merge::new(&groups, retained, merged));
            merge_groups(&mut groups, retained, merged);
            modification_times[retained as usize] = merges.len();
            modification_times[merged as usize] = usize::MAX;
            if is_in_main_component[retained as usize] && groups[retained as usize].size > groups[*root as usize].size {
                *root = retained;
            }
            propose(&mut heap, &groups, retained, 0, merges.len());
        }
        merges.extend(roots[1..].iter().map(|&root| Merge::new(&groups, roots[0], root)));
        Self { merges, part_count: roots.len() }
    }

    /// Iterates over the splits inside the parts, from coarse to fine.
    pub fn iter_splits(&self) -> impl Iterator<Item = &Merge> + Clone {
        self.merges.iter().rev().skip(self.part_count - 1)
    }

    /// Returns the group of each supernode at the level with `group_count` groups.
    pub fn cut_at_count(&self, group_count: usize) -> Vec<u32> {
        let mut labels: Vec<u32> = (0..=self.merges.len() as u32).collect();
        for merge in self.merges.iter().rev().skip(group_count - 1) {
            labels[merge.merged as usize] = labels[merge.retained as usize];
        }
        labels
    }

    /// For each level, sums `term(fraction)` over its groups, where `fraction` is a group's part of the total of the
    /// supernodes' `amounts`. Index `i` of the result is the level with `i + 1` groups.
    pub fn sum_over_levels(&self, mut amounts: Vec<f64>, term: impl Fn(f64) -> f64) -> Vec<f64> {
        let total: f64 = amounts.iter().sum();
        let term = |amount: f64| term(amount / total);
        let mut sums = vec![amounts.iter().map(|&amount| term(amount)).sum::<f64>()];
        for merge in &self.merges {
            let (a, b) = (amounts[merge.retained as usize], amounts[merge.merged as usize]);
            amounts[merge.retained as usize] = a + b;
            sums.push(sums[sums.len() - 1] + term(a + b) - term(a) - term(b));
        }
        sums.reverse();
        sums
    }
}

/// Returns whether each group is in the component with the most vertices of its part, and for each part the first group
/// of that component. Ties go to the first component.
fn find_main_components(
    groups: &[Group],
    parts: &[u32],
    is_connecting: impl Fn(u32, u32, &Link) -> bool,
) -> (Vec<bool>, Vec<u32>) {
    let components = find_group_components(groups, is_connecting);
    let mut sizes = vec![0.0; components.sizes.len()];
    for (group, &component) in groups.iter().zip(&components.of) {
        sizes[component as usize] += group.size;
    }
    // The size of the largest component of each part so far, and its first group.
    let mut largest = vec![(0.0, 0); find_label_bound(parts)];
    for ((&part, &component), group) in parts.iter().zip(&components.of).zip(0..) {
        if sizes[component as usize] > largest[part as usize].0 {
            largest[part as usize] = (sizes[component as usize], group);
        }
    }
    let roots: Vec<u32> = largest.into_iter().map(|(_, group)| group).collect();
    let is_main = |(&part, &component): (&u32, &u32)| component == components.of[roots[part as usize] as usize];
    (parts.iter().zip(&components.of).map(is_main).collect(), roots)
}

/// Moves the size, the volume and the links of group `merged` to group `retained`.
fn merge_groups(groups: &mut [Group], retained: u32, merged: u32) {
    let merged_group = std::mem::take(&mut groups[merged as usize]);
    for (&neighbour, &link) in &merged_group.links {
        groups[neighbour as usize].links.remove(&merged);
        if neighbour == retained {
            groups[retained as usize].internal.add_link(link);
        } else {
            groups[neighbour as usize].links.entry(retained).or_default().add_link(link);
            groups[retained as usize].links.entry(neighbour).or_default().add_link(link);
        }
    }
    let retained_group = &mut groups[retained as usize];
    retained_group.peak_mass = retained_group.peak_mass.max(merged_group.peak_mass);
    retained_group.size += merged_group.size;
    retained_group.volume += merged_group.volume;
    retained_group.observed_volume += merged_group.observed_volume;
    retained_group.internal.add_link(merged_group.internal);
}

/// Scores the merge of groups `a` and `b` across `link`. The less separate they are, the higher the score.
fn compute_merge_score(a: &Group, b: &Group, link: Link, total_volume: f64, source: GraphSource) -> f64 {
    let regularisation = match source {
        GraphSource::Points(_) => POINT_REGULARISATION,
        GraphSource::Edges(_) => EDGE_LIST_REGULARISATION,
    };
    let conductance = (link.weight + regularisation) / a.volume.min(b.volume);
    let log_volume_ratio = libm::log(total_volume) - libm::log(a.volume.max(b.volume).max(f64::MIN_POSITIVE));
    let valley_depth = compute_valley_depth(a, b, link).clamp(-MAX_VALLEY_DEPTH, MAX_VALLEY_DEPTH);
    // The square of a ratio of spacings is that of the densities in a plane.
    conductance * libm::exp(source.evenness_weight() * log_volume_ratio - 2.0 * valley_depth)
}

/// Computes [`Merge::valley_depth`], or 0 if the link or either group has no observed spacing.
fn compute_valley_depth(a: &Group, b: &Group, link: Link) -> f64 {
    match [link, a.internal, b.internal].map(Link::mean_log_spacing) {
        [Some(across), Some(inside_a), Some(inside_b)] => across - (inside_a + inside_b) / 2.0,
        _ => 0.0,
    }
}

impl Merge {
    fn new(groups: &[Group], retained: u32, merged: u32) -> Self {
        let (a, b) = (&groups[retained as usize], &groups[merged as usize]);
        let link = a.links.get(&merged).copied().unwrap_or_default();
        let weaker = if a.internal.observed_weight <= b.internal.observed_weight { a } else { b };
        let lower = if a.peak_mass <= b.peak_mass { a } else { b };
        Self {
            retained,
            merged,
            link,
            smaller_size: a.size.min(b.size),
            weaker_group: GroupWeights {
                volume: weaker.observed_volume,
                internal_volume: 2.0 * weaker.internal.observed_weight,
            },
            valley_depth: compute_valley_depth(a, b, link),
            peak_and_saddle: [lower.peak_mass, lower.links.values().fold(1.0, |max, link| link.saddle_mass.max(max))],
        }
    }
}
