//! Tables whose rows are points.

use super::*;
use crate::error::ErrorKind;

const EXPECTED_VALUES: [f64; 6] = [1.5, -2.25, 3.0, 4.5, 0.125, 6.0];

/// Formats twenty rows under `header`. In `row_template`, F is a measurement, N the row's number and C one of three class codes.
fn format_table(header: &str, row_template: &str) -> String {
    let format_row = |index: usize| {
        let format_cell = |(column, cell): (usize, &str)| match cell {
            "F" => format!("{}.{}", (index * 7 + column * column * 3) % 11, index % 9 + 1),
            _ => cell.replace('N', &index.to_string()).replace('C', &(index % 3).to_string()),
        };
        row_template.split(',').enumerate().map(format_cell).collect::<Vec<_>>().join(",") + "\n"
    };
    format!("{header}\n{}", (0..20).map(format_row).collect::<String>())
}

/// Formats each column's role as its initial, or as `-` if it is ignored.
fn format_roles(file: &str, options: &ReadOptions) -> String {
    let get_initial = |role| if role == Role::Ignored { '-' } else { format!("{role:?}").remove(0) };
    preview_file(file, options).columns.iter().map(|column| get_initial(column.role)).collect()
}

#[test]
fn every_dialect_of_a_table_gives_the_same_points_and_labels() {
    let expected = read_default(load_fixture("trees.csv"));
    assert_eq!((expected.points().unwrap().len(), expected.features.len()), (40, 3));
    assert_eq!(expected.labels.as_ref().unwrap().names, ["oak", "élm"]);
    for name in [
        "semicolon-decimal-comma.csv",
        "utf16.txt",
        "title-and-blank-rows.csv",
        "pandas-index.csv",
        "r-rownames.txt",
        "numeric-id.csv",
        "constant-column.csv",
        "markup-and-formulas.csv",
    ] {
        let actual = read_default(load_fixture(&format!("trees-{name}")));
        assert_eq!(
            (actual.points(), &actual.labels, &actual.features),
            (expected.points(), &expected.labels, &expected.features),
            "{name}"
        );
    }
    assert_eq!(read_default(load_fixture("trees-no-header.csv")).points(), expected.points());
    assert_eq!(read_default(compress_gzip(&load_fixture("trees-utf16.txt"))).points(), expected.points());
}

#[test]
fn missing_and_invalid_cells_are_imputed_and_reported() {
    let trees = read_default(load_fixture("trees-missing-cells.csv"));
    assert_eq!((trees.points().unwrap().len(), trees.features.len()), (40, 3));
    assert!(trees.notes[1].starts_with("Filled 4 missing cells"), "{:?}", trees.notes);
    let invalid = read_default(format_table("a,b", "F,F") + "oops,3\n4,inf\n");
    assert!(invalid.notes[1].starts_with("Filled 2 missing cells, such as “oops” on line 22, column “a”"));
    assert_eq!(read_default("a,b,kind\nNA,NA,oak\n1,2,oak\n3,4,elm\n").to_table().row_count(), 3);
    assert_eq!(read_default(format_table("a,b,kind\nn.d.,n.d.,k1", "F,F,kC")).to_table().row_count(), 21);
    assert_eq!(read_default(format_table("about 1,7", "F,F")).input.vertex_count(), 21);
    assert!(read_default("a b c\n1.5  3\n2 5 4\n7 1 \n").notes[1].starts_with("Filled 2"));
    assert_eq!(read_default("a,b\nabout 1,7\n1,2\n3,4\n5,5\n6,1\n").input.vertex_count(), 5);
}

#[test]
fn titles_comments_units_and_totals_are_not_data() {
    for file in [
        "Survey\n\nx,y\n1.5,-2.25\n3,4.5\n0.125,6\n",
        "# made by hand, in 2020\n# x,y\n1.5,-2.25\n3,4.5\n# a comment\n0.125,6\n",
        "sep=;\r\nx;y\r\nm;kg\r\n1,5;-2,25\r\n3;4,5\r\n0,125;6\r\n;\r\n;\r\n",
        "Sizes,\nx,y,\n1.5,-2.25,\n3,4.5\n0.125,6,\nSource: a survey\n",
        "name,x,y\na,1.5,-2.25\nb,3,4.5\nname,x,y\nc,0.125,6\nTotal,4.625,8.25\n",
        "```\n| x | y |\n|---|--:|\n| 1.5 | -2.25 |\n| 3 | 4.5 |\n| 0.125 | 6 |\n```\n",
        "x,y\r1.5 cm,-2.25\r3 cm,4.5\r0.125 cm,6",
    ] {
        assert_eq!(read_values(file), EXPECTED_VALUES, "{file}");
        assert_eq!(read_default(file).features, ["x", "y"], "{file}");
    }
    let commented = read_default("# a long, long story\n".repeat(500) + "x,y\n1,2\n# 3,4\n5,7\n");
    assert_eq!(
        commented.notes[1..],
        ["Skipped 500 lines above the data.", "Skipped 1 comment line below the first row."]
    );
}

