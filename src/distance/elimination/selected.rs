//! Resistances without O(n²) memory: the recurrence of `all_pairs`, restricted to the factor's sparsity pattern.
//!
//! This is selected inversion (Takahashi, Fagan and Chin), formulated for resistances to avoid cancellation.

use super::all_pairs::TableKind;
use super::factor::{LaplacianFactor, reset_to_zeros, slice_rows};
use super::plan::Panel;
use crate::linalg::dispatch_simd;
use crate::linalg::lanes::{LANES, Lanes};
use crate::linalg::product::add_product;
use crate::linalg::vectors::{add_scaled, dot};

/// The resistance at each of a factor's entries. These include every edge.
pub struct SelectedResistances {
    resistances: Vec<f64>,
    /// For each pivot v, R(v,x) − Σ pᵤ·R(u,x), which is the same for every x outside its subtree.
    constants: Vec<f64>,
}

/// Buffers that are reused across panels.
#[derive(Default)]
struct PanelBuffers {
    columns: Vec<usize>,
    gathered_resistances: Vec<f64>,
    transposed_transitions: Vec<f64>,
    transposed_sums: Vec<f64>,
}

/// Adds to `output` the transpose of the row-major `matrix`, which has `column_count` columns.
fn add_transposed(output: &mut [f64], matrix: &[f64], column_count: usize) {
    for (column, output_row) in output.chunks_mut(matrix.len() / column_count).enumerate() {
        for (row, sum) in output_row.iter_mut().enumerate() {
            *sum += matrix[row * column_count + column];
        }
    }
}

impl LaplacianFactor {
    /// Runs selected inversion, which takes about twice as long as the factorisation.
    pub fn compute_selected_resistances(&self) -> SelectedResistances {
        let mut resistances = vec![0.0; self.entry_count()];
        let mut constants = vec![0.0; self.plan.vertex_of_pivot.len()];
        let mut buffers = PanelBuffers::default();
        for panel in self.plan.panels.iter().rev() {
            let (earlier_entries, later_entries) = resistances.split_at_mut(panel.entry_range().end);
            let block = &mut earlier_entries[panel.entry_range()];
            self.sum_leaving_transitions(panel, later_entries, block, &mut buffers);
            let front_columns = Vec::from_iter(0..panel.front.len());
            let panel_constants = self.finish_rows(panel, TableKind::Resistance, block, &front_columns);
            constants[panel.first_pivot..][..panel.width].copy_from_slice(&panel_constants);
        }
        SelectedResistances { resistances, constants }
    }

    /// Fills `block` with Σ pᵤ·R(u,x) over the transitions that leave `panel`, for each later x in its front. The
    /// resistances R(u,x) are in `later_entries`, which follow the block.
    ///
    /// Only the upper triangle of R is stored, so each stored row is used both as a row and as a column. The second
    /// product is computed transposed, so that R need not be.
    fn sum_leaving_transitions(
        &self,
        panel: &Panel,
        later_entries: &[f64],
        block: &mut [f64],
        buffers: &mut PanelBuffers,
    ) {
        let PanelBuffers { columns, gathered_resistances, transposed_transitions, transposed_sums } = buffers;
        let width = panel.width;
        let front_size = panel.front.len();
        reset_to_zeros(transposed_transitions, front_size * width);
        reset_to_zeros(transposed_sums, front_size * width);
        add_transposed(transposed_transitions, &self.transitions[panel.entry_range()], front_size);
        let transition_columns = slice_rows(transposed_transitions, width, 0);
        for (target, run) in self.plan.iter_update_targets(panel) {
            let target_offset = target.entry_range().start - panel.entry_range().end;
            let target_block = &later_entries[target_offset..][..target.entry_range().len()];
            let column_count = front_size - run.start;
            let resistances = if panel.front[run.start..] == target.front {
                target_block
            } else {
                target.find_columns(&panel.front[run.start..], columns);
                gathered_resistances.clear();
                for &row in &columns[..run.len()] {
                    let target_row = &target_block[row * target.front.len()..];
                    gathered_resistances.extend(columns.iter().map(|&column| target_row[column]));
                }
                &gathered_resistances[..]
            };
            add_product(
                &mut block.chunks_mut(front_size).map(|row| &mut row[run.start..]).collect::<Vec<_>>(),
                &self.slice_panel_rows(panel, run.start),
                &slice_rows(resistances, column_count, 0),
            );
            add_product(
                &mut transposed_sums[run.start * width..run.end * width].chunks_mut(width).collect::<Vec<_>>(),
                &slice_rows(resistances, column_count, run.len()),
                &transition_columns[run.end..],
            );
        }
        add_transposed(block, transposed_sums, width);
    }

    /// The resistance between the endpoints of an edge.
    pub fn edge_resistance(&self, selected: &SelectedResistances, (a, b): (usize, usize)) -> f64 {
        selected.resistances[self.plan.find_entry(a, b)]
    }

    /// Computes the resistances from each of `sources`, one per lane, to every vertex, in O(entries) time.
    ///
    /// Those to a source's ancestors in the elimination tree come first. The others follow by back substitution.
    pub fn compute_resistance_rows(&self, selected: &SelectedResistances, sources: &[usize]) -> Vec<Lanes> {
        let mut values: Vec<Lanes> = selected.constants.iter().map(|&constant| Lanes([constant; LANES])).collect();
        let mut fixed_lanes = vec![0; values.len()];
        for (lane, &source) in sources.iter().enumerate() {
            for (pivot, resistance) in self.compute_ancestor_resistances(selected, source) {
                values[pivot].0[lane] = resistance;
                fixed_lanes[pivot] |= 1 << lane;
            }
        }
        self.back_substitute(values, &fixed_lanes)
    }

    /// Returns each pivot on the path from `source` to the root, with its resistance from `source`. This unrolls the
    /// recurrence along a random walk from `source`, which always stays within the current front.
    fn compute_ancestor_resistances(&self, selected: &SelectedResistances, source: usize) -> Vec<(usize, f64)> {
        let source_pivot = self.plan.pivot_of_vertex[source];
        // The probability that the walk visits each pivot.
        let mut probabilities = vec![0.0; self.plan.vertex_of_pivot.len()];
        probabilities[source_pivot as usize] = 1.0;
        let mut front_probabilities = Vec::new();
        // The probability-weighted sum of the constants of the pivots already processed.
        let mut constant_sum = 0.0;
        let mut path = Vec::new();
        let mut next_pivot = Some(source_pivot);
        while let Some(pivot) = next_pivot {
            let panel = self.plan.panel_containing(pivot);
            panel.gather_front(&probabilities, &mut front_probabilities);
            dispatch_simd!(_, {
                for row in pivot as usize - panel.first_pivot..panel.width {
                    let probability = front_probabilities[row];
                    let later_probabilities = &mut front_probabilities[row + 1..];
                    let later_resistances = &selected.resistances[panel.row_range(row)][row + 1..];
                    let resistance = constant_sum + dot(later_probabilities, later_resistances);
                    path.push((panel.first_pivot + row, resistance));
                    constant_sum += probability * selected.constants[panel.first_pivot + row];
                    add_scaled(later_probabilities, probability, self.row_transitions(panel, row));
                }
            });
            panel.scatter_front(&front_probabilities, &mut probabilities);
            next_pivot = panel.later_neighbours().first().copied();
        }
        path
    }
}
