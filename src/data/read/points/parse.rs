//! Construction of a [`ParsedTable`] from a grid or an array.
//!
//! The sample rows determine each column's number format, and one pass parses the raw numbers. A column with any other
//! cell is stored as text, in a further pass if necessary, and its format is then inferred from all its cells.

use super::chunk::{Chunk, ColumnStats, ParsePlan};
use super::columns::{ParsedColumn, ParsedTable};
use crate::data::read::name_hints::{self, NameHint};
use crate::data::read::number_format::{FormatEvidence, NumberFormats};
use crate::data::read::text::describe_skipped_comments;
use crate::data::read::{BinaryArray, Grid, NumberFormat, cell, explicit_roles, make_unique_names};
use crate::data::text_column::TextColumn;
use crate::data::{ReadOptions, Role, limits};
use crate::{Progress, Result, Stage, parallel};

/// The number of chunks that are parsed in parallel before they are appended. More would raise the peak memory use.
const CHUNKS_PER_BATCH: usize = 8;

impl ParsedTable {
    /// Creates a table without rows.
    fn new(headings: Option<Vec<String>>, column_count: usize, options: &ReadOptions) -> Result<Self> {
        let names = make_unique_names(headings.as_deref(), column_count);
        let choices = explicit_roles::resolve_roles(&names, &options.roles, false)?;
        let format = NumberFormat::from_options(options);
        let build_column = |(index, name): (usize, String)| {
            let heading = headings.as_ref().map(|headings| headings[index].clone());
            let hint = match heading.as_deref() {
                // pandas and R leave the index column unnamed.
                Some("") if index == 0 => NameHint::Id,
                Some(heading) => name_hints::classify_name(heading),
                None => NameHint::None,
            };
            ParsedColumn {
                name,
                heading,
                hint,
                explicit_role: choices[index].map(|choice| choice.role),
                explicit_order: choices[index].map(|choice| choice.order.clone()).unwrap_or_default(),
                slot: None,
                text: None,
                format: format.clone(),
                stats: ColumnStats::default(),
                was_reparsed: false,
            }
        };
        Ok(Self { columns: names.into_iter().enumerate().map(build_column).collect(), ..Self::default() })
    }

    /// Copies `array`. It has no column names, so each column with values is a feature unless its role is explicit.
    pub fn from_array(array: &BinaryArray, options: &ReadOptions) -> Result<Self> {
        let mut table = Self::new(None, array.column_count(), options)?;
        table.row_count = array.row_count();
        table.stride = array.column_count();
        table.values.reserve_exact(table.row_count * table.stride);
        for row in 0..table.row_count {
            table.values.extend(table.columns.iter_mut().enumerate().map(|(index, column)| {
                let value = array.get(row, index);
                if value.is_finite() { column.stats.record_number(value) } else { column.stats.record_non_number(true) }
            }));
        }
        for (slot, column) in table.columns.iter_mut().enumerate() {
            column.slot = Some(slot);
        }
        table.clear_missing_codes(options);
        for column in &mut table.columns {
            if column.stats.missing_count < table.row_count {
                column.explicit_role.get_or_insert(Role::Feature);
            }
        }
        Ok(table)
    }

    /// Parses `grid`. Also returns the byte offset of each row in its text.
    pub fn from_grid(grid: &Grid, options: &ReadOptions, mut progress: Progress) -> Result<(Self, Vec<u32>)> {
        limits::check_table(grid.line_count.saturating_sub(limits::SPARE_LINES), grid.column_count)?;
        let mut table = Self::new(grid.header_names(), grid.column_count, options)?;
        let mut evidence: Vec<FormatEvidence> =
            (0..grid.column_count).map(|index| FormatEvidence::from_cells(grid.sample_cells(index))).collect();
        table.plan_columns(grid, NumberFormats::from_evidence(&evidence, grid, options).columns);
        loop {
            let (row_offsets, comment_count) = table.parse_rows(grid, progress)?;
            table.update_evidence(&mut evidence);
            let formats = NumberFormats::from_evidence(&evidence, grid, options);
            if table.extend_plan(&formats.columns, &grid.nominal_columns) {
                // Only the first pass reports progress.
                progress = Progress::NONE;
                continue;
            }
            table.reparse_columns(formats.columns);
            table.clear_missing_codes(options);
            table.style = grid.output_style(formats.decimal_mark);
            table.notes.clone_from(&grid.notes);
            table.notes.extend(formats.note);
            table.notes.extend(describe_skipped_comments(comment_count));
            return Ok((table, row_offsets));
        }
    }

