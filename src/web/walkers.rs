//! The frames of the walkers' animation. A request names a step, and the simulation behind it is cached.

use std::sync::Arc;

use js_sys::{Float32Array, Uint32Array};
use serde::Serialize;
use serde_wasm_bindgen::preserve;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::errors::{ParseJs, ToJs};
use super::session::{GraphStage, Session};
use crate::distance::walk::{RoundTrips, WalkDistribution, find_farthest_vertex};
use crate::distance::{Distance, MAX_TABLE_VERTICES};
use crate::error::format_count;
use crate::parameters::ValidRange;
use crate::{Error, Graph, Result};

/// The walker steps of one call, which take 10 to 50 ms.
const STEP_BUDGET: usize = 400_000;
/// The edge visits of one call, which take about 10 ms.
const EDGE_BUDGET: usize = 3_000_000;
/// The steps that a single walker is simulated in advance, to find its milestones.
const LOOKAHEAD_BUDGET: usize = 3_000_000;
/// A walk takes 40 bytes per edge.
const MAX_EDGES: usize = 20_000_000;
/// Beyond this commute time, an ensemble takes too long for a suggested pair.
const MAX_SUGGESTED_COMMUTE_TIME: f64 = 2e5;
const MEAN_CURVE_SEGMENT_COUNT: u32 = 48;

/// The expected step counts between A and B. All are infinite if no path joins the two.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct ExpectedTrip {
    /// From A to B, and from B to A.
    hitting_times: [f64; 2],
    commute_time: f64,
    resistance: f64,
    /// The volume of their component.
    volume: f64,
    /// Describes the accuracy of the values, if they are not exact.
    note: Option<String>,
}

/// The state of the walkers at one step.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct TripFrame {
    step: u32,
    /// Whether all walkers are back, or the step limit is reached.
    is_finished: bool,
    /// The index, previous vertex, vertex and leg (0 out, 1 back) of each unfinished walker.
    #[serde(with = "preserve")]
    walkers: Uint32Array,
    /// A single walker's latest vertices, oldest first.
    #[serde(with = "preserve")]
    trail: Uint32Array,
    /// The steps at which a single walker reaches B and is back at A, as far as they are known.
    milestones: Vec<u32>,
    returned_count: usize,
    /// The mean step counts so far, out and back.
    leg_means: [f64; 2],
    mean: f64,
    /// The standard error of `mean`, once all walkers are back.
    standard_error: Option<f64>,
    /// Earlier steps, each with its `mean`.
    mean_curve: Vec<[f64; 2]>,
    bin_width: u32,
    histogram: Vec<u32>,
}

/// A walker's distribution at one step. See [`WalkDistribution`] for the fields.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct DistributionFrame {
    step: u32,
    max_step: u32,
    #[serde(with = "preserve")]
    probabilities: Float32Array,
    #[serde(with = "preserve")]
    stationary: Float32Array,
    /// The total variation distance between the two.
    variation: f64,
    curve: Vec<[f64; 2]>,
    is_curve_complete: bool,
    mixing_step: Option<u32>,
    reachable_count: usize,
    is_periodic: bool,
}

fn to_float32_array(values: &[f64]) -> Float32Array {
    values.iter().map(|&value| value as f32).collect::<Vec<_>>()[..].into()
}

fn create_trip_frame(trips: &RoundTrips, milestones: &[u32]) -> TripFrame {
    let mut walkers = Vec::new();
    for walker in &trips.unfinished {
        walkers.extend_from_slice(&[walker.index, walker.previous_vertex, walker.vertex, walker.leg.into()]);
    }
    let mut mean_curve = Vec::new();
    for index in 0..=MEAN_CURVE_SEGMENT_COUNT {
        let step = (f64::from(trips.step) * f64::from(index) / f64::from(MEAN_CURVE_SEGMENT_COUNT)).round();
        mean_curve.push([step, trips.compute_mean_at(step as u32)]);
    }
    let (bin_width, histogram) = trips.compute_histogram();
    let (older_trail, newer_trail) = trips.trail.as_slices();
    TripFrame {
        step: trips.step,
        is_finished: trips.is_finished(),
        walkers: walkers[..].into(),
        trail: [older_trail, newer_trail].concat()[..].into(),
        milestones: milestones.to_vec(),
        returned_count: trips.trip_lengths.len(),
        leg_means: trips.compute_leg_means(),
        mean: trips.compute_mean_at(trips.step),
        standard_error: trips.compute_standard_error(),
        mean_curve,
        bin_width,
        histogram,
    }
}

impl Session {
    /// Fails if the graph is too large to walk on, or `source` is not one of its vertices.
    fn get_walk_graph(&self, stage: GraphStage, source: u32) -> Result<&Arc<Graph>> {
        let graph = self.get_graph(stage)?;
        graph.check_vertex(source as usize)?;
        if graph.edges().len() > MAX_EDGES {
            return Err(Error::Limit(format!(
                "The edge count {} exceeds the maximum of {} for walkers.",
                format_count(graph.edges().len()),
                format_count(MAX_EDGES)
            )));
        }
        Ok(graph)
    }

    fn compute_commute_time(&self, stage: GraphStage, a: u32, b: u32) -> Result<f64> {
        Ok(self.get_network(stage)?.pair(Distance::Commute, a as usize, b as usize)?.value)
    }
}

