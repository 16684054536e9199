//! The settings of the random walkers. Their endpoints are the view's selection.

use crate::Result;
use crate::parameters::ValidRange;

choice! {
    /// What the walkers' panel shows.
    WalkerMode {
        /// One walker's round trip, with its trail.
        Single,
        /// The round trips of many walkers, with their mean and their histogram.
        Ensemble,
        /// The exact distribution of a walker after a number of steps.
        Distribution,
    }
}

stored! {
    /// The settings of the walkers' panel.
    pub struct WalkerSettings {
        pub mode: WalkerMode,
        /// The number of walkers in the ensemble, from 1 to 5,000.
        pub count: u32,
        pub seed: u32,
        /// Whether the distribution is that of a lazy walker, which stays at its vertex with probability ½.
        pub lazy: bool,
        /// The step at which the distribution is paused, up to 100,000. Without one, it plays.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub step: Option<u32>,
    }
}

impl WalkerSettings {
    /// Fails on the first value that is out of range.
    pub fn check_ranges(&self) -> Result<()> {
        ValidRange { name: "walkers.count", min: 1.0, max: 5000.0 }.check_value(self.count.into())?;
        ValidRange { name: "walkers.step", min: 0.0, max: 100_000.0 }.check_value(self.step.unwrap_or(0).into())
    }
}
