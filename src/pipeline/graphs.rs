//! Builds W from the user's rows, runs the stages on its vertices, and translates their clusters back to rows.

use std::sync::{Arc, Mutex};

use crate::cluster::{
    Clustering, Geometry, GraphSource, Labelling, TightGroups, find_label_bound, is_refinement, label_vertices,
    relabel_by_size,
};
use crate::densify::{DensifierOutput, anchor, dirichlet, eldan, sdp};
use crate::error::format_count;
use crate::graph::duplicates::break_ties;
use crate::graph::index::{IndexVec, PointIndex};
use crate::graph::kernel::build_neighbour_graph;
use crate::graph::neighbours::{Neighbours, find_neighbours};
use crate::graph::order::compute_canonical_order;
use crate::graph::space::Space;
use crate::graph::{Duplicates, Numbering};
use crate::parameters::{Kernel, Method, Metric, Readout, Scale, Ties};
use crate::{Error, Graph, Parameters, Points, Progress, Result, parallel};

/// The radius, in edges, of the signatures that order a neighbour graph's vertices. Its weights all differ, so a small
/// radius distinguishes them.
const NEIGHBOUR_GRAPH_SIGNATURE_RADIUS: usize = 4;
/// The same for a given graph, which often has equal weights and long chains.
const GIVEN_GRAPH_SIGNATURE_RADIUS: usize = 12;

/// The distinct rows, in the space where their distances are measured.
#[derive(Debug)]
pub(super) struct DistinctPoints {
    pub space: Space,
    pub duplicates: Duplicates,
    pub points: Arc<Points>,
}

impl DistinctPoints {
    pub fn new(rows: &Arc<Points>, parameters: &Parameters) -> Result<Self> {
        let (space, transformed) = Space::fit(rows, parameters)?;
        if parameters.ties == Ties::RowNumber {
            return Ok(Self { space, duplicates: Duplicates::identity(transformed.len()), points: transformed });
        }
        let duplicates = Duplicates::find_in(rows);
        if duplicates.point_count() < 2 {
            return Err(Error::Data(format!(
                "All {} rows are the same, but a graph needs at least 2 distinct rows.",
                format_count(duplicates.row_count())
            )));
        }
        let points = Arc::new(break_ties(&transformed, rows, &duplicates)?);
        Ok(Self { space, duplicates, points })
    }

    /// Limits `k` to the number of other points.
    pub fn clamp_k(&self, k: u32) -> usize {
        (k as usize).min(self.points.len() - 1)
    }
}

/// The data from which a neighbour graph was built.
#[derive(Debug)]
pub(super) struct PointData {
    pub distinct: Arc<DistinctPoints>,
    pub neighbours: Arc<Neighbours>,
    geometry: Geometry,
    tight_groups: Option<TightGroups>,
}

impl PointData {
    /// Returns a note if the default read-out does not find the clusters on H.
    pub fn describe_resolution(&self, parameters: &Parameters) -> Option<String> {
        if let Some(groups) = self.tight_groups.as_ref().filter(|groups| groups.has_wide_gaps) {
            let count = format_count(groups.centroids.len());
            return Some(format!(
                "The rows form {count} tight groups, so larger clusters were sought among their centres."
            ));
        }
        let note = "Clusters this small were found on the graph before densifying, since long walks leave them.";
        (parameters.method != Method::None && self.geometry.is_below_resolution(parameters.clusters as usize))
            .then(|| note.into())
    }

    /// Copies the points in the order of their vertices.
    fn to_vertex_points(&self) -> Result<Points> {
        let points = &self.distinct.points;
        let values = (0..points.len()).flat_map(|vertex| self.geometry.coordinates(vertex));
        Points::new(values.copied().collect(), points.dims())
    }
}

/// The graph before densifying, W.
#[derive(Debug)]
pub(super) struct OriginalGraph {
    pub vertex_graph: Arc<Graph>,
    pub row_graph: Arc<Graph>,
    pub numbering: Arc<Numbering>,
    /// `None` if the input is a graph.
    pub point_data: Option<PointData>,
    /// The latest clustering of W, keyed by its cluster count and read-out.
    baseline: Mutex<Option<((u32, Readout), Clustering)>>,
}

impl OriginalGraph {
    pub fn from_graph(row_graph: Arc<Graph>, ties: Ties) -> Self {
        let duplicates = Duplicates::identity(row_graph.vertex_count());
        let numbering = number_vertices(&row_graph, &duplicates, ties, GIVEN_GRAPH_SIGNATURE_RADIUS);
        let vertex_graph = Arc::new(numbering.map_graph_to_vertices(&row_graph));
        Self { vertex_graph, row_graph, numbering, point_data: None, baseline: Mutex::default() }
    }

