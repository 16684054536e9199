//! The CSV conventions of an input file, which exported files follow.

/// How to write CSV so that it opens correctly in the program that wrote the user's file.
#[derive(Debug, Clone, Copy)]
pub(crate) struct CsvStyle {
    pub separator: u8,
    #[cfg_attr(not(any(feature = "cli", feature = "web")), expect(dead_code, reason = "only the exports read it"))]
    pub decimal_mark: u8,
    /// Whether the file began with a byte-order mark.
    pub has_byte_order_mark: bool,
    /// Whether the file was a table in comma-separated UTF-8, and so comes from a program that needs no such mark.
    pub is_plain_csv: bool,
}

impl Default for CsvStyle {
    fn default() -> Self {
        Self { separator: b',', decimal_mark: b'.', has_byte_order_mark: false, is_plain_csv: false }
    }
}
