//! The npm module's bindings. Results are plain objects of typed arrays, so callers have nothing to free.

use js_sys::{Date, Float64Array, Function, Uint8Array, Uint32Array};
use serde::Serialize;
use serde_wasm_bindgen::preserve;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::errors::{ParseJs, ToJs};
use super::session::run_with_listener;
use crate::cluster::spread::{Spread, spread};
use crate::data::{Dataset, limits};
use crate::densify::Kind;
use crate::distance::{Accuracy, Distance, Measured, Network};
use crate::error::format_count;
use crate::experiment::{Experiment, Verdict, describe_serde_error, migrate_workbook};
use crate::report::{Annotations, Figures, KindCounts, Names, Summary};
use crate::{Error, Graph, Outcome, Parameters, Pipeline, Points, Progress, Result};

/// A graph as flat arrays.
#[derive(Serialize, Tsify)]
pub struct FlatGraph {
    /// The number of vertices.
    vertices: usize,
    /// Two vertices per edge, the lower first.
    #[serde(with = "preserve")]
    edges: Uint32Array,
    /// One conductance per edge.
    #[serde(with = "preserve")]
    weights: Float64Array,
}

impl From<&Graph> for FlatGraph {
    fn from(graph: &Graph) -> Self {
        let edges: Vec<u32> = graph.edges().iter().flat_map(|edge| [edge.a, edge.b]).collect();
        let weights: Vec<f64> = graph.edges().iter().map(|edge| edge.weight).collect();
        Self { vertices: graph.vertex_count(), edges: edges[..].into(), weights: weights[..].into() }
    }
}

/// The graphs before and after densifying, and the clusters.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Densification {
    /// The graph before densifying.
    original: FlatGraph,
    /// The densified graph.
    graph: FlatGraph,
    /// For each edge of `graph`: 0 if it is a seed, 1 if it is new, 2 if it was kept.
    #[serde(with = "preserve")]
    kinds: Uint8Array,
    /// Each vertex's cluster, numbered from 0 in descending order of size.
    #[serde(with = "preserve")]
    clusters: Uint32Array,
    cluster_count: usize,
    cluster_sizes: Vec<usize>,
    /// The cluster counts of the other stable levels, from coarse to fine.
    alternatives: Vec<usize>,
    /// False if the data shows no clear clusters.
    is_clear: bool,
    /// The number of outliers.
    outliers: usize,
    /// About 1 for a typical vertex, and more for an outlier.
    #[serde(with = "preserve")]
    outlier_scores: Float64Array,
    /// How firmly each vertex belongs to its cluster, from 0 to 1.
    #[serde(with = "preserve")]
    firmness: Float64Array,
    /// The metrics of the graph before densifying.
    before: Figures,
    /// The metrics of the densified graph.
    after: Figures,
    kind_counts: KindCounts,
    /// The relative residual of the densifier's solver.
    residual: f64,
    /// The step count of the long walks, if the method took any.
    walk_length: Option<u32>,
    /// The time from the input to the clusters, in milliseconds.
    compute_ms: f64,
    /// A hash of the result. It equals the page's and the command's for the same data and parameters.
    fingerprint: String,
    /// Every parameter, as it was used.
    parameters: Parameters,
    /// One sentence for each automatic adjustment.
    notes: Vec<String>,
}

impl Densification {
    fn new(outcome: &Outcome, summary: Summary, compute_ms: f64) -> Self {
        let kinds = outcome.changes().map(|change| change.kind).filter(|&kind| kind != Kind::Dropped);
        Self {
            original: (&*outcome.original).into(),
            graph: (&*outcome.densified.graph).into(),
            kinds: kinds.map(|kind| kind as u8).collect::<Vec<_>>()[..].into(),
            clusters: outcome.clustering.of[..].into(),
            cluster_count: summary.clusters,
            cluster_sizes: summary.cluster_sizes,
            alternatives: summary.alternatives,
            is_clear: summary.is_clear,
            outliers: summary.outliers,
            outlier_scores: outcome.clustering.outlier_scores[..].into(),
            firmness: outcome.clustering.firmness[..].into(),
            before: summary.before,
            after: summary.after,
            kind_counts: summary.kinds,
            residual: summary.residual,
            walk_length: summary.walk_length,
            compute_ms,
            fingerprint: summary.fingerprint,
            parameters: outcome.parameters,
            notes: summary.notes,
        }
    }
}

