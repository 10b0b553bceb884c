//! Admissible heuristics, derived from the puzzle itself.
//!
//! An *abstraction* is an easier puzzle that has every move of the real one, so its exact distances never
//! overestimate. A [`PatternDatabase`] takes pieces off the board; an [`OccupancyDatabase`] forgets their outlines.
//! A move shifts one piece, so the distances for disjoint patterns can be added. One move changes any of these
//! by at most one: they are *consistent*, which [`FLimit`] relies on.

mod arrangements;
mod builder;
pub mod distances;
mod f_limit;
mod occupancy;
mod occupancy_database;
mod parity;
mod pattern_database;
mod patterns;
#[cfg(test)]
#[path = "../../tests/search/heuristics.rs"]
mod tests;

use std::fmt;
use std::sync::Arc;

use slidebox_core::engine::{Key, Space};

pub use self::builder::HeuristicBuilder;
pub use self::f_limit::FLimit;
use self::occupancy_database::OccupancyDatabase;
pub use self::parity::parity_forbids;
use self::pattern_database::PatternDatabase;

/// The h-value of a position that cannot be solved.
pub const DEAD_END: u16 = u16::MAX;

/// The maximum of an occupancy database and of several sums of additive pattern databases.
#[derive(Clone)]
pub struct Heuristic<K> {
    sums: Vec<Vec<Arc<PatternDatabase>>>,
    occupancy: Option<Arc<OccupancyDatabase<K>>>,
    /// The distances are to a doorway, and the move that leaves may cover the last of them.
    discount: u16,
}

impl<K: Key> Heuristic<K> {
    pub const ZERO: Self = Self { sums: Vec::new(), occupancy: None, discount: 0 };

    /// The h-value of each key.
    pub fn of(&self, keys: &[K]) -> Vec<u16> {
        let mut best =
            self.occupancy.as_ref().map_or_else(|| vec![0; keys.len()], |database| database.distances(keys));
        for databases in &self.sums {
            let mut sum = vec![0; keys.len()];
            for database in databases {
                database.add_distances(keys, &mut sum);
            }
            best.iter_mut().zip(sum).for_each(|(best, sum)| *best = sum.max(*best));
        }
        for value in best.iter_mut().filter(|value| **value != DEAD_END) {
            *value = value.saturating_sub(self.discount);
        }
        best
    }

    pub fn at_start(&self, space: &Space<K>) -> u16 {
        self.of(&[space.start()])[0]
    }
}

impl<K: Key> fmt::Display for Heuristic<K> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes: Vec<_> = self.sums.iter().flatten().map(|database| database.len()).collect();
        let sizes = sizes.chunk_by(u64::eq).map(|alike| match alike {
            [size] => size.to_string(),
            _ => format!("{} × {}", alike.len(), alike[0]),
        });
        let occupancy = self.occupancy.iter().map(|database| format!("{} by occupancy", database.len()));
        write!(
            formatter,
            "pattern databases of {} positions",
            sizes.chain(occupancy).collect::<Vec<_>>().join(", ")
        )
    }
}
