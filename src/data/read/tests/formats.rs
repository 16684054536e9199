//! The formats that a file declares, the unsupported ones, and compression and encodings.

use std::collections::BTreeMap;
use std::io::{Cursor, Read, Write};

use super::*;
use crate::error::ErrorKind;

/// A file in each dialect that no fixture covers, with its expected edges or first point.
pub const SAMPLES: [(&str, &str); 10] = [
    ("*Vertices 3\n1 \"a b\" 0.1 0.2\n2 c\n3 d\n*Arcslist\n1 2 3\n*Edges\n2 3 4\n", "a b-c:1 a b-d:1 c-d:4"),
    ("% two modes\n*Vertices 4 2\n*Matrix\n1 0\n2 3\n", "1-3:1 2-3:2 2-4:3"),
    ("*Network n\n*Vertices 3\n*Edges\n1 2\n*Partition side\n*Vertices 3\n1\n1\n2\n", "1-2:1"),
    (
        "Creator \"x\"\ngraph\n[\n# note\n edge [ source 2 target 1 value 3 ] node [ id 1 graphics [ x 1 ] ] node [ id 2 ] ]",
        "1-2:3",
    ),
    (
        "<graphml><key id='w' for='edge' attr.name='weight'><default>5</default></key><graph><node id='a'/>\
         <edge source='a' target='b'/><edge source='b' target='c'><data key='w'><![CDATA[2]]></data></edge></graph></graphml>",
        "a-b:5 b-c:2",
    ),
    ("%%MatrixMarket matrix coordinate pattern general\n3 3 3\n1 2\n2 1\n2 3\n", "1-2:1 2-3:1"),
    ("%%MatrixMarket matrix array real general\n% by columns\n3 2\n1\n2\n3\n4\n5\n6\n", "[1.0, 4.0]"),
    ("%%MatrixMarket matrix coordinate real general\n2 3 2\n1 3 7.5\n2 1 1\n", "[0.0, 0.0, 7.5]"),
    (
        "@RELATION r\n@ATTRIBUTE 'a b' NUMERIC\n@attribute c real\n@attribute k {'x, y',z}\n@DATA\n{1 2.5}\n1,2,'x, y' % note\n3,4,z\n",
        "[0.0, 2.5]",
    ),
    ("3 2\nNew York 1 2 \n\" 3 4 \n# 5 6 \n", "[1.0, 2.0]"),
];

pub fn create_zip(entries: impl IntoIterator<Item = (impl AsRef<str>, impl AsRef<[u8]>)>) -> Vec<u8> {
    let mut archive = zip::ZipWriter::new(Cursor::new(Vec::new()));
    let options = zip::write::SimpleFileOptions::default().compression_method(zip::CompressionMethod::Stored);
    for (name, content) in entries {
        archive.start_file(name.as_ref(), options).unwrap();
        archive.write_all(content.as_ref()).unwrap();
    }
    archive.finish().unwrap().into_inner()
}

pub fn read_zip_entries(file: &[u8]) -> BTreeMap<String, Vec<u8>> {
    let mut archive = zip::ZipArchive::new(Cursor::new(file)).unwrap();
    let mut entries = BTreeMap::new();
    for index in 0..archive.len() {
        let mut entry = archive.by_index(index).unwrap();
        let mut content = Vec::new();
        entry.read_to_end(&mut content).unwrap();
        entries.insert(String::from_utf8_lossy(entry.name_raw()).into_owned(), content);
    }
    entries
}

#[track_caller]
fn assert_rejected(file: impl AsRef<[u8]>, expected_kind: ErrorKind, expected_text: &str) {
    let error = try_read(file, &ReadOptions::default()).unwrap_err();
    assert!(error.kind() == expected_kind && error.to_string().contains(expected_text), "{expected_text}: {error:?}");
}

#[test]
fn each_dialect_of_each_format_gives_the_expected_values() {
    for (file, expected) in SAMPLES {
        let dataset = try_read(file, &ReadOptions::default()).unwrap_or_else(|error| panic!("{error}\n{file}"));
        let actual = dataset.points().map_or_else(|| format_edges(&dataset), |points| format!("{:?}", points.row(0)));
        assert_eq!(actual, expected, "{file}");
    }
    assert_eq!(format_labels(&read_default(SAMPLES[8].0)), "x, y x, y z");
    assert_eq!(read_default(SAMPLES[9].0).ids.unwrap(), ["New York", "\"", "#"]);
}

