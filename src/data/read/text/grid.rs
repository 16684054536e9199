//! A table of text cells with a fixed column count, parsed on demand from the file's text.

use std::ops::Range;

use csv::ByteRecord;

use super::header;
use super::separator::{self, Dialect, has_odd_quotes, is_blank};
use super::shape::{RowShape, trimmed_len};
use crate::data::read::messages::{capitalise_first, format_quantity};
use crate::data::read::{cell, make_unique_names};
use crate::data::text_column::TextColumn;
use crate::data::{Bytes, CsvStyle, limits};
use crate::{Error, Progress, Result, Stage};

/// The minimum size of a chunk that is parsed in parallel with others.
const CHUNK_BYTES: usize = 1 << 18;
/// The number of bytes parsed between two progress reports.
const PROGRESS_INTERVAL_BYTES: usize = 1 << 21;

/// A callback that receives a row and its byte offset in the text.
pub type RowVisitor<'a> = dyn FnMut(&ByteRecord, usize) -> Result<()> + 'a;
/// A callback that appends the text of the cell at a row and a column to a buffer.
type CellWriter<'a> = dyn FnMut(usize, usize, &mut Vec<u8>) + 'a;

pub fn describe_skipped_comments(comment_count: usize) -> Option<String> {
    (comment_count > 0)
        .then(|| format!("Skipped {} below the first row.", format_quantity(comment_count, "comment line")))
}

#[derive(Debug, Clone)]
pub struct Grid {
    pub(super) text: Bytes,
    pub dialect: Dialect,
    /// The byte range of the data rows in `text`.
    pub body: Range<usize>,
    /// The raw column names.
    pub header: Option<ByteRecord>,
    pub column_count: usize,
    /// Distinguishes rows from comments. If it is `None`, every record is a row.
    shape: Option<RowShape>,
    /// What messages call a record, such as "row" or "edge", if `text` is generated and its line numbers mean nothing.
    pub record_noun: Option<&'static str>,
    /// The first data rows.
    pub sample: Vec<ByteRecord>,
    /// The number of non-empty lines, which is an upper bound on the row count.
    pub line_count: usize,
    /// The file's style, except for its decimal mark.
    pub style: CsvStyle,
    /// The columns that the format declares categorical, even if their values are digits.
    pub nominal_columns: Vec<usize>,
    pub notes: Vec<String>,
}

impl Grid {
    pub(super) fn new(
        text: Bytes,
        dialect: Dialect,
        body: Range<usize>,
        header: Option<ByteRecord>,
        column_count: usize,
        shape: Option<RowShape>,
        line_count: usize,
    ) -> Self {
        Self {
            text,
            dialect,
            body,
            header,
            column_count,
            shape,
            record_noun: None,
            sample: Vec::new(),
            line_count,
            style: CsvStyle { separator: dialect.separator, ..CsvStyle::default() },
            nominal_columns: Vec::new(),
            notes: Vec::new(),
        }
    }

    /// Builds the grid of a format whose structure is explicit, so that nothing is detected.
    pub fn from_cells(
        names: Option<&[String]>,
        row_count: usize,
        column_count: usize,
        record_noun: &'static str,
        write_cell: &mut CellWriter,
    ) -> Result<Self> {
        let text = Self::write_csv(row_count, column_count, b',', write_cell)?;
        let body = 0..text.len();
        let header = names.map(ByteRecord::from);
        let mut grid = Self::new(text, Dialect::new(b','), body, header, column_count, None, row_count);
        grid.record_noun = Some(record_noun);
        grid.read_sample();
        Ok(grid)
    }

    /// Like [`Self::from_cells`], for `columns` of equal length.
    pub fn from_columns(names: Option<&[String]>, columns: &[TextColumn], record_noun: &'static str) -> Result<Self> {
        let row_count = columns.first().map_or(0, TextColumn::len);
        Self::from_cells(names, row_count, columns.len(), record_noun, &mut |row, column, buffer| {
            buffer.extend(columns[column].get(row));
        })
    }

    /// Serialises the cells that `write_cell` supplies as CSV.
    pub fn write_csv(
        row_count: usize,
        column_count: usize,
        separator: u8,
        write_cell: &mut CellWriter,
    ) -> Result<Bytes> {
        limits::check(row_count.saturating_mul(column_count), limits::CELLS, limits::CELL_UNIT)?;
        let mut writer = csv::WriterBuilder::new().delimiter(separator).from_writer(Vec::new());
        let mut buffer = Vec::new();
        for row in 0..row_count {
            for column in 0..column_count {
                buffer.clear();
                write_cell(row, column, &mut buffer);
                writer.write_field(&buffer).map_err(convert_csv_error)?;
                limits::check_byte_count(writer.get_ref().len() as u64)?;
            }
            writer.write_record(None::<&[u8]>).map_err(convert_csv_error)?;
        }
        Ok(writer.into_inner().map_err(convert_csv_error)?.into())
    }

