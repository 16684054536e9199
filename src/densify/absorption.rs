//! Solves Eq. 29 exactly: each interior edge's maximum probability of absorption at a single seed.

use super::line_graph::LineGraphSystem;
use crate::error::format_count;
use crate::linalg::lu::AugmentedMatrix;
use crate::linalg::vectors::add_scaled;
use crate::{Edge, Error, Graph, Progress, Result, Stage, parallel};

/// The maximum vertex count for Eq. 29, which needs O(n²) memory and up to O(n³) time.
const MAX_VERTICES: usize = 5000;
/// The probabilities of an interior edge must sum to 1 within this tolerance.
const MAX_RESIDUAL: f64 = 1e-6;
/// The matrix row of a vertex without edges.
const NO_ROW: usize = usize::MAX;

/// Rejects a `vertex_count` that is too large for Eq. 29.
pub(super) fn check_size(vertex_count: usize) -> Result<()> {
    if vertex_count <= MAX_VERTICES {
        return Ok(());
    }
    Err(Error::Limit(format!(
        "The point count {} exceeds the maximum of {} for the paper's largest probability (Eq. 29). Use the adaptive \
         recipe, or the harmonic value as edginess.",
        format_count(vertex_count),
        format_count(MAX_VERTICES)
    )))
}

/// A seed's terms in the probabilities.
struct SeedTerm {
    /// The right-hand-side columns of its endpoints.
    columns: [usize; 2],
    /// Its column scale in S.
    scale: f64,
    /// `scale` times the seed's value.
    scaled_value: f64,
}

/// Computes for each edge the maximum, over the seeds, of its absorption probability times `get_seed_value(seed)`. An
/// edge that is not interior gets 0.
///
/// Also returns the residual, which is the largest deviation from 1 of the sum of an edge's probabilities.
pub(super) fn compute_max_probabilities(
    system: &LineGraphSystem,
    get_seed_value: impl Fn(usize) -> f64,
    progress: Progress,
) -> Result<(Vec<f64>, f64)> {
    let graph = &system.oracle.graph;
    // The matrix row of each potential. Third endpoints follow the vertices.
    let mut rows = rank_breadth_first(graph);
    let third_endpoint_count = system.potential_count() - graph.vertex_count();
    rows.extend((count_matrix_rows(&rows)..).take(third_endpoint_count));

    // The potentials for a seed are the sum of those for its two endpoints, so only seeds' endpoints need a column.
    let mut columns = vec![None; rows.len()];
    let mut column_count = 0;
    let mut seeds = Vec::new();
    for index in system.oracle.seed_indices() {
        let edge = graph.edges()[index];
        let seed_columns = [edge.a, edge.b].map(|endpoint| {
            *columns[endpoint as usize].get_or_insert_with(|| {
                column_count += 1;
                column_count - 1
            })
        });
        let scale = system.column_scale(index);
        seeds.push(SeedTerm { columns: seed_columns, scale, scaled_value: scale * get_seed_value(index) });
    }
    let mut potentials = build_dense_system(system, &rows, &columns, column_count);
    potentials.solve_in_place(|fraction| progress.report(Stage::Diffusion, 0.9 * fraction));

    let blocks = parallel::map_blocks(graph.edges().len(), 256, |indices| {
        let mut sums = vec![0.0; column_count];
        let evaluate_edge = |index: usize| {
            let coefficient = system.coefficients[index];
            if coefficient == 0.0 {
                return (0.0, 0.0);
            }
            let (a, b) = graph.edges()[index].ends();
            let endpoint_potentials = potentials.solution_row(rows[a]).iter().zip(potentials.solution_row(rows[b]));
            for (sum, (x, y)) in sums.iter_mut().zip(endpoint_potentials) {
                *sum = x + y;
            }
            if let Some(third) = system.third_endpoint(index) {
                add_scaled(&mut sums, 1.0, potentials.solution_row(rows[third]));
            }
            let mut max_value = 0.0;
            let mut total = 0.0;
            for seed in &seeds {
                let sum = sums[seed.columns[0]] + sums[seed.columns[1]];
                total += seed.scale * sum;
                if seed.scaled_value * sum > max_value {
                    max_value = seed.scaled_value * sum;
                }
            }
            (coefficient * max_value, (coefficient * total - 1.0).abs())
        };
        indices.map(evaluate_edge).collect::<Vec<_>>()
    });
    let (values, errors): (Vec<f64>, Vec<f64>) = blocks.into_iter().flatten().unzip();
    let residual = errors.into_iter().max_by(f64::total_cmp).unwrap_or(0.0);
    if residual < MAX_RESIDUAL {
        Ok((values, residual))
    } else {
        Err(Error::NotConverged { solver: "Dirichlet solve", residual })
    }
}

fn count_matrix_rows(rows: &[usize]) -> usize {
    rows.iter().filter(|&&row| row != NO_ROW).count()
}

/// Builds I − M·Q with columns of M as right-hand sides. `rows` and `columns` give each potential's row in the matrix
/// and its column among the right-hand sides.
fn build_dense_system(
    system: &LineGraphSystem,
    rows: &[usize],
    columns: &[Option<usize>],
    column_count: usize,
) -> AugmentedMatrix {
    // Q is the sum of `coupling`, its degrees on the diagonal, and the entries of the thin edges.
    let edge_weights = system.oracle.graph.edges().iter().zip(system.coupling_weights());
    let coupling_edges = edge_weights.map(|(edge, &weight)| Edge { weight, ..*edge }).filter(|edge| edge.weight > 0.0);
    let coupling = Graph::from_sorted(rows.len(), coupling_edges.collect());
    let diagonal = coupling.degrees();
    let mut thin_entries = vec![Vec::new(); rows.len()];
    for (endpoints, weight) in system.thin_edges() {
        for endpoint in endpoints {
            thin_entries[endpoint].extend(endpoints.map(|target| (target, weight)));
        }
    }

    let mut augmented = AugmentedMatrix::zeros(count_matrix_rows(rows), column_count);
    for (vertex, &row) in rows.iter().enumerate().filter(|&(_, &row)| row != NO_ROW) {
        let (matrix_row, rhs_row) = augmented.row_mut(row);
        matrix_row[row] = 1.0;
        for (middle, entry) in system.middle_row(vertex) {
            if let Some(column) = columns[middle] {
                rhs_row[column] = entry;
            }
            matrix_row[rows[middle]] -= entry * diagonal[middle];
            let (targets, weights) = coupling.neighbours(middle);
            for (&target, weight) in targets.iter().zip(weights) {
                matrix_row[rows[target as usize]] -= entry * weight;
            }
            for &(target, weight) in &thin_entries[middle] {
                matrix_row[rows[target]] -= entry * weight;
            }
        }
    }
    augmented
}

/// Ranks the vertices in breadth-first order, which makes the system banded. A vertex without edges gets [`NO_ROW`].
fn rank_breadth_first(graph: &Graph) -> Vec<usize> {
    let mut ranks = vec![NO_ROW; graph.vertex_count()];
    let mut queue = Vec::new();
    let mut queue_head = 0;
    for edge in graph.edges() {
        let mut discovered = std::slice::from_ref(&edge.a);
        loop {
            for &vertex in discovered {
                if ranks[vertex as usize] == NO_ROW {
                    ranks[vertex as usize] = queue.len();
                    queue.push(vertex as usize);
                }
            }
            let Some(&vertex) = queue.get(queue_head) else { break };
            discovered = graph.neighbours(vertex).0;
            queue_head += 1;
        }
    }
    ranks
}
