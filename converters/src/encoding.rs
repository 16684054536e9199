//! Detection and decoding of text encodings other than UTF-8.

use chardetng::{EncodingDetector, Iso2022JpDetection, Utf8Detection};

const MAX_SAMPLE_CELLS: usize = 2000;
const MAX_SAMPLE_BYTES_PER_CELL: usize = 10_000;

/// Converts text in UTF-16 or a legacy encoding to UTF-8.
pub fn decode_text(bytes: &[u8]) -> Vec<u8> {
    // The detector uses language models, so it is fed only cells with words. It would decode a lone £ as a Polish Ł.
    let cells = bytes.split_inclusive(|byte| b"\n\r\t,;".contains(byte));
    let mut detector = EncodingDetector::new(Iso2022JpDetection::Deny);
    for cell in cells.filter(|cell| has_non_ascii_word(cell)).take(MAX_SAMPLE_CELLS) {
        detector.feed(&cell[..cell.len().min(MAX_SAMPLE_BYTES_PER_CELL)], false);
    }
    let encoding = detector.guess(None, Utf8Detection::Deny);
    // A byte-order mark overrides `encoding`.
    let (text, ..) = encoding.decode(bytes);
    text.into_owned().into_bytes()
}

/// Whether `cell` has two adjacent letters of which at least one is not ASCII.
fn has_non_ascii_word(cell: &[u8]) -> bool {
    let is_letter = |byte: &u8| byte.is_ascii_alphabetic() || !byte.is_ascii();
    cell.windows(2).any(|pair| pair.iter().all(is_letter) && !pair.is_ascii())
}
