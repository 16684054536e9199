//! The edge inspector's explanation of one edge's weight.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::errors::ToJs;
use super::session::Session;
use crate::densify::explain::explain_pair;
use crate::experiment::Camera;
use crate::scene::fit_camera;
use crate::{Edge, Graph, Result};

/// The maximum number of seeds that are listed and drawn.
const MAX_LISTED_SEEDS: usize = 100;
/// The number of the most probable seeds that the close-up camera includes.
const CLOSE_UP_SEED_COUNT: usize = 5;

#[derive(Serialize, Tsify)]
pub struct NamedVertex {
    vertex: u32,
    name: String,
}

/// A path of two edges between the pair's endpoints.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ReturnPath {
    via: NamedVertex,
    /// The weights of the edge from the first endpoint and of the edge to the second.
    step_weights: [f64; 2],
}

#[derive(Serialize, Tsify)]
pub struct ReachedSeed {
    endpoints: [NamedVertex; 2],
    probability: f64,
}

/// How alike the long walks from the pair's endpoints end.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct WalkComparison {
    /// The unit vector of each endpoint in the sketch.
    directions: [Vec<f32>; 2],
    /// Their dot product.
    cosine: f64,
    /// A path of fewest edges in the original graph, with both endpoints.
    route: Vec<NamedVertex>,
    /// Whether an endpoint selected the other from its random sample.
    is_far: bool,
}

/// An edge's value at one stage.
#[derive(Serialize, Tsify)]
pub struct StageValue {
    value: f64,
    /// The fraction of that stage's edges whose value is at most `value`.
    rank: f64,
}

/// The values of one pair at each stage of the densifier. A stage is omitted if the pair is not an edge in it.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct EdgeReport {
    endpoints: [NamedVertex; 2],
    original: Option<StageValue>,
    walk: Option<StageValue>,
    edginess: Option<StageValue>,
    densified: Option<StageValue>,
    /// The weight is (`inferred` + `retained`) times `filter_factor` and both `scales`, unless it joins a duplicate to
    /// its representative.
    inferred: f64,
    retained: f64,
    filter_factor: f64,
    scales: [f64; 2],
    /// For each endpoint, the first row that is identical to it.
    representatives: [NamedVertex; 2],
    is_in_oracle: bool,
    is_seed: bool,
    paths: Vec<ReturnPath>,
    /// Omitted if no stage uses the long walks, or if the endpoints are in different components.
    long_walks: Option<WalkComparison>,
    /// In descending order of probability.
    reached_seeds: Vec<ReachedSeed>,
    /// The number of reached seeds, including those that are not listed.
    reached_seed_count: usize,
    /// A camera that fits the paths and the most probable seeds.
    close_up_camera: Option<Camera>,
}

/// Ranks `value` among `all_values`. Returns `None` unless it is positive.
fn rank_value(value: Option<f64>, all_values: &mut dyn ExactSizeIterator<Item = f64>) -> Option<StageValue> {
    let value = value.filter(|&value| value > 0.0)?;
    let total_count = all_values.len();
    let lower_count = all_values.filter(|&other| other <= value).count();
    Some(StageValue { value, rank: lower_count as f64 / total_count as f64 })
}

/// Ranks `value` among the weights of `graph`, each divided by `unit`.
fn rank_weight(value: Option<f64>, graph: &Graph, unit: f64) -> Option<StageValue> {
    rank_value(value, &mut graph.edges().iter().map(|edge| edge.weight / unit))
}

#[wasm_bindgen]
impl Session {
    /// Explains the weight of the pair (`a`, `b`).
    #[wasm_bindgen(js_name = explainEdge)]
    pub fn explain_edge(&self, a: u32, b: u32) -> Result<Ts<EdgeReport>> {
        let dataset = self.get_dataset()?;
        let outcome = self.get_outcome()?;
        let steps = outcome.densified.steps();
        let pair = explain_pair(&outcome.original, &outcome.densified.graph, steps, &outcome.parameters, a, b)?;

        let positions = &self.get_placement()?.positions;
        let path_vertices = pair.paths.iter().map(|path| path.via).chain(pair.route.iter().copied());
        let seed_vertices = pair.reached_seeds.iter().take(CLOSE_UP_SEED_COUNT).flat_map(|seed| [seed.a, seed.b]);
        let close_up_vertices = [a, b].into_iter().chain(path_vertices).chain(seed_vertices);
        let close_up_positions: Vec<_> = close_up_vertices.map(|vertex| positions[vertex as usize]).collect();

        let name_vertex = |vertex: u32| NamedVertex { vertex, name: dataset.format_vertex_id(vertex as usize) };
        let name_seed =
            |seed: &Edge| ReachedSeed { endpoints: [seed.a, seed.b].map(name_vertex), probability: seed.weight };
        let paths = pair.paths.iter().map(|path| ReturnPath { via: name_vertex(path.via), step_weights: path.legs });
        let sketched = steps.and_then(|steps| steps.sketched.as_ref());
        let long_walks = sketched.zip(pair.cosine).map(|(sketched, cosine)| WalkComparison {
            directions: [a, b].map(|row| sketched.sketch.to_unit_vector(row as usize)),
            cosine,
            route: pair.route.iter().copied().map(name_vertex).collect(),
            is_far: pair.is_far,
        });
        let report = EdgeReport {
            endpoints: [a, b].map(name_vertex),
            original: rank_weight(Some(pair.original_weight), &outcome.original, 1.0),
            walk: steps.and_then(|steps| rank_weight(pair.strength, &steps.walks, steps.walks.max_weight())),
            edginess: steps.and_then(|steps| rank_value(pair.edginess, &mut steps.edginess.iter().copied())),
            densified: rank_weight(Some(pair.weight), &outcome.densified.graph, 1.0),
            inferred: pair.inferred_weight,
            retained: pair.retained_weight,
            filter_factor: pair.filter_factor,
            scales: pair.scales,
            representatives: [a, b].map(|row| name_vertex(outcome.representative_row(row))),
            is_in_oracle: pair.edginess.is_some(),
            is_seed: pair.is_seed,
            paths: paths.collect(),
            long_walks,
            reached_seeds: pair.reached_seeds.iter().take(MAX_LISTED_SEEDS).map(name_seed).collect(),
            reached_seed_count: pair.reached_seeds.len(),
            close_up_camera: fit_camera(&close_up_positions),
        };
        report.to_js()
    }
}
