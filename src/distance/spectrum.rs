//! The lowest eigenpairs of the normalised Laplacian, 𝓛 = I − D^(−½)·W·D^(−½).
//!
//! A small component uses a dense solver. A larger one uses subspace iteration: with shift-and-invert if 𝓛 is cheap to
//! factorise, and otherwise with a Chebyshev filter.

use nalgebra::DMatrix;

use super::elimination::{EliminationPlan, LaplacianFactor};
use super::subgraphs::{ComponentSubgraph, split_components};
use crate::graph::order::invert_permutation;
use crate::linalg::dispatch_simd;
use crate::linalg::eigen::compute_symmetric_eigenpairs;
use crate::linalg::lanes::{LANES, Lanes, VectorBlock, weighted_sum};
use crate::linalg::subspace::{self, EigenProblem};
use crate::linalg::vectors::scale_vector;
use crate::parameters::ValidRange;
use crate::sorting::sorted_by;
use crate::{Graph, Result};

/// The maximum number of eigenpairs per component.
pub const MAX_EIGENPAIRS: usize = 256;
/// The diagonal shift that makes 𝓛 invertible.
const SHIFT: f64 = 1e-13;
/// Shift-and-invert is used if factorisation costs at most this many products with 𝓛.
const MAX_FACTOR_COST_IN_PRODUCTS: f64 = 1e4;

/// The lowest eigenpairs of one component, without the trivial λ₁ = 0.
#[derive(Debug, Clone, PartialEq)]
pub struct Spectrum {
    /// The component's vertices, in ascending order.
    pub members: Vec<u32>,
    /// The eigenvalues from λ₂, in ascending order.
    pub values: Vec<f64>,
    /// The unit eigenvector of each eigenvalue, with one entry per member. The first is the Fiedler vector.
    pub vectors: Vec<Vec<f64>>,
    /// The maximum of ‖𝓛x − λx‖, which bounds the error of each eigenvalue.
    pub residual: f64,
}

/// Computes up to `count` eigenpairs for each component that has an edge, the largest component first.
///
/// ```
/// use dirichlet_densifier::{Graph, distance::spectra};
/// let triangle = Graph::new(3, [(0, 1, 1.0), (1, 2, 1.0), (0, 2, 1.0)])?;
/// assert!((spectra(&triangle, 1)?[0].values[0] - 1.5).abs() < 1e-12);
/// # Ok::<(), dirichlet_densifier::Error>(())
/// ```
pub fn spectra(graph: &Graph, count: usize) -> Result<Vec<Spectrum>> {
    split_largest_first(graph).iter().map(|component| compute_spectrum(component, count)).collect()
}

/// Returns the components that have an edge, by descending size.
pub(super) fn split_largest_first(graph: &Graph) -> Vec<ComponentSubgraph> {
    let (mut components, _) = split_components(graph);
    components.retain(|component| component.members.len() > 1);
    sorted_by(components, |component| -(component.members.len() as f64))
}

pub(super) fn compute_spectrum(component: &ComponentSubgraph, count: usize) -> Result<Spectrum> {
    ValidRange { name: "The number of eigenpairs", min: 1.0, max: MAX_EIGENPAIRS as f64 }.check_value(count as f64)?;
    // Products and the elimination ordering take half the time if neighbours are close in memory.
    let ranks = compute_breadth_first_ranks(&component.graph);
    let reordered_graph = component.graph.contract_groups(&ranks, ranks.len());
    let laplacian = NormalisedLaplacian::new(&reordered_graph);
    let eigenvectors = if ranks.len() <= 2 * subspace::compute_search_dimension(count) {
        laplacian.find_eigenvectors_dense(count)?
    } else {
        laplacian.find_eigenvectors_sparse(count, laplacian.try_factorise_shifted().as_ref())?
    };
    let eigenpairs = eigenvectors.into_iter().map(|vector| (laplacian.compute_rayleigh_quotient(&vector), vector));
    let eigenpairs = sorted_by(eigenpairs, |&(value, _)| value);
    let residual = eigenpairs.chunks(LANES).map(|block| laplacian.compute_max_residual(block)).fold(0.0, f64::max);

    let mut spectrum =
        Spectrum { members: component.members.clone(), values: Vec::new(), vectors: Vec::new(), residual };
    for (value, reordered_vector) in eigenpairs {
        let mut vector: Vec<f64> = ranks.iter().map(|&rank| reordered_vector[rank as usize]).collect();
        normalise_sign(&mut vector);
        spectrum.values.push(value);
        spectrum.vectors.push(vector);
    }
    Ok(spectrum)
}

