//! An undirected graph with positive weights.

use std::borrow::Cow;
use std::ops::{AddAssign, Range};
use std::sync::OnceLock;

use crate::error::format_count;
use crate::linalg::vectors::fast_max;
use crate::{Error, Result, parallel};

/// An edge between vertices `a` and `b`. Its weight is a conductance.
#[derive(Debug, Clone, Copy, Default, PartialEq)]
pub struct Edge {
    pub a: u32,
    pub b: u32,
    pub weight: f64,
}

impl Edge {
    /// Both endpoints, as indices.
    pub fn ends(&self) -> (usize, usize) {
        (self.a as usize, self.b as usize)
    }

    /// The key by which a graph sorts its edges: `a`, and then `b`.
    pub(crate) fn sort_key(&self) -> u64 {
        u64::from(self.a) << 32 | u64::from(self.b)
    }
}

/// An undirected weighted graph, stored as a sorted edge list. Degrees and adjacency lists are computed on first use.
///
/// Every edge has `a < b < vertex_count` and a positive weight, and no two edges have the same endpoints.
#[derive(Debug, Clone)]
pub struct Graph {
    vertex_count: usize,
    edges: Vec<Edge>,
    /// The edges with `a == v` are `edges[upper_offsets[v]..upper_offsets[v + 1]]`.
    upper_offsets: OnceLock<Vec<usize>>,
    adjacency: OnceLock<CsrAdjacency>,
    degrees: OnceLock<Vec<f64>>,
    /// A number for each vertex that stays with it in any order of the input, or empty. Its only use is to order
    /// vertices that the edges do not tell apart.
    pub(crate) tie_keys: Vec<f64>,
}

/// The symmetric adjacency matrix in compressed sparse row (CSR) form, with ascending `targets` in each row.
#[derive(Debug, Clone)]
struct CsrAdjacency {
    offsets: Vec<usize>,
    targets: Vec<u32>,
    weights: Vec<f64>,
}

impl Graph {
    /// Creates a graph from `(a, b, weight)` triples in any order. Parallel edges are summed, and self-loops and edges
    /// of weight 0 are dropped.
    ///
    /// Fails if an endpoint is not below `vertex_count`, a weight is negative or not finite, or the volume overflows.
    ///
    /// ```
    /// use dirichlet_densifier::Graph;
    /// let graph = Graph::new(3, [(0, 1, 2.0), (1, 0, 3.0), (1, 2, 1.0)])?;
    /// assert_eq!(graph.weight(0, 1), 5.0);
    /// # Ok::<(), dirichlet_densifier::Error>(())
    /// ```
    pub fn new(vertex_count: usize, edges: impl IntoIterator<Item = (u32, u32, f64)>) -> Result<Self> {
        let mut edge_list = Vec::new();
        for (a, b, weight) in edges {
            if a.max(b) as usize >= vertex_count {
                return Err(Error::Data(format!(
                    "Edge {a}–{b} has an endpoint outside a graph of {} vertices, which are numbered from 0.",
                    format_count(vertex_count)
                )));
            }
            if !(weight >= 0.0 && weight.is_finite()) {
                return Err(Error::Data(format!(
                    "Edge {a}–{b} has the weight {weight}, but weights must be finite and at least 0."
                )));
            }
            if a != b && weight > 0.0 {
                edge_list.push(Edge { a: a.min(b), b: a.max(b), weight });
            }
        }
        edge_list.sort_by_key(Edge::sort_key);
        edge_list.dedup_by(|edge, retained| {
            let is_parallel = edge.sort_key() == retained.sort_key();
            if is_parallel {
                retained.weight += edge.weight;
            }
            is_parallel
        });
        Self::from_sorted(vertex_count, edge_list).check_volume()
    }

    /// Returns the graph, or an error if its volume overflows.
    pub(crate) fn check_volume(self) -> Result<Self> {
        if !self.volume().is_finite() {
            return Err(Error::Data(
                "The edge weights add up to more than 1e308, the maximum. Divide them all by the same number.".into(),
            ));
        }
        Ok(self)
    }

