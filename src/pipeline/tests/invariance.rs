//! Checks that results are invariant under permutations and changes of unit, and stable under subsampling.

use std::collections::{BTreeMap, BTreeSet};

use super::{create_overlapping_groups, create_three_groups, run_pipeline};
use crate::cluster::scores::adjusted_rand_index;
use crate::data::{BuiltIn, ReadOptions, built_in, read};
use crate::parameters::{Kernel, Recipe};
use crate::random::Random;
use crate::sorting::sorted_by;
use crate::{Edge, Graph, Parameters, Points, Progress};

fn draw_permutation(length: usize, random: &mut Random) -> Vec<usize> {
    let keys: Vec<f64> = (0..length).map(|_| random.next_uniform()).collect();
    sorted_by(0..length, |&index| keys[index])
}

#[test]
fn shifting_or_scaling_the_points_preserves_the_labels() {
    for (recipe, dims) in [(Recipe::Adaptive, 3), (Recipe::Adaptive, 12), (Recipe::Paper, 3)] {
        let points = create_three_groups(dims);
        let expected = run_pipeline(points.clone(), &recipe.parameters()).clustering.of;
        for (factor, shift) in [(1.0, 1e6), (1e-200, 0.0), (3e250, 0.0), (0.37, -5.0)] {
            let transformed = Points::new(points.values().iter().map(|x| x * factor + shift).collect(), dims).unwrap();
            assert_eq!(run_pipeline(transformed, &recipe.parameters()).clustering.of, expected);
        }
    }
}

#[test]
fn permuting_shifting_and_scaling_tied_points_preserves_the_clusters() {
    let mut random = Random::new(4);
    for (dims, step) in [(2, 1e-9), (2, 0.5), (5, 1.0), (12, 2.0), (30, 0.1), (90, 1.0)] {
        let points = create_overlapping_groups(400, dims, step, &mut random);
        let row_order = draw_permutation(400, &mut random);
        let column_order = draw_permutation(dims, &mut random);
        let mut values = Vec::new();
        for &row in &row_order {
            values.extend(column_order.iter().map(|&column| 0.37 * points.row(row)[column] + 1000.0));
        }
        let transformed = Points::new(values, dims).unwrap();
        for clusters in [0, 4, 9] {
            let parameters = Parameters { clusters, ..Parameters::default() };
            let labels = run_pipeline(points.clone(), &parameters).clustering.of;
            let expected: Vec<u32> = row_order.iter().map(|&row| labels[row]).collect();
            let actual = run_pipeline(transformed.clone(), &parameters).clustering.of;
            assert_eq!(adjusted_rand_index(&expected, &actual), 1.0, "{dims} {step}");
        }
    }
}

#[test]
fn permuting_an_unweighted_graph_preserves_h_and_the_clusters() {
    let mut random = Random::new(5);
    let draw_planted_edge = |index: usize| {
        let group_offset = index % 3 + usize::from(index % 7 < 2);
        (index % 300, (random.next_index(100) * 3 + group_offset) % 300)
    };
    let planted: Vec<_> = (0..1500).map(draw_planted_edge).collect();
    let grid = (0..144).flat_map(|a| [(a, a + 12), (a, if a % 12 < 11 { a + 1 } else { a })]);
    let grid = grid.filter(|&(_, b)| b < 144).collect();
    let karate = run_pipeline(built_in(BuiltIn::Karate).unwrap().input, &Parameters::default());
    let karate = karate.original.edges().iter().map(Edge::ends).collect();

    for (vertex_count, pairs, is_symmetric) in [(300, planted, false), (144, grid, true), (34, karate, true)] {
        let run_permuted = |permutation: &[usize]| {
            let edges = pairs.iter().map(|&(a, b)| (permutation[a] as u32, permutation[b] as u32, 1.0));
            run_pipeline(Graph::new(vertex_count, edges).unwrap(), &Parameters { clusters: 3, ..Parameters::default() })
        };
        let permutation = draw_permutation(vertex_count, &mut random);
        let expected = run_permuted(&Vec::from_iter(0..vertex_count));
        let actual = run_permuted(&permutation);
        // Without ids, nothing tells symmetric vertices apart, so they may exchange their edges and their clusters.
        let list_weights = |graph: &Graph| sorted_by(graph.edges().iter().map(|edge| edge.weight), |&weight| weight);
        assert!(list_weights(&actual.densified.graph) == list_weights(&expected.densified.graph), "{vertex_count}");
        assert_eq!(actual.clustering.sizes(), expected.clustering.sizes());
        if !is_symmetric {
            for edge in expected.densified.graph.edges() {
                let (a, b) = edge.ends();
                assert_eq!(actual.densified.graph.weight(permutation[a] as u32, permutation[b] as u32), edge.weight);
            }
            let actual_labels: Vec<u32> = permutation.iter().map(|&vertex| actual.clustering.of[vertex]).collect();
            assert_eq!(adjusted_rand_index(&expected.clustering.of, &actual_labels), 1.0);
        }
    }
}

