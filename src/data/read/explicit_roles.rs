//! Column names, and the resolution of the roles that the user assigned by column name or number.

use super::messages::{format_list, quote_text};
use crate::data::text_column::Interner;
use crate::data::{ColumnRole, Role};
use crate::{Error, Result};

/// Returns a unique, non-empty name for each of `column_count` columns.
pub fn make_unique_names(headings: Option<&[String]>, column_count: usize) -> Vec<String> {
    let mut used_names = Interner::default();
    let mut names = Vec::with_capacity(column_count);
    for index in 0..column_count {
        let heading = headings.map(|headings| &headings[index]).filter(|heading| !heading.is_empty());
        let mut name = heading.cloned().unwrap_or_else(|| format!("column {}", index + 1));
        while (used_names.intern(name.as_bytes()) as usize) < index {
            name += &format!(" ({})", index + 1);
        }
        names.push(name);
    }
    names
}

/// Returns the index of the column called `query`. An exact match takes precedence over a case-insensitive one.
pub fn find_column_by_name(names: &[String], query: &str) -> Option<usize> {
    let exact_match = names.iter().position(|name| name == query);
    exact_match.or_else(|| names.iter().position(|name| name.eq_ignore_ascii_case(query.trim())))
}

/// Returns the index of the column that `query` names, or else numbers from 1, as in "3" or "column 3".
pub fn find_column(names: &[String], query: &str) -> Option<usize> {
    find_column_by_name(names, query).or_else(|| {
        let number: usize = query.trim_prefix("column ").parse().ok()?;
        number.checked_sub(1).filter(|&index| index < names.len())
    })
}

/// Splits `choices` into those for the file's own columns and those for the added ones, which are vertex attributes or
/// joined columns.
pub fn partition_roles(
    choices: &[ColumnRole],
    own_names: &[String],
    added_names: &[String],
) -> Result<(Vec<ColumnRole>, Vec<ColumnRole>)> {
    let mut own_roles = Vec::new();
    let mut added_roles = Vec::new();
    for choice in choices {
        let is_own = find_column(own_names, &choice.column).is_some();
        let is_added = find_column_by_name(added_names, &choice.column).is_some();
        match choice.role {
            Role::Label if is_added => added_roles.push(choice.clone()),
            Role::Id | Role::Ignored if is_added => {
                added_roles.push(choice.clone());
                if is_own {
                    own_roles.push(choice.clone());
                }
            }
            _ if is_own => own_roles.push(choice.clone()),
            role if is_added => {
                let role = format_role(role);
                let problem = format!("cannot have the role {role}: it can only be the label or the id, or be ignored");
                return Err(column_error(choice, &problem));
            }
            _ => {
                let names = format_list(added_names.iter().chain(own_names));
                return Err(column_error(choice, &format!("is not in the file, which has {names}")));
            }
        }
    }
    Ok((own_roles, added_roles))
}

/// Returns the entry of `choices` for each column, if it has one. Fails if choices conflict, or do not apply to the
/// kind of file that `is_edge_list` gives.
pub fn resolve_roles<'a>(
    names: &[String],
    choices: &'a [ColumnRole],
    is_edge_list: bool,
) -> Result<Vec<Option<&'a ColumnRole>>> {
    let mut resolved: Vec<Option<&ColumnRole>> = vec![None; names.len()];
    for choice in choices {
        let role = choice.role;
        let index = find_column(names, &choice.column).ok_or_else(|| column_error(choice, "is not in the file"))?;
        if let Some(other) = resolved[index].filter(|other| other.role != role) {
            let problem = format!("has two roles, {} and {}", format_role(other.role), format_role(role));
            return Err(column_error(choice, &problem));
        }
        if role != Role::Ignored && role.is_edge_role() != is_edge_list {
            let kind = if is_edge_list { "an edge list" } else { "a table" };
            return Err(column_error(choice, &format!("cannot have the role {} in {kind}", format_role(role))));
        }
        let is_exclusive = !role.is_measured() && !matches!(role, Role::Position | Role::Ignored);
        if is_exclusive && resolved[index].is_none() && resolved.iter().flatten().any(|other| other.role == role) {
            let problem = format!("repeats the role {}, which only one column can have", format_role(role));
            return Err(column_error(choice, &problem));
        }
        resolved[index] = Some(choice);
    }
    Ok(resolved)
}

fn format_role(role: Role) -> String {
    quote_text(format!("{role:?}").to_ascii_lowercase())
}

fn column_error(choice: &ColumnRole, problem: &str) -> Error {
    Error::Parameter(format!("Column {} {problem}.", quote_text(&choice.column)))
}
