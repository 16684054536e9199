//! Detection of headers that consist of numbers: pandas' 0,1,2, years or wavelengths.

use csv::ByteRecord;

use super::head::{Head, MAX_SAMPLE_COLUMNS};
use crate::data::read::cell;
use crate::data::read::name_hints::{self, NameHint};
use crate::data::text_column::TextColumn;
use crate::sorting::find_min_max;

/// A series of this many numbers is rarely monotone by chance.
const MIN_LONG_SERIES_LENGTH: usize = 6;

/// Whether the record at `index`, which is the first that looks like data, is a header nevertheless.
pub fn is_header_of_numbers(head: &Head, index: usize) -> bool {
    if has_empty_corner(head, index) {
        return true;
    }
    if head.shape.is_edge_list {
        return false;
    }
    let Some(next_row) = head.rows_below(index).next() else { return false };
    let numbers = parse_numbers(head.cells(index));
    if index == 0 && has_id_or_label_name(head, &numbers) {
        return true;
    }
    // If the next row ascends evenly too, so may all the data. Any two ascending numbers do, so two are no evidence.
    if numbers.len() != 2 && find_constant_step(&parse_numbers(next_row)).is_some() {
        return false;
    }
    let is_long_even_series = find_constant_step(&numbers).is_some() && numbers.len() >= MIN_LONG_SERIES_LENGTH;
    is_long_even_series || is_column_numbering(head, index, &numbers) || is_axis(head, index, &numbers)
}

/// Whether the record at `index` has an empty first cell above row names, as only a header does.
fn has_empty_corner(head: &Head, index: usize) -> bool {
    let row = head.cells(index);
    cell::is_blank(&row[0])
        && !has_decimal_marks(row)
        && TextColumn::from_iter(row).is_unique()
        && head.has_row_names(index)
}

/// Whether the first record has, besides its `numbers`, a name such as `id` or `class` that does not recur below it.
fn has_id_or_label_name(head: &Head, numbers: &[f64]) -> bool {
    head.cells(0).iter().enumerate().any(|(column, name)| {
        matches!(name_hints::classify_name(&cell::to_display_string(name)), NameHint::Id | NameHint::Label(0))
            && (head.shape.numeric_columns.contains(&column) || is_ascending(numbers))
            && head.rows_below(0).all(|row| row.get(column) != Some(name))
    })
}

/// Whether `numbers` are 0,1,2,3 as pandas writes them, or 1,2,3 above rows of fractions.
fn is_column_numbering(head: &Head, index: usize, numbers: &[f64]) -> bool {
    if find_constant_step(numbers) != Some(1.0) || numbers[0] > 1.0 || has_decimal_marks(head.cells(index)) {
        return false;
    }
    let is_all_fractions = |row: &ByteRecord| row.iter().filter(|cell| cell.contains(&b'.')).count() >= numbers.len();
    (numbers[0] == 0.0 && numbers.len() >= 4) || head.rows_below(index).all(is_all_fractions)
}

/// Whether `numbers` are years or wavelengths: a monotone series that lies outside the values below it.
fn is_axis(head: &Head, index: usize, numbers: &[f64]) -> bool {
    let is_monotone = is_ascending(numbers) || numbers.is_sorted_by(|a, b| a > b);
    // A short series must be regular, and start as high as years and wavelengths do.
    let is_plausible = match numbers.len() {
        0 | 1 => false,
        MIN_LONG_SERIES_LENGTH.. => true,
        length => {
            let is_evenly_spaced = length >= 3 && find_constant_step(numbers).is_some();
            numbers[0] >= 100.0 && (is_evenly_spaced || numbers.iter().copied().all(is_year))
        }
    };
    is_monotone && is_plausible && is_outlying(head, index)
}

/// Whether most numbers of the record at `index` are far outside their column's range, or are its only year.
fn is_outlying(head: &Head, index: usize) -> bool {
    let is_outlier = |column: usize| {
        let Some(value) = cell::parse_number(&head.cells(index)[column], b'.') else { return false };
        let mut values_below = head.rows_below(index).filter_map(|row| cell::parse_number(&row[column], b'.'));
        let (min, max) = find_min_max(values_below.clone());
        // The column's range, extended by its own length at each end.
        let extended_range = 2.0 * min - max..=2.0 * max - min;
        !extended_range.contains(&value) || (is_year(value) && !values_below.any(is_year))
    };
    let columns = &head.shape.numeric_columns[..head.shape.numeric_columns.len().min(MAX_SAMPLE_COLUMNS)];
    2 * columns.iter().filter(|&&column| is_outlier(column)).count() > columns.len()
}

fn parse_numbers(row: &ByteRecord) -> Vec<f64> {
    row.iter().filter_map(|cell| cell::parse_number(cell, b'.')).collect()
}

fn has_decimal_marks(row: &ByteRecord) -> bool {
    row.iter().any(|cell| cell.contains(&b'.') || cell.contains(&b','))
}

fn is_year(value: f64) -> bool {
    value.fract() == 0.0 && (1800.0..=2100.0).contains(&value)
}

fn is_ascending(numbers: &[f64]) -> bool {
    numbers.is_sorted_by(|a, b| a < b)
}

/// Returns the difference between consecutive `numbers`, if it is positive and constant to within 1%.
fn find_constant_step(numbers: &[f64]) -> Option<f64> {
    let step = numbers.get(1)? - numbers[0];
    numbers.array_windows().all(|[previous, next]| (next - previous - step).abs() < 0.01 * step).then_some(step)
}
