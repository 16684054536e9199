//! Scores how informative a graph's commute times are, with and without labels.

use serde::Serialize;

use crate::distance::sample::ResistanceSample;
use crate::error::format_count;
use crate::random::Random;
use crate::sorting::sorted_by;
#[cfg(any(test, feature = "web"))]
use crate::{Distance, Network};
use crate::{Error, Graph, Result};

/// The label of a vertex whose class is unknown.
const UNKNOWN_LABEL: u32 = u32::MAX;
/// The maximum number of vertices from which the targets are ranked.
const MAX_SOURCES: usize = 300;
/// The maximum number of vertices that are ranked.
const MAX_TARGETS: usize = 10_000;
/// The same limit for a distance that needs a full table.
#[cfg(any(test, feature = "web"))]
const MAX_TABLE_TARGETS: usize = 1000;
/// The number of neighbours per source in [`CommuteQuality::mutual_nearest`].
const MUTUAL_NEIGHBOUR_COUNT: usize = 10;

/// Two scores of uncorrected commute time, from 0 to 1. Higher is better.
#[derive(Debug, Clone, Copy, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
// By target, since enabling a feature must not change the native JSON.
#[cfg_attr(target_arch = "wasm32", serde(rename_all = "camelCase"))]
pub struct CommuteQuality {
    /// The mean average precision with which a vertex retrieves its class when it ranks the others by commute time.
    /// `None` unless two vertices share a known class.
    pub mean_average_precision: Option<f64>,
    /// The fraction of a vertex's ten nearest neighbours, within a sample, that have it among their ten nearest. If
    /// commute times have collapsed to 1/dᵢ + 1/dⱼ, all vertices have the same neighbours, and this approaches 0.
    pub mutual_nearest: f64,
}

/// Scores the commute times of `graph` on a seeded sample of its vertices, in time linear in the edge count.
/// They are exact in a component of up to 1,200 vertices, and estimated in a larger one.
///
/// `labels` has each vertex's class, or `u32::MAX` if it is unknown. Unlabelled vertices are neither sources nor
/// targets of the ranking.
///
/// ```
/// use dirichlet_densifier::{Graph, report::commute_quality};
/// let pairs = Graph::new(4, [(0, 1, 1.0), (1, 2, 0.01), (2, 3, 1.0)])?;
/// assert_eq!(commute_quality(&pairs, Some(&[0, 0, 1, 1]))?.mean_average_precision, Some(1.0));
/// # Ok::<(), dirichlet_densifier::Error>(())
/// ```
pub fn commute_quality(graph: &Graph, labels: Option<&[u32]>) -> Result<CommuteQuality> {
    if let Some(labels) = labels {
        check_label_count(graph, labels)?;
    }
    let vertices = shuffle_vertices(graph.vertex_count());
    let mutual_vertices = &vertices[..vertices.len().min(MAX_SOURCES)];
    let (targets, classes) = take_labelled(&vertices, labels.unwrap_or_default(), MAX_TARGETS);
    let sample = ResistanceSample::new(graph, mutual_vertices.iter().chain(&targets).copied())?;
    let mean_average_precision = compute_mean_average_precision(&classes, |source_indices, visit| {
        let sources: Vec<u32> = source_indices.iter().map(|&index| targets[index]).collect();
        sample.for_each_row(&sources, &targets, visit);
    });
    Ok(CommuteQuality { mean_average_precision, mutual_nearest: compute_mutual_fraction(&sample, mutual_vertices) })
}

/// Computes the mean average precision of `distance`, on a seeded sample of [`MAX_TABLE_TARGETS`] labelled vertices.
#[cfg(any(test, feature = "web"))]
pub fn compute_distance_precision(graph: &Graph, labels: &[u32], distance: Distance) -> Result<Option<f64>> {
    check_label_count(graph, labels)?;
    let (targets, classes) = take_labelled(&shuffle_vertices(graph.vertex_count()), labels, MAX_TABLE_TARGETS);
    let table = Network::new(graph).among(distance, &targets)?;
    let size = targets.len();
    Ok(compute_mean_average_precision(&classes, |source_indices, visit| {
        for (index, row) in source_indices.iter().enumerate() {
            visit(index, &table[row * size..][..size]);
        }
    }))
}

fn check_label_count(graph: &Graph, labels: &[u32]) -> Result<()> {
    if labels.len() != graph.vertex_count() {
        return Err(Error::Data(format!(
            "The label count {} does not match the vertex count {}.",
            format_count(labels.len()),
            format_count(graph.vertex_count())
        )));
    }
    Ok(())
}

