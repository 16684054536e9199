//! Vectors that are each preceded by a word or a class: word2vec's text format, and LIBSVM's.
//!
//! Neither format has a signature, so a malformed line is an [`Error::Data`]: an explicit separator may still read the
//! file.

use super::statements::{describe_line, iterate_statements};
use crate::data::read::attributes::Attributes;
use crate::data::read::content::{Content, ParsedFile};
use crate::data::read::messages::format_quantity;
use crate::data::read::text::split_lines;
use crate::data::read::{BinaryArray, cell};
use crate::data::text_column::TextColumn;
use crate::data::{ReadOptions, Role, limits};
use crate::{Error, Result};

/// Parses the first line, which holds the word count and the dimension.
fn parse_word2vec_header(line: &str) -> Option<(usize, usize)> {
    let (word_count, dims) = line.trim().split_once(' ')?;
    Some((word_count.parse().ok()?, dims.parse().ok()?))
}

pub fn is_word2vec(prefix: &str) -> bool {
    let mut lines = prefix.lines();
    let Some((_, dims)) = lines.next().and_then(parse_word2vec_header) else { return false };
    let Some(first_row) = lines.next() else { return false };
    let tokens: Vec<&[u8]> = first_row.split_ascii_whitespace().map(str::as_bytes).collect();
    let Some(word_token_count) = tokens.len().checked_sub(dims) else { return false };
    let (word_tokens, numbers) = tokens.split_at(word_token_count);
    let has_word = word_tokens.len() == 1 || word_tokens.last().is_some_and(|token| cell::is_text(token));
    dims > 1 && has_word && numbers.iter().all(|number| cell::is_number(number))
}

/// Distinguishes word2vec from an edge list that starts with its sizes: the rows start with text, or their count
/// matches the header.
pub fn has_word2vec_rows(text: &[u8]) -> bool {
    let mut lines = split_lines(text).map(|(line, _)| line).filter(|line| !line.is_empty());
    let header = lines.next().and_then(|line| parse_word2vec_header(str::from_utf8(line).ok()?));
    let starts_with_text = |line: &[u8]| line.split(|&byte| byte == b' ').next().is_some_and(cell::is_text);
    lines.clone().take(10).any(starts_with_text) || header.is_some_and(|(word_count, _)| word_count == lines.count())
}

/// Parses each line from its end, because a word may contain any character, including spaces.
pub fn read_word2vec(text: &str, _: &ReadOptions) -> Result<ParsedFile> {
    let mut lines = (1..).zip(text.lines().map(str::trim_ascii_end)).filter(|(_, line)| !line.is_empty());
    let dims = lines.next().and_then(|(_, line)| parse_word2vec_header(line)).map_or(0, |(_, dims)| dims);
    let mut words = TextColumn::default();
    let array = BinaryArray::from_entries(lines.clone().count(), dims, |set_entry| {
        for (row, (line_number, line)) in lines.enumerate() {
            let syntax_error = || {
                let description = format!("is not a word and {}", format_quantity(dims, "number"));
                Error::Data(describe_line("word2vec", line_number, &description))
            };
            let mut tokens = line.rsplitn(dims + 1, [' ', '\t']);
            for column in (0..dims).rev() {
                let value = tokens.next().and_then(|token| fast_float2::parse(token).ok());
                set_entry(row, column, value.ok_or_else(syntax_error)?);
            }
            words.push(tokens.next().ok_or_else(syntax_error)?.as_bytes());
        }
        Ok(())
    })?;
    Ok((Content::Array(array), Attributes::from_column("word", Role::Id, words)))
}

/// Returns the class of `line`, and its `index:value` entries with `None` for each malformed one.
fn parse_libsvm_row(line: &str) -> (&str, impl Iterator<Item = Option<(usize, f64)>>) {
    let mut tokens = line.split('#').next().unwrap_or_default().split_ascii_whitespace();
    let class = tokens.next().unwrap_or_default();
    let parse_entry = |token: &str| {
        let (index, value) = token.split_once(':').filter(|(index, _)| *index == "0" || !index.starts_with('0'))?;
        Some((index.parse().ok()?, fast_float2::parse(value).ok()?))
    };
    (class, tokens.filter(|token| !token.starts_with("qid:")).map(parse_entry))
}

/// Whether one of the first lines has a class and several entries, and all lines above it are well formed.
pub fn is_libsvm(prefix: &str) -> bool {
    for (_, line) in iterate_statements(prefix, '#').take(5) {
        let (class, entries) = parse_libsvm_row(line);
        let Some(first_entries) = entries.take(3).collect::<Option<Vec<_>>>() else { return false };
        if !cell::is_number(class.as_bytes()) {
            return false;
        }
        if first_entries.len() > 1 {
            return true;
        }
    }
    false
}

/// Parses the file in two passes: the first finds the range of indices, which start at 0 or 1, and the second the
/// values.
pub fn read_libsvm(text: &str, _: &ReadOptions) -> Result<ParsedFile> {
    let mut classes = TextColumn::default();
    let mut min_index = 1;
    let mut max_index = 0;
    for (line_number, line) in iterate_statements(text, '#') {
        let (class, entries) = parse_libsvm_row(line);
        classes.push(class.as_bytes());
        for entry in entries {
            let (index, _) = entry.ok_or_else(|| {
                Error::Data(describe_line("LIBSVM", line_number, "has an entry that is not index:value"))
            })?;
            min_index = index.min(min_index);
            max_index = index.max(max_index);
        }
        limits::check_table(classes.len(), max_index)?;
    }
    let array = BinaryArray::from_entries(classes.len(), max_index + 1 - min_index, |set_entry| {
        for (row, (_, line)) in iterate_statements(text, '#').enumerate() {
            let (_, entries) = parse_libsvm_row(line);
            for (index, value) in entries.flatten() {
                set_entry(row, index - min_index, value);
            }
        }
        Ok(())
    })?;
    Ok((Content::Array(array), Attributes::from_column("label", Role::Ignored, classes)))
}
