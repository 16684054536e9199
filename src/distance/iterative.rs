//! Solves for one pair's potentials by conjugate gradients, on graphs where elimination has too much fill-in.

use super::accuracy::{Accuracy, Measured};
use super::multilevel::MultilevelSolver;
use crate::linalg::lanes::{LANES, Lanes, VectorBlock};
use crate::{Error, Graph, Result};

/// The relative error, in the Laplacian's energy norm, at which each inner solve stops.
const TOLERANCE: f64 = 1e-6;
const MAX_REFINEMENT_ROUNDS: usize = 3;
/// The residual at which refinement stops.
pub const TARGET_RESIDUAL: f64 = 1e-9;
/// A larger final residual is an error.
const MAX_RESIDUAL: f64 = 1e-6;

/// Solves for the potentials of a unit current from `a` to `b`. `graph` is connected, and `solver` was built from it.
///
/// The residual is the 1-norm of the residual currents. By the maximum principle it bounds the relative error of R.
/// A single solve would stagnate near 1e-9, because its potentials drift by a common offset and lose precision. So each
/// round solves for the residual currents (Wilkinson's iterative refinement).
pub fn solve_dipole(graph: &Graph, solver: &MultilevelSolver, a: usize, b: usize) -> Result<Measured<Vec<f64>>> {
    let mut target_currents = vec![0.0; graph.vertex_count()];
    target_currents[a] += 1.0;
    target_currents[b] -= 1.0;
    let mut potentials = vec![0.0; graph.vertex_count()];
    let mut residual_currents = target_currents.clone();
    let mut residual = f64::INFINITY;
    for _ in 0..MAX_REFINEMENT_ROUNDS {
        add_correction(&mut potentials, solver, &residual_currents)?;
        let outflows = compute_outflows(graph, &potentials);
        residual_currents = target_currents.iter().zip(outflows).map(|(target, actual)| target - actual).collect();
        residual = residual_currents.iter().map(|current| current.abs()).sum();
        if residual <= TARGET_RESIDUAL {
            break;
        }
    }
    if residual <= MAX_RESIDUAL {
        return Ok(Measured { value: potentials, accuracy: Accuracy::Iterative { residual } });
    }
    Err(Error::NotConverged { solver: "solver for the pair's potentials", residual })
}

/// Adds to `potentials` the solution for `currents`, shifted to a degree-weighted mean of 0.
fn add_correction(potentials: &mut [f64], solver: &MultilevelSolver, currents: &[f64]) -> Result<()> {
    let mut rhs: VectorBlock =
        solver.graph_vertices.iter().map(|&vertex| Lanes([currents[vertex as usize]; LANES])).collect();
    solver.centre_currents(&mut rhs);
    let correction = solver.solve_potentials(rhs, TOLERANCE)?.potentials;
    let weighted_sum: f64 = correction.iter().zip(&solver.degrees).map(|(lanes, degree)| lanes.0[0] * degree).sum();
    let mean = weighted_sum / solver.degrees.iter().sum::<f64>();
    for (&vertex, lanes) in solver.graph_vertices.iter().zip(correction) {
        potentials[vertex as usize] += (lanes.0[0] - mean) / solver.scale.max_weight;
    }
    Ok(())
}

/// Computes L·`potentials`, the net current that leaves each vertex.
pub fn compute_outflows(graph: &Graph, potentials: &[f64]) -> Vec<f64> {
    let mut currents = vec![0.0; potentials.len()];
    for edge in graph.edges() {
        let (a, b) = edge.ends();
        let current = edge.weight * (potentials[a] - potentials[b]);
        currents[a] += current;
        currents[b] -= current;
    }
    currents
}
