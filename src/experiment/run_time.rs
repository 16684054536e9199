//! Estimates the time of an experiment's run, so that the page can ask before it starts a long one.

use super::{Comparison, Experiment};
use crate::data::{BuiltIn, Source};
use crate::densify::{compute_candidate_count, sdp};
use crate::error::format_count;
use crate::parameters::{Edginess, Method, Parameters, Readout, Search, Walks};
use crate::{Input, Progress, Result};

/// The estimated time in a browser tab above which a run needs confirmation.
const LONG_RUN_SECONDS: f64 = 20.0;

impl Experiment {
    /// Describes the run if it may be very long. This generates no data, but does parse a file.
    pub(crate) fn describe_long_run(&self) -> Result<Option<String>> {
        let size = match &self.source {
            Source::Generated(settings) => {
                ProblemSize::from_point_count(settings.n as usize + settings.added.len(), settings.point_dims())
            }
            // The page fetches the digits only when they are run.
            Source::BuiltIn(BuiltIn::Digits) => ProblemSize::from_point_count(1797, 64),
            Source::BuiltIn(BuiltIn::FewDigits) => ProblemSize::from_point_count(400, 64),
            // A graph without edges does not load, but its link must open.
            Source::Drawn(graph) => ProblemSize::from_input(&graph.to_graph()?.into()),
            source => ProblemSize::from_input(&source.load(Progress::NONE)?.input),
        };
        let mut seconds = size.estimate_seconds(&self.parameters);
        if let Some(comparison) = self.view.comparison.filter(|&comparison| comparison != Comparison::Before) {
            seconds += size.estimate_seconds(&comparison.resolve_parameters(self.parameters));
        }
        let description = match size.dims {
            0 => format!("a graph of {} vertices", format_count(size.n)),
            dims => format!("{} points in {} dimensions", format_count(size.n), format_count(dims)),
        };
        let duration = if seconds > 120.0 { "many minutes" } else { "a minute or so" };
        Ok((seconds > LONG_RUN_SECONDS)
            .then(|| format!("With these settings, {description} may take {duration} and much memory.")))
    }
}

/// The dimensions of an input that determine a run's time.
struct ProblemSize {
    n: usize,
    /// 0 for a given graph.
    dims: usize,
    /// The mean number of edges at a vertex of a given graph. For points, k stands for it.
    degree: Option<f64>,
}

impl ProblemSize {
    fn from_point_count(n: usize, dims: usize) -> Self {
        Self { n, dims, degree: None }
    }

    fn from_input(input: &Input) -> Self {
        let n = input.vertex_count();
        match input {
            Input::Points(points) => Self::from_point_count(n, points.dims()),
            Input::Graph(graph) => Self { n, dims: 0, degree: Some(2.0 * graph.edges().len() as f64 / n as f64) },
        }
    }

    /// Estimates the order of magnitude of a run's time: each stage's complexity, times a rough cost in nanoseconds.
    fn estimate_seconds(&self, parameters: &Parameters) -> f64 {
        let n = self.n as f64;
        let dims = self.dims as f64;
        let degree = self.degree.unwrap_or(parameters.k.into()).min(n);
        let is_exhaustive = self.dims > 8 && parameters.search == Search::Exact;
        let search_cost = n * dims * if is_exhaustive { 0.1 * n } else { 200.0 };
        let densifier_cost = match parameters.method {
            Method::None => 0.0,
            Method::Dirichlet => match parameters.edginess {
                Edginess::Probability | Edginess::ScaledProbability => n * n * (0.2 * n + 2.0 * degree * degree),
                _ if parameters.walks == Walks::Long => {
                    let candidate_count = compute_candidate_count(self.n, parameters.edges_per_vertex) as f64;
                    let product_count = 3.0 * f64::from(parameters.walk_length.max(200)).sqrt();
                    n * (candidate_count * (200.0 + 4.0 * candidate_count) + 20.0 * product_count * degree)
                }
                _ => 100.0 * n * degree * degree,
            },
            // It rejects more points at once.
            Method::Sdp if self.n > sdp::MAX_VERTICES => 0.0,
            Method::Sdp => 3000.0 * n * n * n,
            Method::Eldan => 10.0 * n * n * degree * (1.0 + parameters.edge_budget),
            Method::Anchor => {
                n * (20.0 * dims * f64::from(parameters.anchors) + 100.0 * n / f64::from(parameters.anchors))
            }
        };
        let readout_cost = match parameters.readout {
            Readout::Merge => 0.0,
            Readout::Embedding => 20_000.0 * n * degree,
            Readout::R1 | Readout::R12 => 2.0 * n * n * n * degree,
            _ => 0.3 * n * n * n,
        };
        (search_cost + densifier_cost + readout_cost) * 1e-9
    }
}
