//! Partial sorts of `(vertex, value)` pairs by value, with ties broken towards the lower vertex.

use std::cmp::Ordering;

/// Retains the `k` smallest `entries`, in ascending order.
pub fn retain_smallest(entries: &mut Vec<(u32, f64)>, k: usize) {
    partition_smallest(entries, k);
    entries.truncate(k);
    entries.sort_unstable_by(compare_entries);
}

/// Moves the `k` smallest `entries` to the front, in unspecified order.
pub fn partition_smallest(entries: &mut [(u32, f64)], k: usize) {
    if k < entries.len() {
        entries.select_nth_unstable_by(k, compare_entries);
    }
}

fn compare_entries(left: &(u32, f64), right: &(u32, f64)) -> Ordering {
    left.1.total_cmp(&right.1).then(left.0.cmp(&right.0))
}
