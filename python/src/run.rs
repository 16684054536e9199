//! A completed run, and the queries on it.

use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use dirichlet_densifier::data::{DataFile, limits};
use dirichlet_densifier::distance::{Accuracy, Measured, Precision};
use dirichlet_densifier::{
    Distance, Graph, Input, Network, Outcome, Pipeline, Points, Progress, Result, Stage, spread,
};
use numpy::ndarray::ArrayView2;
use numpy::{IntoPyArray, PyArray1, PyArray2, PyReadonlyArray1, ToPyArray};
use pyo3::prelude::*;
use pyo3::types::PyDict;

use crate::data::{BorrowedData, Columns};
use crate::errors::{create_value_error, to_exception};
use crate::experiment::{build_experiment, parse_read_options};
use crate::threads::run_interruptibly;

/// New rows are predicted in batches of this size, so that an interrupted prediction stops soon.
const PREDICTION_BATCH_SIZE: usize = 2048;

type Array<'py, T> = Bound<'py, PyArray1<T>>;
/// A result, with a sentence on its accuracy if it is an estimate.
type WithWarning<T> = (T, Option<String>);

#[pyclass(frozen, module = "dirichlet_densifier._core")]
pub struct PipelineRun {
    state: Arc<SharedState>,
    thread_count: usize,
}

/// The state that worker threads share. An interrupted thread may outlive the [`PipelineRun`].
struct SharedState {
    input: Input,
    /// The data frame that `input` encodes, if it had categories.
    columns: Option<Columns>,
    outcome: Outcome,
    /// Indexed by [`DistanceQuery::is_densified`], and then by [`DistanceQuery::is_exact`].
    networks: [[OnceLock<Network>; 2]; 2],
}

/// The distance to compute, and the graph on which to compute it.
#[derive(FromPyObject)]
struct DistanceQuery {
    /// A [`Distance`] as JSON.
    kind: String,
    is_densified: bool,
    is_exact: bool,
}

#[pymethods]
impl PipelineRun {
    #[new]
    fn new(py: Python<'_>, data: BorrowedData<'_>, parameters: &str, thread_count: usize) -> PyResult<Self> {
        let parameters = serde_json::from_str(parameters).map_err(|cause| create_value_error("parameters", cause))?;
        let data = data.to_owned_data(py).map_err(to_exception)?;
        let state = run_interruptibly(py, thread_count, move |progress| {
            let (input, columns) = data.into_input()?;
            let outcome = Pipeline::new(input.clone()).run(&parameters, progress)?;
            Ok(SharedState { input, columns, outcome, networks: Default::default() })
        })?;
        Ok(Self { state: Arc::new(state), thread_count })
    }

