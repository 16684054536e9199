//! The sources of data: generators, built-in data sets, the user's files and drawn graphs.

mod built_in;
mod bytes;
mod csv_style;
mod dataset;
mod drawn;
mod encode;
mod generate;
mod generated;
mod impute;
mod labels;
pub mod limits;
mod read;
mod source;
#[cfg(any(test, feature = "web"))]
mod starting_graphs;
mod table;
#[cfg(any(test, feature = "web"))]
mod table_cells;
mod text_column;
mod values;

#[cfg(target_arch = "wasm32")]
pub(crate) use built_in::DIGITS;
pub use built_in::{BuiltIn, built_in};
pub use bytes::Bytes;
pub(crate) use csv_style::CsvStyle;
pub use dataset::Dataset;
pub use drawn::{DrawnGraph, DrawnVertex};
pub use encode::{Feature, encode, encode_like};
pub use generate::generate;
pub use generated::{Generated, Shape};
pub use labels::Labels;
#[cfg(target_arch = "wasm32")]
pub(crate) use read::convert;
#[cfg(feature = "web")]
pub(crate) use read::convert::needs_converters;
#[cfg(any(feature = "cli", feature = "web"))]
pub(crate) use read::is_number;
pub use read::options::*;
#[cfg(feature = "web")]
pub(crate) use read::preview;
pub use read::read;
pub(crate) use read::{FileHeader, decompress_gzip, is_npy, is_zip};
pub use source::{DataFile, Source};
#[cfg(any(test, feature = "web"))]
pub(crate) use starting_graphs::StartingGraph;
pub(crate) use table::{Column, Table};
#[cfg(any(test, feature = "web"))]
pub(crate) use table_cells::Cell;
pub(crate) use values::{CellValue, ValueKind};
