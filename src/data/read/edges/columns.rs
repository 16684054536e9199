//! Detection of edge lists, and of the columns that hold their endpoints and weights.

use std::ops::Range;

use super::list::EdgeList;
use crate::data::read::{Grid, cell, explicit_roles, name_hints};
use crate::data::text_column::{Interner, TextColumn};
use crate::data::{ReadOptions, Role};
use crate::{Error, Progress, Result};

/// The ranges of years, of dates such as 20240131, and of Unix times since 1990 in seconds and in milliseconds.
const TIME_RANGES: [Range<f64>; 4] = [1900.0..2100.0, 19e6..21e6, 6.3e8..4e9, 6.3e11..4e12];

/// Whether the sample of `column` has numbers, and at least as many as text cells.
fn has_numbers(grid: &Grid, column: usize) -> bool {
    let count_cells = |predicate: fn(&[u8]) -> bool| grid.sample_cells(column).filter(|text| predicate(text)).count();
    let number_count = count_cells(cell::is_number);
    number_count > 0 && number_count >= count_cells(cell::is_text)
}

/// Whether the header marks the rows as edges. A table of measurements may also have a `source` and a `target`.
pub fn has_edge_header(grid: &Grid) -> bool {
    let names = grid.header_names().unwrap_or_default();
    let Some(endpoints) = name_hints::find_endpoint_columns(&names, false) else { return false };
    let is_mostly_fractions = |&column: &usize| {
        2 * grid.sample_cells(column).filter(|text| cell::is_fraction(text)).count() > grid.sample.len()
    };
    let is_measurement = |&column: &usize| {
        !endpoints.contains(&column)
            && !names[column].is_empty()
            && !name_hints::is_non_weight_name(&names[column])
            && has_numbers(grid, column)
    };
    let measurement_count = (0..grid.column_count).filter(is_measurement).count();
    !endpoints.iter().all(is_mostly_fractions) && (measurement_count <= 1 || endpoints == [0, 1])
}

/// Whether two text columns have values in common, but rarely within one row, as the endpoints of edges do.
pub fn columns_share_vertices(grid: &Grid, [source, target]: [usize; 2]) -> bool {
    let self_loop_count = grid.sample.iter().filter(|row| row[source] == row[target]).count();
    let is_in_both = |id: &[u8]| cell::is_text(id) && grid.sample_cells(target).any(|other| other == id);
    grid.sample_cells(source).any(is_in_both) && 20 * self_loop_count <= grid.sample.len() && !has_numbers(grid, source)
}

/// Whether the rows have the form `ash binds birch`, as in Cytoscape's SIF.
pub fn has_relation_column(grid: &Grid) -> bool {
    let is_relation = |text: &[u8]| {
        cell::is_text(text) && grid.sample_cells(0).chain(grid.sample_cells(2)).all(|endpoint| endpoint != text)
    };
    grid.column_count == 3
        && grid.sample_cells(1).all(is_relation)
        && TextColumn::from_iter(grid.sample_cells(1)).count_distinct(10) <= (grid.sample.len() / 3).min(10)
        && columns_share_vertices(grid, [0, 2])
}

/// Whether the first row, which was parsed as an edge, is a header: its cells occur in no other row, while over 99% of
/// the other edges are adjacent to another.
pub fn has_undetected_header(grid: &Grid) -> bool {
    if grid.header.is_some() || grid.column_count != 2 || grid.line_count <= 3 {
        return false;
    }
    let Some(first_row) = grid.sample.first() else { return false };
    let has_digits = |row: &csv::ByteRecord| row.as_slice().iter().any(u8::is_ascii_digit);
    if !first_row.iter().all(cell::is_text) || (has_digits(first_row) && grid.sample.iter().all(has_digits)) {
        return false;
    }
    let mut vertices = Interner::default();
    let mut edges = Vec::new();
    let result = grid.for_each_row_in(grid.body.clone(), Progress::NONE, &mut |row, _| {
        let [a, b] = [0, 1].map(|column| vertices.intern(cell::trim_padding(&row[column])) as usize);
        edges.push([a, b]);
        // The cells of the first row are vertices 0 and 1. If either recurs, the error ends the pass early.
        if edges.len() > 1 && a.min(b) < 2 { Err(Error::Data(String::new())) } else { Ok(()) }
    });
    let mut degrees = vec![0; vertices.names.len()];
    for &vertex in edges.as_flattened() {
        degrees[vertex] += 1;
    }
    let isolated_count = edges.iter().skip(1).filter(|&&[a, b]| degrees[a] + degrees[b] == 2).count();
    result.is_ok() && 100 * isolated_count < edges.len()
}

