//! Detection of numeric id columns, by patterns that measurements do not have.

use super::columns::{ParsedColumn, ParsedTable};

/// With fewer rows than this, any pattern may occur by chance.
const MIN_ROWS: usize = 8;
/// The minimum row count at which row numbers may have gaps.
const MIN_ROWS_WITH_GAPS: usize = 50;

/// Whether the column at `index` is an id. Ids usually come first, so a later column must be an exact row count.
pub fn identifies_rows(table: &ParsedTable, index: usize) -> bool {
    let column = &table.columns[index];
    match index {
        _ if table.row_count < MIN_ROWS => false,
        0 => is_dense_range(table, column) || has_serial_numbers(table, column, &table.columns[1..]),
        _ => is_sequence_from(table, column, 0) || is_sequence_from(table, column, 1),
    }
}

fn is_sequence_from(table: &ParsedTable, column: &ParsedColumn, start: i32) -> bool {
    table.column_values(column).zip(start..).all(|(value, expected)| value == f64::from(expected))
}

/// Whether `column` holds unique integers that cover most of their range, in any order. A column that is sorted or has
/// no heading need only cover a fifth.
fn is_dense_range(table: &ParsedTable, column: &ParsedColumn) -> bool {
    let row_count = table.row_count;
    let values = table.column_values(column);
    let may_be_sparse = row_count >= MIN_ROWS_WITH_GAPS && (column.heading.is_none() || values.clone().is_sorted());
    let max_gap_count = if may_be_sparse { 4 * row_count } else { row_count / MIN_ROWS_WITH_GAPS * 12 };
    let min = values.clone().fold(f64::MAX, f64::min);
    let mut is_seen = vec![false; row_count + max_gap_count];
    for value in values {
        match is_seen.get_mut((value - min) as usize) {
            Some(is_seen) if value.fract() == 0.0 && !*is_seen => *is_seen = true,
            _ => return false,
        }
    }
    true
}

/// Whether `column` has no heading and holds long integers that are not round, rarely repeat, and are over 100 times
/// the magnitude of `other_columns`.
fn has_serial_numbers(table: &ParsedTable, column: &ParsedColumn, other_columns: &[ParsedColumn]) -> bool {
    if column.heading.is_some() || !table.column_values(column).all(|value| value.fract() == 0.0 && value > 0.0) {
        return false;
    }
    let compute_fraction = |predicate: fn(f64) -> bool| {
        table.column_values(column).filter(|&value| predicate(value)).count() as f64 / table.row_count as f64
    };
    let is_long = compute_fraction(|value| value >= 1e4) > 0.9;
    let is_round = compute_fraction(|value| value % 10.0 == 0.0) >= 0.5;
    let is_much_smaller = |other: &ParsedColumn| 100.0 * other.stats.max.max(-other.stats.min) < column.stats.max;
    let is_mostly_unique = || 10 * table.column_cells(column).count_distinct(usize::MAX) >= 9 * table.row_count;
    is_long && !is_round && other_columns.iter().all(is_much_smaller) && is_mostly_unique()
}
