//! `dirichlet_densifier._core`: the pipeline for Python. The estimator that wraps it is in
//! `python/dirichlet_densifier`.

mod data;
mod errors;
mod experiment;
mod run;
mod threads;

use dirichlet_densifier::{Parameters, Recipe};
use pyo3::exceptions::PyValueError;
use pyo3::prelude::*;
use serde_json::Value;

use crate::errors::create_value_error;

#[pymodule]
fn _core(module: &Bound<'_, PyModule>) -> PyResult<()> {
    module.add("VERSION", env!("CARGO_PKG_VERSION"))?;
    module.add_function(wrap_pyfunction!(resolve_parameters, module)?)?;
    module.add_class::<run::PipelineRun>()
}

/// Applies `overrides` to the parameters of `recipe`, and returns all parameters as JSON. An override consists of the
/// parameter's Python name, its JSON name and its value as JSON.
#[pyfunction]
fn resolve_parameters(recipe: &str, overrides: Vec<(String, String, String)>) -> PyResult<String> {
    let recipe: Recipe = serde_json::from_value(recipe.into()).map_err(|cause| create_value_error("recipe", cause))?;
    let mut fields = serde_json::to_value(recipe.parameters()).map_err(|cause| create_value_error("recipe", cause))?;
    // Validating after each override attributes an error to its parameter.
    for (python_name, json_name, json_value) in overrides {
        fields[&json_name] = serde_json::from_str::<Value>(&json_value)
            .map_err(|_| create_value_error(&python_name, format!("it cannot be {json_value}")))?;
        let parameters: Parameters =
            serde_json::from_value(fields.clone()).map_err(|cause| create_value_error(&python_name, cause))?;
        if let Err(error) = parameters.check() {
            return Err(PyValueError::new_err(error.to_string().replacen(&json_name, &python_name, 1)));
        }
    }
    Ok(fields.to_string())
}
