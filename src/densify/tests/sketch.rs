//! Checks the lazy walk and its sketch against dense matrix powers.

use nalgebra::{DMatrix, DVector};
use proptest::prelude::*;
use proptest::sample::select;

use super::{arbitrary_graph, to_dense_matrix};
use crate::densify::lazy_walk::{BLOCK_WIDTH, BlockRow, LazyWalk, RELATIVE_ERROR};
use crate::densify::sketch::WalkSketch;
use crate::graph::arcs::CompactAdjacency;
use crate::random::Random;
use crate::test_config::create_proptest_config;
use crate::{Graph, Progress};

/// Computes Mᵗ without its eigenvalues 1, for t = `step_count`.
fn compute_dense_power(graph: &Graph, step_count: u32) -> DMatrix<f64> {
    let degrees = graph.degrees();
    let components = graph.components().of;
    let compute_entry = |a: usize, b: usize, weight: f64| {
        if degrees[a] == 0.0 || components[a] != components[b] {
            return 0.0;
        }
        let members = (0..degrees.len()).filter(|&vertex| components[vertex] == components[a]);
        let volume: f64 = members.map(|vertex| degrees[vertex]).sum();
        let root = (degrees[a] * degrees[b]).sqrt();
        (f64::from(u8::from(a == b)) + weight / root) / 2.0 - root / volume
    };
    to_dense_matrix(graph).map_with_location(compute_entry).pow(step_count)
}

fn to_matrix(block: &[BlockRow]) -> DMatrix<f64> {
    DMatrix::from_fn(block.len(), BLOCK_WIDTH, |vertex, lane| block[vertex].0[lane].into())
}

fn normalise_rows(matrix: DMatrix<f64>) -> DMatrix<f64> {
    let norms = DVector::from_iterator(matrix.nrows(), matrix.row_iter().map(|row| row.norm()));
    matrix.map_with_location(|row, _, value| value / norms[row])
}

fn create_ring(vertex_count: u32) -> Graph {
    Graph::new(vertex_count as usize, (0..vertex_count).map(|vertex| (vertex, (vertex + 1) % vertex_count, 1.0)))
        .unwrap()
}

fn create_sketch(graph: &Graph, walk_length: u32) -> WalkSketch {
    WalkSketch::new(graph, &graph.components(), walk_length, Progress::NONE)
}

proptest! {
    #![proptest_config(create_proptest_config(40))]

    #[test]
    fn steps_match_the_dense_power(graph in arbitrary_graph(), step_count in select(vec![1, 2, 7, 40, 300])) {
        let components = graph.components();
        let walk = LazyWalk::new(&CompactAdjacency::new(&graph), &graph.degrees(), &components);
        let mut block = walk.draw_block();
        let start = to_matrix(&block);
        let expected = compute_dense_power(&graph, step_count) * &start;
        let attenuation = walk.apply_steps(&mut block, step_count);
        let actual = to_matrix(&block);
        // Each expansion shrinks the block by up to 100, and adds its own error to the attenuation.
        let expansion_count = 1.0 - attenuation.log(100.0);
        prop_assert!((attenuation * start.norm() / expected.norm()).ln().abs() < expansion_count * RELATIVE_ERROR);
        prop_assert!((actual.normalize() - expected.normalize()).norm() < RELATIVE_ERROR);
    }

    #[test]
    fn the_step_count_is_the_first_with_a_low_trace(graph in arbitrary_graph(), max_trace in 0.01..4.0) {
        let components = graph.components();
        let walk = LazyWalk::new(&CompactAdjacency::new(&graph), &graph.degrees(), &components);
        let block = walk.draw_block();
        let start = to_matrix(&block);
        let estimate_trace = |step_count| start.dot(&(compute_dense_power(&graph, step_count) * &start)) / BLOCK_WIDTH as f64;
        let step_count = walk.find_step_count(&block, 3..=40, max_trace);
        prop_assert!(step_count == 40 || estimate_trace(step_count) < max_trace + 1e-3);
        prop_assert!(step_count == 3 || estimate_trace(step_count - 1) > max_trace - 1e-3);
    }
}

#[test]
fn cosines_are_within_the_standard_error_of_their_definition() {
    let mut random = Random::new(2);
    let ring = create_ring(200);
    let chords = (0..300).map(|_| {
        let a = random.next_index(190) as u32;
        (a, a + random.next_index(10) as u32, 0.1 + random.next_uniform())
    });
    let graph = Graph::new(200, ring.edges().iter().map(|edge| (edge.a, edge.b, 1.0)).chain(chords)).unwrap();
    let sketch = create_sketch(&graph, 20);
    let power = compute_dense_power(&graph, 20);
    assert!((sketch.region_count / power.norm_squared() - 1.0).abs() < 0.2);

    let directions = normalise_rows(to_dense_matrix(&graph) * normalise_rows(power));
    let expected = &directions * directions.transpose();
    let compute_z_score = |a, b, cosine: f64| {
        (f64::from(sketch.compute_cosine(a, b)) - cosine) / (1.001 - cosine * cosine) * 32f64.sqrt()
    };
    assert!(expected.map_with_location(compute_z_score).norm() / 200.0 < 1.3);
}

#[test]
fn the_automatic_length_grows_with_the_mixing_time() {
    // The trace of a ring's Mᵗ is about n/√(πt), which is 1 + 4 at t = n²/(25π).
    let [short, medium, long] = [10, 60, 3000].map(|size| create_sketch(&create_ring(size), 0).walk_length);
    assert_eq!([short, long], [12, 200]);
    assert!((f64::from(medium) / (2.0 * 3600.0 / (25.0 * std::f64::consts::PI)) - 1.0).abs() < 0.3, "{medium}");
}

#[test]
fn a_component_that_has_mixed_has_the_cosine_1() {
    let ring = create_ring(100);
    let triangle = [(100, 101, 1.0), (101, 102, 2.0), (100, 102, 1.0)];
    let with_triangle = Graph::new(103, ring.edges().iter().map(|edge| (edge.a, edge.b, 1.0)).chain(triangle)).unwrap();
    assert!(create_sketch(&with_triangle, 0).compute_cosine(100, 102) > 0.99);
    assert!(create_sketch(&Graph::new(2, [(0, 1, 1.0)]).unwrap(), 0).compute_cosine(0, 1) > 0.99);
}
