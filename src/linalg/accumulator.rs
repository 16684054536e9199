//! The sparse accumulator (Gilbert, Moler and Schreiber): a dense vector with a list of its non-zero indices.

/// The index list can be read in whole chunks of this length. See [`SparseAccumulator::padded_indices`].
pub const INDEX_CHUNK_LENGTH: usize = 16;

/// An element of a [`SparseAccumulator`]. Its default value is its zero.
pub trait AccumulatorValue: Copy + Default {
    fn is_zero(&self) -> bool;
}

impl AccumulatorValue for f64 {
    /// Only +0 is zero, so −0 can mark an index as present.
    #[inline(always)]
    fn is_zero(&self) -> bool {
        self.to_bits() == 0
    }
}

impl AccumulatorValue for [f64; 2] {
    #[inline(always)]
    fn is_zero(&self) -> bool {
        self[0].to_bits() | self[1].to_bits() == 0
    }
}

impl AccumulatorValue for bool {
    #[inline(always)]
    fn is_zero(&self) -> bool {
        !self
    }
}

/// A vector whose updated entries are listed and reset in time proportional to their number, not to its length.
///
/// An index is listed when it is updated while its value is zero. An update must therefore leave the value non-zero,
/// unless it is the last update of that index before a reset. Callers skip terms that may underflow to 0.
pub struct SparseAccumulator<T> {
    values: Vec<T>,
    /// `indices[..index_count]` are the listed indices. The rest is scratch space.
    indices: Vec<u32>,
    index_count: usize,
}

impl<T: AccumulatorValue> SparseAccumulator<T> {
    /// Creates a vector of `length` zeros.
    pub fn new(length: usize) -> Self {
        Self { values: vec![T::default(); length], indices: vec![0; length + INDEX_CHUNK_LENGTH], index_count: 0 }
    }

    /// Calls `update(value, term)` on the value at `index`, for each `(index, term)` of `terms` in order.
    #[inline(always)]
    pub fn update_all<U>(&mut self, terms: impl IntoIterator<Item = (u32, U)>, update: impl Fn(&mut T, U)) {
        let values = &mut self.values[..];
        let indices = &mut self.indices[..];
        // `fold` keeps the count in a register, and gives each half of a chained iterator a loop of its own.
        self.index_count = terms.into_iter().fold(self.index_count, |index_count, (index, term)| {
            let value = &mut values[index as usize];
            let is_new = value.is_zero();
            update(value, term);
            // The index is always written and only counted if it is new, since a branch would be mispredicted.
            indices[index_count] = index;
            index_count + usize::from(is_new)
        });
    }

    #[inline(always)]
    pub fn get(&self, index: usize) -> T {
        self.values[index]
    }

    /// The listed indices, in the order of their first updates unless they have been sorted.
    #[inline(always)]
    pub fn indices(&self) -> &[u32] {
        &self.indices[..self.index_count]
    }

    /// The listed indices, padded with arbitrary ones to a multiple of [`INDEX_CHUNK_LENGTH`] for SIMD loads.
    #[inline(always)]
    pub fn padded_indices(&self) -> &[u32] {
        &self.indices[..self.index_count.next_multiple_of(INDEX_CHUNK_LENGTH)]
    }

    /// Sorts the listed indices in ascending order.
    #[inline]
    pub fn sort_indices(&mut self) {
        self.indices[..self.index_count].sort_unstable();
    }

    /// Resets the non-zero value at `index`, if there is one. The last listed index takes its position in the list.
    #[inline]
    pub fn swap_remove(&mut self, index: u32) {
        if !std::mem::take(&mut self.values[index as usize]).is_zero()
            && let Some(position) = self.indices().iter().position(|&listed| listed == index)
        {
            self.index_count -= 1;
            self.indices[position] = self.indices[self.index_count];
        }
    }

    /// Yields each listed index with its value, and resets the value. The caller must exhaust the iterator.
    #[inline(always)]
    pub fn drain(&mut self) -> impl ExactSizeIterator<Item = (u32, T)> {
        let index_count = std::mem::take(&mut self.index_count);
        let values = &mut self.values[..];
        self.indices[..index_count].iter().map(move |&index| (index, std::mem::take(&mut values[index as usize])))
    }

    /// Resets every value to zero.
    #[inline(always)]
    pub fn clear(&mut self) {
        let index_count = std::mem::take(&mut self.index_count);
        for &index in &self.indices[..index_count] {
            self.values[index as usize] = T::default();
        }
    }
}

impl SparseAccumulator<f64> {
    /// Adds each `(index, term)` of `terms` in order. Every term must be positive.
    #[inline(always)]
    pub fn add_all(&mut self, terms: impl IntoIterator<Item = (u32, f64)>) {
        self.update_all(terms, |sum, term| *sum += term);
    }
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::test_config::create_proptest_config;

    const LENGTH: u32 = 20;

    /// Sums `terms` by linear search, in the order of each index's first term.
    fn sum_by_linear_search(terms: &[(u32, f64)]) -> Vec<(u32, f64)> {
        let mut sums: Vec<(u32, f64)> = Vec::new();
        for &(index, term) in terms {
            match sums.iter_mut().find(|(listed, _)| *listed == index) {
                Some((_, sum)) => *sum += term,
                None => sums.push((index, term)),
            }
        }
        sums
    }

    proptest! {
        #![proptest_config(create_proptest_config(256))]

        #[test]
        fn reused_accumulator_matches_linear_search(
            rows in vec((vec((0..LENGTH, 1e-3..1e3), 0..100), any::<bool>()), 1..4),
        ) {
            let mut accumulator = SparseAccumulator::new(LENGTH as usize);
            for (terms, should_sort) in rows {
                let mut expected = sum_by_linear_search(&terms);
                for chunk in terms.chunks(7) {
                    accumulator.add_all(chunk.iter().copied());
                }
                if should_sort {
                    accumulator.sort_indices();
                    expected.sort_by_key(|&(index, _)| index);
                }
                prop_assert!(accumulator.padded_indices().starts_with(accumulator.indices()));
                prop_assert!(accumulator.padded_indices().len().is_multiple_of(INDEX_CHUNK_LENGTH));
                prop_assert_eq!(accumulator.drain().collect::<Vec<_>>(), expected);
            }
        }
    }

    #[test]
    fn swap_remove_and_clear_reset_values() {
        let mut accumulator = SparseAccumulator::new(4);
        accumulator.add_all([(2, 1.0), (0, 2.0), (3, 4.0)]);
        accumulator.swap_remove(1);
        accumulator.swap_remove(2);
        assert_eq!(accumulator.indices(), [3, 0]);
        assert_eq!([0, 1, 2, 3].map(|index| accumulator.get(index)), [2.0, 0.0, 0.0, 4.0]);

        accumulator.clear();
        assert!(accumulator.indices().is_empty());
        assert_eq!([0, 1, 2, 3].map(|index| accumulator.get(index)), [0.0; 4]);
    }

    #[test]
    fn negative_zero_marks_an_index_as_listed() {
        let mut accumulator = SparseAccumulator::<f64>::new(2);
        accumulator.update_all([(1, -0.0), (1, 5.0)], |value, term| *value = term);
        assert_eq!(accumulator.indices(), [1]);
    }
}
