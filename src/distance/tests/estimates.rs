use super::*;
use crate::data::{Generated, generate};
use crate::distance::elimination::{EliminationPlan, LaplacianFactor};
use crate::distance::flow_norm::PotentialTable;
use crate::distance::nearest::{find_nearest_by_bounds, select_nearest};
use crate::distance::*;
use crate::parameters::Method;
use crate::test_config::create_proptest_config;
use crate::{Parameters, Pipeline, Progress};

/// Builds a connected neighbour graph of points in the plane, with a large diameter.
fn build_moons_graph(n: u32) -> Graph {
    let input = generate(&Generated { n, d: -8.0, ..Generated::default() }).unwrap().input;
    let parameters = Parameters { method: Method::None, clusters: 1, ..Parameters::default() };
    let outcome = Pipeline::new(input).run(&parameters, Progress::NONE).unwrap();
    Graph::clone(&outcome.original)
}

/// Builds a graph with hubs, by preferential attachment with three edges per new vertex.
fn build_scale_free_graph(n: u32) -> Graph {
    let mut random = Random::new(3);
    let mut endpoints = vec![0];
    let mut edges = Vec::new();
    for vertex in 1..n {
        for _ in 0..3 {
            let neighbour = endpoints[random.next_index(endpoints.len())];
            edges.push((vertex, neighbour, 1.0));
            endpoints.extend([vertex, neighbour]);
        }
    }
    Graph::new(n as usize, edges).unwrap()
}

