//! `densify distance` and `densify diagnose`.

use crate::{TestDirectory, get_input_path, run_densify};

#[track_caller]
fn assert_distance(name: &str, arguments: &[&str], expected: f64) {
    let output = run_densify(&[&["distance", &get_input_path(name), "--edges"], arguments].concat());
    let actual: f64 = output.stdout.trim().parse().unwrap_or_else(|_| panic!("{}", output.stderr));
    assert!(
        actual == expected || (actual - expected).abs() <= 1e-15 * expected,
        "{name} {arguments:?}: {actual} is not {expected}"
    );
}

#[test]
fn unusual_edge_lists_give_the_expected_distance() {
    assert_distance("edges-two-parts.csv", &["a", "b"], 1.0);
    assert_distance("edges-two-parts.csv", &["a", "b", "--kind", "commute"], 2.0);
    assert_distance("edges-weighted-path.csv", &["a", "d"], 6.0);
    assert_distance("edges-weighted-path.csv", &["a", "d", "--kind", "commute"], 27.0);
    assert_distance("edges-weak-bridge.csv", &["a", "b"], 2.0 / 3.0);
    assert_distance("edges-weak-bridge.csv", &["e", "f"], 2.0 / 3.0);
    assert_distance("edges-weak-bridge.csv", &["a", "f"], 1e15 + 4.0 / 3.0);
    assert_distance("edges-parallel.csv", &["a", "b"], 0.2);
    assert_distance("edges-both-directions.csv", &["a", "c"], 0.75);
    assert_distance("edges-self-loop.csv", &["a", "b"], 1.0);
    assert_distance("edges-self-loop.csv", &["a", "b", "--kind", "commute"], 2.0);
    assert_distance("edges-awkward-ids.csv", &["C#", "9007199254740993"], 4.0);

    assert_eq!(run_densify(&["distance", &get_input_path("edges-two-parts.csv"), "--edges", "a", "c"]).stdout, "inf\n");
    assert!(
        run_densify(&["distance", &get_input_path("edges-self-loop.csv"), "--edges", "a", "b"]).stderr.contains("loop")
    );
    run_densify(&["distance", &get_input_path("edges-negative.csv"), "--edges", "a", "b"]).assert_fails(1, "ine 3");
}

#[test]
fn each_kind_has_its_closed_form() {
    assert_distance("edges-weak-bridge.csv", &["e", "f", "--kind", "r1"], 4.0 / 3.0);
    assert_distance("edges-weak-bridge.csv", &["e", "f", "--kind", "amplified"], 1.0 / 6.0);
    assert_distance("edges-weighted-path.csv", &["a", "d", "--kind", "r12"], (6f64.sqrt() + 6.0) / 2.0);
    assert_distance("edges-weighted-path.csv", &["a", "d", "--kind", "r12", "--alpha", "1"], 6f64.sqrt());
    assert_distance("edges-weighted-path.csv", &["a", "d", "--kind", "rp", "-p", "3"], 6f64.cbrt());
    assert_distance("edges-weighted-path.csv", &["b", "b", "--kind", "r1"], 0.0);
}

#[test]
fn lists_and_tables_keep_the_ids() {
    let directory = TestDirectory::new();
    let file = directory.write_file("graph.csv", "source,target,weight\n-1,=x,2\n=x,c,4\nd,e,1\n");
    let run_query = |arguments: &[&str]| run_densify(&[&["distance", &file], arguments].concat()).stdout;
    assert_eq!(run_query(&["-1"]), "source,target,distance\n-1,-1,0\n-1,'=x,0.5\n-1,c,0.75\n-1,d,inf\n-1,e,inf\n");
    assert_eq!(run_query(&["--on-edges"]), "source,target,distance\n-1,'=x,0.5\n'=x,c,0.25\nd,e,1\n");
    assert!(run_query(&["--nearest", "1"]).starts_with("source,target,distance\n-1,'=x,0.5\n'=x,c,0.25\nc,'=x,0.25\n"));
    assert!(run_query(&["--all-pairs"]).starts_with("id,-1,'=x,c,d,e\n-1,0,0.5,0.75,inf,inf\n"));
    assert!(run_query(&["--embedding", "2"]).starts_with("id,x1,x2,component\n"));

    run_query(&["--all-pairs", "--out", &directory.join_path("all.npy")]);
    let bytes = std::fs::read(directory.join_path("all.npy")).unwrap();
    assert!(String::from_utf8_lossy(&bytes).contains("(5, 5)"));
    assert_eq!(bytes[128 + 16..][..8], 0.75f64.to_le_bytes());
}

#[test]
fn a_table_is_measured_on_the_graphs_that_run_writes() {
    let directory = TestDirectory::new();
    let table = get_input_path("trees.csv");
    run_densify(&["run", &table, "--out", &directory.join_path(""), "--json"]).parse_json();
    let read_numbers =
        |name, column| directory.read_column(name, column).into_iter().map(|cell| cell.parse::<f64>().unwrap());
    for (graph_stage, weights, flags) in [("before", "original_weight", &[][..]), ("after", "weight", &["--after"])] {
        run_densify(&[&["distance", &table, "--on-edges", "--out", &directory.join_path("r.csv")], flags].concat());
        // Foster's theorem: the sum is the number of vertices less the number of components.
        let weights = read_numbers("edges.csv", weights).filter(|&weight| weight > 0.0);
        let sum: f64 = weights.zip(read_numbers("r.csv", "distance")).map(|(weight, r)| weight * r).sum();
        let components =
            run_densify(&["run", &table, "--json"]).parse_json()[graph_stage]["components"].as_f64().unwrap();
        assert!((sum + components - 40.0).abs() < 1e-10, "{graph_stage}: {sum}");
    }
}

