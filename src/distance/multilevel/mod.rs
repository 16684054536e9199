//! Conjugate gradients with a multilevel preconditioner, for connected graphs where elimination has too much fill-in.
//!
//! An iteration takes O(edges) time, and the iteration count is nearly independent of the graph's size.

mod aggregation;
mod scaling;

pub use scaling::LEAKAGE;

use fearless_simd::{SimdBase, f64x8};

use crate::graph::order::invert_permutation;
use crate::linalg::conjugate_gradients::ConjugateGradients;
use crate::linalg::dispatch_simd;
use crate::linalg::lanes::{LANES, Lanes, VectorBlock};
use crate::{Error, Graph, Result};
use aggregation::AggregationHierarchy;
use scaling::WeightScale;

const MAX_ITERATIONS: usize = 1000;

/// The cost of one iteration, in edges. A vertex costs about as much as eight edges.
pub fn iteration_cost(vertex_count: usize, edge_count: usize) -> f64 {
    edge_count as f64 + 8.0 * vertex_count as f64
}

/// A Laplacian solver. It scales the weights, and renumbers the vertices so that neighbours are close in memory.
///
/// All vectors and vertex arguments use the solver's indices.
pub struct MultilevelSolver {
    pub scale: WeightScale,
    /// The graph's vertex at each solver index.
    pub graph_vertices: Vec<u32>,
    /// The solver index of each of the graph's vertices.
    pub solver_indices: Vec<u32>,
    pub degrees: Vec<f64>,
    // The adjacency matrix in compressed sparse row format.
    row_offsets: Vec<usize>,
    column_indices: Vec<u32>,
    weights: Vec<f64>,
    hierarchy: AggregationHierarchy,
}

/// An approximate solution, with the currents that it satisfies exactly.
pub struct PotentialSolution {
    pub potentials: VectorBlock,
    pub currents: VectorBlock,
}

impl MultilevelSolver {
    /// `graph` must be connected and have at least two vertices.
    pub fn new(graph: &Graph) -> Result<Self> {
        let n = graph.vertex_count();
        let scale = WeightScale { max_weight: graph.max_weight() };
        let (hierarchy, graph_vertices) = AggregationHierarchy::new(graph, scale)?;
        let solver_indices = invert_permutation(&graph_vertices);

        let edge_counts = graph.edge_counts();
        let mut row_offsets = vec![0; n + 1];
        for (row, &vertex) in graph_vertices.iter().enumerate() {
            row_offsets[row + 1] = row_offsets[row] + edge_counts[vertex as usize] as usize;
        }
        let mut cursors = row_offsets.clone();
        let mut column_indices = vec![0; row_offsets[n]];
        let mut weights = vec![0.0; row_offsets[n]];
        for edge in graph.edges() {
            let a = solver_indices[edge.a as usize];
            let b = solver_indices[edge.b as usize];
            let weight = scale.scale_weight(edge.weight);
            for (row, column) in [(a, b), (b, a)] {
                let cursor = &mut cursors[row as usize];
                column_indices[*cursor] = column;
                weights[*cursor] = weight;
                *cursor += 1;
            }
        }
        let degrees = row_offsets.array_windows().map(|&[start, end]| weights[start..end].iter().sum()).collect();
        Ok(Self { scale, graph_vertices, solver_indices, degrees, row_offsets, column_indices, weights, hierarchy })
    }

    /// The vertex count.
    pub fn len(&self) -> usize {
        self.graph_vertices.len()
    }

    pub fn iteration_cost(&self) -> f64 {
        iteration_cost(self.len(), self.column_indices.len() / 2)
    }

    /// The neighbours of `vertex`, unsorted, and the scaled weights of the edges to them.
    #[inline(always)]
    pub fn adjacency_row(&self, vertex: usize) -> (&[u32], &[f64]) {
        let range = self.row_offsets[vertex]..self.row_offsets[vertex + 1];
        (&self.column_indices[range.clone()], &self.weights[range])
    }

