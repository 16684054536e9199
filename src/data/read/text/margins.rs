//! Detection of the table in a text, between the titles above it and the footnotes below it.

use std::ops::Range;

use csv::ByteRecord;

use super::grid::{Grid, count_lines};
use super::lines::split_lines;
use super::separator::{self, Dialect, Record, filter_candidate_rows, is_blank};
use super::shape::count_non_blank;
use super::{aligned, preamble, separator_detection};
use crate::data::read::messages::{format_quantity, quote_text};
use crate::data::read::{Preview, cell, name_hints};
use crate::data::text_column::TextColumn;
use crate::data::{Bytes, ReadOptions, Separator, limits};
use crate::{Error, Result};

/// The search for footnotes stops after this many bytes of comments and blank lines.
const MAX_FOOTER_GAP_BYTES: usize = 1 << 14;

/// Finds the table in `text`, and records each detected option in `preview`.
pub fn find_table(text: Bytes, options: &ReadOptions, is_edge_list: bool, preview: &mut Preview) -> Result<Grid> {
    let line_count = count_lines(&text)?;
    let range = apply_explicit_margins(&text, options);
    let detect_separator = || separator_detection::detect_separator(&text[range.clone()], !is_edge_list);
    let separator = options.separator.to_byte().unwrap_or_else(detect_separator);
    preview.separator = Some(Separator::from_byte(separator));
    preview.has_header = Some(false);
    preview.skip = 0;
    preview.skip_footer = 0;
    let (text, range, dialect) = convert_to_delimited(text, range, separator);

    let head = separator::slice_head(&text[range.clone()]);
    let mut records = dialect.parse_records(head);
    if head.len() < range.len() && records.len() > 2 && dialect.has_quoting && separator::has_odd_quotes(head) {
        // The head ends inside a quoted cell.
        records.pop();
    }
    check_records(&records, &text)?;
    let preamble = preamble::detect_preamble(&records, options.header, is_edge_list, options.skip.is_none());
    let (header, header_index) = preamble.header.unzip();
    let find_offset = |index: usize| range.start + records.get(index).map_or(head.len(), |record| record.start);
    let table_start = find_offset(header_index.unwrap_or(preamble.first_row));
    let body = find_offset(preamble.first_row)..range.end;
    let non_blank_count = records[..preamble.first_row].iter().filter(|record| !is_blank(&record.cells)).count();
    let skipped_count = non_blank_count - usize::from(header.is_some());

    let mut grid =
        Grid::new(text, dialect, body, header, preamble.shape.column_count, Some(preamble.shape), line_count);
    if skipped_count > 0 {
        grid.notes.push(format!("Skipped {} above the data.", format_quantity(skipped_count, "line")));
    }
    if options.skip_footer.is_none() {
        drop_footnotes(&mut grid, is_edge_list);
    }
    grid.read_sample();
    let footer = &grid.text[grid.body.end..range.end];
    preview.has_header = Some(grid.header.is_some());
    preview.skip = grid.find_line_number(table_start) - 1;
    preview.skip_footer = split_lines(footer).filter(|(line, _)| !line.is_empty()).count();
    Ok(grid)
}

/// Returns the byte range that remains after `options.skip` lines and `options.skip_footer` non-empty lines are
/// removed.
fn apply_explicit_margins(text: &[u8], options: &ReadOptions) -> Range<usize> {
    let mut breaks = memchr::memchr2_iter(b'\n', b'\r', text).filter(|&offset| !text[offset..].starts_with(b"\r\n"));
    let start = match options.skip {
        None | Some(0) => 0,
        Some(line_count) => breaks.nth(line_count as usize - 1).map_or(text.len(), |offset| offset + 1),
    };
    let mut end = text.len();
    for _ in 0..options.skip_footer.unwrap_or(0) {
        if end == start {
            break;
        }
        end = start + find_last_line_start(&text[start..end]);
    }
    start..end
}

/// Converts `text[range]` to tab-separated text if it is aligned with spaces. Returns the text, the table's range in
/// it, and its dialect.
fn convert_to_delimited(text: Bytes, range: Range<usize>, separator: u8) -> (Bytes, Range<usize>, Dialect) {
    let table = &text[range.clone()];
    if separator != b' ' || aligned::is_space_delimited(table) {
        let dialect = Dialect::detect(table, separator);
        return (text, range, dialect);
    }
    let converted = [&text[..range.start], &aligned::convert_to_tabs(table)].concat();
    let range = range.start..converted.len();
    (converted.into(), range, Dialect::new(b'\t'))
}

