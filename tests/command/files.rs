//! Where the command reads and writes: the user's own files, reruns, links, pipes and standard input.

use std::fs::{self, File};
use std::process::Command;

use crate::{TestDirectory, get_input_path, run_densify};

const PATH_GRAPH: &str = "source,target\na,b\nb,c\n";
const ON_EDGES: &str = "source,target,distance\na,b,1\nb,c,1\n";

fn list_file_names(directory: &TestDirectory) -> Vec<String> {
    let entries = fs::read_dir(directory.join_path("")).unwrap();
    let mut names = Vec::from_iter(entries.map(|entry| entry.unwrap().file_name().into_string().unwrap()));
    names.sort();
    names
}

#[test]
fn a_file_that_we_did_not_write_is_replaced_only_by_force() {
    let directory = TestDirectory::new();
    let links = directory.write_file("links.csv", PATH_GRAPH);
    let user_content = "id,cluster\na,sales\n";
    let nodes = directory.write_file("nodes.csv", user_content);
    let run =
        |flags: &[&str]| run_densify(&[&["run", &links, "--json", "--out", &directory.join_path("")], flags].concat());
    run(&[]).assert_fails(1, "--force");
    run_densify(&["distance", &links, "--on-edges", "--out", &nodes]).assert_fails(1, "--force");
    run_densify(&["diagnose", &links, "--out", &nodes]).assert_fails(1, "--force");
    run_densify(&["distance", &links, "--on-edges", "--out", &links, "--force"]).assert_fails(2, "is the input");
    assert_eq!(directory.read_file("nodes.csv"), user_content);
    assert_eq!(list_file_names(&directory), ["links.csv", "nodes.csv"]);

    run(&["--force"]).parse_json();
    run(&["--clusters", "3"]).parse_json();
    assert_eq!(directory.read_column("nodes.csv", "cluster").len(), 3);

    // Once edited, our file is the user's.
    directory.write_file("edges.csv", directory.read_file("edges.csv") + "a,c,1,1,mine\n");
    run(&[]).assert_fails(1, "edges.csv exists");
}

#[test]
fn a_rerun_removes_our_graphml_of_the_run_before_but_not_the_users() {
    let directory = TestDirectory::new();
    let trees = get_input_path("trees.csv");
    let run = |flags: &[&str]| {
        run_densify(&[&["run", &trees, "--json", "--out", &directory.join_path("")], flags].concat()).parse_json()
    };
    run(&["--graphml"]);
    run_densify(&["run", &directory.join_path("graph.graphml"), "--out", &directory.join_path("")])
        .assert_fails(2, "is the input");
    run(&["-k", "5"]);
    assert_eq!(
        list_file_names(&directory),
        [".densify", "cluster_profiles.csv", "edges.csv", "experiment.json", "nodes.csv"]
    );
    directory.write_file("graph.graphml", "mine");
    run(&["--force"]);
    assert_eq!(directory.read_file("graph.graphml"), "mine");
}

#[test]
fn the_destination_is_checked_before_the_data_is_read_and_a_failure_creates_no_directory() {
    let directory = TestDirectory::new();
    let missing = directory.join_path("missing.csv");
    let file = directory.write_file("file", "text");
    run_densify(&["run", &missing, "--out", &format!("{file}/below")]).assert_fails(1, "Cannot write");
    run_densify(&["distance", &missing, "--on-edges", "--out", &directory.join_path("")])
        .assert_fails(1, "Cannot write");
    run_densify(&["run", &missing, "--out", &directory.join_path("new/deep")]).assert_fails(1, "Cannot read");
    assert_eq!(list_file_names(&directory), ["file"]);
}