    /// Creates a graph from `edges` that have `a < b`, positive weights and strictly ascending sort keys.
    pub(crate) fn from_sorted(vertex_count: usize, edges: Vec<Edge>) -> Self {
        debug_assert!(edges.is_sorted_by(|x, y| x.sort_key() < y.sort_key()));
        debug_assert!(
            edges.iter().all(|edge| edge.a < edge.b && (edge.b as usize) < vertex_count && edge.weight > 0.0)
        );
        Self {
            vertex_count,
            edges,
            upper_offsets: OnceLock::new(),
            adjacency: OnceLock::new(),
            degrees: OnceLock::new(),
            tie_keys: Vec::new(),
        }
    }

    /// Frees the adjacency lists that [`neighbours`](Self::neighbours) cached.
    pub(crate) fn without_adjacency(self) -> Self {
        Self { adjacency: OnceLock::new(), ..self }
    }

    /// Replaces the weight of each edge by `compute_weight(edge)`, or by `f64::MIN_POSITIVE` if that is larger.
    pub(crate) fn map_weights(mut self, compute_weight: impl Fn(&Edge) -> f64 + Sync) -> Self {
        parallel::for_each_block(&mut self.edges, parallel::CHEAP_BLOCK_SIZE, |_, edges| {
            for edge in edges {
                edge.weight = fast_max(compute_weight(edge), f64::MIN_POSITIVE);
            }
        });
        Self { adjacency: OnceLock::new(), degrees: OnceLock::new(), ..self }
    }

    pub(crate) fn into_edges(self) -> Vec<Edge> {
        self.edges
    }

    pub fn vertex_count(&self) -> usize {
        self.vertex_count
    }

    /// Fails unless `vertex` is below the vertex count.
    pub fn check_vertex(&self, vertex: usize) -> Result<()> {
        if vertex < self.vertex_count {
            return Ok(());
        }
        Err(Error::Parameter(format!(
            "There is no vertex {vertex}: the index must be below the vertex count {}.",
            format_count(self.vertex_count)
        )))
    }

    /// Each edge once, with `a < b`, sorted by `a` and then `b`.
    pub fn edges(&self) -> &[Edge] {
        &self.edges
    }

    /// Returns the indices in [`edges`](Self::edges) of the edges from `vertex` to higher-numbered vertices.
    #[inline]
    pub(crate) fn upper_edge_range(&self, vertex: usize) -> Range<usize> {
        let offsets = self.upper_offsets.get_or_init(|| self.compute_upper_offsets());
        offsets[vertex]..offsets[vertex + 1]
    }

    /// Returns the edges from `vertex` to higher-numbered vertices.
    #[inline]
    pub(crate) fn upper_edges(&self, vertex: usize) -> &[Edge] {
        &self.edges[self.upper_edge_range(vertex)]
    }

    /// Iterates over the vertices, each with its edges to higher-numbered vertices.
    #[inline]
    pub(crate) fn iter_upper_edges(&self) -> impl Iterator<Item = (usize, &[Edge])> {
        (0..self.vertex_count).map(|vertex| (vertex, self.upper_edges(vertex)))
    }

    /// Returns the neighbours of `vertex` in ascending order, and the weights of the edges to them.
    ///
    /// # Panics
    ///
    /// If `vertex` is out of range.
    #[inline]
    pub fn neighbours(&self, vertex: usize) -> (&[u32], &[f64]) {
        let adjacency = self.adjacency.get_or_init(|| self.build_adjacency());
        let row = adjacency.offsets[vertex]..adjacency.offsets[vertex + 1];
        (&adjacency.targets[row.clone()], &adjacency.weights[row])
    }

    /// Finds the index in [`edges`](Self::edges) of the edge between `a` and `b`.
    pub fn find(&self, a: u32, b: u32) -> Option<usize> {
        self.edges.binary_search_by_key(&(a.min(b), a.max(b)), |edge| (edge.a, edge.b)).ok()
    }

    /// Returns the weight of the edge between `a` and `b`, or 0 if there is none.
    pub fn weight(&self, a: u32, b: u32) -> f64 {
        self.find(a, b).map_or(0.0, |index| self.edges[index].weight)
    }

    /// Returns the weighted degree of each vertex.
    pub fn degrees(&self) -> Vec<f64> {
        self.degrees.get_or_init(|| self.sum_incident_edges(|_, edge| edge.weight)).clone()
    }

    /// Counts the edges at each vertex.
    pub fn edge_counts(&self) -> Vec<u32> {
        self.sum_incident_edges(|_, _| 1)
    }

