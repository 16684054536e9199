//! The quality of commute times. It takes seconds on a large graph, so the page computes it in a separate Worker.

use js_sys::{Float64Array, Uint32Array};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::errors::{ParseJs, ToJs};
use super::session::{GraphStage, Session};
use crate::data::Labels;
use crate::report::{CommuteQuality, Effect, commute_quality};
use crate::scene::commute_map::{CommuteMap, MapSample};
use crate::{Graph, Result};

/// The input of [`measure_commute`], in a form that can be sent to another Worker.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct CommuteTask {
    vertex_count: usize,
    /// Two vertices per edge.
    #[serde(with = "preserve")]
    endpoints: Uint32Array,
    #[serde(with = "preserve")]
    weights: Float64Array,
    /// Empty if the data has no labels.
    #[serde(with = "preserve")]
    labels: Uint32Array,
    sample: MapSample,
}

/// The scores and the map of one graph's commute times.
#[derive(Serialize, Tsify)]
pub struct CommuteView {
    quality: CommuteQuality,
    map: CommuteMap,
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(js_name = createCommuteTask)]
    pub fn create_commute_task(&self, stage: Ts<GraphStage>) -> Result<Ts<CommuteTask>> {
        let dataset = self.cache.annotations.mask_given_labels(self.get_dataset()?);
        let labels = dataset.labels.as_ref();
        let graph = self.get_graph(stage.parse_js()?)?;
        let endpoints: Vec<u32> = graph.edges().iter().flat_map(|edge| [edge.a, edge.b]).collect();
        let weights: Vec<f64> = graph.edges().iter().map(|edge| edge.weight).collect();
        let task = CommuteTask {
            vertex_count: graph.vertex_count(),
            endpoints: endpoints[..].into(),
            weights: weights[..].into(),
            labels: labels.map(Labels::codes).unwrap_or_default()[..].into(),
            sample: MapSample::new(&self.get_placement()?.positions, labels),
        };
        task.to_js()
    }
}

#[wasm_bindgen(js_name = measureCommute)]
pub fn measure_commute(task: Ts<CommuteTask>) -> Result<Ts<CommuteView>> {
    let CommuteTask { vertex_count, endpoints, weights, labels, sample } = task.parse_js()?;
    // The block frees the copies of the arrays before the measurement starts.
    let graph = {
        let endpoints = endpoints.to_vec();
        let edges = endpoints.as_chunks().0.iter().zip(weights.to_vec()).map(|(&[a, b], weight)| (a, b, weight));
        Graph::new(vertex_count, edges)?
    };
    let labels = Some(labels.to_vec()).filter(|labels| !labels.is_empty());
    let quality = commute_quality(&graph, labels.as_deref())?;
    let map = CommuteMap::new(&graph, sample)?;
    CommuteView { quality, map }.to_js()
}

/// Classifies the change of a score from `before` to `after` as a gain, a loss or neither.
#[wasm_bindgen(js_name = classifyEffect)]
pub fn classify_effect(before: f64, after: f64) -> Result<Ts<Effect>> {
    Effect::from_scores(before, after).to_js()
}
