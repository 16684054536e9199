//! Read-outs that cluster by a distance, or in the commute-time embedding.
//!
//! A weakly connected vertex is far from all others, so standard methods make clusters of outliers. Here a cluster must
//! have a minimum size, and the remaining vertices are labelled with the help of the default read-out.

use super::labels::find_label_bound;
use super::ward;
use crate::distance::{Distance, MAX_EIGENPAIRS, Network, Spectrum, spectra};
use crate::error::format_count;
use crate::linalg::kmeans::fit_kmeans;
use crate::linalg::vectors::{dot, scale_vector};
use crate::parameters::Readout;
use crate::random::Random;
use crate::sorting::sorted_by;
use crate::{Error, Graph, Points, Progress, Result, Stage};

/// The minimum size of a cluster, as a fraction of the mean size. It is lowered if too few clusters are that large.
const MIN_SIZE_FRACTION: f64 = 0.15;
const KMEANS_RESTARTS: usize = 10;
const KMEANS_ITERATIONS: usize = 50;

/// Assigns each vertex to one of `cluster_count` clusters by `readout`. `default_labels` is the result of the default
/// read-out for the same count.
pub fn apply_readout(
    graph: &Graph,
    readout: Readout,
    default_labels: &[u32],
    cluster_count: usize,
    progress: Progress,
) -> Result<Vec<u32>> {
    let distance = match readout {
        Readout::Merge => return Ok(default_labels.to_vec()),
        _ if cluster_count < 2 => return Ok(default_labels.to_vec()),
        Readout::Resistance => Some(Distance::Resistance),
        Readout::Commute => Some(Distance::Commute),
        Readout::Amplified => Some(Distance::Amplified),
        Readout::R1 => Some(Distance::R1),
        Readout::R12 => Some(Distance::R12(0.5)),
        Readout::Embedding => None,
    };
    progress.report(Stage::Distances, 0.0);
    let vertex_count = default_labels.len();
    let min_size = (MIN_SIZE_FRACTION * vertex_count as f64 / cluster_count as f64).ceil() as usize;
    let partial_labels = match distance {
        // Ward's method applies, since each of these is a squared Euclidean distance in some space.
        Some(distance) => {
            let distances = Network::new(graph).all_pairs(distance)?;
            let dendrogram = ward::build_dendrogram(distances, &vec![1; vertex_count]);
            ward::cut_dendrogram(&dendrogram, cluster_count, min_size)
        }
        None => cluster_embedding(graph, cluster_count, min_size)?,
    };
    Ok(fill_missing_labels(&partial_labels, default_labels))
}

/// Runs k-means on the directions of the leading coordinates of the embedding. Only the largest components are
/// labelled: at most `cluster_count`, and after the first only those with at least `min_size` vertices.
fn cluster_embedding(graph: &Graph, cluster_count: usize, min_size: usize) -> Result<Vec<Option<u32>>> {
    if cluster_count >= MAX_EIGENPAIRS {
        return Err(Error::Limit(format!(
            "The cluster count {} exceeds the embedding read-out's maximum of {}.",
            format_count(cluster_count),
            format_count(MAX_EIGENPAIRS - 1)
        )));
    }
    let dims = (2 * cluster_count).min(MAX_EIGENPAIRS);
    let mut components = spectra(graph, dims)?;
    let large_count = components.iter().filter(|spectrum| spectrum.members.len() >= min_size).count();
    components.truncate(large_count.clamp(1, cluster_count));
    let axes = take_lowest_axes(&mut components, &graph.degrees(), dims);

    let mut labels = vec![None; graph.vertex_count()];
    let Some(reference_axis) = axes.get(cluster_count).or(axes.last()) else { return Ok(labels) };
    let points = embed_components(&components, &axes, reference_axis.eigenvalue / 2.0 + 1e-300)?;
    let mut random = Random::new(0);
    let results = (0..KMEANS_RESTARTS)
        .map(|_| fit_kmeans(points.values(), points.dims(), cluster_count, KMEANS_ITERATIONS, &mut random));
    let best = results.min_by(|x, y| x.inertia.total_cmp(&y.inertia));
    let point_labels = best.map(|result| result.labels).unwrap_or_default();
    let vertices = components.iter().flat_map(|spectrum| &spectrum.members);
    for (&vertex, label) in vertices.zip(point_labels) {
        labels[vertex as usize] = Some(label);
    }
    Ok(labels)
}

/// An eigenpair of one component. Its vector is zero on the other components.
struct EmbeddingAxis {
    eigenvalue: f64,
    component: usize,
    vector: Vec<f64>,
}

