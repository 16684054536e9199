//! The drawing primitive of all three renderers: a line or a symbol.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

/// The shape of a mark. The shaders depend on the discriminants.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize, Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub enum Glyph {
    Line,
    Dashed,
    Dot,
    Square,
    Triangle,
    Diamond,
    Ring,
    Cross,
}

impl Glyph {
    const ALL: [Self; 8] =
        [Self::Line, Self::Dashed, Self::Dot, Self::Square, Self::Triangle, Self::Diamond, Self::Ring, Self::Cross];

    pub fn is_line(self) -> bool {
        matches!(self, Self::Line | Self::Dashed)
    }
}

/// The period of a dashed line, in CSS pixels.
pub const DASH_PERIOD: f32 = 6.0;
/// Half the stroke width of a ring or a cross, in CSS pixels.
pub const HALF_STROKE_WIDTH: f32 = 0.75;

/// A colour index and a glyph.
pub type MarkStyle = (u8, Glyph);

/// A line between the positions with indices `a` and `b`, or a symbol at `a`.
#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Mark {
    pub a: u32,
    pub b: u32,
    pub glyph: Glyph,
    /// An index into the palette.
    pub colour_index: u8,
    pub opacity: u8,
    /// The width in tenths of a pixel, before the viewport's magnification.
    pub size: u8,
}

/// Rounds by truncation, because WebAssembly has no instruction for `f32::round`.
fn round_to_byte(value: f32) -> u8 {
    (value + 0.5) as u8
}

impl Mark {
    pub(super) fn new_line(a: u32, b: u32, glyph: Glyph, colour_index: u8, width: f32, opacity: f32) -> Self {
        Self { a, b, glyph, colour_index, opacity: 0, size: round_to_byte(width * 10.0) }.with_opacity(opacity)
    }

    pub(super) fn new_symbol(vertex: u32, glyph: Glyph, colour_index: u8, width: f32) -> Self {
        Self::new_line(vertex, vertex, glyph, colour_index, width, 1.0)
    }

    pub(super) fn with_opacity(self, opacity: f32) -> Self {
        Self { opacity: round_to_byte(opacity * 255.0), ..self }
    }

    /// Returns half the width in CSS pixels, at the viewport's `magnification`.
    pub(super) fn pixel_radius(self, magnification: f32) -> f32 {
        let factor = match self.glyph {
            // Lines shrink faster than points, or they would hide the colours of dense points.
            Glyph::Line | Glyph::Dashed => magnification * (0.4 + 0.7 * magnification).min(1.0),
            Glyph::Ring => magnification.clamp(0.7, 1.6),
            _ => magnification,
        };
        f32::from(self.size) / 20.0 * factor
    }

    /// Packs the mark for transfer to the main thread, in the layout that the vertex shader reads.
    pub fn to_packed(self) -> [u32; 3] {
        [self.a, self.b, u32::from_le_bytes([self.glyph as u8, self.colour_index, self.opacity, self.size])]
    }

    pub fn from_packed([a, b, style]: [u32; 3]) -> Self {
        let [glyph, colour_index, opacity, size] = style.to_le_bytes();
        Self { a, b, glyph: Glyph::ALL[usize::from(glyph) % Glyph::ALL.len()], colour_index, opacity, size }
    }
}
