//! The record of how a file is interpreted, for the user to review and correct.

use serde::Serialize;

use super::cell;
use crate::data::{Matrix, Role, Separator};

pub const PREVIEW_ROW_COUNT: usize = 6;
/// The number of characters at which a displayed cell is truncated.
const MAX_CELL_LENGTH: usize = 100;

/// The settings that [`read`](super::read) detects in a file, and their outcome.
#[derive(Debug, Clone, Default, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct Preview {
    /// The name of the format, if the file is not delimited text.
    pub format: Option<String>,
    /// The names of a workbook's sheets.
    pub sheets: Vec<String>,
    /// The name of the sheet that is read.
    pub sheet: Option<String>,
    /// The separator of delimited text.
    pub separator: Option<Separator>,
    /// Whether a row names the columns. It is `None` for a format in which that is fixed, and no lines are skipped.
    pub has_header: Option<bool>,
    /// The count of lines skipped above the table.
    pub skip: usize,
    /// The count of lines skipped below the table.
    pub skip_footer: usize,
    /// Whether the rows are edges rather than points.
    pub is_edges: bool,
    /// The interpretation of the table, if it is square. It is `auto` if that is ambiguous.
    pub matrix: Option<Matrix>,
    /// Whether the text columns are features, or `None` if no column could be.
    pub uses_categories: Option<bool>,
    /// Numbers such as 9999 that may be missing-value codes.
    pub suspected_codes: Vec<String>,
    /// The columns, from left to right.
    pub columns: Vec<PreviewColumn>,
    /// The vertex attributes, and the columns joined from a label file.
    pub added_columns: Vec<PreviewColumn>,
    /// The changes that reading makes to the data, one sentence each.
    pub notes: Vec<String>,
    /// The error message, if the file cannot be read with these options.
    pub problem: Option<String>,
}

/// One column of a [`Preview`].
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct PreviewColumn {
    /// The name by which the options refer to the column.
    pub name: String,
    pub role: Role,
    /// The first cells.
    pub cells: Vec<String>,
    /// The levels of an ordered column, from lowest to highest.
    pub order: Vec<String>,
}

impl PreviewColumn {
    pub(super) fn new(name: &str, role: Role, cells: impl Iterator<Item = impl AsRef<[u8]>>) -> Self {
        let format_cell = |text: &[u8]| cell::to_display_string(text).chars().take(MAX_CELL_LENGTH).collect();
        let cells = cells.take(PREVIEW_ROW_COUNT).map(|text| format_cell(text.as_ref())).collect();
        Self { name: name.into(), role, cells, order: Vec::new() }
    }
}

impl Preview {
    pub(super) fn set_roles(&mut self, roles: &[Role]) {
        for (column, &role) in self.columns.iter_mut().zip(roles) {
            column.role = role;
        }
    }

    /// Appends to `added_columns`. A label or id column replaces the previous one, which becomes ignored.
    pub(super) fn add_column(&mut self, column: PreviewColumn) {
        for other in self.columns.iter_mut().chain(&mut self.added_columns) {
            if other.role == column.role {
                other.role = Role::Ignored;
            }
        }
        self.added_columns.push(column);
    }
}
