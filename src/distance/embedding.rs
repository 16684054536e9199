//! The spectral embedding whose squared Euclidean distances are commute times.

use super::spectrum::{MAX_EIGENPAIRS, spectra};
use crate::parameters::ValidRange;
use crate::{Graph, Points, Result};

/// Computes the `dims` leading coordinates √(vol/(λ·d))·x of each vertex, over the eigenpairs (λ, x) of its component.
///
/// With all of a component's eigenpairs, squared distances within it are its commute times; with fewer they are lower
/// bounds. Each component is centred on the origin, so distances between components are meaningless.
pub fn commute_embedding(graph: &Graph, dims: usize) -> Result<Points> {
    ValidRange { name: "The number of dimensions", min: 1.0, max: MAX_EIGENPAIRS as f64 }.check_value(dims as f64)?;
    let degrees = graph.degrees();
    let mut coordinates = vec![0.0; graph.vertex_count() * dims];
    for spectrum in spectra(graph, dims)? {
        let volume: f64 = spectrum.members.iter().map(|&vertex| degrees[vertex as usize]).sum();
        for (dim, (eigenvalue, eigenvector)) in spectrum.values.iter().zip(&spectrum.vectors).enumerate() {
            for (&vertex, entry) in spectrum.members.iter().zip(eigenvector) {
                coordinates[vertex as usize * dims + dim] =
                    entry * (volume / degrees[vertex as usize]).sqrt() / eigenvalue.sqrt();
            }
        }
    }
    Points::new(coordinates, dims)
}
