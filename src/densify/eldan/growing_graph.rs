//! Grows one connected graph, and updates its Fiedler vector after each new edge.

use std::collections::BTreeSet;

use crate::distance::spectra;
use crate::linalg::conjugate_gradients::ConjugateGradients;
use crate::linalg::vectors::{add_scaled, dot, scale_vector};
use crate::sorting::sort_descending;
use crate::{Edge, Graph, Result};

/// A relative decrease of λ₂ below this could be a rounding error.
const MIN_RELATIVE_DECREASE: f64 = 1e-9;
/// After this many conjugate gradient iterations on the Fiedler vector, a new eigensolve is cheaper.
const MAX_CORRECTION_ITERATIONS: usize = 300;

/// A connected graph with an estimate of its Fiedler vector.
pub(super) struct GrowingGraph {
    /// The original edges, followed by the new ones in their order of addition.
    pub edges: Vec<Edge>,
    /// The endpoints of `edges`.
    joined_pairs: BTreeSet<(u32, u32)>,
    degrees: Vec<f64>,
    volume: f64,
    /// The mean weight of each vertex's original edges. A new edge gets the minimum of its endpoints' means.
    mean_weights: Vec<f64>,
    /// g = D^(−½)·f for the unit Fiedler vector f.
    vector: Vec<f64>,
    /// The Rayleigh quotient of `vector`.
    pub quotient: f64,
    /// λ₃ − λ₂ at the last eigensolve.
    eigenvalue_separation: f64,
    /// Whether no edge has been added since the last eigensolve.
    is_exact: bool,
    /// The maximum residual of all eigensolves.
    pub max_residual: f64,
}

impl GrowingGraph {
    pub fn new(graph: &Graph) -> Self {
        let degrees = graph.degrees();
        Self {
            edges: graph.edges().to_vec(),
            joined_pairs: graph.edges().iter().map(|edge| (edge.a, edge.b)).collect(),
            mean_weights: degrees.iter().zip(graph.edge_counts()).map(|(sum, count)| sum / f64::from(count)).collect(),
            degrees,
            volume: graph.volume(),
            vector: Vec::new(),
            quotient: 0.0,
            eigenvalue_separation: 0.0,
            is_exact: false,
            max_residual: 0.0,
        }
    }

    /// Adds up to `max_additions` edges, or fewer if no pair lowers λ₂. `on_addition` receives the count so far.
    pub fn add_edges(&mut self, max_additions: usize, on_addition: impl Fn(usize)) -> Result<()> {
        let mut added_count = 0;
        while added_count < max_additions {
            self.solve_fiedler_vector()?;
            let previous_count = added_count;
            for edge in self.find_candidates() {
                if added_count < max_additions && self.lowers_gap(edge)? {
                    self.add_edge(edge);
                    added_count += 1;
                    on_addition(added_count);
                }
            }
            if added_count == previous_count {
                break;
            }
        }
        Ok(())
    }

    /// Computes the decrease in the Rayleigh quotient of f when `edge` is added. This is the corrected Eq. 13.
    pub fn compute_f_decrease(&self, edge: Edge) -> f64 {
        let gap = self.quotient;
        let weight = edge.weight;
        // For one endpoint: f over the square root of the new degree, what f gains along the new trivial eigenvector,
        // and the part of f² that the larger degree takes from the old edges.
        let compute_terms = |endpoint: u32| {
            let old_sqrt_degree = self.degrees[endpoint as usize].sqrt();
            let new_sqrt_degree = (self.degrees[endpoint as usize] + weight).sqrt();
            let f = self.vector[endpoint as usize] * old_sqrt_degree;
            let growth = weight / (new_sqrt_degree + old_sqrt_degree);
            (f / new_sqrt_degree, f * growth, f * f * growth / new_sqrt_degree)
        };
        let (a, overlap_a, loss_a) = compute_terms(edge.a);
        let (b, overlap_b, loss_b) = compute_terms(edge.b);
        let overlap = (overlap_a + overlap_b) * (overlap_a + overlap_b) / (self.volume + 2.0 * weight);
        (2.0 * weight * a * b - 2.0 * (1.0 - gap) * (loss_a + loss_b) - overlap * gap) / (1.0 - overlap)
    }

    /// Computes the decrease in the Rayleigh quotient of g when `edge` is added. Unlike that of f, it can be positive
    /// when λ₂ is below about 1/(4·degree).
    fn compute_g_decrease(&self, edge: Edge) -> f64 {
        let a = self.vector[edge.a as usize];
        let b = self.vector[edge.b as usize];
        let weight = edge.weight;
        let norm_increase = weight * (a * a + b * b - weight * (a + b) * (a + b) / (self.volume + 2.0 * weight));
        (self.quotient * norm_increase - weight * (a - b) * (a - b)) / (1.0 + norm_increase)
    }

    fn compute_max_decrease(&self, edge: Edge) -> f64 {
        self.compute_g_decrease(edge).max(self.compute_f_decrease(edge))
    }

    fn min_decrease(&self) -> f64 {
        MIN_RELATIVE_DECREASE * self.quotient
    }

