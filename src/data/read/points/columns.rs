//! A table's columns as numbers and as text, before they have roles.

use std::borrow::Cow;

use super::chunk::ColumnStats;
use crate::data::read::NumberFormat;
use crate::data::read::name_hints::NameHint;
use crate::data::text_column::TextColumn;
use crate::data::{CsvStyle, Role};

#[derive(Default)]
pub struct ParsedTable {
    pub columns: Vec<ParsedColumn>,
    pub row_count: usize,
    /// The columns that may be numeric, in row-major order, with NaN where a cell is not a number.
    pub values: Vec<f64>,
    /// The number of columns in `values`.
    pub stride: usize,
    pub style: CsvStyle,
    pub notes: Vec<String>,
}

pub struct ParsedColumn {
    /// A unique, non-empty name.
    pub name: String,
    /// The cell of the header, if there is a header.
    pub heading: Option<String>,
    pub hint: NameHint,
    pub explicit_role: Option<Role>,
    /// The user's order of the levels, from lowest to highest.
    pub explicit_order: Vec<String>,
    /// The column's index within a row of [`ParsedTable::values`].
    pub slot: Option<usize>,
    /// The cells, unless they are all raw numbers and their text is not needed.
    pub text: Option<TextColumn>,
    pub format: NumberFormat,
    pub stats: ColumnStats,
    /// Whether the numbers were parsed from `text`, and so may be censored or flagged.
    pub was_reparsed: bool,
}

impl ParsedTable {
    /// Retains only `rows`, which must be ascending.
    pub fn retain_rows(&mut self, rows: &[u32]) {
        if rows.len() == self.row_count {
            return;
        }
        let mut retained_rows = rows.iter().peekable();
        let removed_rows: Vec<usize> =
            (0..self.row_count).filter(|&row| retained_rows.next_if_eq(&&(row as u32)).is_none()).collect();
        for column in &mut self.columns {
            // Subtract the removed cells that are not numbers from the column's counts.
            for &row in &removed_rows {
                if !column.slot.is_some_and(|slot| self.values[row * self.stride + slot].is_nan()) {
                    continue;
                }
                if column.text.as_ref().is_some_and(|cells| !column.format.is_missing(cells.get(row))) {
                    column.stats.invalid_count -= 1;
                } else {
                    column.stats.missing_count -= 1;
                }
            }
            if let Some(cells) = &mut column.text {
                *cells = cells.select_rows(rows.iter().map(|&row| Some(row as usize)));
            }
        }
        for (new_row, &old_row) in rows.iter().enumerate() {
            let start = old_row as usize * self.stride;
            self.values.copy_within(start..start + self.stride, new_row * self.stride);
        }
        self.row_count = rows.len();
        self.values.truncate(self.row_count * self.stride);
    }

    /// Whether `row` has no value in any column.
    pub fn is_empty_row(&self, row: usize) -> bool {
        self.columns.iter().all(|column| match (&column.text, column.slot) {
            (Some(cells), _) => cells.get(row).is_empty(),
            (None, slot) => slot.is_none_or(|slot| self.values[row * self.stride + slot].is_nan()),
        })
    }

    /// Iterates over the values of `column`, with NaN where a cell is not a number. It is empty without a slot.
    pub fn column_values(&self, column: &ParsedColumn) -> impl Iterator<Item = f64> + Clone {
        let start = column.slot.unwrap_or(usize::MAX);
        self.values.get(start..).unwrap_or_default().iter().step_by(self.stride.max(1)).copied()
    }

    /// Iterates over the values of `column` that are not NaN.
    pub fn column_numbers(&self, column: &ParsedColumn) -> impl Iterator<Item = f64> + Clone {
        self.column_values(column).filter(|value| !value.is_nan())
    }

    pub fn number_count(&self, column: &ParsedColumn) -> usize {
        column.slot.map_or(0, |_| self.row_count - column.stats.missing_count - column.stats.invalid_count)
    }

    /// Whether `column` holds numbers, apart from a few invalid cells.
    pub fn is_numeric(&self, column: &ParsedColumn) -> bool {
        let number_count = self.number_count(column);
        let invalid_count = column.stats.invalid_count;
        number_count > 0 && (4 * invalid_count <= number_count || (invalid_count == 1 && number_count > 1))
    }

    /// Returns the raw text of `column` if it is stored, and otherwise its formatted values.
    pub fn column_cells<'a>(&self, column: &'a ParsedColumn) -> Cow<'a, TextColumn> {
        let format_value = |value: f64| if value.is_nan() { String::new() } else { value.to_string() };
        match &column.text {
            Some(cells) => Cow::Borrowed(cells),
            None => Cow::Owned(self.column_values(column).map(format_value).collect()),
        }
    }
}
