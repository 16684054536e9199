//! `densify run`: from a file to its clusters.

use std::path::{Path, PathBuf};
use std::time::Instant;

use crate::data::{Dataset, Labels};
use crate::distance::Distance;
use crate::experiment::Experiment;
use crate::layout::compute_layout;
use crate::report::{Annotations, Names, NeighbourComparison, Summary, commute_quality};
use crate::{Error, Outcome, Pipeline, Result, export};
use clap::Args;

use super::files::Destination;
use super::method::MethodFlags;
use super::reading::{ReadingFlags, is_dash};
use super::report::CommandReport;
use super::status::{self, PROGRESS};

#[derive(Args)]
pub struct RunCommand {
    #[command(flatten)]
    output: OutputDirectoryFlags,
    /// Also give the paper's score: each point takes the label of its R₁-nearest other point
    #[arg(long)]
    nn_ari: bool,
    /// Also score the commute times: how well they find a point's own class, and how often nearness is mutual
    #[arg(long, conflicts_with = "spread")]
    commute_quality: bool,
    /// Spread the known labels to the rows that have none, and add `predicted` and `confidence` to nodes.csv
    #[arg(long, conflicts_with = "nn_ari")]
    spread: bool,
    #[command(flatten)]
    reading: ReadingFlags,
    #[command(flatten)]
    method: MethodFlags,
}

impl RunCommand {
    pub fn execute(self) -> Result<()> {
        let parameters = self.method.build_parameters()?;
        let destination = self.output.prepare_destination(&self.reading.input_paths())?;
        let mut experiment = Experiment::new(self.reading.open_source()?, parameters);
        let dataset = experiment.source.load(PROGRESS)?;
        if (self.nn_ari || self.spread) && dataset.labels.is_none() {
            let flag = if self.spread { "--spread" } else { "--nn-ari" };
            return Err(Error::Parameter(format!(
                "{flag} needs labels. Name their column with --label, or give a file of them with --labels."
            )));
        }
        experiment.view.names = self.spread.then(|| Names { spread_known: true, ..Names::default() });
        let mut run = CompletedRun::new(experiment, dataset)?;
        if self.nn_ari {
            let scores = NeighbourComparison::new(&run.dataset, &run.outcome, Distance::R1, PROGRESS)?;
            run.report.add_nn_ari(scores);
        }
        if self.commute_quality {
            let CompletedRun { dataset, outcome, report, .. } = &mut run;
            let labels = dataset.labels.as_ref().map(Labels::codes);
            let score_graph = |graph| commute_quality(graph, labels.as_deref());
            report.add_commute_quality(score_graph(&outcome.original)?, score_graph(&outcome.densified.graph)?);
        }
        self.output.write_result(run, destination)
    }
}

/// A run with its annotations and its report.
pub struct CompletedRun {
    pub experiment: Experiment,
    pub dataset: Dataset,
    pub outcome: Outcome,
    pub annotations: Annotations,
    pub report: CommandReport,
}

impl CompletedRun {
    /// Runs `experiment` on its loaded data.
    pub fn new(experiment: Experiment, dataset: Dataset) -> Result<Self> {
        let start = Instant::now();
        let outcome = Pipeline::new(dataset.input.clone()).run(&experiment.parameters, PROGRESS)?;
        let compute_ms = start.elapsed().as_secs_f64() * 1e3;
        let annotations = Annotations::new(&dataset, &outcome, &experiment.view.names.clone().unwrap_or_default())?;
        let mut report = CommandReport::new(
            &Summary::new(&annotations.mask_given_labels(&dataset), &outcome, PROGRESS)?,
            compute_ms,
        );
        if let Some(prediction) = &annotations.prediction {
            report.add_spread(prediction, dataset.labels.as_ref());
        }
        Ok(Self { experiment, dataset, outcome, annotations, report })
    }
}

/// The flags that select where a result is written.
#[derive(Args)]
pub struct OutputDirectoryFlags {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// Write nodes.csv, edges.csv, cluster_profiles.csv and experiment.json into this directory
    #[arg(long, value_name = "DIR")]
    out: Option<PathBuf>,
    /// Also write graph.graphml there
    #[arg(long, requires = "out")]
    graphml: bool,
    /// Replace files there that densify did not write
    #[arg(long)]
    force: bool,
}

impl OutputDirectoryFlags {
    /// Checks, before the run, that the requested files can be written.
    pub fn prepare_destination(&self, input_paths: &[&Path]) -> Result<Option<Destination>> {
        let Some(directory) = &self.out else { return Ok(None) };
        if is_dash(directory) {
            return Err(Error::Parameter("--out must be a directory, not -. To pipe the report, use --json.".into()));
        }
        let graphml_path = directory.join("graph.graphml");
        let names = ["nodes.csv", "edges.csv", "cluster_profiles.csv", "experiment.json"];
        let paths = names.map(|name| directory.join(name));
        let paths = paths.into_iter().chain(self.graphml.then(|| graphml_path.clone()));
        let mut destination = Destination::new(paths, input_paths, self.force)?;
        if !self.graphml {
            destination.mark_stale(graphml_path, input_paths)?;
        }
        Ok(Some(destination))
    }

    /// Writes the files to `destination`, and prints the report.
    pub fn write_result(&self, run: CompletedRun, destination: Option<Destination>) -> Result<()> {
        let CompletedRun { experiment, dataset, outcome, annotations, report } = run;
        if let Some(destination) = destination {
            let needs_layout = self.graphml || dataset.points().is_some();
            let positions = if needs_layout { compute_layout(&dataset, &outcome, PROGRESS)? } else { Vec::new() };
            let experiment = experiment.with_result(&dataset, &outcome);
            destination.write_all(&[
                &|file| export::write_nodes(&dataset, &outcome.clustering, &annotations, &positions, file),
                &|file| export::write_edges(&dataset, &outcome, file),
                &|file| export::write_cluster_profiles(&dataset, &outcome, &annotations, file),
                &|file| file.write_all(experiment.to_json().as_bytes()),
                &|file| export::write_graphml(&dataset, &outcome, &annotations, &positions, file),
            ])?;
        }
        status::clear_line();
        report.print_to_stdout(self.json)
    }
}
