//! Column statistics that distinguish a group of rows from all other rows. Imputed cells are never counted.

use serde::Serialize;

use super::interner::StringInterner;
use super::number_format::{DisplayFormat, RunningMoments};
use crate::data::{CellValue, Column, Dataset, Role, ValueKind};
use crate::sorting::sorted_by;
use crate::{Graph, Outcome, Points, Result};

/// Only this many of the largest clusters get a profile.
const MAX_PROFILED_CLUSTERS: usize = 1000;
/// A text column with more levels is treated as identifiers or free text, and is not profiled.
const MAX_LEVELS: usize = 200;
const TYPICAL_ROW_COUNT: usize = 3;

/// The comparison of a group with all other rows, on a numeric column or on one level of a text column.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Contrast {
    /// The column's name.
    pub column: String,
    /// In a text column, the level whose proportions are compared. If it is `None`, means are compared.
    pub answer: Option<String>,
    /// Whether the column is an input feature of the method.
    pub is_measured: bool,
    /// The statistic of the group's rows.
    pub inside: Figure,
    /// The statistic of all other rows.
    pub outside: Figure,
    /// The effect size: the difference of means in standard deviations of the column, or Cohen's h for proportions.
    pub shift: f64,
}

/// A mean or a proportion.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Figure {
    /// The number of observed cells from which it is computed.
    pub cells: usize,
    /// In percent for a proportion and for a column of percentages. `None` if `cells` is 0.
    pub value: Option<f64>,
    /// `value` formatted with the column's precision.
    pub text: String,
}

/// The statistics of a group of rows.
#[derive(Debug, Clone, PartialEq)]
pub struct Profile {
    /// The group's row count.
    pub size: usize,
    /// One contrast per numeric column and per text level, in column order.
    pub contrasts: Vec<Contrast>,
    /// Example vertices: the complete rows nearest the group's mean or, in a graph, those with the largest net weight
    /// inside the group.
    pub typical: Vec<u32>,
}

/// Computes the profile of each cluster, or of the 1,000 largest, in one pass over the table.
///
/// Fails if `outcome` and `dataset` have different vertex counts.
pub fn profiles(dataset: &Dataset, outcome: &Outcome) -> Result<Vec<Profile>> {
    let clustering = &outcome.clustering;
    dataset.check_vertex_count(clustering.of.len())?;
    let group_count = clustering.count.min(MAX_PROFILED_CLUSTERS);
    Ok(compute_group_profiles(dataset, &outcome.original, &clustering.of, group_count))
}

/// Computes the profiles of the groups below `group_count`. `labels` has each vertex's group, and `graph` is the graph
/// before densifying.
pub fn compute_group_profiles(dataset: &Dataset, graph: &Graph, labels: &[u32], group_count: usize) -> Vec<Profile> {
    let table = dataset.to_table();
    let mut column_indices = Vec::from_iter(0..table.columns().len());
    column_indices.retain(|&index| !matches!(table.columns()[index].role, Role::Id | Role::Position));
    let kinds = table.infer_value_kinds(&column_indices);
    let mut column_stats: Vec<GroupedColumnStats> = column_indices
        .iter()
        .zip(&kinds)
        .map(|(&index, &kind)| GroupedColumnStats::new(&table.columns()[index], kind, group_count))
        .collect();
    let mut imputed_counts = vec![0u32; labels.len()];
    table.for_each_vertex(&column_indices, &kinds, &mut |vertex, cells| {
        for (stats, cell) in column_stats.iter_mut().zip(cells) {
            stats.add_cell(labels[vertex] as usize, cell);
            imputed_counts[vertex] += u32::from(*cell == CellValue::Missing && stats.column.role.is_measured());
        }
    });

    let mut groups = vec![Vec::new(); group_count];
    for (vertex, &label) in (0..).zip(labels) {
        if let Some(members) = groups.get_mut(label as usize) {
            members.push(vertex);
        }
    }
    let outlier_scores = match dataset.points() {
        Some(points) => compute_distances_from_means(points, &groups),
        None => compute_net_external_weights(graph, labels),
    };
    let build_profile = |(group, members): (usize, Vec<u32>)| {
        let size = members.len();
        let members_by_score = sorted_by(members, |&vertex| outlier_scores[vertex as usize]);
        let mut typical = sorted_by(members_by_score, |&vertex| imputed_counts[vertex as usize].into());
        if let Some(points) = dataset.points() {
            // Duplicate rows count as one example.
            typical.dedup_by(|a, b| points.row(*a as usize) == points.row(*b as usize));
        }
        typical.truncate(TYPICAL_ROW_COUNT);
        let contrasts = column_stats.iter().flat_map(|stats| stats.compute_contrasts(group)).collect();
        Profile { size, contrasts, typical }
    };
    groups.into_iter().enumerate().map(build_profile).collect()
}

/// Computes each member's squared distance from its group's mean, in standard deviations of the columns.
fn compute_distances_from_means(points: &Points, groups: &[Vec<u32>]) -> Vec<f64> {
    let scales: Vec<f64> =
        points.deviations().iter().map(|&deviation| if deviation > 0.0 { 1.0 / deviation } else { 0.0 }).collect();
    let mut squared_distances = vec![0.0; points.len()];
    for members in groups {
        let mut means = vec![0.0; points.dims()];
        let member_weight = 1.0 / members.len() as f64;
        for &vertex in members {
            for (mean, value) in means.iter_mut().zip(points.row(vertex as usize)) {
                *mean += member_weight * value;
            }
        }
        for &vertex in members {
            let columns = points.row(vertex as usize).iter().zip(&means).zip(&scales);
            let z_scores = columns.map(|((value, mean), scale)| (value - mean) * scale);
            squared_distances[vertex as usize] = z_scores.map(|z| z * z).sum();
        }
    }
    squared_distances
}

