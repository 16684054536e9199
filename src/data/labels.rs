//! The known classes of a data set.

use crate::{Error, Result};

/// Each vertex's class, where it is known.
#[derive(Debug, Clone, PartialEq)]
pub struct Labels {
    /// Each vertex's index into `names`, or `None` where its label is empty or `NA`. No score counts those vertices.
    pub of: Vec<Option<u32>>,
    /// The name of each class.
    pub names: Vec<String>,
}

impl Labels {
    /// Creates labels in which every vertex has a known class.
    pub fn new(of: Vec<u32>, names: Vec<String>) -> Self {
        Self { of: of.into_iter().map(Some).collect(), names }
    }

    /// Checks that every class is a valid index into `names`.
    pub(crate) fn check_class_indices(&self) -> Result<()> {
        match self.of.iter().flatten().find(|&&class| class as usize >= self.names.len()) {
            Some(class) => Err(Error::Data(format!(
                "Class {class} must be less than the number of class names, which is {}.",
                self.names.len()
            ))),
            None => Ok(()),
        }
    }

    /// Each vertex's class, or `u32::MAX` where it is unknown, as
    /// [`commute_quality`](crate::report::commute_quality) takes them.
    pub fn codes(&self) -> Vec<u32> {
        self.of.iter().map(|class| class.unwrap_or(u32::MAX)).collect()
    }

    /// The name of the class of `vertex`, if it is known.
    ///
    /// # Panics
    /// If `vertex` is out of range, or if its class is not a valid index into `names`.
    pub fn name(&self, vertex: usize) -> Option<&str> {
        self.of[vertex].map(|class| self.names[class as usize].as_str())
    }

    /// Counts the vertices in each class.
    #[cfg(any(test, feature = "web"))]
    pub(crate) fn count_class_sizes(&self) -> Vec<usize> {
        let mut sizes = vec![0; self.names.len()];
        for &class in self.of.iter().flatten() {
            sizes[class as usize] += 1;
        }
        sizes
    }

    /// Returns each vertex's class, or `names.len()` where it is unknown, for drawing and sorting.
    #[cfg(any(feature = "cli", feature = "web"))]
    pub(crate) fn to_group_indices(&self) -> Vec<u32> {
        self.of.iter().map(|class| class.unwrap_or(self.names.len() as u32)).collect()
    }

    /// Returns the classes and the `clusters` of the vertices whose class is known, which a score compares.
    pub(crate) fn pair_known_with_clusters(&self, clusters: &[u32]) -> (Vec<u32>, Vec<u32>) {
        self.of.iter().zip(clusters).filter_map(|(class, &cluster)| Some(((*class)?, cluster))).unzip()
    }
}
