//! Spectral diagnostics of a graph: its spectral gaps, and the paper's bounds.

use serde::Serialize;

use super::bounds::{Cheeger, compute_cheeger_bounds, compute_collapse_bound, compute_path_bound};
use super::spectrum::{compute_spectrum, split_largest_first};
use crate::sorting::sorted_by;
use crate::{Error, Graph, Result};

/// One component's spectral gap.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
pub struct Gap {
    /// The component's vertex count.
    pub vertices: usize,
    /// The second lowest eigenvalue of its normalised Laplacian.
    pub lambda2: f64,
}

/// The lowest eigenvalues of a graph, and the bounds on its largest component.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
// By target, since enabling a feature must not change the native JSON.
#[cfg_attr(target_arch = "wasm32", serde(rename_all = "camelCase"))]
pub struct Diagnostics {
    /// The gap of each component that has an edge, the largest component first.
    pub gaps: Vec<Gap>,
    /// The lowest eigenvalues of the normalised Laplacian, starting with a 0 for each of those components.
    pub eigenvalues: Vec<f64>,
    /// An upper bound on the error of each eigenvalue.
    pub residual: f64,
    /// The bounds on the Cheeger constant.
    pub cheeger: Cheeger,
    /// Eq. 4: an upper bound on |R − 1/dᵢ − 1/dⱼ|. `None` for a bipartite component.
    pub collapse_bound: Option<f64>,
    /// Eq. 5: a lower bound on λ₂. `None` if vertices × edges exceeds 2e8.
    pub path_bound: Option<f64>,
    /// Each vertex's entry in its component's Fiedler vector, and 0 for an isolated vertex.
    #[serde(skip)]
    pub fiedler: Vec<f64>,
}

impl Diagnostics {
    /// Computes the diagnostics, with up to `count` eigenvalues. Fails if `graph` has no edges.
    pub fn new(graph: &Graph, count: usize) -> Result<Self> {
        let components = split_largest_first(graph);
        let Some(largest) = components.first() else {
            return Err(Error::Data("The edge count is 0, but the spectrum needs at least 1 edge.".into()));
        };
        let count_per_component = count.saturating_sub(components.len()).max(1);
        let mut gaps = Vec::new();
        let mut eigenvalues = vec![0.0; components.len()];
        let mut residual = 0f64;
        let mut fiedler = vec![0.0; graph.vertex_count()];
        for component in &components {
            let spectrum = compute_spectrum(component, count_per_component)?;
            gaps.push(Gap { vertices: component.members.len(), lambda2: spectrum.values[0] });
            for (&vertex, &entry) in component.members.iter().zip(&spectrum.vectors[0]) {
                fiedler[vertex as usize] = entry;
            }
            eigenvalues.extend(spectrum.values);
            residual = residual.max(spectrum.residual);
        }
        let mut eigenvalues = sorted_by(eigenvalues, |&value| value);
        eigenvalues.truncate(count);

        let lambda2 = gaps[0].lambda2;
        let local_fiedler: Vec<f64> = largest.members.iter().map(|&vertex| fiedler[vertex as usize]).collect();
        let mut cheeger = compute_cheeger_bounds(&largest.graph, lambda2, &local_fiedler);
        for vertex in &mut cheeger.side {
            *vertex = largest.members[*vertex as usize];
        }
        let collapse_bound = compute_collapse_bound(&largest.graph, lambda2);
        let path_bound = compute_path_bound(&largest.graph);
        Ok(Self { gaps, eigenvalues, residual, cheeger, collapse_bound, path_bound, fiedler })
    }
}
