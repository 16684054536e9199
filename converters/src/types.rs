//! The results of a conversion. In WebAssembly they pass between the two modules as JavaScript values.

use std::fmt;

/// One sheet of a workbook, as CSV.
#[derive(Debug, Clone, PartialEq, Eq)]
#[cfg_attr(target_arch = "wasm32", derive(serde::Serialize, serde::Deserialize))]
pub struct ConvertedSheet {
    /// The names of all worksheets, in the workbook's order.
    pub sheet_names: Vec<String>,
    /// The name of the converted sheet, or `None` if the requested sheet does not exist or no sheet is visible.
    pub name: Option<String>,
    /// The cells, as comma-separated UTF-8.
    #[cfg_attr(target_arch = "wasm32", serde(with = "serde_bytes"))]
    pub csv: Vec<u8>,
}

/// Why a zip archive cannot be converted.
#[derive(Debug, Clone, Copy, PartialEq, Eq)]
#[cfg_attr(target_arch = "wasm32", derive(serde::Serialize, serde::Deserialize))]
pub enum WorkbookError {
    /// The archive or the XML in it is malformed or truncated.
    Damaged,
    /// The archive is an `.xlsb` or OpenDocument workbook.
    UnsupportedFormat,
    /// The archive is not a workbook.
    NotAWorkbook,
    /// The decompressed archive, or the text of a sheet, exceeds `max_bytes`.
    TooManyBytes {
        /// A lower bound on the size.
        byte_count: u32,
    },
    /// The sheet's row count times its column count exceeds `max_cells`.
    TooManyCells {
        /// A lower bound on the product.
        cell_count: u32,
    },
}

impl fmt::Display for WorkbookError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Damaged => f.write_str("the archive is damaged or truncated"),
            Self::UnsupportedFormat => f.write_str("the workbook is not in the .xlsx format"),
            Self::NotAWorkbook => f.write_str("the archive is not a workbook"),
            Self::TooManyBytes { byte_count } => write!(f, "the size of at least {byte_count} exceeds max_bytes"),
            Self::TooManyCells { cell_count } => write!(f, "the count of at least {cell_count} exceeds max_cells"),
        }
    }
}

impl std::error::Error for WorkbookError {}
