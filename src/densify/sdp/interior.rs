//! A primal–dual interior-point method for Eq. 10, with the HKM direction (Helmberg, Rendl, Vanderbei and Wolkowicz;
//! Kojima, Shindoh and Hara; Monteiro). The term K·log det is the matrix's own barrier, whose weight stops decreasing
//! at K.
//!
//! The Newton system has a row for every pair, 4,950 of them at n = 100, so it is never formed explicitly. Conjugate
//! gradients solve it, at two n × n products an iteration. An inexact step does not invalidate the certificate, because
//! the weights stay strictly feasible and every dual matrix gives a valid upper bound.

use super::program::Program;
use crate::linalg::conjugate_gradients::ConjugateGradients;
use crate::linalg::square_matrix::SquareMatrix;
use crate::linalg::vectors::{add_scaled, dot};
use crate::sorting::sort_ascending;
use crate::{Progress, Stage};

/// Up to this pair count the whole Newton system is factored. Above it only one block is, for the pairs that are
/// furthest from converging to 0 or 1.
const MAX_DIRECT_PAIRS: usize = 600;
const MIN_BLOCK_SIZE: usize = 200;
const MAX_BLOCK_SIZE: usize = 2000;
/// The target gap if the whole Newton system is factored.
const DIRECT_TARGET_GAP: f64 = 1e-8;
/// The target gap if only a block is factored.
const ITERATIVE_TARGET_GAP: f64 = 1e-4;
/// After this many times max(n, 100)³ operations, the solver stops at any gap up to [`MAX_ACCEPTED_GAP`].
const WORK_BUDGET: f64 = 25_000.0;
pub(super) const MAX_ACCEPTED_GAP: f64 = 1e-2;
const MAX_STEPS: usize = 200;
const MAX_PRODUCTS_PER_STEP: usize = 300;

/// Strictly feasible weights, and an upper bound on the optimum.
pub(super) struct Bracket {
    pub weights: Vec<f64>,
    /// The objective minus Σw′ at `weights`.
    log_det_term: f64,
    pub upper_bound: f64,
}

/// Computes Σw′ with `weights` scaled to a maximum of 1. The constraint is homogeneous, so it allows that scaling.
pub(super) fn sum_normalised_weights(weights: &[f64]) -> f64 {
    weights.iter().sum::<f64>() / weights.iter().fold(0.0, |max, weight| weight.max(max))
}

impl Bracket {
    pub fn new(program: &Program, weights: Vec<f64>, upper_bound: f64) -> Self {
        Self { log_det_term: program.compute_log_det_term(&weights), weights, upper_bound }
    }

    fn objective_value(&self) -> f64 {
        sum_normalised_weights(&self.weights) + self.log_det_term
    }

    /// The maximum shortfall of the objective from the optimum, relative to Σw′ plus that shortfall.
    pub fn relative_gap(&self) -> f64 {
        (1.0 - sum_normalised_weights(&self.weights) / (self.upper_bound - self.log_det_term)).max(0.0)
    }
}

/// Returns the tightest bracket that the iteration reaches, or `None` if rounding errors leave no strictly feasible
/// start.
pub(super) fn solve_interior_point(program: &Program, progress: Progress) -> Option<Bracket> {
    let mut iterate = Iterate::find_start(program)?;
    let mut best = Bracket::new(program, iterate.weights.clone(), program.compute_upper_bound(&iterate.dual));
    let target_gap = if program.pairs.len() <= MAX_DIRECT_PAIRS { DIRECT_TARGET_GAP } else { ITERATIVE_TARGET_GAP };
    for step in 0..MAX_STEPS {
        let gap = best.relative_gap();
        let budget_fraction = iterate.operation_count / (WORK_BUDGET * cube_size(program.size.max(100)));
        if gap <= target_gap || (gap <= MAX_ACCEPTED_GAP && budget_fraction >= 1.0) {
            break;
        }
        let gap_fraction = libm::log(gap) / libm::log(target_gap);
        let step_fraction = step as f64 / MAX_STEPS as f64;
        progress.report(Stage::Densifying, gap_fraction.max(budget_fraction).max(step_fraction).min(1.0));
        if iterate.take_newton_step().is_none() {
            break;
        }
        best.upper_bound = best.upper_bound.min(program.compute_upper_bound(&iterate.dual));
        let candidate = Bracket::new(program, iterate.weights.clone(), best.upper_bound);
        if candidate.objective_value() > best.objective_value() {
            best = candidate;
        }
    }
    Some(best)
}

struct Iterate<'a> {
    program: &'a Program,
    weights: Vec<f64>,
    /// The multiplier of the matrix constraint.
    dual: SquareMatrix,
    /// The multipliers of w ≥ 0.
    lower_duals: Vec<f64>,
    /// The multipliers of w ≤ 1.
    upper_duals: Vec<f64>,
    /// The weight of the matrix's barrier. At weight 1 the pairs' many barriers would dominate it, and the steps along
    /// the curved boundary of the cone would be very short.
    matrix_weight: f64,
    /// The fraction of the last Newton step that was taken.
    last_step_length: f64,
    /// The number of pairs that the preconditioner treats exactly.
    block_size: usize,
    /// The estimated number of arithmetic operations so far.
    operation_count: f64,
}

