//! Label propagation: a few known labels are spread over a graph by solving a Dirichlet problem.
//!
//! Each class has a harmonic function that is 1 on its labelled vertices and 0 on the other labelled ones (Zhu,
//! Ghahramani and Lafferty). With few labels these functions are nearly constant, and the largest constant would win
//! everywhere. Each is therefore centred before the comparison, as in Poisson learning (Calder, Cook, Thorpe and
//! Slepčev).

use crate::distance::multilevel::MultilevelSolver;
use crate::error::format_count;
use crate::graph::Components;
use crate::linalg::lanes::{LANES, Lanes, VectorBlock};
use crate::{Edge, Error, Graph, Result};

/// The maximum number of classes. Each batch of eight takes one solve.
pub const MAX_CLASSES: usize = 1000;
/// The relative error, in the norm of the Laplacian, at which a solve stops.
const TOLERANCE: f64 = 1e-6;

/// The result of [`spread`], with one entry per vertex.
#[derive(Debug, Clone, PartialEq)]
pub struct Spread {
    /// The known class, or else the predicted one. It is `None` in a component without a known label.
    pub predicted: Vec<Option<u32>>,
    /// From 0, for a tie or no prediction, to 1, as for a known label. It is a ranking, not a probability.
    pub confidence: Vec<f64>,
}

/// Predicts a class for each vertex from the `known` labels, in time linear in the edges per eight classes.
///
/// Fails unless `known` has one entry per vertex, and between 1 and 1,000 distinct classes.
///
/// ```
/// use dirichlet_densifier::{Graph, spread};
/// // A path with a weak edge in the middle, and an isolated vertex.
/// let graph = Graph::new(5, [(0, 1, 1.0), (1, 2, 0.1), (2, 3, 1.0)])?;
/// let result = spread(&graph, &[Some(7), None, None, Some(2), None])?;
/// assert_eq!(result.predicted, [Some(7), Some(7), Some(2), Some(2), None]);
/// # Ok::<(), dirichlet_densifier::Error>(())
/// ```
pub fn spread(graph: &Graph, known: &[Option<u32>]) -> Result<Spread> {
    let classes = collect_classes(graph, known)?;
    let problem = SpreadProblem::new(graph, known);
    let confidence = known.iter().map(|class| f64::from(class.is_some())).collect();
    let mut result = Spread { predicted: known.to_vec(), confidence };
    if problem.free_vertices.is_empty() {
        return Ok(result);
    }

    let solver = MultilevelSolver::new(&problem.build_grounded_graph())?;
    let mut rankings = vec![TopTwo::EMPTY; problem.free_vertices.len()];
    for batch in classes.chunks(LANES) {
        let values = problem.solve_harmonic_functions(&solver, batch)?;
        let shifts = problem.compute_shifts(batch, &values);
        for (free_index, ranking) in rankings.iter_mut().enumerate() {
            let shift = &shifts[problem.get_component(free_index)];
            for (lane, &class) in batch.iter().enumerate() {
                ranking.insert_class(class, values[free_index].0[lane], shift.0[lane]);
            }
        }
    }

    let rms_margins = problem.compute_rms_margins(&rankings);
    for (free_index, ranking) in rankings.iter().enumerate() {
        let vertex = problem.free_vertices[free_index];
        result.predicted[vertex] = Some(ranking.best_class);
        result.confidence[vertex] = ranking.compute_confidence(rms_margins[problem.get_component(free_index)]);
    }
    Ok(result)
}

/// Validates `known`, and returns its distinct classes in ascending order.
fn collect_classes(graph: &Graph, known: &[Option<u32>]) -> Result<Vec<u32>> {
    if known.len() != graph.vertex_count() {
        return Err(Error::Data(format!(
            "The label count is {}, but the graph has {} vertices, and each needs one entry.",
            format_count(known.len()),
            format_count(graph.vertex_count())
        )));
    }
    let mut classes: Vec<u32> = known.iter().flatten().copied().collect();
    classes.sort_unstable();
    classes.dedup();
    match classes.len() {
        0 => Err(Error::Data("There is no label to spread: give at least one row a label.".into())),
        1..=MAX_CLASSES => Ok(classes),
        class_count => Err(Error::Limit(format!(
            "The count of different labels, {}, exceeds the maximum of {} that can be spread.",
            format_count(class_count),
            format_count(MAX_CLASSES)
        ))),
    }
}

