use dashu_ratio::RBig;
use nalgebra::DMatrix;

use super::*;
use crate::distance::elimination::EliminationPlan;
use crate::distance::multilevel::MultilevelSolver;
use crate::distance::nearest::select_nearest;
use crate::distance::*;
use crate::report::{NeighbourScores, compute_nearest_neighbour_ari};
use crate::test_config::create_proptest_config;
use crate::{Edge, Error};

const ALL_DISTANCES: [Distance; 7] = [
    Distance::Resistance,
    Distance::Commute,
    Distance::Amplified,
    Distance::R1,
    Distance::Rp(1.5),
    Distance::Rp(2.0),
    Distance::R12(0.3),
];

/// Inverts the Laplacian with vertex 0 grounded, by Gauss–Jordan elimination in rational arithmetic.
fn invert_laplacian_exactly(graph: &Graph) -> Vec<Vec<RBig>> {
    let n = graph.vertex_count();
    let mut augmented = vec![vec![RBig::ZERO; 2 * n]; n];
    for edge in graph.edges() {
        let (a, b) = edge.ends();
        let weight = RBig::try_from(edge.weight).unwrap();
        for (row, column) in [(a, b), (b, a)] {
            if row > 0 {
                augmented[row][row] += &weight;
                augmented[row][column] -= &weight;
                augmented[row][n + row] = RBig::ONE;
            }
        }
    }
    for pivot in 1..n {
        let pivot_row: Vec<_> = augmented[pivot].iter().map(|entry| entry / &augmented[pivot][pivot]).collect();
        for row in &mut augmented {
            let factor = row[pivot].clone();
            for (entry, pivot_entry) in row.iter_mut().zip(&pivot_row) {
                *entry -= &factor * pivot_entry;
            }
        }
        augmented[pivot] = pivot_row;
    }
    augmented.into_iter().map(|row| row[n..].to_vec()).collect()
}

/// Runs every kind of query, and compares each result with the n × n `expected_table`.
fn assert_queries_match(graph: &Graph, distance: Distance, expected_table: &[f64], tolerance: f64) {
    let n = graph.vertex_count();
    let network = Network::new(graph);
    let expected_rows: Vec<&[f64]> = expected_table.chunks(n).collect();

    let table = network.all_pairs(distance).unwrap();
    for a in (0..n).step_by(1 + n / 16) {
        let row = network.one_to_all(distance, a).unwrap().value;
        for b in 0..n {
            let expected = expected_rows[a][b];
            assert_close(table[a * n + b], expected, tolerance);
            assert_close(row[b], expected, tolerance);
            assert_close(network.pair(distance, a, b).unwrap().value, expected, tolerance);
        }
    }

    for (vertex, list) in network.nearest(distance, 3).unwrap().into_iter().enumerate() {
        let expected_list = select_nearest(expected_rows[vertex], vertex, 3);
        assert_eq!(list.len(), expected_list.len());
        for ((neighbour, actual), (_, expected)) in list.into_iter().zip(expected_list) {
            assert_close(actual, expected, tolerance);
            assert_close(expected_rows[vertex][neighbour as usize], expected, tolerance);
        }
    }

    let vertices = [n as u32 - 1, 0, 3];
    for (index, actual) in network.among(distance, &vertices).unwrap().into_iter().enumerate() {
        assert_close(actual, expected_rows[vertices[index / 3] as usize][vertices[index % 3] as usize], tolerance);
    }

    for (edge, actual) in graph.edges().iter().zip(network.on_edges(distance).unwrap()) {
        assert_close(actual, expected_rows[edge.a as usize][edge.b as usize], tolerance);
    }
}

/// Rounds each weight to a power of two, which keeps the rational numbers short.
fn round_weights(graph: Graph) -> Graph {
    let edges = graph.edges().iter().map(|edge| (edge.a, edge.b, edge.weight.log2().round().exp2()));
    Graph::new(graph.vertex_count(), edges).unwrap()
}

