//! Selection of the value of a given rank in each of eight short lists, one list per SIMD lane.

use fearless_simd::i32x8;
use fearless_simd::prelude::*;

/// The number of lists that are searched simultaneously.
pub const LIST_COUNT: usize = 8;
/// The number of bisections between two passes of [`retain_range`], which costs about as much as they do.
const BISECTIONS_PER_PASS: usize = 5;

/// Returns, for each lane, the value at index `ranks[lane]` in descending order, or 0 if the list is too short.
/// `values` must not be negative, shorter lists are padded with zeros, and the contents are overwritten.
///
/// It bisects the range of the values. For a few hundred values, counting in SIMD is faster than quickselect.
#[inline(always)]
pub fn select_nth_largest<S: Simd>(simd: S, values: &mut Vec<i32x8<S>>, mut ranks: i32x8<S>) -> i32x8<S> {
    let zero = i32x8::splat(simd, 0);
    loop {
        let (mut low, mut high, positive_count) = find_positive_range(simd, values);
        let is_too_short = positive_count.simd_le(ranks);
        if (is_too_short | low.simd_eq(high) | ranks.simd_eq(zero)).all_true() {
            return is_too_short.select(zero, high);
        }
        let mut count_above_high = zero;
        for _ in 0..BISECTIONS_PER_PASS {
            let middle = low + ((high - low) >> 1);
            let mut count_above_middle = zero;
            for value in values.iter() {
                // A true lane is −1.
                count_above_middle -= value.simd_gt(middle).to_vector();
            }
            let is_in_upper_half = count_above_middle.simd_gt(ranks);
            low = is_in_upper_half.select(middle + 1, low);
            high = is_in_upper_half.select(high, middle);
            count_above_high = is_in_upper_half.select(count_above_high, count_above_middle);
        }
        ranks -= count_above_high;
        retain_range(simd, values, low, high);
    }
}

/// Returns the minimum, the maximum and the count of each lane's positive values.
#[inline(always)]
fn find_positive_range<S: Simd>(simd: S, values: &[i32x8<S>]) -> (i32x8<S>, i32x8<S>, i32x8<S>) {
    let zero = i32x8::splat(simd, 0);
    let mut min_minus_one = i32x8::splat(simd, i32::MAX - 1);
    let mut max = zero;
    let mut count = zero;
    for &value in values {
        // The mask turns 0 − 1 into `i32::MAX`, so zeros do not affect the minimum.
        min_minus_one = min_minus_one.min((value - 1) & i32::MAX);
        max = max.max(value);
        count -= value.simd_gt(zero).to_vector();
    }
    (max.min(min_minus_one + 1), max, count)
}

/// Zeroes the values outside `low..=high`, and removes the vectors that are then all zero.
#[inline(always)]
fn retain_range<S: Simd>(simd: S, values: &mut Vec<i32x8<S>>, low: i32x8<S>, high: i32x8<S>) {
    let zero = i32x8::splat(simd, 0);
    let exclusive_low = low.max(1) - 1;
    let vectors = &mut values[..];
    let mut retained_count = 0;
    for index in 0..vectors.len() {
        let is_in_range = vectors[index].simd_gt(exclusive_low) & !vectors[index].simd_gt(high);
        vectors[retained_count] = is_in_range.select(vectors[index], zero);
        retained_count += usize::from(is_in_range.any_true());
    }
    values.truncate(retained_count);
}

#[cfg(test)]
mod tests {
    use proptest::collection::vec;
    use proptest::prelude::*;

    use super::*;
    use crate::linalg::dispatch_simd;
    use crate::test_config::create_proptest_config;

    /// The exclusive upper bound of each lane's values. Small bounds give ties and zeros.
    const VALUE_BOUNDS: [i32; LIST_COUNT] = [1, 2, 3, 50, 1000, 1 << 20, 1 << 30, i32::MAX];

    proptest! {
        #![proptest_config(create_proptest_config(2500))]

        #[test]
        fn selection_matches_sorting(
            rows in vec(VALUE_BOUNDS.map(|bound| 0..bound), 0..70),
            ranks in any::<[prop::sample::Index; LIST_COUNT]>(),
        ) {
            // Two of the possible ranks are out of range.
            let ranks = ranks.map(|rank| rank.index(rows.len() + 2));
            let actual = dispatch_simd!(simd, {
                let mut values = rows.iter().map(|row| i32x8::from_fn(simd, |lane| row[lane])).collect();
                select_nth_largest(simd, &mut values, i32x8::from_fn(simd, |lane| ranks[lane] as i32)).to_array()
            });
            for lane in 0..LIST_COUNT {
                let mut sorted: Vec<i32> = rows.iter().map(|row| row[lane]).collect();
                sorted.sort_by(|x, y| y.cmp(x));
                prop_assert_eq!(actual[lane], sorted.get(ranks[lane]).copied().unwrap_or(0));
            }
        }
    }
}
