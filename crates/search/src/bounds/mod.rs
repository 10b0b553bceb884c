//! Lower bounds on the moves that remain, derived from the puzzle itself.
//!
//! Take pieces off the board, or blur them into a crowd, and the puzzle only gets easier, so its exact distances
//! are lower bounds. A move shifts one piece, so the distances for disjoint sets of pieces can be added. One
//! move changes any such bound by at most one, which the search in bands relies on.

mod arrangements;
mod blur;
mod crowd;
pub mod distances;
mod parity;
mod patterns;
mod table;
mod tabulator;

use std::fmt;
use std::sync::Arc;

use slidebox_core::engine::{Key, Space};

use self::crowd::CrowdTable;
pub use self::parity::parity_forbids;
use self::table::Table;
pub use self::tabulator::Tabulator;

/// The bound of a position that cannot be solved.
pub const HOPELESS: u16 = u16::MAX;

/// The larger of a crowd's table and of several sums of tables.
#[derive(Clone)]
pub struct Bounds<K> {
    sums: Vec<Vec<Arc<Table>>>,
    crowd: Option<Arc<CrowdTable<K>>>,
    /// The distances are to a doorway, and the move that leaves may cover the last of them.
    discount: u16,
}

impl<K: Key> Bounds<K> {
    /// Bounds that are all zero.
    pub const NONE: Self = Self { sums: Vec::new(), crowd: None, discount: 0 };

    /// The bound of each key.
    pub fn of(&self, keys: &[K]) -> Vec<u16> {
        let mut best = self.crowd.as_ref().map_or_else(|| vec![0; keys.len()], |crowd| crowd.distances(keys));
        for tables in &self.sums {
            let mut sum = vec![0; keys.len()];
            for table in tables {
                table.add_distances(keys, &mut sum);
            }
            best.iter_mut().zip(sum).for_each(|(best, sum)| *best = sum.max(*best));
        }
        for bound in best.iter_mut().filter(|bound| **bound != HOPELESS) {
            *bound = bound.saturating_sub(self.discount);
        }
        best
    }

    pub fn at_start(&self, space: &Space<K>) -> u16 {
        self.of(&[space.start()])[0]
    }
}

impl<K: Key> fmt::Display for Bounds<K> {
    fn fmt(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
        let tables: Vec<_> = self.sums.iter().flatten().map(|table| table.len()).collect();
        let sizes = tables.chunk_by(u64::eq).map(|alike| match alike {
            [size] => size.to_string(),
            _ => format!("{} × {}", alike.len(), alike[0]),
        });
        let crowd = self.crowd.iter().map(|crowd| format!("a crowd's {}", crowd.len()));
        write!(formatter, "tables of {} positions", sizes.chain(crowd).collect::<Vec<_>>().join(", "))
    }
}
