//! `densify reproduce`, on small mocks of the paper's data.

use dirichlet_densifier::data::{Generated, Shape, generate};

use crate::{TestDirectory, run_densify};

fn write_mock_data() -> TestDirectory {
    let directory = TestDirectory::new();
    for (seed, file) in (1..).zip(["mnist-1000.csv.gz", "coil20.csv.gz", "yaleb.csv.gz"]) {
        let settings =
            Generated { shape: Shape::Blobs, n: 60, groups: 3, separation: 1.5, seed, ..Generated::default() };
        let blobs = generate(&settings).unwrap();
        let row = |(index, point): (usize, &[f64])| format!("{},{},{}\n", point[0], point[1], index % 3);
        let rows: String = blobs.points().unwrap().rows().enumerate().map(row).collect();
        directory.write_file(file, format!("a,b,label\n{rows}"));
    }
    directory
}

#[test]
fn a_cell_is_what_run_gives_and_the_prose_around_it_stays() {
    let directory = write_mock_data();
    let page = directory.write_file("page.md", "Before.\n<!-- table2 -->\nstale\n<!-- /table2 -->\nAfter.\n");
    let output = run_densify(&["reproduce", &directory.join_path(""), "--part", "table2", "--page", &page, "--force"]);
    assert_eq!(output.exit_code, 0, "{}", output.stderr);

    let flags = ["--recipe", "paper", "-k", "25", "--oracle", "0.15", "--seeds", "0.5", "--nn-ari", "--json"];
    let run = run_densify(&[&["run", &directory.join_path("coil20.csv.gz")], &flags[..]].concat()).parse_json();
    let text = directory.read_file("page.md");
    assert!(text.contains(&format!("| {:.1} (74.11) |", 100.0 * run["nn_ari"].as_f64().unwrap())), "{text}");
    assert!(text.starts_with("Before.\n") && text.ends_with("-->\nAfter.\n") && !text.contains("stale"));
}

#[test]
fn a_new_page_gets_each_section_and_its_figures() {
    let directory = write_mock_data();
    let parts = "default,readings,figure5,figure10";
    let output = run_densify(&[
        "reproduce",
        &directory.join_path(""),
        "--part",
        parts,
        "--page",
        &directory.join_path("page.md"),
    ]);
    assert_eq!(output.exit_code, 0, "{}", output.stderr);
    let text = directory.read_file("page.md");
    assert!(parts.split(',').all(|part| text.contains(&format!("<!-- /{part} -->"))) && !text.contains("NaN"));
    for figure in ["figures/paper-5.svg", "figures/paper-10-left.svg", "figures/paper-10-right.svg"] {
        let svg = directory.read_file(figure);
        assert!(text.contains(figure) && svg.contains("<path") && !svg.contains("NaN") && !svg.contains("inf"));
    }
}

#[test]
fn missing_data_is_named_and_the_page_is_left_alone() {
    let directory = TestDirectory::new();
    let page = directory.write_file("page.md", "Mine.");
    run_densify(&["reproduce", &directory.join_path(""), "--page", &page, "--force"])
        .assert_fails(1, "mnist-1000.csv.gz");
    assert_eq!(directory.read_file("page.md"), "Mine.");
}

#[test]
fn only_its_own_page_and_figures_are_replaced_without_force() {
    let directory = write_mock_data();
    let reproduce = |page: &str, parts: &str| {
        run_densify(&["reproduce", &directory.join_path(""), "--part", parts, "--page", page])
    };
    reproduce(&directory.write_file("mine.md", "Mine."), "default").assert_fails(1, "--force");
    assert_eq!(directory.read_file("mine.md"), "Mine.");

    let page = directory.join_path("page.md");
    assert_eq!([0; 2].map(|_| reproduce(&page, "figure5").exit_code), [0, 0]);
    let written = directory.read_file("page.md");
    directory.write_file("figures/paper-5.svg", "Edited.");
    // The error comes before the first part is computed.
    reproduce(&page, "default,figure5").assert_fails(1, "paper-5.svg");
    assert_eq!(
        (directory.read_file("page.md"), directory.read_file("figures/paper-5.svg")),
        (written, "Edited.".into())
    );
}
