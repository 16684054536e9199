//! Deduplicates rows, and breaks ties between equal distances.
//!
//! A row with many duplicates would have only them as neighbours, so the method runs on the distinct rows. Among those,
//! discrete data has many equal distances, and breaking such ties by row index would make the result depend on the
//! order of the file.

use xxhash_rust::xxh3::xxh3_64;

use super::index::{IndexVec, PointIndex, RowIndex, TypedIndex};
use super::quantised::BoundingBall;
use crate::linalg::dispatch_simd;
use crate::{Points, Result, parallel};

/// The amplitude of the perturbation in [`break_ties`], relative to the data's radius. It is far above the rounding
/// error of a shift or a scaling, and far below the precision of any measurement.
const JITTER: f64 = 1e-8;

/// The map between rows and distinct points.
#[derive(Debug, Clone, PartialEq)]
pub struct Duplicates {
    pub point_of_row: IndexVec<RowIndex, PointIndex>,
    /// The first row of each point, in ascending order.
    pub representatives: IndexVec<PointIndex, RowIndex>,
}

impl Duplicates {
    /// Treats each of `row_count` rows as a distinct point.
    pub fn identity(row_count: usize) -> Self {
        Self { point_of_row: IndexVec::identity(row_count), representatives: IndexVec::identity(row_count) }
    }

    /// Finds the identical `rows` with an open-addressed hash table, in linear time.
    pub fn find_in(rows: &Points) -> Self {
        const EMPTY: PointIndex = PointIndex(u32::MAX);
        let mask = (2 * rows.len()).next_power_of_two() - 1;
        let mut table = vec![EMPTY; mask + 1];
        let mut point_of_row = IndexVec::with_capacity(rows.len());
        let mut representatives: IndexVec<PointIndex, RowIndex> = Vec::new().into();
        let mut key = vec![0.0; rows.dims()];
        for (row, values) in rows.rows().enumerate() {
            for (key, value) in key.iter_mut().zip(values) {
                // Adding 0 turns −0 into 0, so that both have one hash.
                *key = value + 0.0;
            }
            let mut slot = xxh3_64(bytemuck::cast_slice(&key)) as usize & mask;
            while table[slot] != EMPTY && rows.row(representatives[table[slot]].to_usize()) != values {
                slot = (slot + 1) & mask;
            }
            if table[slot] == EMPTY {
                table[slot] = representatives.push(RowIndex::from_usize(row));
            }
            point_of_row.push(table[slot]);
        }
        Self { point_of_row, representatives }
    }

    pub fn row_count(&self) -> usize {
        self.point_of_row.len()
    }

    pub fn point_count(&self) -> usize {
        self.representatives.len()
    }

    /// Counts the rows that each point represents.
    pub fn count_rows_per_point(&self) -> IndexVec<PointIndex, f64> {
        let mut row_counts = IndexVec::from(vec![0.0; self.point_count()]);
        for &point in self.point_of_row.iter() {
            row_counts[point] += 1.0;
        }
        row_counts
    }
}

/// Returns the distinct points of `original_rows` at their positions in `rows`, each perturbed by a tiny pseudo-random
/// offset.
///
/// The offset is a function of the point's position relative to the data, so it is invariant under a permutation of
/// rows or columns, a shift and a scaling. Only for different original rows at one position does it depend on them.
pub fn break_ties(rows: &Points, original_rows: &Points, duplicates: &Duplicates) -> Result<Points> {
    let dims = rows.dims();
    // The ball excludes far outliers, which would otherwise set the amplitude.
    let BoundingBall { centre, radius } = BoundingBall::from_sample(rows, &Vec::from_iter(0..rows.len()));
    let inverse_radius = 1.0 / radius.max(1e-150);
    // A constant column stays constant.
    let is_varying = |column: usize| rows.rows().any(|row| row[column] != rows.row(0)[column]);
    let amplitudes: Vec<f64> = (0..dims).map(|column| if is_varying(column) { JITTER * radius } else { 0.0 }).collect();

    let mut values = vec![0.0; duplicates.point_count() * dims];
    parallel::for_each_block(&mut values, 1024 * dims, |offset, block| {
        let mut normalised = vec![0.0; dims];
        let mut waves = vec![0.0; dims];
        let representatives = duplicates.representatives.iter().skip(offset / dims);
        dispatch_simd!(_, {
            for (perturbed, representative) in block.chunks_exact_mut(dims).zip(representatives) {
                let row = rows.row(representative.to_usize());
                for i in 0..dims {
                    normalised[i] = (row[i] - centre[i]) * inverse_radius;
                    waves[i] = evaluate_wave(73.7 * normalised[i] + 0.21);
                }
                let phase: f64 = waves.iter().sum();
                for i in 0..dims {
                    perturbed[i] = row[i] + amplitudes[i] * evaluate_wave(31.3 * phase + 51.9 * normalised[i]);
                }
            }
        });
    });
    let points = Points::new(values, dims)?;
    let coincident = Duplicates::find_in(&points);
    if coincident.point_count() == points.len() {
        return Ok(points);
    }
    let point_counts = coincident.count_rows_per_point();
    let mut values = points.values().to_vec();
    let column = amplitudes.iter().position(|&amplitude| amplitude > 0.0).unwrap_or(0);
    let positions = coincident.point_of_row.iter().zip(duplicates.representatives.iter());
    for (point, (&position, row)) in values.chunks_exact_mut(dims).zip(positions) {
        if point_counts[position] > 1.0 {
            let hash = xxh3_64(bytemuck::cast_slice(original_rows.row(row.to_usize())));
            let scale = if radius > 0.0 { radius } else { 1.0 };
            point[column] += JITTER * scale * hash as f64 / u64::MAX as f64;
        }
    }
    Points::new(values, dims)
}

/// Evaluates a periodic function at `x`. The frequencies at which [`break_ties`] calls it are arbitrary.
///
/// It is continuous, so that rounding errors in `x` stay small. It is quadratic, since a piecewise linear function
/// would move the points of a grid by equal steps and leave them tied.
#[inline(always)]
fn evaluate_wave(x: f64) -> f64 {
    (x - x.floor() - 0.5).powi(2)
}
