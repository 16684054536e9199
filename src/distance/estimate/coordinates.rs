//! Coordinates of each vertex's residual current r, whose squared distances sum to (rᵢ − rⱼ)ᵀ·L⁺·(rᵢ − rⱼ).
//!
//! Any potential vector x gives vertex v the coordinate r·x = xᵥ − y·(L·x). Some x are the slow modes. The others
//! are random: as in Spielman and Srivastava, each edge injects a current of ±√w, so the potentials have covariance L⁺.

use std::array;
use std::sync::Arc;

use fearless_simd::{Simd, SimdBase, f32x16};

use super::budget::WorkBudget;
use super::deflation::{compute_slow_modes, deflate_currents};
use super::local::LocalSolutions;
use crate::distance::multilevel::{LEAKAGE, MultilevelSolver, PotentialSolution};
use crate::linalg::dispatch_simd;
use crate::linalg::lanes::{LANES, Lanes, VectorBlock};
use crate::linalg::vectors::dot;
use crate::random::Random;
use crate::{Result, parallel};

/// The number of coordinates per vertex in one set.
pub const SET_DIMENSION: usize = 32;
const BLOCKS_PER_SET: usize = SET_DIMENSION / LANES;
/// The number of coordinates in the widest SIMD vector.
const SIMD_WIDTH: usize = 16;

/// A vertex's coordinates relative to its origin.
#[derive(Clone, Copy)]
#[repr(align(64))]
struct RelativeCoordinates([[f32; SIMD_WIDTH]; SET_DIMENSION / SIMD_WIDTH]);

/// [`SET_DIMENSION`] coordinates for every vertex.
///
/// Beyond a weak cut, coordinates have a common offset so large that single precision would lose their differences. So
/// each vertex stores coordinates relative to an origin, and origins have double precision. Most graphs need only one.
pub struct CoordinateSet {
    relative_coordinates: Vec<RelativeCoordinates>,
    /// The index in `origins` for each vertex.
    origin_indices: Arc<[u32]>,
    origins: Vec<[f64; SET_DIMENSION]>,
}

/// Computes coordinate sets.
pub struct Projector {
    slow_modes: Vec<VectorBlock>,
    tolerance: f64,
    origin_indices: Arc<[u32]>,
    /// The vertex whose coordinates define each origin.
    origin_vertices: Vec<usize>,
}

impl Projector {
    pub fn new(solver: &MultilevelSolver, budget: &WorkBudget) -> Result<Self> {
        let (origin_indices, origin_vertices) = select_origins(solver);
        let slow_modes = compute_slow_modes(solver, SET_DIMENSION, budget)?;
        Ok(Self { slow_modes, tolerance: budget.tolerance, origin_indices: origin_indices.into(), origin_vertices })
    }

    /// Computes the coordinates along the slow modes.
    pub fn project_slow_modes(
        &self,
        solver: &MultilevelSolver,
        local_solutions: &LocalSolutions,
    ) -> Result<CoordinateSet> {
        self.build_set(local_solutions, |block_index| {
            let modes = &self.slow_modes[block_index];
            Ok(PotentialSolution { potentials: modes.clone(), currents: solver.compute_currents(modes) })
        })
    }

    /// Computes random coordinates in the complement of the slow modes. Each `set_index` gives an independent set.
    pub fn project_random(
        &self,
        solver: &MultilevelSolver,
        local_solutions: &LocalSolutions,
        set_index: usize,
    ) -> Result<CoordinateSet> {
        self.build_set(local_solutions, |block_index| {
            let mut currents = sample_currents(solver, (set_index * SET_DIMENSION + block_index) as u64);
            deflate_currents(solver, &self.slow_modes, &mut currents);
            solver.solve_potentials(currents, self.tolerance)
        })
    }

    /// Builds a set from `solve_block`, which returns the potentials x and currents L·x for a block of coordinates.
    fn build_set(
        &self,
        local_solutions: &LocalSolutions,
        solve_block: impl Fn(usize) -> Result<PotentialSolution> + Sync,
    ) -> Result<CoordinateSet> {
        let results = parallel::map_blocks(BLOCKS_PER_SET, 1, |range| -> Result<_> {
            let PotentialSolution { potentials: mut coordinates, currents } = solve_block(range.start)?;
            local_solutions.subtract_products(&currents, &mut coordinates);
            let origins: VectorBlock = self.origin_vertices.iter().map(|&vertex| coordinates[vertex]).collect();
            let subtract_origin = |(lanes, &origin): (&Lanes, &u32)| -> [f32; LANES] {
                array::from_fn(|lane| (lanes.0[lane] - origins[origin as usize].0[lane]) as f32)
            };
            let relative: Vec<_> = coordinates.iter().zip(&*self.origin_indices).map(subtract_origin).collect();
            Ok((relative, origins))
        });
        let (relative_blocks, origin_blocks): (Vec<_>, Vec<_>) = results.into_iter().collect::<Result<_>>()?;
        let gather_relative = |vertex: usize| {
            let lanes: [[f32; LANES]; BLOCKS_PER_SET] = array::from_fn(|block| relative_blocks[block][vertex]);
            RelativeCoordinates(bytemuck::cast(lanes))
        };
        let gather_origin = |origin: usize| array::from_fn(|dim| origin_blocks[dim / LANES][origin].0[dim % LANES]);
        Ok(CoordinateSet {
            relative_coordinates: (0..self.origin_indices.len()).map(gather_relative).collect(),
            origin_indices: self.origin_indices.clone(),
            origins: (0..self.origin_vertices.len()).map(gather_origin).collect(),
        })
    }
}

