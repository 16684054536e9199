//! Many small groups, near-copies and repeated rows.

use super::*;

/// Repeats each of `points` `copy_count` times, with Gaussian noise of standard `deviation`. Returns the copies, and
/// the index of each one's original.
fn copy_points(points: &Points, copy_count: usize, deviation: f64) -> (Points, Vec<u32>) {
    let mut random = Random::new(5);
    let originals: Vec<u32> = (0..(points.len() * copy_count) as u32).map(|row| row / copy_count as u32).collect();
    let cells = originals.iter().flat_map(|&original| points.row(original as usize));
    let values = cells.map(|value| value + deviation * random.next_normal()).collect();
    (Points::new(values, points.dims()).unwrap(), originals)
}

#[test]
fn hundreds_of_small_groups_are_found() {
    for (dims, group_count, group_size, deviation) in [(32, 200, 5, 0.2), (8, 100, 3, 0.05), (16, 150, 14, 0.1)] {
        let (centres, _) = generate_blobs(dims, 1, &[(group_count, [0.0; 2], 1.0)]);
        let (points, labels) = copy_points(&centres, group_size, deviation);
        for count in [0, group_count as u32] {
            assert!(adjusted_rand_index(&labels, &run_clustering(points.clone(), count).of) > 0.99, "{dims} columns");
        }
    }
}

#[test]
fn small_blobs_in_a_plane_are_found() {
    let grid: Vec<_> = (0..50).map(|i| (6, [f64::from(i % 8) * 8.0, f64::from(i / 8) * 8.0], 1.0)).collect();
    let (points, labels) = generate_blobs(2, 3, &grid);
    assert!(adjusted_rand_index(&labels, &run_clustering(points, 50).of) > 0.97);
}

#[test]
fn small_blobs_with_narrow_gaps_are_counted() {
    for (seed, group_count, group_size, spacing) in [(1, 30, 8, 8.0), (2, 30, 8, 7.0), (3, 50, 6, 7.0), (4, 50, 6, 8.0)]
    {
        let get_centre = |i: u32| [f64::from(i % 6) * spacing, f64::from(i / 6) * spacing];
        let grid: Vec<_> = (0..group_count).map(|i| (group_size, get_centre(i), 1.0)).collect();
        let (points, labels) = generate_blobs(2, seed, &grid);
        let clustering = run_clustering(points, 0);
        assert!(clustering.count.abs_diff(group_count as usize) <= 3, "{} of {group_count}", clustering.count);
        assert!(adjusted_rand_index(&labels, &clustering.of) > 0.9, "seed {seed}");
    }
}

#[test]
fn near_copies_give_the_clusters_of_their_originals_and_are_offered() {
    let (originals, labels) =
        generate_blobs(2, 4, &[[0.0, 0.0], [10.0, 0.0], [5.0, 9.0]].map(|centre| (100, centre, 1.0)));
    for (copy_count, deviation) in [(11, 0.0), (11, 1e-12), (4, 1e-5), (25, 1e-4)] {
        let (points, indices) = copy_points(&originals, copy_count, deviation);
        let clustering = run_clustering(points, 0);
        assert_eq!(adjusted_rand_index(&compose_labels(&indices, &labels), &clustering.of), 1.0);
        assert!(clustering.alternatives.contains(&300), "{copy_count} copies: {:?}", clustering.alternatives);
    }
}

/// Whole radians fall on a circle in tight pairs and triples.
#[test]
fn clusters_of_tight_groups_do_not_span_components() {
    for count in [60, 80, 100, 150] {
        let ring = |radius: f64| (0..count).map(f64::from).flat_map(move |t| [radius * t.cos(), radius * t.sin()]);
        let points = Points::new(ring(1.0).chain(ring(5.0)).collect(), 2).unwrap();
        let labels: Vec<u32> = (0..2 * count).map(|row| row / count).collect();
        assert_eq!(adjusted_rand_index(&labels, &run_clustering(points, 2).of), 1.0, "{count} points per ring");
    }
}

#[test]
fn each_of_some_repeated_rows_is_a_cluster() {
    for (dims, count) in [(1, 20), (2, 10), (2, 20), (6, 45)] {
        let (points, labels) = copy_points(&generate_blobs(dims, 6, &[(count, [0.0; 2], 100.0)]).0, 40, 0.0);
        assert_eq!(adjusted_rand_index(&labels, &run_clustering(points, 0).of), 1.0, "{count} × {dims}");
    }
}

#[test]
fn two_frequent_patterns_of_answers_are_clear() {
    let mut random = Random::new(7);
    let labels: Vec<u32> = (0..120).map(|row| row % 2).collect();
    let cells = labels.iter().flat_map(|&label| (0..5).map(move |column| (label + column) % 2 == 0));
    let values = cells.map(|answer| f64::from(answer != (random.next_uniform() < 0.08))).collect();
    let clustering = run_clustering(Points::new(values, 5).unwrap(), 0);
    assert!(clustering.count == 2 && adjusted_rand_index(&labels, &clustering.of) > 0.85);
}
