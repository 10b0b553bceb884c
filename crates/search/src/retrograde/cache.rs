//! Keeps distance tables for later puzzles with the same rules, and builds one once it pays.

use std::sync::Arc;

use parking_lot::Mutex;
use slidebox_bfs::arrangements::Arrangements;
use slidebox_bfs::runtime::{Budget, Monitor};
use slidebox_bfs::store::Resources;
use slidebox_bfs::{Halt, Halting, KeyIndex, catch_limit};
use slidebox_core::engine::{Board, Space};
use slidebox_core::{Position, Puzzle};

use super::rules::{Classes, Rules};
use super::{DistanceTable, Entry};
use crate::policy::tabulating::{Ledger, MOST_ARRANGEMENTS, MOST_POSITIONS};
use crate::{Activity, Limit};

/// It remembers this many sets of rules, and this many tables.
const MOST_RULES: usize = 64;
const MOST_TABLES: usize = 64;
/// The tables may take one part in this many of a budget, and building one such a part of a time limit.
const SHARE: u32 = 8;
/// Arrangements that take more partial fills than this to count are taken to be too many.
const MOST_FILLS: usize = 1 << 14;
/// Boards whose own tables take more than this are never tabulated.
const MOST_BOARD_BYTES: usize = 1 << 20;

/// Clones are one cache.
#[derive(Clone, Default)]
pub struct TableCache(Arc<Mutex<Stock>>);

/// In both lists the most recently used comes last.
#[derive(Default)]
struct Stock {
    tables: Vec<Arc<DistanceTable>>,
    bytes: u64,
    ledgers: Vec<(Rules, Ledger)>,
}

/// A puzzle that is about to be looked up.
pub struct Query<'a> {
    cache: &'a TableCache,
    puzzle: &'a Puzzle,
    rules: Rules,
    classes: Classes,
}

impl TableCache {
    pub fn bytes(&self) -> u64 {
        self.0.lock().bytes
    }

    pub fn query<'a>(&'a self, puzzle: &'a Puzzle) -> Query<'a> {
        let (rules, classes) = Rules::of(puzzle);
        Query { cache: self, puzzle, rules, classes }
    }

    /// Forgets tables until the rest are within their share of `memory`, and gives their bytes.
    pub fn fit_into(&self, memory: &Budget) -> u64 {
        let mut stock = self.0.lock();
        while stock.tables.len() > MOST_TABLES || !memory.is_within(stock.bytes, SHARE.into()) {
            stock.bytes -= stock.tables.remove(0).bytes();
        }
        stock.bytes
    }

    pub fn insert(&self, table: Arc<DistanceTable>, memory: &Budget) {
        let mut stock = self.0.lock();
        stock.bytes += table.bytes();
        stock.tables.push(table);
        drop(stock);
        self.fit_into(memory);
    }
}

impl<'a> Query<'a> {
    /// The start's entry, in a table that is built now if that is due.
    pub fn entry(&self, resources: Resources) -> Halting<Option<Entry<'a>>> {
        let position = &self.puzzle.start();
        if let Some(entry) = self.look_up(position) {
            return Ok(Some(entry));
        }
        // Closing the ledger keeps other threads from building the same table.
        let claim = |ledger: &mut Ledger| ledger.is_due().then(|| std::mem::replace(ledger, Ledger::CLOSED));
        let Some(mut ledger) = self.with_ledger(claim) else { return Ok(None) };
        let table = self.tabulate(resources, &mut ledger);
        if let Ok(Some(table)) = &table {
            self.cache.insert(Arc::clone(table), resources.memory);
        }
        self.with_ledger(|kept| *kept = ledger);
        Ok(table?.and_then(|table| Entry::with_classes(&table, self.puzzle, &self.classes, position)))
    }

    pub fn expect_hints(&self) {
        self.with_ledger(|ledger| ledger.expect_hints(self.puzzle.has_doors()));
    }

    /// Notes a search that no table has spared.
    pub fn add_search(&self, visited: u64) {
        self.with_ledger(|ledger| ledger.add_search(visited));
    }

    /// The entry of any position of the puzzle, if a table has it.
    pub fn look_up(&self, position: &Position) -> Option<Entry<'a>> {
        let tables = &mut self.cache.0.lock().tables;
        let mut alike = tables.iter().enumerate().rev().filter(|(_, table)| table.rules == self.rules);
        let (index, entry) = alike.find_map(|(index, table)| {
            Some((index, Entry::with_classes(table, self.puzzle, &self.classes, position)?))
        })?;
        tables[index..].rotate_left(1);
        Some(entry)
    }

    fn with_ledger<T>(&self, change: impl FnOnce(&mut Ledger) -> T) -> T {
        let ledgers = &mut self.cache.0.lock().ledgers;
        let mut own = match ledgers.iter().rposition(|(rules, _)| *rules == self.rules) {
            Some(index) => ledgers.remove(index),
            None => (self.rules.clone(), Ledger::default()),
        };
        let result = change(&mut own.1);
        ledgers.drain(..usize::from(ledgers.len() == MOST_RULES));
        ledgers.push(own);
        result
    }

    /// Tries for the table of the start's component, and leaves in `ledger` when to try next.
    fn tabulate(&self, resources: Resources, ledger: &mut Ledger) -> Halting<Option<Arc<DistanceTable>>> {
        let so_far = std::mem::replace(ledger, Ledger::CLOSED);
        if Board::most_bytes(self.puzzle) > MOST_BOARD_BYTES {
            return Ok(None);
        }
        // A budget of its own, since a batch starts a search again if that is refused memory.
        let room = resources.memory.limit() / u64::from(SHARE);
        let memory = &Budget::new(Some(2 * room));
        let space = &Space::new(self.puzzle);
        let Some(arrangements) = few_arrangements(space.board(), memory) else { return Ok(None) };
        let most = MOST_POSITIONS.min(room / KeyIndex::bytes_per_expected_key(space.width()) as u64);
        // Where pieces leave, there are positions beyond the arrangements.
        let allowance = so_far.allowance(space.board().is_reversible().then_some(arrangements));
        if allowance < most {
            *ledger = so_far.after_failure();
        }

        let goes_on = |positions| positions <= allowance.min(most) && resources.stop.is_early(SHARE);
        let own = Resources { memory, monitor: &Monitor::new(), ..resources };
        let built =
            resources.monitor.during(Activity::Preparing, || DistanceTable::new(own, space, &goes_on));
        match catch_limit(built)? {
            Ok((table, _)) => {
                *ledger = Ledger::default();
                Ok(Some(Arc::new(table)))
            }
            Err(Limit::Memory | Limit::Disk) => Ok(None),
            Err(limit) => {
                *ledger = so_far;
                Err(Halt::Limit(limit))
            }
        }
    }
}

fn few_arrangements(board: &Board, memory: &Budget) -> Option<u64> {
    let report = &mut |fills, found| {
        if fills < MOST_FILLS && found <= MOST_ARRANGEMENTS { Ok(()) } else { Err(Limit::Memory.into()) }
    };
    let count = Arrangements::new(board, memory, report).ok()?.count();
    u64::try_from(count).ok().filter(|&count| count <= MOST_ARRANGEMENTS)
}
