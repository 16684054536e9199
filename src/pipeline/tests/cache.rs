//! Checks that cached stages are reused, and never change a result.

use std::sync::Arc;

use proptest::collection::vec;
use proptest::prelude::*;

use super::changes::{apply_changes, arbitrary_change, list_test_values};
use super::{create_overlapping_groups, create_three_groups};
use crate::cluster::Clustering;
use crate::parameters::{PipelinePart, SETTINGS};
use crate::random::Random;
use crate::test_config::create_proptest_config;
use crate::{Graph, Parameters, Pipeline, Points, Progress, Result};

/// The fingerprint, H and the clustering of a run.
type RunResult = Result<(String, Arc<Graph>, Clustering)>;

/// Runs `pipeline`, asserts that a new pipeline on `points` gives the same result, and returns that result.
fn assert_matches_uncached_run(pipeline: &mut Pipeline, points: &Points, parameters: &Parameters) -> RunResult {
    let get_result = |pipeline: &mut Pipeline| -> RunResult {
        let outcome = pipeline.run(parameters, Progress::NONE)?;
        Ok((outcome.fingerprint(), outcome.densified.graph.clone(), outcome.clustering))
    };
    let actual = get_result(pipeline);
    assert!(actual == get_result(&mut Pipeline::new(points.clone())), "{parameters:?}");
    actual
}

/// Creates data that is small enough for the SDP, and has two duplicate rows. The groups overlap, since Eldan's method
/// can add no edge to separate cliques.
fn create_small_points() -> Points {
    let points = create_overlapping_groups(24, 3, 1e-9, &mut Random::new(2));
    let rows = (0..24).chain([3, 7]);
    Points::new(rows.flat_map(|row| points.row(row)).copied().collect(), 3).unwrap()
}

#[test]
fn each_setting_invalidates_the_stages_that_depend_on_it() {
    let points = create_small_points();
    // A small k leaves pairs for Eldan's method to join.
    let sparse = Parameters { k: 5, ..Parameters::default() };
    let with_each_method = list_test_values("method").into_iter().map(|method| [("method", method)]);
    let base_parameters: Vec<_> = with_each_method.map(|change| apply_changes(&sparse, &change)).collect();
    for setting in SETTINGS {
        let base = base_parameters.iter().find(|base| (setting.applies)(base, points.dims())).unwrap();
        let mut pipeline = Pipeline::new(points.clone());
        let mut results = Vec::new();
        for value in list_test_values(setting.name) {
            let parameters = apply_changes(base, &[(setting.name, value)]);
            results.push(assert_matches_uncached_run(&mut pipeline, &points, &parameters).unwrap());
        }
        // A stale stage shows only if the setting has an effect. The search is always exact on small data, and the
        // clustering is not cached.
        if setting.name != "search" && setting.part != PipelinePart::Clusters {
            assert!(results.iter().any(|result| *result != results[0]), "{} has no effect", setting.name);
        }
    }
}

proptest! {
    #![proptest_config(create_proptest_config(16))]

    #[test]
    fn any_sequence_of_changes_matches_uncached_runs(changes in vec(arbitrary_change(), 1..20), is_small: bool) {
        let points = if is_small { create_small_points() } else { create_three_groups(3) };
        let mut pipeline = Pipeline::new(points.clone());
        for change_count in 0..=changes.len() {
            let parameters = apply_changes(&Parameters::default(), &changes[..change_count]);
            // A run may fail, provided that the uncached run fails with the same error.
            _ = assert_matches_uncached_run(&mut pipeline, &points, &parameters);
        }
    }
}

#[test]
fn densifier_setting_reuses_the_original_graph() {
    let mut pipeline = Pipeline::new(create_three_groups(3));
    let [first, second] =
        [0.05, 0.2].map(|seeds| pipeline.run(&Parameters { seeds, ..Parameters::default() }, Progress::NONE).unwrap());
    assert!(Arc::ptr_eq(&first.original, &second.original));
    assert_ne!(first.fingerprint(), second.fingerprint());
}

#[test]
fn cluster_count_reuses_the_densified_graph() {
    let mut pipeline = Pipeline::new(create_three_groups(3));
    let [first, second] =
        [2, 3].map(|clusters| pipeline.run(&Parameters { clusters, ..Parameters::default() }, Progress::NONE).unwrap());
    assert!(Arc::ptr_eq(&first.densified, &second.densified));
    assert_ne!(first.fingerprint(), second.fingerprint());
}

#[test]
fn outcome_does_not_retain_h_on_vertices() {
    let mut pipeline = Pipeline::new(create_three_groups(3));
    let _outcome = pipeline.run(&Parameters::default(), Progress::NONE).unwrap();
    let vertex_graph = Arc::downgrade(&pipeline.densified.as_ref().unwrap().vertex_graph);
    drop(pipeline);
    assert!(vertex_graph.upgrade().is_none());
}
