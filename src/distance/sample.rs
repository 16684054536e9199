//! Resistances among a sample of the vertices, accurate enough to score full rankings and fast at any graph size.

use super::elimination::{EliminationPlan, LaplacianFactor, TableKind};
use super::estimate::{Estimator, WorkBudget};
use super::multilevel::MultilevelSolver;
use super::subgraphs::{VertexLocation, split_components};
use crate::sorting::sorted_by;
use crate::{Graph, Result};

/// Up to this vertex count, the exact table of a component is no slower than an estimate.
const MAX_EXACT_VERTICES: usize = 1200;

pub struct ResistanceSample {
    locations: Vec<VertexLocation>,
    /// `None` for a component without a sampled vertex.
    components: Vec<Option<ComponentResistances>>,
}

enum ComponentResistances {
    Exact { vertex_count: usize, table: Vec<f64> },
    Estimated(Box<Estimator>),
}

impl ComponentResistances {
    fn new(graph: &Graph, sampled_vertices: &[u32]) -> Result<Self> {
        let vertex_count = graph.vertex_count();
        // If a pivot is too small to invert, the estimator is the fallback.
        if vertex_count <= MAX_EXACT_VERTICES
            && let Ok(factor) = LaplacianFactor::new(graph, EliminationPlan::new(graph, 0)?.into())
        {
            return Ok(Self::Exact { vertex_count, table: factor.compute_all_pairs(TableKind::Resistance) });
        }
        let solver = MultilevelSolver::new(graph)?;
        let estimator = Estimator::for_subset(solver.into(), &WorkBudget::COARSE, sampled_vertices)?;
        Ok(Self::Estimated(Box::new(estimator)))
    }

    fn for_each_row(&self, sources: &[u32], targets: &[u32], mut visit: impl FnMut(usize, &[f64])) {
        match self {
            Self::Estimated(estimator) => estimator.for_each_row(sources, targets, visit),
            Self::Exact { vertex_count, table } => {
                for (index, &source) in sources.iter().enumerate() {
                    let row = &table[source as usize * vertex_count..][..*vertex_count];
                    let resistances: Vec<f64> = targets.iter().map(|&target| row[target as usize]).collect();
                    visit(index, &resistances);
                }
            }
        }
    }
}

impl ResistanceSample {
    /// Prepares the resistances among `vertices`, which may contain duplicates.
    pub fn new(graph: &Graph, vertices: impl Iterator<Item = u32>) -> Result<Self> {
        let (subgraphs, locations) = split_components(graph);
        let mut local_samples = vec![Vec::new(); subgraphs.len()];
        for vertex in vertices {
            let location = locations[vertex as usize];
            local_samples[location.component as usize].push(location.local_index);
        }
        let mut components = Vec::new();
        for (subgraph, local_sample) in subgraphs.into_iter().zip(local_samples) {
            if local_sample.is_empty() {
                components.push(None);
            } else {
                components.push(Some(ComponentResistances::new(&subgraph.graph, &local_sample)?));
            }
        }
        Ok(Self { locations, components })
    }

    /// Calls `visit(index, resistances)` with the resistances from each `sources[index]` to `targets`, in unspecified
    /// order. Both lists must be subsets of the sample.
    pub fn for_each_row(&self, sources: &[u32], targets: &[u32], mut visit: impl FnMut(usize, &[f64])) {
        let get_component = |vertex: u32| self.locations[vertex as usize].component;
        let get_local_index = |vertex: u32| self.locations[vertex as usize].local_index;
        let rows_by_component = sorted_by(0..sources.len(), |&row| get_component(sources[row]).into());
        for rows in rows_by_component.chunk_by(|&a, &b| get_component(sources[a]) == get_component(sources[b])) {
            let component = get_component(sources[rows[0]]);
            let Some(resistances) = &self.components[component as usize] else { continue };
            let columns: Vec<usize> =
                (0..targets.len()).filter(|&column| get_component(targets[column]) == component).collect();
            let local_sources: Vec<u32> = rows.iter().map(|&row| get_local_index(sources[row])).collect();
            let local_targets: Vec<u32> = columns.iter().map(|&column| get_local_index(targets[column])).collect();
            let mut full_row = vec![f64::INFINITY; targets.len()];
            resistances.for_each_row(&local_sources, &local_targets, |index, local_row| {
                for (&column, &resistance) in columns.iter().zip(local_row) {
                    full_row[column] = resistance;
                }
                visit(rows[index], &full_row);
            });
        }
    }
}
