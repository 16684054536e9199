//! An aggregation hierarchy of a connected graph, and the multilevel preconditioner that it defines.
//!
//! Each vertex is merged with the other endpoint of its heaviest edge, as in Borůvka's step, so a weak cut remains a
//! cut on the next level. The preconditioner is additive, after Bramble, Pasciak and Xu: Jacobi on every level, and
//! elimination on the first level that is small enough. It needs no product with the Laplacian.

use super::scaling::{LEAKAGE, WeightScale};
use crate::distance::elimination::{EliminationPlan, LaplacianFactor};
use crate::graph::order::invert_permutation;
use crate::graph::{Components, DisjointSets};
use crate::linalg::dispatch_simd;
use crate::linalg::lanes::{Lanes, VectorBlock};
use crate::{Edge, Graph, Result};

/// A level of at most this many vertices is factorised regardless of cost.
const SMALL_VERTEX_COUNT: usize = 32;

pub struct AggregationHierarchy {
    levels: Vec<AggregationLevel>,
    /// The factor of the last level's aggregates, with an extra grounded vertex for the leakages.
    coarsest_factor: LaplacianFactor,
}

struct AggregationLevel {
    /// Each vertex's aggregate, which is a vertex of the next level.
    aggregates: Components,
    inverse_degrees: Vec<f64>,
}

impl AggregationHierarchy {
    /// Returns the hierarchy and a vertex order in which each aggregate is contiguous. The hierarchy indexes the
    /// vertices in that order.
    pub fn new(graph: &Graph, scale: WeightScale) -> Result<(Self, Vec<u32>)> {
        let mut leakages: Vec<f64> =
            graph.degrees().iter().map(|&degree| LEAKAGE * scale.scale_weight(degree)).collect();
        let mut levels = Vec::<AggregationLevel>::new();
        let mut coarsest_graph = None;
        let coarsest_factor = loop {
            let fine_graph = coarsest_graph.as_ref().unwrap_or(graph);
            let aggregates = find_aggregates(fine_graph);
            let coarse_graph = fine_graph.contract_groups(&aggregates.of, aggregates.sizes.len());
            // The corrections of the levels overlap, so all but the finest are damped.
            let damping = if levels.is_empty() { 1.0 } else { 0.5 };
            let invert_degree = |(&degree, leakage)| damping / (scale.scale_weight(degree) + leakage);
            let inverse_degrees = fine_graph.degrees().iter().zip(&leakages).map(invert_degree).collect();
            let mut coarse_leakages = vec![0.0; coarse_graph.vertex_count()];
            for (&aggregate, leakage) in aggregates.of.iter().zip(leakages) {
                coarse_leakages[aggregate as usize] += leakage;
            }
            levels.push(AggregationLevel { aggregates, inverse_degrees });
            let factor = factorise_if_cheap(&coarse_graph, scale, &coarse_leakages, graph.edges().len())?;
            coarsest_graph = Some(coarse_graph);
            leakages = coarse_leakages;
            if let Some(factor) = factor {
                break factor;
            }
        };

        let mut ranks = coarsest_graph.as_ref().map_or(Vec::new(), compute_nested_ranks);
        for level in levels.iter().rev() {
            ranks = prolong_ranks(&level.aggregates, &ranks);
        }
        let order = invert_permutation(&ranks);
        let finest = &mut levels[0];
        finest.aggregates.of = order.iter().map(|&vertex| finest.aggregates.of[vertex as usize]).collect();
        finest.inverse_degrees = order.iter().map(|&vertex| finest.inverse_degrees[vertex as usize]).collect();
        Ok((Self { levels, coarsest_factor }, order))
    }

    /// Overwrites `potentials` with an approximate solution for `currents`.
    pub fn apply_preconditioner(&self, currents: &[Lanes], potentials: &mut VectorBlock) {
        self.apply_from_level(0, currents, potentials);
    }