    /// Selects from the sample rows which columns to parse as numbers, and which to store as text.
    fn plan_columns(&mut self, grid: &Grid, formats: Vec<NumberFormat>) {
        let may_be_square = grid.line_count.abs_diff(grid.column_count) <= limits::SPARE_LINES;
        for (index, (column, format)) in self.columns.iter_mut().zip(formats).enumerate() {
            let cells = grid.sample_cells(index);
            let is_nominal = grid.nominal_columns.contains(&index) && column.explicit_role != Some(Role::Feature);
            let may_be_numeric =
                cells.clone().any(|text| format.parse_cell(text).is_some()) || cells.clone().all(cell::is_missing);
            let has_only_raw_numbers = cells
                .clone()
                .all(|text| cell::is_missing(text) || cell::parse_raw_number(text, format.decimal_mark).is_some());
            let needs_text = column.hint.is_metadata()
                || matches!(column.explicit_role, Some(Role::Label | Role::Id | Role::Category | Role::Ordered))
                || (index == 0 && may_be_square);
            let needs_slot = (may_be_numeric && !is_nominal) || column.explicit_role == Some(Role::Position);
            // `parse_rows` numbers the slots.
            column.slot = needs_slot.then_some(0);
            column.text = (needs_text || is_nominal || !has_only_raw_numbers).then(TextColumn::default);
            column.format = format;
            // In Weka, the last attribute is the class.
            if is_nominal && index + 1 == grid.column_count && column.hint == NameHint::None {
                column.hint = NameHint::Label(1);
            }
        }
    }

    /// Recomputes `evidence` from all rows, for each column that has invalid cells and whose text is stored.
    fn update_evidence(&self, evidence: &mut [FormatEvidence]) {
        let mut irregular_columns = Vec::new();
        for (index, column) in self.columns.iter().enumerate() {
            if let Some(cells) = &column.text
                && column.stats.invalid_count > 0
            {
                irregular_columns.push((index, cells));
            }
        }
        let updates = parallel::map_blocks(irregular_columns.len(), 1, |block| {
            let (index, cells) = irregular_columns[block.start];
            (index, FormatEvidence::from_cells(cells.iter()))
        });
        for (index, update) in updates {
            evidence[index] = update;
        }
    }

    /// Adds the text or the slot that a column needs in view of all its rows. Returns whether any column changed, in
    /// which case the rows must be parsed again.
    fn extend_plan(&mut self, formats: &[NumberFormat], nominal_columns: &[usize]) -> bool {
        let mut is_changed = false;
        for (index, (column, format)) in self.columns.iter_mut().zip(formats).enumerate() {
            match &column.text {
                None if needs_reparsing(column, format) => column.text = Some(TextColumn::default()),
                Some(cells)
                    if column.slot.is_none() && !nominal_columns.contains(&index) && is_mostly_numeric(cells) =>
                {
                    column.slot = Some(0);
                }
                _ => continue,
            }
            is_changed = true;
        }
        is_changed
    }

    /// Clears the parsed cells, numbers the slots, and returns the plan for the next pass.
    fn reset_columns(&mut self) -> ParsePlan {
        let mut plan = ParsePlan { numeric_columns: Vec::new(), text_columns: Vec::new() };
        for (index, column) in self.columns.iter_mut().enumerate() {
            column.stats = ColumnStats::default();
            if let Some(slot) = &mut column.slot {
                *slot = plan.numeric_columns.len();
                plan.numeric_columns.push((index, column.format.decimal_mark));
            }
            if let Some(cells) = &mut column.text {
                *cells = TextColumn::default();
                plan.text_columns.push(index);
            }
        }
        self.values = Vec::new();
        self.stride = plan.numeric_columns.len();
        plan
    }

