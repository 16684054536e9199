//! `densify replay`: an experiment's result, computed again and compared.

use std::path::PathBuf;

use crate::{Error, Experiment, Result};
use clap::Args;

use super::reading::{is_dash, read_stdin};
use super::run::{CompletedRun, OutputDirectoryFlags};
use super::status::PROGRESS;

#[derive(Args)]
pub struct ReplayCommand {
    /// An experiment file, a link (in quotes), or a file that holds a link; - is standard input
    #[arg(value_name = "FILE_OR_LINK")]
    experiment: PathBuf,
    #[command(flatten)]
    output: OutputDirectoryFlags,
}

impl ReplayCommand {
    pub fn execute(self) -> Result<()> {
        let destination = self.output.prepare_destination(&[&self.experiment])?;
        // A value out of range in an experiment is bad data (exit code 1), and not a usage error (2).
        let experiment = self.read_experiment().map_err(|error| Error::Data(error.to_string()))?;
        let dataset = experiment.source.load(PROGRESS)?;
        let mut run = CompletedRun::new(experiment, dataset)?;

        let CompletedRun { experiment, outcome, report, .. } = &mut run;
        let verdict = experiment.verdict(&outcome.fingerprint());
        report.json["matches"] = verdict.matches.into();
        report.json["recorded_fingerprint"] = experiment.fingerprint.clone().into();
        report.json["recorded_version"] = experiment.version.clone().into();
        if verdict.matches == Some(false) {
            self.output.write_result(run, destination)?;
            return Err(Error::Data(verdict.text));
        }
        report.conclusion.push(verdict.text);
        self.output.write_result(run, destination)
    }

    fn read_experiment(&self) -> Result<Experiment> {
        if is_dash(&self.experiment) {
            return Experiment::from_text(&read_stdin(u64::MAX)?);
        }
        let argument = self.experiment.to_string_lossy();
        match std::fs::read(&self.experiment) {
            Ok(text) => Experiment::from_text(&text),
            Err(_) if is_link(&argument) => Experiment::from_link(&argument),
            Err(cause) => Err(Error::Data(format!("Cannot read {argument}: {cause}."))),
        }
    }
}

/// Returns whether `argument` is a URL, or a fragment with or without its `#`.
fn is_link(argument: &str) -> bool {
    let first_segment = argument.split('.').next().unwrap_or_default();
    let starts_with_format = first_segment.strip_prefix('v').is_some_and(|number| number.parse::<u32>().is_ok());
    argument.contains('#') || argument.contains("://") || (starts_with_format && !argument.ends_with(".json"))
}
