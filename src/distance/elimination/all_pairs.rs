//! All-pairs tables, computed by reinserting the vertices in reverse elimination order.
//!
//! If v has degree d and transition probability pᵤ to u, then for every x that is already reinserted
//! R(v,x) = 1/d + Σ pᵤ·R(u,x) − ½·ΣΣ pᵤ·pₜ·R(u,t). No term is much larger than the result, so there is no cancellation.

use super::factor::{LaplacianFactor, reset_to_zeros, slice_rows};
use super::plan::Panel;
use crate::linalg::product::{add_product, add_rows};
use crate::linalg::vectors::simd_dot;
use crate::parallel;

#[derive(Clone, Copy, PartialEq)]
pub enum TableKind {
    Resistance,
    /// Green's function: the potential at one vertex when a unit current flows from the other to the grounded root.
    Potential,
}

impl LaplacianFactor {
    /// Computes the symmetric n × n table in row-major order, in O(n × entries) time.
    pub fn compute_all_pairs(&self, kind: TableKind) -> Vec<f64> {
        let vertex_of_pivot = &self.plan.vertex_of_pivot;
        let n = vertex_of_pivot.len();
        // Until the final permutation, rows are indexed by vertex and columns by pivot.
        let mut table = vec![0.0; n * n];
        let row_offset = |pivot: usize| vertex_of_pivot[pivot] as usize * n;
        let mut block = Vec::new();
        for panel in self.plan.panels.iter().rev() {
            let Panel { first_pivot, width, .. } = *panel;
            let column_count = n - first_pivot;
            let get_finished_row = |&pivot: &u32| &table[row_offset(pivot as usize)..][first_pivot + width..n];
            reset_to_zeros(&mut block, width * column_count);
            add_product(
                &mut block.chunks_mut(column_count).map(|row| &mut row[width..]).collect::<Vec<_>>(),
                &self.slice_panel_rows(panel, width),
                &panel.later_neighbours().iter().map(get_finished_row).collect::<Vec<_>>(),
            );
            let front_columns: Vec<usize> = panel.front.iter().map(|&pivot| pivot as usize - first_pivot).collect();
            self.finish_rows(panel, kind, &mut block, &front_columns);

            for (row, values) in block.chunks(column_count).enumerate() {
                table[row_offset(first_pivot + row) + first_pivot..][..column_count].copy_from_slice(values);
            }
            for column in width..column_count {
                let mirrored_values = &mut table[row_offset(first_pivot + column) + first_pivot..][..width];
                for (row, value) in mirrored_values.iter_mut().enumerate() {
                    *value = block[row * column_count + column];
                }
            }
        }
        parallel::for_each_block(&mut table, 64 * n, |_, rows| {
            let mut row_by_pivot = vec![0.0; n];
            for row in rows.chunks_mut(n) {
                row_by_pivot.copy_from_slice(row);
                for (value, &pivot) in row.iter_mut().zip(&self.plan.pivot_of_vertex) {
                    *value = row_by_pivot[pivot as usize];
                }
            }
        });
        table
    }

    /// Completes the table rows of `panel` in `block`, and returns each row's constant term, 1/d − ½·ΣΣ.
    ///
    /// The first columns of `block` are the panel's pivots. The others must already hold the sum over the transitions
    /// that leave the panel. `front_columns` has the column of each pivot of the front.
    pub(super) fn finish_rows(
        &self,
        panel: &Panel,
        kind: TableKind,
        block: &mut [f64],
        front_columns: &[usize],
    ) -> Vec<f64> {
        let width = panel.width;
        let column_count = block.len() / width;
        let front_size = front_columns.len();
        let mut constants = vec![0.0; width];
        // Σ pᵤ·R(u,x) of the current row, for each x in the front.
        let mut single_sums = vec![0.0; front_size];
        // The finished rows, restricted to `front_columns`.
        let mut front_block = vec![0.0; width * front_size];
        for row in (0..width).rev() {
            let transitions = self.row_transitions(panel, row);
            let (values, rows_below) = block[row * column_count..].split_at_mut(column_count);
            let (front_values, front_rows_below) = front_block[row * front_size..].split_at_mut(front_size);
            add_rows(
                &mut values[width..],
                &transitions[..width - row - 1],
                &slice_rows(rows_below, column_count, width),
            );
            for (value, front_row) in values[row + 1..].iter_mut().zip(front_rows_below.chunks(front_size)) {
                *value = simd_dot(transitions, &front_row[row + 1..]);
            }

            gather_columns(values, front_columns, &mut single_sums);
            let double_sum = simd_dot(transitions, &single_sums[row + 1..]);
            let inverse_degree = self.inverse_degrees[panel.first_pivot + row];
            if kind == TableKind::Resistance {
                let constant = inverse_degree - double_sum / 2.0;
                constants[row] = constant;
                for value in &mut values[row + 1..] {
                    *value += constant;
                }
            } else {
                values[row] = inverse_degree + double_sum;
            }

            gather_columns(values, front_columns, front_values);
            for (index, &value) in values[row + 1..width].iter().enumerate() {
                rows_below[index * column_count + row] = value;
                front_rows_below[index * front_size + row] = value;
            }
        }
        constants
    }
}

/// Sets `output[i]` to `row[columns[i]]`.
#[inline]
fn gather_columns(row: &[f64], columns: &[usize], output: &mut [f64]) {
    for (value, &column) in output.iter_mut().zip(columns) {
        *value = row[column];
    }
}
