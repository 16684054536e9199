//! Multilevel coarsening for the layout: each level merges every vertex with its closest neighbour, in linear time.

use crate::graph::DisjointSets;
use crate::random::Random;
use crate::{Edge, Graph, Result};

/// A level with at most this many vertices is not coarsened further.
const COARSEST_VERTEX_COUNT: usize = 12;

pub struct LayoutLevel {
    /// The weight of an edge is the attraction between its endpoints.
    pub graph: Graph,
    /// The number of original vertices that each vertex represents.
    pub masses: Vec<f32>,
    /// Each vertex's supernode in the next coarser level. It is empty in the coarsest level.
    pub supernodes: Vec<u32>,
}

impl LayoutLevel {
    /// Builds all levels, from `graph` itself to the coarsest.
    pub fn build_hierarchy(graph: &Graph, random: &mut Random) -> Result<Vec<Self>> {
        let mut levels = Vec::new();
        let masses = vec![1.0; graph.vertex_count()];
        let mut level = Self { graph: build_attraction_graph(graph), masses, supernodes: Vec::new() };
        while let Some(coarser) = level.build_coarser(random)? {
            levels.push(std::mem::replace(&mut level, coarser));
        }
        levels.push(level);
        Ok(levels)
    }

    /// Builds the next level and sets `self.supernodes`. Returns `None` if this level is small enough, or would shrink
    /// by less than an eighth.
    fn build_coarser(&mut self, random: &mut Random) -> Result<Option<Self>> {
        let vertex_count = self.masses.len();
        let mut closest: Vec<(f64, u32)> = (0..vertex_count as u32).map(|vertex| (0.0, vertex)).collect();
        for edge in self.graph.edges() {
            let (a, b) = edge.ends();
            // The random factor breaks ties, which would otherwise merge entire rows of a grid at once.
            let closeness = edge.weight / f64::from(self.masses[a] * self.masses[b]) * (4.0 + random.next_uniform());
            for (vertex, neighbour) in [(a, edge.b), (b, edge.a)] {
                if closeness > closest[vertex].0 {
                    closest[vertex] = (closeness, neighbour);
                }
            }
        }
        let mut sets = DisjointSets::new(vertex_count);
        for (vertex, &(_, neighbour)) in (0..).zip(&closest) {
            sets.union_sets(vertex, neighbour);
        }
        let components = sets.into_components();
        let supernode_count = components.sizes.len();
        if vertex_count <= COARSEST_VERTEX_COUNT || supernode_count > vertex_count - vertex_count / 8 {
            return Ok(None);
        }
        let supernodes = components.of;
        let mut masses = vec![0.0; supernode_count];
        for (&supernode, mass) in supernodes.iter().zip(&self.masses) {
            masses[supernode as usize] += mass;
        }
        let contract_edge = |edge: &Edge| (supernodes[edge.a as usize], supernodes[edge.b as usize], edge.weight);
        let graph = Graph::new(supernode_count, self.graph.edges().iter().map(contract_edge))?;
        self.supernodes = supernodes;
        Ok(Some(Self { graph, masses, supernodes: Vec::new() }))
    }
}

/// Replaces each weight by the edge's attraction. Weights may span many orders of magnitude, so each vertex distributes
/// one unit of attraction in proportion to their square roots, with a floor for its weakest edges.
fn build_attraction_graph(graph: &Graph) -> Graph {
    let degrees = graph.degrees();
    let score = |edge: &Edge, endpoint: usize| (edge.weight / degrees[endpoint]).sqrt() + 0.05;
    let mut score_sums = vec![0.0; graph.vertex_count()];
    for edge in graph.edges() {
        let (a, b) = edge.ends();
        score_sums[a] += score(edge, a);
        score_sums[b] += score(edge, b);
    }
    let reweight_edge = |edge: &Edge| {
        let (a, b) = edge.ends();
        Edge { weight: (score(edge, a) / score_sums[a] + score(edge, b) / score_sums[b]) / 2.0, ..*edge }
    };
    Graph::from_sorted(graph.vertex_count(), graph.edges().iter().map(reweight_edge).collect())
}
