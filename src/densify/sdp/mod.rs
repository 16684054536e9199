//! The semidefinite program of Eq. 10: the heaviest graph whose cuts are at most C times the original's.
//!
//! Maximise Σw′ over 0 ≤ w′ ≤ 1, subject to L_H/Σw′ ⪯ C·L_G/Σw. The paper's C is this one divided by Σw.
//!
//! Section 3.2 adds −K·log det Z to the dual. By Lagrange duality that adds K·log det of the constraint's slack to Σw′.

mod interior;
mod program;
#[cfg(test)]
mod tests;

use interior::{Bracket, MAX_ACCEPTED_GAP, solve_interior_point, sum_normalised_weights};
use program::Program;

use super::DensifierOutput;
use crate::error::format_count;
use crate::graph::{Components, DisjointSets};
use crate::sorting::sort_descending;
use crate::{Error, Graph, Progress, Result};

/// The maximum vertex count. The program has n²/2 unknowns, and a step takes O(n³) time.
pub const MAX_VERTICES: usize = 200;
/// A cut below this fraction of the total weight cannot be resolved in double precision.
const NEGLIGIBLE_CUT_FRACTION: f64 = 1e-6;

/// A feasible graph, with a bound on its distance from the optimum.
#[derive(Debug, Clone)]
struct SdpSolution {
    /// H, with a maximum weight of 1.
    graph: Graph,
    /// The minimum C that H satisfies, to seven digits. It never exceeds the requested bound.
    cut_ratio: f64,
    /// The maximum shortfall of the objective from the optimum, as a fraction of Σw′. A dual solution certifies it.
    gap: f64,
}

/// Rejects a `vertex_count` that is too large for the program.
pub fn check_size(vertex_count: usize) -> Result<()> {
    if vertex_count <= MAX_VERTICES {
        return Ok(());
    }
    Err(Error::Limit(format!(
        "The point count {} exceeds the maximum of {MAX_VERTICES} for the SDP, which has an unknown for every pair of \
         points. Use fewer points or another method.",
        format_count(vertex_count)
    )))
}

/// Solves Eq. 10 with `cut_bound` as the normalised C and `log_det` as K. The output's residual is the duality gap.
pub fn densify_graph(graph: &Graph, cut_bound: f64, log_det: f64, progress: Progress) -> Result<DensifierOutput> {
    let SdpSolution { graph, cut_ratio, gap } = solve_program(graph, cut_bound, log_det, progress)?;
    let note = format!(
        "The SDP's graph is feasible, using C = {cut_ratio:.4} of the {cut_bound} allowed. Its total weight is {:.4}, \
         with a relative duality gap of {gap:.1e}.",
        graph.volume() / 2.0
    );
    Ok(DensifierOutput { graph, seeds: Vec::new(), residual: gap, walk_length: None, notes: vec![note] })
}

/// Solves Eq. 10. The constraint keeps the components of `graph` disconnected.
fn solve_program(graph: &Graph, cut_bound: f64, log_det: f64, progress: Progress) -> Result<SdpSolution> {
    check_size(graph.vertex_count())?;
    if !(cut_bound >= 1.0 && cut_bound.is_finite()) {
        return Err(Error::Parameter(format!("cutBound must be finite and at least 1, not {cut_bound}.")));
    }
    if !(log_det >= 0.0 && log_det.is_finite()) {
        return Err(Error::Parameter(format!("logDet must be finite and at least 0, not {log_det}.")));
    }
    let graph = graph.normalised();
    // At C = 1 both sides of the constraint have the same trace, so they are equal: H is G.
    if cut_bound <= 1.0 + 2.0 * NEGLIGIBLE_CUT_FRACTION || graph.edges().is_empty() {
        return Ok(SdpSolution { graph: graph.into_owned(), cut_ratio: 1.0, gap: 0.0 });
    }
    let original_sum = graph.volume() / 2.0;
    let components = split_at_negligible_cuts(&graph, NEGLIGIBLE_CUT_FRACTION * original_sum / cut_bound);
    let program = Program::new(&graph, &components, cut_bound, log_det);
    let not_converged = |residual| Error::NotConverged { solver: "semidefinite program", residual };
    let bracket = solve_interior_point(&program, progress).ok_or(not_converged(1.0))?;
    if bracket.relative_gap() > MAX_ACCEPTED_GAP {
        return Err(not_converged(bracket.relative_gap()));
    }
    let bracket = clear_tiny_weights(&program, graph.vertex_count(), bracket);

    let new_sum = sum_normalised_weights(&bracket.weights);
    let max_weight = bracket.weights.iter().fold(0.0, |max, weight| weight.max(max));
    let solved_edges = program.pairs.iter().zip(&bracket.weights).map(|(&(a, b), weight)| (a, b, weight / max_weight));
    // An edge in a negligible cut retains its fraction of the total weight, which the constraint allows at any C.
    let cut_edges =
        graph.edges().iter().filter(|edge| components.of[edge.a as usize] != components.of[edge.b as usize]);
    let cut_edges = cut_edges.map(|edge| (edge.a, edge.b, edge.weight * new_sum / original_sum));
    Ok(SdpSolution {
        graph: Graph::new(graph.vertex_count(), solved_edges.chain(cut_edges))?,
        cut_ratio: program.compute_cut_ratio(&bracket.weights),
        gap: bracket.relative_gap(),
    })
}

/// Merges vertices along edges of descending weight, until the edges between the sets weigh at most `max_cut_weight`.
fn split_at_negligible_cuts(graph: &Graph, max_cut_weight: f64) -> Components {
    let mut sorted_edges = graph.edges().to_vec();
    sort_descending(&mut sorted_edges, |edge| edge.weight);
    let mut sets = DisjointSets::new(graph.vertex_count());
    for edge in sorted_edges {
        if sets.union_sets(edge.a, edge.b) {
            let cut_edges = graph.edges().iter().filter(|edge| sets.find_root(edge.a) != sets.find_root(edge.b));
            if cut_edges.map(|edge| edge.weight).sum::<f64>() <= max_cut_weight {
                break;
            }
        }
    }
    sets.into_components()
}

/// Zeroes the tiny weights that an interior point leaves on every pair. It uses the highest threshold at which the
/// graph stays feasible and connected, and the gap at most doubles.
fn clear_tiny_weights(program: &Program, vertex_count: usize, bracket: Bracket) -> Bracket {
    let mut sorted_pairs: Vec<usize> = (0..program.pairs.len()).collect();
    sort_descending(&mut sorted_pairs, |&pair| bracket.weights[pair]);
    let clear_below = |threshold: f64| {
        let mut weights = bracket.weights.clone();
        let mut sets = DisjointSets::new(vertex_count);
        for &pair in &sorted_pairs {
            let (a, b) = program.pairs[pair];
            let is_in_spanning_forest = sets.union_sets(a, b);
            if !is_in_spanning_forest && weights[pair] < threshold {
                weights[pair] = 0.0;
            }
        }
        Bracket::new(program, weights, bracket.upper_bound)
    };
    let max_gap = (2.0 * bracket.relative_gap()).max(1e-8);
    let is_acceptable = |cleared: &Bracket| {
        cleared.relative_gap() <= max_gap && program.compute_slack(&cleared.weights).is_positive_definite()
    };
    let thresholds = std::iter::successors(Some(1e-2), |threshold| Some(threshold / 2.0));
    thresholds.take(30).map(clear_below).find(is_acceptable).unwrap_or(bracket)
}
