//! NumPy's `.npy` arrays of numbers.

use crate::data::read::array::{BinaryArray, ElementType};
use crate::data::{Bytes, limits};
use crate::{Error, Result};

/// Reads the array as a matrix. Its first axis gives the rows, and the others are flattened, as for a stack of images.
pub fn read_npy(bytes: Bytes) -> Result<BinaryArray> {
    let damage_error = || Error::File("The .npy file is damaged or truncated.".into());
    let (header, data_offset) = split_header(&bytes).ok_or_else(damage_error)?;
    let dtype = find_value(header, "descr").and_then(|text| text.split(['\'', '"']).next()).ok_or_else(damage_error)?;
    let element_type = parse_dtype(dtype).ok_or_else(|| {
        Error::File("The .npy file does not hold real numbers. Save it with astype(float), or as CSV.".into())
    })?;
    let shape = find_value(header, "shape").and_then(parse_shape).ok_or_else(damage_error)?;
    let (&row_count, axes) = shape.split_first().unwrap_or((&1, &[]));
    let column_count = axes.iter().fold(1usize, |product, &size| product.saturating_mul(size));
    limits::check_table(row_count, column_count)?;
    if row_count * column_count == 0 {
        return Err(Error::File("The array is empty.".into()));
    }
    if bytes.len() - data_offset < row_count * column_count * element_type.size {
        return Err(damage_error());
    }

    let is_fortran_order = find_value(header, "fortran_order").is_some_and(|text| text.starts_with("True"));
    let row_stride = if is_fortran_order { 1 } else { column_count };
    let row_offsets = (0..row_count).map(|row| row * row_stride).collect();
    let find_offset = |column| if is_fortran_order { row_count * to_fortran_index(column, axes) } else { column };
    let column_offsets = (0..column_count).map(find_offset).collect();
    Ok(BinaryArray::new(bytes, data_offset, element_type, row_offsets, column_offsets))
}

/// Returns the header, which is a Python dictionary, and the offset of the data after it.
// Not `npyz`: it rejects Python 2's headers, and its parser needs big integers and a C compiler.
fn split_header(bytes: &[u8]) -> Option<(&str, usize)> {
    let (start, length) = match *bytes.get(6..)? {
        [1, _, a, b, ..] => (10, u16::from_le_bytes([a, b]).into()),
        [_, _, a, b, c, d, ..] => (12, u32::from_le_bytes([a, b, c, d]) as usize),
        _ => return None,
    };
    let header = str::from_utf8(bytes[start..].get(..length)?).ok()?;
    Some((header, start + length))
}

/// Returns the rest of `header` from the value of `key` on, without an opening quote.
fn find_value<'a>(header: &'a str, key: &str) -> Option<&'a str> {
    let (_, after_key) = header.split_once(key)?;
    Some(after_key.trim_start_matches(['\'', '"', ':', ' ']))
}

/// Parses a type string such as `<f8`. Returns `None` unless it is a float, an integer or a Boolean.
fn parse_dtype(dtype: &str) -> Option<ElementType> {
    let (size, decode): (usize, fn(u64) -> f64) = match dtype.get(1..)? {
        "f8" => (8, f64::from_bits),
        "f4" => (4, |bits| f32::from_bits(bits as u32).into()),
        "f2" => (2, decode_half),
        "i8" => (8, |bits| bits as i64 as f64),
        "i4" => (4, |bits| (bits as i32).into()),
        "i2" => (2, |bits| (bits as i16).into()),
        "i1" => (1, |bits| (bits as i8).into()),
        "u8" => (8, |bits| bits as f64),
        "u4" => (4, |bits| bits as f64),
        "u2" => (2, |bits| bits as f64),
        "u1" | "b1" => (1, |bits| bits as f64),
        _ => return None,
    };
    Some(ElementType { size, decode, is_big_endian: dtype.starts_with('>') })
}

/// Decodes IEEE 754 half precision, in which embeddings are often stored. An infinity is a missing value.
fn decode_half(bits: u64) -> f64 {
    let value = half::f16::from_bits(bits as u16);
    if value.is_finite() { value.to_f64() } else { f64::NAN }
}

/// Parses the tuple that `text` starts with, such as `(3, 2)`. Python 2 writes a long integer as `3L`.
fn parse_shape(text: &str) -> Option<Vec<usize>> {
    let tuple = text.strip_prefix('(')?.split(')').next()?;
    let sizes = tuple.split(',').map(str::trim).filter(|size| !size.is_empty());
    sizes.map(|size| size.trim_end_matches('L').parse().ok()).collect()
}

/// Converts a flat `index` over `axes` from C order to Fortran order, by reversing its mixed-radix digits.
fn to_fortran_index(mut index: usize, axes: &[usize]) -> usize {
    let mut reversed = 0;
    for size in axes.iter().rev() {
        reversed = reversed * size + index % size;
        index /= size;
    }
    reversed
}
