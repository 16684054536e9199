//! Operations on labels, which assign each vertex the index of a group.

use crate::sorting::sort_descending;

/// Returns the maximum of `labels` plus 1, or 0 if there are none.
pub fn find_label_bound(labels: &[u32]) -> usize {
    labels.iter().max().map_or(0, |&max_label| max_label as usize + 1)
}

/// Counts the vertices that have each label, up to the maximum label.
pub fn count_group_sizes(labels: &[u32]) -> Vec<usize> {
    let mut sizes = vec![0; find_label_bound(labels)];
    for &label in labels {
        sizes[label as usize] += 1;
    }
    sizes
}

/// Renumbers the groups from 0 by descending size, with ties in order of first vertex. Returns the group count.
pub fn relabel_by_size(labels: &mut [u32]) -> usize {
    let sizes = count_group_sizes(labels);
    let mut is_seen = vec![false; sizes.len()];
    let is_first_occurrence = |&label: &u32| !std::mem::replace(&mut is_seen[label as usize], true);
    let mut old_labels: Vec<u32> = labels.iter().copied().filter(is_first_occurrence).collect();
    sort_descending(&mut old_labels, |&label| sizes[label as usize] as f64);
    let mut new_labels = vec![0; sizes.len()];
    for (&old_label, new_label) in old_labels.iter().zip(0..) {
        new_labels[old_label as usize] = new_label;
    }
    for label in labels {
        *label = new_labels[*label as usize];
    }
    old_labels.len()
}

/// Returns, for each vertex, the entry of `group_labels` for its group in `labels`.
pub fn compose_labels(labels: &[u32], group_labels: &[u32]) -> Vec<u32> {
    labels.iter().map(|&group| group_labels[group as usize]).collect()
}

/// Whether all vertices with one of `labels` also have one of `coarse_labels`.
pub fn is_refinement(labels: &[u32], coarse_labels: &[u32]) -> bool {
    let mut parents = vec![None; find_label_bound(labels)];
    labels.iter().zip(coarse_labels).all(|(&label, &coarse)| *parents[label as usize].get_or_insert(coarse) == coarse)
}