struct SpreadProblem<'a> {
    graph: &'a Graph,
    known: &'a [Option<u32>],
    components: Components,
    /// The unlabelled vertices in components that have a label.
    free_vertices: Vec<usize>,
    /// The index of each vertex in `free_vertices`. Every other vertex maps to the ground, `free_vertices.len()`.
    free_indices: Vec<u32>,
}

impl<'a> SpreadProblem<'a> {
    fn new(graph: &'a Graph, known: &'a [Option<u32>]) -> Self {
        let components = graph.components();
        let mut has_label = vec![false; components.sizes.len()];
        for (&component, class) in components.of.iter().zip(known) {
            has_label[component as usize] |= class.is_some();
        }
        let is_free = |&vertex: &usize| known[vertex].is_none() && has_label[components.of[vertex] as usize];
        let free_vertices: Vec<usize> = (0..known.len()).filter(is_free).collect();
        let mut free_indices = vec![free_vertices.len() as u32; known.len()];
        for (free_index, &vertex) in (0..).zip(&free_vertices) {
            free_indices[vertex] = free_index;
        }
        Self { graph, known, components, free_vertices, free_indices }
    }

    fn get_component(&self, free_index: usize) -> usize {
        self.components.of[self.free_vertices[free_index]] as usize
    }

    /// Builds the graph of the free vertices and the ground, into which all labelled vertices are contracted. It is
    /// connected, and its Laplacian without the ground's row and column is the matrix of the Dirichlet problem.
    fn build_grounded_graph(&self) -> Graph {
        // The free vertices keep their order and the ground is last, so the edges are generated in sorted order.
        let ground = self.free_vertices.len() as u32;
        let mut edges = Vec::with_capacity(self.graph.edges().len());
        let mut ground_weights = vec![0.0; self.known.len()];
        let mut remaining_edges = self.graph.edges().iter().peekable();
        for (vertex, &a) in self.free_indices.iter().enumerate() {
            while let Some(edge) = remaining_edges.next_if(|edge| edge.a as usize == vertex) {
                let b = self.free_indices[edge.b as usize];
                if a == ground {
                    ground_weights[edge.b as usize] += edge.weight;
                } else if b == ground {
                    ground_weights[vertex] += edge.weight;
                } else {
                    edges.push(Edge { a, b, weight: edge.weight });
                }
            }
            if a != ground && ground_weights[vertex] > 0.0 {
                edges.push(Edge { a, b: ground, weight: ground_weights[vertex] });
            }
        }
        Graph::from_sorted(self.free_vertices.len() + 1, edges)
    }

    /// Computes the harmonic functions of at most [`LANES`] ascending `classes` at the free vertices.
    fn solve_harmonic_functions(&self, solver: &MultilevelSolver, classes: &[u32]) -> Result<VectorBlock> {
        let free_count = self.free_vertices.len();
        let ground = solver.solver_indices[free_count] as usize;
        let mut currents = vec![Lanes::default(); solver.len()];
        for edge in self.graph.edges() {
            let (a, b) = edge.ends();
            let (class, free_vertex) = match (self.known[a], self.known[b]) {
                (Some(class), None) => (class, b),
                (None, Some(class)) => (class, a),
                _ => continue,
            };
            if let Ok(lane) = classes.binary_search(&class) {
                let current = edge.weight / solver.scale.max_weight;
                let solver_index = solver.solver_indices[self.free_indices[free_vertex] as usize];
                currents[solver_index as usize].0[lane] += current;
                currents[ground].0[lane] -= current;
            }
        }
        let potentials = solver.solve_potentials(currents, TOLERANCE)?.potentials;
        let subtract_ground =
            |&index: &u32| Lanes::from_fn(|lane| potentials[index as usize].0[lane] - potentials[ground].0[lane]);
        Ok(solver.solver_indices[..free_count].iter().map(subtract_ground).collect())
    }

