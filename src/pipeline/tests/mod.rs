//! Tests of whole runs.

mod cache;
mod changes;
mod invariance;

use std::cell::Cell;

use changes::{apply_changes, arbitrary_change};
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::select;

use crate::parameters::{Method, Recipe, Scale};
use crate::random::Random;
use crate::test_config::create_proptest_config;
use crate::{Distance, Error, Graph, Input, Network, Outcome, Parameters, Pipeline, Points, Progress};

fn run_pipeline(input: impl Into<Input>, parameters: &Parameters) -> Outcome {
    Pipeline::new(input).run(parameters, Progress::NONE).unwrap()
}

/// Creates 240 rows from three well-separated Gaussians.
fn create_three_groups(dims: usize) -> Points {
    let mut random = Random::new(1);
    let draw_value = |index: usize| random.next_normal() + if index / dims % 3 == index % dims { 4.5 } else { 0.0 };
    Points::new((0..240 * dims).map(draw_value).collect(), dims).unwrap()
}

/// Creates four overlapping groups, whose boundaries are sensitive to any perturbation. The values are rounded to
/// multiples of `step`, which causes ties.
fn create_overlapping_groups(row_count: usize, dims: usize, step: f64, random: &mut Random) -> Points {
    let centres: Vec<f64> = (0..4 * dims).map(|_| 2.5 * random.next_normal() / (dims as f64).sqrt()).collect();
    let draw_value = |index: usize| ((centres[index % (4 * dims)] + random.next_normal()) / step).round() * step;
    Points::new((0..row_count * dims).map(draw_value).collect(), dims).unwrap()
}

#[test]
fn duplicates_are_each_others_nearest() {
    let points = create_overlapping_groups(300, 2, 1.0, &mut Random::new(6));
    let outcome = run_pipeline(points.clone(), &Parameters::default());
    for graph in [&outcome.original, &outcome.densified.graph] {
        let table = Network::new(graph).all_pairs(Distance::Commute).unwrap();
        for (row, distances) in points.rows().zip(table.chunks(300)) {
            let mut max_duplicate_distance: f64 = 0.0;
            let mut min_other_distance = f64::INFINITY;
            for (other_row, &distance) in points.rows().zip(distances) {
                if other_row == row {
                    max_duplicate_distance = max_duplicate_distance.max(distance);
                } else {
                    min_other_distance = min_other_distance.min(distance);
                }
            }
            assert!(max_duplicate_distance < min_other_distance);
        }
    }
}

#[test]
fn steps_sum_to_h_on_the_representative_rows() {
    let outcome = run_pipeline(create_overlapping_groups(300, 2, 0.5, &mut Random::new(6)), &Parameters::default());
    let steps = outcome.densified.steps().unwrap();
    assert_eq!(Vec::from_iter(steps.oracle.seeds().copied()), outcome.densified.seed_edges());
    let mut duplicate_count = 0;
    for edge in outcome.densified.graph.edges() {
        let oracle_index = steps.oracle.graph.find(edge.a, edge.b);
        if outcome.representative_row(edge.b) == edge.a {
            assert_eq!((oracle_index, steps.walks.find(edge.a, edge.b)), (None, None));
            duplicate_count += 1;
        } else {
            let (a, b) = edge.ends();
            let unbalanced =
                oracle_index.map_or(0.0, |index| steps.inferred[index]) + steps.kept.weight(edge.a, edge.b);
            let filtered = unbalanced * steps.compute_filter_factor(edge.a, edge.b);
            assert!((filtered * steps.scales[a] * steps.scales[b] / edge.weight - 1.0).abs() < 1e-12);
        }
    }
    assert!(duplicate_count > 0);
}

#[test]
fn collinear_groups_are_found_in_any_dimension() {
    let mut random = Random::new(7);
    for dims in [4, 5, 16, 48, 49, 51, 300] {
        let values = (0..420 * dims).map(|index| random.next_normal() + 4.0 * (index / dims % 6) as f64);
        let outcome = run_pipeline(Points::new(values.collect(), dims).unwrap(), &Parameters::default());
        assert_eq!(outcome.clustering.of, (0..420).map(|row| row % 6).collect::<Vec<_>>(), "{dims}");
    }
}

