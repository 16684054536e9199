//! Scores of a result against known labels.

use crate::Graph;

/// Computes Hubert and Arabie's adjusted Rand index of two labellings: 1 if they agree, and about 0 by chance.
///
/// ```
/// use dirichlet_densifier::report::adjusted_rand_index;
/// assert_eq!(adjusted_rand_index(&[0, 0, 1, 1], &[7, 7, 3, 3]), 1.0);
/// assert!((adjusted_rand_index(&[0, 0, 1, 1], &[0, 0, 1, 2]) - 4.0 / 7.0).abs() < 1e-12);
/// ```
pub fn adjusted_rand_index(first: &[u32], second: &[u32]) -> f64 {
    let count_pairs = |size: usize| size as f64 * (size as f64 - 1.0) / 2.0;
    let count_equal_pairs = |to_key: fn(u64, u64) -> u64| {
        let mut keys: Vec<u64> = first.iter().zip(second).map(|(&x, &y)| to_key(x.into(), y.into())).collect();
        keys.sort_unstable();
        keys.chunk_by(|x, y| x == y).map(|equal_keys| count_pairs(equal_keys.len())).sum::<f64>()
    };
    let pairs_in_first = count_equal_pairs(|x, _| x);
    let pairs_in_second = count_equal_pairs(|_, y| y);
    let pairs_in_both = count_equal_pairs(|x, y| x << 32 | y);
    if pairs_in_both == pairs_in_first && pairs_in_both == pairs_in_second {
        return 1.0;
    }
    let expected_pairs = pairs_in_first * pairs_in_second / count_pairs(first.len().min(second.len()));
    (pairs_in_both - expected_pairs) / ((pairs_in_first + pairs_in_second) / 2.0 - expected_pairs)
}

/// Computes the fraction of the weight between labelled vertices that joins different `labels`.
pub fn compute_crossing_fraction(graph: &Graph, labels: &[impl Copy + Into<Option<u32>>]) -> f64 {
    let get_label = |vertex: u32| labels.get(vertex as usize).and_then(|&label| label.into());
    let mut crossing_weight = 0.0;
    let mut total_weight = 0.0;
    for edge in graph.edges() {
        if let (Some(a), Some(b)) = (get_label(edge.a), get_label(edge.b)) {
            total_weight += edge.weight;
            crossing_weight += if a == b { 0.0 } else { edge.weight };
        }
    }
    crossing_weight / f64::max(total_weight, f64::MIN_POSITIVE)
}
