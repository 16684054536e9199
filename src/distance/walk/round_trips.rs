//! Simulates walkers that go from A to B and back to A. All start together, and take their steps in lockstep.

use std::collections::VecDeque;
use std::sync::Arc;

use super::transitions::TransitionTable;
use crate::Graph;
use crate::random::Random;

/// The limit on the steps of all walkers together, which take about a minute.
const MAX_TOTAL_STEPS: f64 = 1e9;
/// The limit on the steps of all walkers together, if they are not expected to finish within [`MAX_TOTAL_STEPS`].
const MAX_TRUNCATED_TOTAL_STEPS: f64 = 2e7;
/// The limit on each walker's steps if B is unreachable. They only have to show the extent of A's component.
const MAX_DISCONNECTED_STEPS: f64 = 500.0;
const MAX_TRAIL_LENGTH: usize = 1500;
/// The histogram's initial range, in commute times. An exponential distribution has 2% of its mass beyond it.
const HISTOGRAM_RANGE: f64 = 4.0;
const INITIAL_BIN_COUNT: u32 = 24;

#[derive(Debug, Clone, Copy, PartialEq)]
pub struct Walker {
    pub index: u32,
    /// Its vertex one step earlier.
    pub previous_vertex: u32,
    pub vertex: u32,
    /// 0 on the way to B, and 1 on the way back.
    pub leg: u8,
}

pub struct RoundTrips {
    transitions: TransitionTable,
    /// The target of each leg: B, then A.
    targets: [u32; 2],
    commute_time: f64,
    seed: u32,
    random: Random,
    walker_count: u32,
    max_total_steps: f64,
    /// The steps of all walkers together on each leg, including those of unfinished trips.
    leg_totals: [f64; 2],
    /// The number of steps that each unfinished walker has taken.
    pub step: u32,
    pub unfinished: Vec<Walker>,
    /// The length of each finished round trip, in ascending order.
    pub trip_lengths: Vec<u32>,
    /// The first step at which a walker was at B.
    pub first_arrival_step: Option<u32>,
    /// The latest vertices of a single walker, oldest first. It is empty in an ensemble.
    pub trail: VecDeque<u32>,
}

impl RoundTrips {
    /// Starts `walker_count` walkers at `a`. `a` and `b` are distinct vertices of `graph`. Their `commute_time` sets
    /// only the step limit and the histogram's bins.
    pub fn new(graph: &Arc<Graph>, [a, b]: [u32; 2], commute_time: f64, walker_count: u32, seed: u32) -> Self {
        let max_total_steps = if commute_time.is_infinite() {
            MAX_DISCONNECTED_STEPS * f64::from(walker_count)
        } else if commute_time * f64::from(walker_count) > MAX_TOTAL_STEPS {
            MAX_TRUNCATED_TOTAL_STEPS
        } else {
            MAX_TOTAL_STEPS
        };
        let mut trips = Self {
            transitions: TransitionTable::new(graph),
            targets: [b, a],
            commute_time,
            seed,
            random: Random::new(0),
            walker_count,
            max_total_steps,
            leg_totals: [0.0; 2],
            step: 0,
            unfinished: Vec::new(),
            trip_lengths: Vec::new(),
            first_arrival_step: None,
            trail: VecDeque::new(),
        };
        trips.restart_walkers();
        trips
    }

    fn restart_walkers(&mut self) {
        let start = self.targets[1];
        self.random = Random::new(self.seed.into());
        self.leg_totals = [0.0; 2];
        self.step = 0;
        self.unfinished = (0..self.walker_count)
            .map(|index| Walker { index, previous_vertex: start, vertex: start, leg: 0 })
            .collect();
        self.trip_lengths.clear();
        self.first_arrival_step = None;
        self.trail.clear();
        self.extend_trail(start);
    }

    fn extend_trail(&mut self, vertex: u32) {
        if self.walker_count == 1 {
            if self.trail.len() == MAX_TRAIL_LENGTH {
                self.trail.pop_front();
            }
            self.trail.push_back(vertex);
        }
    }

    /// Whether all walkers are back, or the step limit is reached.
    pub fn is_finished(&self) -> bool {
        self.unfinished.is_empty() || self.leg_totals[0] + self.leg_totals[1] >= self.max_total_steps
    }

    /// Moves towards `target_step`, and returns early after about `work_budget` steps of all walkers together. An
    /// earlier step is replayed from the start.
    pub fn seek_step(&mut self, target_step: u32, work_budget: usize) {
        if target_step < self.step {
            self.restart_walkers();
        }
        let mut work = 0;
        while self.step < target_step && work < work_budget && !self.is_finished() {
            work += self.unfinished.len();
            self.take_step();
        }
    }

    fn take_step(&mut self) {
        self.step += 1;
        let mut last_vertex = 0;
        self.unfinished.retain_mut(|walker| {
            let leg = usize::from(walker.leg);
            self.leg_totals[leg] += 1.0;
            walker.previous_vertex = walker.vertex;
            walker.vertex = self.transitions.sample_neighbour(walker.vertex, &mut self.random);
            last_vertex = walker.vertex;
            if walker.vertex == self.targets[leg] {
                walker.leg += 1;
                self.first_arrival_step.get_or_insert(self.step);
            }
            if walker.leg == 2 {
                self.trip_lengths.push(self.step);
            }
            walker.leg < 2
        });
        self.extend_trail(last_vertex);
    }

    /// Returns the mean step count on each leg, over all walkers. An unfinished walker counts with its steps so far, so
    /// each mean is a lower bound on its final value. The mean of only the finished trips would be biased further down.
    pub fn compute_leg_means(&self) -> [f64; 2] {
        self.leg_totals.map(|total| total / f64::from(self.walker_count))
    }

    /// Returns the mean of min(trip length, `step`) over all walkers, for a `step` that has been reached.
    pub fn compute_mean_at(&self, step: u32) -> f64 {
        let finished_total: f64 = self.trip_lengths.iter().map(|&length| f64::from(length.min(step))).sum();
        (finished_total + self.unfinished.len() as f64 * f64::from(step)) / f64::from(self.walker_count)
    }

    /// Returns the standard error of the mean round trip, if there are several walkers and all are back.
    pub fn compute_standard_error(&self) -> Option<f64> {
        if !self.unfinished.is_empty() || self.walker_count < 2 {
            return None;
        }
        let count = f64::from(self.walker_count);
        let mean = self.compute_mean_at(self.step);
        let deviations = self.trip_lengths.iter().map(|&length| f64::from(length) - mean);
        Some((deviations.map(|deviation| deviation * deviation).sum::<f64>() / (count * (count - 1.0))).sqrt())
    }

    /// Returns the bin width w, and the number of finished trips with a length in (i·w, (i + 1)·w] for each bin i.
    pub fn compute_histogram(&self) -> (u32, Vec<u32>) {
        let max_mean = self.max_total_steps / f64::from(self.walker_count);
        let range = (HISTOGRAM_RANGE * self.commute_time).min(max_mean).round() as u32;
        // The width is even, since every round trip on a bipartite graph is.
        let mut bin_width = 2 * range.div_ceil(2 * INITIAL_BIN_COUNT).max(1);
        while self.step / bin_width > 3 * INITIAL_BIN_COUNT {
            bin_width *= 2;
        }
        let mut counts = vec![0; range.max(self.step).div_ceil(bin_width) as usize];
        for length in &self.trip_lengths {
            counts[((length - 1) / bin_width) as usize] += 1;
        }
        (bin_width, counts)
    }
}