#[test]
fn every_graph_format_gives_the_same_edges_and_attributes() {
    let expected_edges =
        "ash-birch:2 ash-red cedar:2 birch-red cedar:2 red cedar-élm:0.5 élm-fir & co:2 élm-gum:2 fir & co-gum:2";
    for name in ["networkx.gml", "networkx.graphml", "networkx.gexf", "networkx.net", "igraph.graphml"] {
        let dataset = read_default(load_fixture(&format!("formats/{name}")));
        assert_eq!(format_edges(&dataset), expected_edges, "{name}");
        assert_eq!(format_labels(&dataset), "north north north south south south ?", "{name}");
        assert_eq!(dataset.to_table().read_column("side").unwrap()[3].text, "south", "{name}");
    }
    let matrix_market = read_default(compress_gzip(&load_fixture("formats/scipy.mtx")));
    assert_eq!(matrix_market.input.vertex_count(), 7);
    assert!(format_edges(&matrix_market).contains("3-4:0.5 4-5:2"));

    let options = ReadOptions { unweighted: true, ..options_with_roles(&[("side", Role::Ignored)]) };
    let unweighted = try_read(load_fixture("formats/networkx.gml"), &options).unwrap();
    assert!(format_edges(&unweighted).contains("cedar-élm:1") && unweighted.labels.is_none());
}

#[test]
fn a_workbook_gives_the_requested_sheet_or_else_the_first_with_data() {
    let file = load_fixture("formats/trees.xlsx");
    let expected = read_default(load_fixture("trees.csv"));
    let actual = read_default(&file);
    assert_eq!(actual.points(), expected.points());
    assert_eq!(actual.labels, expected.labels);
    assert_eq!(actual.to_table().read_column("date").unwrap()[0].text, "2024-01-02");
    assert_has_note(&actual, "Took sheet “Trees”, not “About”, “Paths”.");

    let read_sheet = |name: &str| try_read(&file, &ReadOptions { sheet: Some(name.into()), ..ReadOptions::default() });
    for name_or_number in ["paths", "3"] {
        assert_eq!(format_edges(&read_sheet(name_or_number).unwrap()), "a-b:1 b-c:1");
    }
    assert!(read_sheet("Shrubs").unwrap_err().to_string().contains("which has “About”, “Trees”, “Paths”"));
}

#[test]
fn an_unsupported_format_is_named_in_the_error() {
    for (file, format_name) in [
        (&create_zip([("x.npy", "")])[..], ".npz"),
        (&create_zip([("content.xml", "")]), "OpenDocument"),
        (&create_zip([("a.csv", "1,2")]), "Unzip"),
        (b"\xd0\xcf\x11\xe0\xa1", ".xls"),
        (b"\x89HDF\r\n", "HDF5"),
        (&compress_gzip(b"X\n\0\0\0\x03"), "R data"),
        (b"// made\nstrict digraph G {\n a -> b\n}", "DOT"),
        (b"DL N=3\nFORMAT = EDGELIST1\n", "UCINET"),
        (b"c made\np edge 2 1\ne 1 2\n", "DIMACS"),
        (b"nodedef>name VARCHAR\na\n", "GDF"),
        (b"{\"x\": 1}\n{\"x\": 2}\n", "JSON"),
        (b"0 1 2 3\n1 2\n2 3 4\n3 4\n4\n", "adjacency list"),
        (&load_fixture("kinds/adjacency-list.csv"), "adjacency list"),
        (&load_fixture("kinds/cytoscape-edge-table.csv"), "Cytoscape"),
    ] {
        assert_rejected(file, ErrorKind::File, format_name);
    }
}

#[test]
fn a_malformed_file_is_rejected_in_the_terms_of_its_format() {
    for (file, expected) in [
        ("graph [ node [ id 1 ]", "GML file is truncated"),
        ("graph [ node [ id 1 ] node [ id 1 ] ]", "vertex “1” twice"),
        ("<graphml><graph><node id='a'/>", "GraphML file is truncated"),
        ("<!DOCTYPE g [<!ENTITY a 'b'>]>\n<gexf>&a;</gexf>", "Line 2 of the GEXF file"),
        ("*Vertices 2\n*Edges\n1 3\n", "Line 3 of the Pajek file needs a vertex number from 1 to 2"),
        ("%%MatrixMarket matrix coordinate real general\n2 2 2\n1 2 1\n", "truncated after 1 value"),
        ("@relation r\n@attribute a real\n@data\n1,2\n", "Line 4 of the ARFF file has 2 values"),
        (" \n", "empty"),
    ] {
        assert_rejected(file, ErrorKind::File, expected);
    }
    for (file, expected) in [
        (load_fixture("formats/trees.xlsx"), "workbook or zip archive is damaged or truncated"),
        (load_fixture("formats/six-points.npy"), ".npy file is damaged or truncated"),
        (compress_gzip(b"a,b\n1,2\n"), "gzip file is damaged or truncated"),
    ] {
        assert_rejected(&file[..file.len() - 9], ErrorKind::File, expected);
    }
}

