//! Converts legacy text encodings and Excel workbooks to UTF-8.
//!
//! The native library links this crate. For the page it is a WebAssembly module of its own, loaded on first use,
//! because its dependencies take a quarter of a megabyte that most files do not need.

#[cfg(all(feature = "conversion", target_arch = "wasm32"))]
mod bindings;
#[cfg(feature = "conversion")]
mod encoding;
mod types;
#[cfg(feature = "conversion")]
mod workbook;

#[cfg(feature = "conversion")]
pub use encoding::decode_text;
pub use types::{ConvertedSheet, WorkbookError};
#[cfg(feature = "conversion")]
pub use workbook::convert_sheet;
