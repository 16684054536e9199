//! A lower bound on R₁ for every pair, from compressed voltage vectors.
//!
//! R₁ is the 1-norm of the difference between two vertices' voltage vectors, which have one entry per edge. Summing the
//! positive and the negative voltages over groups of edges gives far shorter vectors, the signatures. By the triangle
//! inequality their 1-norm distance is never larger, and it is close when the edges of a group are nearly parallel.

use std::ops::Range;

use fearless_simd::{Simd, SimdBase};

use super::flow_norm::PotentialTable;
use super::partial_sort::retain_smallest;
use crate::linalg::dispatch_simd;
use crate::linalg::lanes::{LANES, Lanes};
use crate::sorting::sorted_by;
use crate::{Graph, parallel};

/// The maximum initial vertex count of a cell.
const CELL_SIZE: usize = 24;
/// The vertex count of a block. The signatures of a block are interleaved, one per SIMD lane.
const BLOCK_SIZE: usize = 16;
const UNASSIGNED: u32 = u32::MAX;

/// One value for each vertex of a block.
#[derive(Clone, Copy, Default)]
#[repr(align(64))]
struct BlockValues([f32; BLOCK_SIZE]);

/// The distances between the signatures of two blocks.
type DistanceTile = [BlockValues; BLOCK_SIZE];

pub struct SignatureBounds {
    /// `tiles[i][j]` is the tile of blocks `i` and `j`, for `j` ≤ `i`.
    tiles: Vec<Vec<DistanceTile>>,
    /// The factor from a stored 1-norm to a bound, lowered to allow for the norm's rounding error.
    scale: f64,
    /// The maximum rounding error of each vertex's signature.
    rounding_errors: Vec<f64>,
}

impl SignatureBounds {
    pub fn new(table: &PotentialTable) -> Self {
        let graph = table.graph;
        let n = graph.vertex_count();
        let groups = group_parallel_edges(graph);
        let degrees = graph.degrees();
        let volume = graph.volume();
        // Voltages are relative to those of the degree-weighted mean source, so that their signs distinguish vertices.
        let mut mean_potentials = vec![0.0; n];
        for (vertex, degree) in degrees.iter().enumerate() {
            for (mean, potential) in mean_potentials.iter_mut().zip(table.potentials_from(vertex)) {
                *mean += degree / volume * potential;
            }
        }
        // Capping a sum keeps the bound valid, and stops a weak bridge from exhausting single precision.
        let inverse_mean_weights =
            graph.edge_counts().into_iter().zip(&degrees).map(|(count, degree)| f64::from(count) / degree);
        let cap = 1e3 * sorted_by(inverse_mean_weights, |&value| value)[n / 2];

        let signatures = parallel::map_blocks(n, BLOCK_SIZE, |block| {
            compute_signatures(table, block, &mean_potentials, &groups, cap)
        });
        let tiles = parallel::map_blocks(signatures.len(), 1, |range| {
            let block = range.start;
            signatures[..=block].iter().map(|other| compute_tile(&signatures[block], other)).collect()
        });

        let epsilon = f64::from(f32::EPSILON);
        let max_mean_potential = mean_potentials.iter().copied().fold(0.0, f64::max);
        let bound_rounding_error = |vertex: usize| {
            let entries = signatures[vertex / BLOCK_SIZE].iter().map(|entry| f64::from(entry.0[vertex % BLOCK_SIZE]));
            let storage_error = epsilon * cap * entries.sum::<f64>();
            let max_potential = table.potentials_from(vertex)[vertex] + max_mean_potential;
            let potential_error = 1e-14 * graph.edges().len() as f64 * max_potential;
            storage_error + potential_error
        };
        Self {
            tiles,
            scale: cap * (1.0 - 2.0 * epsilon * groups.len() as f64),
            rounding_errors: (0..n).map(bound_rounding_error).collect(),
        }
    }

    /// A lower bound on R₁ between `a` and `b`.
    pub fn lower_bound(&self, a: usize, b: usize) -> f64 {
        let row = a.max(b);
        let column = a.min(b);
        let norm = self.tiles[row / BLOCK_SIZE][column / BLOCK_SIZE][row % BLOCK_SIZE].0[column % BLOCK_SIZE];
        (self.scale * f64::from(norm) - (self.rounding_errors[a] + self.rounding_errors[b])).max(0.0)
    }
}

/// Labels each vertex with a cell, by greedy aggregation. A vertex starts a cell with its strongest unassigned
/// neighbours or, if it has few, joins the cell of its strongest assigned neighbour.
fn assign_cells(graph: &Graph) -> Vec<u32> {
    let mut cells = vec![UNASSIGNED; graph.vertex_count()];
    for vertex in 0..graph.vertex_count() {
        if cells[vertex] != UNASSIGNED {
            continue;
        }
        let (neighbours, weights) = graph.neighbours(vertex);
        let mut strongest: Vec<_> =
            neighbours.iter().zip(weights).map(|(&neighbour, weight)| (neighbour, -weight)).collect();
        retain_smallest(&mut strongest, 2 * CELL_SIZE);
        let (unassigned, assigned): (Vec<_>, Vec<_>) = strongest
            .iter()
            .map(|&(neighbour, _)| neighbour as usize)
            .partition(|&neighbour| cells[neighbour] == UNASSIGNED);
        if let Some(&neighbour) = assigned.first()
            && unassigned.len() < CELL_SIZE / 3
        {
            cells[vertex] = cells[neighbour];
            continue;
        }
        for member in unassigned.into_iter().take(CELL_SIZE - 1).chain([vertex]) {
            cells[member] = vertex as u32;
        }
    }
    cells
}

