//! The kinds of published file in `tests/fixtures/inputs/kinds`, and variants of them.

use super::*;

fn read_kind(name: &str) -> Dataset {
    read_default(load_fixture(&format!("kinds/{name}")))
}

fn read_kind_with(name: &str, options: ReadOptions) -> Dataset {
    try_read(load_fixture(&format!("kinds/{name}")), &options).unwrap()
}

/// Returns the counts of rows, points and features.
fn get_shape(dataset: &Dataset) -> [usize; 3] {
    [dataset.to_table().row_count(), dataset.input.vertex_count(), dataset.features.len()]
}

#[test]
fn each_table_has_the_expected_shape() {
    for (name, expected) in [
        ("first-rows-unmeasured.csv", [150, 148, 3]),
        ("rated-average.csv", [120, 120, 3]),
        ("summary-rows.csv", [154, 150, 3]),
        ("round-first-row.csv", [24, 24, 3]),
        ("vectors-hash.txt", [24, 24, 3]),
        ("vectors-two-quotes.txt", [24, 24, 3]),
        ("orange-three-row.tab", [24, 24, 3]),
        ("preamble-as-rows.txt", [24, 24, 4]),
        ("dates-with-spaces.csv", [120, 120, 1]),
        ("french-1252.csv", [40, 40, 3]),
        ("pounds-1252.csv", [40, 40, 4]),
        ("flagged-values.tsv", [24, 24, 3]),
        ("id-and-class-integers.data", [24, 24, 3]),
        ("class-codes-with-gap.data", [24, 24, 3]),
        ("price-first.csv", [120, 120, 4]),
        ("word2vec-count-line.vec", [24, 24, 3]),
        ("class-list-commas.arff", [24, 24, 3]),
        ("libsvm-dense.txt", [24, 24, 3]),
    ] {
        assert_eq!(get_shape(&read_kind(name)), expected, "{name}");
    }
    for name in
        ["id-and-class-integers.data", "class-codes-with-gap.data", "class-list-commas.arff", "libsvm-dense.txt"]
    {
        assert!(read_kind(name).labels.is_some(), "{name}");
    }
}

#[test]
fn an_empty_row_is_a_row_unless_it_is_a_spacer() {
    let dataset = read_default("id,x,y\n,,\na,1,2\n,,\nb,3,5\nc,4,1\n,,\n,,\n");
    assert_eq!((get_shape(&dataset), dataset.row_of(1), dataset.ids.is_some()), ([5, 3, 2], 3, true));
    assert_eq!(get_shape(&read_default(load_fixture("trees-title-and-blank-rows.csv"))), [40, 40, 3]);
    assert_eq!(format_edges(&read_default("from,to\na,b\n,\nb,c\n")), "a-b:1 b-c:1");
    assert_eq!(format_edges(&read_default(",a,b,c\na,0,1,0\n,,,\nb,1,0,1\nc,0,1,0\n")), "a-b:1 b-c:1");
}

#[test]
fn a_summary_row_is_detected_by_its_values_at_any_index() {
    let rows = "a,1.5,10\nb,2.5,30\nc,4,25\nd,1,15\ne,3,20\n";
    for (file, point_count) in [
        (format!("n,x,y\nTotal,12,100\n{rows}"), 5),
        (format!("n,x,y\n{rows}Итого,12,100\n"), 5),
        (format!("n,x,y\n{rows}Mean,2.4,20\nMedian,2.5,20\nMax,4,30\n"), 5),
        (format!("n,x,y\n{rows}Subtotal,12,100\nf,1,2\ng,2,3\nSubtotal,3,5\nGrand total,15,105\n"), 7),
        (format!("n,x,y\n{rows}Total Recall,3.5,12\n"), 6),
        (format!("n,x,y\n{rows}Max,3,12\nPlot 7,,\n"), 6),
    ] {
        assert_eq!(get_shape(&read_default(&file)), [file.lines().count() - 1, point_count, 2], "{file}");
    }
}

#[test]
fn a_number_format_is_inferred_from_all_cells() {
    assert_eq!(read_kind("late-decimals.csv").points().unwrap().row(250), [4.178, 8.281]);
    let values = read_values(format!("a\tb\n{}1,5\t2\n", "1.250\t1\n2.500\t3\n".repeat(300)));
    assert_eq!([values[0], values[1200]], [1250.0, 1.5]);
    let flagged = read_kind("flagged-values.tsv");
    assert_eq!(flagged.points().unwrap().row(4)[0], 2.62);
    assert_has_note(&flagged, "Filled 1 missing cell from");
    assert_eq!(read_kind("below-detection.tsv").points().unwrap().row(0)[2], 0.05);
    assert_eq!(read_kind("french-1252.csv").points().unwrap().row(0)[0], 5125.73);
}

#[test]
fn missing_value_codes_are_reported_and_can_be_declared() {
    assert_has_note(&read_kind("missing-codes.csv"), "Measured 9999 and -999, far from all other values");
    let missing = vec!["9999".into(), "-999.0".into()];
    let declared = read_kind_with("missing-codes.csv", ReadOptions { missing, ..ReadOptions::default() });
    assert!(declared.points().unwrap().values().iter().all(|value| (2.0..8.0).contains(value)));
    assert_eq!(declared.to_table().read_row(2)[0], Cell { text: "9999".into(), number: None, is_imputed: true });
}

