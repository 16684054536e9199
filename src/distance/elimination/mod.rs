//! Star–mesh elimination: a subtraction-free Cholesky factorisation of a Laplacian.
//!
//! This is Kron reduction in the form of Grassmann, Taksar and Heyman, on panels in approximate minimum degree order.
//! It is implemented here because the libraries' sparse Cholesky subtracts on the diagonal, and loses weak bridges.
//!
//! Removing a vertex of degree d, and joining each pair of its neighbours by wᵤ·wₜ/d, preserves all resistances between
//! the remaining vertices. Each degree is summed from the weights and never updated by subtraction, so every value
//! keeps its relative accuracy however many orders of magnitude the weights span.

mod all_pairs;
mod factor;
mod plan;
mod selected;
mod solve;

pub use all_pairs::TableKind;
pub use factor::LaplacianFactor;
pub use plan::EliminationPlan;
pub use selected::SelectedResistances;
