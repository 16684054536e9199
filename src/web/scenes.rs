//! Builds scenes and figures in the Worker, so that the main thread only has to paint.

use serde::Deserialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::cache::get_or_try_init;
use super::errors::{ParseJs, ToJs};
use super::session::Session;
use super::transfer::{PackedScene, ViewState};
use crate::densify::explain::record_diffusion;
use crate::experiment::Comparison;
use crate::experiment::DataBounds;
use crate::report::Annotations;
use crate::scene::palette::build_palette;
use crate::scene::svg::{FigurePanel, render_figure};
use crate::scene::{Placement, Scene, SceneInput, SceneRequest, Viewport};
use crate::{Outcome, Result};

/// The maximum total number of values in the iterates of an animated solve.
const MAX_ITERATE_VALUES: usize = 40_000_000;

/// Describes the scene of one pane.
#[derive(Deserialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct PaneRequest {
    title: String,
    scene: SceneRequest,
    /// The result to draw instead of the current one.
    #[serde(default)]
    comparison: Option<Comparison>,
    /// The index of the iterate of the Dirichlet solve to draw.
    #[serde(default)]
    iterate: Option<usize>,
    /// The fraction of the filter's strength to draw, if not all of it.
    #[serde(default)]
    filter_fraction: Option<f64>,
    /// Fixed bounds, so that the picture does not move while points are added and erased.
    #[serde(default)]
    bounds: Option<DataBounds>,
    /// Places the points by their commute times: at 0 those before densifying, and at 1 those after.
    #[serde(default)]
    commute_layout: Option<f32>,
}

impl Session {
    fn get_iterates(&self) -> Result<&[Vec<f32>]> {
        let Outcome { densified, parameters, .. } = self.get_outcome()?;
        let Some(steps) = densified.steps() else { return Ok(&[]) };
        let max_count = (MAX_ITERATE_VALUES / steps.edginess.len().max(1)).clamp(3, 40);
        Ok(get_or_try_init(&self.cache.iterates, || record_diffusion(&steps.oracle, parameters, max_count))?)
    }

    fn build_pane_scene(&self, request: &PaneRequest) -> Result<Scene> {
        let Some(fraction) = request.commute_layout else {
            let layout = self.get_layout()?;
            return self.build_placed_scene(request, request.bounds.map(|bounds| Placement::new(layout, bounds)));
        };
        let (placement, note) = self.get_commute_placement(request.comparison, fraction)?;
        let mut scene = self.build_placed_scene(request, Some(placement))?;
        scene.metadata.legend.notes.extend(note);
        Ok(scene)
    }

    /// Builds the scene in `custom_placement`, or else in the data's own.
    fn build_placed_scene(&self, request: &PaneRequest, custom_placement: Option<Placement>) -> Result<Scene> {
        let dataset = self.get_dataset()?;
        let current = self.get_outcome()?;
        let placement = match &custom_placement {
            Some(placement) => placement,
            None => self.get_placement()?,
        };
        let column = self.get_colour_column(request.scene.column.as_deref());
        let input = SceneInput {
            dataset,
            outcome: current,
            placement,
            annotations: &self.cache.annotations,
            column: column.as_deref(),
            iterate: None,
            filter_fraction: request.filter_fraction.unwrap_or(1.0),
            reference_labels: None,
            edge_cache: None,
        };
        if let Some(comparison) = request.comparison {
            let outcome = &self.get_comparison_outcome(comparison)?;
            let annotations = &Annotations::new(dataset, outcome, &self.cache.names)?;
            let reference_labels = Some(&current.clustering.of[..]);
            return Ok(Scene::new(SceneInput { outcome, annotations, reference_labels, ..input }, &request.scene));
        }
        let iterate = match request.iterate {
            Some(index) => self.get_iterates()?.get(index).map(Vec::as_slice),
            None => None,
        };
        let is_animated = iterate.is_some() || request.filter_fraction.is_some();
        let edge_cache = (custom_placement.is_none() && !is_animated).then_some(&self.cache.edges);
        Ok(Scene::new(SceneInput { iterate, edge_cache, ..input }, &request.scene))
    }
}

#[wasm_bindgen]
impl Session {
    /// Computes the layout in advance, so that the first scene follows its result without delay.
    #[wasm_bindgen(js_name = computeLayout)]
    pub fn compute_layout(&self) -> Result<()> {
        self.get_layout().map(drop)
    }

    #[wasm_bindgen(js_name = buildScene)]
    pub fn build_scene(&self, request: Ts<PaneRequest>) -> Result<Ts<PackedScene>> {
        let scene = self.build_pane_scene(&request.parse_js()?)?;
        PackedScene::new(scene).to_js()
    }

    /// Renders `panes` as an SVG document in the light theme. Without marks, it is for compositing over their images.
    #[wasm_bindgen(js_name = exportFigure)]
    pub fn export_figure(&self, panes: Vec<Ts<PaneRequest>>, view: Ts<ViewState>, has_marks: bool) -> Result<Vec<u8>> {
        let ViewState { camera, size } = view.parse_js()?;
        let mut panels = Vec::new();
        for pane in panes {
            let pane = pane.parse_js()?;
            let mut scene = self.build_pane_scene(&pane)?;
            if !has_marks {
                scene.marks.clear();
            }
            let viewport = Viewport::new(&scene.metadata, camera, size);
            panels.push(FigurePanel { title: pane.title, scene, viewport });
        }
        Ok(render_figure(&panels, &build_palette(false)).into_bytes())
    }

    /// Counts the iterates of the Dirichlet solve that can be drawn.
    #[wasm_bindgen(js_name = countIterates)]
    pub fn count_iterates(&self) -> Result<usize> {
        Ok(self.get_iterates()?.len())
    }
}
