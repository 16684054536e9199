//! Converts between scene units and pixels.

use super::model::SceneMetadata;
use super::sampling::estimate_quantiles;
use crate::experiment::Camera;

/// A camera on a canvas of a given size. Pixels are CSS pixels, with the origin at the top left.
#[derive(Debug, Clone, Copy)]
pub struct Viewport {
    pub camera: Camera,
    pub size: [f64; 2],
    /// Pixels per scene unit.
    pub scale: f64,
    /// The factor on the size of marks, which adapts them to the spacing of the points.
    pub magnification: f32,
}

impl Viewport {
    pub fn new(metadata: &SceneMetadata, camera: Camera, size: [f64; 2]) -> Self {
        let half_extent = metadata.bounds.half_extent.map(|extent| f64::from(extent).max(0.05));
        // A few large points with tags need a wider margin than many small ones.
        let margin = size[0].min(size[1]) * if metadata.vertex_count < 100 { 0.1 } else { 0.05 };
        let fit_axis = |axis: usize| (size[axis] / 2.0 - margin).max(1.0) / half_extent[axis];
        let scale = camera.zoom * fit_axis(0).min(fit_axis(1));
        let pixel_spacing = scale * f64::from(metadata.spacing);
        // Marks have their nominal size at a spacing of 18 pixels, and grow more slowly than the spacing.
        let magnification = (pixel_spacing / 18.0).powf(0.65).clamp(0.25, 2.2) as f32;
        Self { camera, size, scale, magnification }
    }

    pub fn to_pixel(self, [x, y]: [f32; 2]) -> [f32; 2] {
        [
            (self.size[0] / 2.0 + (f64::from(x) - self.camera.x) * self.scale) as f32,
            (self.size[1] / 2.0 - (f64::from(y) - self.camera.y) * self.scale) as f32,
        ]
    }

    pub fn to_position(self, [x, y]: [f64; 2]) -> [f64; 2] {
        [self.camera.x + (x - self.size[0] / 2.0) / self.scale, self.camera.y - (y - self.size[1] / 2.0) / self.scale]
    }

    /// Returns the current camera if `position` is at least 3% inside the view, or else one that is centred on it.
    pub fn get_camera_showing(&self, position: [f32; 2]) -> Camera {
        let pixel = self.to_pixel(position);
        let is_inside = |axis: usize| (0.03..0.97).contains(&(f64::from(pixel[axis]) / self.size[axis]));
        if is_inside(0) && is_inside(1) {
            return self.camera;
        }
        Camera { x: position[0].into(), y: position[1].into(), ..self.camera }.rounded()
    }

    /// Returns the camera that moves the position at `from_pixel` to `to_pixel`, and multiplies the zoom by `factor`.
    pub fn pan_and_zoom(&self, from_pixel: [f64; 2], to_pixel: [f64; 2], factor: f64) -> Camera {
        let (min_zoom, max_zoom) = Camera::ZOOM_RANGE;
        let zoom = (self.camera.zoom * factor).clamp(min_zoom, max_zoom);
        let zoomed = Self { scale: self.scale * zoom / self.camera.zoom, ..*self };
        let anchor = self.to_position(from_pixel);
        let target = zoomed.to_position(to_pixel);
        Camera { x: self.camera.x + anchor[0] - target[0], y: self.camera.y + anchor[1] - target[1], zoom }.rounded()
    }

    /// Returns the left, bottom, right and top of the view in scene units, with a margin of 20% on each side.
    pub fn visible_bounds(&self) -> [f32; 4] {
        let [left, bottom] = self.to_position([-0.2 * self.size[0], 1.2 * self.size[1]]);
        let [right, top] = self.to_position([1.2 * self.size[0], -0.2 * self.size[1]]);
        [left, bottom, right, top].map(|bound| bound as f32)
    }
}

/// Returns a camera in which `positions` fill most of the view, or `None` if there are fewer than two.
pub fn fit_camera(positions: &[[f32; 2]]) -> Option<Camera> {
    let find_range = |axis: usize| estimate_quantiles(positions.iter().map(|position| position[axis].into()), 0.0, 1.0);
    let (left, right) = find_range(0);
    let (bottom, top) = find_range(1);
    let (_, max_zoom) = Camera::ZOOM_RANGE;
    let zoom = (0.8 / (right - left).max(top - bottom)).clamp(1.0, max_zoom);
    let camera = Camera { x: left.midpoint(right), y: bottom.midpoint(top), zoom };
    (positions.len() > 1).then_some(camera.rounded())
}
