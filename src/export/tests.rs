use super::*;
use crate::cluster::Clustering;
use crate::data::{self, Dataset, ReadOptions};
use crate::{Parameters, Pipeline, Progress};

/// Assigns `count` rows alternately to two clusters.
pub fn build_alternating_clustering(count: usize) -> Clustering {
    Clustering {
        is_stable: true,
        firmness: vec![1.0; count],
        of: (0..count as u32).map(|row| row % 2).collect(),
        count: 2,
        alternatives: Vec::new(),
        is_clear: true,
        is_mixture: false,
        outlier_scores: vec![1.25; count],
        is_outlier: vec![false; count],
    }
}

fn load_dataset(file: &[u8]) -> Dataset {
    data::read(file, &ReadOptions::default(), Progress::NONE).unwrap()
}

fn export_nodes(file: &[u8], layout: &[[f64; 2]]) -> String {
    let dataset = load_dataset(file);
    let clustering = build_alternating_clustering(dataset.input.vertex_count());
    let mut out = Vec::new();
    write_nodes(&dataset, &clustering, &Default::default(), layout, &mut out).unwrap();
    String::from_utf8(out).unwrap()
}

/// Returns `edges.csv` and the GraphML of a file.
fn export_graph_files(file: &str) -> [String; 2] {
    let dataset = load_dataset(file.as_bytes());
    let mut files = [Vec::new(), Vec::new()];
    let outcome = Pipeline::new(dataset.input.clone()).run(&Parameters::default(), Progress::NONE).unwrap();
    write_edges(&dataset, &outcome, &mut files[0]).unwrap();
    write_graphml(&dataset, &outcome, &Default::default(), &[], &mut files[1]).unwrap();
    files.map(|file| String::from_utf8(file).unwrap())
}

#[test]
fn rows_are_exported_verbatim_with_their_separator_and_decimal_mark() {
    let file =
        b"Title\nid;size;Cluster;note\n007;-1,50;a;caf\xe9 cr\xe8me\n\n008;NA;b;=1+1\n009;2;a;\"x\ny\"\n010;3;b;-inf\n";
    let rows = [
        "\u{feff}id;size;Cluster_input;note;cluster;outlier;outlier_score;layout_x;layout_y;firmness\n",
        "007;-1,50;a;café crème;0;0;1,25;-0,5;2;1\n",
        "008;NA;b;'=1+1;;;;;;\n",
        "009;2;a;\"x\ny\";1;0;1,25;-0,5;2;1\n",
        "010;3;b;-inf;0;0;1,25;-0,5;2;1\n",
    ];
    assert_eq!(export_nodes(file, &[[-0.5, 2.0]; 3]), rows.concat());
}

#[test]
fn a_table_without_a_header_gets_one_and_a_byte_order_mark_stays() {
    let expected =
        "\u{feff}column 1,column 2,cluster,outlier,outlier_score,firmness\n1.0,7,0,0,1.25,1\n3,4,1,0,1.25,1\n";
    assert_eq!(export_nodes("\u{feff}1.0 7\n3 4\n".as_bytes(), &[]), expected);
}

#[test]
fn accents_get_a_byte_order_mark_unless_the_table_came_as_csv_without_one() {
    let has_mark = |file: &str| export_nodes(file.as_bytes(), &[]).starts_with('\u{feff}');
    assert!(has_mark("é\tb\n1\t2\n3\t5\n") && !has_mark("e\tb\n1\t2\n3\t5\n") && !has_mark("é,b\n1,2\n3,5\n"));
}

#[test]
fn vertices_keep_their_ids_and_attributes() {
    assert_eq!(
        export_nodes("source,target\n007,José\n@x,-1\n".as_bytes(), &[]),
        "\u{feff}id,cluster,firmness\n007,0,1\nJosé,1,1\n'@x,0,1\n-1,1,1\n"
    );
    let file = b"graph [ node [ id 1 age 30 ] node [ id 2 cluster \"x\" ] edge [ source 1 target 2 ] ]";
    assert_eq!(export_nodes(file, &[]), "id,age,cluster_input,cluster,firmness\n1,30,,0,1\n2,,x,1,1\n");
}

#[test]
fn points_are_identified_by_their_rows_and_ids_in_every_file() {
    let [edges, graph] = export_graph_files("name;x;y\nnobody;;\nada;1,5;2\nbo;3;5\n");
    assert!(edges.starts_with("source;target;weight;original_weight;kind;source_id;target_id\n1;2;"), "{edges}");
    assert!(edges.ends_with(";ada;bo\n") && !edges.contains('.'), "{edges}");
    assert!(graph.contains(r#"<node id="2"><data key="name">bo</data><data key="label">bo</data>"#), "{graph}");
}

#[test]
fn graphml_has_valid_ids_and_reads_back_with_markup_as_text() {
    let [_, graph] = export_graph_files("source,target\n<b>,a&b\na&b,\"q\"\"\x01 z\"\n");
    assert!(graph.contains(r#"<edge source="n0" target="n1">"#) && !graph.contains("<b>"), "{graph}");
    assert_eq!(load_dataset(graph.as_bytes()).ids.unwrap(), ["<b>", "a&b", "q\"\u{fffd} z"]);
}

#[test]
fn an_array_is_exported_as_row_indices() {
    let mut array = Vec::new();
    write_npy(&[1.5, 2.0, f64::NAN, f64::NAN, 4.0, 5.0], 2, &mut array).unwrap();
    assert_eq!(
        export_nodes(&array, &[]),
        "row,cluster,outlier,outlier_score,firmness\n0,0,0,1.25,1\n1,,,,\n2,1,0,1.25,1\n"
    );
}

#[test]
fn an_array_round_trips() {
    let values = [1.5, -2.0, 1e-300, 4.0, 5.0, 6.0];
    let mut out = Vec::new();
    write_npy(&values, 3, &mut out).unwrap();
    assert_eq!(load_dataset(&out).points(), Some(&crate::Points::new(values.into(), 3).unwrap()));
}
