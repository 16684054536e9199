//! What the command prints.

use std::fmt::Display;
use std::io::{self, Write};

use crate::data::Labels;
use crate::report::{CommuteQuality, NeighbourComparison, Prediction, Summary};
use crate::{Error, Result};
use serde_json::{Value, json};

use super::status;

/// A run's metrics, for programs and for people.
pub struct CommandReport {
    /// The object that `--json` prints.
    pub json: Value,
    /// Otherwise this table of the metrics before and after is printed, and then the conclusion.
    table: Vec<String>,
    pub conclusion: Vec<String>,
}

impl CommandReport {
    /// `compute_ms` is the time from parsed input to cluster labels.
    pub fn new(summary: &Summary, compute_ms: f64) -> Self {
        let Summary { before, after, kinds, .. } = summary;
        let mut json = json!({
            "points": summary.points,
            "clusters": summary.clusters,
            "cluster_sizes": summary.cluster_sizes,
            "alternatives": summary.alternatives,
            "is_clear": summary.is_clear,
            "outliers": summary.outliers,
            "before": before,
            "after": after,
            "kinds": kinds,
            "residual": summary.residual,
            "walk_length": summary.walk_length,
            "notes": summary.notes,
            "fingerprint": summary.fingerprint,
            "compute_ms": compute_ms,
        });
        let mut table = Vec::new();
        if !summary.notes.is_empty() {
            table.push(summary.notes.join(" ") + "\n");
        }
        let format_percentage = |fraction: f64| format!("{:.3}%", 100.0 * fraction);
        table.extend([
            format_row("", "before", "after"),
            format_row("edges", before.edges, after.edges),
            format_row("density", format_percentage(before.density), format_percentage(after.density)),
            format_row("components", before.components, after.components),
        ]);
        if let Some((before, after)) = before.ari.zip(after.ari) {
            json["ari"] = after.into();
            table.push(format_score_row("clustering ARI", before, after));
        }
        let conclusion = vec![
            describe_clusters(summary),
            summary.verdict.clone(),
            format!("Fingerprint {}, computed in {compute_ms:.0} ms.", summary.fingerprint),
        ];
        Self { json, table, conclusion }
    }

    pub fn add_nn_ari(&mut self, scores: NeighbourComparison) {
        let before = scores.before.ari;
        let after = scores.after.ari;
        self.json["before"]["nn_ari"] = before.into();
        self.json["after"]["nn_ari"] = after.into();
        self.json["nn_ari"] = after.into();
        let mut row = format_score_row("nearest-neighbour ARI", before, after);
        if let Some(euclidean) = scores.euclidean {
            self.json["euclidean_nn_ari"] = euclidean.ari.into();
            row += &format!("   (Euclidean, with no graph: {:.3})", euclidean.ari);
        }
        self.table.push(row);
    }

    pub fn add_commute_quality(&mut self, before: CommuteQuality, after: CommuteQuality) {
        for (graph_stage, quality) in [("before", before), ("after", after)] {
            self.json[graph_stage]["commute_map"] = quality.mean_average_precision.into();
            self.json[graph_stage]["mutual_nearest"] = quality.mutual_nearest.into();
        }
        if let Some((before, after)) = before.mean_average_precision.zip(after.mean_average_precision) {
            self.table.push(format_score_row("commute-time mAP", before, after));
        }
        self.table.push(format_score_row("mutual nearest", before.mutual_nearest, after.mutual_nearest));
    }

    /// `true_labels` are the labels that the data came with.
    pub fn add_spread(&mut self, prediction: &Prediction, true_labels: Option<&Labels>) {
        let [given_count, labelled_count] =
            [&prediction.given, &prediction.predicted].map(|labels| labels.of.iter().flatten().count());
        let predicted_count = labelled_count - given_count;
        let unreached_count = prediction.confidence.len() - labelled_count;
        self.json["spread"] =
            json!({ "given": given_count, "predicted": predicted_count, "unreached": unreached_count });
        let mut line =
            format!("Labels: {given_count} given, {predicted_count} predicted, {unreached_count} out of reach.");
        if let Some((correct_count, count)) = true_labels.and_then(|true_labels| prediction.score_held_out(true_labels))
        {
            self.json["spread"]["accuracy"] = (correct_count as f64 / count as f64).into();
            line += &format!(" Of the {count} known and not given, {correct_count} are right.");
        }
        self.table.push(line);
    }

    pub fn print_to_stdout(&self, as_json: bool) -> Result<()> {
        if as_json {
            return print_line(&self.json);
        }
        print_line(format_args!("{}\n\n{}", self.table.join("\n"), self.conclusion.join("\n")))
    }
}

fn format_score_row(name: &str, before: f64, after: f64) -> String {
    format_row(name, format!("{before:.3}"), format!("{after:.3}"))
}

fn format_row<T: Display>(name: &str, before: T, after: T) -> String {
    format!("{name:<22}{before:>10}{after:>10}")
}

fn describe_clusters(summary: &Summary) -> String {
    let format_list = |counts: &[usize]| {
        let listed: Vec<String> = counts.iter().take(20).map(usize::to_string).collect();
        listed.join(", ") + if counts.len() > listed.len() { ", …" } else { "" }
    };
    let count = summary.clusters;
    let sizes = format_list(&summary.cluster_sizes);
    let mut text = format!("Clusters: {count}, of sizes {sizes}. Outliers: {}.", summary.outliers);
    if !summary.is_clear {
        text += " The data shows no clear clusters.";
    }
    if !summary.alternatives.is_empty() {
        text +=
            &format!(" Other stable levels for --clusters, coarse to fine: {}.", format_list(&summary.alternatives));
    }
    text
}

/// Prints a note on standard error, which leaves standard output to the result.
pub fn print_note(text: impl Display) {
    _ = status::suspend_during(|| writeln!(io::stderr(), "note: {text}"));
}

pub fn print_line(line: impl Display) -> Result<()> {
    write_stdout(|out| writeln!(out, "{line}"))
}

/// Writes to standard output. A broken pipe, as `head` leaves, is not an error.
pub fn write_stdout(write_content: impl FnOnce(&mut dyn Write) -> io::Result<()>) -> Result<()> {
    // Unbuffered, standard output would make a system call for each line.
    let mut out = io::BufWriter::with_capacity(1 << 16, io::stdout());
    match status::suspend_during(|| write_content(&mut out).and_then(|()| out.flush())) {
        Err(cause) if cause.kind() != io::ErrorKind::BrokenPipe => Err(Error::Data(format!("Cannot print: {cause}."))),
        _ => Ok(()),
    }
}
