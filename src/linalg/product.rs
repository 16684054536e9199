//! The dense matrix product, packed and tiled as by Goto and van de Geijn.
//!
//! nalgebra's fuses multiply and add on some machines only. This one adds its terms in the same order everywhere.

use fearless_simd::{Simd, SimdBase};

use super::simd::dispatch_simd;
use super::vectors::add_scaled;

/// The shape of the output tile that stays in registers: two SIMD vectors per row, or 16 columns at the widest level.
const TILE_ROWS: usize = 4;
const TILE_COLUMNS: usize = 16;
/// The shape of the block of the right matrix that stays in the L1 cache.
const BLOCK_ROWS: usize = 48;
const BLOCK_COLUMNS: usize = 64;

/// A block of the right matrix, as strips of [`TILE_COLUMNS`] columns.
#[repr(align(64))]
struct PackedBlock([[[f64; TILE_COLUMNS]; BLOCK_ROWS]; BLOCK_COLUMNS / TILE_COLUMNS]);

/// Computes `output += Σₖ factors[k]·rows[k]`.
pub fn add_rows(output: &mut [f64], factors: &[f64], rows: &[&[f64]]) {
    dispatch_simd!(_, {
        let length = output.len();
        let chunk_count = factors.len() / 4;
        for chunk in 0..chunk_count {
            let f = &factors[4 * chunk..][..4];
            let rows = &rows[4 * chunk..][..4];
            let (a, b, c, d) = (&rows[0][..length], &rows[1][..length], &rows[2][..length], &rows[3][..length]);
            for i in 0..length {
                output[i] = output[i] + f[0] * a[i] + f[1] * b[i] + f[2] * c[i] + f[3] * d[i];
            }
        }
        for k in 4 * chunk_count..factors.len() {
            add_scaled(output, factors[k], rows[k]);
        }
    });
}

/// Computes `output += left·right`. Each matrix is a list of rows, which need not be contiguous.
pub fn add_product(output: &mut [&mut [f64]], left: &[&[f64]], right: &[&[f64]]) {
    // With a small inner dimension, packing costs more than it saves.
    let (tiles, remaining_rows) =
        if right.len() > 4 { output.as_chunks_mut::<TILE_ROWS>() } else { (&mut [][..], output) };
    for (output_row, left_row) in remaining_rows.iter_mut().zip(&left[tiles.len() * TILE_ROWS..]) {
        add_rows(output_row, &left_row[..right.len()], right);
    }
    let Some(column_count) = tiles.first().map(|tile| tile[0].len()) else { return };
    let mut packed_right = PackedBlock([[[0.0; TILE_COLUMNS]; BLOCK_ROWS]; BLOCK_COLUMNS / TILE_COLUMNS]);
    let mut packed_left = [[0.0; TILE_ROWS]; BLOCK_ROWS];
    dispatch_simd!(simd, {
        for column_start in (0..column_count.div_ceil(BLOCK_COLUMNS)).map(|block| block * BLOCK_COLUMNS) {
            let strip_count = BLOCK_COLUMNS.min(column_count - column_start).div_ceil(TILE_COLUMNS);
            for row_start in (0..right.len().div_ceil(BLOCK_ROWS)).map(|block| block * BLOCK_ROWS) {
                let row_count = BLOCK_ROWS.min(right.len() - row_start);
                for k in 0..row_count {
                    for strip in 0..strip_count {
                        let column = column_start + strip * TILE_COLUMNS;
                        packed_right.0[strip][k] = pad_with_zeros(&right[row_start + k][column..]);
                    }
                }
                for tile in 0..tiles.len() {
                    let packed_left = &mut packed_left[..row_count];
                    interleave_rows(&left[tile * TILE_ROWS..], row_start, packed_left);
                    for strip in 0..strip_count {
                        let column = column_start + strip * TILE_COLUMNS;
                        add_strip(simd, &mut tiles[tile], column, packed_left, &packed_right.0[strip]);
                    }
                }
            }
        }
    });
}

