//! The graph editor's bindings. Its graphs are small enough to analyse on the main thread.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::errors::{ParseJs, ToJs};
use super::session::Session;
use crate::Result;
use crate::data::{DrawnGraph, StartingGraph};
use crate::report::small_graph::{self, GraphAnalysis, MAX_MATRIX_VERTICES};

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct EditorLimits {
    max_vertices: usize,
    max_edges: usize,
    max_matrix_vertices: usize,
    min_weight: f64,
    max_weight: f64,
    max_x: f64,
    max_y: f64,
}

#[wasm_bindgen(js_name = getEditorLimits)]
pub fn get_editor_limits() -> Result<Ts<EditorLimits>> {
    let limits = EditorLimits {
        max_vertices: DrawnGraph::MAX_VERTICES,
        max_edges: DrawnGraph::MAX_EDGES,
        max_matrix_vertices: MAX_MATRIX_VERTICES,
        min_weight: DrawnGraph::WEIGHT_RANGE.0,
        max_weight: DrawnGraph::WEIGHT_RANGE.1,
        max_x: DrawnGraph::HALF_EXTENT[0],
        max_y: DrawnGraph::HALF_EXTENT[1],
    };
    limits.to_js()
}

#[wasm_bindgen(js_name = buildStartingGraph)]
pub fn build_starting_graph(start: Ts<StartingGraph>) -> Result<Ts<DrawnGraph>> {
    start.parse_js()?.build().to_js()
}

/// Analyses `graph`, and the pair of vertices `a` and `b` if both are given.
#[wasm_bindgen(js_name = analyseGraph)]
pub fn analyse_graph(graph: Ts<DrawnGraph>, a: Option<u32>, b: Option<u32>) -> Result<Ts<GraphAnalysis>> {
    GraphAnalysis::new(&graph.parse_js()?.to_graph()?, a.zip(b))?.to_js()
}

/// Returns the endpoints of the new edge that lowers λ₂ the most, if there is one.
#[wasm_bindgen(js_name = findGapLoweringEdge)]
pub fn find_gap_lowering_edge(graph: Ts<DrawnGraph>) -> Result<Option<Vec<u32>>> {
    Ok(small_graph::find_gap_lowering_edge(&graph.parse_js()?.to_graph()?)?.map(|(a, b)| vec![a, b]))
}

#[wasm_bindgen]
impl Session {
    /// Copies the graph before densifying, with its layout, ids and classes.
    #[wasm_bindgen(js_name = copyGraph)]
    pub fn copy_graph(&self) -> Result<Ts<DrawnGraph>> {
        DrawnGraph::from_graph(&self.get_outcome()?.original, self.get_dataset()?, self.get_layout()?)?.to_js()
    }
}
