//! Counts of a column's present and distinct values, from which its role is inferred.

use super::columns::{ParsedColumn, ParsedTable};

/// A text column with more distinct values than this holds names or free text, unless its role is explicit.
pub const MAX_LEVELS: usize = 50;
/// The maximum number of classes in a column of integers or text.
const MAX_CLASSES: usize = 10_000;
/// The maximum number of classes in a column with fractions.
const MAX_FRACTIONAL_CLASSES: usize = 20;

/// Counts the cells that are not missing. Returns 0 for a column of names or free text, which is always complete.
pub fn count_present_cells(table: &ParsedTable, column: &ParsedColumn) -> usize {
    match &column.text {
        _ if column.slot.is_some() => table.row_count - column.stats.missing_count,
        Some(cells) if cells.count_distinct(MAX_LEVELS) <= MAX_LEVELS.min(table.row_count - 1) => {
            cells.iter().filter(|text| !column.format.is_missing_category(text)).count()
        }
        _ => 0,
    }
}

/// Whether the cells of `column` form classes with a mean size of at least two rows.
pub fn is_class_column(table: &ParsedTable, column: &ParsedColumn) -> bool {
    let limit = if is_integer_column(table, column) { MAX_CLASSES } else { MAX_FRACTIONAL_CLASSES };
    let max_class_count = limit.min(table.row_count / 2);
    (2..=max_class_count).contains(&count_distinct_cells(column, max_class_count))
}

/// Whether every number in `column` is an integer.
pub fn is_integer_column(table: &ParsedTable, column: &ParsedColumn) -> bool {
    table.column_numbers(column).all(|value| value.fract() == 0.0)
}

/// Counts the distinct numbers in `column`, up to `max_count`.
pub fn count_distinct_numbers(table: &ParsedTable, column: &ParsedColumn, max_count: usize) -> usize {
    let mut distinct = Vec::new();
    for value in table.column_numbers(column) {
        if distinct.len() == max_count {
            break;
        }
        if !distinct.contains(&value) {
            distinct.push(value);
        }
    }
    distinct.len()
}

/// Counts the distinct cells in `column`, up to `max_count + 1`. Returns 0 if its text is not stored.
pub fn count_distinct_cells(column: &ParsedColumn, max_count: usize) -> usize {
    column.text.as_ref().map_or(0, |cells| cells.count_distinct(max_count))
}

pub fn has_unique_cells(column: &ParsedColumn) -> bool {
    column.text.as_ref().is_some_and(|cells| cells.is_unique())
}