    /// Sums `get_value(edge_index, edge)` over the edges at each vertex.
    #[inline(never)]
    pub(crate) fn sum_incident_edges<T: Copy + Default + AddAssign>(
        &self,
        get_value: impl Fn(usize, &Edge) -> T,
    ) -> Vec<T> {
        let mut sums = vec![T::default(); self.vertex_count];
        for a in 0..self.vertex_count {
            let edge_range = self.upper_edge_range(a);
            let mut sum = sums[a];
            for (edge_index, edge) in edge_range.clone().zip(&self.edges[edge_range]) {
                let value = get_value(edge_index, edge);
                sum += value;
                sums[edge.b as usize] += value;
            }
            sums[a] = sum;
        }
        sums
    }

    /// Computes the sum of all degrees.
    pub fn volume(&self) -> f64 {
        2.0 * self.edges.iter().map(|edge| edge.weight).sum::<f64>()
    }

    /// Finds the largest weight, or 0 if there are no edges.
    pub fn max_weight(&self) -> f64 {
        // Positive floats are ordered like their bits, and integer comparisons are faster.
        f64::from_bits(self.edges.iter().fold(0, |max, edge| edge.weight.to_bits().max(max)))
    }

    /// The fraction of all vertex pairs that are edges.
    pub fn density(&self) -> f64 {
        let n = self.vertex_count as f64;
        self.edges.len() as f64 / (n * (n - 1.0) / 2.0).max(1.0)
    }

    /// Returns the graph with its weights divided by the largest.
    pub fn normalised(&self) -> Cow<'_, Self> {
        let max_weight = self.max_weight();
        if max_weight == 1.0 {
            return Cow::Borrowed(self);
        }
        let graph = Self::from_sorted(self.vertex_count, self.edges.clone());
        Cow::Owned(graph.map_weights(|edge| edge.weight / max_weight))
    }

    /// Multiplies `x` by the symmetric matrix that has the entry `get_weight(edge_index, edge)` for each edge.
    pub(crate) fn multiply_vector(&self, x: &[f64], get_weight: impl Fn(usize, &Edge) -> f64 + Sync) -> Vec<f64> {
        parallel::sum_blocks(self.vertex_count, self.edges.len(), self.vertex_count, |vertices, product| {
            let x = &x[..product.len()];
            for a in vertices {
                let edge_range = self.upper_edge_range(a);
                let x_a = x[a];
                let mut sum = 0.0;
                let mut other_sum = 0.0;
                for (edge_index, edge) in edge_range.clone().zip(&self.edges[edge_range]) {
                    let b = edge.b as usize;
                    let weight = get_weight(edge_index, edge);
                    // Two accumulators alternate, which hides the latency of an addition.
                    (sum, other_sum) = (other_sum, sum + weight * x[b]);
                    product[b] += weight * x_a;
                }
                product[a] += sum + other_sum;
            }
        })
    }

    fn compute_upper_offsets(&self) -> Vec<usize> {
        let mut offsets = vec![0; self.vertex_count + 1];
        for (edge_index, edge) in self.edges.iter().enumerate() {
            offsets[edge.a as usize + 1] = edge_index + 1;
        }
        // A vertex without upper edges gets an empty range.
        for vertex in 0..self.vertex_count {
            offsets[vertex + 1] = offsets[vertex + 1].max(offsets[vertex]);
        }
        offsets
    }

    fn build_adjacency(&self) -> CsrAdjacency {
        let mut offsets = vec![0; self.vertex_count + 1];
        for (vertex, edge_count) in self.edge_counts().into_iter().enumerate() {
            offsets[vertex + 1] = offsets[vertex] + edge_count as usize;
        }
        let mut cursors = offsets.clone();
        let mut targets = vec![0; 2 * self.edges.len()];
        let mut weights = vec![0.0; 2 * self.edges.len()];
        for edge in &self.edges {
            for (source, target) in [(edge.a, edge.b), (edge.b, edge.a)] {
                let cursor = &mut cursors[source as usize];
                targets[*cursor] = target;
                weights[*cursor] = edge.weight;
                *cursor += 1;
            }
        }
        CsrAdjacency { offsets, targets, weights }
    }
}

impl PartialEq for Graph {
    fn eq(&self, other: &Self) -> bool {
        self.vertex_count == other.vertex_count && self.edges == other.edges
    }
}
