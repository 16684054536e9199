//! Text whose columns are aligned with spaces. It is converted to tab-separated text, line for line.
//!
//! A gutter is a character position that is blank in every line of the table.

use memchr::memmem;

use super::lines::split_lines;
use super::separator::{self, Dialect};
use crate::data::read::cell;

/// Whether single spaces separate the cells as commas would, so that `text` needs no conversion.
pub fn is_space_delimited(text: &[u8]) -> bool {
    // R escapes quotes, and networkx writes dictionaries with spaces in them.
    let has_special_syntax = || contains_any(text, &[b"\\\"", b" {'", b" {}"]);
    let needs_tokenising =
        memchr::memchr3(b'\t', b'\\', b'{', text).is_some() && (text.contains(&b'\t') || has_special_syntax());
    !needs_tokenising && (!is_padded(text) || has_empty_cells(text))
}

fn contains_any(text: &[u8], patterns: &[&[u8]]) -> bool {
    patterns.iter().any(|pattern| memmem::find(text, pattern).is_some())
}

fn is_padded(text: &[u8]) -> bool {
    text.starts_with(b" ") || contains_any(text, &[b"  ", b"\n ", b"\r "])
}

/// Whether two spaces denote an empty cell: all rows have the same number of spaces, and at least one has no padding.
fn has_empty_cells(text: &[u8]) -> bool {
    let head = separator::slice_head(text);
    let (_, agreement) = separator::find_modal_width(&Dialect::new(b' ').parse_records(head));
    agreement == 1.0 && split_table_lines(head).any(|line| !is_padded(line) && !line.ends_with(b" "))
}

/// Splits each line at every run of spaces or, if cells are blank or contain spaces, at the gutters.
pub fn convert_to_tabs(text: &[u8]) -> Vec<u8> {
    let title_len = measure_title(text);
    let table = &text[title_len..];
    let gutters = if needs_gutters(table) { find_gutters(table) } else { Vec::new() };
    let mut output = Vec::with_capacity(text.len());
    let mut offset = 0;
    for (line, terminator) in split_lines(text) {
        if gutters.is_empty() || line.starts_with(b"#") {
            split_at_spaces(line, &mut output);
        } else {
            split_at_gutters(if offset < title_len { &[] } else { &gutters }, line, &mut output);
        }
        offset += line.len() + 1;
        output.extend(terminator);
    }
    output
}

/// Iterates over the lines that are neither blank nor comments.
fn split_table_lines(text: &[u8]) -> impl Iterator<Item = &[u8]> {
    split_lines(text).map(|(line, _)| line).filter(|line| !cell::is_blank(line) && !line.starts_with(b"#"))
}

fn count_tokens(line: &[u8]) -> usize {
    line.split(u8::is_ascii_whitespace).filter(|token| !token.is_empty()).count()
}

/// Returns the byte length of the title, or 0. A title is prose above an empty line, and would cross the gutters.
fn measure_title(text: &[u8]) -> usize {
    let prefix = &text[..text.len().min(300)];
    let precedes_empty_line =
        |&offset: &usize| matches!(prefix[offset..], [b'\n', b'\n' | b'\r', ..] | [b'\r', b'\r', ..]);
    let title_end = (0..prefix.len()).find(precedes_empty_line);
    title_end.filter(|&end| memmem::find(&text[..end], b"  ").is_none()).unwrap_or(0)
}

/// Whether `text` is aligned, splitting it at spaces gives no table, and splitting it at gutters preserves its numbers.
fn needs_gutters(text: &[u8]) -> bool {
    let head: Vec<&[u8]> = split_table_lines(text).take(50).collect();
    let padded_count = head.iter().filter(|line| memmem::find(line.trim_ascii_end(), b"  ").is_some()).count();
    if 2 * padded_count <= head.len() || head.iter().any(|line| line.contains(&b'\t') || line.contains(&b'"')) {
        return false;
    }
    let has_blank_corner = head[0].starts_with(b" ") && head.iter().skip(1).all(|line| !line.starts_with(b" "));
    let token_count = count_tokens(head[0]);
    if !has_blank_corner && split_table_lines(text).all(|line| count_tokens(line) == token_count) {
        return false;
    }
    let gutters = find_gutters(text);
    let mut by_spaces = Vec::new();
    let mut by_gutters = Vec::new();
    for line in head {
        split_at_spaces(line, &mut by_spaces);
        split_at_gutters(&gutters, line, &mut by_gutters);
        by_spaces.push(b'\t');
        by_gutters.push(b'\t');
    }
    let count_numbers = |cells: &[u8]| cells.split(|&byte| byte == b'\t').filter(|cell| cell::is_number(cell)).count();
    10 * count_numbers(&by_gutters) >= 9 * count_numbers(&by_spaces)
}

