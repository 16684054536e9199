//! The `densify` command, as a user calls it.

mod degenerate;
mod distance;
mod files;
mod inputs;
mod manual;
mod replay;
mod reproduce;
mod run;

use std::process::Command;

use tempfile::TempDir;

/// The exit code and output of one invocation.
struct CommandOutput {
    exit_code: i32,
    stdout: String,
    stderr: String,
}

impl CommandOutput {
    /// Parses what `--json` printed. The invocation must have succeeded.
    #[track_caller]
    fn parse_json(&self) -> serde_json::Value {
        assert_eq!(self.exit_code, 0, "{}", self.stderr);
        serde_json::from_str(&self.stdout).unwrap()
    }

    #[track_caller]
    fn assert_fails(&self, expected_code: i32, expected_message: &str) {
        let Self { exit_code, stdout, stderr } = self;
        assert!(*exit_code == expected_code && stderr.contains(expected_message), "{exit_code}: {stderr}");
        assert_eq!(stdout, "");
    }
}

fn run_densify(arguments: &[&str]) -> CommandOutput {
    let output = Command::new(env!("CARGO_BIN_EXE_densify")).args(arguments).output().unwrap();
    CommandOutput {
        exit_code: output.status.code().unwrap(),
        stdout: String::from_utf8(output.stdout).unwrap(),
        stderr: String::from_utf8(output.stderr).unwrap(),
    }
}

/// Returns the path of the file `name` in tests/fixtures/inputs.
fn get_input_path(name: &str) -> String {
    format!("{}/tests/fixtures/inputs/{name}", env!("CARGO_MANIFEST_DIR"))
}

/// An empty directory for one test, which is removed on drop.
struct TestDirectory(TempDir);

impl TestDirectory {
    fn new() -> Self {
        Self(TempDir::new().unwrap())
    }

    /// Returns the path of the file `name`, or of the directory itself for "".
    fn join_path(&self, name: &str) -> String {
        self.0.path().join(name).to_str().unwrap().into()
    }

    /// Writes the file `name`, and returns its path.
    fn write_file(&self, name: &str, content: impl AsRef<[u8]>) -> String {
        std::fs::write(self.join_path(name), content).unwrap();
        self.join_path(name)
    }

    fn read_file(&self, name: &str) -> String {
        std::fs::read_to_string(self.join_path(name)).unwrap()
    }

    /// Returns the cells of `column` in the CSV file `name`.
    fn read_column(&self, name: &str, column: &str) -> Vec<String> {
        let mut reader = csv::Reader::from_path(self.join_path(name)).unwrap();
        let index = reader.headers().unwrap().iter().position(|heading| heading == column).unwrap();
        reader.records().map(|row| row.unwrap()[index].to_string()).collect()
    }
}
