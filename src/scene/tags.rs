//! The names of vertices on the canvas. In descending order of edge count, each greedily takes the first free one of
//! eight positions around its vertex.

use super::builder::SceneBuilder;
use super::model::{Scene, VertexTag};
use super::viewport::Viewport;
use crate::sorting::{sort_ascending, sort_descending};

/// With more points than this in view, only selected vertices and hubs get a tag.
const MAX_POINTS_IN_VIEW: usize = 2500;
const MAX_PLACED_TAGS: usize = 130;
const MAX_HUB_COUNT: usize = 8;
/// A hub has at least this many times the mean edge count of the original graph.
const MIN_HUB_RATIO: f64 = 2.0;
/// In pixels.
const TAG_HEIGHT: f32 = 12.0;
/// An upper estimate, in pixels.
const CHARACTER_WIDTH: f32 = 7.2;
const MAX_TAG_LENGTH: usize = 24;

impl SceneBuilder<'_> {
    pub(super) fn add_tags(&mut self) {
        let dataset = self.input.dataset;
        let selected = self.selected_vertices();
        let mut unselected = Vec::new();
        let mut hubs = Vec::new();
        if let Some(ids) = &dataset.ids {
            unselected
                .extend((0..ids.len() as u32).filter(|&vertex| self.is_in_view(vertex) && !selected.contains(&vertex)));
            let original = &self.input.outcome.original;
            let [edge_counts, _] = self.edge_cache.get_edge_counts(self.input.outcome);
            let get_edge_count = |&vertex: &u32| f64::from(edge_counts[vertex as usize]);
            let mean_edge_count = 2.0 * original.edges().len() as f64 / original.vertex_count() as f64;
            // The neighbour graph of a table has hubs too, but they say little about its rows.
            let is_graph = dataset.points().is_none();
            let is_hub = |vertex: &u32| is_graph && get_edge_count(vertex) >= MIN_HUB_RATIO * mean_edge_count;
            let is_crowded = unselected.len() > MAX_POINTS_IN_VIEW;
            if is_crowded {
                unselected.retain(is_hub);
                self.scene.metadata.is_thinned = true;
            }
            sort_descending(&mut unselected, get_edge_count);
            if is_crowded {
                unselected.truncate(MAX_HUB_COUNT);
            }
            // If only some vertices have names, the id of each other vertex is its index, which is not informative.
            let is_id_index = |vertex: u32| ids[vertex as usize].parse() == Ok(vertex);
            if unselected.iter().all(|&vertex| is_id_index(vertex) || ids[vertex as usize].parse::<u32>().is_err()) {
                unselected.retain(|&vertex| !is_id_index(vertex));
            }
            hubs.extend(unselected.iter().copied().take(MAX_HUB_COUNT).filter(is_hub));
        }
        let create_tag = |&vertex: &u32| {
            let text = truncate_text(dataset.format_vertex_id(vertex as usize));
            VertexTag { vertex, text, is_selected: selected.contains(&vertex), is_hub: hubs.contains(&vertex) }
        };
        self.scene.metadata.tags = selected.iter().chain(&unselected).map(create_tag).collect();
    }
}

fn truncate_text(text: String) -> String {
    if text.chars().count() <= MAX_TAG_LENGTH {
        text
    } else {
        text.chars().take(MAX_TAG_LENGTH - 1).chain(['…']).collect()
    }
}

/// An axis-aligned rectangle, in pixels.
#[derive(Clone, Copy)]
struct Rectangle {
    left: f32,
    top: f32,
    right: f32,
    bottom: f32,
}

impl Rectangle {
    fn centre_pixel(self) -> [f32; 2] {
        [(self.left + self.right) / 2.0, (self.top + self.bottom) / 2.0]
    }

    fn distance_to(self, [x, y]: [f32; 2]) -> f32 {
        let dx = (self.left - x).max(x - self.right).max(0.0);
        let dy = (self.top - y).max(y - self.bottom).max(0.0);
        (dx * dx + dy * dy).sqrt()
    }

