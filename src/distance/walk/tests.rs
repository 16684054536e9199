use std::sync::Arc;

use super::{RoundTrips, WalkDistribution, find_farthest_vertex};
use crate::random::Random;
use crate::{Distance, Graph, Network};

fn build_path(vertex_count: u32) -> Arc<Graph> {
    build_lollipop(1, vertex_count - 1)
}

/// Builds a clique on `0..clique_size`, with a path of `tail_length` edges from its last vertex.
fn build_lollipop(clique_size: u32, tail_length: u32) -> Arc<Graph> {
    let clique = (0..clique_size).flat_map(|a| (0..a).map(move |b| (a, b, 1.0)));
    let tail = (clique_size..clique_size + tail_length).map(|vertex| (vertex - 1, vertex, 1.0));
    Graph::new((clique_size + tail_length) as usize, clique.chain(tail)).unwrap().into()
}

/// Builds a connected graph on vertices 0 to 11 with weights from 0.1 to 10, an edge 12–13, and the isolated vertex 14.
fn build_weighted_graph() -> Arc<Graph> {
    let mut random = Random::new(7);
    let mut edges = vec![(12, 13, 3.0)];
    for index in 0..30 {
        let a = 1 + index % 11;
        edges.push((a as u32, random.next_index(a) as u32, libm::exp10(2.0 * random.next_uniform() - 1.0)));
    }
    Graph::new(15, edges).unwrap().into()
}

/// Lists graphs and pairs, with the closed forms of their hitting times out and back.
fn list_closed_forms() -> Vec<(Arc<Graph>, [u32; 2], [f64; 2])> {
    vec![
        // On a path of n edges, H(i → j) = j² − i² and H(j → i) = (n − i)² − (n − j)² for i < j.
        (build_path(10), [0, 9], [81.0, 81.0]),
        (build_path(10), [1, 4], [15.0, 39.0]),
        // In a clique, each step hits the target with probability 1 / (n − 1).
        (build_lollipop(8, 0), [2, 5], [7.0, 7.0]),
        // With a clique of k and a tail of m, H = m·k(k − 1) + m² down the tail, and m² back.
        (build_lollipop(6, 4), [5, 9], [136.0, 16.0]),
    ]
}

fn start_trips(graph: &Arc<Graph>, [a, b]: [u32; 2], walker_count: u32, seed: u32) -> RoundTrips {
    let commute_time = Network::new(graph).pair(Distance::Commute, a as usize, b as usize).unwrap().value;
    RoundTrips::new(graph, [a, b], commute_time, walker_count, seed)
}

fn run_trips(graph: &Arc<Graph>, pair: [u32; 2], walker_count: u32, seed: u32) -> RoundTrips {
    let mut trips = start_trips(graph, pair, walker_count, seed);
    trips.seek_step(u32::MAX, usize::MAX);
    trips
}

fn compute_hitting_times(graph: &Graph, [a, b]: [u32; 2]) -> [f64; 2] {
    Network::new(graph).compute_hitting_times(a as usize, b as usize).unwrap().value
}

#[track_caller]
fn assert_within(actual: f64, expected: f64, tolerance: f64) {
    assert!((actual - expected).abs() <= tolerance, "expected {expected} ± {tolerance}, got {actual}");
}

#[test]
fn hitting_times_match_closed_forms() {
    for (graph, pair, expected) in list_closed_forms() {
        let actual = compute_hitting_times(&graph, pair);
        assert_within(actual[0], expected[0], 1e-9);
        assert_within(actual[1], expected[1], 1e-9);
    }
}

#[test]
fn hitting_times_satisfy_the_first_step_equation_and_sum_to_the_commute_time() {
    let graph = build_weighted_graph();
    let times: Vec<[f64; 2]> = (0..12).map(|vertex| compute_hitting_times(&graph, [vertex, 0])).collect();
    for vertex in 1..12 {
        let (neighbours, weights) = graph.neighbours(vertex);
        let weighted_sum: f64 = neighbours.iter().zip(weights).map(|(&next, w)| w * times[next as usize][0]).sum();
        assert_within(times[vertex][0], 1.0 + weighted_sum / graph.degrees()[vertex], 1e-9);
        let commute_time = Network::new(&graph).pair(Distance::Commute, vertex, 0).unwrap().value;
        assert_within(times[vertex][0] + times[vertex][1], commute_time, 1e-9);
    }
    assert_eq!(compute_hitting_times(&graph, [0, 12]), [f64::INFINITY; 2]);
}

