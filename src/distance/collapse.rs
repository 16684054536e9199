//! The collapse of resistance (von Luxburg, Radl and Hein): on a large, well-connected graph R ≈ 1/dᵢ + 1/dⱼ. That
//! local term carries no information about the positions of i and j.

use serde::Serialize;

use super::accuracy::Accuracy;
use super::component::ComponentNetwork;
use super::metric::Distance;
use super::network::Network;
use crate::Result;
use crate::random::Random;

/// A larger component is measured from [`SAMPLE_SIZE`] sources.
const MAX_UNSAMPLED_VERTICES: usize = 4000;
const SAMPLE_SIZE: usize = 100;
/// The approximate number of pairs that are retained for plotting.
const EXAMPLE_COUNT: f64 = 900.0;

/// Statistics of the collapse of resistance, over the pairs that share a component.
#[derive(Debug, Clone, PartialEq, Serialize)]
#[cfg_attr(feature = "web", derive(tsify::Tsify))]
// By target, since enabling a feature must not change the native JSON.
#[cfg_attr(target_arch = "wasm32", serde(rename_all = "camelCase"))]
pub struct Collapse {
    /// The number of source vertices: all that have an edge, unless `is_sampled`.
    pub sources: usize,
    /// Whether a component had more than 4,000 vertices, and so was measured from 100 sources.
    pub is_sampled: bool,
    /// Pearson's correlation of R with 1/dᵢ + 1/dⱼ, or `None` if either is constant.
    pub correlation: Option<f64>,
    /// The fraction of R's variance that 1/dᵢ + 1/dⱼ explains: the square of a positive `correlation`, or else 0. A value
    /// of 1 means complete collapse.
    pub explained_variance: f64,
    /// The mean of (1/dᵢ + 1/dⱼ)/R. It may be near 1 without harm where degrees are equal, since a constant changes no
    /// ranking.
    pub local_share: f64,
    /// The maximum of |R − 1/dᵢ − 1/dⱼ| in the largest component: the left side of Eq. 4.
    pub largest_deviation: f64,
    /// The number of distinct vertices that are the nearest neighbour of some source, by resistance.
    pub distinct_nearest: usize,
    /// The same count by the amplified distance.
    pub distinct_nearest_amplified: usize,
    /// Describes the accuracy of the resistances, if they were estimated.
    pub note: Option<String>,
    /// `[1/dᵢ + 1/dⱼ, R]` for a random sample of pairs.
    #[serde(skip)]
    pub examples: Vec<[f64; 2]>,
}

/// Weighted moments of x and y over the pairs, where x represents 1/dᵢ + 1/dⱼ and y represents R. Both are relative
/// differences from the first pair's values, so that the variances neither cancel nor overflow.
#[derive(Default)]
struct PairMoments {
    /// The reciprocals of the first pair's local term and resistance.
    scales: Option<[f64; 2]>,
    total_weight: f64,
    /// The sums of x, y, x², y² and x·y.
    sums: [f64; 5],
    /// The sum of (1/dᵢ + 1/dⱼ)/R.
    local_fraction_sum: f64,
}

impl PairMoments {
    fn add_pair(&mut self, weight: f64, local_term: f64, resistance: f64) {
        let [x_scale, y_scale] = *self.scales.get_or_insert([1.0 / local_term, 1.0 / resistance]);
        let x = local_term * x_scale - 1.0;
        let y = resistance * y_scale - 1.0;
        for (sum, term) in self.sums.iter_mut().zip([x, y, x * x, y * y, x * y]) {
            *sum += weight * term;
        }
        self.total_weight += weight;
        self.local_fraction_sum += weight * local_term / resistance;
    }

    fn compute_correlation(&self) -> Option<f64> {
        let [x, y, xx, yy, xy] = self.sums.map(|sum| sum / self.total_weight);
        let x_deviation = (xx - x * x).sqrt();
        let y_deviation = (yy - y * y).sqrt();
        let correlation = (xy - x * y) / x_deviation / y_deviation;
        let is_defined = x_deviation > 1e-12 && y_deviation > 1e-12 && correlation.is_finite();
        is_defined.then(|| correlation.clamp(-1.0, 1.0))
    }
}

