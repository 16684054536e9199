//! Unsupported formats, which are recognised so that the error can name them and suggest a conversion.

use super::statements::iterate_statements;
use crate::data::read::{Grid, unpack};
use crate::data::{Format, ReadOptions};
use crate::{Error, Result};

const SAVE_AS_CSV: &str = "Save the table as CSV";
const SAVE_AS_GRAPHML: &str = "Save the graph as GraphML or as an edge list";
const SAVE_AS_CSV_OR_GRAPHML: &str = "Save the table as CSV, or the graph as GraphML";
const UNPACK: &str = "Unpack it, and open the file inside";

/// For each binary format: its magic numbers, its description and the advice.
const SIGNATURES: [(&[&[u8]], &str, &str); 11] = [
    (
        &[b"\xd0\xcf\x11\xe0"],
        "an .xls workbook or one with a password",
        "Save the sheet as .xlsx without one, or as CSV",
    ),
    (
        &[b"BZh91AY", b"\xfd7zXZ", b"\x28\xb5\x2f\xfd", b"7z\xbc\xaf", b"Rar!\x1a"],
        "a compressed file other than gzip",
        UNPACK,
    ),
    (&[b"PAR1\x15", b"ARROW1\0", b"FEA1\0"], "a Parquet or Arrow file", SAVE_AS_CSV),
    (&[b"\x89HDF"], "an HDF5 file, such as .h5ad", "Save the matrix as .npy, and its labels as CSV"),
    (&[b"MATLAB 5.0", b"MATLAB 7.3"], "a MATLAB file", "Save the matrix with writematrix"),
    (&[b"RDX2\n", b"RDX3\n", b"X\n\0\0\0"], "an R data file", "Save the table with write.csv"),
    (&[b"$FL2", b"$FL3"], "an SPSS file", SAVE_AS_CSV),
    (&[b"<stata_dta>"], "a Stata file", SAVE_AS_CSV),
    (&[b"SQLite format 3\0"], "an SQLite database", SAVE_AS_CSV),
    (
        &[b"\x80\x02}", b"\x80\x02c", b"\x80\x03c", b"\x80\x04\x95", b"\x80\x05\x95"],
        "a Python pickle",
        "Save it as CSV or .npy",
    ),
    (&[b"%PDF-"], "a PDF", SAVE_AS_CSV),
];

pub fn create_unsupported_error(description: &str, advice: &str) -> Error {
    Error::File(format!("This is {description}, which cannot be read. {advice}."))
}

/// Rejects `bytes` if they are not text.
pub fn reject_binary_formats(bytes: &[u8]) -> Result<()> {
    let prefix = &bytes[..bytes.len().min(4096)];
    for (magic_numbers, description, advice) in SIGNATURES {
        if magic_numbers.iter().any(|magic| prefix.starts_with(magic)) {
            return Err(create_unsupported_error(description, advice));
        }
    }
    if prefix.get(257..262) == Some(b"ustar") {
        return Err(create_unsupported_error("a tar archive", UNPACK));
    }
    let control_count = prefix.iter().filter(|byte| matches!(byte, 0..=8 | 14..=25 | 28..=31)).count();
    if control_count > 2 && control_count * 25 > prefix.len() && !unpack::has_byte_order_mark(prefix) {
        return Err(create_unsupported_error("a binary file", "Save the table as CSV (UTF-8) or as .npy"));
    }
    Ok(())
}

/// Rejects the text that starts with `prefix` if it is in a known format that is not rows of cells.
pub fn reject_text_formats(prefix: &str) -> Result<()> {
    let mut lines = iterate_statements(prefix, '#').map(|(_, line)| line).filter(|line| !line.starts_with("//"));
    let first_line = lines.clone().next().unwrap_or_default().to_ascii_lowercase();
    let starts_with_any = |markers: &[&str]| markers.iter().any(|marker| first_line.starts_with(marker));
    let after_bracket = prefix.trim_start().strip_prefix(['{', '[']).map(str::trim_start);
    let is_dimacs_header =
        |line: &str| ["p edge ", "p sp ", "p col ", "p max "].iter().any(|marker| line.starts_with(marker));
    let opens_block = lines.clone().take(2).any(|line| line.contains('{'));
    let (description, advice) = if starts_with_any(&["<?xml", "<!doctype", "<html", "<table", "<svg"]) {
        ("XML or a web page", SAVE_AS_CSV_OR_GRAPHML)
    } else if after_bracket.is_some_and(|text| text.starts_with(['{', '[', '"'])) {
        ("JSON", SAVE_AS_CSV_OR_GRAPHML)
    } else if starts_with_any(&["graph", "digraph", "strict "]) && opens_block {
        ("a Graphviz DOT file", "Convert it with gv2gml")
    } else if first_line == "dl" || starts_with_any(&["dl n=", "dl n =", "dl, n"]) {
        ("a UCINET DL file", SAVE_AS_GRAPHML)
    } else if starts_with_any(&["nodedef>"]) {
        ("a GUESS GDF file", SAVE_AS_GRAPHML)
    } else if starts_with_any(&["(tlp ", "leda.graph", "*node data", ">>graph6<<"]) {
        ("a Tulip, LEDA, VNA or graph6 file", SAVE_AS_GRAPHML)
    } else if lines.find(|line| *line != "c" && !line.starts_with("c ")).is_some_and(is_dimacs_header) {
        ("a DIMACS graph", SAVE_AS_GRAPHML)
    } else {
        return Ok(());
    };
    Err(create_unsupported_error(description, advice))
}

/// Rejects Cytoscape's edge table, which has both endpoints in one cell, unless `options` say how to read it.
pub fn reject_cytoscape_edge_table(grid: &Grid, options: &ReadOptions) -> Result<()> {
    let has_column = |name: &str| grid.header.iter().flatten().any(|heading| heading == name.as_bytes());
    let is_edge_table = has_column("shared interaction") && has_column("shared name") && !has_column("source");
    let is_explicit = !options.roles.is_empty() || options.format == Format::Table;
    if is_edge_table && !is_explicit {
        return Err(create_unsupported_error("Cytoscape's edge table", "Export the network itself, as GraphML or SIF"));
    }
    Ok(())
}
