//! The search in shards, for Workers without shared memory.
//!
//! Each Worker builds the same index and runs its range of the same jobs, so the shard count never affects the result.

use super::candidate::Candidate;
use super::{Neighbours, SearchIndex, uses_tree};
use crate::error::format_count;
use crate::parameters::Search;
use crate::{Error, Points, Progress, Result};

/// The maximum number of values in all shards' copies of the points together.
const MAX_COPIED_VALUES: usize = 50_000_000;

/// Chooses at most `worker_count` shards, or 1 if starting the Workers and copying `points` would cost too much.
pub fn choose_shard_count(points: &Points, worker_count: usize) -> usize {
    let n = points.len() as f64;
    let dims = points.dims() as f64;
    // Each threshold corresponds to about 0.1 s of work.
    let is_slow = if uses_tree(points) { n * dims * dims >= 8e5 } else { n * n * dims >= 2e10 };
    if is_slow { worker_count.min(MAX_COPIED_VALUES / points.values().len()).max(1) } else { 1 }
}

/// Runs shard `shard_index` of `shard_count`. The result is a flag, 1 for an exact search and otherwise 0, followed by
/// one record per point: its index and those of its `k` neighbours.
pub fn search_shard(
    points: &Points,
    k: usize,
    search: Search,
    shard_index: usize,
    shard_count: usize,
    progress: Progress,
) -> Result<Vec<u32>> {
    let index = SearchIndex::new(points, k, search)?;
    let find_first_job = |shard: usize| index.job_count() * shard.min(shard_count) / shard_count.max(1);
    let jobs = find_first_job(shard_index)..find_first_job(shard_index + 1);
    let mut records = vec![u32::from(index.is_exact())];
    index.run_jobs(jobs, progress, &mut |point, nearest| {
        records.push(point);
        records.extend(nearest.iter().map(|candidate| candidate.index));
    });
    Ok(records)
}

/// Merges the results of [`search_shard`] for all shards.
pub fn merge_shards(points: &Points, k: usize, shards: &[Vec<u32>]) -> Result<Neighbours> {
    let records = shards.iter().flat_map(|shard| shard.get(1..).unwrap_or_default().chunks_exact(k + 1));
    let record_count = records.clone().count();
    if record_count != points.len() {
        return Err(Error::Data(format!(
            "The record count {} of the neighbour search's shards differs from the point count {}.",
            format_count(record_count),
            format_count(points.len())
        )));
    }
    if let Some(index) = records.clone().flatten().find(|&&index| index as usize >= points.len()) {
        return Err(Error::Data(format!(
            "The index {index} in a shard of the neighbour search must be below the point count {}.",
            format_count(points.len())
        )));
    }
    let is_exact = shards.iter().all(|shard| shard.first() == Some(&1));
    let mut neighbours = Neighbours::zeros(points.len(), k, is_exact);
    for record in records {
        let point = record[0];
        let query = points.row(point as usize);
        neighbours.set_neighbours(point, record[1..].iter().map(|&index| Candidate::from_query(points, query, index)));
    }
    Ok(neighbours)
}