/// An experiment's result, and whether it is the recorded one.
#[derive(Serialize, Tsify)]
pub struct Replayed {
    result: Densification,
    verdict: Verdict,
}

#[wasm_bindgen(js_name = densifyPoints)]
pub fn densify_points(values: Vec<f64>, dims: f64, options: &str, on_progress: &Function) -> Result<Ts<Densification>> {
    let points = Points::new(values, to_u32(dims, "dims")? as usize)?;
    limits::check_table(points.len(), points.dims())?;
    let parameters = parse_parameters(options)?;
    densify_dataset(&Dataset::new(points), &parameters, None, on_progress)?.to_js()
}

#[wasm_bindgen(js_name = densifyGraph)]
pub fn densify_graph(
    vertex_count: Option<f64>,
    endpoints: &[f64],
    weights: Option<Vec<f64>>,
    options: &str,
    on_progress: &Function,
) -> Result<Ts<Densification>> {
    let graph = build_graph(vertex_count, endpoints, weights)?;
    let parameters = parse_parameters(options)?;
    densify_dataset(&Dataset::new(graph), &parameters, None, on_progress)?.to_js()
}

#[wasm_bindgen(js_name = replayText)]
pub fn replay_text(text: &str, on_progress: &Function) -> Result<Ts<Replayed>> {
    let mut experiment = Experiment::from_text(text.as_bytes())?;
    migrate_workbook(&mut experiment.source);
    let dataset = experiment.source.load(Progress::NONE)?;
    let result = densify_dataset(&dataset, &experiment.parameters, experiment.view.names.as_ref(), on_progress)?;
    Replayed { verdict: experiment.verdict(&result.fingerprint), result }.to_js()
}

/// Returns each vertex's predicted class, followed by each vertex's confidence. An unknown class is −1, both in the
/// result and in `known_classes`.
#[wasm_bindgen(js_name = spreadClasses)]
pub fn spread_classes(
    vertex_count: Option<f64>,
    endpoints: &[f64],
    weights: Option<Vec<f64>>,
    known_classes: &[f64],
) -> Result<Vec<f64>> {
    let known_classes: Vec<_> = known_classes.iter().map(|&class| (class >= 0.0).then_some(class as u32)).collect();
    let graph = build_graph(vertex_count.or(Some(known_classes.len() as f64)), endpoints, weights)?;
    let Spread { predicted, confidence } = spread(&graph, &known_classes)?;
    Ok(predicted.iter().map(|class| class.map_or(-1.0, f64::from)).chain(confidence).collect())
}

fn densify_dataset(
    dataset: &Dataset,
    parameters: &Parameters,
    names: Option<&Names>,
    on_progress: &Function,
) -> Result<Densification> {
    let start_ms = Date::now();
    let outcome =
        run_with_listener(on_progress, |progress| Pipeline::new(dataset.input.clone()).run(parameters, progress))?;
    let compute_ms = Date::now() - start_ms;
    let annotations = match names {
        Some(names) => Annotations::new(dataset, &outcome, names)?,
        None => Annotations::default(),
    };
    let summary = Summary::new(&annotations.mask_given_labels(dataset), &outcome, Progress::NONE)?;
    Ok(Densification::new(&outcome, summary, compute_ms))
}

/// Parses the parameters. They are passed as JSON because serde-wasm-bindgen would ignore a misspelt name.
fn parse_parameters(json: &str) -> Result<Parameters> {
    serde_json::from_slice(json.as_bytes()).map_err(|error| {
        Error::Parameter(format!("The options cannot be read{}.", describe_serde_error(json.as_bytes(), &error)))
    })
}

