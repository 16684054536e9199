//! Section 3.2: the SDP on 100 points of the moons and of MNIST.

use crate::cluster::scores::adjusted_rand_index;
use crate::data::{Dataset, Generated, generate};
use crate::parameters::{Method, Readout, Recipe};
use crate::report::compute_nearest_neighbour_ari;
use crate::{Error, Input, Parameters, Pipeline, Points, Progress, Result};

use super::images::{ImageSet, without_densifier};
use super::markdown::format_table;

const POINT_COUNT: usize = 100;
/// The paper's K.
const LOG_DET: f64 = 1000.0;
const MOON_SAMPLE_COUNT: u32 = 5;
/// The paper's moons: the overlap d, then each C that it tried with the ARI that it reports.
const MOONS: [(f64, [(f64, &str); 2]); 3] = [
    (-1.0, [(0.1, "98"), (0.025, "100")]),
    (-2.0, [(0.1, "84.5"), (0.025, "100")]),
    (-3.0, [(0.025, "20.5"), (0.00625, "96")]),
];
/// The paper does not say which five digits it took.
const DIGITS: [&str; 5] = ["56", "357", "5678", "56789", "0123456789"];
/// The bounds and the middle of the range of C that it tried on them.
const DIGIT_BOUNDS: [(f64, &str); 3] = [(0.05, "≤ 8"), (0.25, "≤ 8"), (0.75, "≤ 8")];

/// Points, and the class of each.
type Sample = (Input, Vec<u32>);

pub fn tabulate_sdp(mnist: &mut ImageSet) -> Result<String> {
    let mut rows = Vec::new();
    for (d, bounds) in MOONS {
        let generate_sample = |seed| {
            let moons = generate(&Generated { n: POINT_COUNT as u32, d, seed, ..Generated::default() })?;
            Ok((moons.input, moons.labels.map(|labels| labels.to_group_indices()).unwrap_or_default()))
        };
        let samples = (1..=MOON_SAMPLE_COUNT).map(generate_sample).collect::<Result<Vec<_>>>()?;
        rows.extend(tabulate_samples(format!("Moons, d = −{}", -d), &samples, 2, &bounds)?);
    }
    for digits in DIGITS {
        let samples = [select_digits(&mnist.get_or_load()?.dataset, digits)?];
        rows.extend(tabulate_samples(format!("Digits {digits}"), &samples, digits.len(), &DIGIT_BOUNDS)?);
    }
    let header =
        ["Data", "The paper's C", "Our C", "K", "Edges", "Nearest-neighbour ARI", "Clustering ARI", "The paper's ARI"];
    Ok(format_table(2, &header, &rows))
}

/// Returns a row for the undensified graphs, and two for each of the paper's bounds, with means over the samples.
fn tabulate_samples(
    name: String,
    samples: &[Sample],
    cluster_count: usize,
    bounds: &[(f64, &str)],
) -> Result<Vec<Vec<String>>> {
    let build_row = |name: String, bound: Option<f64>, log_det: f64, published: &str| {
        let sample_metrics = samples
            .iter()
            .map(|sample| compute_metrics(sample, cluster_count, bound, log_det))
            .collect::<Result<Vec<_>>>()?;
        let [cut_bound, edges, nearest, clustering] = std::array::from_fn(|index| {
            sample_metrics.iter().map(|metrics| metrics[index]).sum::<f64>() / sample_metrics.len() as f64
        });
        let format_score = |score: f64| ((100.0 * score).round() as i32).to_string();
        Ok(vec![
            name,
            bound.map_or("not densified".into(), |bound| bound.to_string()),
            bound.map(|_| format!("{cut_bound:.1}")).unwrap_or_default(),
            bound.map(|_| log_det.to_string()).unwrap_or_default(),
            format!("{edges:.0}"),
            format_score(nearest),
            format_score(clustering),
            published.into(),
        ])
    };
    let densified = bounds.iter().flat_map(|&(bound, published)| {
        [0.0, LOG_DET].map(|log_det| build_row(String::new(), Some(bound), log_det, published))
    });
    [build_row(name, None, 0.0, "")].into_iter().chain(densified).collect()
}

/// Returns the normalised C, the edge count and the two scores under the paper's `bound`, or not densified.
fn compute_metrics(
    (input, classes): &Sample,
    cluster_count: usize,
    bound: Option<f64>,
    log_det: f64,
) -> Result<[f64; 4]> {
    let recipe = Parameters { clusters: cluster_count as u32, readout: Readout::Commute, ..Recipe::Paper.parameters() };
    let mut pipeline = Pipeline::new(input.clone());
    let mut outcome = pipeline.run(&without_densifier(recipe), Progress::NONE)?;
    let cut_bound = bound.unwrap_or(0.0) * outcome.original.volume() / 2.0;
    if bound.is_some() {
        if cut_bound < 1.0 {
            // Only the empty graph is feasible.
            return Ok([cut_bound, 0.0, 0.0, 0.0]);
        }
        outcome = pipeline.run(&Parameters { method: Method::Sdp, cut_bound, log_det, ..recipe }, Progress::NONE)?;
    }
    let graph = &outcome.densified.graph;
    Ok([
        cut_bound,
        graph.edges().len() as f64,
        compute_nearest_neighbour_ari(graph, classes)?,
        adjusted_rand_index(classes, &outcome.clustering.of),
    ])
}

/// Selects the first images of each of `digits`, equally many of each, with their classes.
fn select_digits(mnist: &Dataset, digits: &str) -> Result<Sample> {
    let (points, labels) =
        mnist.points().zip(mnist.labels.as_ref()).ok_or(Error::Data("MNIST must be a table.".into()))?;
    let mut values = Vec::new();
    let mut classes = Vec::new();
    for (class, digit) in (0..).zip(digits.chars().map(String::from)) {
        let images =
            points.rows().zip(labels.to_group_indices()).filter(|&(_, label)| labels.names[label as usize] == digit);
        for (image, _) in images.take(POINT_COUNT / digits.len()) {
            values.extend_from_slice(image);
            classes.push(class);
        }
    }
    Ok((Points::new(values, points.dims())?.into(), classes))
}
