//! Run-time selection of the SIMD level.

/// Compiles `$body` for each SIMD level, and runs the widest version that the processor supports.
macro_rules! dispatch_simd {
    ($simd:pat, $body:block) => {
        fearless_simd::dispatch!(fearless_simd::Level::new(), $simd => $body)
    };
}
pub(crate) use dispatch_simd;
