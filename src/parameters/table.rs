//! The table of settings: the part of the pipeline that each belongs to, and when it has any effect.
//!
//! The pipeline's cache, the command's checks, and the page's controls, sweeps and embeds are all derived from it.

use serde::Serialize;

use super::{Edginess, Method, Parameters, Walks};

/// A part of the pipeline, in the order in which they run.
#[derive(Debug, Clone, Copy, PartialEq, Eq, PartialOrd, Ord, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[serde(rename_all = "camelCase")]
pub enum PipelinePart {
    Space,
    Neighbours,
    Graph,
    Densifier,
    Clusters,
}

/// One parameter's row of the table.
#[derive(Debug, Clone, Copy)]
pub struct Setting {
    /// Its name in an experiment file.
    pub name: &'static str,
    pub part: PipelinePart,
    /// Whether it has any effect, given the parameters and the data's column count. A given graph has 0 columns.
    #[cfg_attr(not(any(test, feature = "web")), expect(dead_code, reason = "only the page reads it"))]
    pub applies: fn(&Parameters, usize) -> bool,
    differs: fn(&Parameters, &Parameters) -> bool,
}

macro_rules! define_settings {
    ($($field:ident $name:literal $part:ident $applies:expr,)*) => {
        /// Every parameter.
        pub const SETTINGS: &[Setting] = &[$(
            Setting { name: $name, part: PipelinePart::$part, applies: $applies, differs: |a, b| a.$field != b.$field },
        )*];

        // This does not compile if a parameter is missing from the table.
        const _: fn(Parameters) = |Parameters { $($field: _),* }| {};
    };
}

define_settings! {
    scale "scale" Space has_points,
    metric "metric" Space has_points,
    components "components" Space |_, dims| dims > 1,
    whiten "whiten" Space |_, dims| dims > 1,
    ties "ties" Space |_, _| true,
    search "search" Neighbours has_points,
    k "k" Neighbours has_points,
    kernel "kernel" Graph has_points,
    method "method" Densifier |_, _| true,
    walks "walks" Densifier is_dirichlet,
    walk_length "walkLength" Densifier |parameters, dims| is_dirichlet(parameters, dims) && parameters.needs_sketch(),
    edges_per_vertex "edgesPerVertex" Densifier uses_long_walks,
    selection "selection" Densifier is_dirichlet,
    oracle "oracle" Densifier is_dirichlet,
    seeds "seeds" Densifier is_dirichlet,
    edginess "edginess" Densifier is_dirichlet,
    line_graph "lineGraph" Densifier uses_line_graph,
    unit_seeds "unitSeeds" Densifier is_dirichlet,
    filter "filter" Densifier is_dirichlet,
    balance "balance" Densifier is_dirichlet,
    cut_bound "cutBound" Densifier |parameters, _| parameters.method == Method::Sdp,
    log_det "logDet" Densifier |parameters, _| parameters.method == Method::Sdp,
    edge_budget "edgeBudget" Densifier |parameters, _| parameters.method == Method::Eldan,
    anchors "anchors" Densifier |parameters, _| parameters.method == Method::Anchor,
    anchor_neighbours "anchorNeighbours" Densifier |parameters, _| parameters.method == Method::Anchor,
    clusters "clusters" Clusters |_, _| true,
    readout "readout" Clusters |_, _| true,
}

fn has_points(_: &Parameters, dims: usize) -> bool {
    dims > 0
}

fn is_dirichlet(parameters: &Parameters, _: usize) -> bool {
    parameters.method == Method::Dirichlet
}

fn uses_long_walks(parameters: &Parameters, dims: usize) -> bool {
    is_dirichlet(parameters, dims) && parameters.walks == Walks::Long
}

fn uses_line_graph(parameters: &Parameters, dims: usize) -> bool {
    is_dirichlet(parameters, dims) && parameters.edginess != Edginess::Off
}

impl Parameters {
    /// Whether `other` has another value for any setting of `part`.
    #[cfg(feature = "cli")]
    pub(crate) fn differs_in_part(&self, part: PipelinePart, other: &Self) -> bool {
        SETTINGS.iter().any(|setting| setting.part == part && (setting.differs)(self, other))
    }

    /// Finds the earliest part of the pipeline in which `other` has a different setting.
    pub(crate) fn find_first_changed_part(&self, other: &Self) -> Option<PipelinePart> {
        SETTINGS.iter().filter(|setting| (setting.differs)(self, other)).map(|setting| setting.part).min()
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn setting_names_match_the_serialised_fields() {
        let fields = serde_json::to_value(Parameters::default()).unwrap();
        assert!(SETTINGS.iter().all(|setting| fields.get(setting.name).is_some()));
    }
}
