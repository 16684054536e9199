//! Columns that are added to a graph's vertices or a table's rows: a graph file's attributes, or a label file's columns.

use super::factor::Factor;
use super::messages::{format_list, format_quantity, quote_text};
use super::name_hints::{self, NameHint};
use super::{NumberFormat, Preview, PreviewColumn, cell, explicit_roles};
use crate::data::text_column::{Interner, TextColumn};
use crate::data::{ColumnRole, Dataset, ReadOptions, Role, Table, limits};
use crate::{Error, Result};

/// The end of the note of [`describe_unlabelled`], by which that note is found when the labels are replaced.
const UNLABELLED_NOTE_SUFFIX: &str = "without a label, which no score counts.";

/// The names and values of one row's attributes.
pub type AttributePairs<'a> = [(&'a str, &'a str)];

#[derive(Default)]
pub struct Attributes {
    pub names: Vec<String>,
    pub columns: Vec<TextColumn>,
    pub row_count: usize,
    /// The index of the column that the format declares to be the id.
    pub id_column: Option<usize>,
    /// Whether the columns come from a label file, and so probably include a label.
    pub is_from_label_file: bool,
    /// Maps a name to its column's index while rows are pushed.
    interner: Interner,
    /// The total size of the pushed cells.
    byte_count: u64,
}

impl Attributes {
    pub fn new(names: Vec<String>, columns: Vec<TextColumn>) -> Self {
        Self { row_count: columns.first().map_or(0, TextColumn::len), names, columns, ..Self::default() }
    }

    pub fn from_column(name: &str, role: Role, cells: TextColumn) -> Self {
        Self { id_column: (role == Role::Id).then_some(0), ..Self::new(vec![name.into()], vec![cells]) }
    }

    /// Appends a row. If a name occurs several times in `pairs`, its first non-blank value is used.
    pub fn push_row(&mut self, pairs: &AttributePairs) -> Result<()> {
        for (name, value) in pairs {
            let name = cell::trim_repeatedly(name.as_bytes());
            let value = cell::trim_repeatedly(value.as_bytes());
            if name.is_empty() || value.is_empty() {
                continue;
            }
            let index = self.interner.intern(name) as usize;
            if index == self.names.len() {
                limits::check(index + 1, limits::ATTRIBUTES, "attributes")?;
                self.names.push(cell::to_display_string(name));
                self.columns.push(TextColumn::default());
            }
            let column = &mut self.columns[index];
            if column.len() <= self.row_count {
                column.pad_to(self.row_count);
                column.push(value);
                self.byte_count += value.len() as u64;
            }
        }
        self.row_count += 1;
        // A format's default value is repeated for every row, so the cells can be far larger than the file.
        limits::check_byte_count(self.byte_count)?;
        limits::check(self.row_count.saturating_mul(self.names.len()), limits::CELLS, limits::CELL_UNIT)
    }

    /// Pads every column with empty cells to `row_count`.
    pub fn pad_columns(&mut self, row_count: usize) {
        self.row_count = row_count;
        for column in &mut self.columns {
            column.pad_to(row_count);
        }
    }

    pub fn remove_column(&mut self, index: usize) -> TextColumn {
        self.names.remove(index);
        self.columns.remove(index)
    }

    /// Removes and returns the column called `name`, if its cells are non-empty and unique.
    pub fn take_key_column(&mut self, name: &str) -> Option<TextColumn> {
        let index = self.names.iter().position(|other| other == name)?;
        self.columns[index].is_key().then(|| self.remove_column(index))
    }

