//! The result of label propagation: its held-out accuracy, and the vertices to label next.

use crate::cluster::spread::{Spread, spread};
use crate::data::Labels;
use crate::{Graph, Result};

/// Labels propagated over the densified graph H.
#[derive(Debug, Clone)]
pub struct Prediction {
    pub given: Labels,
    /// Has the same class names as `given`.
    pub predicted: Labels,
    pub confidence: Vec<f64>,
}

impl Prediction {
    /// Propagates the `given` labels over `graph`.
    pub(super) fn new(graph: &Graph, given: Labels) -> Result<Self> {
        let Spread { predicted, confidence } = spread(graph, &given.of)?;
        let predicted = Labels { of: predicted, names: given.names.clone() };
        Ok(Self { given, predicted, confidence })
    }

    /// Returns `(correct count, total count)` over the vertices that have a `known` class and no given label. Returns
    /// `None` if there is no such vertex, or if a given label is not the name of a known class.
    pub fn score_held_out(&self, known: &Labels) -> Option<(usize, usize)> {
        let is_held_out = |&vertex: &usize| self.given.of[vertex].is_none() && known.of[vertex].is_some();
        let held_out = (0..known.of.len()).filter(is_held_out);
        let correct_count =
            held_out.clone().filter(|&vertex| self.predicted.name(vertex) == known.name(vertex)).count();
        let total_count = held_out.count();
        let is_comparable = self.given.names.iter().all(|name| known.names.contains(name));
        (is_comparable && total_count > 0).then_some((correct_count, total_count))
    }

    /// Selects up to `max_count` vertices to label next, by ascending confidence (uncertainty sampling). No two are
    /// within two edges of each other. An unlabelled component gets one if it has at least 1% of the vertices.
    #[cfg(any(test, feature = "web"))]
    pub fn select_uncertain_vertices(&self, graph: &Graph, max_count: usize) -> Vec<u32> {
        let components = graph.components();
        let vertex_count = self.confidence.len();
        let is_informative = |vertex: usize| match self.predicted.of[vertex] {
            Some(_) => self.confidence[vertex] < 1.0,
            None => 100 * components.sizes[components.of[vertex] as usize] >= vertex_count,
        };
        let mut is_eligible: Vec<bool> = (0..vertex_count).map(is_informative).collect();
        let mut selected = Vec::new();
        while selected.len() < max_count {
            let eligible_vertices = (0..vertex_count).filter(|&vertex| is_eligible[vertex]);
            let Some(vertex) = eligible_vertices.min_by(|&a, &b| self.confidence[a].total_cmp(&self.confidence[b]))
            else {
                break;
            };
            selected.push(vertex as u32);
            is_eligible[vertex] = false;
            for &neighbour in graph.neighbours(vertex).0 {
                is_eligible[neighbour as usize] = false;
                for &second_neighbour in graph.neighbours(neighbour as usize).0 {
                    is_eligible[second_neighbour as usize] = false;
                }
            }
            if self.predicted.of[vertex].is_none() {
                for (is_eligible, &component) in is_eligible.iter_mut().zip(&components.of) {
                    *is_eligible &= component != components.of[vertex];
                }
            }
        }
        selected
    }
}
