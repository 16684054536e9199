//! Data that is easy to read and hard to compute with.

use crate::{TestDirectory, get_input_path, run_densify};

/// Returns the trees' measurements, each mapped by `transform`, with `extra` rows below them.
fn build_trees_table(transform: fn(f64) -> f64, extra: &str) -> String {
    let text = std::fs::read_to_string(get_input_path("trees-no-header.csv")).unwrap();
    let row =
        |line: &str| line.split(',').map(|cell| format!("{:e}", transform(cell.parse().unwrap()))).collect::<Vec<_>>();
    format!("a,b,c\n{}{extra}", text.lines().map(|line| row(line).join(",") + "\n").collect::<String>())
}

/// Runs `table`, checks that every output is finite, and returns the output directory.
#[track_caller]
fn run_table(table: &str, flags: &[&str]) -> TestDirectory {
    let directory = TestDirectory::new();
    let file = directory.write_file("table.csv", table);
    let out = directory.join_path("");
    let report = run_densify(&[&["run", &file, "--json", "--out", &out], flags].concat()).parse_json();
    let numbers = directory.read_file("nodes.csv") + &directory.read_file("edges.csv").replace("inferred", "");
    assert!(report["residual"].is_number() && !numbers.contains("NaN") && !numbers.contains("inf"), "{flags:?}");
    directory
}

#[track_caller]
fn assert_two_groups(directory: &TestDirectory) {
    let clusters = directory.read_column("nodes.csv", "cluster");
    let oaks = &clusters[..20];
    let elms = &clusters[20..40];
    assert!(
        oaks[0] != elms[0] && [oaks, elms].iter().all(|group| group.iter().all(|cluster| *cluster == group[0])),
        "{clusters:?}"
    );
}

#[test]
fn huge_and_tiny_magnitudes_change_nothing() {
    for flags in
        [&[][..], &["--scale", "none"], &["--scale", "standard"], &["--metric", "cosine"], &["--components", "2"]]
    {
        for transform in [|x| x * 1e300, |x| x * 1e-300, |x| (x - 3.0) * 4e307] {
            assert_two_groups(&run_table(&build_trees_table(transform, ""), &[flags, &["--clusters", "2"]].concat()));
        }
    }
}

#[test]
fn a_far_outlier_is_flagged_and_hides_nothing() {
    for outlier in ["100,100,100\n", "1e9,2,2\n", "1e200,-1e200,1e200\n"] {
        for flags in [&[][..], &["--clusters", "2"]] {
            let directory = run_table(&build_trees_table(|x| x, outlier), flags);
            assert_two_groups(&directory);
            assert_eq!(directory.read_column("nodes.csv", "outlier")[40], "1", "{outlier}");
        }
    }
}

#[test]
fn duplicates_and_ties_keep_the_groups() {
    let repeated = build_trees_table(|x| x, &build_trees_table(|x| x, "")[6..].repeat(14));
    assert_two_groups(&run_table(&repeated, &["--clusters", "2"]));
    assert_two_groups(&run_table(&build_trees_table(f64::round, ""), &["--clusters", "2"]));
}

#[test]
fn a_large_hub_is_rejected_only_by_the_papers_walks() {
    let star: String = (1..=25_000).map(|leaf| format!("0,{leaf}\n")).collect();
    let directory = TestDirectory::new();
    let file = directory.write_file("star.csv", star);
    run_densify(&["run", &file, "--edges", "--walks", "plain"]).assert_fails(1, "pairs");
    assert_eq!(run_densify(&["run", &file, "--edges", "--json"]).parse_json()["points"], 25_001);
}

#[test]
fn the_smallest_tables_give_a_result_or_an_error() {
    assert_eq!(run_table("a,b\n1,2\n3,5\n", &["-k", "50"]).read_column("nodes.csv", "cluster").len(), 2);
    assert_eq!(run_table("a\n1\n2\n3\n", &[]).read_column("nodes.csv", "cluster").len(), 3);
    let directory = TestDirectory::new();
    run_densify(&["run", &directory.write_file("one.csv", "a,b\n1,2\n")]).assert_fails(1, "at least");
    run_densify(&["run", &directory.write_file("same.csv", "1.5,2\n".repeat(30))])
        .assert_fails(1, "All 30 rows are the same");
    run_densify(&["run", &directory.write_file("none.csv", "a,b\n")]).assert_fails(1, "no rows");
}
