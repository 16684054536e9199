//! Adds edges one at a time, each of which lowers the spectral gap λ₂ (Eq. 13, after Eldan, Rácz and Schramm).
//!
//! λ₂ is the minimum Rayleigh quotient, so an edge lowers it if it lowers the quotient of the current Fiedler vector.

mod growing_graph;
#[cfg(test)]
mod tests;

use growing_graph::GrowingGraph;

use super::DensifierOutput;
use crate::distance::subgraphs::{ComponentSubgraph, split_components};
use crate::error::format_count;
use crate::{Edge, Error, Graph, Progress, Result, Stage};

/// The maximum vertex count of one component, in which every pair is tested several times.
const MAX_VERTICES: usize = 5_000;
/// The maximum of the added edge count times the final edge count, since each addition updates the Fiedler vector.
const MAX_WORK: f64 = 2e9;

/// Adds at most `edge_budget` times the edge count of `graph`. Each component has its own λ₂, and a budget in
/// proportion to its own edge count.
pub fn densify_graph(graph: &Graph, edge_budget: f64, progress: Progress) -> Result<DensifierOutput> {
    let (additions, residual) = find_additions(graph, edge_budget, progress)?;
    let max_additions = (edge_budget * graph.edges().len() as f64) as usize;
    let note =
        format!("Eldan's method added {} edges of the {max_additions} allowed, each lowering λ₂.", additions.len());
    let edges = graph.edges().iter().chain(&additions).map(|edge| (edge.a, edge.b, edge.weight));
    let graph = Graph::new(graph.vertex_count(), edges)?;
    Ok(DensifierOutput { graph, seeds: Vec::new(), residual, walk_length: None, notes: vec![note] })
}

/// Returns the new edges in their order of addition, and the eigensolver's maximum residual.
fn find_additions(graph: &Graph, edge_budget: f64, progress: Progress) -> Result<(Vec<Edge>, f64)> {
    let (components, _) = split_components(graph);
    let max_vertex_count = components.iter().map(|component| component.members.len()).max().unwrap_or(0);
    if max_vertex_count > MAX_VERTICES {
        return Err(Error::Limit(format!(
            "The largest component's point count {} exceeds the maximum of {} for Eldan's method, which tests every \
             pair.",
            format_count(max_vertex_count),
            format_count(MAX_VERTICES)
        )));
    }
    let count_additions = |component: &ComponentSubgraph| {
        let vertex_count = component.members.len();
        let edge_count = component.graph.edges().len();
        let free_pair_count = vertex_count.saturating_mul(vertex_count - 1) / 2 - edge_count;
        ((edge_budget * edge_count as f64) as usize).min(free_pair_count)
    };
    let estimate_work = |component: &ComponentSubgraph| {
        let addition_count = count_additions(component) as f64;
        addition_count * (addition_count + component.graph.edges().len() as f64)
    };
    let total_additions: usize = components.iter().map(count_additions).sum();
    let work: f64 = components.iter().map(estimate_work).sum();
    if work > MAX_WORK {
        return Err(Error::Limit(format!(
            "Eldan's method cannot add {} edges to {}: new edges × all edges is {work:.1e}, which exceeds the maximum \
             of {MAX_WORK:e}. Lower the edge budget.",
            format_count(total_additions),
            format_count(graph.edges().len())
        )));
    }

    let mut additions = Vec::new();
    let mut max_residual = 0.0;
    for component in components.iter().filter(|component| count_additions(component) > 0) {
        let mut growing = GrowingGraph::new(&component.graph.normalised());
        growing.add_edges(count_additions(component), |added_count| {
            progress.report(Stage::Densifying, (additions.len() + added_count) as f64 / total_additions as f64);
        })?;
        max_residual = growing.max_residual.max(max_residual);
        let weight_unit = component.graph.max_weight();
        for edge in &growing.edges[component.graph.edges().len()..] {
            let (a, b) = edge.ends();
            additions.push(Edge {
                a: component.members[a],
                b: component.members[b],
                weight: edge.weight * weight_unit,
            });
        }
    }
    Ok((additions, max_residual))
}
