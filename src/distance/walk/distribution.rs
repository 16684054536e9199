//! The exact distribution of a walker after t steps, pₜ = p₀ (D⁻¹W)ᵗ, and its distance from the stationary one.

use std::sync::Arc;

use super::hops::count_hops;
use crate::Graph;

const MAX_STEP: usize = 100_000;
/// The limit on the step count times the graph's size, which takes about ten seconds.
const MAX_TOTAL_WORK: usize = 2_000_000_000;
/// The curve ends where the total variation distance is within this tolerance of its limit.
const CONVERGENCE_TOLERANCE: f64 = 0.005;
/// The total variation distance that conventionally defines the mixing time.
const MIXING_THRESHOLD: f64 = 0.25;

#[derive(Clone)]
pub struct Snapshot {
    pub step: u32,
    pub probabilities: Vec<f64>,
}

pub struct WalkDistribution {
    graph: Arc<Graph>,
    degrees: Vec<f64>,
    is_lazy: bool,
    /// The snapshots at step 0 and at each power of two up to `frontier`, from which a seek resumes.
    checkpoints: Vec<Snapshot>,
    /// The last step that `curve` covers.
    frontier: Snapshot,
    /// The result of the last seek.
    pub cursor: Snapshot,
    /// πᵢ = dᵢ / vol in the source's component, and 0 elsewhere.
    pub stationary: Vec<f64>,
    /// The vertex count of the source's component.
    pub reachable_count: usize,
    /// Whether the walker alternates between the two sides of a bipartite component, and so never converges to π.
    pub is_periodic: bool,
    /// The last step that the work limit allows.
    pub max_step: u32,
    /// Steps and their total variation distances from π, on a roughly logarithmic grid.
    pub curve: Vec<[f64; 2]>,
    pub is_curve_complete: bool,
    /// The first step with a total variation distance of at most ¼, if `curve` has reached it.
    pub mixing_step: Option<u32>,
}

impl WalkDistribution {
    /// Starts at `source`, a vertex of `graph`. A lazy walker stays at its vertex with probability ½.
    pub fn new(graph: &Arc<Graph>, source: u32, is_lazy: bool) -> Self {
        let degrees = graph.degrees();
        let hop_counts = count_hops(graph, source);
        let mut probabilities = vec![0.0; degrees.len()];
        probabilities[source as usize] = 1.0;
        let mut stationary = probabilities.clone();
        let volume: f64 = degrees.iter().zip(&hop_counts).filter_map(|(degree, hops)| hops.and(Some(degree))).sum();
        for vertex in (0..degrees.len()).filter(|&vertex| volume > 0.0 && hop_counts[vertex].is_some()) {
            stationary[vertex] = degrees[vertex] / volume;
        }
        // An edge within one level of a breadth-first search closes an odd cycle.
        let has_odd_cycle = graph.edges().iter().any(|edge| {
            let (a, b) = edge.ends();
            hop_counts[a].is_some() && hop_counts[a] == hop_counts[b]
        });
        let start = Snapshot { step: 0, probabilities };
        let mut distribution = Self {
            graph: graph.clone(),
            max_step: (MAX_TOTAL_WORK / (graph.edges().len() + degrees.len())).min(MAX_STEP) as u32,
            degrees,
            is_lazy,
            checkpoints: vec![start.clone()],
            frontier: start.clone(),
            cursor: start,
            stationary,
            reachable_count: hop_counts.iter().flatten().count(),
            is_periodic: !is_lazy && volume > 0.0 && !has_odd_cycle,
            curve: Vec::new(),
            is_curve_complete: false,
            mixing_step: None,
        };
        distribution.record_frontier();
        distribution
    }

    /// Computes the total variation distance ½ Σ |pᵢ − πᵢ|: the probability mass that would have to move to give π.
    pub fn compute_variation(&self, snapshot: &Snapshot) -> f64 {
        snapshot.probabilities.iter().zip(&self.stationary).map(|(p, pi)| (p - pi).abs()).sum::<f64>() / 2.0
    }

    /// Moves `cursor` towards `target_step`, and then extends `curve`. Returns early after visiting about `work_budget`
    /// edges, but takes at least one step.
    pub fn seek_step(&mut self, target_step: u32, work_budget: usize) {
        let target_step = target_step.min(self.max_step);
        if let Some(checkpoint) = self.checkpoints.iter().rfind(|checkpoint| checkpoint.step <= target_step)
            && !(checkpoint.step..=target_step).contains(&self.cursor.step)
        {
            self.cursor = checkpoint.clone();
        }
        for _ in 0..work_budget.div_ceil(self.graph.edges().len() + self.degrees.len()) {
            if self.cursor.step < target_step {
                self.cursor = self.compute_next(&self.cursor);
            } else if !self.is_curve_complete {
                self.frontier = self.compute_next(&self.frontier);
                self.record_frontier();
            } else {
                break;
            }
        }
    }

    fn compute_next(&self, Snapshot { step, probabilities }: &Snapshot) -> Snapshot {
        let divide_by_degree = |(probability, &degree): (&f64, &f64)| probability / degree.max(f64::MIN_POSITIVE);
        let per_unit_weight: Vec<f64> = probabilities.iter().zip(&self.degrees).map(divide_by_degree).collect();
        let mut next = self.graph.multiply_vector(&per_unit_weight, |_, edge| edge.weight);
        for vertex in 0..next.len() {
            if self.degrees[vertex] == 0.0 {
                next[vertex] = probabilities[vertex];
            } else if self.is_lazy {
                next[vertex] = (next[vertex] + probabilities[vertex]) / 2.0;
            }
        }
        Snapshot { step: step + 1, probabilities: next }
    }

    fn record_frontier(&mut self) {
        let step = self.frontier.step;
        let variation = self.compute_variation(&self.frontier);
        // Each side of a bipartite component has half of its volume.
        let limit = if self.is_periodic { 0.5 } else { 0.0 };
        self.is_curve_complete = step >= self.max_step || variation <= limit + CONVERGENCE_TOLERANCE;
        if variation <= MIXING_THRESHOLD {
            self.mixing_step.get_or_insert(step);
        }
        let is_on_grid = self.curve.last().is_none_or(|&[last_step, _]| f64::from(step) >= 1.06 * last_step);
        if is_on_grid || self.is_curve_complete {
            self.curve.push([step.into(), variation]);
        }
        if step.is_power_of_two() {
            self.checkpoints.push(self.frontier.clone());
        }
    }
}
