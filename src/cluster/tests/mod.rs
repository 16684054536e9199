mod count;
mod graphs;
mod scales;
mod tables;

use proptest::collection::vec;
use proptest::prelude::*;

use super::labels::{compose_labels, find_label_bound};
use super::scores::adjusted_rand_index;
use super::*;
use crate::data::{Generated, Source};
use crate::graph::arcs::CompactAdjacency;
use crate::parameters::Recipe;
use crate::random::Random;
use crate::test_config::create_proptest_config;
use crate::{Input, Pipeline, Points};

/// Samples isotropic Gaussians, each given as (size, centre on the first two axes, standard deviation), with labels.
fn generate_blobs(dims: usize, seed: u64, specs: &[(usize, [f64; 2], f64)]) -> (Points, Vec<u32>) {
    let mut random = Random::new(seed);
    let mut values = Vec::new();
    let mut labels = Vec::new();
    for (&(size, centre, deviation), label) in specs.iter().zip(0..) {
        for index in 0..size * dims {
            values.push(centre.get(index % dims).unwrap_or(&0.0) + deviation * random.next_normal());
        }
        labels.extend(vec![label; size]);
    }
    (Points::new(values, dims).unwrap(), labels)
}

/// Runs the default pipeline. `clusters` is the requested count, or 0 for the automatic one.
fn run_clustering(input: impl Into<Input>, clusters: u32) -> Clustering {
    Pipeline::new(input).run(&Parameters { clusters, ..Parameters::default() }, Progress::NONE).unwrap().clustering
}

/// Generates the edges and labels of a chain of communities with the given `sizes`, joined by single edges.
/// A community is a random graph with a mean degree of about 16, or a clique if it is smaller than that.
fn generate_communities(sizes: &[usize], seed: u64) -> (Vec<(u32, u32, f64)>, Vec<u32>) {
    let mut random = Random::new(seed);
    let mut edges = Vec::new();
    let mut labels = Vec::new();
    for (&size, label) in sizes.iter().zip(0..) {
        let start = labels.len() as u32;
        let pairs = (start..start + size as u32).flat_map(|a| (start..a).map(move |b| (a, b, 1.0)));
        edges.extend(pairs.filter(|_| random.next_index(size) < 16));
        if start > 0 {
            edges.push((start - 1, start, 1.0));
        }
        labels.extend(vec![label; size]);
    }
    (edges, labels)
}

#[test]
fn large_sparse_communities_are_clear_and_a_random_graph_is_not() {
    let mut random = Random::new(1);
    let labels: Vec<u32> = (0..10_000).map(|vertex| vertex / 500).collect();
    for (internal_percentage, is_clear) in [(55, true), (0, false)] {
        let generate_edge = |index: usize| {
            let source = index % 10_000;
            let is_internal = random.next_index(100) < internal_percentage;
            let target =
                if is_internal { source / 500 * 500 + random.next_index(500) } else { random.next_index(10_000) };
            (source as u32, target as u32, 1.0)
        };
        let graph = Graph::new(10_000, (0..60_000).map(generate_edge)).unwrap();
        let clustering = run_clustering(graph, 0);
        assert_eq!(clustering.is_clear, is_clear);
        assert_eq!(adjusted_rand_index(&labels, &clustering.of) > 0.6, is_clear);
    }
}

#[test]
fn well_separated_communities_are_recovered_for_any_count_and_size() {
    for sizes in [vec![50; 100], vec![5; 20], vec![10; 12], vec![80; 3], vec![40, 2000, 40]] {
        let (edges, labels) = generate_communities(&sizes, 1);
        let clustering = run_clustering(Graph::new(labels.len(), edges).unwrap(), 0);
        assert!(adjusted_rand_index(&clustering.of, &labels) == 1.0, "{:?} is not {sizes:?}", clustering.sizes());
    }
}

#[test]
fn a_random_graph_and_uniform_discrete_data_have_no_clear_clusters() {
    let (edges, _) = generate_communities(&[600], 3);
    assert!(!run_clustering(Graph::new(600, edges).unwrap(), 0).is_clear);
    let mut random = Random::new(4);
    for (row_count, dims, level_count) in [(30_000, 5, 5), (1000, 5, 5), (1000, 12, 2), (3000, 2, 7)] {
        let values = (0..row_count * dims).map(|_| random.next_index(level_count) as f64).collect();
        assert!(!run_clustering(Points::new(values, dims).unwrap(), 0).is_clear, "{row_count} × {dims}");
    }
}

