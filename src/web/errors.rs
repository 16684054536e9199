//! Converts the errors of other libraries and of the browser to [`Error`], which gives them a kind.

use serde::Serialize;
use serde::de::DeserializeOwned;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use crate::{Error, Result};

// These two traits stand in for `From<tsify::Error> for Error`, which would break type inference across the crate, and
// only under the `web` feature.

/// Converts an argument from JavaScript.
pub(super) trait ParseJs<T> {
    /// Fails with [`Error::Parameter`] if the value does not match its declared type.
    fn parse_js(&self) -> Result<T>;
}

impl<T: Tsify<JsType: Clone> + DeserializeOwned> ParseJs<T> for Ts<T> {
    fn parse_js(&self) -> Result<T> {
        self.to_rust().map_err(|error| Error::Parameter(error.to_string()))
    }
}

/// Converts a return value to JavaScript.
pub(super) trait ToJs: Tsify + Serialize + Sized {
    /// Fails with [`Error::Data`] if JavaScript cannot represent the value.
    fn to_js(&self) -> Result<Ts<Self>> {
        Ts::from_rust(self).map_err(|error| Error::Data(error.to_string()))
    }
}

impl<T: Tsify + Serialize> ToJs for T {}

pub(super) fn convert_write_error(error: std::io::Error) -> Error {
    Error::File(format!("The file could not be written: {error}."))
}

/// Creates the error for a graphics feature or resource that the browser does not provide.
pub(super) fn create_graphics_error(cause: &str) -> Error {
    Error::Limit(format!("The browser cannot draw the picture: {cause}."))
}

/// Converts an exception that a canvas or WebGL call threw.
pub(super) fn convert_graphics_exception(exception: JsValue) -> Error {
    let message = exception.dyn_ref::<js_sys::Error>().map(|error| String::from(error.message()));
    create_graphics_error(message.as_deref().unwrap_or("a canvas call failed").trim_end_matches('.'))
}
