//! Pajek's networks (`.net`), and projects (`.paj`) of one network with its partitions and vectors.

use super::graph_builder::GraphBuilder;
use super::statements::{iterate_statements, line_error, starts_with_keyword};
use crate::data::read::cell;
use crate::data::read::content::ParsedFile;
use crate::data::text_column::TextColumn;
use crate::data::{ReadOptions, limits};
use crate::{Error, Result};

pub fn is_pajek(prefix: &str) -> bool {
    let first_line = iterate_statements(prefix, '%').next().map_or("", |(_, line)| line);
    starts_with_keyword(first_line, "*vertices") || starts_with_keyword(first_line, "*network")
}

pub fn read_pajek(text: &str, _: &ReadOptions) -> Result<ParsedFile> {
    let mut parser = PajekParser::default();
    for (line_number, line) in iterate_statements(text, '%') {
        parser.line_number = line_number;
        let tokens = split_tokens(line);
        match tokens[0].strip_prefix('*') {
            Some(keyword) => parser.start_section(keyword, &tokens[1..])?,
            None => parser.parse_line(&tokens)?,
        }
    }
    parser.build_edge_list()
}

/// What each line below a heading holds.
#[derive(Clone, Copy, Default, PartialEq)]
enum Section {
    Vertices,
    Edges,
    /// A vertex and all its neighbours.
    AdjacencyLists,
    /// Cells of an adjacency matrix.
    Matrix,
    /// One vertex's value in a partition or a vector.
    Column,
    #[default]
    Ignored,
}

#[derive(Default)]
struct PajekParser<'a> {
    builder: GraphBuilder,
    line_number: usize,
    section: Section,
    vertex_count: Option<usize>,
    /// In a two-mode network, the number of vertices of the first mode.
    first_mode_count: Option<usize>,
    vertex_attributes: Vec<Vec<(&'a str, &'a str)>>,
    /// The name and the values of each partition and vector.
    columns: Vec<(String, TextColumn)>,
    /// The row-major index of the next cell of a matrix.
    cell_index: usize,
}

impl<'a> PajekParser<'a> {
    /// Parses the heading `*keyword arguments…`.
    fn start_section(&mut self, keyword: &str, arguments: &[&str]) -> Result<()> {
        self.section = match keyword.to_ascii_lowercase().as_str() {
            // Partitions, vectors and ignored sections each have a `*Vertices` line of their own.
            "vertices" if self.section == Section::Column => Section::Column,
            "vertices" if self.section == Section::Ignored && self.vertex_count.is_some() => Section::Ignored,
            "vertices" => {
                self.declare_vertices(arguments)?;
                Section::Vertices
            }
            "network" if self.vertex_count.is_some() => {
                return Err(self.create_error("starts a second network. Save each in a file of its own"));
            }
            "edges" | "arcs" => Section::Edges,
            "edgeslist" | "arcslist" => Section::AdjacencyLists,
            "matrix" => Section::Matrix,
            "partition" | "vector" => {
                let name = if arguments.is_empty() { keyword.into() } else { arguments.join(" ") };
                self.columns.push((name, TextColumn::default()));
                Section::Column
            }
            _ => Section::Ignored,
        };
        self.cell_index = 0;
        Ok(())
    }

    fn declare_vertices(&mut self, arguments: &[&str]) -> Result<()> {
        let vertex_count = parse_integer(arguments, 0).ok_or_else(|| self.create_error("has no vertex count"))?;
        limits::check(vertex_count, limits::ROWS, "vertices")?;
        self.vertex_count = Some(vertex_count);
        self.first_mode_count = parse_integer(arguments, 1).filter(|count| (1..vertex_count).contains(count));
        self.vertex_attributes = vec![Vec::new(); vertex_count];
        Ok(())
    }

