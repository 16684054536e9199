//! The Dirichlet problem on the oracle's line graph, which is never built explicitly.
//!
//! With B the unsigned vertex–edge incidence (Eq. 19), each weighting is Sᵀ·M·S off the diagonal, where S is B with its
//! columns scaled, and M is I for one step or BBᵀ − 4I for two (Eq. 20). An interior edge's value is then its
//! *coefficient* times the sum of the *potentials* at its endpoints, and those solve a system over the vertices:
//! (I − M·Q)·p = M·S·u, where u holds the seeds' values and Q = S·diag(1/total)·Sᵀ over the interior edges.
//!
//! The diagonal cancels in the Laplacian, but it counts in an edge's total weight. With two steps it is negative for a
//! *thin* edge, which is one with fewer than four neighbours. Such an edge gets a third endpoint of its own, which adds
//! 4 to that diagonal entry.

use super::Oracle;
use crate::graph::DisjointSets;
use crate::linalg::conjugate_gradients::ConjugateGradients;
use crate::linalg::vectors::{fast_max, value_or_zero};
use crate::parameters::LineGraph;
use crate::{Edge, Error, Result, parallel};

/// The relative residual at which conjugate gradients stop, unless the sources are less accurate than that.
pub(super) const TOLERANCE: f64 = 1e-7;
const MAX_ITERATIONS: usize = 20_000;

/// The matrices S, M and Q for one oracle. An edge is identified by its index in the oracle's graph.
pub(super) struct LineGraphSystem<'a> {
    pub oracle: &'a Oracle,
    weighting: LineGraph,
    /// Each edge's column scale in S, or `None` if all are 1.
    column_scales: Option<Vec<f64>>,
    /// Each edge's column scale over its total weight in the line graph. It is 0 for seeds and for edges that reach
    /// none.
    pub coefficients: Vec<f64>,
    /// The [coupling weights](Self::coupling_weights), or `None` if they equal `coefficients`.
    coupling_weights: Option<Vec<f64>>,
    /// The sum of the coupling weights at each vertex.
    coupling_diagonal: Vec<f64>,
    /// The thin interior edges, in ascending order. Their third endpoints are numbered after the vertices.
    thin_edge_indices: Vec<usize>,
    edge_counts: Vec<u32>,
}

impl<'a> LineGraphSystem<'a> {
    pub fn new(oracle: &'a Oracle, weighting: LineGraph) -> Self {
        let edges = oracle.graph.edges();
        let edge_counts = oracle.graph.edge_counts();
        let count_neighbours = |edge: &Edge| edge_counts[edge.a as usize] + edge_counts[edge.b as usize] - 2;
        let inverse_square_degree = |edge: &Edge| {
            let degree = f64::from(count_neighbours(edge).max(1));
            1.0 / (degree * degree)
        };
        let column_scales = match weighting {
            LineGraph::OneStep => None,
            // The square of a smaller scale would be lost in the rounding of the others.
            LineGraph::Product => Some(edges.iter().map(|edge| edge.weight.max(1e-6)).collect()),
            LineGraph::TwoSteps => Some(edges.iter().map(inverse_square_degree).collect()),
        };
        let is_two_steps = weighting == LineGraph::TwoSteps;
        let reaches_seed = if is_two_steps {
            mark_seeded_two_step_components(oracle, &edge_counts)
        } else {
            mark_seeded_components(oracle, &edge_counts)
        };
        let is_interior = |index: usize| reaches_seed[index] & !oracle.is_seed[index];
        let thin_edge_indices = if is_two_steps {
            (0..edges.len()).filter(|&index| is_interior(index) && count_neighbours(&edges[index]) < 4).collect()
        } else {
            Vec::new()
        };
        let mut system = Self {
            oracle,
            weighting,
            column_scales,
            coefficients: Vec::new(),
            coupling_weights: None,
            coupling_diagonal: Vec::new(),
            thin_edge_indices,
            edge_counts,
        };

        // M·S·1.
        let totals = match weighting {
            // S is B and M is I.
            LineGraph::OneStep => system.edge_counts.iter().map(|&count| count.into()).collect(),
            _ => system.multiply_middle(&system.scatter_to_endpoints(|_| 1.0)),
        };
        system.coefficients = parallel::map_indexed(edges, |index, _| {
            let total = fast_max(system.sum_over_endpoints(index, &totals), f64::MIN_POSITIVE);
            value_or_zero(is_interior(index), 1.0 / total)
        });
        if system.column_scales.is_some() {
            let compute_weight = |index: usize| {
                let weight = system.coefficients[index] * system.column_scale(index);
                value_or_zero(system.third_endpoint(index).is_none(), weight)
            };
            system.coupling_weights = Some((0..edges.len()).map(compute_weight).collect());
        }
        let weights = system.coupling_weights();
        system.coupling_diagonal = oracle.graph.sum_incident_edges(|index, _| weights[index]);
        system
    }