#[test]
fn aligned_text_is_read_as_each_program_writes_it() {
    for (file, names) in [
        ("# x y\n1.500000e+00 -2.250000e+00\n3.000000e+00 4.500000e+00\n1.250000e-01 6.000000e+00\n", ["x", "y"]),
        ("\"x\" \"y\" \"note\"\n\"1\" 1,5 -2,25 \"a \\\"b\\\"\"\n\"2\" 3 4,5 \"\"\n\"3\" 0,125 6 \"c\"\n", ["x", "y"]),
        (
            "   top speed  width (cm)\n0      1.500       -2.25\n1      3.000        4.50\n2      0.125        6.00\n",
            ["top speed", "width (cm)"],
        ),
        ("kind         x      y\nred élm    1.5  -2.25\n             3    4.5\nwillows  0.125      6\n", ["x", "y"]),
        ("x\t\ty\n1.5\t\t-2.25\n  3 \t4.5\n0.125\t6\n", ["x", "y"]),
    ] {
        assert_eq!(
            (read_values(file), read_default(file).features),
            (EXPECTED_VALUES.into(), names.map(String::from).into()),
            "{file}"
        );
    }
}

#[test]
fn a_header_of_numbers_is_a_header_and_a_row_of_them_is_not() {
    assert_eq!(read_values(",0,1\n0,1.5,-2.25\n1,3,4.5\n2,0.125,6\n"), EXPECTED_VALUES);
    assert_eq!(read_values("0,1\n1.5,-2.25\n3.0,4.5\n0.125,6.0\n"), EXPECTED_VALUES);
    assert_eq!(read_default(format_table("country,2019,2020,2021", "landN,F,F,F")).features, ["2019", "2020", "2021"]);
    assert_eq!(read_values("0,1\n2,5\n3,3\n"), [0.0, 1.0, 2.0, 5.0, 3.0, 3.0]);
    assert_eq!(read_values("1,2,3,4\n5,6,7,8\n").len(), 8);
    let options = ReadOptions { header: Header::Yes, ..ReadOptions::default() };
    assert_eq!(try_read("7,3\n2,5\n3,4\n", &options).unwrap().features, ["7", "3"]);
}

#[test]
fn an_ambiguous_decimal_mark_is_resolved_by_the_other_cells_or_reported() {
    assert_eq!(read_values("a;b\n1.234;0,5\n2.345;7\n"), [1234.0, 0.5, 2345.0, 7.0]);
    assert_eq!(read_values("a;b\n1.234;5.678\n2.345;7.001\n"), [1.234, 5.678, 2.345, 7.001]);
    assert_eq!(read_values("size\n2,5\n3,25\n"), [2.5, 3.25]);
    let file = "pay\tage\n52,000\t31\n61,500\t45\n";
    assert!(read_default(file).notes[1].starts_with("Took “52,000” to mean 52000;"));
    let options = ReadOptions { decimal: Decimal::Comma, ..ReadOptions::default() };
    assert_eq!(try_read(file, &options).unwrap().points().unwrap().row(1), [61.5, 45.0]);
}

#[test]
fn ids_and_labels_never_become_features() {
    for (header, row, expected) in [
        ("PassengerId,a,b,class", "N7,F,F,C", "IFFL"),
        ("Unnamed: 0,a,b,target", "N,F,F,F", "IFF-"),
        ("Nummer,a,b,store_id", "N,F,F,C", "IFF-"),
        ("a,b,running", "F,F,N", "FFI"),
        ("town,a,b,colour,remark", "tN,F,F,kC,same", "IFFL-"),
        ("x1,x2,y", "F,F,C", "FFL"),
        ("cluster,label,a,b", "C,C,F,F", "-LFF"),
        ("a,b,is_fraud", "F,F,True", "FF-"),
        ("a,b,cluster,outlier,outlier_score,layout_x,layout_y", "F,F,C,0,F,F,F", "FFL--PP"),
        ("", "N,F,F,C", "IFFL"),
        ("", "C,F,F,F", "LFFF"),
        ("", "F,F,kC", "FFL"),
    ] {
        assert_eq!(format_roles(&format_table(header, row), &ReadOptions::default()), expected, "{header} over {row}");
    }
}

