//! Seeded random numbers that are the same on every platform.

use rand_pcg::Pcg32;
use rand_pcg::rand_core::{Rng, SeedableRng};

/// A seeded stream. Released experiments depend on its exact values.
pub struct Random(Pcg32);

impl Random {
    pub fn new(seed: u64) -> Self {
        Self(Pcg32::seed_from_u64(seed))
    }

    /// Draws uniformly from [0, 1).
    pub fn next_uniform(&mut self) -> f64 {
        (self.0.next_u64() >> 11) as f64 / (1u64 << 53) as f64
    }

    /// Draws 32 random bits.
    pub fn next_bits(&mut self) -> u32 {
        self.0.next_u32()
    }

    /// Draws uniformly from `0..count`.
    pub fn next_index(&mut self, count: usize) -> usize {
        (self.next_uniform() * count as f64) as usize
    }

    /// Draws from the standard normal distribution, by the Box–Muller transform.
    pub fn next_normal(&mut self) -> f64 {
        let radius = (-2.0 * libm::log(1.0 - self.next_uniform())).sqrt();
        radius * libm::cos(std::f64::consts::TAU * self.next_uniform())
    }
}
