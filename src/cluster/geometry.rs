//! The coordinates, nearest neighbours and outlier scores of the vertices, for a graph that was built from points.

use std::sync::Arc;

use super::labels::find_label_bound;
use crate::Points;
use crate::graph::DisjointSets;
use crate::graph::index::{IndexVec, PointIndex, TypedIndex, VertexIndex};
use crate::graph::neighbours::Neighbours;
use crate::linalg::vectors::{add_scaled, squared_distance};
use crate::sorting::sort_descending;

/// The maximum number of neighbours that are used for a vertex, however large k is. It is the default k.
pub const MAX_NEIGHBOUR_COUNT: usize = 10;
/// A vertex whose outlier score exceeds this is isolated.
const OUTLIER_SCORE_THRESHOLD: f64 = 4.0;
/// The weight of an arc's length in [`Geometry::log_spacing`]. The length detects a narrow gap; the rest of the weight
/// goes to the radii of the arc's endpoints, which are less noisy. Small moons lose up to 0.06 of ARI without it.
const ARC_LENGTH_WEIGHT: f64 = 0.2;

/// The distinct points and their neighbours. Every field and method that it exposes is indexed by vertex.
#[derive(Debug)]
pub(crate) struct Geometry {
    /// Shared with the neighbour search, and therefore not permuted.
    points: Arc<Points>,
    point_of_vertex: IndexVec<VertexIndex, PointIndex>,
    /// The number of columns that are not constant, or 1 if all are.
    pub varying_dims: usize,
    /// The number of rows that each vertex represents.
    pub masses: Vec<f64>,
    neighbour_count: usize,
    /// `neighbour_count` arcs for each vertex, nearest first.
    arcs: Vec<Neighbour>,
    /// The logarithm of each vertex's radius, the root-mean-square length of its arcs.
    log_radii: Vec<f64>,
    /// Each vertex's radius over the geometric mean of its neighbours' radii, as in the local outlier factor (Breunig
    /// and others).
    pub outlier_scores: Vec<f64>,
}

/// An arc from a vertex to one of its nearest neighbours.
#[derive(Debug, Clone, Copy)]
pub struct Neighbour {
    pub vertex: u32,
    /// The logarithm of the distance to `vertex`.
    pub log_length: f32,
}

impl Geometry {
    /// Reorders `neighbours` and `point_masses`, which like `points` are indexed by point, by `point_of_vertex`.
    pub fn new(
        points: Arc<Points>,
        neighbours: &Neighbours,
        point_masses: &IndexVec<PointIndex, f64>,
        point_of_vertex: IndexVec<VertexIndex, PointIndex>,
    ) -> Self {
        // In a small data set, `MAX_NEIGHBOUR_COUNT` neighbours would span all of it.
        let neighbour_count = MAX_NEIGHBOUR_COUNT.min(neighbours.k).min(points.len().isqrt());
        let vertex_of_point = point_of_vertex.to_inverse();
        let log_sqrt = |squared: f64| 0.5 * libm::log(squared.max(f64::MIN_POSITIVE));
        let to_arc = |(&point, &squared_distance): (&u32, &f64)| Neighbour {
            vertex: vertex_of_point[PointIndex(point)].0,
            log_length: log_sqrt(squared_distance) as f32,
        };
        let mut arcs = Vec::with_capacity(neighbour_count * points.len());
        let mut log_radii = Vec::with_capacity(points.len());
        for point in point_of_vertex.iter() {
            let offset = point.to_usize() * neighbours.k;
            let nearest_points = &neighbours.indices[offset..][..neighbour_count];
            let squared_distances = &neighbours.squared[offset..][..neighbour_count];
            arcs.extend(nearest_points.iter().zip(squared_distances).map(to_arc));
            log_radii.push(log_sqrt(squared_distances.iter().sum::<f64>() / neighbour_count as f64));
        }

        let compute_score = |(log_radius, arcs): (&f64, &[Neighbour])| {
            let neighbour_sum: f64 = arcs.iter().map(|arc| log_radii[arc.vertex as usize]).sum();
            libm::exp(log_radius - neighbour_sum / neighbour_count as f64).min(f64::MAX)
        };
        let outlier_scores = log_radii.iter().zip(arcs.chunks_exact(neighbour_count)).map(compute_score).collect();
        let is_varying = |&column: &usize| points.rows().any(|row| row[column] != points.row(0)[column]);
        let varying_dims = (0..points.dims()).filter(is_varying).count().max(1);
        let masses = point_of_vertex.iter().map(|&point| point_masses[point]).collect();
        Self { points, point_of_vertex, varying_dims, masses, neighbour_count, arcs, log_radii, outlier_scores }
    }

    pub fn coordinates(&self, vertex: usize) -> &[f64] {
        let point = self.point_of_vertex[VertexIndex::from_usize(vertex)];
        self.points.row(point.to_usize())
    }

    pub fn nearest_neighbours(&self, vertex: usize) -> &[Neighbour] {
        &self.arcs[vertex * self.neighbour_count..][..self.neighbour_count]
    }

    /// The mean number of arcs that start or end at a vertex.
    pub fn mean_degree(&self) -> f64 {
        2.0 * self.neighbour_count as f64
    }

