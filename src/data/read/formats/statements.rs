//! Functions that the parsers of line-oriented formats share.

use crate::Error;

/// Iterates over the trimmed lines that are neither blank nor comments, each with its line number, counted from 1.
pub fn iterate_statements(text: &str, comment_marker: char) -> impl Iterator<Item = (usize, &str)> + Clone {
    // A lone carriage return ends a line too.
    let lines = text.lines().flat_map(|line| line.split('\r'));
    (1..).zip(lines.map(str::trim)).filter(move |(_, line)| !line.is_empty() && !line.starts_with(comment_marker))
}

/// Whether `line` starts with `keyword`, ignoring ASCII case.
pub fn starts_with_keyword(line: &str, keyword: &str) -> bool {
    line.get(..keyword.len()).is_some_and(|prefix| prefix.eq_ignore_ascii_case(keyword))
}

/// Formats a sentence about one line of a file. `description` is its predicate, such as "has no id".
pub fn describe_line(format_name: &str, line_number: usize, description: &str) -> String {
    format!("Line {line_number} of the {format_name} file {description}.")
}

/// Creates the error for a malformed line of a file that declares its format, so that no reading option can help.
pub fn line_error(format_name: &str, line_number: usize, description: &str) -> Error {
    Error::File(describe_line(format_name, line_number, description))
}
