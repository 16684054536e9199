//! Defaults, ranges and colours for the page's controls, so that they are defined only in Rust.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::errors::{ParseJs, ToJs};
use crate::data::Generated;
use crate::experiment::{self, Comparison, View};
use crate::parameters::{PipelinePart, Recipe, SETTINGS, ValidRange};
use crate::scene::palette::{build_palette, format_hex};
use crate::{Parameters, Result};

#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct Defaults {
    generated: Generated,
    /// The data that the page displays first: a sample that is typical of its settings (docs/page.md).
    initial_data: Generated,
    adaptive: Parameters,
    paper: Parameters,
    view: View,
    /// The valid range of each numeric setting of the parameters and the generators.
    ranges: Vec<ValidRange>,
    /// Each parameter with its part of the pipeline, in the pipeline's order.
    #[tsify(type = "[keyof Parameters, PipelinePart][]")]
    parts: Vec<(&'static str, PipelinePart)>,
}

#[wasm_bindgen(js_name = readDefaults)]
pub fn read_defaults() -> Result<Ts<Defaults>> {
    let generated = Generated::default();
    let adaptive = Recipe::Adaptive.parameters();
    let ranges = generated.list_ranges().into_iter().chain(adaptive.numeric_ranges()).map(|(range, _)| range).collect();
    let defaults = Defaults {
        generated,
        initial_data: Generated { d: -3.0, noise_columns: 20, ..Generated::default() },
        adaptive,
        paper: Recipe::Paper.parameters(),
        view: View::default(),
        ranges,
        parts: SETTINGS.iter().map(|setting| (setting.name, setting.part)).collect(),
    };
    defaults.to_js()
}

/// Whether the parameter called `name` has any effect, given `parameters` and data with `dims` features.
#[wasm_bindgen(js_name = isParameterApplicable)]
pub fn is_parameter_applicable(name: &str, parameters: Ts<Parameters>, dims: usize) -> Result<bool> {
    let parameters = parameters.parse_js()?;
    Ok(SETTINGS.iter().any(|setting| setting.name == name && (setting.applies)(&parameters, dims)))
}

/// Returns the CSS colour of each colour index.
#[wasm_bindgen(js_name = getPaletteColours)]
pub fn get_palette_colours(is_dark: bool) -> Vec<String> {
    build_palette(is_dark).into_iter().map(format_hex).collect()
}

/// Returns a copy of `settings` with the point (`x`, `y`) added.
#[wasm_bindgen(js_name = addPoint)]
pub fn add_point(settings: Ts<Generated>, x: f64, y: f64) -> Result<Ts<Generated>> {
    let mut settings = settings.parse_js()?;
    settings.add_point([x, y]);
    settings.to_js()
}

/// Returns a copy of `settings` with `vertices` erased. They are indices into the data of the `displayed` settings,
/// which lag behind `settings` while a run is in progress.
#[wasm_bindgen(js_name = erasePoints)]
pub fn erase_points(settings: Ts<Generated>, displayed: Ts<Generated>, vertices: &[u32]) -> Result<Ts<Generated>> {
    let mut settings = settings.parse_js()?;
    let displayed = displayed.parse_js()?;
    let mut edited = displayed.clone();
    edited.erase_points(vertices);
    // Apply the difference between `displayed` and `edited` to `settings`.
    settings.added.retain(|point| edited.added.contains(point) || !displayed.added.contains(point));
    settings.erased.extend(edited.erased.iter().filter(|point| !displayed.erased.contains(point)));
    settings.erased.sort_unstable();
    settings.erased.dedup();
    settings.to_js()
}

/// Returns a copy of `current` with the value of `recipe` for each parameter in which the recipes differ.
#[wasm_bindgen(js_name = applyRecipe)]
pub fn apply_recipe(current: Ts<Parameters>, recipe: Ts<Recipe>) -> Result<Ts<Parameters>> {
    experiment::with_recipe(current.parse_js()?, recipe.parse_js()?).to_js()
}

/// Returns the parameters of the result that `comparison` sets beside the `current` one.
#[wasm_bindgen(js_name = getComparisonParameters)]
pub fn get_comparison_parameters(comparison: Ts<Comparison>, current: Ts<Parameters>) -> Result<Ts<Parameters>> {
    comparison.parse_js()?.resolve_parameters(current.parse_js()?).to_js()
}
