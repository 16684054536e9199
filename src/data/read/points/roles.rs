//! Inference of the role of each column of a table.
//!
//! Two errors are equally costly: an id among the features dominates them, and a feature classified as an id is lost.
//! So a numeric column is a feature unless its name, or a pattern that measurements do not have, indicates otherwise.

use super::cardinality::{
    MAX_LEVELS, count_distinct_cells, count_present_cells, has_unique_cells, is_class_column, is_integer_column,
};
use super::columns::{ParsedColumn, ParsedTable};
use super::{label, row_numbers};
use crate::data::read::name_hints::NameHint;
use crate::data::text_column::Interner;
use crate::data::{Categories, Role};
use crate::sorting::sort_ascending;

/// The minimum feature count at which the rows may be images, of 4 × 4 pixels.
const MIN_PIXEL_COUNT: usize = 16;

/// Each column's role, explicit or inferred. A `Category` may later become `Ordered`.
pub struct RoleAssignment<'a> {
    table: &'a ParsedTable,
    pub roles: Vec<Role>,
    /// Whether the text columns are features, or `None` if no column could be.
    pub uses_categories: Option<bool>,
    /// Whether each column belongs to a series, such as x0, x1, x2 or x, y.
    is_in_series: Vec<bool>,
}

impl<'a> RoleAssignment<'a> {
    pub fn infer_from(table: &'a ParsedTable, categories: Categories) -> Self {
        // Completeness is relative to the most complete column, so that entirely empty rows do not lower it.
        let measurements = table.columns.iter().filter(|column| !column.hint.is_metadata());
        let max_present_count = measurements.map(|column| count_present_cells(table, column)).max().unwrap_or(0);
        let get_initial_role = |column: &ParsedColumn| match column.explicit_role {
            Some(Role::Feature) if table.number_count(column) <= column.stats.invalid_count => Role::Category,
            Some(role) => role,
            None => infer_initial_role(table, column, max_present_count),
        };
        let roles = table.columns.iter().map(get_initial_role).collect();
        let is_in_series = mark_series_columns(&table.columns);
        let mut assignment = Self { table, roles, uses_categories: None, is_in_series };
        assignment.ignore_earlier_results();
        assignment.resolve_positions();
        assignment.assign_numeric_ids();
        assignment.retain_single(Role::Label);
        assignment.assign_categories(categories, max_present_count);
        assignment.assign_label();
        assignment.assign_text_id();
        assignment.retain_single(Role::Id);
        assignment.ignore_constants();
        assignment
    }

    /// Returns the indices of the columns whose `role` is inferred, and so may be changed.
    fn find_inferred(&self, role: Role) -> Vec<usize> {
        let is_inferred =
            |&index: &usize| self.roles[index] == role && self.table.columns[index].explicit_role.is_none();
        (0..self.roles.len()).filter(is_inferred).collect()
    }

    fn count_role(&self, role: Role) -> usize {
        self.roles.iter().filter(|other| **other == role).count()
    }

    fn set_role(&mut self, columns: impl IntoIterator<Item = usize>, role: Role) {
        for index in columns {
            self.roles[index] = role;
        }
    }

    /// Ignores the columns that an earlier run appended to `nodes.csv`. Left of `outlier_score`, the same names belong
    /// to the user's columns.
    fn ignore_earlier_results(&mut self) {
        const RESULT_NAMES: [&str; 5] = ["firmness", "cluster_name", "given", "predicted", "confidence"];
        let columns = self.table.columns.iter().zip(&mut self.roles);
        for (column, role) in columns.skip_while(|(column, _)| column.heading.as_deref() != Some("outlier_score")) {
            let is_result = column.heading.as_deref().is_some_and(|heading| RESULT_NAMES.contains(&heading));
            if is_result && column.explicit_role.is_none() {
                *role = Role::Ignored;
            }
        }
    }

    /// Retains inferred positions only if there are two of them and at least two features. Otherwise they are features.
    fn resolve_positions(&mut self) {
        if self.count_role(Role::Position) != 2 || self.count_role(Role::Feature) < 2 {
            let is_explicit = self.table.columns.iter().any(|column| column.explicit_role == Some(Role::Position));
            self.set_role(self.find_inferred(Role::Position), if is_explicit { Role::Ignored } else { Role::Feature });
        }
    }

    /// Makes ids of the columns that hold row numbers or serial numbers, as long as enough features remain.
    fn assign_numeric_ids(&mut self) {
        let has_text_features = self.table.columns.iter().filter(|column| column.slot.is_none()).count() > 2;
        for index in self.find_inferred(Role::Feature) {
            let may_be_id = !self.is_in_series[index] && self.table.columns[index].hint != NameHint::Measure;
            let has_enough_features = || has_text_features || self.count_role(Role::Feature) > 2;
            if may_be_id && row_numbers::identifies_rows(self.table, index) && has_enough_features() {
                self.roles[index] = Role::Id;
            }
        }
    }

    /// Ignores all columns with `role` except the explicit one, or else the one whose name has the lowest rank.
    fn retain_single(&mut self, role: Role) {
        let mut inferred = self.find_inferred(role);
        sort_ascending(&mut inferred, |&index| match self.table.columns[index].hint {
            NameHint::Label(rank) => rank.into(),
            _ => 0.0,
        });
        let has_explicit = inferred.len() < self.count_role(role);
        self.set_role(inferred.into_iter().skip(usize::from(!has_explicit)), Role::Ignored);
    }

