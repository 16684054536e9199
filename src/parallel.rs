//! Work split into blocks: on rayon's threads natively, and sequentially in WebAssembly.
//!
//! No sum's order depends on the thread count, so neither does any result.

use std::ops::Range;

#[cfg(not(target_arch = "wasm32"))]
use rayon::prelude::*;

/// The item count at which a loop with a cheap body pays for waking a thread.
pub const CHEAP_BLOCK_SIZE: usize = 1 << 15;

/// The vertex count from which sorting a graph's edges on two threads pays.
pub const MIN_VERTICES: usize = 4000;

/// Returns whether more than one thread is available.
pub fn is_threaded() -> bool {
    cfg_select! {
        target_arch = "wasm32" => false,
        _ => rayon::current_num_threads() > 1,
    }
}

/// Returns the block width for a pass over a table whose columns are independent.
pub fn columns_per_thread(column_count: usize) -> usize {
    if is_threaded() { column_count.div_ceil(2).next_multiple_of(64) } else { column_count }
}

/// Returns `compute(index, item)` for each of `items`. The block size assumes that `compute` is cheap.
pub fn map_indexed<T: Sync, U: Copy + Default + Send>(items: &[T], compute: impl Fn(usize, &T) -> U + Sync) -> Vec<U> {
    let mut results = vec![U::default(); items.len()];
    for_each_block(&mut results, CHEAP_BLOCK_SIZE, |start, block| {
        for (offset, (result, item)) in block.iter_mut().zip(&items[start..]).enumerate() {
            *result = compute(start + offset, item);
        }
    });
    results
}

/// Returns `work(range)` for each range of `block_size` indices in `0..count`, in order.
pub fn map_blocks<T: Send>(count: usize, block_size: usize, work: impl Fn(Range<usize>) -> T + Sync) -> Vec<T> {
    let run_block = |index: usize| call_outlined(|| work(index * block_size..count.min((index + 1) * block_size)));
    let block_indices = 0..count.div_ceil(block_size);
    #[cfg(not(target_arch = "wasm32"))]
    if block_indices.len() > 1 && is_threaded() {
        return block_indices.into_par_iter().map(&run_block).collect();
    }
    block_indices.map(run_block).collect()
}

/// Calls `work(start, block)` for each block of `block_size` items, where `start` is the index of its first item.
pub fn for_each_block<T: Send>(items: &mut [T], block_size: usize, work: impl Fn(usize, &mut [T]) + Sync) {
    let run_block = |(index, block): (usize, &mut [T])| call_outlined(|| work(index * block_size, block));
    #[cfg(not(target_arch = "wasm32"))]
    if items.len() > block_size && is_threaded() {
        return items.par_chunks_mut(block_size).enumerate().for_each(run_block);
    }
    items.chunks_mut(block_size).enumerate().for_each(run_block);
}

/// Splits `0..count` into blocks, lets `work` accumulate each into a zeroed vector of `length`, and returns the sum of
/// the vectors. The block count depends only on `cost`, the total number of multiplications.
pub fn sum_blocks(
    count: usize,
    cost: usize,
    length: usize,
    work: impl Fn(Range<usize>, &mut [f64]) + Sync,
) -> Vec<f64> {
    // Each block costs a pass over a vector, and waking a thread takes as long as thousands of multiplications.
    let block_count = if cost < 100_000 { 1 } else { 2 };
    let mut partial_sums = map_blocks(count, count.div_ceil(block_count).max(1), |range| {
        let mut sums = vec![0.0; length];
        work(range, &mut sums);
        sums
    });
    let mut totals = partial_sums.pop().unwrap_or_else(|| vec![0.0; length]);
    for sums in &partial_sums {
        for (total, sum) in totals.iter_mut().zip(sums) {
            *total += sum;
        }
    }
    totals
}

/// Runs `foreground` on this thread and `background` on another, if there is one, and returns both results.
pub fn join<A, B: Send>(foreground: impl FnOnce() -> A, background: impl FnOnce() -> B + Send) -> (A, B) {
    #[cfg(not(target_arch = "wasm32"))]
    if is_threaded() {
        let mut background_result = None;
        let foreground_result = rayon::in_place_scope(|scope| {
            scope.spawn(|_| background_result = Some(background()));
            foreground()
        });
        return (foreground_result, background_result.expect("a scope waits for its tasks"));
    }
    (foreground(), background())
}

/// Keeps one iteration of a long loop in a function of its own.
///
/// Browsers start WebAssembly in a baseline compiler, and switch to optimised code only at a function's next call. A
/// loop inside one call stays several times slower to its end.
#[inline(never)]
pub(crate) fn call_outlined<T>(work: impl FnOnce() -> T) -> T {
    work()
}
