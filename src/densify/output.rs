//! The result type that all densifiers share.

use crate::{Edge, Graph};

/// The result of a densifier, on the vertices of its input.
#[derive(Debug)]
pub struct DensifierOutput {
    /// H.
    pub graph: Graph,
    /// The boundary of the Dirichlet problem. Other methods have no seeds.
    pub seeds: Vec<Edge>,
    /// The relative residual of the method's solver, or 0 if it has none.
    pub residual: f64,
    /// The step count of the long walks, if the method took any.
    pub walk_length: Option<u32>,
    /// Notes for the user, one sentence each.
    pub notes: Vec<String>,
}