    /// Returns the estimator's fitted attributes by name.
    fn get_attributes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let outcome = &self.state.outcome;
        let clustering = &outcome.clustering;
        let labels: Vec<i64> = clustering.of.iter().map(|&label| label.into()).collect();
        let attributes = PyDict::new(py);
        attributes.set_item("labels_", labels.into_pyarray(py))?;
        attributes.set_item("n_clusters_", clustering.count)?;
        attributes.set_item("is_clear_", clustering.is_clear)?;
        attributes.set_item("alternatives_", &clustering.alternatives)?;
        attributes.set_item("firmness_", clustering.firmness.to_pyarray(py))?;
        attributes.set_item("outlier_scores_", clustering.outlier_scores.to_pyarray(py))?;
        attributes.set_item("is_outlier_", clustering.is_outlier.to_pyarray(py))?;
        attributes.set_item("notes_", &outcome.notes)?;
        attributes.set_item("fingerprint_", py.detach(|| outcome.fingerprint()))?;
        Ok(attributes)
    }

    /// Copies the input points. Returns `None` if the input is a graph.
    fn copy_points<'py>(&self, py: Python<'py>) -> Option<Bound<'py, PyArray2<f64>>> {
        let Input::Points(points) = &self.state.input else { return None };
        Some(ArrayView2::from_shape((points.len(), points.dims()), points.values()).ok()?.to_pyarray(py))
    }

    /// Returns a graph's symmetric adjacency matrix as SciPy's CSR arrays: `data`, `indices` and `indptr`.
    fn build_csr_arrays<'py>(
        &self,
        py: Python<'py>,
        is_densified: bool,
    ) -> (Array<'py, f64>, Array<'py, i32>, Array<'py, i32>) {
        let graph = self.state.select_graph(is_densified);
        let entry_count = 2 * graph.edges().len();
        let mut weights = Vec::with_capacity(entry_count);
        let mut columns = Vec::with_capacity(entry_count);
        let mut row_offsets = vec![0];
        py.detach(|| {
            for vertex in 0..graph.vertex_count() {
                let (neighbours, row_weights) = graph.neighbours(vertex);
                weights.extend_from_slice(row_weights);
                columns.extend(neighbours.iter().map(|&neighbour| neighbour as i32));
                row_offsets.push(columns.len() as i32);
            }
        });
        (weights.into_pyarray(py), columns.into_pyarray(py), row_offsets.into_pyarray(py))
    }

    fn compute_distance(&self, py: Python<'_>, query: DistanceQuery, a: usize, b: usize) -> PyResult<WithWarning<f64>> {
        self.run_query(py, query, move |network, distance, _| network.pair(distance, a, b))
    }

    /// Computes the distances from each of `sources` to every vertex, in row-major order. `None` means all vertices.
    fn compute_distance_table<'py>(
        &self,
        py: Python<'py>,
        query: DistanceQuery,
        sources: Option<Vec<usize>>,
    ) -> PyResult<WithWarning<Array<'py, f64>>> {
        let vertex_count = self.state.input.vertex_count();
        let (table, warning) = self.run_query(py, query, move |network, distance, progress| {
            let Some(sources) = sources else {
                return Ok(Measured { value: network.all_pairs(distance)?, accuracy: Accuracy::Exact });
            };
            let cell_count = sources.len().saturating_mul(vertex_count);
            limits::check(cell_count, limits::CELLS, "distances in one result")?;
            let mut table = Measured { value: Vec::with_capacity(cell_count), accuracy: Accuracy::Exact };
            for (index, &source) in sources.iter().enumerate() {
                progress.report(Stage::Distances, index as f64 / sources.len() as f64);
                let row = network.one_to_all(distance, source)?;
                table.value.extend(row.value);
                if row.accuracy.is_estimate() {
                    table.accuracy = row.accuracy;
                }
            }
            Ok(table)
        })?;
        Ok((table.into_pyarray(py), warning))
    }

    /// Returns the distances and indices of each vertex's `k` nearest, in row-major order. ∞ and −1 pad a short row.
    fn find_nearest<'py>(
        &self,
        py: Python<'py>,
        query: DistanceQuery,
        k: usize,
    ) -> PyResult<WithWarning<(Array<'py, f64>, Array<'py, i64>)>> {
        let (rows, warning) =
            self.run_query(py, query, move |network, distance, _| network.nearest_or_estimate(distance, k))?;
        let pad_row = |row: Vec<(u32, f64)>| {
            let entries = row.into_iter().map(|(vertex, distance)| (distance, i64::from(vertex)));
            entries.chain(std::iter::repeat((f64::INFINITY, -1))).take(k)
        };
        let (distances, vertices): (Vec<f64>, Vec<i64>) = rows.into_iter().flat_map(pad_row).unzip();
        Ok(((distances.into_pyarray(py), vertices.into_pyarray(py)), warning))
    }

    /// Gives each row of `data` the label with the most weight among its nearest fitted rows.
    fn predict_labels<'py>(&self, py: Python<'py>, data: BorrowedData<'_>) -> PyResult<Array<'py, i64>> {
        let data = data.to_owned_data(py).map_err(to_exception)?;
        let state = self.state.clone();
        let labels: Vec<i64> = run_interruptibly(py, self.thread_count, move |progress| {
            let points = data.into_points_like(state.columns.as_ref())?;
            let outcome = &state.outcome;
            let mut labels = Vec::with_capacity(points.len());
            for batch in points.values().chunks(PREDICTION_BATCH_SIZE * points.dims()) {
                progress.report(Stage::Neighbours, labels.len() as f64 / points.len() as f64);
                let nearest = outcome.nearest_rows(&Points::new(batch.to_vec(), points.dims())?)?;
                labels.extend(nearest.iter().map(|rows| find_majority_label(rows, &outcome.clustering.of)));
            }
            Ok(labels)
        })?;
        Ok(labels.into_pyarray(py))
    }

    /// Predicts each vertex's class, with a confidence, from `known_classes`. The class −1 means unknown.
    fn spread_labels<'py>(
        &self,
        py: Python<'py>,
        known_classes: PyReadonlyArray1<'py, i64>,
        is_densified: bool,
    ) -> PyResult<(Array<'py, i64>, Array<'py, f64>)> {
        let known: Vec<Option<u32>> = known_classes.as_array().iter().map(|&class| class.try_into().ok()).collect();
        let graph = self.state.select_graph(is_densified).clone();
        let result = run_interruptibly(py, self.thread_count, move |_| spread(&graph, &known))?;
        let classes: Vec<i64> = result.predicted.iter().map(|class| class.map_or(-1, i64::from)).collect();
        Ok((classes.into_pyarray(py), result.confidence.into_pyarray(py)))
    }

    /// Returns the text of an experiment file, or with `as_link` a URL fragment, that embeds `content` as its data
    /// file. Returns `None` unless reading `content` with the JSON `options` gives exactly the run's input.
    fn serialise_experiment(
        &self,
        py: Python<'_>,
        file_name: String,
        content: &[u8],
        options: &str,
        as_link: bool,
    ) -> PyResult<Option<String>> {
        let options = parse_read_options(options).map_err(|cause| create_value_error("options", cause))?;
        let file = DataFile { name: file_name, bytes: content.to_vec().into(), options };
        let state = self.state.clone();
        run_interruptibly(py, self.thread_count, move |progress| {
            let Some(experiment) = build_experiment(file, &state.input, &state.outcome, progress)? else {
                return Ok(None);
            };
            Ok(Some(if as_link { experiment.to_link()? } else { experiment.to_json() }))
        })
    }
}

