//! The strategy for an edge list. No cluster spans two components, unless the requested count forces it.

use super::description_length::{Evidence, is_net_saving};
use super::levels::{Labelling, Levels, MAX_LEVELS, select_levels};
use super::partition::{Coarsening, Partition, Partitioner, separate_parts};
use super::source::GraphSource;
use crate::Graph;
use crate::graph::Components;

/// Clusters `graph`, which is `original` densified. `requested_count` must not exceed the vertex count.
pub fn find_communities(graph: &Graph, original: &Graph, requested_count: Option<usize>) -> Labelling {
    let components = original.components();
    let graph = separate_parts(graph, &components.of);
    let coarsening = Coarsening::new(&graph, requested_count);
    let evidence = Evidence::new(original);
    let labelling = cluster_on_evidence(&coarsening, &components, &evidence, requested_count);
    if labelling.levels.is_clear || !evidence.has_hubs() {
        return labelling;
    }
    let discounted = cluster_on_evidence(&coarsening, &components, &evidence.discount_hubs(), requested_count);
    if discounted.levels.is_clear { discounted } else { labelling }
}

fn cluster_on_evidence(
    coarsening: &Coarsening,
    components: &Components,
    evidence: &Evidence,
    requested_count: Option<usize>,
) -> Labelling {
    let component_count = components.sizes.len();
    let source = GraphSource::Edges(&evidence.graph);
    let partitioner = Partitioner::new(coarsening, source, &components.of);
    let search = CountSearch { partitioner: &partitioner, evidence };
    let (levels, suggested_partition) = search.suggest_levels(components, requested_count.is_none());

    let cluster_count = requested_count.unwrap_or(levels.suggested_count);
    // A vertex without edges is an outlier, which is not worth one of too few clusters.
    let is_forced =
        cluster_count < component_count || components.sizes.contains(&1) && cluster_count < levels.suggested_count;
    let partition = match suggested_partition {
        Some(partition) if partition.cluster_count == cluster_count => partition,
        _ if is_forced => {
            let one_part = vec![0; components.of.len()];
            CountSearch { partitioner: &Partitioner::new(coarsening, source, &one_part), ..search }
                .find_partition(cluster_count)
        }
        _ => search.find_partition(cluster_count),
    };
    Labelling { labels: partition.labels, levels, is_mixture: false }
}

#[derive(Clone, Copy)]
struct CountSearch<'a> {
    partitioner: &'a Partitioner<'a>,
    evidence: &'a Evidence,
}

impl CountSearch<'_> {
    fn find_partition(self, cluster_count: usize) -> Partition {
        self.partitioner.find_partition(cluster_count, |labels| self.evidence.compute_net_saving(labels))
    }

    /// Returns the levels, and the best one's partition if it had to be computed. The suggested count is checked
    /// against its neighbours only if `is_automatic`.
    fn suggest_levels(self, components: &Components, is_automatic: bool) -> (Levels, Option<Partition>) {
        let Partitioner { groups, hierarchy, .. } = self.partitioner;
        let (runs, mut is_clear) = self.evidence.compute_split_runs(groups, hierarchy);
        let selected = select_levels(&runs, groups, hierarchy, GraphSource::Edges(&self.evidence.graph));
        let is_connected = components.sizes.len() == 1;
        let component_saving = if is_connected { 0.0 } else { self.evidence.compute_net_saving(&components.of) };
        let mut levels = Levels {
            suggested_count: hierarchy.part_count,
            alternatives: selected.iter().map(|level| level.cluster_count).collect(),
            // A sparse random graph has components too, but nearly all of its vertices are in one.
            is_clear: component_saving > 0.0
                || components.sizes.iter().all(|&size| 10 * size < 9 * components.of.len()),
        };
        let Some(best) = selected.first() else { return (levels, None) };
        let mut partition = None;
        // In a large sparse graph the supernodes are impure, so a level may have a net saving only once it is refined.
        if is_automatic || !is_clear {
            let refined = partition.insert(self.find_partition(best.cluster_count));
            is_clear |= refined.score > component_saving;
        }
        if is_clear {
            levels.suggested_count = levels.alternatives.remove(0);
            levels.is_clear = true;
        }
        // A level that is deliberately coarser than the shortest description is not moved towards it.
        let finer_runs = &runs[runs.partition_point(|run| run.cluster_count <= best.cluster_count)..];
        let is_shortest = !finer_runs.first().is_some_and(|run| is_net_saving(run.log_odds));
        if let Some(refined) = partition.take_if(|_| is_clear && is_automatic && is_shortest) {
            let finer_counts = finer_runs.iter().map(|run| run.cluster_count).take(MAX_LEVELS).collect();
            levels.suggested_count = partition.insert(self.search_nearby_counts(refined, finer_counts)).cluster_count;
        }
        (levels, partition)
    }

    /// Searches `candidate_counts` and the counts adjacent to the best for a partition with a shorter description than
    /// `best`. The levels were rated before refinement, when one mislabelled vertex can hide a small community.
    fn search_nearby_counts(self, mut best: Partition, mut candidate_counts: Vec<usize>) -> Partition {
        let Partitioner { groups, hierarchy, .. } = self.partitioner;
        let unrefined_savings = self.evidence.compute_level_savings(groups, hierarchy);
        let mean_degree = 2.0 * self.evidence.graph.edges().len() as f64 / best.labels.len() as f64;
        // The margin is for one mislabelled vertex. An edge inside one of c clusters saves about log c nats.
        let compute_saving_bound =
            |count: usize| unrefined_savings[count - 1] + mean_degree * libm::log(count as f64 + 1.0);
        let eligible_counts = hierarchy.part_count + 1..=unrefined_savings.len();
        let mut visited_counts = vec![best.cluster_count];
        candidate_counts.extend([best.cluster_count - 1, best.cluster_count + 1]);
        while let Some(count) = candidate_counts.pop() {
            let is_eligible = eligible_counts.contains(&count) && !visited_counts.contains(&count);
            if !is_eligible || compute_saving_bound(count) < unrefined_savings[best.cluster_count - 1] {
                continue;
            }
            visited_counts.push(count);
            let partition = self.find_partition(count);
            if partition.score > best.score {
                best = partition;
                candidate_counts.extend([count - 1, count + 1]);
            }
        }
        best
    }
}
