//! The reader of edge lists.

mod columns;
mod list;
mod merge;

pub use columns::{columns_share_vertices, has_edge_header, has_relation_column, has_undetected_header};
pub use list::EdgeList;
pub use merge::EdgeMerger;

use super::messages::{format_list, format_quantity, quote_text};
use super::number_format::{FormatEvidence, NumberFormats};
use super::text::describe_skipped_comments;
use super::{Grid, NumberFormat, Preview, cell};
use crate::data::text_column::{Interner, TextColumn};
use crate::data::{CsvStyle, Dataset, ReadOptions, Role, Table, limits};
use crate::{Error, Graph, Progress, Result};

/// Builds the graph in one pass over the rows. Undeclared vertices are numbered in order of first appearance.
pub fn read_graph(
    list: EdgeList,
    options: &ReadOptions,
    progress: Progress,
    preview: &mut Preview,
) -> Result<(Dataset, Table)> {
    let grid = &list.grid;
    let names = grid.column_names();
    let roles = columns::assign_roles(&list, options)?;
    preview.set_roles(&roles);
    let find_column = |role| roles.iter().position(|other| *other == role);
    let (Some(source_column), Some(target_column)) = (find_column(Role::Source), find_column(Role::Target)) else {
        return Err(Error::Data("An edge list needs two columns, for the source and the target of each edge.".into()));
    };
    let weight_column = find_column(Role::Weight);
    let formats = detect_weight_format(grid, weight_column, options)?;
    let cell_error = |offset, column: usize, problem: &str| {
        grid.create_row_error(offset, &format!(", column {}: {problem}", quote_text(&names[column])))
    };

    // pandas writes 1 as 1.0 in a column that had a missing value.
    let has_float_ids = |column: usize| {
        grid.sample_cells(column).all(|id| cell::trim_padding(id).ends_with(b".0") && cell::is_number(id))
    };
    let float_column = match (has_float_ids(source_column), has_float_ids(target_column), &list.vertices) {
        (true, false, None) => Some(source_column),
        (false, true, None) => Some(target_column),
        _ => None,
    };
    let mut vertices = list.vertices.as_ref().map(Interner::from_names).unwrap_or_default();
    let mut edges = EdgeMerger::with_capacity(grid.line_count);
    let comment_count = grid.for_each_row_in(grid.body.clone(), progress, &mut |row, offset| {
        let mut intern_vertex = |column: usize, bipartite_prefix: &[u8]| match cell::trim_padding(&row[column]) {
            [] => Err(cell_error(offset, column, "the endpoint is empty")),
            id if list.is_bipartite => Ok(vertices.intern(&[bipartite_prefix, id].concat())),
            [id @ .., b'.', b'0'] if float_column == Some(column) => Ok(vertices.intern(id)),
            id => Ok(vertices.intern(id)),
        };
        let source = intern_vertex(source_column, b"left ")?;
        let target = intern_vertex(target_column, b"right ")?;
        limits::check(vertices.names.len(), limits::ROWS, "vertices")?;
        let weight = match weight_column {
            // A graph format may omit the default weight.
            Some(column) if list.vertices.is_none() || !row[column].is_empty() => {
                parse_weight(&row[column], &formats.columns[0])
                    .map_err(|problem| cell_error(offset, column, &problem))?
            }
            _ => 1.0,
        };
        edges.push(source, target, weight);
        Ok(())
    })?;
    let ids = vertices.names;
    if ids.len() == 0 {
        return Err(Error::Data("The file has no rows of data.".into()));
    }
    if list.vertices.as_ref().is_some_and(|declared| declared.len() != ids.len()) {
        return Err(Error::Data(format!(
            "Columns {} and {} cannot be the endpoints: they hold ids that are not vertices of the file.",
            quote_text(&names[source_column]),
            quote_text(&names[target_column]),
        )));
    }

    let mut notes = grid.notes.clone();
    notes.extend(formats.note);
    notes.extend(describe_skipped_comments(comment_count));
    if grid.header.is_none() && edges.is_first_edge_isolated() && cell::is_text(ids.get(0)) {
        notes.push(format!("Took the row of {} as an edge; say so if it is a header.", quote_text(ids.get(0))));
    }
    let graph = edges.into_graph(ids.len(), weight_column.is_some(), options.unweighted, &mut notes)?;
    notes.insert(0, summarise_graph(&graph, ids.len(), &names, &roles));
    let style = CsvStyle { is_plain_csv: false, has_byte_order_mark: false, ..grid.output_style(formats.decimal_mark) };
    let dataset = Dataset { ids: Some(ids.to_strings()), notes, ..Dataset::new(graph) };
    Ok((dataset, Table::from_ids(ids, style)))
}

