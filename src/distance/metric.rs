//! The supported distances and their parameters.

use serde::{Deserialize, Serialize};

use crate::Result;
use crate::parameters::ValidRange;

/// A distance between the vertices of a graph.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase")]
pub enum Distance {
    /// Effective resistance, R.
    Resistance,
    /// The expected steps of a walk there and back: R times the volume of the pair's component.
    Commute,
    /// R − 1/dᵢ − 1/dⱼ + 2wᵢⱼ/(dᵢdⱼ), of von Luxburg, Radl and Hein.
    Amplified,
    /// Nguyen and Mamitsuka's (Σ w^(p−1)·|Δv|^p)^(1/p) over the edges, where v drives a unit current between the pair.
    Rp(f64),
    /// α·R₂ + (1 − α)·R₁, for this α.
    R12(f64),
}

impl Distance {
    /// R_p at p = 1: the sum of the voltages across all edges.
    pub const R1: Self = Self::Rp(1.0);

    /// Fails unless 1 ≤ p ≤ 16 and 0 ≤ α ≤ 1.
    pub fn check(self) -> Result<()> {
        match self {
            Self::Rp(p) => ValidRange { name: "p", min: 1.0, max: 16.0 }.check_value(p),
            Self::R12(alpha) => ValidRange { name: "alpha", min: 0.0, max: 1.0 }.check_value(alpha),
            _ => Ok(()),
        }
    }

    /// Whether the distance depends only on the pair's resistance, degrees and edge weight.
    pub(super) fn is_function_of_resistance(self) -> bool {
        !self.is_flow_norm() || self == Self::Rp(2.0)
    }

    /// Whether the distance is defined as a norm of the unit flow over all edges.
    pub(super) fn is_flow_norm(self) -> bool {
        matches!(self, Self::Rp(_) | Self::R12(_))
    }

    /// The α of R₁₂, which is 0 for R₁.
    pub(super) fn r2_coefficient(self) -> f64 {
        if let Self::R12(alpha) = self { alpha } else { 0.0 }
    }
}