#[test]
fn ensemble_means_match_hitting_times() {
    let weighted_graph = build_weighted_graph();
    let weighted_times = compute_hitting_times(&weighted_graph, [3, 11]);
    for (graph, pair, expected) in list_closed_forms().into_iter().chain([(weighted_graph, [3, 11], weighted_times)]) {
        let trips = run_trips(&graph, pair, 5000, 1);
        let [outbound, inbound] = trips.compute_leg_means();
        // A leg's standard deviation is near its mean, so 6% is about four standard errors.
        assert_within(outbound, expected[0], 0.06 * expected[0]);
        assert_within(inbound, expected[1], 0.06 * expected[1]);
        assert_within(outbound + inbound, expected[0] + expected[1], 4.0 * trips.compute_standard_error().unwrap());
    }
}

#[test]
fn histogram_and_standard_error_match_the_negative_binomial_on_a_clique() {
    let trips = run_trips(&build_lollipop(8, 0), [0, 1], 5000, 2);
    let p: f64 = 1.0 / 7.0;
    assert_within(trips.compute_standard_error().unwrap(), (2.0 * (1.0 - p) / (p * p) / 5000.0).sqrt(), 0.01);
    let (bin_width, counts) = trips.compute_histogram();
    assert_eq!(counts.iter().sum::<u32>(), 5000);
    for (bin, count) in (0..).zip(counts) {
        let lengths = bin * bin_width + 1..=(bin + 1) * bin_width;
        let probability: f64 = lengths.map(|t| f64::from(t - 1) * p * p * (1.0 - p).powi(t as i32 - 2)).sum();
        assert_within(count.into(), 5000.0 * probability, 4.0 * (5000.0 * probability).sqrt() + 1.0);
    }
}

#[test]
fn running_mean_counts_unfinished_walkers_and_ascends_to_the_final_mean() {
    let graph = build_lollipop(6, 4);
    let finished = run_trips(&graph, [0, 9], 200, 3);
    let mut trips = start_trips(&graph, [0, 9], 200, 3);
    for step in [0, 1, 50, 150, 400] {
        trips.seek_step(step, usize::MAX);
        let expected = finished.trip_lengths.iter().map(|&length| f64::from(length.min(step))).sum::<f64>() / 200.0;
        assert_within(trips.compute_leg_means().iter().sum(), expected, 1e-9);
        assert_within(trips.compute_mean_at(step), expected, 1e-9);
        assert_eq!(trips.compute_standard_error(), None);
    }
}

#[test]
fn trips_depend_on_the_seed_and_not_on_the_work_budget() {
    let graph = build_weighted_graph();
    let expected = run_trips(&graph, [0, 7], 50, 4).trip_lengths;
    let mut trips = start_trips(&graph, [0, 7], 50, 4);
    trips.seek_step(u32::MAX, 100);
    assert_eq!(trips.step, 2);
    trips.seek_step(1, 100);
    assert_eq!(trips.step, 1);
    while !trips.is_finished() {
        trips.seek_step(u32::MAX, 70);
    }
    assert_eq!(trips.trip_lengths, expected);
    assert_ne!(run_trips(&graph, [0, 7], 50, 5).trip_lengths, expected);
}

/// Links depend on the random stream. tests/browser/walkers.test.ts expects the same total from WebAssembly.
#[test]
fn seeded_trips_have_the_recorded_total_length() {
    assert_eq!(run_trips(&build_path(10), [1, 4], 500, 1).trip_lengths.iter().sum::<u32>(), 26_500);
}

#[test]
fn trail_follows_edges_to_b_and_back() {
    let graph = build_lollipop(4, 3);
    let trips = run_trips(&graph, [0, 6], 1, 1);
    let trail = Vec::from(trips.trail);
    let arrival_step = trips.first_arrival_step.unwrap() as usize;
    assert!(trail.windows(2).all(|pair| graph.weight(pair[0], pair[1]) > 0.0));
    assert_eq!((trail[0], trail.len()), (0, trips.step as usize + 1));
    assert_eq!(trail.iter().position(|&vertex| vertex == 6), Some(arrival_step));
    assert_eq!(trail[arrival_step..].iter().position(|&vertex| vertex == 0), Some(trail.len() - 1 - arrival_step));
}

