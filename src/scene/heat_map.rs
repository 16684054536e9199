//! A graph's adjacency and distance matrices as small images, sorted by class (the paper's Figs. 6 to 9).

use serde::Serialize;
use tsify::Tsify;

use super::sampling::estimate_quantiles;
use crate::distance::{Distance, Measured, Network};
use crate::sorting::sorted_by;
use crate::{Graph, Result};

/// The intensity of an infinite distance. Finite values range from 0 to 254.
const INFINITE_INTENSITY: u8 = 255;

/// A square image with one byte per pixel.
#[derive(Debug, Serialize, Tsify)]
#[serde(rename_all = "camelCase")]
pub struct HeatMap {
    /// In row-major order.
    pub intensities: Vec<u8>,
    /// Values up to this one have the lowest intensity.
    pub min_value: f64,
    /// Finite values from this one on have the highest intensity.
    pub max_value: f64,
    /// Describes the accuracy of the values, if they are estimates.
    pub note: Option<String>,
}

/// An ordering of the vertices, divided into one bin per row and column of the image.
pub struct VertexBins {
    order: Vec<u32>,
    bin_count: usize,
}

impl VertexBins {
    /// Sorts the vertices by group and then by x coordinate, which keeps neighbours near the diagonal.
    pub fn new(groups: &[u32], positions: &[[f64; 2]]) -> Self {
        let sorted_by_x = sorted_by(0..groups.len() as u32, |&vertex| positions[vertex as usize][0]);
        let order = sorted_by(sorted_by_x, |&vertex| groups[vertex as usize].into());
        // Each bin of a distance map costs a pass over the entire factor.
        let max_bin_count = if order.len() > 10_000 { 60 } else { 120 };
        Self { bin_count: order.len().min(max_bin_count), order }
    }

    /// Returns the vertex in the middle of each bin.
    pub fn central_vertices(&self) -> Vec<u32> {
        (0..self.bin_count).map(|bin| self.order[(2 * bin + 1) * self.order.len() / (2 * self.bin_count)]).collect()
    }

    /// Maps the total weight between each pair of bins, on a square-root scale so that light edges are visible.
    pub fn map_adjacency(&self, graph: &Graph) -> HeatMap {
        let mut bin_of_vertex = vec![0; self.order.len()];
        for (rank, &vertex) in self.order.iter().enumerate() {
            bin_of_vertex[vertex as usize] = rank * self.bin_count / self.order.len();
        }
        let mut sums = vec![0.0; self.bin_count * self.bin_count];
        for edge in graph.edges() {
            let a = bin_of_vertex[edge.a as usize];
            let b = bin_of_vertex[edge.b as usize];
            sums[a * self.bin_count + b] += edge.weight;
            sums[b * self.bin_count + a] += edge.weight;
        }
        let positive_sums: Vec<f64> = sums.iter().copied().filter(|&sum| sum > 0.0).collect();
        let (_, max_value) = estimate_quantiles(positive_sums.into_iter(), 0.0, 0.95);
        let map_sum = |&sum: &f64| if sum > 0.0 { to_intensity(0.1 + 0.9 * (sum / max_value).sqrt()) } else { 0 };
        HeatMap { intensities: sums.iter().map(map_sum).collect(), min_value: 0.0, max_value, note: None }
    }

    /// Maps the distances between the bins' central vertices, on a logarithmic scale so that one distant class does not
    /// take up the entire range.
    pub fn map_distances(&self, network: &Network, distance: Distance) -> Result<HeatMap> {
        let Measured { value: values, accuracy } =
            network.compute_or_estimate_among(distance, &self.central_vertices())?;
        let positive_values: Vec<f64> = values.iter().copied().filter(|&value| value > 0.0).collect();
        let (min_value, max_value) = estimate_quantiles(positive_values.into_iter(), 0.02, 0.98);
        let map_value = |&value: &f64| {
            if !value.is_finite() {
                return INFINITE_INTENSITY;
            }
            to_intensity(libm::log(value / min_value) / libm::log(max_value / min_value))
        };
        Ok(HeatMap { intensities: values.iter().map(map_value).collect(), min_value, max_value, note: accuracy.note() })
    }
}

fn to_intensity(fraction: f64) -> u8 {
    (fraction.clamp(0.0, 1.0) * f64::from(INFINITE_INTENSITY - 1)) as u8
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn sorting_by_class_gives_a_block_diagonal_map() {
        let graph = Graph::new(4, [(0, 2, 1.0), (1, 3, 4.0)]).unwrap();
        let bins = VertexBins::new(&[0, 1, 0, 1], &[[1.0, 0.0], [0.0, 0.0], [0.0, 0.0], [1.0, 0.0]]);
        assert_eq!(bins.central_vertices(), [2, 0, 1, 3]);
        assert_eq!(bins.map_adjacency(&graph).intensities, [0, 139, 0, 0, 139, 0, 0, 0, 0, 0, 0, 254, 0, 0, 254, 0]);
        let map = bins.map_distances(&Network::new(&graph), Distance::Resistance).unwrap();
        assert_eq!((map.min_value, map.max_value), (0.25, 1.0));
        assert_eq!(map.intensities[..4], [0, 254, INFINITE_INTENSITY, INFINITE_INTENSITY]);
    }
}
