//! The result of a run.

use std::sync::Arc;

use xxhash_rust::xxh3::Xxh3;

use super::densified::Densified;
use super::graphs::{OriginalGraph, PointData};
use crate::cluster::{Clustering, is_refinement};
use crate::densify::{Change, iter_changes};
use crate::error::format_count;
use crate::graph::index::PointIndex;
use crate::graph::kernel::apply_adaptive_kernel;
use crate::graph::neighbours::{Neighbours, find_query_neighbours};
use crate::parameters::{Method, Readout};
use crate::{Error, Graph, Parameters, Points, Progress, Result};

/// The result of a run, including its intermediate stages.
#[derive(Debug, Clone)]
pub struct Outcome {
    pub parameters: Parameters,
    /// The points and their neighbours, or `None` if the input is a graph.
    pub neighbourhood: Option<Neighbourhood>,
    /// The graph before densifying, W.
    pub original: Arc<Graph>,
    pub densified: Arc<Densified>,
    pub clustering: Clustering,
    /// The decisions that the run took automatically, one sentence each.
    pub notes: Vec<String>,
    source: Arc<OriginalGraph>,
}

/// The input of a neighbour graph. Identical rows are one point here, unless ties are broken by row number.
#[derive(Debug, Clone)]
pub struct Neighbourhood {
    /// The points, in the space where their distances were measured.
    pub points: Arc<Points>,
    pub neighbours: Arc<Neighbours>,
}

impl Outcome {
    pub(super) fn new(
        parameters: Parameters,
        source: Arc<OriginalGraph>,
        densified: Arc<Densified>,
        clustering: Clustering,
    ) -> Self {
        let point_data = source.point_data.as_ref();
        let neighbourhood = point_data
            .map(|data| Neighbourhood { points: data.distinct.points.clone(), neighbours: data.neighbours.clone() });
        let mut notes = point_data.map_or_else(Vec::new, |data| describe_points(data, parameters.k));
        notes.extend_from_slice(&densified.notes);
        if clustering.count < parameters.clusters as usize {
            notes.push(format!("There are only {} different points, and so as many clusters.", clustering.count));
        }
        if point_data.is_none() {
            notes.extend(describe_components(&source.row_graph, &clustering));
        }
        if let Some(data) = point_data.filter(|_| parameters.readout == Readout::Merge) {
            notes.extend(data.describe_resolution(&parameters));
        }
        if clustering.is_mixture {
            notes.push("Round clusters kept more points with their neighbours than the graph's cut did, so they drew the boundaries.".into());
        }
        Self { parameters, neighbourhood, original: source.row_graph.clone(), densified, clustering, notes, source }
    }

    /// Iterates over every pair that is an edge before or after densifying, in the order of [`Graph::edges`].
    pub fn changes(&self) -> impl Iterator<Item = Change> + '_ {
        iter_changes(&self.original, &self.densified.graph, self.densified.seed_edges())
    }

    /// Hashes the edges' endpoints and kinds, and the cluster labels.
    pub fn fingerprint(&self) -> String {
        let mut hasher = Xxh3::new();
        for change in self.changes() {
            let packed = u128::from(change.a) | u128::from(change.b) << 32 | (change.kind as u128) << 64;
            hasher.update(&packed.to_le_bytes()[..9]);
        }
        for label in &self.clustering.of {
            hasher.update(&label.to_le_bytes());
        }
        format!("{:016x}", hasher.digest())
    }

    /// Clusters the graph before densifying, with the same cluster count and read-out.
    pub fn clustering_before(&self, progress: Progress) -> Result<Clustering> {
        if Arc::ptr_eq(&self.original, &self.densified.graph) {
            return Ok(self.clustering.clone());
        }
        let parameters = Parameters { clusters: self.clustering.count as u32, ..self.parameters };
        self.source.get_baseline_clustering(&parameters, progress)
    }

    /// Returns the outcome of the same run without a densifier, with the same cluster count.
    pub fn undensified(&self, progress: Progress) -> Result<Self> {
        Ok(Self {
            parameters: Parameters { method: Method::None, ..self.parameters },
            densified: Arc::new(Densified::unchanged(self.original.clone())),
            clustering: self.clustering_before(progress)?,
            ..self.clone()
        })
    }

    /// Returns the first row that is identical to `row`. A duplicate's only edge leads to that row.
    #[cfg(any(feature = "cli", feature = "web"))]
    pub(crate) fn representative_row(&self, row: u32) -> u32 {
        let Some(point_data) = &self.source.point_data else { return row };
        let duplicates = &point_data.distinct.duplicates;
        let point = duplicates.point_of_row[crate::graph::index::RowIndex(row)];
        duplicates.representatives[point].0
    }

    /// Finds the k nearest rows of this run, with their weights and nearest first, for each of `new_rows`.
    ///
    /// `new_rows` are scaled and projected as the run's rows were. A row that was in the run gets only itself.
    pub fn nearest_rows(&self, new_rows: &Points) -> Result<Vec<Vec<(u32, f64)>>> {
        let Some(PointData { distinct, neighbours, .. }) = &self.source.point_data else {
            return Err(Error::Data("New rows need a run on points, but this run's input is a graph.".into()));
        };
        let k = neighbours.k;
        let queries = distinct.space.transform_points(&Arc::new(new_rows.clone()))?;
        let nearest = find_query_neighbours(&distinct.points, &queries, k + 1);
        let to_weighted_rows = |(points, squared_distances): (&[u32], &[f64])| {
            // The points were perturbed to break ties, so an identical row is not exactly at distance 0.
            let is_in_run = squared_distances[0] <= 1e-8 * squared_distances[k];
            let neighbour_count = if is_in_run { 1 } else { k };
            let mut weights = squared_distances[..neighbour_count].to_vec();
            apply_adaptive_kernel(&mut weights, neighbour_count);
            let rows = points.iter().map(|&point| distinct.duplicates.representatives[PointIndex(point)].0);
            rows.zip(weights).collect()
        };
        Ok(nearest.indices.chunks(k + 1).zip(nearest.squared.chunks(k + 1)).map(to_weighted_rows).collect())
    }
}

/// Returns the notes on the space, the duplicates and the neighbour search.
fn describe_points(PointData { distinct, neighbours, .. }: &PointData, requested_k: u32) -> Vec<String> {
    let row_count = distinct.duplicates.row_count();
    let point_count = distinct.duplicates.point_count();
    let mut notes = distinct.space.notes.clone();
    if point_count < row_count {
        notes.push(format!("Identical rows count as one point: {point_count} of the {row_count} rows differ."));
    }
    if neighbours.k < requested_k as usize {
        notes.push(format!("k was lowered to {}, as there are only {point_count} points.", neighbours.k));
    }
    if !neighbours.is_exact {
        notes.push("The neighbour search was approximate: it found at least 99% of them in a sample.".into());
    }
    notes
}

/// Returns a note on how `clustering` treats the components of `graph`, unless that is connected.
fn describe_components(graph: &Graph, clustering: &Clustering) -> Option<String> {
    let components = graph.components();
    let count = format_count(components.sizes.len());
    (components.sizes.len() > 1).then(|| match is_refinement(&clustering.of, &components.of) {
        true => format!("The graph has {count} components, and no cluster spans two of them."),
        false => {
            format!("The graph has {count} components. To give the requested count, a cluster spans several of them.")
        }
    })
}
