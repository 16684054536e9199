//! CSV that is safe to open in a spreadsheet.

use std::borrow::Cow;
use std::io::{self, Write};

use crate::data::{CsvStyle, Dataset, Table};

/// Writes the cells of a CSV file. The csv crate's writer takes several times as long over short cells.
pub struct CsvWriter<'a> {
    out: &'a mut dyn Write,
    /// The row so far, with a separator after each cell.
    line: Vec<u8>,
    style: CsvStyle,
}

impl<'a> CsvWriter<'a> {
    /// Starts a file with the cells of `table`. `is_ascii` is whether all the text that will be added to them is ASCII.
    pub(super) fn for_table(table: &Table, is_ascii: bool, out: &'a mut dyn Write) -> io::Result<Self> {
        let needs_byte_order_mark =
            table.style.has_byte_order_mark || !(table.style.is_plain_csv || is_ascii && table.is_ascii());
        Self::start_file(table.style, needs_byte_order_mark, out)
    }

    /// Starts a file whose only text from the user is the ids of `dataset`.
    pub(super) fn for_ids(dataset: &Dataset, out: &'a mut dyn Write) -> io::Result<Self> {
        let style = dataset.file_table.as_ref().map(|table| table.style).unwrap_or_default();
        let has_accents = dataset.ids.iter().flatten().any(|id| !id.is_ascii());
        Self::start_file(style, has_accents && !style.is_plain_csv, out)
    }

    /// Starts a file in the `style` of the input. Excel needs a byte-order mark to read anything but ASCII as UTF-8.
    fn start_file(style: CsvStyle, needs_byte_order_mark: bool, out: &'a mut dyn Write) -> io::Result<Self> {
        if needs_byte_order_mark {
            out.write_all("\u{feff}".as_bytes())?;
        }
        Ok(Self::with_style(style, out))
    }

    fn with_style(style: CsvStyle, out: &'a mut dyn Write) -> Self {
        Self { out, line: Vec::new(), style }
    }

    /// Writes `cell` verbatim, prefixed with an apostrophe if a spreadsheet would evaluate it.
    pub fn write_text(&mut self, cell: impl AsRef<[u8]>) {
        self.write_quoted(&escape_formula(cell.as_ref()));
    }

    /// Writes the shortest digits that read back as the same number, or `inf`.
    pub fn write_number(&mut self, value: f64) {
        // Most numbers are rows, clusters or zeros, whose digits need no search.
        if f64::from(value as u32).to_bits() == value.to_bits() {
            return self.write_raw((value as u32).format_into(&mut core::fmt::NumBuffer::new()).as_bytes());
        }
        let mut buffer = zmij::Buffer::new();
        let digits = buffer.format(value);
        let digits = digits.trim_suffix(".0");
        match self.style.decimal_mark {
            b'.' => self.write_raw(digits.as_bytes()),
            _ => self.write_quoted(digits.replace('.', ",").as_bytes()),
        }
    }

    /// Writes `value`, or an empty cell for `None`.
    pub fn write_optional_number(&mut self, value: Option<f64>) {
        match value {
            Some(value) => self.write_number(value),
            None => self.write_raw(b""),
        }
    }

    /// Flushes the row, which must have at least two cells.
    pub fn end_row(&mut self) -> io::Result<()> {
        self.line.pop();
        self.line.push(b'\n');
        self.out.write_all(&self.line)?;
        self.line.clear();
        Ok(())
    }

    /// Writes `cells` as text, and ends the row.
    pub fn write_row(&mut self, cells: impl IntoIterator<Item = impl AsRef<[u8]>>) -> io::Result<()> {
        for cell in cells {
            self.write_text(cell);
        }
        self.end_row()
    }

    /// Writes `cell`, quoted if RFC 4180 requires it.
    fn write_quoted(&mut self, cell: &[u8]) {
        if !cell.iter().any(|&byte| byte == self.style.separator || matches!(byte, b'"' | b'\r' | b'\n')) {
            return self.write_raw(cell);
        }
        self.line.push(b'"');
        self.line.extend(cell.split(|&byte| byte == b'"').collect::<Vec<_>>().join(&b"\"\""[..]));
        self.write_raw(b"\"");
    }

    fn write_raw(&mut self, cell: &[u8]) {
        self.line.extend_from_slice(cell);
        self.line.push(self.style.separator);
    }
}

/// Guards against CSV injection: prefixes `cell` with an apostrophe if a spreadsheet would evaluate it as a formula.
pub(super) fn escape_formula(cell: &[u8]) -> Cow<'_, [u8]> {
    if is_formula(cell) { [b"'", cell].concat().into() } else { cell.into() }
}

fn is_formula(cell: &[u8]) -> bool {
    const NON_FORMULAS: [&[u8]; 7] = [b"", b"-", b"--", b"inf", b"infinity", b"nan", b"1.#inf"];
    match cell.trim_ascii() {
        [b'=' | b'@', ..] => true,
        // A signed number is not a formula, and neither are the dashes that stand for no value.
        [b'+' | b'-', rest @ ..] => {
            !crate::data::is_number(cell) && !NON_FORMULAS.iter().any(|token| rest.eq_ignore_ascii_case(token))
        }
        _ => false,
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_are_escaped_and_numbers_are_not() {
        let mut out = Vec::new();
        let mut writer = CsvWriter::with_style(CsvStyle::default(), &mut out);
        writer
            .write_row(["=1+1", " @SUM(A1)", "-2+3", "+cmd|x", "\t=A1", "-2.5", "-1e-3", "+4", "-", "a=b", "-inf"])
            .unwrap();
        assert_eq!(out, b"'=1+1,' @SUM(A1),'-2+3,'+cmd|x,'\t=A1,-2.5,-1e-3,+4,-,a=b,-inf\n");
    }

    #[test]
    fn numbers_are_short_and_exact() {
        let mut out = Vec::new();
        let mut writer = CsvWriter::with_style(CsvStyle::default(), &mut out);
        for value in [3.0, -0.0, 4294967296.0, 0.1 + 0.2, 1e-300, f64::INFINITY] {
            writer.write_number(value);
        }
        writer.end_row().unwrap();
        assert_eq!(out, b"3,-0,4294967296,0.30000000000000004,1e-300,inf\n");
    }

    #[test]
    fn cells_are_quoted_as_the_csv_crate_does() {
        let cells = ["", "a,b", "a;b", "\"", "say \"so\" twice", "two\nlines", "\r", " é ", "1,5"];
        for separator in *b",;" {
            let mut actual = Vec::new();
            let mut expected = Vec::new();
            let mut writer =
                CsvWriter::with_style(CsvStyle { separator, decimal_mark: b',', ..CsvStyle::default() }, &mut actual);
            for cell in &cells[..8] {
                writer.write_text(cell);
            }
            writer.write_number(1.5);
            writer.end_row().unwrap();
            csv::WriterBuilder::new().delimiter(separator).from_writer(&mut expected).write_record(cells).unwrap();
            assert_eq!(actual, expected);
        }
    }
}
