//! Draws the lines and rings of the request's overlay and selection.

use super::builder::SceneBuilder;
use super::legend::LegendEntry;
use super::mark::{Glyph, Mark, MarkStyle};
use super::palette;
use crate::experiment::Picked;

/// Adds an entry, unless `name` is `None` or is already in `entries`.
fn add_unique_entry(entries: &mut Vec<LegendEntry>, name: Option<&str>, style: MarkStyle) {
    if let Some(name) = name
        && entries.iter().all(|entry| entry.name != name)
    {
        entries.push(LegendEntry::new(name, style, None));
    }
}

impl SceneBuilder<'_> {
    pub(super) fn add_overlay_lines(&mut self) {
        for line in self.request.overlay.iter().flat_map(|overlay| &overlay.lines) {
            if !self.has_vertex(line.a) || !self.has_vertex(line.b) {
                continue;
            }
            let strength = line.strength.unwrap_or(1.0).clamp(0.0, 1.0).sqrt();
            let width = 0.5 + 3.0 * strength;
            let opacity = (0.15 + 1.2 * strength).min(1.0);
            let colour_index = line.colour.colour_index();
            self.scene.marks.push(Mark::new_line(line.a, line.b, Glyph::Line, colour_index, width, opacity));
            add_unique_entry(&mut self.scene.metadata.legend.edges, line.name.as_deref(), (colour_index, Glyph::Line));
        }
        if let Some(Picked::Edge { .. }) = self.request.selection
            && let [a, b] = self.selected_vertices()[..]
        {
            self.scene.marks.push(Mark::new_line(a, b, Glyph::Line, palette::BACKGROUND, 6.0, 1.0));
            self.scene.marks.push(Mark::new_line(a, b, Glyph::Line, palette::TEXT, 3.2, 1.0));
        }
    }

    pub(super) fn add_rings(&mut self) {
        for ring in self.request.overlay.iter().flat_map(|overlay| &overlay.rings) {
            if !self.has_vertex(ring.vertex) {
                continue;
            }
            // Each colour has its own diameter, so that two rings on one vertex are both visible.
            let width = 10.0 + f32::from(ring.colour as u8);
            let colour_index = ring.colour.colour_index();
            self.scene.marks.push(Mark::new_symbol(ring.vertex, Glyph::Ring, colour_index, width));
            add_unique_entry(&mut self.scene.metadata.legend.points, ring.name.as_deref(), (colour_index, Glyph::Ring));
        }
        for vertex in self.selected_vertices() {
            self.scene.marks.push(Mark::new_symbol(vertex, Glyph::Ring, palette::TEXT, 14.0));
        }
    }
}
