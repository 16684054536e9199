//! The k nearest neighbours of each point: by a k-d tree in few dimensions, and by an inverted file in many.
//!
//! Both methods only propose candidates. These are ranked by exact squared distance, and then by index.

mod candidate;
mod cells;
mod leaf;
mod scan;
#[cfg(feature = "web")]
pub(crate) mod shard;
#[cfg(test)]
mod tests;
mod tree;

use std::ops::Range;

use crate::error::format_count;
use crate::linalg::dispatch_simd;
use crate::linalg::vectors::MIN_SIMD_LENGTH;
use crate::parameters::Search;
use crate::{Error, Points, Progress, Result, Stage, parallel};
use candidate::{Candidate, JobResult};
use scan::CellScan;
use tree::KdTree;

/// The number of queries in one brute-force pass over the points, which costs about as much as building a tree.
const QUERIES_PER_PASS: usize = 32;
const JOBS_PER_REPORT: usize = 64;

/// The `k` neighbours of each point, nearest first. Ties go to the lower index.
#[derive(Debug, Clone, PartialEq)]
pub struct Neighbours {
    pub k: usize,
    /// The neighbours' indices, `k` per point. A point is never its own neighbour.
    pub indices: Vec<u32>,
    /// The squared distance for each entry of `indices`.
    pub squared: Vec<f64>,
    /// False if the search was approximate, and calibrated to find 99% of the true neighbours of a sample.
    pub is_exact: bool,
}

impl Neighbours {
    fn zeros(point_count: usize, k: usize, is_exact: bool) -> Self {
        Self { k, indices: vec![0; point_count * k], squared: vec![0.0; point_count * k], is_exact }
    }

    fn set_neighbours(&mut self, point: u32, nearest: impl Iterator<Item = Candidate>) {
        for (position, candidate) in (point as usize * self.k..).zip(nearest) {
            self.indices[position] = candidate.index;
            self.squared[position] = candidate.squared_distance;
        }
    }
}

/// Finds the `k` nearest neighbours of each point. Fails unless `k` is at least 1 and below the point count.
pub fn find_neighbours(points: &Points, k: usize, search: Search, progress: Progress) -> Result<Neighbours> {
    progress.report(Stage::Neighbours, 0.0);
    let index = SearchIndex::new(points, k, search)?;
    let mut neighbours = Neighbours::zeros(points.len(), k, index.is_exact());
    index.run_jobs(0..index.job_count(), progress, &mut |point, nearest| {
        neighbours.set_neighbours(point, nearest.iter().copied());
    });
    Ok(neighbours)
}

/// Finds the exact `k` nearest `points` to each of `queries`. There must be at least `k` points.
pub(crate) fn find_query_neighbours(points: &Points, queries: &Points, k: usize) -> Neighbours {
    let tree = (uses_tree(points) && queries.len() > QUERIES_PER_PASS).then(|| KdTree::new(points));
    let mut candidates = vec![Candidate::NONE; queries.len() * k];
    parallel::for_each_block(&mut candidates, QUERIES_PER_PASS * k, |offset, block| {
        let block_queries = queries.rows().skip(offset / k);
        if let Some(tree) = &tree {
            for (nearest, query) in block.chunks_exact_mut(k).zip(block_queries) {
                tree.search_query(query, None, nearest);
            }
            return;
        }
        dispatch_simd!(_, {
            for index in 0..points.len() as u32 {
                for (nearest, query) in block.chunks_exact_mut(k).zip(block_queries.clone()) {
                    Candidate::from_query(points, query, index).insert_into(nearest);
                }
            }
        });
    });
    let (indices, squared) = candidates.iter().map(|candidate| (candidate.index, candidate.squared_distance)).unzip();
    Neighbours { k, indices, squared, is_exact: true }
}

/// Whether a k-d tree suits `points`. It only prunes once it is deep enough to have split every axis.
fn uses_tree(points: &Points) -> bool {
    let dims = points.dims();
    dims <= 3 || (dims < MIN_SIMD_LENGTH && points.len() >> dims >= 256)
}

/// A prepared search, divided into independent jobs.
enum SearchIndex<'a> {
    Tree { tree: KdTree<'a>, k: usize },
    Scan(Box<CellScan<'a>>),
}

impl<'a> SearchIndex<'a> {
    fn new(points: &'a Points, k: usize, search: Search) -> Result<Self> {
        if !(1..points.len()).contains(&k) {
            return Err(Error::Parameter(format!(
                "The neighbour count k = {k} must be at least 1 and below the point count {}.",
                format_count(points.len())
            )));
        }
        Ok(if uses_tree(points) {
            Self::Tree { tree: KdTree::new(points), k }
        } else {
            Self::Scan(Box::new(CellScan::new(points, k, search)))
        })
    }

    fn is_exact(&self) -> bool {
        match self {
            Self::Tree { .. } => true,
            Self::Scan(scan) => scan.is_exact(),
        }
    }

    fn job_count(&self) -> usize {
        match self {
            Self::Tree { tree, .. } => leaf::count_jobs(tree),
            Self::Scan(scan) => scan.job_count(),
        }
    }

    fn run_job(&self, job: usize) -> JobResult {
        match self {
            Self::Tree { tree, k } => leaf::run_job(tree, *k, job),
            Self::Scan(scan) => scan.run_job(job),
        }
    }

    /// Runs `jobs`, and calls `visit(point, neighbours)` for each of their points.
    fn run_jobs(&self, jobs: Range<usize>, progress: Progress, visit: &mut dyn FnMut(u32, &[Candidate])) {
        for first_job in jobs.clone().step_by(JOBS_PER_REPORT) {
            progress.report(Stage::Neighbours, (first_job - jobs.start) as f64 / jobs.len() as f64);
            let batch_size = JOBS_PER_REPORT.min(jobs.end - first_job);
            let results = parallel::map_blocks(batch_size, 1, |block| self.run_job(first_job + block.start));
            for JobResult { points, nearest } in results {
                let k = nearest.len() / points.len();
                for (point, neighbours) in points.into_iter().zip(nearest.chunks_exact(k)) {
                    visit(point, neighbours);
                }
            }
        }
    }
}
