//! Detection of a file's format from its content, and dispatch to that format's parser.

mod arff;
mod gexf;
mod gml;
mod graph_builder;
mod graphml;
mod matrix_market;
mod npy;
mod pajek;
mod statements;
mod unsupported;
mod vectors;
mod xlsx;
mod xml;

use super::attributes::Attributes;
use super::content::{Content, ParsedFile};
use super::edges::{self, EdgeList};
use super::messages::{format_list, format_quantity};
use super::text::find_table;
use super::{Grid, Preview, signatures, unpack};
use crate::data::{Bytes, Format, Header, ReadOptions, Separator, limits};
use crate::{Error, Progress, Result};

/// A self-describing text format: its name, a predicate on the file's prefix, and its parser.
type TextFormat = (&'static str, fn(&str) -> bool, fn(&str, &ReadOptions) -> Result<ParsedFile>);

const TEXT_FORMATS: [TextFormat; 8] = [
    ("GraphML", graphml::is_graphml, graphml::read_graphml),
    ("GEXF", gexf::is_gexf, gexf::read_gexf),
    ("GML", gml::is_gml, gml::read_gml),
    ("Pajek", pajek::is_pajek, pajek::read_pajek),
    ("Matrix Market", matrix_market::is_matrix_market, matrix_market::read_matrix_market),
    ("ARFF", arff::is_arff, arff::read_arff),
    ("word2vec", vectors::is_word2vec, vectors::read_word2vec),
    ("LIBSVM", vectors::is_libsvm, vectors::read_libsvm),
];

/// The number of leading bytes from which a text format is detected.
const PREFIX_LENGTH: usize = 1 << 16;

/// Decompresses and parses a file, and records the detected settings in `preview`.
pub fn parse_file(
    bytes: &Bytes,
    options: &ReadOptions,
    progress: Progress,
    preview: &mut Preview,
) -> Result<ParsedFile> {
    let bytes = unpack::decompress_gzip(bytes, progress)?;
    let (content, attributes) = parse_by_format(&bytes, options, preview)?;
    let content = match content {
        Content::Array(array) => {
            let has_attributes = !attributes.names.is_empty();
            let array = if options.transpose && !has_attributes { array.into_transposed()? } else { array };
            match array.column_count() {
                _ if !requests_edges(options) => Content::Array(array),
                _ if has_attributes => {
                    return Err(Error::Data("An array whose rows have ids or labels cannot be an edge list.".into()));
                }
                2 | 3 => Content::Edges(EdgeList::new(array.to_grid()?)),
                column_count => {
                    return Err(Error::Data(format!(
                        "An array of edges needs two columns, or three with weights, but this one has {}.",
                        format_quantity(column_count, "column")
                    )));
                }
            }
        }
        Content::Table(grid) if requests_edges(options) => Content::Edges(EdgeList::new(grid)),
        other => other,
    };
    Ok((content, attributes))
}

/// Whether `options` make the rows edges, by the format or by a source, target or weight role.
fn requests_edges(options: &ReadOptions) -> bool {
    let has_edge_roles = options.roles.iter().any(|choice| choice.role.is_edge_role());
    options.format == Format::Edges || (options.format == Format::Auto && has_edge_roles)
}

fn parse_by_format(bytes: &Bytes, options: &ReadOptions, preview: &mut Preview) -> Result<ParsedFile> {
    if signatures::is_npy(bytes) {
        preview.format = Some("NumPy".into());
        return Ok((Content::Array(npy::read_npy(bytes.clone())?), Attributes::default()));
    }
    if signatures::is_zip(bytes) {
        return Ok((parse_workbook(bytes, options, preview)?, Attributes::default()));
    }
    unsupported::reject_binary_formats(bytes)?;
    let text = unpack::decode_text(bytes)?;
    let prefix = String::from_utf8_lossy(&text[..text.len().min(PREFIX_LENGTH)]);
    // An explicit separator or count of skipped lines means that the file is delimited text, whatever its prefix.
    if options.separator == Separator::Auto && options.skip.is_none() {
        let is_applicable = |name: &str| match name {
            "word2vec" => !requests_edges(options) && vectors::has_word2vec_rows(&text),
            "LIBSVM" => !requests_edges(options),
            _ => true,
        };
        for (name, matches_prefix, parse_text) in TEXT_FORMATS {
            if matches_prefix(&prefix) && is_applicable(name) {
                preview.format = Some(name.into());
                return parse_text(&String::from_utf8_lossy(&text), options);
            }
        }
        unsupported::reject_text_formats(&prefix)?;
    }

    // The first line of a KONECT edge list declares the kind of graph.
    let is_bipartite = prefix.starts_with("% bip ");
    let is_konect = is_bipartite || prefix.starts_with("% sym ") || prefix.starts_with("% asym ");
    let is_edge_list = requests_edges(options) || (is_konect && options.format == Format::Auto);
    let mut content = parse_delimited_text(text, options, is_edge_list, preview)?;
    let grid = content.grid_mut();
    grid.style.has_byte_order_mark = unpack::has_byte_order_mark(bytes);
    grid.style.is_plain_csv = grid.style.separator == b',' && grid.text().len() == bytes.len();
    if let Content::Edges(list) = &mut content {
        list.is_bipartite = is_bipartite;
    }
    Ok((content, Attributes::default()))
}

/// Converts a workbook's sheet to CSV, and parses that as any delimited text.
fn parse_workbook(bytes: &[u8], options: &ReadOptions, preview: &mut Preview) -> Result<Content> {
    preview.format = Some("Excel".into());
    let (text, note) = xlsx::read_sheet(bytes, options, preview)?;
    let options = ReadOptions { separator: Separator::Comma, ..options.clone() };
    let result = parse_delimited_text(text, &options, requests_edges(&options), preview);
    preview.separator = None;
    let mut content = result?;
    let grid = content.grid_mut();
    grid.record_noun = Some("row");
    grid.notes.splice(..0, note);
    Ok(content)
}

/// Parses `text` as an edge list if `is_edge_list` is set or one is detected, and otherwise as a table.
fn parse_delimited_text(
    text: Bytes,
    options: &ReadOptions,
    is_edge_list: bool,
    preview: &mut Preview,
) -> Result<Content> {
    let find_grid = |header, is_edge_list, preview: &mut Preview| {
        find_table(text.clone(), &ReadOptions { header, ..options.clone() }, is_edge_list, preview)
    };
    if options.transpose {
        let grid = transpose_grid(&find_grid(Header::Auto, false, preview)?, options.header, preview)?;
        return Ok(if is_edge_list { Content::Edges(EdgeList::new(grid)) } else { Content::Table(grid) });
    }
    let mut grid = find_grid(options.header, is_edge_list, preview)?;
    unsupported::reject_cytoscape_edge_table(&grid, options)?;
    if !is_edge_list {
        match options.format {
            Format::Auto if edges::has_edge_header(&grid) => return Ok(Content::Edges(EdgeList::new(grid))),
            Format::Auto if edges::has_relation_column(&grid) => grid = find_grid(options.header, true, preview)?,
            _ => return Ok(Content::Table(grid)),
        }
    }
    if options.header == Header::Auto && edges::has_undetected_header(&grid) {
        grid = find_grid(Header::Yes, true, preview)?;
        grid.notes.push(format!("Took {} as the header.", format_list(grid.column_names())));
    }
    Ok(Content::Edges(EdgeList::new(grid)))
}

/// Transposes `grid`. Its header becomes the first column, and `header` applies to the new first row.
fn transpose_grid(grid: &Grid, header: Header, preview: &mut Preview) -> Result<Grid> {
    let columns = grid.read_columns()?;
    let header_row_count = usize::from(grid.header.is_some());
    let row_count = grid.column_count;
    let column_count = header_row_count + columns.first().map_or(0, |column| column.len());
    limits::check_table(row_count, column_count)?;
    let separator = grid.dialect.separator;
    let text = Grid::write_csv(row_count, column_count, separator, &mut |row, column, cell| match &grid.header {
        Some(names) if column == 0 => cell.extend(&names[row]),
        _ => cell.extend(columns[row].get(column - header_row_count)),
    })?;
    let options = ReadOptions {
        header,
        separator: Separator::from_byte(separator),
        skip: Some(0),
        skip_footer: Some(0),
        ..ReadOptions::default()
    };
    let mut transposed = find_table(text, &options, false, &mut Preview::default())?;
    preview.has_header = Some(transposed.header.is_some());
    transposed.record_noun = Some("row");
    transposed.notes = grid.notes.clone();
    Ok(transposed)
}