/// Returns the first `max_count` of `vertices` that have a known class, and their classes.
fn take_labelled(vertices: &[u32], labels: &[u32], max_count: usize) -> (Vec<u32>, Vec<u32>) {
    vertices
        .iter()
        .filter_map(|&vertex| Some((vertex, *labels.get(vertex as usize)?)))
        .filter(|&(_, label)| label != UNKNOWN_LABEL)
        .take(max_count)
        .unzip()
}

/// Returns a seeded Fisher–Yates permutation of the vertices.
fn shuffle_vertices(vertex_count: usize) -> Vec<u32> {
    let mut vertices = Vec::from_iter(0..vertex_count as u32);
    let mut random = Random::new(0);
    for index in 1..vertex_count {
        vertices.swap(index, random.next_index(index + 1));
    }
    vertices
}

/// Rounds `distance` to its high 31 bits, so that distances that agree to six digits tie. The key's lowest bit is 0,
/// and free for a flag.
fn to_rank_key(distance: f64) -> u32 {
    ((distance.to_bits() + (1 << 31)) >> 32 << 1) as u32
}

/// Computes the mean, over a stratified sample of sources, of the average precision with which each retrieves its
/// class. A source that is the only member of its class scores 0.
///
/// `for_each_row(sources, visit)` receives indices into `classes`. It must call `visit(i, distances)` with the
/// distances from each `sources[i]` to every entry of `classes`.
fn compute_mean_average_precision(
    classes: &[u32],
    for_each_row: impl FnOnce(&[usize], &mut dyn FnMut(usize, &[f64])),
) -> Option<f64> {
    let sources = sample_stratified(classes);
    let mut keys = Vec::new();
    let mut precision_sum = 0.0;
    let mut has_shared_class = false;
    for_each_row(&sources, &mut |index, distances| {
        let source = sources[index];
        let source_class = classes[source];
        let to_flagged_key = |(&distance, &class)| to_rank_key(distance) | u32::from(source_class == class);
        keys.clear();
        keys.extend(distances.iter().zip(classes).map(to_flagged_key));
        keys.swap_remove(source);
        keys.sort_unstable();
        let precision = compute_average_precision(&keys);
        has_shared_class |= precision > 0.0;
        precision_sum += precision;
    });
    has_shared_class.then(|| precision_sum / sources.len() as f64)
}

/// Selects up to [`MAX_SOURCES`] indices into `classes`, with each class in proportion to its size.
fn sample_stratified(classes: &[u32]) -> Vec<usize> {
    let indices_by_class = sorted_by(0..classes.len(), |&index| classes[index].into());
    let sample_size = classes.len().min(MAX_SOURCES);
    (0..sample_size).map(|stratum| indices_by_class[(2 * stratum + 1) * classes.len() / (2 * sample_size)]).collect()
}

/// Computes the average precision of a ranking, given as ascending `keys` whose lowest bit marks a hit: a member of the
/// source's class. Within a tie it takes the mean over all orders (McSherry and Najork).
fn compute_average_precision(keys: &[u32]) -> f64 {
    let mut ranked_count = 0.0;
    let mut hit_count = 0.0;
    let mut precision_sum = 0.0;
    for tie in keys.chunk_by(|a, b| a >> 1 == b >> 1) {
        let tie_size = tie.len() as f64;
        if let [key] = tie {
            let hit = f64::from(key & 1);
            hit_count += hit;
            precision_sum += hit * hit_count / (ranked_count + 1.0);
        } else {
            let tie_hit_count = tie.iter().filter(|&key| key & 1 == 1).count() as f64;
            // Given a hit at one offset in the tie, each earlier offset is a hit with this probability.
            let hit_probability = (tie_hit_count - 1.0) / (tie_size - 1.0);
            let expected_precisions = (0..tie.len()).map(|offset| {
                let offset = offset as f64;
                (hit_count + 1.0 + offset * hit_probability) / (ranked_count + offset + 1.0)
            });
            precision_sum += tie_hit_count / tie_size * expected_precisions.sum::<f64>();
            hit_count += tie_hit_count;
        }
        ranked_count += tie_size;
    }
    precision_sum / f64::max(hit_count, 1.0)
}

