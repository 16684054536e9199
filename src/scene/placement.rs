//! Normalises positions from the data's units to scene units, in which the data fits the square from −1 to 1.

use super::sampling::estimate_quantiles;
use crate::experiment::DataBounds;

/// A point that is more than this many times the extent of the others away from them is an outlier.
const OUTLIER_DISTANCE_RATIO: f64 = 6.0;

impl DataBounds {
    /// Computes the bounds of `positions`, without outliers that would shrink the other points to a few pixels.
    pub fn from_positions(positions: &[[f64; 2]]) -> Self {
        let get_coordinates = |axis: usize| positions.iter().map(move |position| position[axis]);
        let trimmed_ranges = [0, 1].map(|axis| estimate_quantiles(get_coordinates(axis), 0.03, 0.97));
        let [trimmed_width, trimmed_height] = trimmed_ranges.map(|(min, max)| max - min);
        let trimmed_extent = trimmed_width.max(trimmed_height);
        let margin = if trimmed_extent > 0.0 { OUTLIER_DISTANCE_RATIO * trimmed_extent } else { f64::INFINITY };
        let ranges = [0, 1].map(|axis| {
            let (min, max) = trimmed_ranges[axis];
            let inliers = get_coordinates(axis).filter(|&value| min - margin <= value && value <= max + margin);
            inliers.fold((min, max), |(min, max), value| (min.min(value), max.max(value)))
        });
        let half_extent = ranges.map(|(min, max)| max / 2.0 - min / 2.0);
        let longer_half = half_extent[0].max(half_extent[1]);
        let unit = if longer_half > 0.0 { longer_half } else { 1.0 };
        let centre = ranges.map(|(min, max)| min / 2.0 + max / 2.0);
        Self { centre, unit, half_extent: half_extent.map(|extent| (extent / unit).max(0.05) as f32) }
    }

    /// Converts `position` from scene units to the data's units.
    pub fn to_data_coordinates(self, position: [f64; 2]) -> [f64; 2] {
        [0, 1].map(|axis| self.centre[axis] + position[axis] * self.unit)
    }
}

/// The position of each vertex, in scene units.
#[derive(Debug, Clone)]
pub struct Placement {
    pub positions: Vec<[f32; 2]>,
    pub bounds: DataBounds,
    /// The typical distance between neighbouring points.
    pub spacing: f32,
    /// The number of outliers that were moved to the border of `bounds`.
    pub clamped_count: usize,
}

impl Placement {
    pub fn new(data_positions: &[[f64; 2]], bounds: DataBounds) -> Self {
        let limits = bounds.half_extent.map(|extent| extent + 0.04);
        let mut positions = Vec::with_capacity(data_positions.len());
        let mut clamped_count = 0;
        for data_position in data_positions {
            let position = [0, 1].map(|axis| (data_position[axis] - bounds.centre[axis]) / bounds.unit);
            if position[0].abs().max(position[1].abs()) <= OUTLIER_DISTANCE_RATIO {
                positions.push(position.map(|coordinate| coordinate as f32));
            } else {
                positions.push([0, 1].map(|axis| (position[axis] as f32).clamp(-limits[axis], limits[axis])));
                clamped_count += 1;
            }
        }
        Self { spacing: estimate_spacing(&positions, bounds), positions, bounds, clamped_count }
    }

    /// Moves each point `fraction` of the way to its position in `target`.
    pub fn interpolate_towards(&self, target: &Self, fraction: f32) -> Self {
        let mix = |start: f32, end: f32| start + fraction * (end - start);
        let mix_pair = |start: [f32; 2], end: [f32; 2]| [mix(start[0], end[0]), mix(start[1], end[1])];
        let half_extent = mix_pair(self.bounds.half_extent, target.bounds.half_extent);
        Self {
            positions: self
                .positions
                .iter()
                .zip(&target.positions)
                .map(|(&start, &end)| mix_pair(start, end))
                .collect(),
            bounds: DataBounds { half_extent, ..target.bounds },
            spacing: mix(self.spacing, target.spacing),
            clamped_count: self.clamped_count.max(target.clamped_count),
        }
    }
}

/// Estimates the typical distance between neighbouring points as the square root of the occupied area per point. The
/// area is measured on a grid whose cells would hold four points each if the points filled `bounds` uniformly.
fn estimate_spacing(positions: &[[f32; 2]], DataBounds { half_extent, .. }: DataBounds) -> f32 {
    let point_count = positions.len().max(1) as f32;
    let cell_size = 4.0 * (half_extent[0] * half_extent[1] / point_count).sqrt();
    let [column_count, row_count] = half_extent.map(|extent| (2.0 * extent / cell_size) as usize + 1);
    let mut is_occupied = vec![false; column_count * row_count];
    for position in positions {
        let [column, row] = [0, 1].map(|axis| ((position[axis] + half_extent[axis]) / cell_size) as usize);
        is_occupied[row.min(row_count - 1) * column_count + column.min(column_count - 1)] = true;
    }
    let occupied_count = is_occupied.into_iter().filter(|&is_occupied| is_occupied).count() as f32;
    // Without the lower bound, the points of tight clusters would be too small to show their colour.
    cell_size * (occupied_count / point_count).sqrt().max(0.29)
}