/// Groups the edges by the pair of cells that they join, each oriented from the lower cell to the higher.
fn group_parallel_edges(graph: &Graph) -> Vec<Vec<(u32, u32)>> {
    let cells = assign_cells(graph);
    let get_cell = |vertex: u32| f64::from(cells[vertex as usize]);
    let oriented_edges = graph
        .edges()
        .iter()
        .map(|edge| if get_cell(edge.a) <= get_cell(edge.b) { (edge.a, edge.b) } else { (edge.b, edge.a) });
    let cell_pair_key = |&(a, b): &(u32, u32)| get_cell(a) * cells.len() as f64 + get_cell(b);
    let sorted_edges = sorted_by(oriented_edges, cell_pair_key);
    // Merging small groups keeps a signature's length within a small multiple of the vertex count.
    let min_group_size = graph.edges().len() / (2 * cells.len()) + 1;
    let mut groups = Vec::<Vec<_>>::new();
    for edges in sorted_edges.chunk_by(|left, right| cell_pair_key(left) == cell_pair_key(right)) {
        match groups.last_mut() {
            Some(last_group) if last_group.len() < min_group_size => last_group.extend(edges),
            _ => groups.push(edges.to_vec()),
        }
    }
    groups
}

/// Computes, for each vertex of `block`, the sums of the positive and of the negative voltages in each of `groups`, as
/// fractions of `cap`.
fn compute_signatures(
    table: &PotentialTable,
    block: Range<usize>,
    mean_potentials: &[f64],
    groups: &[Vec<(u32, u32)>],
    cap: f64,
) -> Vec<BlockValues> {
    dispatch_simd!(simd, {
        let mut signatures = vec![BlockValues::default(); 2 * groups.len()];
        let mut potentials = vec![Lanes::default(); mean_potentials.len()];
        for offset in (0..block.len()).step_by(LANES) {
            for (lane, vertex) in (0..LANES).zip(block.start + offset..block.end) {
                let row = table.potentials_from(vertex);
                for ((output, potential), mean) in potentials.iter_mut().zip(row).zip(mean_potentials) {
                    output.0[lane] = potential - mean;
                }
            }
            for (group, entries) in groups.iter().zip(signatures.chunks_mut(2)) {
                let mut signed_sum = Lanes::default().load(simd);
                let mut absolute_sum = Lanes::default().load(simd);
                for &(a, b) in group {
                    let voltage = potentials[a as usize].load(simd) - potentials[b as usize].load(simd);
                    signed_sum += voltage;
                    absolute_sum += voltage.abs();
                }
                // Σ|v| ± Σv is twice the sum of the positive, and of the negative, voltages.
                let doubled_sums = [absolute_sum + signed_sum, absolute_sum - signed_sum];
                for (entry, doubled_sum) in entries.iter_mut().zip(doubled_sums) {
                    let fractions = (doubled_sum * (0.5 / cap)).min(1.0).to_array();
                    for (output, fraction) in entry.0[offset..].iter_mut().zip(fractions) {
                        *output = fraction as f32;
                    }
                }
            }
        }
        signatures
    })
}

/// Computes the 1-norm distance between each signature of the block `rows` and each of the block `columns`.
fn compute_tile(rows: &[BlockValues], columns: &[BlockValues]) -> DistanceTile {
    dispatch_simd!(simd, { compute_tile_simd(simd, rows, columns) })
}

#[inline(always)]
fn compute_tile_simd<S: Simd>(simd: S, rows: &[BlockValues], columns: &[BlockValues]) -> DistanceTile {
    let width = S::f32s::LEN;
    let mut tile = [BlockValues::default(); BLOCK_SIZE];
    // A subtile has half of the rows and one SIMD vector of columns.
    for subtile in 0..2 * BLOCK_SIZE / width {
        let first_row = subtile % 2 * BLOCK_SIZE / 2;
        let first_column = subtile / 2 * width;
        let mut sums = [S::f32s::splat(simd, 0.0); BLOCK_SIZE / 2];
        for k in 0..rows.len().min(columns.len()) {
            let column_values = S::f32s::from_slice(simd, &columns[k].0[first_column..first_column + width]);
            for row in 0..BLOCK_SIZE / 2 {
                sums[row] += (column_values - rows[k].0[first_row + row]).abs();
            }
        }
        for row in 0..BLOCK_SIZE / 2 {
            sums[row].store_slice(&mut tile[first_row + row].0[first_column..first_column + width]);
        }
    }
    tile
}