/// Computes the fraction of k-nearest-neighbour pairs among `vertices` that are mutual. k is
/// [`MUTUAL_NEIGHBOUR_COUNT`], or a fifth of a sample below 50. A vertex in another component is never a neighbour.
fn compute_mutual_fraction(sample: &ResistanceSample, vertices: &[u32]) -> f64 {
    let size = vertices.len();
    let k = MUTUAL_NEIGHBOUR_COUNT.min(size.div_ceil(5));
    let mut is_neighbour = vec![false; size * size];
    let mut pairs = Vec::new();
    let mut keys = Vec::new();
    sample.for_each_row(vertices, vertices, |source, distances| {
        // Ties are broken by the index into `vertices`, which are shuffled, and so do not depend on the row order.
        keys.clear();
        keys.extend((0..).zip(distances).map(|(target, &distance)| u64::from(to_rank_key(distance)) << 32 | target));
        keys.swap_remove(source);
        if k < keys.len() {
            keys.select_nth_unstable(k);
        }
        for &key in keys.iter().take(k) {
            let target = key as u32 as usize;
            if distances[target].is_finite() {
                is_neighbour[source * size + target] = true;
                pairs.push((source, target));
            }
        }
    });
    let mutual_count = pairs.iter().filter(|&&(source, target)| is_neighbour[target * size + source]).count();
    mutual_count as f64 / pairs.len().max(1) as f64
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Builds a graph with four classes, where `internal_count` of each vertex's ten edges stay within its class.
    fn build_planted_partition(n: usize, internal_count: usize) -> (Graph, Vec<u32>) {
        let mut random = Random::new(1);
        let mut edges = Vec::new();
        for vertex in 0..n {
            for slot in 0..10 {
                let is_internal = slot < internal_count;
                let neighbour =
                    if is_internal { random.next_index(n / 4) * 4 + vertex % 4 } else { random.next_index(n) };
                edges.push((vertex as u32, neighbour as u32, 0.5 + random.next_uniform()));
            }
        }
        let labels = (0..n as u32).map(|vertex| vertex % 4).collect();
        (Graph::new(n, edges).unwrap(), labels)
    }

    fn compute_precision(graph: &Graph, labels: &[u32]) -> Option<f64> {
        commute_quality(graph, Some(labels)).unwrap().mean_average_precision
    }

    #[test]
    fn mean_average_precision_matches_its_definition() {
        for (n, tolerance) in [(200, 1e-4), (1400, 0.01)] {
            let (graph, labels) = build_planted_partition(n, 9);
            let table = Network::new(&graph).all_pairs(Distance::Commute).unwrap();
            let mut precision_sum = 0.0;
            for (source, row) in table.chunks(n).enumerate() {
                let ranking = sorted_by((0..n).filter(|&target| target != source), |&target| row[target]);
                let hits = (1..).zip(ranking).filter(|&(_, target)| labels[target] == labels[source]);
                for (hit_count, (rank, _)) in (1..).zip(hits) {
                    precision_sum += f64::from(hit_count) / f64::from(rank);
                }
            }
            let expected = precision_sum / (n * (n / 4 - 1)) as f64;
            let actual = compute_precision(&graph, &labels).unwrap();
            assert!((actual - expected).abs() < tolerance, "n = {n}: expected {expected}, got {actual}");
            let from_table = compute_distance_precision(&graph, &labels, Distance::Commute).unwrap().unwrap();
            assert!((from_table - expected).abs() < 2.0 * tolerance, "n = {n}: expected {expected}, got {from_table}");
        }
    }

    #[test]
    fn ties_are_averaged_over_all_orders_and_unknown_labels_are_skipped() {
        let edgeless_graph = Graph::new(5, []).unwrap();
        let expected = (1.0 + 1.0 / 2.0 + 1.0 / 3.0) / 3.0;
        for labels in [[0, 0, 1, 1, UNKNOWN_LABEL], [0, UNKNOWN_LABEL, 1, 0, 1]] {
            assert!((compute_precision(&edgeless_graph, &labels).unwrap() - expected).abs() < 1e-12);
        }
        assert_eq!(compute_precision(&edgeless_graph, &[UNKNOWN_LABEL; 5]), None);
        assert_eq!(compute_precision(&edgeless_graph, &[0, 1, 2, 3, 4]), None);
        assert_eq!(compute_precision(&Graph::new(0, []).unwrap(), &[]), None);
        assert!(commute_quality(&edgeless_graph, Some(&[0])).is_err());
    }

    #[test]
    fn neighbours_are_mutual_on_a_cycle_but_not_after_collapse() {
        let cycle = Graph::new(200, (0..200).map(|vertex| (vertex, (vertex + 1) % 200, 1.0))).unwrap();
        let quality = commute_quality(&cycle, None).unwrap();
        assert_eq!(quality, CommuteQuality { mean_average_precision: None, mutual_nearest: 1.0 });
        let (expander, _) = build_planted_partition(200, 0);
        assert!(commute_quality(&expander, None).unwrap().mutual_nearest < 0.15);
    }
}
