//! Selects the contrasts of a profile that are worth displaying.

use super::profiles::{Contrast, Profile};
use crate::sorting::sort_descending;

/// With fewer observed cells, a contrast is notable only if at least half of the group's rows have a value.
const MIN_CELL_COUNT: usize = 15;
/// The effect size from which a contrast is notable: Cohen's medium effect.
const MIN_EFFECT_SIZE: f64 = 0.5;

impl Profile {
    /// Selects up to `max_count` notable contrasts with this `is_measured`, one per column, by descending effect size.
    /// A text column contributes its most over-represented level. A column that is empty in the group comes last.
    pub(crate) fn select_notable_contrasts(&self, is_measured: bool, max_count: usize) -> Vec<Contrast> {
        let get_effect_size = |contrast: &Contrast| match contrast.answer {
            _ if contrast.inside.cells == 0 && contrast.outside.cells > 0 => MIN_EFFECT_SIZE,
            _ if contrast.inside.cells < MIN_CELL_COUNT.min(self.size / 2) => 0.0,
            Some(_) => contrast.shift,
            None => contrast.shift.abs(),
        };
        let mut candidates: Vec<&Contrast> =
            self.contrasts.iter().filter(|contrast| contrast.is_measured == is_measured).collect();
        sort_descending(&mut candidates, |contrast| get_effect_size(contrast));
        let mut selected: Vec<Contrast> = Vec::new();
        for contrast in candidates.into_iter().filter(|contrast| get_effect_size(contrast) >= MIN_EFFECT_SIZE) {
            if selected.len() < max_count && selected.iter().all(|other| other.column != contrast.column) {
                selected.push(contrast.clone());
            }
        }
        selected
    }
}
