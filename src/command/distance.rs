//! `densify distance`: one distance, or a list or table of them.

use std::path::Path;
use std::sync::Arc;

use crate::data::Dataset;
use crate::distance::{Distance, MAX_EIGENPAIRS, MAX_TABLE_VERTICES, Network, Precision};
use crate::error::format_count;
use crate::export::{DistanceListing, DistanceQuery};
use crate::parameters::{Method, PipelinePart};
use crate::{Error, Graph, Input, Parameters, Pipeline, Result};
use clap::{ArgGroup, Args, ValueEnum, value_parser};

use super::files::OutputFileFlags;
use super::method::MethodFlags;
use super::reading::ReadingFlags;
use super::report::{print_line, print_note};
use super::status::{self, PROGRESS};
use super::vertices::{NamingFlags, find_vertex};

const HEADING: &str = "Query (give A, or A and B, or one of the next four)";

#[derive(Clone, Copy, PartialEq, ValueEnum)]
enum DistanceKind {
    /// Effective resistance, R
    Resistance,
    /// R times the volume of the pair's component
    Commute,
    /// R without the part that only the two degrees explain
    Amplified,
    /// The p-norm of the unit flow; needs -p
    Rp,
    /// The sum of the unit flow's voltages
    R1,
    /// A mix of R1 and the square root of R
    R12,
}

/// The flags that choose a distance.
#[derive(Args)]
pub struct DistanceFlags {
    /// The distance [default: resistance, and r1 for scores]
    #[arg(long, help_heading = "Distance")]
    kind: Option<DistanceKind>,
    /// The p of rp, from 1 to 16
    #[arg(short, help_heading = "Distance", required_if_eq("kind", "rp"))]
    p: Option<f64>,
    /// The weight of the square root of R in r12 [default: 0.5]
    #[arg(long, help_heading = "Distance")]
    alpha: Option<f64>,
    /// Never estimate: take longer, or fail where a limit is exceeded
    #[arg(long, help_heading = "Distance")]
    exact: bool,
}

impl DistanceFlags {
    pub fn resolve_precision(&self) -> Precision {
        if self.exact { Precision::Exact } else { Precision::Auto }
    }

    pub fn resolve_distance(&self, default: Distance) -> Result<Distance> {
        let distance = match (self.kind, self.p, self.alpha) {
            (None, None, None) => default,
            (Some(DistanceKind::Resistance), None, None) => Distance::Resistance,
            (Some(DistanceKind::Commute), None, None) => Distance::Commute,
            (Some(DistanceKind::Amplified), None, None) => Distance::Amplified,
            (Some(DistanceKind::R1), None, None) => Distance::R1,
            (Some(DistanceKind::Rp), Some(p), None) => Distance::Rp(p),
            (Some(DistanceKind::R12), None, alpha) => Distance::R12(alpha.unwrap_or(0.5)),
            _ => return Err(Error::Parameter("-p goes with --kind rp, and --alpha with --kind r12.".into())),
        };
        distance.check().map(|()| distance)
    }
}

#[derive(Args)]
#[command(group = ArgGroup::new("query").required(true).args(["a", "on_edges", "nearest", "all_pairs", "embedding"]))]
#[command(mut_arg("out", |out| out.help("Write to this file: a NumPy matrix if it ends in .npy, and otherwise CSV")))]
pub struct DistanceCommand {
    #[command(flatten)]
    reading: ReadingFlags,
    /// A vertex's id, or where there are none its row counted from 0. Alone, it asks for the distances to all others
    a: Option<String>,
    /// Another, for the one distance between the two
    #[arg(conflicts_with = "out")]
    b: Option<String>,
    /// The distance between the endpoints of every edge
    #[arg(long, help_heading = HEADING)]
    on_edges: bool,
    /// Each vertex's N nearest
    #[arg(long, help_heading = HEADING, value_name = "N", value_parser = value_parser!(u16).range(1..=1000))]
    nearest: Option<u16>,
    /// The table of all distances
    #[arg(long, help_heading = HEADING)]
    all_pairs: bool,
    /// N coordinates of the commute-time embedding
    #[arg(long, help_heading = HEADING, value_name = "N", conflicts_with = "kind")]
    #[arg(value_parser = value_parser!(u16).range(1..=MAX_EIGENPAIRS as i64))]
    embedding: Option<u16>,
    /// Densify first, instead of measuring the graph as given or a table's neighbour graph
    #[arg(long)]
    after: bool,
    #[command(flatten)]
    file: OutputFileFlags,
    #[command(flatten)]
    naming: NamingFlags,
    #[command(flatten)]
    distance: DistanceFlags,
    #[command(flatten)]
    method: MethodFlags,
}

