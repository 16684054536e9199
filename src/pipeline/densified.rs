//! The densifier's output, translated from vertices to the user's rows.

use std::sync::{Arc, OnceLock};

use super::graphs::OriginalGraph;
use crate::densify::sketch::WalkSketch;
use crate::densify::{DensifierOutput, Oracle, SketchSteps, Steps, dirichlet};
use crate::graph::Numbering;
use crate::parameters::Method;
use crate::{Edge, Graph, Parameters, Progress};

/// A densified graph, H, with a vertex for each row of the input.
#[derive(Debug, Clone)]
pub struct Densified {
    pub graph: Arc<Graph>,
    /// `None` unless the method is [`Method::Dirichlet`].
    pub(crate) steps: Option<LazySteps>,
    /// The relative residual of the method's solver, or 0 if it has none.
    pub residual: f64,
    /// The step count of the long walks, if the method took any.
    pub walk_length: Option<u32>,
    /// Notes for the user, one sentence each.
    pub notes: Vec<String>,
}

impl Densified {
    /// Translates `output`, which the densifier computed from `original` with `parameters`, to rows.
    pub(super) fn from_output(output: &DensifierOutput, original: &OriginalGraph, parameters: &Parameters) -> Self {
        let numbering = &original.numbering;
        let steps = (parameters.method == Method::Dirichlet).then(|| LazySteps {
            seeds: numbering.map_edges_to_rows(&output.seeds),
            vertex_graph: original.vertex_graph.clone(),
            numbering: numbering.clone(),
            parameters: *parameters,
            cache: OnceLock::new(),
        });
        let graph = Arc::new(numbering.map_graph_to_rows(&output.graph));
        Self { graph, steps, residual: output.residual, walk_length: output.walk_length, notes: output.notes.clone() }
    }

    /// Wraps `graph` as the result of [`Method::None`].
    pub(super) fn unchanged(graph: Arc<Graph>) -> Self {
        Self { graph, steps: None, residual: 0.0, walk_length: None, notes: Vec::new() }
    }

    /// Returns the intermediate results of the Dirichlet method, or `None` for any other method. The first call runs
    /// the densifier again.
    pub fn steps(&self) -> Option<&Steps> {
        let lazy = self.steps.as_ref()?;
        Some(lazy.cache.get_or_init(|| lazy.replay_densifier()))
    }

    /// The seeds of the Dirichlet method, in the order of [`Graph::edges`]. Other methods have none.
    pub(super) fn seed_edges(&self) -> &[Edge] {
        self.steps.as_ref().map_or(&[], |lazy| lazy.seeds.edges())
    }
}

/// The inputs from which [`Steps`] are recomputed on demand, since they take several times the memory of H and are
/// seldom needed.
#[derive(Debug, Clone)]
pub(crate) struct LazySteps {
    /// On rows.
    seeds: Graph,
    /// W on vertices.
    vertex_graph: Arc<Graph>,
    numbering: Arc<Numbering>,
    parameters: Parameters,
    cache: OnceLock<Steps>,
}

impl LazySteps {
    fn replay_densifier(&self) -> Steps {
        let mut steps = Steps::empty();
        dirichlet::densify_graph(&self.vertex_graph, &self.parameters, Progress::NONE, Some(&mut steps))
            .expect("the densifier is deterministic, and has already succeeded on this graph with these parameters");
        map_steps_to_rows(steps, &self.numbering)
    }
}

fn map_steps_to_rows(steps: Steps, numbering: &Numbering) -> Steps {
    let walks = numbering.map_edges_to_rows(steps.walks.edges());
    // The largest field is freed before the next is translated.
    drop(steps.walks);
    let (oracle_graph, old_indices) = numbering.map_edges_to_rows_with_indices(steps.oracle.graph.edges());
    drop(steps.oracle.graph);
    Steps {
        walks,
        oracle: Oracle { graph: oracle_graph, is_seed: gather_values(&steps.oracle.is_seed, &old_indices) },
        edginess: gather_values(&steps.edginess, &old_indices),
        inferred: gather_values(&steps.inferred, &old_indices),
        kept: numbering.map_edges_to_rows(steps.kept.edges()),
        scales: numbering.map_values_to_rows(&steps.scales),
        sketched: steps.sketched.map(|SketchSteps { sketch, far_pairs, filter_strength }| SketchSteps {
            sketch: WalkSketch { directions: numbering.map_values_to_rows(&sketch.directions), ..sketch },
            far_pairs: numbering.map_edges_to_rows(far_pairs.edges()),
            filter_strength,
        }),
    }
}

fn gather_values<T: Copy>(values: &[T], indices: &[u32]) -> Vec<T> {
    indices.iter().map(|&index| values[index as usize]).collect()
}
