//! A small line or scatter chart, as an SVG file for the docs. All its text is the program's own, so none is escaped.
//!
//! The page's charts are interactive TypeScript, which the command cannot run, and `scene::svg` draws graphs without axes.

use std::io::{self, Write};

/// Grey, and then four of Okabe and Ito's colours, which colour-blind readers can tell apart.
const COLOURS: [&str; 5] = ["#777777", "#0072b2", "#009e73", "#cc79a7", "#d55e00"];
/// The bounds of the plotting area, in a picture of 420 × 316.
const LEFT: f64 = 52.0;
const RIGHT: f64 = 404.0;
const TOP: f64 = 70.0;
const BOTTOM: f64 = 270.0;

#[derive(Clone, Copy, PartialEq)]
pub enum SeriesStyle {
    /// A line through dots.
    Line,
    /// A dashed line to compare with.
    Reference,
    Dots,
}

#[derive(Clone)]
pub struct Series {
    pub name: &'static str,
    pub mark: SeriesStyle,
    pub points: Vec<(f64, f64)>,
}

pub struct Axis {
    pub label: &'static str,
    pub is_log: bool,
}

impl Axis {
    pub fn linear(label: &'static str) -> Self {
        Self { label, is_log: false }
    }

    /// Converts `value` to the axis's units, which are decades if it is logarithmic.
    fn to_axis_units(&self, value: f64) -> f64 {
        if self.is_log { libm::log10(value.max(1e-20)) } else { value }
    }
}

pub struct Chart {
    pub title: &'static str,
    pub x: Axis,
    pub y: &'static str,
    pub series: Vec<Series>,
}

impl Chart {
    pub fn write_svg(&self, svg: &mut dyn Write) -> io::Result<()> {
        let Self { title, x, y, series } = self;
        let points = || series.iter().flat_map(|series| &series.points);
        let x_scale = LinearScale::new(points().map(|point| x.to_axis_units(point.0)), LEFT, RIGHT);
        let y_scale = LinearScale::new(points().map(|point| point.1), BOTTOM, TOP);
        let x_label_offset = (LEFT + RIGHT) / 2.0;
        let y_label_offset = -(TOP + BOTTOM) / 2.0;
        writeln!(
            svg,
            r##"<svg xmlns="http://www.w3.org/2000/svg" width="420" height="316" viewBox="0 0 420 316" font-family="system-ui, sans-serif" font-size="12" fill="#333">
<title>{title}</title><rect width="420" height="316" rx="6" fill="#fff"/>
<text x="{LEFT}" y="20" font-size="14" font-weight="600">{title}</text>
<g text-anchor="middle"><text x="{x_label_offset}" y="306">{}</text><text transform="rotate(-90)" x="{y_label_offset}" y="18">{y}</text></g>"##,
            x.label
        )?;
        for &tick in &x_scale.ticks {
            let text = if x.is_log { format!("1e{tick}") } else { tick.to_string() };
            writeln!(svg, r#"<text x="{:.1}" y="287" text-anchor="middle">{text}</text>"#, x_scale.to_pixel(tick))?;
        }
        for &tick in &y_scale.ticks {
            let pixel = y_scale.to_pixel(tick);
            write!(svg, r##"<path d="M{LEFT} {pixel:.1}H{RIGHT}" stroke="#e4e4e4"/>"##)?;
            writeln!(svg, r#"<text x="46" y="{pixel:.1}" dy="4" text-anchor="end">{tick}</text>"#)?;
        }
        let to_pixels = |point: &(f64, f64)| {
            format!("{:.1} {:.1}", x_scale.to_pixel(x.to_axis_units(point.0)), y_scale.to_pixel(point.1))
        };
        for (index, (Series { name, mark, points }, colour)) in series.iter().zip(COLOURS).enumerate() {
            // The legend has three entries to a row.
            let key_x = LEFT + 124.0 * (index % 3) as f64;
            let key_y = 38 + 16 * (index / 3);
            write!(svg, r#"<circle cx="{}" cy="{}" r="4" fill="{colour}"/>"#, key_x + 4.0, key_y - 4)?;
            writeln!(svg, r#"<text x="{}" y="{key_y}">{name}</text>"#, key_x + 13.0)?;

            let pixels: Vec<String> = points.iter().map(to_pixels).collect();
            let stroke_style = format!(r#"fill="none" stroke="{colour}" stroke-linecap="round""#);
            if *mark != SeriesStyle::Dots {
                let dashes = if *mark == SeriesStyle::Reference { "5 5" } else { "none" };
                let path = pixels.join("L");
                writeln!(svg, r#"<path d="M{path}" {stroke_style} stroke-width="2" stroke-dasharray="{dashes}"/>"#)?;
            }
            if *mark != SeriesStyle::Reference {
                // A line of length 0 with round caps is a dot.
                writeln!(svg, r#"<path d="M{}h0" {stroke_style} stroke-width="6"/>"#, pixels.join("h0M"))?;
            }
        }
        writeln!(svg, "</svg>")
    }
}

/// A linear map from an axis's units to pixels, which takes its first tick to `start_pixel` and its last to `end_pixel`.
struct LinearScale {
    ticks: Vec<f64>,
    start_pixel: f64,
    end_pixel: f64,
}

impl LinearScale {
    /// The ticks are at least two round integers that enclose all `values`.
    fn new(values: impl Iterator<Item = f64>, start_pixel: f64, end_pixel: f64) -> Self {
        let (min, max) = crate::sorting::find_min_max(values);
        let step = [1.0, 2.0, 5.0, 10.0, 20.0, 50.0].into_iter().find(|step| max - min <= 7.0 * step).unwrap_or(150.0);
        let first = (min / step).floor() as i32;
        let last = ((max / step).ceil() as i32).max(first + 1);
        Self { ticks: (first..=last).map(|tick| f64::from(tick) * step).collect(), start_pixel, end_pixel }
    }

    fn to_pixel(&self, value: f64) -> f64 {
        let first = self.ticks[0];
        let last = self.ticks[self.ticks.len() - 1];
        self.start_pixel + (self.end_pixel - self.start_pixel) * (value - first) / (last - first)
    }
}