    /// Finds the new edge with the largest decrease at each vertex, and returns the better half of those, best first.
    fn find_candidates(&self) -> Vec<Edge> {
        let vertex_count = self.degrees.len();
        let mut best_edges = vec![(self.min_decrease(), None); vertex_count];
        let mut joined_pairs = self.joined_pairs.iter().peekable();
        for a in 0..vertex_count {
            for b in a + 1..vertex_count {
                let is_joined = joined_pairs.next_if_eq(&&(a as u32, b as u32)).is_some();
                if !is_joined && self.vector[a] * self.vector[b] > 0.0 {
                    let edge =
                        Edge { a: a as u32, b: b as u32, weight: self.mean_weights[a].min(self.mean_weights[b]) };
                    let decrease = self.compute_max_decrease(edge);
                    for endpoint in [a, b] {
                        if decrease > best_edges[endpoint].0 {
                            best_edges[endpoint] = (decrease, Some(edge));
                        }
                    }
                }
            }
        }
        best_edges.retain(|(_, edge)| edge.is_some());
        sort_descending(&mut best_edges, |&(decrease, _)| decrease);
        best_edges.truncate(best_edges.len().div_ceil(2));
        best_edges.into_iter().filter_map(|(_, edge)| edge).collect()
    }

    /// Tests whether `edge` lowers λ₂ of the current graph. The quotient must decrease by more than its own error.
    fn lowers_gap(&mut self, edge: Edge) -> Result<bool> {
        let lowers_quotient = |graph: &Self| graph.compute_max_decrease(edge) > graph.min_decrease();
        if self.joined_pairs.contains(&(edge.a, edge.b)) || !lowers_quotient(self) {
            return Ok(false);
        }
        let decrease = self.compute_g_decrease(edge);
        if !self.is_exact && decrease > 0.0 && self.try_correct_vector(decrease / 4.0) {
            return Ok(self.compute_g_decrease(edge) > decrease / 2.0);
        }
        self.solve_fiedler_vector()?;
        Ok(lowers_quotient(self))
    }

    fn add_edge(&mut self, edge: Edge) {
        self.edges.push(edge);
        self.joined_pairs.insert((edge.a, edge.b));
        self.degrees[edge.a as usize] += edge.weight;
        self.degrees[edge.b as usize] += edge.weight;
        self.volume += 2.0 * edge.weight;
        self.is_exact = false;
        self.normalise_vector();
    }

    /// Runs the eigensolver, unless `vector` is already exact.
    pub fn solve_fiedler_vector(&mut self) -> Result<()> {
        if self.is_exact {
            return Ok(());
        }
        let graph = Graph::new(self.degrees.len(), self.edges.iter().map(|edge| (edge.a, edge.b, edge.weight)))?;
        // The graph is connected and has an unjoined pair, so it has one spectrum, with both λ₂ and λ₃.
        let spectrum = spectra(&graph, 2)?.remove(0);
        self.vector = spectrum.vectors[0].iter().zip(&self.degrees).map(|(f, degree)| f / degree.sqrt()).collect();
        self.quotient = spectrum.values[0];
        self.eigenvalue_separation = spectrum.values[1] - spectrum.values[0];
        self.max_residual = self.max_residual.max(spectrum.residual);
        self.is_exact = true;
        Ok(())
    }

    /// Brings the quotient within `max_error` of λ₂, by conjugate gradients on the Jacobi–Davidson correction equation.
    /// Returns whether that converged.
    ///
    /// By Temple's inequality the error is at most ‖residual‖²/(λ₃ − λ₂). Half of the last known separation is used as
    /// that denominator.
    fn try_correct_vector(&mut self, max_error: f64) -> bool {
        let max_energy = max_error * self.eigenvalue_separation / 2.0;
        let multiply = |x: &[f64]| -> Vec<f64> {
            self.multiply_shifted(x).iter().zip(&self.degrees).map(|(value, degree)| value * degree).collect()
        };
        let mut solver = ConjugateGradients::new(
            multiply(&self.vector),
            |x, product| *product = multiply(x),
            |residual, output| *output = residual.iter().zip(&self.degrees).map(|(r, degree)| r / degree).collect(),
        );
        for _ in 0..MAX_CORRECTION_ITERATIONS {
            if solver.energy <= max_energy {
                let correction = solver.solution;
                add_scaled(&mut self.vector, -1.0, &correction);
                self.normalise_vector();
                return true;
            }
            if solver.run_iteration() == 0.0 {
                break;
            }
        }
        false
    }

    /// Computes (D⁻¹L − quotient)·x, and projects out g and the constant vector.
    fn multiply_shifted(&self, x: &[f64]) -> Vec<f64> {
        let mut product = vec![0.0; x.len()];
        for edge in &self.edges {
            let (a, b) = edge.ends();
            let current = edge.weight * (x[a] - x[b]);
            product[a] += current;
            product[b] -= current;
        }
        for (value, degree) in product.iter_mut().zip(&self.degrees) {
            *value /= degree;
        }
        add_scaled(&mut product, -self.quotient, x);
        let projection = self.inner_product(&product, &self.vector);
        add_scaled(&mut product, -projection, &self.vector);
        self.subtract_mean(&mut product);
        product
    }

    /// Computes xᵀ·D·y.
    fn inner_product(&self, x: &[f64], y: &[f64]) -> f64 {
        x.iter().zip(y).zip(&self.degrees).map(|((x, y), degree)| x * y * degree).sum()
    }

    /// Subtracts from `x` its degree-weighted mean.
    fn subtract_mean(&self, x: &mut [f64]) {
        let mean = dot(x, &self.degrees) / self.volume;
        for value in x {
            *value -= mean;
        }
    }

    /// Gives `vector` mean 0 and norm 1 under the current degrees, and updates `quotient`.
    fn normalise_vector(&mut self) {
        let mut vector = std::mem::take(&mut self.vector);
        self.subtract_mean(&mut vector);
        let norm = self.inner_product(&vector, &vector).sqrt();
        scale_vector(&mut vector, 1.0 / norm);
        let compute_energy = |edge: &Edge| {
            let difference = vector[edge.a as usize] - vector[edge.b as usize];
            edge.weight * difference * difference
        };
        self.quotient = self.edges.iter().map(compute_energy).sum();
        self.vector = vector;
    }
}
