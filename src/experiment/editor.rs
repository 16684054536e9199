//! The settings of the graph editor. The graph itself is the experiment's source.

use crate::data::DrawnGraph;
use crate::{Error, Result};

stored! {
    /// What the editor shows beside the graph.
    pub struct EditorSettings {
        /// The indices of the pinned pair of vertices. A pair that the graph does not have is ignored.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub pair: Option<(u32, u32)>,
        /// Whether W, L and L⁺ are shown.
        pub matrices: bool,
        /// Whether the new edge that would lower λ₂ the most is shown.
        pub suggestion: bool,
    }
}

impl EditorSettings {
    /// Fails if `pair` cannot be two vertices of a drawn graph.
    pub fn check_ranges(&self) -> Result<()> {
        match self.pair {
            Some((a, b)) if a == b || a.max(b) as usize >= DrawnGraph::MAX_VERTICES => Err(Error::Parameter(format!(
                "editor.pair must be two different indices below {}, not {a} and {b}.",
                DrawnGraph::MAX_VERTICES
            ))),
            _ => Ok(()),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::experiment::View;

    #[test]
    fn the_pair_must_be_two_indices_within_the_limit() {
        for (pair, is_valid) in [((0, 149), true), ((3, 3), false), ((150, 0), false)] {
            let editor = Some(EditorSettings { pair: Some(pair), matrices: true, suggestion: false });
            assert_eq!(View { editor, ..View::default() }.check_ranges().is_ok(), is_valid, "{pair:?}");
        }
    }
}
