//! The reader of data files.
//!
//! 1. `unpack` decompresses the file and decodes its text.
//! 2. `formats` passes a self-describing file to that format's parser, and any other to `text`, which detects the
//!    separator, the header and the rows. The result is a [`Grid`] of text cells or a [`BinaryArray`].
//! 3. `points`, `edges` or `matrix` assigns the columns their roles and builds the data set.
//! 4. `attributes` adds the vertex attributes, and the columns that `join` takes from a label file.

mod array;
mod attributes;
pub(super) mod cell;
mod content;
pub(crate) mod convert;
mod edges;
mod explicit_roles;
mod factor;
mod file_header;
mod formats;
mod join;
mod matrix;
mod messages;
mod name_hints;
mod number_format;
pub(super) mod options;
mod points;
#[cfg(any(feature = "web", test))]
pub(crate) mod preview;
mod preview_model;
mod signatures;
#[cfg(test)]
mod tests;
mod text;
mod unpack;

use std::sync::Arc;

use xxhash_rust::xxh3::xxh3_64;

pub(super) use array::BinaryArray;
#[cfg(any(feature = "cli", feature = "web"))]
pub(crate) use cell::is_number;
pub(super) use explicit_roles::make_unique_names;
pub(crate) use file_header::FileHeader;
pub(super) use number_format::NumberFormat;
use preview_model::{Preview, PreviewColumn};
pub(crate) use signatures::{is_npy, is_zip};
pub(super) use text::Grid;
pub(crate) use unpack::decompress_gzip;

use self::content::Content;
use self::join::JoinTable;
use self::points::ParsedTable;
use super::table::TableBody;
use super::{Bytes, Dataset, ReadOptions, Table};
use crate::{Input, Progress, Result, Stage};

/// Reads a table, a graph or a matrix, in any format that `docs/files.md` lists.
///
/// ```
/// use dirichlet_densifier::Progress;
/// use dirichlet_densifier::data::{self, ReadOptions};
/// let file = "id;height;girth;species\n1;2,8;3,9;oak\n2;6,1;1,5;elm\n";
/// let trees = data::read(file, &ReadOptions::default(), Progress::NONE)?;
/// assert_eq!(trees.features, ["height", "girth"]);
/// assert_eq!(trees.points().unwrap().row(1), [6.1, 1.5]);
/// # Ok::<(), dirichlet_densifier::Error>(())
/// ```
pub fn read(bytes: impl Into<Bytes>, options: &ReadOptions, progress: Progress) -> Result<Dataset> {
    read_with_preview(&bytes.into(), options, progress, &mut Preview::default())
}

/// Reads a file, and records each detected setting in `preview` at once, so that it is available after an error.
fn read_with_preview(
    bytes: &Bytes,
    options: &ReadOptions,
    progress: Progress,
    preview: &mut Preview,
) -> Result<Dataset> {
    progress.report(Stage::Reading, 0.0);
    let (content, mut attributes) = formats::parse_file(bytes, options, progress, preview)?;
    // Decompression accounts for the first half of the progress.
    let initial_fraction = if signatures::is_gzip(bytes) { 0.5 } else { 0.0 };
    let report_progress =
        |stage, fraction| progress.report(stage, initial_fraction + (1.0 - initial_fraction) * fraction);

    let own_names = content.column_names();
    content.record_columns(&own_names, preview);
    let join = options.labels.as_ref().map(JoinTable::open).transpose()?;
    let mut added_names = attributes.names.clone();
    added_names.extend(join.iter().flat_map(JoinTable::column_names));
    let (own_roles, added_roles) = explicit_roles::partition_roles(&options.roles, &own_names, &added_names)?;
    let own_options = ReadOptions { roles: own_roles, ..options.clone() };
    let (mut dataset, mut table) = build_dataset(content, &own_options, Progress(&report_progress), preview)?;

    attributes.add_to_dataset(&mut dataset, &mut table, options, &added_roles, preview)?;
    if let Some(join) = join {
        attributes = join.align_rows(&table, &added_roles, &mut dataset.notes)?;
        attributes.add_to_dataset(&mut dataset, &mut table, options, &added_roles, preview)?;
    }
    if let (Input::Graph(graph), Some(ids)) = (&mut dataset.input, &dataset.ids) {
        Arc::make_mut(graph).tie_keys = ids.iter().map(|id| compute_tie_key(id)).collect();
    }
    if options.already_scaled
        && let Input::Points(points) = dataset.input
    {
        dataset.input = Arc::unwrap_or_clone(points).already_scaled().into();
    }
    Ok(Dataset { file_table: Some(Arc::new(table)), ..dataset })
}

/// Returns the value of an integer `id`, so that a file agrees with the same graph given as arrays, or else a hash.
fn compute_tie_key(id: &str) -> f64 {
    id.parse().unwrap_or_else(|_| xxh3_64(id.as_bytes())) as f64
}

fn build_dataset(
    content: Content,
    options: &ReadOptions,
    progress: Progress,
    preview: &mut Preview,
) -> Result<(Dataset, Table)> {
    let (mut table, body) = match content {
        Content::Edges(list) => return edges::read_graph(list, options, progress, preview),
        Content::Array(array) => (ParsedTable::from_array(&array, options)?, TableBody::Array(array)),
        Content::Table(grid) => {
            let (table, row_offsets) = ParsedTable::from_grid(&grid, options, progress).inspect_err(|_| {
                points::preview_sample_roles(&grid, options, preview);
            })?;
            (table, TableBody::Text(Box::new(grid), row_offsets))
        }
    };
    match matrix::SquareTable::extract_from(&mut table, options, preview)? {
        Some(square) => square.into_dataset(options),
        None => points::read_points(table, body, options, preview),
    }
}
