//! A matrix of binary numbers, decoded on access from the bytes of the file.

use super::Grid;
use super::cell::trim_zero_fraction;
use crate::data::{Bytes, limits};
use crate::{Error, Result};

#[derive(Debug, Clone)]
pub struct BinaryArray {
    bytes: Bytes,
    /// The byte offset of the first element.
    data_offset: usize,
    element_type: ElementType,
    /// Cell (i, j) is element `row_offsets[i] + column_offsets[j]`.
    row_offsets: Vec<usize>,
    column_offsets: Vec<usize>,
}

/// The binary encoding of one element.
#[derive(Debug, Clone, Copy)]
pub struct ElementType {
    /// The size in bytes.
    pub size: usize,
    /// Converts the element's bits to its value.
    pub decode: fn(u64) -> f64,
    pub is_big_endian: bool,
}

impl BinaryArray {
    pub fn new(
        bytes: Bytes,
        data_offset: usize,
        element_type: ElementType,
        row_offsets: Vec<usize>,
        column_offsets: Vec<usize>,
    ) -> Self {
        Self { bytes, data_offset, element_type, row_offsets, column_offsets }
    }

    /// Builds an array of zeros, in which `set_entries` sets cells by their row, column and value.
    pub fn from_entries(
        row_count: usize,
        column_count: usize,
        set_entries: impl FnOnce(&mut dyn FnMut(usize, usize, f64)) -> Result<()>,
    ) -> Result<Self> {
        limits::check_table(row_count, column_count)?;
        if row_count * column_count == 0 {
            return Err(Error::File(format!("The array is empty: its shape is {row_count} × {column_count}.")));
        }
        let mut cells = vec![[0; 8]; row_count * column_count];
        set_entries(&mut |row, column, value| cells[row * column_count + column] = value.to_le_bytes())?;
        let element_type = ElementType { size: 8, decode: f64::from_bits, is_big_endian: false };
        let row_offsets = (0..row_count).map(|row| row * column_count).collect();
        Ok(Self::new(cells.into_flattened().into(), 0, element_type, row_offsets, (0..column_count).collect()))
    }

    pub fn row_count(&self) -> usize {
        self.row_offsets.len()
    }

    pub fn column_count(&self) -> usize {
        self.column_offsets.len()
    }

    pub fn into_transposed(self) -> Result<Self> {
        limits::check_table(self.column_count(), self.row_count())?;
        Ok(Self { row_offsets: self.column_offsets, column_offsets: self.row_offsets, ..self })
    }

    #[inline]
    pub fn get(&self, row: usize, column: usize) -> f64 {
        let ElementType { size, decode, is_big_endian } = self.element_type;
        let offset = self.data_offset + (self.row_offsets[row] + self.column_offsets[column]) * size;
        let element = &self.bytes[offset..][..size];
        decode(match *element {
            _ if is_big_endian => element.iter().fold(0, |bits, &byte| bits << 8 | u64::from(byte)),
            [a, b, c, d, e, f, g, h] => u64::from_le_bytes([a, b, c, d, e, f, g, h]),
            [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
            _ => element.iter().rfold(0, |bits, &byte| bits << 8 | u64::from(byte)),
        })
    }

    /// Formats a cell with the fewest digits that round-trip at the precision of its element type.
    pub fn format_cell<'a>(&self, row: usize, column: usize, buffer: &'a mut zmij::Buffer) -> &'a [u8] {
        let value = self.get(row, column);
        let is_single_precision = self.element_type.size <= 4 && value.fract() != 0.0;
        trim_zero_fraction(if is_single_precision { buffer.format(value as f32) } else { buffer.format(value) })
    }

    /// Converts the array to text cells, for the readers of edge lists and label files.
    pub fn to_grid(&self) -> Result<Grid> {
        let mut buffer = zmij::Buffer::new();
        Grid::from_cells(None, self.row_count(), self.column_count(), "row", &mut |row, column, cell| {
            cell.extend(self.format_cell(row, column, &mut buffer));
        })
    }
}