#[wasm_bindgen]
impl Session {
    /// Suggests A and B: two vertices that are many hops apart, and between which walkers finish soon enough to watch.
    /// A is `source` if that is given. B equals A only in a graph of one vertex.
    #[wasm_bindgen(js_name = suggestWalkerPair)]
    pub fn suggest_walker_pair(&self, source: Option<u32>) -> Result<Vec<u32>> {
        let outcome = self.get_outcome()?;
        let graph = self.get_walk_graph(GraphStage::Before, source.unwrap_or(0))?;
        // Clusters are numbered by descending size.
        let clusters = &outcome.clustering.of;
        let start = source.unwrap_or_else(|| clusters.iter().position(|&cluster| cluster == 0).unwrap_or(0) as u32);
        let find_pair = |is_within_cluster: bool| {
            let is_eligible = |vertex: u32| {
                outcome.representative_row(vertex) == vertex
                    && (!is_within_cluster || clusters[vertex as usize] == clusters[start as usize])
            };
            let first = find_farthest_vertex(graph, start, &is_eligible)?;
            if source.is_some() {
                return Some([start, first]);
            }
            let second = find_farthest_vertex(graph, first, &is_eligible)?;
            Some([first.min(second), first.max(second)])
        };
        let distant_pair = find_pair(false);
        if let Some([a, b]) = distant_pair
            && graph.vertex_count() <= MAX_TABLE_VERTICES
            && self.compute_commute_time(GraphStage::After, a, b)? <= MAX_SUGGESTED_COMMUTE_TIME
        {
            return Ok(vec![a, b]);
        }
        let disconnected_pair = [start, (start + 1) % graph.vertex_count() as u32];
        Ok(find_pair(true).or(distant_pair).unwrap_or(disconnected_pair).into())
    }

    /// Counts the rows that repeat an earlier one. Each is joined to that row by a heavy edge, which holds walkers up.
    #[wasm_bindgen(js_name = countDuplicateRows)]
    pub fn count_duplicate_rows(&self) -> Result<usize> {
        let outcome = self.get_outcome()?;
        Ok((0..outcome.original.vertex_count() as u32).filter(|&row| outcome.representative_row(row) != row).count())
    }

    #[wasm_bindgen(js_name = computeExpectedTrip)]
    pub fn compute_expected_trip(&self, stage: Ts<GraphStage>, a: u32, b: u32) -> Result<Ts<ExpectedTrip>> {
        let stage = stage.parse_js()?;
        let network = self.get_network(stage)?;
        let hitting_times = network.compute_hitting_times(a as usize, b as usize)?;
        let commute_time = self.compute_commute_time(stage, a, b)?;
        let resistance = network.pair(Distance::Resistance, a as usize, b as usize)?.value;
        let trip = ExpectedTrip {
            hitting_times: hitting_times.value,
            commute_time,
            resistance,
            volume: if resistance.is_finite() { commute_time / resistance } else { f64::INFINITY },
            note: hitting_times.accuracy.note(),
        };
        trip.to_js()
    }

    /// Returns the state of `count` walkers at `step`, or at an earlier step if the call's work budget runs out.
    #[wasm_bindgen(js_name = seekRoundTrips)]
    pub fn seek_round_trips(
        &self,
        stage: Ts<GraphStage>,
        a: u32,
        b: u32,
        count: u32,
        seed: u32,
        step: u32,
    ) -> Result<Ts<TripFrame>> {
        let stage = stage.parse_js()?;
        let key = [a, b, count, seed];
        let mut cache = self.cache.round_trips[stage as usize].borrow_mut();
        cache.take_if(|(cached_key, ..)| *cached_key != key);
        let (_, trips, milestones) = match &mut *cache {
            Some(entry) => entry,
            empty => {
                ValidRange { name: "walkers.count", min: 1.0, max: 5000.0 }.check_value(count.into())?;
                if a == b {
                    return Err(Error::Parameter(format!("A round trip needs two points, but A and B are both {a}.")));
                }
                let graph = self.get_walk_graph(stage, a)?;
                let mut trips = RoundTrips::new(graph, [a, b], self.compute_commute_time(stage, a, b)?, count, seed);
                let mut milestones = Vec::new();
                if count == 1 {
                    trips.seek_step(u32::MAX, LOOKAHEAD_BUDGET);
                    milestones.extend(trips.first_arrival_step);
                    milestones.extend_from_slice(&trips.trip_lengths);
                }
                empty.insert((key, trips, milestones))
            }
        };
        trips.seek_step(step, STEP_BUDGET);
        if count == 1 && milestones.is_empty() {
            milestones.extend(trips.first_arrival_step);
        }
        create_trip_frame(trips, milestones).to_js()
    }

    /// Returns a walker's distribution at `step`, or at an earlier step if the call's work budget runs out.
    #[wasm_bindgen(js_name = seekDistribution)]
    pub fn seek_distribution(
        &self,
        stage: Ts<GraphStage>,
        source: u32,
        is_lazy: bool,
        step: u32,
    ) -> Result<Ts<DistributionFrame>> {
        let stage = stage.parse_js()?;
        let graph = self.get_walk_graph(stage, source)?;
        let key = (source, is_lazy);
        let mut cache = self.cache.walk_distributions[stage as usize].borrow_mut();
        cache.take_if(|(cached_key, _)| *cached_key != key);
        let (_, distribution) = cache.get_or_insert_with(|| (key, WalkDistribution::new(graph, source, is_lazy)));
        distribution.seek_step(step, EDGE_BUDGET);
        let frame = DistributionFrame {
            step: distribution.cursor.step,
            max_step: distribution.max_step,
            probabilities: to_float32_array(&distribution.cursor.probabilities),
            stationary: to_float32_array(&distribution.stationary),
            variation: distribution.compute_variation(&distribution.cursor),
            curve: distribution.curve.clone(),
            is_curve_complete: distribution.is_curve_complete,
            mixing_step: distribution.mixing_step,
            reachable_count: distribution.reachable_count,
            is_periodic: distribution.is_periodic,
        };
        frame.to_js()
    }
}
