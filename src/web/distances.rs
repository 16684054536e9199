//! Distances and diagnostics for the page, on the graph before or after densifying.

use js_sys::{Float64Array, Uint8Array};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::errors::{ParseJs, ToJs, convert_write_error};
use super::rows::{DisplayCell, VertexInfo};
use super::session::{GraphStage, Session};
use crate::distance::nearest::select_nearest;
use crate::distance::partial_sort::retain_smallest;
use crate::distance::{Collapse, CutRatio, Diagnostics, Distance, Measured, cut_ratio};
use crate::error::format_count;
use crate::export::{DistanceListing, DistanceQuery};
use crate::report::NeighbourComparison;
use crate::scene::heat_map::{HeatMap, VertexBins};
use crate::{Error, Graph, Result};

const NEAREST_COUNT: usize = 8;
const EIGENVALUE_COUNT: usize = 12;
/// The maximum number of a row's cells that are listed.
const MAX_LISTED_CELLS: usize = 2000;
/// The maximum number of edges of a flow or a cut that are drawn.
const MAX_DRAWN_EDGES: usize = 6000;
/// The current of a unit flow up to which an edge is not drawn, since it would be invisible.
const MIN_DRAWN_CURRENT: f64 = 1e-3;
/// The maximum vertex count for exporting all pairs as CSV, which takes about 20 bytes per pair.
const MAX_CSV_VERTICES: usize = 5000;

/// A vertex and its row.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PointDetails {
    info: VertexInfo,
    /// The first cells, each with its column's name.
    cells: Vec<(String, DisplayCell)>,
    firmness: f64,
    /// Before and after densifying.
    degrees: [f64; 2],
    /// Before and after densifying.
    edge_counts: [u32; 2],
}

/// The distances from one vertex to all others.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SourceDistances {
    is_estimate: bool,
    #[serde(with = "preserve")]
    values: Float64Array,
    nearest: Vec<(VertexInfo, f64)>,
    /// Describes the accuracy of the values, if they are approximate.
    note: Option<String>,
}

/// The distances and the unit flow between two vertices.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PairDistances {
    /// One per requested distance.
    values: Vec<f64>,
    /// 1/dᵢ + 1/dⱼ.
    degree_term: f64,
    /// The endpoints and the magnitudes of the strongest currents, in ascending order.
    flow: Vec<(u32, u32, f64)>,
    /// Whether `flow` has reached its maximum length.
    is_flow_truncated: bool,
    note: Option<String>,
}

#[derive(Deserialize, Tsify)]
pub struct DistanceList(Vec<Distance>);

/// A graph's weights between bins of vertices, and the class or cluster of each bin's central vertex.
#[derive(Serialize, Tsify)]
pub struct AdjacencyChart {
    map: HeatMap,
    groups: Vec<u32>,
}

#[derive(Serialize, Tsify)]
pub struct CollapseChart {
    metrics: Collapse,
    examples: Vec<[f64; 2]>,
    note: Option<String>,
}

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SpectrumChart {
    metrics: Diagnostics,
    #[serde(with = "preserve")]
    fiedler: Float64Array,
    /// The number of vertices on the smaller side of the sweep cut.
    cut_vertex_count: usize,
    /// The first edges that cross the cut.
    cut_edges: Vec<(u32, u32)>,
}

#[derive(Serialize, Tsify)]
pub struct DistanceFile {
    #[serde(with = "preserve")]
    bytes: Uint8Array,
    note: Option<String>,
}

/// Selects the strongest `currents` on the edges of `graph`, and returns them in ascending order of magnitude.
fn select_strongest_currents(graph: &Graph, currents: &[f64]) -> Vec<(u32, u32, f64)> {
    // The magnitudes are negated, so that `retain_smallest` retains the largest.
    let negated = (0..).zip(currents).map(|(edge_index, current)| (edge_index, -current.abs()));
    let mut strongest: Vec<(u32, f64)> = negated.filter(|&(_, value)| value < -MIN_DRAWN_CURRENT).collect();
    retain_smallest(&mut strongest, MAX_DRAWN_EDGES);
    let to_line = |&(edge_index, value): &(u32, f64)| {
        let edge = graph.edges()[edge_index as usize];
        (edge.a, edge.b, -value)
    };
    strongest.iter().rev().map(to_line).collect()
}

