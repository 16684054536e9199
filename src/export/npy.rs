//! NumPy's `.npy` format, version 1.0. Its header is one line, which needs no library.

use std::io::{self, Write};

/// Writes `values` as a float64 matrix, row by row, with `column_count` values to a row.
pub fn write_npy(values: &[f64], column_count: usize, out: &mut dyn Write) -> io::Result<()> {
    let row_count = values.len().checked_div(column_count).unwrap_or(0);
    let header = format!("{{'descr': '<f8', 'fortran_order': False, 'shape': ({row_count}, {column_count}), }}");
    // The header is padded so that the numbers start at byte 128; 118 is its length.
    out.write_all(b"\x93NUMPY\x01\x00\x76\x00")?;
    writeln!(out, "{header:<117}")?;
    let mut bytes = Vec::new();
    for block in values.chunks(1 << 13) {
        bytes.clear();
        bytes.extend(block.iter().flat_map(|value| value.to_le_bytes()));
        out.write_all(&bytes)?;
    }
    Ok(())
}