impl DistanceCommand {
    pub fn execute(self) -> Result<()> {
        let distance = self.distance.resolve_distance(Distance::Resistance)?;
        let parameters = self.method.build_parameters()?;
        let is_npy = self
            .file
            .output_path()
            .and_then(Path::extension)
            .is_some_and(|extension| extension.eq_ignore_ascii_case("npy"));
        let destination = self.file.prepare_destination(&self.reading.input_paths())?;
        let dataset = self.naming.load_dataset(&self.reading)?;
        let vertex_count = dataset.input.vertex_count();
        if self.all_pairs && vertex_count > MAX_TABLE_VERTICES {
            return Err(Error::Limit(format!(
                "The vertex count {} exceeds the maximum of {} for --all-pairs. \
                 Ask for --nearest N, or for the distances from one vertex.",
                format_count(vertex_count),
                format_count(MAX_TABLE_VERTICES)
            )));
        }
        let find_endpoint = |name: &Option<String>| name.as_ref().map(|name| find_vertex(&dataset, name)).transpose();
        let a = find_endpoint(&self.a)?;
        let b = find_endpoint(&self.b)?;
        let graph = self.build_graph(&dataset, parameters)?;
        status::set_message("Measuring distances");
        let network = Network::sharing(&graph, self.distance.resolve_precision());

        if let Some((a, b)) = a.zip(b) {
            let result = network.pair(distance, a, b)?;
            if let Some(note) = result.accuracy.note() {
                print_note(note);
            }
            let digits = format!("{:?}", result.value);
            return print_line(digits.trim_suffix(".0"));
        }
        let query = match (a, self.nearest, self.embedding) {
            (Some(a), ..) => DistanceQuery::From(a as u32),
            (_, Some(k), _) => DistanceQuery::Nearest(k.into()),
            (.., Some(dims)) => DistanceQuery::Embedding(dims.into()),
            _ if self.on_edges => DistanceQuery::Edges,
            _ => DistanceQuery::AllPairs,
        };
        let result = DistanceListing::new(&graph, &network, distance, query)?;
        if let Some(note) = result.accuracy.note() {
            print_note(note);
        }
        let listing = result.value;
        destination.write_all(&[&|out| if is_npy { listing.write_npy(out) } else { listing.write_csv(&dataset, out) }])
    }

    /// Returns the graph to measure: the given one or the neighbour graph, and with `--after` the densified one.
    fn build_graph(&self, dataset: &Dataset, parameters: Parameters) -> Result<Arc<Graph>> {
        let method = if self.after { parameters.method } else { Method::None };
        let has_densifier_flags = parameters.differs_in_part(PipelinePart::Densifier, &self.method.recipe.parameters());
        if !self.after && has_densifier_flags && parameters.method != Method::None {
            return Err(Error::Parameter(
                "The densifier's flags need --after: without it nothing is densified.".into(),
            ));
        }
        if let (Input::Graph(graph), Method::None) = (&dataset.input, method) {
            return Ok(graph.clone());
        }
        let parameters = Parameters { method, clusters: 1, ..parameters };
        let outcome = Pipeline::new(dataset.input.clone()).run(&parameters, PROGRESS)?;
        for note in &outcome.notes {
            print_note(note);
        }
        Ok(outcome.densified.graph.clone())
    }
}
