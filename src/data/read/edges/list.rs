//! The unparsed rows of an edge list.

use crate::data::read::Grid;
use crate::data::text_column::TextColumn;

pub struct EdgeList {
    pub grid: Grid,
    /// The vertex ids, if the file declares them. Otherwise they are the endpoints, in order of first appearance.
    pub vertices: Option<TextColumn>,
    /// Whether the source and target columns number separate sets of vertices.
    pub is_bipartite: bool,
}

impl EdgeList {
    pub fn new(mut grid: Grid) -> Self {
        grid.skip_empty_rows();
        Self { grid, vertices: None, is_bipartite: false }
    }
}
