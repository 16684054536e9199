//! The user's names and labels on the current result, and the profiles of its groups.

use serde::Serialize;
use tsify::{Ts, Tsify};
use wasm_bindgen::prelude::*;

use super::errors::{ParseJs, ToJs, convert_write_error};
use super::rows::VertexInfo;
use super::session::Session;
use crate::report::{Annotations, Contrast, Names, Prediction, Profile, Subset, Summary, compute_group_profiles};
use crate::{Result, export};

/// The number of vertices that are suggested for labelling.
const SUGGESTION_COUNT: usize = 5;
/// The maximum number of measured columns that a profile lists.
const MAX_MEASURED_CONTRASTS: usize = 4;
/// The maximum number of other columns that a profile lists.
const MAX_UNMEASURED_CONTRASTS: usize = 2;

/// The effect of the user's names and labels on the current result.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct AnnotationReport {
    /// The summary without the rows whose labels were given, if the given labels have changed.
    summary: Option<Summary>,
    cluster_names: Vec<Option<String>>,
    /// The indices of the cluster names that match no cluster.
    unmatched: Vec<usize>,
}

/// The result of label propagation.
#[derive(Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct SpreadReport {
    /// Each label, with the number of rows that were given it and the number that have it after propagation.
    classes: Vec<(String, usize, usize)>,
    unreached_count: usize,
    /// The number of held-out rows that got their known class, and the number of held-out rows.
    score: Option<(usize, usize)>,
    uncertain: Vec<VertexInfo>,
}

/// The part of a profile that the page displays.
#[derive(Serialize, Tsify)]
pub struct ProfileSummary {
    size: usize,
    contrasts: Vec<Contrast>,
    typical: Vec<VertexInfo>,
}

#[wasm_bindgen(js_name = createSubset)]
pub fn create_subset(indices: &[u32]) -> Result<Ts<Subset>> {
    let subset: Subset = indices.iter().map(|&index| index as usize).collect();
    subset.to_js()
}

impl Session {
    fn summarise_profile(&self, profile: &Profile) -> Result<Ts<ProfileSummary>> {
        let mut contrasts = profile.select_notable_contrasts(true, MAX_MEASURED_CONTRASTS);
        contrasts.extend(profile.select_notable_contrasts(false, MAX_UNMEASURED_CONTRASTS));
        let typical = self.describe_vertices(&profile.typical)?;
        ProfileSummary { size: profile.size, contrasts, typical }.to_js()
    }

    fn profile_subset(&self, vertices: &Subset) -> Result<Profile> {
        let graph = &self.get_outcome()?.original;
        // The subset is group 0, and all other vertices are group 1.
        let labels: Vec<u32> = (0..graph.vertex_count()).map(|vertex| u32::from(!vertices.contains(vertex))).collect();
        Ok(compute_group_profiles(self.get_dataset()?, graph, &labels, 1).remove(0))
    }
}

#[wasm_bindgen]
impl Session {
    /// Applies `names` to the current result. All later responses, scenes and files reflect them.
    #[wasm_bindgen(js_name = applyNames)]
    pub fn apply_names(&mut self, names: Ts<Names>) -> Result<Ts<AnnotationReport>> {
        let previous_prediction = self.cache.annotations.prediction.take();
        let previous_labels = previous_prediction.map(|prediction| prediction.given);
        self.cache.clear_annotations();
        let dataset = self.get_dataset()?;
        let outcome = self.get_outcome()?;
        let names = names.parse_js()?;
        let annotations = Annotations::new(dataset, outcome, &names)?;
        let given_labels = annotations.prediction.as_ref().map(|prediction| &prediction.given);
        let summary = if dataset.labels.is_some() && given_labels != previous_labels.as_ref() {
            let held_out = annotations.mask_given_labels(dataset);
            Some(self.run_with_progress(|progress| Summary::new(&held_out, outcome, progress))?)
        } else {
            None
        };
        let report = AnnotationReport {
            summary,
            cluster_names: annotations.cluster_names.clone(),
            unmatched: annotations.unmatched_name_indices.clone(),
        };
        self.cache.names = names;
        self.cache.annotations = annotations;
        report.to_js()
    }

    /// Returns a copy of `names` in which `vertices` have `label`.
    #[wasm_bindgen(js_name = assignLabel)]
    pub fn assign_label(&self, names: Ts<Names>, vertices: Ts<Subset>, label: &str) -> Result<Ts<Names>> {
        let mut names = names.parse_js()?;
        names.assign_label(self.get_dataset()?, &vertices.parse_js()?, label.trim());
        names.to_js()
    }

    /// Returns a copy of `names` in which `cluster` has `name`.
    #[wasm_bindgen(js_name = assignClusterName)]
    pub fn assign_cluster_name(&self, names: Ts<Names>, cluster: u32, name: &str) -> Result<Ts<Names>> {
        let mut names = names.parse_js()?;
        names.name_cluster(self.get_dataset()?, &self.get_outcome()?.clustering, cluster, name.trim());
        names.to_js()
    }

    /// Returns the result of label propagation, if any labels were given.
    #[wasm_bindgen(js_name = getSpreadReport)]
    pub fn get_spread_report(&self) -> Result<Option<Ts<SpreadReport>>> {
        let Some(prediction @ Prediction { given, predicted, .. }) = &self.cache.annotations.prediction else {
            return Ok(None);
        };
        let class_sizes = given.count_class_sizes().into_iter().zip(predicted.count_class_sizes());
        let classes = given.names.iter().zip(class_sizes);
        let uncertain = prediction.select_uncertain_vertices(&self.get_outcome()?.densified.graph, SUGGESTION_COUNT);
        let report = SpreadReport {
            classes: classes
                .map(|(name, (given_count, total_count))| (name.clone(), given_count, total_count))
                .collect(),
            unreached_count: predicted.of.iter().filter(|class| class.is_none()).count(),
            score: self.get_dataset()?.labels.as_ref().and_then(|known| prediction.score_held_out(known)),
            uncertain: self.describe_vertices(&uncertain)?,
        };
        Ok(Some(report.to_js()?))
    }

    /// Returns the profiles of the `max_count` largest clusters.
    #[wasm_bindgen(js_name = getClusterProfiles)]
    pub fn get_cluster_profiles(&self, max_count: usize) -> Result<Vec<Ts<ProfileSummary>>> {
        let dataset = self.get_dataset()?;
        let outcome = self.get_outcome()?;
        let cluster_count = outcome.clustering.count.min(max_count);
        let compute = || compute_group_profiles(dataset, &outcome.original, &outcome.clustering.of, cluster_count);
        let profiles = self.cache.cluster_profiles.get_or_init(compute);
        profiles.iter().map(|profile| self.summarise_profile(profile)).collect()
    }

    #[wasm_bindgen(js_name = computeProfile)]
    pub fn compute_profile(&self, vertices: Ts<Subset>) -> Result<Ts<ProfileSummary>> {
        let profile = self.profile_subset(&vertices.parse_js()?)?;
        self.summarise_profile(&profile)
    }

    /// Writes the profile of `vertices` in the format of `cluster_profiles.csv`.
    #[wasm_bindgen(js_name = exportProfile)]
    pub fn export_profile(&self, vertices: Ts<Subset>) -> Result<Vec<u8>> {
        let profile = self.profile_subset(&vertices.parse_js()?)?;
        let groups = [([String::new(), "Selection".into()], profile)];
        let mut bytes = Vec::new();
        export::write_group_profiles(self.get_dataset()?, &groups, &mut bytes).map_err(convert_write_error)?;
        Ok(bytes)
    }
}
