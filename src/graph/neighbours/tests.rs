use proptest::collection::vec;
use proptest::prelude::*;

use super::*;
use crate::linalg::vectors::squared_distance;
use crate::random::Random;
use crate::sorting::sorted_by;
use crate::test_config::create_proptest_config;

fn search_by_brute_force(points: &Points, k: usize, point: usize) -> Vec<Candidate> {
    let others = (0..points.len() as u32).filter(|&other| other as usize != point);
    let mut candidates: Vec<_> = others.map(|other| Candidate::from_query(points, points.row(point), other)).collect();
    candidates.sort_by(|a, b| a.squared_distance.total_cmp(&b.squared_distance));
    candidates.truncate(k);
    candidates
}

fn get_candidates(neighbours: &Neighbours, point: usize) -> Vec<Candidate> {
    let positions = point * neighbours.k..(point + 1) * neighbours.k;
    positions.map(|i| Candidate { squared_distance: neighbours.squared[i], index: neighbours.indices[i] }).collect()
}

/// Compares the exact search with brute force, at up to 150 points.
fn assert_exact(points: &Points, k: usize, case_name: &str) {
    let neighbours = find_neighbours(points, k, Search::Exact, Progress::NONE).unwrap();
    assert!(neighbours.is_exact);
    let shape = (points.len(), points.dims(), k);
    for point in (0..points.len()).step_by(points.len().div_ceil(150)) {
        let expected = search_by_brute_force(points, k, point);
        assert_eq!(get_candidates(&neighbours, point), expected, "{case_name}, {shape:?}, point {point}");
    }
}

/// Samples one coordinate of the point with the given index.
type Distribution = fn(&mut Random, usize) -> f64;

fn generate_points(point_count: usize, dims: usize, seed: u64, distribution: Distribution) -> Points {
    let mut random = Random::new(seed);
    Points::new((0..point_count * dims).map(|index| distribution(&mut random, index / dims)).collect(), dims).unwrap()
}

const NORMAL: Distribution = |random, _| random.next_normal();
const CLUSTERS: Distribution = |random, point| random.next_normal() + (point % 7) as f64 * 3.0;
const OUTLIERS: Distribution = |random, point| random.next_normal() * if point % 400 == 0 { 1e14 } else { 1.0 };

const DISTRIBUTIONS: [(&str, Distribution); 12] = [
    ("normal", NORMAL),
    ("clusters", CLUSTERS),
    ("binary", |random, _| random.next_index(2) as f64),
    ("grid", |random, _| random.next_index(30) as f64),
    ("all equal", |_, _| 0.1),
    ("mostly duplicates", |random, point| if point % 20 == 3 { random.next_normal() } else { 1.0 }),
    ("far from the origin", |random, _| 1e12 + random.next_normal()),
    ("outliers", OUTLIERS),
    ("tiny clusters", |random, point| 1e-7 * random.next_normal() + (point % 2) as f64),
    ("heavy tails", |random, _| random.next_normal() / random.next_uniform().powi(2)),
    ("overflowing", |random, point| random.next_normal() * if point % 3 == 0 { 1e300 } else { 1.0 }),
    ("underflowing", |random, _| random.next_normal() * 1e-161),
];

/// Generates 2 to 79 points whose coordinates mix ties, ordinary values and extreme magnitudes.
fn generate_small_points() -> impl Strategy<Value = Points> {
    prop::sample::select(&[1, 2, 3, 5, 17][..]).prop_flat_map(|dims| {
        let coordinate = prop_oneof![
            30 => (0..3).prop_map(f64::from),
            30 => -10.0..10.0,
            1 => prop::sample::select(&[1e-161, 1e14, -1e300][..]),
        ];
        vec(vec(coordinate, dims), 2..80).prop_map(move |rows| Points::new(rows.concat(), dims).unwrap())
    })
}

proptest! {
    #![proptest_config(create_proptest_config(100))]

    #[test]
    fn exact_search_matches_brute_force_on_small_inputs(points in generate_small_points(), k in 1..=20usize) {
        assert_exact(&points, k.min(points.len() - 1), "generated");
    }
}

#[test]
fn exact_search_matches_brute_force_on_every_distribution() {
    let mut random = Random::new(1);
    for (name, distribution) in DISTRIBUTIONS {
        for dims in [1, 2, 3, 5, 17, 40] {
            for point_count in [2, 3 + random.next_index(40), 600 + random.next_index(900)] {
                let k = 1 + random.next_index((point_count - 1).min(20));
                assert_exact(&generate_points(point_count, dims, point_count as u64, distribution), k, name);
            }
        }
    }
}