#[test]
fn new_rows_find_their_neighbours_in_the_fitted_space() {
    let points = create_three_groups(60);
    let outcome = run_pipeline(points.clone(), &Parameters { scale: Scale::Standard, ..Parameters::default() });
    let shifted_row: Vec<f64> = points.row(17).iter().map(|x| x + 0.01).collect();
    let nearest = outcome.nearest_rows(&Points::new([points.row(5), &shifted_row].concat(), 60).unwrap()).unwrap();
    assert_eq!(nearest[0], [(5, 1.0)]);
    assert_eq!(nearest[1].len(), 10);
    assert_eq!(nearest[1][0], (17, 1.0));
    assert!(outcome.nearest_rows(&create_three_groups(3)).is_err());
}

#[test]
fn oversized_k_is_rejected_before_the_search() {
    let points = Points::new((0..60_000).map(f64::from).collect(), 1).unwrap();
    let parameters = Parameters { k: 1000, ..Parameters::default() };
    let error = Pipeline::new(points).run(&parameters, Progress(&|stage, _| panic!("{stage:?}"))).unwrap_err();
    assert!(error.to_string().contains("at most 258"));
}

#[test]
fn paper_recipe_rejects_large_data_before_starting() {
    let points = Points::new((0..5001).map(f64::from).collect(), 1).unwrap();
    let result = Pipeline::new(points).run(&Recipe::Paper.parameters(), Progress(&|stage, _| panic!("{stage:?}")));
    assert!(matches!(result, Err(Error::Limit(_))));
}

/// Generates tiny inputs with duplicates, ties and extreme magnitudes.
fn arbitrary_degenerate_input() -> impl Strategy<Value = Input> {
    let level_count = select(vec![1u32, 2, 4, 1000]);
    let magnitude = select(vec![1.0, 1e-300, 1e-20, 1e20, 1e300]);
    (0..30usize, 1..4usize, level_count, magnitude).prop_flat_map(|(row_count, dims, level_count, magnitude)| {
        let value =
            (0..level_count, select(vec![1.0, 1.0, magnitude])).prop_map(|(level, factor)| f64::from(level) * factor);
        let points = vec(value.clone(), row_count * dims)
            .prop_map(move |values| Input::from(Points::new(values, dims).unwrap()));
        if row_count == 0 {
            return points.boxed();
        }
        let graph = vec((0..row_count as u32, 0..row_count as u32, value), 2 * row_count)
            .prop_map(move |edges| Input::from(Graph::new(row_count, edges).unwrap()));
        prop_oneof![2 => points, 1 => graph].boxed()
    })
}

#[test]
fn degenerate_inputs_give_finite_results_or_a_data_error() {
    let changes = vec(arbitrary_change(), 0..60);
    let method = select(vec![Method::Dirichlet, Method::Dirichlet, Method::None]);
    let success_count = Cell::new(0);
    proptest!(create_proptest_config(1500), |(input in arbitrary_degenerate_input(), changes in changes, method in method)| {
        let Parameters { metric, components, whiten, readout, .. } = Parameters::default();
        let changed = apply_changes(&Parameters::default(), &changes);
        let parameters = Parameters { method, metric, components, whiten, readout, ..changed };
        match Pipeline::new(input.clone()).run(&parameters, Progress::NONE) {
            Ok(outcome) => {
                prop_assert!(outcome.changes().all(|change| change.a < change.b && change.weight.is_finite()));
                prop_assert!(outcome.clustering.outlier_scores.iter().all(|score| score.is_finite()));
                prop_assert_eq!(outcome.clustering.sizes().iter().sum::<usize>(), input.vertex_count());
                success_count.set(success_count.get() + 1);
            }
            Err(error) => prop_assert!(matches!(error, Error::Data(_)), "{error}"),
        }
    });
    assert!(success_count.get() > 750, "{}", success_count.get());
}