/// Fixes an eigenvector's arbitrary sign, so that its first entry above rounding error is positive.
fn normalise_sign(vector: &mut [f64]) {
    let sign = vector.iter().find(|entry| entry.abs() > 1e-6).map_or(1.0, |entry| entry.signum());
    scale_vector(vector, sign);
}

/// Computes each vertex's rank in a breadth-first search of a connected graph, as in the Cuthill–McKee order.
fn compute_breadth_first_ranks(graph: &Graph) -> Vec<u32> {
    let mut is_visited = vec![false; graph.vertex_count()];
    is_visited[0] = true;
    let mut order = vec![0];
    for rank in 0..graph.vertex_count() {
        for &neighbour in graph.neighbours(order[rank] as usize).0 {
            if !std::mem::replace(&mut is_visited[neighbour as usize], true) {
                order.push(neighbour);
            }
        }
    }
    invert_permutation(&order)
}

pub(super) struct NormalisedLaplacian<'a> {
    graph: &'a Graph,
    sqrt_degrees: Vec<f64>,
    /// The unit eigenvector of λ₁ = 0.
    trivial_vector: Vec<f64>,
}

impl<'a> NormalisedLaplacian<'a> {
    pub fn new(graph: &'a Graph) -> Self {
        let sqrt_degrees: Vec<f64> = graph.degrees().into_iter().map(f64::sqrt).collect();
        let norm = graph.volume().sqrt();
        let trivial_vector = sqrt_degrees.iter().map(|sqrt_degree| sqrt_degree / norm).collect();
        Self { graph, sqrt_degrees, trivial_vector }
    }

    fn multiply_block(&self, block: &[Lanes]) -> VectorBlock {
        let scaled_block: VectorBlock = block
            .iter()
            .zip(&self.sqrt_degrees)
            .map(|(lanes, sqrt_degree)| lanes.scaled_by(1.0 / sqrt_degree))
            .collect();
        let mut product = block.to_vec();
        dispatch_simd!(simd, {
            for (vertex, output) in product.iter_mut().enumerate() {
                let (neighbours, weights) = self.graph.neighbours(vertex);
                let neighbour_sum = weighted_sum(simd, neighbours, weights, &scaled_block);
                *output = Lanes::store(output.load(simd) - neighbour_sum * (1.0 / self.sqrt_degrees[vertex]));
            }
        });
        product
    }

    /// Computes the Rayleigh quotient of the unit `vector` as a sum of squares, which keeps a tiny eigenvalue accurate.
    fn compute_rayleigh_quotient(&self, vector: &[f64]) -> f64 {
        let scaled_entry = |vertex: u32| vector[vertex as usize] / self.sqrt_degrees[vertex as usize];
        let terms = self.graph.edges().iter().map(|edge| {
            let difference = scaled_entry(edge.a) - scaled_entry(edge.b);
            edge.weight * difference * difference
        });
        terms.sum()
    }

    /// Computes the maximum of ‖𝓛x − λx‖ over at most [`LANES`] `eigenpairs`.
    fn compute_max_residual(&self, eigenpairs: &[(f64, Vec<f64>)]) -> f64 {
        let get_eigenpair = |lane: usize| &eigenpairs[lane % eigenpairs.len()];
        let values = Lanes::from_fn(|lane| get_eigenpair(lane).0);
        let block: VectorBlock =
            (0..self.sqrt_degrees.len()).map(|vertex| Lanes::from_fn(|lane| get_eigenpair(lane).1[vertex])).collect();
        let residuals = subspace::compute_residual_norms(&block, &self.multiply_block(&block), values);
        residuals.into_iter().fold(0.0, f64::max)
    }

