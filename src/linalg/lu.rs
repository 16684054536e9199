//! LU factorisation with partial pivoting, for many right-hand sides.
//!
//! nalgebra's is not blocked, and its product fuses multiply and add on some machines only. This one does the same
//! operations on every platform, and skips zero blocks, which make up most of a banded system.

use std::ops::Range;

use super::product::add_product;
use crate::parallel;

/// The number of rows that are eliminated together.
const PANEL_ROWS: usize = 32;
/// The number of columns that are skipped together if they are zero.
const TILE_COLUMNS: usize = 16;

/// The row-major augmented matrix [A | B] of a square system A·X = B.
pub struct AugmentedMatrix {
    values: Vec<f64>,
    size: usize,
    /// The index of the first column of B.
    rhs_start: usize,
    stride: usize,
}

impl AugmentedMatrix {
    pub fn zeros(size: usize, rhs_count: usize) -> Self {
        let rhs_start = size.next_multiple_of(PANEL_ROWS);
        let stride = rhs_start + rhs_count.max(1).next_multiple_of(TILE_COLUMNS);
        Self { values: vec![0.0; size * stride], size, rhs_start, stride }
    }

    /// Returns one row of A and the same row of B.
    pub fn row_mut(&mut self, row: usize) -> (&mut [f64], &mut [f64]) {
        self.values[row * self.stride..][..self.stride].split_at_mut(self.rhs_start)
    }

    /// Returns one row of B, which is a row of X after [`solve_in_place`](Self::solve_in_place).
    pub fn solution_row(&self, row: usize) -> &[f64] {
        &self.values[row * self.stride..][self.rhs_start..self.stride]
    }

    /// Overwrites B with X, and passes the completed fraction to `report_progress`. A singular A gives NaN.
    pub fn solve_in_place(&mut self, report_progress: impl Fn(f64)) {
        let size = self.size;
        let panels = (0..size).step_by(PANEL_ROWS).map(|start| start..size.min(start + PANEL_ROWS));
        for panel in panels.clone() {
            report_progress(0.7 * panel.start as f64 / size as f64);
            self.eliminate_panel(panel);
        }
        for panel in panels.rev() {
            report_progress(1.0 - 0.3 * panel.end as f64 / size as f64);
            self.back_substitute_panel(panel);
        }
    }

    fn eliminate_panel(&mut self, panel: Range<usize>) {
        let trailing_start = panel.start + PANEL_ROWS;
        for pivot in panel.clone() {
            self.eliminate_column(pivot, panel.end);
        }
        for row in panel.clone() {
            for pivot in panel.start..row {
                self.subtract_row(row, pivot, trailing_start..self.stride);
            }
        }
        self.subtract_panel(panel.end..self.size, panel, trailing_start);
    }

    fn back_substitute_panel(&mut self, panel: Range<usize>) {
        for row in panel.clone().rev() {
            for pivot in row + 1..panel.end {
                self.subtract_row(row, pivot, self.rhs_start..self.stride);
            }
            let (coefficients, rhs) = self.row_mut(row);
            for value in rhs {
                *value /= coefficients[row];
            }
        }
        self.subtract_panel(0..panel.start, panel, self.rhs_start);
    }

    /// Swaps in the pivot row, stores the multipliers below `pivot`, and updates the columns before `column_end`.
    fn eliminate_column(&mut self, pivot: usize, column_end: usize) {
        let stride = self.stride;
        let magnitude = |row: usize| self.values[row * stride + pivot].abs();
        let best_row =
            (pivot..self.size).fold(pivot, |best, row| if magnitude(row) > magnitude(best) { row } else { best });
        if best_row != pivot {
            let (upper, lower) = self.values.split_at_mut(best_row * stride);
            upper[pivot * stride..][..stride].swap_with_slice(&mut lower[..stride]);
        }
        for row in pivot + 1..self.size {
            self.values[row * stride + pivot] /= self.values[pivot * stride + pivot];
            self.subtract_row(row, pivot, pivot + 1..column_end);
        }
    }

    /// Subtracts row `pivot`, times the entry at (`row`, `pivot`), from `row` in the given `columns`.
    fn subtract_row(&mut self, row: usize, pivot: usize, columns: Range<usize>) {
        let factor = self.values[row * self.stride + pivot];
        let value_range = |row: usize| row * self.stride + columns.start..row * self.stride + columns.end;
        if factor != 0.0
            && let Ok([target, source]) = self.values.get_disjoint_mut([value_range(row), value_range(pivot)])
        {
            for (value, source) in target.iter_mut().zip(source) {
                *value -= factor * *source;
            }
        }
    }

    /// Applies [`subtract_row`](Self::subtract_row) to all `rows` for every pivot in `panel`, from `column_start` on.
    fn subtract_panel(&mut self, rows: Range<usize>, panel: Range<usize>, column_start: usize) {
        let stride = self.stride;
        let negate_row = |row: usize| self.values[row * stride..][column_start..stride].iter().map(|x| -x).collect();
        let pivot_rows: Vec<Vec<f64>> = panel.clone().map(negate_row).collect();
        let is_nonzero_tile =
            |&start: &usize| pivot_rows.iter().any(|row| row[start..][..TILE_COLUMNS].iter().any(|&x| x != 0.0));
        let tile_starts: Vec<usize> =
            (0..stride - column_start).step_by(TILE_COLUMNS).filter(is_nonzero_tile).collect();
        parallel::for_each_block(&mut self.values[rows.start * stride..rows.end * stride], 64 * stride, |_, block| {
            let mut multipliers = Vec::new();
            let mut targets = Vec::new();
            for row in block.chunks_exact_mut(stride) {
                let (leading, trailing) = row.split_at_mut(column_start);
                if leading[panel.clone()].iter().any(|&multiplier| multiplier != 0.0) {
                    multipliers.push(&leading[panel.clone()]);
                    targets.push(trailing);
                }
            }
            for adjacent_tiles in tile_starts.chunk_by(|start, next| start + TILE_COLUMNS == *next) {
                let columns = adjacent_tiles[0]..adjacent_tiles[0] + adjacent_tiles.len() * TILE_COLUMNS;
                let mut output: Vec<_> = targets.iter_mut().map(|row| &mut row[columns.clone()]).collect();
                let right: Vec<_> = pivot_rows.iter().map(|row| &row[columns.clone()]).collect();
                add_product(&mut output, &multipliers, &right);
            }
        });
    }
}
