//! Decompression of a file, and decoding of its text to UTF-8.

use std::io::Read;

use super::convert;
use super::signatures::is_gzip;
use crate::data::{Bytes, limits};
use crate::{Error, Progress, Result, Stage};

/// The maximum ratio of decompressed to compressed size that deflate can reach.
const MAX_DEFLATE_RATIO: u64 = 1032;
/// The number of decompressed bytes between two size checks and progress reports.
const CHUNK_BYTES: u64 = 1 << 22;

/// Decompresses `bytes` if they are gzip, and otherwise returns them unchanged.
pub fn decompress_gzip(bytes: &Bytes, progress: Progress) -> Result<Bytes> {
    limits::check_byte_count(bytes.len() as u64)?;
    if !is_gzip(bytes) {
        return Ok(bytes.clone());
    }
    let mut output = Vec::new();
    // The trailer declares the size, so an oversized file is rejected without decompressing it. A truncated file has
    // arbitrary bytes there, so the size is trusted only within `MAX_DEFLATE_RATIO`.
    let declared_size = bytes.last_chunk().map_or(0, |trailer| u32::from_le_bytes(*trailer).into());
    if declared_size <= MAX_DEFLATE_RATIO * bytes.len() as u64 && !bytes.ends_with(&[0; 4]) {
        limits::check_byte_count(declared_size)
            .map_err(|error| Error::File(format!("{error} (Or the gzip file is truncated.)")))?;
        output.reserve_exact(declared_size as usize);
    }
    // One member may follow another, and zeros may pad the last to a whole block.
    let mut remaining = &bytes[..];
    while remaining.iter().any(|&byte| byte != 0) {
        let mut decoder = flate2::bufread::GzDecoder::new(remaining);
        let to_error = |_| Error::File("The gzip file is damaged or truncated.".into());
        while decoder.by_ref().take(CHUNK_BYTES).read_to_end(&mut output).map_err(to_error)? > 0 {
            limits::check_byte_count(output.len() as u64)?;
            progress.report(Stage::Reading, 0.5 - 0.5 * decoder.get_ref().len() as f64 / bytes.len() as f64);
        }
        remaining = decoder.into_inner();
    }
    Ok(output.into())
}

pub fn has_byte_order_mark(bytes: &[u8]) -> bool {
    matches!(bytes, [0xef, 0xbb, 0xbf, ..] | [0xff, 0xfe, ..] | [0xfe, 0xff, ..])
}

/// Returns the text as UTF-8 without a byte-order mark. Text that is already in that form is shared, not copied.
pub fn decode_text(bytes: &Bytes) -> Result<Bytes> {
    if let Ok(text) = str::from_utf8(bytes) {
        return Ok(text.strip_prefix('\u{feff}').map_or_else(|| bytes.clone(), Bytes::from));
    }
    let text = convert::decode_text(bytes);
    limits::check_byte_count(text.len() as u64)?;
    Ok(text.into())
}
