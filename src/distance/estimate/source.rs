//! Estimates distances from one source vertex.

use super::estimator::Estimator;
use crate::linalg::dispatch_simd;

/// The y and r of a source as dense vectors, so that a distance from it takes a few dozen operations.
pub struct SourceState<'a> {
    estimator: &'a Estimator,
    is_amplified: bool,
    source: Option<usize>,
    residual: Vec<f64>,
    /// y, minus wᵢⱼ/(dᵢdⱼ) at each neighbour of the source if `is_amplified`.
    potentials: Vec<f64>,
}

impl<'a> SourceState<'a> {
    pub fn new(estimator: &'a Estimator, is_amplified: bool) -> Self {
        let n = estimator.solver.len();
        Self { estimator, is_amplified, source: None, residual: vec![0.0; n], potentials: vec![0.0; n] }
    }

    /// Takes time linear in the edges incident to the supports of the previous and the new `source`.
    pub fn set_source(&mut self, source: usize) {
        if let Some(previous_source) = self.source.replace(source) {
            self.clear_entries(previous_source);
        }
        let Estimator { solver, local_solutions, .. } = self.estimator;
        let inverse_degree = local_solutions.vertex_terms[source].inverse_degree;
        self.residual[source] = 1.0;
        for &(member, coefficient) in local_solutions.row_entries(source) {
            let member = member as usize;
            let potential = f64::from(coefficient) * inverse_degree;
            self.potentials[member] = potential;
            self.residual[member] -= potential * solver.degrees[member];
            let (neighbours, weights) = solver.adjacency_row(member);
            for (&neighbour, weight) in neighbours.iter().zip(weights) {
                self.residual[neighbour as usize] += potential * weight;
            }
        }
        if self.is_amplified {
            let (neighbours, weights) = solver.adjacency_row(source);
            for (&neighbour, weight) in neighbours.iter().zip(weights) {
                let neighbour_inverse_degree = local_solutions.vertex_terms[neighbour as usize].inverse_degree;
                self.potentials[neighbour as usize] -= weight * inverse_degree * neighbour_inverse_degree;
            }
        }
    }

    /// Resets only the entries that [`set_source`](Self::set_source) wrote for `source`.
    #[inline]
    fn clear_entries(&mut self, source: usize) {
        let Estimator { solver, local_solutions, .. } = self.estimator;
        for &(member, _) in local_solutions.row_entries(source) {
            self.residual[member as usize] = 0.0;
            self.potentials[member as usize] = 0.0;
            for &neighbour in solver.adjacency_row(member as usize).0 {
                self.residual[neighbour as usize] = 0.0;
            }
        }
        for &neighbour in solver.adjacency_row(source).0 {
            self.potentials[neighbour as usize] = 0.0;
        }
    }

    /// Overwrites `distances` with those from the source to `targets`, in the graph's unscaled units.
    #[inline(never)]
    pub fn estimate_distances(&self, targets: &[u32], distances: &mut Vec<f64>) {
        let Estimator { solver, local_solutions, slow_set, random_sets } = self.estimator;
        let source = self.source.unwrap_or(0);
        let output_scale = 1.0 / solver.scale.max_weight;
        let terms = &local_solutions.vertex_terms;
        // The amplified distance subtracts 1/d of each endpoint.
        let degree_coefficient = f64::from(self.is_amplified);
        let endpoint_term = |vertex: usize| terms[vertex].potential - degree_coefficient * terms[vertex].inverse_degree;
        let source_term = endpoint_term(source);
        let set_weight = 1.0 / random_sets.len() as f64;
        distances.resize(targets.len(), 0.0);
        dispatch_simd!(simd, {
            for (&target, distance) in targets.iter().zip(distances) {
                let target = target as usize;
                // Two accumulators alternate, which hides the latency of an addition.
                let mut sum = 0.0;
                let mut other_sum = 0.0;
                for &(member, coefficient) in local_solutions.row_entries(target) {
                    (sum, other_sum) = (other_sum, sum + f64::from(coefficient) * self.residual[member as usize]);
                }
                let cross_term = self.potentials[target] + (sum + other_sum) * terms[target].inverse_degree;
                let local_term = source_term + endpoint_term(target) - 2.0 * cross_term;
                let mut random_sum = 0.0;
                for set in random_sets {
                    random_sum += set.squared_distance(simd, source, target);
                }
                let total = local_term + slow_set.squared_distance(simd, source, target) + random_sum * set_weight;
                *distance = if target == source || total < 0.0 { 0.0 } else { total * output_scale };
            }
        });
    }
}
