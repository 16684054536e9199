use std::f64::consts::TAU;

use super::*;
use crate::distance::spectrum::NormalisedLaplacian;
use crate::distance::*;
use crate::linalg::vectors::{dot, squared_distance};
use crate::parameters::{Kernel, Method};
use crate::test_config::create_proptest_config;
use crate::{Parameters, Pipeline, Points, Progress};

#[test]
fn cycle_eigenvalues_have_multiplicity_two() {
    for n in [12, 2000] {
        let cycle = Graph::new(n as usize, (0..n).map(|vertex| (vertex, (vertex + 1) % n, 3.0))).unwrap();
        let spectrum = &spectra(&cycle, 10).unwrap()[0];
        for (index, &value) in spectrum.values.iter().enumerate() {
            let frequency = (index / 2 + 1) as f64;
            assert_close(value, 1.0 - (TAU * frequency / f64::from(n)).cos(), 1e-9);
        }
        assert_eq!(spectrum.values.len(), 10);
        assert!(spectrum.residual < 1e-9);
    }
}

#[test]
fn both_filters_match_the_dense_eigenvectors() {
    for graph in [build_random_graph(1, 200, 900, 2.0), build_random_graph(2, 200, 30, 1.0)] {
        let laplacian = NormalisedLaplacian::new(&graph);
        let dense_vectors = laplacian.find_eigenvectors_dense(9).unwrap();
        for factor in [Some(laplacian.try_factorise_shifted().unwrap()), None] {
            let sparse_vectors = laplacian.find_eigenvectors_sparse(9, factor.as_ref()).unwrap();
            for (actual, expected) in sparse_vectors.iter().zip(&dense_vectors) {
                assert_close(dot(actual, expected).abs(), 1.0, 1e-8);
            }
        }
    }
}

#[test]
fn spectra_are_accurate_across_weak_bridges() {
    let cluster = build_random_graph(3, 100, 400, 0.0);
    let components = spectra(&build_chain(&cluster, &[1e-15, 0.0]), 3).unwrap();
    assert_eq!(components[0].members.len(), 200);
    assert_eq!(components[1].members.len(), 100);
    assert_close(components[0].values[0], 2e-15 / cluster.volume(), 1e-5);
    assert_close(components[0].values[1], components[1].values[0], 1e-9);
}

#[test]
fn star_eigenvalues_equal_one() {
    for &value in &spectra(&build_star(499), 12).unwrap()[0].values {
        assert_close(value, 1.0, 1e-9);
    }
}

proptest! {
    #![proptest_config(create_proptest_config(10))]

    #[test]
    fn spectra_converge_with_weights_over_thirty_decades(
        graph in prop_oneof![
            1 => generate_connected_graph(400..=400, 0..=0, 30.0),
            4 => generate_connected_graph(400..=400, 0..=900, 30.0),
        ],
    ) {
        let residual = spectra(&graph, 10).unwrap()[0].residual;
        prop_assert!(residual < 1e-7, "residual {residual:e}");
    }
}

#[test]
fn full_embedding_reproduces_commute_times() {
    let graph = build_chain(&build_random_graph(5, 15, 20, 2.0), &[0.0]);
    let points = commute_embedding(&graph, 14).unwrap();
    let network = Network::new(&graph);
    for (a, b) in [(0, 14), (3, 4), (16, 29)] {
        let expected = network.pair(Distance::Commute, a, b).unwrap().value;
        assert_close(squared_distance(points.row(a), points.row(b)), expected, 1e-10);
    }
}

/// Yields the weight of every cut of a small graph, with the smaller of its two volumes.
fn iter_all_cuts(graph: &Graph) -> impl Iterator<Item = (f64, f64)> {
    (1..1u32 << (graph.vertex_count() - 1)).map(|mask| {
        let mut cut_weight = 0.0;
        let mut volumes = [0.0; 2];
        for edge in graph.edges() {
            let [label_a, label_b] = [edge.a, edge.b].map(|vertex| (mask >> vertex & 1) as usize);
            volumes[label_a] += edge.weight;
            volumes[label_b] += edge.weight;
            cut_weight += edge.weight * f64::from(label_a != label_b);
        }
        (cut_weight, f64::min(volumes[0], volumes[1]))
    })
}

/// Generates a graph on 10 vertices and a denser one, with weights that span 0, 2, 4 or 6 decades.
fn generate_graph_pair() -> impl Strategy<Value = (Graph, Graph)> {
    prop::sample::select(&[0.0, 2.0, 4.0, 6.0]).prop_flat_map(|decades| {
        (generate_connected_graph(10..=10, 14..=14, decades), generate_connected_graph(10..=10, 25..=25, decades))
    })
}