#[test]
fn nested_groups_give_alternative_counts() {
    let compute_centre = |i: u32| [f64::from(i / 4) * 60.0 + f64::from(i % 2) * 5.5, f64::from(i / 2 % 2) * 5.5];
    let (points, _) = generate_blobs(2, 5, &(0..12).map(|i| (80, compute_centre(i), 1.0)).collect::<Vec<_>>());
    let clustering = run_clustering(points, 0);
    let levels = [&clustering.alternatives[..], &[clustering.count]].concat();
    assert!(levels.contains(&3) && levels.contains(&12) && clustering.alternatives.is_sorted(), "{levels:?}");
}

#[test]
fn firmness_is_lower_at_a_boundary() {
    let (points, _) = generate_blobs(2, 6, &[(400, [-2.0, 0.0], 1.0), (400, [2.0, 0.0], 1.0)]);
    let parameters = Parameters { clusters: 2, ..Parameters::default() };
    let outcome = Pipeline::new(points.clone()).run(&parameters, Progress::NONE).unwrap();
    let Clustering { of: labels, firmness, .. } = &outcome.clustering;
    for (vertex, degree) in outcome.densified.graph.degrees().into_iter().enumerate() {
        let (neighbours, weights) = outcome.densified.graph.neighbours(vertex);
        let internal_arcs =
            neighbours.iter().zip(weights).filter(|&(&other, _)| labels[other as usize] == labels[vertex]);
        assert!((internal_arcs.map(|(_, weight)| weight).sum::<f64>() / degree - firmness[vertex]).abs() < 1e-12);
    }
    let compute_mean_firmness = |boundary_distances: std::ops::Range<f64>| {
        let selected = points.rows().zip(firmness).filter(|(point, _)| boundary_distances.contains(&point[0].abs()));
        let values: Vec<f64> = selected.map(|(_, &firmness)| firmness).collect();
        values.iter().sum::<f64>() / values.len() as f64
    };
    let means = [0.0..0.3, 0.6..1.0, 2.0..9.0].map(compute_mean_firmness);
    assert!(means.is_sorted_by(|x, y| x < y) && means[2] > 0.99, "{means:?}");
}

#[test]
fn well_separated_groups_do_not_use_the_mixture() {
    let (points, _) = generate_blobs(4, 7, &[(60, [0.0; 2], 1.0), (60, [20.0, 0.0], 1.0), (60, [0.0, 20.0], 1.0)]);
    assert!(!run_clustering(points, 0).is_mixture);
}

#[test]
fn small_groups_beside_a_large_one_and_groups_in_one_column_are_counted() {
    let (points, _) = generate_blobs(2, 8, &[(5000, [0.0; 2], 1.0), (50, [15.0, 0.0], 1.0), (50, [0.0, 15.0], 1.0)]);
    assert_eq!(run_clustering(points, 0).sizes(), [5000, 50, 50]);
    let (points, _) = generate_blobs(1, 9, &[0.0, 12.0, 24.0].map(|centre| (10_000, [centre, 0.0], 1.0)));
    assert_eq!(run_clustering(points, 0).sizes(), [10_000; 3]);
}

fn compute_normalised_cut(graph: &Graph, labels: &[u32]) -> f64 {
    let external_weights = refine::compute_external_weights(graph, labels);
    let degrees = graph.degrees();
    // The cut weight and the volume of each cluster.
    let mut totals = vec![(0.0, 0.0); find_label_bound(labels)];
    for (vertex, &label) in labels.iter().enumerate() {
        totals[label as usize].0 += external_weights[vertex];
        totals[label as usize].1 += degrees[vertex];
    }
    totals.iter().map(|(cut, volume)| cut / volume).sum()
}

/// Generates a chain of three communities of 30 vertices. Each is a path, with about half of its other pairs as edges.
fn generate_community_graph() -> impl Strategy<Value = Graph> {
    let pairs: Vec<(u32, u32)> = (0..90).flat_map(|a| (a / 30 * 30..a).map(move |b| (a, b))).collect();
    vec(any::<bool>(), pairs.len()).prop_map(move |is_edge| {
        let edges = pairs.iter().zip(is_edge).filter(|&(&(a, b), is_edge)| is_edge || a == b + 1);
        let bridges = [(29, 30, 1.0), (59, 60, 1.0)];
        Graph::new(90, edges.map(|(&(a, b), _)| (a, b, 1.0)).chain(bridges)).unwrap()
    })
}

proptest! {
    #![proptest_config(create_proptest_config(50))]

    #[test]
    fn refinement_lowers_the_normalised_cut_and_empties_no_cluster(graph in generate_community_graph()) {
        let mut labels: Vec<u32> = (0..90).map(|vertex| vertex % 6).collect();
        let initial_cut = compute_normalised_cut(&graph, &labels);
        refine::refine_labels(&graph, &CompactAdjacency::new(&graph), &mut labels);
        prop_assert!(compute_normalised_cut(&graph, &labels) < initial_cut - 1.0);
        prop_assert!((0..6).all(|label| labels.contains(&label)));
    }
}