/// Returns a note such as: Read 78 edges among 34 vertices, weighted by “calls”; left out “date”.
fn summarise_graph(graph: &Graph, vertex_count: usize, names: &[String], roles: &[Role]) -> String {
    let select_names = |role| names.iter().zip(roles).filter(move |(_, other)| **other == role).map(|(name, _)| name);
    let edges = format_quantity(graph.edges().len(), "edge");
    let mut summary = format!("Read {edges} among {}", format_quantity(vertex_count, "vertex"));
    match select_names(Role::Weight).next() {
        Some(name) => summary += &format!(", weighted by {}", quote_text(name)),
        None => summary += ", unweighted",
    }
    if roles.contains(&Role::Ignored) {
        summary += &format!("; left out {}", format_list(select_names(Role::Ignored)));
    }
    summary + "."
}

/// Infers the number format of `weight_column` from the sample if that determines the decimal mark, and otherwise from
/// all rows.
fn detect_weight_format(grid: &Grid, weight_column: Option<usize>, options: &ReadOptions) -> Result<NumberFormats> {
    let Some(column) = weight_column else {
        return Ok(NumberFormats::from_evidence(&[FormatEvidence::default()], grid, options));
    };
    let mut evidence = FormatEvidence::from_cells(grid.sample_cells(column));
    let contains_byte = |byte: u8| memchr::memchr(byte, grid.text()).is_some();
    let may_have_decimal_commas = || match grid.dialect.separator {
        b',' => contains_byte(b'"'),
        b';' => true,
        _ => contains_byte(b','),
    };
    if !evidence.determines_mark() && may_have_decimal_commas() {
        let mut cells = TextColumn::default();
        grid.for_each_row_in(grid.body.clone(), Progress::NONE, &mut |row, _| {
            cells.push(&row[column]);
            Ok(())
        })?;
        evidence = FormatEvidence::from_cells(cells.iter());
    }
    Ok(NumberFormats::from_evidence(&[evidence], grid, options))
}

/// Parses a weight. The error is a clause that describes why `text` is invalid.
#[inline]
fn parse_weight(text: &[u8], format: &NumberFormat) -> std::result::Result<f64, String> {
    match format.parse_cell(text).or_else(|| parse_dictionary_weight(text)) {
        Some(weight) if weight >= 0.0 => Ok(weight),
        Some(_) => Err(format!("the weight {} is negative. Correct it, or ignore the weights", quote_text(text))),
        None if format.is_missing(text) => Err("the weight is missing. Add it, or ignore the weights".into()),
        None => Err(format!("the weight {} is not a finite number", quote_text(text))),
    }
}

/// Parses the attribute dictionary that networkx writes after an edge: `{'weight': 2}`, or `{}` for weight 1.
fn parse_dictionary_weight(text: &[u8]) -> Option<f64> {
    let entries = str::from_utf8(text).ok()?.strip_circumfix('{', '}')?;
    let Some((_, rest)) = entries.split_once("'weight':") else { return Some(1.0) };
    let value = rest.split(',').next()?.trim();
    let number = value.strip_prefix("np.float64(").map_or(value, |argument| argument.trim_end_matches(')'));
    cell::parse_number(number.as_bytes(), b'.')
}
