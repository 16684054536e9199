//! Every parameter of the pipeline, with its default and its valid range.

mod table;

use serde::{Deserialize, Serialize};
pub(crate) use table::{PipelinePart, SETTINGS};

use crate::{Error, Result};

choice! {
    /// A named set of parameter values.
    Recipe {
        /// Local thresholds and a per-point bandwidth. The default.
        Adaptive,
        /// The paper's global thresholds and Eq. 29.
        Paper,
    }
}

choice! {
    /// How the columns are scaled before distances are measured.
    Scale {
        /// Put different measurements on one scale, and weight counts; leave pixels, coordinates and embeddings alone.
        Auto,
        /// Use the numbers as they are.
        None,
        /// Give every column unit variance.
        Standard,
    }
}

choice! {
    /// The distance between points.
    Metric {
        /// Euclidean, turning into the angle between principal components as more of them carry a signal.
        Auto,
        /// Straight-line distance.
        Euclidean,
        /// The angle between rows.
        Cosine,
    }
}

choice! {
    /// How ties between equal distances and weights are broken.
    #[derive(Default)]
    Ties {
        /// By the data alone, so that the result is independent of row order. Identical rows count as one point.
        #[default]
        Data,
        /// By row number, as a direct implementation of the paper does. Identical rows are separate points.
        RowNumber,
    }
}

choice! {
    /// How neighbours are found.
    Search {
        /// Exact, except on large data in many dimensions.
        Auto,
        /// Always exact.
        Exact,
    }
}

choice! {
    /// How a neighbour's distance becomes a weight.
    Kernel {
        /// A bandwidth per point, and little weight unless the two points are mutual neighbours.
        Adaptive,
        /// The paper's one global bandwidth.
        Gaussian,
        /// Every edge weighs 1.
        Unweighted,
    }
}

choice! {
    /// The densifier.
    Method {
        /// Return walks, then a Dirichlet problem on the line graph.
        Dirichlet,
        /// Keep the graph as it is.
        None,
        /// The semidefinite program of Eq. 10.
        Sdp,
        /// Add edges that provably lower the spectral gap (Eq. 13, corrected).
        Eldan,
        /// An anchor graph on k-means centres.
        Anchor,
    }
}

choice! {
    /// How candidate edges are scored.
    Walks {
        /// No walks: the candidates are the graph's own edges.
        Off,
        /// By how alike the ends of two vertices' long random walks are.
        Long,
        /// Eq. 16 alone.
        Plain,
        /// Eqs. 16 and 17.
        Shortest,
        /// Eqs. 16 to 18, balancing the two endpoints.
        Sides,
        /// Eqs. 16 to 18 as printed, balancing the two paths.
        Paths,
    }
}

choice! {
    /// The set of pairs to which the oracle and seed fractions apply.
    Selection {
        /// The pairs at each vertex. The original edges are all kept.
        Local,
        /// All pairs, as in the paper. This can leave vertices without an edge.
        Global,
    }
}

choice! {
    /// The weights of the line graph.
    LineGraph {
        /// 1 between edges that share a vertex (Eq. 19).
        OneStep,
        /// Go-and-return walks of two steps (Eq. 20).
        TwoSteps,
        /// The product of the two edges' weights (Eq. 14).
        Product,
    }
}

choice! {
    /// How the weight of an edge that is not a seed is computed.
    Edginess {
        /// No diffusion: its walk strength.
        Off,
        /// The geometric mean of its strength and its harmonic value (Eq. 25).
        Harmonic,
        /// Its largest probability of reaching one seed (Eq. 29).
        Probability,
        /// The same, each probability times its seed's weight (Eq. 26).
        ScaledProbability,
    }
}

choice! {
    /// How clusters are read from the densified graph.
    Readout {
        /// Merge the most strongly linked groups. The default.
        Merge,
        /// Cluster on resistance distance.
        Resistance,
        /// Cluster on commute time.
        Commute,
        /// Cluster on amplified commute distance.
        Amplified,
        /// Cluster on R₁.
        R1,
        /// Cluster on R₁₂.
        R12,
        /// Cluster in the commute-time embedding.
        Embedding,
    }
}

