//! The precision that a caller requests, and the accuracy that a result reports.

use serde::Serialize;

/// Whether a result that reports its [`Accuracy`] may be approximate.
#[derive(Debug, Clone, Copy, PartialEq)]
pub enum Precision {
    /// Exact on a component of up to 10,000 vertices, and on a larger one if factorisation is as fast as estimation.
    Auto,
    /// Always exact. A query that exceeds a size limit fails.
    Exact,
    /// One-to-all and nearest-neighbour resistances are estimated on a graph of any size.
    Estimated,
}

/// The method that produced a result, and its error.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase", tag = "kind")]
pub enum Accuracy {
    /// Exact up to rounding error.
    Exact,
    /// From an iterative solver. Its final `residual` bounds the relative error of a resistance.
    Iterative { residual: f64 },
    /// R_p from random projections. `error` is the relative standard error.
    Estimated { error: f64 },
    /// R from random projections. `error` is the root mean square of the relative error on `pairs` random pairs of the
    /// result, which were also solved directly.
    Checked { error: f64, pairs: usize },
}

impl Accuracy {
    /// Whether the values come from random projections.
    pub fn is_estimate(self) -> bool {
        matches!(self, Self::Estimated { .. } | Self::Checked { .. })
    }

    /// Returns the accuracy with the larger measured error, or `self` if neither has one.
    pub(super) fn max_by_error(self, other: Self) -> Self {
        let measured_error = |accuracy| if let Self::Checked { error, .. } = accuracy { error } else { -1.0 };
        if measured_error(other) > measured_error(self) { other } else { self }
    }

    /// Describes the approximation for the user. Returns `None` for an exact result.
    pub fn note(self) -> Option<String> {
        match self {
            Self::Exact => None,
            Self::Iterative { residual } => Some(format!("Solved iteratively, to a residual of {residual:.1e}.")),
            Self::Estimated { error } => {
                Some(format!("Estimated by random projection, with a standard error of {:.0}%.", 100.0 * error))
            }
            Self::Checked { error, pairs } => {
                let percentage = if error < 1e-3 { "under 0.1%".into() } else { format!("{:.1}%", 100.0 * error) };
                Some(format!(
                    "Estimated by random projection. On {pairs} random pairs that were also solved exactly, the \
                     resistance was typically off by {percentage}."
                ))
            }
        }
    }
}

/// A result that may be approximate on a large graph.
#[derive(Debug, Clone, PartialEq)]
pub struct Measured<T> {
    /// The result.
    pub value: T,
    /// The method that produced `value`, and its error.
    pub accuracy: Accuracy,
}

impl<T> Measured<T> {
    pub(crate) fn exact(value: T) -> Self {
        Self { value, accuracy: Accuracy::Exact }
    }

    pub(crate) fn map<U>(self, transform: impl FnOnce(T) -> U) -> Measured<U> {
        Measured { value: transform(self.value), accuracy: self.accuracy }
    }
}
