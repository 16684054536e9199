//! The anchor graph of Liu, He and Chang, which links points through the k-means centres that they share.

use super::DensifierOutput;
use crate::error::format_count;
use crate::linalg::SparseAccumulator;
use crate::linalg::kmeans::fit_kmeans;
use crate::linalg::vectors::squared_distance;
use crate::random::Random;
use crate::{Edge, Error, Graph, Points, Progress, Result, Stage, parallel};

/// The maximum edge count of an anchor graph. All points of one anchor are joined, so the count grows as n²/m.
const MAX_EDGES: f64 = 1e7;
/// The maximum number of multiplications in one k-means iteration, or in the product that gives the weights.
const MAX_WORK: f64 = 5e9;
const KMEANS_ITERATIONS: usize = 10;

/// Builds W = Z·diag(Zᵀ1)⁻¹·Zᵀ without its diagonal, on at most `requested_anchor_count` anchors.
///
/// Row i of Z divides 1 among the `link_count` anchors nearest to point i, in proportion to exp(−d²/σ²), where σ is the
/// mean distance to the last of them.
pub fn build_anchor_graph(
    points: &Points,
    requested_anchor_count: usize,
    link_count: usize,
    progress: Progress,
) -> Result<DensifierOutput> {
    let point_count = points.len();
    let dims = points.dims();
    if point_count == 0 || requested_anchor_count == 0 || link_count == 0 {
        return Err(Error::Parameter(format!(
            "The point count ({point_count}), anchors ({requested_anchor_count}) and anchorNeighbours ({link_count}) \
             must each be at least 1."
        )));
    }
    let max_anchor_count = requested_anchor_count.min(point_count);
    if point_count as f64 * max_anchor_count as f64 * dims as f64 > MAX_WORK {
        return Err(Error::Limit(format!(
            "Points × columns × anchors is {point_count} × {dims} × {max_anchor_count}, which exceeds the maximum of \
             {MAX_WORK:e}. Use fewer anchors."
        )));
    }
    // Anchors of equal size give the fewest pairs, so this early check rejects nothing that the later one would accept.
    let mean_anchor_size = point_count * link_count.min(max_anchor_count) / max_anchor_count;
    check_pair_count(point_count, &vec![mean_anchor_size; max_anchor_count])?;

    progress.report(Stage::Densifying, 0.0);
    let centres = fit_kmeans(points.values(), dims, max_anchor_count, KMEANS_ITERATIONS, &mut Random::new(0)).centres;
    let anchor_count = centres.len() / dims;
    progress.report(Stage::Densifying, 0.7);
    let rows = compute_memberships(points, &centres, link_count.min(anchor_count));
    let mut columns = vec![Vec::new(); anchor_count];
    for (point, row) in (0u32..).zip(&rows) {
        for &(anchor, membership) in row {
            columns[anchor].push((point, membership));
        }
    }
    let anchor_sizes: Vec<usize> = columns.iter().map(Vec::len).collect();
    check_pair_count(point_count, &anchor_sizes)?;

    let graph = Graph::from_sorted(point_count, multiply_memberships(&rows, &columns));
    let note = (anchor_count < requested_anchor_count)
        .then(|| format!("There are {anchor_count} anchors, one for each distinct point."));
    Ok(DensifierOutput { graph, seeds: Vec::new(), residual: 0.0, walk_length: None, notes: Vec::from_iter(note) })
}

/// Rejects `anchor_sizes` if joining the points of each anchor would take too much time or memory.
fn check_pair_count(point_count: usize, anchor_sizes: &[usize]) -> Result<()> {
    let count_pairs = |size: usize| size as f64 * (size as f64 - 1.0) / 2.0;
    let pair_count: f64 = anchor_sizes.iter().map(|&size| count_pairs(size)).sum();
    if pair_count.min(count_pairs(point_count)) <= MAX_EDGES && pair_count <= MAX_WORK {
        return Ok(());
    }
    Err(Error::Limit(format!(
        "With {} anchors and {} points, {pair_count:.1e} pairs share an anchor, which exceeds the maximum of \
         {MAX_EDGES:e}. Use more anchors, or fewer for each point.",
        format_count(anchor_sizes.len()),
        format_count(point_count)
    )))
}

