//! The output of a format's parser.

use super::attributes::Attributes;
use super::edges::EdgeList;
use super::preview_model::{PREVIEW_ROW_COUNT, Preview, PreviewColumn};
use super::{BinaryArray, Grid, make_unique_names};
use crate::data::Role;

/// The cells of a file, before its columns have roles.
pub enum Content {
    Table(Grid),
    Edges(EdgeList),
    Array(BinaryArray),
}

/// A file's content, and the attributes of its vertices or of an array's rows.
pub type ParsedFile = (Content, Attributes);

impl Content {
    pub fn column_names(&self) -> Vec<String> {
        match self {
            Self::Table(grid) | Self::Edges(EdgeList { grid, .. }) => grid.column_names(),
            Self::Array(array) => make_unique_names(None, array.column_count()),
        }
    }

    /// # Panics
    /// If the content is an array.
    pub fn grid_mut(&mut self) -> &mut Grid {
        match self {
            Self::Table(grid) | Self::Edges(EdgeList { grid, .. }) => grid,
            Self::Array(_) => unreachable!("delimited text gives a grid"),
        }
    }

    /// Records each column's name and first cells in `preview`. The roles are set later.
    pub fn record_columns(&self, names: &[String], preview: &mut Preview) {
        let build_column = |(column, name): (usize, &String)| match self {
            Self::Table(grid) | Self::Edges(EdgeList { grid, .. }) => {
                PreviewColumn::new(name, Role::Ignored, grid.sample_cells(column))
            }
            Self::Array(array) => {
                let rows = 0..array.row_count().min(PREVIEW_ROW_COUNT);
                let cells = rows.map(|row| array.format_cell(row, column, &mut zmij::Buffer::new()).to_vec());
                PreviewColumn::new(name, Role::Ignored, cells)
            }
        };
        preview.is_edges = matches!(self, Self::Edges(_));
        preview.columns = names.iter().enumerate().map(build_column).collect();
    }
}
