//! `nodes.csv`: the user's rows, with the result appended.

use std::io::{self, Write};

use super::csv_writer::CsvWriter;
use crate::cluster::Clustering;
use crate::data::{Dataset, Role, Table};
use crate::report::{Annotations, Prediction};

/// A cell of a result column.
pub(super) enum ResultCell<'a> {
    Number(f64),
    Text(&'a str),
}

/// A result column's name, and a function from a vertex to its cell.
pub(super) type ResultColumn<'a> = (&'static str, Box<dyn Fn(usize) -> ResultCell<'a> + 'a>);

/// Writes each row with its cluster, outlier flag and score, position in `layout`, which may be empty, and firmness.
///
/// A row that is no vertex has those cells empty. A graph's rows are its ids and attributes, and only get a cluster
/// and a firmness. An array's features are left out, and its rows are numbered from 0. `cluster_name` follows if a
/// cluster has one, and then `given`, `predicted` and `confidence` if labels were spread.
pub fn write_nodes(
    dataset: &Dataset,
    clustering: &Clustering,
    annotations: &Annotations,
    layout: &[[f64; 2]],
    out: &mut dyn Write,
) -> io::Result<()> {
    let table = dataset.to_table();
    let labels = annotations.prediction.iter().flat_map(|prediction| &prediction.given.names);
    let is_ascii = annotations.cluster_names.iter().flatten().chain(labels).all(|name| name.is_ascii());
    let mut writer = CsvWriter::for_table(&table, is_ascii, out)?;
    let columns = table.list_text_columns();

    let mut result_columns: Vec<ResultColumn> =
        vec![("cluster", Box::new(|vertex| ResultCell::Number(clustering.of[vertex].into())))];
    if dataset.points().is_some() {
        result_columns.push(("outlier", Box::new(|vertex| ResultCell::Number(clustering.is_outlier[vertex].into()))));
        result_columns.push(("outlier_score", Box::new(|vertex| to_rounded_cell(clustering.outlier_scores[vertex]))));
        for (axis, name) in ["layout_x", "layout_y"].into_iter().enumerate().filter(|_| !layout.is_empty()) {
            result_columns.push((name, Box::new(move |vertex| ResultCell::Number(layout[vertex][axis]))));
        }
    }
    result_columns.extend(build_common_columns(clustering, annotations));
    write_header(&mut writer, &table, &columns, &Vec::from_iter(result_columns.iter().map(|(name, _)| *name)))?;

    let mut write_row = |row: usize, cells: &csv::ByteRecord| {
        if table.is_array() {
            writer.write_number(row as f64);
        }
        for (&column, cell) in columns.iter().zip(cells) {
            // The other files have the id without its padding.
            writer.write_text(if table.columns()[column].role == Role::Id { cell.trim_ascii() } else { cell });
        }
        let Some(vertex) = table.vertex_of(row) else { return writer.write_row(result_columns.iter().map(|_| "")) };
        for (_, get_cell) in &result_columns {
            match get_cell(vertex) {
                ResultCell::Number(value) => writer.write_number(value),
                ResultCell::Text(text) => writer.write_text(text),
            }
        }
        writer.end_row()
    };
    let mut result = Ok(());
    table.for_each_raw_row(0..table.row_count(), &columns, &mut |row, cells| {
        if result.is_ok() {
            result = write_row(row, cells);
        }
    });
    result
}

/// Returns the result columns that GraphML has too.
pub(super) fn build_common_columns<'a>(
    clustering: &'a Clustering,
    annotations: &'a Annotations,
) -> Vec<ResultColumn<'a>> {
    let to_text_cell = |text: Option<&'a str>| ResultCell::Text(text.unwrap_or_default());
    let mut columns: Vec<ResultColumn> =
        vec![("firmness", Box::new(|vertex| to_rounded_cell(clustering.firmness[vertex])))];
    if annotations.cluster_names.iter().any(Option::is_some) {
        columns.push((
            "cluster_name",
            Box::new(move |vertex| to_text_cell(annotations.cluster_name(clustering.of[vertex] as usize))),
        ));
    }
    if let Some(Prediction { given, predicted, confidence }) = &annotations.prediction {
        columns.push(("given", Box::new(move |vertex| to_text_cell(given.name(vertex)))));
        columns.push(("predicted", Box::new(move |vertex| to_text_cell(predicted.name(vertex)))));
        columns.push(("confidence", Box::new(|vertex| to_rounded_cell(confidence[vertex]))));
    }
    columns
}

fn to_rounded_cell<'a>(value: f64) -> ResultCell<'a> {
    ResultCell::Number((value * 1e4).round() / 1e4)
}

/// Writes the input's column names and then `result_columns`. An input name that collides gets the suffix `_input`.
fn write_header(writer: &mut CsvWriter, table: &Table, columns: &[usize], result_columns: &[&str]) -> io::Result<()> {
    let row_column = table.is_array().then_some("row");
    let mut names: Vec<Vec<u8>> = columns.iter().map(|&column| table.raw_heading(column).into()).collect();
    for index in 0..names.len() {
        let mut name = names[index].trim_ascii().to_vec();
        if result_columns.iter().chain(&row_column).any(|reserved| name.eq_ignore_ascii_case(reserved.as_bytes())) {
            name.extend(b"_input");
            while names.contains(&name) {
                name.push(b'_');
            }
            names[index] = name;
        }
    }
    if let Some(name) = row_column {
        writer.write_text(name);
    }
    for name in &names {
        writer.write_text(name);
    }
    writer.write_row(result_columns)
}
