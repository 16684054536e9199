//! The inverted file: quantised points, grouped into the cells of k-means centres and packed cell by cell.

use std::ops::Range;

use crate::graph::quantised::{PANEL_SIZE, Panels, QuantisedRows};
use crate::linalg::dispatch_simd;
use crate::linalg::lloyd::{ClusterSum, LloydProblem};
use crate::parallel;

/// The number of sampled points per centre.
pub const SAMPLES_PER_CELL: usize = 24;
const LLOYD_ITERATIONS: usize = 3;
/// The point index in the slots between a cell's last point and the end of its panel.
const PADDING: u32 = u32::MAX;

/// Every point is in the cell of its exactly nearest centre, so a hyperplane separates any two cells.
/// A slot is a position in the packed order.
pub struct InvertedFile {
    pub centres: Centres,
    /// The cell of each point.
    pub labels: Vec<u32>,
    /// The slots of each cell. Each range starts at a panel boundary.
    pub slot_ranges: Vec<Range<usize>>,
    /// The point in each slot.
    pub points: Vec<u32>,
    /// The squared norm of the point in each slot. For padding it exceeds every distance.
    pub squared_norms: Vec<i32>,
    pub panels: Panels,
}

impl InvertedFile {
    /// Groups `rows` into at most `cell_count` cells, whose centres are fitted to the rows at the indices in `sample`.
    pub fn new(rows: &QuantisedRows, sample: &[usize], cell_count: usize) -> Self {
        let centres = Centres::fit(&rows.select_rows(sample.iter().copied()), cell_count);
        let labels = centres.assign_rows(rows);
        let mut cell_sizes = vec![0usize; centres.rows.len()];
        for &cell in &labels {
            cell_sizes[cell as usize] += 1;
        }
        let mut slot_ranges = Vec::new();
        let mut slot_count = 0;
        for cell_size in cell_sizes {
            slot_ranges.push(slot_count..slot_count);
            slot_count += cell_size.next_multiple_of(PANEL_SIZE);
        }
        let mut points = vec![PADDING; slot_count];
        let mut squared_norms = vec![i32::MAX; slot_count];
        for (point, (&cell, squared_norm)) in (0..).zip(labels.iter().zip(rows.compute_squared_norms())) {
            let slots = &mut slot_ranges[cell as usize];
            points[slots.end] = point;
            squared_norms[slots.end] = squared_norm as i32;
            slots.end += 1;
        }
        let panels = Panels::new(rows, points.iter().map(|&point| point as usize));
        Self { centres, labels, slot_ranges, points, squared_norms, panels }
    }
}

/// Returns the range of panels that contain `slots`.
pub fn find_covering_panels(slots: &Range<usize>) -> Range<usize> {
    slots.start / PANEL_SIZE..slots.end.div_ceil(PANEL_SIZE)
}

/// The quantised centres of the cells.
pub struct Centres {
    pub rows: QuantisedRows,
    pub squared_norms: Vec<i32>,
    panels: Panels,
}

impl Centres {
    fn new(rows: QuantisedRows) -> Self {
        Self {
            squared_norms: rows.compute_squared_norms().into_iter().map(|squared_norm| squared_norm as i32).collect(),
            panels: Panels::from_rows(&rows),
            rows,
        }
    }

    /// Fits at most `cell_count` centres to `sample` by Lloyd's iteration, from evenly spaced rows.
    fn fit(sample: &QuantisedRows, cell_count: usize) -> Self {
        let points: Vec<_> = (0..sample.len()).map(|index| (sample.row(index).as_flattened(), 1.0)).collect();
        let origin = vec![0.0; 2 * sample.row(0).len()];
        let problem = LloydProblem { points: &points, origin: &origin, cluster_count: cell_count, summation_cost: 0 };
        let mut centres = Self::new(sample.select_rows((0..cell_count).map(|cell| cell * sample.len() / cell_count)));
        problem.fit_centres(
            &mut centres,
            LLOYD_ITERATIONS,
            |centres| centres.assign_rows(sample),
            |centres, sums| *centres = Self::from_means(sums, &origin),
        );
        centres
    }

    /// Quantises the mean of each non-empty cluster. `origin` is the zero vector.
    fn from_means(sums: &[ClusterSum], origin: &[f64]) -> Self {
        let clusters: Vec<_> = sums.iter().filter(|cluster| cluster.weight > 0.0).collect();
        let mut means = QuantisedRows::zeros(clusters.len(), origin.len());
        for (cell, cluster) in clusters.into_iter().enumerate() {
            means.set_row(cell, cluster.sum, origin, 1.0 / cluster.weight);
        }
        Self::new(means)
    }

    /// Calls `visit(scores, min_score)` for each row in `row_range`, with one score per centre. A score is the squared
    /// distance minus the row's squared norm.
    pub fn visit_scores(&self, rows: &QuantisedRows, row_range: Range<usize>, mut visit: impl FnMut(&[i32], i32)) {
        let mut products = self.panels.compute_products(rows, row_range, self.panels.panel_range());
        for scores in products.chunks_exact_mut(self.panels.panel_range().len() * PANEL_SIZE) {
            let mut min_score = i32::MAX;
            dispatch_simd!(_, {
                for (score, squared_norm) in scores.iter_mut().zip(&self.squared_norms) {
                    *score = squared_norm - 2 * *score;
                    min_score = min_score.min(*score);
                }
            });
            visit(&scores[..self.squared_norms.len()], min_score);
        }
    }

    /// Computes the distance from the centre of `cell` to every centre.
    pub fn compute_distances_from(&self, cell: usize) -> Vec<f32> {
        let mut distances = Vec::new();
        self.visit_scores(&self.rows, cell..cell + 1, |scores, _| {
            distances.extend(scores.iter().map(|score| ((score + self.squared_norms[cell]) as f32).sqrt()));
        });
        distances
    }

    /// Returns the index of each row's nearest centre. Ties go to the lower index.
    fn assign_rows(&self, rows: &QuantisedRows) -> Vec<u32> {
        let mut labels = vec![0; rows.len()];
        parallel::for_each_block(&mut labels, 64, |offset, block| {
            let mut index = 0;
            self.visit_scores(rows, offset..offset + block.len(), |scores, min_score| {
                block[index] = scores.iter().position(|&score| score == min_score).unwrap_or(0) as u32;
                index += 1;
            });
        });
        labels
    }
}
