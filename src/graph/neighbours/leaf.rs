//! Searches the k-d tree for all points of a leaf at once, one point per SIMD lane.
//!
//! Each lane holds its query point and the next k + 1 candidates as sorted integer keys: the leading bits of the
//! squared distance, followed by the candidate's slot in a list. Insertion into the keys is branch-free. Truncation
//! never reverses an order, so if the last two keys differ in distance, the others are the true neighbours. Otherwise
//! that point falls back to a search of its own.

use fearless_simd::prelude::*;
use fearless_simd::{f64x8, i32x16};

use super::candidate::{Candidate, JobResult};
use super::tree::{KdTree, LEAF_SIZE};
use crate::linalg::dispatch_simd;
use crate::linalg::vectors::fast_max;

const POINTS_PER_JOB: usize = 16 * LEAF_SIZE;
/// For a larger k, the keys have too few bits left for the distance.
const MAX_K: usize = 100;
const EMPTY_KEY: i32 = f32::INFINITY.to_bits().cast_signed();

pub fn count_jobs(tree: &KdTree) -> usize {
    tree.order.len().div_ceil(POINTS_PER_JOB)
}

/// Finds the `k` nearest neighbours of each point in the leaves of `job`.
pub fn run_job(tree: &KdTree, k: usize, job: usize) -> JobResult {
    let offset = job * POINTS_PER_JOB;
    let points = tree.order[offset..tree.order.len().min(offset + POINTS_PER_JOB)].to_vec();
    let mut nearest = vec![Candidate::NONE; points.len() * k];
    if k <= MAX_K {
        dispatch_simd!(simd, {
            let mut search = LeafSearch::new(simd, tree, k);
            for (leaf, nearest) in (tree.first_leaf + offset / LEAF_SIZE..).zip(nearest.chunks_mut(LEAF_SIZE * k)) {
                if search.collect_candidates(leaf) {
                    search.rerank_candidates(leaf, nearest);
                }
            }
        });
    }
    for (&point, nearest) in points.iter().zip(nearest.chunks_exact_mut(k)) {
        if nearest[0] == Candidate::NONE {
            tree.search_point(point, nearest);
        }
    }
    JobResult { points, nearest }
}

struct LeafSearch<'a, S: Simd> {
    simd: S,
    tree: &'a KdTree<'a>,
    /// For each axis, the coordinates of the leaf's points.
    coordinates: Vec<[f64x8<S>; 2]>,
    /// The k + 2 smallest keys of each lane, in ascending order.
    keys: Vec<i32x16<S>>,
    /// The bits of a key that hold an index into `candidates`.
    slot_mask: i32,
    candidates: Vec<u32>,
    candidate_count: usize,
    /// The nodes to visit, each with its squared distance from the leaf.
    stack: Vec<(f64, usize)>,
}

impl<'a, S: Simd> LeafSearch<'a, S> {
    #[inline(always)]
    fn new(simd: S, tree: &'a KdTree<'a>, k: usize) -> Self {
        let slot_count = (64 * (k + 1)).next_power_of_two();
        Self {
            simd,
            tree,
            coordinates: vec![[f64x8::splat(simd, 0.0); 2]; tree.points.dims()],
            keys: vec![i32x16::splat(simd, EMPTY_KEY); k + 2],
            slot_mask: slot_count as i32 - 1,
            candidates: vec![0; slot_count],
            candidate_count: 0,
            stack: Vec::new(),
        }
    }

    /// Fills the keys for the points of `leaf`. Returns false if there are more candidates than slots.
    #[inline(always)]
    fn collect_candidates(&mut self, leaf: usize) -> bool {
        let tree = self.tree;
        let queries = tree.leaf_points(leaf);
        for lane in 0..LEAF_SIZE {
            let query = tree.points.row(queries[lane.min(queries.len() - 1)] as usize);
            for (axis, &value) in self.coordinates.iter_mut().zip(query) {
                axis[lane / 8][lane % 8] = value;
            }
        }
        self.keys.fill(i32x16::splat(self.simd, EMPTY_KEY));
        self.candidate_count = 0;
        self.insert_candidates(queries);
        // The siblings of the leaf and of its ancestors cover the rest of the tree. The deepest is visited first.
        self.stack.clear();
        for node in (0..leaf.ilog2()).rev().map(|height| (leaf >> height) ^ 1) {
            self.stack.push((self.compute_box_distance(leaf, node), node));
        }
        let mut max_distance = self.max_distance_limit();
        while let Some((box_distance, node)) = self.stack.pop() {
            if box_distance >= max_distance {
                continue;
            }
            if node < tree.first_leaf {
                // Above two dimensions, the leaf's box is so loose a bound that each lane must be tested.
                if self.coordinates.len() <= 2 && box_distance == 0.0 || self.may_improve(node) {
                    let left = (self.compute_box_distance(leaf, 2 * node), 2 * node);
                    let right = (self.compute_box_distance(leaf, 2 * node + 1), 2 * node + 1);
                    self.stack.extend(if left.0 < right.0 { [right, left] } else { [left, right] });
                }
            } else if self.may_improve(node) {
                if self.candidate_count + LEAF_SIZE > self.candidates.len() {
                    return false;
                }
                self.insert_candidates(tree.leaf_points(node));
                max_distance = self.max_distance_limit();
            }
        }
        true
    }

