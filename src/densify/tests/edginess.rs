//! Checks the Dirichlet solvers against an explicit line graph.

use nalgebra::{DMatrix, DVector};
use proptest::collection::vec;
use proptest::prelude::*;

use super::arbitrary_graph;
use crate::densify::Oracle;
use crate::densify::absorption::compute_max_probabilities;
use crate::densify::edginess::{solve_edginess, solve_harmonic};
use crate::densify::explain::find_reached_seeds;
use crate::densify::line_graph::{LineGraphSystem, TOLERANCE};
use crate::parameters::{Edginess, LineGraph, Recipe, Selection};
use crate::test_config::create_proptest_config;
use crate::{Edge, Graph, Parameters, Pipeline, Progress};

const WEIGHTINGS: [LineGraph; 3] = [LineGraph::OneStep, LineGraph::TwoSteps, LineGraph::Product];

/// Builds the adjacency matrix of the unweighted line graph of `edges`.
fn build_line_graph(edges: &[Edge]) -> DMatrix<f64> {
    let share_endpoint = |x: Edge, y: Edge| [x.a, x.b].iter().any(|&endpoint| endpoint == y.a || endpoint == y.b);
    DMatrix::from_fn(edges.len(), edges.len(), |x, y| f64::from(x != y && share_endpoint(edges[x], edges[y])))
}

/// Computes U of Eq. 27 by a dense solve. It has a row for each edge, and a non-zero column for each seed.
fn compute_dense_absorption(oracle: &Oracle, weighting: LineGraph) -> DMatrix<f64> {
    let edges = oracle.graph.edges();
    let size = edges.len();
    let c = build_line_graph(edges);
    let mut weights = match weighting {
        LineGraph::OneStep => c,
        LineGraph::Product => c.map_with_location(|x, y, c| c * edges[x].weight * edges[y].weight),
        LineGraph::TwoSteps => (&c * &c)
            .map_with_location(|x, y, path_count| path_count / (c.row(x).sum() * c.row(y).sum()).max(1.0).powi(2)),
    };
    weights.fill_diagonal(0.0);
    let mut reaches_seed = oracle.is_seed.clone();
    while let Some(x) =
        (0..size).find(|&x| !reaches_seed[x] && (0..size).any(|y| reaches_seed[y] && weights[(x, y)] > 0.0))
    {
        reaches_seed[x] = true;
    }
    let system = DMatrix::from_fn(size, size, |x, y| {
        let is_interior = reaches_seed[x] && !oracle.is_seed[x];
        f64::from(x == y) - if is_interior { weights[(x, y)] / weights.row(x).sum() } else { 0.0 }
    });
    system.lu().solve(&DMatrix::from_fn(size, size, |x, y| f64::from(x == y && oracle.is_seed[x]))).unwrap()
}

fn assert_edginess_matches(oracle: &Oracle, weighting: LineGraph, u: &DMatrix<f64>) {
    let edges = oracle.graph.edges();
    for edginess in [Edginess::Harmonic, Edginess::Probability, Edginess::ScaledProbability] {
        let parameters = Parameters { line_graph: weighting, edginess, ..Recipe::Paper.parameters() };
        let (values, _) = solve_edginess(oracle, &parameters, Progress::NONE).unwrap();
        for (index, &actual) in values.iter().enumerate() {
            let scaled_probabilities = (0..edges.len()).map(|seed| u[(index, seed)] * edges[seed].weight);
            let expected = match edginess {
                Edginess::Harmonic => scaled_probabilities.sum(),
                Edginess::Probability if !oracle.is_seed[index] => u.row(index).max(),
                _ => scaled_probabilities.fold(0.0, f64::max),
            };
            assert!((actual - expected).abs() < 1e-5, "{weighting:?} {edginess:?}: {actual} {expected}");
            assert_eq!(actual == 0.0, expected.abs() < 1e-12);
        }
    }
}

fn assert_reached_seeds_match(oracle: &Oracle, weighting: LineGraph, u: &DMatrix<f64>) {
    let system = LineGraphSystem::new(oracle, weighting);
    for index in (0..oracle.is_seed.len()).step_by(5) {
        let reached_seeds = find_reached_seeds(&system, index).unwrap();
        for seed in &reached_seeds {
            assert!((seed.weight - u[(index, oracle.graph.find(seed.a, seed.b).unwrap())]).abs() < 1e-5);
        }
        let total: f64 = reached_seeds.iter().map(|seed| seed.weight).sum();
        assert_eq!(reached_seeds.is_empty(), u.row(index).sum() < 0.5);
        assert!(reached_seeds.is_empty() || (total - 1.0).abs() < 1e-4);
    }
}