#[test]
fn an_index_with_gaps_is_an_id_and_sorted_measurements_are_not() {
    let format_file = |step: usize| {
        (0..60).fold("flower,a,b\n".to_string(), |file, index| {
            file + &format!("{},{index}.5,{}\n", index * step, index % 7)
        })
    };
    assert_eq!([3, 30].map(|step| format_roles(&format_file(step), &ReadOptions::default())), ["IFF", "FFF"]);
}

#[test]
fn features_never_become_ids_or_labels() {
    for (header, row) in [
        ("x0,x1,x2", "F,F,C"),
        ("x0,x1,x2", "N,F,F"),
        ("x,y,z", "N,C,F"),
        ("count,rooms,floor", "N0,C,C"),
        ("row,col,ID", "C,C,F"),
        ("day,level", "N,F"),
        ("umap1,umap2", "F,F"),
        ("", "C,C,C"),
        ("", "F,C,F,C"),
    ] {
        let roles = format_roles(&format_table(header, row), &ReadOptions::default());
        assert!(roles.chars().all(|role| role == 'F'), "{header} over {row} gave {roles}");
    }
    assert_eq!(read_values("a,b,c\nTRUE,false,1\nFALSE,true,2\n"), [1.0, 0.0, 1.0, 0.0, 1.0, 2.0]);
}

#[test]
fn explicit_roles_override_inferred_ones() {
    let file = format_table("id,a,b,c,class", "N,F,F,C,C");
    assert_eq!(format_roles(&file, &options_with_roles(&[("C", Role::Label), ("1", Role::Feature)])), "FFFL-");
    let dataset = try_read(&file, &options_with_roles(&[("a", Role::Position), ("b", Role::Position)])).unwrap();
    assert_eq!((dataset.positions.unwrap()[0], dataset.features), ([3.1, 1.1], vec!["c".to_string()]));
    for (roles, expected) in [
        (&[("kind", Role::Label)][..], "“kind” is not in the file, which has “id”, “a”"),
        (&[("a", Role::Label), ("a", Role::Id)], "two roles"),
        (&[("a", Role::Label), ("b", Role::Label)], "only one column"),
        (&[("a", Role::Position)], "exactly two"),
    ] {
        assert!(
            matches!(try_read(&file, &options_with_roles(roles)), Err(Error::Parameter(text)) if text.contains(expected)),
            "{expected}"
        );
    }
}

#[test]
fn an_invalid_file_is_rejected_with_its_cause() {
    let compressed = compress_gzip(&load_fixture("trees.csv"));
    for (file, expected) in [
        (&load_fixture("trees-ragged-row.csv")[..], "Line 8 has 6 fields, but the header has 4"),
        (b"a,b\r\n\r\n1,2\r\n\r\n3\r\n4,5\r\n", "Line 5 has 1 field,"),
        (b"a,b\n1,5,2,5\n1,5,3,5\n", "Line 2 has 4 fields"),
        (b"a,b,c\n1,2,\"oak\n3,4,elm\n5,6,elm\n", "Line 2 opens a quote"),
        (b"", "empty"),
        (b" \n,,\n", "no rows"),
        (b"a,b\n", "no rows"),
        (b"name,town\nAda,London\n", "No column holds numbers"),
        (b"PK\x03\x04\x14\0\x06\0[Content_Types].xml", "Save the sheet as CSV"),
        (b"\x89PNG\r\n\x1a\n\0\0\0\rIHDR\0\0\x01\0", "binary file"),
        (b"[\n {\"x\": 1}]", "JSON"),
        (&compressed[..compressed.len() - 20], "The gzip file is damaged or truncated."),
    ] {
        assert!(read_error_message(file).contains(expected), "{expected}: {}", read_error_message(file));
    }
}

#[test]
fn data_above_a_limit_is_rejected() {
    for (file, limit) in [
        ("1\n".repeat(limits::ROWS + 200).into_bytes(), "2,000,000 rows"),
        ("1,".repeat(limits::COLUMNS + 1).into_bytes(), "100,000 columns"),
        (["1\n2\n", &"3".repeat(limits::LINE_BYTES + 1)].concat().into_bytes(), "bytes in one line"),
        (build_npy("<f8", "False", "(1000000, 784)", &[]), "100,000,000 cells"),
    ] {
        assert!(
            matches!(try_read(file, &ReadOptions::default()), Err(Error::Limit(text)) if text.contains(limit)),
            "{limit}"
        );
    }
}

#[test]
fn a_file_above_the_size_limit_is_rejected() {
    let mut file = compress_gzip(&[b'1'; 700_000]);
    file.splice(file.len() - 4..file.len() - 4, vec![0; 700_000]);
    file.splice(file.len() - 4.., 700_000_000u32.to_le_bytes());
    assert!(matches!(try_read(file, &ReadOptions::default()), Err(Error::File(text)) if text.contains("600 MB")));
}

