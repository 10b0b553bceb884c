//! Admissible heuristics, derived from the puzzle itself.
//!
//! An *abstraction* is an easier puzzle that has every move of the real one, so its exact distances never
//! overestimate. A [`PatternDatabase`] takes pieces off the board; an [`OccupancyDatabase`] forgets their outlines;
//! [`Routes`] lets them pass through one another. A move shifts one piece, so the distances for disjoint sets of pieces
//! can be added. One move changes any of these by at most one: they are *consistent*, which [`FLimit`] relies on.
#![expect(clippy::inline_always, reason = "only inlined code is compiled for the CPU chosen at run time")]

mod arrangements;
mod builder;
mod cache;
mod component;
pub mod distances;
mod f_limit;
mod occupancy;
mod occupancy_database;
mod parity;
mod pattern_database;
mod patterns;
mod ranking;
mod routes;
mod table;
#[cfg(test)]
#[path = "../../tests/search/heuristics.rs"]
mod tests;
mod zero_aware;

use std::fmt;
use std::sync::Arc;

use slidebox_core::engine::{Batch, Image, Key, LANES, Simd, Space};

pub use self::builder::HeuristicBuilder;
pub use self::cache::HeuristicCache;
pub use self::f_limit::FLimit;
use self::occupancy_database::OccupancyDatabase;
pub use self::parity::parity_forbids;
use self::pattern_database::PatternDatabase;
use self::routes::Routes;

/// The h-value of a position that cannot be solved.
pub const DEAD_END: u16 = u16::MAX;

/// The maximum of several heuristics.
#[derive(Clone)]
pub struct Heuristic<K> {
    space: Space<K>,
    additive: Vec<Arc<PatternDatabase>>,
    /// Reflections that keep the goal. The sum is looked up for each image too.
    images: Vec<Image>,
    /// With the slots that the sum counts, and those that it leaves out.
    routes: Option<(Arc<Routes>, [Vec<usize>; 2])>,
    perimeter: Option<Arc<PatternDatabase>>,
    occupancy: Option<Arc<OccupancyDatabase>>,
}

impl<K: Key> Heuristic<K> {
    pub fn zero(space: &Space<K>) -> Self {
        Self {
            space: space.clone(),
            additive: Vec::new(),
            images: Vec::new(),
            routes: None,
            perimeter: None,
            occupancy: None,
        }
    }

    /// The h-value of each key.
    pub fn of(&self, keys: &[K]) -> Vec<u16> {
        // A database's distances are to a doorway, and the move that leaves may cover the last of them.
        let discount = u16::from(self.space.board().leaves_in_passing());
        let discounted = |value: u16| if value == DEAD_END { value } else { value.saturating_sub(discount) };
        let sum = |databases: &[Arc<PatternDatabase>], batch: &Batch| {
            let mut sums = [0; LANES];
            for database in databases {
                database.add_distances(batch, &mut sums);
            }
            sums.map(discounted)
        };
        let mut values = Vec::with_capacity(keys.len());
        let mut images = self.images.clone();
        self.space.decode_batches(keys, |keys, batch| {
            let mut best = sum(&self.additive, batch);
            if let Some((routes, slots)) = &self.routes {
                routes.raise(batch, slots, &mut best);
            }
            let mut raise =
                |others: [u16; LANES]| (0..LANES).for_each(|lane| best[lane] = best[lane].max(others[lane]));
            for image in &mut images {
                image.reflect(Simd::best(), batch);
                raise(sum(&self.additive, &image.batch));
            }
            raise(sum(self.perimeter.as_slice(), batch));
            if let Some(occupancy) = &self.occupancy {
                raise(occupancy.distances(batch).map(discounted));
            }
            values.extend_from_slice(&best[..keys.len()]);
        });
        values
    }

    pub fn at_start(&self) -> u16 {
        self.of(&[self.space.start()])[0]
    }
}

impl<K: Key> fmt::Display for Heuristic<K> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let sizes: Vec<_> = self.additive.iter().map(|database| database.table.len).collect();
        let sizes = sizes.chunk_by(u64::eq).map(|alike| match alike {
            [size] => size.to_string(),
            _ => format!("{} × {}", alike.len(), alike[0]),
        });
        let sizes = sizes.collect::<Vec<_>>().join(" + ");
        let parts = [
            self.routes.as_ref().map(|_| "routes".to_owned()),
            (!sizes.is_empty()).then(|| format!("pattern databases of {sizes}")),
            (!self.images.is_empty()).then(|| "their mirror image".to_owned()),
            self.perimeter.as_ref().map(|database| format!("a perimeter of {}", database.table.len)),
            self.occupancy.as_ref().map(|database| format!("an occupancy database of {}", database.len())),
        ];
        formatter.write_str(&parts.into_iter().flatten().collect::<Vec<_>>().join(", "))
    }
}
