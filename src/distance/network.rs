//! A graph as an electrical network. Each query is dispatched to the connected components.

use std::iter::repeat_n;
use std::sync::Arc;

use super::accuracy::{Measured, Precision};
use super::component::{ComponentNetwork, check_table_size};
use super::metric::Distance;
use super::nearest::Nearest;
use super::subgraphs::{VertexLocation, split_components};
use crate::error::format_count;
use crate::linalg::lanes::{LANES, Lanes};
use crate::parameters::ValidRange;
use crate::sorting::sorted_by;
use crate::{Error, Graph, Result};

/// Answers distance queries on a graph. Factorisations and estimators are built on first use, and cached.
///
/// ```
/// use dirichlet_densifier::Graph;
/// use dirichlet_densifier::distance::{Distance, Network};
///
/// let path = Graph::new(4, [(0, 1, 1.0), (1, 2, 0.5)])?;
/// let network = Network::new(&path);
/// assert_eq!(network.pair(Distance::Commute, 0, 2)?.value, 9.0);
/// assert_eq!(network.one_to_all(Distance::Resistance, 0)?.value, [0.0, 1.0, 3.0, f64::INFINITY]);
/// # Ok::<(), dirichlet_densifier::Error>(())
/// ```
pub struct Network {
    components: Vec<ComponentNetwork>,
    locations: Vec<VertexLocation>,
    /// `forward_edge_counts[v]` is the number of edges from `v` to higher vertices.
    forward_edge_counts: Vec<u32>,
}

impl Network {
    /// Creates a network with [`Precision::Auto`]. It copies `graph`, and defers all factorisation.
    pub fn new(graph: &Graph) -> Self {
        Self::with_precision(graph, Precision::Auto)
    }

    /// Creates a network that approximates only as `precision` allows.
    pub fn with_precision(graph: &Graph, precision: Precision) -> Self {
        Self::from_graph(graph, precision, None)
    }

    /// Like [`with_precision`](Self::with_precision), but a large graph is not copied until an exact query needs it.
    pub fn sharing(graph: &Arc<Graph>, precision: Precision) -> Self {
        Self::from_graph(graph, precision, Some(graph))
    }

    fn from_graph(graph: &Graph, precision: Precision, shared_graph: Option<&Arc<Graph>>) -> Self {
        let mut forward_edge_counts = vec![0; graph.vertex_count()];
        for edge in graph.edges() {
            forward_edge_counts[edge.a as usize] += 1;
        }
        let (subgraphs, locations) = split_components(graph);
        let components =
            subgraphs.into_iter().map(|subgraph| ComponentNetwork::new(subgraph, precision, shared_graph)).collect();
        Self { components, locations, forward_edge_counts }
    }

    fn vertex_count(&self) -> usize {
        self.locations.len()
    }

    /// Yields the component of each edge, in the order of [`Graph::edges`].
    fn iter_edge_components(&self) -> impl Iterator<Item = u32> {
        self.locations
            .iter()
            .zip(&self.forward_edge_counts)
            .flat_map(|(location, &count)| repeat_n(location.component, count as usize))
    }

    /// Returns the component of `vertex` and its local index. Fails if `vertex` is out of range.
    fn locate_vertex(&self, vertex: usize) -> Result<(&ComponentNetwork, usize)> {
        let Some(location) = self.locations.get(vertex) else {
            return Err(Error::Parameter(format!(
                "There is no vertex {vertex}: the index must be below the vertex count {}.",
                format_count(self.vertex_count())
            )));
        };
        Ok((&self.components[location.component as usize], location.local_index as usize))
    }

    /// Returns the component of `a` and `b` and their local indices, or `None` if they are not connected.
    fn locate_pair(&self, a: usize, b: usize) -> Result<Option<(&ComponentNetwork, usize, usize)>> {
        let (component_a, local_a) = self.locate_vertex(a)?;
        let (component_b, local_b) = self.locate_vertex(b)?;
        Ok(std::ptr::eq(component_a, component_b).then_some((component_a, local_a, local_b)))
    }

    /// Computes the distance between `a` and `b`. The solve is iterative if the graph is slow to factorise.
    pub fn pair(&self, distance: Distance, a: usize, b: usize) -> Result<Measured<f64>> {
        distance.check()?;
        match self.locate_pair(a, b)? {
            Some((component, local_a, local_b)) => component.compute_pair(distance, local_a, local_b),
            None => Ok(Measured::exact(f64::INFINITY)),
        }
    }

