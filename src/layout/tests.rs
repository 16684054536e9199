use super::*;
use crate::data::{Generated, Shape, generate};
use crate::linalg::vectors::squared_distance;
use crate::{Graph, Parameters, Pipeline, Points};

fn lay_out_dataset(dataset: &Dataset) -> Vec<[f64; 2]> {
    let outcome = Pipeline::new(dataset.input.clone()).run(&Parameters::default(), Progress::NONE).unwrap();
    compute_layout(dataset, &outcome, Progress::NONE).unwrap()
}

fn embed_edges(vertex_count: usize, edges: impl IntoIterator<Item = (u32, u32, f64)>) -> Vec<[f64; 2]> {
    embed_graph(&Graph::new(vertex_count, edges).unwrap(), Progress::NONE).unwrap()
}

/// Returns the distance from `vertex` to the nearest other vertex, and that vertex.
fn find_nearest(positions: &[[f64; 2]], vertex: usize) -> (f64, usize) {
    let others = (0..positions.len()).filter(|&other| other != vertex);
    let distances = others.map(|other| (squared_distance(&positions[vertex], &positions[other]).sqrt(), other));
    distances.min_by(|a, b| a.0.total_cmp(&b.0)).unwrap()
}

#[test]
fn explicit_positions_are_preserved() {
    let values = vec![0.0, 1.0, 2.0, 5.0, 3.0, 4.0];
    let mut dataset = Dataset::new(Points::new(values.clone(), 2).unwrap());
    assert_eq!(lay_out_dataset(&dataset).as_flattened(), values);
    dataset.positions = Some(vec![[7.0, 8.0]; 3]);
    assert_eq!(lay_out_dataset(&dataset), [[7.0, 8.0]; 3]);
    let single_column = Dataset::new(Points::new(values.clone(), 1).unwrap());
    assert!(lay_out_dataset(&single_column).iter().map(|position| position[0]).eq(values));
}

/// The twelve centres are equidistant, so no linear projection onto a plane separates them all.
#[test]
fn high_dimensional_clusters_are_separated() {
    let blobs =
        Generated { shape: Shape::Blobs, n: 900, groups: 12, dims: 20, separation: 9.0, ..Generated::default() };
    let dataset = generate(&blobs).unwrap();
    let positions = lay_out_dataset(&dataset);
    let labels = &dataset.labels.as_ref().unwrap().of;
    let mismatch_count =
        (0..900).filter(|&vertex| labels[find_nearest(&positions, vertex).1] != labels[vertex]).count();
    assert!(mismatch_count <= 5, "{mismatch_count}");
    assert_eq!(positions, lay_out_dataset(&dataset));
}

#[test]
fn duplicate_rows_share_a_position() {
    for dims in [1, 5] {
        let mut random = Random::new(1);
        let values: Vec<f64> = (0..60 * dims).map(|_| random.next_normal()).collect();
        let positions = lay_out_dataset(&Dataset::new(Points::new(values.repeat(3), dims).unwrap()));
        assert_eq!(positions, positions[..60].repeat(3));
        assert!((0..60).all(|vertex| find_nearest(&positions[..60], vertex).0 > 0.0));
    }
}

#[test]
fn all_cells_of_a_grid_have_the_same_orientation() {
    let horizontal_edges = (0..400).filter(|vertex| vertex % 20 < 19).map(|vertex| (vertex, vertex + 1, 1.0));
    let vertical_edges = (0..380).map(|vertex| (vertex, vertex + 20, 1.0));
    let positions = embed_edges(400, horizontal_edges.chain(vertical_edges));
    let is_anticlockwise = |corner: usize| {
        let [origin, right, below] = [positions[corner], positions[corner + 1], positions[corner + 20]];
        (right[0] - origin[0]) * (below[1] - origin[1]) > (right[1] - origin[1]) * (below[0] - origin[0])
    };
    assert!((0..380).filter(|corner| corner % 20 < 19).all(|corner| is_anticlockwise(corner) == is_anticlockwise(0)));
}

#[test]
fn components_stay_in_view_and_no_vertices_overlap() {
    let clique = (0..6).flat_map(|a| (0..a).map(move |b| (a, b, 1e30)));
    let star = (7..20).map(|leaf| (6, leaf, 1e-30));
    let mixed_edges = clique.chain(star).chain([(20, 21, 1.0)]);
    for positions in [embed_edges(24, mixed_edges), embed_edges(30, []), embed_edges(2, [(0, 1, 1.0)])] {
        let radius = positions.iter().map(|position| squared_distance(position, &[0.0; 2]).sqrt()).fold(0.0, f64::max);
        assert!((0..positions.len()).all(|vertex| find_nearest(&positions, vertex).0 > radius / 50.0));
    }
}

#[cfg(feature = "web")]
mod commute_times {
    use super::super::commute::embed_commute_times;
    use super::*;

    /// Returns the fraction of the vertices whose nearest neighbour in the plane has the same label.
    fn compute_label_agreement(positions: &[[f64; 2]], labels: &[u32]) -> f64 {
        let agreeing = (0..labels.len()).filter(|&vertex| labels[find_nearest(positions, vertex).1] == labels[vertex]);
        agreeing.count() as f64 / labels.len() as f64
    }

    #[test]
    fn groups_that_have_collapsed_appear_after_densifying() {
        // A dense graph whose degrees vary, with four planted groups.
        let mut random = Random::new(1);
        let activities: Vec<f64> = (0..160).map(|_| 0.4 + random.next_uniform()).collect();
        let get_probability =
            |a: usize, b: usize| activities[a] * activities[b] * if a % 4 == b % 4 { 0.6 } else { 0.12 };
        let pairs = (0..160).flat_map(|b| (0..b).map(move |a| (a, b)));
        let edges = pairs.filter(|&(a, b)| random.next_uniform() < get_probability(a, b));
        let graph = Graph::new(160, edges.map(|(a, b)| (a as u32, b as u32, 1.0))).unwrap();
        let outcome = Pipeline::new(graph).run(&Parameters::default(), Progress::NONE).unwrap();
        let layouts = compute_commute_layouts(&outcome, &[[0.0; 2]; 160], Progress::NONE).unwrap();
        let labels: &Vec<u32> = &(0..160).map(|vertex| vertex % 4).collect();
        let [before, after] = layouts.map(|layout| compute_label_agreement(&layout.value, labels));
        assert!(before < 0.7 && after > 0.9, "{before} and {after}");
    }

    /// The resistance along a path is the distance along it.
    #[test]
    fn a_path_is_laid_out_in_order() {
        let path = Graph::new(20, (0..19).map(|vertex| (vertex, vertex + 1, 1.0))).unwrap();
        let positions = embed_commute_times(&path, Progress::NONE).unwrap().value;
        let distances: Vec<f64> = positions.iter().map(|position| squared_distance(position, &positions[0])).collect();
        assert!(distances.iter().step_by(3).is_sorted(), "{distances:?}");
    }

    #[test]
    fn isolated_vertices_and_extreme_weights_have_finite_positions() {
        for edges in [vec![], vec![(0, 1, 1e30), (1, 2, 1e-30), (3, 4, 1.0)]] {
            let layout = embed_commute_times(&Graph::new(6, edges).unwrap(), Progress::NONE).unwrap();
            assert!(layout.value.as_flattened().iter().all(|coordinate| coordinate.is_finite()));
        }
    }
}
