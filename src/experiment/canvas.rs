//! What a canvas is asked to show. It travels with an experiment.

choice! {
    /// The stage of the method that the canvas shows.
    Step {
        /// The data alone.
        Points,
        /// The graph before densifying.
        Graph,
        /// Every candidate pair.
        Walks,
        /// The candidates that enter the line graph.
        Oracle,
        /// The candidates that are taken as known.
        Seeds,
        /// The Dirichlet solve.
        Diffusion,
        /// The inferred and the original edges together, while those between clusters fade.
        Filter,
        /// The filtered edges, before the degrees are made equal.
        Balance,
        /// The densified graph and its clusters.
        Result,
    }
}

choice! {
    /// A set of marks that can be shown or hidden.
    Layer {
        /// Edges of the original graph.
        Original,
        /// Original edges that densifying left out.
        Dropped,
        /// Candidates that the oracle left out.
        Rejected,
        /// Candidate pairs, before they have a weight.
        Candidates,
        /// New edges.
        Inferred,
        /// Edges that the filter leaves under a quarter of their weight.
        Faded,
        /// The line graph's seeds.
        Seeds,
        /// The line graph itself: a vertex at the middle of each edge.
        LineGraph,
    }
}

choice! {
    /// What a point's colour says.
    Colouring {
        /// The cluster that was found.
        Cluster,
        /// The known class, where the data has one.
        Label,
        /// How firmly it belongs to its cluster.
        Firmness,
        /// The label that was spread to it.
        Predicted,
        /// How sure that label is.
        Confidence,
        /// Its cell in the view's column.
        Column,
    }
}

stored! {
    /// Where the canvas looks.
    #[derive(Copy)]
    pub struct Camera {
        /// How far right of the data's centre, in halves of the data's longer side.
        pub x: f64,
        /// How far above it.
        pub y: f64,
        /// 1 fits all the data.
        pub zoom: f64,
    }

    /// The bounding box of the data. In scene units, its longer side extends from −1 to 1.
    #[derive(Copy, Default)]
    pub struct DataBounds {
        /// In the data's units.
        pub centre: [f64; 2],
        /// Half the longer side, in the data's units.
        pub unit: f64,
        /// Half the width and half the height, in scene units.
        pub half_extent: [f32; 2],
    }

    /// What was clicked. Vertices are numbered from 0.
    #[derive(Copy)]
    #[serde(tag = "kind")]
    pub enum Picked {
        Point { a: u32 },
        Pair { a: u32, b: u32 },
        Edge { a: u32, b: u32 },
    }
}

impl Camera {
    /// The least and the greatest zoom.
    pub const ZOOM_RANGE: (f64, f64) = (0.25, 10_000.0);

    /// Without the digits that move the picture by less than a pixel. They would only lengthen a link.
    #[cfg(feature = "web")]
    pub fn rounded(self) -> Self {
        let steps = libm::exp10(4.0 + libm::log10(self.zoom).floor().max(0.0));
        let round = |value: f64, steps: f64| (value * steps).round() / steps;
        Self { x: round(self.x, steps), y: round(self.y, steps), zoom: round(self.zoom, 1000.0) }
    }
}

impl Default for Camera {
    fn default() -> Self {
        Self { x: 0.0, y: 0.0, zoom: 1.0 }
    }
}
