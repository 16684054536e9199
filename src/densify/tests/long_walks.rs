//! Checks the candidates of the long walks against a literal version of their definition.

use std::collections::BTreeSet;

use nalgebra::DMatrix;
use proptest::prelude::*;
use proptest::sample::select;

use super::{arbitrary_graph, to_dense_matrix};
use crate::densify::long_walks::Candidates;
use crate::densify::sketch::WalkSketch;
use crate::linalg::dispatch_simd;
use crate::sorting::sorted_by;
use crate::test_config::create_proptest_config;
use crate::{Graph, Parameters, Pipeline, Progress};

/// Row i holds the strengths that vertex i gives its `pair_count` near pairs.
fn compute_near_strengths(graph: &Graph, sketch: &WalkSketch, pair_count: usize) -> DMatrix<f64> {
    let n = graph.vertex_count();
    let compare = |a: usize, b: usize| dispatch_simd!(simd, { sketch.compare_both_walks(simd, a, b) });
    let select_best = |vertex: usize, others: BTreeSet<usize>, count: usize| {
        let others = others.into_iter().filter(|&other| other != vertex);
        Vec::from_iter(sorted_by(others, |&other| -f64::from(compare(vertex, other).0)).into_iter().take(count))
    };
    let search_two_hops = |lists: Vec<Vec<usize>>, count: usize| {
        let list_reached =
            |vertex: usize| lists[vertex].iter().chain([&vertex]).flat_map(|&via| lists[via].clone()).collect();
        Vec::from_iter((0..n).map(|vertex| select_best(vertex, list_reached(vertex), count)))
    };
    let length = (2 * pair_count / 5).max(8);
    let list_neighbours = |vertex: usize| graph.neighbours(vertex).0.iter().map(|&other| other as usize).collect();
    let neighbours = (0..n).map(|vertex| select_best(vertex, list_neighbours(vertex), length)).collect();
    let selected = search_two_hops(search_two_hops(neighbours, length), pair_count);
    let compute_term = |a: usize, b: usize| (4.0 * f64::from(compare(a, b).to_cosine())).exp();
    let sum_terms = |a: usize| selected[a].iter().map(|&b| compute_term(a, b)).sum::<f64>();
    DMatrix::from_fn(n, n, |a, b| if selected[a].contains(&b) { compute_term(a, b) / sum_terms(a) } else { 0.0 })
}

proptest! {
    #![proptest_config(create_proptest_config(30))]

    #[test]
    fn candidates_match_their_definition(graph in arbitrary_graph(), count in select(vec![1, 4, 12, 40])) {
        let components = graph.components();
        let sketch = WalkSketch::new(&graph, &components, 0, Progress::NONE);
        let candidates = Candidates::select_from(&graph, &components, &sketch, count as u32, Progress::NONE);
        let far_graph = candidates.to_far_graph();
        let near_weights = to_dense_matrix(&candidates.into_graph()) - to_dense_matrix(&far_graph);
        let strengths = compute_near_strengths(&graph, &sketch, count - count / 4);
        prop_assert!((near_weights - &strengths - strengths.transpose()).amax() < 1e-5);

        prop_assert!(far_graph.edges().len() <= graph.vertex_count() * (count / 4));
        prop_assert!(far_graph.volume() / 2.0 <= 0.2001 * graph.vertex_count() as f64);
        for (a, b) in far_graph.edges().iter().map(|edge| edge.ends()) {
            prop_assert!(components.of[a] == components.of[b] && sketch.compute_cosine(a, b) > 0.5);
        }
    }

    #[test]
    fn edges_per_vertex_bounds_the_new_edges(graph in arbitrary_graph(), edges_per_vertex in 1..6u32) {
        let parameters = Parameters { edges_per_vertex, ..Parameters::default() };
        let densified = Pipeline::new(graph.clone()).run(&parameters, Progress::NONE)?.densified;
        let new_edge_count = densified.graph.edges().len() - graph.edges().len();
        prop_assert!(new_edge_count <= graph.vertex_count() * edges_per_vertex as usize);
    }
}

#[test]
fn far_pairs_never_join_unrelated_regions_of_a_ring() {
    for vertex_count in [300, 1000, 2500] {
        let list_edges = |vertex: u32| [1, 2, 3].map(|offset| (vertex, (vertex + offset) % vertex_count, 1.0));
        let ring = Graph::new(vertex_count as usize, (0..vertex_count).flat_map(list_edges)).unwrap();
        let outcome = Pipeline::new(ring).run(&Parameters::default(), Progress::NONE).unwrap();
        let far_pairs = &outcome.densified.steps().unwrap().sketched.as_ref().unwrap().far_pairs;
        let spans = far_pairs.edges().iter().map(|edge| (edge.b - edge.a).min(vertex_count + edge.a - edge.b));
        // A near pair spans at most 12 vertices, and a walker spreads over about 22 to either side.
        assert!(spans.max().is_some_and(|span| (13..70).contains(&span)), "{vertex_count}");
    }
}
