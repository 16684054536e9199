//! A small graph that is stored whole in an experiment, as the page's editor draws it.

use super::{Dataset, Labels};
use crate::parameters::ValidRange;
use crate::{Error, Graph, Result};

stored! {
    /// A graph with a name and a position for each vertex. It may be empty or disconnected.
    #[derive(Default)]
    pub struct DrawnGraph {
        /// At most 150.
        pub vertices: Vec<DrawnVertex>,
        /// At most 1,000, each as the indices of two different vertices and a weight from 1e-9 to 1e9. A pair of
        /// vertices has at most one edge.
        pub edges: Vec<(u32, u32, f64)>,
        /// The name of the user's file from which the graph was copied, if any. The page then keeps it out of the URL.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub file_name: Option<String>,
    }

    /// A vertex of a drawn graph.
    pub struct DrawnVertex {
        /// Unique in its graph, and from 1 to 200 characters long.
        pub name: String,
        /// From −500 to 500.
        pub x: f64,
        /// From −250 to 250, upwards.
        pub y: f64,
        /// The name of its known class, if any.
        #[serde(default, skip_serializing_if = "Option::is_none")]
        pub class: Option<String>,
    }
}

impl DrawnGraph {
    pub const MAX_VERTICES: usize = 150;
    pub const MAX_EDGES: usize = 1000;
    /// The maximum character count of the name of a vertex or a class.
    pub const MAX_NAME_LENGTH: usize = 200;
    /// The minimum and maximum weight of an edge.
    pub const WEIGHT_RANGE: (f64, f64) = (1e-9, 1e9);
    /// The maximum of |x| and of |y|. The editor displays exactly this area, so that it never has to refit.
    pub const HALF_EXTENT: [f64; 2] = [500.0, 250.0];

    /// Returns an error that names the first invalid field.
    pub fn check(&self) -> Result<()> {
        check_range("The length of vertices", 0.0, Self::MAX_VERTICES as f64, self.vertices.len() as f64)
            .and_then(|()| check_range("The length of edges", 0.0, Self::MAX_EDGES as f64, self.edges.len() as f64))
            .map_err(|error| Error::Limit(format!("The drawn graph is too large. {error}")))?;
        let locate_error = |list: &str, index: usize, error| {
            Error::Parameter(format!("In {list}[{index}] of the drawn graph, {error}"))
        };
        for index in 0..self.vertices.len() {
            self.check_vertex(index).map_err(|error| locate_error("vertices", index, error))?;
        }
        for index in 0..self.edges.len() {
            self.check_edge(index).map_err(|error| locate_error("edges", index, error))?;
        }
        Ok(())
    }

    fn check_vertex(&self, index: usize) -> Result<()> {
        let DrawnVertex { name, x, y, class } = &self.vertices[index];
        let [max_x, max_y] = Self::HALF_EXTENT;
        check_range("x", -max_x, max_x, *x)?;
        check_range("y", -max_y, max_y, *y)?;
        let max_length = Self::MAX_NAME_LENGTH as f64;
        check_range("the length of name", 1.0, max_length, name.chars().count() as f64)?;
        if let Some(class) = class {
            check_range("the length of class", 0.0, max_length, class.chars().count() as f64)?;
        }
        match self.vertices[..index].iter().position(|other| other.name == *name) {
            Some(other) => Err(Error::Parameter(format!("the name \"{name}\" duplicates that of vertices[{other}]."))),
            None => Ok(()),
        }
    }

    fn check_edge(&self, index: usize) -> Result<()> {
        let (a, b, weight) = self.edges[index];
        let vertex_count = self.vertices.len();
        if a == b || a.max(b) as usize >= vertex_count {
            return Err(Error::Parameter(format!(
                "the endpoints {a} and {b} must differ, and be below the vertex count {vertex_count}."
            )));
        }
        let (min_weight, max_weight) = Self::WEIGHT_RANGE;
        check_range("the weight", min_weight, max_weight, weight)?;
        match self.edges[..index].iter().position(|&(c, d, _)| (c, d) == (a, b) || (d, c) == (a, b)) {
            Some(other) => Err(Error::Parameter(format!("the endpoints {a} and {b} duplicate edges[{other}]."))),
            None => Ok(()),
        }
    }

