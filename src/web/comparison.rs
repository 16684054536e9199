//! The result that the current one is compared with.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::errors::{ParseJs, ToJs};
use super::session::Session;
use crate::experiment::Comparison;
use crate::report::Summary;
use crate::{Outcome, Pipeline, Result};

impl Session {
    pub(super) fn get_comparison_outcome(&self, comparison: Comparison) -> Result<Outcome> {
        if let Some((cached_comparison, outcome)) = &*self.cache.comparison.borrow()
            && *cached_comparison == comparison
        {
            return Ok(outcome.clone());
        }
        let input = &self.get_dataset()?.input;
        let current = self.get_outcome()?;
        let parameters = comparison.resolve_parameters(current.parameters);
        let outcome = self.run_with_progress(|progress| match comparison {
            Comparison::Before => current.undensified(progress),
            _ => {
                let mut pipeline = self.cache.comparison_pipeline.borrow_mut();
                pipeline.get_or_insert_with(|| Pipeline::new(input.clone())).run(&parameters, progress)
            }
        })?;
        self.cache.comparison.replace(Some((comparison, outcome.clone())));
        Ok(outcome)
    }
}

#[wasm_bindgen]
impl Session {
    /// Summarises the result that the current one is compared with.
    #[wasm_bindgen(js_name = summariseComparison)]
    pub fn summarise_comparison(&self, comparison: Ts<Comparison>) -> Result<Ts<Summary>> {
        let outcome = self.get_comparison_outcome(comparison.parse_js()?)?;
        let dataset = self.cache.annotations.mask_given_labels(self.get_dataset()?);
        let summary = self.run_with_progress(|progress| Summary::new(&dataset, &outcome, progress))?;
        summary.to_js()
    }
}
