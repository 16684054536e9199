//! Checks the paper's return walks against dense forms of their definitions.

use nalgebra::DMatrix;
use proptest::prelude::*;

use super::{arbitrary_graph, to_dense_matrix};
use crate::densify::compute_candidate_count;
use crate::densify::walks::compute_return_walks;
use crate::parameters::Walks;
use crate::test_config::create_proptest_config;
use crate::{Graph, Parameters, Pipeline, Progress};

/// Evaluates Eq. 16 by brute force. Returns the maximum product, and its intermediate vertices k and l.
fn evaluate_equation_16(w: &DMatrix<f64>, i: usize, j: usize) -> (f64, usize, usize) {
    let degree_product = w.row(i).sum() * w.row(j).sum();
    let mut best = (0.0, 0, 0);
    for k in 0..w.nrows() {
        for l in (0..w.nrows()).filter(|&l| l != k) {
            let product = (w[(i, k)] * w[(k, j)] / degree_product) * (w[(j, l)] * w[(l, i)] / degree_product);
            if product > best.0 {
                best = (product, k, l);
            }
        }
    }
    best
}

fn run_floyd_warshall(w: &DMatrix<f64>) -> DMatrix<f64> {
    let mut lengths = w.map(|weight| if weight > 0.0 { weight } else { f64::INFINITY });
    for via in 0..w.nrows() {
        lengths = lengths.map_with_location(|a, b, length| length.min(lengths[(a, via)] + lengths[(via, b)]));
    }
    lengths
}

proptest! {
    #![proptest_config(create_proptest_config(12))]

    #[test]
    fn walks_match_equations_16_to_18(graph in arbitrary_graph()) {
        let w = to_dense_matrix(&graph);
        let distances = run_floyd_warshall(&w);
        let forms = [Walks::Plain, Walks::Shortest, Walks::Paths, Walks::Sides];
        let actual = forms.map(|form| compute_return_walks(&graph, form).unwrap());
        for (i, j) in (0..graph.vertex_count()).flat_map(|j| (0..j).map(move |i| (i, j))) {
            let (unfiltered, k, l) = evaluate_equation_16(&w, i, j);
            let [ik, kj, il, lj] = [(i, k), (k, j), (i, l), (l, j)].map(|pair| w[pair]);
            let filter = (-distances[(i, j)] / (ik + kj + il + lj)).exp();
            let path_ratio = (ik + kj) / (il + lj);
            let endpoint_ratio = (ik + il) / (kj + lj);
            let mut expected = [
                unfiltered,
                unfiltered * filter,
                unfiltered * filter / path_ratio.max(1.0 / path_ratio),
                unfiltered * filter * filter / (1.0 - endpoint_ratio.min(1.0 / endpoint_ratio)).max(1e-6),
            ];
            if unfiltered == 0.0 {
                expected.fill(0.0);
            }
            for (walks, expected) in actual.iter().zip(expected) {
                prop_assert!((walks.weight(i as u32, j as u32) - expected).abs() <= 1e-9 * expected);
            }
        }
    }
}

#[test]
fn large_hub_is_rejected_only_by_the_papers_walks() {
    let star = Graph::new(50_001, (1..50_001).map(|leaf| (0, leaf, 1.0))).unwrap();
    let error = compute_return_walks(&star, Walks::Plain).unwrap_err();
    assert!(error.to_string().contains("50000 edges"));
    let outcome = Pipeline::new(star).run(&Parameters::default(), Progress::NONE).unwrap();
    assert!(outcome.densified.graph.edges().len() <= 50_001 * (1 + compute_candidate_count(50_001, 0)));
}
