//! NIST's Matrix Market format. A square sparse matrix is read as a graph, and any other as an array.

use super::statements::{iterate_statements, line_error, starts_with_keyword};
use crate::data::read::attributes::Attributes;
use crate::data::read::cell::trim_zero_fraction;
use crate::data::read::content::{Content, ParsedFile};
use crate::data::read::edges::EdgeList;
use crate::data::read::messages::format_quantity;
use crate::data::read::{BinaryArray, Grid};
use crate::data::{Format, Matrix, ReadOptions, limits};
use crate::{Error, Result};

const FORMAT_NAME: &str = "Matrix Market";

/// What the banner and the size line declare.
struct MatrixHeader {
    row_count: usize,
    column_count: usize,
    /// The number of entries of a sparse matrix, or `None` for a dense one.
    entry_count: Option<usize>,
    is_symmetric: bool,
    /// Whether the entries have no values.
    is_pattern: bool,
}

/// Accepts any number of leading percent signs, because Network Repository writes one where there should be two.
pub fn is_matrix_market(prefix: &str) -> bool {
    prefix.starts_with('%') && starts_with_keyword(prefix.trim_start_matches('%'), "MatrixMarket")
}

pub fn read_matrix_market(text: &str, options: &ReadOptions) -> Result<ParsedFile> {
    let header = parse_header(text)?;
    let requests_points =
        options.format == Format::Table || matches!(options.matrix, Matrix::Similarity | Matrix::Distance);
    let content = match header.entry_count {
        Some(entry_count) if header.row_count == header.column_count && !requests_points => {
            limits::check(entry_count, limits::EDGES, "edges")?;
            Content::Edges(read_edge_list(text, &header)?)
        }
        _ => Content::Array(read_array(text, &header)?),
    };
    Ok((content, Attributes::default()))
}

fn parse_header(text: &str) -> Result<MatrixHeader> {
    let banner = text.split(['\n', '\r']).next().unwrap_or_default().to_ascii_lowercase();
    let declares = |keyword: &str| banner.split_whitespace().any(|token| token == keyword);
    if declares("complex") || declares("skew-symmetric") {
        return Err(line_error(
            FORMAT_NAME,
            1,
            "declares a complex or skew-symmetric matrix. Save its absolute values",
        ));
    }
    let (line_number, size_line) = iterate_statements(text, '%').next().unwrap_or((1, ""));
    let sizes: Option<Vec<usize>> = size_line.split_whitespace().map(|size| size.parse().ok()).collect();
    let (row_count, column_count, entry_count) = match (declares("coordinate"), sizes.as_deref()) {
        (true, Some(&[row_count, column_count, entry_count])) => (row_count, column_count, Some(entry_count)),
        (false, Some(&[row_count, column_count])) => (row_count, column_count, None),
        _ => return Err(line_error(FORMAT_NAME, line_number, "should give the numbers of rows, columns and entries")),
    };
    limits::check(row_count, limits::ROWS, "rows")?;
    limits::check(entry_count.unwrap_or(0), limits::CELLS, "entries")?;
    let is_symmetric = declares("symmetric") && row_count == column_count;
    Ok(MatrixHeader { row_count, column_count, entry_count, is_symmetric, is_pattern: declares("pattern") })
}

/// Calls `visit` with the zero-based row, the zero-based column and the value of each entry below the size line.
fn for_each_entry(text: &str, header: &MatrixHeader, visit: &mut dyn FnMut(usize, usize, f64)) -> Result<()> {
    let &MatrixHeader { row_count, column_count, entry_count, is_symmetric, .. } = header;
    // A dense matrix is listed column by column, and a symmetric one from the diagonal down.
    let mut dense_positions =
        (0..column_count).flat_map(|j| (if is_symmetric { j } else { 0 }..row_count).map(move |i| (i, j)));
    let mut parsed_count = 0;
    for (line_number, line) in iterate_statements(text, '%').skip(1) {
        let mut tokens = line.split_whitespace();
        let mut parse_index =
            |size: usize| tokens.next()?.parse::<usize>().ok()?.checked_sub(1).filter(|&index| index < size);
        let position = match entry_count {
            Some(_) => parse_index(row_count).zip(parse_index(column_count)),
            None => dense_positions.next(),
        };
        let Some((i, j)) = position else {
            let description = format!("is outside the {row_count} × {column_count} matrix");
            return Err(line_error(FORMAT_NAME, line_number, &description));
        };
        let Ok(value) = tokens.next().map_or(Ok(1.0), fast_float2::parse) else {
            return Err(line_error(FORMAT_NAME, line_number, "has a value that is not a number"));
        };
        visit(i, j, value);
        parsed_count += 1;
    }
    let is_truncated = match entry_count {
        Some(entry_count) => parsed_count < entry_count,
        None => dense_positions.next().is_some(),
    };
    if is_truncated {
        let values = format_quantity(parsed_count, "value");
        return Err(Error::File(format!("The {FORMAT_NAME} file is truncated after {values}.")));
    }
    Ok(())
}

fn read_edge_list(text: &str, header: &MatrixHeader) -> Result<EdgeList> {
    let mut edges = Vec::new();
    for_each_entry(text, header, &mut |i, j, value| edges.push([(i + 1) as f64, (j + 1) as f64, value]))?;
    let names = &["row", "column", "weight"].map(String::from)[..if header.is_pattern { 2 } else { 3 }];
    let mut digits = zmij::Buffer::new();
    let grid = Grid::from_cells(Some(names), edges.len(), names.len(), "entry", &mut |edge, column, buffer| {
        buffer.extend(trim_zero_fraction(digits.format(edges[edge][column])));
    })?;
    let vertices = (1..=header.row_count).map(|vertex| vertex.to_string()).collect();
    Ok(EdgeList { vertices: Some(vertices), ..EdgeList::new(grid) })
}

fn read_array(text: &str, header: &MatrixHeader) -> Result<BinaryArray> {
    BinaryArray::from_entries(header.row_count, header.column_count, |set_entry| {
        for_each_entry(text, header, &mut |i, j, value| {
            set_entry(i, j, value);
            if header.is_symmetric {
                set_entry(j, i, value);
            }
        })
    })
}
