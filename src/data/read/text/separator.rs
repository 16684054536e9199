//! Splitting of text into records: the separator between the cells, and whether quotes group them.

use csv::ByteRecord;

use super::lines::split_lines;
use crate::data::Separator;
use crate::data::read::cell;

/// The separators in the order in which they win a tie. Spaces and commas are the likeliest to occur inside cells.
pub const SEPARATORS: [(Separator, u8); 5] = [
    (Separator::Tab, b'\t'),
    (Separator::Semicolon, b';'),
    (Separator::Comma, b','),
    (Separator::Bar, b'|'),
    (Separator::Space, b' '),
];

/// How a line is split into cells.
#[derive(Debug, Clone, Copy)]
pub struct Dialect {
    pub separator: u8,
    /// If false, a quote is an ordinary character.
    pub has_quoting: bool,
}

/// A row of cells, and its byte offset in the text.
pub struct Record {
    pub cells: ByteRecord,
    pub start: usize,
}

impl Dialect {
    pub fn new(separator: u8) -> Self {
        Self { separator, has_quoting: true }
    }

    /// Enables quoting, unless it would merge lines of `text` that are each a complete row.
    pub fn detect(text: &[u8], separator: u8) -> Self {
        let quoted = Self::new(separator);
        let unquoted = Self { separator, has_quoting: false };
        if memchr::memchr(b'"', text).is_none() {
            return quoted;
        }
        let (width, _) = find_modal_width(&unquoted.parse_records(slice_head(text)));
        let mut odd_line_count = 0;
        let mut has_opening_quote = false;
        for (line, _) in split_lines(text).filter(|(line, _)| has_odd_quotes(line)) {
            let mut cells = line.split(|&byte| byte == separator);
            if cells.clone().count() != width || width == 1 {
                return quoted;
            }
            odd_line_count += 1;
            has_opening_quote |= cells.any(|cell| cell.starts_with(b"\""));
        }
        // In standard CSV, a single unclosed quote is an error to report.
        let quotes_are_literal = has_opening_quote && (odd_line_count > 1 || separator.is_ascii_whitespace());
        if quotes_are_literal { unquoted } else { quoted }
    }

    pub fn create_reader(self, text: &[u8]) -> csv::Reader<&[u8]> {
        csv::ReaderBuilder::new()
            .delimiter(self.separator)
            .quoting(self.has_quoting)
            .has_headers(false)
            .flexible(true)
            .buffer_capacity(text.len().clamp(16, 1 << 16))
            .from_reader(text)
    }

    /// Parses all records of `text`, including those whose cells are all blank.
    pub fn parse_records(self, text: &[u8]) -> Vec<Record> {
        let to_record = |cells: ByteRecord| {
            let start = cells.position().map_or(0, |position| position.byte() as usize);
            Record { cells, start }
        };
        self.create_reader(text).into_byte_records().map_while(Result::ok).map(to_record).collect()
    }
}

impl Separator {
    pub(super) fn to_byte(self) -> Option<u8> {
        SEPARATORS.into_iter().find_map(|(separator, byte)| (separator == self).then_some(byte))
    }

    pub(crate) fn from_byte(byte: u8) -> Self {
        SEPARATORS.into_iter().find_map(|(separator, other)| (other == byte).then_some(separator)).unwrap_or(Self::Auto)
    }
}

pub fn has_odd_quotes(text: &[u8]) -> bool {
    memchr::memchr_iter(b'"', text).count() % 2 == 1
}

/// Returns the complete lines at the start of `text` that detection examines: 200 lines, or at least 12 once they
/// exceed 128 KiB, and none that starts after 4 MiB. Leading comments and empty lines are not counted.
pub fn slice_head(text: &[u8]) -> &[u8] {
    let mut line_count = 0;
    let mut end = 0;
    for (line, terminator) in split_lines(text) {
        if line_count >= 200 || (line_count >= 12 && end > 1 << 17) || end > 1 << 22 {
            break;
        }
        line_count += usize::from(!line.is_empty() && (line_count > 0 || !starts_as_comment(line)));
        end += line.len() + usize::from(terminator.is_some());
    }
    &text[..end]
}

pub fn is_blank(cells: &ByteRecord) -> bool {
    cells.iter().all(cell::is_blank)
}

/// Whether `text` starts with a comment marker that is not part of a token, as it is in `#12` and `#N/A`.
pub fn starts_as_comment(text: &[u8]) -> bool {
    matches!(text, [b'#' | b'%'] | [b'#' | b'%', b' ' | b'#' | b'%', ..] | [b'`', b'`', b'`', ..])
}

/// Iterates over the records that are neither blank nor comments.
pub fn filter_candidate_rows(records: &[Record]) -> impl Iterator<Item = &ByteRecord> + Clone {
    records.iter().map(|record| &record.cells).filter(|cells| !is_blank(cells) && !starts_as_comment(&cells[0]))
}

/// Returns the most common cell count, and the fraction of the candidate rows that has it. Ties go to the later row.
pub fn find_modal_width(records: &[Record]) -> (usize, f64) {
    let widths: Vec<usize> = filter_candidate_rows(records).map(ByteRecord::len).collect();
    let frequencies = widths.iter().map(|&width| (width, widths.iter().filter(|&&other| other == width).count()));
    let mode = frequencies.max_by_key(|&(_, row_count)| row_count);
    mode.map_or((0, 0.0), |(width, row_count)| (width, row_count as f64 / widths.len() as f64))
}
