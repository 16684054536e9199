//! Tests of the whole Dirichlet densifier. The submodules check each stage against a dense form of its equation.

mod edginess;
mod long_walks;
mod selection;
mod sketch;
mod structure;
mod walks;

use nalgebra::DMatrix;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use super::explain::{explain_pair, record_diffusion};
use super::{Kind, compute_candidate_count};
use crate::parameters::Recipe;
use crate::random::Random;
use crate::test_config::create_proptest_config;
use crate::{Graph, Parameters, Pipeline, Progress};

/// Generates graphs from sparse, with paths, cycles and isolated edges, to dense.
fn arbitrary_graph() -> impl Strategy<Value = Graph> {
    (8..48usize).prop_flat_map(|vertex_count| {
        let vertex = 0..vertex_count as u32;
        vec((vertex.clone(), vertex, 0.01..1.01), vertex_count / 2..vertex_count * 9 / 2)
            .prop_map(move |edges| Graph::new(vertex_count, edges).unwrap())
    })
}

fn to_dense_matrix(graph: &Graph) -> DMatrix<f64> {
    DMatrix::from_fn(graph.vertex_count(), graph.vertex_count(), |a, b| graph.weight(a as u32, b as u32))
}

/// Creates a fixed graph from the distribution of [`arbitrary_graph`].
fn create_random_graph(seed: u64) -> Graph {
    let mut random = Random::new(seed);
    let vertex_count = 8 + random.next_index(40);
    let edge_count = vertex_count / 2 + random.next_index(4 * vertex_count);
    let draw_edge = |_| {
        let a = random.next_index(vertex_count) as u32;
        let b = random.next_index(vertex_count) as u32;
        (a, b, 0.01 + random.next_uniform())
    };
    Graph::new(vertex_count, (0..edge_count).map(draw_edge)).unwrap()
}

#[test]
fn scale_free_graph_gets_a_bounded_edge_count_and_even_degrees() {
    let mut random = Random::new(1);
    // Preferential attachment: each new edge leads to a random endpoint of an earlier one.
    let mut endpoints = vec![0, 1];
    for vertex in 2..3000 {
        for _ in 0..4 {
            endpoints.extend([vertex, endpoints[random.next_index(endpoints.len())]]);
        }
    }
    let graph = Graph::new(3000, endpoints.chunks(2).map(|pair| (pair[0], pair[1], 1.0))).unwrap();
    let outcome = Pipeline::new(graph).run(&Parameters::default(), Progress::NONE).unwrap();
    assert!(
        outcome.densified.graph.edges().len()
            <= outcome.original.edges().len() + 3000 * compute_candidate_count(3000, 0)
    );
    assert!(outcome.densified.graph.degrees().iter().all(|degree| (degree - 1.0).abs() < 0.02));
}

proptest! {
    #![proptest_config(create_proptest_config(8))]

    #[test]
    fn explanation_reproduces_the_densified_weight(graph in arbitrary_graph()) {
        for parameters in [Recipe::Adaptive, Recipe::Paper].map(Recipe::parameters) {
            let result = Pipeline::new(graph.clone()).run(&parameters, Progress::NONE);
            // The paper's recipe rejects a graph without a cycle of four edges.
            prop_assume!(!result.as_ref().is_err_and(|error| error.to_string().contains("no return walk")));
            let outcome = result?;
            let densified = &outcome.densified;
            for change in outcome.changes() {
                let explanation =
                    explain_pair(&outcome.original, &densified.graph, densified.steps(), &parameters, change.a, change.b)?;
                let [scale_a, scale_b] = explanation.scales;
                let weight = (explanation.inferred_weight + explanation.retained_weight) * explanation.filter_factor * scale_a * scale_b;
                prop_assert!((weight - change.weight).abs() <= 1e-12 * weight);
                prop_assert_eq!(explanation.is_seed, change.kind == Kind::Seed);
                if parameters.needs_sketch() {
                    let route = &explanation.route;
                    prop_assert_eq!([route[0], route[route.len() - 1]], [change.a, change.b]);
                    prop_assert!(route.array_windows().all(|&[a, b]| graph.weight(a, b) > 0.0));
                    prop_assert!(explanation.is_far || route.len() <= 5);
                }
            }
        }
    }
}

proptest! {
    #![proptest_config(create_proptest_config(30))]

    #[test]
    fn default_recipe_preserves_components_at_any_oracle_fraction(
        graph in arbitrary_graph(),
        oracle in select(vec![0.01, 0.3, 0.7]),
    ) {
        let outcome = Pipeline::new(graph.clone()).run(&Parameters { oracle, ..Parameters::default() }, Progress::NONE)?;
        prop_assert_eq!(outcome.densified.graph.components(), graph.components());
    }
}

#[test]
fn tree_is_densified_by_long_walks_but_not_by_the_paper_recipe() {
    let tree = Graph::new(6, [(0, 1, 1.0), (0, 2, 1.0), (1, 3, 1.0), (1, 4, 1.0), (2, 5, 1.0)]).unwrap();
    let mut pipeline = Pipeline::new(tree);
    let error = pipeline.run(&Recipe::Paper.parameters(), Progress::NONE).unwrap_err();
    assert!(error.to_string().contains("no return walk"));
    assert!(pipeline.run(&Parameters::default(), Progress::NONE).unwrap().densified.graph.edges().len() > 5);
}

#[test]
fn diffusion_starts_at_the_seeds_and_ends_at_the_solution() {
    let parameters = Parameters::default();
    let outcome = Pipeline::new(create_random_graph(3)).run(&parameters, Progress::NONE).unwrap();
    let steps = outcome.densified.steps().unwrap();
    let frames = record_diffusion(&steps.oracle, &parameters, 5).unwrap();
    assert_eq!(frames.len(), 5);
    assert!(frames[0].iter().zip(&steps.oracle.is_seed).all(|(&value, &is_seed)| (value > 0.0) == is_seed));
    assert!(frames[4].iter().zip(&steps.edginess).all(|(&actual, &expected)| actual == expected as f32));
}