/// Validates the arguments and builds a graph. `endpoints` are doubles, because a `Uint32Array` would silently wrap −1
/// and truncate 0.5.
fn build_graph(vertex_count: Option<f64>, endpoints: &[f64], weights: Option<Vec<f64>>) -> Result<Graph> {
    let endpoints = endpoints.iter().map(|&endpoint| to_u32(endpoint, "A vertex")).collect::<Result<Vec<_>>>()?;
    let weights = weights.unwrap_or_else(|| vec![1.0; endpoints.len() / 2]);
    if endpoints.len() != 2 * weights.len() {
        return Err(Error::Data(format!(
            "The endpoint count {} in edges must be twice the edge count {}.",
            format_count(endpoints.len()),
            format_count(weights.len())
        )));
    }
    let vertex_count = match vertex_count {
        Some(count) => to_u32(count, "vertices")?,
        None => endpoints.iter().max().map_or(0, |max_vertex| max_vertex.saturating_add(1)),
    } as usize;
    limits::check(vertex_count, limits::ROWS, "vertices")?;
    let edges = endpoints.as_chunks().0.iter().zip(weights).map(|(&[a, b], weight)| (a, b, weight));
    Graph::new(vertex_count, edges)
}

/// Converts `value` exactly, or fails with an error that calls it `name`.
fn to_u32(value: f64, name: &str) -> Result<u32> {
    if f64::from(value as u32) != value {
        let max = format_count(u32::MAX);
        return Err(Error::Data(format!("{name} must be an integer from 0 to {max}, not {value}.")));
    }
    Ok(value as u32)
}

/// The distances on one graph, which is factored once.
#[wasm_bindgen]
pub struct FactoredGraph(Network);

/// A distance and its accuracy.
#[derive(Serialize, Tsify)]
pub struct OneDistance {
    value: f64,
    accuracy: Accuracy,
}

/// One distance per vertex, and their accuracy.
#[derive(Serialize, Tsify)]
pub struct ManyDistances {
    #[serde(with = "preserve")]
    value: Float64Array,
    accuracy: Accuracy,
}

#[wasm_bindgen]
impl FactoredGraph {
    #[wasm_bindgen(constructor)]
    pub fn new(vertex_count: Option<f64>, endpoints: &[f64], weights: Option<Vec<f64>>) -> Result<Self> {
        Ok(Self(Network::new(&build_graph(vertex_count, endpoints, weights)?)))
    }

    /// Measures the distance between vertices `a` and `b`. It is infinite across components.
    #[wasm_bindgen(js_name = between)]
    pub fn measure_pair(&self, a: f64, b: f64, kind: Option<Ts<Distance>>) -> Result<Ts<OneDistance>> {
        let Measured { value, accuracy } = self.0.pair(to_distance(kind)?, to_vertex(a)?, to_vertex(b)?)?;
        OneDistance { value, accuracy }.to_js()
    }

    /// Measures the distance from `source` to every vertex.
    #[wasm_bindgen(js_name = from)]
    pub fn measure_from_vertex(&self, source: f64, kind: Option<Ts<Distance>>) -> Result<Ts<ManyDistances>> {
        let Measured { value, accuracy } = self.0.one_to_all(to_distance(kind)?, to_vertex(source)?)?;
        ManyDistances { value: value[..].into(), accuracy }.to_js()
    }

    /// Measures the distance between the endpoints of each edge, in the order in which `densify` returns the edges.
    #[wasm_bindgen(js_name = onEdges)]
    pub fn measure_edges(&self, kind: Option<Ts<Distance>>) -> Result<Vec<f64>> {
        self.0.on_edges(to_distance(kind)?)
    }

    /// Measures the n × n matrix of distances, in row-major order.
    #[wasm_bindgen(js_name = allPairs)]
    pub fn measure_all_pairs(&self, kind: Option<Ts<Distance>>) -> Result<Vec<f64>> {
        self.0.all_pairs(to_distance(kind)?)
    }
}

/// Converts `kind`, whose default is resistance.
fn to_distance(kind: Option<Ts<Distance>>) -> Result<Distance> {
    kind.map_or(Ok(Distance::Resistance), |kind| kind.parse_js())
}

fn to_vertex(value: f64) -> Result<usize> {
    Ok(to_u32(value, "A vertex")? as usize)
}