/// Returns each column's role: the explicit one of `options`, or else an inferred one.
pub fn assign_roles(list: &EdgeList, options: &ReadOptions) -> Result<Vec<Role>> {
    let grid = &list.grid;
    let names = grid.column_names();
    let choices = explicit_roles::resolve_roles(&names, &options.roles, true)?;
    let mut roles: Vec<Option<Role>> = choices.iter().map(|choice| choice.map(|choice| choice.role)).collect();

    let is_pandas_index = |column: usize| grid.header.as_ref().is_some_and(|header| cell::is_blank(&header[column]));
    // Unless a column has `role`, assigns it to the one that `select_column` selects from the unassigned columns.
    let mut assign_role = |role, select_column: &dyn Fn(&[usize]) -> Option<usize>| {
        let is_unassigned = |&column: &usize| roles[column].is_none() && !is_pandas_index(column);
        let unassigned: Vec<usize> = (0..grid.column_count).filter(is_unassigned).collect();
        if !roles.contains(&Some(role))
            && let Some(column) = select_column(&unassigned)
        {
            roles[column] = Some(role);
        }
    };
    let endpoints =
        name_hints::find_endpoint_columns(&names, true).or_else(|| has_relation_column(grid).then_some([0, 2]));
    for (index, role) in [Role::Source, Role::Target].into_iter().enumerate() {
        let detected = endpoints.map(|endpoints| endpoints[index]);
        assign_role(role, &|unassigned| {
            detected.filter(|column| unassigned.contains(column)).or(unassigned.first().copied())
        });
    }
    assign_role(Role::Weight, &|unassigned| find_weight_column(list, &names, unassigned));

    let resolve_role = |role: Option<Role>| match role {
        Some(Role::Weight) if options.unweighted => Role::Ignored,
        role => role.unwrap_or(Role::Ignored),
    };
    Ok(roles.into_iter().map(resolve_role).collect())
}

/// Selects from `candidates` the column called `weight`, else one with a similar name, else the first if it qualifies.
fn find_weight_column(list: &EdgeList, names: &[String], candidates: &[usize]) -> Option<usize> {
    let grid = &list.grid;
    let may_have_values =
        |column: usize| grid.sample.len() + 1 < grid.line_count || !grid.sample_cells(column).all(cell::is_blank);
    let find_by_name = |predicate: &dyn Fn(&str) -> bool| {
        candidates.iter().copied().find(|&column| predicate(&names[column]) && may_have_values(column))
    };
    // A graph format names its weights, so its other numeric attributes are not weights.
    let first_candidate = candidates.first().copied().filter(|_| list.vertices.is_none());
    find_by_name(&|name| name_hints::normalise_name(name) == "weight")
        .or_else(|| find_by_name(&name_hints::is_weight_name))
        .or_else(|| first_candidate.filter(|&column| may_be_weights(grid, column, &names[column])))
}

/// Whether the numbers of `column` may increase with an edge's strength, which times and distances do not.
fn may_be_weights(grid: &Grid, column: usize, name: &str) -> bool {
    let is_within = |range: &Range<f64>| {
        grid.sample_cells(column).all(|text| cell::parse_number(text, b'.').is_some_and(|value| range.contains(&value)))
    };
    let is_time = TIME_RANGES.iter().any(is_within);
    let is_dictionary = grid.sample.first().is_some_and(|row| row[column].starts_with(b"{"));
    is_dictionary || (has_numbers(grid, column) && !name_hints::is_non_weight_name(name) && !is_time)
}
