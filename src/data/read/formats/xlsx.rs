//! Excel's `.xlsx` workbooks, which the `converters` crate converts to CSV.

use converters::WorkbookError;

use super::unsupported::create_unsupported_error;
use crate::data::read::messages::{format_list, quote_text};
use crate::data::read::{Preview, convert};
use crate::data::{Bytes, ReadOptions, limits};
use crate::{Error, Result};

/// Returns the selected sheet as CSV, and a note if the workbook has other sheets.
pub fn read_sheet(bytes: &[u8], options: &ReadOptions, preview: &mut Preview) -> Result<(Bytes, Option<String>)> {
    let requested_sheet = options.sheet.as_deref();
    let sheet = convert::convert_sheet(bytes, requested_sheet, limits::BYTES as u32, limits::CELLS as u32)
        .map_err(|error| explain_error(error, bytes))?;
    preview.sheets = sheet.sheet_names;
    if let (Some(requested_sheet), None) = (requested_sheet, &sheet.name) {
        return Err(Error::Parameter(format!(
            "Sheet {} is not in the workbook, which has {}.",
            quote_text(requested_sheet),
            format_list(&preview.sheets)
        )));
    }
    let name = sheet.name.unwrap_or_default();
    preview.sheet = Some(name.clone());
    if sheet.csv.is_empty() {
        return Err(Error::Data("The sheet is empty.".into()));
    }
    let other_names = format_list(preview.sheets.iter().filter(|other| **other != name));
    let note = (!other_names.is_empty()).then(|| format!("Took sheet {}, not {other_names}.", quote_text(&name)));
    Ok((sheet.csv.into(), note))
}

/// Converts the `error` about the archive in `bytes` to a message with advice.
fn explain_error(error: WorkbookError, bytes: &[u8]) -> Error {
    // An archive starts with the name of its first entry.
    let is_npz = || memchr::memmem::find(&bytes[..bytes.len().min(200)], b".npy").is_some();
    match error {
        WorkbookError::UnsupportedFormat => {
            create_unsupported_error("an .xlsb or OpenDocument workbook", "Save the sheet as .xlsx or as CSV")
        }
        WorkbookError::NotAWorkbook if is_npz() => create_unsupported_error(
            "a NumPy .npz archive",
            "Save one array as .npy, or a sparse matrix as Matrix Market",
        ),
        WorkbookError::NotAWorkbook => create_unsupported_error("a zip archive", "Unzip it, and open the file inside"),
        WorkbookError::TooManyBytes { byte_count } => limits::create_byte_limit_error(byte_count.into()),
        WorkbookError::TooManyCells { cell_count } => {
            limits::create_limit_error(cell_count as usize, limits::CELLS, limits::CELL_UNIT)
        }
        WorkbookError::Damaged => {
            Error::File("The workbook or zip archive is damaged or truncated. Save the sheet as CSV.".into())
        }
    }
}