proptest! {
    #![proptest_config(create_proptest_config(24))]

    #[test]
    fn edginess_matches_a_dense_solve_on_the_line_graph(graph in arbitrary_graph()) {
        let oracle = Oracle::select_from(graph, Selection::Global, 0.8, 0.15);
        for weighting in WEIGHTINGS {
            let u = compute_dense_absorption(&oracle, weighting);
            assert_edginess_matches(&oracle, weighting, &u);
            assert_reached_seeds_match(&oracle, weighting, &u);
        }
    }
}

proptest! {
    #![proptest_config(create_proptest_config(10))]

    #[test]
    fn loose_tolerance_after_long_walks_gives_three_digits(graph in arbitrary_graph()) {
        let parameters = Parameters::default();
        let oracle = Pipeline::new(graph).run(&parameters, Progress::NONE)?.densified.steps().unwrap().oracle.clone();
        let strengths = DVector::from_vec(oracle.graph.edges().iter().map(|edge| edge.weight).collect());
        let expected = compute_dense_absorption(&oracle, parameters.line_graph) * strengths;
        let (actual, _) = solve_edginess(&oracle, &parameters, Progress::NONE)?;
        for (actual, expected) in actual.iter().zip(&expected) {
            prop_assert!((actual / expected - 1.0).abs() < 1e-3, "{actual} {expected}");
        }
    }

    #[test]
    fn harmonic_values_obey_the_maximum_principle(graph in arbitrary_graph()) {
        let oracle = Oracle::select_from(graph, Selection::Local, 0.9, 0.1);
        let edges = oracle.graph.edges();
        let min_seed_value = oracle.seeds().map(|seed| seed.weight).fold(1.0, f64::min);
        for weighting in WEIGHTINGS {
            // `solve_harmonic` clamps its values, so the test starts from the potentials.
            let system = LineGraphSystem::new(&oracle, weighting);
            let sources = system.scatter_to_endpoints(|i| if oracle.is_seed[i] { edges[i].weight } else { 0.0 });
            let (potentials, _) = system.solve_potentials(&sources, TOLERANCE, |_| {})?;
            for index in (0..edges.len()).filter(|&index| system.coefficients[index] > 0.0) {
                let value = system.coefficients[index] * system.sum_over_endpoints(index, &potentials);
                prop_assert!((min_seed_value - 1e-5..1.0 + 1e-5).contains(&value));
            }
        }
    }
}

/// Generates oracles of chains, cycles and leaves, most of whose edges are thin.
fn arbitrary_sparse_oracle() -> impl Strategy<Value = Oracle> {
    (4..24u32).prop_flat_map(|vertex_count| {
        let pair_count = vertex_count as usize + 2;
        let pairs = vec((0..vertex_count, 0..vertex_count), pair_count);
        (pairs, vec(prop::bool::weighted(0.2), pair_count)).prop_map(move |(pairs, mut is_seed)| {
            let edges = pairs.into_iter().zip(2u32..).map(|((a, b), divisor)| (a, b, 1.0 / f64::from(divisor)));
            let graph = Graph::new(vertex_count as usize, edges).unwrap();
            is_seed.truncate(graph.edges().len());
            Oracle { graph, is_seed }
        })
    })
}

proptest! {
    #![proptest_config(create_proptest_config(200))]

    #[test]
    fn two_step_system_is_solved_on_very_sparse_oracles(oracle in arbitrary_sparse_oracle()) {
        let system = LineGraphSystem::new(&oracle, LineGraph::TwoSteps);
        let edge_count = oracle.is_seed.len();
        let one_step = build_line_graph(oracle.graph.edges());
        let two_steps = &one_step * &one_step;

        let (harmonic, _) = solve_harmonic(&system, &Recipe::Paper.parameters(), None)?;
        let (max_probabilities, _) = compute_max_probabilities(&system, |_| 1.0, Progress::NONE)?;
        for x in (0..edge_count).filter(|&x| system.coefficients[x] > 0.0) {
            let compute_flow = |y: usize| two_steps[(x, y)] * system.column_scale(y) * (harmonic[y] - harmonic[x]);
            prop_assert!((0..edge_count).map(compute_flow).sum::<f64>().abs() < 1e-6);
            let reached_seeds = find_reached_seeds(&system, x)?;
            prop_assert!((reached_seeds.iter().map(|seed| seed.weight).sum::<f64>() - 1.0).abs() < 1e-6);
            prop_assert!((reached_seeds[0].weight - max_probabilities[x]).abs() < 1e-6);
        }
    }
}