#[test]
fn permuting_the_lines_of_a_symmetric_graph_preserves_h_and_the_clusters() {
    let mut random = Random::new(6);
    let grid: Vec<_> = (0..144).flat_map(|a| [(a, a + 12), (a, a + usize::from(a % 12 < 11))]).collect();
    let tree: Vec<_> = (1..400).map(|vertex| (vertex, random.next_index(vertex))).collect();
    for (pairs, prefix) in [(&grid, ""), (&tree, ""), (&tree, "v")] {
        let mut run_shuffled = || {
            let format_line = |index: usize| format!("{prefix}{},{prefix}{}\n", pairs[index].0, pairs[index].1);
            let lines = draw_permutation(pairs.len(), &mut random).into_iter().map(format_line);
            let text = format!("source,target\n{}", String::from_iter(lines));
            let dataset = read(text, &ReadOptions::default(), Progress::NONE).unwrap();
            let ids = dataset.ids.unwrap();
            let outcome = run_pipeline(dataset.input, &Parameters { clusters: 5, ..Parameters::default() });
            let name_edge =
                |edge: &Edge| (BTreeSet::from([edge.a, edge.b].map(|row| ids[row as usize].clone())), edge.weight);
            let weights: BTreeMap<_, _> = outcome.densified.graph.edges().iter().map(name_edge).collect();
            let labels: BTreeMap<_, _> = ids.iter().cloned().zip(outcome.clustering.of).collect();
            (weights, Vec::from_iter(labels.into_values()))
        };
        let (expected_weights, expected_labels) = run_shuffled();
        let (actual_weights, actual_labels) = run_shuffled();
        assert!(actual_weights == expected_weights);
        assert_eq!(adjusted_rand_index(&expected_labels, &actual_labels), 1.0);
    }
}

#[test]
fn changing_units_of_heterogeneous_columns_preserves_the_labels() {
    let points = create_three_groups(5);
    let cluster_in_units = |units: [f64; 5]| {
        let values = points.values().iter().zip(units.iter().cycle()).map(|(x, unit)| x * unit);
        run_pipeline(Points::new(values.collect(), 5).unwrap(), &Parameters::default()).clustering
    };
    let expected = cluster_in_units([1e4, 100.0, 10.0, 1.0, 0.1]);
    assert_eq!(expected.count, 3);
    assert_eq!(cluster_in_units([1e4, 0.1, 10.0, 1.0, 0.1]).of, expected.of);
    assert_eq!(cluster_in_units([1.0, 100.0, 10.0, 1e6, 0.1]).of, expected.of);
}

#[test]
fn scaling_all_weights_preserves_h_and_the_clusters() {
    let parameters = Parameters { kernel: Kernel::Gaussian, ..Parameters::default() };
    let graph = run_pipeline(create_three_groups(3), &parameters).original;
    let run_scaled = |factor: f64| {
        let edges = graph.edges().iter().map(|edge| (edge.a, edge.b, edge.weight * factor));
        run_pipeline(Graph::new(240, edges).unwrap(), &Parameters::default())
    };
    let expected = run_scaled(1.0);
    for actual in [7e200, 3e-200].map(run_scaled) {
        assert_eq!(actual.fingerprint(), expected.fingerprint());
        assert!(actual.changes().zip(expected.changes()).all(|(x, y)| (x.weight - y.weight).abs() <= 1e-9 * y.weight));
    }
}

#[test]
fn samples_of_95_percent_agree_with_the_full_data() {
    let digits = built_in(BuiltIn::Digits).unwrap();
    let points = digits.points().unwrap();
    let full_labels = run_pipeline(points.clone(), &Parameters::default()).clustering.of;
    assert!(full_labels.contains(&7));
    let mut random = Random::new(8);
    let score_sample = |_| {
        let rows = &draw_permutation(points.len(), &mut random)[..points.len() * 95 / 100];
        let values = rows.iter().flat_map(|&row| points.row(row)).copied().collect();
        let actual = run_pipeline(Points::new(values, points.dims()).unwrap(), &Parameters::default()).clustering.of;
        let expected: Vec<u32> = rows.iter().map(|&row| full_labels[row]).collect();
        adjusted_rand_index(&expected, &actual)
    };
    assert!((0..4).map(score_sample).sum::<f64>() / 4.0 > 0.85);
}
