//! The software rasteriser, which paints a scene by scanlines, four pixels at a time.
//!
//! Its glyphs must match those of the shader in `web/marks.frag`.

use std::f32::consts::FRAC_1_SQRT_2;
use std::ops::Range;

use fearless_simd::prelude::*;
use fearless_simd::{f32x4, i32x4, u8x16, u16x8, u32x4};

use super::mark::{DASH_PERIOD, Glyph, HALF_STROKE_WIDTH};
use super::model::Scene;
use super::palette::{BACKGROUND, Palette};
use super::viewport::Viewport;
use crate::linalg::dispatch_simd;

/// The fraction of [`DASH_PERIOD`] that is painted.
const DASH_FRACTION: f32 = 0.55;
/// The number of pixels that are blended at once.
const LANES: usize = 4;

/// An image that is painted in chunks, so that a large scene never blocks the page.
#[derive(Debug, Clone, Default)]
pub struct Raster {
    /// The pixels, followed by a row of padding for the lanes that extend past the last pixel.
    padded_pixels: Vec<[u8; 4]>,
    size: [usize; 2],
    next_mark_index: usize,
    /// The number of pixels that the current chunk has blended.
    work_done: usize,
}

/// The parameters for painting one mark. Lengths are in device pixels.
#[derive(Clone, Copy)]
struct MarkShader<S: Simd> {
    simd: S,
    glyph: Glyph,
    colour: [u8; 4],
    /// From 0 to 256.
    opacity: f32,
    radius: f32,
    /// Device pixels per CSS pixel.
    pixel_ratio: f32,
}

impl<S: Simd> MarkShader<S> {
    /// Evaluates a symbol's signed distance field at the offsets (`x`, `y`) from its centre. The y axis points down.
    #[inline(always)]
    fn signed_distance(self, x: f32x4<S>, y: f32) -> f32x4<S> {
        let radius = self.radius;
        let half_stroke = HALF_STROKE_WIDTH * self.pixel_ratio;
        let abs_x = x.abs();
        let length = (x * x + y * y).sqrt();
        match self.glyph {
            Glyph::Square => abs_x.max(y.abs()) - 0.88 * radius,
            Glyph::Triangle => (abs_x * 0.866 - 0.5 * y).max(y) - 0.68 * radius,
            Glyph::Diamond => (abs_x + y.abs() - 1.2 * radius) * FRAC_1_SQRT_2,
            Glyph::Ring => (length - radius + half_stroke).abs() - half_stroke,
            Glyph::Cross => ((abs_x - y.abs()).abs() * FRAC_1_SQRT_2 - half_stroke).max(length - radius),
            _ => length - radius,
        }
    }

    /// Clamps `coverage` to 0..=1, multiplies it by the opacity, and rounds it down to an integer.
    #[inline(always)]
    fn compute_alphas(self, coverage: f32x4<S>) -> i32x4<S> {
        // From 2²³ on, a float's low bits are its integer part. WebAssembly converts and clamps floats far more slowly.
        const INTEGER_BIAS: f32 = 8_388_608.0;
        let bits: i32x4<S> = (coverage * self.opacity + (INTEGER_BIAS - 0.5)).bitcast();
        let zero_bits = INTEGER_BIAS.to_bits() as i32;
        (bits.max(zero_bits) - zero_bits).min(self.opacity as i32)
    }

    /// Blends the colour over four `pixels`, each with an alpha from 0 to 256.
    #[inline(always)]
    fn blend_pixels(self, pixels: &mut [u8], alphas: i32x4<S>) {
        // Each pixel is two 16-bit lanes. Their low bytes are red and blue, and their high bytes green and alpha.
        let source: u16x8<S> = u32x4::splat(self.simd, u32::from_le_bytes(self.colour)).bitcast();
        let backdrop: u16x8<S> = u8x16::from_slice(self.simd, pixels).bitcast();
        let alphas: u16x8<S> = (alphas | alphas << 16).bitcast();
        // Both are 256 times the blend. A negative difference wraps around, and the sum wraps back.
        let low_bytes = (backdrop << 8) + ((source & 0xff) - (backdrop & 0xff)) * alphas + 0x80;
        let high_bytes = (backdrop & 0xff00) + ((source >> 8) - (backdrop >> 8)) * alphas + 0x80;
        (low_bytes >> 8 | high_bytes & 0xff00).to_bytes().store_slice(pixels);
    }
}