proptest! {
    #![proptest_config(create_proptest_config(24))]

    #[test]
    fn distances_match_rational_arithmetic_over_thirty_decades(
        graph in generate_connected_graph(5..=12, 0..=12, 30.0).prop_map(round_weights),
    ) {
        let n = graph.vertex_count();
        let inverse = invert_laplacian_exactly(&graph);
        let mut resistance_table = Vec::new();
        let mut r1_table = Vec::new();
        for a in 0..n {
            for b in 0..n {
                let potentials: Vec<_> = inverse.iter().map(|row| &row[a] - &row[b]).collect();
                let compute_voltage = |(i, j): (usize, usize)| (&potentials[i] - &potentials[j]).to_f64().value().abs();
                resistance_table.push(compute_voltage((a, b)));
                r1_table.push(graph.edges().iter().map(|edge| compute_voltage(edge.ends())).sum());
            }
        }
        assert_queries_match(&graph, Distance::Resistance, &resistance_table, 1e-13);
        assert_queries_match(&graph, Distance::R1, &r1_table, 1e-9);
    }
}

#[test]
fn queries_agree_on_larger_ill_conditioned_graphs() {
    let graphs = [
        build_random_graph(1, 200, 100, 30.0),
        build_random_graph(2, 150, 1500, 30.0),
        build_chain(&build_random_graph(9, 60, 300, 1.0), &[1e-15, 1e-30]),
    ];
    for graph in graphs {
        for (distance, tolerance) in [(Distance::Resistance, 1e-12), (Distance::R1, 1e-9)] {
            let table = Network::new(&graph).all_pairs(distance).unwrap();
            assert_queries_match(&graph, distance, &table, tolerance);
        }
    }
}

#[test]
fn every_distance_matches_its_definition() {
    let n = 90;
    let graph = build_random_graph(3, n, 500, 2.0);
    let degrees = graph.degrees();
    let laplacian = DMatrix::from_fn(n, n, |a, b| if a == b { degrees[a] } else { -graph.weight(a as u32, b as u32) });
    let inverse = laplacian.add_scalar(1.0).try_inverse().unwrap();
    let evaluate_definition = |distance, a: usize, b: usize| {
        let potentials = inverse.column(a) - inverse.column(b);
        let resistance = potentials[a] - potentials[b];
        let compute_term = |edge: &Edge, p: f64| {
            let voltage = potentials[edge.a as usize] - potentials[edge.b as usize];
            edge.weight.powf(p - 1.0) * voltage.abs().powf(p)
        };
        let compute_norm = |p: f64| graph.edges().iter().map(|edge| compute_term(edge, p)).sum::<f64>().powf(1.0 / p);
        match distance {
            _ if a == b => 0.0,
            Distance::Resistance => resistance,
            Distance::Commute => resistance * graph.volume(),
            Distance::Amplified => {
                resistance - 1.0 / degrees[a] - 1.0 / degrees[b] - 2.0 * laplacian[(a, b)] / (degrees[a] * degrees[b])
            }
            Distance::Rp(p) => compute_norm(p),
            Distance::R12(alpha) => alpha * compute_norm(2.0) + (1.0 - alpha) * compute_norm(1.0),
        }
    };
    for distance in ALL_DISTANCES {
        let expected: Vec<f64> = (0..n * n).map(|index| evaluate_definition(distance, index / n, index % n)).collect();
        assert_queries_match(&graph, distance, &expected, 1e-9);
    }
}

#[test]
fn components_are_infinitely_distant_and_have_separate_volumes() {
    let graph = Graph::new(5, [(0, 3, 1.0), (1, 4, 4.0)]).unwrap();
    let mut expected = [[f64::INFINITY; 5]; 5];
    for vertex in 0..5 {
        expected[vertex][vertex] = 0.0;
    }
    for (a, b) in [(0, 3), (3, 0), (1, 4), (4, 1)] {
        expected[a][b] = 2.0;
    }
    assert_queries_match(&graph, Distance::Commute, expected.as_flattened(), 1e-15);

    let network = Network::new(&graph);
    for distance in ALL_DISTANCES {
        assert_eq!(network.pair(distance, 0, 1).unwrap().value, f64::INFINITY);
        assert_eq!(network.one_to_all(distance, 2).unwrap().value[2], 0.0);
        assert!(network.nearest(distance, 2).unwrap()[2].is_empty());
        assert_eq!(network.on_edges(distance).unwrap().len(), 2);
    }
    assert_eq!(network.unit_flow(4, 1).unwrap().value, [0.0, -1.0]);
    assert_eq!(network.unit_flow(0, 1).unwrap().value, [0.0, 0.0]);
}

