//! What a `Session` derives from its data and its result. Each value is computed on first use.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;

use serde::Deserialize;
use tsify::Tsify;

use crate::data::ValueKind;
use crate::distance::Measured;
use crate::distance::walk::{RoundTrips, WalkDistribution};
use crate::experiment::{Comparison, RowOrder};
use crate::parameters::PipelinePart;
use crate::report::{Annotations, Names, Profile, Subset};
use crate::scene::{EdgeCache, NamedAttribute, Placement};
use crate::{Distance, Network, Outcome, Parameters, Pipeline, Result};

/// The endpoints, walker count and seed of a simulation; its state; and a single walker's milestones.
type CachedTrips = ([u32; 4], RoundTrips, Vec<u32>);
/// The source and the laziness of a distribution, and its state.
type CachedDistribution = ((u32, bool), WalkDistribution);

/// The placements by commute times, before and after densifying.
pub(super) type CommutePlacements = [Measured<Placement>; 2];

#[derive(Default)]
pub(super) struct SessionCache {
    // These depend only on the data.
    pub colour_column: RefCell<Option<Rc<NamedAttribute>>>,
    /// The indices and the kinds of the columns that the table displays.
    pub table_columns: OnceCell<(Vec<usize>, Vec<ValueKind>)>,
    pub are_rows_images: OnceCell<bool>,
    pub comparison_pipeline: RefCell<Option<Pipeline>>,

    // These depend on the graph before densifying.
    pub layout: OnceCell<Vec<[f64; 2]>>,
    pub placement: OnceCell<Placement>,

    // These depend on the result.
    pub edges: EdgeCache,
    pub iterates: OnceCell<Vec<Vec<f32>>>,
    pub comparison: RefCell<Option<(Comparison, Outcome)>>,
    /// The factored graphs, before and after densifying.
    pub networks: [OnceCell<Network>; 2],
    /// The walks on those two graphs.
    pub round_trips: [RefCell<Option<CachedTrips>>; 2],
    pub walk_distributions: [RefCell<Option<CachedDistribution>>; 2],
    pub commute_placements: OnceCell<CommutePlacements>,
    pub comparison_placements: RefCell<Option<(Comparison, CommutePlacements)>>,
    pub names: Names,
    pub annotations: Annotations,
    pub cluster_profiles: OnceCell<Vec<Profile>>,
    pub row_matches: RefCell<Option<Rc<RowMatches>>>,

    last_parameters: Option<Parameters>,
}

impl SessionCache {
    /// Drops the values that a run with `parameters` makes stale.
    pub fn invalidate_for_run(&mut self, parameters: &Parameters) {
        let first_changed_part = match self.last_parameters.replace(*parameters) {
            Some(last_parameters) => last_parameters.find_first_changed_part(parameters),
            None => Some(PipelinePart::Space),
        };
        if first_changed_part.is_some_and(|part| part <= PipelinePart::Graph) {
            self.layout.take();
            self.placement.take();
        }
        self.edges = EdgeCache::default();
        self.iterates.take();
        self.comparison.take();
        self.networks = Default::default();
        self.round_trips = Default::default();
        self.walk_distributions = Default::default();
        self.commute_placements.take();
        self.comparison_placements.take();
        self.cluster_profiles.take();
        self.clear_annotations();
    }

    /// Drops the user's names and labels, and the table's order, which may depend on them.
    pub fn clear_annotations(&mut self) {
        self.names = Names::default();
        self.annotations = Annotations::default();
        self.row_matches.take();
    }
}

/// Returns the value of `cell`, and initialises it with `compute` if it is empty.
pub(super) fn get_or_try_init<T>(cell: &OnceCell<T>, compute: impl FnOnce() -> Result<T>) -> Result<&T> {
    match cell.get() {
        Some(value) => Ok(value),
        None => compute().map(|value| cell.get_or_init(|| value)),
    }
}

/// The filter and the order of the table's rows.
#[derive(Clone, PartialEq, Deserialize, Tsify)]
pub struct RowQuery {
    pub(super) search: String,
    pub(super) order: RowOrder,
    /// The source vertex and the distance for the order "nearest".
    #[serde(default)]
    pub(super) source: Option<(usize, Distance)>,
    /// Restricts the rows to these vertices.
    #[serde(default)]
    pub(super) within: Option<Subset>,
}

/// The rows that match a query, in its order.
pub(super) struct RowMatches {
    pub query: RowQuery,
    pub rows: Vec<u32>,
    /// The distance to each vertex if the rows are sorted by it, or else empty.
    pub distances: Vec<f64>,
    pub is_estimate: bool,
}
