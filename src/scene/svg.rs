//! Renders scenes as an SVG figure, each with its legend below it.

use std::fmt::Write;

use super::legend::{ColourRamp, Legend, LegendEntry};
use super::mark::{DASH_PERIOD, Glyph, HALF_STROKE_WIDTH, MarkStyle};
use super::model::Scene;
use super::palette::{self, Palette, format_hex};
use super::viewport::Viewport;
use crate::error::format_count;
use crate::export::escape_xml;

const MARGIN: f32 = 20.0;
const LINE_HEIGHT: f32 = 24.0;
/// An upper estimate of a character's width in the legend, whose font depends on the viewer.
const CHARACTER_WIDTH: f32 = 7.6;

/// One scene of a figure.
pub struct FigurePanel {
    /// Omitted if empty.
    pub title: String,
    pub scene: Scene,
    pub viewport: Viewport,
}

/// Renders `panels` side by side as an SVG document.
pub fn render_figure(panels: &[FigurePanel], palette: &Palette) -> String {
    let mut writer = SvgWriter { body: String::new(), palette, cursor: [0.0; 2], line_start: 0.0, line_end: 0.0 };
    let mut width = 0.0;
    let mut height = 0.0;
    for panel in panels {
        writer.write_scene(&panel.scene, &panel.viewport, width);
        height = writer.write_caption(panel, width).max(height);
        width += panel.viewport.size[0] as f32;
    }
    // A scene without marks stays transparent, so that the figure can be composited over a rasterised image.
    let transparent_panel = panels.iter().find(|panel| panel.scene.marks.is_empty());
    let (background_top, background_height) = match transparent_panel.map(|panel| panel.viewport.size[1] as f32) {
        Some(scene_height) => (scene_height - 1.0, height - scene_height + 1.0),
        None => (0.0, height),
    };
    let background_colour = writer.format_colour(palette::BACKGROUND);
    let text_colour = writer.format_colour(palette::TEXT);
    let body = writer.body;
    format!(
        r#"<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" viewBox="0 0 {width} {height}" font-family="system-ui, sans-serif" font-size="13" fill="{text_colour}">
<rect y="{background_top}" width="{width}" height="{background_height}" fill="{background_colour}"/>
{body}</svg>
"#
    )
}

struct SvgWriter<'a> {
    body: String,
    palette: &'a Palette,
    /// The position of the legend's next item.
    cursor: [f32; 2],
    /// The x range of the legend's lines.
    line_start: f32,
    line_end: f32,
}

