//! Files that trip other tools, from the file to the clusters, with no options.

use crate::{TestDirectory, get_input_path, run_densify};

#[test]
fn every_way_of_saving_the_trees_gives_the_clean_result() {
    let fingerprint =
        |name: &str| run_densify(&["run", &get_input_path(name), "--json"]).parse_json()["fingerprint"].clone();
    for name in [
        "semicolon-decimal-comma.csv",
        "utf16.txt",
        "title-and-blank-rows.csv",
        "no-header.csv",
        "pandas-index.csv",
        "r-rownames.txt",
        "numeric-id.csv",
        "far-from-origin.csv",
        "constant-column.csv",
        "markup-and-formulas.csv",
    ] {
        assert_eq!(fingerprint(&format!("trees-{name}")), fingerprint("trees.csv"), "{name}");
    }
}

#[test]
fn missing_cells_do_not_hide_the_groups() {
    let report = run_densify(&["run", &get_input_path("trees-missing-cells.csv"), "--json"]).parse_json();
    assert!(report["points"] == 40 && report["ari"] == 1.0 && report["notes"].to_string().contains("Filled 4"));
}

#[test]
fn notes_stay_text_in_the_export() {
    let directory = TestDirectory::new();
    run_densify(&[
        "run",
        &get_input_path("trees-markup-and-formulas.csv"),
        "--json",
        "--out",
        &directory.join_path(""),
    ])
    .parse_json();
    assert_eq!(
        directory.read_column("nodes.csv", "note")[..3],
        ["'=1+1", "<img src=x onerror=alert(1)>", "a \"quoted\", note"]
    );
}

#[test]
fn coincident_points_share_a_cluster_and_have_finite_weights() {
    let directory = TestDirectory::new();
    run_densify(&["run", &get_input_path("coincident-points.csv"), "--json", "--out", &directory.join_path("")])
        .parse_json();
    assert_eq!(directory.read_column("nodes.csv", "cluster")[..20], ["0"; 20]);
    let [sources, targets, weights] =
        ["source", "target", "weight"].map(|name| directory.read_column("edges.csv", name));
    assert!(sources.iter().zip(&targets).all(|(source, target)| source != target));
    assert!(!weights.is_empty() && weights.iter().all(|weight| weight.parse::<f64>().unwrap().is_finite()));
}

#[test]
fn five_points_lower_k_and_say_so() {
    assert!(run_densify(&["run", &get_input_path("five-points.csv")]).stdout.contains("k was lowered to 4"));
}

#[test]
fn a_tree_stays_connected_and_has_no_return_walk_for_the_paper_recipe() {
    assert_eq!(
        run_densify(&["run", &get_input_path("edges-tree.csv"), "--json"]).parse_json()["after"]["components"],
        1
    );
    let paper = run_densify(&["run", &get_input_path("edges-tree.csv"), "--recipe", "paper"]);
    assert!((paper.stdout + &paper.stderr).contains("return walk"));
}

#[test]
fn malformed_files_are_rejected_by_line() {
    run_densify(&["run", &get_input_path("trees-ragged-row.csv")]).assert_fails(1, "Line 8 has 6 fields");
    run_densify(&["run", &get_input_path("edges-negative.csv")]).assert_fails(1, "Line 3");
}

#[test]
fn categorical_votes_recover_the_parties() {
    // Without a densifier, the score depends only on how the votes were read.
    let report =
        run_densify(&["run", &get_input_path("kinds/house-votes.csv"), "--method", "none", "--json"]).parse_json();
    assert!(report["ari"].as_f64().unwrap() > 0.5, "{report}");
}

#[test]
fn no_score_counts_a_row_without_a_label() {
    let report = run_densify(&["run", &get_input_path("kinds/blank-labels.csv"), "--json", "--nn-ari"]).parse_json();
    assert_eq!([&report["ari"], &report["nn_ari"]], [1.0, 1.0]);
}

#[test]
fn a_row_without_measurements_is_exported_without_a_cluster() {
    let directory = TestDirectory::new();
    let file = get_input_path("kinds/first-rows-unmeasured.csv");
    run_densify(&["run", &file, "--json", "--out", &directory.join_path("")]).parse_json();
    let clusters = directory.read_column("nodes.csv", "cluster");
    assert!(clusters.len() == 150 && clusters.iter().enumerate().all(|(row, cluster)| cluster.is_empty() == (row < 2)));
    assert_eq!(
        [&directory.read_column("edges.csv", "source")[0], &directory.read_column("edges.csv", "source_id")[0]],
        ["2", "Plot 2"]
    );
    run_densify(&["distance", &file, "0", "5"]).assert_fails(1, "“0”");
}

#[test]
fn a_file_of_labels_is_joined_stored_in_the_experiment_and_never_overwritten() {
    let directory = TestDirectory::new();
    let graph = get_input_path("kinds/three-part.sif");
    let labels = directory.write_file("nodes.csv", "tree,side\ngum,s\nfir,s\nelm,s\nash,n\nbirch,n\ncedar,n\n");
    let run = |out| {
        run_densify(&[
            "run",
            &graph,
            "--labels",
            &labels,
            "--clusters",
            "2",
            "--json",
            "--out",
            &directory.join_path(out),
        ])
    };
    assert_eq!(run("out").parse_json()["ari"], 1.0);
    assert_eq!(directory.read_column("out/nodes.csv", "side"), ["n", "n", "n", "s", "s", "s"]);
    assert_eq!(
        run_densify(&["replay", &directory.join_path("out/experiment.json"), "--json"]).parse_json()["ari"],
        1.0
    );
    run("").assert_fails(2, "is the input");
}

#[test]
fn each_guess_has_a_flag() {
    for (file, flags, expected_note) in [
        ("kinds/missing-codes.csv", "--missing -999 --missing 9999", "Filled 4 missing cells"),
        ("kinds/samples-in-columns.csv", "--transpose", "Read 24 rows"),
        ("kinds/summary-rows.csv", "--skip-footer 0", "Read 153 rows"),
        ("kinds/round-first-row.csv", "--skip 4 --separator comma", "Read 20 rows"),
        ("kinds/distance-matrix.csv", "--matrix adjacency", "28 edges"),
        ("kinds/string-export.tsv", "--unweighted", "unweighted"),
        ("kinds/rated-average.csv", "--ordered rating=poor,average,good", "1 of them categorical"),
        ("kinds/rated-average.csv", "--categories", "1 of them categorical"),
        ("formats/trees.xlsx", "--sheet Paths", "Read 2 edges"),
    ] {
        let report =
            run_densify(&[&["run", &get_input_path(file), "--json"], &Vec::from_iter(flags.split(' '))[..]].concat())
                .parse_json();
        assert!(report["notes"].to_string().contains(expected_note), "{flags}: {}", report["notes"]);
    }
}
