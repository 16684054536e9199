//! Places the points by their commute times: a neighbour embedding of the resistance.
//!
//! Where commute times have collapsed to vol·(1/dᵢ + 1/dⱼ), every vertex has the same hubs as its nearest neighbours,
//! and the embedding is a featureless disc.

use super::embedding::embed_graph;
use super::representatives::Representatives;
use crate::distance::{Distance, Measured, Network};
use crate::parameters::Method;
use crate::{Graph, Outcome, Progress, Result, Stage};

/// The number of nearest neighbours that attract a vertex. With fewer, a class breaks into knots.
const MAX_NEIGHBOUR_COUNT: usize = 20;

/// Computes each row's position by the commute times before and after densifying.
///
/// The two layouts are oriented like `reference` and each other, so that points move little from one to the next.
pub fn compute_commute_layouts(
    outcome: &Outcome,
    reference: &[[f64; 2]],
    progress: Progress,
) -> Result<[Measured<Vec<[f64; 2]>>; 2]> {
    let representatives = Representatives::new(outcome);
    let embed_rows = |graph: &Graph, half: f64| -> Result<_> {
        let report = |stage, fraction: f64| progress.report(stage, (half + fraction) / 2.0);
        let layout = embed_commute_times(&representatives.contract_graph(graph)?, Progress(&report))?;
        Ok(layout.map(|positions| representatives.expand_to_rows(&positions)))
    };
    let mut before = embed_rows(&outcome.original, 0.0)?;
    let is_densified = outcome.parameters.method != Method::None;
    let mut after = if is_densified { embed_rows(&outcome.densified.graph, 1.0)? } else { before.clone() };
    // A rotation would turn the long axis away from the width of the screen.
    reflect_towards(&mut after.value, reference);
    reflect_towards(&mut before.value, &after.value);
    Ok([before, after])
}

pub(super) fn embed_commute_times(graph: &Graph, progress: Progress) -> Result<Measured<Vec<[f64; 2]>>> {
    progress.report(Stage::Layout, 0.0);
    // In a small graph, that many neighbours would link every pair.
    let neighbour_count = (2 * graph.vertex_count()).isqrt().clamp(1, MAX_NEIGHBOUR_COUNT);
    // Within a component, commute time is proportional to resistance.
    let nearest = Network::new(graph).nearest_or_estimate(Distance::Resistance, neighbour_count)?;
    let edges = (0..).zip(&nearest.value).flat_map(|(vertex, neighbours)| {
        neighbours.iter().map(move |&(neighbour, resistance)| (vertex, neighbour, neighbours[0].1 / resistance))
    });
    // The ratio is NaN if rounding has made both resistances 0.
    let edges = edges.map(|(a, b, ratio)| (a, b, if ratio.is_nan() { 1.0 } else { ratio.clamp(f64::EPSILON, 1.0) }));
    let positions = embed_graph(&Graph::new(graph.vertex_count(), edges)?, progress)?;
    Ok(Measured { value: positions, accuracy: nearest.accuracy })
}

/// Reflects each axis of `positions` that has a negative covariance with the same axis of `reference`.
fn reflect_towards(positions: &mut [[f64; 2]], reference: &[[f64; 2]]) {
    for axis in 0..2 {
        let mean = positions.iter().map(|position| position[axis]).sum::<f64>() / positions.len() as f64;
        let products = positions.iter().zip(reference).map(|(position, other)| (position[axis] - mean) * other[axis]);
        if products.sum::<f64>() < 0.0 {
            for position in positions.iter_mut() {
                position[axis] = -position[axis];
            }
        }
    }
}
