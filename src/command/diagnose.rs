//! `densify diagnose`: the spectrum, the paper's bounds and the collapse, before and after densifying.

use crate::distance::{Collapse, Diagnostics, Distance, Network, cut_ratio};
use crate::report::NeighbourComparison;
use crate::{Pipeline, Result, export, parallel};
use clap::Args;
use serde::Serialize;
use serde_json::json;

use super::distance::DistanceFlags;
use super::files::OutputFileFlags;
use super::method::MethodFlags;
use super::reading::ReadingFlags;
use super::report::{print_line, print_note};
use super::status::{self, PROGRESS};
use super::vertices::NamingFlags;

/// The maximum number of components whose λ₂ the text report lists.
const MAX_LISTED_COMPONENTS: usize = 5;

#[derive(Args)]
#[command(mut_arg("out", |out| out.help("Write each vertex's Fiedler entries and sides of the sweep cuts to this CSV")))]
pub struct DiagnoseCommand {
    /// Print one JSON object
    #[arg(long)]
    json: bool,
    /// The lowest eigenvalues to list
    #[arg(long, value_name = "N", default_value_t = 10, value_parser = clap::value_parser!(u16).range(2..=256))]
    eigenvalues: u16,
    #[command(flatten)]
    file: OutputFileFlags,
    #[command(flatten)]
    naming: NamingFlags,
    #[command(flatten)]
    distance: DistanceFlags,
    #[command(flatten)]
    reading: ReadingFlags,
    #[command(flatten)]
    method: MethodFlags,
}

/// One graph's metrics. The field names are those of the JSON.
#[derive(Serialize)]
struct GraphMetrics {
    spectrum: Diagnostics,
    /// `None` if the graph exceeds a limit.
    collapse: Option<Collapse>,
}

/// Turns the failure of one part into a print_note, so that the other parts are still reported.
fn skip_on_error<T>(name: &str, part: Result<T>) -> Option<T> {
    part.inspect_err(|error| print_note(format!("{name} is left out. {error}"))).ok()
}

impl DiagnoseCommand {
    pub fn execute(self) -> Result<()> {
        let distance = self.distance.resolve_distance(Distance::R1)?;
        let parameters = self.method.build_parameters()?;
        let destination = self.file.prepare_destination(&self.reading.input_paths())?;
        let dataset = self.naming.load_dataset(&self.reading)?;
        let outcome = Pipeline::new(dataset.input.clone()).run(&parameters, PROGRESS)?;
        for note in &outcome.notes {
            print_note(note);
        }

        // The densified graph is much the larger, so its spectrum and its collapse go to different threads.
        status::set_message("Finding the spectra, the collapse and the cuts");
        let graphs = [&outcome.original, &outcome.densified.graph];
        let precision = self.distance.resolve_precision();
        let ([spectrum_before, spectrum_after], ([collapse_before, collapse_after], ratio)) = parallel::join(
            || graphs.map(|graph| Diagnostics::new(graph, self.eigenvalues.into())),
            || {
                let collapses = graphs.map(|graph| Collapse::new(&Network::with_precision(graph, precision)));
                (collapses, cut_ratio(graphs[0], graphs[1]))
            },
        );
        let combine = |spectrum, collapse| GraphMetrics { spectrum, collapse: skip_on_error("The collapse", collapse) };
        let metrics = [combine(spectrum_before?, collapse_before), combine(spectrum_after?, collapse_after)];
        for (graph_stage, GraphMetrics { collapse, .. }) in ["before", "after"].into_iter().zip(&metrics) {
            if let Some(Collapse { note: Some(text), .. }) = collapse {
                print_note(format!("The collapse {graph_stage} densifying: {text}"));
            }
        }
        let ratio = skip_on_error("Eq. 1's C", ratio);
        let score = |_| skip_on_error("The score", NeighbourComparison::new(&dataset, &outcome, distance, PROGRESS));
        let scores = dataset.labels.as_ref().and_then(score);

        if self.file.output_path().is_some() {
            let columns = ["fiedler_before", "side_before", "fiedler_after", "side_after"].map(String::from);
            let mut values = Vec::new();
            for vertex in 0..dataset.input.vertex_count() {
                for GraphMetrics { spectrum, .. } in &metrics {
                    let is_in_cut = spectrum.cheeger.side.binary_search(&(vertex as u32)).is_ok();
                    values.extend([spectrum.fiedler[vertex], is_in_cut.into()]);
                }
            }
            destination.write_all(&[&|out| export::write_vertex_table(&dataset, Some(&columns), &values, out)])?;
        }
        if self.json {
            let [before, after] = metrics;
            return print_line(json!({ "before": before, "after": after, "cut_ratio": ratio, "neighbours": scores }));
        }
        let mut lines = format_table(&metrics);
        lines.extend(
            ratio.map(|c| format!("\nEq. 1's C is between {} and {}.", format_number(c.lower), format_number(c.upper))),
        );
        if let Some(NeighbourComparison { euclidean, before, after }) = scores {
            let all_scores = [Some(before), Some(after), euclidean];
            lines.push(format!("\n{}", format_row("", ["before", "after", "Euclidean"].map(|name| Some(name.into())))));
            lines.push(format_row("Nearest-neighbour ARI", all_scores.map(|scores| Some(format_number(scores?.ari)))));
            lines.push(format_row("Precision at 10", all_scores.map(|scores| Some(format_number(scores?.precision)))));
        }
        print_line(lines.join("\n"))
    }
}