    /// Computes the shift of each class's function in each component: its mean, or infinity if the class has no label
    /// there. Labelled vertices count as 0 in the mean, so the shift vanishes as more are labelled and none is needed.
    fn compute_shifts(&self, classes: &[u32], values: &[Lanes]) -> VectorBlock {
        let mut shifts = vec![Lanes([f64::INFINITY; LANES]); self.components.sizes.len()];
        for (&component, class) in self.components.of.iter().zip(self.known) {
            if let Some(lane) = class.and_then(|class| classes.binary_search(&class).ok()) {
                shifts[component as usize].0[lane] = 0.0;
            }
        }
        for (free_index, value) in values.iter().enumerate() {
            let component = self.get_component(free_index);
            shifts[component].add_scaled(1.0 / self.components.sizes[component] as f64, value);
        }
        shifts
    }

    /// Computes the root mean square of the margins of `rankings` in each component.
    fn compute_rms_margins(&self, rankings: &[TopTwo]) -> Vec<f64> {
        let mut totals = vec![(0.0, 0.0); self.components.sizes.len()];
        for (free_index, ranking) in rankings.iter().enumerate() {
            let (squared_sum, count) = &mut totals[self.get_component(free_index)];
            *squared_sum += ranking.margin() * ranking.margin();
            *count += 1.0;
        }
        totals.into_iter().map(|(squared_sum, count): (f64, f64)| (squared_sum / count).sqrt()).collect()
    }
}

/// The two highest scores at a vertex, among the classes inserted so far.
#[derive(Clone, Copy)]
struct TopTwo {
    best_class: u32,
    /// The harmonic function of `best_class`: the probability that a random walk reaches one of its labels first.
    best_probability: f64,
    best_score: f64,
    second_score: f64,
}

impl TopTwo {
    const EMPTY: Self =
        Self { best_class: 0, best_probability: 0.0, best_score: f64::NEG_INFINITY, second_score: f64::NEG_INFINITY };

    fn insert_class(&mut self, class: u32, probability: f64, shift: f64) {
        let score = probability - shift;
        if score > self.best_score {
            *self = Self {
                best_class: class,
                best_probability: probability,
                best_score: score,
                second_score: self.best_score,
            };
        } else {
            self.second_score = self.second_score.max(score);
        }
    }

    fn margin(&self) -> f64 {
        self.best_score - self.second_score
    }

