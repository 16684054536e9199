mod distances;
mod estimates;
mod spectral;

use std::ops::RangeInclusive;

use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::Index;

use crate::Graph;
use crate::random::Random;

/// Maps `fraction`, from 0 to 1, to a weight on a logarithmic scale that spans `decades` and is centred on 1.
fn to_weight(fraction: f64, decades: f64) -> f64 {
    10f64.powf(decades * (fraction - 0.5))
}

/// Builds a random tree with `extra_edge_count` more edges, and weights that span `decades`.
fn build_random_graph(seed: u64, vertex_count: usize, extra_edge_count: usize, decades: f64) -> Graph {
    let mut random = Random::new(seed);
    let mut edges = Vec::new();
    for index in 1..vertex_count + extra_edge_count {
        let is_tree_edge = index < vertex_count;
        let a = if is_tree_edge { index } else { random.next_index(vertex_count) };
        let b = random.next_index(index.min(vertex_count));
        edges.push((a as u32, b as u32, to_weight(random.next_uniform(), decades)));
    }
    Graph::new(vertex_count, edges).unwrap()
}

/// Generates graphs like those of [`build_random_graph`], which shrink towards a small star with unit weights.
fn generate_connected_graph(
    vertex_counts: RangeInclusive<usize>,
    extra_edge_counts: RangeInclusive<usize>,
    decades: f64,
) -> impl Strategy<Value = Graph> {
    let weight = (-0.5..0.5).prop_map(move |offset: f64| to_weight(0.5 + offset, decades));
    let tree_edge_counts = vertex_counts.start() - 1..=vertex_counts.end() - 1;
    let tree_edges = vec((any::<Index>(), weight.clone()), tree_edge_counts);
    let extra_edges = vec((any::<Index>(), any::<Index>(), weight), extra_edge_counts);
    (tree_edges, extra_edges).prop_map(|(tree_edges, extra_edges)| {
        let vertex_count = tree_edges.len() + 1;
        let mut edges = Vec::new();
        for (vertex, (parent, weight)) in (1..).zip(tree_edges) {
            edges.push((vertex as u32, parent.index(vertex) as u32, weight));
        }
        for (a, b, weight) in extra_edges {
            edges.push((a.index(vertex_count) as u32, b.index(vertex_count) as u32, weight));
        }
        Graph::new(vertex_count, edges).unwrap()
    })
}

/// Builds a `width` × `width` grid with unit weights.
fn build_grid(width: u32) -> Graph {
    let vertex_count = width * width;
    let horizontal_edges =
        (0..vertex_count).filter(|vertex| vertex % width != width - 1).map(|vertex| (vertex, vertex + 1, 1.0));
    let vertical_edges = (width..vertex_count).map(|vertex| (vertex - width, vertex, 1.0));
    Graph::new(vertex_count as usize, horizontal_edges.chain(vertical_edges)).unwrap()
}

fn build_star(leaf_count: u32) -> Graph {
    Graph::new(leaf_count as usize + 1, (1..=leaf_count).map(|leaf| (0, leaf, 1.0))).unwrap()
}

/// Builds a chain of copies of `graph`, joined by one edge for each of `bridge_weights`. A weight of 0 adds no edge.
fn build_chain(graph: &Graph, bridge_weights: &[f64]) -> Graph {
    let n = graph.vertex_count() as u32;
    let copy_count = bridge_weights.len() as u32 + 1;
    let mut edges = Vec::new();
    for offset in (0..copy_count).map(|copy| copy * n) {
        edges.extend(graph.edges().iter().map(|edge| (edge.a + offset, edge.b + offset, edge.weight)));
    }
    edges.extend((1..).zip(bridge_weights).map(|(copy, &weight)| (copy * n - 1, copy * n, weight)));
    Graph::new((n * copy_count) as usize, edges).unwrap()
}

/// Yields the edges of `graph` as [`Graph::new`] takes them, with each weight multiplied by `scale`.
fn iter_scaled_edges(graph: &Graph, scale: f64) -> impl Iterator<Item = (u32, u32, f64)> {
    graph.edges().iter().map(move |edge| (edge.a, edge.b, edge.weight * scale))
}

#[track_caller]
fn assert_close(actual: f64, expected: f64, relative_tolerance: f64) {
    let is_close = actual == expected || (actual - expected).abs() <= relative_tolerance * expected.abs();
    assert!(is_close, "expected {expected:e} within a relative tolerance of {relative_tolerance:e}, got {actual:e}");
}
