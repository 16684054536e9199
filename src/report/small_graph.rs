//! The exact quantities that the editor displays for a small graph: λ₂, one pair's distances, and W, L and L⁺.

use serde::Serialize;

use crate::distance::{Distance, Network, Precision, spectra};
use crate::{Graph, Result};

/// The maximum vertex count for the matrices, and for the search for an edge that lowers λ₂.
pub const MAX_MATRIX_VERTICES: usize = 12;
/// Values of λ₂ within this relative difference are equal, so that rounding does not break the ties of a symmetry.
const GAP_TOLERANCE: f64 = 1e-9;

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct GraphAnalysis {
    /// Isolated vertices count as components.
    component_count: usize,
    /// λ₂ of the largest component's normalised Laplacian, if there is an edge.
    lambda2: Option<f64>,
    pair: Option<PairAnalysis>,
    /// W, L = D − W and L⁺, each in row-major order. `None` above [`MAX_MATRIX_VERTICES`].
    matrices: Option<Vec<Vec<f64>>>,
}

#[derive(Debug, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub struct PairAnalysis {
    /// Infinite between two components, as is the commute time.
    resistance: f64,
    commute_time: f64,
    /// The volume of the first vertex's component.
    volume: f64,
    /// The endpoints of each edge, the lower first, and the magnitude of its current in a unit flow between the pair.
    currents: Vec<(u32, u32, f64)>,
}

impl GraphAnalysis {
    /// Fails if a vertex of `pair` is out of range.
    pub fn new(graph: &Graph, pair: Option<(u32, u32)>) -> Result<Self> {
        let network = Network::with_precision(graph, Precision::Exact);
        let components = graph.components();
        let pair = pair.map(|(a, b)| analyse_pair(graph, &network, &components.of, a as usize, b as usize));
        let has_matrices = (1..=MAX_MATRIX_VERTICES).contains(&graph.vertex_count());
        let matrices = has_matrices.then(|| build_matrices(graph, &network, &components.of));
        Ok(Self {
            component_count: components.sizes.len(),
            lambda2: compute_gap(graph)?,
            pair: pair.transpose()?,
            matrices: matrices.transpose()?,
        })
    }
}

fn compute_gap(graph: &Graph) -> Result<Option<f64>> {
    Ok(spectra(graph, 1)?.first().map(|spectrum| spectrum.values[0]))
}

fn analyse_pair(graph: &Graph, network: &Network, components: &[u32], a: usize, b: usize) -> Result<PairAnalysis> {
    let currents = network.unit_flow(a, b)?.value;
    let component_edges = graph.edges().iter().filter(|edge| components[edge.a as usize] == components[a]);
    Ok(PairAnalysis {
        resistance: network.pair(Distance::Resistance, a, b)?.value,
        commute_time: network.pair(Distance::Commute, a, b)?.value,
        volume: component_edges.map(|edge| 2.0 * edge.weight).sum(),
        currents: graph.edges().iter().zip(currents).map(|(edge, current)| (edge.a, edge.b, current.abs())).collect(),
    })
}

/// Builds W, L and L⁺. Within a component L⁺ = −½·J·R·J, where J subtracts the mean, and between components it is 0.
fn build_matrices(graph: &Graph, network: &Network, components: &[u32]) -> Result<Vec<Vec<f64>>> {
    let n = graph.vertex_count();
    let degrees = graph.degrees();
    let resistances = network.all_pairs(Distance::Resistance)?;
    let average_over_component = |vertex: usize, values: &[f64]| {
        let members = (0..n).filter(|&other| components[other] == components[vertex]);
        members.clone().map(|member| values[member]).sum::<f64>() / members.count() as f64
    };
    let row_means: Vec<f64> = (0..n).map(|a| average_over_component(a, &resistances[a * n..])).collect();

    let mut weights = Vec::new();
    let mut laplacian = Vec::new();
    let mut pseudoinverse = Vec::new();
    for a in 0..n {
        let overall_mean = average_over_component(a, &row_means);
        for b in 0..n {
            let weight = graph.weight(a as u32, b as u32);
            weights.push(weight);
            laplacian.push(if a == b { degrees[a] } else { -weight });
            let entry = (row_means[a] + row_means[b] - overall_mean - resistances[a * n + b]) / 2.0;
            pseudoinverse.push(if components[a] == components[b] { entry } else { 0.0 });
        }
    }
    Ok(vec![weights, laplacian, pseudoinverse])
}

