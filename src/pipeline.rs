//! Runs the stages in order, and caches those whose parameters did not change.
//!
//! The densifiers and the clustering see only vertices. Their results are translated to the user's rows here.

mod densified;
mod graphs;
mod limits;
mod outcome;
#[cfg(test)]
mod tests;

use std::sync::Arc;

pub use densified::Densified;
use graphs::{DistinctPoints, OriginalGraph};
pub use outcome::{Neighbourhood, Outcome};

use crate::graph::neighbours::{Neighbours, find_neighbours};
use crate::parameters::PipelinePart;
use crate::{Graph, Input, Parameters, Points, Progress, Result, Stage, parallel};

/// The maximum edge count of an H that is cached in WebAssembly. The cache costs 16 bytes an edge on top of the
/// outcome, and the size limits of later jobs, such as distance estimates, leave no capacity for that on the largest
/// graphs.
const MAX_WASM_CACHED_EDGES: usize = 20_000_000;

/// One input, and the cached results of the stages that last ran on it.
pub struct Pipeline {
    input: Input,
    /// The parameters with which the cached stages were computed.
    cached_parameters: Parameters,
    distinct: Option<Arc<DistinctPoints>>,
    neighbours: Option<Arc<Neighbours>>,
    original: Option<Arc<OriginalGraph>>,
    densified: Option<CachedDensified>,
}

/// The result of the densifier stage.
#[derive(Clone)]
struct CachedDensified {
    /// H on vertices, for clustering again. No [`Outcome`] refers to it, so dropping the pipeline frees it.
    vertex_graph: Arc<Graph>,
    /// The translation to rows. Outcomes share it, and with it whatever it computes lazily.
    on_rows: Arc<Densified>,
}

impl Pipeline {
    pub fn new(input: impl Into<Input>) -> Self {
        Self {
            input: input.into(),
            cached_parameters: Parameters::default(),
            distinct: None,
            neighbours: None,
            original: None,
            densified: None,
        }
    }

    /// Densifies and clusters the input. Stages before the first changed parameter are not run again.
    ///
    /// The pipeline caches its own copy of the densified graph. Drop it after the last run to free that memory.
    pub fn run(&mut self, parameters: &Parameters, progress: Progress) -> Result<Outcome> {
        self.prepare_run(parameters)?;
        let original = self.get_original_graph(progress)?;
        let cluster_rows = |vertex_graph: &Graph| {
            progress.report(Stage::Clusters, 0.0);
            original.cluster_rows(vertex_graph, parameters, progress)
        };
        let (clustering, densified) = if let Some(cached) = &self.densified {
            (cluster_rows(&cached.vertex_graph), cached.clone())
        } else if let Some(output) = original.run_densifier(parameters, progress)? {
            let (clustering, on_rows) = parallel::join(
                || cluster_rows(&output.graph),
                || Arc::new(Densified::from_output(&output, &original, parameters)),
            );
            let vertex_graph = Arc::new(output.graph.without_adjacency());
            (clustering, CachedDensified { vertex_graph, on_rows })
        } else {
            let vertex_graph = original.vertex_graph.clone();
            let on_rows = Arc::new(Densified::unchanged(original.row_graph.clone()));
            (cluster_rows(&vertex_graph), CachedDensified { vertex_graph, on_rows })
        };
        if !cfg!(target_arch = "wasm32") || densified.vertex_graph.edges().len() <= MAX_WASM_CACHED_EDGES {
            self.densified = Some(densified.clone());
        }
        Ok(Outcome::new(*parameters, original, densified.on_rows, clustering?))
    }

    /// Returns the points and the k of the neighbour search that a run with `parameters` needs, unless it is cached.
    /// The caller can then shard the search across workers.
    #[cfg(feature = "web")]
    pub(crate) fn get_pending_search(
        &mut self,
        parameters: &Parameters,
        progress: Progress,
    ) -> Result<Option<(Arc<Points>, usize)>> {
        self.prepare_run(parameters)?;
        let (Input::Points(rows), None) = (self.input.clone(), &self.neighbours) else { return Ok(None) };
        let distinct = self.get_distinct_points(&rows, progress)?;
        Ok(Some((distinct.points.clone(), distinct.clamp_k(parameters.k))))
    }

    /// Caches the result of the [pending search](Self::get_pending_search).
    #[cfg(feature = "web")]
    pub(crate) fn cache_neighbours(&mut self, neighbours: Neighbours) {
        self.neighbours = Some(Arc::new(neighbours));
    }

    /// Validates `parameters`, and invalidates the first stage that they change and every later one.
    fn prepare_run(&mut self, parameters: &Parameters) -> Result<()> {
        parameters.check()?;
        limits::check_size(&self.input, parameters)?;
        let first_changed = self.cached_parameters.find_first_changed_part(parameters);
        self.cached_parameters = *parameters;
        let is_stale = |part: PipelinePart| first_changed.is_some_and(|changed| changed <= part);
        self.distinct.take_if(|_| is_stale(PipelinePart::Space));
        self.neighbours.take_if(|_| is_stale(PipelinePart::Neighbours));
        self.original.take_if(|_| is_stale(PipelinePart::Graph));
        self.densified.take_if(|_| is_stale(PipelinePart::Densifier));
        Ok(())
    }

    fn get_distinct_points(&mut self, rows: &Arc<Points>, progress: Progress) -> Result<Arc<DistinctPoints>> {
        progress.report(Stage::Neighbours, 0.0);
        get_or_try_insert(&mut self.distinct, || DistinctPoints::new(rows, &self.cached_parameters))
    }

    fn get_original_graph(&mut self, progress: Progress) -> Result<Arc<OriginalGraph>> {
        let Parameters { k, search, kernel, ties, .. } = self.cached_parameters;
        match self.input.clone() {
            Input::Graph(graph) => get_or_try_insert(&mut self.original, || Ok(OriginalGraph::from_graph(graph, ties))),
            Input::Points(rows) => {
                let distinct = self.get_distinct_points(&rows, progress)?;
                let neighbours = get_or_try_insert(&mut self.neighbours, || {
                    find_neighbours(&distinct.points, distinct.clamp_k(k), search, progress)
                })?;
                let build_graph = || Ok(OriginalGraph::from_points(distinct, neighbours, kernel, ties));
                get_or_try_insert(&mut self.original, build_graph)
            }
        }
    }
}

/// Returns the value in `cache`, which is first filled by `compute` if it is empty.
fn get_or_try_insert<T>(cache: &mut Option<Arc<T>>, compute: impl FnOnce() -> Result<T>) -> Result<Arc<T>> {
    match cache {
        Some(value) => Ok(value.clone()),
        None => Ok(cache.insert(Arc::new(compute()?)).clone()),
    }
}