/// Iterates over the bytes of a UTF-8 line, each with the position of the character that it belongs to.
fn enumerate_character_positions(line: &[u8]) -> impl Iterator<Item = (usize, u8)> {
    line.iter().scan(0usize, |character_count, &byte| {
        *character_count += usize::from(byte & 0xc0 != 0x80);
        Some((character_count.saturating_sub(1), byte))
    })
}

/// Returns the gutter at which each column but the last ends. Header text with no data below it joins the next column.
fn find_gutters(text: &[u8]) -> Vec<usize> {
    const HEADER: u8 = 1;
    const DATA: u8 = 2;
    // For each position, flags for whether the header and whether any data line has a character there.
    let mut occupancy = Vec::new();
    for (line_index, line) in split_table_lines(text).enumerate() {
        occupancy.resize(occupancy.len().max(line.len()), 0);
        for (position, _) in enumerate_character_positions(line).filter(|&(_, byte)| byte != b' ') {
            occupancy[position] |= if line_index == 0 { HEADER } else { DATA };
        }
    }
    let mut gutters = Vec::new();
    let mut has_data = false;
    for (position, flags) in occupancy.into_iter().chain([0]).enumerate() {
        has_data |= flags & DATA != 0;
        if flags == 0 && has_data {
            gutters.push(position);
            has_data = false;
        }
    }
    gutters.pop();
    gutters
}

/// Appends `line` to `output` with a tab at each of `gutters`, and with each cell trimmed.
fn split_at_gutters(gutters: &[usize], line: &[u8], output: &mut Vec<u8>) {
    let mut gutters = gutters.iter().peekable();
    let mut start = 0;
    for (offset, (position, _)) in enumerate_character_positions(line).enumerate() {
        if gutters.next_if_eq(&&position).is_some() {
            output.extend(line[start..offset].trim_ascii());
            output.push(b'\t');
            start = offset;
        }
    }
    output.extend(line[start..].trim_ascii());
    if !cell::is_blank(line) {
        output.extend(gutters.map(|_| b'\t'));
    }
}

/// Appends `line` to `output` with a tab for each run of spaces. Quoted text is not split, and neither is the
/// dictionary in braces that networkx writes after an edge.
fn split_at_spaces(line: &[u8], output: &mut Vec<u8>) {
    let mut remaining = line.trim_ascii();
    while !remaining.is_empty() {
        let is_quoted = remaining[0] == b'"' && remaining[1..].contains(&b'"');
        if is_quoted {
            remaining = copy_quoted_text(remaining, output);
        }
        let is_dictionary = !is_quoted && remaining.starts_with(b"{") && remaining.ends_with(b"}");
        let end = memchr::memchr2(b' ', b'\t', remaining).filter(|_| !is_dictionary).unwrap_or(remaining.len());
        output.extend(&remaining[..end]);
        remaining = remaining[end..].trim_ascii_start();
        if !remaining.is_empty() {
            output.push(b'\t');
        }
    }
}

/// Copies `text`, which starts with a quote, up to its closing quote, and returns the remainder from that quote on. R's
/// escape `\"` is written as CSV's `""`.
fn copy_quoted_text<'a>(text: &'a [u8], output: &mut Vec<u8>) -> &'a [u8] {
    output.push(b'"');
    let mut remaining = &text[1..];
    loop {
        match remaining {
            [b'\\' | b'"', b'"', tail @ ..] => {
                output.extend(b"\"\"");
                remaining = tail;
            }
            [] | [b'"', ..] => return remaining,
            [byte, tail @ ..] => {
                output.push(*byte);
                remaining = tail;
            }
        }
    }
}