#[test]
fn an_error_that_a_reading_option_can_avoid_is_a_data_error() {
    for (file, expected) in [
        ("%%MatrixMarket matrix coordinate real general\n2 2 1\n1 2 -1\n", "Entry 1, column “weight”"),
        ("2 2\na 1 2\nb 1\n", "Line 3 of the word2vec file"),
    ] {
        assert_rejected(file, ErrorKind::Data, expected);
    }
}

#[test]
fn sizes_and_nesting_above_a_limit_are_rejected_before_allocation() {
    let mut entries = read_zip_entries(&load_fixture("formats/trees.xlsx"));
    let corner_cells = r#"<c r="A1"><v>1</v></c><c r="XFD1048576"><v>1</v></c>"#;
    for (_, content) in entries.iter_mut().filter(|(name, _)| name.starts_with("xl/worksheets/")) {
        *content = format!("<worksheet><sheetData><row>{corner_cells}</row></sheetData></worksheet>").into();
    }
    for (file, expected) in [
        (create_zip(entries), "100,000,000 cells"),
        (format!("graph [ {}", "a [ ".repeat(100)).into_bytes(), "nesting"),
        (format!("<graphml>{}", "<a>".repeat(100)).into_bytes(), "nesting"),
        ("*Vertices 2000001\n".into(), "at least 2,000,001 vertices, which exceeds the limit of 2,000,000"),
        ("%%MatrixMarket matrix coordinate real general\n3000000 3000000 1\n".into(), "rows"),
        ("%%MatrixMarket matrix array real general\n100000 90000\n".into(), "cells"),
        ("1 1:2 99999999:1\n".into(), "columns"),
    ] {
        assert_rejected(file, ErrorKind::Limit, expected);
    }
}

#[test]
fn an_archive_that_declares_too_many_bytes_is_rejected() {
    let mut archive = create_zip([("xl/workbook.xml", "x")]);
    let central_directory_offset = memchr::memmem::find(&archive, b"PK\x01\x02").unwrap();
    archive[central_directory_offset + 24..][..4].copy_from_slice(&700_000_000u32.to_le_bytes());
    assert_rejected(archive, ErrorKind::File, "at least 700 MB, which exceeds the limit of 600 MB");
}

#[test]
fn python_2_npy_headers_are_accepted() {
    assert_eq!(read_values(tables::build_npy("|u1", "False", "(2L, 1L)", &[4, 5])), [4.0, 5.0]);
}

#[test]
fn concatenated_and_padded_gzip_members_are_accepted() {
    let file = [compress_gzip(b"a,b\n1,2\n"), compress_gzip(b"3,5\n"), vec![0; 500]].concat();
    assert_eq!(read_values(file), [1.0, 2.0, 3.0, 5.0]);
}

#[cfg(feature = "web")]
#[test]
fn workbooks_legacy_encodings_and_gzip_need_the_converters() {
    for (name, expected) in [
        ("formats/trees.xlsx", true),
        ("trees-utf16.txt", true),
        ("kinds/french-1252.csv", true),
        ("trees.csv", false),
        ("formats/networkx.graphml", false),
        ("formats/six-points.npy", false),
    ] {
        assert_eq!(needs_converters(&load_fixture(name)), expected, "{name}");
    }
    assert!(needs_converters(&compress_gzip(&load_fixture("kinds/french-1252.csv"))));
    assert!(needs_converters(&["1,2\n".repeat(100_000).as_bytes(), b"\xe9"].concat()));
    assert!(!needs_converters("\u{feff}é,b\n1,2\n".as_bytes()));
}

#[test]
fn windows_code_pages_are_decoded() {
    for (encoding, names) in [
        (encoding_rs::WINDOWS_1252, ["Größe", "Höhe über dem Meer"]),
        (encoding_rs::WINDOWS_1250, ["wysokość drzewa", "średnica gałęzi"]),
        (encoding_rs::WINDOWS_1251, ["высота дерева", "ширина ствола"]),
        (encoding_rs::SHIFT_JIS, ["木の高さ", "幹の太さ"]),
    ] {
        let text = format!("{}\n1,5;2\n3;4\n", names.join(";"));
        let (file, ..) = encoding.encode(&text);
        assert_eq!(read_default(file).features, names);
    }
}