/// Computes each vertex's edge weight to other groups, minus its edge weight within its group.
fn compute_net_external_weights(graph: &Graph, labels: &[u32]) -> Vec<f64> {
    let mut net_weights = vec![0.0; labels.len()];
    for edge in graph.edges() {
        let (a, b) = edge.ends();
        let signed_weight = if labels[a] == labels[b] { -edge.weight } else { edge.weight };
        net_weights[a] += signed_weight;
        net_weights[b] += signed_weight;
    }
    net_weights
}

/// One column's statistics. Each per-group vector has an extra entry, at `group_count`, for all rows.
struct GroupedColumnStats<'a> {
    column: &'a Column,
    kind: ValueKind,
    group_count: usize,
    /// A text column uses only the counts.
    moments: Vec<RunningMoments>,
    levels: StringInterner,
    /// Indexed by level, then by group.
    level_counts: Vec<Vec<usize>>,
}

impl<'a> GroupedColumnStats<'a> {
    fn new(column: &'a Column, kind: ValueKind, group_count: usize) -> Self {
        let moments = vec![RunningMoments::default(); group_count + 1];
        Self { column, kind, group_count, moments, levels: StringInterner::default(), level_counts: Vec::new() }
    }

    /// Adds `cell` to the totals, and to `group` if that is below `group_count`.
    fn add_cell(&mut self, group: usize, cell: &CellValue) {
        let indices = std::iter::once(self.group_count).chain((group < self.group_count).then_some(group));
        match cell {
            CellValue::Number(number) => {
                for index in indices {
                    self.moments[index].add_value(*number);
                }
            }
            CellValue::Text(text) if self.level_counts.len() <= MAX_LEVELS => {
                let level = self.levels.get_or_intern(text) as usize;
                self.level_counts.resize_with(self.levels.strings.len(), || vec![0; self.group_count + 1]);
                for index in indices {
                    self.level_counts[level][index] += 1;
                    self.moments[index].count += 1;
                }
            }
            _ => {}
        }
    }

    /// The numbers of observed cells inside and outside `group`.
    fn cell_counts(&self, group: usize) -> [usize; 2] {
        let inside_count = self.moments[group].count;
        [inside_count, self.moments[self.group_count].count - inside_count]
    }

    fn compute_contrasts(&self, group: usize) -> Vec<Contrast> {
        let total = self.moments[self.group_count];
        let [inside_count, outside_count] = self.cell_counts(group).map(|count| count as f64);
        if self.kind != ValueKind::Text {
            let inside_mean = self.moments[group].mean;
            let outside_mean = total.mean + (total.mean - inside_mean) * inside_count / outside_count;
            let effect_size = (inside_mean - outside_mean) / total.standard_deviation();
            let format = total.to_number_format(self.kind);
            return vec![self.build_contrast(group, None, format, [inside_mean, outside_mean], effect_size)];
        }
        // A column in which most levels occur once is also treated as identifiers.
        let level_count = self.level_counts.len();
        if level_count > MAX_LEVELS || 2 * level_count > total.count + 2 {
            return Vec::new();
        }
        let contrast_level = |(level, counts): (&String, &Vec<usize>)| {
            let inside_fraction = counts[group] as f64 / inside_count;
            let outside_fraction = (counts[self.group_count] - counts[group]) as f64 / outside_count;
            let cohens_h = 2.0 * libm::asin(inside_fraction.sqrt()) - 2.0 * libm::asin(outside_fraction.sqrt());
            let percentages = [100.0 * inside_fraction, 100.0 * outside_fraction];
            self.build_contrast(group, Some(level), DisplayFormat::WHOLE_PERCENT, percentages, cohens_h)
        };
        self.levels.strings.iter().zip(&self.level_counts).map(contrast_level).collect()
    }

    /// The two values are means, or percentages of rows if `level` is given.
    fn build_contrast(
        &self,
        group: usize,
        level: Option<&str>,
        format: DisplayFormat,
        [inside_value, outside_value]: [f64; 2],
        effect_size: f64,
    ) -> Contrast {
        let build_figure = |cell_count: usize, value: f64| {
            let value = (cell_count > 0).then_some(value);
            let text = match value {
                None => "–".into(),
                // 0% and 100% are reserved for exactly no rows and all rows.
                Some(percentage) if level.is_some() && percentage > 0.0 && percentage < 1.0 => "<1%".into(),
                Some(percentage) if level.is_some() && percentage > 99.0 && percentage < 100.0 => ">99%".into(),
                Some(value) => format.format_value(value),
            };
            Figure { cells: cell_count, value: value.map(|value| format.round_value(value, 3)), text }
        };
        let [inside_count, outside_count] = self.cell_counts(group);
        let is_defined = effect_size.is_finite() && inside_count > 0 && outside_count > 0;
        Contrast {
            column: self.column.name.clone(),
            answer: level.map(String::from),
            is_measured: self.column.role.is_measured(),
            inside: build_figure(inside_count, inside_value),
            outside: build_figure(outside_count, outside_value),
            // Adding 0 turns −0 into 0.
            shift: if is_defined { (effect_size * 1e3).round() / 1e3 + 0.0 } else { 0.0 },
        }
    }
}