#[test]
fn commute_time_is_the_mean_length_of_a_round_trip() {
    const TRIP_COUNT: usize = 40_000;
    let graph = build_random_graph(4, 12, 14, 1.0);
    let degrees = graph.degrees();
    let mut random = Random::new(5);
    let mut step_count = 0;
    let mut vertex = 0;
    for destination in [7, 0].repeat(TRIP_COUNT) {
        while vertex != destination {
            let (neighbours, weights) = graph.neighbours(vertex);
            let mut remaining_weight = random.next_uniform() * degrees[vertex];
            let slot = weights.iter().position(|weight| {
                remaining_weight -= weight;
                remaining_weight < 0.0
            });
            vertex = neighbours[slot.unwrap_or(0)] as usize;
            step_count += 1;
        }
    }
    let commute_time = Network::new(&graph).pair(Distance::Commute, 0, 7).unwrap().value;
    assert_close(f64::from(step_count) / TRIP_COUNT as f64, commute_time, 0.015);
}

proptest! {
    #![proptest_config(create_proptest_config(6))]

    #[test]
    fn resistance_obeys_foster_s_theorem_scaling_and_monotonicity(
        cluster in prop_oneof![
            1 => generate_connected_graph(150..=150, 0..=0, 12.0),
            4 => generate_connected_graph(150..=150, 0..=1000, 12.0),
        ],
    ) {
        const SCALE: f64 = 7e100;
        let graph = build_chain(&cluster, &[0.0, 1e-9]);
        let n = graph.vertex_count();
        let network = Network::new(&graph);
        let resistances = network.on_edges(Distance::Resistance).unwrap();
        let commute_times = network.on_edges(Distance::Commute).unwrap();
        // Foster's theorem: Σ w·R is the vertex count minus the component count.
        let leverage_sum = graph.edges().iter().zip(&resistances).map(|(edge, r)| edge.weight * r).sum();
        assert_close(leverage_sum, n as f64 - 2.0, 1e-12);

        let scaled = Network::new(&Graph::new(n, iter_scaled_edges(&graph, SCALE)).unwrap());
        let augmented = Network::new(&Graph::new(n, iter_scaled_edges(&graph, 1.0).chain([(3, 77, 1.0)])).unwrap());
        for (index, edge) in graph.edges().iter().enumerate().step_by(7) {
            let (a, b) = edge.ends();
            assert_close(scaled.pair(Distance::Resistance, a, b).unwrap().value * SCALE, resistances[index], 1e-12);
            assert_close(scaled.pair(Distance::Commute, a, b).unwrap().value, commute_times[index], 1e-12);
            let augmented_resistance = augmented.pair(Distance::Resistance, a, b).unwrap().value;
            prop_assert!(augmented_resistance <= resistances[index] * (1.0 + 1e-12));
        }
    }
}

#[test]
fn unit_flow_is_conserved() {
    let graph = build_random_graph(6, 80, 200, 3.0);
    let currents = Network::new(&graph).unit_flow(5, 60).unwrap().value;
    let mut imbalances = vec![0.0; 80];
    for (edge, current) in graph.edges().iter().zip(currents) {
        imbalances[edge.a as usize] += current;
        imbalances[edge.b as usize] -= current;
    }
    imbalances[5] -= 1.0;
    imbalances[60] += 1.0;
    assert!(imbalances.iter().all(|imbalance| imbalance.abs() < 1e-11));
}

#[test]
fn rp_sketch_is_within_its_reported_error() {
    let graph = build_chain(&build_random_graph(7, 150, 400, 1.0), &[1e-20]);
    for p in [1.0, 1.5] {
        let exact_row = Network::new(&graph).one_to_all(Distance::Rp(p), 3).unwrap().value;
        let Measured { value: row, accuracy } = sketch::estimate_one_to_all(&graph, p, 3).unwrap();
        let Accuracy::Estimated { error } = accuracy else { panic!("expected Accuracy::Estimated, got {accuracy:?}") };
        assert!(error < 0.1);
        assert_eq!(row[3], 0.0);
        for (actual, expected) in row.into_iter().zip(exact_row) {
            assert_close(actual, expected, 4.5 * error);
        }
    }
}