/// Rejects `records`, the first of the table in `text`, if they are too wide, have no rows, or form an adjacency list.
fn check_records(records: &[Record], text: &[u8]) -> Result<()> {
    let (width, agreement) = separator::find_modal_width(records);
    limits::check_table(0, width)?;
    if width == 0 {
        // Unless the whole text is blank, other margins may find rows.
        let create_error = if text.trim_ascii().is_empty() { Error::File } else { Error::Data };
        return Err(create_error("The file is empty.".into()));
    }
    if agreement < 0.9 && is_adjacency_list(records) {
        let advice = "Save it as an edge list, with one pair of vertices to a line, or as GraphML";
        return Err(Error::File(format!("This is an adjacency list, which cannot be read. {advice}.")));
    }
    Ok(())
}

/// Returns the byte offset of the last non-empty line.
fn find_last_line_start(text: &[u8]) -> usize {
    let end = text.iter().rposition(|byte| !matches!(byte, b'\n' | b'\r')).unwrap_or(0);
    memchr::memrchr2(b'\n', b'\r', &text[..end]).map_or(0, |offset| offset + 1)
}

/// Shortens `grid.body` to exclude the footnotes and empty rows below the table.
fn drop_footnotes(grid: &mut Grid, is_edge_list: bool) {
    let is_edge_list = is_edge_list || name_hints::find_endpoint_columns(&grid.column_names(), false).is_some();
    let mut end = grid.body.end;
    while grid.notes.len() < limits::SPARE_LINES {
        let start = grid.body.start + find_last_line_start(&grid.text[grid.body.start..end]);
        if start == grid.body.start {
            break;
        }
        let line = &grid.text[start..end];
        // A spreadsheet may write a million empty rows below its last.
        let is_empty_row = line.iter().all(|&byte| byte == grid.dialect.separator || byte <= b' ');
        if end == grid.body.end && is_empty_row {
            end = start;
            grid.body.end = start;
            continue;
        }
        if grid.body.end - end > MAX_FOOTER_GAP_BYTES {
            break;
        }
        let Some(Record { cells: row, .. }) = grid.dialect.parse_records(line).pop() else { break };
        end = start;
        if is_blank(&row) || !grid.is_row(&row) {
            continue;
        }
        let Some(first_text) = row.iter().find(|text| cell::is_text(text)) else { break };
        if !is_footnote(&row, first_text, grid.column_count, is_edge_list) || separator::has_odd_quotes(line) {
            break;
        }
        grid.notes.push(format!("Skipped line {}, {}.", grid.find_line_number(start), quote_text(first_text)));
        grid.body.end = start;
    }
}

/// Whether `row`, whose first text cell is `text`, is a footnote. A row with only a name, such as "Plot 9", is not.
fn is_footnote(row: &ByteRecord, text: &[u8], column_count: usize, is_edge_list: bool) -> bool {
    let is_prose = text.windows(2).any(|pair| pair == b": ") || text.split(|&byte| byte == b' ').count() > 3;
    let is_one_cell = count_non_blank(row) == 1 && column_count > 1;
    let is_short_phrase = row.len() < column_count && (text.contains(&b' ') || text.contains(&b':'));
    let is_split_prose = row.len() != column_count && is_prose && !row.iter().skip(1).any(cell::is_number);
    // A total below an edge list has only one endpoint. Below a table it is a row, which its numbers identify later.
    let is_total = is_edge_list
        && count_non_blank(row) < column_count
        && name_hints::normalise_name(&cell::to_display_string(text)).contains("total");
    (is_one_cell && (is_prose || is_short_phrase)) || is_split_prose || is_total
}

/// Whether each row starts with a unique vertex, and continues with vertices that start other rows.
fn is_adjacency_list(records: &[Record]) -> bool {
    let rows: Vec<&ByteRecord> = filter_candidate_rows(records).collect();
    let sources: TextColumn = rows.iter().map(|row| &row[0]).collect();
    let targets: Vec<&[u8]> = rows.iter().flat_map(|row| row.iter().skip(1).take(20)).collect();
    let matched_count = targets.iter().filter(|&&target| sources.iter().any(|source| source == target)).count();
    rows.len() > 3
        && sources.is_unique()
        && !targets.iter().copied().any(cell::is_fraction)
        && 3 * matched_count > targets.len()
}
