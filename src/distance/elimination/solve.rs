//! Triangular solves: potentials from currents, with the root grounded.

use fearless_simd::Simd;

use super::factor::LaplacianFactor;
use super::plan::Panel;
use crate::linalg::dispatch_simd;
use crate::linalg::lanes::Lanes;
use crate::linalg::vectors::{add_scaled, simd_dot};

/// The number of panel rows that are substituted together, so that each later value is loaded once for all of them.
const ROW_GROUP_SIZE: usize = 4;

impl LaplacianFactor {
    /// Solves for the potentials when `currents` enter at the vertices and leave at the root.
    pub fn solve_potentials(&self, currents: &[Lanes]) -> Vec<Lanes> {
        let mut values: Vec<Lanes> =
            self.plan.vertex_of_pivot.iter().map(|&vertex| currents[vertex as usize]).collect();
        dispatch_simd!(simd, {
            for panel in &self.plan.panels {
                let grouped_row_count = panel.width / ROW_GROUP_SIZE * ROW_GROUP_SIZE;
                for row in (0..grouped_row_count).step_by(ROW_GROUP_SIZE) {
                    self.forward_substitute_rows::<_, ROW_GROUP_SIZE>(simd, panel, row, &mut values);
                }
                for row in grouped_row_count..panel.width {
                    self.forward_substitute_rows::<_, 1>(simd, panel, row, &mut values);
                }
            }
        });
        self.back_substitute(values, &[])
    }

    /// Runs forward substitution on `N` rows from `first_row`. Each pivot distributes its current to its later
    /// neighbours, and stores that current divided by its degree.
    #[inline(always)]
    fn forward_substitute_rows<S: Simd, const N: usize>(
        &self,
        simd: S,
        panel: &Panel,
        first_row: usize,
        values: &mut [Lanes],
    ) {
        let first_pivot = panel.first_pivot + first_row;
        let later_pivots = &panel.front[first_row + N..];
        let mut currents = [Lanes::default().load(simd); N];
        for row in 0..N {
            currents[row] = values[first_pivot + row].load(simd);
            for above in 0..row {
                currents[row] += currents[above] * self.row_transitions(panel, first_row + above)[row - above - 1];
            }
            values[first_pivot + row] = Lanes::store(currents[row] * self.inverse_degrees[first_pivot + row]);
        }
        let transitions = self.trailing_transitions::<N>(panel, first_row, later_pivots.len());
        for (column, &pivot) in later_pivots.iter().enumerate() {
            let mut sum = values[pivot as usize].load(simd);
            for row in 0..N {
                sum += currents[row] * transitions[row][column];
            }
            values[pivot as usize] = Lanes::store(sum);
        }
    }

    /// The transition probabilities of `N` rows from `first_row`, to the `column_count` columns after their pivots.
    #[inline(always)]
    fn trailing_transitions<const N: usize>(
        &self,
        panel: &Panel,
        first_row: usize,
        column_count: usize,
    ) -> [&[f64]; N] {
        let mut transitions: [&[f64]; N] = [&[]; N];
        for row in 0..N {
            transitions[row] =
                &self.transitions[panel.row_range(first_row + row).start + first_row + N..][..column_count];
        }
        transitions
    }

    /// Computes the resistance between `a` and `b`, using only the panels on their elimination-tree paths to the root.
    pub fn compute_resistance(&self, a: usize, b: usize) -> f64 {
        let currents = self.forward_substitute_dipole(a, b);
        currents
            .iter()
            .zip(&self.inverse_degrees)
            .map(|(current, inverse_degree)| current * inverse_degree * current)
            .sum()
    }

    /// Solves for the potentials of a unit current across each of `pairs`, one per lane. The rounding error is relative
    /// to the pair's resistance, however large other resistances are.
    pub fn solve_dipoles(&self, pairs: &[(usize, usize)]) -> Vec<Lanes> {
        let mut values = vec![Lanes::default(); self.inverse_degrees.len()];
        for (lane, &(a, b)) in pairs.iter().enumerate() {
            let currents = self.forward_substitute_dipole(a, b);
            for ((value, current), inverse_degree) in values.iter_mut().zip(currents).zip(&self.inverse_degrees) {
                value.0[lane] = current * inverse_degree;
            }
        }
        self.back_substitute(values, &[])
    }