    fn is_inside(self, outer: Self) -> bool {
        self.left >= outer.left && self.top >= outer.top && self.right <= outer.right && self.bottom <= outer.bottom
    }

    /// Whether the rectangles overlap vertically, and are less than 4 pixels apart horizontally.
    fn collides_with(self, other: Self) -> bool {
        self.left < other.right + 4.0
            && other.left < self.right + 4.0
            && self.top < other.bottom
            && other.top < self.bottom
    }
}

impl Scene {
    /// Computes the centre of each tag, or `None` if it has no free position. A tag overlaps no other, and is clearly
    /// nearer to its vertex than to any other vertex. A hub without such a position takes its least crowded one.
    pub fn compute_tag_pixels(&self, viewport: &Viewport) -> Vec<Option<[f32; 2]>> {
        let tags = &self.metadata.tags;
        if tags.is_empty() {
            return Vec::new();
        }
        let [width, height] = viewport.size.map(|length| length as f32);
        let view = Rectangle { left: 0.0, top: 0.0, right: width, bottom: height };
        let pixels = self.positions[..self.metadata.vertex_count].iter().map(|&position| viewport.to_pixel(position));
        let pixels_in_view = pixels.filter(|&pixel| view.distance_to(pixel) < TAG_HEIGHT);
        let mut points: Vec<_> = pixels_in_view.take(MAX_POINTS_IN_VIEW + 1).collect();
        sort_ascending(&mut points, |point| point[0].into());

        let mut placed: Vec<Rectangle> = Vec::new();
        let mut centres = Vec::with_capacity(tags.len());
        for tag in tags {
            let anchor = viewport.to_pixel(self.positions[tag.vertex as usize]);
            let radius =
                if tag.is_selected { 8.0 * viewport.magnification.max(0.8) } else { 3.0 * viewport.magnification };
            let gap = radius + 2.0;
            let clearance = 1.25 * gap + 2.0;
            let count_close_points = |candidate: &Rectangle| {
                let first_index = points.partition_point(|point| point[0] < candidate.left - clearance);
                let nearby = points[first_index..].iter().take_while(|point| point[0] <= candidate.right + clearance);
                nearby.filter(|&&point| point != anchor && candidate.distance_to(point) <= clearance).count()
            };
            let candidates = list_candidates(anchor, gap, &tag.text);
            let mut available = candidates.into_iter().filter(|&candidate| {
                candidate.is_inside(view) && !placed.iter().any(|&other| candidate.collides_with(other))
            });
            let best_candidate = if tag.is_hub {
                available.min_by_key(count_close_points)
            } else if points.len() <= MAX_POINTS_IN_VIEW && placed.len() < MAX_PLACED_TAGS {
                available.find(|candidate| count_close_points(candidate) == 0)
            } else {
                None
            };
            let rectangle = best_candidate.or(tag.is_selected.then_some(candidates[0]));
            placed.extend(rectangle);
            centres.push(rectangle.map(Rectangle::centre_pixel));
        }
        centres
    }
}

/// Lists the rectangles for `text` that are `gap` pixels from (`x`, `y`), in order of preference.
fn list_candidates([x, y]: [f32; 2], gap: f32, text: &str) -> [Rectangle; 8] {
    // East Asian scripts, from U+2E80 on, are wider.
    let relative_width: f32 = text.chars().map(|character| if character < '\u{2e80}' { 1.0 } else { 1.7 }).sum();
    let half_width = relative_width * CHARACTER_WIDTH / 2.0;
    let half_height = TAG_HEIGHT / 2.0;
    let directions = [[1, -1], [1, 0], [-1, 0], [0, -1], [0, 1], [-1, -1], [1, 1], [-1, 1]];
    directions.map(|[dx, dy]: [i8; 2]| {
        let gap = if dx * dy == 0 { gap } else { gap * std::f32::consts::FRAC_1_SQRT_2 };
        let x = x + f32::from(dx) * (gap + half_width);
        let y = y + f32::from(dy) * (gap + half_height);
        Rectangle { left: x - half_width, top: y - half_height, right: x + half_width, bottom: y + half_height }
    })
}
