//! Resistance, commute time and related distances; the Laplacian spectrum and its bounds.
//!
//! Weights are conductances, and every distance between two components is infinite. [`Network`] answers distance
//! queries, exactly by sparse elimination or, on a large graph, approximately by random projection. [`spectra`]
//! computes the lowest eigenpairs, and [`Diagnostics`] and [`Collapse`] measure how informative the distances are.

#![allow(clippy::needless_range_loop, reason = "in the kernels, indexed loops keep the sums in registers")]

mod accuracy;
mod bounds;
mod collapse;
mod component;
mod component_queries;
mod cut_ratio;
mod diagnostics;
mod elimination;
mod embedding;
mod estimate;
mod flow_norm;
mod iterative;
mod metric;
pub(crate) mod multilevel;
pub(crate) mod nearest;
mod network;
pub(crate) mod partial_sort;
pub(crate) mod sample;
mod signatures;
mod sketch;
mod spectrum;
pub(crate) mod subgraphs;
#[cfg(test)]
mod tests;
#[cfg(feature = "web")]
pub(crate) mod walk;

pub use accuracy::{Accuracy, Measured, Precision};
pub use bounds::Cheeger;
pub use collapse::Collapse;
pub(crate) use component::MAX_TABLE_VERTICES;
pub use cut_ratio::{CutRatio, cut_ratio};
pub use diagnostics::{Diagnostics, Gap};
pub use embedding::commute_embedding;
pub use metric::Distance;
pub use nearest::Nearest;
pub use network::Network;
pub(crate) use spectrum::MAX_EIGENPAIRS;
pub use spectrum::{Spectrum, spectra};