    /// Appends the columns to `table`. A label or id column among them replaces the labels or ids of `dataset`.
    pub fn add_to_dataset(
        self,
        dataset: &mut Dataset,
        table: &mut Table,
        options: &ReadOptions,
        choices: &[ColumnRole],
        preview: &mut Preview,
    ) -> Result<()> {
        let roles = self.assign_roles(table, options, choices);
        let format = NumberFormat::from_options(options);
        let mut note_parts = Vec::new();
        for ((name, cells), &role) in self.names.iter().zip(self.columns).zip(&roles) {
            preview.add_column(PreviewColumn::new(name, role, cells.iter()));
            let select_vertex_cells =
                || cells.select_rows((0..dataset.input.vertex_count()).map(|vertex| Some(table.row_of(vertex))));
            match role {
                Role::Label => {
                    dataset.labels = Factor::new(&select_vertex_cells(), &format).into_labels();
                    note_parts.push(format!("the labels from {}", quote_text(name)));
                }
                Role::Id if dataset.points().is_none() && !cells.is_key() => {
                    let name = quote_text(name);
                    let message = format!("Column {name} cannot be the id: it has empty or duplicate cells.");
                    return Err(Error::Parameter(message));
                }
                Role::Id => {
                    dataset.ids = Some(select_vertex_cells().to_strings());
                    note_parts.push(format!("the ids from {}", quote_text(name)));
                }
                _ => {}
            }
            table.add_column(name, role, format.clone(), cells);
        }
        if !note_parts.is_empty() {
            dataset.notes.push(format!("Took {}.", note_parts.join(" and ")));
        }
        if roles.contains(&Role::Label) {
            dataset.notes.retain(|note| !note.ends_with(UNLABELLED_NOTE_SUFFIX));
            dataset.notes.extend(describe_unlabelled(dataset));
        } else if self.is_from_label_file && dataset.labels.is_none() && !self.names.is_empty() {
            dataset.notes.push(format!("None of {} was taken as the label.", format_list(&self.names)));
        }
        Ok(())
    }

    /// Returns each column's role: its entry of `choices`, or else at most one inferred id and one inferred label.
    fn assign_roles(&self, table: &Table, options: &ReadOptions, choices: &[ColumnRole]) -> Vec<Role> {
        let column_count = self.names.len();
        let mut roles: Vec<Option<Role>> = vec![None; column_count];
        for choice in choices {
            if let Some(index) = explicit_roles::find_column_by_name(&self.names, &choice.column) {
                roles[index] = Some(choice.role);
            }
        }
        let is_explicit = |role| options.roles.iter().any(|choice| choice.role == role);
        let hints: Vec<NameHint> = self.names.iter().map(|name| name_hints::classify_name(name)).collect();
        if !is_explicit(Role::Id)
            && table.columns().iter().all(|column| column.role != Role::Id)
            && let Some(index) = self.id_column.or_else(|| self.infer_id_column(&hints))
        {
            roles[index].get_or_insert(Role::Id);
        }
        if !is_explicit(Role::Label) {
            let is_candidate = |&index: &usize| roles[index].is_none() && self.is_class_column(index, hints[index]);
            let get_rank = |&index: &usize| if let NameHint::Label(rank) = hints[index] { rank } else { u8::MAX };
            if let Some(index) = (0..column_count).filter(is_candidate).min_by_key(get_rank) {
                roles[index] = Some(Role::Label);
            }
        }
        roles.into_iter().map(|role| role.unwrap_or(Role::Ignored)).collect()
    }

    /// Returns the first of several columns that is a key, and is named like an id or is leftmost with a neutral name.
    fn infer_id_column(&self, hints: &[NameHint]) -> Option<usize> {
        let may_be_id = |index: usize| {
            matches!(hints[index], NameHint::Id | NameHint::MaybeId) || (index == 0 && hints[0] == NameHint::None)
        };
        (0..hints.len()).find(|&index| hints.len() > 1 && may_be_id(index) && self.columns[index].is_key())
    }

    /// Whether the cells of the column at `index` form classes. A name such as `label` allows smaller classes.
    fn is_class_column(&self, index: usize, hint: NameHint) -> bool {
        let cells = &self.columns[index];
        let is_only_column = self.is_from_label_file && self.columns.len() == 1;
        let is_likely_label = matches!(hint, NameHint::Label(_)) || is_only_column;
        let max_class_count = match (is_likely_label, self.is_from_label_file) {
            (true, true) => self.row_count,
            (true, false) => self.row_count - self.row_count.div_ceil(5),
            (false, _) => self.row_count / 2,
        };
        let has_fractions = cells.iter().take(1000).any(cell::is_fraction);
        (2..=max_class_count).contains(&cells.count_distinct(max_class_count))
            && !has_fractions
            && (is_likely_label || hint == NameHint::None)
    }
}

/// Returns a note with the count of vertices whose label is missing, if there are any.
pub fn describe_unlabelled(dataset: &Dataset) -> Option<String> {
    let count = dataset.labels.as_ref()?.of.iter().filter(|class| class.is_none()).count();
    let noun = if dataset.points().is_some() { "row" } else { "vertex" };
    (count > 0).then(|| format!("Kept {} {UNLABELLED_NOTE_SUFFIX}", format_quantity(count, noun)))
}
