//! Tests of the reader on files as users save them, with their shared helpers.

mod dialects;
mod edges;
mod formats;
mod joins;
mod kinds;
mod matrices;
mod mutations;
mod tables;

use super::preview::preview_file;
use super::*;
use crate::data::*;
use crate::{Error, Input};

fn load_fixture(name: &str) -> Vec<u8> {
    std::fs::read(format!("{}/tests/fixtures/inputs/{name}", env!("CARGO_MANIFEST_DIR"))).unwrap()
}

fn try_read(file: impl AsRef<[u8]>, options: &ReadOptions) -> Result<Dataset> {
    read(file.as_ref(), options, Progress::NONE)
}

#[track_caller]
fn read_default(file: impl AsRef<[u8]>) -> Dataset {
    try_read(file, &ReadOptions::default()).unwrap()
}

#[track_caller]
fn read_error_message(file: impl AsRef<[u8]>) -> String {
    try_read(file, &ReadOptions::default()).unwrap_err().to_string()
}

fn options_with_roles(roles: &[(&str, Role)]) -> ReadOptions {
    let roles = roles.iter().map(|&(column, role)| ColumnRole::new(column, role)).collect();
    ReadOptions { roles, ..ReadOptions::default() }
}

#[track_caller]
fn read_values(file: impl AsRef<[u8]>) -> Vec<f64> {
    read_default(file).points().unwrap().values().to_vec()
}

/// Formats the edges as `a-b:weight`.
fn format_edges(dataset: &Dataset) -> String {
    let (Input::Graph(graph), Some(ids)) = (&dataset.input, &dataset.ids) else { panic!("no graph") };
    let edges =
        graph.edges().iter().map(|edge| format!("{}-{}:{}", ids[edge.a as usize], ids[edge.b as usize], edge.weight));
    edges.collect::<Vec<_>>().join(" ")
}

/// Formats each vertex's label, with `?` for a missing one.
fn format_labels(dataset: &Dataset) -> String {
    let labels = dataset.labels.as_ref().expect("no labels");
    Vec::from_iter((0..labels.of.len()).map(|vertex| labels.name(vertex).unwrap_or("?"))).join(" ")
}

#[track_caller]
fn assert_has_note(dataset: &Dataset, expected: &str) {
    assert!(dataset.notes.join(" ").contains(expected), "{expected}: {:?}", dataset.notes);
}

fn edge_list_options() -> ReadOptions {
    ReadOptions { format: Format::Edges, ..ReadOptions::default() }
}

fn compress_gzip(bytes: &[u8]) -> Vec<u8> {
    let mut encoder = flate2::write::GzEncoder::new(Vec::new(), flate2::Compression::fast());
    std::io::Write::write_all(&mut encoder, bytes).unwrap();
    encoder.finish().unwrap()
}
