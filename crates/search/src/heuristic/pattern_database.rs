//! The exact distance to the goal of every position of a pattern: the puzzle with only some of its pieces.

use std::sync::Arc;

use slidebox_bfs::runtime::Runtime;
use slidebox_bfs::store::{Positions, Resources};
use slidebox_bfs::{Bfs, Halting};
use slidebox_core::engine::{Batch, KeySlice, KeyWords, Keys, LANES, Space};

use super::Pattern;
use super::ranking::Ranking;
use super::table::Table;
use super::zero_aware::{self, ZeroAwareRanking};
use crate::Layers;
use crate::heuristic::arrangements::each_finished;

/// A pattern with this many positions is searched on dense layers from the first, where they apply.
const DENSE_FROM: u64 = 1 << 20;

/// A table, and how to rank the positions of one puzzle for it.
pub struct PatternDatabase {
    pub table: Arc<Table>,
    pub classes: Vec<usize>,
    index: Index,
}

enum Index {
    Plain(Ranking),
    ZeroAware(ZeroAwareRanking),
}

impl PatternDatabase {
    pub fn with_table(space: &Space, classes: Vec<usize>, table: Arc<Table>) -> Self {
        let index = match &table.regions {
            Some(regions) => Index::ZeroAware(ZeroAwareRanking::new(space, &classes, Arc::clone(regions))),
            None => Index::Plain(ranking(space, &classes)),
        };
        Self { table, classes, index }
    }

    /// Searches back from every finished arrangement. `None` if even those are too many.
    pub fn of_all(resources: Resources, space: &Space, pattern: &Pattern) -> Halting<Option<Self>> {
        if let Some(bytes) = zero_aware::cost(space.board(), &pattern.classes) {
            return Self::zero_aware(resources.runtime(), space, pattern, bytes).map(Some);
        }
        let Resources { memory, stop, .. } = resources;
        let abstraction = space.restricted(&pattern.classes);
        let mut seeds = space.keys();
        let mut lease = memory.charge(0);
        let listed = each_finished(space.board(), &pattern.classes, 64 * pattern.capacity, |ids| {
            seeds.push(&abstraction.encode(ids));
            let may_go_on = !seeds.len().is_multiple_of(4096)
                || stop.poll().and_then(|()| lease.resize(2 * seeds.as_slice().bytes())).is_ok();
            (may_go_on && seeds.len() as u64 <= pattern.capacity).then_some(())
        });
        if listed.is_none() {
            return stop.poll().map(|()| None);
        }
        Self::from_seeds(resources, space, pattern, &seeds).map(Some)
    }

    fn zero_aware(runtime: Runtime, space: &Space, pattern: &Pattern, bytes: u64) -> Halting<Self> {
        let board = space.board();
        let mut lease = runtime.memory.reserve(bytes as usize)?;
        let (regions, graph) = zero_aware::tabulate(board, pattern.classes.len(), runtime.workers)?;
        lease.resize(regions.range() as usize + regions.bytes() + graph.bytes())?;

        let targets: Vec<_> =
            board.targets().iter().map(|&id| (board[id].class, board[id].cells[0])).collect();
        let target_of =
            |class: &usize| targets.iter().find(|(other, _)| other == class).map(|&(_, cell)| cell);
        let holes = (0..board.floor.len()).filter(|&cell| targets.iter().all(|&(_, target)| target != cell));
        let seeds = regions.ranks(&pattern.classes.iter().filter_map(target_of).collect::<Vec<_>>(), holes);
        let mut table = graph.distances(&regions, &seeds, runtime.workers, runtime.monitor)?;
        table.regions = Some(Arc::new(regions));
        Ok(Self::with_table(space, pattern.classes.clone(), Arc::new(table)))
    }

    /// Searches back from `seeds`, which are finished keys of the pattern.
    pub fn from_seeds(resources: Resources, space: &Space, pattern: &Pattern, seeds: &Keys) -> Halting<Self> {
        let abstraction = space.restricted(&pattern.classes);
        let capacity = pattern.capacity;
        let ranking = ranking(&abstraction, &pattern.classes);
        let _lease = resources.memory.reserve(ranking.range.min(10 * capacity) as usize)?;
        let mut settings = *resources.settings;
        if settings.layers == Layers::Auto && ranking.range <= capacity && ranking.range >= DENSE_FROM {
            settings.layers = Layers::Dense;
        }
        let resources = Resources { settings: &settings, ..resources };
        let mut table = Table::new(ranking.range, capacity, resources.workers)?;
        table.fill(
            Bfs::new(resources, Positions::counting(&abstraction), seeds)?,
            capacity,
            &|keys, insert| {
                abstraction.decode_batches(keys, |keys, batch| insert(&ranking.ranks(batch)[..keys.len()]));
            },
        )?;
        Ok(Self::with_table(space, pattern.classes.clone(), Arc::new(table)))
    }

    /// Adds each position's distance to its sum.
    pub fn add_distances(&self, batch: &Batch, sums: &mut [u16; LANES]) {
        let ranks = self.ranks(batch);
        let ranks = &ranks[..batch.lanes];
        self.table.prefetch(ranks);
        for (sum, &rank) in sums.iter_mut().zip(ranks) {
            *sum = sum.saturating_add(self.table.distance(rank));
        }
    }

    /// Whether it has an entry for this position.
    pub fn knows(&self, space: &Space, key: &KeyWords) -> bool {
        let mut entry = 0;
        space.decode_batches(KeySlice::of(key), |_, batch| entry = self.table.get(self.ranks(batch)[0]));
        entry > 0
    }

    fn ranks(&self, batch: &Batch) -> [u64; LANES] {
        match &self.index {
            Index::Plain(ranking) => ranking.ranks(batch),
            Index::ZeroAware(ranking) => ranking.ranks(batch),
        }
    }
}

fn ranking(space: &Space, classes: &[usize]) -> Ranking {
    Ranking::new(space, classes).expect("only patterns that can be ranked are selected")
}