    /// Makes features of the text columns if `categories` is `Yes`, or is `Auto` and they outnumber the numeric ones.
    fn assign_categories(&mut self, categories: Categories, max_present_count: usize) {
        let table = self.table;
        let mut candidates = self.find_inferred(Role::Ignored);
        candidates.retain(|&index| could_be_category(table, &table.columns[index], max_present_count));
        let is_majority = candidates.len() > self.count_role(Role::Feature).max(1);
        let uses_categories = categories == Categories::Yes || (categories == Categories::Auto && is_majority);
        if uses_categories {
            self.set_role(candidates.iter().copied(), Role::Category);
        }
        // A single text column becomes the label in either case.
        let has_choice = candidates.len() > usize::from(self.count_role(Role::Label) == 0);
        self.uses_categories = (has_choice || (uses_categories && !candidates.is_empty())).then_some(uses_categories);
    }

    /// Infers the label column, if no column name identifies one.
    fn assign_label(&mut self) {
        if self.count_role(Role::Label) > 0 {
            return;
        }
        let table = self.table;
        let features = self.find_inferred(Role::Feature);
        let unused = if self.uses_categories == Some(true) { Vec::new() } else { self.find_inferred(Role::Ignored) };
        let label_column = label::find_target_y(table, &features)
            .or_else(|| label::find_disjoint_category(table, &self.find_inferred(Role::Category)))
            .or_else(|| label::find_last_text_class(table, &unused))
            .or_else(|| label::find_class_codes(table, &features));
        self.set_role(label_column, Role::Label);
    }

    /// If there is no id, makes one of the first unused column, provided that it holds unique text.
    fn assign_text_id(&mut self) {
        if self.count_role(Role::Id) == 0
            && let Some(&index) = self.find_inferred(Role::Ignored).first()
        {
            let column = &self.table.columns[index];
            if column.hint != NameHint::Code && !self.table.is_numeric(column) && has_unique_cells(column) {
                self.roles[index] = Role::Id;
            }
        }
    }

    /// Ignores constant columns, unless they may be the blank pixels of images or no feature would remain.
    fn ignore_constants(&mut self) {
        let table = self.table;
        let feature_count = self.count_role(Role::Feature);
        let mut constant_columns = self.find_inferred(Role::Feature);
        constant_columns.retain(|&index| {
            let column = &table.columns[index];
            let may_be_pixel =
                feature_count >= MIN_PIXEL_COUNT && (self.is_in_series[index] || column.heading.is_none());
            !may_be_pixel && table.column_numbers(column).is_sorted_by(|a, b| a == b)
        });
        if constant_columns.len() < feature_count + self.count_role(Role::Category) {
            self.set_role(constant_columns, Role::Ignored);
        }
    }
}

/// Infers a role from the name and cells of `column` alone. The most complete column has `max_present_count` values.
fn infer_initial_role(table: &ParsedTable, column: &ParsedColumn, max_present_count: usize) -> Role {
    // pandas writes its index under an empty heading.
    let is_pandas_index = column.heading.as_deref() == Some("");
    let may_be_id = || is_pandas_index || is_integer_column(table, column);
    // In a very small table, a class may have a single row.
    let is_small_and_varies = || table.row_count < 10 && count_distinct_cells(column, 10) > 1;
    match column.hint {
        NameHint::Label(_) if is_class_column(table, column) || is_small_and_varies() => Role::Label,
        // A regression target is not a feature either, but a name such as `distance to target` is.
        NameHint::Label(rank) if rank == 0 || is_integer_column(table, column) => Role::Ignored,
        NameHint::Id | NameHint::MaybeId if may_be_id() && has_unique_cells(column) => Role::Id,
        NameHint::Id if may_be_id() => Role::Ignored,
        NameHint::Code => Role::Ignored,
        NameHint::Position if table.number_count(column) >= max_present_count.max(1) => Role::Position,
        _ if table.is_numeric(column) && 2 * table.number_count(column) >= max_present_count => Role::Feature,
        _ => Role::Ignored,
    }
}

/// Whether `column` has a few distinct text values, at least half of `max_present_count` present cells, and no name
/// that suggests another role.
fn could_be_category(table: &ParsedTable, column: &ParsedColumn, max_present_count: usize) -> bool {
    let max_level_count = MAX_LEVELS.min(table.row_count / 2 + 1).min(table.row_count - 1);
    !matches!(column.hint, NameHint::Id | NameHint::Code | NameHint::Label(0 | 2))
        && !table.is_numeric(column)
        && (2..=max_level_count).contains(&count_distinct_cells(column, max_level_count))
        && 2 * count_present_cells(table, column) >= max_present_count
}

/// Returns for each column whether another has the same heading apart from digits, or both are among x, y and z.
fn mark_series_columns(columns: &[ParsedColumn]) -> Vec<bool> {
    let mut interner = Interner::default();
    let mut intern_stem = |heading: &str| match heading {
        "x" | "y" | "z" => interner.intern(b"x,y"),
        "X" | "Y" | "Z" => interner.intern(b"X,Y"),
        _ => interner.intern(heading.replace(|character: char| character.is_ascii_digit(), "").as_bytes()),
    };
    let stems: Vec<Option<u32>> =
        columns.iter().map(|column| column.heading.as_deref().map(&mut intern_stem)).collect();
    let mut series_sizes = vec![0; columns.len()];
    for &stem in stems.iter().flatten() {
        series_sizes[stem as usize] += 1;
    }
    stems.iter().map(|stem| stem.is_some_and(|stem| series_sizes[stem as usize] > 1)).collect()
}
