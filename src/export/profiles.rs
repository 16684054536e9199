//! `cluster_profiles.csv`: what sets each cluster apart.

use std::io::{self, Write};

use super::csv_writer::CsvWriter;
use crate::Outcome;
use crate::data::Dataset;
use crate::report::{self, Annotations, Profile};

const HEADER: [&str; 11] = [
    "cluster",
    "cluster_name",
    "rows",
    "typical",
    "column",
    "answer",
    "cells",
    "value",
    "cells_elsewhere",
    "value_elsewhere",
    "shift",
];

/// Writes a row for each cluster and each numeric column or level of a category.
pub fn write_cluster_profiles(
    dataset: &Dataset,
    outcome: &Outcome,
    annotations: &Annotations,
    out: &mut dyn Write,
) -> io::Result<()> {
    let profiles = report::profiles(dataset, outcome).map_err(io::Error::other)?;
    let title = |cluster: usize| [cluster.to_string(), annotations.cluster_name(cluster).unwrap_or_default().into()];
    write_group_profiles(dataset, &Vec::from_iter((0..).map(title).zip(profiles)), out)
}

/// Writes the profiles of arbitrary groups, each with its cells for `cluster` and `cluster_name`.
pub fn write_group_profiles(
    dataset: &Dataset,
    groups: &[([String; 2], Profile)],
    out: &mut dyn Write,
) -> io::Result<()> {
    let is_ascii = groups.iter().all(|([_, name], _)| name.is_ascii());
    let mut writer = CsvWriter::for_table(&dataset.to_table(), is_ascii, out)?;
    writer.write_row(HEADER)?;
    for (title, Profile { size, contrasts, typical }) in groups {
        let name = |&vertex: &u32| dataset.format_vertex_id(vertex as usize);
        let group = [size.to_string(), typical.iter().map(name).collect::<Vec<_>>().join(" | ")];
        if contrasts.is_empty() {
            writer.write_row(title.iter().chain(&group).map(String::as_str).chain([""; 7]))?;
        }
        for contrast in contrasts {
            for cell in title.iter().chain(&group) {
                writer.write_text(cell);
            }
            writer.write_text(&contrast.column);
            writer.write_text(contrast.answer.as_deref().unwrap_or_default());
            for statistic in [&contrast.inside, &contrast.outside] {
                writer.write_number(statistic.cells as f64);
                writer.write_optional_number(statistic.value);
            }
            writer.write_optional_number(contrast.inside.value.and(contrast.outside.value).map(|_| contrast.shift));
            writer.end_row()?;
        }
    }
    Ok(())
}
