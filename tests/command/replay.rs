//! `densify replay`.

use dirichlet_densifier::Experiment;
use serde_json::{Value, json};

use crate::{TestDirectory, get_input_path, run_densify};

/// Runs the trees, and returns the output directory and the experiment.
fn record_run() -> (TestDirectory, Value) {
    let directory = TestDirectory::new();
    run_densify(&["run", &get_input_path("trees.csv"), "-k", "7", "--json", "--out", &directory.join_path("")])
        .parse_json();
    let experiment = serde_json::from_str(&directory.read_file("experiment.json")).unwrap();
    (directory, experiment)
}

#[test]
fn a_run_replays_to_the_same_files() {
    let (directory, _) = record_run();
    let output = run_densify(&[
        "replay",
        &directory.join_path("experiment.json"),
        "--json",
        "--out",
        &directory.join_path("again"),
    ]);
    assert_eq!(output.parse_json()["matches"], true);
    for name in ["nodes.csv", "edges.csv", "experiment.json"] {
        assert_eq!(directory.read_file(name), directory.read_file(&format!("again/{name}")), "{name}");
    }
    run_densify(&["replay", &directory.join_path("experiment.json"), "--out", &directory.join_path("")])
        .assert_fails(2, "is the input");
}

#[test]
fn a_file_with_a_tour_replays_and_keeps_the_tour() {
    let (directory, mut experiment) = record_run();
    let mut source = experiment["source"].clone();
    source["file"]["bytes"] = json!("");
    let view = json!({
        "title": "Trees", "text": "", "source": source, "parameters": experiment["parameters"], "view": experiment["view"]
    });
    experiment["tour"] = json!({"title": "A tour", "views": [view]});
    let path = directory.write_file("tour.json", experiment.to_string());
    let output = run_densify(&["replay", &path, "--json", "--out", &directory.join_path("again")]);
    assert_eq!(output.parse_json()["matches"], true);
    let saved: Value = serde_json::from_str(&directory.read_file("again/experiment.json")).unwrap();
    assert_eq!(saved["tour"], experiment["tour"]);
}

#[test]
fn a_link_is_taken_as_a_url_as_a_fragment_or_from_a_file() {
    let (directory, experiment) = record_run();
    let link = Experiment::from_json(experiment.to_string().as_bytes()).unwrap().to_link().unwrap();
    let url = format!("https://example.org/densifier/#{link}");
    for argument in [&url, &format!("#{link}"), &link, &directory.write_file("link.txt", &url)] {
        let output = run_densify(&["replay", argument]);
        assert!(output.exit_code == 0 && output.stdout.contains("Reproduced exactly"), "{}", output.stderr);
    }
    run_densify(&["replay", &url[..url.len() - 20]]).assert_fails(1, "cut off");
}

#[test]
fn a_mismatch_fails_and_names_the_version() {
    let (directory, mut experiment) = record_run();
    experiment["version"] = json!("0.0.7");
    experiment["parameters"]["k"] = json!(8);
    let output = run_densify(&["replay", &directory.write_file("edited.json", experiment.to_string()), "--json"]);
    assert!(
        output.exit_code == 1 && output.stderr.contains("does not match") && output.stderr.contains("version 0.0.7")
    );
    let report: Value = serde_json::from_str(&output.stdout).unwrap();
    assert_eq!((&report["matches"], &report["recorded_fingerprint"]), (&json!(false), &experiment["fingerprint"]));
}

#[test]
fn a_bad_experiment_is_bad_data() {
    let (directory, mut experiment) = record_run();
    experiment["parameters"]["oracle"] = json!(7);
    run_densify(&["replay", &directory.write_file("bad.json", experiment.to_string())])
        .assert_fails(1, "oracle must be between");
    run_densify(&["replay", "v2.json"]).assert_fails(1, "Cannot read v2.json");
    run_densify(&["replay", &get_input_path("trees.csv")]).assert_fails(1, "no experiment");
    run_densify(&["replay"]).assert_fails(2, "FILE_OR_LINK");
}
