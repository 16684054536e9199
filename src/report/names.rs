//! The cluster names and row labels that a user has assigned, as an experiment stores them.

use super::subset::Subset;

stored! {
    /// Rows of the table, counted from 0, that share a name.
    pub struct NamedRows {
        pub name: String,
        pub rows: Subset,
    }

    /// What a user has named. It changes neither the densified graph nor the clusters.
    #[derive(Default)]
    pub struct Names {
        /// Each named cluster, with the rows that it had then. The name follows those rows when the clusters change.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub clusters: Vec<NamedRows>,
        /// The labels to spread.
        #[serde(default, skip_serializing_if = "Vec::is_empty")]
        pub labels: Vec<NamedRows>,
        /// Whether the data's own labels are spread too.
        #[serde(default, skip_serializing_if = "std::ops::Not::not")]
        pub spread_known: bool,
    }
}
