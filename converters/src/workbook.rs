//! Conversion of `.xlsx` sheets to CSV.

use std::io::{self, Cursor, Read};

use calamine::{DataRef, Reader, Sheet, SheetType, SheetVisible, Xlsx};

use crate::{ConvertedSheet, WorkbookError};

/// A sheet with this many numbers is taken for data and not for a cover page.
const MIN_DATA_NUMBER_COUNT: usize = 10;

type Result<T> = std::result::Result<T, WorkbookError>;
type Workbook<'a> = Xlsx<Cursor<&'a [u8]>>;

/// Converts one sheet of the `.xlsx` workbook in `bytes` to CSV.
///
/// `requested_sheet` is the sheet's name, or its number counted from 1. If it is `None`, the first visible sheet with
/// data is converted, or else the visible sheet with the most cells.
///
/// # Errors
/// If `bytes` is not an intact `.xlsx` workbook, if it decompresses to more than `max_bytes`, or if the sheet spans
/// more than `max_cells`.
pub fn convert_sheet(
    bytes: &[u8],
    requested_sheet: Option<&str>,
    max_bytes: u32,
    max_cells: u32,
) -> Result<ConvertedSheet> {
    check_archive(bytes, max_bytes.into())?;
    let mut workbook = Workbook::new(Cursor::new(bytes)).or(Err(WorkbookError::Damaged))?;
    let mut sheets = workbook.sheets_metadata().to_vec();
    sheets.retain(|sheet| sheet.typ == SheetType::WorkSheet);
    let candidates: Vec<&Sheet> = match requested_sheet {
        None => sheets.iter().filter(|sheet| sheet.visible == SheetVisible::Visible).collect(),
        Some(name_or_number) => find_sheet(&sheets, name_or_number).into_iter().collect(),
    };

    let mut name = None;
    let mut selected = SparseSheet::default();
    for candidate in candidates {
        let sheet = SparseSheet::read_from(&mut workbook, &candidate.name, max_bytes)?;
        let has_data = sheet.number_count >= MIN_DATA_NUMBER_COUNT;
        if has_data || name.is_none() || sheet.cells.len() > selected.cells.len() {
            name = Some(candidate.name.clone());
            selected = sheet;
        }
        if has_data {
            break;
        }
    }
    let sheet_names = sheets.into_iter().map(|sheet| sheet.name).collect();
    Ok(ConvertedSheet { sheet_names, name, csv: selected.into_csv(max_cells)? })
}

fn find_sheet<'a>(sheets: &'a [Sheet], name_or_number: &str) -> Option<&'a Sheet> {
    let by_name = sheets.iter().find(|sheet| sheet.name.eq_ignore_ascii_case(name_or_number));
    by_name.or_else(|| sheets.get(name_or_number.parse::<usize>().ok()?.checked_sub(1)?))
}

/// Rejects an archive that is not `.xlsx`, or whose declared or actual decompressed size exceeds `max_bytes`.
fn check_archive(bytes: &[u8], max_bytes: u64) -> Result<()> {
    let mut archive = zip::ZipArchive::new(Cursor::new(bytes)).or(Err(WorkbookError::Damaged))?;
    let has_entry = |name: &str| archive.index_for_name(name).is_some();
    if !has_entry("xl/workbook.xml") {
        let is_workbook = has_entry("xl/workbook.bin") || has_entry("content.xml");
        return Err(if is_workbook { WorkbookError::UnsupportedFormat } else { WorkbookError::NotAWorkbook });
    }
    let declared_size = archive.decompressed_size().unwrap_or(0);
    check_byte_count(declared_size.try_into().unwrap_or(u64::MAX), max_bytes)?;

    let mut byte_count = 0;
    for index in 0..archive.len() {
        let entry = archive.by_index(index).or(Err(WorkbookError::Damaged))?;
        let mut bounded_entry = entry.take(max_bytes - byte_count + 1);
        byte_count += io::copy(&mut bounded_entry, &mut io::sink()).or(Err(WorkbookError::Damaged))?;
        check_byte_count(byte_count, max_bytes)?;
    }
    Ok(())
}

