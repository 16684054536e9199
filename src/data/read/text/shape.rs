//! The structure that a table's rows share, by which a record is classified as a row, a comment or neither.

use csv::ByteRecord;

use super::separator::starts_as_comment;
use crate::data::read::cell;

/// The maximum number of rows from which the numeric columns are detected.
const SAMPLE_ROW_COUNT: usize = 40;

/// A record of this shape is a row, even if it starts with a comment marker.
#[derive(Debug, Clone)]
pub struct RowShape {
    pub column_count: usize,
    /// The indices of the columns that hold numbers, ascending.
    pub numeric_columns: Vec<usize>,
    pub is_edge_list: bool,
    /// Whether `,,,` is a row of missing values. It is not in a file that uses it as a spacer above the table.
    pub has_empty_rows: bool,
}

impl RowShape {
    /// Infers the shape of `rows`, which all have `column_count` cells. Their first half is ignored, as it may have
    /// titles.
    pub fn from_rows(rows: &[&ByteRecord], column_count: usize, is_edge_list: bool) -> Self {
        let sample = rows[rows.len() / 2..].iter().take(SAMPLE_ROW_COUNT);
        let count_cells =
            |column: usize, predicate: fn(&[u8]) -> bool| sample.clone().filter(|row| predicate(&row[column])).count();
        let is_numeric = |&column: &usize| count_cells(column, cell::is_number) > count_cells(column, cell::is_text);
        let numeric_columns = (0..column_count).filter(is_numeric).collect();
        Self { column_count, numeric_columns, is_edge_list, has_empty_rows: false }
    }

    /// Counts the numbers that `row` has in the numeric columns.
    pub fn count_numbers(&self, row: &ByteRecord) -> usize {
        self.count_in_numeric_columns(row, cell::is_number)
    }

    /// Counts the text cells that `row` has in the numeric columns.
    pub fn count_text_cells(&self, row: &ByteRecord) -> usize {
        self.count_in_numeric_columns(row, cell::is_text)
    }

    fn count_in_numeric_columns(&self, row: &ByteRecord, predicate: fn(&[u8]) -> bool) -> usize {
        self.numeric_columns.iter().filter_map(|&column| row.get(column)).filter(|cell| predicate(cell)).count()
    }

    /// Whether `row` starts with `#` or `%` and does not match the shape, or is the code fence around a Markdown table.
    #[inline]
    pub fn is_comment(&self, row: &ByteRecord) -> bool {
        let first_cell = row.get(0).unwrap_or_default();
        if !matches!(first_cell, [b'#' | b'%', ..] | [b'`', b'`', b'`', ..]) {
            return false;
        }
        if row.len() < self.column_count || trimmed_len(row) > self.column_count {
            return true;
        }
        let number_count = self.count_numbers(row);
        let text_count = self.count_text_cells(row);
        if starts_as_comment(first_cell) {
            return self.is_edge_list || number_count == 0 || text_count > 0;
        }
        // A cell such as `#12` or `#rust` may be its row's name, unless the first column is numeric.
        let replaces_number = self.numeric_columns.first() == Some(&0) && cell::is_text(first_cell);
        text_count > number_count || replaces_number
    }

    /// Whether `row` is unambiguously a data row.
    pub fn is_data(&self, row: &ByteRecord) -> bool {
        let number_count = self.count_numbers(row);
        let has_values = match self.numeric_columns.len() {
            0 => count_non_blank(row) > self.column_count / 2,
            numeric_count => number_count > self.count_text_cells(row) && number_count >= numeric_count.min(2),
        };
        row.len() >= self.column_count && has_values && !self.is_comment(row)
    }
}

pub fn count_non_blank(row: &ByteRecord) -> usize {
    row.iter().filter(|cell| !cell::is_blank(cell)).count()
}

/// The length of `row` without its trailing blank cells.
pub fn trimmed_len(row: &ByteRecord) -> usize {
    row.len() - row.iter().rev().take_while(|cell| cell::is_blank(cell)).count()
}