    pub(crate) fn to_graph(&self) -> Result<Graph> {
        Graph::new(self.vertices.len(), self.edges.iter().copied())
    }

    /// Fails if there is no edge, since the pipeline needs one.
    pub(super) fn to_dataset(&self) -> Result<Dataset> {
        if self.edges.is_empty() {
            return Err(Error::Data("The drawn graph has no edges, and densifying needs at least 1.".into()));
        }
        let mut labels = Labels { of: Vec::new(), names: Vec::new() };
        for DrawnVertex { class, .. } in &self.vertices {
            labels.of.push(class.as_ref().map(|class| {
                let index = labels.names.iter().position(|name| name == class).unwrap_or_else(|| {
                    labels.names.push(class.clone());
                    labels.names.len() - 1
                });
                index as u32
            }));
        }
        Ok(Dataset {
            labels: (!labels.names.is_empty()).then_some(labels),
            ids: Some(self.vertices.iter().map(|vertex| vertex.name.clone()).collect()),
            positions: Some(self.vertices.iter().map(|vertex| [vertex.x, vertex.y]).collect()),
            ..Dataset::new(self.to_graph()?)
        })
    }

    /// Copies `graph` with the ids and classes of `dataset`. `positions` are centred and scaled uniformly to fit.
    #[cfg(feature = "web")]
    pub(crate) fn from_graph(graph: &Graph, dataset: &Dataset, positions: &[[f64; 2]]) -> Result<Self> {
        /// The fraction of the area's width or height that the copy spans.
        const FILL_FRACTION: f64 = 0.96;

        super::limits::check(graph.vertex_count(), Self::MAX_VERTICES, "vertices")?;
        super::limits::check(graph.edges().len(), Self::MAX_EDGES, "edges")?;
        let ranges = [0, 1].map(|axis| crate::sorting::find_min_max(positions.iter().map(|position| position[axis])));
        let [width_ratio, height_ratio] =
            [0, 1].map(|axis| (ranges[axis].1 / 2.0 - ranges[axis].0 / 2.0) / Self::HALF_EXTENT[axis]);
        let unit = (width_ratio.max(height_ratio) / FILL_FRACTION).max(f64::MIN_POSITIVE);

        let mut drawn = Self::default();
        for (vertex, position) in positions.iter().enumerate() {
            let mut name = dataset.format_vertex_id(vertex);
            // The ids of a table's rows may be empty or repeated.
            while name.is_empty() || drawn.vertices.iter().any(|other| other.name == name) {
                name = format!("{name} ({})", dataset.row_of(vertex));
            }
            let [x, y] = [0, 1].map(|axis| ((position[axis] - ranges[axis].0.midpoint(ranges[axis].1)) / unit).round());
            let class = dataset.labels.as_ref().and_then(|labels| labels.name(vertex)).map(String::from);
            drawn.vertices.push(DrawnVertex { name, x, y, class });
        }
        drawn.edges = graph.edges().iter().map(|edge| (edge.a, edge.b, edge.weight)).collect();
        drawn.check()?;
        Ok(drawn)
    }
}

