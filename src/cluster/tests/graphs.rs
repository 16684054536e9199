//! Graphs with unequal degrees and weights have clear clusters if and only if some were planted.

use super::*;

const VERTEX_COUNT: u32 = 200;
const GROUP_COUNT: u32 = 4;

/// Checks the graph in which `generate_weight(random, a, b, is_internal)` gives each pair's weight, or 0 for no edge.
/// Without planted groups, a random quarter of the pairs is internal.
fn assert_clear_only_if_planted(generate_weight: impl Fn(&mut Random, u32, u32, bool) -> f64) {
    let labels: Vec<u32> = (0..VERTEX_COUNT).map(|vertex| vertex % GROUP_COUNT).collect();
    for (seed, is_planted) in [(1, true), (2, true), (3, false), (4, false)] {
        let mut random = Random::new(seed);
        let pairs = (0..VERTEX_COUNT).flat_map(|b| (0..b).map(move |a| (a, b)));
        let to_edge = |(a, b): (u32, u32)| {
            let is_internal = if is_planted {
                a % GROUP_COUNT == b % GROUP_COUNT
            } else {
                random.next_index(GROUP_COUNT as usize) == 0
            };
            (a, b, generate_weight(&mut random, a, b, is_internal))
        };
        let graph = Graph::new(labels.len(), pairs.map(to_edge).filter(|edge| edge.2 > 0.0)).unwrap();
        let clustering = run_clustering(graph, 0);
        assert_eq!(clustering.is_clear, is_planted, "seed {seed}");
        assert_eq!(adjusted_rand_index(&labels, &clustering.of) > 0.75, is_planted, "seed {seed}");
    }
}

fn sample_edge(random: &mut Random, is_internal: bool) -> f64 {
    f64::from(random.next_uniform() < if is_internal { 0.25 } else { 0.012 })
}

#[test]
fn unequal_flows_have_a_null_model() {
    let mut random = Random::new(9);
    let sizes: Vec<f64> = (0..VERTEX_COUNT).map(|_| (1.5 * random.next_normal()).exp()).collect();
    assert_clear_only_if_planted(|random, a, b, is_internal| {
        sizes[a as usize] * sizes[b as usize] * (0.3 * random.next_normal()).exp() * if is_internal { 8.0 } else { 1.0 }
    });
}

#[test]
fn log_normal_weights_have_a_null_model() {
    assert_clear_only_if_planted(|random, _, _, is_internal| {
        sample_edge(random, is_internal) * (1.5 * random.next_normal()).exp()
    });
}

#[test]
fn a_similarity_for_every_pair_has_a_null_model() {
    assert_clear_only_if_planted(|random, _, _, is_internal| {
        0.5 + 0.2 * f64::from(is_internal) + 0.1 * random.next_uniform()
    });
}

#[test]
fn hubs_have_a_null_model() {
    assert_clear_only_if_planted(|random, a, _, is_internal| {
        if a < 6 { f64::from(random.next_uniform() < 0.7) } else { sample_edge(random, is_internal) }
    });
}

#[test]
fn hubs_with_most_of_the_edges_do_not_hide_communities() {
    const HUB_COUNT: u32 = 30;
    let labels: Vec<u32> = (0..800).map(|vertex| vertex % GROUP_COUNT).collect();
    for is_planted in [true, false] {
        let mut random = Random::new(1);
        let get_probability = |a: u32, b: u32| match (a < HUB_COUNT, is_planted) {
            (true, _) => 0.7,
            (false, true) if a % GROUP_COUNT == b % GROUP_COUNT => 0.045,
            (false, true) => 0.001,
            (false, false) => 0.012,
        };
        let pairs = (0..labels.len() as u32).flat_map(|b| (0..b).map(move |a| (a, b, 1.0)));
        let edges = pairs.filter(|&(a, b, _)| random.next_uniform() < get_probability(a, b));
        let clustering = run_clustering(Graph::new(labels.len(), edges).unwrap(), 0);
        assert_eq!(clustering.is_clear, is_planted);
        assert_eq!(adjusted_rand_index(&labels, &clustering.of) > 0.5, is_planted);
    }
}

#[test]
fn many_users_of_few_items_have_a_null_model() {
    assert_clear_only_if_planted(|random, a, b, is_internal| {
        f64::from(a < 16 && b >= 16 && random.next_uniform() < if is_internal { 0.85 } else { 0.02 })
    });
}

#[test]
fn every_component_is_a_cluster_unless_the_count_forces_a_merge() {
    let (mut edges, mut labels) = generate_communities(&[100; 4], 2);
    edges.extend((200..230).map(|pair| (2 * pair, 2 * pair + 1, 1.0)));
    let graph = Graph::new(465, edges).unwrap();
    let forced = run_clustering(graph.clone(), 4);
    assert_eq!((forced.count, adjusted_rand_index(&labels, &forced.of[..400])), (4, 1.0));
    labels.extend((400..460).map(|vertex| vertex / 2).chain(460..465));
    for count in [0, 39] {
        assert_eq!(adjusted_rand_index(&labels, &run_clustering(graph.clone(), count).of), 1.0);
    }
}
