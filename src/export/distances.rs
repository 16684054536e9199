//! Distances as CSV.

use std::collections::HashSet;
use std::io::{self, Write};

use super::csv_writer::CsvWriter;
use crate::data::Dataset;

/// Returns the ids if they identify every vertex uniquely. Distances name the vertices by these, and otherwise by their rows.
pub fn get_unique_ids(dataset: &Dataset) -> Option<&[String]> {
    let ids = dataset.ids.as_deref()?;
    let mut seen = HashSet::with_capacity(ids.len());
    (dataset.uses_vertex_ids() || ids.iter().all(|id| !id.is_empty() && seen.insert(id))).then_some(ids)
}

/// Returns a function that writes a vertex's name: its id if all ids differ, and otherwise its row.
fn create_name_writer(dataset: &Dataset) -> impl Fn(&mut CsvWriter, u32) {
    let ids = get_unique_ids(dataset);
    move |writer, vertex| match ids {
        Some(ids) => writer.write_text(&ids[vertex as usize]),
        None => writer.write_vertex(dataset, vertex),
    }
}

/// Writes `source,target,distance`, a pair to a row.
pub fn write_distance_pairs(dataset: &Dataset, pairs: &[(u32, u32, f64)], out: &mut dyn Write) -> io::Result<()> {
    let write_name = create_name_writer(dataset);
    let mut writer = CsvWriter::for_ids(dataset, out)?;
    writer.write_row(["source", "target", "distance"])?;
    for &(source, target, distance) in pairs {
        write_name(&mut writer, source);
        write_name(&mut writer, target);
        writer.write_number(distance);
        writer.end_row()?;
    }
    Ok(())
}

/// Writes a row of `values` for each vertex, after its id. Without `columns`, the columns are the vertices too.
pub fn write_vertex_table(
    dataset: &Dataset,
    columns: Option<&[String]>,
    values: &[f64],
    out: &mut dyn Write,
) -> io::Result<()> {
    let write_name = create_name_writer(dataset);
    let mut writer = CsvWriter::for_ids(dataset, out)?;
    let vertex_count = dataset.input.vertex_count();
    writer.write_text("id");
    if let Some(names) = columns {
        for column in names {
            writer.write_text(column);
        }
    } else {
        for vertex in 0..vertex_count as u32 {
            write_name(&mut writer, vertex);
        }
    }
    writer.end_row()?;
    for (vertex, row) in (0..).zip(values.chunks(columns.map_or(vertex_count, <[_]>::len).max(1))) {
        write_name(&mut writer, vertex);
        for &value in row {
            writer.write_number(value);
        }
        writer.end_row()?;
    }
    Ok(())
}
