//! Every row and column of a user's file, for look-ups and for export.
//!
//! Cells are parsed from the file's text on demand, so that a large file is not held in memory twice.

use std::ops::Range;
use std::sync::Arc;

use csv::ByteRecord;

use super::read::cell::{self, trim_zero_fraction};
use super::read::{BinaryArray, Grid, NumberFormat};
use super::text_column::TextColumn;
use super::{CsvStyle, Role};
use crate::{Points, Progress};

/// The rows of a table, or the vertices of a graph, with all their columns.
#[derive(Debug, Clone)]
pub struct Table {
    pub(super) body: TableBody,
    /// The columns of `body`, followed by those of `added_columns`.
    columns: Vec<Column>,
    /// The cells of a graph's ids and attributes, and of joined columns.
    added_columns: Vec<TextColumn>,
    row_count: usize,
    /// The row of each vertex, ascending, or `None` if every row is a vertex.
    pub(super) vertex_rows: Option<Vec<u32>>,
    #[cfg_attr(not(any(feature = "cli", feature = "web")), expect(dead_code, reason = "only the exports read it"))]
    pub(crate) style: CsvStyle,
}

/// The storage of the file's own cells.
#[derive(Debug, Clone)]
pub(super) enum TableBody {
    /// Text, and the byte offset of each row in it.
    Text(Box<Grid>, Vec<u32>),
    Array(BinaryArray),
    Points(Arc<Points>),
    /// The rows are a graph's vertices, which have only added columns.
    None,
}

/// A column of a [`Table`].
#[derive(Debug, Clone)]
pub struct Column {
    /// Non-empty, and unique in the table.
    pub name: String,
    pub role: Role,
    /// The levels of a category, or those of an ordered column in ascending order.
    pub levels: Vec<String>,
    pub(super) format: NumberFormat,
}

impl Table {
    pub(super) fn new(body: TableBody, columns: Vec<Column>, row_count: usize, style: CsvStyle) -> Self {
        Self { body, columns, added_columns: Vec::new(), row_count, vertex_rows: None, style }
    }

    /// Builds the table of a graph, whose only column is its vertices' `ids`.
    pub(super) fn from_ids(ids: TextColumn, style: CsvStyle) -> Self {
        let mut table = Self::new(TableBody::None, Vec::new(), ids.len(), style);
        table.add_column("id", Role::Id, NumberFormat::default(), ids);
        table
    }

    /// Appends a column with one of `cells` for each row. Any other column with the same `role` becomes ignored.
    pub(super) fn add_column(&mut self, name: &str, role: Role, format: NumberFormat, cells: TextColumn) {
        let mut name = name.to_string();
        while self.columns.iter().any(|column| column.name == name) {
            name += &format!(" ({})", self.columns.len() + 1);
        }
        for column in self.columns.iter_mut().filter(|column| column.role == role) {
            column.role = Role::Ignored;
        }
        self.columns.push(Column { name, role, levels: Vec::new(), format });
        self.added_columns.push(cells);
    }

    pub fn row_count(&self) -> usize {
        self.row_count
    }

    /// The file's columns from left to right, followed by the joined ones. A graph's first column is its `id`.
    pub fn columns(&self) -> &[Column] {
        &self.columns
    }

    fn body_column_count(&self) -> usize {
        self.columns.len() - self.added_columns.len()
    }

    /// The number of rows that are vertices.
    pub fn vertex_count(&self) -> usize {
        self.vertex_rows.as_ref().map_or(self.row_count, Vec::len)
    }

    /// The row that `vertex` represents.
    pub fn row_of(&self, vertex: usize) -> usize {
        self.vertex_rows.as_ref().and_then(|rows| rows.get(vertex)).map_or(vertex, |&row| row as usize)
    }

    /// The vertex that represents `row`, or `None` for a total or a row without measurements.
    pub fn vertex_of(&self, row: usize) -> Option<usize> {
        match &self.vertex_rows {
            Some(rows) => rows.binary_search(&row.try_into().ok()?).ok(),
            None => (row < self.row_count).then_some(row),
        }
    }

