//! Turns points or a graph into a denser graph on which commute times mean something again, and finds its clusters.
//!
//! Give a [`Pipeline`] some [`Points`] or a [`Graph`], and run it with [`Parameters`]. The [`Outcome`] has the graphs
//! before and after, and the clusters. A [`Network`] measures any [`Distance`] on either graph.
//!
//! ```
//! use dirichlet_densifier::{Distance, Network, Parameters, Pipeline, Points, Progress};
//!
//! // Two rings of 60 points, one inside the other.
//! let ring = |radius: f64| (0..60).map(f64::from).flat_map(move |t| [radius * t.cos(), radius * t.sin()]);
//! let points = Points::new(ring(1.0).chain(ring(5.0)).collect(), 2)?;
//!
//! let parameters = Parameters { k: 6, clusters: 2, ..Parameters::default() };
//! let outcome = Pipeline::new(points).run(&parameters, Progress::NONE)?;
//! assert!(outcome.densified.graph.edges().len() > outcome.original.edges().len());
//! assert_eq!(outcome.clustering.of, [[0; 60], [1; 60]].concat());
//!
//! // A walker gets around its own ring, and never to the other.
//! let network = Network::new(&outcome.densified.graph);
//! assert!(network.pair(Distance::Commute, 0, 30)?.value.is_finite());
//! assert!(network.pair(Distance::Commute, 0, 60)?.value.is_infinite());
//! # Ok::<(), dirichlet_densifier::Error>(())
//! ```
//!
//! Results are the same on every platform and at any number of threads.
//!
//! | Part | Holds |
//! |---|---|
//! | [`parameters`] | The choices that [`Parameters`] offers |
//! | [`data`] | Files, generators and built-in data, with their ids and labels |
//! | [`stages`] | The types of an [`Outcome`]'s fields |
//! | [`distance`] | Distances, the spectrum and the paper's bounds |
//! | [`report`] | Scores, a run's summary and the profiles of its clusters |
//! | [`spread`] | Semi-supervised classification from a few known labels |
//! | [`Experiment`] | A run as a file or a link, which the web page opens too |
//!
//! # Panics
//!
//! A function that returns a [`Result`] reports bad data, a parameter out of range, an unknown vertex and lists of
//! unequal lengths as an [`Error`]. The crate panics only in these cases:
//!
//! - [`Graph::neighbours`], [`Points::row`] and [`Labels::name`](data::Labels::name) panic on an index that is out of
//!   range, as a slice does.
//! - The fields of an [`Outcome`] must agree with each other, as they do when [`Pipeline::run`] returns it. If you
//!   change them, a function that is given that outcome may panic.
//! - Memory can run out. Files and generated data are checked against [`data::limits`], but the size of your own [`Points`] or
//!   [`Graph`] is not.

// wasm-bindgen makes the types of the private bindings reachable.
#![cfg_attr(not(feature = "web"), warn(unnameable_types))]

#[macro_use]
mod macros;

mod cluster;
#[cfg(feature = "cli")]
mod command;
pub mod data;
mod densify;
pub mod distance;
mod error;
mod experiment;
#[cfg(any(feature = "cli", feature = "web"))]
mod export;
mod graph;
#[cfg(any(feature = "cli", feature = "web"))]
mod layout;
mod linalg;
mod parallel;
pub mod parameters;
mod pipeline;
mod progress;
mod random;
pub mod report;
#[cfg(feature = "web")]
mod scene;
mod sorting;
#[cfg(test)]
mod test_config;
#[cfg(feature = "web")]
mod web;

pub use cluster::spread::{Spread, spread};
#[cfg(feature = "cli")]
#[doc(hidden)]
pub use command::run_command;
pub use distance::{Distance, Network};
pub use error::{Error, ErrorKind, Result};
pub use experiment::{Experiment, Verdict};
pub use graph::{Components, Edge, Graph, Input, Points};
pub use parameters::{Parameters, Recipe};
pub use pipeline::{Outcome, Pipeline};
pub use progress::{Progress, Stage};

/// The results of the stages of a run, which an [`Outcome`] holds or returns.
pub mod stages {
    pub use crate::cluster::Clustering;
    pub use crate::densify::{Change, Kind, Oracle, Steps};
    pub use crate::graph::neighbours::Neighbours;
    pub use crate::pipeline::{Densified, Neighbourhood};
}

/// Runs the manual's examples.
#[cfg(doctest)]
#[doc = include_str!("../docs/library.md")]
struct Manual;