    /// Computes 1/dᵢ + 1/dⱼ − 2wᵢⱼ/(dᵢdⱼ), the resistance minus the amplified distance, in the graph's unscaled units.
    pub fn compute_local_resistance(&self, a: usize, b: usize) -> f64 {
        let (neighbours, weights) = self.adjacency_row(a);
        let slot = neighbours.iter().position(|&neighbour| neighbour as usize == b);
        let weight = slot.map_or(0.0, |slot| weights[slot]);
        (1.0 / self.degrees[a] + (1.0 - 2.0 * weight / self.degrees[a]) / self.degrees[b]) / self.scale.max_weight
    }

    /// Overwrites `currents` with (L + [`LEAKAGE`]·D)·`potentials`. It sums voltages, so that a large common offset in
    /// `potentials` adds no rounding error.
    fn multiply_into(&self, potentials: &[Lanes], currents: &mut VectorBlock) {
        currents.resize(potentials.len(), Lanes::default());
        dispatch_simd!(simd, {
            for (vertex, output) in currents.iter_mut().enumerate() {
                let (neighbours, weights) = self.adjacency_row(vertex);
                let potential = potentials[vertex].load(simd);
                // Two accumulators alternate, which hides the latency of an addition.
                let mut sum = potential * (LEAKAGE * self.degrees[vertex]);
                let mut other_sum = f64x8::splat(simd, 0.0);
                for (&neighbour, &weight) in neighbours.iter().zip(weights) {
                    let current = (potential - potentials[neighbour as usize].load(simd)) * weight;
                    (sum, other_sum) = (other_sum, sum + current);
                }
                *output = Lanes::store(sum + other_sum);
            }
        });
    }

    /// Computes (L + [`LEAKAGE`]·D)·`potentials`.
    pub fn compute_currents(&self, potentials: &[Lanes]) -> VectorBlock {
        let mut currents = Vec::new();
        self.multiply_into(potentials, &mut currents);
        currents
    }

    /// Makes `currents` sum to 0, by subtracting their total from the vertices in proportion to degree.
    pub fn centre_currents(&self, currents: &mut [Lanes]) {
        let volume: f64 = self.degrees.iter().sum();
        let mut total = Lanes::default();
        for current in currents.iter() {
            total.add_scaled(1.0, current);
        }
        for (current, degree) in currents.iter_mut().zip(&self.degrees) {
            current.add_scaled(-degree / volume, &total);
        }
    }

    /// Returns potentials of the correct order of magnitude for `currents`, at the cost of half an iteration.
    pub fn apply_preconditioner(&self, currents: &[Lanes]) -> VectorBlock {
        let mut potentials = Vec::new();
        self.hierarchy.apply_preconditioner(currents, &mut potentials);
        potentials
    }

    /// Iterates until each lane's relative error, in the Laplacian's energy norm, is about `tolerance`.
    pub fn solve_potentials(&self, mut currents: VectorBlock, tolerance: f64) -> Result<PotentialSolution> {
        let mut solver = ConjugateGradients::new(
            currents.clone(),
            |potentials, output| self.multiply_into(potentials, output),
            |currents, output| self.hierarchy.apply_preconditioner(currents, output),
        );
        let initial_energies = solver.energy.0.map(|energy| energy.max(f64::MIN_POSITIVE));
        let mut residual = 1.0;
        for _ in 0..MAX_ITERATIONS {
            solver.run_iteration();
            let lane_residuals = (0..LANES).map(|lane| (solver.energy.0[lane].abs() / initial_energies[lane]).sqrt());
            residual = lane_residuals.max_by(f64::total_cmp).unwrap_or(0.0);
            if residual <= tolerance {
                for (current, residual_current) in currents.iter_mut().zip(&solver.residual) {
                    current.add_scaled(-1.0, residual_current);
                }
                return Ok(PotentialSolution { potentials: solver.solution, currents });
            }
        }
        Err(Error::NotConverged { solver: "solver for the potentials", residual })
    }

    /// Solves for the potentials of a unit current across each of `pairs`, one per lane.
    pub fn solve_dipoles(&self, pairs: &[(usize, usize)], tolerance: f64) -> Result<VectorBlock> {
        let mut currents = vec![Lanes::default(); self.len()];
        for (lane, &(a, b)) in pairs.iter().enumerate() {
            currents[a].0[lane] += 1.0;
            currents[b].0[lane] -= 1.0;
        }
        Ok(self.solve_potentials(currents, tolerance)?.potentials)
    }
}