#[test]
fn the_error_kind_shows_whether_read_options_can_help() {
    let get_kind = |file: &[u8], options| try_read(file, &options).unwrap_err().kind();
    let truncated_gzip = &compress_gzip(&load_fixture("trees.csv"))[..50];
    let empty_matrix = b"%%MatrixMarket matrix array real general\n0 0\n";
    for file in [truncated_gzip, b"%PDF-1.7", empty_matrix] {
        assert_eq!(get_kind(file, ReadOptions::default()), ErrorKind::File);
    }
    assert_eq!(get_kind(b"name,cut off\nAda,London\n", ReadOptions::default()), ErrorKind::Data);
    let labels = Some(LabelFile { name: "labels.pdf".into(), bytes: "%PDF-1.7".into() });
    assert_eq!(get_kind(b"x,y\n1,2\n3,5\n", ReadOptions { labels, ..ReadOptions::default() }), ErrorKind::Data);
}

pub fn build_npy(dtype: &str, fortran_order: &str, shape: &str, data: &[u8]) -> Vec<u8> {
    let header = format!("{{'descr': '{dtype}', 'fortran_order': {fortran_order}, 'shape': {shape}, }}\n");
    [b"\x93NUMPY\x01\0", &(header.len() as u16).to_le_bytes()[..], header.as_bytes(), data].concat()
}

#[test]
fn arrays_of_any_real_type_and_order_are_read() {
    assert_eq!(
        read_values(build_npy(
            ">f4",
            "False",
            "(3, 2)",
            EXPECTED_VALUES.map(|x| (x as f32).to_be_bytes()).as_flattened()
        )),
        EXPECTED_VALUES
    );
    assert_eq!(
        read_values(build_npy("<f2", "False", "(3,)", &[0, 0x3e, 0x80, 0xc0, 1, 0])),
        [1.5, -2.25, 0.5f64.powi(24)]
    );
    assert_eq!(read_values(build_npy("<i2", "False", "(2, 1)", &[0xfe, 0xff, 0, 1])), [-2.0, 256.0]);
    // Element (i, j, k) has offset i + 2j + 4k.
    let images = build_npy("|u1", "True", "(2, 2, 3)", &[0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11]);
    assert_eq!(read_default(&images).points().unwrap().row(1), [1.0, 5.0, 9.0, 3.0, 7.0, 11.0]);
    assert!(read_error_message(&images[..images.len() - 1]).contains("The .npy file is damaged or truncated."));
    assert!(read_error_message(build_npy("|O", "False", "(1,)", &[0; 8])).contains("does not hold real numbers"));
}

#[test]
fn progress_increases_through_a_large_file() {
    let fractions = std::cell::RefCell::new(Vec::new());
    let file = compress_gzip("1.25,2.5\n3.75,4\n".repeat(400_000).as_bytes());
    read(file, &ReadOptions::default(), Progress(&|_, fraction| fractions.borrow_mut().push(fraction))).unwrap();
    let fractions = fractions.into_inner();
    assert!(
        fractions.len() > 4 && fractions.is_sorted() && (0.9..=1.0).contains(fractions.last().unwrap()),
        "{fractions:?}"
    );
}

#[test]
fn a_table_of_many_chunks_keeps_its_row_order_and_line_numbers() {
    let options = ReadOptions::default();
    // The second note has a line break, which prevents splitting the file into chunks.
    for note in ["\"a, b\"", "\"a\nb\""] {
        let format_row = |index: usize| format!("{index}.5,{}.25,class {},{note}\r\n", index % 97, index % 3);
        let mut rows: Vec<String> = (0..120_000).map(format_row).collect();
        rows[100_000] = rows[100_000].replacen(",90.25,", ",oops,", 1);
        let text = format!("x,y,label,note\r\n{}", rows.concat());
        let line = 2 + 100_000 * note.lines().count();
        let dataset = try_read(&text, &options).unwrap();
        assert!(dataset.points().unwrap().rows().zip(0..).all(|(row, index)| row[0] == f64::from(index) + 0.5));
        assert!(dataset.labels.unwrap().to_group_indices().into_iter().eq((0..120_000).map(|index| index % 3)));
        assert!(dataset.notes.concat().contains(&format!("on line {line},")), "{:?}", dataset.notes);
        let error = try_read(text.replace(",oops,", ",1,2,"), &options).unwrap_err().to_string();
        assert!(error.starts_with(&format!("Line {line} has 5 fields")), "{error}");
    }
}
