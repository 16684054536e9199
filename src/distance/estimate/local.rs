//! A sparse, approximate solution y of L·y = eᵥ for each vertex v, by pushes (Gauss–Seidel steps, as in Andersen, Chung
//! and Lang).
//!
//! The residual current r = eᵥ − L·y diffuses around v. The more diffuse it is, the lower the estimate's variance. Any
//! y gives unbiased estimates, so hubs are never pushed, which keeps the time linear in the edge count.

use super::budget::WorkBudget;
use crate::distance::multilevel::MultilevelSolver;
use crate::distance::partial_sort::partition_smallest;
use crate::linalg::lanes::Lanes;
use crate::linalg::{SparseAccumulator, dispatch_simd};
use crate::parallel;

/// A vertex with more edges is a hub, and is pushed only in its own solution.
const MAX_PUSH_EDGES: usize = 256;
/// The factor of successive over-relaxation. It compensates for the current that flows back to a pushed vertex.
const OVER_RELAXATION: f64 = 1.3;
/// Work over all vertices is split into this many blocks, each of which allocates O(n) scratch space.
pub const BLOCK_COUNT: usize = 16;

/// Each vertex's y, in compressed sparse row format. The first entry of a row is the vertex itself.
pub struct LocalSolutions {
    row_offsets: Vec<usize>,
    /// Each potential is stored in units of the row's 1/d, which keeps it within the range of single precision.
    entries: Vec<(u32, f32)>,
    pub vertex_terms: Vec<VertexTerms>,
}

/// The terms of a distance that depend on only one of its endpoints.
#[derive(Clone, Copy)]
pub struct VertexTerms {
    pub inverse_degree: f64,
    /// g(v,v) = y·(eᵥ + r): the part of the vertex's potential that y accounts for.
    pub potential: f64,
}

impl LocalSolutions {
    /// Computes y for each vertex for which `is_selected` is true. The others get y = 0.
    pub fn new(solver: &MultilevelSolver, budget: &WorkBudget, is_selected: &[bool]) -> Self {
        let blocks = parallel::map_blocks(solver.len(), solver.len().div_ceil(BLOCK_COUNT), |block| {
            let mut push_solver = PushSolver::new(solver);
            let mut entries = Vec::new();
            // The end offset in `entries` and the terms of each vertex.
            let mut rows = Vec::new();
            for vertex in block {
                let degree = solver.degrees[vertex];
                let mut terms = VertexTerms { inverse_degree: 1.0 / degree, potential: 0.0 };
                if is_selected[vertex] {
                    terms.potential = push_solver.solve_from(vertex, budget);
                    let solution = push_solver.solution.iter();
                    entries.extend(solution.map(|&(member, potential)| (member, (potential * degree) as f32)));
                }
                rows.push((entries.len(), terms));
            }
            (entries, rows)
        });
        let entry_count = blocks.iter().map(|(entries, _)| entries.len()).sum();
        let mut result =
            Self { row_offsets: vec![0], entries: Vec::with_capacity(entry_count), vertex_terms: Vec::new() };
        for (entries, rows) in blocks {
            result.row_offsets.extend(rows.iter().map(|&(end, _)| result.entries.len() + end));
            result.vertex_terms.extend(rows.iter().map(|&(_, terms)| terms));
            result.entries.extend(entries);
        }
        result
    }

    /// The y of `vertex`: each member of its support, with its potential times the degree of `vertex`.
    #[inline(always)]
    pub fn row_entries(&self, vertex: usize) -> &[(u32, f32)] {
        &self.entries[self.row_offsets[vertex]..self.row_offsets[vertex + 1]]
    }

    /// Subtracts yᵥ·`currents` from `values[v]`, for each vertex v.
    pub fn subtract_products(&self, currents: &[Lanes], values: &mut [Lanes]) {
        dispatch_simd!(simd, {
            for (vertex, value) in values.iter_mut().enumerate() {
                let mut sum = Lanes::default().load(simd);
                for &(member, coefficient) in self.row_entries(vertex) {
                    sum += currents[member as usize].load(simd) * f64::from(coefficient);
                }
                *value = Lanes::store(value.load(simd) - sum * self.vertex_terms[vertex].inverse_degree);
            }
        });
    }
}

