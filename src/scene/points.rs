//! Draws the points, coloured by group or by value.

use super::builder::{SceneBuilder, SceneInput};
use super::colourings::{Colourings, MAX_LEGEND_GROUPS};
use super::legend::{ColourRamp, LegendEntry};
use super::mark::{Glyph, Mark, MarkStyle};
use super::palette;
use super::sampling::{estimate_quantiles, is_sampled};
use crate::data::{Labels, Role};
use crate::error::format_count;
use crate::experiment::{Colouring, Step};
use crate::report::{DisplayFormat, VertexAttribute};
use crate::sorting::find_min_max;

const POINT_WIDTH: f32 = 6.0;
/// Up to this many points get a border in the background colour, which separates them from the edges.
const MAX_BORDERED_POINTS: usize = 5000;
/// Up to this many points with a given label get a ring.
const MAX_RINGED_POINTS: usize = 300;
/// The number of groups that a menu offers beyond those that the legend lists.
const MAX_OTHER_GROUPS: usize = 1000;
/// The opacity of a point outside the request's `marked` vertices.
const FADED_OPACITY: u8 = 40;
const MISSING_STYLE: MarkStyle = (palette::ORIGINAL, Glyph::Ring);
const NEUTRAL_STYLE: MarkStyle = (palette::NEUTRAL, Glyph::Dot);

