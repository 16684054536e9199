//! `densify run`: its output, its files and its exit codes.

use std::process::{Command, Stdio};

use crate::{TestDirectory, get_input_path, run_densify};

#[test]
fn json_has_the_counts_the_scores_and_the_fingerprint() {
    let report = run_densify(&["run", &get_input_path("trees.csv"), "--json", "--nn-ari"]).parse_json();
    assert_eq!([&report["points"], &report["clusters"]], [40, 2]);
    assert_eq!([&report["ari"], &report["nn_ari"]], [1.0, 1.0]);
    assert!(report["compute_ms"].as_f64().unwrap() > 0.0);
    assert!(
        run_densify(&["run", &get_input_path("trees.csv")]).stdout.contains(report["fingerprint"].as_str().unwrap())
    );
    let unlabelled = run_densify(&["run", &get_input_path("trees-no-header.csv"), "--json"]).parse_json();
    assert!(unlabelled.get("ari").is_none() && unlabelled.get("nn_ari").is_none());
}

#[test]
fn out_writes_the_rows_the_edges_and_the_experiment() {
    let directory = TestDirectory::new();
    let report = run_densify(&["run", &get_input_path("trees.csv"), "--json", "--out", &directory.join_path("new")])
        .parse_json();
    let source_text = std::fs::read_to_string(get_input_path("trees.csv")).unwrap();
    let nodes = directory.read_file("new/nodes.csv");
    assert_eq!(nodes.lines().count(), 41);
    assert!(
        nodes.lines().zip(source_text.lines()).all(|(out, source_text)| out.starts_with(&format!("{source_text},")))
    );
    assert_eq!(directory.read_column("new/nodes.csv", "cluster"), [["0"; 20], ["1"; 20]].concat());

    assert!(directory.read_file("new/edges.csv").starts_with("source,target,weight,original_weight,kind\n0,"));
    let [weights, originals, kinds] =
        ["weight", "original_weight", "kind"].map(|name| directory.read_column("new/edges.csv", name));
    for ((weight, original), kind) in weights.iter().zip(&originals).zip(&kinds) {
        assert_eq!(weight == "0", kind == "dropped");
        assert!(kind == "seed" || (original == "0") == (kind == "inferred"));
    }
    assert_eq!(report["after"]["edges"], weights.iter().filter(|weight| *weight != "0").count());
    assert!(directory.read_file("new/experiment.json").contains(report["fingerprint"].as_str().unwrap()));
}

#[test]
fn an_edge_list_keeps_its_ids() {
    let directory = TestDirectory::new();
    run_densify(&[
        "run",
        &get_input_path("edges-awkward-ids.csv"),
        "--clusters",
        "1",
        "--json",
        "--out",
        &directory.join_path(""),
    ])
    .parse_json();
    assert_eq!(
        directory.read_file("nodes.csv"),
        "id,cluster,firmness\nC#,0,1\n007,0,1\n7,0,1\nNA,0,1\n9007199254740993,0,1\n"
    );
    assert!(directory.read_file("edges.csv").contains("\nC#,007,"));
}

#[test]
fn the_input_is_never_overwritten_and_an_export_reads_back_as_its_source() {
    let directory = TestDirectory::new();
    std::fs::create_dir(directory.join_path("next")).unwrap();
    let first =
        run_densify(&["run", &get_input_path("trees.csv"), "--json", "--out", &directory.join_path("")]).parse_json();
    let nodes = directory.read_file("nodes.csv");
    run_densify(&["run", &directory.join_path("nodes.csv"), "--out", &directory.join_path("next/..")])
        .assert_fails(2, "is the input");
    assert_eq!(directory.read_file("nodes.csv"), nodes);

    let second =
        run_densify(&["run", &directory.join_path("nodes.csv"), "--json", "--out", &directory.join_path("next")])
            .parse_json();
    assert_eq!(second["fingerprint"], first["fingerprint"]);
    assert_eq!(
        directory.read_column("next/nodes.csv", "cluster_input"),
        directory.read_column("next/nodes.csv", "cluster")
    );
}

#[test]
fn flags_reach_the_experiment_and_threads_change_nothing() {
    let directory = TestDirectory::new();
    let trees = get_input_path("trees.csv");
    let flags = ["--recipe", "paper", "-k", "7", "--oracle", "0.5", "--unit-seeds", "--ignore", "shade", "--json"];
    let run = |threads| {
        run_densify(&[&["run", &trees, "--out", &directory.join_path(""), "--threads", threads], &flags[..]].concat())
    };
    assert_eq!(run("1").parse_json()["fingerprint"], run("3").parse_json()["fingerprint"]);
    let experiment: serde_json::Value = serde_json::from_str(&directory.read_file("experiment.json")).unwrap();
    let given = ["k", "oracle", "unitSeeds", "kernel"].map(|name| experiment["parameters"][name].to_string());
    assert_eq!(given, ["7", "0.5", "true", "\"gaussian\""]);
    assert!(experiment["notes"][0].as_str().unwrap().contains("left out “shade”"));
}