    /// Returns a confidence that is high if the margin is large relative to `rms_margin`, or if `best_probability` is
    /// near 1.
    fn compute_confidence(&self, rms_margin: f64) -> f64 {
        if self.margin().is_infinite() {
            return 1.0;
        }
        let margin_confidence = libm::tanh(2.0 * self.margin() / rms_margin.max(TOLERANCE));
        margin_confidence.max(2.0 * self.best_probability - 1.0).min(1.0)
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::test_config::create_proptest_config;

    const VERTEX_COUNT: usize = 60;
    const LABELLED_COUNT: usize = 15;
    /// More than [`LANES`], so that there are two batches.
    const CLASS_COUNT: u32 = 11;

    fn build_path(vertex_count: u32) -> Graph {
        Graph::new(vertex_count as usize, (1..vertex_count).map(|vertex| (vertex - 1, vertex, 1.0))).unwrap()
    }

    /// Generates a connected graph: a path, and four edges with arbitrary targets and weights from each vertex.
    fn generate_graph() -> impl Strategy<Value = Graph> {
        vec((0..VERTEX_COUNT as u32, 1..=50), 4 * VERTEX_COUNT).prop_map(|arcs| {
            let sources = (0..VERTEX_COUNT as u32).cycle();
            let edges = sources.zip(arcs).map(|(source, (target, weight))| (source, target, f64::from(weight)));
            let path = (1..VERTEX_COUNT as u32).map(|vertex| (vertex - 1, vertex, 1.0));
            Graph::new(VERTEX_COUNT, edges.chain(path)).unwrap()
        })
    }

    /// Computes the centred harmonic function of `class` by Gauss–Seidel iteration.
    fn compute_reference_scores(graph: &Graph, known: &[Option<u32>], class: u32) -> Vec<f64> {
        let mut values: Vec<f64> = known.iter().map(|&label| f64::from(label == Some(class))).collect();
        let mut max_change = f64::INFINITY;
        while max_change > 1e-13 {
            max_change = 0.0;
            for vertex in LABELLED_COUNT..VERTEX_COUNT {
                let (targets, weights) = graph.neighbours(vertex);
                let sum: f64 =
                    targets.iter().zip(weights).map(|(&target, weight)| weight * values[target as usize]).sum();
                let mean = sum / weights.iter().sum::<f64>();
                max_change = max_change.max((mean - values[vertex]).abs());
                values[vertex] = mean;
            }
        }
        let shift = values[LABELLED_COUNT..].iter().sum::<f64>() / VERTEX_COUNT as f64;
        values.iter().map(|value| value - shift).collect()
    }

    proptest! {
        #![proptest_config(create_proptest_config(20))]

        #[test]
        fn prediction_maximises_the_reference_score(graph in generate_graph()) {
            let mut known = vec![None; VERTEX_COUNT];
            for (label, vertex) in known[..LABELLED_COUNT].iter_mut().zip(0..) {
                *label = Some(vertex % CLASS_COUNT);
            }
            let scores: Vec<_> =
                (0..CLASS_COUNT).map(|class| compute_reference_scores(&graph, &known, class)).collect();
            let result = spread(&graph, &known).unwrap();
            prop_assert_eq!(&result.predicted[..LABELLED_COUNT], &known[..LABELLED_COUNT]);
            for vertex in LABELLED_COUNT..VERTEX_COUNT {
                let predicted_score = scores[result.predicted[vertex].unwrap() as usize][vertex];
                prop_assert!(scores.iter().all(|class_scores| class_scores[vertex] < predicted_score + 1e-5));
            }
        }
    }

    #[test]
    fn a_path_is_split_in_the_middle_where_confidence_is_lowest() {
        let mut known = vec![None; 40];
        known[0] = Some(5);
        known[39] = Some(1);
        let result = spread(&build_path(40), &known).unwrap();
        assert_eq!(result.predicted, [[Some(5); 20], [Some(1); 20]].concat());
        assert!(result.confidence[..20].is_sorted_by(|outer, inner| outer > inner));
        assert!(result.confidence[0] == 1.0 && result.confidence[19] < 0.1);
    }

    #[test]
    fn labels_stay_in_their_components() {
        let graph = Graph::new(8, [(0, 1, 1.0), (1, 2, 1.0), (3, 4, 1e-9), (5, 6, 1.0)]).unwrap();
        let result = spread(&graph, &[Some(1), None, None, None, Some(0), None, None, Some(2)]).unwrap();
        assert_eq!(result.predicted, [Some(1), Some(1), Some(1), Some(0), Some(0), None, None, Some(2)]);
        assert_eq!(result.confidence, [1.0, 1.0, 1.0, 1.0, 1.0, 0.0, 0.0, 1.0]);
    }

    #[test]
    fn no_labels_a_wrong_length_and_too_many_classes_are_rejected() {
        assert!(matches!(spread(&build_path(3), &[None; 3]), Err(Error::Data(_))));
        assert!(matches!(spread(&build_path(3), &[Some(0)]), Err(Error::Data(_))));
        assert!(matches!(spread(&build_path(1001), &Vec::from_iter((0..1001).map(Some))), Err(Error::Limit(_))));
        assert_eq!(spread(&build_path(2), &[Some(4), Some(4)]).unwrap().predicted, [Some(4); 2]);
    }
}