/// Interleaves the first four `rows` into `packed`, from `column_start` on.
#[inline(always)]
fn interleave_rows(rows: &[&[f64]], column_start: usize, packed: &mut [[f64; TILE_ROWS]]) {
    let slice_row = |row: usize| &rows[row][column_start..column_start + packed.len()];
    let (a, b, c, d) = (slice_row(0), slice_row(1), slice_row(2), slice_row(3));
    for k in 0..packed.len() {
        packed[k] = [a[k], b[k], c[k], d[k]];
    }
}

/// Copies the first [`TILE_COLUMNS`] `values`, padded with zeros if there are fewer.
#[inline(always)]
fn pad_with_zeros(values: &[f64]) -> [f64; TILE_COLUMNS] {
    match values.first_chunk() {
        Some(chunk) => *chunk,
        None => {
            let mut padded = [0.0; TILE_COLUMNS];
            padded[..values.len()].copy_from_slice(values);
            padded
        }
    }
}

/// Adds `left·strip` to the output tile that starts at `column`. A partial tile is computed in a padded copy.
#[inline(always)]
fn add_strip<S: Simd>(
    simd: S,
    [a, b, c, d]: &mut [&mut [f64]; TILE_ROWS],
    column: usize,
    left: &[[f64; TILE_ROWS]],
    strip: &[[f64; TILE_COLUMNS]],
) {
    let (a, b, c, d) = (&mut a[column..], &mut b[column..], &mut c[column..], &mut d[column..]);
    if let (Some(a), Some(b), Some(c), Some(d)) =
        (a.first_chunk_mut(), b.first_chunk_mut(), c.first_chunk_mut(), d.first_chunk_mut())
    {
        return add_tile(simd, [a, b, c, d], TILE_COLUMNS, left, strip);
    }
    let mut padded_rows = [pad_with_zeros(a), pad_with_zeros(b), pad_with_zeros(c), pad_with_zeros(d)];
    add_tile(simd, padded_rows.each_mut(), a.len(), left, strip);
    for (row, padded_row) in [a, b, c, d].into_iter().zip(&padded_rows) {
        row.copy_from_slice(&padded_row[..row.len()]);
    }
}

/// Adds `left·strip` to at least the first `column_count` columns of `output`.
#[inline(always)]
fn add_tile<S: Simd>(
    simd: S,
    output: [&mut [f64; TILE_COLUMNS]; TILE_ROWS],
    column_count: usize,
    left: &[[f64; TILE_ROWS]],
    strip: &[[f64; TILE_COLUMNS]],
) {
    let lane_count = S::f64s::LEN;
    for pass in 0..column_count.min(TILE_COLUMNS).div_ceil(2 * lane_count) {
        let low = 2 * lane_count * pass;
        let high = low + lane_count;
        let mut sums = [[S::f64s::splat(simd, 0.0); 2]; TILE_ROWS];
        for row in 0..TILE_ROWS {
            sums[row] = [load_vector(simd, output[row], low), load_vector(simd, output[row], high)];
        }
        for (left, strip) in left.iter().zip(strip) {
            let right = [load_vector(simd, strip, low), load_vector(simd, strip, high)];
            for row in 0..TILE_ROWS {
                sums[row] = [sums[row][0] + right[0] * left[row], sums[row][1] + right[1] * left[row]];
            }
        }
        for row in 0..TILE_ROWS {
            sums[row][0].store_slice(&mut output[row][low..high]);
            sums[row][1].store_slice(&mut output[row][high..high + lane_count]);
        }
    }
}

#[inline(always)]
fn load_vector<S: Simd>(simd: S, values: &[f64; TILE_COLUMNS], offset: usize) -> S::f64s {
    S::f64s::from_slice(simd, &values[offset..offset + S::f64s::LEN])
}
