//! Ward's method, by the nearest-neighbour chain algorithm with the Lance–Williams update, in quadratic time.

use crate::linalg::vectors::squared_distance;
use crate::sorting::sorted_by;

/// Assigns each `(mass, centre)` of `centres` to one of `cluster_count` clusters.
pub fn cluster_centres(centres: &[(f64, Vec<f64>)], cluster_count: usize) -> Vec<u32> {
    let mut costs = Vec::with_capacity(centres.len() * centres.len());
    for (mass_a, a) in centres {
        costs.extend(centres.iter().map(|(mass_b, b)| squared_distance(a, b) / (1.0 / mass_a + 1.0 / mass_b)));
    }
    let sizes: Vec<usize> = centres.iter().map(|&(mass, _)| mass as usize).collect();
    let dendrogram = build_dendrogram(costs, &sizes);
    cut_dendrogram(&dendrogram, cluster_count, 1).into_iter().map(|label| label.unwrap_or(0)).collect()
}

/// A node of a dendrogram. The first n nodes are the leaves, and each later node merges two earlier ones.
pub struct DendrogramNode {
    size: usize,
    /// The increase in the sum of squares due to the merge. It is at least the cost of each child.
    cost: f64,
    children: Option<[usize; 2]>,
}

/// Builds the dendrogram of leaves with the given `sizes`, from the row-major matrix of pairwise merge `costs`.
/// Leaves at infinite cost from each other end up in different trees.
pub fn build_dendrogram(mut costs: Vec<f64>, sizes: &[usize]) -> Vec<DendrogramNode> {
    let n = sizes.len();
    let mut nodes: Vec<_> = sizes.iter().map(|&size| DendrogramNode { size, cost: 0.0, children: None }).collect();
    // The rows of `costs` that are still in use, and the node that each row represents.
    let mut active_rows: Vec<usize> = (0..n).collect();
    let mut node_of_row = active_rows.clone();
    // Each row of the chain is the nearest to its predecessor. Two mutually nearest rows are merged.
    let mut chain = Vec::new();
    while let Some(&first_row) = active_rows.first() {
        if chain.is_empty() {
            chain.push(first_row);
        }
        let current = chain[chain.len() - 1];
        let previous = chain.len().checked_sub(2).map(|index| chain[index]);
        let current_costs = &costs[current * n..][..n];
        let mut nearest = previous.unwrap_or(current);
        let mut min_cost = previous.map_or(f64::INFINITY, |previous| current_costs[previous]);
        for &row in &active_rows {
            if current_costs[row] < min_cost && row != current && !chain.contains(&row) {
                nearest = row;
                min_cost = current_costs[row];
            }
        }
        if nearest != current && Some(nearest) != previous {
            chain.push(nearest);
            continue;
        }
        active_rows.retain(|&row| row != current);
        chain.retain(|&row| row != current && row != nearest);
        // A row with no finite cost is a complete component.
        if nearest == current {
            continue;
        }

        // The merged node takes the row of `nearest`.
        let get_size = |row: usize| nodes[node_of_row[row]].size as f64;
        for &row in active_rows.iter().filter(|&&row| row != nearest) {
            let (a, b, c) = (get_size(current), get_size(nearest), get_size(row));
            let cost =
                ((a + c) * costs[current * n + row] + (b + c) * costs[nearest * n + row] - c * min_cost) / (a + b + c);
            costs[nearest * n + row] = cost;
            costs[row * n + nearest] = cost;
        }
        let children = [node_of_row[current], node_of_row[nearest]];
        let [left, right] = children.map(|child| &nodes[child]);
        let size = left.size + right.size;
        let cost = min_cost.max(left.cost).max(right.cost);
        node_of_row[nearest] = nodes.len();
        nodes.push(DendrogramNode { size, cost, children: Some(children) });
    }
    nodes
}

/// Returns the label of each leaf, after undoing the costliest merges of two nodes of at least `min_size` until there
/// are `cluster_count` clusters. A smaller node that merged above the cut gets `None`. If too few nodes are large
/// enough, `min_size` is halved.
pub fn cut_dendrogram(nodes: &[DendrogramNode], cluster_count: usize, min_size: usize) -> Vec<Option<u32>> {
    let is_large = |node: usize| nodes[node].size >= min_size;
    let mut is_root = vec![true; nodes.len()];
    for child in nodes.iter().flat_map(|node| node.children).flatten() {
        is_root[child] = false;
    }
    let large_roots = (0..nodes.len()).filter(|&node| is_root[node] && is_large(node));
    let mut roots = sorted_by(large_roots, |&root| -(nodes[root].size as f64));
    roots.truncate(cluster_count);
    let is_splittable = |&node: &usize| nodes[node].children.is_some_and(|children| children.into_iter().all(is_large));
    let splits = sorted_by((0..nodes.len()).rev().filter(is_splittable), |&node| -nodes[node].cost);
    if roots.len() + splits.len() < cluster_count && min_size > 1 {
        return cut_dendrogram(nodes, cluster_count, min_size / 2);
    }

    // A node is mixed if it contains more than one cluster. The clusters are the maximal large nodes that are not.
    let mut is_mixed = vec![false; nodes.len()];
    for &node in splits.iter().take(cluster_count - roots.len()) {
        is_mixed[node] = true;
    }
    for (index, node) in nodes.iter().enumerate() {
        is_mixed[index] |= node.children.is_some_and(|[left, right]| is_mixed[left] || is_mixed[right]);
    }
    // A candidate is a selected root, or a child of a mixed node.
    let mut is_candidate = vec![false; nodes.len()];
    for &root in &roots {
        is_candidate[root] = true;
    }
    let mut labels = vec![None; nodes.len()];
    let mut unused_labels = 0..;
    for (index, node) in nodes.iter().enumerate().rev() {
        if is_candidate[index] && !is_mixed[index] && is_large(index) {
            labels[index] = unused_labels.next();
        }
        for child in node.children.into_iter().flatten() {
            labels[child] = labels[index];
            is_candidate[child] = is_mixed[index];
        }
    }
    let leaf_count = nodes.iter().filter(|node| node.children.is_none()).count();
    labels.truncate(leaf_count);
    labels
}