    /// Parses all rows. Returns their byte offsets, and the count of comment lines between them.
    fn parse_rows(&mut self, grid: &Grid, progress: Progress) -> Result<(Vec<u32>, usize)> {
        let plan = self.reset_columns();
        let ranges = grid.split_into_chunks();
        let mut row_offsets = Vec::with_capacity(grid.line_count);
        let mut comment_count = 0;
        let parse_chunk = |index: usize, progress: Progress| {
            Chunk::parse_range(grid, ranges[index].clone(), &plan, grid.line_count / ranges.len(), progress)
        };
        for batch_start in (0..ranges.len()).step_by(CHUNKS_PER_BATCH) {
            let batch_size = CHUNKS_PER_BATCH.min(ranges.len() - batch_start);
            // A single chunk may span a large file, so it reports its own progress.
            let batch = match ranges.len() {
                1 => vec![parse_chunk(0, progress)],
                _ => {
                    parallel::map_blocks(batch_size, 1, |block| parse_chunk(batch_start + block.start, Progress::NONE))
                }
            };
            for chunk in batch {
                let mut chunk = chunk?;
                comment_count += chunk.comment_count;
                row_offsets.append(&mut chunk.row_offsets);
                limits::check_table(row_offsets.len(), grid.column_count)?;
                self.append_chunk(chunk, &plan, grid.line_count);
            }
            progress.report(Stage::Reading, (batch_start + batch_size) as f64 / ranges.len() as f64);
        }
        self.row_count = row_offsets.len();
        Ok((row_offsets, comment_count))
    }

    fn append_chunk(&mut self, chunk: Chunk, plan: &ParsePlan, expected_row_count: usize) {
        if self.values.is_empty() {
            self.values = chunk.values;
            let capacity = (expected_row_count * self.stride).min(limits::CELLS);
            self.values.reserve_exact(capacity.saturating_sub(self.values.len()));
        } else {
            self.values.extend_from_slice(&chunk.values);
        }
        for (&(index, _), stats) in plan.numeric_columns.iter().zip(&chunk.column_stats) {
            self.columns[index].stats.merge_from(stats);
        }
        for (&index, cells) in plan.text_columns.iter().zip(&chunk.texts) {
            self.columns[index].text.get_or_insert_default().append(cells);
        }
    }

    /// Applies the final `formats`, and parses again from its text each column that [`needs_reparsing`].
    fn reparse_columns(&mut self, formats: Vec<NumberFormat>) {
        for (column, format) in self.columns.iter_mut().zip(formats) {
            if needs_reparsing(column, &format)
                && let Some(slot) = column.slot
                && let Some(cells) = &column.text
            {
                let mut stats = ColumnStats::default();
                for (row, text) in self.values.chunks_exact_mut(self.stride).zip(cells.iter()) {
                    row[slot] = match format.parse_cell(text) {
                        Some(value) => stats.record_number(value),
                        None => stats.record_non_number(format.is_missing(text)),
                    };
                }
                column.stats = stats;
                column.was_reparsed = true;
            }
            column.format = format;
        }
    }

    /// Replaces the missing-value codes of `options` by NaN.
    fn clear_missing_codes(&mut self, options: &ReadOptions) {
        if options.missing.is_empty() {
            return;
        }
        for column in &mut self.columns {
            let Some(slot) = column.slot else { continue };
            let ColumnStats { missing_count, invalid_count, .. } = column.stats;
            column.stats = ColumnStats { missing_count, invalid_count, ..ColumnStats::default() };
            for value in self.values.iter_mut().skip(slot).step_by(self.stride).filter(|value| !value.is_nan()) {
                *value = if column.format.is_missing_code(*value) {
                    column.stats.record_non_number(true)
                } else {
                    column.stats.record_number(*value)
                };
            }
        }
    }
}

/// Whether `column` has cells that are not raw numbers, or was parsed with another decimal mark than that of `format`.
fn needs_reparsing(column: &ParsedColumn, format: &NumberFormat) -> bool {
    column.stats.invalid_count > 0 || column.format.decimal_mark != format.decimal_mark
}

/// Whether numbers outnumber text in an evenly spaced sample of up to 200 `cells`.
fn is_mostly_numeric(cells: &TextColumn) -> bool {
    let sample = (0..cells.len()).step_by(1 + cells.len() / 200).map(|row| cells.get(row));
    sample.clone().filter(|text| cell::is_number(text)).count() > sample.filter(|text| cell::is_text(text)).count()
}