/// Computes the rows of Z: the `link_count` nearest `centres` of each point, with its membership in each.
fn compute_memberships(points: &Points, centres: &[f64], link_count: usize) -> Vec<Vec<(usize, f64)>> {
    let find_nearest_anchors = |point: usize| {
        let mut nearest: Vec<(usize, f64)> = Vec::with_capacity(link_count + 1);
        for (anchor, centre) in centres.chunks_exact(points.dims()).enumerate() {
            let squared = squared_distance(points.row(point), centre);
            let rank = nearest.partition_point(|&(_, other)| other <= squared);
            nearest.insert(rank, (anchor, squared));
            nearest.truncate(link_count);
        }
        nearest
    };
    let blocks = parallel::map_blocks(points.len(), 256, |block| block.map(find_nearest_anchors).collect::<Vec<_>>());
    let mut rows: Vec<_> = blocks.into_iter().flatten().collect();
    let sigma = rows.iter().map(|row| row[link_count - 1].1.sqrt()).sum::<f64>() / rows.len() as f64;
    for row in &mut rows {
        // Subtracting the minimum changes no ratio, and keeps a far outlier's memberships from all underflowing to 0.
        let min_squared = row[0].1;
        for (_, value) in row.iter_mut() {
            *value = if *value > min_squared { libm::exp((min_squared - *value) / sigma / sigma) } else { 1.0 };
        }
        let sum: f64 = row.iter().map(|&(_, value)| value).sum();
        for (_, value) in row.iter_mut() {
            *value /= sum;
        }
        row.retain(|&(_, membership)| membership > 0.0);
    }
    rows
}

/// Computes the sorted edges of Z·diag(Zᵀ1)⁻¹·Zᵀ from the `rows` and the `columns` of Z.
fn multiply_memberships(rows: &[Vec<(usize, f64)>], columns: &[Vec<(u32, f64)>]) -> Vec<Edge> {
    let masses: Vec<f64> = columns.iter().map(|column| column.iter().map(|&(_, value)| value).sum()).collect();
    let mut edges = Vec::new();
    let mut weights = SparseAccumulator::new(rows.len());
    for (a, row) in (0u32..).zip(rows) {
        for &(anchor, membership) in row {
            let column = &columns[anchor];
            let higher_members = &column[column.partition_point(|&(b, _)| b <= a)..];
            let factor = membership / masses[anchor];
            let terms = higher_members.iter().map(|&(b, b_membership)| (b, factor * b_membership));
            weights.add_all(terms.filter(|&(_, term)| term > 0.0));
        }
        weights.sort_indices();
        edges.extend(weights.drain().map(|(b, weight)| Edge { a, b, weight }));
    }
    edges
}

#[cfg(test)]
mod tests {
    use nalgebra::DMatrix;

    use super::*;
    use crate::parameters::Method;
    use crate::{Parameters, Pipeline};

    fn create_gaussian_points(point_count: usize) -> Points {
        let mut random = Random::new(3);
        Points::new((0..2 * point_count).map(|_| random.next_normal()).collect(), 2).unwrap()
    }

    #[test]
    fn graph_equals_the_dense_matrix_product() {
        let n = 60;
        let m = 8;
        let s = 3;
        let points = create_gaussian_points(n);
        let centres = fit_kmeans(points.values(), points.dims(), m, KMEANS_ITERATIONS, &mut Random::new(0)).centres;
        let squared = DMatrix::from_fn(n, m, |i, j| squared_distance(points.row(i), &centres[2 * j..][..2]));
        let find_cutoff = |i: usize| {
            let mut row: Vec<f64> = squared.row(i).iter().copied().collect();
            row.sort_by(f64::total_cmp);
            row[s - 1]
        };
        let sigma = (0..n).map(|i| find_cutoff(i).sqrt()).sum::<f64>() / n as f64;
        let mut z =
            squared.map_with_location(|i, _, d| if d <= find_cutoff(i) { (-d / sigma / sigma).exp() } else { 0.0 });
        for mut row in z.row_iter_mut() {
            row /= row.sum();
        }
        let expected = &z * DMatrix::from_diagonal(&z.row_sum_tr().map(|mass| 1.0 / mass)) * z.transpose();

        let graph = build_anchor_graph(&points, m, s, Progress::NONE).unwrap().graph;
        for a in 0..n {
            for b in 0..a {
                assert!((graph.weight(a as u32, b as u32) - expected[(a, b)]).abs() < 1e-14);
            }
        }
    }

    #[test]
    fn duplicates_share_one_anchor() {
        let output = build_anchor_graph(&Points::new(vec![1.0; 8], 2).unwrap(), 50, 3, Progress::NONE).unwrap();
        assert_eq!(output.graph.edges().iter().map(|edge| edge.weight).collect::<Vec<_>>(), [0.25; 6]);
        assert_eq!(output.notes.len(), 1);
    }

    #[test]
    fn too_many_pairs_are_rejected() {
        let result = build_anchor_graph(&create_gaussian_points(20_000), 10, 3, Progress::NONE);
        assert!(matches!(result, Err(Error::Limit(_))));
    }

    #[test]
    fn graph_input_is_rejected() {
        let mut pipeline = Pipeline::new(Graph::new(2, [(0, 1, 1.0)]).unwrap());
        let result = pipeline.run(&Parameters { method: Method::Anchor, ..Parameters::default() }, Progress::NONE);
        assert!(result.unwrap_err().to_string().contains("edge list"));
    }
}