    pub fn from_points(distinct: Arc<DistinctPoints>, neighbours: Arc<Neighbours>, kernel: Kernel, ties: Ties) -> Self {
        let point_graph = build_neighbour_graph(&distinct.points, &neighbours, kernel);
        let numbering = number_vertices(&point_graph, &distinct.duplicates, ties, NEIGHBOUR_GRAPH_SIGNATURE_RADIUS);
        let translate_graph = || {
            let vertex_graph = numbering.map_graph_to_vertices(&point_graph);
            // Without duplicates, point and row indices are equal.
            let row_graph = if numbering.has_duplicates() {
                numbering.map_graph_to_rows(&vertex_graph)
            } else {
                point_graph.without_adjacency()
            };
            (Arc::new(vertex_graph), Arc::new(row_graph))
        };
        let build_geometry = || {
            let point_masses = distinct.duplicates.count_rows_per_point();
            let point_of_vertex = numbering.point_of_vertex.clone();
            let geometry = Geometry::new(distinct.points.clone(), &neighbours, &point_masses, point_of_vertex);
            (TightGroups::find_in(&geometry), geometry)
        };
        let ((vertex_graph, row_graph), (tight_groups, geometry)) = parallel::join(translate_graph, build_geometry);
        let point_data = Some(PointData { distinct, neighbours, geometry, tight_groups });
        Self { vertex_graph, row_graph, numbering, point_data, baseline: Mutex::default() }
    }

    /// Runs the densifier that `parameters.method` selects, on vertices. Returns `None` for [`Method::None`].
    pub fn run_densifier(&self, parameters: &Parameters, progress: Progress) -> Result<Option<DensifierOutput>> {
        let graph = &self.vertex_graph;
        let output = match parameters.method {
            Method::None => return Ok(None),
            Method::Dirichlet => dirichlet::densify_graph(graph, parameters, progress, None)?,
            Method::Sdp => sdp::densify_graph(graph, parameters.cut_bound, parameters.log_det, progress)?,
            Method::Eldan => eldan::densify_graph(graph, parameters.edge_budget, progress)?,
            Method::Anchor => {
                let Some(point_data) = &self.point_data else {
                    return Err(Error::Data(
                        "The method \"anchor\" needs points, but the input is an edge list. Choose another method."
                            .into(),
                    ));
                };
                let points = point_data.to_vertex_points()?;
                let anchor_count = parameters.anchors as usize;
                anchor::build_anchor_graph(&points, anchor_count, parameters.anchor_neighbours as usize, progress)?
            }
        };
        Ok(Some(output))
    }

    /// Clusters W itself. The result is cached, since it depends on no parameter of a densifier.
    pub fn get_baseline_clustering(&self, parameters: &Parameters, progress: Progress) -> Result<Clustering> {
        let key = (parameters.clusters, parameters.readout);
        // The lock is not held while clustering, since a thread that waits for others may re-enter this function.
        if let Ok(cache) = self.baseline.lock()
            && let Some((cached_key, clustering)) = &*cache
            && *cached_key == key
        {
            return Ok(clustering.clone());
        }
        let clustering =
            self.cluster_rows(&self.vertex_graph, &Parameters { method: Method::None, ..*parameters }, progress)?;
        if let Ok(mut cache) = self.baseline.lock() {
            *cache = Some((key, clustering.clone()));
        }
        Ok(clustering)
    }

    /// Clusters `vertex_graph`, which is W or H on vertices, and translates the result to rows.
    pub fn cluster_rows(
        &self,
        vertex_graph: &Graph,
        parameters: &Parameters,
        progress: Progress,
    ) -> Result<Clustering> {
        let source = match &self.point_data {
            Some(point_data) => GraphSource::Points(&point_data.geometry),
            None => GraphSource::Edges(&self.vertex_graph.normalised()),
        };
        let labelling = self.label_vertices(vertex_graph, source, parameters, progress)?;
        Ok(map_clustering_to_rows(Clustering::new(labelling, vertex_graph, source), &self.numbering))
    }