    /// Computes the correction of level `depth` and all coarser: restrict, solve, prolong, and add the Jacobi term.
    fn apply_from_level(&self, depth: usize, currents: &[Lanes], potentials: &mut VectorBlock) {
        let Some(AggregationLevel { aggregates, inverse_degrees }) = self.levels.get(depth) else {
            *potentials = self.coarsest_factor.solve_potentials(currents);
            return;
        };
        // The last entry is for the grounded vertex.
        let mut coarse_currents = vec![Lanes::default(); aggregates.sizes.len() + 1];
        dispatch_simd!(_, {
            for (&aggregate, current) in aggregates.of.iter().zip(currents) {
                coarse_currents[aggregate as usize].add_scaled(1.0, current);
            }
        });
        let mut coarse_potentials = Vec::new();
        self.apply_from_level(depth + 1, &coarse_currents, &mut coarse_potentials);
        potentials.resize(inverse_degrees.len(), Lanes::default());
        dispatch_simd!(simd, {
            for vertex in 0..inverse_degrees.len() {
                let jacobi_term = currents[vertex].load(simd) * inverse_degrees[vertex];
                let coarse_term = coarse_potentials[aggregates.of[vertex] as usize].load(simd);
                potentials[vertex] = Lanes::store(jacobi_term + coarse_term);
            }
        });
    }
}

/// Finds the trees formed by each vertex's heaviest edge. There are at most half as many trees as vertices.
fn find_aggregates(graph: &Graph) -> Components {
    // Ties are broken by a hash. Breaking them by index would turn a grid into a few long chains.
    let compute_priority = |edge: &Edge| {
        let hash = xxhash_rust::xxh3::xxh3_64(&edge.sort_key().to_le_bytes());
        // The high 40 bits of the weight, then 24 bits of the hash. The lowest bit keeps every priority above 0.
        edge.weight.to_bits() >> 24 << 24 | hash >> 40 | 1
    };
    // The priority and the other endpoint of each vertex's heaviest edge.
    let mut heaviest_edges: Vec<(u64, u32)> = (0..graph.vertex_count() as u32).map(|vertex| (0, vertex)).collect();
    for edge in graph.edges() {
        let priority = compute_priority(edge);
        for (vertex, neighbour) in [(edge.a, edge.b), (edge.b, edge.a)] {
            let heaviest = &mut heaviest_edges[vertex as usize];
            *heaviest = std::hint::select_unpredictable(priority > heaviest.0, (priority, neighbour), *heaviest);
        }
    }
    let mut sets = DisjointSets::new(graph.vertex_count());
    for (vertex, (_, neighbour)) in (0..).zip(heaviest_edges) {
        sets.union_sets(vertex, neighbour);
    }
    sets.into_components()
}

/// Factorises `graph` if a solve then costs less than a product over `fine_edge_count` edges.
fn factorise_if_cheap(
    graph: &Graph,
    scale: WeightScale,
    leakages: &[f64],
    fine_edge_count: usize,
) -> Result<Option<LaplacianFactor>> {
    let is_small = graph.vertex_count() <= SMALL_VERTEX_COUNT;
    if !is_small && graph.edges().len() > fine_edge_count / 8 {
        return Ok(None);
    }
    let ground = graph.vertex_count();
    let edges = graph.edges().iter().map(|edge| (edge.a, edge.b, scale.scale_weight(edge.weight)));
    let ground_edges = (0..).zip(leakages).map(|(vertex, &leakage)| (vertex, ground as u32, leakage));
    let grounded_graph = Graph::new(ground + 1, edges.chain(ground_edges))?;
    match EliminationPlan::new(&grounded_graph, ground) {
        Ok(plan) if is_small || plan.entry_count() <= fine_edge_count / 2 => {
            LaplacianFactor::new(&grounded_graph, plan.into()).map(Some)
        }
        _ => Ok(None),
    }
}

/// Computes each vertex's rank in an order in which the aggregates of every recursion level are contiguous.
fn compute_nested_ranks(graph: &Graph) -> Vec<u32> {
    if graph.edges().is_empty() {
        return (0..graph.vertex_count() as u32).collect();
    }
    let aggregates = find_aggregates(graph);
    let aggregate_ranks = compute_nested_ranks(&graph.contract_groups(&aggregates.of, aggregates.sizes.len()));
    prolong_ranks(&aggregates, &aggregate_ranks)
}

/// Computes each vertex's rank in a stable sort by the rank of its aggregate.
fn prolong_ranks(aggregates: &Components, aggregate_ranks: &[u32]) -> Vec<u32> {
    let mut next_ranks = vec![0; aggregate_ranks.len()];
    let mut offset = 0;
    for aggregate in invert_permutation(aggregate_ranks) {
        next_ranks[aggregate as usize] = offset;
        offset += aggregates.sizes[aggregate as usize] as u32;
    }
    let mut ranks = Vec::with_capacity(aggregates.of.len());
    for &aggregate in &aggregates.of {
        ranks.push(next_ranks[aggregate as usize]);
        next_ranks[aggregate as usize] += 1;
    }
    ranks
}
