//! The values of each [`Colouring`]: a group or a number per vertex.

use std::borrow::Cow;

use crate::cluster::Clustering;
use crate::data::{Dataset, Labels};
use crate::experiment::Colouring;
use crate::report::{Annotations, VertexAttribute};

/// The maximum number of groups that a legend lists.
pub const MAX_LEGEND_GROUPS: usize = 12;

/// A column's name and its values.
pub type NamedAttribute = (String, VertexAttribute);

/// The data that points can be coloured by.
#[derive(Clone, Copy)]
pub struct Colourings<'a> {
    pub dataset: &'a Dataset,
    pub clustering: &'a Clustering,
    pub annotations: &'a Annotations,
    /// The column for [`Colouring::Column`].
    pub column: Option<&'a NamedAttribute>,
}

impl<'a> Colourings<'a> {
    /// Returns the title and the values of `colouring`, or `None` if the data lacks them.
    pub fn get_attribute(self, colouring: Colouring) -> Option<(&'a str, Cow<'a, VertexAttribute>)> {
        let prediction = self.annotations.prediction.as_ref();
        let (title, attribute) = match colouring {
            Colouring::Cluster => ("Cluster", VertexAttribute::Groups(self.build_cluster_labels())),
            Colouring::Label => ("Label", VertexAttribute::Groups(self.dataset.labels.clone()?)),
            Colouring::Firmness => ("Firmness", VertexAttribute::from_numbers(self.clustering.firmness.clone())),
            Colouring::Predicted => ("Predicted", VertexAttribute::Groups(prediction?.predicted.clone())),
            Colouring::Confidence => ("Confidence", VertexAttribute::from_numbers(prediction?.confidence.clone())),
            Colouring::Column => return self.column.map(|(name, values)| (name.as_str(), Cow::Borrowed(values))),
        };
        Some((title, Cow::Owned(attribute)))
    }

    fn build_cluster_labels(self) -> Labels {
        let get_name = |cluster: usize| match self.annotations.cluster_name(cluster) {
            Some(name) => name.into(),
            None => format!("Cluster {cluster}"),
        };
        Labels::new(self.clustering.of.clone(), (0..self.clustering.count).map(get_name).collect())
    }
}