fn build_difficult_graphs() -> [(&'static str, Graph); 6] {
    [
        ("moons", build_moons_graph(900)),
        ("hubs", build_scale_free_graph(900)),
        ("weights over six decades", build_random_graph(1, 600, 3000, 6.0)),
        ("weak bridges", build_chain(&build_random_graph(2, 300, 2000, 1.0), &[1e-6, 1e-13])),
        ("dense", build_random_graph(4, 500, 15_000, 2.0)),
        ("star", build_star(600)),
    ]
}

fn get_reported_error(accuracy: Accuracy) -> f64 {
    let Accuracy::Checked { error, .. } = accuracy else { panic!("expected Accuracy::Checked, got {accuracy:?}") };
    error
}

fn compute_root_mean_square(errors: &[f64]) -> f64 {
    (errors.iter().map(|error| error * error).sum::<f64>() / errors.len() as f64).sqrt()
}

#[test]
fn estimated_nearest_neighbours_have_ninety_percent_recall() {
    for (name, graph) in build_difficult_graphs() {
        let n = graph.vertex_count();
        let network = Network::with_precision(&graph, Precision::Estimated);
        for distance in [Distance::Commute, Distance::Amplified] {
            let exact_table = network.all_pairs(distance).unwrap();
            let estimate = network.nearest_or_estimate(distance, 10).unwrap();
            let mut correct_count = 0;
            let mut errors = Vec::new();
            for (vertex, (list, exact_row)) in estimate.value.iter().zip(exact_table.chunks(n)).enumerate() {
                assert_eq!(list.len(), 10);
                assert!(list.is_sorted_by_key(|&(_, value)| value));
                let threshold = select_nearest(exact_row, vertex, 10)[9].1 * (1.0 + 1e-9) + 1e-12;
                for &(neighbour, value) in list {
                    assert_ne!(neighbour as usize, vertex);
                    let exact_value = exact_row[neighbour as usize];
                    correct_count += usize::from(exact_value <= threshold);
                    errors.push(value / exact_value - 1.0);
                }
            }
            assert!(correct_count >= 9 * n, "{name}, {distance:?}: {correct_count} of {} are correct", 10 * n);
            let reported_error = get_reported_error(estimate.accuracy);
            if distance != Distance::Amplified {
                let error = compute_root_mean_square(&errors);
                assert!(error < 3.0 * reported_error + 1e-4, "{name}: error {error}, reported {reported_error}");
            }
        }
    }
}

#[test]
fn one_to_all_estimates_are_accurate_and_report_their_error() {
    for (name, graph) in build_difficult_graphs() {
        let exact_network = Network::new(&graph);
        let estimated_network = Network::with_precision(&graph, Precision::Estimated);
        let mut errors = Vec::new();
        let mut reported_error = 0.0;
        let mut correct_count = 0;
        let mut total_count = 0;
        for source in (0..graph.vertex_count()).step_by(37) {
            let exact_row = exact_network.one_to_all(Distance::Commute, source).unwrap().value;
            let estimate = estimated_network.one_to_all(Distance::Commute, source).unwrap();
            assert_eq!(estimate.value[source], 0.0);
            reported_error = get_reported_error(estimate.accuracy);
            let threshold = select_nearest(&exact_row, source, 10)[9].1 * (1.0 + 1e-9);
            for (neighbour, _) in select_nearest(&estimate.value, source, 10) {
                correct_count += usize::from(exact_row[neighbour as usize] <= threshold);
            }
            total_count += 10;
            for (actual, expected) in estimate.value.into_iter().zip(exact_row) {
                if expected > 0.0 {
                    errors.push(actual / expected - 1.0);
                }
            }
        }
        assert!(10 * correct_count >= 9 * total_count, "{name}: {correct_count} of {total_count} are correct");
        let error = compute_root_mean_square(&errors);
        let context = format!("{name}: error {error}, reported {reported_error}");
        assert!(error < 0.05, "{context}");
        assert!(error < 3.0 * reported_error + 1e-4, "{context}");
        assert!(reported_error < 3.0 * error + 1e-4, "{context}");
    }
}

#[test]
fn estimated_table_matches_the_exact_one_across_components() {
    // The even and the odd vertices each form a copy of `component`.
    let component = build_random_graph(4, 300, 6000, 2.0);
    let edges = component
        .edges()
        .iter()
        .flat_map(|edge| [0, 1].map(|parity| (2 * edge.a + parity, 2 * edge.b + parity, edge.weight)));
    let network = Network::with_precision(&Graph::new(600, edges).unwrap(), Precision::Estimated);
    let vertices = Vec::from_iter((0..600).rev().step_by(13).chain([599]));
    for (distance, tolerance) in [(Distance::Commute, 0.01), (Distance::Rp(2.0), 0.01), (Distance::Amplified, 0.3)] {
        let estimate = network.compute_or_estimate_among(distance, &vertices).unwrap();
        assert!(estimate.accuracy.is_estimate());
        for (actual, expected) in estimate.value.into_iter().zip(network.among(distance, &vertices).unwrap()) {
            assert_close(actual, expected, tolerance);
        }
    }
    assert_eq!(network.compute_or_estimate_among(Distance::R1, &vertices).unwrap().accuracy, Accuracy::Exact);
}

#[test]
fn estimated_collapse_matches_the_exact_one_and_has_a_note() {
    let graph = build_scale_free_graph(4100);
    let exact = Collapse::new(&Network::new(&graph)).unwrap();
    let estimated = Collapse::new(&Network::with_precision(&graph, Precision::Estimated)).unwrap();
    assert!(exact.note.is_none());
    assert!(estimated.note.is_some());
    assert_close(estimated.local_share, exact.local_share, 0.01);
    assert_close(estimated.correlation.unwrap(), exact.correlation.unwrap(), 0.01);
    assert_close(estimated.largest_deviation, exact.largest_deviation, 0.1);
    assert!(estimated.distinct_nearest.abs_diff(exact.distinct_nearest) <= 5);
}

proptest! {
    #![proptest_config(create_proptest_config(30))]

    #[test]
    fn estimates_are_accurate_on_tiny_graphs_at_any_weight_scale(
        component in prop_oneof![
            1 => generate_connected_graph(2..=2, 0..=0, 4.0),
            5 => generate_connected_graph(2..=60, 0..=29, 4.0),
        ],
        scale in prop::sample::select(&[1.0, 1e-200, 1e200]),
    ) {
        // The last vertex is isolated.
        let component_size = component.vertex_count();
        let graph = Graph::new(component_size + 1, iter_scaled_edges(&component, scale)).unwrap();
        let network = Network::with_precision(&graph, Precision::Estimated);
        let estimated_row = network.one_to_all(Distance::Resistance, 0).unwrap().value;
        let exact_row = Network::new(&graph).one_to_all(Distance::Resistance, 0).unwrap().value;
        for (actual, expected) in estimated_row.into_iter().zip(exact_row) {
            assert_close(actual, expected, 0.1);
        }
        let nearest = network.nearest_or_estimate(Distance::Resistance, 100).unwrap().value;
        prop_assert_eq!(nearest[0].len(), component_size - 1);
        prop_assert!(nearest[component_size].is_empty());
    }
}

#[test]
fn cuts_below_the_regularisation_stay_distant_and_preserve_local_estimates() {
    let cluster = build_random_graph(5, 80, 400, 1.0);
    let network = Network::with_precision(&build_chain(&cluster, &[1e-30, 1e-100, 1e-320]), Precision::Estimated);
    let row = network.one_to_all(Distance::Resistance, 80).unwrap().value;
    let cluster_row = Network::new(&cluster).one_to_all(Distance::Resistance, 0).unwrap().value;
    for (&actual, expected) in row[80..160].iter().zip(cluster_row) {
        assert_close(actual, expected, 0.05);
    }
    assert!(row[..80].iter().chain(&row[160..]).all(|&resistance| resistance > 1e18));
    let nearest = network.nearest_or_estimate(Distance::Resistance, 5).unwrap().value;
    for (vertex, list) in (0..).zip(nearest) {
        assert!(list.iter().all(|&(neighbour, _)| neighbour / 80 == vertex / 80));
    }
}

#[test]
fn estimates_are_independent_of_the_thread_count() {
    let graph = build_scale_free_graph(500);
    let estimate_with_threads = |thread_count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        pool.install(|| {
            Network::with_precision(&graph, Precision::Estimated).nearest_or_estimate(Distance::Commute, 3).unwrap()
        })
    };
    assert_eq!(estimate_with_threads(1), estimate_with_threads(3));
}

#[test]
fn r1_search_prunes_the_tied_leaves_of_a_star() {
    let graph = build_star(2000);
    let factor = LaplacianFactor::new(&graph, EliminationPlan::new(&graph, 0).unwrap().into()).unwrap();
    let check_pair_count = |pair_count: f64| {
        assert!(pair_count < 20.0 * 2000.0, "pair count {pair_count}");
        Ok(())
    };
    let nearest =
        find_nearest_by_bounds(&PotentialTable::new(&graph, &factor), Distance::R1, 3, check_pair_count).unwrap();
    assert_eq!(nearest[0], [(1, 1.0), (2, 1.0), (3, 1.0)]);
    assert_eq!(nearest[2000], [(0, 1.0), (1, 2.0), (2, 2.0)]);
}