    /// Chooses the graph on which the clusters are found, which is `vertex_graph` unless they are too small for it.
    fn label_vertices(
        &self,
        vertex_graph: &Graph,
        source: GraphSource,
        parameters: &Parameters,
        progress: Progress,
    ) -> Result<Labelling> {
        let Some(data) = self.point_data.as_ref().filter(|_| parameters.readout == Readout::Merge) else {
            return label_vertices(vertex_graph, source, parameters, progress);
        };
        let requested_count = parameters.clusters as usize;
        let is_below_resolution = data.geometry.is_below_resolution(requested_count);
        let graph = if is_below_resolution { &self.vertex_graph } else { vertex_graph };
        let Some(groups) = &data.tight_groups else { return label_vertices(graph, source, parameters, progress) };
        if !groups.has_wide_gaps {
            let mut labelling = label_vertices(graph, source, parameters, progress)?;
            let group_count = groups.centroids.len();
            // A graph on groups this small has weak cuts by chance, so only their centroids show coarser clusters.
            let are_small = data.geometry.is_below_resolution(group_count);
            if are_small && labelling.levels.is_clear {
                labelling.levels.is_clear = cluster_centroids(&groups.centroids, parameters)?(0)?.levels.is_clear;
            }
            if !labelling.levels.is_clear {
                labelling.levels.add_fine_level(group_count);
                if requested_count == 0 {
                    let parameters = Parameters { clusters: group_count as u32, ..*parameters };
                    let fine = self.label_vertices(vertex_graph, source, &parameters, progress)?;
                    labelling = Labelling { levels: labelling.levels, ..fine };
                }
            } else if are_small {
                labelling.levels.alternatives.push(group_count);
            }
            return Ok(labelling);
        }
        let mut labelling =
            groups.label_vertices(requested_count, cluster_centroids(&groups.centroids, parameters)?)?;
        // Single linkage can chain two groups by their tails.
        if is_below_resolution {
            let on_graph = label_vertices(graph, source, parameters, progress)?;
            if data.geometry.compute_scatter(&on_graph.labels) < data.geometry.compute_scatter(&labelling.labels) {
                labelling = Labelling { levels: labelling.levels, ..on_graph };
            }
        } else if let Some(clusters) = find_count_if_spanning(&labelling.labels, &self.vertex_graph) {
            // The centroids are fewer than the points, so their neighbour graph can bridge a gap that W does not.
            let on_graph = label_vertices(graph, source, &Parameters { clusters, ..*parameters }, progress)?;
            labelling = Labelling { levels: labelling.levels, ..on_graph };
        }
        Ok(labelling)
    }
}

/// Returns the cluster count of `labels` if a cluster spans components of `graph`, although there are enough for all.
fn find_count_if_spanning(labels: &[u32], graph: &Graph) -> Option<u32> {
    let components = graph.components();
    let cluster_count = find_label_bound(labels);
    (components.sizes.len() <= cluster_count && !is_refinement(labels, &components.of)).then_some(cluster_count as u32)
}

/// Builds and densifies a graph on `centroids`, which are already in the space of the distances. Returns a function
/// that labels them for a requested count, or for the automatic one at 0.
fn cluster_centroids(centroids: &Points, parameters: &Parameters) -> Result<impl Fn(usize) -> Result<Labelling>> {
    let parameters =
        Parameters { scale: Scale::None, metric: Metric::Euclidean, components: 0, whiten: false, ..*parameters };
    let distinct = Arc::new(DistinctPoints::new(&Arc::new(centroids.clone()), &parameters)?);
    let neighbours =
        find_neighbours(&distinct.points, distinct.clamp_k(parameters.k), parameters.search, Progress::NONE)?;
    let original = OriginalGraph::from_points(distinct, Arc::new(neighbours), parameters.kernel, parameters.ties);
    let densified = original.run_densifier(&parameters, Progress::NONE)?;
    Ok(move |count: usize| {
        let graph = densified.as_ref().map_or(&*original.vertex_graph, |output| &output.graph);
        let source = GraphSource::Points(&original.point_data.as_ref().expect("it was built from points").geometry);
        let labelling = original.label_vertices(
            graph,
            source,
            &Parameters { clusters: count as u32, ..parameters },
            Progress::NONE,
        )?;
        Ok(Labelling { labels: original.numbering.map_values_to_rows(&labelling.labels), ..labelling })
    })
}

fn number_vertices(
    point_graph: &Graph,
    duplicates: &Duplicates,
    ties: Ties,
    signature_radius: usize,
) -> Arc<Numbering> {
    let point_of_vertex = match ties {
        Ties::Data => compute_canonical_order(point_graph, signature_radius).into_iter().map(PointIndex).collect(),
        Ties::RowNumber => IndexVec::identity(point_graph.vertex_count()),
    };
    Arc::new(Numbering::new(point_of_vertex, duplicates))
}

/// Translates `clustering` from vertices to rows, and numbers its clusters by descending row count.
fn map_clustering_to_rows(clustering: Clustering, numbering: &Numbering) -> Clustering {
    let mut labels = numbering.map_values_to_rows(&clustering.of);
    let count = relabel_by_size(&mut labels);
    Clustering {
        of: labels,
        count,
        firmness: numbering.map_values_to_rows(&clustering.firmness),
        outlier_scores: numbering.map_values_to_rows(&clustering.outlier_scores),
        is_outlier: numbering.map_values_to_rows(&clustering.is_outlier),
        ..clustering
    }
}