    /// Computes the expected step counts of a walk from `a` to `b`, and from `b` to `a`. They sum to the commute time.
    ///
    /// With the potentials v of a unit current from `a` to `b`, a walk from `a` that stops at `b` leaves vertex i
    /// dᵢ (vᵢ − v_b) times on average.
    #[cfg(feature = "web")]
    pub(crate) fn compute_hitting_times(&self, a: usize, b: usize) -> Result<Measured<[f64; 2]>> {
        let Some((component, local_a, local_b)) = self.locate_pair(a, b)? else {
            return Ok(Measured::exact([f64::INFINITY; 2]));
        };
        Ok(component.solve_dipole(local_a, local_b)?.map(|potentials| {
            let mut times = [0.0; 2];
            for (degree, lanes) in component.degrees.iter().zip(&potentials) {
                times[0] += degree * (lanes.0[0] - potentials[local_b].0[0]).max(0.0);
                times[1] += degree * (potentials[local_a].0[0] - lanes.0[0]).max(0.0);
            }
            times
        }))
    }

    /// Computes the distance from `source` to every vertex. On a large graph it is estimated.
    pub fn one_to_all(&self, distance: Distance, source: usize) -> Result<Measured<Vec<f64>>> {
        distance.check()?;
        let (component, local_source) = self.locate_vertex(source)?;
        let local_row = component.compute_one_to_all(distance, local_source)?;
        let mut row = vec![f64::INFINITY; self.vertex_count()];
        for (&vertex, value) in component.members.iter().zip(local_row.value) {
            row[vertex as usize] = value;
        }
        Ok(Measured { value: row, accuracy: local_row.accuracy })
    }

    /// Computes the distance between the endpoints of each edge, in the order of [`Graph::edges`].
    pub fn on_edges(&self, distance: Distance) -> Result<Vec<f64>> {
        distance.check()?;
        let mut component_distances = Vec::with_capacity(self.components.len());
        for component in &self.components {
            component_distances.push(component.compute_on_edges(distance)?.into_iter());
        }
        Ok(self.iter_edge_components().filter_map(|component| component_distances[component as usize].next()).collect())
    }

    /// Finds the `k` nearest neighbours of each vertex, exactly. Fails on a component of more than 10,000 vertices.
    pub fn nearest(&self, distance: Distance, k: usize) -> Result<Nearest> {
        Ok(self.find_nearest(distance, k, |_| false)?.value)
    }

    /// Like [`nearest`](Self::nearest), but estimates in a large component unless `distance` is R_p or R₁₂. The
    /// accuracy is that of the component with the largest error.
    pub fn nearest_or_estimate(&self, distance: Distance, k: usize) -> Result<Measured<Nearest>> {
        self.find_nearest(distance, k, |component| component.should_estimate_nearest(distance))
    }

    fn find_nearest(
        &self,
        distance: Distance,
        k: usize,
        should_estimate: impl Fn(&ComponentNetwork) -> bool,
    ) -> Result<Measured<Nearest>> {
        distance.check()?;
        ValidRange { name: "The number of nearest vertices", min: 1.0, max: 1000.0 }.check_value(k as f64)?;
        for component in self.components.iter().filter(|component| !should_estimate(component)) {
            check_table_size(component.members.len())?;
        }
        let mut result = Measured::exact(vec![Vec::new(); self.vertex_count()]);
        for component in &self.components {
            let local_lists = if should_estimate(component) {
                component.estimate_nearest(distance, k)?
            } else {
                Measured::exact(component.find_nearest(distance, k)?)
            };
            result.accuracy = result.accuracy.max_by_error(local_lists.accuracy);
            for (&vertex, mut list) in component.members.iter().zip(local_lists.value) {
                for (neighbour, _) in &mut list {
                    *neighbour = component.members[*neighbour as usize];
                }
                result.value[vertex as usize] = list;
            }
        }
        Ok(result)
    }

    /// Computes the n × n distance table, in row-major order. Fails on a graph of more than 10,000 vertices.
    pub fn all_pairs(&self, distance: Distance) -> Result<Vec<f64>> {
        distance.check()?;
        let n = self.vertex_count();
        check_table_size(n)?;
        if let [component] = &self.components[..] {
            return component.compute_all_pairs(distance);
        }
        let mut table = vec![f64::INFINITY; n * n];
        for component in &self.components {
            scatter_submatrix(&component.compute_all_pairs(distance)?, &component.members, &mut table, n);
        }
        Ok(table)
    }

