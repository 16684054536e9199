//! The search in many dimensions: an inverted file over k-means cells, scanned in integer arithmetic and re-ranked
//! exactly.
//!
//! A query scans its own cell, and then every cell whose separating hyperplane is within `probe_ratio` times the
//! distance to its current k-th neighbour. A ratio of 1 is exact. In many dimensions a neighbour is rarely
//! perpendicular to the hyperplane, so a much smaller ratio finds nearly all of them. It is calibrated on a sample.

use std::ops::Range;
use std::sync::OnceLock;

use fearless_simd::prelude::*;

use super::candidate::{Candidate, JobResult};
use super::cells::{InvertedFile, SAMPLES_PER_CELL, find_covering_panels};
use super::tree::KdTree;
use crate::graph::quantised::{BoundingBall, PANEL_SIZE, QuantisedRows, TILE_ROWS, sample_evenly};
use crate::linalg::dispatch_simd;
use crate::parameters::Search;
use crate::{Points, parallel};

/// Fewer points form a single cell.
const MIN_POINTS_FOR_CELLS: usize = 512;
/// Fewer points are always searched exactly, since the calibration would cost as much as it saves.
const MIN_POINTS_FOR_APPROXIMATION: usize = 6000;
/// The fraction of the sample's true neighbours that an approximate search must find.
const TARGET_RECALL: f64 = 0.99;
/// Slightly above 1, to allow for rounding in the hyperplane test.
const EXACT_PROBE_RATIO: f32 = 1.001;
const QUERIES_PER_JOB: usize = 8 * PANEL_SIZE;
/// The number of panels that all queries scan in turn, while they are in the cache.
const PANELS_PER_PASS: usize = 16;

pub struct CellScan<'a> {
    points: &'a Points,
    k: usize,
    rows: QuantisedRows,
    cells: InvertedFile,
    /// The number of quantisation steps per unit of distance.
    steps_per_unit: f64,
    /// The maximum quantisation error of a distance, in steps.
    max_rounding_error: f64,
    probe_ratio: f32,
    /// The cell of each job, and the slots of its queries.
    jobs: Vec<(usize, Range<usize>)>,
    /// The fallback for points whose neighbours the quantisation cannot resolve: duplicates, outliers, tiny clusters.
    tree: OnceLock<KdTree<'a>>,
}

/// The state of one point's search. Distances are squared, and in quantisation steps.
struct Query {
    point: u32,
    squared_norm: i32,
    /// The k + 1 smallest distances so far, in ascending order. One is the distance to the point itself.
    smallest_distances: Vec<i32>,
    /// Every neighbour is nearer than this. It is 0 once the query is abandoned for having too many candidates.
    distance_limit: i32,
    /// `(distance, point)` pairs.
    candidates: Vec<(i32, u32)>,
}

impl<'a> CellScan<'a> {
    pub fn new(points: &'a Points, k: usize, search: Search) -> Self {
        let point_count = points.len();
        let cell_count =
            if point_count < MIN_POINTS_FOR_CELLS { 1 } else { point_count.isqrt().min(point_count / (4 * k)).max(1) };
        let sample = sample_evenly(points, (cell_count * SAMPLES_PER_CELL).max(MIN_POINTS_FOR_CELLS));
        let mut ball = BoundingBall::from_sample(points, &sample);
        // A margin for the points outside the sample.
        ball.radius *= 1.5;
        let rows = ball.quantise_rows(points, &(0..point_count).collect::<Vec<_>>());
        let cells = InvertedFile::new(&rows, &sample, cell_count);
        let mut jobs = Vec::new();
        for (cell, slots) in cells.slot_ranges.iter().enumerate() {
            for start in slots.clone().step_by(QUERIES_PER_JOB) {
                jobs.push((cell, start..slots.end.min(start + QUERIES_PER_JOB)));
            }
        }
        let mut scan = Self {
            points,
            k,
            rows,
            cells,
            steps_per_unit: ball.steps_per_unit(),
            // Rounding moves each of the two points by at most half a step along each axis.
            max_rounding_error: (points.dims() as f64).sqrt() + 0.01,
            probe_ratio: EXACT_PROBE_RATIO,
            jobs,
            tree: OnceLock::new(),
        };
        if search == Search::Auto && point_count >= MIN_POINTS_FOR_APPROXIMATION {
            scan.probe_ratio = scan.calibrate_probe_ratio(&sample).min(EXACT_PROBE_RATIO);
        }
        scan
    }

    pub fn is_exact(&self) -> bool {
        self.probe_ratio == EXACT_PROBE_RATIO
    }

    pub fn job_count(&self) -> usize {
        self.jobs.len()
    }

    /// Finds the k nearest neighbours of each point of `job`.
    pub fn run_job(&self, job: usize) -> JobResult {
        let (home_cell, slots) = self.jobs[job].clone();
        let points = self.cells.points[slots.clone()].to_vec();
        let mut queries: Vec<Query> = points.iter().map(|&point| self.create_query(point)).collect();
        self.probe_cells(&mut queries, home_cell, find_covering_panels(&slots));

        let mut nearest = vec![Candidate::NONE; points.len() * self.k];
        for (query, nearest) in queries.iter_mut().zip(nearest.chunks_exact_mut(self.k)) {
            if !self.rerank_candidates(query, nearest) {
                self.get_or_build_tree().search_point(query.point, nearest);
            }
        }
        JobResult { points, nearest }
    }