    pub fn find_eigenvectors_dense(&self, count: usize) -> Result<Vec<Vec<f64>>> {
        // The trivial eigenvalue is shifted to 3, above the spectrum, since rounding could mix it with a tiny λ₂.
        let n = self.sqrt_degrees.len();
        let mut matrix =
            DMatrix::from_fn(n, n, |a, b| f64::from(a == b) + 3.0 * self.trivial_vector[a] * self.trivial_vector[b]);
        for edge in self.graph.edges() {
            let (a, b) = edge.ends();
            matrix[(b, a)] -= edge.weight / self.sqrt_degrees[a] / self.sqrt_degrees[b];
        }
        let eigenpairs = compute_symmetric_eigenpairs(matrix)?;
        Ok(eigenpairs.into_iter().take(count.min(n - 1)).map(|(_, vector)| vector).collect())
    }

    /// Factorises L + [`SHIFT`]·D, as the graph with a weak edge from each vertex to an extra, grounded vertex.
    /// Returns `None` if that fails or is too expensive.
    pub fn try_factorise_shifted(&self) -> Option<LaplacianFactor> {
        let ground = self.sqrt_degrees.len();
        let edges = self.graph.edges().iter().map(|edge| (edge.a, edge.b, edge.weight));
        let ground_edges = (0..)
            .zip(&self.sqrt_degrees)
            .map(|(vertex, sqrt_degree)| (vertex, ground as u32, SHIFT * sqrt_degree * sqrt_degree));
        let grounded_graph = Graph::new(ground + 1, edges.chain(ground_edges)).ok()?;
        if grounded_graph.neighbours(ground).0.is_empty() {
            return None;
        }
        let plan = EliminationPlan::new(&grounded_graph, ground).ok()?;
        if plan.count_multiplications() > MAX_FACTOR_COST_IN_PRODUCTS * self.graph.edges().len() as f64 {
            return None;
        }
        LaplacianFactor::new(&grounded_graph, plan.into()).ok()
    }

    /// Runs subspace iteration, by shift-and-invert if `shifted_factor` is given and otherwise by Chebyshev filtering.
    pub fn find_eigenvectors_sparse(
        &self,
        count: usize,
        shifted_factor: Option<&LaplacianFactor>,
    ) -> Result<Vec<Vec<f64>>> {
        let scale_by_sqrt_degrees = |block: &[Lanes]| -> VectorBlock {
            block.iter().zip(&self.sqrt_degrees).map(|(lanes, &sqrt_degree)| lanes.scaled_by(sqrt_degree)).collect()
        };
        let filter = |block: &[Lanes], cutoff: f64| match shifted_factor {
            Some(factor) => {
                // The last entry is for the grounded vertex.
                let currents = [&scale_by_sqrt_degrees(block)[..], &[Lanes::default()]].concat();
                scale_by_sqrt_degrees(&factor.solve_potentials(&currents))
            }
            None => self.apply_chebyshev_filter(block, cutoff),
        };
        let problem = EigenProblem {
            multiply: &|block| self.multiply_block(block),
            filter: &filter,
            trivial_vector: &self.trivial_vector,
        };
        subspace::find_lowest_eigenvectors(&problem, count)
    }

    /// Applies a Chebyshev polynomial in 𝓛, which is within ±1 from `cutoff` to 2 and grows fastest below that range.
    fn apply_chebyshev_filter(&self, block: &[Lanes], cutoff: f64) -> VectorBlock {
        let cutoff = cutoff.clamp(1e-4, 1.5);
        let centre = 1.0 + cutoff / 2.0;
        let radius = 1.0 - cutoff / 2.0;
        let mut previous = vec![Lanes::default(); block.len()];
        let mut current = block.to_vec();
        for degree in 0..(4.0 / cutoff.sqrt()) as usize {
            let scale = if degree == 0 { 1.0 } else { 2.0 } / radius;
            // The three-term recurrence overwrites `previous` with the next term.
            for ((next, x), product) in previous.iter_mut().zip(&current).zip(self.multiply_block(&current)) {
                *next = Lanes::from_fn(|lane| scale * (centre * x.0[lane] - product.0[lane]) - next.0[lane]);
            }
            std::mem::swap(&mut previous, &mut current);
        }
        current
    }
}
