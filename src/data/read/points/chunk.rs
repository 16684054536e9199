//! Parsing of one chunk of a table's rows. Chunks are independent, so that threads can parse a file in parallel.

use std::ops::Range;

use crate::data::limits;
use crate::data::read::{Grid, cell};
use crate::data::text_column::TextColumn;
use crate::linalg::vectors::{fast_max, fast_min};
use crate::{Progress, Result};

/// The columns to extract from each row.
pub struct ParsePlan {
    /// The index and the decimal mark of each column to parse as raw numbers.
    pub numeric_columns: Vec<(usize, u8)>,
    /// The indices of the columns to store as text.
    pub text_columns: Vec<usize>,
}

pub struct Chunk {
    /// The byte offset of each row in the grid's text.
    pub row_offsets: Vec<u32>,
    /// The numeric columns in row-major order, with NaN where a cell is not a raw number.
    pub values: Vec<f64>,
    /// The statistics of each numeric column.
    pub column_stats: Vec<ColumnStats>,
    /// The cells of each text column.
    pub texts: Vec<TextColumn>,
    pub comment_count: usize,
}

/// The statistics of a numeric column.
#[derive(Clone, Copy)]
pub struct ColumnStats {
    /// The count of cells that denote a missing value.
    pub missing_count: usize,
    /// The count of other cells that are not numbers.
    pub invalid_count: usize,
    pub min: f64,
    pub max: f64,
}

impl Chunk {
    /// Parses the rows in the byte `range` of the grid's text.
    pub fn parse_range(
        grid: &Grid,
        range: Range<usize>,
        plan: &ParsePlan,
        expected_row_count: usize,
        progress: Progress,
    ) -> Result<Self> {
        let stride = plan.numeric_columns.len();
        let row_capacity = expected_row_count + expected_row_count / 16;
        let mut row_offsets = Vec::with_capacity(row_capacity);
        let mut values = Vec::with_capacity((row_capacity * stride).min(limits::CELLS));
        let mut column_stats = vec![ColumnStats::default(); stride];
        let mut texts = vec![TextColumn::default(); plan.text_columns.len()];
        let comment_count = grid.for_each_row_in(range, progress, &mut |row, offset| {
            row_offsets.push(offset as u32);
            limits::check_table(row_offsets.len(), grid.column_count)?;
            values.extend(plan.numeric_columns.iter().zip(&mut column_stats).map(|(&(column, mark), stats)| {
                let value = cell::parse_raw_number(&row[column], mark);
                value.unwrap_or_else(|| stats.record_non_number(cell::is_missing(&row[column])))
            }));
            for (&column, cells) in plan.text_columns.iter().zip(&mut texts) {
                cells.push(cell::trim_padding(&row[column]));
            }
            Ok(())
        })?;

        // The minima and maxima are computed in a separate pass, which the compiler vectorises.
        let mut minima = vec![f64::MAX; stride];
        let mut maxima = vec![f64::MIN; stride];
        for row in values.chunks_exact(stride.max(1)) {
            for ((min, max), &value) in minima.iter_mut().zip(&mut maxima).zip(row) {
                *min = if value < *min { value } else { *min };
                *max = if value > *max { value } else { *max };
            }
        }
        for (slot, stats) in column_stats.iter_mut().enumerate() {
            stats.min = minima[slot];
            stats.max = maxima[slot];
        }
        Ok(Self { row_offsets, values, column_stats, texts, comment_count })
    }
}

impl Default for ColumnStats {
    fn default() -> Self {
        Self { missing_count: 0, invalid_count: 0, min: f64::MAX, max: f64::MIN }
    }
}

impl ColumnStats {
    /// Counts a missing or invalid cell, and returns the NaN that represents it.
    #[cold]
    pub fn record_non_number(&mut self, is_missing: bool) -> f64 {
        if is_missing {
            self.missing_count += 1;
        } else {
            self.invalid_count += 1;
        }
        f64::NAN
    }

    /// Extends the range to include `value`, and returns `value`.
    pub fn record_number(&mut self, value: f64) -> f64 {
        self.min = fast_min(self.min, value);
        self.max = fast_max(self.max, value);
        value
    }

    pub fn merge_from(&mut self, other: &Self) {
        self.missing_count += other.missing_count;
        self.invalid_count += other.invalid_count;
        self.min = self.min.min(other.min);
        self.max = self.max.max(other.max);
    }
}
