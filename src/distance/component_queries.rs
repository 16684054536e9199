//! Distance queries within one connected component. Vertices are local indices into its `members`.

use super::accuracy::{Accuracy, Measured, Precision};
use super::component::{ComponentNetwork, check_table_size};
use super::elimination::TableKind;
use super::estimate::{CHECKED_PAIR_COUNT, estimate_nearest};
use super::flow_norm::{PotentialTable, compute_flow_norms};
use super::metric::Distance;
use super::nearest::{Nearest, find_nearest_by_bounds, select_nearest};
use super::partial_sort::retain_smallest;
use super::sketch;
use crate::error::format_count;
use crate::linalg::lanes::{LANES, Lanes};
use crate::{Error, Result, parallel};

/// The maximum number of edge voltages that one query may sum, over all of its pairs. That takes about a minute.
const MAX_VOLTAGE_COUNT: f64 = 4e11;
/// The maximum operation count of an exact one-to-all R_p. Above it the distances are estimated.
const MAX_EXACT_WORK: f64 = 1e10;

impl ComponentNetwork {
    /// Converts a pair's `resistance` to `distance`. Only the amplified distance reads the pair and its edge `weight`.
    fn convert_resistance(&self, distance: Distance, (a, b): (usize, usize), weight: f64, resistance: f64) -> f64 {
        match distance {
            Distance::Commute => resistance * self.volume,
            Distance::Rp(2.0) => resistance.sqrt(),
            Distance::Amplified if a != b => {
                // A fixed order of the endpoints makes the rounding symmetric.
                let degree_i = self.degrees[a.min(b)];
                let degree_j = self.degrees[a.max(b)];
                (resistance - 1.0 / degree_i - 1.0 / degree_j + 2.0 * (weight / degree_i) / degree_j).max(0.0)
            }
            _ => resistance,
        }
    }

    /// Converts `row`, the resistances from `source`, to `distance` in place.
    pub fn convert_row(&self, distance: Distance, source: usize, row: &mut [f64]) {
        if distance != Distance::Amplified {
            for value in row {
                *value = self.convert_resistance(distance, (0, 0), 0.0, *value);
            }
            return;
        }
        let (neighbours, weights) = self.get_or_extract_graph().neighbours(source);
        let mut edges = neighbours.iter().zip(weights).peekable();
        for (target, value) in row.iter_mut().enumerate() {
            let edge = edges.next_if(|&(&neighbour, _)| neighbour as usize == target);
            let weight = edge.map_or(0.0, |(_, &weight)| weight);
            *value = self.convert_resistance(distance, (source, target), weight, *value);
        }
    }

    /// Solves for the potentials of a unit current from `a` to `b`, and returns them in the first lane.
    pub fn solve_dipole(&self, a: usize, b: usize) -> Result<Measured<Vec<Lanes>>> {
        Ok(match self.try_solve_iteratively(a, b)? {
            Some(solution) => {
                solution.map(|potentials| potentials.into_iter().map(|value| Lanes([value; LANES])).collect())
            }
            None => Measured::exact(self.get_or_build_factor()?.solve_dipoles(&[(a, b)])),
        })
    }

    pub fn compute_pair(&self, distance: Distance, a: usize, b: usize) -> Result<Measured<f64>> {
        if distance.is_flow_norm() {
            let solution = self.solve_dipole(a, b)?;
            let graph = self.get_or_extract_graph();
            return Ok(solution.map(|potentials| compute_flow_norms(graph, distance, &[(a, b)], &potentials)[0]));
        }
        let resistance = match self.try_solve_iteratively(a, b)? {
            Some(solution) => solution.map(|potentials| potentials[a] - potentials[b]),
            None => Measured::exact(self.get_or_build_factor()?.compute_resistance(a, b)),
        };
        let weight = self.get_or_extract_graph().weight(a as u32, b as u32);
        Ok(resistance.map(|value| self.convert_resistance(distance, (a, b), weight, value)))
    }

    /// Calls `visit(source, row)` with the exact distances from each of `sources` to all vertices. `distance` must be a
    /// function of the resistance.
    pub fn for_each_exact_row(
        &self,
        distance: Distance,
        sources: &[usize],
        visit: &mut dyn FnMut(usize, Vec<f64>),
    ) -> Result<()> {
        let (factor, selected) = self.get_or_build_selected()?;
        // A batch of four blocks occupies the threads and bounds the memory.
        for batch in sources.chunks(4 * LANES) {
            let blocks = parallel::map_blocks(batch.len(), LANES, |range| {
                factor.compute_resistance_rows(selected, &batch[range])
            });
            for (index, &source) in batch.iter().enumerate() {
                let mut row: Vec<f64> = blocks[index / LANES].iter().map(|lanes| lanes.0[index % LANES]).collect();
                self.convert_row(distance, source, &mut row);
                visit(source, row);
            }
        }
        Ok(())
    }

