//! A k-d tree, and the exact search for one query in it.

use super::candidate::Candidate;
use crate::linalg::dispatch_simd;
use crate::linalg::vectors::{fast_max, fast_min, squared_distance};
use crate::{Points, parallel};

/// The number of points in a leaf. Only the last non-empty leaf may have fewer.
pub const LEAF_SIZE: usize = 16;
/// A subtree of this many points is built completely while it is in the cache.
const SUBTREE_SIZE: usize = LEAF_SIZE << 8;

/// A complete binary tree: the root is node 1, and node `i` has children `2i` and `2i + 1`.
pub struct KdTree<'a> {
    pub points: &'a Points,
    /// The point indices, leaf by leaf.
    pub order: Vec<u32>,
    /// The node index of the first leaf. Leaves after the last point are empty, and infinitely far from every query.
    pub first_leaf: usize,
    /// For each node, the low corner and then the high corner of its bounding box.
    corners: Vec<f64>,
    /// The minimum point index in each node's subtree, which prunes a search among duplicates.
    min_indices: Vec<u32>,
}

impl<'a> KdTree<'a> {
    /// Builds the tree in O(n log n).
    pub fn new(points: &'a Points) -> Self {
        let first_leaf = points.len().div_ceil(LEAF_SIZE).next_power_of_two();
        let mut keys: Vec<u64> = (0..points.len() as u64).collect();
        let mut node_size = first_leaf * LEAF_SIZE;
        while node_size > SUBTREE_SIZE {
            parallel::for_each_block(&mut keys, node_size, |_, node| split_node(points, node, node_size / 2));
            node_size /= 2;
        }
        parallel::for_each_block(&mut keys, node_size, |_, subtree| {
            for height in (1..=(node_size / LEAF_SIZE).ilog2()).rev() {
                let size = LEAF_SIZE << height;
                for node in subtree.chunks_mut(size) {
                    split_node(points, node, size / 2);
                }
            }
        });
        let order = keys.into_iter().map(|key| key as u32).collect();
        let min_indices = vec![u32::MAX; 2 * first_leaf];
        let mut tree = Self { points, order, first_leaf, corners: Vec::new(), min_indices };
        tree.compute_bounding_boxes();
        tree
    }

    /// Fills `corners` and `min_indices`, from the leaves up.
    fn compute_bounding_boxes(&mut self) {
        let dims = self.points.dims();
        let node_count = self.min_indices.len();
        let empty_box = [vec![f64::INFINITY; dims], vec![f64::NEG_INFINITY; dims]].concat();
        let mut corners = empty_box.repeat(node_count);
        for node in (1..node_count).rev() {
            let (earlier_boxes, later_boxes) = corners.split_at_mut(node * 2 * dims);
            let node_box = &mut later_boxes[..2 * dims];
            if node >= self.first_leaf {
                for &index in self.leaf_points(node) {
                    let point = self.points.row(index as usize);
                    expand_box(node_box, point, point);
                }
                self.min_indices[node] = self.leaf_points(node).iter().copied().min().unwrap_or(u32::MAX);
            }
            let parent = node / 2;
            expand_box(&mut earlier_boxes[parent * 2 * dims..][..2 * dims], &node_box[..dims], &node_box[dims..]);
            self.min_indices[parent] = self.min_indices[parent].min(self.min_indices[node]);
        }
        self.corners = corners;
    }

    /// Returns the indices of the points in `leaf`.
    #[inline(always)]
    pub fn leaf_points(&self, leaf: usize) -> &[u32] {
        let start = (leaf - self.first_leaf) * LEAF_SIZE;
        &self.order[start.min(self.order.len())..(start + LEAF_SIZE).min(self.order.len())]
    }

    /// Returns the low corner and the high corner of the bounding box of `node`.
    #[inline(always)]
    pub fn bounding_box(&self, node: usize) -> (&[f64], &[f64]) {
        let dims = self.points.dims();
        self.corners[node * 2 * dims..][..2 * dims].split_at(dims)
    }

