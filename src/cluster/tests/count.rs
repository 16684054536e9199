//! The requested count is the count that comes back.

use super::*;
use crate::graph::Duplicates;

/// Generates blobs of any size, spread and distance, including far groups, exact copies and near-copies.
fn generate_awkward_points() -> impl Strategy<Value = Points> {
    let spread = prop_oneof![Just(0.0), Just(1e-12), Just(0.05), Just(1.0)];
    let centre =
        (prop_oneof![Just(3.0), Just(1e3)], -1.0..1.0, -1.0..1.0).prop_map(|(scale, x, y)| [scale * x, scale * y]);
    let size = prop_oneof![1..6usize, 1..40usize];
    (prop_oneof![Just(2), Just(5), Just(70)], any::<u64>(), vec((size, centre, spread), 2..30))
        .prop_map(|(dims, seed, specs)| generate_blobs(dims, seed, &specs).0)
}

proptest! {
    #![proptest_config(create_proptest_config(60))]

    #[test]
    fn points_give_every_count_up_to_the_number_of_distinct_rows(points in generate_awkward_points(), fraction in 0.0..1.0) {
        let distinct_count = Duplicates::find_in(&points).point_count();
        prop_assume!(distinct_count > 1);
        let row_count = points.len();
        let mut pipeline = Pipeline::new(points);
        for count in [1, 2, 3, 4, 7, 1 + (fraction * distinct_count as f64) as usize, distinct_count, distinct_count + 1] {
            // A count above the row count is an error.
            let count = count.min(row_count);
            let outcome = pipeline.run(&Parameters { clusters: count as u32, ..Parameters::default() }, Progress::NONE)?;
            prop_assert_eq!(outcome.clustering.count, count.min(distinct_count));
            prop_assert!(!outcome.clustering.sizes().contains(&0));
            prop_assert_eq!(outcome.notes.iter().any(|note| note.contains("different points")), count > distinct_count);
        }
    }

    #[test]
    fn graphs_give_every_count_and_span_components_only_with_a_note(
        edges in vec((0..60u32, 0..60u32, 0.1..10.0), 5..120),
        count in 0..=60u32,
    ) {
        let graph = Graph::new(60, edges.into_iter().filter(|(a, b, _)| a != b))?;
        let components = graph.components();
        let outcome = Pipeline::new(graph).run(&Parameters { clusters: count, ..Parameters::default() }, Progress::NONE)?;
        prop_assert!(count == 0 || outcome.clustering.count == count as usize);
        let is_spanning = !is_refinement(&outcome.clustering.of, &components.of);
        prop_assert_eq!(outcome.notes.iter().any(|note| note.contains("a cluster spans several")), is_spanning);
        if count == 0 || count as usize >= components.sizes.len() && !components.sizes.contains(&1) {
            prop_assert!(!is_spanning);
        }
    }
}

#[test]
fn a_far_group_counts_towards_the_requested_clusters() {
    for seed in 0..5 {
        let (points, _) =
            generate_blobs(2, seed, &[(75, [0.0; 2], 1.0), (75, [10.0, 0.0], 1.0), (5, [90.0, 90.0], 1.0)]);
        assert_eq!(run_clustering(points.clone(), 3).sizes(), [75, 75, 5]);
        assert_eq!(run_clustering(points, 4).sizes()[3], 5);
    }
}

#[test]
fn rows_that_differ_outside_the_principal_components_stay_different() {
    let mut random = Random::new(1);
    let kinds: Vec<usize> = (0..1500).map(|_| random.next_index(200)).collect();
    let one_hot = kinds.iter().flat_map(|&kind| (0..200).map(move |column| -f64::from(column == kind))).collect();
    assert_eq!(run_clustering(Points::new(one_hot, 200).unwrap(), 100).count, 100);

    let mut values = vec![0.0; 10_000 * 100];
    values[777] = 1.0;
    assert_eq!(run_clustering(Points::new(values, 100).unwrap(), 2).sizes(), [9999, 1]);
}

#[test]
fn an_outlier_in_an_otherwise_constant_column_is_flagged_at_any_width() {
    for dims in [40, 100] {
        let mut values = generate_blobs(dims, 2, &[(7000, [0.0; 2], 1.0)]).0.values().to_vec();
        values.iter_mut().step_by(dims).for_each(|value| *value = 0.0);
        for row in [123, 124] {
            let mut values = values.clone();
            values[row * dims] = 100.0;
            let clustering = run_clustering(Points::new(values, dims).unwrap(), 0);
            assert_eq!(Vec::from_iter((0..7000).filter(|&row| clustering.is_outlier[row])), [row]);
        }
    }
}
