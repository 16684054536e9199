//! Statistics of a result: its summary, its scores against known labels, and the profile of each cluster.
//!
//! The method never reads the labels. They are compared with the result only here.

#[cfg(any(feature = "cli", feature = "web"))]
mod annotations;
#[cfg(any(test, feature = "web"))]
mod attribute;
mod commute;
mod interner;
mod names;
mod neighbours;
#[cfg(any(test, feature = "web"))]
mod notable;
mod number_format;
#[cfg(any(feature = "cli", feature = "web"))]
mod prediction;
mod profiles;
#[cfg(feature = "web")]
mod search;
#[cfg(any(test, feature = "web"))]
pub(crate) mod small_graph;
mod subset;
mod summary;
#[cfg(test)]
mod tests;

#[cfg(any(feature = "cli", feature = "web"))]
pub(crate) use annotations::Annotations;
#[cfg(any(test, feature = "web"))]
pub(crate) use attribute::VertexAttribute;
#[cfg(feature = "web")]
pub(crate) use commute::compute_distance_precision;
pub use commute::{CommuteQuality, commute_quality};
pub(crate) use names::Names;
#[cfg(any(feature = "cli", feature = "web"))]
pub(crate) use neighbours::compute_nearest_neighbour_ari;
pub use neighbours::{NeighbourComparison, NeighbourScores};
#[cfg(any(test, feature = "web"))]
pub(crate) use number_format::DisplayFormat;
#[cfg(any(feature = "cli", feature = "web"))]
pub(crate) use prediction::Prediction;
#[cfg(feature = "web")]
pub(crate) use profiles::compute_group_profiles;
pub use profiles::{Contrast, Figure, Profile, profiles};
#[cfg(feature = "web")]
pub(crate) use search::*;
pub(crate) use subset::Subset;
pub use summary::{Effect, Figures, KindCounts, Summary};

pub use crate::cluster::scores::adjusted_rand_index;