impl PipelineRun {
    /// Calls `compute` with the network and the distance that `query` selects.
    fn run_query<T: Send + 'static>(
        &self,
        py: Python<'_>,
        query: DistanceQuery,
        compute: impl FnOnce(&Network, Distance, Progress) -> Result<Measured<T>> + Send + 'static,
    ) -> PyResult<WithWarning<T>> {
        // Parsing through a `Value` keeps a line and a column number out of the error message.
        let distance = serde_json::from_str(&query.kind).and_then(serde_json::from_value);
        let distance = distance.map_err(|cause| create_value_error("kind", cause))?;
        let state = self.state.clone();
        let Measured { value, accuracy } = run_interruptibly(py, self.thread_count, move |progress| {
            compute(state.get_network(&query), distance, progress)
        })?;
        Ok((value, accuracy.note().filter(|_| accuracy.is_estimate())))
    }
}

impl SharedState {
    fn select_graph(&self, is_densified: bool) -> &Arc<Graph> {
        if is_densified { &self.outcome.densified.graph } else { &self.outcome.original }
    }

    fn get_network(&self, query: &DistanceQuery) -> &Network {
        let precision = if query.is_exact { Precision::Exact } else { Precision::Auto };
        let cache = &self.networks[usize::from(query.is_densified)][usize::from(query.is_exact)];
        cache.get_or_init(|| Network::sharing(self.select_graph(query.is_densified), precision))
    }
}

/// Returns the label with the most weight among `weighted_rows`, or −1 if there are none. A tie goes to the lower
/// label.
fn find_majority_label(weighted_rows: &[(u32, f64)], labels: &[u32]) -> i64 {
    let mut totals: BTreeMap<u32, f64> = BTreeMap::new();
    for &(row, weight) in weighted_rows {
        *totals.entry(labels[row as usize]).or_default() += weight;
    }
    // `min_by` returns the first of equal elements, and `max_by` the last.
    let heaviest = totals.into_iter().min_by(|(_, a), (_, b)| b.total_cmp(a));
    heaviest.map_or(-1, |(label, _)| label.into())
}
