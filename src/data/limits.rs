//! Limits on the size of the data. They are the same on every platform, and fit in WebAssembly's 4 GB.

use crate::error::format_count;
use crate::{Error, Result};

/// The maximum size of a file, after decompression.
pub const BYTES: u64 = 600_000_000;
/// The maximum number of rows of a table, or of vertices of a graph.
pub const ROWS: usize = 2_000_000;
/// The maximum number of columns of a table.
pub const COLUMNS: usize = 100_000;
/// The maximum of a table's row count times its column count.
pub const CELLS: usize = 100_000_000;
/// The maximum number of rows of an edge list.
pub const EDGES: usize = 20_000_000;

/// The maximum number of rows of a distance or similarity matrix. Embedding it takes time quadratic in that number.
pub const MATRIX_ROWS: usize = 5_000;
/// The maximum number of vertex attributes, or of edge attributes, in a graph file.
pub const ATTRIBUTES: usize = 5_000;
/// The maximum nesting depth of GML lists and XML elements.
pub const NESTING: usize = 64;

/// The maximum length of one line of text.
pub const LINE_BYTES: usize = 10_000_000;
/// The allowance for titles and footnotes, when a file is rejected by its line count before its rows are parsed.
pub(crate) const SPARE_LINES: usize = 100;

/// The unit of [`CELLS`] in error messages.
pub(crate) const CELL_UNIT: &str = "cells (rows times columns)";

/// Returns [`Error::File`] if `byte_count` exceeds [`BYTES`].
pub(crate) fn check_byte_count(byte_count: u64) -> Result<()> {
    if byte_count <= BYTES { Ok(()) } else { Err(create_byte_limit_error(byte_count)) }
}

/// Returns [`Error::Limit`] if a table of this size exceeds [`ROWS`], [`COLUMNS`] or [`CELLS`].
pub fn check_table(row_count: usize, column_count: usize) -> Result<()> {
    check(row_count, ROWS, "rows")?;
    check(column_count, COLUMNS, "columns")?;
    check(row_count.saturating_mul(column_count), CELLS, CELL_UNIT)
}

/// Returns [`Error::Limit`] if `count` exceeds `limit`. `unit` is a plural noun for the message, such as "rows".
pub fn check(count: usize, limit: usize, unit: &str) -> Result<()> {
    if count <= limit { Ok(()) } else { Err(create_limit_error(count, limit, unit)) }
}

pub(crate) fn create_limit_error(count: usize, limit: usize, unit: &str) -> Error {
    Error::Limit(describe_excess(count, limit, unit))
}

pub(crate) fn create_byte_limit_error(byte_count: u64) -> Error {
    const MEGABYTE: u64 = 1_000_000;
    Error::File(describe_excess(byte_count.div_ceil(MEGABYTE) as usize, (BYTES / MEGABYTE) as usize, "MB"))
}

/// `count` is reported as a lower bound, because most parsers stop as soon as it exceeds `limit`.
fn describe_excess(count: usize, limit: usize, unit: &str) -> String {
    format!(
        "The data has at least {} {unit}, which exceeds the limit of {} {unit}. Use a subset of it.",
        format_count(count),
        format_count(limit)
    )
}
