//! Hit testing: finds the points and edges at a pixel or in a region.

use super::mark::Mark;
use super::model::Scene;
use super::viewport::Viewport;
use crate::experiment::Picked;
use crate::report::Subset;

/// Returns the squared distance from `point` to the segment between `start` and `end`.
fn squared_distance_to_segment(point: [f32; 2], start: [f32; 2], end: [f32; 2]) -> f32 {
    let direction = [end[0] - start[0], end[1] - start[1]];
    let offset = [point[0] - start[0], point[1] - start[1]];
    let squared_length = (direction[0] * direction[0] + direction[1] * direction[1]).max(f32::MIN_POSITIVE);
    let fraction = ((offset[0] * direction[0] + offset[1] * direction[1]) / squared_length).clamp(0.0, 1.0);
    (offset[0] - fraction * direction[0]).powi(2) + (offset[1] - fraction * direction[1]).powi(2)
}

/// Finds the nearest of `candidates` within `max_distance`. Each comes with its squared distance.
fn find_nearest(candidates: impl Iterator<Item = (f32, Picked)>, max_distance: f32) -> Option<Picked> {
    let in_range = candidates.filter(|(squared_distance, _)| *squared_distance <= max_distance * max_distance);
    in_range.min_by(|x, y| x.0.total_cmp(&y.0)).map(|(_, picked)| picked)
}

impl Scene {
    /// Picks the point at `pixel`, or else the drawn edge. The pointer may miss by `tolerance` pixels.
    pub fn pick_point_or_edge(&self, viewport: &Viewport, pixel: [f64; 2], tolerance: f32) -> Option<Picked> {
        // With the tolerance of a touch, closely spaced points would mask the edges between them.
        let max_point_tolerance = self.metadata.spacing * viewport.scale as f32 / 6.0;
        self.pick_point(viewport, pixel, tolerance.min(max_point_tolerance))
            .or_else(|| self.pick_edge(viewport, pixel, tolerance))
            .or_else(|| self.pick_point(viewport, pixel, tolerance))
    }

    /// Picks the point at `pixel`, even if an edge is nearer.
    pub fn pick_point(&self, viewport: &Viewport, pixel: [f64; 2], tolerance: f32) -> Option<Picked> {
        let distances = self.measure_vertices(viewport, pixel);
        let candidates = distances.map(|(squared_distance, a)| (squared_distance, Picked::Point { a }));
        find_nearest(candidates, (3.0 * viewport.magnification + tolerance) / viewport.scale as f32)
    }

    /// Picks the drawn edge at `pixel`, even if a point is there too.
    pub fn pick_edge(&self, viewport: &Viewport, pixel: [f64; 2], tolerance: f32) -> Option<Picked> {
        let target = viewport.to_position(pixel).map(|coordinate| coordinate as f32);
        let is_edge = |mark: &&Mark| mark.glyph.is_line() && (mark.b as usize) < self.metadata.vertex_count;
        let candidates = self.marks.iter().filter(is_edge).map(|&Mark { a, b, .. }| {
            let distance = squared_distance_to_segment(target, self.positions[a as usize], self.positions[b as usize]);
            (distance, Picked::Edge { a, b })
        });
        find_nearest(candidates, (1.0 + tolerance) / viewport.scale as f32)
    }

    /// Finds the vertices inside `polygon`, whose corners are pixels, by the even-odd rule.
    pub fn find_vertices_inside(&self, viewport: &Viewport, polygon: &[[f32; 2]]) -> Subset {
        // Each horizontal band lists the segments that intersect it, so a point is tested against only a few.
        const BAND_COUNT: usize = 256;
        let get_band = |y: f32| ((y / viewport.size[1] as f32 * BAND_COUNT as f32) as usize).min(BAND_COUNT - 1);
        let mut segments_by_band = vec![Vec::new(); BAND_COUNT];
        for (start, end) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
            let bands = get_band(start[1].min(end[1]))..=get_band(start[1].max(end[1]));
            for band in bands {
                segments_by_band[band].push((start, end));
            }
        }
        let is_inside = |&vertex: &usize| {
            let [x, y] = viewport.to_pixel(self.positions[vertex]);
            let crosses_ray = |(start, end): &&(&[f32; 2], &[f32; 2])| {
                (start[1] > y) != (end[1] > y)
                    && x < start[0] + (y - start[1]) / (end[1] - start[1]) * (end[0] - start[0])
            };
            segments_by_band[get_band(y)].iter().filter(crosses_ray).count() % 2 == 1
        };
        (0..self.metadata.vertex_count).filter(is_inside).collect()
    }

    /// Finds the vertices within `radius` pixels of `pixel`.
    pub fn find_vertices_near(&self, viewport: &Viewport, pixel: [f64; 2], radius: f64) -> Vec<u32> {
        let max_distance = (radius / viewport.scale) as f32;
        self.measure_vertices(viewport, pixel)
            .filter(|&(squared_distance, _)| squared_distance <= max_distance * max_distance)
            .map(|(_, vertex)| vertex)
            .collect()
    }

    /// Yields the squared distance from `pixel` to each vertex in scene units, and the vertex.
    fn measure_vertices(&self, viewport: &Viewport, pixel: [f64; 2]) -> impl Iterator<Item = (f32, u32)> {
        let [x, y] = viewport.to_position(pixel).map(|coordinate| coordinate as f32);
        let positions = self.positions[..self.metadata.vertex_count].iter();
        positions.map(move |position| (x - position[0]).powi(2) + (y - position[1]).powi(2)).zip(0..)
    }
}
