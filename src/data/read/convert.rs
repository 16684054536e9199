//! Access to the `converters` crate. Native code links it. In WebAssembly it is a second module, which the caller
//! supplies before reading a file for which `needs_converters` is true.

#[cfg(not(target_arch = "wasm32"))]
pub(super) use converters::{convert_sheet, decode_text};
#[cfg(target_arch = "wasm32")]
pub(crate) use imported::*;

#[cfg(feature = "web")]
use super::signatures::{is_gzip, is_npy, is_zip};

/// Whether reading the file in `bytes` may call the converters. It is true of every gzip file, since telling would take
/// decompressing it.
#[cfg(feature = "web")]
pub(crate) fn needs_converters(bytes: &[u8]) -> bool {
    is_zip(bytes) || is_gzip(bytes) || (!is_npy(bytes) && str::from_utf8(bytes).is_err())
}

#[cfg(target_arch = "wasm32")]
mod imported {
    use std::cell::OnceCell;

    use converters::{ConvertedSheet, WorkbookError};
    use wasm_bindgen::prelude::*;

    #[wasm_bindgen]
    extern "C" {
        /// The exports of `converters/src/bindings.rs`.
        pub type Converters;

        #[wasm_bindgen(method, js_name = decode)]
        fn decode_text(this: &Converters, bytes: &[u8]) -> Vec<u8>;

        #[wasm_bindgen(method, catch, js_name = sheetAsCsv)]
        fn convert_sheet(
            this: &Converters,
            bytes: &[u8],
            requested_sheet: Option<&str>,
            max_bytes: u32,
            max_cells: u32,
        ) -> Result<JsValue, JsValue>;
    }

    thread_local! {
        static CONVERTERS: OnceCell<Converters> = const { OnceCell::new() };
    }

    /// Stores the initialised module. Later calls have no effect.
    pub fn supply_converters(module: Converters) {
        CONVERTERS.with(|cell| _ = cell.set(module));
    }

    /// Calls `function` with the supplied module.
    ///
    /// # Panics
    /// If [`supply_converters`] has not been called. JavaScript receives the message as an exception.
    fn with_converters<T>(function: impl FnOnce(&Converters) -> T) -> T {
        CONVERTERS.with(|cell| {
            function(cell.get().expect_throw("supplyConverters must be called first if needsConverters(bytes) is true"))
        })
    }

    /// Converts text in UTF-16 or a legacy encoding to UTF-8.
    pub fn decode_text(bytes: &[u8]) -> Vec<u8> {
        with_converters(|module| module.decode_text(bytes))
    }

    /// Converts one sheet of an `.xlsx` workbook to CSV.
    pub fn convert_sheet(
        bytes: &[u8],
        requested_sheet: Option<&str>,
        max_bytes: u32,
        max_cells: u32,
    ) -> Result<ConvertedSheet, WorkbookError> {
        let result = with_converters(|module| module.convert_sheet(bytes, requested_sheet, max_bytes, max_cells));
        // An exception is a trap in the other module, such as a panic of calamine on malformed XML.
        let value = result.or(Err(WorkbookError::Damaged))?;
        serde_wasm_bindgen::from_value(value).expect_throw("both modules are built from the same types")
    }
}