/// Moves the eigenvectors out of `components`, and returns the `dims` with the lowest eigenvalues. The trivial
/// eigenvectors are included, since they separate the components.
fn take_lowest_axes(components: &mut [Spectrum], degrees: &[f64], dims: usize) -> Vec<EmbeddingAxis> {
    let mut axes = Vec::new();
    for (component, spectrum) in components.iter_mut().enumerate() {
        let member_degrees = spectrum.members.iter().map(|&vertex| degrees[vertex as usize]);
        let volume: f64 = member_degrees.clone().sum();
        let trivial_vector = member_degrees.map(|degree| (degree / volume).sqrt()).collect();
        axes.push(EmbeddingAxis { eigenvalue: 0.0, component, vector: trivial_vector });
        for (&eigenvalue, vector) in spectrum.values.iter().zip(spectrum.vectors.drain(..)) {
            axes.push(EmbeddingAxis { eigenvalue, component, vector });
        }
    }
    let mut axes = sorted_by(axes, |axis| axis.eigenvalue);
    axes.truncate(dims);
    axes
}

/// Returns one unit vector for each member of `components`. An axis is weighted by 1/√(λ + `damping`) instead of 1/√λ,
/// so that the weakest cut does not dominate all others.
fn embed_components(components: &[Spectrum], axes: &[EmbeddingAxis], damping: f64) -> Result<Points> {
    let mut values = Vec::new();
    for (component, spectrum) in components.iter().enumerate() {
        for member in 0..spectrum.members.len() {
            let compute_coordinate = |axis: &EmbeddingAxis| {
                if axis.component != component {
                    return 0.0;
                }
                axis.vector[member] * (damping / (axis.eigenvalue + damping)).sqrt()
            };
            let mut point: Vec<f64> = axes.iter().map(compute_coordinate).collect();
            let norm = dot(&point, &point).sqrt().max(1e-150);
            scale_vector(&mut point, 1.0 / norm);
            values.extend(point);
        }
    }
    Points::new(values, axes.len())
}

/// Gives each unlabelled vertex the most common of the `partial_labels` in its cluster of `default_labels`.
fn fill_missing_labels(partial_labels: &[Option<u32>], default_labels: &[u32]) -> Vec<u32> {
    let votes = default_labels.iter().zip(partial_labels).filter_map(|(&default, &label)| Some((default, label?)));
    let votes =
        sorted_by(votes, |&(default, label)| f64::from(default) * partial_labels.len() as f64 + f64::from(label));
    if votes.is_empty() {
        return default_labels.to_vec();
    }
    // The `(vote_count, label)` of the winner in each default cluster.
    let mut winners = vec![(0, 0); find_label_bound(default_labels)];
    for equal_votes in votes.chunk_by(|x, y| x == y) {
        let (default, label) = equal_votes[0];
        let winner = &mut winners[default as usize];
        *winner = (*winner).max((equal_votes.len(), label));
    }
    let labels = partial_labels.iter().zip(default_labels);
    labels.map(|(label, &default)| label.unwrap_or(winners[default as usize].1)).collect()
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::cluster::scores::adjusted_rand_index;

    const READOUTS: [Readout; 6] =
        [Readout::Resistance, Readout::Commute, Readout::Amplified, Readout::R1, Readout::R12, Readout::Embedding];

    /// Builds a chain of three 20-cliques, with two weakly attached vertices and an isolated one.
    fn build_clique_chain(first_bridge_weight: f64) -> Graph {
        let clique_edges = (0..60).flat_map(|a| (a / 20 * 20..a).map(move |b| (a, b, 1.0)));
        let other_edges = [(19, 20, first_bridge_weight), (39, 40, 0.2), (3, 60, 1e-9), (50, 61, 1e-12)];
        Graph::new(63, clique_edges.chain(other_edges)).unwrap()
    }

    #[test]
    fn outliers_do_not_form_a_cluster() {
        let expected: Vec<u32> = (0..60).map(|vertex| vertex / 20).collect();
        // The default labels are wrong on purpose, so the cliques' labels cannot come from them.
        let default_labels: Vec<u32> = (0..63).map(|vertex| vertex % 3).collect();
        for readout in READOUTS {
            for graph in [0.2, 0.0].map(build_clique_chain) {
                let actual = apply_readout(&graph, readout, &default_labels, 3, Progress::NONE).unwrap();
                assert_eq!(adjusted_rand_index(&expected, &actual[..60]), 1.0, "{readout:?}");
                assert!(actual.iter().all(|&label| label < 3));
            }
        }
    }

    #[test]
    fn every_count_gives_valid_labels_on_disconnected_graphs() {
        for graph in [build_clique_chain(0.0), Graph::new(63, []).unwrap()] {
            for readout in READOUTS {
                for count in [1, 2, 7, 63] {
                    let default_labels: Vec<u32> = (0..63).map(|vertex| vertex % count).collect();
                    let labels =
                        apply_readout(&graph, readout, &default_labels, count as usize, Progress::NONE).unwrap();
                    assert!(labels.len() == 63 && labels.iter().all(|&label| label < count));
                }
            }
        }
    }
}