proptest! {
    #![proptest_config(create_proptest_config(40))]

    #[test]
    fn bounds_hold_against_exhaustive_cut_enumeration((before, after) in generate_graph_pair()) {
        let diagnostics = Diagnostics::new(&before, 3).unwrap();
        let lambda2 = diagnostics.gaps[0].lambda2;
        let phi = iter_all_cuts(&before).map(|(weight, volume)| weight / volume).fold(f64::INFINITY, f64::min);
        prop_assert!(diagnostics.cheeger.lower <= phi);
        prop_assert!(phi <= diagnostics.cheeger.upper * (1.0 + 1e-12));
        prop_assert!(diagnostics.cheeger.upper <= (2.0 * lambda2).sqrt());
        prop_assert!(diagnostics.path_bound.unwrap() <= lambda2);

        let cuts = iter_all_cuts(&after).zip(iter_all_cuts(&before));
        let max_ratio = cuts.map(|((cut_after, _), (cut_before, _))| cut_after / cut_before).fold(0.0, f64::max);
        let c = max_ratio * before.volume() / after.volume();
        let bounds = cut_ratio(&before, &after).unwrap();
        prop_assert!(bounds.lower <= c * (1.0 + 1e-12));
        prop_assert!(c <= bounds.upper * (1.0 + 1e-12));
        prop_assert!(bounds.lower > c / 2.0);

        let deviation = Collapse::new(&Network::new(&before)).unwrap().largest_deviation;
        match diagnostics.collapse_bound {
            Some(bound) => prop_assert!(deviation <= bound),
            None => {
                // A graph is bipartite if some cut has all of its edges.
                let is_full_cut = |(weight, _): (f64, f64)| 2.0 * weight >= before.volume() * (1.0 - 1e-12);
                prop_assert!(iter_all_cuts(&before).any(is_full_cut));
            }
        }
    }
}

#[test]
fn bounds_match_closed_forms() {
    // A path of 6 vertices has volume 10, maximum degree 2, diameter 5, and 9 paths through its middle edge.
    let path = Graph::new(7, (0..5).map(|vertex| (vertex, vertex + 1, 1.0))).unwrap();
    let diagnostics = Diagnostics::new(&path, 10).unwrap();
    assert_close(diagnostics.path_bound.unwrap(), 10.0 / (4.0 * 5.0 * 9.0), 1e-12);
    assert_eq!(diagnostics.collapse_bound, None);
    assert_eq!(diagnostics.cheeger.upper, 0.2);
    assert_eq!(diagnostics.eigenvalues.len(), 6);

    let grid = build_grid(12);
    let bridged = build_chain(&grid, &[1e-18]);
    let cheeger = Diagnostics::new(&bridged, 4).unwrap().cheeger;
    assert_close(cheeger.upper, 1e-18 / grid.volume(), 1e-12);
    assert_eq!(cheeger.side.len(), 144);

    let bounds = cut_ratio(&bridged, &build_chain(&grid, &[3e-18])).unwrap();
    assert_close(bounds.lower, 3.0, 1e-9);
    assert_close(bounds.upper, 3.0, 1e-3);
    assert_close(cut_ratio(&bridged, &bridged).unwrap().upper, 1.0, 1e-3);
    assert_eq!(cut_ratio(&build_chain(&grid, &[0.0]), &bridged).unwrap().lower, f64::INFINITY);
}

/// Measures the collapse on the unweighted `k`-nearest-neighbour graph of two Gaussians whose means are 3 apart.
fn measure_gaussian_collapse(dims: usize, point_count: usize, k: u32) -> Collapse {
    let mut random = Random::new(1);
    let sample_coordinate = |index: usize| random.next_normal() + 3.0 * f64::from(index.is_multiple_of(2 * dims));
    let points = Points::new((0..point_count * dims).map(sample_coordinate).collect(), dims).unwrap();
    let parameters = Parameters { k, kernel: Kernel::Unweighted, method: Method::None, ..Parameters::default() };
    let outcome = Pipeline::new(points).run(&parameters, Progress::NONE).unwrap();
    Collapse::new(&Network::new(&outcome.original)).unwrap()
}

#[test]
fn resistance_collapses_in_ten_dimensions() {
    let collapse = measure_gaussian_collapse(10, 600, 40);
    assert!(!collapse.is_sampled);
    assert!(collapse.correlation.unwrap() > 0.99);
    assert!(collapse.local_share > 0.9 && collapse.explained_variance > 0.98);
    assert!(collapse.distinct_nearest < 15);
    assert!(collapse.distinct_nearest_amplified > 150);
    assert!(collapse.examples.len().abs_diff(900) < 50);
}

#[test]
fn resistance_does_not_collapse_in_two_dimensions() {
    let collapse = measure_gaussian_collapse(2, 4100, 8);
    assert!(collapse.is_sampled);
    assert!(collapse.correlation.unwrap() < 0.6);
    assert!(collapse.distinct_nearest * 10 > collapse.sources * 9);
    assert!(collapse.examples.len().abs_diff(900) < 50);
}