impl SceneBuilder<'_> {
    pub(super) fn add_points(&mut self) {
        let mut styles = self.style_points();
        self.flag_outliers_and_stranded(&mut styles);

        let vertices = self.sample_points(styles.len());
        let (marked, faded): (Vec<u32>, Vec<u32>) = vertices.iter().partition(|&&vertex| self.is_marked(vertex));
        let marks = &mut self.scene.marks;
        for vertex in faded {
            let (colour_index, glyph) = styles[vertex as usize];
            marks.push(Mark { opacity: FADED_OPACITY, ..Mark::new_symbol(vertex, glyph, colour_index, POINT_WIDTH) });
        }
        for vertex in marked {
            let (colour_index, glyph) = styles[vertex as usize];
            if glyph == Glyph::Cross {
                marks.push(Mark::new_symbol(vertex, glyph, palette::TEXT, 11.0));
                continue;
            }
            if styles.len() <= MAX_BORDERED_POINTS {
                let border_glyph = if glyph == Glyph::Ring { Glyph::Dot } else { glyph };
                marks.push(Mark::new_symbol(vertex, border_glyph, palette::BACKGROUND, POINT_WIDTH + 1.1));
            }
            marks.push(Mark::new_symbol(vertex, glyph, colour_index, POINT_WIDTH));
        }
        self.add_given_label_rings();
    }

    fn is_marked(&self, vertex: u32) -> bool {
        self.request.marked.as_ref().is_none_or(|marked| marked.contains(vertex as usize))
    }

    fn add_point_entry(&mut self, name: &str, style: MarkStyle, count: usize) {
        self.scene.metadata.legend.points.push(LegendEntry::new(name, style, Some(count)));
    }

    /// Returns the vertices to draw: all of them, or a sample of those in view if `vertex_count` exceeds the budget.
    fn sample_points(&mut self, vertex_count: usize) -> Vec<u32> {
        let mut vertices: Vec<_> = (0..vertex_count as u32).collect();
        if vertex_count > self.mark_budget {
            vertices.retain(|&vertex| self.is_in_view(vertex));
            let fraction = self.mark_budget as f64 / vertices.len().max(1) as f64;
            vertices.retain(|&vertex| is_sampled(vertex, vertex, fraction));
            self.scene.metadata.is_thinned = true;
            self.add_note(format!(
                "{} of {} points are drawn.",
                format_count(vertices.len()),
                format_count(vertex_count)
            ));
        }
        vertices
    }

    fn add_given_label_rings(&mut self) {
        if !matches!(self.request.colouring, Colouring::Predicted | Colouring::Confidence) {
            return;
        }
        let Some(prediction) = &self.input.annotations.prediction else { return };
        let vertices: Vec<u32> =
            (0..).zip(&prediction.given.of).filter_map(|(vertex, class)| class.map(|_| vertex)).collect();
        if vertices.len() <= MAX_RINGED_POINTS {
            let rings = vertices.iter().map(|&vertex| Mark::new_symbol(vertex, Glyph::Ring, palette::TEXT, 11.0));
            self.scene.marks.extend(rings);
            self.add_point_entry("Given", (palette::TEXT, Glyph::Ring), vertices.len());
        }
    }

    /// Computes the style of each point, and adds the legend's entries for those styles.
    fn style_points(&mut self) -> Vec<MarkStyle> {
        let vertex_count = self.scene.metadata.vertex_count;
        if let Some(overlay) = self.request.overlay.as_ref().filter(|overlay| overlay.values.len() == vertex_count) {
            return self.style_by_value(&overlay.title, &overlay.values, None, "Out of reach");
        }
        if let Some(degrees) = self.compute_unbalanced_degrees() {
            return self.style_by_value("Degree before balance", &degrees, None, "No edge");
        }
        let SceneInput { dataset, outcome, annotations, column, reference_labels, .. } = self.input;
        let colourings = Colourings { dataset, clustering: &outcome.clustering, annotations, column };
        // The clusters are the fallback for the requested colouring, but only the result step displays them.
        let available_colouring = [self.request.colouring, Colouring::Cluster]
            .into_iter()
            .filter(|&colouring| colouring != Colouring::Cluster || self.step == Step::Result)
            .find_map(|colouring| Some((colouring, colourings.get_attribute(colouring)?)));
        let Some((colouring, (title, attribute))) = available_colouring else {
            self.add_point_entry("Points", NEUTRAL_STYLE, vertex_count);
            return vec![NEUTRAL_STYLE; vertex_count];
        };
        let missing_name = match colouring {
            Colouring::Column if self.is_measured_column(title) => "No value, filled in",
            Colouring::Column => "No value",
            _ => "No label",
        };
        match &*attribute {
            VertexAttribute::Numbers(values, format) => self.style_by_value(title, values, Some(*format), missing_name),
            VertexAttribute::Groups(groups) => {
                let labels = &outcome.clustering.of;
                let known = dataset.labels.as_ref();
                let style_indices = match (colouring, reference_labels) {
                    (Colouring::Cluster, Some(reference)) => {
                        palette::match_cluster_styles(labels, reference, known).into()
                    }
                    (Colouring::Cluster, None) => palette::assign_cluster_styles(labels, known).into(),
                    _ => Vec::new(),
                };
                self.scene.metadata.legend.group_colouring = Some(colouring);
                self.style_by_group(groups, &style_indices, missing_name)
            }
        }
    }

    /// Whether the column called `name` enters the distances, so that its missing values were imputed.
    fn is_measured_column(&self, name: &str) -> bool {
        self.input
            .dataset
            .to_table()
            .columns()
            .iter()
            .any(|column| column.name == name && Role::is_measured(column.role))
    }

    /// Computes each row's degree before balancing, if that is the displayed step.
    fn compute_unbalanced_degrees(&self) -> Option<Vec<f64>> {
        if self.step != Step::Balance {
            return None;
        }
        let outcome = self.input.outcome;
        let steps = outcome.densified.steps()?;
        let mut degrees =
            steps.kept.sum_incident_edges(|_, edge| edge.weight * steps.compute_filter_factor(edge.a, edge.b));
        for (edge, weight) in steps.oracle.graph.edges().iter().zip(&steps.inferred) {
            let filtered_weight = weight * steps.compute_filter_factor(edge.a, edge.b);
            degrees[edge.a as usize] += filtered_weight;
            degrees[edge.b as usize] += filtered_weight;
        }
        Some((0..degrees.len() as u32).map(|row| degrees[outcome.representative_row(row) as usize]).collect())
    }

    /// Styles each point by its group. `style_indices` overrides the styles of the first groups, and `missing_name` is
    /// the legend's name for points without a group.
    fn style_by_group(&mut self, groups: &Labels, style_indices: &[u32], missing_name: &str) -> Vec<MarkStyle> {
        // A point without a group has the index `group_count`.
        let group_of_vertex = groups.to_group_indices();
        let group_count = groups.names.len();
        let get_style = |group: u32| {
            if group as usize == group_count {
                return MISSING_STYLE;
            }
            palette::get_group_style(*style_indices.get(group as usize).unwrap_or(&group))
        };
        let mut sizes = vec![0; group_count + 1];
        let mut marked_counts = vec![0; group_count + 1];
        for (vertex, &group) in (0..).zip(&group_of_vertex) {
            sizes[group as usize] += 1;
            marked_counts[group as usize] += usize::from(self.request.marked.is_some() && self.is_marked(vertex));
        }
        let total_marked_count: usize = marked_counts.iter().sum();
        let listed_groups = (0..group_count.min(MAX_LEGEND_GROUPS)).chain([group_count]);
        for group in listed_groups.filter(|&group| sizes[group] > 0) {
            let name = groups.names.get(group).map_or(missing_name, String::as_str);
            let is_marked_set = sizes[group] == total_marked_count && marked_counts[group] == total_marked_count;
            let entry = LegendEntry::new(name, get_style(group as u32), Some(sizes[group]));
            self.scene.metadata.legend.points.push(LegendEntry { group: Some((group as u32, is_marked_set)), ..entry });
        }
        if group_count > MAX_LEGEND_GROUPS {
            let unlisted_groups = (MAX_LEGEND_GROUPS..group_count).filter(|&group| sizes[group] > 0);
            self.scene.metadata.legend.other_groups = unlisted_groups
                .take(MAX_OTHER_GROUPS)
                .map(|group| (group as u32, groups.names[group].clone()))
                .collect();
            self.add_note(format!("The first {MAX_LEGEND_GROUPS} of {} groups are listed.", format_count(group_count)));
        }
        group_of_vertex.into_iter().map(get_style).collect()
    }

    /// Styles each point by its value on the colour ramp. `missing_name` is the legend's name for non-finite values.
    fn style_by_value(
        &mut self,
        title: &str,
        values: &[f64],
        format: Option<DisplayFormat>,
        missing_name: &str,
    ) -> Vec<MarkStyle> {
        // The range is trimmed, or the single 0 among distances would take up most of the ramp.
        let (min_value, max_value) = find_min_max(values.iter().copied().filter(|value| value.is_finite()));
        let trimmed = estimate_quantiles(values.iter().copied(), 0.01, 0.99);
        let (min, max) = if trimmed.0 < trimmed.1 || min_value > max_value { trimmed } else { (min_value, max_value) };
        self.scene.metadata.legend.ramps.push(match format {
            None => ColourRamp::new(title, min, max),
            Some(format) => ColourRamp {
                title: title.into(),
                min_text: format!("{}{}", if min_value < min { "≤ " } else { "" }, format.format_value(min)),
                max_text: format!("{}{}", if max_value > max { "≥ " } else { "" }, format.format_value(max)),
            },
        });
        let missing_count = values.iter().filter(|value| !value.is_finite()).count();
        if missing_count > 0 {
            self.add_point_entry(missing_name, MISSING_STYLE, missing_count);
        }
        let get_style = |&value: &f64| {
            if value.is_finite() { (palette::get_ramp_index(value, min, max), Glyph::Dot) } else { MISSING_STYLE }
        };
        values.iter().map(get_style).collect()
    }

    /// Gives outliers a ring, and vertices that lost all their edges a cross.
    fn flag_outliers_and_stranded(&mut self, styles: &mut [MarkStyle]) {
        // In any other colouring, a ring means a missing value.
        let shows_clusters = self.request.colouring == Colouring::Cluster
            || self.scene.metadata.legend.group_colouring == Some(Colouring::Cluster);
        if self.step != Step::Result || !shows_clusters {
            return;
        }
        let outcome = self.input.outcome;
        let [counts_before, counts_after] = self.edge_cache.get_edge_counts(outcome);
        let is_stranded = |vertex: usize| counts_after[vertex] == 0 && counts_before[vertex] > 0;
        let is_outlier = |vertex: usize| outcome.clustering.is_outlier[vertex] && !is_stranded(vertex);
        self.override_glyph(styles, "Outliers", Glyph::Ring, &is_outlier);
        self.override_glyph(styles, "Stranded: no edge left", Glyph::Cross, &is_stranded);
    }

    /// Sets `glyph` on the points that satisfy `predicate`, and adds a legend entry called `name` if there are any.
    fn override_glyph(
        &mut self,
        styles: &mut [MarkStyle],
        name: &str,
        glyph: Glyph,
        predicate: &dyn Fn(usize) -> bool,
    ) {
        let mut point_count = 0;
        for (vertex, (_, point_glyph)) in styles.iter_mut().enumerate() {
            if predicate(vertex) {
                *point_glyph = glyph;
                point_count += 1;
            }
        }
        if point_count > 0 {
            self.add_point_entry(name, (palette::NEUTRAL, glyph), point_count);
        }
    }
}
