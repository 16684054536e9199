//! The exports of the WebAssembly module. `src/data/read/convert.rs` imports them into the main module.

use wasm_bindgen::prelude::*;

/// Converts text in UTF-16 or a legacy encoding to UTF-8.
#[wasm_bindgen(js_name = decode)]
pub fn decode_text(bytes: &[u8]) -> Vec<u8> {
    crate::decode_text(bytes)
}

/// Converts one sheet of a workbook, and returns a serialised `Result<ConvertedSheet, WorkbookError>`.
#[wasm_bindgen(js_name = sheetAsCsv)]
pub fn convert_sheet(bytes: &[u8], requested_sheet: Option<String>, max_bytes: u32, max_cells: u32) -> JsValue {
    let result = crate::convert_sheet(bytes, requested_sheet.as_deref(), max_bytes, max_cells);
    serde_wasm_bindgen::to_value(&result).expect_throw("strings, bytes and 32-bit integers always serialise")
}