    /// Parses each row's id, if a column has that role.
    pub(super) fn read_ids(&self) -> Option<TextColumn> {
        let index = self.columns.iter().position(|column| column.role == Role::Id)?;
        let mut ids = TextColumn::default();
        self.for_each_raw_row(0..self.row_count, &[index], &mut |_, row| ids.push(cell::trim_padding(&row[0])));
        Some(ids)
    }

    /// Calls `visit` with each of `rows` and its unparsed cells in `columns`, which are indices into [`Self::columns`].
    ///
    /// # Panics
    /// If one of `columns` is out of range.
    pub(crate) fn for_each_raw_row(
        &self,
        rows: Range<usize>,
        columns: &[usize],
        visit: &mut dyn FnMut(usize, &ByteRecord),
    ) {
        let mut rows = rows.start..rows.end.min(self.row_count);
        let body_column_count = self.body_column_count();
        let mut selected_cells = ByteRecord::new();
        let mut digits = zmij::Buffer::new();
        let selects_whole_record =
            matches!(self.body, TableBody::Text(..)) && columns.iter().copied().eq(0..body_column_count);
        let mut emit_row = |row: usize, record: &ByteRecord| {
            if selects_whole_record {
                return visit(row, record);
            }
            selected_cells.clear();
            for &column in columns {
                selected_cells.push_field(match &self.body {
                    _ if column >= body_column_count => self.added_columns[column - body_column_count].get(row),
                    TableBody::Array(array) => array.format_cell(row, column, &mut digits),
                    TableBody::Points(points) => trim_zero_fraction(digits.format(points.row(row)[column])),
                    TableBody::Text(..) | TableBody::None => &record[column],
                });
            }
            visit(row, &selected_cells);
        };
        if let TableBody::Text(grid, row_offsets) = &self.body
            && !rows.is_empty()
            && columns.iter().any(|&column| column < body_column_count)
        {
            let start = row_offsets[rows.start] as usize;
            let end = row_offsets.get(rows.end).map_or(grid.body.end, |&offset| offset as usize);
            // These rows have been parsed before, so this cannot fail.
            _ = grid.for_each_row_in(start..end, Progress::NONE, &mut |record, _| {
                if let Some(row) = rows.next() {
                    emit_row(row, record);
                }
                Ok(())
            });
        } else {
            let empty_record = ByteRecord::new();
            for row in rows {
                emit_row(row, &empty_record);
            }
        }
    }

    /// The heading of `column` in the file, which may be empty or a duplicate.
    #[cfg(any(feature = "cli", feature = "web"))]
    pub(crate) fn raw_heading(&self, column: usize) -> &[u8] {
        let header = if let TableBody::Text(grid, _) = &self.body { grid.header.as_ref() } else { None };
        header.and_then(|header| header.get(column)).unwrap_or(self.columns[column].name.as_bytes())
    }

    /// Whether the features are a binary array.
    #[cfg(any(feature = "cli", feature = "web"))]
    pub(crate) fn is_array(&self) -> bool {
        matches!(self.body, TableBody::Array(_))
    }

    /// Returns the indices of all columns except an array's features, which are neither searched nor exported.
    #[cfg(any(feature = "cli", feature = "web"))]
    pub(crate) fn list_text_columns(&self) -> Vec<usize> {
        let is_array_feature = |column: usize| self.is_array() && self.columns[column].role == Role::Feature;
        (0..self.columns.len()).filter(|&column| !is_array_feature(column)).collect()
    }

    /// Whether the rows are the vertices of a graph or a matrix.
    pub(crate) fn is_graph(&self) -> bool {
        matches!(self.body, TableBody::None)
    }

    /// Whether all of the file's text is ASCII.
    #[cfg(any(feature = "cli", feature = "web"))]
    pub(crate) fn is_ascii(&self) -> bool {
        !matches!(&self.body, TableBody::Text(grid, _) if !grid.is_ascii())
            && self.columns.iter().all(|column| column.name.is_ascii())
            && self.added_columns.iter().flat_map(TextColumn::iter).all(<[u8]>::is_ascii)
    }
}
