//! Shards a long neighbour search across Workers. The page passes the tasks and their results between them.

use js_sys::{Float64Array, Uint32Array};
use serde::{Deserialize, Serialize};
use serde_wasm_bindgen::preserve;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::errors::{ParseJs, ToJs};
use super::session::Session;
use crate::graph::neighbours::shard;
use crate::parameters::Search;
use crate::{Parameters, Points, Result};

/// One Worker's shard of a search, with its own copy of the points.
#[derive(Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SearchTask {
    #[serde(with = "preserve")]
    values: Float64Array,
    dims: usize,
    k: usize,
    search: Search,
    shard_index: usize,
    shard_count: usize,
}

#[derive(Serialize, Tsify)]
pub struct SearchTasks(Vec<SearchTask>);

#[wasm_bindgen]
impl Session {
    /// Splits the search that a run with `parameters` would start into at most `worker_count` tasks. Returns no tasks
    /// if there is no such search, or if it is too short to gain from splitting.
    #[wasm_bindgen(js_name = splitSearch)]
    pub fn split_search(&mut self, parameters: Ts<Parameters>, worker_count: usize) -> Result<Ts<SearchTasks>> {
        let parameters = parameters.parse_js()?;
        let pending_search =
            self.run_on_pipeline(|pipeline, progress| pipeline.get_pending_search(&parameters, progress))?;
        let mut tasks = Vec::new();
        if let Some((points, k)) = pending_search {
            let shard_count = shard::choose_shard_count(&points, worker_count);
            if shard_count > 1 {
                tasks.extend((0..shard_count).map(|shard_index| SearchTask {
                    values: points.values().into(),
                    dims: points.dims(),
                    k,
                    search: parameters.search,
                    shard_index,
                    shard_count,
                }));
            }
        }
        SearchTasks(tasks).to_js()
    }

    /// Runs one task. It needs no open data.
    #[wasm_bindgen(js_name = searchShard)]
    pub fn search_shard(&self, task: Ts<SearchTask>) -> Result<Vec<u32>> {
        let SearchTask { values, dims, k, search, shard_index, shard_count } = task.parse_js()?;
        let points = Points::new(values.to_vec(), dims)?;
        self.run_with_progress(|progress| shard::search_shard(&points, k, search, shard_index, shard_count, progress))
    }

    /// Merges and caches the results of all the tasks, so that a run with `parameters` does not search.
    #[wasm_bindgen(js_name = joinSearch)]
    pub fn join_search(&mut self, parameters: Ts<Parameters>, shards: Vec<Uint32Array>) -> Result<()> {
        let parameters = parameters.parse_js()?;
        let shards: Vec<Vec<u32>> = shards.iter().map(Uint32Array::to_vec).collect();
        self.run_on_pipeline(|pipeline, progress| {
            if let Some((points, k)) = pipeline.get_pending_search(&parameters, progress)? {
                pipeline.cache_neighbours(shard::merge_shards(&points, k, &shards)?);
            }
            Ok(())
        })
    }
}
