//! Preconditioned conjugate gradients (Hestenes and Stiefel), for one right-hand side or for a block of them.
//!
//! nalgebra has no iterative solver. The caller runs the iterations, since each problem has its own stopping criterion.

use super::lanes::Lanes;
use super::simd::dispatch_simd;
use super::vectors;

/// An entry of one vector, or of several vectors that are solved simultaneously.
pub trait VectorEntry: Copy + Default {
    /// Computes the dot product over the length of `x`.
    fn dot(x: &[Self], y: &[Self]) -> Self;
    /// Returns `self / divisor`, or 0 where `divisor` is not positive, so that a converged solution does not change.
    fn divide_or_zero(self, divisor: Self) -> Self;
    /// Returns `self + factor·other`.
    fn plus_scaled(self, factor: Self, other: Self) -> Self;
    fn negate(self) -> Self;
}

/// Solves A·x = b from x = 0, for a positive definite A and a positive definite preconditioner M.
pub struct ConjugateGradients<T, A, M> {
    pub solution: Vec<T>,
    /// r = b − A·x.
    pub residual: Vec<T>,
    /// rᵀ·M⁻¹·r, which approximates the squared error in the A-norm.
    pub energy: T,
    direction: Vec<T>,
    scratch: Vec<T>,
    multiply: A,
    precondition: M,
}

impl<T: VectorEntry, A: FnMut(&[T], &mut Vec<T>), M: FnMut(&[T], &mut Vec<T>)> ConjugateGradients<T, A, M> {
    /// Starts a solve for b = `rhs`. `multiply(x, output)` writes A·x, and `precondition(x, output)` writes M⁻¹·x.
    ///
    /// `precondition` may append further entries that are linear in x. The search directions and the solution then
    /// have those entries too.
    pub fn new(rhs: Vec<T>, multiply: A, mut precondition: M) -> Self {
        let mut direction = Vec::new();
        precondition(&rhs, &mut direction);
        Self {
            solution: vec![T::default(); direction.len()],
            energy: T::dot(&rhs, &direction),
            residual: rhs,
            direction,
            scratch: Vec::new(),
            multiply,
            precondition,
        }
    }

    /// Runs one iteration and returns its step size, which is 0 if A is not positive along the search direction.
    // Browsers switch to optimised wasm only at a function's next call.
    #[inline(never)]
    pub fn run_iteration(&mut self) -> T {
        (self.multiply)(&self.direction, &mut self.scratch);
        let step_size = self.energy.divide_or_zero(T::dot(&self.scratch, &self.direction));
        add_scaled(&mut self.solution, step_size, &self.direction);
        add_scaled(&mut self.residual, step_size.negate(), &self.scratch);

        (self.precondition)(&self.residual, &mut self.scratch);
        let energy = T::dot(&self.residual, &self.scratch);
        add_scaled(&mut self.scratch, energy.divide_or_zero(self.energy), &self.direction);
        std::mem::swap(&mut self.direction, &mut self.scratch);
        self.energy = energy;
        step_size
    }
}

fn add_scaled<T: VectorEntry>(vector: &mut [T], factor: T, other: &[T]) {
    dispatch_simd!(_, {
        for (x, &y) in vector.iter_mut().zip(other) {
            *x = x.plus_scaled(factor, y);
        }
    });
}

impl VectorEntry for f64 {
    fn dot(x: &[Self], y: &[Self]) -> Self {
        vectors::simd_dot(x, y)
    }

    fn divide_or_zero(self, divisor: Self) -> Self {
        if divisor > 0.0 { self / divisor } else { 0.0 }
    }

    #[inline(always)]
    fn plus_scaled(self, factor: Self, other: Self) -> Self {
        self + factor * other
    }

    fn negate(self) -> Self {
        -self
    }
}

impl VectorEntry for Lanes {
    fn dot(x: &[Self], y: &[Self]) -> Self {
        dispatch_simd!(simd, {
            let mut sum = Self::default().load(simd);
            for (x, y) in x.iter().zip(y) {
                sum += x.load(simd) * y.load(simd);
            }
            Self::store(sum)
        })
    }

    fn divide_or_zero(self, divisor: Self) -> Self {
        Self::from_fn(|lane| self.0[lane].divide_or_zero(divisor.0[lane]))
    }

    #[inline(always)]
    fn plus_scaled(self, factor: Self, other: Self) -> Self {
        Self::from_fn(|lane| self.0[lane] + factor.0[lane] * other.0[lane])
    }

    fn negate(self) -> Self {
        self.scaled_by(-1.0)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn n_iterations_solve_an_n_by_n_system_and_a_zero_rhs_gives_zero() {
        let matrix = [[4.0, 1.0], [1.0, 3.0]];
        let multiply = |x: &[Lanes], output: &mut Vec<Lanes>| {
            *output = matrix.map(|[a, b]| Lanes::from_fn(|lane| a * x[0].0[lane] + b * x[1].0[lane])).into();
        };
        let rhs = [6.0, 7.0].map(|value| Lanes::from_fn(|lane| lane as f64 * value));
        let mut solver = ConjugateGradients::new(rhs.into(), multiply, |x, output| *output = x.to_vec());
        solver.run_iteration();
        solver.run_iteration();
        for (actual, expected) in solver.solution.iter().zip([1.0, 2.0]) {
            assert!((0..8).all(|lane| (actual.0[lane] - lane as f64 * expected).abs() < 1e-12));
        }
    }
}
