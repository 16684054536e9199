//! Samples a walker's next vertex, by binary search in the cumulative weights of its edges.

use std::sync::Arc;

use crate::Graph;
use crate::random::Random;

pub struct TransitionTable {
    graph: Arc<Graph>,
    /// The cumulative weights of vertex `v` start at `offsets[v]`, in the order of [`Graph::neighbours`].
    offsets: Vec<usize>,
    cumulative_weights: Vec<f64>,
}

impl TransitionTable {
    pub fn new(graph: &Arc<Graph>) -> Self {
        let mut offsets = Vec::with_capacity(graph.vertex_count());
        let mut cumulative_weights = Vec::with_capacity(2 * graph.edges().len());
        for vertex in 0..graph.vertex_count() {
            offsets.push(cumulative_weights.len());
            let mut sum = 0.0;
            for weight in graph.neighbours(vertex).1 {
                sum += weight;
                cumulative_weights.push(sum);
            }
        }
        Self { graph: graph.clone(), offsets, cumulative_weights }
    }

    /// Draws a neighbour of `vertex` with probability wᵢⱼ / dᵢ. An isolated vertex returns itself.
    pub fn sample_neighbour(&self, vertex: u32, random: &mut Random) -> u32 {
        let neighbours = self.graph.neighbours(vertex as usize).0;
        let row = &self.cumulative_weights[self.offsets[vertex as usize]..][..neighbours.len()];
        let Some((degree, thresholds)) = row.split_last() else { return vertex };
        let sample = random.next_uniform() * degree;
        neighbours[thresholds.partition_point(|&threshold| threshold <= sample)]
    }
}
