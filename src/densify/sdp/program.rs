//! Eq. 10 as linear maps between the pairs' weights and matrices.
//!
//! A Laplacian is singular, so one vertex of each component is grounded. It has no row of its own, and maps to the row
//! of zeros that borders every [`SquareMatrix`].

use crate::Graph;
use crate::graph::Components;
use crate::linalg::square_matrix::SquareMatrix;
use crate::sorting::{sort_ascending, sort_descending};

/// Maximise Σw + K·log det slack(w) over 0 ≤ w ≤ 1, subject to slack(w) being positive semidefinite.
pub(super) struct Program {
    /// The unknowns: every pair within a component, in the order of [`Graph::edges`].
    pub pairs: Vec<(u32, u32)>,
    /// Each pair's fraction of the original graph's total weight.
    pub weight_fractions: Vec<f64>,
    /// C.
    pub cut_bound: f64,
    /// K.
    pub log_det: f64,
    /// The number of vertices that are not grounded.
    pub size: usize,
    /// The matrix rows of each pair's endpoints.
    pair_rows: Vec<(usize, usize)>,
    /// L_G / Σw.
    original_laplacian: SquareMatrix,
}

impl Program {
    pub fn new(graph: &Graph, components: &Components, cut_bound: f64, log_det: f64) -> Self {
        let vertex_count = graph.vertex_count();
        let size = vertex_count - components.sizes.len();
        let row_of_vertex = assign_matrix_rows(graph, components, size);
        let all_pairs = (0..vertex_count as u32).flat_map(|a| (a + 1..vertex_count as u32).map(move |b| (a, b)));
        let pairs: Vec<_> =
            all_pairs.filter(|&(a, b)| components.of[a as usize] == components.of[b as usize]).collect();
        let total_weight = graph.volume() / 2.0;
        let mut program = Self {
            weight_fractions: pairs.iter().map(|&(a, b)| graph.weight(a, b) / total_weight).collect(),
            pair_rows: pairs.iter().map(|&(a, b)| (row_of_vertex[a as usize], row_of_vertex[b as usize])).collect(),
            pairs,
            cut_bound,
            log_det,
            size,
            original_laplacian: SquareMatrix::zeros(size),
        };
        program.original_laplacian = program.build_laplacian(&program.weight_fractions);
        program
    }

    fn build_laplacian(&self, weights: &[f64]) -> SquareMatrix {
        let mut laplacian = SquareMatrix::zeros(self.size);
        let mut degrees = vec![0.0; self.size + 1];
        for (&(a, b), &weight) in self.pair_rows.iter().zip(weights) {
            degrees[a] += weight;
            degrees[b] += weight;
            if a.max(b) < self.size {
                laplacian[a][b] = -weight;
                laplacian[b][a] = -weight;
            }
        }
        for (row, &degree) in degrees[..self.size].iter().enumerate() {
            laplacian[row][row] = degree;
        }
        laplacian
    }

    /// Computes C·Σw′·L_G/Σw − L_H, where w′ is `weights`.
    pub fn compute_slack(&self, weights: &[f64]) -> SquareMatrix {
        self.compute_slack_with_bound(self.cut_bound, weights)
    }

    fn compute_slack_with_bound(&self, cut_bound: f64, weights: &[f64]) -> SquareMatrix {
        let factor = cut_bound * weights.iter().sum::<f64>();
        self.original_laplacian.linear_combination(factor, &self.build_laplacian(weights), -1.0)
    }

    /// Bounds from above, by bisection, the minimum C at which `weights` are feasible. They must be feasible at
    /// `cut_bound`.
    pub fn compute_cut_ratio(&self, weights: &[f64]) -> f64 {
        let mut low = 1.0;
        let mut high = self.cut_bound;
        while high - low > 1e-7 * high {
            let middle = (low + high) / 2.0;
            if self.compute_slack_with_bound(middle, weights).is_positive_definite() {
                high = middle;
            } else {
                low = middle;
            }
        }
        high
    }

    /// Computes bᵀ·X·b for each pair's b = e_i − e_j: its squared distance in the embedding whose Gram matrix is X.
    pub fn compute_squared_distances(&self, x: &SquareMatrix) -> Vec<f64> {
        self.pair_rows.iter().map(|&(a, b)| x[a][a] + x[b][b] - x[a][b] - x[b][a]).collect()
    }

