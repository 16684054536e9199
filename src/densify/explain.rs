//! Traces one pair through the Dirichlet densifier's stages, and records the solver's iterates.

use std::collections::VecDeque;

use super::edginess::solve_harmonic;
use super::line_graph::{LineGraphSystem, TOLERANCE};
use super::walks::{TwoHopPath, find_return_paths};
use super::{Oracle, SketchSteps, Steps};
use crate::parameters::Walks;
use crate::sorting::sort_descending;
use crate::{Edge, Graph, Parameters, Result};

/// A seed counts as reached if its absorption probability exceeds this.
const MIN_PROBABILITY: f64 = 1e-9;

/// One pair's value at each stage of the densifier. A stage that the pair did not reach is `None`.
#[derive(Debug, Clone, PartialEq)]
pub struct PairExplanation {
    pub original_weight: f64,
    /// The two strongest two-hop paths, or as many as exist. Eq. 16 takes them as the outward and the return path, and
    /// gives no return walk with fewer.
    pub paths: Vec<TwoHopPath>,
    /// The vertices of a path of fewest edges in the original graph, with both endpoints, if the stages use the long
    /// walks and there is one.
    pub route: Vec<u32>,
    /// The diffusion cosine, if `route` is not empty.
    pub cosine: Option<f64>,
    /// Whether an endpoint selected the other from its random sample.
    pub is_far: bool,
    /// The strength of the pair's walks, as a fraction of the maximum.
    pub strength: Option<f64>,
    /// The pair's value on the line graph, if it is in the oracle.
    pub edginess: Option<f64>,
    pub is_seed: bool,
    /// The weight from the Dirichlet problem.
    pub inferred_weight: f64,
    /// The weight from the original graph.
    pub retained_weight: f64,
    pub filter_factor: f64,
    /// The balancing factors of the two endpoints.
    pub scales: [f64; 2],
    /// (`inferred_weight` + `retained_weight`) times `filter_factor` and both `scales`, unless the pair joins identical
    /// rows.
    pub weight: f64,
    /// The seeds that a walk from the pair can reach, weighted by probability (Eq. 27), in descending order.
    pub reached_seeds: Vec<Edge>,
}

/// Traces the pair (`a`, `b`) from `original` through `steps` to `densified`, with one sparse solve. All three must
/// have the same numbering.
pub fn explain_pair(
    original: &Graph,
    densified: &Graph,
    steps: Option<&Steps>,
    parameters: &Parameters,
    a: u32,
    b: u32,
) -> Result<PairExplanation> {
    original.check_vertex(a.max(b) as usize)?;
    let mut explanation = PairExplanation {
        original_weight: original.weight(a, b),
        paths: Vec::new(),
        route: Vec::new(),
        cosine: None,
        is_far: false,
        strength: None,
        edginess: None,
        is_seed: false,
        inferred_weight: 0.0,
        retained_weight: 0.0,
        filter_factor: 1.0,
        scales: [1.0; 2],
        weight: densified.weight(a, b),
        reached_seeds: Vec::new(),
    };
    let Some(steps) = steps else { return Ok(explanation) };
    if parameters.walks != Walks::Off && a != b {
        explanation.paths = find_return_paths(original, a, b);
    }
    if let Some(SketchSteps { sketch, far_pairs, .. }) = &steps.sketched
        && let Some(route) = find_route(original, a, b)
    {
        explanation.route = route;
        explanation.cosine = Some(sketch.compute_cosine(a as usize, b as usize).into());
        explanation.is_far = far_pairs.find(a, b).is_some();
        explanation.filter_factor = steps.compute_filter_factor(a, b);
    }
    explanation.retained_weight = steps.kept.weight(a, b);
    explanation.scales = [a, b].map(|endpoint| steps.scales[endpoint as usize]);
    if let Some(index) = steps.walks.find(a, b) {
        explanation.strength = Some(steps.walks.edges()[index].weight / steps.walks.max_weight());
    }
    if let Some(index) = steps.oracle.graph.find(a, b) {
        explanation.edginess = Some(steps.edginess[index]);
        explanation.inferred_weight = steps.inferred[index];
        explanation.is_seed = steps.oracle.is_seed[index];
        let system = LineGraphSystem::new(&steps.oracle, parameters.line_graph);
        explanation.reached_seeds = find_reached_seeds(&system, index)?;
    }
    Ok(explanation)
}

/// Finds a path of fewest edges from `source` to `target` by breadth-first search, and returns its vertices.
fn find_route(graph: &Graph, source: u32, target: u32) -> Option<Vec<u32>> {
    // The search starts at `target`, so each vertex that it reaches records its next vertex towards `target`.
    let mut successors = vec![None; graph.vertex_count()];
    successors[target as usize] = Some(target);
    let mut queue = VecDeque::from([target]);
    while successors[source as usize].is_none() {
        let vertex = queue.pop_front()?;
        for &neighbour in graph.neighbours(vertex as usize).0 {
            if successors[neighbour as usize].is_none() {
                successors[neighbour as usize] = Some(vertex);
                queue.push_back(neighbour);
            }
        }
    }
    let get_successor = |&vertex: &u32| successors[vertex as usize].filter(|_| vertex != target);
    Some(std::iter::successors(Some(source), get_successor).collect())
}

/// Computes the row of U (Eq. 27) for the oracle edge with index `start`, as seeds weighted by probability, in
/// descending order. The system is symmetric, so one solve with that edge as the source gives the whole row.
pub(super) fn find_reached_seeds(system: &LineGraphSystem, start: usize) -> Result<Vec<Edge>> {
    let edges = system.oracle.graph.edges();
    if system.oracle.is_seed[start] {
        return Ok(vec![Edge { weight: 1.0, ..edges[start] }]);
    }
    let start_value = system.coefficients[start] / system.column_scale(start);
    let sources = system.scatter_to_endpoints(|index| if index == start { start_value } else { 0.0 });
    let (potentials, _) = system.solve_potentials(&sources, TOLERANCE, |_| {})?;
    let potentials = system.refine_potentials(&sources, &potentials);

    let mut reached_seeds = Vec::new();
    for seed in system.oracle.seed_indices() {
        let (a, b) = edges[seed].ends();
        let probability = system.column_scale(seed) * (potentials[a] + potentials[b]);
        if probability > MIN_PROBABILITY {
            reached_seeds.push(Edge { weight: probability, ..edges[seed] });
        }
    }
    sort_descending(&mut reached_seeds, |seed| seed.weight);
    Ok(reached_seeds)
}

/// Records the harmonic values of the edges of `oracle` at up to `max_frames` iterates of the solver.
///
/// The first frame has only the seeds, and the last is the solution. Early iterates change most, so they are sampled
/// most densely.
pub fn record_diffusion(oracle: &Oracle, parameters: &Parameters, max_frames: usize) -> Result<Vec<Vec<f32>>> {
    let to_frame = |values: Vec<f64>| values.into_iter().map(|value| value as f32).collect();
    let mut frames = Vec::new();
    let mut iteration = 0;
    let mut next_recorded_iteration = 0;
    let mut record_iterate = |values| {
        if iteration == next_recorded_iteration && frames.len() + 1 < max_frames {
            frames.push(to_frame(values));
            next_recorded_iteration += 1 + iteration / 6;
        }
        iteration += 1;
    };
    let system = LineGraphSystem::new(oracle, parameters.line_graph);
    let (solution, _) = solve_harmonic(&system, parameters, Some(&mut record_iterate))?;
    frames.push(to_frame(solution));
    Ok(frames)
}