    /// The scale of the column of S for the edge with this `index`.
    #[inline]
    pub fn column_scale(&self, index: usize) -> f64 {
        self.column_scales.as_ref().map_or(1.0, |scales| scales[index])
    }

    /// The number of vertices and third endpoints.
    pub fn potential_count(&self) -> usize {
        self.edge_counts.len() + self.thin_edge_indices.len()
    }

    /// The third endpoint of the edge with this `index`, if it is thin.
    #[inline(always)]
    pub fn third_endpoint(&self, index: usize) -> Option<usize> {
        self.thin_edge_indices.first()?;
        self.thin_edge_indices.binary_search(&index).ok().map(|rank| self.edge_counts.len() + rank)
    }

    /// Sums `values` over the endpoints of the edge with this `index`.
    #[inline(always)]
    pub fn sum_over_endpoints(&self, index: usize, values: &[f64]) -> f64 {
        let (a, b) = self.oracle.graph.edges()[index].ends();
        values[a] + values[b] + self.third_endpoint(index).map_or(0.0, |third| values[third])
    }

    /// Iterates over the three endpoints of each thin edge, with its weight in Q.
    pub fn thin_edges(&self) -> impl Iterator<Item = ([usize; 3], f64)> {
        self.thin_edge_indices.iter().zip(self.edge_counts.len()..).map(|(&index, third)| {
            let (a, b) = self.oracle.graph.edges()[index].ends();
            ([a, b, third], self.coefficients[index] * self.column_scale(index))
        })
    }

    /// Computes S·u, where `get_value` gives u for each edge index.
    pub fn scatter_to_endpoints(&self, get_value: impl Fn(usize) -> f64) -> Vec<f64> {
        let mut sums = self.oracle.graph.sum_incident_edges(|index, _| self.column_scale(index) * get_value(index));
        sums.extend(self.thin_edge_indices.iter().map(|&index| self.column_scale(index) * get_value(index)));
        sums
    }

    /// Iterates over the column indices and entries in row `vertex` of M.
    pub fn middle_row(&self, vertex: usize) -> impl Iterator<Item = (usize, f64)> {
        let (diagonal, neighbours) = match self.weighting {
            LineGraph::TwoSteps if vertex >= self.edge_counts.len() => (4.0, &[][..]),
            LineGraph::TwoSteps => (f64::from(self.edge_counts[vertex]) - 4.0, self.oracle.graph.neighbours(vertex).0),
            LineGraph::OneStep | LineGraph::Product => (1.0, &[][..]),
        };
        neighbours.iter().map(|&neighbour| (neighbour as usize, 1.0)).chain([(vertex, diagonal)])
    }

    /// Computes M·x.
    fn multiply_middle(&self, x: &[f64]) -> Vec<f64> {
        if self.weighting != LineGraph::TwoSteps {
            return x.to_vec();
        }
        (0..x.len()).map(|vertex| self.middle_row(vertex).map(|(column, entry)| entry * x[column]).sum()).collect()
    }

    /// The weights that define Q without its thin edges: each edge adds its weight times (e_a + e_b)(e_a + e_b)ᵀ.
    pub fn coupling_weights(&self) -> &[f64] {
        self.coupling_weights.as_ref().unwrap_or(&self.coefficients)
    }

    /// Computes Q·x.
    fn multiply_coupling(&self, x: &[f64]) -> Vec<f64> {
        let weights = self.coupling_weights();
        let mut product = self.oracle.graph.multiply_vector(x, move |index, _| weights[index]);
        for ((sum, x), diagonal) in product.iter_mut().zip(x).zip(&self.coupling_diagonal) {
            *sum += diagonal * x;
        }
        product.resize(x.len(), 0.0);
        for (endpoints, weight) in self.thin_edges() {
            let sum: f64 = endpoints.iter().map(|&endpoint| x[endpoint]).sum();
            for endpoint in endpoints {
                product[endpoint] += weight * sum;
            }
        }
        product
    }

    /// Applies one fixed-point step, p ← M·(Q·p + `sources`). The solver determines only the sums of `potentials` over
    /// interior edges, and this step determines each potential.
    #[cfg(any(test, feature = "web"))]
    pub fn refine_potentials(&self, sources: &[f64], potentials: &[f64]) -> Vec<f64> {
        let mut sums = self.multiply_coupling(potentials);
        for (sum, source) in sums.iter_mut().zip(sources) {
            *sum += source;
        }
        self.multiply_middle(&sums)
    }

