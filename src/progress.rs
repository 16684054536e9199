//! Progress reports from long computations.

use serde::Serialize;

/// A phase of the computation, as it is reported to the user.
#[derive(Debug, Clone, Copy, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum Stage {
    Reading,
    Neighbours,
    Walks,
    Oracle,
    Diffusion,
    /// One of the other methods: SDP, Eldan or anchors.
    Densifying,
    Clusters,
    Layout,
    Distances,
}

/// A callback that receives each stage and its completed fraction. It is only called on the caller's thread.
#[derive(Clone, Copy)]
pub struct Progress<'a>(pub &'a dyn Fn(Stage, f64));

impl Progress<'_> {
    /// Ignores all reports.
    pub const NONE: Progress<'static> = Progress(&|_, _| {});

    /// Reports that `fraction`, from 0 to 1, of `stage` is complete.
    pub fn report(self, stage: Stage, fraction: f64) {
        (self.0)(stage, fraction);
    }
}
