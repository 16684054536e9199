//! Builds the experiment for a run, with the run's data embedded as a file.

use dirichlet_densifier::data::{DataFile, ReadOptions, Source};
use dirichlet_densifier::{Experiment, Input, Outcome, Progress, Result};

/// Builds the experiment of `file` with the parameters of `outcome`. Returns `None` unless reading `file` gives exactly
/// `input`.
pub fn build_experiment(
    file: DataFile,
    input: &Input,
    outcome: &Outcome,
    progress: Progress,
) -> Result<Option<Experiment>> {
    let source = Source::File(file);
    let dataset = source.load(progress)?;
    if dataset.input != *input {
        return Ok(None);
    }
    Ok(Some(Experiment::new(source, outcome.parameters).with_result(&dataset, outcome)))
}

/// Applies the JSON object `overrides` to the default options.
pub fn parse_read_options(overrides: &str) -> serde_json::Result<ReadOptions> {
    let mut options = serde_json::to_value(ReadOptions::default())?;
    for (name, value) in serde_json::from_str::<serde_json::Map<_, _>>(overrides)? {
        options[name] = value;
    }
    serde_json::from_value(options)
}
