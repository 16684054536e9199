//! Ranks the candidates of one vertex, and divides its strength among the best.

use crate::densify::filter::compute_fade_factor;
use crate::densify::sketch::Similarity;

/// A candidate's strength is proportional to exp(this·(c − 1)). Values from 1 to 8 score alike on the benchmark.
const STRENGTH_EXPONENT: f32 = 4.0;

/// A vertex with its similarity to another. A greater candidate is more similar, and ties go to the lower index.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub struct Candidate(i64);

impl Candidate {
    #[inline(always)]
    pub fn new(vertex: u32, similarity: Similarity) -> Self {
        Self(i64::from(similarity.0) << 32 | i64::from(!vertex))
    }

    pub fn vertex(self) -> u32 {
        !(self.0 as u32)
    }

    fn cosine(self) -> f32 {
        Similarity((self.0 >> 32) as i32).to_cosine()
    }
}

/// Returns the `count` most similar of `candidates`, in any order.
pub fn select_most_similar(candidates: &mut [Candidate], count: usize) -> &[Candidate] {
    let surplus = candidates.len().saturating_sub(count);
    if surplus > 0 {
        candidates.select_nth_unstable(surplus - 1);
    }
    &candidates[surplus..]
}

/// The other endpoint of a pair, and the strength that one vertex gives the pair.
pub type SelectedPair = (u32, f32);

/// The pairs that each vertex selects.
#[derive(Clone, Default)]
pub struct SelectedPairs {
    /// `stride` slots for each vertex. A strength of 0 pads a short list.
    pub slots: Vec<SelectedPair>,
    stride: usize,
}

impl SelectedPairs {
    pub fn new(vertex_count: usize, stride: usize) -> Self {
        Self { slots: vec![(0, 0.0); vertex_count * stride], stride }
    }

    pub fn get_pairs(&self, vertex: usize) -> &[SelectedPair] {
        let slots = &self.slots[vertex * self.stride..][..self.stride];
        &slots[..slots.partition_point(|&(_, strength)| strength > 0.0)]
    }
}

/// Fills `slots` with the most similar of `candidates`, and divides `total_strength` among them. If the sum of their
/// terms exp(4·(c − 1)) is below `min_sum`, the total shrinks in proportion.
pub fn write_strengths(candidates: &mut [Candidate], slots: &mut [SelectedPair], total_strength: f64, min_sum: f64) {
    let selected = select_most_similar(candidates, slots.len());
    let mut sum = 0.0;
    for (slot, candidate) in slots.iter_mut().zip(selected) {
        *slot = (candidate.vertex(), compute_fade_factor(candidate.cosine(), STRENGTH_EXPONENT));
        // These `f32` terms are within e⁸ of each other, so their sum in `f64` is exact in any order.
        sum += f64::from(slot.1);
    }
    let scale = (total_strength / sum.max(min_sum)) as f32;
    for (_, strength) in &mut slots[..selected.len()] {
        *strength *= scale;
    }
}
