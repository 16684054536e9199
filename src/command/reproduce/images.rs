//! One of the paper's image collections, and its score under any parameters.

use std::io::Write;
use std::path::{Path, PathBuf};
use std::sync::Arc;

use crate::data::{DataFile, Dataset, ReadOptions, Source};
use crate::parameters::{Method, Recipe};
use crate::report::compute_nearest_neighbour_ari;
use crate::{Error, Graph, Outcome, Parameters, Pipeline, Progress, Result};

use super::published::{K_VALUES, ORACLE_FRACTIONS, PublishedTable, SEED_FRACTIONS};
use crate::command::status;

/// Returns the paper recipe for one cell of a table, given its indices into [`K_VALUES`], [`ORACLE_FRACTIONS`] and [`SEED_FRACTIONS`].
pub fn get_cell_parameters([k, oracle, seeds]: [usize; 3]) -> Parameters {
    Parameters {
        k: K_VALUES[k],
        oracle: ORACLE_FRACTIONS[oracle],
        seeds: SEED_FRACTIONS[seeds],
        ..Recipe::Paper.parameters()
    }
}

/// Lists every cell of a table. k changes slowest, so the pipeline searches for neighbours only once for each.
pub fn list_cells() -> impl Iterator<Item = [usize; 3]> {
    let with_k = |k| {
        (0..ORACLE_FRACTIONS.len())
            .flat_map(move |oracle| (0..SEED_FRACTIONS.len()).map(move |seeds| [k, oracle, seeds]))
    };
    (0..K_VALUES.len()).flat_map(with_k)
}

pub fn without_densifier(parameters: Parameters) -> Parameters {
    Parameters { method: Method::None, ..parameters }
}

/// The file is read on first use, and no score is computed twice.
pub struct ImageSet {
    pub published: &'static PublishedTable,
    path: PathBuf,
    loaded: Option<LoadedImages>,
    scores: Vec<(Parameters, f64)>,
}

pub struct LoadedImages {
    pub dataset: Dataset,
    pub classes: Vec<u32>,
    pipeline: Pipeline,
}

impl ImageSet {
    pub fn new(directory: &Path, published: &'static PublishedTable) -> Self {
        Self { published, path: directory.join(published.file), loaded: None, scores: Vec::new() }
    }

    pub fn file_path(&self) -> &Path {
        &self.path
    }

    pub fn get_or_load(&mut self) -> Result<&mut LoadedImages> {
        let read_images = |path: &Path| {
            let dataset = Source::File(DataFile::open(path, ReadOptions::default())?).load(Progress::NONE)?;
            let unlabelled = || Error::Data(format!("{} has no label column.", path.display()));
            let classes = dataset.labels.as_ref().ok_or_else(unlabelled)?.to_group_indices();
            Ok(LoadedImages { pipeline: Pipeline::new(dataset.input.clone()), dataset, classes })
        };
        let loaded = self.loaded.take().map_or_else(|| read_images(&self.path), Ok)?;
        Ok(self.loaded.insert(loaded))
    }

    /// Requests a single cluster, since no score here uses the clusters.
    pub fn run_pipeline(&mut self, parameters: Parameters) -> Result<Outcome> {
        self.get_or_load()?.pipeline.run(&Parameters { clusters: 1, ..parameters }, Progress::NONE)
    }

    pub fn build_graph(&mut self, parameters: Parameters) -> Result<Arc<Graph>> {
        Ok(self.run_pipeline(parameters)?.densified.graph.clone())
    }

    /// Returns the paper's score of `graph`, in per cent.
    pub fn score_graph(&mut self, graph: &Graph) -> Result<f64> {
        let score = 100.0 * compute_nearest_neighbour_ari(graph, &self.get_or_load()?.classes)?;
        // The whole command takes minutes, so each score is logged when it is ready.
        let name = self.published.name;
        let edge_count = graph.edges().len();
        _ = status::suspend_during(|| writeln!(std::io::stderr(), "{name}, {edge_count} edges: {score:.2}"));
        Ok(score)
    }

    pub fn score_parameters(&mut self, parameters: Parameters) -> Result<f64> {
        if let Some((_, score)) = self.scores.iter().find(|cached| cached.0 == parameters) {
            return Ok(*score);
        }
        let graph = self.build_graph(parameters)?;
        let score = self.score_graph(&graph)?;
        self.scores.push((parameters, score));
        Ok(score)
    }
}