/// Calls `visit(source, resistances, sample_weight)` for each vertex, or for a stratified sample in a large component.
/// `sample_weight` is the number of vertices that `source` represents.
fn for_each_source(component: &ComponentNetwork, mut visit: impl FnMut(usize, &mut [f64], f64)) -> Result<Accuracy> {
    let n = component.members.len();
    if n <= MAX_UNSAMPLED_VERTICES {
        let mut table = component.compute_all_pairs(Distance::Resistance)?;
        for (source, row) in table.chunks_mut(n).enumerate() {
            visit(source, row, 1.0);
        }
        return Ok(Accuracy::Exact);
    }
    let mut random = Random::new(0);
    let stratum_size = n / SAMPLE_SIZE;
    let sources: Vec<usize> =
        (0..SAMPLE_SIZE).map(|stratum| stratum * stratum_size + random.next_index(stratum_size)).collect();
    let sample_weight = n as f64 / SAMPLE_SIZE as f64;
    let mut accuracy = Accuracy::Exact;
    if component.should_estimate_rows(Distance::Resistance) {
        for source in sources {
            let mut row = component.compute_one_to_all(Distance::Resistance, source)?;
            visit(source, &mut row.value, sample_weight);
            accuracy = row.accuracy;
        }
    } else {
        component.for_each_exact_row(Distance::Resistance, &sources, &mut |source, mut row| {
            visit(source, &mut row, sample_weight);
        })?;
    }
    Ok(accuracy)
}

impl Collapse {
    /// Measures the collapse. The resistances are exact or estimated as in [`Network::one_to_all`].
    pub fn new(network: &Network) -> Result<Self> {
        let component_sizes = network.components().iter().map(|component| component.members.len());
        let max_size = component_sizes.clone().max().unwrap_or(0);
        let pair_count: f64 = component_sizes.map(|size| size as f64 * (size as f64 - 1.0)).sum();
        let mut moments = PairMoments::default();
        let mut random = Random::new(1);
        let mut examples = Vec::new();
        // Carrying the fractional quota from one source to the next spreads the examples evenly.
        let mut example_quota = 0.0;
        let mut source_count = 0;
        let mut largest_deviation = None;
        // Index 0 is for the resistance, and index 1 for the amplified distance.
        let mut distinct_nearest_counts = [0, 0];
        let mut accuracy = Accuracy::Exact;
        for component in network.components().iter().filter(|component| component.members.len() > 1) {
            let inverse_degrees: Vec<f64> = component.degrees.iter().map(|degree| 1.0 / degree).collect();
            let n = inverse_degrees.len();
            let mut max_deviation = 0f64;
            let mut is_nearest = vec![[false; 2]; n];
            let component_accuracy = for_each_source(component, |source, row, sample_weight| {
                for target in (0..n).filter(|&target| target != source) {
                    moments.add_pair(sample_weight, inverse_degrees[source] + inverse_degrees[target], row[target]);
                    let deviation = row[target] - inverse_degrees[source] - inverse_degrees[target];
                    max_deviation = max_deviation.max(deviation.abs());
                }

                example_quota += (sample_weight * EXAMPLE_COUNT / pair_count).min(1.0) * (n - 1) as f64;
                while example_quota >= 1.0 {
                    let target = (source + 1 + random.next_index(n - 1)) % n;
                    examples.push([inverse_degrees[source] + inverse_degrees[target], row[target]]);
                    example_quota -= 1.0;
                }

                row[source] = f64::INFINITY;
                for (index, distance) in [Distance::Resistance, Distance::Amplified].into_iter().enumerate() {
                    component.convert_row(distance, source, row);
                    let nearest = (1..n).fold(0, |best, target| if row[target] < row[best] { target } else { best });
                    distinct_nearest_counts[index] += usize::from(!is_nearest[nearest][index]);
                    is_nearest[nearest][index] = true;
                }
                source_count += 1;
            })?;
            accuracy = accuracy.max_by_error(component_accuracy);
            if n == max_size {
                largest_deviation.get_or_insert(max_deviation);
            }
        }
        let correlation = moments.compute_correlation();
        Ok(Self {
            sources: source_count,
            is_sampled: max_size > MAX_UNSAMPLED_VERTICES,
            correlation,
            explained_variance: correlation.map_or(0.0, |correlation| correlation.max(0.0).powi(2)),
            local_share: moments.local_fraction_sum / moments.total_weight.max(1.0),
            largest_deviation: largest_deviation.unwrap_or(0.0),
            distinct_nearest: distinct_nearest_counts[0],
            distinct_nearest_amplified: distinct_nearest_counts[1],
            note: accuracy.note(),
            examples,
        })
    }
}
