//! Numeric factorisation.

use std::sync::Arc;

use super::plan::{EliminationPlan, Panel};
use crate::linalg::product::{add_product, add_rows};
use crate::linalg::vectors::simd_dot;
use crate::{Error, Graph, Result};

/// The minimum degree of a pivot. The resistances across a smaller one could overflow.
const MIN_PIVOT_DEGREE: f64 = 1e-300;

/// The factorised Laplacian of a connected graph, with every vertex but the root eliminated.
pub struct LaplacianFactor {
    pub(super) plan: Arc<EliminationPlan>,
    /// Each pivot's transition probability to each later neighbour, in the graph that remains when it is eliminated.
    pub(super) transitions: Vec<f64>,
    /// The reciprocal of each pivot's degree in that graph, and 0 for the root.
    pub(super) inverse_degrees: Vec<f64>,
}

impl LaplacianFactor {
    /// Factorises `graph` at the cost of [`EliminationPlan::count_multiplications`]. Fails if a pivot's degree is below
    /// [`MIN_PIVOT_DEGREE`].
    pub fn new(graph: &Graph, plan: Arc<EliminationPlan>) -> Result<Self> {
        let mut transitions = scatter_weights(graph, &plan);
        let mut degrees = vec![0.0; graph.vertex_count()];
        eliminate_panels(&plan, &mut transitions, &mut degrees);
        // The root is last, and is not eliminated.
        degrees.pop();
        if let Some(degree) = degrees.iter().find(|degree| !(MIN_PIVOT_DEGREE..).contains(*degree)) {
            return Err(Error::Limit(format!(
                "Part of the graph is connected by a weight of {degree:.1e}, below the minimum of \
                 {MIN_PIVOT_DEGREE:e}, so its resistances could overflow."
            )));
        }
        let inverse_degrees = degrees.iter().map(|degree| 1.0 / degree).chain([0.0]).collect();
        Ok(Self { plan, transitions, inverse_degrees })
    }

    pub fn entry_count(&self) -> usize {
        self.transitions.len()
    }

    /// The transition probabilities in `row` of `panel`, to the right of the diagonal.
    #[inline(always)]
    pub(super) fn row_transitions(&self, panel: &Panel, row: usize) -> &[f64] {
        &self.transitions[panel.row_range(row)][row + 1..]
    }

    /// Returns the transition probabilities in each row of `panel`, starting at `first_column`.
    pub(super) fn slice_panel_rows(&self, panel: &Panel, first_column: usize) -> Vec<&[f64]> {
        slice_rows(&self.transitions[panel.entry_range()], panel.front.len(), first_column)
    }
}

/// Returns each row of the row-major `matrix`, starting at `first_column`.
pub fn slice_rows(matrix: &[f64], stride: usize, first_column: usize) -> Vec<&[f64]> {
    matrix.chunks(stride).map(|row| &row[first_column..]).collect()
}

/// Replaces the contents of `buffer` with `length` zeros.
pub fn reset_to_zeros(buffer: &mut Vec<f64>, length: usize) {
    buffer.clear();
    buffer.resize(length, 0.0);
}

/// Allocates the entries of `plan`, with each edge's weight in the row of its earlier endpoint.
fn scatter_weights(graph: &Graph, plan: &EliminationPlan) -> Vec<f64> {
    let mut entries = vec![0.0; plan.entry_count()];
    let mut column_of_pivot = vec![0; graph.vertex_count()];
    for panel in &plan.panels {
        for (column, &pivot) in (0u32..).zip(&panel.front) {
            column_of_pivot[pivot as usize] = column;
        }
        for (pivot, row) in (panel.first_pivot..).zip(entries[panel.entry_range()].chunks_mut(panel.front.len())) {
            let (neighbours, weights) = graph.neighbours(plan.vertex_of_pivot[pivot] as usize);
            for (&neighbour, &weight) in neighbours.iter().zip(weights) {
                let neighbour_pivot = plan.pivot_of_vertex[neighbour as usize] as usize;
                if neighbour_pivot > pivot {
                    row[column_of_pivot[neighbour_pivot] as usize] = weight;
                }
            }
        }
    }
    entries
}

/// Runs the right-looking factorisation. It replaces the weights in `entries` with transition probabilities, and writes
/// each pivot's degree to `degrees`.
fn eliminate_panels(plan: &EliminationPlan, entries: &mut [f64], degrees: &mut [f64]) {
    let ones = vec![1.0; degrees.len()];
    let mut transposed_weights = Vec::new();
    let mut update = Vec::new();
    let mut columns = Vec::new();
    for panel in &plan.panels {
        let width = panel.width;
        let front_size = panel.front.len();
        let later_offset = panel.entry_range().end;
        let (earlier_entries, later_entries) = entries.split_at_mut(later_offset);
        let block = &mut earlier_entries[panel.entry_range()];

        reset_to_zeros(&mut transposed_weights, front_size * width);
        for row in 0..width {
            let (rows_above, remaining_rows) = block.split_at_mut(row * front_size);
            let weights = &mut remaining_rows[row + 1..front_size];
            add_rows(weights, &transposed_weights[row * width..][..row], &slice_rows(rows_above, front_size, row + 1));
            let degree = simd_dot(weights, &ones);
            degrees[panel.first_pivot + row] = degree;
            for (column, weight) in (row + 1..).zip(weights.iter()) {
                transposed_weights[column * width + row] = *weight;
            }
            for weight in weights {
                *weight /= degree;
            }
        }

        // The Schur complement: the mesh that replaces the panel's stars is added to each later panel in its front.
        for (target, run) in plan.iter_update_targets(panel) {
            let star_weights = slice_rows(&transposed_weights[run.start * width..run.end * width], width, 0);
            let transitions = slice_rows(block, front_size, run.start);
            if panel.front[run.start..] == target.front {
                // The columns coincide, as in the dense trailing panels. Entries on and below the diagonal are
                // updated too, but never read.
                let target_block = &mut later_entries[target.entry_range().start - later_offset..];
                let mut target_rows: Vec<_> = target_block.chunks_mut(target.front.len()).take(run.len()).collect();
                add_product(&mut target_rows, &star_weights, &transitions);
                continue;
            }
            let column_count = front_size - run.start;
            reset_to_zeros(&mut update, run.len() * column_count);
            add_product(&mut update.chunks_mut(column_count).collect::<Vec<_>>(), &star_weights, &transitions);
            target.find_columns(&panel.front[run.start..], &mut columns);
            for (index, update_row) in update.chunks(column_count).enumerate() {
                let target_row = &mut later_entries[target.row_range(columns[index]).start - later_offset..];
                for (&column, weight) in columns[index + 1..].iter().zip(&update_row[index + 1..]) {
                    target_row[column] += weight;
                }
            }
        }
    }
}
