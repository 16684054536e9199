//! The manual against the command: the output that it shows, and the flags that it lists.

use crate::{TestDirectory, run_densify};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

fn read_page(name: &str) -> String {
    std::fs::read_to_string(format!("{ROOT}/docs/{name}")).unwrap()
}

#[test]
fn the_first_job_prints_what_the_manual_shows() {
    let directory = TestDirectory::new();
    let wine = format!("{ROOT}/src/data/built_in/wine.csv");
    let run = run_densify(&["run", &wine, "--commute-quality", "--out", &directory.join_path("")]);
    let replay = run_densify(&["replay", &directory.join_path("experiment.json")]);
    let page = read_page("start.md");
    let documented: Vec<&str> = page.split("```text\n").skip(1).filter_map(|rest| rest.split("```").next()).collect();
    assert_eq!(documented.len(), 2);
    for (documented, printed) in documented.into_iter().zip([run.stdout, replay.stdout]) {
        let without_time = documented.split("computed in").next().unwrap();
        assert!(printed.contains(without_time), "docs/start.md is out of date. The command prints:\n{printed}");
    }
}

#[test]
fn every_flag_is_in_the_manual() {
    let manual = ["command.md", "distances.md", "paper.md"].map(read_page).concat();
    for command in ["run", "replay", "distance", "diagnose", "reproduce"] {
        let help = run_densify(&[command, "-h"]).stdout;
        let flags = Vec::from_iter(
            help.lines().filter_map(|line| line.split_whitespace().next()).filter(|token| token.starts_with("--")),
        );
        assert!(flags.contains(&"--threads"), "{help}");
        let missing = Vec::from_iter(flags.into_iter().filter(|flag| !manual.contains(flag)));
        assert!(missing.is_empty(), "{command}: {missing:?}");
    }
}
