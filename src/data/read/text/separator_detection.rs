//! Detection of the separator by scoring each candidate on the head of the file.

use super::aligned;
use super::lines::split_lines;
use super::separator::{Dialect, Record, SEPARATORS, filter_candidate_rows, find_modal_width, slice_head};
use crate::data::read::cell;

/// Returns the separator on which the header and the rows agree best. A space also stands for aligned text.
///
/// A candidate's score is the fraction of rows that have the modal width, plus 1 if all do, minus half the fraction of
/// cells that still look like several.
pub fn detect_separator(text: &[u8], may_be_one_column: bool) -> u8 {
    let head = slice_head(text);
    if let [b's', b'e', b'p', b'=', declared_separator, b'\r' | b'\n', ..] = *head {
        return declared_separator;
    }
    let mut best_separator = b',';
    let mut best_score = f64::MIN;
    for (_, separator) in SEPARATORS {
        let records = if separator == b' ' && !aligned::is_space_delimited(head) {
            Dialect::new(b'\t').parse_records(&aligned::convert_to_tabs(head))
        } else {
            Dialect::detect(head, separator).parse_records(head)
        };
        let (width, agreement) = find_modal_width(&records);
        let penalty = compute_unsplit_fraction(&records, width, separator) / 2.0;
        let is_table = width > 1 && !(may_be_one_column && is_one_column(head, &records, separator));
        let score = if is_table {
            agreement + agreement.floor() - penalty
        } else if width == 1 {
            // With one column, the separator that splits nothing wins, and a comma wins a tie.
            0.4 * agreement - penalty + if separator == b',' { 1e-9 } else { 0.0 }
        } else {
            continue;
        };
        if score > best_score {
            best_separator = separator;
            best_score = score;
        }
        // Splitting at spaces would split at the same tabs, and inside cells as well.
        if separator == b'\t' && is_table && agreement == 1.0 {
            break;
        }
    }
    best_separator
}

/// Whether `records` are one name above numbers such as 2,5 and 3,1, split at their decimal commas.
fn is_one_column(head: &[u8], records: &[Record], separator: u8) -> bool {
    let mut data_lines = split_lines(head).skip(1).map(|(line, _)| line).filter(|line| !line.is_empty());
    separator == b','
        && filter_candidate_rows(records).next().is_some_and(|header| header.len() == 1)
        && !head.contains(&b'.')
        && data_lines.all(|line| cell::parse_with_mark(line, b',').is_some())
}

/// Computes the fraction of cells that look like several, in a sample of the rows with `width` cells.
fn compute_unsplit_fraction(records: &[Record], width: usize, separator: u8) -> f64 {
    let rows = filter_candidate_rows(records).filter(|row| row.len() == width).take(30);
    let cells: Vec<&[u8]> = rows.flat_map(|row| row.iter().take(50)).collect();
    let unsplit_count = cells.iter().filter(|text| has_unsplit_cells(text, separator)).count();
    unsplit_count as f64 / cells.len().max(1) as f64
}

/// Whether `text` looks like several cells that a wrong `separator` did not split, such as `816;3` or `2.5 3.1`.
fn has_unsplit_cells(text: &[u8], separator: u8) -> bool {
    let is_digit_or_quote = |byte: u8| byte.is_ascii_digit() || byte == b'"';
    let is_boundary = |&[previous, byte, next]: &[u8; 3]| match byte {
        b' ' => is_digit_or_quote(previous) && (is_digit_or_quote(next) || matches!(next, b' ' | b'-')),
        // In prose, punctuation follows a letter and precedes a space.
        b';' | b',' | b'|' | b'\t' => byte != separator && (next != b' ' || is_digit_or_quote(previous)),
        _ => false,
    };
    let text = cell::trim_padding(text);
    let ends_with_separator = separator == b' ' && text.len() > 1 && matches!(text.last(), Some(b',' | b';'));
    (ends_with_separator || text.array_windows().any(is_boundary)) && !cell::is_number(text) && !text.starts_with(b"{")
}
