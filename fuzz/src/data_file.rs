//! Harnesses for data files.
//!
//! An input is a file, optionally followed by the byte 0xFF and four bytes that encode its reading options. So every
//! fixture is a valid seed as it is.

use dirichlet_densifier::data::{
    self, Categories, ColumnRole, Dataset, Decimal, Format, Header, LabelFile, Matrix, ReadOptions, Role, Separator,
};
use dirichlet_densifier::{Input, Progress};
use libfuzzer_sys::Corpus;

pub fn fuzz_delimited(input: &[u8]) -> Corpus {
    let (file, options) = split_input(input);
    fuzz_text(file, &options)
}

pub fn fuzz_aligned(input: &[u8]) -> Corpus {
    let (file, options) = split_input(input);
    if !file.contains(&b' ') {
        return Corpus::Reject;
    }
    fuzz_text(file, &ReadOptions { separator: Separator::Space, ..options })
}

pub fn fuzz_edge_list(input: &[u8]) -> Corpus {
    let (file, options) = split_input(input);
    fuzz_text(file, &ReadOptions { format: Format::Edges, ..options })
}

/// Rejects archives and the formats with declared sizes, which would spend the time outside the text parser.
fn fuzz_text(file: &[u8], options: &ReadOptions) -> Corpus {
    if file.starts_with(b"PK") || contains(file, "*vertices") || contains(file, "%matrixmarket") {
        return Corpus::Reject;
    }
    read_and_check(file, options)
}

/// Reads an input that contains `signature`, in any ASCII case.
pub fn fuzz_format(input: &[u8], signature: &str) -> Corpus {
    let (file, options) = split_input(input);
    if !contains(file, signature) {
        return Corpus::Reject;
    }
    read_self_describing(file, options)
}

/// Like [`fuzz_format`], for a format that allocates according to the sizes that it declares.
pub fn fuzz_sized_format(input: &[u8], signature: &str) -> Corpus {
    if has_large_size(input) { Corpus::Reject } else { fuzz_format(input, signature) }
}

pub fn fuzz_gml(input: &[u8]) -> Corpus {
    if input.contains(&b'[') { fuzz_format(input, "graph") } else { Corpus::Reject }
}

/// Reads an input whose first line looks like word2vec's header or a LIBSVM row.
pub fn fuzz_vectors(input: &[u8]) -> Corpus {
    let (file, options) = split_input(input);
    let first_line = file.split(|&byte| byte == b'\n').next().unwrap_or_default();
    let is_word2vec = first_line.iter().all(|byte| byte.is_ascii_digit() || byte.is_ascii_whitespace());
    let is_libsvm = first_line.contains(&b':') && !has_large_size(file);
    if is_word2vec || is_libsvm { read_self_describing(file, options) } else { Corpus::Reject }
}

/// Reads `file` without the options that would force it to be parsed as delimited text.
fn read_self_describing(file: &[u8], options: ReadOptions) -> Corpus {
    read_and_check(file, &ReadOptions { separator: Separator::Auto, skip: None, ..options })
}

fn read_and_check(file: &[u8], options: &ReadOptions) -> Corpus {
    if let Ok(dataset) = data::read(file, options, Progress::NONE) {
        check_dataset(&dataset);
    }
    Corpus::Keep
}

/// Asserts that `dataset` has finite values, and one label, id, position and row for each vertex.
pub fn check_dataset(dataset: &Dataset) {
    let vertex_count = dataset.input.vertex_count();
    match &dataset.input {
        Input::Points(points) => assert!(points.values().iter().all(|value| value.is_finite())),
        Input::Graph(graph) => assert!(graph.edges().iter().all(|edge| edge.weight.is_finite() && edge.weight > 0.0)),
    }
    if let Some(labels) = &dataset.labels {
        assert_eq!(labels.of.len(), vertex_count);
        assert!(labels.of.iter().flatten().all(|&class| (class as usize) < labels.names.len()));
    }
    if let Some(ids) = &dataset.ids {
        assert_eq!(ids.len(), vertex_count);
    }
    if let Some(positions) = &dataset.positions {
        assert_eq!(positions.len(), vertex_count);
        assert!(positions.as_flattened().iter().all(|coordinate| coordinate.is_finite()));
    }
    for vertex in 0..vertex_count {
        assert_eq!(dataset.vertex_of(dataset.row_of(vertex)), Some(vertex));
    }
}

fn contains(file: &[u8], pattern: &str) -> bool {
    file.windows(pattern.len()).any(|window| window.eq_ignore_ascii_case(pattern.as_bytes()))
}

/// Whether `file` has an integer that, as a size, would be within the limits and yet take seconds to allocate and fill.
fn has_large_size(file: &[u8]) -> bool {
    let tokens = file.split(|&byte| !byte.is_ascii_digit() && byte != b'.');
    let mut integers = tokens.filter_map(|token| str::from_utf8(token).ok()?.parse::<usize>().ok());
    integers.any(|size| (300..=data::limits::ROWS).contains(&size))
}

/// Splits `input` into the file and its reading options.
fn split_input(input: &[u8]) -> (&[u8], ReadOptions) {
    match *input {
        [ref file @ .., 0xff, a, b, c, d] => (file, decode_options(u32::from_le_bytes([a, b, c, d]), file)),
        _ => (input, ReadOptions::default()),
    }
}

/// Decodes `code` as a mixed-radix number with one digit for each option. A label file is `file` itself.
fn decode_options(mut code: u32, file: &[u8]) -> ReadOptions {
    use Role::*;
    let code = &mut code;
    let column = take_choice(code, &[None, Some("1"), Some("2"), Some("3")]);
    let role = take_choice(code, &[Feature, Category, Ordered, Label, Id, Position, Source, Target, Weight, Ignored]);
    let matrices = [Matrix::Auto, Matrix::None, Matrix::Adjacency, Matrix::Similarity, Matrix::Distance];
    ReadOptions {
        roles: column.map(|column| ColumnRole::new(column, role)).into_iter().collect(),
        format: take_choice(code, &[Format::Auto, Format::Table, Format::Edges]),
        header: take_choice(code, &[Header::Auto, Header::Yes, Header::No]),
        decimal: take_choice(code, &[Decimal::Auto, Decimal::Point, Decimal::Comma]),
        separator: take_choice(code, &[Separator::Auto, Separator::Comma, Separator::Semicolon, Separator::Tab]),
        skip: take_choice(code, &[None, Some(0), Some(2)]),
        skip_footer: take_choice(code, &[None, Some(0), Some(2)]),
        transpose: take_choice(code, &[false, true]),
        missing: take_choice(code, &[None, Some("0")]).map(String::from).into_iter().collect(),
        unweighted: take_choice(code, &[false, true]),
        matrix: take_choice(code, &matrices),
        categories: take_choice(code, &[Categories::Auto, Categories::Yes, Categories::No]),
        labels: take_choice(code, &[false, true]).then(|| LabelFile { name: "labels".into(), bytes: file.into() }),
        ..ReadOptions::default()
    }
}

/// Removes the least significant digit of `code` in base `choices.len()`, and returns the choice that it selects.
fn take_choice<T: Copy>(code: &mut u32, choices: &[T]) -> T {
    let radix = choices.len() as u32;
    let digit = *code % radix;
    *code /= radix;
    choices[digit as usize]
}
