//! Results as files. Each writer takes any [`std::io::Write`], which should be buffered.

mod csv_writer;
mod distances;
mod edges;
mod graphml;
mod listing;
mod nodes;
mod npy;
mod profiles;
#[cfg(test)]
pub(crate) mod tests;

#[cfg(feature = "cli")]
pub use distances::get_unique_ids;
pub use distances::{write_distance_pairs, write_vertex_table};
pub use edges::write_edges;
#[cfg(feature = "web")]
pub use graphml::escape_xml;
pub use graphml::write_graphml;
pub use listing::{DistanceListing, DistanceQuery};
pub use nodes::write_nodes;
pub use npy::write_npy;
pub use profiles::write_cluster_profiles;
#[cfg(feature = "web")]
pub use profiles::write_group_profiles;