/// Finds the pixels in `clip` whose centres lie between the coordinates `a` and `b`, extended by `margin`.
#[inline(always)]
fn find_pixel_range(a: f32, b: f32, margin: f32, clip: Range<i32>) -> Range<i32> {
    let (min, max) = if a < b { (a, b) } else { (b, a) };
    ((min - margin + 0.5) as i32).max(clip.start)..((max + margin + 0.5) as i32).min(clip.end)
}

impl Raster {
    /// Starts a new image of `size` device pixels, filled with the background colour.
    pub fn reset_image(&mut self, size: [usize; 2], palette: &Palette) {
        self.padded_pixels.clear();
        self.padded_pixels.resize(size[0] * (size[1] + 1) + LANES, palette[usize::from(BACKGROUND)]);
        self.size = size;
        self.next_mark_index = 0;
    }

    /// Returns the RGBA pixels in row-major order.
    pub fn rgba_pixels(&self) -> &[[u8; 4]] {
        &self.padded_pixels[..self.size[0] * self.size[1]]
    }

    /// Paints further marks until about `work_budget` pixels have been blended. Returns whether the image is complete.
    pub fn paint_chunk(&mut self, scene: &Scene, viewport: &Viewport, palette: &Palette, work_budget: usize) -> bool {
        let pixel_ratio = (self.size[0] as f64 / viewport.size[0]) as f32;
        let to_device_pixel = |position_index: u32| {
            let [x, y] = viewport.to_pixel(scene.positions[position_index as usize]);
            [x * pixel_ratio, y * pixel_ratio]
        };
        self.work_done = 0;
        dispatch_simd!(simd, {
            while let Some(&mark) = scene.marks.get(self.next_mark_index).filter(|_| self.work_done < work_budget) {
                let colour = palette[usize::from(mark.colour_index)];
                let radius = mark.pixel_radius(viewport.magnification) * pixel_ratio;
                let opacity = f32::from(mark.opacity) * (256.0 / 255.0);
                let shader = MarkShader { simd, glyph: mark.glyph, colour, opacity, radius, pixel_ratio };
                if mark.glyph.is_line() {
                    self.paint_line(shader, to_device_pixel(mark.a), to_device_pixel(mark.b));
                } else {
                    self.paint_symbol(shader, to_device_pixel(mark.a));
                }
                self.next_mark_index += 1;
                self.work_done += LANES;
            }
        });
        self.next_mark_index >= scene.marks.len()
    }

    /// Paints `span_width` pixels in each of `rows`, from the column that `get_start` returns, clipped to `columns`.
    /// With the same width in all rows, the processor has no branch to mispredict.
    ///
    /// `get_start` receives the y of the row's pixel centres, and `get_coverage` their x too. Coverage is from 0 to 1.
    #[inline(always)]
    fn paint_spans<S: Simd>(
        &mut self,
        shader: MarkShader<S>,
        [columns, rows]: [Range<i32>; 2],
        span_width: usize,
        get_start: impl Fn(f32) -> i32,
        get_coverage: impl Fn(f32x4<S>, f32) -> f32x4<S>,
    ) {
        let span_width = span_width.min(columns.len()).next_multiple_of(LANES);
        if span_width == 0 {
            return;
        }
        self.work_done += span_width * rows.len();
        let mut y = rows.start as f32 + 0.5;
        for row in rows {
            let column = get_start(y).max(columns.start).min(columns.end);
            let mut x = f32x4::from_slice(shader.simd, &[0.5, 1.5, 2.5, 3.5]) + column as f32;
            let span = &mut self.padded_pixels[row as usize * self.size[0] + column as usize..][..span_width];
            for pixels in span.as_chunks_mut::<LANES>().0 {
                let clip_mask = x.simd_lt(columns.end as f32).to_vector();
                shader.blend_pixels(pixels.as_flattened_mut(), shader.compute_alphas(get_coverage(x, y)) & clip_mask);
                x += LANES as f32;
            }
            y += 1.0;
        }
    }

