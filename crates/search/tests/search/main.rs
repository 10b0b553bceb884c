//! Tests of the library through its public interface.

mod algorithms;
mod anytime;
#[cfg(feature = "cluster")]
mod cluster;
mod designers;
mod distinct;
mod doors;
mod first_release;
mod generate;
mod keys;
mod limits;
mod naive;
mod properties;
mod pruning;
mod saving;
mod surveys;
mod tables;
mod techniques;
mod tiles;

use proptest::test_runner::{Config, RngSeed};
use slidebox_core::Puzzle;

fn seeded(cases: u32) -> Config {
    Config {
        cases,
        rng_seed: RngSeed::Fixed(2026),
        failure_persistence: None,
        max_shrink_iters: 0,
        ..Config::default()
    }
}

fn board(name: &str) -> Puzzle {
    slidebox_core::builtin::puzzle(name).unwrap()
}
