//! The drawing position of each vertex.

#[cfg(feature = "web")]
mod commute;
mod embedding;
mod forces;
mod levels;
mod representatives;
#[cfg(test)]
mod tests;

use crate::data::Dataset;
use crate::random::Random;
use crate::sorting::find_min_max;
use crate::{Outcome, Progress, Result, Stage};
#[cfg(feature = "web")]
pub use commute::compute_commute_layouts;
use embedding::embed_graph;
use representatives::Representatives;

/// Returns the dataset's position columns, or its features if there are exactly two.
fn get_explicit_positions(dataset: &Dataset) -> Option<Vec<[f64; 2]>> {
    if let Some(positions) = &dataset.positions {
        return Some(positions.clone());
    }
    let points = dataset.points().filter(|points| points.dims() == 2)?;
    Some(points.values().as_chunks().0.to_vec())
}

/// Computes a position for each row: the dataset's explicit one, or else an embedding of the graph before densifying.
///
/// Duplicate rows share a position. The result is independent of the clusters, the labels and the platform.
pub fn compute_layout(dataset: &Dataset, outcome: &Outcome, progress: Progress) -> Result<Vec<[f64; 2]>> {
    if let Some(positions) = get_explicit_positions(dataset) {
        return Ok(positions);
    }
    let representatives = Representatives::new(outcome);
    let positions = match dataset.points().filter(|points| points.dims() == 1) {
        Some(points) => {
            let values: Vec<f64> = representatives.rows.iter().map(|&row| points.values()[row]).collect();
            build_strip_plot(&values)
        }
        None => {
            progress.report(Stage::Layout, 0.0);
            embed_graph(&representatives.contract_graph(&outcome.original)?, progress)?
        }
    };
    Ok(representatives.expand_to_rows(&positions))
}

/// Plots `values` along the x axis, with a vertical jitter that makes their density visible.
fn build_strip_plot(values: &[f64]) -> Vec<[f64; 2]> {
    let (min, max) = find_min_max(values.iter().copied());
    let mut random = Random::new(0);
    values.iter().map(|&x| [x, (max / 8.0 - min / 8.0) * random.next_uniform()]).collect()
}