fn check_byte_count(byte_count: u64, max_bytes: u64) -> Result<()> {
    if byte_count > max_bytes {
        return Err(WorkbookError::TooManyBytes { byte_count: byte_count.try_into().unwrap_or(u32::MAX) });
    }
    Ok(())
}

/// The non-empty cells of a sheet.
#[derive(Default)]
struct SparseSheet {
    /// The concatenated text of `cells`.
    text: String,
    cells: Vec<SparseCell>,
    number_count: usize,
}

/// A cell's position, and its byte range in [`SparseSheet::text`]. The derived order is row-major.
#[derive(PartialEq, Eq, PartialOrd, Ord)]
struct SparseCell {
    row: u32,
    column: u32,
    start: u32,
    end: u32,
}

impl SparseSheet {
    fn read_from(workbook: &mut Workbook, name: &str, max_bytes: u32) -> Result<Self> {
        let mut sheet = Self::default();
        let mut digits = zmij::Buffer::new();
        let mut reader = workbook.worksheet_cells_reader(name).or(Err(WorkbookError::Damaged))?;
        while let Some(cell) = reader.next_cell().or(Err(WorkbookError::Damaged))? {
            let formatted;
            let text = match cell.get_value() {
                DataRef::Empty | DataRef::SharedString("") => continue,
                DataRef::SharedString(text) => text,
                DataRef::String(text) | DataRef::DateTimeIso(text) | DataRef::DurationIso(text) => text.as_str(),
                DataRef::Float(value) => digits.format(*value).trim_end_matches(".0"),
                DataRef::Int(value) => digits.format(*value as f64).trim_end_matches(".0"),
                DataRef::Bool(value) => ["FALSE", "TRUE"][usize::from(*value)],
                DataRef::Error(error) => {
                    formatted = error.to_string();
                    &formatted
                }
                DataRef::DateTime(time) if time.is_duration() => digits.format(time.as_f64()),
                DataRef::DateTime(time) => {
                    let (year, month, day, hour, minute, second, _) = time.to_ymd_hms_milli();
                    formatted = format!("{year}-{month:02}-{day:02} {hour:02}:{minute:02}:{second:02}");
                    formatted.trim_end_matches(" 00:00:00")
                }
            };
            let start = sheet.text.len();
            let end = start + text.len();
            // Many cells may refer to one long shared string, so the text can be far larger than the archive.
            check_byte_count(end as u64, max_bytes.into())?;
            sheet.text += text;
            let (row, column) = cell.get_position();
            sheet.cells.push(SparseCell { row, column, start: start as u32, end: end as u32 });
            sheet.number_count += usize::from(matches!(cell.get_value(), DataRef::Float(_) | DataRef::Int(_)));
        }
        Ok(sheet)
    }

    /// Writes one record for each row, omitting the empty columns to the left of the table.
    fn into_csv(mut self, max_cells: u32) -> Result<Vec<u8>> {
        self.cells.sort_unstable();
        self.cells.dedup_by_key(|cell| (cell.row, cell.column));
        let Some(last_row) = self.cells.last().map(|cell| cell.row) else { return Ok(Vec::new()) };
        let columns = self.cells.iter().map(|cell| cell.column);
        let first_column = columns.clone().fold(u32::MAX, u32::min);
        let last_column = columns.fold(0, u32::max);
        let cell_count = (u64::from(last_row) + 1).saturating_mul(u64::from(last_column - first_column) + 1);
        if cell_count > max_cells.into() {
            return Err(WorkbookError::TooManyCells { cell_count: cell_count.try_into().unwrap_or(u32::MAX) });
        }

        let mut writer = csv::Writer::from_writer(Vec::new());
        let mut cells = self.cells.iter().peekable();
        for row in 0..=last_row {
            let take_text = |column| {
                let cell = cells.next_if(|cell| cell.row == row && cell.column == column);
                cell.map_or("", |cell| &self.text[cell.start as usize..cell.end as usize])
            };
            writer.write_record((first_column..=last_column).map(take_text)).or(Err(WorkbookError::Damaged))?;
        }
        writer.into_inner().or(Err(WorkbookError::Damaged))
    }
}
