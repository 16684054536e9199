//! Assembles H from the weights that edginess gives the oracle edges, plus a fraction of the original edges.

use super::Oracle;
use crate::linalg::dispatch_simd;
use crate::linalg::vectors::{fast_max, scale_vector, sum};
use crate::parameters::{Edginess, Selection};
use crate::{Edge, Graph, Parameters, parallel};

/// Under local selection H includes this fraction of W, with W's weights divided by √(dᵢ·dⱼ). No edge is then lost, and
/// finite commute times stay finite.
const ORIGINAL_FRACTION: f64 = 0.3;

/// Converts `edginess` to the weight that each edge of `oracle` adds to H. Under local selection the weights are scaled
/// to a mean degree of 1.
pub(super) fn infer_weights(oracle: &Oracle, edginess: Vec<f64>, parameters: &Parameters) -> Vec<f64> {
    let edges = oracle.graph.edges();
    let mut weights = edginess;
    if parameters.edginess == Edginess::Harmonic {
        parallel::for_each_block(&mut weights, parallel::CHEAP_BLOCK_SIZE, |offset, block| {
            dispatch_simd!(_, {
                for (weight, edge) in block.iter_mut().zip(&edges[offset..]) {
                    *weight = edge.weight.sqrt() * weight.sqrt();
                }
            });
        });
    }
    if parameters.selection == Selection::Local {
        let mean_degree = 2.0 * sum(&weights) / oracle.graph.vertex_count() as f64;
        scale_vector(&mut weights, 1.0 / mean_degree);
    }
    weights
}

/// Returns the edges of `original` with the weights that they add to H. Global selection retains none.
pub(super) fn compute_retained_edges(original: &Graph, selection: Selection) -> Vec<Edge> {
    if selection == Selection::Global {
        return Vec::new();
    }
    let inverse_sqrt_degrees: Vec<f64> = original.degrees().iter().map(|degree| 1.0 / degree.sqrt()).collect();
    let scale_edge = |edge: &Edge| {
        let (a, b) = edge.ends();
        let normalised_weight = edge.weight * inverse_sqrt_degrees[a] * inverse_sqrt_degrees[b];
        Edge { weight: fast_max(ORIGINAL_FRACTION * normalised_weight, f64::MIN_POSITIVE), ..*edge }
    };
    original.edges().iter().map(scale_edge).collect()
}

/// Gives the edges of `oracle_graph` the new `weights`, and adds `retained_edges`, which must be sorted.
///
/// The merge is in place, since `oracle_graph` is the largest allocation of a run.
pub(super) fn assemble_graph(oracle_graph: Graph, mut weights: Vec<f64>, retained_edges: Vec<Edge>) -> Graph {
    let vertex_count = oracle_graph.vertex_count();
    // The retained edges that are not in the oracle, each with the index before which it belongs.
    let mut insertions = Vec::new();
    for retained in retained_edges {
        let range = oracle_graph.upper_edge_range(retained.a as usize);
        match oracle_graph.edges()[range.clone()].binary_search_by_key(&retained.b, |edge| edge.b) {
            Ok(offset) => weights[range.start + offset] += retained.weight,
            Err(offset) => insertions.push((range.start + offset, retained)),
        }
    }
    let mut edges = oracle_graph.into_edges();
    for (edge, weight) in edges.iter_mut().zip(weights) {
        edge.weight = weight;
    }

    // Inserting from the back moves each edge once.
    let mut unmoved_count = edges.len();
    edges.resize(unmoved_count + insertions.len(), Edge::default());
    for (shift, &(index, edge)) in insertions.iter().enumerate().rev() {
        edges.copy_within(index..unmoved_count, index + shift + 1);
        edges[index + shift] = edge;
        unmoved_count = index;
    }
    edges.retain(|edge| edge.weight > 0.0);
    edges.shrink_to_fit();
    Graph::from_sorted(vertex_count, edges)
}
