//! The Worker's state: the open data and its latest result. The other files of this module add methods to it.

use std::sync::Arc;

use js_sys::Function;
use serde::{Deserialize, Serialize};
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::cache::{SessionCache, get_or_try_init};
use super::errors::{ParseJs, ToJs};
use crate::data::{Dataset, Role, Source, Table};
use crate::distance::Precision;
use crate::experiment::DataBounds;
use crate::experiment::migrate_workbook;
use crate::layout::compute_layout;
use crate::report::Summary;
use crate::scene::Placement;
use crate::scene::palette::assign_cluster_styles;
use crate::{Error, Graph, Network, Outcome, Parameters, Pipeline, Progress, Result, Stage};

#[wasm_bindgen]
pub struct Session {
    on_progress: Function,
    data: Option<OpenData>,
    outcome: Option<Outcome>,
    pub(super) cache: SessionCache,
}

struct OpenData {
    dataset: Dataset,
    table: Arc<Table>,
    pipeline: Pipeline,
}

/// Selects the graph before or after densifying.
#[derive(Clone, Copy, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum GraphStage {
    Before,
    After,
}

/// The page's summary of a run.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct RunReport {
    summary: Summary,
    /// The number of features, or 0 if the data is a graph.
    dims: usize,
    /// The number of known classes, or 0 without labels.
    class_count: usize,
    /// The names of the table's columns, except for the id column.
    column_names: Vec<String>,
    /// The name of the column that has the known classes, if they are in the table.
    label_column: Option<String>,
    /// Whether the cluster count is that of a stable level.
    is_count_stable: bool,
    /// The style index of each of the largest clusters.
    cluster_groups: Vec<u32>,
    /// The time from parsed input to cluster labels, as the command reports it.
    compute_ms: f64,
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_namespace = performance, js_name = now)]
    fn get_time_ms() -> f64;
}

fn create_no_result_error() -> Error {
    Error::Data("There is no result yet.".into())
}

/// Runs `task` with a [`Progress`] that calls `listener` with the stage and its completed fraction.
pub(super) fn run_with_listener<T>(listener: &Function, task: impl FnOnce(Progress) -> T) -> T {
    task(Progress(&|stage: Stage, fraction| {
        let stage = stage.to_js().map(JsValue::from).unwrap_or_default();
        // An exception in the listener must not abort the task.
        let _ = listener.call2(&JsValue::NULL, &stage, &fraction.into());
    }))
}

impl Session {
    pub(super) fn get_dataset(&self) -> Result<&Dataset> {
        self.data.as_ref().map(|data| &data.dataset).ok_or_else(create_no_result_error)
    }

    pub(super) fn get_table(&self) -> Result<&Table> {
        self.data.as_ref().map(|data| &*data.table).ok_or_else(create_no_result_error)
    }

    pub(super) fn get_outcome(&self) -> Result<&Outcome> {
        self.outcome.as_ref().ok_or_else(create_no_result_error)
    }

    pub(super) fn get_graph(&self, stage: GraphStage) -> Result<&Arc<Graph>> {
        let outcome = self.get_outcome()?;
        Ok(match stage {
            GraphStage::Before => &outcome.original,
            GraphStage::After => &outcome.densified.graph,
        })
    }

    pub(super) fn get_network(&self, stage: GraphStage) -> Result<&Network> {
        let graph = self.get_graph(stage)?;
        Ok(self.cache.networks[stage as usize].get_or_init(|| Network::sharing(graph, Precision::Auto)))
    }

    /// Returns the position of each vertex in the data's units.
    pub(super) fn get_layout(&self) -> Result<&[[f64; 2]]> {
        let dataset = self.get_dataset()?;
        let outcome = self.get_outcome()?;
        let compute = || self.run_with_progress(|progress| compute_layout(dataset, outcome, progress));
        Ok(get_or_try_init(&self.cache.layout, compute)?)
    }

    /// Returns the layout in scene units.
    pub(super) fn get_placement(&self) -> Result<&Placement> {
        let layout = self.get_layout()?;
        Ok(self.cache.placement.get_or_init(|| Placement::new(layout, DataBounds::from_positions(layout))))
    }

    /// Runs `task`, and forwards its progress to the page.
    pub(super) fn run_with_progress<T>(&self, task: impl FnOnce(Progress) -> T) -> T {
        run_with_listener(&self.on_progress, task)
    }

    /// Runs `task` on the open data's pipeline, and forwards its progress to the page.
    pub(super) fn run_on_pipeline<T>(&mut self, task: impl FnOnce(&mut Pipeline, Progress) -> Result<T>) -> Result<T> {
        let data = self.data.as_mut().ok_or_else(create_no_result_error)?;
        run_with_listener(&self.on_progress, |progress| task(&mut data.pipeline, progress))
    }
}

#[wasm_bindgen]
impl Session {
    #[wasm_bindgen(constructor)]
    pub fn new(
        #[wasm_bindgen(unchecked_param_type = "(stage: Stage, fraction: number) => void")] on_progress: Function,
    ) -> Self {
        Self { on_progress, data: None, outcome: None, cache: SessionCache::default() }
    }

    /// Loads `source`, and returns its vertex count. The previous data is dropped first, to free its memory.
    #[wasm_bindgen(js_name = openSource)]
    pub fn open_source(&mut self, source: Ts<Source>) -> Result<usize> {
        self.data = None;
        self.outcome = None;
        self.cache = SessionCache::default();
        let mut source = source.parse_js()?;
        migrate_workbook(&mut source);
        let dataset = self.run_with_progress(|progress| source.load(progress))?;
        let vertex_count = dataset.input.vertex_count();
        let pipeline = Pipeline::new(dataset.input.clone());
        self.data = Some(OpenData { pipeline, table: dataset.to_table(), dataset });
        Ok(vertex_count)
    }

    /// Densifies and clusters the open data.
    #[wasm_bindgen(js_name = runPipeline)]
    pub fn run_pipeline(&mut self, parameters: Ts<Parameters>) -> Result<Ts<RunReport>> {
        self.outcome = None;
        let parameters = parameters.parse_js()?;
        let OpenData { dataset, table, pipeline } = self.data.as_mut().ok_or_else(create_no_result_error)?;
        self.cache.invalidate_for_run(&parameters);
        let start_ms = get_time_ms();
        let outcome = run_with_listener(&self.on_progress, |progress| pipeline.run(&parameters, progress))?;
        let compute_ms = get_time_ms() - start_ms;
        let summary = run_with_listener(&self.on_progress, |progress| Summary::new(dataset, &outcome, progress))?;
        let columns = table.columns().iter().filter(|column| column.role != Role::Id);
        let report = RunReport {
            summary,
            dims: dataset.points().map_or(0, |points| points.dims()),
            class_count: dataset.labels.as_ref().map_or(0, |labels| labels.names.len()),
            column_names: columns.map(|column| column.name.clone()).collect(),
            label_column: table
                .columns()
                .iter()
                .find(|column| column.role == Role::Label)
                .map(|column| column.name.clone()),
            is_count_stable: outcome.clustering.is_stable,
            cluster_groups: assign_cluster_styles(&outcome.clustering.of, dataset.labels.as_ref()).into(),
            compute_ms,
        };
        self.outcome = Some(outcome);
        report.to_js()
    }
}
