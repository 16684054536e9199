//! Outliers: vertices that are far from all others.

use super::geometry::Geometry;
use super::source::GraphSource;
use crate::Graph;

/// The maximum outlier score in an edge list, which a vertex without edges gets.
const MAX_DEGREE_RATIO: f64 = 1e9;

/// Returns the outlier score of each vertex, and whether each is an outlier.
pub fn compute_outlier_scores(source: GraphSource) -> (Vec<f64>, Vec<bool>) {
    match source {
        GraphSource::Points(geometry) => {
            let is_outlier =
                |(vertex, &mass): (usize, &f64)| geometry.is_isolated(vertex) && !Geometry::exceeds_outlier_mass(mass);
            (geometry.outlier_scores.clone(), geometry.masses.iter().enumerate().map(is_outlier).collect())
        }
        GraphSource::Edges(original) => {
            let is_outlier = original.edge_counts().iter().map(|&edge_count| edge_count == 0).collect();
            (compute_degree_ratios(original), is_outlier)
        }
    }
}

/// Computes, for each vertex, the square root of the weighted mean degree of its neighbours over its degree.
fn compute_degree_ratios(graph: &Graph) -> Vec<f64> {
    let degrees = graph.degrees();
    let compute_ratio = |vertex: usize| {
        let (targets, weights) = graph.neighbours(vertex);
        let terms =
            targets.iter().zip(weights).map(|(&target, weight)| weight / degrees[vertex] * degrees[target as usize]);
        let mean_neighbour_degree: f64 = terms.sum();
        // Without edges the ratio is NaN, which `min` replaces.
        (mean_neighbour_degree / degrees[vertex]).sqrt().min(MAX_DEGREE_RATIO)
    };
    (0..degrees.len()).map(compute_ratio).collect()
}
