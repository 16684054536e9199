//! Converts errors to Python's built-in exceptions.

use dirichlet_densifier::Error;
use pyo3::PyErr;
use pyo3::exceptions::{PyRuntimeError, PyValueError};

/// Creates the `ValueError` for an invalid argument.
pub fn create_value_error(argument_name: &str, cause: impl std::fmt::Display) -> PyErr {
    PyValueError::new_err(format!("Invalid {argument_name}: {cause}."))
}

pub fn to_exception(error: Error) -> PyErr {
    match error {
        Error::NotConverged { .. } => PyRuntimeError::new_err(error.to_string()),
        _ => PyValueError::new_err(error.to_string()),
    }
}