#[test]
fn nearly_touching_moons_are_separated_by_a_denser_graph() {
    let mut rand_index_sum = 0.0;
    for seed in 0..10 {
        let source = Source::Generated(Generated { n: 1000, d: -5.5, seed, ..Generated::default() });
        let dataset = source.load(Progress::NONE).unwrap();
        let parameters = Parameters { clusters: 2, ..Parameters::default() };
        let outcome = Pipeline::new(dataset.input).run(&parameters, Progress::NONE).unwrap();
        assert!(outcome.densified.graph.edges().len() as f64 >= 1.5 * outcome.original.edges().len() as f64);
        rand_index_sum += adjusted_rand_index(&dataset.labels.unwrap().to_group_indices(), &outcome.clustering.of);
    }
    assert!(rand_index_sum / 10.0 >= 0.97, "{rand_index_sum}");
}

#[test]
fn unequal_sizes_and_densities_are_counted_and_numbered_by_size() {
    let (points, labels) =
        generate_blobs(2, 1, &[(40, [0.0, 12.0], 0.3), (900, [0.0, 0.0], 1.0), (150, [16.0, 0.0], 2.0)]);
    let clustering = run_clustering(points, 0);
    assert_eq!(clustering.sizes(), [900, 150, 40]);
    assert_eq!(adjusted_rand_index(&labels, &clustering.of), 1.0);
    assert!(clustering.is_clear && !clustering.alternatives.contains(&3));
}

#[test]
fn a_small_cluster_survives_the_coarsening_of_a_large_graph() {
    let (points, labels) =
        generate_blobs(2, 11, &[(20_000, [0.0; 2], 1.0), (9000, [9.0, 0.0], 1.0), (40, [0.0, 7.0], 0.4)]);
    let clustering = run_clustering(points, 3);
    assert!(adjusted_rand_index(&labels, &clustering.of) > 0.999 && clustering.sizes()[2].abs_diff(40) < 5);
}

#[test]
fn large_moons_are_still_counted_as_two() {
    let dataset = crate::data::generate(&Generated { n: 300_000, d: -4.0, ..Generated::default() }).unwrap();
    assert_eq!(run_clustering(dataset.input, 0).sizes(), [150_000; 2]);
}

#[test]
fn dozens_of_clusters_are_counted() {
    let grid: Vec<_> = (0..36).map(|i| (50, [f64::from(i % 6) * 6.5, f64::from(i / 6) * 6.5], 1.0)).collect();
    let (points, labels) = generate_blobs(2, 2, &grid);
    let clustering = run_clustering(points, 0);
    assert_eq!(clustering.count, 36);
    assert!(adjusted_rand_index(&labels, &clustering.of) > 0.97);
}

#[test]
fn overlapping_gaussians_get_a_nearly_optimal_boundary() {
    let (points, labels) = generate_blobs(30, 3, &[(500, [0.0, 0.0], 1.0), (500, [3.5, 0.0], 1.0)]);
    let optimal_labels: Vec<u32> = points.rows().map(|row| u32::from(row[0] > 1.75)).collect();
    let clustering = run_clustering(points, 2);
    assert!(clustering.is_mixture);
    assert!(adjusted_rand_index(&labels, &clustering.of) > adjusted_rand_index(&labels, &optimal_labels) - 0.04);
}

#[test]
fn noise_seldom_has_clear_clusters() {
    let mut false_positive_count = 0;
    for (seed, dims) in (0..).zip([1, 2, 2, 2, 3, 5, 10, 30]) {
        let mut random = Random::new(seed);
        let uniform = Points::new((0..600 * dims).map(|_| random.next_uniform()).collect(), dims).unwrap();
        for clustering in
            [uniform, generate_blobs(dims, seed, &[(600, [0.0; 2], 1.0)]).0].map(|points| run_clustering(points, 0))
        {
            assert_eq!(clustering.is_clear, clustering.count > 1);
            false_positive_count += usize::from(clustering.is_clear);
        }
    }
    assert!(false_positive_count <= 1, "{false_positive_count}");
}

#[test]
fn two_groups_on_a_line_are_clear() {
    let (points, labels) = generate_blobs(1, 4, &[(200, [0.0; 2], 1.0), (200, [12.0, 0.0], 1.0)]);
    assert_eq!(adjusted_rand_index(&labels, &run_clustering(points, 0).of), 1.0);
}

