//! Checks the selection of the oracle and its seeds against a full sort.

use proptest::prelude::*;

use super::arbitrary_graph;
use crate::densify::Oracle;
use crate::parameters::Selection;
use crate::test_config::create_proptest_config;
use crate::{Edge, Graph};

#[test]
fn integral_count_is_not_rounded_up() {
    let path = Graph::new(101, (0..100).map(|a| (a, a + 1, f64::from(a + 1)))).unwrap();
    assert_eq!(Oracle::select_from(path, Selection::Global, 0.55, 1.0).graph.edges().len(), 55);
}

proptest! {
    #![proptest_config(create_proptest_config(20))]

    /// Under global selection ties go to the lower index. Under local selection all tied edges are selected.
    #[test]
    fn oracle_is_the_strongest_fraction_rounded_up(graph in arbitrary_graph(), has_ties: bool) {
        let quantise_weight = |weight: f64| if has_ties { (3.0 * weight).ceil() } else { weight };
        let edges = graph.edges().iter().map(|edge| (edge.a, edge.b, quantise_weight(edge.weight)));
        let graph = Graph::new(graph.vertex_count(), edges)?;
        let mut sorted_edges = graph.edges().to_vec();
        sorted_edges.sort_by(|x, y| y.weight.total_cmp(&x.weight));
        // Whether `edge` is in the top 1/`divisor` of the top 40% of the edges at `vertex`, or of all edges.
        let is_top = |edge: &Edge, vertex: Option<u32>, divisor: usize| {
            let is_ranked = |other: &&Edge| vertex.is_none_or(|vertex| other.a == vertex || other.b == vertex);
            let ranked: Vec<&Edge> = sorted_edges.iter().filter(is_ranked).collect();
            let is_tied = |other: &Edge| vertex.is_some() && other.weight <= 1.0001 * edge.weight;
            let rank = ranked.iter().position(|&other| other == edge || is_tied(other)).unwrap();
            rank < (2 * ranked.len()).div_ceil(5).div_ceil(divisor)
        };
        let global = Oracle::select_from(graph.clone(), Selection::Global, 0.4, 0.25);
        let local = Oracle::select_from(graph.clone(), Selection::Local, 0.4, 0.25);
        for edge in graph.edges() {
            prop_assert_eq!(global.graph.find(edge.a, edge.b).is_some(), is_top(edge, None, 1));
            let is_top_locally = |divisor| is_top(edge, Some(edge.a), divisor) || is_top(edge, Some(edge.b), divisor);
            let local_index = local.graph.find(edge.a, edge.b);
            prop_assert_eq!(local_index.is_some(), is_top_locally(1));
            prop_assert_eq!(local_index.is_some_and(|index| local.is_seed[index]), is_top_locally(4));
        }
        prop_assert_eq!(global.seeds().count(), global.graph.edges().len().div_ceil(4));
    }
}