    /// Scans `home_cell` for all `queries`, which are packed in `query_panels`. Then scans each other cell, in
    /// ascending order of distance, for the queries that are near its hyperplane.
    fn probe_cells(&self, queries: &mut [Query], home_cell: usize, query_panels: Range<usize>) {
        let InvertedFile { centres, slot_ranges, panels, .. } = &self.cells;
        let query_count = queries.len();
        let mut active: Vec<usize> = (0..query_count).collect();
        self.scan_panels(queries, &mut active, find_covering_panels(&slot_ranges[home_cell]));

        let centre_distances = centres.compute_distances_from(home_cell);
        // Non-negative floats are ordered like their bits. The low half of a key is the cell.
        let mut cell_keys: Vec<u64> =
            (0..).zip(&centre_distances).map(|(cell, distance)| u64::from(distance.to_bits()) << 32 | cell).collect();
        cell_keys.sort_unstable();
        let stride = query_panels.len() * PANEL_SIZE;
        let products = panels.compute_products(&centres.rows, 0..centre_distances.len(), query_panels);
        let get_products = |cell: usize| &products[cell * stride..][..query_count];
        let mut radii: Vec<f32> = queries.iter().map(Query::search_radius).collect();
        for cell in cell_keys.into_iter().map(|key| key as u32 as usize).filter(|&cell| cell != home_cell) {
            // The hyperplane between the centres c and h is (|q − c|² − |q − h|²) / (2·|c − h|) from a query q.
            let norm_difference = centres.squared_norms[cell] - centres.squared_norms[home_cell];
            let factor = 2.0 * centre_distances[cell] * self.probe_ratio;
            let is_near_plane = |((&home_product, &cell_product), &radius): ((&i32, &i32), &f32)| {
                ((norm_difference + 2 * (home_product - cell_product)) as f32) <= factor * radius
            };
            let operands = get_products(home_cell).iter().zip(get_products(cell)).zip(&radii);
            let is_any_near =
                dispatch_simd!(_, { operands.clone().fold(false, |any, entry| any | is_near_plane(entry)) });
            if !is_any_near {
                continue;
            }
            active.resize(query_count, 0);
            let mut active_count = 0;
            for (query, entry) in operands.enumerate() {
                active[active_count] = query;
                active_count += usize::from(is_near_plane(entry));
            }
            active.truncate(active_count);
            self.scan_panels(queries, &mut active, find_covering_panels(&slot_ranges[cell]));
            for &query in &active {
                radii[query] = queries[query].search_radius();
            }
        }
    }

