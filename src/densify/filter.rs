//! The structural filter, which fades the edges between clusters (Sections 2.3 and 4.1 of the paper).

use super::sketch::WalkSketch;
use crate::linalg::dispatch_simd;
use crate::linalg::vectors::fast_max;
use crate::{Graph, parallel};

/// Computes the factor exp(`strength`·(c − 1)) on a pair with the diffusion cosine c = `cosine`.
#[inline(always)]
pub(super) fn compute_fade_factor(cosine: f32, strength: f32) -> f32 {
    libm::expf(strength * (cosine - 1.0))
}

/// Multiplies each edge of `graph` by its [factor](compute_fade_factor). No edge is removed.
pub(super) fn filter_edges(graph: Graph, sketch: &WalkSketch, strength: f32) -> Graph {
    let vertex_count = graph.vertex_count();
    let mut edges = graph.into_edges();
    parallel::for_each_block(&mut edges, parallel::CHEAP_BLOCK_SIZE, |_, edges| {
        dispatch_simd!(simd, {
            for edge in edges.iter_mut() {
                let (a, b) = edge.ends();
                let factor = compute_fade_factor(sketch.compare_long_walks(simd, a, b).to_cosine(), strength);
                edge.weight = fast_max(edge.weight * f64::from(factor), f64::MIN_POSITIVE);
            }
        });
    });
    Graph::from_sorted(vertex_count, edges)
}
