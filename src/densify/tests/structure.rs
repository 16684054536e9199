//! Checks that the default recipe keeps a graph's global structure, and lowers its spectral gap.

use nalgebra::DMatrix;

use super::to_dense_matrix;
use crate::cluster::scores::{adjusted_rand_index, compute_crossing_fraction};
use crate::data::{Generated, Shape, Source};
use crate::random::Random;
use crate::sorting::sorted_by;
use crate::{Graph, Parameters, Pipeline, Progress};

/// Computes λ₂ of the normalised Laplacian.
fn compute_spectral_gap(graph: &Graph) -> f64 {
    let degrees = graph.degrees();
    let adjacency = to_dense_matrix(graph).map_with_location(|a, b, weight| weight / (degrees[a] * degrees[b]).sqrt());
    let laplacian = DMatrix::identity(degrees.len(), degrees.len()) - adjacency;
    sorted_by(laplacian.symmetric_eigenvalues().iter().copied(), |&eigenvalue| eigenvalue)[1]
}

#[test]
fn the_spectral_gap_falls_on_noisy_moons_and_on_blobs_in_ten_dimensions() {
    for seed in 1..4 {
        let moons = Generated { n: 300, d: -2.0, noise_columns: 20, seed, ..Generated::default() };
        let blobs = Generated { shape: Shape::Blobs, n: 300, dims: 10, separation: 4.0, seed, ..Generated::default() };
        for settings in [moons, blobs] {
            let input = Source::Generated(settings.clone()).load(Progress::NONE).unwrap().input;
            let outcome = Pipeline::new(input).run(&Parameters::default(), Progress::NONE).unwrap();
            let [before, after] =
                [&outcome.original, &outcome.densified.graph].map(|graph| compute_spectral_gap(graph));
            assert!(after < before, "{before} to {after} on {settings:?}");
        }
    }
}

#[test]
fn loose_communities_of_a_sparse_graph_survive_and_the_filter_fades_the_edges_between_them() {
    let mut random = Random::new(3);
    let classes: Vec<u32> = (0..1500).map(|vertex| vertex % 3).collect();
    let draw_edge = |index: u32| {
        let target_class = if random.next_uniform() < 0.3 { random.next_index(3) as u32 } else { index % 3 };
        (index % 1500, 3 * random.next_index(500) as u32 + target_class, 1.0)
    };
    let mut pipeline = Pipeline::new(Graph::new(1500, (0..4500).map(draw_edge)).unwrap());
    let parameters = Parameters { clusters: 3, ..Parameters::default() };
    let filtered = pipeline.run(&parameters, Progress::NONE).unwrap();
    let unfiltered = pipeline.run(&Parameters { filter: 0.0, ..parameters }, Progress::NONE).unwrap();
    assert!(adjusted_rand_index(&classes, &filtered.clustering.of) > 0.75);

    let graphs = [&filtered.original, &unfiltered.densified.graph, &filtered.densified.graph];
    let fractions = graphs.map(|graph| compute_crossing_fraction(graph, &classes));
    assert!(fractions.is_sorted_by(|x, y| x > y), "{fractions:?}");
}
