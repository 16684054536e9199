//! Lloyd's iteration, for any representation of the centres and any assignment step.

use super::simd::dispatch_simd;
use crate::parallel;

/// The weighted points to which centres are fitted.
pub struct LloydProblem<'a, T> {
    /// The coordinates and the weight of each point.
    pub points: &'a [(&'a [T], f64)],
    /// Points are summed relative to `origin`. An origin inside the data avoids cancellation.
    pub origin: &'a [f64],
    /// Every label is below `cluster_count`.
    pub cluster_count: usize,
    /// The `cost` argument of [`parallel::sum_blocks`], which fixes the order of the sums. 0 sums sequentially.
    pub summation_cost: usize,
}

/// The totals over the points of one cluster. Its mean is `origin + sum / weight`.
pub struct ClusterSum<'a> {
    /// 0 for an empty cluster.
    pub weight: f64,
    pub sum: &'a [f64],
}

impl<T: Copy + Into<f64> + Sync> LloydProblem<'_, T> {
    /// Alternates assignment and update steps on `centres`, until the labels repeat or for `max_iterations`.
    ///
    /// `assign` returns the label of each point. `move_centres` receives one [`ClusterSum`] per label, and decides how
    /// a mean is rounded and what happens to an empty cluster.
    ///
    /// Returns the labels for the final `centres` if the iteration converged.
    pub fn fit_centres<C>(
        &self,
        centres: &mut C,
        max_iterations: usize,
        mut assign: impl FnMut(&C) -> Vec<u32>,
        move_centres: impl Fn(&mut C, &[ClusterSum]),
    ) -> Option<Vec<u32>> {
        let mut previous_labels = None;
        for _ in 0..max_iterations {
            let labels = assign(centres);
            if previous_labels.as_ref() == Some(&labels) {
                return Some(labels);
            }
            let table = self.sum_clusters(&labels);
            let rows = table.chunks_exact(1 + self.origin.len());
            let sums: Vec<_> = rows.map(|row| ClusterSum { weight: row[0], sum: &row[1..] }).collect();
            move_centres(centres, &sums);
            previous_labels = Some(labels);
        }
        None
    }

    /// Returns a row-major table with one row per cluster: its weight, followed by the weighted sum of its points.
    fn sum_clusters(&self, labels: &[u32]) -> Vec<f64> {
        let stride = 1 + self.origin.len();
        parallel::sum_blocks(self.points.len(), self.summation_cost, self.cluster_count * stride, |block, table| {
            dispatch_simd!(_, {
                for (&(point, weight), &label) in self.points[block.clone()].iter().zip(&labels[block]) {
                    let row = &mut table[label as usize * stride..][..stride];
                    row[0] += weight;
                    for ((sum, &value), origin) in row[1..].iter_mut().zip(point).zip(self.origin) {
                        *sum += weight * (value.into() - origin);
                    }
                }
            });
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    /// Fits three centres to four weighted points on a line. The third centre never gets a point.
    fn fit_on_line(max_iterations: usize) -> ([f64; 3], Option<Vec<u32>>) {
        let points: [(&[f64], f64); 4] = [(&[0.0], 1.0), (&[4.0], 3.0), (&[20.0], 1.0), (&[24.0], 3.0)];
        let problem = LloydProblem { points: &points, origin: &[10.0], cluster_count: 3, summation_cost: 0 };
        let assign = |centres: &[f64; 3]| {
            let boundary = (centres[0] + centres[1]) / 2.0;
            points.iter().map(|(point, _)| u32::from(point[0] > boundary)).collect()
        };
        let mut centres = [0.0, 4.0, 99.0];
        let labels = problem.fit_centres(&mut centres, max_iterations, assign, |centres, sums| {
            for (centre, cluster) in centres.iter_mut().zip(sums).filter(|(_, cluster)| cluster.weight > 0.0) {
                *centre = 10.0 + cluster.sum[0] / cluster.weight;
            }
        });
        (centres, labels)
    }

    #[test]
    fn centres_converge_to_the_weighted_means() {
        assert_eq!(fit_on_line(10), ([3.0, 23.0, 99.0], Some(vec![0, 0, 1, 1])));
    }

    #[test]
    fn iteration_stops_at_max_iterations() {
        assert_eq!(fit_on_line(1), ([0.0, 10.0 + 34.0 / 7.0, 99.0], None));
    }
}
