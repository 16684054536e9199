//! Quantised vectors packed for SIMD, and their dot products with [`QuantisedRows`].

use std::ops::Range;

use fearless_simd::prelude::*;

use super::rows::{CoordinatePair, QuantisedRows};
use crate::linalg::dispatch_simd;

/// The number of vectors in a panel.
pub(crate) const PANEL_SIZE: usize = 32;
/// The number of rows that are multiplied by a panel at once.
pub(crate) const TILE_ROWS: usize = 4;

/// The same coordinate pair of every vector in a panel, aligned for the widest loads.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct InterleavedPairs([CoordinatePair; PANEL_SIZE]);

/// Integer vectors, interleaved in panels of [`PANEL_SIZE`] so that each vector has its own SIMD lane.
pub(crate) struct Panels {
    /// `pairs_per_row` entries for each panel.
    pairs: Vec<InterleavedPairs>,
    /// For each panel, the number of lanes in use. The later lanes are zero.
    lane_counts: Vec<usize>,
    pairs_per_row: usize,
}

impl Panels {
    /// Packs the `rows` at `indices`. An index that is out of range gives a zero vector, as does the final padding.
    pub fn new(rows: &QuantisedRows, indices: impl ExactSizeIterator<Item = usize>) -> Self {
        let row_count = rows.len();
        let pairs_per_row = rows.pairs_per_row;
        let panel_count = indices.len().div_ceil(PANEL_SIZE);
        let mut pairs = vec![InterleavedPairs([[0; 2]; PANEL_SIZE]); panel_count * pairs_per_row];
        let mut lane_counts = vec![0; panel_count];
        for (slot, index) in indices.enumerate().filter(|&(_, index)| index < row_count) {
            let (panel, lane) = (slot / PANEL_SIZE, slot % PANEL_SIZE);
            lane_counts[panel] = lane + 1;
            for (interleaved, &pair) in pairs[panel * pairs_per_row..].iter_mut().zip(rows.row(index)) {
                interleaved.0[lane] = pair;
            }
        }
        Self { pairs, lane_counts, pairs_per_row }
    }

    pub fn from_rows(rows: &QuantisedRows) -> Self {
        Self::new(rows, 0..rows.len())
    }

    /// The indices of all panels.
    pub fn panel_range(&self) -> Range<usize> {
        0..self.lane_counts.len()
    }

    /// Writes the dot product of each of `rows` with each vector of `panel` to `products`.
    #[inline(always)]
    pub fn multiply_tile<S: Simd>(
        &self,
        simd: S,
        rows: [&[CoordinatePair]; TILE_ROWS],
        panel: usize,
        products: &mut [[i32; PANEL_SIZE]; TILE_ROWS],
    ) {
        let simd_width = S::i32s::LEN;
        let pairs = &self.pairs[panel * self.pairs_per_row..][..self.pairs_per_row];
        let [a, b, c, d] = rows;
        // Eight sums and their operands just fit the sixteen registers that wasm and AVX2 have.
        for pass in 0..PANEL_SIZE / (2 * simd_width) {
            let left_start = 2 * pass * simd_width;
            let right_start = left_start + simd_width;
            let mut sums = [[S::i32s::splat(simd, 0); 2]; TILE_ROWS];
            let pairs = if left_start < self.lane_counts[panel] { pairs } else { &[] };
            for ((((interleaved, a), b), c), d) in pairs.iter().zip(a).zip(b).zip(c).zip(d) {
                let left = S::i16s::from_slice(simd, interleaved.0[left_start..][..simd_width].as_flattened());
                let right = S::i16s::from_slice(simd, interleaved.0[right_start..][..simd_width].as_flattened());
                accumulate_products(simd, &mut sums[0], a, left, right);
                accumulate_products(simd, &mut sums[1], b, left, right);
                accumulate_products(simd, &mut sums[2], c, left, right);
                accumulate_products(simd, &mut sums[3], d, left, right);
            }
            for row in 0..TILE_ROWS {
                sums[row][0].store_slice(&mut products[row][left_start..][..simd_width]);
                sums[row][1].store_slice(&mut products[row][right_start..][..simd_width]);
            }
        }
    }

    /// Computes the dot products of the rows in `row_range` with the vectors of the panels in `panel_range`.
    /// The result is row-major, with [`PANEL_SIZE`] columns per panel.
    pub fn compute_products(
        &self,
        rows: &QuantisedRows,
        row_range: Range<usize>,
        panel_range: Range<usize>,
    ) -> Vec<i32> {
        let mut products = vec![[0; PANEL_SIZE]; row_range.len() * panel_range.len()];
        dispatch_simd!(simd, {
            let mut tile = [[0; PANEL_SIZE]; TILE_ROWS];
            for first_row in row_range.clone().step_by(TILE_ROWS) {
                // A partial tile repeats its last row.
                let tile_rows = std::array::from_fn(|offset| rows.row((first_row + offset).min(row_range.end - 1)));
                for (column, panel) in panel_range.clone().enumerate() {
                    self.multiply_tile(simd, tile_rows, panel, &mut tile);
                    for (row, &row_products) in (first_row..row_range.end).zip(&tile) {
                        products[(row - row_range.start) * panel_range.len() + column] = row_products;
                    }
                }
            }
        });
        products.into_flattened()
    }
}

/// Adds the dot products of `pair` with each lane of `left` to `sums[0]`, and with each lane of `right` to `sums[1]`.
#[inline(always)]
fn accumulate_products<S: Simd>(
    simd: S,
    sums: &mut [S::i32s; 2],
    pair: &CoordinatePair,
    left: S::i16s,
    right: S::i16s,
) {
    let pair: S::i16s = S::i32s::splat(simd, bytemuck::cast(*pair)).bitcast();
    sums[0] += left.pairwise_dot_product(pair);
    sums[1] += right.pairwise_dot_product(pair);
}