    /// The distance bits of each lane's last key. Only a strictly smaller distance can change the lane's result.
    #[inline(always)]
    fn distance_limits(&self) -> i32x16<S> {
        self.keys[self.keys.len() - 1] & !self.slot_mask
    }

    /// The largest of the [`distance_limits`](Self::distance_limits), as a squared distance.
    #[inline(always)]
    fn max_distance_limit(&self) -> f64 {
        f32::from_bits(self.distance_limits().reduce_max().cast_unsigned()).into()
    }

    /// Computes the squared distance between the bounding boxes of nodes `a` and `b`.
    #[inline(always)]
    fn compute_box_distance(&self, a: usize, b: usize) -> f64 {
        let (a_low, a_high) = self.tree.bounding_box(a);
        let (b_low, b_high) = self.tree.bounding_box(b);
        let mut total = 0.0;
        for (((a_low, a_high), b_low), b_high) in a_low.iter().zip(a_high).zip(b_low).zip(b_high) {
            let gap = fast_max(fast_max(a_low - b_high, b_low - a_high), 0.0);
            total += gap * gap;
        }
        total
    }

    /// Whether the bounding box of `node` is within the distance limit of any lane.
    #[inline(always)]
    fn may_improve(&self, node: usize) -> bool {
        let (low, high) = self.tree.bounding_box(node);
        let mut sums = [f64x8::splat(self.simd, 0.0); 2];
        for ((axis, &low), &high) in self.coordinates.iter().zip(low).zip(high) {
            for half in 0..2 {
                let below = f64x8::splat(self.simd, low) - axis[half];
                let above = axis[half] - high;
                // x + |x| equals 2·max(x, 0), and is much faster in wasm.
                let double_gap = (below + below.abs()) + (above + above.abs());
                sums[half] += double_gap * double_gap;
            }
        }
        let distance_bits: i32x16<S> = (sums[0] * 0.25).narrow(sums[1] * 0.25).bitcast();
        distance_bits.simd_lt(self.distance_limits()).any_true()
    }

    /// Inserts the `points` of one leaf into the keys.
    #[inline(always)]
    fn insert_candidates(&mut self, points: &[u32]) {
        let limits = self.distance_limits();
        let mut new_keys = [limits; LEAF_SIZE];
        let mut new_count = 0;
        for &point in points {
            let mut sums = [f64x8::splat(self.simd, 0.0); 2];
            for (axis, &value) in self.coordinates.iter().zip(self.tree.points.row(point as usize)) {
                let differences = [axis[0] - value, axis[1] - value];
                sums = [sums[0] + differences[0] * differences[0], sums[1] + differences[1] * differences[1]];
            }
            let distance_bits: i32x16<S> = sums[0].narrow(sums[1]).bitcast();
            // The point is always written, and only counted if it is within the limit of some lane.
            let slot = self.candidate_count + new_count;
            self.candidates[slot] = point;
            new_keys[new_count % LEAF_SIZE] = distance_bits & !self.slot_mask | slot as i32;
            new_count += usize::from(distance_bits.simd_lt(limits).any_true());
        }
        self.candidate_count += new_count;
        for &(mut new_key) in &new_keys[..new_count] {
            for key in &mut self.keys {
                (*key, new_key) = (key.min(new_key), key.max(new_key));
            }
        }
    }

    /// Writes to `nearest` the exactly ranked neighbours of each point of `leaf` whose keys are unambiguous.
    #[inline(always)]
    fn rerank_candidates(&self, leaf: usize, nearest: &mut [Candidate]) {
        let points = self.tree.points;
        let k = self.keys.len() - 2;
        let unambiguous_lanes = self.keys[k].simd_lt(self.distance_limits()).to_bitmask();
        let results = self.tree.leaf_points(leaf).iter().zip(nearest.chunks_exact_mut(k));
        for (lane, (&point, nearest)) in results.enumerate() {
            if unambiguous_lanes >> lane & 1 == 1 {
                let query = points.row(point as usize);
                let mut neighbour_count = 0;
                for key in &self.keys[..=k] {
                    let index = self.candidates[(key[lane] & self.slot_mask) as usize];
                    if index != point {
                        neighbour_count += 1;
                        Candidate::from_query(points, query, index).insert_into(&mut nearest[..neighbour_count]);
                    }
                }
            }
        }
    }
}
