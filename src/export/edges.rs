//! `edges.csv`: every pair that is an edge before or after.

use std::io::{self, Write};

use super::csv_writer::CsvWriter;
use crate::Outcome;
use crate::data::Dataset;
use crate::densify::Kind;

/// Writes `source,target,weight,original_weight,kind`. A graph's vertices keep their ids. Points are identified by their rows in
/// `nodes.csv`, counted from 0, and if they have ids, `source_id,target_id` follow.
pub fn write_edges(dataset: &Dataset, outcome: &Outcome, out: &mut dyn Write) -> io::Result<()> {
    let mut writer = CsvWriter::for_ids(dataset, out)?;
    let point_ids = dataset.ids.as_ref().filter(|_| !dataset.uses_vertex_ids());
    let names = ["source", "target", "weight", "original_weight", "kind", "source_id", "target_id"];
    writer.write_row(&names[..if point_ids.is_some() { 7 } else { 5 }])?;
    for change in outcome.changes() {
        writer.write_vertex(dataset, change.a);
        writer.write_vertex(dataset, change.b);
        writer.write_number(change.weight);
        writer.write_number(change.original_weight);
        writer.write_text(get_kind_name(change.kind));
        writer.write_row(point_ids.into_iter().flat_map(|ids| [&ids[change.a as usize], &ids[change.b as usize]]))?;
    }
    Ok(())
}

impl CsvWriter<'_> {
    /// Writes a graph's vertex as its id, or a point as its row index.
    pub fn write_vertex(&mut self, dataset: &Dataset, vertex: u32) {
        match dataset.ids.as_ref().filter(|_| dataset.uses_vertex_ids()) {
            Some(ids) => self.write_text(&ids[vertex as usize]),
            None => self.write_number(dataset.row_of(vertex as usize) as f64),
        }
    }
}

pub(super) fn get_kind_name(kind: Kind) -> &'static str {
    match kind {
        Kind::Seed => "seed",
        Kind::Inferred => "inferred",
        Kind::Kept => "kept",
        Kind::Dropped => "dropped",
    }
}
