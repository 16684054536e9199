//! The random walk that defines commute times: at each step, a walker takes an edge with probability wᵢⱼ / dᵢ.
//!
//! [`RoundTrips`] simulates walkers, and [`WalkDistribution`] computes their exact distribution. Both do a bounded
//! amount of work per call, and their results do not depend on how the work is divided between calls.

mod distribution;
mod hops;
mod round_trips;
#[cfg(test)]
mod tests;
mod transitions;

pub use distribution::WalkDistribution;
pub use hops::find_farthest_vertex;
pub use round_trips::RoundTrips;
