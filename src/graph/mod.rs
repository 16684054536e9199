//! The sparse graph, and its construction from points.

pub(crate) mod arcs;
pub(crate) mod builder;
mod components;
pub(crate) mod contract;
pub(crate) mod duplicates;
pub(crate) mod index;
mod input;
pub mod kernel;
pub mod neighbours;
mod numbering;
pub(crate) mod order;
mod points;
mod principal;
mod quantised;
pub(crate) mod scaling;
pub(crate) mod space;
mod sparse;

pub use components::{Components, DisjointSets};
pub(crate) use duplicates::Duplicates;
pub use input::Input;
pub(crate) use numbering::Numbering;
pub use points::Points;
pub use sparse::{Edge, Graph};