    /// Fills `sample` from the head of the body.
    pub(super) fn read_sample(&mut self) {
        let body = &self.text[self.body.clone()];
        let head = separator::slice_head(body);
        let mut records = self.dialect.parse_records(head);
        if head.len() < body.len() && has_odd_quotes(head) {
            // The head ends inside a quoted cell.
            records.pop();
        }
        let rows = records.into_iter().map(|record| record.cells);
        self.sample = rows.filter(|row| self.is_row(row) && row.len() >= self.column_count && !is_blank(row)).collect();
    }

    /// Treats rows whose cells are all empty as spacers, as an edge list requires.
    pub fn skip_empty_rows(&mut self) {
        if let Some(shape) = &mut self.shape {
            shape.has_empty_rows = false;
        }
    }

    /// The header's cells, if there is a header.
    pub fn header_names(&self) -> Option<Vec<String>> {
        self.header.as_ref().map(header::decode_names)
    }

    /// A unique, non-empty name for each column.
    pub fn column_names(&self) -> Vec<String> {
        make_unique_names(self.header_names().as_deref(), self.column_count)
    }

    /// The cells of `column` in `sample`.
    pub fn sample_cells(&self, column: usize) -> impl Iterator<Item = &[u8]> + Clone {
        self.sample.iter().map(move |row| &row[column])
    }

    /// Parses the whole body into columns.
    pub fn read_columns(&self) -> Result<Vec<TextColumn>> {
        limits::check_table(self.line_count.saturating_sub(limits::SPARE_LINES), self.column_count)?;
        let mut columns = vec![TextColumn::default(); self.column_count];
        self.for_each_row_in(self.body.clone(), Progress::NONE, &mut |row, _| {
            for (column, cell) in columns.iter_mut().zip(row) {
                column.push(cell);
            }
            Ok(())
        })?;
        Ok(columns)
    }

    /// The whole text, including the lines outside `body`.
    pub fn text(&self) -> &[u8] {
        &self.text
    }

    #[cfg(any(feature = "cli", feature = "web"))]
    pub fn is_ascii(&self) -> bool {
        self.text.is_ascii()
    }

    /// The style in which to export results for this file, whose numbers use `decimal_mark`.
    pub fn output_style(&self, decimal_mark: u8) -> CsvStyle {
        // A spreadsheet that writes decimal commas expects semicolons, even if this file is tab-separated.
        let uses_semicolons = self.style.separator == b';' || (decimal_mark == b',' && self.style.separator != b',');
        CsvStyle { separator: if uses_semicolons { b';' } else { b',' }, decimal_mark, ..self.style }
    }

    /// Splits the body at line breaks into chunks of about [`CHUNK_BYTES`], which can be parsed in parallel. A line
    /// break inside quotes does not end a row, so a body that has one stays in a single chunk.
    pub fn split_into_chunks(&self) -> Vec<Range<usize>> {
        if self.dialect.has_quoting && has_quoted_line_break(&self.text[self.body.clone()]) {
            return vec![self.body.clone()];
        }
        let mut chunks = Vec::new();
        let mut start = self.body.start;
        while start < self.body.end {
            let min_end = self.body.end.min(start + CHUNK_BYTES);
            let remaining = &self.text[min_end..self.body.end];
            let end = min_end + memchr::memchr2(b'\n', b'\r', remaining).map_or(remaining.len(), |offset| offset + 1);
            chunks.push(start..end);
            start = end;
        }
        chunks
    }

    /// Calls `visit` with each row in the byte `range` of the body, and returns the number of comments between the
    /// rows. Every row that `visit` receives has `column_count` cells.
    pub fn for_each_row_in(&self, range: Range<usize>, progress: Progress, visit: &mut RowVisitor) -> Result<usize> {
        let text = &self.text[range.clone()];
        let mut reader = self.dialect.create_reader(text);
        let mut row = ByteRecord::new();
        let mut start = 0;
        let mut reported_end = 0;
        let mut comment_count = 0;
        while reader.read_byte_record(&mut row).map_err(convert_csv_error)? {
            let end = reader.position().byte() as usize;
            let offset = range.start + start;
            if has_open_quote(&row, &text[start..end]) {
                return Err(self.create_row_error(offset, " opens a quote (\") that is not closed"));
            }
            if self.is_row(&row) {
                if row.len() != self.column_count {
                    self.check_field_count(&row, offset)?;
                    row.truncate(self.column_count);
                }
                visit(&row, offset)?;
            } else if self.shape.as_ref().is_some_and(|shape| shape.is_comment(&row)) {
                comment_count += 1;
            }
            if end > reported_end + PROGRESS_INTERVAL_BYTES {
                progress.report(Stage::Reading, end as f64 / text.len() as f64);
                reported_end = end;
            }
            start = end;
        }
        Ok(comment_count)
    }

    /// Parses the row that starts at byte `offset`.
    pub fn read_row_at(&self, offset: usize) -> ByteRecord {
        let mut row = ByteRecord::new();
        _ = self.dialect.create_reader(&self.text[offset..]).read_byte_record(&mut row);
        row
    }

