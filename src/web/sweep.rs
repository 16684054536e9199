//! The scores that a parameter sweep computes in addition to a run's summary.

use tsify::Ts;
use wasm_bindgen::prelude::*;

use super::errors::ParseJs;
use super::session::{GraphStage, Session};
use crate::data::Labels;
use crate::experiment::Sweep;
use crate::report::{commute_quality, compute_distance_precision, compute_nearest_neighbour_ari};
use crate::{Distance, Error, Result};

impl Session {
    /// Returns the known labels, except those that were given for spreading.
    fn get_labels(&self) -> Result<Labels> {
        let labels = self.cache.annotations.mask_given_labels(self.get_dataset()?).labels.clone();
        labels.ok_or_else(|| Error::Data("This score needs labels that were not given, but the data has none.".into()))
    }
}

#[wasm_bindgen]
impl Session {
    /// Computes the mean average precision of the densified graph's commute times, or of its amplified distance.
    #[wasm_bindgen(js_name = computeClassPrecision)]
    pub fn compute_class_precision(&self, is_amplified: bool) -> Result<Option<f64>> {
        let labels = self.get_labels()?.codes();
        let graph = self.get_graph(GraphStage::After)?;
        if is_amplified {
            return compute_distance_precision(graph, &labels, Distance::Amplified);
        }
        Ok(commute_quality(graph, Some(&labels))?.mean_average_precision)
    }

    /// Computes the paper's score, the nearest-neighbour ARI, on the densified graph.
    #[wasm_bindgen(js_name = computeNearestAri)]
    pub fn compute_nearest_ari(&self) -> Result<f64> {
        let labels = self.get_labels()?;
        compute_nearest_neighbour_ari(self.get_graph(GraphStage::After)?, &labels.of)
    }
}

/// Throws if `sweep` is not valid in an experiment.
#[wasm_bindgen(js_name = checkSweep)]
pub fn check_sweep(sweep: Ts<Sweep>) -> Result<()> {
    sweep.parse_js()?.check_values()
}
