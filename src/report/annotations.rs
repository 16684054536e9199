//! Edits a user's [`Names`], and applies them to a result.

use std::borrow::Cow;

use super::interner::StringInterner;
use super::names::{NamedRows, Names};
use super::prediction::Prediction;
use super::subset::Subset;
use crate::cluster::Clustering;
use crate::data::{Dataset, Labels};
use crate::{Outcome, Result};

/// Above this similarity, a cluster is the one that was named, with a few rows moved.
#[cfg(any(test, feature = "web"))]
const MIN_SAME_CLUSTER_JACCARD_INDEX: f64 = 0.95;

#[cfg(any(test, feature = "web"))]
impl Names {
    /// Assigns the label `name` to the rows of `vertices`, replacing any other. An empty `name` removes their labels.
    pub fn assign_label(&mut self, dataset: &Dataset, vertices: &Subset, name: &str) {
        let selected_rows = collect_rows(dataset, vertices.iter_below(dataset.input.vertex_count()));
        if !name.is_empty() && self.labels.iter().all(|label| label.name != name) {
            self.labels.push(NamedRows { name: name.into(), rows: selected_rows.clone() });
        }
        let row_count = dataset.to_table().row_count();
        for label in &mut self.labels {
            let has_label =
                |&row: &usize| if selected_rows.contains(row) { label.name == name } else { label.rows.contains(row) };
            label.rows = (0..row_count).filter(has_label).collect();
        }
        self.labels.retain(|label| !label.rows.is_empty());
    }

    /// Assigns `name` to `cluster`. An empty `name` removes its name. A name that it only inherits from a finer or a
    /// coarser cluster is retained for that one.
    pub fn name_cluster(&mut self, dataset: &Dataset, clustering: &Clustering, cluster: u32, name: &str) {
        if let Some(&Some(name_index)) = self.match_clusters(dataset, clustering).get(cluster as usize)
            && let Some((_, jaccard_index)) = find_matching_cluster(&self.clusters[name_index], dataset, clustering)
            && (name.is_empty() || jaccard_index >= MIN_SAME_CLUSTER_JACCARD_INDEX)
        {
            self.clusters.remove(name_index);
        }
        if !name.is_empty() {
            let members = (0..clustering.of.len()).filter(|&vertex| clustering.of[vertex] == cluster);
            self.clusters
                .retain(|other| other.name != name || find_matching_cluster(other, dataset, clustering).is_some());
            self.clusters.push(NamedRows { name: name.into(), rows: collect_rows(dataset, members) });
        }
    }
}

impl Names {
    /// Returns, for each cluster, the index of its name in `self.clusters`. If several names match, the one with the
    /// highest Jaccard index wins.
    fn match_clusters(&self, dataset: &Dataset, clustering: &Clustering) -> Vec<Option<usize>> {
        let mut name_indices = vec![None; clustering.count];
        let mut best_similarities = vec![0.0; clustering.count];
        for (name_index, named_rows) in self.clusters.iter().enumerate() {
            if let Some((cluster, similarity)) = find_matching_cluster(named_rows, dataset, clustering)
                && similarity > best_similarities[cluster]
            {
                best_similarities[cluster] = similarity;
                name_indices[cluster] = Some(name_index);
            }
        }
        name_indices
    }

    /// Returns the labels to spread, if there are any. The user's labels override the data's.
    fn collect_given_labels(&self, dataset: &Dataset) -> Option<Labels> {
        let mut class_names = StringInterner::default();
        let mut vertex_labels = vec![None; dataset.input.vertex_count()];
        if let Some(known) = dataset.labels.as_ref().filter(|_| self.spread_known) {
            let class_indices: Vec<u32> = known.names.iter().map(|name| class_names.get_or_intern(name)).collect();
            vertex_labels = known.of.iter().map(|label| label.map(|class| class_indices[class as usize])).collect();
        }
        for label in &self.labels {
            let class = class_names.get_or_intern(&label.name);
            for vertex in iter_vertices(dataset, &label.rows) {
                vertex_labels[vertex] = Some(class);
            }
        }
        let has_labels = vertex_labels.iter().any(Option::is_some);
        has_labels.then_some(Labels { of: vertex_labels, names: class_names.strings })
    }
}

#[cfg(any(test, feature = "web"))]
fn collect_rows(dataset: &Dataset, vertices: impl Iterator<Item = usize>) -> Subset {
    vertices.map(|vertex| dataset.row_of(vertex)).collect()
}

fn iter_vertices<'a>(dataset: &'a Dataset, rows: &'a Subset) -> impl Iterator<Item = usize> + 'a {
    rows.iter_below(usize::MAX).filter_map(|row| dataset.vertex_of(row))
}

/// Finds the cluster whose overlap with `named_rows` is a majority of both, and returns it with their Jaccard index.
fn find_matching_cluster(named_rows: &NamedRows, dataset: &Dataset, clustering: &Clustering) -> Option<(usize, f64)> {
    let mut overlaps = vec![0; clustering.count];
    for vertex in iter_vertices(dataset, &named_rows.rows) {
        overlaps[clustering.of[vertex] as usize] += 1;
    }
    let named_count: usize = overlaps.iter().sum();
    let cluster = overlaps.iter().position(|&overlap| 2 * overlap > named_count)?;
    let overlap = overlaps[cluster];
    let cluster_size = clustering.sizes()[cluster];
    let jaccard_index = overlap as f64 / (named_count + cluster_size - overlap) as f64;
    (2 * overlap > cluster_size).then_some((cluster, jaccard_index))
}

/// [`Names`] applied to one result.
#[derive(Debug, Clone, Default)]
pub struct Annotations {
    /// The optional name of each cluster.
    pub cluster_names: Vec<Option<String>>,
    /// The indices in [`Names::clusters`] of the names that match no cluster of this result.
    #[cfg(any(test, feature = "web"))]
    pub unmatched_name_indices: Vec<usize>,
    pub prediction: Option<Prediction>,
}

impl Annotations {
    /// Matches `names` to the clusters of `outcome`, and spreads their labels over its densified graph.
    pub fn new(dataset: &Dataset, outcome: &Outcome, names: &Names) -> Result<Self> {
        let name_indices = names.match_clusters(dataset, &outcome.clustering);
        let given_labels = names.collect_given_labels(dataset);
        Ok(Self {
            cluster_names: name_indices.iter().map(|&index| Some(names.clusters[index?].name.clone())).collect(),
            #[cfg(any(test, feature = "web"))]
            unmatched_name_indices: (0..names.clusters.len())
                .filter(|&index| !name_indices.contains(&Some(index)))
                .collect(),
            prediction: given_labels.map(|given| Prediction::new(&outcome.densified.graph, given)).transpose()?,
        })
    }

    pub fn cluster_name(&self, cluster: usize) -> Option<&str> {
        self.cluster_names.get(cluster)?.as_deref()
    }

    /// Returns `dataset` without the labels that were given for spreading, so that scores count only held-out rows.
    pub fn mask_given_labels<'a>(&self, dataset: &'a Dataset) -> Cow<'a, Dataset> {
        let (Some(Prediction { given, .. }), Some(known)) = (&self.prediction, &dataset.labels) else {
            return Cow::Borrowed(dataset);
        };
        let held_out: Vec<_> = known
            .of
            .iter()
            .zip(&given.of)
            .map(|(label, given_label)| label.filter(|_| given_label.is_none()))
            .collect();
        let has_labels = held_out.iter().any(Option::is_some);
        let labels = has_labels.then(|| Labels { of: held_out, names: known.names.clone() });
        Cow::Owned(Dataset { labels, ..dataset.clone() })
    }
}