    /// Computes each pair's effective resistance in the original graph, up to a common factor. Returns `None` if the
    /// Laplacian is numerically singular.
    pub fn compute_resistances(&self) -> Option<Vec<f64>> {
        let inverse = self.original_laplacian.clone().into_cholesky()?.compute_inverse();
        Some(self.compute_squared_distances(&inverse))
    }

    /// Computes the shadow price under `dual` of a unit of weight on each pair: minus the adjoint of the slack map.
    pub fn compute_prices(&self, dual: &SquareMatrix) -> Vec<f64> {
        let offset = self.cut_bound * dual.inner_product(&self.original_laplacian);
        self.compute_squared_distances(dual).into_iter().map(|squared| squared - offset).collect()
    }

    /// Computes the upper triangle of (bᵀ·X·c)(bᵀ·Y·c), for all b and c among `selected_pairs`.
    pub fn compute_couplings(&self, x: &SquareMatrix, y: &SquareMatrix, selected_pairs: &[usize]) -> SquareMatrix {
        let selected_rows: Vec<_> = selected_pairs.iter().map(|&pair| self.pair_rows[pair]).collect();
        let mut couplings = SquareMatrix::zeros(selected_rows.len());
        for (row, &(a, b)) in selected_rows.iter().enumerate() {
            let differences: Vec<_> = (0..=self.size).map(|i| (x[a][i] - x[b][i], y[a][i] - y[b][i])).collect();
            for (entry, &(c, d)) in couplings[row][row..].iter_mut().zip(&selected_rows[row..]) {
                *entry = (differences[c].0 - differences[d].0) * (differences[c].1 - differences[d].1);
            }
        }
        couplings
    }

    /// Computes K·log det of the slack, with `weights` scaled to a maximum of 1. It is −∞ outside the feasible set.
    pub fn compute_log_det_term(&self, weights: &[f64]) -> f64 {
        if self.log_det == 0.0 {
            return 0.0;
        }
        let Some(factor) = self.compute_slack(weights).into_cholesky() else { return f64::NEG_INFINITY };
        let max_weight = weights.iter().copied().fold(0.0, f64::max);
        self.log_det * (factor.log_det() - self.size as f64 * libm::log(max_weight))
    }

    /// Computes an upper bound on the optimum. Any positive definite `dual` gives a valid one.
    pub fn compute_upper_bound(&self, dual: &SquareMatrix) -> f64 {
        if self.log_det == 0.0 { self.bound_total_weight(dual) } else { self.compute_dual_objective(dual) }
    }

    /// Evaluates the Lagrange dual with the paper's −K·log det Z: Σ max(0, 1 − price) − K·log det Z + n·K·(log K − 1).
    fn compute_dual_objective(&self, dual: &SquareMatrix) -> f64 {
        let Some(factor) = dual.clone().into_cholesky() else { return f64::INFINITY };
        let surplus: f64 = self.compute_prices(dual).iter().map(|price| (1.0 - price).max(0.0)).sum();
        surplus + self.log_det * (self.size as f64 * (libm::log(self.log_det) - 1.0) - factor.log_det())
    }

    /// Bounds Σw by a fractional knapsack. Feasible weights cost at most 0 at the prices of `dual`, so their sum is at
    /// most that from taking pairs by ascending price until the cost is 0.
    fn bound_total_weight(&self, dual: &SquareMatrix) -> f64 {
        let mut prices = self.compute_prices(dual);
        sort_ascending(&mut prices, |&price| price);
        let mut cost = 0.0;
        for (pair_count, price) in prices.iter().enumerate() {
            if cost + price > 0.0 {
                return pair_count as f64 - cost / price;
            }
            cost += price;
        }
        prices.len() as f64
    }
}

/// Assigns matrix rows by descending degree. The first vertex of each component is grounded, and gets `ground_row`.
/// Grounding a weakly linked vertex would leave the matrix nearly singular.
fn assign_matrix_rows(graph: &Graph, components: &Components, ground_row: usize) -> Vec<usize> {
    let degrees = graph.degrees();
    let mut sorted_vertices: Vec<usize> = (0..graph.vertex_count()).collect();
    sort_descending(&mut sorted_vertices, |&vertex| degrees[vertex]);
    let mut row_of_vertex = vec![ground_row; graph.vertex_count()];
    let mut is_grounded = vec![false; components.sizes.len()];
    let mut next_row = 0;
    for vertex in sorted_vertices {
        let component = components.of[vertex] as usize;
        if is_grounded[component] {
            row_of_vertex[vertex] = next_row;
            next_row += 1;
        }
        is_grounded[component] = true;
    }
    row_of_vertex
}