#[test]
fn outliers_are_flagged_and_do_not_form_a_cluster() {
    for distance in [30.0, 1e9] {
        let (points, labels) =
            generate_blobs(3, 5, &[(100, [0.0; 2], 1.0), (100, [7.0, 0.0], 1.0), (2, [distance, distance], 0.1)]);
        for clustering in [0, 2].map(|count| run_clustering(points.clone(), count)) {
            assert_eq!((clustering.count, adjusted_rand_index(&labels[..200], &clustering.of[..200])), (2, 1.0));
            assert_eq!((0..202).filter(|&row| clustering.is_outlier[row]).collect::<Vec<_>>(), [200, 201]);
        }
    }
}

#[test]
fn a_small_isolated_group_is_a_cluster_only_if_more_are_requested() {
    let (points, _) = generate_blobs(2, 6, &[(300, [0.0; 2], 1.0), (200, [12.0, 0.0], 1.0), (3, [-4.0, 25.0], 0.1)]);
    assert_eq!(run_clustering(points.clone(), 2).sizes(), [303, 200]);
    assert_eq!(run_clustering(points, 3).sizes(), [300, 200, 3]);
}

#[test]
fn excess_components_merge_with_the_nearest_cluster() {
    let (points, _) = generate_blobs(2, 7, &[(300, [0.0; 2], 1.0), (200, [80.0, 0.0], 1.0), (50, [80.0, 30.0], 1.0)]);
    assert_eq!(run_clustering(points.already_scaled(), 2).sizes(), [300, 250]);
}

#[test]
fn duplicates_get_the_same_label() {
    let (points, labels) =
        generate_blobs(2, 8, &[(400, [0.0; 2], 1.0), (400, [7.0, 0.0], 1.0), (400, [3.0, 7.0], 1.0)]);
    let points = Points::new(points.values().iter().map(|x| x.round()).collect(), 2).unwrap();
    let clustering = run_clustering(points.clone(), 3);
    assert!(adjusted_rand_index(&labels, &clustering.of) > 0.98);
    for (index, row) in points.rows().enumerate() {
        assert_eq!(clustering.of[index], clustering.of[points.rows().position(|other| other == row).unwrap()]);
    }
}

#[test]
fn few_rows_or_few_distinct_points_can_have_clear_clusters() {
    let (points, labels) = generate_blobs(2, 12, &[(4, [0.0; 2], 1.0), (4, [15.0, 0.0], 1.0), (4, [5.0, 14.0], 1.0)]);
    assert_eq!(run_clustering(points, 0).of, labels);
    for count in [2, 3] {
        let values = (0..50 * count).flat_map(|i| [f64::from(i % count), f64::from(i % count % 2)]).collect();
        assert_eq!(run_clustering(Points::new(values, 2).unwrap(), 0).sizes(), vec![50; count as usize]);
    }
}

#[test]
fn many_duplicates_of_an_isolated_point_are_a_cluster_and_not_outliers() {
    let (points, _) = generate_blobs(2, 13, &[(300, [0.0; 2], 1.0), (200, [9.0, 0.0], 1.0), (100, [30.0, 30.0], 0.0)]);
    for clustering in [0, 3].map(|count| run_clustering(points.clone(), count)) {
        assert_eq!(clustering.sizes(), [300, 200, 100]);
        assert!(!clustering.is_outlier.contains(&true));
    }
}

#[test]
fn every_requested_count_is_returned_even_with_isolated_vertices() {
    let (points, _) = generate_blobs(4, 9, &[(30, [0.0; 2], 1.0), (10, [9.0, 0.0], 2.0)]);
    let mut pipeline = Pipeline::new(points);
    for recipe in [Recipe::Adaptive, Recipe::Paper] {
        for clusters in 1..=40 {
            let outcome = pipeline.run(&Parameters { clusters, ..recipe.parameters() }, Progress::NONE).unwrap();
            let sizes = outcome.clustering.sizes();
            assert_eq!((sizes.len(), sizes.iter().sum()), (clusters as usize, 40));
            assert!(sizes.is_sorted_by(|a, b| a >= b) && !sizes.contains(&0));
        }
    }
}

#[test]
fn cliques_in_a_ring_are_counted_without_points() {
    let clique_edges = (0..60).flat_map(|a| (a / 12 * 12..a).map(move |b| (a, b, 1.0)));
    let ring_edges = (0..5).map(|clique| (12 * clique, (12 * clique + 13) % 60, 1.0));
    let clustering = run_clustering(Graph::new(60, clique_edges.chain(ring_edges)).unwrap(), 0);
    assert_eq!(clustering.of, (0..60).map(|vertex| vertex / 12).collect::<Vec<_>>());
}