#[test]
fn walkers_stop_at_the_step_limit_if_b_is_unreachable_or_too_far() {
    for pair in [[0, 12], [14, 0]] {
        let trips = run_trips(&build_weighted_graph(), pair, 10, 1);
        assert_eq!((trips.step, trips.unfinished.len(), trips.first_arrival_step), (500, 10, None));
        assert!(trips.compute_histogram().1.iter().all(|&count| count == 0));
    }
    let weak_bridge = Graph::new(3, [(0, 1, 1.0), (1, 2, 1e-15)]).unwrap().into();
    let trips = run_trips(&weak_bridge, [0, 2], 5000, 1);
    assert_eq!((trips.step, trips.unfinished.len()), (4000, 5000));
}

#[test]
fn distribution_matches_a_literal_matrix_power() {
    let graph = build_weighted_graph();
    let degrees = graph.degrees();
    for laziness in [0.0, 0.5] {
        let get_transition = |i: usize, j: usize| {
            (1.0 - laziness) * graph.weight(i as u32, j as u32) / degrees[i] + if i == j { laziness } else { 0.0 }
        };
        let mut powers = vec![Vec::from_iter((0..14 * 14).map(|index| f64::from(index / 14 == index % 14)))];
        for step in 0..40 {
            let multiply_entry =
                |index: usize| (0..14).map(|k| powers[step][index / 14 * 14 + k] * get_transition(k, index % 14)).sum();
            powers.push((0..14 * 14).map(multiply_entry).collect());
        }
        let mut distribution = WalkDistribution::new(&graph, 3, laziness > 0.0);
        for step in [5, 0, 40, 17, 16, 1, 2] {
            distribution.seek_step(step, usize::MAX);
            assert_eq!(distribution.cursor.step, step);
            for vertex in 0..14 {
                assert_within(distribution.cursor.probabilities[vertex], powers[step as usize][3 * 14 + vertex], 1e-14);
            }
        }
    }
}

#[test]
fn variation_on_a_clique_matches_its_closed_form() {
    let mut distribution = WalkDistribution::new(&build_lollipop(4, 0), 0, false);
    distribution.seek_step(0, usize::MAX);
    assert_eq!((distribution.curve.len(), distribution.mixing_step), (6, Some(1)));
    for &[step, variation] in &distribution.curve {
        assert_within(variation, 0.75 / 3f64.powf(step), 1e-14);
    }
}

#[test]
fn only_a_lazy_walker_converges_on_a_bipartite_graph() {
    for (is_lazy, limit) in [(false, 0.5), (true, 0.0)] {
        let mut distribution = WalkDistribution::new(&build_path(7), 0, is_lazy);
        distribution.seek_step(1001, usize::MAX);
        assert_eq!((distribution.is_periodic, distribution.mixing_step.is_some()), (!is_lazy, is_lazy));
        assert_within(distribution.compute_variation(&distribution.cursor), limit, 1e-12);
        assert!(distribution.is_curve_complete && distribution.curve.last().unwrap()[0] < 100.0);
    }
}

#[test]
fn stationary_distribution_is_that_of_the_source_component() {
    for (source, reachable_count, is_periodic) in [(0, 12, false), (12, 2, true), (14, 1, false)] {
        let mut distribution = WalkDistribution::new(&build_weighted_graph(), source, false);
        distribution.seek_step(2000, usize::MAX);
        assert_eq!((distribution.reachable_count, distribution.is_periodic), (reachable_count, is_periodic));
        assert_within(distribution.compute_variation(&distribution.cursor), if is_periodic { 0.5 } else { 0.0 }, 1e-9);
    }
}

#[test]
fn distribution_respects_the_work_budget() {
    let mut distribution = WalkDistribution::new(&build_path(100), 0, false);
    distribution.seek_step(50, 3 * (99 + 100));
    assert_eq!((distribution.cursor.step, distribution.curve.len()), (3, 1));
}

#[test]
fn farthest_vertex_is_eligible_and_reachable() {
    let graph = build_lollipop(4, 3);
    assert_eq!(find_farthest_vertex(&graph, 0, &|_| true), Some(6));
    assert_eq!(find_farthest_vertex(&graph, 6, &|vertex| vertex != 0), Some(1));
    assert_eq!(find_farthest_vertex(&build_weighted_graph(), 14, &|_| true), None);
}
