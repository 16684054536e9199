//! Scores nearest neighbours against known classes. This is the paper's score, and not a clustering score.

use serde::Serialize;

use crate::cluster::scores::adjusted_rand_index;
use crate::data::{Dataset, Labels};
use crate::distance::{Distance, Nearest, Network};
use crate::error::format_count;
use crate::graph::neighbours::find_neighbours;
use crate::graph::scaling::Scaling;
use crate::parameters::Search;
use crate::{Error, Graph, Input, Outcome, Progress, Result, Stage};

/// Two scores of a list of nearest neighbours, as fractions of 1.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct NeighbourScores {
    /// The adjusted Rand index when each vertex is assigned the class of its nearest neighbour. Vertices without
    /// neighbours share one class.
    pub ari: f64,
    /// The fraction of each vertex's neighbours that have its class. A missing neighbour counts as incorrect.
    pub precision: f64,
}

impl NeighbourScores {
    /// Scores lists of up to `k` neighbours against `labels`. Unlabelled vertices are skipped.
    pub(crate) fn new(nearest: &Nearest, k: usize, labels: &[impl Copy + Into<Option<u32>>]) -> Result<Self> {
        let has_unknown_neighbour = nearest.iter().flatten().any(|&(neighbour, _)| neighbour as usize >= labels.len());
        if nearest.len() != labels.len() || has_unknown_neighbour {
            return Err(Error::Data(format!(
                "The label count {} does not match the vertex count {}.",
                format_count(labels.len()),
                format_count(nearest.len())
            )));
        }
        let labels: Vec<Option<u32>> = labels.iter().map(|&label| label.into()).collect();
        // The prediction for a vertex without neighbours.
        let isolated_class = labels.iter().flatten().max().map_or(0, |max_class| max_class.saturating_add(1));
        let mut true_classes = Vec::new();
        let mut predicted_classes = Vec::new();
        let mut correct_count = 0;
        let mut scored_count = 0;
        for (neighbours, label) in nearest.iter().zip(&labels) {
            let Some(true_class) = *label else { continue };
            let neighbour_labels = neighbours.iter().take(k).map(|&(neighbour, _)| labels[neighbour as usize]);
            let unlabelled_count = neighbour_labels.clone().filter(Option::is_none).count();
            correct_count += neighbour_labels.clone().filter(|&label| label == Some(true_class)).count();
            scored_count += k.min(labels.len() - 1).saturating_sub(unlabelled_count);
            let prediction =
                if neighbours.is_empty() { Some(isolated_class) } else { neighbour_labels.flatten().next() };
            if let Some(predicted_class) = prediction {
                true_classes.push(true_class);
                predicted_classes.push(predicted_class);
            }
        }
        Ok(Self {
            ari: adjusted_rand_index(&true_classes, &predicted_classes),
            precision: correct_count as f64 / scored_count.max(1) as f64,
        })
    }
}

/// Computes the paper's score: the ARI when each vertex is assigned the class of its nearest neighbour under R₁.
#[cfg(any(feature = "cli", feature = "web"))]
pub fn compute_nearest_neighbour_ari(graph: &Graph, labels: &[impl Copy + Into<Option<u32>>]) -> Result<f64> {
    let nearest = Network::new(graph).nearest(Distance::R1, 1)?;
    Ok(NeighbourScores::new(&nearest, 1, labels)?.ari)
}

/// The k of precision at k.
const PRECISION_K: usize = 10;

/// Nearest-neighbour ARI and precision at 10 after densifying, with two baselines.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct NeighbourComparison {
    /// By Euclidean distance on the scaled columns. `None` if the input is a graph.
    pub euclidean: Option<NeighbourScores>,
    /// On the graph before densifying.
    pub before: NeighbourScores,
    /// On the densified graph.
    pub after: NeighbourScores,
}

impl NeighbourComparison {
    /// Scores a run's two graphs under `distance`. The paper's is [`Distance::R1`]. Fails on data without labels.
    pub fn new(dataset: &Dataset, outcome: &Outcome, distance: Distance, progress: Progress) -> Result<Self> {
        dataset.check_vertex_count(outcome.clustering.of.len())?;
        let Some(Labels { of: labels, .. }) = &dataset.labels else {
            return Err(Error::Data("Nearest neighbours can only be scored on data with labels.".into()));
        };
        let score_graph = |graph: &Graph, completed_fraction: f64| {
            progress.report(Stage::Distances, completed_fraction);
            let nearest = Network::new(graph).nearest(distance, PRECISION_K)?;
            NeighbourScores::new(&nearest, PRECISION_K, labels)
        };
        let after = score_graph(&outcome.densified.graph, 0.0)?;
        let before = score_graph(&outcome.original, 0.6)?;
        let Input::Points(points) = &dataset.input else { return Ok(Self { euclidean: None, before, after }) };
        let k = PRECISION_K.min(points.len() - 1);
        let (_, scaled_points) = Scaling::fit(points, outcome.parameters.scale)?;
        let neighbours = find_neighbours(&scaled_points, k, Search::Exact, Progress::NONE)?;
        let entries: Vec<_> = neighbours.indices.into_iter().zip(neighbours.squared).collect();
        let nearest: Nearest = entries.chunks(k).map(Vec::from).collect();
        let euclidean = NeighbourScores::new(&nearest, PRECISION_K, labels)?;
        Ok(Self { euclidean: Some(euclidean), before, after })
    }
}
