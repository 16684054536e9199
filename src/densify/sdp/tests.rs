//! Checks solutions against the optima that SCS finds, and against the constraint in dense form.

use nalgebra::DMatrix;

use super::*;
use crate::data::{Generated, generate};
use crate::parameters::{Method, Recipe};
use crate::random::Random;
use crate::{Parameters, Pipeline};

fn create_bridged_triangles(bridge_weight: f64) -> Graph {
    let triangle_edges = [(0, 1), (0, 2), (1, 2), (3, 4), (3, 5), (4, 5)].map(|(a, b)| (a, b, 1.0));
    Graph::new(6, triangle_edges.into_iter().chain([(2, 3, bridge_weight)])).unwrap()
}

/// Checks the constraint of Eq. 10 with an independent eigensolver.
fn assert_feasible(original: &Graph, solution: &SdpSolution, cut_bound: f64) {
    let build_scaled_laplacian = |graph: &Graph| {
        let degrees = graph.degrees();
        let get_entry = |a: usize, b: usize| if a == b { degrees[a] } else { -graph.weight(a as u32, b as u32) };
        DMatrix::from_fn(degrees.len(), degrees.len(), get_entry) / graph.volume()
    };
    let slack = build_scaled_laplacian(original) * solution.cut_ratio - build_scaled_laplacian(&solution.graph);
    assert!(solution.cut_ratio <= cut_bound);
    assert!(slack.symmetric_eigenvalues().min() > -1e-12 * cut_bound);
    assert_eq!(solution.graph.max_weight(), 1.0);
    assert_eq!(solution.graph.components(), original.components());
}

#[test]
fn bridged_triangles_reach_the_optima_of_scs() {
    let graph = create_bridged_triangles(1.0);
    for (cut_bound, expected) in [(1.0, 7.0), (1.5, 7.482759), (2.0, 8.037037), (3.0, 9.434783), (7.0, 15.0)] {
        let solution = solve_program(&graph, cut_bound, 0.0, Progress::NONE).unwrap();
        assert!((solution.graph.volume() / 2.0 - expected).abs() < 1e-6, "{cut_bound}: {solution:?}");
        assert!(solution.gap < 1e-7);
        assert_feasible(&graph, &solution, cut_bound);
    }
}

#[test]
fn log_determinant_term_gives_the_weights_of_scs() {
    let graph = create_bridged_triangles(1.0);
    for (cut_bound, log_det, expected) in [
        (1.5, 0.01, 7.472833),
        (2.0, 0.3, 7.783927),
        (3.0, 1.0, 8.766829),
        (3.0, 1000.0, 7.706971),
        (7.0, 10.0, 13.874460),
        (7.0, 1000.0, 13.232776),
    ] {
        let solution = solve_program(&graph, cut_bound, log_det, Progress::NONE).unwrap();
        assert!((solution.graph.volume() / 2.0 - expected).abs() < 1e-4, "{cut_bound}, {log_det}: {solution:?}");
        assert!(solution.gap < 1e-7 && solution.cut_ratio < 0.999 * cut_bound);
        assert_feasible(&graph, &solution, cut_bound);
    }
}

#[test]
fn components_and_isolated_vertices_stay_disconnected() {
    let paths = Graph::new(8, [(0, 1, 1.0), (1, 2, 1.0), (4, 5, 1.0), (5, 6, 1.0), (6, 7, 1.0)]).unwrap();
    let solution = solve_program(&paths, 100.0, 0.0, Progress::NONE).unwrap();
    assert!((solution.graph.volume() / 2.0 - 9.0).abs() < 1e-6, "expected cliques of three and four vertices");
    assert_feasible(&paths, &solution, 100.0);

    let edgeless = Graph::new(3, []).unwrap();
    assert!(solve_program(&edgeless, 2.0, 0.0, Progress::NONE).unwrap().graph.edges().is_empty());
}

#[test]
fn light_bridge_keeps_a_small_positive_weight() {
    for bridge_weight in [1e-3, 1e-5, 1e-8, 1e-15, 1e-200] {
        let solution = solve_program(&create_bridged_triangles(bridge_weight), 2.0, 0.0, Progress::NONE).unwrap();
        let cut_edges = solution.graph.edges().iter().filter(|edge| edge.a < 3 && edge.b >= 3);
        let cut_weight: f64 = cut_edges.map(|edge| edge.weight).sum();
        assert!(cut_weight > 0.0 && cut_weight < 2.01 * bridge_weight, "{bridge_weight}: {cut_weight}");
    }
}

/// The inputs are fixed, and not shrunk, because convergence is empirical: see the limits in `docs/baselines.md`.
#[test]
fn random_graphs_are_solved_across_weights_and_bounds() {
    let mut random = Random::new(1);
    for case in 0..150 {
        let vertex_count = 2 + random.next_index(14);
        let decade_count = [0.0, 2.0, 8.0, 30.0][case % 4];
        let draw_edge = |_| {
            let [a, b] = [(); 2].map(|()| random.next_index(vertex_count) as u32);
            (a, b, 10f64.powf(-decade_count * random.next_uniform()))
        };
        let graph = Graph::new(vertex_count, (0..2 * vertex_count).map(draw_edge).chain([(0, 1, 0.5)])).unwrap();
        let cut_bound = [1.00001, 1.05, 2.0, 20.0, 1e6][case % 5];
        let solve_with = |log_det| {
            solve_program(&graph, cut_bound, log_det, Progress::NONE).unwrap_or_else(|error| panic!("{case}: {error}"))
        };

        let solution = solve_with(0.0);
        assert_feasible(&graph, &solution, cut_bound);
        assert!(solution.gap < 1e-3, "{case}: {}", solution.gap);
        // The original graph is feasible too, so it cannot be heavier than the optimum.
        assert!(solution.graph.volume() >= graph.normalised().volume() * (1.0 - solution.gap - 1e-5), "{case}");
        assert_feasible(&graph, &solve_with([1e-3, 1.0, 1e3, 1e5][case / 4 % 4]), cut_bound);
    }
}

#[test]
fn moons_get_denser_but_not_complete() {
    let moons = generate(&Generated { n: 50, d: -2.0, ..Generated::default() }).unwrap();
    let parameters = Parameters { k: 6, method: Method::None, ..Recipe::Paper.parameters() };
    let graph = Pipeline::new(moons.input).run(&parameters, Progress::NONE).unwrap().original;
    let solution = solve_program(&graph, 4.0, 0.0, Progress::NONE).unwrap();
    assert_feasible(&graph, &solution, 4.0);
    assert!(solution.gap < 1e-3);
    assert!(solution.graph.density() > graph.density() && solution.graph.density() < 0.6);
}

#[test]
fn oversized_graph_and_invalid_bound_are_rejected() {
    let oversized = Graph::new(MAX_VERTICES + 1, [(0, 1, 1.0)]).unwrap();
    assert!(matches!(solve_program(&oversized, 2.0, 0.0, Progress::NONE), Err(Error::Limit(_))));
    for cut_bound in [0.5, f64::NAN] {
        let result = solve_program(&create_bridged_triangles(1.0), cut_bound, 0.0, Progress::NONE);
        assert!(matches!(result, Err(Error::Parameter(_))));
    }
}
