//! Eq. 16 for all pairs. Its two maxima are the two strongest two-hop paths, so one pass over those paths finds them.

use std::ops::Range;

use crate::linalg::SparseAccumulator;
use crate::linalg::vectors::{fast_max, fast_min};
use crate::{Edge, Graph, parallel};

/// Scores every pair that has at least two two-hop paths, in the order of [`Graph::edges`]. It takes O(n·k²) time.
pub(super) fn score_pairs(graph: &Graph) -> Vec<Edge> {
    let graph = graph.normalised();
    let vertex_count = graph.vertex_count();
    // The fingerprints of saved experiments depend on this order of summation, since the last bit can decide a tie.
    let degrees: Vec<f64> = (0..vertex_count).map(|vertex| graph.neighbours(vertex).1.iter().rev().sum()).collect();
    // Each block allocates scratch space for all vertices, so there are only a few.
    let block_size = (vertex_count / 8).max(1024);
    parallel::map_blocks(vertex_count, block_size, |sources| score_pairs_from(&graph, &degrees, sources)).concat()
}

/// Scores the pairs whose lower endpoint is in `sources`.
fn score_pairs_from(graph: &Graph, degrees: &[f64], sources: Range<usize>) -> Vec<Edge> {
    let mut best_paths = SparseAccumulator::new(degrees.len());
    let mut pairs = Vec::new();
    for source in sources {
        find_best_paths(graph, source, &mut best_paths);
        best_paths.sort_indices();
        let source_degree = degrees[source];
        for (target, [best, second_best]) in best_paths.drain() {
            if second_best > 0.0 {
                let target_degree = degrees[target as usize];
                let weight = (best / source_degree / target_degree) * (second_best / source_degree / target_degree);
                pairs.push(Edge { a: source as u32, b: target, weight: fast_max(weight, f64::MIN_POSITIVE) });
            }
        }
    }
    pairs
}

/// Records in `best_paths` the two largest weight products of the two-hop paths from `source` to each higher vertex.
#[inline(never)]
fn find_best_paths(graph: &Graph, source: usize, best_paths: &mut SparseAccumulator<[f64; 2]>) {
    let (vias, first_legs) = graph.neighbours(source);
    for (&via, first_leg) in vias.iter().zip(first_legs) {
        let (targets, second_legs) = graph.neighbours(via as usize);
        let higher_arcs = targets.iter().zip(second_legs).rev().take_while(|&(&target, _)| target as usize > source);
        let paths = higher_arcs.map(|(&target, second_leg)| (target, first_leg * second_leg));
        best_paths.update_all(paths.filter(|&(_, product)| product > 0.0), |[best, second_best], product| {
            *second_best = fast_max(*second_best, fast_min(*best, product));
            *best = fast_max(*best, product);
        });
    }
}
