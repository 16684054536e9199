//! Reads data files and writes result files for the page.

use std::io::{self, BufWriter, Write};

use js_sys::Uint8Array;
use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::errors::{ParseJs, ToJs, convert_write_error};
use super::session::Session;
use crate::data::preview::{Preview, preview_file};
#[cfg(target_arch = "wasm32")]
use crate::data::{DIGITS, convert};
use crate::data::{DataFile, limits};
use crate::{Result, export};

/// Supplies the content of `digits.csv.gz`. Call it before the built-in digits are loaded.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen(js_name = supplyDigits)]
pub fn supply_digits(bytes: Vec<u8>) {
    DIGITS.get_or_init(|| bytes);
}

/// Supplies the initialised module `converters.js`, which reads workbooks and text in encodings other than UTF-8.
#[cfg(target_arch = "wasm32")]
#[wasm_bindgen(js_name = supplyConverters)]
pub fn supply_converters(#[wasm_bindgen(unchecked_param_type = "object")] module: convert::Converters) {
    convert::supply_converters(module);
}

/// Whether `supplyConverters` must be called before the file in `bytes` is read.
#[wasm_bindgen(js_name = needsConverters)]
pub fn needs_converters(bytes: &[u8]) -> bool {
    crate::data::needs_converters(bytes)
}

/// Throws if a file of `byte_count` bytes is too large, so that it is rejected before any of it is read.
#[wasm_bindgen(js_name = checkFileSize)]
pub fn check_file_size(byte_count: f64) -> Result<()> {
    limits::check_byte_count(byte_count as u64)
}

/// The files that a result can be exported as.
#[derive(Deserialize, Tsify)]
pub enum ResultFile {
    #[serde(rename = "nodes.csv")]
    Nodes,
    #[serde(rename = "edges.csv")]
    Edges,
    #[serde(rename = "graph.graphml")]
    Graph,
    #[serde(rename = "cluster_profiles.csv")]
    Profiles,
}

#[wasm_bindgen]
impl Session {
    /// Describes how `file` would be read. It need not be the open file.
    #[wasm_bindgen(js_name = previewFile)]
    pub fn preview_file(&self, file: Ts<DataFile>) -> Result<Ts<Preview>> {
        let file = file.parse_js()?;
        preview_file(file.bytes, &file.options).to_js()
    }

    /// Writes `file`, and returns its content in chunks.
    #[wasm_bindgen(js_name = exportResultFile)]
    pub fn export_result_file(&self, file: Ts<ResultFile>) -> Result<Vec<Uint8Array>> {
        let dataset = self.get_dataset()?;
        let outcome = self.get_outcome()?;
        let annotations = &self.cache.annotations;
        let mut writer = BufWriter::with_capacity(1 << 20, ChunkWriter(Vec::new()));
        let written = match file.parse_js()? {
            ResultFile::Nodes => {
                export::write_nodes(dataset, &outcome.clustering, annotations, self.get_layout()?, &mut writer)
            }
            ResultFile::Edges => export::write_edges(dataset, outcome, &mut writer),
            ResultFile::Graph => export::write_graphml(dataset, outcome, annotations, self.get_layout()?, &mut writer),
            ResultFile::Profiles => export::write_cluster_profiles(dataset, outcome, annotations, &mut writer),
        };
        written.map_err(convert_write_error)?;
        let ChunkWriter(chunks) = writer.into_inner().map_err(|error| convert_write_error(error.into_error()))?;
        Ok(chunks)
    }
}

/// Copies each write to a JavaScript array, because WebAssembly's memory never shrinks.
struct ChunkWriter(Vec<Uint8Array>);

impl Write for ChunkWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        self.0.push(bytes.into());
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
