//! A thumbnail of the data, coloured by commute time from one point.
//!
//! It looks like noise where commute times have collapsed to 1/dᵢ + 1/dⱼ, and is smooth where they are informative.

use serde::{Deserialize, Serialize};
use tsify::Tsify;

use crate::data::Labels;
use crate::distance::sample::ResistanceSample;
use crate::random::Random;
use crate::sorting::sorted_by;
use crate::{Graph, Result};

/// The expected sample size, if the data has more points than this.
const SAMPLE_SIZE: usize = 1500;
/// Times within this fraction of each other differ by rounding error, and share a rank.
const TIE_TOLERANCE: f64 = 1e-6;

/// The vertices that are drawn, and their positions. The first is the source.
#[derive(Debug, Serialize, Deserialize, Tsify)]
pub struct MapSample {
    vertices: Vec<u32>,
    positions: Vec<[f32; 2]>,
}

impl MapSample {
    /// Samples the points. The source is the one nearest to the centroid of the largest class, or of all the data
    /// without `labels`. That choice depends on neither graph, so it favours neither.
    pub fn new(positions: &[[f32; 2]], labels: Option<&Labels>) -> Self {
        let vertex_count = positions.len();
        let mut random = Random::new(0);
        let mut vertices: Vec<u32> =
            (0..vertex_count as u32).filter(|_| random.next_index(vertex_count) < SAMPLE_SIZE).collect();

        let get_class = |vertex: u32| labels.and_then(|labels| labels.of[vertex as usize]);
        let mut sorted_by_class = vertices.clone();
        sorted_by_class.sort_by_key(|&vertex| get_class(vertex));
        // `max_by_key` returns the last maximum, so reversing breaks ties towards the lower class.
        let classes = sorted_by_class.chunk_by(|&a, &b| get_class(a) == get_class(b)).rev();
        let largest_class =
            classes.max_by_key(|class| (get_class(class[0]).is_some(), class.len())).unwrap_or_default();

        let source = find_central_vertex(positions, largest_class);
        vertices.sort_by_key(|&vertex| Some(vertex) != source);
        Self { positions: vertices.iter().map(|&vertex| positions[vertex as usize]).collect(), vertices }
    }
}

/// Finds the one of `vertices` that is nearest to their centroid.
fn find_central_vertex(positions: &[[f32; 2]], vertices: &[u32]) -> Option<u32> {
    let sum_axis = |axis: usize| vertices.iter().map(|&vertex| positions[vertex as usize][axis]).sum::<f32>();
    let centroid = [0, 1].map(|axis| sum_axis(axis) / vertices.len() as f32);
    let squared_distance = |&vertex: &u32| {
        let [x, y] = positions[vertex as usize];
        f64::from((x - centroid[0]).powi(2) + (y - centroid[1]).powi(2))
    };
    sorted_by(vertices.iter().copied(), squared_distance).first().copied()
}

/// The rank of each sampled point by commute time from the source, which is the first point.
#[derive(Debug, Serialize, Tsify)]
pub struct CommuteMap {
    positions: Vec<[f32; 2]>,
    /// For each point, the fraction of the points that are nearer to the source. It is 1 in another component.
    ranks: Vec<f32>,
}

impl CommuteMap {
    /// Ranks the sample's commute times on `graph`. Ranks, unlike times, have the same scale on every graph.
    pub fn new(graph: &Graph, MapSample { vertices, positions }: MapSample) -> Result<Self> {
        let mut ranks = vec![1.0; vertices.len()];
        let source = &vertices[..vertices.len().min(1)];
        let resistances = ResistanceSample::new(graph, vertices.iter().copied())?;
        resistances.for_each_row(source, &vertices, |_, times| {
            let ascending = sorted_by(times.iter().copied(), |&time| time);
            for (rank, &time) in ranks.iter_mut().zip(times).filter(|(_, time)| time.is_finite()) {
                *rank = ascending.partition_point(|&other| other < time * (1.0 - TIE_TOLERANCE)) as f32
                    / times.len() as f32;
            }
        });
        Ok(Self { positions, ranks })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn ranks_increase_along_a_path_from_the_centre_of_the_largest_class() {
        let graph = Graph::new(5, [(0, 1, 1.0), (1, 2, 2.0), (2, 3, 1.0)]).unwrap();
        let positions = [0.0, 1.0, 2.0, 3.0, 4.0].map(|x| [x, 0.0]);
        let labels = Labels::new(vec![1, 1, 1, 0, 0], vec!["a".into(), "b".into()]);
        let map = CommuteMap::new(&graph, MapSample::new(&positions, Some(&labels))).unwrap();
        assert_eq!(map.positions[0], [1.0, 0.0]);
        assert_eq!(map.ranks, [0.0, 0.4, 0.2, 0.6, 1.0]);
        assert_eq!(MapSample::new(&positions, None).vertices, [2, 0, 1, 3, 4]);
    }

    #[test]
    fn equal_times_share_a_rank() {
        let clique = Graph::new(9, (0..9).flat_map(|a| (0..a).map(move |b| (a, b, 0.3)))).unwrap();
        let map = CommuteMap::new(&clique, MapSample::new(&[[0.0; 2]; 9], None)).unwrap();
        assert_eq!(map.ranks[1..], [1.0 / 9.0; 8]);
    }
}