    /// Estimates the logarithm of the spacing between rows along the arc from `vertex` to `neighbour`.
    pub fn log_spacing(&self, vertex: usize, neighbour: &Neighbour) -> f64 {
        let target = neighbour.vertex as usize;
        let mean_log_radius = (self.log_radii[vertex] + self.log_radii[target]) / 2.0;
        // Duplicates raise the density, as shorter distances would.
        let mass_product = self.masses[vertex] * self.masses[target];
        let mass_correction =
            if mass_product > 1.0 { libm::log(mass_product) / (2 * self.varying_dims) as f64 } else { 0.0 };
        mean_log_radius + ARC_LENGTH_WEIGHT * (f64::from(neighbour.log_length) - mean_log_radius) - mass_correction
    }

    /// Returns the weight of the preference for even cluster sizes: 0 in one or two dimensions, and near 1 in many.
    ///
    /// In a plane a large cluster is cheap to cut relative to its size, so the preference would split it. In many
    /// dimensions a cut grows with the size, so the cheapest cuts separate only a few vertices.
    pub fn evenness_weight(&self) -> f64 {
        (1.0 - 2.0 / self.varying_dims as f64).max(0.0)
    }

    /// Whether `cluster_count` clusters would on average be smaller than a neighbourhood. Walks leave such clusters at
    /// once, so the densified graph shows them less well than the neighbour graph does.
    pub fn is_below_resolution(&self, cluster_count: usize) -> bool {
        cluster_count.saturating_mul(self.neighbour_count) > self.masses.len()
    }

    pub fn is_isolated(&self, vertex: usize) -> bool {
        self.outlier_scores[vertex] > OUTLIER_SCORE_THRESHOLD
    }

    /// Whether a group of `mass` rows is too large to count as outliers.
    pub fn exceeds_outlier_mass(mass: f64) -> bool {
        mass >= MAX_NEIGHBOUR_COUNT as f64
    }

    /// Whether nine rows in ten are copies of points that are too heavy to be outliers, and those do not form a grid,
    /// as rounded values do. Every point is then a cluster, which no graph on the points could show.
    pub fn is_repeated_points(&self) -> bool {
        let heavy_mass: f64 = self.masses.iter().filter(|&&mass| Self::exceeds_outlier_mass(mass)).sum();
        // A few values, or twice as many in a single column, are too few to be a grid.
        let is_small = self.masses.len() * self.varying_dims.min(2) <= 2 * MAX_NEIGHBOUR_COUNT;
        let is_on_grid = |&vertex: &usize| {
            let point = self.coordinates(vertex);
            let nearest = self.coordinates(self.nearest_neighbours(vertex)[0].vertex as usize);
            let squared_length = squared_distance(point, nearest);
            point.iter().zip(nearest).any(|(a, b)| (a - b) * (a - b) > (1.0 - 1e-9) * squared_length)
        };
        heavy_mass >= 0.9 * self.masses.iter().sum::<f64>()
            && (is_small || 2 * (0..self.masses.len()).filter(is_on_grid).count() < self.masses.len())
    }

    /// Finds the groups of isolated vertices that are much nearer to each other than to the rest, and represent at
    /// least three rows. Returns the mass and the vertices of each, by descending mass.
    pub fn find_isolated_groups(&self) -> Vec<(f64, Vec<usize>)> {
        let isolated: Vec<usize> = (0..self.masses.len()).filter(|&vertex| self.is_isolated(vertex)).collect();
        let mut sets = DisjointSets::new(isolated.len());
        for (&vertex, index) in isolated.iter().zip(0..) {
            let arcs = self.nearest_neighbours(vertex);
            let Some(nearest_inlier) = arcs.iter().find(|arc| !self.is_isolated(arc.vertex as usize)) else { continue };
            let max_log_length = nearest_inlier.log_length - libm::log(OUTLIER_SCORE_THRESHOLD) as f32;
            for arc in arcs.iter().take_while(|arc| arc.log_length < max_log_length) {
                let neighbour_index = isolated.partition_point(|&other| other < arc.vertex as usize);
                sets.union_sets(index, neighbour_index as u32);
            }
        }
        let components = sets.into_components();
        let mut groups = vec![(0.0, Vec::new()); components.sizes.len()];
        for (&label, vertex) in components.of.iter().zip(isolated) {
            let (mass, members) = &mut groups[label as usize];
            *mass += self.masses[vertex];
            members.push(vertex);
        }
        groups.retain(|&(mass, _)| mass > 2.0);
        sort_descending(&mut groups, |&(mass, _)| mass);
        groups
    }

    /// Computes the sum of the squared distances from the rows to the centroids of their `labels`.
    pub fn compute_scatter(&self, labels: &[u32]) -> f64 {
        let centroids = self.compute_centroids(labels, find_label_bound(labels));
        let compute_term = |(vertex, &label): (usize, &u32)| {
            self.masses[vertex] * squared_distance(self.coordinates(vertex), &centroids[label as usize].1)
        };
        labels.iter().enumerate().map(compute_term).sum()
    }

    /// Computes the mass and the centroid of each of the `group_count` groups to which `labels` assigns the vertices.
    pub fn compute_centroids(&self, labels: &[u32], group_count: usize) -> Vec<(f64, Vec<f64>)> {
        let mut centroids = vec![(0.0, vec![0.0; self.points.dims()]); group_count];
        for (vertex, &label) in labels.iter().enumerate() {
            let (mass, sum) = &mut centroids[label as usize];
            *mass += self.masses[vertex];
            add_scaled(sum, self.masses[vertex], self.coordinates(vertex));
        }
        for (mass, sum) in &mut centroids {
            for value in sum {
                *value /= *mass;
            }
        }
        centroids
    }
}
