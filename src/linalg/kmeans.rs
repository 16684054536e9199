//! Lloyd's k-means with k-means++ initialisation (Arthur and Vassilvitskii).

use super::lloyd::{ClusterSum, LloydProblem};
use super::vectors::squared_distance;
use crate::parallel;
use crate::random::Random;

/// The result of k-means.
#[derive(Debug, Clone)]
pub struct KMeans {
    /// One centre per row, row-major, with as many columns as the points.
    pub centres: Vec<f64>,
    /// The index of each point's nearest centre.
    pub labels: Vec<u32>,
    /// The sum of the squared distances from the points to their centres.
    pub inertia: f64,
}

/// Fits `cluster_count` centres, or fewer if there are fewer distinct points, in at most `max_iterations`.
/// `values` holds the points row-major, with `dims` columns.
pub fn fit_kmeans(
    values: &[f64],
    dims: usize,
    cluster_count: usize,
    max_iterations: usize,
    random: &mut Random,
) -> KMeans {
    let mut centres = choose_initial_centres(values, dims, cluster_count, random);
    let points: Vec<_> = values.chunks_exact(dims).map(|point| (point, 1.0)).collect();
    let origin = vec![0.0; dims];
    let problem =
        LloydProblem { points: &points, origin: &origin, cluster_count: centres.len() / dims, summation_cost: 0 };

    let mut inertia = 0.0;
    let mut assign = |centres: &Vec<f64>| {
        let nearest = find_nearest_centres(values, dims, centres);
        inertia = nearest.iter().map(|&(_, distance)| distance).sum();
        nearest.iter().map(|&(label, _)| label).collect()
    };
    let converged_labels = problem
        .fit_centres(&mut centres, max_iterations, &mut assign, |centres, sums| move_to_means(centres, dims, sums));
    let labels = converged_labels.unwrap_or_else(|| assign(&centres));
    KMeans { centres, labels, inertia }
}

/// Moves each centre to the mean of its cluster. The centre of an empty cluster is unchanged.
fn move_to_means(centres: &mut [f64], dims: usize, sums: &[ClusterSum]) {
    for (centre, cluster) in centres.chunks_exact_mut(dims).zip(sums) {
        if cluster.weight > 0.0 {
            for (value, sum) in centre.iter_mut().zip(cluster.sum) {
                *value = sum / cluster.weight;
            }
        }
    }
}

/// Samples each centre from the points, in proportion to their squared distance from the nearest earlier centre.
fn choose_initial_centres(values: &[f64], dims: usize, cluster_count: usize, random: &mut Random) -> Vec<f64> {
    let point_count = values.len() / dims;
    let mut centres = Vec::new();
    let mut min_distances = vec![f64::INFINITY; point_count];
    let mut next_index = (point_count > 0).then(|| random.next_index(point_count));
    for _ in 0..cluster_count.max(1) {
        let Some(index) = next_index else { break };
        let centre = &values[index * dims..][..dims];
        centres.extend_from_slice(centre);
        for (min_distance, point) in min_distances.iter_mut().zip(values.chunks_exact(dims)) {
            *min_distance = min_distance.min(squared_distance(point, centre));
        }
        let mut remainder = random.next_uniform() * min_distances.iter().sum::<f64>();
        next_index = min_distances.iter().position(|distance| {
            remainder -= distance;
            remainder < 0.0
        });
    }
    centres
}

/// Returns the index of each point's nearest centre, and the squared distance to it. Ties go to the lower index.
fn find_nearest_centres(values: &[f64], dims: usize, centres: &[f64]) -> Vec<(u32, f64)> {
    let find_nearest = |index: usize| {
        let point = &values[index * dims..][..dims];
        let distances = centres.chunks_exact(dims).map(|centre| squared_distance(point, centre));
        (0u32..).zip(distances).fold((0, f64::INFINITY), |best, next| if next.1 < best.1 { next } else { best })
    };
    parallel::map_blocks(values.len() / dims, 256, |block| block.map(find_nearest).collect::<Vec<_>>()).concat()
}
