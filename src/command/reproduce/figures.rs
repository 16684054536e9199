//! Figs. 5 and 10.

use crate::densify::walks::compute_return_walks;
use crate::distance::spectra;
use crate::parameters::{Method, Recipe, Walks};
use crate::{Graph, Parameters, Result};

use super::chart::{Axis, Chart, Series, SeriesStyle};
use super::images::{ImageSet, get_cell_parameters, list_cells, without_densifier};
use super::markdown::{SectionContent, format_table};

const SCORE_LABEL: &str = "Nearest-neighbour ARI, %";

/// Fig. 5: the score of the return walks alone, under each filter, as k grows.
pub fn plot_walks(mnist: &mut ImageSet) -> Result<SectionContent> {
    let forms = [
        (Walks::Off, "Neighbour graph"),
        (Walks::Plain, "Eq. 16"),
        (Walks::Shortest, "Eq. 17"),
        (Walks::Paths, "Eq. 18, paths"),
        (Walks::Sides, "Eq. 18, sides"),
    ];
    let mut series = forms.map(|(_, name)| Series { name, mark: SeriesStyle::Line, points: Vec::new() });
    for k in [10, 15, 25, 35, 50] {
        let graph = mnist.build_graph(without_densifier(Parameters { k, ..Recipe::Paper.parameters() }))?;
        for ((form, _), series) in forms.iter().zip(&mut series) {
            let walks = compute_return_walks(&graph, *form)?;
            series.points.push((k.into(), mnist.score_graph(&walks)?));
        }
    }
    let table = tabulate_curves("k", &series);
    let chart = Chart {
        title: "Return walks on MNIST",
        x: Axis::linear("Neighbours, k"),
        y: SCORE_LABEL,
        series: series.into(),
    };
    Ok(SectionContent { charts: vec![chart], table })
}

/// Fig. 10: anchor graphs as their anchors grow in number, and the score against the spectral gap.
pub fn plot_anchors(mnist: &mut ImageSet, coil: &mut ImageSet) -> Result<SectionContent> {
    let counts = [5, 20, 50, 100, 200, 280, 350, 440, 600, 750, 900];
    let with_anchors = |anchors| Parameters { method: Method::Anchor, anchors, ..Recipe::Paper.parameters() };
    let plot_by_count = |set: &mut ImageSet| -> Result<Series> {
        let points = counts.iter().map(|&count| Ok((count.into(), set.score_parameters(with_anchors(count))?)));
        Ok(Series { points: points.collect::<Result<_>>()?, name: set.published.name, mark: SeriesStyle::Line })
    };
    let curves = [plot_by_count(mnist)?, plot_by_count(coil)?];
    let dirichlet = mnist.score_parameters(Recipe::Paper.parameters())?;
    let reference =
        Series { name: "Dirichlet", mark: SeriesStyle::Reference, points: vec![(0.0, dirichlet), (900.0, dirichlet)] };
    let left = vec![Series { name: "Anchor graph", ..curves[0].clone() }, reference];

    let mut plot_by_gap = |name, settings: Vec<Parameters>| -> Result<Series> {
        let point = |parameters| {
            Ok((compute_spectral_gap(&*mnist.build_graph(parameters)?)?, mnist.score_parameters(parameters)?))
        };
        Ok(Series { name, mark: SeriesStyle::Dots, points: settings.into_iter().map(point).collect::<Result<_>>()? })
    };
    let right = vec![
        plot_by_gap("Anchor graph", counts.map(with_anchors).into())?,
        plot_by_gap("Dirichlet, Table 1", list_cells().map(get_cell_parameters).collect())?,
    ];
    let left = Chart { title: "Anchor graphs on MNIST", x: Axis::linear("Anchors, m"), y: SCORE_LABEL, series: left };
    let x = Axis { label: "λ₂ of the largest component", is_log: true };
    let right = Chart { title: "Score against spectral gap on MNIST", x, y: SCORE_LABEL, series: right };
    Ok(SectionContent { charts: vec![left, right], table: tabulate_curves("Anchors", &curves) })
}

/// Returns λ₂ of the largest component.
fn compute_spectral_gap(graph: &Graph) -> Result<f64> {
    Ok(spectra(graph, 1)?.first().map_or(0.0, |largest| largest.values[0]))
}

/// Formats `curves`, which share their x values, as a table.
fn tabulate_curves(x_label: &str, curves: &[Series]) -> String {
    let mut header = vec![x_label.to_string()];
    header.extend(curves[0].points.iter().map(|point| point.0.to_string()));
    let format_row = |curve: &Series| {
        let mut cells = vec![curve.name.to_string()];
        cells.extend(curve.points.iter().map(|point| format!("{:.1}", point.1)));
        cells
    };
    format_table(1, &header, &Vec::from_iter(curves.iter().map(format_row)))
}
