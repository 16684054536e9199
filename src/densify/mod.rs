//! The densifiers, which turn a graph W into a denser graph H on the same vertices.
//!
//! The stages of the Dirichlet densifier are the `long_walks` or the paper's `walks`, the `oracle` with its seeds, the
//! `edginess` that solves a Dirichlet problem on the `line_graph`, and the `assembly`, `filter` and `balance` of H.
//! `dirichlet` runs them. The long walks and the filter share one `sketch`. The paper's other methods are `sdp`, `eldan`
//! and `anchor`.

mod absorption;
pub mod anchor;
mod assembly;
mod balance;
mod changes;
pub mod dirichlet;
mod edginess;
pub mod eldan;
#[cfg(any(test, feature = "web"))]
pub mod explain;
mod filter;
mod lazy_walk;
mod line_graph;
mod long_walks;
mod oracle;
mod output;
pub mod sdp;
pub(crate) mod sketch;
mod steps;
#[cfg(test)]
mod tests;
mod two_paths;
pub mod walks;

pub use changes::{Change, Kind, iter_changes};
#[cfg(any(test, feature = "web"))]
pub(crate) use long_walks::compute_candidate_count;
pub use oracle::Oracle;
pub use output::DensifierOutput;
pub(crate) use steps::SketchSteps;
pub use steps::Steps;