impl SvgWriter<'_> {
    fn write_element(&mut self, element: std::fmt::Arguments) {
        // Writing to a string cannot fail.
        let _ = writeln!(self.body, "{element}");
    }

    fn format_colour(&self, colour_index: u8) -> String {
        format_hex(self.palette[usize::from(colour_index)])
    }

    fn write_text(&mut self, [x, y]: [f32; 2], attributes: &str, text: &str) {
        self.write_element(format_args!(r#"<text x="{x:.1}" y="{y:.1}"{attributes}>{}</text>"#, escape_xml(text)));
    }

    /// Writes a line from (`x`, `y`) to (`x2`, `y2`), or a symbol at (`x`, `y`). Only lines use `opacity`.
    fn write_mark(&mut self, style: MarkStyle, opacity: f32, [x, y]: [f32; 2], [x2, y2]: [f32; 2], radius: f32) {
        let (colour_index, glyph) = style;
        let colour = self.format_colour(colour_index);
        let outline = format_args!(r#"fill="none" stroke="{colour}" stroke-width="{}""#, 2.0 * HALF_STROKE_WIDTH);
        let format_polygon = |corners: &[[f32; 2]]| {
            let format_corner = |[u, v]: &[f32; 2]| format!("{:.1},{:.1}", x + u * radius, y + v * radius);
            let corners: Vec<_> = corners.iter().map(format_corner).collect();
            format!(r#"<polygon points="{}" fill="{colour}"/>"#, corners.join(" "))
        };
        let element = match glyph {
            Glyph::Line | Glyph::Dashed => {
                let width = 2.0 * radius;
                let stroke =
                    format_args!(r#"stroke="{colour}" stroke-width="{width:.2}" stroke-opacity="{opacity:.2}""#);
                let dashes = if glyph == Glyph::Dashed {
                    format!(r#" stroke-dasharray="{:.1} {:.1}""#, 0.55 * DASH_PERIOD, 0.45 * DASH_PERIOD)
                } else {
                    String::new()
                };
                format!(r#"<path d="M{x:.1} {y:.1}L{x2:.1} {y2:.1}" {stroke}{dashes}/>"#)
            }
            Glyph::Dot => format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{radius:.2}" fill="{colour}"/>"#),
            Glyph::Ring => {
                let stroke_radius = (radius - HALF_STROKE_WIDTH).abs();
                format!(r#"<circle cx="{x:.1}" cy="{y:.1}" r="{stroke_radius:.2}" {outline}/>"#)
            }
            Glyph::Square => format_polygon(&[[-0.88, -0.88], [0.88, -0.88], [0.88, 0.88], [-0.88, 0.88]]),
            Glyph::Triangle => format_polygon(&[[0.0, -1.36], [1.18, 0.68], [-1.18, 0.68]]),
            Glyph::Diamond => format_polygon(&[[0.0, -1.2], [1.2, 0.0], [0.0, 1.2], [-1.2, 0.0]]),
            Glyph::Cross => {
                let left = x - 0.7 * radius;
                let top = y - 0.7 * radius;
                let size = 1.4 * radius;
                format!(
                    r#"<path d="M{left:.1} {top:.1}l{size:.1} {size:.1}m0 -{size:.1}l-{size:.1} {size:.1}" {outline}/>"#
                )
            }
        };
        self.write_element(format_args!("{element}"));
    }

    /// Writes the marks and tags that are in view as a nested `svg` element, whose left edge is at `left`.
    fn write_scene(&mut self, scene: &Scene, viewport: &Viewport, left: f32) {
        let [width, height] = viewport.size.map(|length| length as f32);
        self.write_element(format_args!(r#"<svg x="{left}" width="{width}" height="{height}">"#));
        for mark in &scene.marks {
            let start = viewport.to_pixel(scene.positions[mark.a as usize]);
            let end = viewport.to_pixel(scene.positions[mark.b as usize]);
            let overlaps_view = |axis: usize, length: f32| {
                start[axis].max(end[axis]) > -MARGIN && start[axis].min(end[axis]) < length + MARGIN
            };
            if overlaps_view(0, width) && overlaps_view(1, height) {
                let opacity = f32::from(mark.opacity) / 255.0;
                let radius = mark.pixel_radius(viewport.magnification);
                self.write_mark((mark.colour_index, mark.glyph), opacity, start, end, radius);
            }
        }
        for (tag, centre) in scene.metadata.tags.iter().zip(scene.compute_tag_pixels(viewport)) {
            if let Some([x, y]) = centre {
                self.write_text([x, y + 4.0], r#" font-size="12" text-anchor="middle""#, &tag.text);
            }
        }
        self.write_element(format_args!("</svg>"));
    }

    /// Writes the title and the legend below the scene whose left edge is at `left`. Returns the y of their bottom.
    fn write_caption(&mut self, FigurePanel { title, scene, viewport }: &FigurePanel, left: f32) -> f32 {
        let [width, height] = viewport.size.map(|length| length as f32);
        self.line_start = left + MARGIN;
        self.line_end = left + width;
        self.cursor = [self.line_start, height + LINE_HEIGHT];
        if !title.is_empty() {
            let position = self.advance_cursor(title, 0.0);
            self.write_text(position, r#" font-size="15" font-weight="600""#, title);
            self.end_line();
        }
        self.write_legend(&scene.metadata.legend);
        self.cursor[1]
    }

    fn write_legend(&mut self, legend: &Legend) {
        for entries in [&legend.edges, &legend.points] {
            for entry in entries.iter().filter(|entry| entry.is_visible) {
                self.write_entry(entry);
            }
            self.end_line();
        }
        for ramp in &legend.ramps {
            self.write_ramp(ramp);
        }
        for note in &legend.notes {
            let position = self.advance_cursor(note, MARGIN);
            self.write_text(position, r#" font-style="italic""#, note);
        }
        self.end_line();
    }

    fn write_entry(&mut self, entry: &LegendEntry) {
        let text = match entry.count {
            Some(count) => format!("{} ({})", entry.name, format_count(count)),
            None => entry.name.clone(),
        };
        let [x, y] = self.advance_cursor(&text, 34.0);
        let (start_x, radius) = if entry.glyph.is_line() { (x, 1.2) } else { (x + 10.0, 4.5) };
        self.write_mark((entry.colour_index, entry.glyph), 1.0, [start_x, y - 4.5], [x + 18.0, y - 4.5], radius);
        self.write_text([x + 24.0, y], "", &text);
    }

    fn write_ramp(&mut self, ramp: &ColourRamp) {
        let text = format!("{}, from {} to {}", ramp.title, ramp.min_text, ramp.max_text);
        let [x, y] = self.advance_cursor(&text, 84.0);
        for segment in 0..16 {
            let left = x + 4.0 * segment as f32;
            let colour_index = palette::get_ramp_index(f64::from(segment), 0.0, 15.0);
            self.write_mark((colour_index, Glyph::Line), 1.0, [left, y - 4.5], [left + 4.4, y - 4.5], 4.5);
        }
        self.write_text([x + 72.0, y], "", &text);
    }

    /// Moves the cursor to the next line, unless the current line is empty.
    fn end_line(&mut self) {
        if self.cursor[0] > self.line_start {
            self.cursor = [self.line_start, self.cursor[1] + LINE_HEIGHT];
        }
    }

    /// Reserves the width of `text` plus `padding` pixels, on a new line if necessary. Returns the start of that space.
    fn advance_cursor(&mut self, text: &str, padding: f32) -> [f32; 2] {
        let width = text.chars().count() as f32 * CHARACTER_WIDTH + padding;
        if self.cursor[0] + width > self.line_end {
            self.end_line();
        }
        let start = self.cursor;
        self.cursor[0] += width;
        start
    }
}
