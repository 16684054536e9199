//! Finds the most similar vertices in a uniform sample of each vertex's component.

use super::candidate::{Candidate, SelectedPairs, write_strengths};
use crate::densify::lazy_walk::BLOCK_WIDTH;
use crate::densify::sketch::WalkSketch;
use crate::linalg::dispatch_simd;
use crate::random::Random;
use crate::{Components, parallel};

/// A vertex draws this many vertices for each pair that it may select.
const SAMPLES_PER_PAIR: usize = 6;
/// The total strength of a vertex's far pairs, beside 1 for its near pairs. More helps loose communities, and blurs
/// small ones.
const FAR_STRENGTH: f64 = 0.2;
/// A bound on the probability that any two unrelated regions seem similar, by an error of the sketch.
const FALSE_MATCH_PROBABILITY: f64 = 0.01;
/// Consecutive vertices draw consecutive vertices, in runs of this length, so that memory is read in order.
const RUN_LENGTH: usize = 16;

/// Selects up to `pair_count` pairs for each vertex.
pub fn select_far_pairs(components: &Components, sketch: &WalkSketch, pair_count: usize) -> SelectedPairs {
    let sample_count = SAMPLES_PER_PAIR * pair_count;
    // Most samples would have no vertex of their own region.
    if sketch.region_count >= sample_count as f64 {
        return SelectedPairs::default();
    }
    let vertex_count = components.of.len();
    let mut members: Vec<Vec<u32>> = vec![Vec::new(); components.sizes.len()];
    let mut ranks = Vec::with_capacity(vertex_count);
    for (vertex, &component) in (0..).zip(&components.of) {
        ranks.push(members[component as usize].len());
        members[component as usize].push(vertex);
    }
    // Returns the member of the component of `vertex` that follows it by `shift` / 2³² of the component, cyclically.
    let get_shifted_member = |vertex: usize, shift: u32| {
        let members = &members[components.of[vertex] as usize];
        let rank = ranks[vertex] + ((u64::from(shift) * members.len() as u64) >> 32) as usize;
        members[if rank < members.len() { rank } else { rank - members.len() }]
    };

    let min_cosine = compute_min_cosine(sketch.region_count);
    let mut pairs = SelectedPairs::new(vertex_count, pair_count);
    parallel::for_each_block(&mut pairs.slots, 64 * RUN_LENGTH * pair_count, |start, slots| {
        let mut samples: [Vec<Candidate>; RUN_LENGTH] = Default::default();
        let run_starts = (start / pair_count..).step_by(RUN_LENGTH);
        for (run_start, slots) in run_starts.zip(slots.chunks_mut(RUN_LENGTH * pair_count)) {
            let mut random = Random::new(run_start as u64);
            dispatch_simd!(simd, {
                for _ in 0..sample_count {
                    let shift = random.next_bits();
                    for (vertex, sample) in (run_start..vertex_count).zip(&mut samples) {
                        let other = get_shifted_member(vertex, shift);
                        let similarity = sketch.compare_long_walks(simd, vertex, other as usize);
                        if similarity.to_cosine() >= min_cosine && other != vertex as u32 {
                            sample.push(Candidate::new(other, similarity));
                        }
                    }
                }
            });
            for (sample, slots) in samples.iter_mut().zip(slots.chunks_exact_mut(pair_count)) {
                write_strengths(sample, slots, FAR_STRENGTH, 1.0);
                sample.clear();
            }
        }
    });
    pairs
}

/// Computes the cosine that a far pair must reach, so that no edge joins unrelated regions by chance.
///
/// Two random directions in d dimensions have a cosine above c with a probability below (1 − c²)^((d − 1)/2).
fn compute_min_cosine(region_count: f64) -> f32 {
    let probability = FALSE_MATCH_PROBABILITY / ((1.0 + region_count) * (1.0 + region_count));
    (1.0 - libm::pow(probability, 2.0 / (BLOCK_WIDTH - 1) as f64)).sqrt() as f32
}
