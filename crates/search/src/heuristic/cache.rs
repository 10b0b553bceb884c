//! Keeps pattern databases from one search for the next. They depend on pieces, walls and goal, and not on the start.

use std::sync::Arc;
use std::sync::atomic::AtomicBool;
use std::sync::atomic::Ordering::{Acquire, Release};

use parking_lot::Mutex;
use slidebox_core::engine::{Board, PlacementId, Reach, Space};

use super::table::Table;

/// It remembers this many kinds of puzzle.
const MOST_KINDS: usize = 16;

/// Clones are one cache.
#[derive(Clone, Default)]
pub struct PatternCache(Arc<Mutex<Vec<(Kind, Shared)>>>);

/// What searches of one kind have between them.
#[derive(Clone, Default)]
pub struct Shared {
    /// The positions that they have visited.
    pub work: u64,
    /// With the work that they were built for.
    pub tables: Option<(u64, SharedTables)>,
    pub building: Building,
}

/// Whether some search is building the next tables. Clones share one flag.
#[derive(Clone, Default)]
pub struct Building(Arc<AtomicBool>);

/// The right to build them, until it is dropped.
pub struct Claim(Building);

impl Building {
    pub fn is_claimed(&self) -> bool {
        self.0.load(Acquire)
    }

    pub fn try_claim(&self) -> Option<Claim> {
        (!self.0.swap(true, Acquire)).then(|| Claim(self.clone()))
    }
}

impl Drop for Claim {
    fn drop(&mut self) {
        self.0.0.store(false, Release);
    }
}

#[derive(Clone)]
pub struct SharedTables {
    pub(super) sum: SharedSum,
    pub(super) perimeter: Option<SharedTable>,
}

/// See [`Sum`](super::Sum).
#[derive(Clone)]
pub(super) enum SharedSum {
    Complete(Vec<SharedTable>),
    Component(SharedTable),
}

#[derive(Clone)]
pub(super) struct SharedTable {
    /// Its classes, as places in [`canonical_order`].
    pub places: Vec<usize>,
    pub table: Arc<Table>,
}

impl SharedTables {
    fn bytes(&self) -> usize {
        let addends = match &self.sum {
            SharedSum::Complete(tables) => tables,
            SharedSum::Component(table) => std::slice::from_ref(table),
        };
        addends.iter().chain(&self.perimeter).map(|shared| shared.table.bytes()).sum()
    }
}

/// All that puzzles must agree on to share tables.
#[derive(Clone, PartialEq)]
pub struct Kind(Vec<Vec<usize>>);

impl Kind {
    pub fn of(space: &Space) -> Self {
        let board = space.board();
        let goals = space.board().goals();
        let reach = if let Reach::Line(limit) = board.reach { limit } else { 0 };
        let floor = board.floor.iter().flat_map(|cell| [cell.row, cell.col]);
        let mut parts = vec![floor.chain([reach, space.uses_symmetry().into()]).collect()];
        parts.extend(
            board
                .doorways()
                .iter()
                .map(|door| [&[board[door.from].cells[0], door.direction], &door.clear[..]].concat()),
        );
        parts.extend(canonical_order(board).into_iter().map(|class| describe(board, &goals, class)));
        Self(parts)
    }
}

/// The classes in an order that does not depend on the start, the largest pieces first.
pub fn canonical_order(board: &Board) -> Vec<usize> {
    let goals = board.goals();
    let mut classes = (0..board.classes.len()).collect::<Vec<_>>();
    classes.sort_by_cached_key(|&class| describe(board, &goals, class));
    classes
}

fn describe(board: &Board, goals: &[Vec<PlacementId>], class: usize) -> Vec<usize> {
    let class = &board.classes[class];
    let targets = (0..).zip(goals).flat_map(|(goal, ids)| {
        ids.iter().filter(|id| class.has(**id)).flat_map(move |id| [goal, (id.0 - class.first().0) as usize])
    });
    let facts = |id: PlacementId| {
        let steps = board[id].steps.iter().fold(0, |ways, step| 2 * ways + usize::from(step.is_some()));
        board[id].cells.iter().copied().chain([steps])
    };
    let sizes = [usize::MAX - class.area, class.pieces, class.placements().len()];
    sizes.into_iter().chain(class.placements().flat_map(facts)).chain(targets).collect()
}

impl PatternCache {
    pub fn new() -> Self {
        Self::default()
    }

    pub fn bytes(&self) -> u64 {
        bytes(&self.0.lock())
    }

    pub fn is_empty(&self) -> bool {
        self.0.lock().is_empty()
    }

    /// Changes what this kind has, and gives it. Other kinds are forgotten, the oldest first, until the rest fit `room`.
    pub fn update(&self, kind: &Kind, room: u64, change: &mut dyn FnMut(&mut Shared)) -> Shared {
        let mut kinds = self.0.lock();
        let known = kinds.iter().position(|(other, _)| other == kind);
        let mut own = known.map_or_else(|| (kind.clone(), Shared::default()), |index| kinds.remove(index));
        change(&mut own.1);
        let result = own.1.clone();
        kinds.push(own);
        while kinds.len() > MOST_KINDS || kinds.len() > 1 && bytes(&kinds[..kinds.len() - 1]) > room {
            kinds.remove(0);
        }
        result
    }
}

fn bytes(kinds: &[(Kind, Shared)]) -> u64 {
    kinds
        .iter()
        .filter_map(|(_, shared)| shared.tables.as_ref())
        .map(|(_, tables)| tables.bytes() as u64)
        .sum()
}