    /// Paints an anti-aliased line, whose coverage of a pixel depends on their distance. Its ends are cut perpendicular
    /// to the nearer axis.
    #[inline(always)]
    fn paint_line<S: Simd>(&mut self, mut shader: MarkShader<S>, start: [f32; 2], end: [f32; 2]) {
        // A line thinner than a pixel is drawn one pixel wide, with proportionally less opacity.
        if shader.radius < 0.5 {
            shader.opacity *= 2.0 * shader.radius;
            shader.radius = 0.5;
        }
        let outer_radius = shader.radius + 0.5;
        let dx = end[0] - start[0];
        // A horizontal line is tilted slightly, so that it intersects every scanline.
        let dy = if end[1] == start[1] { 1e-5 } else { end[1] - start[1] };
        let length = (dx * dx + dy * dy).sqrt();
        let cosine = dx / length;
        let sine = dy / length;
        let x_per_y = dx / dy;
        let half_span = outer_radius / sine.abs();
        let (x_margin, y_margin) =
            if x_per_y.abs() < 1.0 { (half_span, 0.0) } else { (0.0, outer_radius / cosine.abs()) };
        let columns = find_pixel_range(start[0], end[0], x_margin, 0..self.size[0] as i32);
        let rows = find_pixel_range(start[1], end[1], y_margin, 0..self.size[1] as i32);
        // At a high zoom, the line may be left or right of the image in most of its rows.
        let get_y = |x: f32| start[1] + (x - start[0]) / x_per_y;
        let rows = find_pixel_range(get_y(-half_span), get_y(self.size[0] as f32 + half_span), 0.0, rows);

        let get_x = |y: f32| start[0] + (y - start[1]) * x_per_y;
        let get_start = |y: f32| (get_x(y) - half_span + 0.5) as i32;
        let span_width = (2.0 * half_span + 1.0) as usize;
        let get_solid_coverage = |x: f32x4<S>, y: f32| (x - get_x(y)).abs() * -sine.abs() + outer_radius;
        if shader.glyph == Glyph::Line {
            return self.paint_spans(shader, [columns, rows], span_width, get_start, get_solid_coverage);
        }
        self.paint_spans(shader, [columns, rows], span_width, get_start, |x, y| {
            let phase = ((x - start[0]) * cosine + (y - start[1]) * sine) * (DASH_PERIOD * shader.pixel_ratio).recip();
            phase.fract().simd_gt(DASH_FRACTION).select(f32x4::splat(shader.simd, 0.0), get_solid_coverage(x, y))
        });
    }

    #[inline(always)]
    fn paint_symbol<S: Simd>(&mut self, shader: MarkShader<S>, [centre_x, centre_y]: [f32; 2]) {
        let is_pointed = matches!(shader.glyph, Glyph::Triangle | Glyph::Diamond);
        let outer_radius = shader.radius * if is_pointed { 1.4 } else { 1.0 } + 0.5;
        let columns = find_pixel_range(centre_x, centre_x, outer_radius, 0..self.size[0] as i32);
        let rows = find_pixel_range(centre_y, centre_y, outer_radius, 0..self.size[1] as i32);
        let get_coverage = |x: f32x4<S>, y: f32| -shader.signed_distance(x - centre_x, y - centre_y) + 0.5;
        self.paint_spans(shader, [columns, rows], usize::MAX, |_| 0, get_coverage);
    }
}