    fn compute_exact_row(&self, distance: Distance, source: usize) -> Result<Vec<f64>> {
        let mut result = Vec::new();
        self.for_each_exact_row(distance, &[source], &mut |_, row| result = row)?;
        Ok(result)
    }

    /// Whether one-to-all distances come from the estimator.
    pub fn should_estimate_rows(&self, distance: Distance) -> bool {
        distance.is_function_of_resistance() && self.should_estimate(|| self.is_fast_to_factorise())
    }

    fn estimate_row(&self, distance: Distance, source: usize) -> Result<Measured<Vec<f64>>> {
        let estimator = self.get_or_build_estimator()?;
        let is_amplified = distance == Distance::Amplified;
        let mut row = estimator.value.estimate_one_to_all(source, is_amplified);
        if !is_amplified {
            self.convert_row(distance, source, &mut row);
        }
        Ok(Measured { value: row, accuracy: estimator.accuracy })
    }

    pub fn compute_one_to_all(&self, distance: Distance, source: usize) -> Result<Measured<Vec<f64>>> {
        if self.should_estimate_rows(distance) {
            return self.estimate_row(distance, source);
        }
        if distance.is_function_of_resistance() {
            return self.compute_exact_row(distance, source).map(Measured::exact);
        }
        let factor = self.get_or_build_factor()?;
        let graph = self.get_or_extract_graph();
        let n = self.members.len();
        let exact_work = n as f64 * (factor.entry_count() as f64 + self.flow_norm_cost(distance));
        if exact_work <= MAX_EXACT_WORK || self.precision == Precision::Exact {
            self.check_pair_count(distance, n as f64)?;
            let blocks = parallel::map_blocks(n, LANES, |targets| {
                let pairs: Vec<_> = targets.map(|target| (source, target)).collect();
                compute_flow_norms(graph, distance, &pairs, &factor.solve_dipoles(&pairs))
            });
            return Ok(Measured::exact(blocks.concat()));
        }
        if let Distance::Rp(p) = distance {
            return sketch::estimate_one_to_all(graph, p, source);
        }
        // R₁₂ combines an exact R₂ with an estimated R₁.
        let alpha = distance.r2_coefficient();
        let r2_row = self.compute_exact_row(Distance::Rp(2.0), source)?;
        let r1_estimate = sketch::estimate_one_to_all(graph, 1.0, source)?;
        Ok(r1_estimate
            .map(|r1_row| r1_row.iter().zip(r2_row).map(|(r1, r2)| alpha * r2 + (1.0 - alpha) * r1).collect()))
    }

    pub fn compute_on_edges(&self, distance: Distance) -> Result<Vec<f64>> {
        let edges = self.get_or_extract_graph().edges();
        if distance.is_flow_norm() {
            let potential_table = self.build_potential_table(distance, edges.len() as f64)?;
            let pairs: Vec<_> = edges.iter().map(|edge| edge.ends()).collect();
            return Ok(potential_table.compute_distances(distance, &pairs));
        }
        let (factor, selected) = self.get_or_build_selected()?;
        let distances = edges.iter().map(|edge| {
            let resistance = factor.edge_resistance(selected, edge.ends());
            self.convert_resistance(distance, edge.ends(), edge.weight, resistance)
        });
        Ok(distances.collect())
    }

    pub fn compute_all_pairs(&self, distance: Distance) -> Result<Vec<f64>> {
        let n = self.members.len();
        if distance.is_flow_norm() {
            return self.compute_flow_norm_table(distance, &Vec::from_iter(0..n));
        }
        check_table_size(n)?;
        let mut table = self.get_or_build_factor()?.compute_all_pairs(TableKind::Resistance);
        for (source, row) in table.chunks_mut(n).enumerate() {
            self.convert_row(distance, source, row);
        }
        Ok(table)
    }

    /// Computes the exact distance table between `vertices`.
    pub fn compute_among(&self, distance: Distance, vertices: &[usize]) -> Result<Vec<f64>> {
        if distance.is_flow_norm() {
            return self.compute_flow_norm_table(distance, vertices);
        }
        let mut table = Vec::new();
        self.for_each_exact_row(distance, vertices, &mut |_, row| {
            table.extend(vertices.iter().map(|&target| row[target]));
        })?;
        Ok(table)
    }

