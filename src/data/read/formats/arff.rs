//! Weka's ARFF, dense or sparse.

use super::statements::{iterate_statements, line_error, starts_with_keyword};
use crate::data::read::Grid;
use crate::data::read::attributes::Attributes;
use crate::data::read::content::{Content, ParsedFile};
use crate::data::read::messages::format_quantity;
use crate::data::text_column::TextColumn;
use crate::data::{ReadOptions, limits};
use crate::{Error, Result};

/// What the `@attribute` lines declare.
#[derive(Default)]
struct Schema {
    names: Vec<String>,
    /// The value of each attribute in a sparse row that omits it: 0, or a nominal attribute's first level.
    defaults: Vec<String>,
    nominal_columns: Vec<usize>,
}

pub fn is_arff(prefix: &str) -> bool {
    iterate_statements(prefix, '%').next().is_some_and(|(_, line)| starts_with_keyword(line, "@relation"))
}

pub fn read_arff(text: &str, _: &ReadOptions) -> Result<ParsedFile> {
    let mut lines = iterate_statements(text, '%');
    let schema = parse_schema(lines.by_ref().take_while(|(_, line)| !starts_with_keyword(line, "@data")))?;
    let column_count = schema.names.len();
    limits::check_table(lines.clone().count(), column_count)?;

    let mut columns = vec![TextColumn::default(); column_count];
    let mut byte_count = 0;
    for (line_number, line) in lines {
        let row = match line.strip_prefix('{') {
            Some(entries) => parse_sparse_row(entries, &schema.defaults).ok_or_else(|| {
                line_error("ARFF", line_number, &format!("needs attribute indices from 0 to {}", column_count - 1))
            })?,
            None => parse_dense_row(line),
        };
        if row.len() != column_count {
            let actual = format_quantity(row.len(), "value");
            let expected = format_quantity(column_count, "attribute");
            return Err(line_error("ARFF", line_number, &format!("has {actual}, but the file declares {expected}")));
        }
        for (column, value) in columns.iter_mut().zip(row) {
            // Sparse rows repeat the defaults, so the cells can be far larger than the file.
            byte_count += value.len() as u64;
            limits::check_byte_count(byte_count)?;
            column.push(value.as_bytes());
        }
    }
    let mut grid = Grid::from_columns(Some(&schema.names), &columns, "row")?;
    grid.nominal_columns = schema.nominal_columns;
    Ok((Content::Table(grid), Attributes::default()))
}

/// Parses the numbered `lines` above `@data`.
fn parse_schema<'a>(lines: impl Iterator<Item = (usize, &'a str)>) -> Result<Schema> {
    let mut schema = Schema::default();
    for (line_number, line) in lines.filter(|(_, line)| starts_with_keyword(line, "@attribute")) {
        let (name, data_type) = parse_token(&line["@attribute".len()..], &[' ', '\t', '{']);
        if starts_with_keyword(data_type, "relational") {
            return Err(line_error("ARFF", line_number, "declares a relational attribute. Flatten the table first"));
        }
        if let Some(levels) = data_type.strip_prefix('{') {
            let (first_level, _) = parse_token(levels, &[',', '}']);
            schema.nominal_columns.push(schema.names.len());
            schema.defaults.push(first_level);
        } else {
            schema.defaults.push("0".into());
        }
        schema.names.push(name);
    }
    if schema.names.is_empty() {
        return Err(Error::File("The ARFF file declares no attributes.".into()));
    }
    Ok(schema)
}

/// Parses the values of a row, and ignores a weight in braces or a comment after them.
fn parse_dense_row(line: &str) -> Vec<String> {
    let separator = if line.contains(',') { ',' } else { '\t' };
    let mut values = Vec::new();
    let mut remaining = line;
    while !remaining.is_empty() && !remaining.starts_with(['{', '%']) {
        let (value, after_value) = parse_token(remaining, &[separator, '%']);
        values.push(value);
        remaining = after_value.trim_prefix(separator).trim_start();
    }
    values
}

/// Parses the `entries` after the opening brace of a row such as `{0 2.5, 3 oak}`. Returns `None` for an invalid index.
fn parse_sparse_row(entries: &str, defaults: &[String]) -> Option<Vec<String>> {
    let mut values = defaults.to_vec();
    let mut remaining = entries;
    while !remaining.trim_start().starts_with('}') {
        let (index, after_index) = parse_token(remaining, &[' ', '\t']);
        let (value, after_value) = parse_token(after_index, &[',', '}']);
        let index: usize = index.parse().ok()?;
        *values.get_mut(index)? = value;
        remaining = after_value.trim_prefix(',');
    }
    Some(values)
}

/// Parses a token in single or double quotes, or else up to one of `delimiters`. Returns it and the remaining text.
fn parse_token<'a>(text: &'a str, delimiters: &[char]) -> (String, &'a str) {
    let text = text.trim_start();
    let Some(quote) = text.chars().next().filter(|first| matches!(first, '\'' | '"')) else {
        let (token, remaining) = text.split_at(text.find(delimiters).unwrap_or(text.len()));
        return (token.trim_end().into(), remaining.trim_start());
    };
    let mut characters = text[1..].chars();
    let mut token = String::new();
    while let Some(character) = characters.next().filter(|&character| character != quote) {
        token.extend(if character == '\\' { characters.next() } else { Some(character) });
    }
    (token, characters.as_str().trim_start())
}
