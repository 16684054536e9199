//! One value per vertex, for colouring or sorting.

use super::interner::StringInterner;
use super::number_format::{DisplayFormat, RunningMoments};
use crate::data::{CellValue, Dataset, Labels, Role, ValueKind};
use crate::sorting::sorted_by;

/// An integer column with at most this many distinct values, such as a year or a grade, is coloured as categories.
const MAX_INTEGER_LEVELS: usize = 7;

/// An optional category or number for each vertex.
#[derive(Debug, Clone, PartialEq)]
pub enum VertexAttribute {
    Groups(Labels),
    /// NaN represents a missing value.
    Numbers(Vec<f64>, DisplayFormat),
}

impl VertexAttribute {
    /// Reads the column `name` without its imputed cells, or returns `None` if there is no such column. Text levels are
    /// sorted alphabetically unless the column is ordinal.
    pub fn from_column(dataset: &Dataset, name: &str) -> Option<Self> {
        let table = dataset.to_table();
        let column_index = table.columns().iter().position(|column| column.name == name)?;
        let column = &table.columns()[column_index];
        let kinds = table.infer_value_kinds(&[column_index]);
        let mut levels = StringInterner::default();
        for level in &column.levels {
            levels.get_or_intern(level);
        }
        // Each vertex's number, or the index of its level.
        let mut values = Vec::new();
        table.for_each_vertex(&[column_index], &kinds, &mut |_, cells| {
            values.push(match &cells[0] {
                CellValue::Number(number) => *number,
                CellValue::Text(text) => levels.get_or_intern(text).into(),
                CellValue::Missing => f64::NAN,
            });
        });
        if kinds[0] != ValueKind::Text {
            return Some(Self::from_numbers_of_kind(values, kinds[0]));
        }
        let level_indices = values.iter().map(|&value| (!value.is_nan()).then_some(value as u32)).collect();
        let groups = Labels { of: level_indices, names: levels.strings };
        Some(Self::Groups(if column.role == Role::Ordered { groups } else { sort_groups_by_name(&groups) }))
    }

    /// Creates a numeric attribute without a unit.
    pub fn from_numbers(values: Vec<f64>) -> Self {
        Self::from_numbers_of_kind(values, ValueKind::Numbers)
    }

    fn from_numbers_of_kind(values: Vec<f64>, kind: ValueKind) -> Self {
        let mut moments = RunningMoments::default();
        for &value in values.iter().filter(|value| value.is_finite()) {
            moments.add_value(value);
        }
        Self::Numbers(values, moments.to_number_format(kind))
    }

    /// Adapts the attribute to a legend of at most `max_entries` groups. A column of few distinct integers becomes
    /// groups. More than `max_entries` groups are sorted by descending size.
    pub fn adapt_to_legend(self, max_entries: usize) -> Self {
        match &self {
            Self::Groups(groups) if groups.names.len() > max_entries => {
                let sizes = groups.count_class_sizes();
                let order = sorted_by(0..sizes.len(), |&group| -(sizes[group] as f64));
                Self::Groups(reorder_groups(groups, &order))
            }
            Self::Groups(_) => self,
            Self::Numbers(values, format) => try_group_integers(values, *format).map_or(self, Self::Groups),
        }
    }

    /// The sort key of `vertex`, or NaN if its value is missing.
    pub fn sort_key(&self, vertex: usize) -> f64 {
        match self {
            Self::Groups(groups) => groups.of[vertex].map_or(f64::NAN, f64::from),
            Self::Numbers(values, _) => values[vertex],
        }
    }

    /// Formats the value of `vertex`, or returns `None` if it is missing or infinite.
    pub fn format_value(&self, vertex: usize) -> Option<String> {
        match self {
            Self::Groups(groups) => groups.name(vertex).map(String::from),
            Self::Numbers(values, format) => values[vertex].is_finite().then(|| format.format_value(values[vertex])),
        }
    }
}

/// Sorts `groups` alphabetically. Numeric names come first and are sorted by value, so that 10 follows 9.
fn sort_groups_by_name(groups: &Labels) -> Labels {
    let mut order = Vec::from_iter(0..groups.names.len());
    order.sort_by_cached_key(|&group| groups.names[group].to_lowercase());
    let parse_name = |&group: &usize| fast_float2::parse(&groups.names[group]).unwrap_or(f64::INFINITY);
    reorder_groups(groups, &sorted_by(order, parse_name))
}

/// Renumbers `groups` so that group `order[i]` becomes group `i`.
fn reorder_groups(groups: &Labels, order: &[usize]) -> Labels {
    let mut ranks = vec![0; order.len()];
    for (rank, &group) in (0..).zip(order) {
        ranks[group] = rank;
    }
    Labels {
        of: groups.of.iter().map(|label| label.map(|group| ranks[group as usize])).collect(),
        names: order.iter().map(|&group| groups.names[group].clone()).collect(),
    }
}

/// Converts `values` to groups, if they are at most [`MAX_INTEGER_LEVELS`] distinct integers.
fn try_group_integers(values: &[f64], format: DisplayFormat) -> Option<Labels> {
    let mut levels = Vec::new();
    for &value in values.iter().filter(|value| !value.is_nan()) {
        let integer = value as i64;
        if let Err(index) = levels.binary_search(&integer) {
            levels.insert(index, integer);
        }
        if levels.len() > MAX_INTEGER_LEVELS || value != integer as f64 {
            return None;
        }
    }
    let find_level = |&value: &f64| {
        let index = levels.binary_search(&(value as i64)).ok()?;
        (!value.is_nan()).then_some(index as u32)
    };
    Some(Labels {
        of: values.iter().map(find_level).collect(),
        names: levels.iter().map(|&level| format.format_value(level as f64)).collect(),
    })
}
