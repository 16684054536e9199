//! Reads and writes experiments for the page.

use js_sys::{Array, Reflect, Uint8Array};
use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::errors::{ParseJs, ToJs};
use crate::Result;
use crate::data::{Bytes, Source};
use crate::experiment::{Experiment, TOUR_RANGES, Verdict, migrate_workbook};

/// Creates the default experiment, which has this program's format and version.
#[wasm_bindgen(js_name = createDefaultExperiment)]
pub fn create_default_experiment() -> Result<Ts<Experiment>> {
    Experiment::new(Source::default(), Default::default()).to_js()
}

/// Reads an experiment file or a link. An embedded file is returned as bytes, since its base64 may exceed the maximum
/// length of a JavaScript string.
#[wasm_bindgen(js_name = readExperiment)]
pub fn read_experiment(text: &[u8]) -> Result<Ts<Experiment>> {
    let mut experiment = Experiment::from_text(text)?;
    let file_bytes = match &mut experiment.source {
        Source::File(file) => Some(std::mem::replace(&mut file.bytes, [].into())),
        _ => None,
    };
    let tour_files = experiment.tour.as_mut().map(|tour| std::mem::take(&mut tour.files));
    let experiment = experiment.to_js()?;
    if let Some(files) = tour_files {
        set_tour_files(&experiment.js_value(), &files).expect("a tour serialises as an object");
    }
    if let Some(bytes) = file_bytes {
        set_file_bytes(&experiment.js_value(), &bytes).expect("a file source serialises as source.file");
    }
    Ok(experiment)
}

fn set_file_bytes(experiment: &JsValue, bytes: &[u8]) -> Option<bool> {
    let source = Reflect::get(experiment, &"source".into()).ok()?;
    let file = Reflect::get(&source, &"file".into()).ok()?;
    Reflect::set(&file, &"bytes".into(), &Uint8Array::from(bytes)).ok()
}

fn set_tour_files(experiment: &JsValue, files: &[Bytes]) -> Option<bool> {
    let tour = Reflect::get(experiment, &"tour".into()).ok()?;
    let files: Array = files.iter().map(|bytes| Uint8Array::from(&bytes[..])).collect();
    Reflect::set(&tour, &"files".into(), &files).ok()
}

/// Returns a tour's maximum view count, and the maximum lengths of a title, a text and a formula.
#[wasm_bindgen(js_name = getTourLimits)]
pub fn get_tour_limits() -> Vec<f64> {
    TOUR_RANGES.map(|range| range.max).into()
}

/// Writes an experiment file as UTF-8 bytes, since a large one exceeds the maximum length of a JavaScript string.
#[wasm_bindgen(js_name = writeExperiment)]
pub fn write_experiment(experiment: Ts<Experiment>) -> Result<Vec<u8>> {
    Ok(experiment.parse_js()?.to_json().into_bytes())
}

/// Writes the URL fragment of an experiment's link, without the `#`.
#[wasm_bindgen(js_name = writeLink)]
pub fn write_link(experiment: Ts<Experiment>) -> Result<String> {
    experiment.parse_js()?.to_link()
}

/// Describes the experiment's run, if it may be very long.
#[wasm_bindgen(js_name = describeLongRun)]
pub fn describe_long_run(experiment: Ts<Experiment>) -> Result<Option<String>> {
    let mut experiment = experiment.parse_js()?;
    migrate_workbook(&mut experiment.source);
    experiment.describe_long_run()
}

/// Compares the `fingerprint` of a new run with the one that the experiment recorded.
#[wasm_bindgen(js_name = verifyReplay)]
pub fn verify_replay(experiment: Ts<Experiment>, fingerprint: &str) -> Result<Ts<Verdict>> {
    experiment.parse_js()?.verdict(fingerprint).to_js()
}
