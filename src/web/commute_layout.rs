//! The placement of a scene by commute times, at any stage of the morph from before densifying to after.

use super::cache::{CommutePlacements, get_or_try_init};
use super::session::Session;
use crate::experiment::Comparison;
use crate::experiment::DataBounds;
use crate::layout::compute_commute_layouts;
use crate::scene::Placement;
use crate::{Outcome, Result};

impl Session {
    /// Returns the placement at `fraction` of the morph, and the legend's note if it is estimated.
    pub(super) fn get_commute_placement(
        &self,
        comparison: Option<Comparison>,
        fraction: f32,
    ) -> Result<(Placement, Option<String>)> {
        let interpolate = |[before, after]: &CommutePlacements, fraction: f32| {
            let is_estimate = before.accuracy.is_estimate() || after.accuracy.is_estimate();
            let note = is_estimate.then(|| "The points are placed by estimated commute times.".into());
            (before.value.interpolate_towards(&after.value, fraction), note)
        };
        let get_current =
            || get_or_try_init(&self.cache.commute_placements, || self.compute_commute_placements(self.get_outcome()?));
        match comparison {
            None => Ok(interpolate(get_current()?, fraction)),
            Some(Comparison::Before) => Ok(interpolate(get_current()?, 0.0)),
            Some(comparison) => {
                let mut cached = self.cache.comparison_placements.borrow_mut();
                let placements = match cached.take() {
                    Some((cached_comparison, placements)) if cached_comparison == comparison => placements,
                    _ => self.compute_commute_placements(&self.get_comparison_outcome(comparison)?)?,
                };
                Ok(interpolate(&cached.insert((comparison, placements)).1, fraction))
            }
        }
    }

    fn compute_commute_placements(&self, outcome: &Outcome) -> Result<CommutePlacements> {
        let reference = self.get_layout()?;
        let layouts = self.run_with_progress(|progress| compute_commute_layouts(outcome, reference, progress))?;
        Ok(layouts.map(|layout| layout.map(|rows| Placement::new(&rows, DataBounds::from_positions(&rows)))))
    }
}