/// Finds the new edge of weight 1 that lowers λ₂ the most (Section 3.3), by trying each.
///
/// Returns `None` if no edge lowers it, or if `graph` is disconnected or has more than [`MAX_MATRIX_VERTICES`].
pub fn find_gap_lowering_edge(graph: &Graph) -> Result<Option<(u32, u32)>> {
    let n = graph.vertex_count();
    if n > MAX_MATRIX_VERTICES || graph.components().sizes.len() != 1 {
        return Ok(None);
    }
    let Some(mut min_gap) = compute_gap(graph)? else { return Ok(None) };
    let mut best_edge = None;
    for a in 0..n as u32 {
        for b in (a + 1..n as u32).filter(|&b| graph.find(a, b).is_none()) {
            let edges = graph.edges().iter().map(|edge| (edge.a, edge.b, edge.weight)).chain([(a, b, 1.0)]);
            if let Some(gap) = compute_gap(&Graph::new(n, edges)?)?
                && gap < min_gap * (1.0 - GAP_TOLERANCE)
            {
                min_gap = gap;
                best_edge = Some((a, b));
            }
        }
    }
    Ok(best_edge)
}

#[cfg(test)]
mod tests {
    use std::f64::consts::PI;

    use nalgebra::DMatrix;

    use super::*;
    use crate::data::{DrawnGraph, StartingGraph};
    use crate::distance::Diagnostics;
    use crate::random::Random;

    fn assert_close(actual: f64, expected: f64) {
        assert!((actual - expected).abs() <= 1e-9 * expected.abs().max(1.0), "{actual} differs from {expected}");
    }

    fn build_graph(start: StartingGraph) -> Graph {
        start.build().to_graph().unwrap()
    }

    fn build_complete_graph(n: u32) -> Graph {
        Graph::new(n as usize, (0..n).flat_map(|a| (0..a).map(move |b| (a, b, 1.0)))).unwrap()
    }

    #[test]
    fn the_starting_graphs_have_their_closed_forms() {
        use StartingGraph::*;
        // Resistances add in series, and two vertices of a clique of k are 2/k apart.
        for (start, resistance, volume) in
            [(Path, 4.0, 8.0), (Barbell, 2.0, 26.0), (Lollipop, 4.4, 28.0), (TwoStars, 3.0, 14.0)]
        {
            start.build().check().unwrap();
            let graph = build_graph(start);
            let pair = GraphAnalysis::new(&graph, Some((0, graph.vertex_count() as u32 - 1))).unwrap().pair.unwrap();
            assert_close(pair.resistance, resistance);
            assert_close(pair.volume, volume);
            assert_close(pair.commute_time, volume * resistance);
        }
        assert_close(compute_gap(&build_graph(Path)).unwrap().unwrap(), 1.0 - (PI / 4.0).cos());
        assert_close(compute_gap(&build_graph(TwoStars)).unwrap().unwrap(), 0.25);
    }

    #[test]
    fn a_complete_graph_has_its_closed_forms() {
        let analysis = GraphAnalysis::new(&build_complete_graph(6), Some((1, 4))).unwrap();
        assert_close(analysis.lambda2.unwrap(), 6.0 / 5.0);
        for (index, &entry) in analysis.matrices.unwrap()[2].iter().enumerate() {
            assert_close(entry, (f64::from(index / 6 == index % 6) - 1.0 / 6.0) / 6.0);
        }
        for (a, b, current) in analysis.pair.unwrap().currents {
            let pinned_count = [a, b].iter().filter(|vertex| [1, 4].contains(vertex)).count();
            assert_close(current, pinned_count as f64 / 6.0);
        }
        assert!(GraphAnalysis::new(&build_complete_graph(13), None).unwrap().matrices.is_none());
    }