    fn get_or_build_tree(&self) -> &KdTree<'a> {
        // The tree is built outside the lock. A thread that waits for its parallel work steals other jobs, and would
        // deadlock on a lock that it already holds.
        self.tree.get().unwrap_or_else(|| {
            let tree = KdTree::new(self.points);
            self.tree.get_or_init(|| tree)
        })
    }

    fn create_query(&self, point: u32) -> Query {
        let coordinates = self.rows.row(point as usize).as_flattened();
        Query {
            point,
            squared_norm: coordinates.iter().map(|&x| i32::from(x) * i32::from(x)).sum(),
            smallest_distances: vec![i32::MAX; self.k + 1],
            distance_limit: i32::MAX,
            candidates: Vec::with_capacity(8 * self.k),
        }
    }

    /// Scans `panels` for the `queries` at the indices in `active`, and removes abandoned queries from `active`.
    fn scan_panels(&self, queries: &mut [Query], active: &mut Vec<usize>, panels: Range<usize>) {
        for start in panels.clone().step_by(PANELS_PER_PASS) {
            active.retain(|&query| queries[query].distance_limit > 0);
            dispatch_simd!(simd, {
                for group in active.chunks(TILE_ROWS) {
                    self.scan_group(simd, queries, group, start..panels.end.min(start + PANELS_PER_PASS));
                }
            });
        }
    }

    /// Scans `panels` for the at most [`TILE_ROWS`] `queries` at the indices in `group`.
    #[inline(always)]
    fn scan_group<S: Simd>(&self, simd: S, queries: &mut [Query], group: &[usize], panels: Range<usize>) {
        let rows = std::array::from_fn(|row| self.rows.row(queries[group[row.min(group.len() - 1)]].point as usize));
        let simd_width = S::i32s::LEN;
        let mut tile = [[0; PANEL_SIZE]; TILE_ROWS];
        for panel in panels {
            self.cells.panels.multiply_tile(simd, rows, panel, &mut tile);
            let squared_norms = &self.cells.squared_norms.as_chunks::<PANEL_SIZE>().0[panel];
            for (&query, products) in group.iter().zip(&tile) {
                let query = &mut queries[query];
                let mut hit_mask = 0;
                for chunk in 0..PANEL_SIZE / simd_width {
                    let offset = chunk * simd_width;
                    let products = S::i32s::from_slice(simd, &products[offset..][..simd_width]);
                    let scores =
                        S::i32s::from_slice(simd, &squared_norms[offset..][..simd_width]) - products - products;
                    hit_mask |= scores.simd_lt(query.distance_limit - query.squared_norm).to_bitmask() << offset;
                }
                if hit_mask != 0 {
                    self.insert_hits(query, hit_mask, panel * PANEL_SIZE, products);
                }
            }
        }
    }

    /// Adds the point in slot `first_slot + i` to the candidates for each bit i of `hit_mask`, and lowers the limit.
    fn insert_hits(&self, query: &mut Query, mut hit_mask: u64, first_slot: usize, products: &[i32; PANEL_SIZE]) {
        while hit_mask != 0 {
            let lane = hit_mask.trailing_zeros() as usize % PANEL_SIZE;
            hit_mask &= hit_mask - 1;
            let mut distance = self.cells.squared_norms[first_slot + lane] - 2 * products[lane] + query.squared_norm;
            query.candidates.push((distance, self.cells.points[first_slot + lane]));
            for entry in &mut query.smallest_distances {
                (*entry, distance) = (distance.min(*entry), distance.max(*entry));
            }
        }
        // The k-th distance may be underestimated by the rounding error, and another overestimated by as much.
        let radius = f64::from(query.smallest_distances[self.k]).sqrt() + 2.0 * self.max_rounding_error;
        query.distance_limit = (radius * radius + 1.0) as i32;
        let max_candidates = 4 * self.k + 256;
        if query.candidates.len() > 2 * max_candidates {
            query.drop_far_candidates();
            if query.candidates.len() > max_candidates {
                query.distance_limit = 0;
            }
        }
    }

    /// Ranks the candidates into `nearest` by exact distance. Returns whether they provably include the neighbours.
    fn rerank_candidates(&self, query: &mut Query, nearest: &mut [Candidate]) -> bool {
        query.drop_far_candidates();
        let coordinates = self.points.row(query.point as usize);
        let mut neighbour_count = 0;
        dispatch_simd!(_, {
            for &(_, index) in &query.candidates {
                if index != query.point {
                    neighbour_count = self.k.min(neighbour_count + 1);
                    Candidate::from_query(self.points, coordinates, index).insert_into(&mut nearest[..neighbour_count]);
                }
            }
        });
        let kth_distance = nearest[self.k - 1].squared_distance.sqrt() * self.steps_per_unit;
        kth_distance + self.max_rounding_error <= f64::from(query.distance_limit).sqrt()
    }

    /// Finds the smallest probe ratio that reaches [`TARGET_RECALL`] on a subset of the points in `sample`.
    fn calibrate_probe_ratio(&self, sample: &[usize]) -> f32 {
        let query_count = (3000 / self.k).max(256).min(sample.len());
        let blocks = parallel::map_blocks(query_count, 64, |block| {
            let points = block.map(|index| sample[index * sample.len() / query_count] as u32);
            self.compute_required_ratios(points.map(|point| self.create_query(point)).collect())
        });
        // Non-negative floats are ordered like their bits.
        let mut ratio_bits: Vec<u64> = blocks.concat().into_iter().map(|ratio| ratio.to_bits().into()).collect();
        if ratio_bits.len() < query_count * self.k / 2 {
            return EXACT_PROBE_RATIO;
        }
        let rank = (ratio_bits.len() as f64 * TARGET_RECALL) as usize;
        f32::from_bits(*ratio_bits.select_nth_unstable(rank).1 as u32)
    }

    /// Scans all cells for `queries`, and returns the probe ratio that each true neighbour requires. A query that the
    /// quantisation cannot resolve is skipped.
    fn compute_required_ratios(&self, mut queries: Vec<Query>) -> Vec<f32> {
        let InvertedFile { centres, labels, panels, .. } = &self.cells;
        let mut active = (0..queries.len()).collect();
        self.scan_panels(&mut queries, &mut active, panels.panel_range());
        let mut ratios = Vec::new();
        let mut nearest = vec![Candidate::NONE; self.k];
        for query in &mut queries {
            nearest.fill(Candidate::NONE);
            if !self.rerank_candidates(query, &mut nearest) {
                continue;
            }
            let point = query.point as usize;
            let centre_distances = centres.compute_distances_from(labels[point] as usize);
            centres.visit_scores(&self.rows, point..point + 1, |scores, min_score| {
                for neighbour in &nearest {
                    let cell = labels[neighbour.index as usize] as usize;
                    let divisor = 2.0 * centre_distances[cell].max(1.0) * query.search_radius();
                    ratios.push((scores[cell] - min_score) as f32 / divisor);
                }
            });
        }
        ratios
    }
}

impl Query {
    fn search_radius(&self) -> f32 {
        (self.distance_limit as f32).sqrt()
    }

    fn drop_far_candidates(&mut self) {
        self.candidates.retain(|&(distance, _)| distance < self.distance_limit);
    }
}
