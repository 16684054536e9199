//! Heuristics that find the label column when no column name identifies one. Each returns a column's index.

use super::cardinality::{count_distinct_numbers, is_class_column};
use super::columns::{ParsedColumn, ParsedTable};
use super::selection::build_factor;
use crate::data::read::name_hints::{self, NameHint};

/// Finds a column `y` of class codes among `features`. If there is also a column `x`, `y` is a coordinate.
pub fn find_target_y(table: &ParsedTable, features: &[usize]) -> Option<usize> {
    let has_name = |column: &ParsedColumn, name| {
        column.heading.as_deref().is_some_and(|heading| name_hints::normalise_name(heading) == name)
    };
    let find_column = |name| table.columns.iter().position(|column| has_name(column, name));
    let y_index = find_column("y")?;
    let is_spare_feature = features.len() > 2 && features.contains(&y_index);
    (is_spare_feature && find_column("x").is_none() && count_class_codes(table, y_index).is_some()).then_some(y_index)
}

/// Finds a first or last column of `categories` whose levels are disjoint from those that all the others share, such
/// as yes and no.
pub fn find_disjoint_category(table: &ParsedTable, categories: &[usize]) -> Option<usize> {
    let &[first, second, _, .., last] = categories else { return None };
    let list_levels = |index: usize| build_factor(table, &table.columns[index]).levels;
    let common_levels = list_levels(second);
    let is_disjoint = |&index: &usize| !list_levels(index).iter().any(|level| common_levels.contains(level));
    let mut disjoint_columns = categories.iter().copied().filter(is_disjoint);
    match (disjoint_columns.next(), disjoint_columns.next()) {
        (Some(index), None) if index == first || index == last => Some(index),
        _ => None,
    }
}

/// Finds the last text column of `candidates` whose cells form classes.
pub fn find_last_text_class(table: &ParsedTable, candidates: &[usize]) -> Option<usize> {
    candidates.iter().copied().rfind(|&index| {
        let column = &table.columns[index];
        column.hint != NameHint::Code && !table.is_numeric(column) && is_class_column(table, column)
    })
}

/// In a table without a header, finds a last or first column of `features` that holds class codes, while each other
/// one has at least twice as many distinct values.
pub fn find_class_codes(table: &ParsedTable, features: &[usize]) -> Option<usize> {
    let &[first, _, .., last] = features else { return None };
    if table.columns[0].heading.is_some() {
        return None;
    }
    [last, first].into_iter().find(|&index| {
        let Some(code_count) = count_class_codes(table, index) else { return false };
        let threshold = 2 * code_count;
        let has_more_values =
            |other: usize| count_distinct_numbers(table, &table.columns[other], threshold) >= threshold;
        features.iter().all(|&other| other == index || has_more_values(other))
    })
}

/// Counts the distinct values of the column at `index`, if they are integers from −1 to 99 with a mean of at least five
/// rows each.
fn count_class_codes(table: &ParsedTable, index: usize) -> Option<usize> {
    let column = &table.columns[index];
    let is_code = |value: f64| value.fract() == 0.0 && (-1.0..100.0).contains(&value);
    if !table.column_values(column).all(is_code) {
        return None;
    }
    let code_count = count_distinct_numbers(table, column, 101);
    (2..=table.row_count / 5).contains(&code_count).then_some(code_count)
}
