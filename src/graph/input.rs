//! The input of a run: points or a graph.

use std::sync::Arc;

use super::{Graph, Points};

/// The input of a run. It has no class labels, so that they cannot influence the result.
#[derive(Debug, Clone, PartialEq)]
pub enum Input {
    Points(Arc<Points>),
    Graph(Arc<Graph>),
}

impl Input {
    /// The number of points or vertices.
    pub fn vertex_count(&self) -> usize {
        match self {
            Self::Points(points) => points.len(),
            Self::Graph(graph) => graph.vertex_count(),
        }
    }
}

impl From<Points> for Input {
    fn from(points: Points) -> Self {
        Self::Points(Arc::new(points))
    }
}

impl From<Graph> for Input {
    fn from(graph: Graph) -> Self {
        Self::Graph(Arc::new(graph))
    }
}
