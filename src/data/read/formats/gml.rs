//! GML, the Graph Modelling Language: key-value pairs, where a value may be a list in brackets.

use std::borrow::Cow;

use super::graph_builder::GraphBuilder;
use super::statements::line_error;
use crate::data::read::content::ParsedFile;
use crate::data::{ReadOptions, limits};
use crate::{Error, Result};

/// The keys and values of a node or an edge.
type KeyValuePairs<'a> = Vec<(&'a str, Cow<'a, str>)>;

/// Whether `graph [` follows at most a few keys, such as `Creator` and `Version`.
pub fn is_gml(prefix: &str) -> bool {
    let tokens: Vec<&str> = Tokeniser { remaining: prefix }.take(10).collect();
    tokens.windows(2).any(|pair| pair == ["graph", "["]) && !tokens.contains(&"{")
}

/// Parses the file's one graph. Lists inside a node or an edge, such as `graphics`, are skipped.
pub fn read_gml(text: &str, _: &ReadOptions) -> Result<ParsedFile> {
    let mut builder = GraphBuilder::default();
    let mut tokens = Tokeniser { remaining: text };
    let mut graph_count = 0;
    // The keys of the lists that are open, outermost first.
    let mut path = Vec::new();
    let mut values = KeyValuePairs::new();
    let truncation_error = || Error::File("The GML file is truncated.".into());
    while let Some(key) = tokens.next() {
        let consumed = &text[..text.len() - tokens.remaining.len()];
        let syntax_error = |description| line_error("GML", consumed.lines().count(), description);
        if key == "]" {
            match path[..] {
                [] => return Err(syntax_error("closes a list that was not opened")),
                ["graph", "node"] => {
                    let id = take_value(&mut values, "id").ok_or_else(|| syntax_error("ends a node without an id"))?;
                    builder.add_vertex(&id, &borrow_values(&values))?;
                }
                ["graph", "edge"] => {
                    let endpoints = take_value(&mut values, "source").zip(take_value(&mut values, "target"));
                    let (source, target) =
                        endpoints.ok_or_else(|| syntax_error("ends an edge without a source and a target"))?;
                    builder.add_edge(&source, &target, &borrow_values(&values))?;
                }
                ["graph"] => graph_count += 1,
                _ => {}
            }
            path.pop();
            if path.len() < 2 {
                values.clear();
            }
            continue;
        }
        match tokens.next().ok_or_else(truncation_error)? {
            "]" => return Err(syntax_error("has a key without a value")),
            "[" => {
                path.push(key);
                limits::check(path.len(), limits::NESTING, "levels of nesting")?;
            }
            value if path.len() == 2 => values.push((key, unquote_token(value))),
            _ => {}
        }
    }
    match (path.len(), graph_count) {
        (0, 1) => builder.build_edge_list(&["label", "name"]),
        (0, 2..) => Err(Error::File(format!("The GML file has {graph_count} graphs. Save each in a file of its own."))),
        _ => Err(truncation_error()),
    }
}

/// Removes and returns the first value of `key`.
fn take_value<'a>(values: &mut KeyValuePairs<'a>, key: &str) -> Option<Cow<'a, str>> {
    let index = values.iter().position(|(other_key, _)| *other_key == key)?;
    Some(values.remove(index).1)
}

fn borrow_values<'a>(values: &'a KeyValuePairs) -> Vec<(&'a str, &'a str)> {
    values.iter().map(|(key, value)| (*key, &**value)).collect()
}

/// Removes the quotes around `token`, and resolves entities such as `&#233;`.
fn unquote_token(token: &str) -> Cow<'_, str> {
    let text = token.trim_matches('"');
    quick_xml::escape::unescape(text).unwrap_or(text.into())
}

/// An iterator over brackets, bare tokens and quoted strings, which skips comments.
struct Tokeniser<'a> {
    remaining: &'a str,
}

impl<'a> Iterator for Tokeniser<'a> {
    type Item = &'a str;

    fn next(&mut self) -> Option<&'a str> {
        let mut text = self.remaining.trim_start();
        while text.starts_with('#') {
            text = text.trim_start_matches(|character| character != '\n' && character != '\r').trim_start();
        }
        let end = match text.chars().next()? {
            '[' | ']' => Some(1),
            '"' => text[1..].find('"').map(|offset| offset + 2),
            _ => text.find(|character: char| character.is_whitespace() || "[]\"".contains(character)),
        };
        let (token, remaining) = text.split_at(end.unwrap_or(text.len()));
        self.remaining = remaining;
        Some(token)
    }
}