#[test]
fn a_usage_error_exits_with_2_and_bad_data_with_1() {
    let trees = get_input_path("trees.csv");
    run_densify(&["run", &trees, "--oracle", "-1"]).assert_fails(2, "oracle must be between");
    run_densify(&["run", &trees, "--recipe", "best"]).assert_fails(2, "adaptive");
    run_densify(&["run", &trees, "--label", "kind"]).assert_fails(2, "“species”");
    run_densify(&["run", &get_input_path("five-points.csv"), "--nn-ari"]).assert_fails(2, "needs labels");
    run_densify(&["run", &get_input_path("nowhere.csv")]).assert_fails(1, "nowhere.csv");
    run_densify(&["run", &trees, "--out", &trees]).assert_fails(1, "Cannot write");
}

#[test]
fn a_closed_pipe_is_no_error() {
    let (reader, writer) = std::io::pipe().unwrap();
    drop(reader);
    let mut command = Command::new(env!("CARGO_BIN_EXE_densify"));
    let output =
        command.args(["run", &get_input_path("trees.csv")]).stdout(writer).stderr(Stdio::piped()).output().unwrap();
    assert!(output.status.success() && output.stderr.is_empty());
}

#[test]
fn spread_fills_in_a_partly_filled_column_and_replays() {
    let directory = TestDirectory::new();
    let row = |index: usize| {
        let label = [(3, "near"), (25, "far")].iter().find(|known| known.0 == index).map_or("", |known| known.1);
        format!("{},{},{label}\n", index / 20 * 50 + index * index % 7, index * 3 % 11)
    };
    let file = directory.write_file("rows.csv", format!("a,b,label\n{}", String::from_iter((0..40).map(row))));
    let report = run_densify(&["run", &file, "--spread", "--json", "--out", &directory.join_path("out")]).parse_json();
    assert_eq!(report["spread"], serde_json::json!({ "given": 2, "predicted": 38, "unreached": 0 }));
    assert!(report.get("ari").is_none());
    assert_eq!(directory.read_column("out/nodes.csv", "predicted"), [["near"; 20], ["far"; 20]].concat());
    assert_eq!(directory.read_column("out/nodes.csv", "confidence")[3], "1");
    assert_eq!(directory.read_column("out/cluster_profiles.csv", "column")[..2], ["a", "b"]);

    run_densify(&[
        "replay",
        &directory.join_path("out/experiment.json"),
        "--json",
        "--out",
        &directory.join_path("again"),
    ])
    .parse_json();
    assert_eq!(directory.read_file("again/nodes.csv"), directory.read_file("out/nodes.csv"));
    run_densify(&["run", &file, "--ignore", "label", "--spread"]).assert_fails(2, "--spread needs labels");
}

#[test]
fn densifying_sharpens_commute_times_on_a_network_with_hubs() {
    let directory = TestDirectory::new();
    // Two classes by parity. Low indices are hubs, and every seventh edge crosses.
    let format_edge = |index: usize| {
        let target = (index * 7919 % 101).pow(2) / 102 * 2 + (index + usize::from(index.is_multiple_of(7))) % 2;
        format!("{},{target}\n", index % 200)
    };
    let file =
        directory.write_file("edges.csv", format!("source,target\n{}", String::from_iter((0..800).map(format_edge))));
    let label_lines = (0..200).map(|vertex| format!("{vertex},{}\n", ["even", "odd"][vertex % 2]));
    let labels = directory.write_file("labels.csv", format!("id,label\n{}", String::from_iter(label_lines)));
    let report = run_densify(&["run", &file, "--labels", &labels, "--commute-quality", "--json"]).parse_json();
    let [before, after] = ["before", "after"].map(|graph_stage| report[graph_stage]["commute_map"].as_f64().unwrap());
    assert!(before < 0.7 && after > 0.9 && report["after"]["mutual_nearest"].is_number(), "{report}");
}

#[test]
fn the_walk_length_and_the_edge_count_follow_their_flags() {
    let file = get_input_path("football.edges.csv");
    let automatic = run_densify(&["run", &file, "--json"]).parse_json();
    let explicit =
        run_densify(&["run", &file, "--walk-length", "30", "--edges-per-vertex", "2", "--json"]).parse_json();
    assert!((12..30).contains(&automatic["walk_length"].as_u64().unwrap()) && explicit["walk_length"] == 30);
    let [automatic_count, explicit_count] =
        [automatic, explicit].map(|report| report["after"]["edges"].as_u64().unwrap());
    assert!(explicit_count <= 613 + 2 * 115 && automatic_count > 613 + 2 * 115);
    assert!(run_densify(&["run", &file, "--method", "none", "--json"]).parse_json()["walk_length"].is_null());
    run_densify(&["run", &file, "--edges-per-vertex", "201"])
        .assert_fails(2, "edgesPerVertex must be between 0 and 200");
}