    /// Solves for the potentials, given `sources` = S·u, and returns them with the relative residual. `on_iterate` is
    /// called after each iteration.
    ///
    /// I − M·Q is positive definite in the inner product of Q, so conjugate gradients apply there. An iteration takes
    /// time linear in the oracle's edge count.
    pub fn solve_potentials(
        &self,
        sources: &[f64],
        tolerance: f64,
        mut on_iterate: impl FnMut(&[f64]),
    ) -> Result<(Vec<f64>, f64)> {
        let size = sources.len();
        // Q takes the role of the preconditioner. It may be singular, so a vector x is stored as Q·x followed by x.
        let precondition = |x: &[f64], stacked: &mut Vec<f64>| {
            *stacked = self.multiply_coupling(x);
            stacked.extend_from_slice(x);
        };
        let multiply = |stacked: &[f64], product: &mut Vec<f64>| {
            let (qx, x) = stacked.split_at(size);
            product.clear();
            product.extend(x.iter().zip(self.multiply_middle(qx)).map(|(x, mqx)| x - mqx));
        };
        let mut solver = ConjugateGradients::new(self.multiply_middle(sources), multiply, precondition);
        let initial_energy = solver.energy.max(f64::MIN_POSITIVE);
        let to_residual = |energy: f64| (energy.max(0.0) / initial_energy).sqrt();
        for _ in 0..MAX_ITERATIONS {
            if solver.energy <= initial_energy * tolerance * tolerance {
                return Ok((solver.solution[size..].to_vec(), to_residual(solver.energy)));
            }
            solver.run_iteration();
            on_iterate(&solver.solution[size..]);
        }
        Err(Error::NotConverged { solver: "Dirichlet solve", residual: to_residual(solver.energy) })
    }
}

/// Marks the edges whose component of the one-step line graph has a seed. Those are the components of the oracle's
/// graph.
fn mark_seeded_components(oracle: &Oracle, edge_counts: &[u32]) -> Vec<bool> {
    let edges = oracle.graph.edges();
    let mut vertex_has_seed = vec![false; oracle.graph.vertex_count()];
    for seed in oracle.seeds() {
        vertex_has_seed[seed.a as usize] = true;
        vertex_has_seed[seed.b as usize] = true;
    }
    if vertex_has_seed.iter().zip(edge_counts).all(|(&has_seed, &count)| has_seed || count == 0) {
        return vec![true; edges.len()];
    }
    let components = oracle.graph.components();
    let get_component = |edge: &Edge| components.of[edge.a as usize] as usize;
    let mut component_has_seed = vec![false; components.sizes.len()];
    for seed in oracle.seeds() {
        component_has_seed[get_component(seed)] = true;
    }
    edges.iter().map(|edge| component_has_seed[get_component(edge)]).collect()
}

/// Marks the edges whose component of the two-step line graph has a seed.
fn mark_seeded_two_step_components(oracle: &Oracle, edge_counts: &[u32]) -> Vec<bool> {
    let edges = oracle.graph.edges();
    let mut sets = DisjointSets::new(edges.len());
    let mut first_two_edges = vec![[None; 2]; oracle.graph.vertex_count()];
    for (edge, index) in edges.iter().zip(0u32..) {
        for endpoint in [edge.a as usize, edge.b as usize] {
            let [first, second] = &mut first_two_edges[endpoint];
            let first = *first.get_or_insert(index);
            if first != index {
                second.get_or_insert(index);
                // Two edges at one vertex are two steps apart only through a third edge there.
                if edge_counts[endpoint] > 2 {
                    sets.union_sets(first, index);
                }
            }
        }
    }
    // The edges at opposite endpoints of an edge are two steps apart.
    for (edge, index) in edges.iter().zip(0u32..) {
        let find_other_edge =
            |endpoint: u32| first_two_edges[endpoint as usize].into_iter().flatten().find(|&other| other != index);
        if let (Some(edge_at_a), Some(edge_at_b)) = (find_other_edge(edge.a), find_other_edge(edge.b)) {
            sets.union_sets(edge_at_a, edge_at_b);
        }
    }
    let components = sets.into_components();
    let mut component_has_seed = vec![false; components.sizes.len()];
    for seed in oracle.seed_indices() {
        component_has_seed[components.of[seed] as usize] = true;
    }
    components.of.iter().map(|&component| component_has_seed[component as usize]).collect()
}
