//! The graphs from which the editor starts.

use super::drawn::{DrawnGraph, DrawnVertex};

choice! {
    /// A graph with unit weights. Its first and last vertices are at opposite ends.
    StartingGraph {
        /// Five vertices in series.
        Path,
        /// Two cliques of four, joined by one edge.
        Barbell,
        /// A clique of five, with a path of four edges attached.
        Lollipop,
        /// Two stars of three leaves, joined at their centres. An edge within a star lowers λ₂ (Section 3.3).
        TwoStars,
        /// No vertices.
        Blank,
    }
}

impl StartingGraph {
    /// Builds the graph. Its vertices are named a, b, c and so on. They lie on arcs, so that a new edge between
    /// the ends hides no other.
    #[rustfmt::skip]
    pub fn build(self) -> DrawnGraph {
        match self {
            Self::Path => build_from_cliques(
                &[[-430, -130], [-240, 65], [0, 135], [240, 65], [430, -130]],
                &[&[0, 1], &[1, 2], &[2, 3], &[3, 4]],
            ),
            Self::Barbell => build_from_cliques(
                &[[-440, -80], [-355, 160], [-200, -165], [-115, 75], [115, 75], [355, 160], [200, -165], [440, -80]],
                &[&[0, 1, 2, 3], &[3, 4], &[4, 5, 6, 7]],
            ),
            Self::Lollipop => build_from_cliques(
                &[[-380, -160], [-460, 25], [-180, -110], [-310, 160], [-135, 75], [30, 130], [205, 110], [355, 0], [440, -190]],
                &[&[0, 1, 2, 3, 4], &[4, 5], &[5, 6], &[6, 7], &[7, 8]],
            ),
            Self::TwoStars => build_from_cliques(
                &[[-430, -70], [-340, 190], [-190, -200], [-140, 50], [140, 50], [340, 190], [190, -200], [430, -70]],
                &[&[0, 3], &[1, 3], &[2, 3], &[3, 4], &[4, 5], &[4, 6], &[4, 7]],
            ),
            Self::Blank => DrawnGraph::default(),
        }
    }
}

fn build_from_cliques(positions: &[[i16; 2]], cliques: &[&[u32]]) -> DrawnGraph {
    let mut graph = DrawnGraph::default();
    for (name, &[x, y]) in ('a'..).zip(positions) {
        graph.vertices.push(DrawnVertex { name: name.into(), x: x.into(), y: y.into(), class: None });
    }
    for clique in cliques {
        for (index, &a) in clique.iter().enumerate() {
            graph.edges.extend(clique[index + 1..].iter().map(|&b| (a, b, 1.0)));
        }
    }
    graph
}
