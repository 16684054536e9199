//! Runs of consecutive splits of a hierarchy, with strictly decreasing odds of being real.

/// The splits that lead from the previous run's cluster count to `cluster_count`.
#[derive(Debug, Clone, Copy)]
pub struct SplitRun {
    pub cluster_count: usize,
    /// The logarithm of the odds that these splits are real.
    pub log_odds: f64,
}

/// Pools `splits` into runs of decreasing mean, by isotonic regression (pool adjacent violators).
///
/// `splits` are `(sum, weight)` pairs from coarse to fine. The first divides one of `part_count` clusters.
/// `to_log_odds` maps a run's mean, sum / weight, to log odds.
pub fn pool_splits(
    splits: impl Iterator<Item = (f64, f64)>,
    part_count: usize,
    to_log_odds: impl Fn(f64) -> f64,
) -> Vec<SplitRun> {
    // The cluster count, the sum and the weight of each run.
    let mut runs: Vec<(usize, f64, f64)> = Vec::new();
    for ((mut sum, mut weight), cluster_count) in splits.zip(part_count + 1..) {
        while let Some((_, run_sum, run_weight)) =
            runs.pop_if(|&mut (_, run_sum, run_weight)| run_sum / run_weight <= sum / weight)
        {
            sum += run_sum;
            weight += run_weight;
        }
        runs.push((cluster_count, sum, weight));
    }
    let to_run = |(cluster_count, sum, weight)| SplitRun { cluster_count, log_odds: to_log_odds(sum / weight) };
    runs.into_iter().map(to_run).collect()
}
