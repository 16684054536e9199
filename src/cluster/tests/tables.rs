//! Plain groups in tables whose columns are discrete, skewed or counts.

use super::*;
use crate::data::{Feature, encode};

/// Generates three groups of 200 in two columns, 7 standard deviations apart.
fn generate_groups(seed: u64) -> (Points, Vec<u32>) {
    generate_blobs(2, seed, &[[0.0, 0.0], [7.0, 1.0], [3.0, 7.0]].map(|centre| (200, centre, 1.0)))
}

fn assert_recovered(points: Points, labels: &[u32]) {
    let group_count = find_label_bound(labels);
    for count in [0, group_count as u32] {
        let clustering = run_clustering(points.clone(), count);
        assert!(
            clustering.count == group_count && adjusted_rand_index(labels, &clustering.of) > 0.93,
            "{:?}",
            clustering.sizes()
        );
    }
}

#[test]
fn irrelevant_answers_and_categories_do_not_split_the_groups() {
    let (points, labels) = generate_groups(1);
    let mut random = Random::new(2);
    for level_count in [2, 5] {
        let values = points.rows().flat_map(|row| [row[0], 100.0 * row[1], random.next_index(level_count) as f64]);
        assert_recovered(Points::new(values.collect(), 3).unwrap(), &labels);
    }
    let measurements = (0..2).map(|column| Feature::Numbers(points.rows().map(|row| row[column]).collect()));
    let categories = [3, 4].map(|level_count| Feature::Categories {
        of: labels.iter().map(|_| Some(random.next_index(level_count) as u32)).collect(),
        levels: vec![String::new(); level_count],
    });
    let columns: Vec<_> = measurements.chain(categories).map(|feature| (String::new(), feature)).collect();
    assert_recovered(encode(&columns).unwrap().0, &labels);
}

#[test]
fn a_column_of_whole_numbers_does_not_form_stripes() {
    let (points, labels) = generate_groups(3);
    assert_recovered(
        Points::new(points.rows().flat_map(|row| [row[0].round(), row[1]]).collect(), 2).unwrap(),
        &labels,
    );
}

#[test]
fn log_normal_groups_are_recovered() {
    let (points, labels) = generate_groups(4);
    assert_recovered(
        Points::new(points.values().iter().map(|value| (value / 2.0).exp()).collect(), 2).unwrap(),
        &labels,
    );
}

#[test]
fn counts_are_clustered_by_profile_and_not_by_total() {
    let mut random = Random::new(5);
    let profiles: Vec<Vec<f64>> = (0..4).map(|_| (0..80).map(|_| random.next_normal().exp()).collect()).collect();
    let labels: Vec<u32> = (0..240).map(|row| row % 4).collect();
    let mut values = Vec::new();
    for &label in &labels {
        let depth = 2.0 * (0.8 * random.next_normal()).exp();
        values.extend(profiles[label as usize].iter().map(|rate| (2.0 * depth * rate * random.next_uniform()).round()));
    }
    assert_recovered(Points::new(values, 80).unwrap(), &labels);
}

#[test]
fn zero_inflated_amounts_give_steady_clusters() {
    let mut random = Random::new(6);
    let mut values = Vec::new();
    for _ in 0..2000 {
        values.extend([(); 2].map(|()| (1.3 * random.next_normal()).exp()));
        for _ in 0..2 {
            let is_active = f64::from(random.next_uniform() < 0.5);
            values.extend([is_active * (1.2 * random.next_normal()).exp(), is_active * (0.1 + random.next_uniform())]);
        }
    }
    let expected = run_clustering(Points::new(values.clone(), 6).unwrap(), 0).of;
    for start in [0, 50, 100] {
        let actual = run_clustering(Points::new(values[6 * start..][..6 * 1900].to_vec(), 6).unwrap(), 0).of;
        assert!(adjusted_rand_index(&expected[start..][..1900], &actual) > 0.67);
    }
}
