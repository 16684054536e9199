//! The cells of a [`Table`] as the page displays them.

use std::ops::Range;

use super::Role;
use super::read::cell;
use super::table::{Column, Table};

/// A cell of a [`Table`].
#[derive(Debug, Clone, PartialEq)]
pub struct Cell {
    /// The text in the file, without padding.
    pub text: String,
    /// The value in the file, if it is a number. It is never an imputed value.
    pub number: Option<f64>,
    /// Whether the points have a value from similar rows instead.
    pub is_imputed: bool,
}

impl Table {
    /// Parses every cell of the column called `name`, in one pass over the file.
    #[cfg(test)]
    pub fn read_column(&self, name: &str) -> Option<Vec<Cell>> {
        let index = self.columns().iter().position(|column| column.name == name)?;
        let mut cells = Vec::with_capacity(self.row_count());
        self.for_each_row(0..self.row_count(), &[index], &mut |_, row| cells.extend_from_slice(row));
        Some(cells)
    }

    /// Parses the cells of `row` and nothing else. Returns no cells if `row` is out of range.
    pub fn read_row(&self, row: usize) -> Vec<Cell> {
        let all_columns = Vec::from_iter(0..self.columns().len());
        let mut result = Vec::new();
        self.for_each_row(row..row.saturating_add(1), &all_columns, &mut |_, cells| result = cells.into());
        result
    }

    /// Like [`Self::for_each_raw_row`], with the cells parsed.
    pub fn for_each_row(&self, rows: Range<usize>, columns: &[usize], visit: &mut dyn FnMut(usize, &[Cell])) {
        let mut cells = Vec::new();
        self.for_each_raw_row(rows, columns, &mut |row, raw_cells| {
            let is_vertex = self.vertex_of(row).is_some();
            let parse_cell =
                |(&column, raw_text): (&usize, &[u8])| self.columns()[column].parse_cell(raw_text, is_vertex);
            cells.clear();
            cells.extend(columns.iter().zip(raw_cells).map(parse_cell));
            visit(row, &cells);
        });
    }
}

impl Column {
    /// Parses one cell. It can be imputed only if its row `is_vertex`.
    fn parse_cell(&self, raw_text: &[u8], is_vertex: bool) -> Cell {
        let text = cell::to_display_string(raw_text);
        let number = self.format.parse_cell(raw_text);
        let is_missing = match self.role {
            Role::Feature => number.is_none(),
            Role::Category | Role::Ordered => {
                !self.levels.contains(&text)
                    && !self.levels.iter().any(|level| cell::fold_spelling(level) == cell::fold_spelling(&text))
            }
            _ => false,
        };
        Cell { text, number, is_imputed: is_missing && is_vertex }
    }
}
