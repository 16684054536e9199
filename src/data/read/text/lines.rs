//! Line splitting for text with any line ending.

/// Iterates over the lines, each with the byte that terminates it.
pub fn split_lines(mut text: &[u8]) -> impl Iterator<Item = (&[u8], Option<u8>)> + Clone {
    std::iter::from_fn(move || {
        let end = memchr::memchr2(b'\n', b'\r', text).unwrap_or(text.len());
        let line = (!text.is_empty()).then(|| (&text[..end], text.get(end).copied()));
        text = text.get(end + 1..).unwrap_or_default();
        line
    })
}
