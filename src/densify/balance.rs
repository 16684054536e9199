//! Balancing: scales both endpoints of each edge until all degrees are 1 (Sinkhorn and Knopp).
//!
//! On a large graph R ≈ 1/dᵢ + 1/dⱼ (von Luxburg, Radl and Hein), which is independent of where i and j lie. With equal
//! degrees that term is the same for every pair, so the rest of R decides which vertices are near.

use crate::Graph;

/// The iteration stops once every degree is this close to 1.
const TOLERANCE: f64 = 0.01;
/// Some graphs, such as a star, cannot be balanced, and are left as they are after this many iterations.
const MAX_ITERATIONS: usize = 20;

/// Returns `graph` with the balanced weights sᵢ·wᵢⱼ·sⱼ, and the scale s of each vertex.
pub(super) fn balance_degrees(graph: Graph) -> (Graph, Vec<f64>) {
    let scales = compute_scales(&graph);
    let balanced = graph.map_weights(|edge| edge.weight * scales[edge.a as usize] * scales[edge.b as usize]);
    (balanced, scales)
}

/// Each iteration takes time linear in the edge count.
fn compute_scales(graph: &Graph) -> Vec<f64> {
    let mut scales = vec![1.0; graph.vertex_count()];
    // W·s.
    let mut sums = graph.degrees();
    for _ in 0..MAX_ITERATIONS {
        let mut max_error: f64 = 0.0;
        for (scale, &sum) in scales.iter_mut().zip(&sums) {
            if sum > 0.0 {
                max_error = max_error.max((*scale * sum - 1.0).abs());
                // The correction's square root, since both endpoints of an edge are updated at once.
                *scale = (scale.sqrt() / sum.sqrt()).min(1e150);
            }
        }
        if max_error < TOLERANCE {
            break;
        }
        sums = graph.multiply_vector(&scales, |_, edge| edge.weight);
    }
    scales
}
