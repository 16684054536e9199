//! Stable sorting by a floating-point key.
//!
//! The standard library monomorphises its sort for each closure, which would be a twelfth of the page's download. These
//! functions share one instance. Integer lists, and the few sorts on a hot path, use the standard library directly.

/// Sorts by ascending `key`, in the order of [`f64::total_cmp`].
pub fn sort_ascending<T>(items: &mut [T], key: impl Fn(&T) -> f64) {
    let mut sources = argsort_keys(&mut items.iter().map(key));
    // Each cycle of the permutation is followed once. A visited index becomes a fixed point of `sources`.
    for start in 0..items.len() {
        let mut index = start;
        loop {
            let next = std::mem::replace(&mut sources[index], index);
            if next == start {
                break;
            }
            items.swap(index, next);
            index = next;
        }
    }
}

/// Sorts by descending `key`.
pub fn sort_descending<T>(items: &mut [T], key: impl Fn(&T) -> f64) {
    sort_ascending(items, |item| -key(item));
}

/// Collects `items` in the order of ascending `key`.
pub fn sorted_by<T>(items: impl IntoIterator<Item = T>, key: impl Fn(&T) -> f64) -> Vec<T> {
    let mut items = Vec::from_iter(items);
    sort_ascending(&mut items, key);
    items
}

/// Returns the minimum and maximum of `values`, ignoring NaN, or `(f64::MAX, f64::MIN)` if there are none.
pub fn find_min_max(values: impl IntoIterator<Item = f64>) -> (f64, f64) {
    values.into_iter().fold((f64::MAX, f64::MIN), |(min, max), value| (min.min(value), max.max(value)))
}

/// Returns the indices of `keys` in ascending order of key.
#[inline(never)]
fn argsort_keys(keys: &mut dyn Iterator<Item = f64>) -> Vec<usize> {
    // Flipping the sign bit, and every bit of a negative number, orders the bit patterns like the numbers.
    let to_ordered_bits = |key: f64| if key.is_sign_negative() { !key.to_bits() } else { key.to_bits() | 1 << 63 };
    let pack_entry = |(index, key)| u128::from(to_ordered_bits(key)) << 64 | index as u128;
    let mut entries: Vec<u128> = keys.enumerate().map(pack_entry).collect();
    entries.sort_unstable();
    entries.into_iter().map(|entry| entry as u64 as usize).collect()
}

#[cfg(test)]
mod tests {
    use proptest::prelude::*;

    use super::*;
    use crate::test_config::create_proptest_config;

    const KEYS: &[f64] = &[f64::NEG_INFINITY, -2.5, -1e-310, -0.0, 0.0, 1.0, 1.0 + f64::EPSILON, 1e300, f64::INFINITY];

    proptest! {
        #![proptest_config(create_proptest_config(256))]

        #[test]
        fn both_directions_match_the_standard_stable_sort(keys in prop::collection::vec(prop::sample::select(KEYS), 0..60)) {
            let mut actual: Vec<(usize, f64)> = keys.into_iter().enumerate().collect();
            let mut expected = actual.clone();
            sort_ascending(&mut actual, |item| item.1);
            expected.sort_by(|x, y| x.1.total_cmp(&y.1));
            prop_assert_eq!(&actual, &expected);

            sort_descending(&mut actual, |item| item.1);
            expected.sort_by(|x, y| y.1.total_cmp(&x.1));
            prop_assert_eq!(actual, expected);
        }
    }
}
