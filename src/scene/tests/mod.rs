//! Tests of entire scenes, and the fixture that they share.

mod building;
mod interaction;
mod rendering;

use super::legend::Legend;
use super::{Mark, Placement, Scene, SceneInput, SceneRequest, Viewport};
use crate::data::{Dataset, Generated, generate};
use crate::experiment::DataBounds;
use crate::experiment::{Camera, View};
use crate::layout::compute_layout;
use crate::report::Annotations;
use crate::{Outcome, Parameters, Pipeline, Progress};

struct Fixture {
    dataset: Dataset,
    outcome: Outcome,
    placement: Placement,
    annotations: Annotations,
}

impl Fixture {
    /// Two moons of `n` points in total, divided into two clusters.
    fn new(n: u32) -> Self {
        Self::with_parameters(n, Parameters { clusters: 2, ..Parameters::default() })
    }

    fn with_parameters(n: u32, parameters: Parameters) -> Self {
        Self::from_dataset(generate(&Generated { n, ..Generated::default() }).unwrap(), parameters)
    }

    fn from_dataset(dataset: Dataset, parameters: Parameters) -> Self {
        let outcome = Pipeline::new(dataset.input.clone()).run(&parameters, Progress::NONE).unwrap();
        let positions = compute_layout(&dataset, &outcome, Progress::NONE).unwrap();
        let placement = Placement::new(&positions, DataBounds::from_positions(&positions));
        Self { dataset, outcome, placement, annotations: Annotations::default() }
    }

    fn as_input(&self) -> SceneInput<'_> {
        SceneInput {
            dataset: &self.dataset,
            outcome: &self.outcome,
            placement: &self.placement,
            annotations: &self.annotations,
            column: None,
            iterate: None,
            filter_fraction: 1.0,
            reference_labels: None,
            edge_cache: None,
        }
    }

    fn build_scene(&self, request: SceneRequest) -> Scene {
        Scene::new(self.as_input(), &request)
    }
}

fn default_request() -> SceneRequest {
    let View { step, hidden, colouring, .. } = View::default();
    SceneRequest {
        step,
        hidden_layers: hidden,
        colouring,
        column: None,
        marked: None,
        selection: None,
        overlay: None,
        visible_bounds: None,
    }
}

fn create_viewport(scene: &Scene) -> Viewport {
    Viewport::new(&scene.metadata, Camera::default(), [800.0, 500.0])
}

fn find_lines(scene: &Scene, colour_index: u8) -> Vec<Mark> {
    scene.marks.iter().copied().filter(|mark| mark.glyph.is_line() && mark.colour_index == colour_index).collect()
}

/// Sums the counts of the legend's entries whose names start with `prefix`.
fn sum_legend_counts(scene: &Scene, prefix: &str) -> usize {
    let Legend { edges, points, .. } = &scene.metadata.legend;
    edges.iter().chain(points).filter(|entry| entry.name.starts_with(prefix)).map(|entry| entry.count.unwrap()).sum()
}
