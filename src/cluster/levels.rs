//! Selects the cluster count, and the other counts that are stable.
//!
//! Each split of the hierarchy has odds of being real, which give each level a probability of being the true one. The
//! suggested level has the best expected agreement with the true one; a hard threshold would make the count unstable.
//! The alternatives are the levels that persist over the widest range of log odds.

use super::geometry::MAX_NEIGHBOUR_COUNT;
use super::hierarchy::MergeHierarchy;
use super::links::Group;
use super::source::GraphSource;
use super::split_runs::SplitRun;
use crate::sorting::sorted_by;

/// A run pools several splits, so its odds are this power of theirs. Fitted on the benchmark.
const ODDS_EXPONENT: f64 = 2.0;
/// The agreement of two levels is this power of their adjusted Rand index, so only similar levels support each other.
/// Powers from 2 to 8 score alike on the benchmark.
const AGREEMENT_EXPONENT: i32 = 4;
/// In two dimensions a level's score is multiplied by this power of its persistence. In many dimensions the gaps
/// between levels are mostly random, and the power tends to 0. Generated moons lose up to 0.06 of ARI without it.
const PERSISTENCE_EXPONENT: f64 = 0.35;
/// The maximum number of levels that are selected.
pub const MAX_LEVELS: usize = 4;
/// A level with lower log odds is not offered. In an edge list they are a ratio of saving to cost of 0.85, and the best
/// splits that are found in random graphs reach 0.8.
pub const MIN_LOG_ODDS: f64 = -0.57;
/// An alternative level must have a lower adjusted Rand index than this with every level that is already selected.
/// It has no effect on the suggested count, and no benchmark measures it.
const MAX_ALTERNATIVE_RAND_INDEX: f64 = 0.85;

/// What a strategy decides. The rest of a clustering follows from it.
pub struct Labelling {
    pub labels: Vec<u32>,
    pub levels: Levels,
    pub is_mixture: bool,
}

/// The cluster counts that the data suggests.
#[derive(Debug, Clone)]
pub struct Levels {
    /// The count to use if none is requested.
    pub suggested_count: usize,
    /// The counts of the other stable levels.
    pub alternatives: Vec<usize>,
    /// False if noise without clusters would give similar splits.
    pub is_clear: bool,
}

impl Levels {
    /// Adds the level of `group_count` tight groups, such as copies of one row. It is suggested, unless the groups form
    /// clear clusters that are large enough to show on a neighbour graph.
    pub fn add_fine_level(&mut self, group_count: usize) {
        if self.is_clear && group_count > MAX_NEIGHBOUR_COUNT * self.suggested_count {
            self.alternatives.push(group_count);
        } else {
            self.alternatives.extend(self.is_clear.then_some(self.suggested_count));
            self.suggested_count = group_count;
            self.is_clear = true;
        }
    }
}

struct RatedLevel {
    cluster_count: usize,
    log_odds: f64,
    /// The probability that this level's splits are real and the next level's are not, times Jeffreys' prior of one
    /// over the count. Without that, the many fine levels would outvote the few coarse ones.
    probability: f64,
    /// The decrease in log odds from this level to the next.
    persistence: f64,
}

/// Rates the level after each of `runs` in the `hierarchy` of `supernodes`. Returns the best, followed by its
/// alternatives, or nothing if there are no splits.
pub fn select_levels(
    runs: &[SplitRun],
    supernodes: &[Group],
    hierarchy: &MergeHierarchy,
    source: GraphSource,
) -> Vec<SplitRun> {
    // If there is a single run, all splits have the odds of the first.
    if runs.len() == 1 {
        return runs.to_vec();
    }
    let levels: Vec<RatedLevel> =
        runs.array_windows().map(|[run, next_run]| rate_level(run, next_run, hierarchy.part_count)).collect();
    let sizes = supernodes.iter().map(|group| group.size).collect();
    let pair_fractions = hierarchy.sum_over_levels(sizes, |fraction| fraction * fraction);
    let compute_rand_index = |a: &RatedLevel, b: &RatedLevel| {
        compute_nested_rand_index(pair_fractions[a.cluster_count - 1], pair_fractions[b.cluster_count - 1])
    };
    let compute_score = |level: &RatedLevel| {
        let agreements =
            levels.iter().map(|other| other.probability * compute_rand_index(level, other).powi(AGREEMENT_EXPONENT));
        agreements.sum::<f64>() * libm::pow(level.persistence, PERSISTENCE_EXPONENT * (1.0 - source.evenness_weight()))
    };

    let mut selected = sorted_by(&levels, |level| -compute_score(level));
    selected.truncate(1);
    let alternatives = levels.iter().filter(|level| level.log_odds > MIN_LOG_ODDS);
    for level in sorted_by(alternatives, |level| -level.persistence) {
        if selected.len() < MAX_LEVELS
            && selected.iter().all(|other| compute_rand_index(level, other) < MAX_ALTERNATIVE_RAND_INDEX)
        {
            selected.push(level);
        }
    }

    selected.iter().map(|level| SplitRun { cluster_count: level.cluster_count, log_odds: level.log_odds }).collect()
}

fn rate_level(run: &SplitRun, next_run: &SplitRun, part_count: usize) -> RatedLevel {
    let to_probability = |log_odds: f64| 1.0 / (1.0 + libm::exp(-ODDS_EXPONENT * log_odds));
    RatedLevel {
        cluster_count: run.cluster_count,
        log_odds: run.log_odds,
        probability: (to_probability(run.log_odds) - to_probability(next_run.log_odds))
            / (run.cluster_count + 1 - part_count) as f64,
        persistence: run.log_odds - next_run.log_odds,
    }
}

/// Computes the adjusted Rand index of two nested partitions, from the fraction of pairs that each puts in one cluster.
fn compute_nested_rand_index(first_fraction: f64, second_fraction: f64) -> f64 {
    let expected = first_fraction * second_fraction;
    (first_fraction.min(second_fraction) - expected) / ((first_fraction + second_fraction) / 2.0 - expected)
}