#[test]
fn a_deep_tree_and_a_large_k_are_exact() {
    assert_exact(&generate_points(9000, 5, 1, CLUSTERS), 10, "deep");
    for (dims, k) in [(2, 90), (2, 299), (20, 299)] {
        assert_exact(&generate_points(300, dims, 2, NORMAL), k, "large k");
    }
}

#[test]
fn ties_go_to_the_lower_index() {
    let points = Points::new(vec![0.0, 0.0, 3.0, 4.0, -4.0, 3.0, 0.0, 5.0], 2).unwrap();
    let neighbours = find_neighbours(&points, 2, Search::Auto, Progress::NONE).unwrap();
    assert_eq!(neighbours.indices[..2], [1, 2]);
    assert_eq!(neighbours.squared[..2], [25.0, 25.0]);
}

/// Computing all 2·10¹⁰ distances would take minutes.
#[test]
fn search_among_many_duplicates_is_not_quadratic() {
    for dims in [2, 16] {
        let points = generate_points(150_000, dims, 1, |_, point| (point % 2) as f64);
        let neighbours = find_neighbours(&points, 3, Search::Exact, Progress::NONE).unwrap();
        assert_eq!(neighbours.indices[3 * 149_998..], [0, 2, 4, 1, 3, 5]);
    }
}

#[test]
fn approximate_search_has_high_recall_and_ignores_row_order() {
    let k = 10;
    for (name, distribution) in [("normal", NORMAL), ("clusters", CLUSTERS), ("outliers", OUTLIERS)] {
        let points = generate_points(6500, 24, 3, distribution);
        let approximate = find_neighbours(&points, k, Search::Auto, Progress::NONE).unwrap();
        let exact = find_neighbours(&points, k, Search::Exact, Progress::NONE).unwrap();
        let count_true_neighbours = |point| {
            let expected = get_candidates(&exact, point);
            get_candidates(&approximate, point).iter().filter(|candidate| expected.contains(candidate)).count()
        };
        let recall = (0..points.len()).map(count_true_neighbours).sum::<usize>() as f64 / exact.indices.len() as f64;
        assert!(!approximate.is_exact && recall >= 0.98, "{name}: {recall}");

        let reversed_points = Points::new(points.rows().rev().flatten().copied().collect(), points.dims()).unwrap();
        let reversed = find_neighbours(&reversed_points, k, Search::Auto, Progress::NONE).unwrap();
        assert!(reversed.squared.chunks(k).rev().eq(approximate.squared.chunks(k)), "{name}");
    }
}

#[test]
fn result_is_independent_of_the_thread_count() {
    let points = generate_points(6500, 20, 4, OUTLIERS);
    let search_with_threads = |thread_count| {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(thread_count).build().unwrap();
        pool.install(|| find_neighbours(&points, 5, Search::Auto, Progress::NONE).unwrap())
    };
    assert_eq!(search_with_threads(1), search_with_threads(3));
}

#[test]
fn k_out_of_range_is_an_error() {
    let points = generate_points(4, 2, 1, NORMAL);
    for k in [0, 4] {
        assert!(find_neighbours(&points, k, Search::Auto, Progress::NONE).is_err());
    }
}

#[test]
#[cfg(feature = "web")]
fn merged_shards_equal_the_unsharded_search() {
    for dims in [2, 12] {
        let points = generate_points(1300, dims, 5, CLUSTERS);
        let expected = find_neighbours(&points, 4, Search::Auto, Progress::NONE).unwrap();
        for shard_count in [1, 3, 8] {
            let run_shard =
                |index| shard::search_shard(&points, 4, Search::Auto, index, shard_count, Progress::NONE).unwrap();
            let shards: Vec<_> = (0..shard_count).map(run_shard).collect();
            assert_eq!(shard::merge_shards(&points, 4, &shards).unwrap(), expected);
            assert!(shard::merge_shards(&points, 4, &shards[..shard_count - 1]).is_err());
        }
        assert_eq!(shard::choose_shard_count(&points, 8), 1);
    }
}

#[test]
fn query_search_is_exact_by_tree_and_by_brute_force() {
    let mut random = Random::new(3);
    for (dims, query_count) in [(2, 5), (2, 100), (20, 100)] {
        // Integer coordinates give many ties.
        let mut generate_grid_points =
            |count: usize| Points::new((0..count * dims).map(|_| random.next_index(6) as f64).collect(), dims).unwrap();
        let points = generate_grid_points(300);
        let queries = generate_grid_points(query_count);
        let neighbours = find_query_neighbours(&points, &queries, 7);
        for (query, actual) in queries.rows().zip(neighbours.indices.chunks(7)) {
            let expected = sorted_by(0..300, |&point| squared_distance(query, points.row(point as usize)));
            assert_eq!(actual, &expected[..7]);
        }
    }
}