/// Formats the metrics before and after densifying as two columns.
fn format_table(metrics: &[GraphMetrics; 2]) -> Vec<String> {
    let spectra = metrics.each_ref().map(|graph_metrics| &graph_metrics.spectrum);
    let collapses = metrics.each_ref().map(|graph_metrics| graph_metrics.collapse.as_ref());
    let spectrum_row =
        |name: &str, format_cell: &dyn Fn(&Diagnostics) -> Option<String>| format_row(name, spectra.map(format_cell));
    let collapse_row = |name: &str, format_cell: &dyn Fn(&Collapse) -> Option<String>| {
        format_row(name, collapses.map(|collapse| collapse.and_then(format_cell)))
    };

    let mut lines = vec![
        format_row("", ["before", "after"].map(|name| Some(name.into()))),
        spectrum_row("Components with an edge", &|spectrum| Some(spectrum.gaps.len().to_string())),
    ];
    let component_count = spectra[0].gaps.len().max(spectra[1].gaps.len());
    for index in 0..component_count.min(MAX_LISTED_COMPONENTS) {
        let name = format!("λ₂ of component {} by size", index + 1);
        lines.push(spectrum_row(&name, &|spectrum| Some(format_number(spectrum.gaps.get(index)?.lambda2))));
    }
    for index in 1..spectra[0].eigenvalues.len().max(spectra[1].eigenvalues.len()) {
        let name = format!("Eigenvalue {}", index + 1);
        lines.push(spectrum_row(&name, &|spectrum| spectrum.eigenvalues.get(index).copied().map(format_number)));
    }
    let format_sources = |collapse: &Collapse| {
        Some(format!("{}{}", if collapse.is_sampled { "sample of " } else { "" }, collapse.sources))
    };
    lines.extend([
        spectrum_row("Eigenvalues' residual", &|spectrum| Some(format_number(spectrum.residual))),
        spectrum_row("Eq. 5: λ₂ is at least", &|spectrum| spectrum.path_bound.map(format_number)),
        spectrum_row("Cheeger constant, at least", &|spectrum| Some(format_number(spectrum.cheeger.lower))),
        spectrum_row("Cheeger constant, at most", &|spectrum| Some(format_number(spectrum.cheeger.upper))),
        spectrum_row("Vertices cut off by the sweep", &|spectrum| Some(spectrum.cheeger.side.len().to_string())),
        spectrum_row("Eq. 4: bound on |R - 1/di - 1/dj|", &|spectrum| spectrum.collapse_bound.map(format_number)),
        collapse_row("Largest |R - 1/di - 1/dj|", &|collapse| Some(format_number(collapse.largest_deviation))),
        collapse_row("Correlation of R with 1/di + 1/dj", &|collapse| collapse.correlation.map(format_number)),
        collapse_row("Collapse: R's variance it explains", &|collapse| {
            Some(format_number(collapse.explained_variance))
        }),
        collapse_row("Share of R that is 1/di + 1/dj", &|collapse| Some(format_number(collapse.local_share))),
        collapse_row("Vertices measured from", &format_sources),
        collapse_row("Their distinct nearest, by R", &|collapse| Some(collapse.distinct_nearest.to_string())),
        collapse_row("Their distinct nearest, amplified", &|collapse| {
            Some(collapse.distinct_nearest_amplified.to_string())
        }),
    ]);
    lines
}

fn format_row<const N: usize>(name: &str, cells: [Option<String>; N]) -> String {
    cells.iter().fold(format!("{name:<34}"), |line, cell| format!("{line}{:>15}", cell.as_deref().unwrap_or("-")))
}

fn format_number(value: f64) -> String {
    if value == 0.0 || (0.01..1e4).contains(&value.abs()) { format!("{value:.4}") } else { format!("{value:.3e}") }
}
