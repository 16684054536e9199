//! The densified graph as GraphML, for networkx, igraph, Gephi and Cytoscape.

use std::io::{self, Write};

use super::csv_writer::escape_formula;
use super::edges::get_kind_name;
use super::nodes::{ResultCell, build_common_columns};
use crate::Outcome;
use crate::data::Dataset;
use crate::densify::Kind;
use crate::report::Annotations;

/// Writes every vertex, isolated ones too, and the edges of H. `layout` may be empty.
///
/// A vertex's `name` is its id as the CSV files have it, and its `label`, which Gephi shows, is the raw id.
pub fn write_graphml(
    dataset: &Dataset,
    outcome: &Outcome,
    annotations: &Annotations,
    layout: &[[f64; 2]],
    out: &mut dyn Write,
) -> io::Result<()> {
    let result_columns = build_common_columns(&outcome.clustering, annotations);
    let result_keys = result_columns.iter().map(|(name, get_cell)| match get_cell(0) {
        ResultCell::Number(_) => ("node", *name, "double", true),
        ResultCell::Text(_) => ("node", *name, "string", true),
    });
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, r#"<graphml xmlns="http://graphml.graphdrawing.org/xmlns">"#)?;
    let keys = [
        ("node", "name", "string", dataset.ids.is_some()),
        ("node", "label", "string", true),
        ("node", "class", "string", dataset.labels.is_some()),
        ("node", "cluster", "int", true),
        ("node", "outlier", "boolean", true),
        ("node", "x", "double", !layout.is_empty()),
        ("node", "y", "double", !layout.is_empty()),
        ("edge", "weight", "double", true),
        ("edge", "original_weight", "double", true),
        ("edge", "kind", "string", true),
    ];
    for (element, name, kind, is_used) in keys.into_iter().chain(result_keys) {
        if is_used {
            writeln!(out, r#"<key id="{name}" for="{element}" attr.name="{name}" attr.type="{kind}"/>"#)?;
        }
    }
    writeln!(out, r#"<graph edgedefault="undirected">"#)?;
    let ids = build_node_ids(dataset);
    // Each element is concatenated, since `write!` takes longer than the disk over millions of them.
    let mut line = String::new();
    let mut digits = zmij::Buffer::new();
    for (vertex, id) in ids.iter().enumerate() {
        append_strings(&mut line, ["<node id=\"", id, "\">"]);
        if let Some(names) = &dataset.ids {
            append_data_element(
                &mut line,
                "name",
                &escape_xml(&String::from_utf8_lossy(&escape_formula(names[vertex].as_bytes()))),
            );
        }
        append_data_element(&mut line, "label", &escape_xml(dataset.ids.as_ref().map_or(id, |names| &names[vertex])));
        if let Some(class) = dataset.labels.as_ref().and_then(|labels| labels.name(vertex)) {
            append_data_element(&mut line, "class", &escape_xml(class));
        }
        append_data_element(&mut line, "cluster", &outcome.clustering.of[vertex].to_string());
        append_data_element(&mut line, "outlier", &outcome.clustering.is_outlier[vertex].to_string());
        if let Some(&[x, y]) = layout.get(vertex) {
            append_data_element(&mut line, "x", digits.format(x));
            append_data_element(&mut line, "y", digits.format(y));
        }
        for (name, get_cell) in &result_columns {
            match get_cell(vertex) {
                ResultCell::Number(value) => append_data_element(&mut line, name, digits.format(value)),
                ResultCell::Text("") => {}
                ResultCell::Text(text) => append_data_element(&mut line, name, &escape_xml(text)),
            }
        }
        write_element(&mut line, "</node>\n", out)?;
    }
    for change in outcome.changes().filter(|change| change.kind != Kind::Dropped) {
        append_strings(
            &mut line,
            ["<edge source=\"", &ids[change.a as usize], "\" target=\"", &ids[change.b as usize], "\">"],
        );
        append_data_element(&mut line, "weight", digits.format(change.weight));
        append_data_element(&mut line, "original_weight", digits.format(change.original_weight));
        append_data_element(&mut line, "kind", get_kind_name(change.kind));
        write_element(&mut line, "</edge>\n", out)?;
    }
    writeln!(out, "</graph>\n</graphml>")
}

/// Inlined, so that a string literal is copied without a call.
#[inline(always)]
fn append_strings<const N: usize>(line: &mut String, strings: [&str; N]) {
    for string in strings {
        line.push_str(string);
    }
}

fn append_data_element(line: &mut String, key: &str, value: &str) {
    append_strings(line, ["<data key=\"", key, "\">", value, "</data>"]);
}

/// Appends `closing_tag` to `line`, writes it to `out` and clears it.
fn write_element(line: &mut String, closing_tag: &str, out: &mut dyn Write) -> io::Result<()> {
    line.push_str(closing_tag);
    out.write_all(line.as_bytes())?;
    line.clear();
    Ok(())
}

/// Returns the ids of `edges.csv` if they are all name tokens, as GraphML requires, and otherwise n0, n1, …
fn build_node_ids(dataset: &Dataset) -> Vec<String> {
    let vertices = 0..dataset.input.vertex_count();
    let is_token = |id: &String| {
        let is_allowed = |character: char| {
            character.is_ascii_alphanumeric() || "._:-".contains(character) || is_accented_latin(character)
        };
        !id.is_empty() && id.chars().all(is_allowed) && *escape_formula(id.as_bytes()) == *id.as_bytes()
    };
    match dataset.ids.as_ref().filter(|_| dataset.uses_vertex_ids()) {
        Some(ids) if ids.iter().all(is_token) => ids.clone(),
        Some(_) => vertices.map(|vertex| format!("n{vertex}")).collect(),
        None => vertices.map(|vertex| dataset.row_of(vertex).to_string()).collect(),
    }
}

/// Returns whether `character` is an accented letter that every edition of XML allows in a name.
fn is_accented_latin(character: char) -> bool {
    matches!(character, 'À'..='Ö' | 'Ø'..='ö' | 'ø'..='ı')
}

/// Escapes `text` for XML, as element content or as an attribute value.
pub fn escape_xml(text: &str) -> String {
    let mut escaped = String::with_capacity(text.len());
    for character in text.chars() {
        match character {
            '&' | '<' | '>' | '"' | '\'' | '\t' | '\n' | '\r' => escaped += &format!("&#{};", u32::from(character)),
            '\0'..' ' | '\u{fffe}' | '\u{ffff}' => escaped.push(char::REPLACEMENT_CHARACTER),
            _ => escaped.push(character),
        }
    }
    escaped
}
