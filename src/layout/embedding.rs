//! A neighbour embedding of a graph, in the manner of UMAP.
//!
//! The graph is coarsened to a dozen supernodes, those are laid out, and each finer level is initialised from the
//! coarser one. That keeps clusters contiguous and leaves little work at full size. Time is linear in the edge count.

use super::forces;
use super::levels::LayoutLevel;
use crate::random::Random;
use crate::{Graph, Progress, Result, Stage};

pub fn embed_graph(graph: &Graph, progress: Progress) -> Result<Vec<[f64; 2]>> {
    let mut random = Random::new(0);
    let levels = LayoutLevel::build_hierarchy(graph, &mut random)?;
    let mut positions = vec![[0.0; 2]; levels[levels.len() - 1].masses.len()];
    let total_cost: f64 = levels.iter().map(forces::estimate_cost).sum();
    let mut completed_cost = 0.0;
    for level in levels.iter().rev() {
        if !level.supernodes.is_empty() {
            positions = level.supernodes.iter().map(|&supernode| positions[supernode as usize]).collect();
        }
        let cost = forces::estimate_cost(level);
        let report = |fraction: f64| progress.report(Stage::Layout, (completed_cost + fraction * cost) / total_cost);
        forces::relax_positions(level, &mut positions, &mut random, &report);
        completed_cost += cost;
    }
    Ok(align_principal_axis(&positions))
}

/// Centres `positions`, and rotates their first principal axis onto the x axis.
fn align_principal_axis(positions: &[[f32; 2]]) -> Vec<[f64; 2]> {
    let sum_axis = |axis: usize| positions.iter().map(|position| f64::from(position[axis])).sum::<f64>();
    let centre = [0, 1].map(|axis| sum_axis(axis) / positions.len() as f64);
    let centred = positions.iter().map(|&[x, y]| [f64::from(x) - centre[0], f64::from(y) - centre[1]]);
    // The axis has the angle θ with tan 2θ = 2 Σxy / (Σx² − Σy²).
    let mut covariance = 0.0;
    let mut variance_difference = 0.0;
    for [x, y] in centred.clone() {
        covariance += x * y;
        variance_difference = variance_difference + x * x - y * y;
    }
    let (sin, cos) = libm::sincos(libm::atan2(2.0 * covariance, variance_difference) / 2.0);
    centred.map(|[x, y]| [x * cos + y * sin, y * cos - x * sin]).collect()
}