    /// Returns the current at each pivot after forward substitution, when +1 enters at `a` and −1 at `b`.
    fn forward_substitute_dipole(&self, a: usize, b: usize) -> Vec<f64> {
        dispatch_simd!(_, {
            let n = self.plan.vertex_of_pivot.len();
            let mut currents = vec![0.0; n];
            // The sum of the absolute terms of each current, which bounds its rounding error.
            let mut magnitudes = vec![0.0; n];
            let mut total_magnitude = 2.0;
            for (vertex, current) in [(a, 1.0), (b, -1.0)] {
                let pivot = self.plan.pivot_of_vertex[vertex] as usize;
                currents[pivot] += current;
                magnitudes[pivot] += 1.0;
            }
            let ones = vec![1.0; n];
            let mut front_currents = Vec::new();
            let mut front_magnitudes = Vec::new();
            for panel in &self.plan.panels {
                if magnitudes[panel.first_pivot..][..panel.width].iter().all(|&magnitude| magnitude == 0.0) {
                    continue;
                }
                panel.gather_front(&currents, &mut front_currents);
                panel.gather_front(&magnitudes, &mut front_magnitudes);
                for row in 0..panel.width {
                    // Where most of both currents meet, they cancel to rounding error, which a later weak edge would
                    // amplify. All currents sum to 0, so the small remainder gives the accurate value.
                    if front_magnitudes[row] > 0.75 * total_magnitude {
                        front_currents[row] = -simd_dot(&front_currents[row + 1..], &ones);
                        front_magnitudes[row] = simd_dot(&front_magnitudes[row + 1..], &ones);
                        total_magnitude = 2.0 * front_magnitudes[row];
                    }
                    for values in [&mut front_currents, &mut front_magnitudes] {
                        let pivot_value = values[row];
                        add_scaled(&mut values[row + 1..], pivot_value, self.row_transitions(panel, row));
                    }
                }
                panel.scatter_front(&front_currents, &mut currents);
                panel.scatter_front(&front_magnitudes, &mut magnitudes);
            }
            currents
        })
    }

    /// Adds to each pivot's value the weighted mean of its later neighbours' values, and returns the values by vertex.
    ///
    /// `fixed_lanes` is empty, or has for each pivot a bit mask of the lanes that must not change.
    pub(super) fn back_substitute(&self, mut values: Vec<Lanes>, fixed_lanes: &[u8]) -> Vec<Lanes> {
        dispatch_simd!(simd, {
            for panel in self.plan.panels.iter().rev() {
                let group_count = panel.width / ROW_GROUP_SIZE;
                for row in (group_count * ROW_GROUP_SIZE..panel.width).rev() {
                    self.back_substitute_rows::<_, 1>(simd, panel, row, &mut values, fixed_lanes);
                }
                for group in (0..group_count).rev() {
                    let row = group * ROW_GROUP_SIZE;
                    self.back_substitute_rows::<_, ROW_GROUP_SIZE>(simd, panel, row, &mut values, fixed_lanes);
                }
            }
        });
        self.plan.pivot_of_vertex.iter().map(|&pivot| values[pivot as usize]).collect()
    }

    /// Runs back substitution on `N` rows from `first_row`.
    #[inline(always)]
    fn back_substitute_rows<S: Simd, const N: usize>(
        &self,
        simd: S,
        panel: &Panel,
        first_row: usize,
        values: &mut [Lanes],
        fixed_lanes: &[u8],
    ) {
        let first_pivot = panel.first_pivot + first_row;
        let later_pivots = &panel.front[first_row + N..];
        let transitions = self.trailing_transitions::<N>(panel, first_row, later_pivots.len());
        let mut means = [Lanes::default().load(simd); N];
        for (column, &pivot) in later_pivots.iter().enumerate() {
            let value = values[pivot as usize].load(simd);
            for row in 0..N {
                means[row] += value * transitions[row][column];
            }
        }
        for row in (0..N).rev() {
            for below in row + 1..N {
                let probability = self.row_transitions(panel, first_row + row)[below - row - 1];
                means[row] += values[first_pivot + below].load(simd) * probability;
            }
            let mut mean = Lanes::store(means[row]);
            if let Some(mask @ 1..) = fixed_lanes.get(first_pivot + row).copied() {
                mean = Lanes::from_fn(|lane| if mask >> lane & 1 == 1 { 0.0 } else { mean.0[lane] });
            }
            values[first_pivot + row].add_scaled(1.0, &mean);
        }
    }
}
