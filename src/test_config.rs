//! The configuration that property tests share.

use proptest::test_runner::{Config, RngSeed};

/// Creates a configuration that runs the same `cases` inputs every time, and writes no regression files.
pub fn create_proptest_config(cases: u32) -> Config {
    Config { cases, rng_seed: RngSeed::Fixed(1), failure_persistence: None, ..Config::default() }
}
