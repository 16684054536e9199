//! The regularisation and weight scaling that the solver and its preconditioner share.

/// Every vertex is connected to the ground by this fraction of its degree, so the system matrix is L + LEAKAGE·D.
/// Otherwise a weaker cut would amplify rounding error without bound. Resistances far below 1/(LEAKAGE·volume) are not
/// affected.
pub const LEAKAGE: f64 = 1e-22;

/// Maps weights to between 1e-270 and 1, where their leakages and reciprocals are representable.
#[derive(Clone, Copy)]
pub struct WeightScale {
    pub max_weight: f64,
}

impl WeightScale {
    #[inline]
    pub(super) fn scale_weight(self, weight: f64) -> f64 {
        (weight / self.max_weight).max(1e-270)
    }
}
