//! Summary statistics of a run, before and after densifying.

use serde::Serialize;

use crate::cluster::scores::{adjusted_rand_index, compute_crossing_fraction};
use crate::data::{Dataset, Labels};
use crate::densify::Kind;
use crate::{Graph, Outcome, Progress, Result, parallel};

/// A score, rounded to hundredths as it is displayed, must change by more than this many to count as a gain or a loss.
const MAX_NEGLIGIBLE_CHANGE: f64 = 1.0;

/// The statistics of one graph.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Figures {
    /// The number of edges.
    pub edges: usize,
    /// The fraction of all pairs that are edges.
    pub density: f64,
    /// The number of connected components.
    pub components: usize,
    /// The number of vertices without an edge.
    pub isolated: usize,
    /// The clustering ARI, if there are labels.
    pub ari: Option<f64>,
    /// The fraction of the edge weight that joins different classes, if there are labels.
    pub crossing: Option<f64>,
}

/// The number of pairs of each kind.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct KindCounts {
    /// Edges whose weights were fixed as boundary values.
    pub seed: usize,
    /// New edges that are not seeds.
    pub inferred: usize,
    /// Original edges that are retained and are not seeds.
    pub kept: usize,
    /// Original edges that were removed.
    pub dropped: usize,
}

/// The effect of densifying on a score.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Effect {
    /// The score increased by more than 0.01.
    Helped,
    /// The score decreased by more than 0.01.
    Hurt,
    /// The score, or without labels the clustering, changed by at most 0.01.
    Same,
    /// The clusters changed, and there are no labels to score them against.
    Unknown,
}

/// The summary of a run.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Summary {
    /// The number of points or vertices.
    pub points: usize,
    /// The number of clusters.
    pub clusters: usize,
    /// The size of each cluster, the largest first.
    pub cluster_sizes: Vec<usize>,
    /// The cluster counts of the other stable levels, coarse to fine.
    pub alternatives: Vec<usize>,
    /// False if the data shows no clear clusters.
    pub is_clear: bool,
    /// The number of outliers.
    pub outliers: usize,
    /// The statistics of the graph before densifying.
    pub before: Figures,
    /// The statistics of the densified graph.
    pub after: Figures,
    /// The number of edges of each kind.
    pub kinds: KindCounts,
    /// The effect of densifying on the clustering ARI.
    pub effect: Effect,
    /// The effect, as a sentence.
    pub verdict: String,
    /// The relative residual of the densifier's solver.
    pub residual: f64,
    /// The step count of the long walks, if the method took any.
    pub walk_length: Option<u32>,
    /// A hash of the edges, their kinds and the clusters.
    pub fingerprint: String,
    /// The automatic adjustments made while reading and running, one sentence each.
    pub notes: Vec<String>,
}

impl Summary {
    /// Summarises `outcome`. As a baseline, it also clusters the original graph with the same cluster count.
    pub fn new(dataset: &Dataset, outcome: &Outcome, progress: Progress) -> Result<Self> {
        dataset.check_vertex_count(outcome.clustering.of.len())?;
        let labels = dataset.labels.as_ref();
        let clustering = &outcome.clustering;
        let (baseline, (after, kinds, fingerprint)) = parallel::join(
            || outcome.clustering_before(progress),
            || {
                let after = Figures::new(&outcome.densified.graph, &clustering.of, labels);
                (after, KindCounts::new(outcome), outcome.fingerprint())
            },
        );
        let baseline = baseline?;
        let before = Figures::new(&outcome.original, &baseline.of, labels);
        let (effect, verdict) = match before.ari.zip(after.ari) {
            Some((before, after)) => describe_score_change(before, after),
            None => describe_agreement(adjusted_rand_index(&baseline.of, &clustering.of)),
        };
        Ok(Self {
            points: clustering.of.len(),
            clusters: clustering.count,
            cluster_sizes: clustering.sizes(),
            alternatives: clustering.alternatives.clone(),
            is_clear: clustering.is_clear,
            outliers: clustering.is_outlier.iter().filter(|&&is_outlier| is_outlier).count(),
            before,
            after,
            kinds,
            effect,
            verdict,
            residual: outcome.densified.residual,
            walk_length: outcome.densified.walk_length,
            fingerprint,
            notes: [&dataset.notes[..], &outcome.notes].concat(),
        })
    }
}

impl KindCounts {
    fn new(outcome: &Outcome) -> Self {
        let mut counts = [0; 4];
        for change in outcome.changes() {
            counts[change.kind as usize] += 1;
        }
        let [seed, inferred, kept, dropped] =
            [Kind::Seed, Kind::Inferred, Kind::Kept, Kind::Dropped].map(|kind| counts[kind as usize]);
        Self { seed, inferred, kept, dropped }
    }
}

impl Figures {
    fn new(graph: &Graph, clusters: &[u32], labels: Option<&Labels>) -> Self {
        let component_sizes = graph.components().sizes;
        let compute_ari = |labels: &Labels| {
            let (classes, assignments) = labels.pair_known_with_clusters(clusters);
            adjusted_rand_index(&classes, &assignments)
        };
        Self {
            edges: graph.edges().len(),
            density: graph.density(),
            components: component_sizes.len(),
            isolated: component_sizes.iter().filter(|&&size| size == 1).count(),
            ari: labels.map(compute_ari),
            crossing: labels.map(|labels| compute_crossing_fraction(graph, &labels.of)),
        }
    }
}

impl Effect {
    /// Classifies the change from `before` to `after`, two scores from 0 to 1 where higher is better.
    pub(crate) fn from_scores(before: f64, after: f64) -> Self {
        match (100.0 * after).round() - (100.0 * before).round() {
            change if change > MAX_NEGLIGIBLE_CHANGE => Self::Helped,
            change if change < -MAX_NEGLIGIBLE_CHANGE => Self::Hurt,
            _ => Self::Same,
        }
    }
}

/// Returns the effect and verdict for unlabelled data. `agreement` is the ARI between the clusterings before and after.
fn describe_agreement(agreement: f64) -> (Effect, String) {
    if Effect::from_scores(agreement, 1.0) == Effect::Same {
        return (Effect::Same, "Densifying left the clusters as they were.".into());
    }
    let verdict = format!(
        "Densifying changed the clusters (they agree to ARI {agreement:.2}); only labels could say if it helped."
    );
    (Effect::Unknown, verdict)
}

/// Returns the effect and verdict for labelled data, from the clustering ARI `before` and `after`.
fn describe_score_change(before: f64, after: f64) -> (Effect, String) {
    let effect = Effect::from_scores(before, after);
    let verdict = match effect {
        Effect::Helped => format!("Densifying helped: clustering ARI rose from {before:.2} to {after:.2}."),
        Effect::Hurt => format!("Densifying hurt: clustering ARI fell from {before:.2} to {after:.2}."),
        _ => format!("Densifying made no real difference: clustering ARI is {after:.2}."),
    };
    (effect, verdict)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_change_of_one_hundredth_is_neither_a_gain_nor_a_loss() {
        let effects = [0.984, 0.986, 0.956, 0.954].map(|after| Effect::from_scores(0.97, after));
        assert_eq!(effects, [Effect::Same, Effect::Helped, Effect::Same, Effect::Hurt]);
    }
}
