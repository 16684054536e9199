//! Force-directed layout of one level, with sampled repulsion and step sizes scaled as in Adam (Kingma and Ba).
//!
//! At distance d an edge attracts with d / (1 + d²), and any two vertices repel with about 1 / (d (1 + d²)). At short
//! range that is a spring layout, which suits small graphs. At long range both forces decay, so clusters separate.

use fearless_simd::dispatch;

use super::levels::LayoutLevel;
use crate::parallel::call_outlined;
use crate::random::Random;

/// The number of vertices that share one sample of repelling vertices, one per SIMD lane.
const LANES: usize = 16;
/// A level with fewer vertices spends the first half of its steps on strong linear springs. Like power iteration, they
/// move it towards its spectral layout, which has no twists.
const SMALL_VERTEX_COUNT: usize = 300;

fn choose_step_count(level: &LayoutLevel) -> usize {
    (800_000 / level.masses.len()).clamp(40, 150)
}

/// Returns a cost that is proportional to the running time of [`relax_positions`].
pub fn estimate_cost(level: &LayoutLevel) -> f64 {
    choose_step_count(level) as f64 * level.masses.len() as f64
}

/// Moves `positions` towards equilibrium, and calls `report_progress` with the completed fraction of the steps.
pub fn relax_positions(
    level: &LayoutLevel,
    positions: &mut [[f32; 2]],
    random: &mut Random,
    report_progress: &dyn Fn(f64),
) {
    let vertex_count = positions.len();
    let is_small = vertex_count < SMALL_VERTEX_COUNT;
    let step_count = choose_step_count(level);
    let total_mass: f32 = level.masses.iter().sum();
    // Gravity keeps separate components in view. A small graph gets more, which spreads it more evenly.
    let gravity = 3e-4 + (40.0 / (total_mass * total_mass)).min(0.03);
    // The vertices of a supernode start at the same position, so a jitter breaks the symmetry.
    for coordinate in positions.as_flattened_mut() {
        *coordinate += 0.1 * (random.next_uniform() as f32 - 0.5);
    }
    let mut forces = vec![[0.0; 2]; vertex_count];
    let mut moments = vec![ForceMoments::default(); vertex_count];
    for step in 0..step_count {
        report_progress(step as f64 / step_count as f64);
        call_outlined(|| compute_repulsion(level, total_mass, positions, random, &mut forces));
        let (strength, decay) = if is_small && step < step_count / 2 { (15.0, 0.0) } else { (1.0, 1.0) };
        call_outlined(|| add_attraction(level, positions, strength, decay, &mut forces));
        // For scale, a cluster has a diameter of about 2.
        let step_size = if is_small { 1.0 } else { 0.3 } * (1.0 - step as f32 / step_count as f32);
        call_outlined(|| {
            let vertices = positions.iter_mut().zip(&forces).zip(&mut moments).zip(&level.masses);
            for (((position, force), moments), mass) in vertices {
                let acceleration = [force[0] / mass - gravity * position[0], force[1] / mass - gravity * position[1]];
                moments.apply_step(position, acceleration, step_size);
            }
        });
    }
}

/// Moving averages of a vertex's force and of its squared norm. Dividing by the second, as in Adam, gives a hub, a leaf
/// and a whole cluster steps of the same size.
#[derive(Clone, Default)]
struct ForceMoments {
    mean: [f32; 2],
    mean_square: f32,
}

impl ForceMoments {
    fn apply_step(&mut self, position: &mut [f32; 2], [x, y]: [f32; 2], step_size: f32) {
        self.mean = [0.8 * self.mean[0] + 0.2 * x, 0.8 * self.mean[1] + 0.2 * y];
        self.mean_square = 0.95 * self.mean_square + 0.05 * (x * x + y * y);
        let factor = step_size / (self.mean_square + 1e-12).sqrt();
        *position = [position[0] + factor * self.mean[0], position[1] + factor * self.mean[1]];
    }
}

/// Sets `forces` to the repulsion from all vertices, which on a large level is estimated from a sample.
fn compute_repulsion(
    level: &LayoutLevel,
    total_mass: f32,
    positions: &[[f32; 2]],
    random: &mut Random,
    forces: &mut [[f32; 2]],
) {
    let vertex_count = positions.len();
    let sample_size = (80_000 / vertex_count).max(24).min(vertex_count);
    // Softening keeps one close pair from dominating a sample. A small graph gets less, so that no vertices overlap.
    let softening = if sample_size == vertex_count { (total_mass * 1e-5).min(0.01) } else { 0.01 };
    let strength = (total_mass / 100.0).min(2.0) * vertex_count as f32 / (sample_size as f32 * total_mass);
    let blocks = positions.chunks(LANES).zip(forces.chunks_mut(LANES)).zip(level.masses.chunks(LANES));
    dispatch!(fearless_simd::Level::new(), _ => for ((block, forces), masses) in blocks {
        let load_axis = |axis: usize| std::array::from_fn(|lane| block.get(lane).map_or(0.0, |point| point[axis]));
        let [xs, ys]: [[f32; LANES]; 2] = [load_axis(0), load_axis(1)];
        let mut sums = [[0.0; LANES]; 2];
        // Systematic sampling: every vertex is equally likely, and sorted data is covered evenly.
        let offset = random.next_uniform();
        let stride = vertex_count as f64 / sample_size as f64;
        for sample_index in 0..sample_size {
            let other = (((sample_index as f64 + offset) * stride) as usize).min(vertex_count - 1);
            let [x, y] = positions[other];
            let mass = level.masses[other];
            for lane in 0..LANES {
                let dx = xs[lane] - x;
                let dy = ys[lane] - y;
                let squared_distance = dx * dx + dy * dy;
                let factor = mass / ((softening + squared_distance) * (1.0 + squared_distance));
                sums[0][lane] += factor * dx;
                sums[1][lane] += factor * dy;
            }
        }
        for (lane, (force, mass)) in forces.iter_mut().zip(masses).enumerate() {
            *force = [strength * mass * sums[0][lane], strength * mass * sums[1][lane]];
        }
    });
}

/// Adds the attraction along each edge to `forces`. With a `decay` of 0 the edges are linear springs.
fn add_attraction(level: &LayoutLevel, positions: &[[f32; 2]], strength: f32, decay: f32, forces: &mut [[f32; 2]]) {
    for edge in level.graph.edges() {
        let (a, b) = edge.ends();
        let dx = positions[b][0] - positions[a][0];
        let dy = positions[b][1] - positions[a][1];
        let factor = strength * edge.weight as f32 / (1.0 + decay * (dx * dx + dy * dy));
        forces[a] = [forces[a][0] + factor * dx, forces[a][1] + factor * dy];
        forces[b] = [forces[b][0] - factor * dx, forces[b][1] - factor * dy];
    }
}
