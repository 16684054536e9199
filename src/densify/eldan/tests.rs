//! Checks each added edge against a dense eigensolver.

use std::cell::Cell;
use std::collections::BTreeMap;

use nalgebra::DMatrix;
use proptest::collection::vec;
use proptest::prelude::*;
use proptest::sample::{Index, select};

use super::*;
use crate::data::{Generated, generate};
use crate::parameters::Method;
use crate::test_config::create_proptest_config;
use crate::{Parameters, Pipeline};

/// Computes λ₂ of a connected graph from all eigenvalues of its dense normalised Laplacian.
fn compute_dense_gap(vertex_count: usize, edges: &[Edge]) -> f64 {
    let graph = Graph::new(vertex_count, edges.iter().map(|edge| (edge.a, edge.b, edge.weight))).unwrap();
    let degrees = graph.degrees();
    let get_entry = |a: usize, b: usize| graph.weight(a as u32, b as u32) / (degrees[a] * degrees[b]).sqrt();
    let laplacian =
        DMatrix::identity(vertex_count, vertex_count) - DMatrix::from_fn(vertex_count, vertex_count, get_entry);
    let mut eigenvalues: Vec<f64> = laplacian.symmetric_eigenvalues().iter().copied().collect();
    eigenvalues.sort_by(f64::total_cmp);
    eigenvalues[1]
}

/// Checks every addition to `graph`, and returns their count.
fn assert_each_addition_lowers_gap(graph: &Graph, edge_budget: f64) -> usize {
    let (additions, _) = find_additions(graph, edge_budget, Progress::NONE).unwrap();
    let mut edges = graph.edges().to_vec();
    let mut old_gap = compute_dense_gap(graph.vertex_count(), &edges);
    for &edge in &additions {
        assert!(edges.iter().all(|existing| existing.ends() != edge.ends()));
        edges.push(edge);
        let new_gap = compute_dense_gap(graph.vertex_count(), &edges);
        assert!(new_gap < old_gap, "{edge:?} changed λ₂ from {old_gap} to {new_gap}");
        old_gap = new_gap;
    }
    assert!(additions.len() as f64 <= edge_budget * graph.edges().len() as f64);
    additions.len()
}

/// Generates a random tree plus extra edges, with weights that span one of `decade_counts` orders of magnitude.
fn arbitrary_connected_graph(decade_counts: &'static [f64]) -> impl Strategy<Value = Graph> {
    (4..32usize, select(decade_counts)).prop_flat_map(|(vertex_count, decade_count)| {
        // Each edge leads from a vertex to any lower one.
        let lower_arc = (any::<Index>(), 0.0..1.0);
        let tree_arcs = vec(lower_arc.clone(), vertex_count - 1);
        let extra_arcs = vec((1..vertex_count, lower_arc), 0..2 * vertex_count);
        (tree_arcs, extra_arcs).prop_map(move |(tree_arcs, extra_arcs)| {
            let mut weights = BTreeMap::new();
            for (b, (a, exponent)) in (1..).zip(tree_arcs).chain(extra_arcs) {
                weights.insert((a.index(b) as u32, b as u32), 10f64.powf(-decade_count * exponent));
            }
            Graph::new(vertex_count, weights.into_iter().map(|((a, b), weight)| (a, b, weight))).unwrap()
        })
    })
}

#[test]
fn each_addition_lowers_the_gap_of_random_graphs() {
    let addition_count = Cell::new(0);
    proptest!(create_proptest_config(120), |(graph in arbitrary_connected_graph(&[0.0, 1.0, 3.0]))| {
        addition_count.set(addition_count.get() + assert_each_addition_lowers_gap(&graph, 1.0));
    });
    assert!(addition_count.get() > 1000);
}

#[test]
fn moons_use_the_full_budget() {
    let moons = generate(&Generated { n: 100, d: -7.0, ..Generated::default() }).unwrap();
    let parameters = Parameters { method: Method::None, ..Parameters::default() };
    let graph = Pipeline::new(moons.input).run(&parameters, Progress::NONE).unwrap().original;
    assert_eq!(assert_each_addition_lowers_gap(&graph, 0.25), graph.edges().len() / 4);
}

#[test]
fn repeated_eigenvalue_is_handled() {
    let cycle = Graph::new(40, (0..40).map(|a| (a, (a + 1) % 40, 1.0))).unwrap();
    assert!(assert_each_addition_lowers_gap(&cycle, 1.0) > 10);
}

#[test]
fn corrected_equation_13_is_a_lower_bound_on_the_decrease() {
    let checked_count = Cell::new(0);
    proptest!(create_proptest_config(40), |(graph in arbitrary_connected_graph(&[0.0, 1.0]))| {
        let vertex_count = graph.vertex_count();
        let mut growing = GrowingGraph::new(&graph);
        growing.solve_fiedler_vector().unwrap();
        let pairs = (0..vertex_count as u32).flat_map(|b| (0..b).map(move |a| Edge { a, b, weight: 0.7 }));
        for edge in pairs.filter(|edge| graph.find(edge.a, edge.b).is_none()) {
            let decrease = growing.compute_f_decrease(edge);
            if decrease > 0.0 {
                let new_gap = compute_dense_gap(vertex_count, &[graph.edges(), &[edge]].concat());
                prop_assert!(new_gap <= growing.quotient - decrease + 1e-12);
                checked_count.set(checked_count.get() + 1);
            }
        }
    });
    assert!(checked_count.get() > 20, "{}", checked_count.get());
}

#[test]
fn components_grow_separately_and_a_clique_is_unchanged() {
    let paths = (0..19).filter(|&a| a != 9).map(|a| (a, a + 1, 1.0));
    let graph = Graph::new(24, paths.chain([(20, 21, 1.0), (20, 22, 1.0), (21, 22, 1.0)])).unwrap();
    let densified = densify_graph(&graph, 100.0, Progress::NONE).unwrap().graph;
    assert_eq!(densified.components(), graph.components());
    assert!(densified.edges().len() > graph.edges().len());
    assert_eq!(densify_graph(&graph, 0.0, Progress::NONE).unwrap().graph, graph);
}
