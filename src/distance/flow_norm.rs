//! R_p and R₁₂: norms of the unit flow between two vertices.

use fearless_simd::SimdBase;

use super::elimination::{LaplacianFactor, TableKind};
use super::metric::Distance;
use crate::linalg::dispatch_simd;
use crate::linalg::lanes::{LANES, Lanes};
use crate::{Edge, Graph, parallel};

/// Computes `distance` for each of `pairs`. Lane `i` of `potentials` holds those of a unit current across `pairs[i]`.
pub fn compute_flow_norms(
    graph: &Graph,
    distance: Distance,
    pairs: &[(usize, usize)],
    potentials: &[Lanes],
) -> Vec<f64> {
    let compute_r2 = |lane: usize| {
        let (a, b) = pairs[lane];
        (potentials[a].0[lane] - potentials[b].0[lane]).max(0.0).sqrt()
    };
    let lanes = 0..pairs.len();
    match distance {
        Distance::Rp(2.0) => lanes.map(compute_r2).collect(),
        Distance::Rp(p) if p != 1.0 => {
            // Each term is voltage × current^(p−1), which cannot overflow because no current exceeds 1.
            let compute_term = |edge: &Edge, lane: usize| {
                let voltage = (potentials[edge.a as usize].0[lane] - potentials[edge.b as usize].0[lane]).abs();
                voltage * libm::pow((voltage * edge.weight).min(1.0), p - 1.0)
            };
            let sum_terms = |lane: usize| graph.edges().iter().map(|edge| compute_term(edge, lane)).sum();
            lanes.map(|lane| libm::pow(sum_terms(lane), 1.0 / p)).collect()
        }
        _ => {
            let alpha = distance.r2_coefficient();
            let r1 = sum_absolute_voltages(graph, potentials);
            lanes.map(|lane| alpha * compute_r2(lane) + (1.0 - alpha) * r1.0[lane]).collect()
        }
    }
}

/// Computes R₁ of each lane: the sum of |Δv| over the edges.
fn sum_absolute_voltages(graph: &Graph, potentials: &[Lanes]) -> Lanes {
    dispatch_simd!(simd, {
        let mut total = Lanes::default().load(simd);
        for (vertex, potential) in potentials.iter().enumerate() {
            let potential = potential.load(simd);
            let mut vertex_sum = Lanes::default().load(simd);
            for &neighbour in graph.neighbours(vertex).0 {
                if neighbour as usize > vertex {
                    break;
                }
                vertex_sum += (potential - potentials[neighbour as usize].load(simd)).abs();
            }
            total += vertex_sum;
        }
        Lanes::store(total)
    })
}

/// Green's function as an n × n table. The potentials of any pair's unit flow are the difference of two of its rows.
pub struct PotentialTable<'a> {
    pub graph: &'a Graph,
    factor: &'a LaplacianFactor,
    values: Vec<f64>,
}

impl<'a> PotentialTable<'a> {
    pub fn new(graph: &'a Graph, factor: &'a LaplacianFactor) -> Self {
        Self { graph, factor, values: factor.compute_all_pairs(TableKind::Potential) }
    }

    /// The potentials of a unit current from `vertex` to the root. Their maximum is at `vertex`.
    pub fn potentials_from(&self, vertex: usize) -> &[f64] {
        let n = self.graph.vertex_count();
        &self.values[vertex * n..][..n]
    }

    /// Returns the resistance between `a` and `b`, or `None` if cancellation loses more than five digits.
    pub fn try_resistance(&self, a: usize, b: usize) -> Option<f64> {
        let row_a = self.potentials_from(a);
        let row_b = self.potentials_from(b);
        let resistance_via_root = row_a[a] + row_b[b];
        let resistance = resistance_via_root - 2.0 * row_a[b];
        (resistance > 1e-5 * resistance_via_root).then_some(resistance)
    }

    /// Computes `distance` for each of `pairs`, in O(edges) time per pair.
    pub fn compute_distances(&self, distance: Distance, pairs: &[(usize, usize)]) -> Vec<f64> {
        let blocks = parallel::map_blocks(pairs.len(), 32 * LANES, |range| {
            let mut potentials = vec![Lanes::default(); self.graph.vertex_count()];
            let mut distances = Vec::with_capacity(range.len());
            for batch in pairs[range].chunks(LANES) {
                if batch.iter().all(|&(a, b)| self.try_resistance(a, b).is_some()) {
                    self.subtract_rows(batch, &mut potentials);
                } else {
                    potentials = self.factor.solve_dipoles(batch);
                }
                distances.extend(compute_flow_norms(self.graph, distance, batch, &potentials));
            }
            distances
        });
        blocks.concat()
    }

    /// Writes the difference between the two rows of each of `pairs` to one lane of `potentials`.
    fn subtract_rows(&self, pairs: &[(usize, usize)], potentials: &mut [Lanes]) {
        let rows: [_; LANES] = std::array::from_fn(|lane| {
            let (a, b) = pairs[lane % pairs.len()];
            (self.potentials_from(a), self.potentials_from(b))
        });
        for (vertex, output) in potentials.iter_mut().enumerate() {
            *output = Lanes::from_fn(|lane| rows[lane].0[vertex] - rows[lane].1[vertex]);
        }
    }
}
