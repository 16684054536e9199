//! The first records of a file, from which its header and its first row are detected.

use csv::ByteRecord;

use super::separator::{Record, filter_candidate_rows, find_modal_width};
use super::shape::{RowShape, trimmed_len};
use crate::data::read::cell;
use crate::data::text_column::TextColumn;

/// The maximum number of columns that header detection examines.
pub const MAX_SAMPLE_COLUMNS: usize = 50;

/// The first records and their shape. Every `index` parameter is an index into `records`.
pub struct Head<'a> {
    pub records: &'a [Record],
    pub shape: RowShape,
    /// The modal cell count, without the blank cells that a separator at the end of each line produces.
    pub trimmed_width: usize,
}

impl<'a> Head<'a> {
    pub fn new(records: &'a [Record], is_edge_list: bool) -> Self {
        let (width, _) = find_modal_width(records);
        let rows: Vec<_> = filter_candidate_rows(records).filter(|row| row.len() == width).collect();
        let trimmed_width = rows.iter().map(|row| trimmed_len(row)).max().unwrap_or(0);
        Self { records, shape: RowShape::from_rows(&rows, width, is_edge_list), trimmed_width }
    }

    pub fn cells(&self, index: usize) -> &ByteRecord {
        &self.records[index].cells
    }

    /// Returns the record at `index` without the `#` that makes it a comment. A `#` that names a column is retained.
    pub fn strip_comment_marker(&self, index: usize) -> ByteRecord {
        let mut cells: Vec<&[u8]> = self.cells(index).iter().collect();
        match cells[..] {
            [b"#", ..] if cells.len() > self.shape.column_count => _ = cells.remove(0),
            [[b'#', b' ', name @ ..], ..] => cells[0] = name,
            _ => {}
        }
        cells.into()
    }

    /// Returns the first index from `start` on that satisfies `predicate`, or else the number of records.
    pub fn find_record_from(&self, start: usize, predicate: &dyn Fn(usize) -> bool) -> usize {
        (start..self.records.len()).find(|&index| predicate(index)).unwrap_or(self.records.len())
    }

    /// The candidate rows after `index` that have at least the modal cell count.
    pub fn rows_below(&self, index: usize) -> impl Iterator<Item = &ByteRecord> + Clone {
        let records = &self.records[(index + 1).min(self.records.len())..];
        filter_candidate_rows(records).filter(|row| row.len() >= self.shape.column_count)
    }

    /// Whether the first cells of the rows after `index` could be row names, above which R writes no heading.
    pub fn has_row_names(&self, index: usize) -> bool {
        let first_cells: TextColumn = self.rows_below(index).map(|row| &row[0]).collect();
        first_cells.is_unique() && !first_cells.iter().any(|text| cell::is_fraction(text) || cell::is_blank(text))
    }
}
