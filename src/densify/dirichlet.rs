//! The Dirichlet densifier's sequence of stages, and its size limits.

use std::cell::LazyCell;

use super::assembly::{assemble_graph, compute_retained_edges, infer_weights};
use super::balance::balance_degrees;
use super::edginess::solve_edginess;
use super::filter::filter_edges;
use super::long_walks::Candidates;
use super::sketch::WalkSketch;
use super::{DensifierOutput, Oracle, SketchSteps, Steps, absorption, walks};
use crate::error::format_count;
use crate::parameters::{Edginess, Selection, Walks};
use crate::{Error, Graph, Parameters, Progress, Result, Stage};

/// The long walks and the stages after them take over 2 kB a vertex at their peak.
const MAX_WASM_VERTICES: usize = 1_200_000;
/// The maximum product of the vertex count and an explicit `edges_per_vertex`. Each pair takes about 50 bytes.
const MAX_CANDIDATE_PAIRS: u64 = if cfg!(target_arch = "wasm32") { 48_000_000 } else { 200_000_000 };

/// Rejects, before any work is done, an input that is too large for the walks or the solver. `k` is `None` if the input
/// is a graph.
pub fn check_size(vertex_count: usize, k: Option<usize>, parameters: &Parameters) -> Result<()> {
    if let Some(k) = k
        && !matches!(parameters.walks, Walks::Off | Walks::Long)
    {
        walks::check_size(&vec![k as u32; vertex_count])?;
    }
    if cfg!(target_arch = "wasm32") && parameters.walks == Walks::Long && vertex_count > MAX_WASM_VERTICES {
        return Err(Error::Limit(format!(
            "The point count {} exceeds the maximum of {} that can be densified in the 4 GB that WebAssembly has. Use \
             the densify command or the Python package, set the method to none, or use a subset of the data.",
            format_count(vertex_count),
            format_count(MAX_WASM_VERTICES)
        )));
    }
    let max_edges_per_vertex = MAX_CANDIDATE_PAIRS / vertex_count as u64;
    if parameters.walks == Walks::Long && u64::from(parameters.edges_per_vertex) > max_edges_per_vertex {
        return Err(Error::Limit(format!(
            "For {} vertices, edgesPerVertex may be at most {max_edges_per_vertex}, not {}.",
            format_count(vertex_count),
            parameters.edges_per_vertex
        )));
    }
    match parameters.edginess {
        Edginess::Probability | Edginess::ScaledProbability => absorption::check_size(vertex_count),
        Edginess::Off | Edginess::Harmonic => Ok(()),
    }
}

/// Runs every stage on `original`. Under the default recipe, time and memory are linear in its edge count.
///
/// Each stage reuses the memory of the one before, so a copy of its result is recorded only if `steps` is given.
///
/// # Errors
///
/// Fails if the graph is too large for the walks, if global selection has no candidate, or if the solver does not
/// converge.
pub fn densify_graph(
    original: &Graph,
    parameters: &Parameters,
    progress: Progress,
    mut steps: Option<&mut Steps>,
) -> Result<DensifierOutput> {
    let vertex_count = original.vertex_count();
    let is_global = parameters.selection == Selection::Global;

    progress.report(Stage::Walks, 0.0);
    let components = LazyCell::new(|| original.components());
    let sketch =
        parameters.needs_sketch().then(|| WalkSketch::new(original, &components, parameters.walk_length, progress));
    let mut far_pairs = Graph::from_sorted(vertex_count, Vec::new());
    let walks = match (parameters.walks, &sketch) {
        (Walks::Long, Some(sketch)) => {
            let candidates =
                Candidates::select_from(original, &components, sketch, parameters.edges_per_vertex, progress);
            if steps.is_some() {
                far_pairs = candidates.to_far_graph();
            }
            candidates.into_graph()
        }
        (form, _) => walks::compute_return_walks(original, form)?,
    };
    if is_global && walks.edges().is_empty() && !original.edges().is_empty() {
        return Err(Error::Data(
            "This graph has no return walk: no two vertices have two neighbours in common. \
             The adaptive recipe uses longer walks, and can densify it."
                .into(),
        ));
    }
    if let Some(steps) = &mut steps {
        steps.walks = walks.clone();
    }

    progress.report(Stage::Oracle, 0.0);
    let oracle = Oracle::select_from(walks, parameters.selection, parameters.oracle, parameters.seeds);

    progress.report(Stage::Diffusion, 0.0);
    let (edginess, residual) = solve_edginess(&oracle, parameters, progress)?;
    if let Some(steps) = &mut steps {
        steps.oracle = oracle.clone();
        steps.edginess = edginess.clone();
    }

    let inferred_weights = infer_weights(&oracle, edginess, parameters);
    let seeds = oracle.seeds().copied().collect();
    let retained_edges = compute_retained_edges(original, parameters.selection);
    if let Some(steps) = &mut steps {
        steps.inferred = inferred_weights.clone();
        steps.kept = Graph::from_sorted(vertex_count, retained_edges.clone());
    }

    let mut graph = assemble_graph(oracle.graph, inferred_weights, retained_edges);
    let filter_strength = parameters.filter as f32;
    if let Some(sketch) = sketch.as_ref().filter(|_| filter_strength > 0.0) {
        graph = filter_edges(graph, sketch, filter_strength);
    }
    let (graph, scales) = if parameters.balance { balance_degrees(graph) } else { (graph, vec![1.0; vertex_count]) };
    let walk_length = sketch.as_ref().map(|sketch| sketch.walk_length);
    if let Some(steps) = steps {
        steps.sketched = sketch.map(|sketch| SketchSteps { sketch, far_pairs, filter_strength });
        steps.scales = scales;
    }

    // Local selection retains every original edge, so it strands no vertex.
    let note = if is_global { describe_stranded_vertices(original, &graph) } else { None };
    Ok(DensifierOutput { graph, seeds, residual, walk_length, notes: Vec::from_iter(note) })
}

/// Returns a note if any vertex has an edge in `original` and none in `densified`.
fn describe_stranded_vertices(original: &Graph, densified: &Graph) -> Option<String> {
    let edge_counts = original.edge_counts().into_iter().zip(densified.edge_counts());
    let stranded_count = edge_counts.filter(|&(before, after)| before > 0 && after == 0).count();
    (stranded_count > 0).then(|| {
        format!("The global thresholds left {stranded_count} of {} vertices without an edge.", original.vertex_count())
    })
}