    /// Returns the line number, counted from 1, of the row at byte `offset`.
    pub(super) fn find_line_number(&self, offset: usize) -> usize {
        // A record's offset precedes any empty lines above it.
        let break_len = self.text[offset..].iter().take_while(|byte| matches!(byte, b'\r' | b'\n')).count();
        let breaks = memchr::memchr2_iter(b'\n', b'\r', &self.text[..offset + break_len]);
        1 + breaks.filter(|&index| !self.text[index..].starts_with(b"\r\n")).count()
    }

    /// Describes where the row at byte `offset` is in the user's file, such as "line 3".
    pub fn describe_location(&self, offset: usize) -> String {
        let Some(noun) = self.record_noun else { return format!("line {}", self.find_line_number(offset)) };
        let preceding_count = self.dialect.create_reader(&self.text[..offset]).into_byte_records().count();
        format!("{noun} {}", preceding_count + 1)
    }

    /// Creates an error whose message is the location of the row at byte `offset`, followed by `description`.
    pub fn create_row_error(&self, offset: usize, description: &str) -> Error {
        Error::Data(format!("{}{description}.", capitalise_first(&self.describe_location(offset))))
    }

    /// Whether a record is a data row, and not a spacer, a comment or a repetition of the header.
    #[inline]
    pub(super) fn is_row(&self, row: &ByteRecord) -> bool {
        let Some(shape) = &self.shape else { return true };
        if is_blank(row) {
            return shape.has_empty_rows && row.len() >= self.column_count;
        }
        let repeats_header =
            |header: &ByteRecord| header.as_slice() == row.as_slice() && header == row && row.iter().any(cell::is_text);
        !shape.is_comment(row) && !self.header.as_ref().is_some_and(repeats_header)
    }

    /// Rejects a row whose length differs from `column_count`, unless it only has extra blank cells.
    #[cold]
    fn check_field_count(&self, row: &ByteRecord, offset: usize) -> Result<()> {
        let is_too_long = row.len() > self.column_count;
        if is_too_long && trimmed_len(row) <= self.column_count {
            return Ok(());
        }
        let actual = format_quantity(row.len(), "field");
        let reference = if self.header.is_some() { "the header has" } else { "the other rows have" };
        let advice = if is_too_long {
            "Remove the extra ones, or put quotes around a cell that has the separator in it"
        } else {
            "Add the missing ones, even if they are empty"
        };
        Err(self.create_row_error(offset, &format!(" has {actual}, but {reference} {}. {advice}", self.column_count)))
    }
}

fn convert_csv_error(error: impl ToString) -> Error {
    Error::Data(error.to_string())
}

/// Whether a line break in `text` follows an odd number of quotes.
fn has_quoted_line_break(text: &[u8]) -> bool {
    if memchr::memchr(b'"', text).is_none() {
        return false;
    }
    let mut is_quoted = false;
    for offset in memchr::memchr3_iter(b'"', b'\n', b'\r', text) {
        if text[offset] == b'"' {
            is_quoted = !is_quoted;
        } else if is_quoted {
            return true;
        }
    }
    false
}

/// Whether an unmatched quote has merged several lines into `row`, which was parsed from `raw_text`.
#[inline]
fn has_open_quote(row: &ByteRecord, raw_text: &[u8]) -> bool {
    raw_text.len() > row.as_slice().len() + row.len() - 1
        && memchr::memchr2(b'\n', b'\r', row.as_slice()).is_some()
        && has_odd_quotes(raw_text)
}

/// Counts the non-empty lines. Rejects `text`, before any row is parsed, if it has too many or if one is too long.
pub fn count_lines(text: &[u8]) -> Result<usize> {
    let is_break = |byte: u8| (byte == b'\n') | (byte == b'\r');
    let mut line_count = usize::from(text.last().is_some_and(|&last| !is_break(last)));
    // A line ends where a break follows any other byte. Summing in `u8` lets the compiler test 16 bytes at once.
    let shifted = text.get(1..).unwrap_or_default();
    for (chunk, shifted_chunk) in text.chunks(240).zip(shifted.chunks(240)) {
        let line_ends =
            chunk.iter().zip(shifted_chunk).map(|(&byte, &next)| u8::from(!is_break(byte) & is_break(next)));
        line_count += usize::from(line_ends.sum::<u8>());
    }
    limits::check(line_count.saturating_sub(limits::SPARE_LINES), limits::EDGES, "lines")?;
    // A line that is longer than `LINE_BYTES` contains one of these offsets.
    for offset in (0..text.len()).step_by(limits::LINE_BYTES) {
        let start = memchr::memrchr2(b'\n', b'\r', &text[..offset]).map_or(0, |index| index + 1);
        let end = memchr::memchr2(b'\n', b'\r', &text[offset..]).map_or(text.len(), |index| offset + index);
        limits::check(end - start, limits::LINE_BYTES, "bytes in one line")?;
    }
    Ok(line_count)
}
