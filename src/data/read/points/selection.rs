//! Views of a parsed table's columns: by role, and as factors.

use super::columns::{ParsedColumn, ParsedTable};
use crate::data::Role;
use crate::data::read::factor::Factor;

/// Iterates over the columns of `table` whose entry of `roles` is `role`.
pub fn select_columns<'a>(
    table: &'a ParsedTable,
    roles: &'a [Role],
    role: Role,
) -> impl Iterator<Item = &'a ParsedColumn> + Clone {
    table.columns.iter().zip(roles).filter(move |(_, other)| **other == role).map(|(column, _)| column)
}

pub fn build_factor(table: &ParsedTable, column: &ParsedColumn) -> Factor {
    Factor::new(&table.column_cells(column), &column.format)
}