/// Everything but the data that determines a result.
#[derive(Debug, Clone, Copy, PartialEq, Serialize, Deserialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
#[cfg_attr(test, derive(schemars::JsonSchema))]
#[serde(rename_all = "camelCase", deny_unknown_fields)]
pub struct Parameters {
    pub scale: Scale,
    pub metric: Metric,
    /// The number of principal components to keep; 0 lets `metric` decide.
    pub components: u32,
    /// Give the principal components equal variance.
    pub whiten: bool,
    #[serde(default)]
    pub ties: Ties,
    pub search: Search,
    /// The number of neighbours of each point.
    pub k: u32,
    pub kernel: Kernel,
    pub method: Method,
    pub walks: Walks,
    /// The step count of the long walks, which the filter uses too; 0 selects it from the graph.
    pub walk_length: u32,
    /// The maximum number of candidates that the long walks give each vertex; 0 selects it from the vertex count.
    pub edges_per_vertex: u32,
    pub selection: Selection,
    /// The fraction of the candidates that enters the line graph, |E″|.
    pub oracle: f64,
    /// The fraction of the oracle that is taken as known, |E_B|.
    pub seeds: f64,
    pub line_graph: LineGraph,
    pub edginess: Edginess,
    /// Seeds weigh 1 instead of their strength.
    pub unit_seeds: bool,
    /// The strength β of the filter, which multiplies each edge by exp(β·(c − 1)); 0 switches it off.
    pub filter: f64,
    /// Scale both endpoints of each edge until all degrees are equal.
    #[serde(default)]
    pub balance: bool,
    /// The SDP's normalised cut bound C.
    pub cut_bound: f64,
    /// The weight K of the SDP's log-determinant term; 0 leaves the term out.
    #[serde(default)]
    pub log_det: f64,
    /// The number of edges that Eldan's method may add, as a fraction of the edge count.
    pub edge_budget: f64,
    /// The number of anchors, m.
    pub anchors: u32,
    /// The number of anchors that each point links to, s.
    pub anchor_neighbours: u32,
    /// The number of clusters; 0 selects it automatically.
    pub clusters: u32,
    pub readout: Readout,
}

/// The inclusive range of a numeric parameter.
#[derive(Debug, Clone, Copy, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub(crate) struct ValidRange {
    /// The parameter's name in an experiment file.
    pub name: &'static str,
    pub min: f64,
    pub max: f64,
}

impl ValidRange {
    /// Fails, naming the parameter, if `value` is outside the range or not a number.
    pub fn check_value(self, value: f64) -> Result<()> {
        let Self { name, min, max } = self;
        if (min..=max).contains(&value) {
            return Ok(());
        }
        Err(Error::Parameter(format!("{name} must be between {min} and {max}, not {value}.")))
    }
}

impl Recipe {
    /// Returns the recipe's value for every parameter.
    pub fn parameters(self) -> Parameters {
        let adaptive = Parameters {
            scale: Scale::Auto,
            metric: Metric::Auto,
            components: 0,
            whiten: false,
            ties: Ties::Data,
            search: Search::Auto,
            k: 10,
            kernel: Kernel::Adaptive,
            method: Method::Dirichlet,
            walks: Walks::Long,
            walk_length: 0,
            edges_per_vertex: 0,
            selection: Selection::Local,
            oracle: 0.8,
            seeds: 0.05,
            line_graph: LineGraph::OneStep,
            edginess: Edginess::Harmonic,
            unit_seeds: false,
            filter: 3.0,
            balance: true,
            cut_bound: 2.0,
            log_det: 0.0,
            edge_budget: 0.5,
            anchors: 50,
            anchor_neighbours: 3,
            clusters: 0,
            readout: Readout::Merge,
        };
        match self {
            Self::Adaptive => adaptive,
            Self::Paper => Parameters {
                scale: Scale::None,
                metric: Metric::Euclidean,
                ties: Ties::RowNumber,
                search: Search::Exact,
                k: 15,
                kernel: Kernel::Gaussian,
                walks: Walks::Sides,
                selection: Selection::Global,
                oracle: 0.35,
                line_graph: LineGraph::TwoSteps,
                edginess: Edginess::Probability,
                filter: 0.0,
                balance: false,
                ..adaptive
            },
        }
    }
}

impl Default for Parameters {
    fn default() -> Self {
        Recipe::Adaptive.parameters()
    }
}

impl Parameters {
    /// Returns each numeric parameter's valid range, with its value.
    pub(crate) fn numeric_ranges(&self) -> [(ValidRange, f64); 13] {
        let range = |name, min, max| ValidRange { name, min, max };
        [
            (range("components", 0.0, 1000.0), self.components.into()),
            (range("k", 1.0, 1000.0), self.k.into()),
            (range("walkLength", 0.0, 1000.0), self.walk_length.into()),
            (range("edgesPerVertex", 0.0, 200.0), self.edges_per_vertex.into()),
            (range("oracle", 0.001, 1.0), self.oracle),
            (range("seeds", 0.001, 1.0), self.seeds),
            (range("filter", 0.0, 10.0), self.filter),
            (range("cutBound", 1.0, 1e6), self.cut_bound),
            (range("logDet", 0.0, 1e5), self.log_det),
            (range("edgeBudget", 0.0, 100.0), self.edge_budget),
            (range("anchors", 2.0, 5000.0), self.anchors.into()),
            (range("anchorNeighbours", 1.0, 100.0), self.anchor_neighbours.into()),
            (range("clusters", 0.0, 100_000.0), self.clusters.into()),
        ]
    }

    /// Whether the Dirichlet densifier sketches the long walks, for its candidates or for its filter.
    pub(crate) fn needs_sketch(&self) -> bool {
        self.walks == Walks::Long || self.filter > 0.0
    }

    /// Fails on the first parameter that is out of range.
    pub fn check(&self) -> Result<()> {
        self.numeric_ranges().into_iter().try_for_each(|(range, value)| range.check_value(value))
    }
}
