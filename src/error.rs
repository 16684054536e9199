//! The crate's error type, and the formatting that its messages share.

use std::fmt;

use serde::Serialize;

/// The result of any fallible function of this crate.
pub type Result<T> = std::result::Result<T, Error>;

/// A failure. Its message is a complete sentence that names the cause.
#[derive(Debug, Clone, PartialEq)]
#[non_exhaustive]
pub enum Error {
    /// A file cannot be read under any options: it is damaged, truncated, too large or in an unsupported format.
    File(String),
    /// The data cannot be used as it was read.
    Data(String),
    /// A parameter is out of range, or conflicts with another.
    Parameter(String),
    /// The job exceeds a documented limit, and was rejected before it started.
    Limit(String),
    /// An iterative solver stopped before it reached its tolerance.
    NotConverged {
        /// The solver's name.
        solver: &'static str,
        /// The relative residual that it reached.
        residual: f64,
    },
}

/// The variant of an [`Error`], without its data. In JavaScript it is the `kind` property of the thrown `Error`.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
#[non_exhaustive]
pub enum ErrorKind {
    File,
    Data,
    Parameter,
    Limit,
    NotConverged,
}

impl Error {
    pub fn kind(&self) -> ErrorKind {
        match self {
            Self::File(_) => ErrorKind::File,
            Self::Data(_) => ErrorKind::Data,
            Self::Parameter(_) => ErrorKind::Parameter,
            Self::Limit(_) => ErrorKind::Limit,
            Self::NotConverged { .. } => ErrorKind::NotConverged,
        }
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::File(message) | Self::Data(message) | Self::Parameter(message) | Self::Limit(message) => {
                f.write_str(message)
            }
            Self::NotConverged { solver, residual } => {
                write!(f, "The {solver} did not converge: its residual is {residual:.1e}.")
            }
        }
    }
}

impl std::error::Error for Error {}

/// Lets a binding return [`Result`]: JavaScript receives an `Error` with the message and a `kind` property.
#[cfg(feature = "web")]
impl From<Error> for wasm_bindgen::JsValue {
    fn from(error: Error) -> Self {
        let js_error = js_sys::Error::new(&error.to_string());
        let kind = serde_wasm_bindgen::to_value(&error.kind()).expect("a unit variant serialises as a string");
        js_sys::Reflect::set(&js_error, &"kind".into(), &kind).expect("a new Error is an object");
        js_error.into()
    }
}

/// Formats an integer with thousands separators: 2,400,000.
pub(crate) fn format_count(count: impl ToString) -> String {
    let mut digits = count.to_string();
    for index in (1..digits.len().saturating_sub(2)).rev().step_by(3) {
        digits.insert(index, ',');
    }
    digits
}