#[test]
fn excessive_fill_in_allows_only_iterative_pairs_and_estimates() {
    let expander = build_random_graph(8, 24_000, 110_000, 1.0);
    let edges = iter_scaled_edges(&expander, 1.0).chain([(24_000, 24_001, 1.0)]);
    let graph = Graph::new(24_002, edges).unwrap().into();
    let network = Network::sharing(&graph, Precision::Auto);

    let pair = network.pair(Distance::Resistance, 0, 1).unwrap();
    assert!(matches!(pair.accuracy, Accuracy::Iterative { residual } if residual < 1e-9));
    let row = network.one_to_all(Distance::Resistance, 0).unwrap();
    assert!(matches!(row.accuracy, Accuracy::Checked { error, .. } if error < 0.01));
    assert_close(row.value[1], pair.value, 0.03);
    let estimated_amplified = network.one_to_all(Distance::Amplified, 0).unwrap().value[1];
    let solved_amplified = network.pair(Distance::Amplified, 0, 1).unwrap().value;
    assert_close(row.value[1] - estimated_amplified, pair.value - solved_amplified, 1e-9);

    assert!(matches!(network.nearest(Distance::Resistance, 1), Err(Error::Limit(_))));
    assert!(matches!(network.all_pairs(Distance::Resistance), Err(Error::Limit(_))));
    let exact_network = Network::with_precision(&graph, Precision::Exact);
    assert!(matches!(exact_network.one_to_all(Distance::Resistance, 0), Err(Error::Limit(_))));
}

#[test]
fn pair_is_iterative_if_factorisation_is_feasible_but_slow() {
    let pair = Network::new(&build_random_graph(8, 10_000, 45_000, 1.0)).pair(Distance::R1, 0, 1).unwrap();
    assert!(matches!(pair.accuracy, Accuracy::Iterative { .. }));
}

#[test]
fn iterative_pair_matches_the_exact_resistance() {
    let graph = build_random_graph(8, 300, 900, 2.0);
    let solver = MultilevelSolver::new(&graph).unwrap();
    let potentials = iterative::solve_dipole(&graph, &solver, 4, 9).unwrap().value;
    let expected = Network::new(&graph).pair(Distance::Resistance, 4, 9).unwrap().value;
    assert_close(potentials[4] - potentials[9], expected, 1e-10);
}

#[test]
fn large_graph_is_factorised_only_if_that_is_as_fast_as_estimation() {
    let planar_network = Network::new(&build_grid(110));
    assert_eq!(planar_network.one_to_all(Distance::Commute, 0).unwrap().accuracy, Accuracy::Exact);

    let graph = build_random_graph(8, 11_000, 16_000, 1.0);
    assert!(EliminationPlan::new(&graph, 0).unwrap().count_multiplications() < 1e10);
    let network = Network::new(&graph);
    assert!(network.one_to_all(Distance::Commute, 0).unwrap().accuracy.is_estimate());
    // No pair falls back to factorisation.
    for target in 1..20 {
        assert!(matches!(network.pair(Distance::Commute, 0, target).unwrap().accuracy, Accuracy::Iterative { .. }));
    }
}

#[test]
fn invalid_queries_return_errors() {
    let grid = build_grid(2);
    let network = Network::new(&grid);
    assert!(network.pair(Distance::Resistance, 0, 4).is_err());
    assert!(network.pair(Distance::Rp(f64::NAN), 0, 1).is_err());
    assert!(network.all_pairs(Distance::R12(2.0)).is_err());
    assert!(network.nearest(Distance::R1, 0).is_err());
    assert!(compute_nearest_neighbour_ari(&grid, &[0]).is_err());
    let subnormal_edge = Graph::new(2, [(0, 1, 1e-320)]).unwrap();
    assert!(Network::new(&subnormal_edge).pair(Distance::Resistance, 0, 1).is_err());
}

#[test]
fn empty_graph_has_an_empty_table() {
    let graph = Graph::new(0, []).unwrap();
    assert!(Network::new(&graph).all_pairs(Distance::R1).unwrap().is_empty());
}

#[test]
fn nearest_neighbours_are_scored_against_labels() {
    let graph = build_chain(&build_grid(3), &[0.01]);
    let labels: Vec<u32> = (0..18).map(|vertex| vertex / 9).collect();
    assert_eq!(compute_nearest_neighbour_ari(&graph, &labels).unwrap(), 1.0);
    let nearest = Network::new(&graph).nearest(Distance::R1, 10).unwrap();
    assert_close(NeighbourScores::new(&nearest, 10, &labels).unwrap().precision, 0.8, 1e-12);
}