    /// Fills `nearest` with the exact neighbours of `point`, for any number of ties.
    pub fn search_point(&self, point: u32, nearest: &mut [Candidate]) {
        self.search_query(self.points.row(point as usize), Some(point), nearest);
    }

    /// Fills `nearest` with the points nearest to `query`, except `excluded_point`.
    pub fn search_query(&self, query: &[f64], excluded_point: Option<u32>, nearest: &mut [Candidate]) {
        let mut scratch = query.to_vec();
        let mut stack = Vec::with_capacity(32);
        stack.push((Candidate { squared_distance: 0.0, index: 0 }, 1));
        nearest.fill(Candidate::NONE);
        dispatch_simd!(_, {
            while let Some((lower_bound, node)) = stack.pop() {
                if lower_bound >= nearest[nearest.len() - 1] {
                    continue;
                }
                if node >= self.first_leaf {
                    for &index in self.leaf_points(node).iter().filter(|&&index| Some(index) != excluded_point) {
                        Candidate::from_query(self.points, query, index).insert_into(nearest);
                    }
                } else {
                    let left = (self.compute_lower_bound(2 * node, query, &mut scratch), 2 * node);
                    let right = (self.compute_lower_bound(2 * node + 1, query, &mut scratch), 2 * node + 1);
                    stack.extend(if left.0 < right.0 { [right, left] } else { [left, right] });
                }
            }
        });
    }

    /// Computes a lower bound on the candidates in the subtree of `node`. It sums in the same order as for a point, so
    /// the bound holds after rounding. `clamped_query` is scratch space.
    #[inline(always)]
    fn compute_lower_bound(&self, node: usize, query: &[f64], clamped_query: &mut [f64]) -> Candidate {
        let (low, high) = self.bounding_box(node);
        for (((clamped, &value), &low), &high) in clamped_query.iter_mut().zip(query).zip(low).zip(high) {
            *clamped = fast_min(fast_max(value, low), high);
        }
        Candidate { squared_distance: squared_distance(query, clamped_query), index: self.min_indices[node] }
    }
}

/// Expands the box with the given `corners` to contain the box from `low` to `high`.
#[inline(always)]
fn expand_box(corners: &mut [f64], low: &[f64], high: &[f64]) {
    let (box_low, box_high) = corners.split_at_mut(low.len());
    for (((box_low, box_high), &low), &high) in box_low.iter_mut().zip(box_high).zip(low).zip(high) {
        *box_low = fast_min(*box_low, low);
        *box_high = fast_max(*box_high, high);
    }
}

/// Partitions `keys` so that the first `left_count` are the lowest points along the widest axis. The low 32 bits of a
/// key are its point's index.
fn split_node(points: &Points, keys: &mut [u64], left_count: usize) {
    if keys.len() <= left_count {
        return;
    }
    let get_coordinate = |key: u64, axis: usize| points.values()[key as u32 as usize * points.dims() + axis];
    let estimate_width = |axis: usize| {
        let sample = keys.iter().step_by(keys.len() / 16).map(|&key| get_coordinate(key, axis));
        let (low, high) = sample.fold((f64::MAX, f64::MIN), |(low, high), x| (fast_min(low, x), fast_max(high, x)));
        high - low
    };
    let widths = (0..points.dims()).map(|axis| (estimate_width(axis), axis));
    let axis = widths.max_by(|a, b| a.0.total_cmp(&b.0)).map_or(0, |(_, axis)| axis);
    // An `f32` offset from one of the points suffices: an inexact split is slower, but the boxes remain correct.
    let origin = get_coordinate(keys[keys.len() / 2], axis);
    for key in keys.iter_mut() {
        let bits = ((get_coordinate(*key, axis) - origin) as f32).to_bits();
        // Flip the sign bit, or all bits of a negative number, so that the integers are ordered like the floats.
        let ordered_bits = bits ^ ((bits.cast_signed() >> 31).cast_unsigned() | 1 << 31);
        *key = u64::from(ordered_bits) << 32 | u64::from(*key as u32);
    }
    keys.select_nth_unstable(left_count);
}