/// Computes one local solution at a time, reusing its buffers.
struct PushSolver<'a> {
    solver: &'a MultilevelSolver,
    /// The support of y, with the potentials.
    solution: Vec<(u32, f64)>,
    residual: Vec<f64>,
    /// The support and its neighbours. `residual` is 0 elsewhere.
    reached: SparseAccumulator<bool>,
    is_in_support: Vec<bool>,
    candidates: Vec<(u32, f64)>,
}

impl<'a> PushSolver<'a> {
    fn new(solver: &'a MultilevelSolver) -> Self {
        let n = solver.len();
        Self {
            solver,
            solution: Vec::new(),
            residual: vec![0.0; n],
            reached: SparseAccumulator::new(n),
            is_in_support: vec![false; n],
            candidates: Vec::new(),
        }
    }

    /// Stores the y of `source` in `solution`, and returns y·(eᵥ + r).
    #[inline(never)]
    fn solve_from(&mut self, source: usize, budget: &WorkBudget) -> f64 {
        self.solution.clear();
        self.residual[source] = 1.0;
        self.mark_reached(&[source as u32]);
        self.add_to_support(source as u32);
        for &expansion_size in budget.expansion_sizes {
            self.select_candidates(expansion_size);
            for index in 0..self.candidates.len() {
                self.add_to_support(self.candidates[index].0);
            }
            if self.count_support_edges() >= budget.support_edge_limit {
                break;
            }
        }
        for sweep in 1..=budget.sweep_count {
            // The last sweep leaves no residual at `source`, where it would add the most variance.
            let relaxation = if sweep < budget.sweep_count { OVER_RELAXATION } else { 1.0 };
            for index in (0..self.solution.len()).rev() {
                self.push_residual(index, relaxation);
            }
        }

        let residual_product: f64 =
            self.solution.iter().map(|&(vertex, potential)| potential * self.residual[vertex as usize]).sum();
        for (vertex, _) in self.reached.drain() {
            self.residual[vertex as usize] = 0.0;
            self.is_in_support[vertex as usize] = false;
        }
        self.solution[0].1 + residual_product
    }

    #[inline(always)]
    fn mark_reached(&mut self, vertices: &[u32]) {
        self.reached.update_all(vertices.iter().map(|&vertex| (vertex, ())), |is_reached, ()| *is_reached = true);
    }

    fn count_support_edges(&self) -> usize {
        self.solution.iter().map(|&(vertex, _)| self.solver.adjacency_row(vertex as usize).0.len()).sum()
    }

    /// Stores in `candidates` the `count` vertices whose first push would most reduce the energy of the error.
    fn select_candidates(&mut self, count: usize) {
        self.candidates.clear();
        for &vertex in self.reached.indices() {
            let index = vertex as usize;
            if !self.is_in_support[index] && self.solver.adjacency_row(index).0.len() <= MAX_PUSH_EDGES {
                let energy_change = -self.residual[index] * self.residual[index] / self.solver.degrees[index];
                self.candidates.push((vertex, energy_change));
            }
        }
        partition_smallest(&mut self.candidates, count);
        self.candidates.truncate(count);
        // The push order affects the result, and the order after a partition differs between platforms.
        self.candidates.sort_unstable_by_key(|&(vertex, _)| vertex);
    }

    /// Adds `vertex` to the support, and pushes it for the first time.
    fn add_to_support(&mut self, vertex: u32) {
        let (neighbours, _) = self.solver.adjacency_row(vertex as usize);
        self.mark_reached(neighbours);
        self.is_in_support[vertex as usize] = true;
        self.solution.push((vertex, 0.0));
        self.push_residual(self.solution.len() - 1, OVER_RELAXATION);
    }

    /// Raises the potential of `solution[index]`, so that `relaxation` times its residual flows to its neighbours.
    fn push_residual(&mut self, index: usize, relaxation: f64) {
        let vertex = self.solution[index].0 as usize;
        let current = self.residual[vertex] * relaxation;
        self.residual[vertex] -= current;
        let increment = current / self.solver.degrees[vertex];
        self.solution[index].1 += increment;
        let (neighbours, weights) = self.solver.adjacency_row(vertex);
        for (&neighbour, weight) in neighbours.iter().zip(weights) {
            self.residual[neighbour as usize] += increment * weight;
        }
    }
}