    #[test]
    fn random_graphs_satisfy_the_definitions() {
        let mut random = Random::new(1);
        let mut disconnected_count = 0;
        for n in (2..=MAX_MATRIX_VERTICES).cycle().take(66) {
            let mut edges = vec![(0, 1, 2.0)];
            for edge in build_complete_graph(n as u32).edges() {
                if random.next_uniform() < 0.25 {
                    edges.push((edge.a, edge.b, 0.1 + 5.0 * random.next_uniform()));
                }
            }
            let graph = Graph::new(n, edges).unwrap();
            let b = n - 1;
            let analysis = GraphAnalysis::new(&graph, Some((0, b as u32))).unwrap();
            assert_close(analysis.lambda2.unwrap(), Diagnostics::new(&graph, 12).unwrap().gaps[0].lambda2);

            let matrices = analysis.matrices.unwrap();
            let [weights, laplacian, inverse] = [0, 1, 2].map(|index| DMatrix::from_row_slice(n, n, &matrices[index]));
            assert!((DMatrix::from_diagonal(&weights.column_sum()) - &weights - &laplacian).amax() < 1e-12);
            // The Moore–Penrose conditions, for symmetric matrices.
            let projection = &laplacian * &inverse;
            assert!((&projection * &laplacian - &laplacian).amax() < 1e-9);
            assert!((&inverse * &projection - &inverse).amax() < 1e-9);
            assert!((projection.transpose() - &projection).amax() < 1e-9);

            let pair = analysis.pair.unwrap();
            let components = graph.components().of;
            if components[0] == components[b] {
                assert_close(pair.resistance, inverse[(0, 0)] + inverse[(b, b)] - 2.0 * inverse[(0, b)]);
                assert_close(pair.commute_time, pair.volume * pair.resistance);
            } else {
                disconnected_count += 1;
                assert_eq!([pair.resistance, pair.commute_time], [f64::INFINITY; 2]);
            }
        }
        assert!((1..66).contains(&disconnected_count));
    }

    #[test]
    fn weights_at_both_limits_add_in_series() {
        let (min_weight, max_weight) = DrawnGraph::WEIGHT_RANGE;
        for n in [MAX_MATRIX_VERTICES, DrawnGraph::MAX_VERTICES] {
            let edges = (1..n as u32).map(|b| (b - 1, b, if b % 2 == 0 { min_weight } else { max_weight }));
            let graph = Graph::new(n, edges).unwrap();
            let analysis = GraphAnalysis::new(&graph, Some((0, n as u32 - 1))).unwrap();
            assert_close(analysis.pair.unwrap().resistance, (n / 2 - 1) as f64 / min_weight);
            find_gap_lowering_edge(&graph).unwrap();
        }
    }

    #[test]
    fn a_graph_without_edges_has_no_gap() {
        for n in 0..3 {
            let graph = Graph::new(n, []).unwrap();
            let analysis = GraphAnalysis::new(&graph, (n == 2).then_some((0, 1))).unwrap();
            assert_eq!((analysis.component_count, analysis.lambda2), (n, None));
            assert_eq!(analysis.matrices, (n > 0).then(|| vec![vec![0.0; n * n]; 3]));
            assert_eq!(find_gap_lowering_edge(&graph), Ok(None));
        }
        assert!(GraphAnalysis::new(&build_graph(StartingGraph::Blank), Some((0, 1))).is_err());
    }

    #[test]
    fn an_edge_within_a_star_lowers_the_gap() {
        let mut drawn = StartingGraph::TwoStars.build();
        assert_eq!(find_gap_lowering_edge(&drawn.to_graph().unwrap()), Ok(Some((0, 1))));
        drawn.edges.push((0, 1, 1.0));
        assert!(compute_gap(&drawn.to_graph().unwrap()).unwrap().unwrap() < 0.22);
        // The only new edge of a path of three raises λ₂ from 1 to 3/2.
        assert_eq!(find_gap_lowering_edge(&Graph::new(3, [(0, 1, 1.0), (1, 2, 1.0)]).unwrap()), Ok(None));
    }
}
