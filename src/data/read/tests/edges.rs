//! Edge lists.

use super::*;

#[test]
fn irregular_edges_are_merged_or_dropped_with_a_note() {
    for (name, expected_edges, expected_note) in [
        ("parallel", "a-b:5", "Added 1 parallel edge"),
        ("both-directions", "a-b:2 b-c:4", "Every edge was listed in both directions"),
        ("self-loop", "a-b:1", "Dropped 1 self-loop"),
        ("awkward-ids", "C#-007:1 007-7:1 7-NA:1 NA-9007199254740993:1", "Read 4 edges among 5 vertices, unweighted"),
    ] {
        let dataset = read_default(load_fixture(&format!("edges-{name}.csv")));
        assert_eq!(format_edges(&dataset), expected_edges);
        assert!(dataset.notes.last().unwrap().starts_with(expected_note), "{:?}", dataset.notes);
    }
    assert_eq!(format_edges(&read_default("source,target,weight\na,b,2\nb,a,3\n")), "a-b:5");
    assert_eq!(read_default("source,target,weight\na,b,2\nb,c,0\n").input.vertex_count(), 3);
}

#[test]
fn an_edge_list_is_detected_by_its_header() {
    for file in [
        "Source,Target,Type,Id,Label,Weight\n1,2,Undirected,0,,1\n2,3,Undirected,1,,0.5\n",
        "weight;to;from\n1;2;1\n0,5;3;2\n",
        ",src,dst,calls\n0,1,2,1\n1,2,3,0.5\n",
        "\"from\" \"to\" \"weight\"\n\"1\" 1 2 1\n\"2\" 2 3 0.5\n",
        "# Directed graph\n# Nodes: 3\n# FromNodeId\tToNodeId\tWeight\n1\t2\t1\n2\t3\t0.5\n",
        "Details,,Values\nsource,target,weight\n,,-\n1,2,1\n2,3,0.5\nTotal,,1.5\n",
    ] {
        assert_eq!(format_edges(&read_default(file)), "1-2:1 2-3:0.5", "{file}");
    }
    assert_eq!(format_edges(&read_default("source,target,distance\na,b,7\n")), "a-b:1");
}

#[test]
fn leading_lines_that_cannot_be_rows_are_skipped() {
    let unmeasured_first = "id,height,width\nPlot 0,,\nPlot 1,,\nPlot 2,7,2\nPlot 3,8,3\n";
    let dataset = try_read(unmeasured_first, &edge_list_options()).unwrap();
    assert_eq!(format_edges(&dataset), "Plot 2-7:2 Plot 3-8:3");
    assert_has_note(&dataset, "Skipped 2 lines above the data");
    assert_eq!(read_default(unmeasured_first).to_table().row_count(), 4);
    assert_eq!(format_edges(&read_default("source,target,weight\nindex,,\n1,2,1\n2,3,0.5\n")), "1-2:1 2-3:0.5");
    for file in ["Friends,,\na,b,1\nb,c,0.5\n", "---,---,---\na,b,1\nb,c,0.5\n"] {
        assert_eq!(format_edges(&try_read(file, &edge_list_options()).unwrap()), "a-b:1 b-c:0.5", "{file}");
    }
    assert_eq!(read_values("x,y\nSpring\n1,2\n3,4\n5,6\n"), [1.0, 2.0, 3.0, 4.0, 5.0, 6.0]);
}

#[test]
fn measurements_with_a_source_and_a_target_stay_a_table() {
    for file in ["a,b,source,target\n1,2,lab,0\n3,4,field,1\n", "from,to\n0.5,1.5\n2.5,3.5\n"] {
        assert_eq!(read_default(file).features.len(), 2, "{file}");
    }
}

#[test]
fn an_explicit_edge_list_needs_no_header() {
    for (file, expected) in [
        ("a,b\nc,d\n", "a-b:1 c-d:1"),
        ("0 1\n1 2\n", "0-1:1 1-2:1"),
        ("0 1 2\n1 2 0.5\n", "0-1:2 1-2:0.5"),
        ("% sym\n% 2 3 3\n1 2\n2 3\n", "1-2:1 2-3:1"),
        ("#a,#b\n#b,#c\n", "#a-#b:1 #b-#c:1"),
        ("node1,node2\nnode2,node3\n", "node1-node2:1 node2-node3:1"),
        ("Room 1,Room 2\nRoom 2,Room 3\n", "Room 1-Room 2:1 Room 2-Room 3:1"),
        ("u,v\na,b\n", "a-b:1"),
        ("buyer,seller\n1,2\n", "1-2:1"),
        ("who,whom,times\na,b,3\n", "a-b:3"),
        ("a b {'weight': 2, 'colour': 'red'}\nb c {}\n", "a-b:2 b-c:1"),
    ] {
        assert_eq!(format_edges(&try_read(file, &edge_list_options()).unwrap()), expected, "{file}");
    }
    assert!(read_default("0 1\n1 2\n").notes[1].starts_with("If the rows are edges"));
    let pairs = tables::build_npy("|u1", "False", "(2, 2)", &[5, 6, 6, 7]);
    assert_eq!(format_edges(&try_read(pairs, &edge_list_options()).unwrap()), "5-6:1 6-7:1");
    let options = options_with_roles(&[("c", Role::Source), ("b", Role::Target), ("a", Role::Ignored)]);
    assert_eq!(format_edges(&try_read("a,b,c\n9,2,1\n", &options).unwrap()), "1-2:1");
}

#[test]
fn an_invalid_edge_is_rejected_with_its_line_number() {
    for (file, expected) in [
        (&load_fixture("edges-negative.csv")[..], "Line 3, column “weight”: the weight “-0.5” is negative"),
        (b"source,target,weight\na,b,\nb,c,1\n", "Line 2, column “weight”: the weight is missing"),
        (b"source,target,weight\na,b,heavy\nb,c,1\nc,d,1\n", "Line 2, column “weight”: the weight “heavy” is not"),
        (b"source,target,weight\na,b,1\nb,c,inf\n", "Line 3"),
        (b"source,target\na,b\n,c\n", "Line 3, column “source”: the endpoint is empty"),
        (b"a b\nb c 2\nc d 3\n", "Line 1 has 2 fields"),
        (b"a,b,1e308\nb,c,1e308\n", "more than 1e308"),
        (b"a\nb\n", "two columns"),
        (b"source,target\n", "no rows"),
    ] {
        let error = try_read(file, &edge_list_options()).unwrap_err().to_string();
        assert!(error.contains(expected), "{expected}: {error}");
    }
    assert!(read_error_message("source,target,weight\na,b,inf\nb,c,1\nc,d,1\n").starts_with("Line 2"));
}
