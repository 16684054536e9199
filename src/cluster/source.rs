//! The input from which the densified graph H was built.

use super::geometry::Geometry;
use crate::Graph;

/// An edge list is treated like points in many dimensions. See [`Geometry::evenness_weight`]. Fitted on the benchmark.
const EDGE_LIST_EVENNESS_WEIGHT: f64 = 0.8;

#[derive(Clone, Copy)]
pub(crate) enum GraphSource<'a> {
    Points(&'a Geometry),
    /// The input graph, normalised to a maximum weight of 1.
    Edges(&'a Graph),
}

impl GraphSource<'_> {
    /// Returns the number of rows that `vertex` represents.
    pub(super) fn get_mass(self, vertex: usize) -> f64 {
        match self {
            Self::Points(geometry) => geometry.masses[vertex],
            Self::Edges(_) => 1.0,
        }
    }

    /// The weight of the preference for even cluster sizes, from 0 to 1.
    pub(super) fn evenness_weight(self) -> f64 {
        match self {
            Self::Points(geometry) => geometry.evenness_weight(),
            Self::Edges(_) => EDGE_LIST_EVENNESS_WEIGHT,
        }
    }
}