    /// Estimates the distance table between `vertices`. `distance` must be a function of the resistance.
    pub fn estimate_among(&self, distance: Distance, vertices: &[usize]) -> Result<Measured<Vec<f64>>> {
        let estimator = self.get_or_build_estimator()?;
        let vertices: Vec<u32> = vertices.iter().map(|&vertex| vertex as u32).collect();
        let mut table = Vec::new();
        estimator.value.for_each_row(&vertices, &vertices, |index, row| {
            let source = vertices[index];
            for (&target, &resistance) in vertices.iter().zip(row) {
                let weight = match distance {
                    Distance::Amplified => self.get_or_extract_graph().weight(source, target),
                    _ => 0.0,
                };
                table.push(self.convert_resistance(distance, (source as usize, target as usize), weight, resistance));
            }
        });
        Ok(Measured { value: table, accuracy: estimator.accuracy })
    }

    /// Computes the lower triangle of the R_p or R₁₂ table between `vertices`, and mirrors it.
    fn compute_flow_norm_table(&self, distance: Distance, vertices: &[usize]) -> Result<Vec<f64>> {
        let size = vertices.len();
        let potential_table = self.build_potential_table(distance, size as f64 * size as f64 / 2.0)?;
        let mut table = vec![0.0; size * size];
        parallel::for_each_block(&mut table, size, |offset, row| {
            let index = offset / size;
            let pairs: Vec<_> = vertices[..index].iter().map(|&target| (vertices[index], target)).collect();
            row[..pairs.len()].copy_from_slice(&potential_table.compute_distances(distance, &pairs));
        });
        for row in 0..size {
            for column in 0..row {
                table[column * size + row] = table[row * size + column];
            }
        }
        Ok(table)
    }

    pub fn find_nearest(&self, distance: Distance, k: usize) -> Result<Nearest> {
        let n = self.members.len();
        if n > 1 && matches!(distance, Distance::Rp(1.0) | Distance::R12(_)) {
            let k = k.min(n - 1);
            let potential_table = self.build_potential_table(distance, n as f64 * k as f64)?;
            let check_pair_count = |pair_count| self.check_pair_count(distance, pair_count);
            return find_nearest_by_bounds(&potential_table, distance, k, check_pair_count);
        }
        let table = self.compute_all_pairs(distance)?;
        let blocks = parallel::map_blocks(n, 64, |vertices| {
            vertices.map(|vertex| select_nearest(&table[vertex * n..][..n], vertex, k)).collect::<Vec<_>>()
        });
        Ok(blocks.concat())
    }

    pub fn should_estimate_nearest(&self, distance: Distance) -> bool {
        distance.is_function_of_resistance() && self.should_estimate(|| false)
    }

    pub fn estimate_nearest(&self, distance: Distance, k: usize) -> Result<Measured<Nearest>> {
        let is_amplified = distance == Distance::Amplified;
        let solver = self.get_or_build_solver()?;
        let (mut lists, error) = estimate_nearest(solver, is_amplified, k.min(self.members.len() - 1))?;
        for list in &mut lists {
            if !is_amplified {
                for (_, value) in list.iter_mut() {
                    *value = self.convert_resistance(distance, (0, 0), 0.0, *value);
                }
            }
            retain_smallest(list, k);
        }
        Ok(Measured { value: lists, accuracy: Accuracy::Checked { error, pairs: CHECKED_PAIR_COUNT } })
    }

    /// The cost of one pair's norm, in edge voltages under R₁. `pow` costs far more than `abs`.
    fn flow_norm_cost(&self, distance: Distance) -> f64 {
        let cost_per_edge = if matches!(distance, Distance::Rp(p) if p != 1.0 && p != 2.0) { 200.0 } else { 1.0 };
        cost_per_edge * self.edge_count as f64
    }

    /// Fails if the table, or computing `distance` for `pair_count` pairs from it, would exceed a limit.
    fn build_potential_table(&self, distance: Distance, pair_count: f64) -> Result<PotentialTable<'_>> {
        check_table_size(self.members.len())?;
        self.check_pair_count(distance, pair_count)?;
        Ok(PotentialTable::new(self.get_or_extract_graph(), self.get_or_build_factor()?))
    }

    fn check_pair_count(&self, distance: Distance, pair_count: f64) -> Result<()> {
        let max_pair_count = MAX_VOLTAGE_COUNT / self.flow_norm_cost(distance);
        if pair_count > max_pair_count {
            return Err(Error::Limit(format!(
                "The pair count {} exceeds the maximum of {} for this distance, which sums over all {} edges for each \
                 pair. Resistance, commute time and the amplified distance have no such limit.",
                format_count(pair_count.ceil() as u64),
                format_count(max_pair_count as u64),
                format_count(self.edge_count)
            )));
        }
        Ok(())
    }
}