impl Session {
    fn compute_degree(&self, stage: GraphStage, vertex: usize) -> Result<f64> {
        Ok(self.get_graph(stage)?.degrees()[vertex])
    }

    /// Bins the vertices by class, or by cluster if there are no labels. Also returns the group of each vertex.
    fn bin_vertices(&self) -> Result<(VertexBins, Vec<u32>)> {
        let clusters = &self.get_outcome()?.clustering.of;
        let groups = match &self.get_dataset()?.labels {
            Some(labels) => labels.to_group_indices(),
            None => clusters.clone(),
        };
        Ok((VertexBins::new(&groups, self.get_layout()?), groups))
    }
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(js_name = getPointDetails)]
    pub fn get_point_details(&self, vertex: usize) -> Result<Ts<PointDetails>> {
        let info = self.describe_vertex(vertex)?;
        let outcome = self.get_outcome()?;
        let table = self.get_table()?;
        let row = table.read_row(table.row_of(vertex));
        let cells = table.columns().iter().zip(&row).map(|(column, cell)| (column.name.clone(), cell.into()));
        let details = PointDetails {
            info,
            cells: cells.take(MAX_LISTED_CELLS).collect(),
            firmness: outcome.clustering.firmness[vertex],
            degrees: [
                self.compute_degree(GraphStage::Before, vertex)?,
                self.compute_degree(GraphStage::After, vertex)?,
            ],
            edge_counts: self.cache.edges.get_edge_counts(outcome).each_ref().map(|counts| counts[vertex]),
        };
        details.to_js()
    }

    #[wasm_bindgen(js_name = measureFromVertex)]
    pub fn measure_from_vertex(
        &self,
        stage: Ts<GraphStage>,
        distance: Ts<Distance>,
        source: usize,
    ) -> Result<Ts<SourceDistances>> {
        let network = self.get_network(stage.parse_js()?)?;
        let Measured { value: values, accuracy } = network.one_to_all(distance.parse_js()?, source)?;
        let mut nearest = Vec::new();
        for (vertex, value) in select_nearest(&values, source, NEAREST_COUNT) {
            nearest.push((self.describe_vertex(vertex as usize)?, value));
        }
        let is_estimate = accuracy.is_estimate();
        SourceDistances { is_estimate, values: values[..].into(), nearest, note: accuracy.note() }.to_js()
    }

    #[wasm_bindgen(js_name = measurePair)]
    pub fn measure_pair(
        &self,
        stage: Ts<GraphStage>,
        distances: Ts<DistanceList>,
        a: usize,
        b: usize,
    ) -> Result<Ts<PairDistances>> {
        let stage = stage.parse_js()?;
        let network = self.get_network(stage)?;
        let currents = network.unit_flow(a, b)?;
        let mut values = Vec::new();
        for distance in distances.parse_js()?.0 {
            values.push(network.pair(distance, a, b)?.value);
        }
        let flow = select_strongest_currents(self.get_graph(stage)?, &currents.value);
        let pair = PairDistances {
            values,
            degree_term: 1.0 / self.compute_degree(stage, a)? + 1.0 / self.compute_degree(stage, b)?,
            is_flow_truncated: flow.len() == MAX_DRAWN_EDGES,
            flow,
            note: currents.accuracy.note(),
        };
        pair.to_js()
    }

    #[wasm_bindgen(js_name = computeAdjacencyChart)]
    pub fn compute_adjacency_chart(&self, stage: Ts<GraphStage>) -> Result<Ts<AdjacencyChart>> {
        let (bins, group_of_vertex) = self.bin_vertices()?;
        let groups = bins.central_vertices().iter().map(|&vertex| group_of_vertex[vertex as usize]).collect();
        let map = bins.map_adjacency(self.get_graph(stage.parse_js()?)?);
        AdjacencyChart { map, groups }.to_js()
    }

    #[wasm_bindgen(js_name = computeDistanceMap)]
    pub fn compute_distance_map(&self, stage: Ts<GraphStage>, distance: Ts<Distance>) -> Result<Ts<HeatMap>> {
        let (bins, _) = self.bin_vertices()?;
        let network = self.get_network(stage.parse_js()?)?;
        bins.map_distances(network, distance.parse_js()?)?.to_js()
    }

    #[wasm_bindgen(js_name = computeCollapseChart)]
    pub fn compute_collapse_chart(&self, stage: Ts<GraphStage>) -> Result<Ts<CollapseChart>> {
        let mut metrics = Collapse::new(self.get_network(stage.parse_js()?)?)?;
        let examples = std::mem::take(&mut metrics.examples);
        let note = metrics.note.take();
        CollapseChart { metrics, examples, note }.to_js()
    }

    #[wasm_bindgen(js_name = computeSpectrumChart)]
    pub fn compute_spectrum_chart(&self, stage: Ts<GraphStage>) -> Result<Ts<SpectrumChart>> {
        let graph = self.get_graph(stage.parse_js()?)?;
        let metrics = Diagnostics::new(graph, EIGENVALUE_COUNT)?;
        let is_inside = |vertex: u32| metrics.cheeger.side.binary_search(&vertex).is_ok();
        let crossing_edges = graph.edges().iter().filter(|edge| is_inside(edge.a) != is_inside(edge.b));
        let chart = SpectrumChart {
            fiedler: metrics.fiedler[..].into(),
            cut_vertex_count: metrics.cheeger.side.len(),
            cut_edges: crossing_edges.map(|edge| (edge.a, edge.b)).take(MAX_DRAWN_EDGES).collect(),
            metrics,
        };
        chart.to_js()
    }

    #[wasm_bindgen(js_name = computeCutRatio)]
    pub fn compute_cut_ratio(&self) -> Result<Ts<CutRatio>> {
        let outcome = self.get_outcome()?;
        cut_ratio(&outcome.original, &outcome.densified.graph)?.to_js()
    }

    /// Computes the paper's score, under R₁.
    #[wasm_bindgen(js_name = computeNeighbourScores)]
    pub fn compute_neighbour_scores(&self) -> Result<Ts<NeighbourComparison>> {
        let dataset = self.cache.annotations.mask_given_labels(self.get_dataset()?);
        let outcome = self.get_outcome()?;
        let scores =
            self.run_with_progress(|progress| NeighbourComparison::new(&dataset, outcome, Distance::R1, progress))?;
        scores.to_js()
    }

    /// Writes the distances that `query` selects as a CSV or `.npy` file.
    #[wasm_bindgen(js_name = exportDistances)]
    pub fn export_distances(
        &self,
        stage: Ts<GraphStage>,
        distance: Ts<Distance>,
        query: Ts<DistanceQuery>,
        as_npy: bool,
    ) -> Result<Ts<DistanceFile>> {
        let stage = stage.parse_js()?;
        let query = query.parse_js()?;
        let graph = self.get_graph(stage)?;
        if query == DistanceQuery::AllPairs && !as_npy && graph.vertex_count() > MAX_CSV_VERTICES {
            return Err(Error::Limit(format!(
                "The point count {} exceeds the maximum of {} for all pairs as CSV. Choose .npy.",
                format_count(graph.vertex_count()),
                format_count(MAX_CSV_VERTICES)
            )));
        }
        let Measured { value: listing, accuracy } =
            DistanceListing::new(graph, self.get_network(stage)?, distance.parse_js()?, query)?;
        let mut bytes = Vec::new();
        if let DistanceListing::Table { values, .. } = &listing {
            bytes.reserve(128 + 8 * values.len());
        }
        let written =
            if as_npy { listing.write_npy(&mut bytes) } else { listing.write_csv(self.get_dataset()?, &mut bytes) };
        written.map_err(convert_write_error)?;
        DistanceFile { bytes: bytes[..].into(), note: accuracy.note() }.to_js()
    }
}