#[test]
fn a_dash_is_standard_input_or_output() {
    let directory = TestDirectory::new();
    let run_with_stdin = |file: &str, arguments: &[&str]| {
        let mut command = Command::new(env!("CARGO_BIN_EXE_densify"));
        let output = command.args(arguments).stdin(File::open(file).unwrap()).output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        String::from_utf8(output.stdout).unwrap()
    };
    let trees = get_input_path("trees.csv");
    let report = run_densify(&["run", &trees, "--json"]).parse_json();
    let fingerprint = report["fingerprint"].as_str().unwrap();
    assert!(run_with_stdin(&trees, &["run", "-", "--out", &directory.join_path("")]).contains(fingerprint));
    assert!(run_with_stdin(&directory.join_path("experiment.json"), &["replay", "-"]).contains("Reproduced exactly"));
    assert_eq!(
        run_with_stdin(&directory.write_file("path.csv", PATH_GRAPH), &["distance", "-", "--on-edges", "--out", "-"]),
        ON_EDGES
    );
    run_densify(&["run", "-", "--labels", "-"]).assert_fails(2, "not both");
}

#[cfg(unix)]
mod unix {
    use std::os::unix::fs::{PermissionsExt, symlink};

    use super::*;

    fn create_pipe(path: &str) {
        assert!(Command::new("mkfifo").arg(path).status().unwrap().success());
    }

    #[test]
    fn out_writes_through_a_link_and_keeps_the_permissions() {
        let directory = TestDirectory::new();
        let path = directory.write_file("path.csv", PATH_GRAPH);
        let link = directory.join_path("link.csv");
        symlink("real.csv", &link).unwrap();
        let run_query = |query| assert_eq!(run_densify(&["distance", &path, query, "--out", &link]).exit_code, 0);
        run_query("--all-pairs");
        fs::set_permissions(&link, fs::Permissions::from_mode(0o600)).unwrap();
        run_query("--on-edges");
        assert_eq!(directory.read_file("real.csv"), ON_EDGES);
        assert!(fs::symlink_metadata(&link).unwrap().is_symlink());
        assert_eq!(fs::metadata(&link).unwrap().permissions().mode() & 0o777, 0o600);
    }

    #[test]
    fn out_writes_into_a_pipe() {
        let directory = TestDirectory::new();
        let path = directory.write_file("path.csv", PATH_GRAPH);
        let pipe = directory.join_path("pipe");
        create_pipe(&pipe);
        let reader = std::thread::spawn(move || fs::read_to_string(pipe).unwrap());
        assert_eq!(run_densify(&["distance", &path, "--on-edges", "--out", &directory.join_path("pipe")]).exit_code, 0);
        assert_eq!(reader.join().unwrap(), ON_EDGES);
        assert_eq!(run_densify(&["distance", &path, "--on-edges", "--out", "/dev/stdout"]).stdout, ON_EDGES);
    }

    #[test]
    fn an_interrupt_between_two_files_leaves_the_last_run_intact() {
        let directory = TestDirectory::new();
        let out = directory.join_path("out");
        let pipe = directory.join_path("out/experiment.json");
        let table = |rows: u32| {
            let cells: String =
                (0..rows).map(|row| format!("{:?},{:?}\n", f64::from(row).sin(), f64::from(row).cos())).collect();
            directory.write_file("table.csv", format!("x,y\n{cells}"))
        };
        run_densify(&["run", &table(20), "--out", &out, "--json"]).parse_json();
        let files = || ["out/nodes.csv", "out/edges.csv"].map(|name| directory.read_file(name));
        let before = files();

        // The last file is a pipe that is opened but not read, and too small for it, so the run stops there.
        fs::remove_file(&pipe).unwrap();
        create_pipe(&pipe);
        let mut command = Command::new(env!("CARGO_BIN_EXE_densify"));
        let mut run = command.args(["run", &table(3000), "--method", "none", "--out", &out]).spawn().unwrap();
        let _unread = File::open(&pipe).unwrap();
        assert!(Command::new("sh").args(["-c", &format!("kill -INT {}", run.id())]).status().unwrap().success());
        assert_eq!(run.wait().unwrap().code(), Some(130));
        assert_eq!(files(), before);
        assert_eq!(fs::read_dir(&out).unwrap().count(), 5);
    }
}