impl<'a> Iterate<'a> {
    /// Finds a strictly feasible start: the original graph, plus weight on all pairs such that twice as much is
    /// feasible.
    fn find_start(program: &'a Program) -> Option<Self> {
        let direction: Vec<f64> = program.compute_resistances()?.iter().map(|r| 1.0 / (r * r)).collect();
        let perturb_weights = |amount: f64| -> Vec<f64> {
            program.weight_fractions.iter().zip(&direction).map(|(weight, change)| weight + amount * change).collect()
        };
        let is_feasible = |amount: f64| program.compute_slack(&perturb_weights(amount)).is_positive_definite();
        let amounts = std::iter::successors(Some(1.0 / direction.iter().sum::<f64>()), |amount| Some(amount / 2.0));
        let amount = amounts.take(100).find(|amount| is_feasible(2.0 * amount))?;
        let mut weights = perturb_weights(amount);
        // The maximum weight becomes 0.5.
        let scale = 0.5 * sum_normalised_weights(&weights) / weights.iter().sum::<f64>();
        for weight in &mut weights {
            *weight *= scale;
        }

        let matrix_weight = 6.0 * weights.len() as f64 / program.size as f64;
        let barrier = (program.log_det / matrix_weight).max(10.0);
        let inverse_slack = program.compute_slack(&weights).into_cholesky()?.compute_inverse();
        Some(Self {
            program,
            dual: inverse_slack.linear_combination(matrix_weight * barrier, &inverse_slack, 0.0),
            lower_duals: weights.iter().map(|weight| barrier / weight).collect(),
            upper_duals: weights.iter().map(|weight| barrier / (1.0 - weight)).collect(),
            weights,
            matrix_weight,
            last_step_length: 0.0,
            block_size: if program.pairs.len() <= MAX_DIRECT_PAIRS { MAX_DIRECT_PAIRS } else { MIN_BLOCK_SIZE },
            operation_count: 0.0,
        })
    }

    /// Takes one Newton step towards the central path. Returns `None` once rounding errors exceed the slack.
    fn take_newton_step(&mut self) -> Option<()> {
        let Self { program, weights, dual, lower_duals, upper_duals, .. } = &*self;
        let map_pairs = |compute: &dyn Fn(usize) -> f64| -> Vec<f64> { (0..weights.len()).map(compute).collect() };
        let upper_slacks = map_pairs(&|i| 1.0 - weights[i]);
        let slack = program.compute_slack(weights);
        let inverse_slack = slack.clone().into_cholesky()?.compute_inverse();
        let total_barrier_weight = self.matrix_weight * program.size as f64 + 2.0 * weights.len() as f64;
        let matrix_gap = (slack.inner_product(dual) - program.log_det * program.size as f64).max(0.0);
        let barrier = (matrix_gap + dot(lower_duals, weights) + dot(upper_duals, &upper_slacks)) / total_barrier_weight;
        // A short step means that the iterate is far from the central path, so the next step mostly centres it.
        let shortfall = 1.0 - self.last_step_length;
        let target = barrier * (0.2 + 0.8 * shortfall * shortfall);

        let matrix_weight = self.matrix_weight + program.log_det / target;
        let prices = program.compute_prices(&inverse_slack);
        let gradient =
            map_pairs(&|i| 1.0 + target * (1.0 / weights[i] - 1.0 / upper_slacks[i] - matrix_weight * prices[i]));
        let curvature = map_pairs(&|i| lower_duals[i] / weights[i] + upper_duals[i] / upper_slacks[i]);
        let system =
            NewtonSystem { program, dual, inverse_slack: &inverse_slack, curvature, block_size: self.block_size };
        let (change, product_count) = system.solve_for_change(gradient, barrier * weights.len() as f64)?;

        let dual_change = inverse_slack.linear_combination(matrix_weight * target, dual, -1.0);
        let dual_change = dual_change.linear_combination(1.0, &system.compute_response(&change).into_symmetric(), -1.0);
        let lower_change = map_pairs(&|i| (target - lower_duals[i] * change[i]) / weights[i] - lower_duals[i]);
        let upper_change = map_pairs(&|i| (target + upper_duals[i] * change[i]) / upper_slacks[i] - upper_duals[i]);
        let negated_change = map_pairs(&|i| -change[i]);
        let slack_change = program.compute_slack(&change);
        let primal_length =
            find_step_length(&slack, &slack_change, [(weights, &change), (&upper_slacks, &negated_change)])?;
        let dual_length =
            find_step_length(dual, &dual_change, [(lower_duals, &lower_change), (upper_duals, &upper_change)])?;

        add_scaled(&mut self.weights, primal_length, &change);
        add_scaled(&mut self.lower_duals, dual_length, &lower_change);
        add_scaled(&mut self.upper_duals, dual_length, &upper_change);
        self.dual = self.dual.linear_combination(1.0, &dual_change, dual_length);
        self.last_step_length = primal_length.min(dual_length);
        self.record_step_cost(product_count);
        Some(())
    }