fn check_range(name: &'static str, min: f64, max: f64, value: f64) -> Result<()> {
    ValidRange { name, min, max }.check_value(value)
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::data::{Source, StartingGraph};
    use crate::{Experiment, Parameters, Pipeline, Progress};

    fn compute_fingerprint(source: &Source) -> String {
        let mut pipeline = Pipeline::new(source.load(Progress::NONE).unwrap().input);
        pipeline.run(&Parameters::default(), Progress::NONE).unwrap().fingerprint()
    }

    #[test]
    fn an_invalid_field_is_named_in_the_error() {
        type Corruption = fn(&mut DrawnGraph);
        let cases: [(Corruption, &str); 12] = [
            (|graph| graph.vertices[1].x = 501.0, "vertices[1] of the drawn graph, x must"),
            (|graph| graph.vertices[2].y = f64::NAN, "vertices[2] of the drawn graph, y must"),
            (|graph| graph.vertices[0].name.clear(), "length of name"),
            (|graph| graph.vertices[0].class = Some("x".repeat(201)), "length of class"),
            (|graph| graph.vertices[3].name = "a".into(), "duplicates that of vertices[0]"),
            (|graph| graph.edges[1].1 = 5, "below the vertex count 5"),
            (|graph| graph.edges[1] = (2, 2, 1.0), "must differ"),
            (|graph| graph.edges[2].2 = 0.0, "edges[2] of the drawn graph, the weight must"),
            (|graph| graph.edges[2].2 = f64::INFINITY, "the weight must"),
            (|graph| graph.edges.push((1, 0, 1.0)), "duplicate edges[0]"),
            (|graph| graph.edges = vec![(0, 1, 1.0); 1001], "edges must be between 0 and 1000, not 1001"),
            (|graph| graph.vertices = vec![graph.vertices[0].clone(); 151], "vertices must be between 0 and 150"),
        ];
        for (corrupt, expected) in cases {
            let mut graph = StartingGraph::Path.build();
            corrupt(&mut graph);
            let message = Source::Drawn(graph).check().unwrap_err().to_string();
            assert!(message.contains(expected), "{message}");
        }
    }

    #[test]
    fn links_and_files_preserve_the_graph_and_its_fingerprint() {
        let mut graph = StartingGraph::Barbell.build();
        graph.edges[3].2 = 1.0 / 3.0;
        graph.vertices[0].name = "<é\n>".into();
        let experiment = Experiment::new(Source::Drawn(graph), Parameters::default());
        for text in [experiment.to_link().unwrap(), experiment.to_json()] {
            let source = Experiment::from_text(text.as_bytes()).unwrap().source;
            assert_eq!(source, experiment.source);
            assert_eq!(compute_fingerprint(&source), compute_fingerprint(&experiment.source));
        }
    }

    #[test]
    fn an_empty_graph_opens_but_does_not_load() {
        let experiment = Experiment::new(Source::Drawn(DrawnGraph::default()), Parameters::default());
        assert_eq!(Experiment::from_link(&experiment.to_link().unwrap()).unwrap().describe_long_run(), Ok(None));
        assert!(experiment.source.load(Progress::NONE).unwrap_err().to_string().contains("no edges"));
    }

    #[test]
    fn the_pipeline_accepts_every_graph_on_four_vertices_that_has_an_edge() {
        let pairs = [(0, 1), (0, 2), (0, 3), (1, 2), (1, 3), (2, 3)];
        for mask in 1..1 << pairs.len() {
            let mut graph = StartingGraph::Path.build();
            graph.vertices.truncate(4);
            let selected = pairs.iter().enumerate().filter(|(bit, _)| mask >> bit & 1 == 1);
            graph.edges = selected.map(|(_, &(a, b))| (a, b, 1.0)).collect();
            assert_eq!(compute_fingerprint(&Source::Drawn(graph)).len(), 16);
        }
    }

    #[cfg(feature = "web")]
    #[test]
    fn a_copy_preserves_edges_names_classes_and_shape() {
        let original = crate::data::built_in(crate::data::BuiltIn::Toy).unwrap();
        let crate::Input::Graph(graph) = &original.input else { panic!("the toy data is a graph") };
        let positions = original.positions.as_ref().unwrap();
        let copy = DrawnGraph::from_graph(graph, &original, positions).unwrap().to_dataset().unwrap();
        assert_eq!((&copy.input, &copy.ids, &copy.labels), (&original.input, &original.ids, &original.labels));
        // The toy graph spans x from −3.4 to 3.4 and y from −1.3 to 1.2.
        let scale = 480.0 / 3.4;
        for (actual, [x, y]) in copy.positions.unwrap().into_iter().zip(positions) {
            assert!((actual[0] - scale * x).abs() <= 0.5 && (actual[1] - scale * (y + 0.05)).abs() <= 0.5);
        }

        let duplicated = Dataset { ids: Some(vec!["x".into(); 8]), ..original.clone() };
        let copy = DrawnGraph::from_graph(graph, &duplicated, &[[2.0, 3.0]; 8]).unwrap();
        assert_eq!((copy.vertices[1].name.as_str(), copy.vertices[1].x), ("x (1)", 0.0));
    }
}
