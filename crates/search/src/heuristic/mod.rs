//! Admissible heuristics, derived from the puzzle itself.
//!
//! An *abstraction* is an easier puzzle that has every move of the real one, so its exact distances never
//! overestimate. A [`PatternDatabase`] takes pieces off the board; an [`OccupancyDatabase`] forgets their outlines;
//! [`Routes`] lets them pass through one another. A move shifts one piece, so the distances for disjoint sets of pieces
//! can be added. One move changes any of these by at most one: they are *consistent*, which an f-limit relies on.
#![expect(clippy::inline_always, reason = "only inlined code is compiled for the CPU chosen at run time")]

pub mod arrangements;
mod builder;
mod cache;
mod component;
pub mod distances;
pub mod holes;
mod leaving;
mod occupancy;
mod occupancy_database;
mod parity;
mod pattern_database;
mod plan;
mod ranking;
mod routes;
mod table;
#[cfg(test)]
#[path = "../../tests/search/heuristics.rs"]
mod tests;
mod tile_sum;
pub mod zero_aware;

use std::sync::Arc;

use slidebox_bfs::store::DEAD_END;
use slidebox_core::engine::{Batch, Image, KeySlice, LANES, Simd, Space};

pub use self::builder::Builder;
pub use self::cache::{Claim, Kind, PatternCache, Shared, canonical_order};
pub use self::leaving::moves_to_leave;
pub use self::occupancy::Occupancy;
use self::occupancy_database::OccupancyDatabase;
pub use self::parity::{has_parity, parity_forbids};
use self::pattern_database::PatternDatabase;
pub use self::plan::{Contents, Databases, Parts, Pattern, Plan, Strengths};
pub use self::ranking::Ranking;
use self::routes::Routes;
use self::table::Table;
pub use self::tile_sum::{Pending, Term, TileSum, VIEWS};

/// The maximum of several heuristics.
#[derive(Clone)]
pub struct Heuristic {
    space: Space,
    sum: Sum,
    /// With the slots that the sum counts, and those that it leaves out.
    routes: Option<(Arc<Routes>, [Vec<usize>; 2])>,
    perimeter: Option<Arc<PatternDatabase>>,
    occupancy: Option<Arc<OccupancyDatabase>>,
}

/// Pattern databases whose distances add up.
#[derive(Clone)]
enum Sum {
    /// They know every arrangement, so the sum can be looked up for each reflection that keeps the goal too.
    Complete { databases: Vec<Arc<PatternDatabase>>, images: Vec<Image> },
    /// It knows only what one start can reach, and would take the image of a position for a dead end.
    Component(Arc<PatternDatabase>),
}

impl Sum {
    fn complete(databases: Vec<Arc<PatternDatabase>>) -> Self {
        Self::Complete { databases, images: Vec::new() }
    }

    fn databases(&self) -> &[Arc<PatternDatabase>] {
        match self {
            Self::Complete { databases, .. } => databases,
            Self::Component(database) => std::slice::from_ref(database),
        }
    }

    fn images(&self) -> &[Image] {
        match self {
            Self::Complete { images, .. } => images,
            Self::Component(_) => &[],
        }
    }
}

impl Heuristic {
    fn zero(space: &Space) -> Self {
        Self {
            space: space.clone(),
            sum: Sum::complete(Vec::new()),
            routes: None,
            perimeter: None,
            occupancy: None,
        }
    }

    /// The h-value of each key.
    pub fn of(&self, keys: KeySlice) -> Vec<u16> {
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
        let mut images = self.sum.images().to_vec();
        self.space.decode_batches(keys, |keys, batch| {
            let mut best = sum(self.sum.databases(), batch);
            if let Some((routes, slots)) = &self.routes {
                routes.raise(batch, slots, &mut best);
            }
            let mut raise =
                |others: [u16; LANES]| (0..LANES).for_each(|lane| best[lane] = best[lane].max(others[lane]));
            for image in &mut images {
                image.reflect(Simd::best(), batch);
                raise(sum(self.sum.databases(), &image.batch));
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
        self.of(KeySlice::of(&self.space.start()))[0]
    }

    pub fn contents(&self) -> Contents {
        let pattern =
            |it: &Arc<PatternDatabase>| Pattern { classes: it.classes.clone(), capacity: it.table.len };
        Contents {
            databases: self.sum.databases().iter().map(pattern).collect(),
            images: !self.sum.images().is_empty(),
            perimeter: self.perimeter.as_ref().map(pattern),
            routes: self.routes.is_some(),
            occupancy: self.occupancy.as_ref().map(|database| database.pattern()),
        }
    }

    pub fn strengths(&self) -> Strengths {
        Strengths {
            perimeter: self.perimeter.as_ref().map_or(0, |database| database.table.beyond),
            occupancy: Self { occupancy: self.occupancy.clone(), ..Self::zero(&self.space) }.at_start(),
            others: self.with_only(Parts { others: true, perimeter: false, occupancy: false }).at_start(),
        }
    }

    pub fn with_only(&self, parts: Parts) -> Self {
        let others = if parts.others { self.clone() } else { Self::zero(&self.space) };
        Self {
            perimeter: self.perimeter.clone().filter(|_| parts.perimeter),
            occupancy: self.occupancy.clone().filter(|_| parts.occupancy),
            ..others
        }
    }

    /// The memory of its routes, and of its pattern databases beyond the `cached` bytes that they may be among.
    fn bytes_beyond(&self, cached: usize) -> usize {
        let own: usize = self.sum.databases().iter().chain(&self.perimeter).map(|it| it.table.bytes()).sum();
        own.saturating_sub(cached) + self.routes.as_ref().map_or(0, |(routes, _)| routes.bytes())
    }
}