    /// Counts the operations of a step with `product_count` products. A larger block takes longer to factor and saves
    /// products, so `block_size` grows until the two costs are comparable.
    fn record_step_cost(&mut self, product_count: usize) {
        let factoring_cost = cube_size(self.block_size) / 3.0;
        let product_cost = 4.0 * cube_size(self.program.size) + 4.0 * (self.block_size * self.block_size) as f64;
        let iteration_cost = product_count as f64 * product_cost;
        if iteration_cost > 2.0 * factoring_cost {
            self.block_size = (self.block_size * 5 / 4).min(MAX_BLOCK_SIZE);
        }
        self.operation_count += factoring_cost + iteration_cost;
    }
}

fn cube_size(size: usize) -> f64 {
    (size * size) as f64 * size as f64
}

/// Finds the fraction of a step that keeps `matrix` positive definite and both `vectors` positive, with a margin of 5%.
/// Each of `vectors` is paired with its change.
fn find_step_length(
    matrix: &SquareMatrix,
    matrix_change: &SquareMatrix,
    vectors: [(&[f64], &[f64]); 2],
) -> Option<f64> {
    let entries = vectors.into_iter().flat_map(|(values, changes)| values.iter().zip(changes));
    let max_length = 1.0 / entries.fold(0.95, |max_rate, (value, change)| (-change / value).max(max_rate));
    let mut lengths = std::iter::successors(Some(max_length), |length| Some(length * 0.85)).take(100);
    let length =
        lengths.find(|&length| matrix.linear_combination(1.0, matrix_change, length).is_positive_definite())?;
    Some(0.95 * length)
}

/// The Newton system for a change x of the weights: curvature·x − prices(response(x)) = gradient.
struct NewtonSystem<'a> {
    program: &'a Program,
    dual: &'a SquareMatrix,
    inverse_slack: &'a SquareMatrix,
    /// The curvature of each pair's two barriers.
    curvature: Vec<f64>,
    block_size: usize,
}

impl NewtonSystem<'_> {
    /// Computes Z·ΔS·S⁻¹, where ΔS is the slack of `change`.
    fn compute_response(&self, change: &[f64]) -> SquareMatrix {
        self.dual.multiply_by(&self.program.compute_slack(change)).multiply_by(self.inverse_slack)
    }

    /// Iterates until the residual is small relative to `duality_gap`. Returns the change and the number of products.
    fn solve_for_change(&self, gradient: Vec<f64>, duality_gap: f64) -> Option<(Vec<f64>, usize)> {
        let precondition = self.build_preconditioner()?;
        let multiply = |change: &[f64], product: &mut Vec<f64>| {
            let prices = self.program.compute_prices(&self.compute_response(change));
            *product = (0..prices.len()).map(|i| self.curvature[i] * change[i] - prices[i]).collect();
        };
        let mut solver =
            ConjugateGradients::new(gradient, multiply, |residual, output| *output = precondition(residual));
        for product_count in 1..=MAX_PRODUCTS_PER_STEP {
            if solver.run_iteration() == 0.0 {
                return (product_count > 1).then_some((solver.solution, product_count));
            }
            if solver.energy < 0.1 * duality_gap
                && solver.residual.iter().map(|value| value.abs()).sum::<f64>() < duality_gap
            {
                return Some((solver.solution, product_count));
            }
        }
        Some((solver.solution, MAX_PRODUCTS_PER_STEP))
    }

    /// Builds a preconditioner from the system's diagonal, and its full block for the `block_size` pairs on which the
    /// matrix constraint has the most influence.
    fn build_preconditioner(&self) -> Option<impl Fn(&[f64]) -> Vec<f64>> {
        let dual_distances = self.program.compute_squared_distances(self.dual);
        let slack_distances = self.program.compute_squared_distances(self.inverse_slack);
        let pair_count = self.curvature.len();
        let diagonal: Vec<f64> =
            (0..pair_count).map(|i| dual_distances[i] * slack_distances[i] + self.curvature[i]).collect();
        let mut block_pairs: Vec<usize> = (0..pair_count).collect();
        sort_ascending(&mut block_pairs, |&pair| self.curvature[pair] / diagonal[pair]);
        block_pairs.truncate(self.block_size);
        let mut block = self.program.compute_couplings(self.dual, self.inverse_slack, &block_pairs);
        for (row, &pair) in block_pairs.iter().enumerate() {
            // The regularisation keeps the block positive definite where the optimum is not unique.
            block[row][row] = diagonal[pair] * (1.0 + 1e-13);
        }
        let factor = block.into_cholesky()?;
        Some(move |residual: &[f64]| {
            let mut solution: Vec<f64> = residual.iter().zip(&diagonal).map(|(value, entry)| value / entry).collect();
            let mut block_solution: Vec<f64> = block_pairs.iter().map(|&pair| residual[pair]).collect();
            factor.solve_in_place(&mut block_solution);
            for (&pair, value) in block_pairs.iter().zip(block_solution) {
                solution[pair] = value;
            }
            solution
        })
    }
}
