//! Joins of a label file.

use super::*;

const PATH_GRAPH: &str = "source,target\nash,elm\nelm,fir\nfir,gum\n";

fn read_with_labels(file: impl AsRef<[u8]>, labels: &str, roles: &[(&str, Role)]) -> Result<Dataset> {
    let labels = Some(LabelFile { name: "kinds.csv".into(), bytes: labels.into() });
    try_read(file, &ReadOptions { labels, ..options_with_roles(roles) })
}

#[test]
fn labels_join_by_id_in_any_order_with_or_without_a_header() {
    for labels in [
        "node,side\ngum,south\nash,north\nfir,south\nelm,north\n",
        "gum\tsouth\nash\tnorth\nfir\tsouth\nelm\tnorth\n",
        ",height,tree,class\n0,2.5,gum,south\n1,3.5,ash,north\n2,1.5,fir,south\n3,2.0,elm,north\n",
    ] {
        assert_eq!(
            format_labels(&read_with_labels(PATH_GRAPH, labels, &[]).unwrap()),
            "north north south south",
            "{labels}"
        );
    }
    let numbered = read_with_labels("from,to\n2,1\n1,0\n0,3\n", "id,club\n0.0,a\n1.0,b\n2.0,b\n3.0,a\n", &[]).unwrap();
    assert_eq!(format_labels(&numbered), "b b a a");
}

#[test]
fn unmatched_ids_are_reported_and_have_no_label() {
    let dataset = read_with_labels(PATH_GRAPH, "id,label\nash,a\nelm,NA\nyew,a\nfir,b\nbox,b\n", &[]).unwrap();
    assert_eq!(format_labels(&dataset), "a ? b ?");
    assert_has_note(&dataset, "It has no row for 1 id, such as “gum”. Left out 2 rows of it whose id is unknown");
    let error = read_with_labels(PATH_GRAPH, "id,label\n1,a\n2,a\n3,b\n4,b\n", &[]).unwrap_err().to_string();
    assert!(error.contains("No id of “kinds.csv” is in the data"), "{error}");
}

#[test]
fn labels_join_an_array_by_order() {
    let array = tables::build_npy("|u1", "False", "(5, 1)", &[1, 2, 3, 8, 9]);
    for (labels, expected) in [
        ("label\nred oak\nred oak\nred oak\nelm\nelm\n", "red oak red oak red oak elm elm"),
        ("ash\noak\noak\nelm\nelm\n", "ash oak oak elm elm"),
        ("0\n0\n0\n1\n1\n", "0 0 0 1 1"),
        ("label\r\na\r\n\r\na\r\nb\r\n\"\"\r\n", "a ? a b ?"),
        ("row,label\n4,b\n0,a\n1,a\n", "a a ? ? b"),
        (
            "text,intent\nhi there,greet\nhello,greet\nbye,part\nso long,part\nhey,greet\n",
            "greet greet part part greet",
        ),
    ] {
        assert_eq!(format_labels(&read_with_labels(&array, labels, &[]).unwrap()), expected, "{labels}");
    }
    assert!(
        read_with_labels(&array, "label\na\nb\n", &[])
            .unwrap_err()
            .to_string()
            .contains("has 2 rows, but the data has 5")
    );
}

#[test]
fn a_join_by_order_follows_the_numbers_of_vertices() {
    assert_eq!(format_labels(&read_with_labels("from,to\n3,1\n1,4\n4,2\n", "a\na\nb\nb\n", &[]).unwrap()), "b a b a");
}

#[test]
fn any_joined_column_can_be_the_label_and_rows_without_measurements_count() {
    let labels = "label,soil\na,clay\na,clay\nb,sand\nb,clay\nb,sand\n";
    let dataset = read_with_labels("x,y\n1,2\nNA,NA\n3,5\n4,1\n0,7\n", labels, &[("soil", Role::Label)]).unwrap();
    assert_eq!(format_labels(&dataset), "clay sand clay sand");
    assert_eq!(dataset.to_table().read_row(1)[2].text, "a");
}