#[test]
fn an_invalid_query_names_its_cause() {
    let directory = TestDirectory::new();
    let file = directory.write_file("graph.csv", "source,target\na,b\n");
    let run_query = |arguments: &[&str]| run_densify(&[&["distance", &file], arguments].concat());
    run_query(&["a", "zz"]).assert_fails(1, "no vertex “zz”");
    run_query(&[]).assert_fails(2, "required");
    run_query(&["a", "--all-pairs"]).assert_fails(2, "cannot be used with");
    run_query(&["a", "b", "--kind", "rp", "-p", "0.5"]).assert_fails(2, "p must be between 1 and 16");
    run_query(&["a", "b", "--alpha", "0.5"]).assert_fails(2, "--alpha with --kind r12");
    run_query(&["a", "b", "--oracle", "0.123"]).assert_fails(2, "--after");
    run_query(&["a", "b", "--balance", "off"]).assert_fails(2, "--after");
    run_query(&["--all-pairs", "--out", &file]).assert_fails(2, "is the input");
    run_query(&["--nearest", "1001"]).assert_fails(2, "1000");
    run_densify(&["distance", &get_input_path("trees.csv"), "0", "40", "--rows"]).assert_fails(1, "no row “40”");
}

#[test]
fn ids_take_precedence_over_row_indices_in_queries_and_results() {
    // With one unweighted neighbour each, the rows make a path.
    let directory = TestDirectory::new();
    let run_query = |ids: [&str; 4], arguments: &[&str]| {
        let rows: String = ids.iter().zip([0, 1, 3, 7]).map(|(id, x)| format!("{id},{x}.5\n")).collect();
        let file = directory.write_file("customers.csv", format!("id,spend\n{rows}"));
        run_densify(&[&["distance", &file, "--id", "id", "-k", "1", "--kernel", "unweighted"], arguments].concat())
    };
    let ids = ["1", "4", "3", "2"];
    assert_eq!(
        (run_query(ids, &["1", "2"]).stdout, run_query(ids, &["1", "2", "--rows"]).stdout),
        ("3\n".into(), "1\n".into())
    );
    assert_eq!(run_query(ids, &["4"]).stdout, "source,target,distance\n4,1,1\n4,4,0\n4,3,1\n4,2,2\n");
    assert!(run_query(ids, &["--all-pairs"]).stdout.starts_with("id,1,4,3,2\n1,"));
    assert!(run_query(ids, &["--all-pairs", "--rows"]).stdout.starts_with("id,0,1,2,3\n0,"));
    run_query(ids, &["0", "1"]).assert_fails(1, "--rows");

    let repeated = ["a", "b", "a", "c"];
    run_query(repeated, &["a", "c"]).assert_fails(1, "Several rows have the id “a”");
    let listed = run_query(repeated, &["--on-edges"]);
    assert!(listed.stderr.contains("repeat") && listed.stdout.ends_with("\n2,3,1\n"));
}

#[test]
fn diagnose_reports_both_graphs_and_all_three_scores() {
    let directory = TestDirectory::new();
    let cycle = directory.write_file("cycle.csv", "source,target\na,b\nb,c\nc,d\nd,e\ne,f\nf,a\n");
    let report =
        run_densify(&["diagnose", &cycle, "--method", "none", "--json", "--out", &directory.join_path("f.csv")])
            .parse_json();
    let is_close = |value: &serde_json::Value, expected: f64| (value.as_f64().unwrap() - expected).abs() < 1e-9;
    let spectrum = &report["before"]["spectrum"];
    assert!(is_close(&spectrum["gaps"][0]["lambda2"], 0.5) && is_close(&spectrum["cheeger"]["upper"], 1.0 / 3.0));
    assert!(spectrum["collapse_bound"].is_null() && is_close(&report["cut_ratio"]["lower"], 1.0));
    assert!(is_close(&report["after"]["collapse"]["largest_deviation"], 0.5));
    assert_eq!(directory.read_column("f.csv", "side_before").iter().filter(|cell| *cell == "1").count(), 3);

    let scores = &run_densify(&["diagnose", &get_input_path("trees.csv"), "--json"]).parse_json()["neighbours"];
    assert!(["euclidean", "before", "after"].iter().all(|name| is_close(&scores[name]["ari"], 1.0)));
    assert!(run_densify(&["diagnose", &get_input_path("trees.csv")]).stdout.contains("Precision at 10"));
}

#[test]
fn the_nearest_on_a_large_graph_are_labelled_as_estimates_unless_they_must_be_exact() {
    let directory = TestDirectory::new();
    let ring: String = (0..10_001).map(|index| format!("v{index},v{}\n", (index + 1) % 10_001)).collect();
    let file = directory.write_file("ring.csv", format!("source,target\n{ring}"));
    let query = ["distance", &file, "--edges", "--nearest", "2", "--kind", "commute"];
    let output = run_densify(&query);
    assert!(output.stderr.contains("Estimated") && output.stderr.contains('%'), "{}", output.stderr);
    assert_eq!(output.stdout.lines().count(), 1 + 2 * 10_001);
    assert!(output.stdout.contains("\nv7,v6,") && output.stdout.contains("\nv7,v8,"));
    run_densify(&[&query[..], &["--exact"]].concat()).assert_fails(1, "maximum of 10,000");
    run_densify(&["distance", &file, "--all-pairs"]).assert_fails(1, "Ask for --nearest");
}