    fn parse_line(&mut self, tokens: &[&'a str]) -> Result<()> {
        match self.section {
            Section::Vertices => {
                let vertex = self.parse_vertex(tokens, 0)?;
                self.vertex_attributes[vertex - 1] = parse_vertex_attributes(&tokens[1..]);
            }
            Section::Edges => {
                let weight = tokens.get(2).filter(|token| cell::is_number(token.as_bytes()));
                self.add_edge(self.parse_vertex(tokens, 0)?, self.parse_vertex(tokens, 1)?, weight.unwrap_or(&""))?;
            }
            Section::AdjacencyLists => {
                for index in 1..tokens.len() {
                    self.add_edge(self.parse_vertex(tokens, 0)?, self.parse_vertex(tokens, index)?, "")?;
                }
            }
            Section::Matrix => {
                for token in tokens {
                    self.parse_matrix_cell(token)?;
                }
            }
            Section::Column => {
                if let Some((_, values)) = self.columns.last_mut() {
                    values.push(tokens[0].as_bytes());
                }
            }
            Section::Ignored => {}
        }
        Ok(())
    }

    /// Parses `tokens[index]` as a vertex number, which starts at 1.
    fn parse_vertex(&self, tokens: &[&str], index: usize) -> Result<usize> {
        let vertex_count = self.vertex_count.unwrap_or(0);
        let vertex = parse_integer(tokens, index).filter(|vertex| (1..=vertex_count).contains(vertex));
        vertex.ok_or_else(|| self.create_error(&format!("needs a vertex number from 1 to {vertex_count}")))
    }

    /// Adds the edge of the next cell, unless it is 0. A two-mode matrix has the first mode as rows and the second as
    /// columns.
    fn parse_matrix_cell(&mut self, token: &str) -> Result<()> {
        let vertex_count = self.vertex_count.unwrap_or(0);
        let row_count = self.first_mode_count.unwrap_or(vertex_count);
        let column_offset = self.first_mode_count.unwrap_or(0);
        let column_count = vertex_count - column_offset;
        let Some(row) = self.cell_index.checked_div(column_count).filter(|&row| row < row_count) else {
            return Err(self.create_error(&format!("is outside the {row_count} × {column_count} matrix")));
        };
        if cell::parse_number(token.as_bytes(), b'.') != Some(0.0) {
            self.add_edge(1 + row, 1 + column_offset + self.cell_index % column_count, token)?;
        }
        self.cell_index += 1;
        Ok(())
    }

    fn add_edge(&mut self, source: usize, target: usize, weight: &str) -> Result<()> {
        self.builder.add_edge(&source.to_string(), &target.to_string(), &[("weight", weight)])
    }

    fn create_error(&self, description: &str) -> Error {
        line_error("Pajek", self.line_number, description)
    }

    fn build_edge_list(mut self) -> Result<ParsedFile> {
        for (vertex, mut attributes) in self.vertex_attributes.into_iter().enumerate() {
            for (name, values) in self.columns.iter().filter(|(_, values)| vertex < values.len()) {
                attributes.push((name, str::from_utf8(values.get(vertex)).unwrap_or_default()));
            }
            self.builder.add_vertex(&(vertex + 1).to_string(), &attributes)?;
        }
        self.builder.build_edge_list(&["label"])
    }
}

fn parse_integer(tokens: &[&str], index: usize) -> Option<usize> {
    tokens.get(index)?.parse().ok()
}

/// Parses what follows a vertex number: a label, then coordinates and a shape, which are skipped, and key-value pairs.
fn parse_vertex_attributes<'a>(tokens: &[&'a str]) -> Vec<(&'a str, &'a str)> {
    const SHAPES: [&str; 6] = ["ellipse", "box", "diamond", "triangle", "cross", "empty"];
    let Some((label, remaining)) = tokens.split_first() else { return Vec::new() };
    let is_geometry = |token: &&&str| cell::is_number(token.as_bytes()) || SHAPES.contains(token);
    let geometry_count = remaining.iter().take_while(is_geometry).count();
    let (pairs, _) = remaining[geometry_count..].as_chunks();
    [("label", *label)].into_iter().chain(pairs.iter().map(|&[key, value]| (key, value))).collect()
}

/// Splits a non-blank `line` at whitespace, which gives at least one token. Quoted text is one token.
fn split_tokens(line: &str) -> Vec<&str> {
    let mut tokens = Vec::new();
    for (index, segment) in line.split('"').enumerate() {
        let is_quoted = index % 2 == 1;
        if is_quoted { tokens.push(segment) } else { tokens.extend(segment.split_whitespace()) }
    }
    tokens
}
