//! A grid of runs around the experiment, as the page's sweep panel draws it.

use crate::data::Generated;
use crate::parameters::{SETTINGS, ValidRange};
use crate::{Error, Result};

stored! {
    /// A number, the name of a choice, or on or off.
    #[serde(untagged)]
    pub enum SweepValue {
        Number(f64),
        Choice(String),
        Switch(bool),
    }

    /// A setting and the values that it takes. Each value is checked by the run that uses it.
    pub struct SweepAxis {
        /// Any parameter but the count of clusters, or a number that shapes generated data.
        #[cfg_attr(feature = "web", tsify(type = "Exclude<keyof (Parameters & Generated), 'clusters' | 'shape' | 'seed' | 'added' | 'erased'>")
        )]
        pub name: String,
        pub values: Vec<SweepValue>,
    }

    /// What is plotted of each run.
    #[derive(Copy)]
    pub enum SweepScore {
        Ari,
        NearestAri,
        /// The mean average precision of commute time.
        Commute,
        Clusters,
        Edges,
        Components,
    }

    /// One or two settings, each combination of which is run.
    pub struct Sweep {
        /// The numeric setting along the horizontal axis.
        pub x: SweepAxis,
        /// A second setting: a curve, or a row of the heat map, for each of its values.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub by: Option<SweepAxis>,
        /// Generated data is drawn with the random seeds from 1 to this.
        pub repeats: u32,
        pub score: SweepScore,
        /// Draw a heat map, and not curves.
        pub heat_map: bool,
    }
}

impl SweepAxis {
    fn check_values(&self) -> Result<()> {
        let parameter_names = SETTINGS.iter().map(|setting| setting.name).filter(|&name| name != "clusters");
        let generator_names = Generated::default().list_ranges().map(|(range, _)| range.name);
        if parameter_names.chain(generator_names).any(|name| name == self.name) {
            return Ok(());
        }
        Err(Error::Parameter(format!("A sweep cannot vary “{}”.", self.name)))
    }
}

impl Sweep {
    /// Fails if a setting is unknown, or the grid is empty or too large to draw.
    pub fn check_values(&self) -> Result<()> {
        [&self.x].into_iter().chain(&self.by).try_for_each(SweepAxis::check_values)?;
        let check_count = |max, name, count: f64| ValidRange { name, min: 1.0, max }.check_value(count);
        check_count(20.0, "repeats", self.repeats.into())?;
        check_count(30.0, "The number of values along a sweep", self.x.values.len() as f64)?;
        check_count(
            10.0,
            "The number of values compared in a sweep",
            self.by.as_ref().map_or(1, |by| by.values.len()) as f64,
        )
    }
}