#[test]
fn blank_labels_are_missing() {
    let dataset = read_kind("blank-labels.csv");
    assert!(format_labels(&dataset).starts_with("oak ? oak ?") && dataset.labels.unwrap().names.len() == 3);
}

#[test]
fn samples_in_columns_get_a_hint_and_can_be_transposed() {
    for (name, feature_count) in [("samples-in-columns.csv", 3), ("annotation-row.csv", 10)] {
        assert_has_note(&read_kind(name), "transpose");
        let transposed = read_kind_with(name, ReadOptions { transpose: true, ..ReadOptions::default() });
        assert_eq!(
            (get_shape(&transposed), transposed.labels.is_some()),
            ([24, 24, feature_count], feature_count == 10),
            "{name}"
        );
    }
}

#[test]
fn the_separator_and_the_skipped_lines_can_be_explicit() {
    let file = "7;8\n1,5;2\n3;4,5\n5;6\n9;10,5\n";
    let read_values_with = |options| try_read(file, &options).unwrap().points().unwrap().values().to_vec();
    assert_eq!(
        read_values_with(ReadOptions { skip: Some(1), skip_footer: Some(2), ..ReadOptions::default() }),
        [1.5, 2.0, 3.0, 4.5]
    );
    let options = ReadOptions { separator: Separator::Space, ..ReadOptions::default() };
    assert_eq!(try_read("1,5 2\n3,5 4\n", &options).unwrap().points().unwrap().row(1), [3.5, 4.0]);
    let preview = preview_file("Title\n\na;b\n1;2\n3;5\nSource: a survey\n", &ReadOptions::default());
    assert_eq!((preview.separator, preview.skip, preview.skip_footer), (Some(Separator::Semicolon), 2, 1));
}

#[test]
fn each_edge_list_gives_its_graph() {
    let triangles = "ash-birch:1 ash-cedar:1 birch-cedar:1 cedar-elm:1 elm-fir:1 elm-gum:1 fir-gum:1";
    let numbered = "1-2:1 1-3:1 2-3:1 3-4:1 4-5:1 4-6:1 5-6:1";
    assert_eq!(format_edges(&read_kind("three-part.sif")), triangles);
    assert_eq!(format_edges(&read_kind_with("edges-named-header.csv", edge_list_options())), triangles);
    assert_eq!(format_edges(&read_kind_with("edges-pandas-index.csv", edge_list_options())), numbered);
    assert_eq!(format_edges(&read_kind_with("edges-time-third.txt", edge_list_options())), numbered);
    assert_eq!(format_edges(&read_kind("edges-some-reciprocal.csv")), "a-b:1 b-c:1");
    for (name, expected_note) in [
        ("edges-names-with-spaces.csv", "Read 254 edges"),
        ("edges-float-ids.csv", "among 34 vertices"),
        ("edges-km.csv", "unweighted; left out “km”"),
        ("string-export.tsv", "weighted by “combined_score”"),
        ("mtx-isolated.mtx", "7 edges among 8 vertices"),
        ("konect-bipartite.txt", "6 edges among 6 vertices"),
    ] {
        assert_has_note(&read_kind(name), expected_note);
    }
}

#[test]
fn text_columns_are_features_if_they_are_the_majority_or_are_requested() {
    let votes = String::from_utf8(load_fixture("kinds/house-votes.csv")).unwrap();
    for file in [&votes[..], votes.split_once('\n').unwrap().1] {
        let dataset = read_default(file);
        assert_eq!(get_shape(&dataset), [427, 426, 16]);
        assert_eq!(dataset.labels.unwrap().names, ["democrat", "republican"]);
    }
    let format_row = |index: usize| {
        format!(
            "{index}.5,{},{},{}\n",
            index * index % 7,
            ["Never", "Always", "Often"][index % 3],
            ["S", "XL"][index % 2]
        )
    };
    let file = format!("x,y,walks,fit\n{}", String::from_iter((0..12).map(format_row)));
    assert_eq!(read_default(&file).features, ["x", "y"]);
    let requested = try_read(&file, &ReadOptions { categories: Categories::Yes, ..ReadOptions::default() }).unwrap();
    assert_eq!(requested.features, ["x", "y", "walks", "fit = XL"]);
    assert_eq!(requested.to_table().columns()[2].levels, ["Never", "Often", "Always"]);
    let order = ["always", "never", "often"].map(String::from).into();
    let roles =
        vec![ColumnRole { order, ..ColumnRole::new("walks", Role::Ordered) }, ColumnRole::new("y", Role::Category)];
    let explicit = try_read(&file, &ReadOptions { roles, ..ReadOptions::default() }).unwrap();
    assert_eq!(explicit.features, ["x", "y = 0", "y = 1", "y = 2", "y = 4", "walks"]);
    assert_eq!(explicit.to_table().columns()[2].levels, ["Always", "Never", "Often"]);
}

#[test]
fn pairs_of_names_are_not_read_as_two_categories() {
    let pairs =
        String::from_iter((0..60).map(|index| format!("v{},v{}\n", index % 11, (index % 11 + 1 + index % 7) % 11)));
    assert!(read_error_message(pairs).contains("edge list"));
}
