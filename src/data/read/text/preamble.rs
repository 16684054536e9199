//! Detection of the records above a table's first row: titles, the header, and the lines that continue the header.

use csv::ByteRecord;

use super::head::Head;
use super::header::{self, decode_names};
use super::separator::{Record, is_blank};
use super::shape::{RowShape, count_non_blank, trimmed_len};
use crate::data::Header;
use crate::data::read::cell;
use crate::data::read::name_hints::{self, is_in_list};

/// What the records above the data determine.
pub struct Preamble {
    /// The raw name of each column, and the index of the record that holds the names.
    pub header: Option<(ByteRecord, usize)>,
    /// The index of the first data record.
    pub first_row: usize,
    pub shape: RowShape,
}

/// Finds the header and the first row. Records above the header are skipped only if `may_skip_titles` is true.
pub fn detect_preamble(
    records: &[Record],
    header_option: Header,
    is_edge_list: bool,
    may_skip_titles: bool,
) -> Preamble {
    let head = Head::new(records, is_edge_list);
    let first_non_blank = head.find_record_from(0, &|index| !is_blank(head.cells(index)));
    let first_data = head.find_record_from(0, &|index| head.shape.is_data(head.cells(index)));

    let detect =
        || header::detect_header(&head, first_data).filter(|&index| may_skip_titles || index == first_non_blank);
    let fallback_index = if may_skip_titles { first_data } else { first_non_blank };
    let header_index = match header_option {
        Header::No => None,
        Header::Auto => detect(),
        Header::Yes => detect().or((fallback_index < records.len()).then_some(fallback_index)),
    };
    let first_row = match header_index {
        _ if !may_skip_titles => header_index.map_or(first_non_blank, |index| index + 1),
        Some(header_index) => {
            head.find_record_from(header_index + 1, &|index| !continues_header(&head, index, header_index))
        }
        None => {
            let last_title = (0..first_data).rfind(|&index| is_title(&head.shape, head.cells(index), header_option));
            last_title.map_or(0, |index| index + 1)
        }
    };

    let header = header_index.map(|index| (align_header_with_columns(&head, index), index));
    let column_count = header.as_ref().map_or(head.trimmed_width, |(names, _)| names.len());
    // A file that has blank records as spacers above its table uses them as spacers inside it too.
    let has_empty_rows = column_count > 1 && !records[..first_row].iter().any(|record| is_blank(&record.cells));
    Preamble { header, first_row, shape: RowShape { column_count, has_empty_rows, ..head.shape } }
}

/// Returns the header with the empty corner that R omits, and without blank cells after the last column.
fn align_header_with_columns(head: &Head, header_index: usize) -> ByteRecord {
    let mut names = head.strip_comment_marker(header_index);
    if names.len() + 1 == head.trimmed_width && head.has_row_names(header_index) {
        names = [&b""[..]].into_iter().chain(&names).collect();
    }
    names.truncate(trimmed_len(&names).max(head.trimmed_width));
    names
}

/// Whether `row`, which precedes the data of a table without a header, is a title and not a malformed row.
fn is_title(shape: &RowShape, row: &ByteRecord, header_option: Header) -> bool {
    let mismatches_shape = row.len() < shape.column_count || shape.count_text_cells(row) > 0;
    let is_one_cell = count_non_blank(row) <= 1 && shape.column_count > 1;
    let may_be_text_row = shape.is_edge_list || header_option == Header::No;
    let lacks_numbers = shape.count_numbers(row) == 0 && !may_be_text_row;
    let cannot_be_edge = shape.is_edge_list && (count_non_blank(row) == 1 || is_rule(row));
    (mismatches_shape && (is_one_cell || lacks_numbers)) || cannot_be_edge || shape.is_comment(row)
}

/// Whether the record at `index` belongs to the header at `header_index`, and so is not a row.
fn continues_header(head: &Head, index: usize, header_index: usize) -> bool {
    let row = head.cells(index);
    is_rule(row)
        || is_units(&head.shape, row)
        || is_orange_line(&head.shape, row, index - header_index)
        || is_qualtrics_line(head, index, header_index)
        || is_subtitle(head, row, header_index)
        || head.shape.is_comment(row)
}

/// Whether `row` is a horizontal rule.
fn is_rule(row: &ByteRecord) -> bool {
    row.iter().all(is_dashes) && !is_blank(row)
}

/// Whether `text` is blank or a segment of a horizontal rule, such as Markdown's `:---`.
fn is_dashes(text: &[u8]) -> bool {
    cell::trim_padding(text).iter().all(|byte| b"-=:".contains(byte))
}

/// Whether `row` has text in most numeric columns and nothing elsewhere. A row with a name or a class is data, even if
/// none of its numbers can be parsed.
fn is_units(shape: &RowShape, row: &ByteRecord) -> bool {
    let is_numeric = |column: usize| shape.numeric_columns.binary_search(&column).is_ok();
    !row.iter().any(cell::is_number)
        && 2 * shape.count_text_cells(row) >= shape.numeric_columns.len().max(1)
        && (0..row.len()).all(|column| is_numeric(column) || is_dashes(&row[column]))
}

/// Whether `row` is Orange's line of column types, or its line of column roles two lines below the names.
fn is_orange_line(shape: &RowShape, row: &ByteRecord, lines_below_header: usize) -> bool {
    let has_only =
        |keywords| row.iter().all(|text| cell::is_blank(text) || is_in_list(&cell::to_display_string(text), keywords));
    let is_types = shape.count_text_cells(row) > 0 && has_only("c d s t continuous discrete string time");
    let is_roles = lines_below_header == 2 && !is_blank(row) && has_only("class meta ignore weight");
    is_types || is_roles
}

/// Whether the record at `index` is Qualtrics' line of questions, or the line of `{"ImportId": …}` that follows it.
fn is_qualtrics_line(head: &Head, index: usize, header_index: usize) -> bool {
    let import_id_index = header_index + 2;
    index <= import_id_index
        && head.records.get(import_id_index).is_some_and(|record| record.cells[0].starts_with(b"{\"ImportId\""))
}

/// Whether `row` is a single text cell above numbers, such as a subtitle or the name of pandas' index. It must be too
/// short for a row, or precede edges; otherwise it is a row without measurements.
fn is_subtitle(head: &Head, row: &ByteRecord, header_index: usize) -> bool {
    let has_endpoint_header =
        || name_hints::find_endpoint_columns(&decode_names(head.cells(header_index)), false) == Some([0, 1]);
    let is_one_text_cell = count_non_blank(row) == 1 && row.iter().any(cell::is_text);
    is_one_text_cell
        && !head.shape.numeric_columns.is_empty()
        && (row.len() < head.trimmed_width || head.shape.is_edge_list || has_endpoint_header())
}
