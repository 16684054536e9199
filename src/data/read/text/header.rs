//! Detection of the record that names a table's columns.

use csv::ByteRecord;

use super::head::{Head, MAX_SAMPLE_COLUMNS};
use super::number_header::is_header_of_numbers;
use super::separator::is_blank;
use super::shape::count_non_blank;
use crate::data::read::{cell, name_hints};
use crate::data::text_column::TextColumn;

pub fn decode_names(row: &ByteRecord) -> Vec<String> {
    row.iter().map(cell::to_display_string).collect()
}

/// Returns the index of the header, given that of the first record that looks like data. The strongest evidence is
/// tested first.
pub fn detect_header(head: &Head, first_data_index: usize) -> Option<usize> {
    let record_count = head.records.len();
    if let Some(index) = (0..record_count.min(first_data_index + 3)).find(|&index| is_endpoint_header(head, index)) {
        return Some(index);
    }
    // A title, a row of groups, the names and their units may all precede the data. Ties go to the topmost.
    let mut preceding = (0..first_data_index).rev().filter(|&index| !is_blank(head.cells(index)));
    let candidates = preceding.clone().filter(|&index| could_be_names(head, index));
    if let Some(index) = candidates.max_by_key(|&index| rank_as_names(head, index)) {
        return Some(index);
    }
    if first_data_index < record_count && is_data_like_header(head, first_data_index) {
        return Some(first_data_index);
    }
    preceding.next().filter(|&index| is_commented_or_mismatched_header(head, index))
}

/// Whether the record at `index` is `source,target` or similar, and those names do not recur below as vertices.
fn is_endpoint_header(head: &Head, index: usize) -> bool {
    let row = head.strip_comment_marker(index);
    let Some(columns) = name_hints::find_endpoint_columns(&decode_names(&row), head.shape.is_edge_list) else {
        return false;
    };
    let is_endpoint_name =
        |text: &[u8]| columns.iter().any(|&column| cell::trim_padding(text) == cell::trim_padding(&row[column]));
    let recurs = || head.rows_below(index).filter(|other| **other != row).flatten().any(is_endpoint_name);
    row.len().abs_diff(head.shape.column_count) <= 1 && !row.iter().any(cell::is_number) && !recurs()
}

/// Whether the record at `index` spans the table, is at least half full, and has mostly text in the numeric columns.
fn could_be_names(head: &Head, index: usize) -> bool {
    let row = head.strip_comment_marker(index);
    let shape = &head.shape;
    let lacks_only_corner = || row.len() + 1 == shape.column_count && !shape.is_edge_list && head.has_row_names(index);
    !shape.is_comment(head.cells(index))
        && (row.len() >= shape.column_count || lacks_only_corner())
        && 2 * count_non_blank(&row) >= head.trimmed_width
        && shape.count_text_cells(&row) > shape.count_numbers(&row)
}

/// Ranks a candidate header: first by whether it fits the table's width, and then by its number of non-empty names. A
/// recognised name such as `id` counts as one more.
fn rank_as_names(head: &Head, index: usize) -> (bool, usize) {
    let names = decode_names(&head.strip_comment_marker(index));
    let column_count = head.shape.column_count;
    let has_recognised_name = names.iter().any(|name| name_hints::classify_name(name).is_metadata());
    // The corner is often empty, so it does not count.
    let name_count = names.iter().skip(1).filter(|name| !name.is_empty()).count().min(column_count - 1);
    (names.len() <= column_count + 1, name_count + usize::from(has_recognised_name))
}

/// Whether the record at `index` is the header although it looks like data.
fn is_data_like_header(head: &Head, index: usize) -> bool {
    if head.shape.numeric_columns.is_empty() {
        return !head.shape.is_edge_list && is_header_of_text_table(head, index);
    }
    is_header_of_numbers(head, index)
}

/// In a table without numbers, a record is the header unless its cells recur in most of the columns that have
/// duplicates.
fn is_header_of_text_table(head: &Head, index: usize) -> bool {
    let candidate = head.cells(index);
    let mut non_unique_count = 0;
    let mut recurring_count = 0;
    for (column, name) in candidate.iter().enumerate().take(head.shape.column_count.min(MAX_SAMPLE_COLUMNS)) {
        let cells: TextColumn =
            head.rows_below(index).filter(|row| *row != candidate).map(|row| &row[column]).collect();
        let recurs = !cell::is_blank(name) && cells.iter().any(|cell| cell == name);
        non_unique_count += usize::from(recurs || !cells.is_unique());
        recurring_count += usize::from(recurs);
    }
    2 * recurring_count < non_unique_count.max(1)
}

/// Whether the record at `index` is a header in a comment, as NumPy writes it, or a header whose width differs from its
/// rows'. The latter must be reported as an error, and not skipped as a title.
fn is_commented_or_mismatched_header(head: &Head, index: usize) -> bool {
    let row = head.strip_comment_marker(index);
    let shape = &head.shape;
    if shape.is_comment(head.cells(index)) {
        let is_code_fence = || row[0].starts_with(b"`");
        return row.len() == shape.column_count && count_non_blank(&row) == shape.column_count && !is_code_fence();
    }
    let has_only_names = row.iter().all(|text| cell::is_blank(text) || cell::is_text(text));
    count_non_blank(&row) > 1 && !shape.is_edge_list && has_only_names
}