impl CoordinateSet {
    /// The squared Euclidean distance between vertices `a` and `b`.
    #[inline(always)]
    pub fn squared_distance<S: Simd>(&self, simd: S, a: usize, b: usize) -> f64 {
        if self.origin_indices[a] != self.origin_indices[b] {
            return self.squared_distance_across_origins(a, b);
        }
        let mut sums = f32x16::splat(simd, 0.0);
        for (x, y) in self.relative_coordinates[a].0.iter().zip(&self.relative_coordinates[b].0) {
            let difference = f32x16::load_array_ref(simd, x) - f32x16::load_array_ref(simd, y);
            sums += difference * difference;
        }
        // A fixed reduction order gives the same rounding at every SIMD width.
        let sums = sums.to_array();
        let partial_sums: [f32; 4] = array::from_fn(|i| (sums[i] + sums[i + 8]) + (sums[i + 4] + sums[i + 12]));
        f64::from((partial_sums[0] + partial_sums[2]) + (partial_sums[1] + partial_sums[3]))
    }

    fn squared_distance_across_origins(&self, a: usize, b: usize) -> f64 {
        let [origin_a, origin_b] = [a, b].map(|vertex| &self.origins[self.origin_indices[vertex] as usize]);
        let [x, y] = [a, b].map(|vertex| self.relative_coordinates[vertex].0.as_flattened());
        let difference: [f64; SET_DIMENSION] =
            array::from_fn(|dim| (origin_a[dim] - origin_b[dim]) + f64::from(x[dim] - y[dim]));
        dot(&difference, &difference)
    }
}

/// Draws currents whose covariance is the solver's matrix divided by [`SET_DIMENSION`], so that the squared coordinate
/// differences of a set sum to an estimate of R.
fn sample_currents(solver: &MultilevelSolver, seed: u64) -> VectorBlock {
    let magnitude = 1.0 / (SET_DIMENSION as f64).sqrt();
    let decode_signs = |bits: usize| Lanes::from_fn(|lane| if bits >> lane & 1 == 0 { magnitude } else { -magnitude });
    let sign_table: VectorBlock = (0..1 << LANES).map(decode_signs).collect();
    let mut random = Random::new(seed);
    let mut currents = vec![Lanes::default(); solver.len()];
    dispatch_simd!(simd, {
        for vertex in 0..solver.len() {
            let (neighbours, weights) = solver.adjacency_row(vertex);
            let ground_signs = sign_table[random.next_index(sign_table.len())].load(simd);
            let mut total = ground_signs * (LEAKAGE * solver.degrees[vertex]).sqrt();
            for (&neighbour, weight) in neighbours.iter().zip(weights) {
                let neighbour = neighbour as usize;
                if neighbour > vertex {
                    let current = sign_table[random.next_index(sign_table.len())].load(simd) * weight.sqrt();
                    total += current;
                    currents[neighbour] = Lanes::store(currents[neighbour].load(simd) - current);
                }
            }
            currents[vertex] = Lanes::store(currents[vertex].load(simd) + total);
        }
    });
    currents
}

/// Returns each vertex's origin index, and the vertex of each origin. In the solver's order, a vertex starts a new
/// origin if its approximate potentials are too far from those of the current origin.
fn select_origins(solver: &MultilevelSolver) -> (Vec<u32>, Vec<usize>) {
    let potentials = solver.apply_preconditioner(&sample_currents(solver, 0));
    let mut origin_indices = Vec::with_capacity(potentials.len());
    let mut origin_vertices = vec![0];
    for (vertex, lanes) in potentials.iter().enumerate() {
        // A vertex's distances are at least 1/d. This limit leaves them four significant digits, and keeps the squares
        // within the range of single precision.
        let max_offset = (200.0 / solver.degrees[vertex].sqrt()).min(1e12);
        let origin_lanes = &potentials[origin_vertices[origin_vertices.len() - 1]];
        if lanes.0.iter().zip(origin_lanes.0).any(|(value, origin)| (value - origin).abs() > max_offset) {
            origin_vertices.push(vertex);
        }
        origin_indices.push(origin_vertices.len() as u32 - 1);
    }
    (origin_indices, origin_vertices)
}