    /// Computes the distance table between `vertices`, in row-major order.
    pub fn among(&self, distance: Distance, vertices: &[u32]) -> Result<Vec<f64>> {
        Ok(self.compute_among(distance, vertices, |_| false)?.value)
    }

    /// Like [`among`](Self::among), but estimates wherever [`one_to_all`](Self::one_to_all) estimates resistances.
    #[cfg(any(test, feature = "web"))]
    pub(crate) fn compute_or_estimate_among(&self, distance: Distance, vertices: &[u32]) -> Result<Measured<Vec<f64>>> {
        self.compute_among(distance, vertices, |component| component.should_estimate_rows(distance))
    }

    fn compute_among(
        &self,
        distance: Distance,
        vertices: &[u32],
        should_estimate: impl Fn(&ComponentNetwork) -> bool,
    ) -> Result<Measured<Vec<f64>>> {
        distance.check()?;
        let size = vertices.len();
        check_table_size(size)?;
        for &vertex in vertices {
            self.locate_vertex(vertex as usize)?;
        }
        let locate_row = |row: u32| self.locations[vertices[row as usize] as usize];
        let rows_by_component = sorted_by(0..size as u32, |&row| locate_row(row).component.into());
        let mut table = Measured::exact(vec![f64::INFINITY; size * size]);
        for rows in rows_by_component.chunk_by(|&a, &b| locate_row(a).component == locate_row(b).component) {
            let local_indices: Vec<usize> = rows.iter().map(|&row| locate_row(row).local_index as usize).collect();
            let component = &self.components[locate_row(rows[0]).component as usize];
            let submatrix = if should_estimate(component) {
                component.estimate_among(distance, &local_indices)?
            } else {
                Measured::exact(component.compute_among(distance, &local_indices)?)
            };
            scatter_submatrix(&submatrix.value, rows, &mut table.value, size);
            table.accuracy = table.accuracy.max_by_error(submatrix.accuracy);
        }
        Ok(table)
    }

    pub(super) fn components(&self) -> &[ComponentNetwork] {
        &self.components
    }

    /// Solves L·x = `currents` for the potentials x. `currents` must sum to 0 in each component.
    pub(super) fn solve_potentials(&self, currents: &[f64]) -> Result<Vec<f64>> {
        let mut potentials = vec![0.0; currents.len()];
        for component in &self.components {
            let local_currents: Vec<_> =
                component.members.iter().map(|&vertex| Lanes([currents[vertex as usize]; LANES])).collect();
            let local_potentials = component.get_or_build_factor()?.solve_potentials(&local_currents);
            for (&vertex, lanes) in component.members.iter().zip(local_potentials) {
                potentials[vertex as usize] = lanes.0[0];
            }
        }
        Ok(potentials)
    }

    /// Computes the current along each edge, from its lower to its higher endpoint, for a unit flow from `a` to `b`
    /// (the paper's Fig. 1). All currents are 0 if `a` and `b` are in different components.
    pub fn unit_flow(&self, a: usize, b: usize) -> Result<Measured<Vec<f64>>> {
        let edge_count = self.forward_edge_counts.iter().map(|&count| count as usize).sum();
        let mut currents = vec![0.0; edge_count];
        let Some((component, local_a, local_b)) = self.locate_pair(a, b)? else {
            return Ok(Measured::exact(currents));
        };
        let Measured { value: potentials, accuracy } = component.solve_dipole(local_a, local_b)?;
        let component_currents = currents
            .iter_mut()
            .zip(self.iter_edge_components())
            .filter(|&(_, edge_component)| edge_component == self.locations[a].component);
        for ((current, _), edge) in component_currents.zip(component.get_or_extract_graph().edges()) {
            let voltage = potentials[edge.a as usize].0[0] - potentials[edge.b as usize].0[0];
            *current = (voltage * edge.weight).clamp(-1.0, 1.0);
        }
        Ok(Measured { value: currents, accuracy })
    }
}

/// Copies the square `submatrix` into the rows and columns `indices` of `table`, whose rows have length `stride`.
fn scatter_submatrix(submatrix: &[f64], indices: &[u32], table: &mut [f64], stride: usize) {
    for (&row, values) in indices.iter().zip(submatrix.chunks(indices.len())) {
        for (&column, &value) in indices.iter().zip(values) {
            table[row as usize * stride + column as usize] = value;
        }
    }
}
