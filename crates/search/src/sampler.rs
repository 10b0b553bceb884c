//! Estimates how many positions the start reaches, from a sample of all arrangements.
//!
//! Most boards have one giant component and many small ones. A short search from a random arrangement shows which
//! kind it is in. Where there are several giants the estimate is too high, and the layers correct it later.

use fastrand::Rng;
use num_bigint::BigUint;
use num_traits::ToPrimitive;
use slidebox_bfs::KeyIndex;
use slidebox_bfs::arrangements::Arrangements;
use slidebox_bfs::runtime::{Budget, Runtime};
use slidebox_core::engine::{KeyWords, Space};

use crate::Limit;
use crate::heuristic::has_parity;

/// A search takes its first sample once it has found this many positions, and another each time it has grown so.
const FIRST_DUE: u64 = 5 << 20;
const GROWTH: u64 = 4;
/// A sample visits one position for this many of the search's, within these bounds.
const POSITIONS_PER_VISIT: u64 = 256;
const VISITS: [u64; 2] = [1 << 12, 1 << 20];
/// The diagram of arrangements may look at one partial fill for this many positions, within these bounds. A search
/// that goes on can afford more than one that has stopped, since a large diagram means a long search.
const POSITIONS_PER_FILL: u64 = 32;
const POSITIONS_PER_FILL_ONCE_STOPPED: u64 = 1024;
const FILLS: [u64; 2] = [1 << 15, 1 << 19];

pub struct Sampler<'a> {
    space: &'a Space,
    due: u64,
}

pub struct Sample {
    /// No more positions than this can be reached.
    pub arrangements: BigUint,
    /// About how many are in large components, if any that was drawn is.
    pub reachable: Option<f64>,
}

impl<'a> Sampler<'a> {
    pub fn new(space: &'a Space) -> Self {
        Self { space, due: FIRST_DUE }
    }

    /// Shows a new estimate, if a search that has found this many positions can afford one.
    pub fn keep_up(&mut self, positions: u64, runtime: Runtime) {
        if positions >= self.due {
            self.due = positions * GROWTH;
            if let Some(Sample { reachable: Some(total), .. }) =
                self.sample(positions, positions / POSITIONS_PER_FILL, runtime.memory)
            {
                runtime.monitor.show_sampled_total(total);
            }
        }
    }

    /// It costs about a hundredth of finding this many `positions`, or a few milliseconds, and polls no limit.
    pub fn sample_once_stopped(&self, positions: u64, memory: &Budget) -> Option<Sample> {
        self.sample(positions, positions / POSITIONS_PER_FILL_ONCE_STOPPED, memory)
    }

    fn sample(&self, positions: u64, fills: u64, memory: &Budget) -> Option<Sample> {
        let board = Some(self.space.board()).filter(|board| board.is_reversible())?;
        let most_fills = fills.clamp(FILLS[0], FILLS[1]) as usize;
        let report = &mut |fills, _| if fills < most_fills { Ok(()) } else { Err(Limit::Memory.into()) };
        let all = Arrangements::new(board, memory, report).ok()?;

        let visits = (positions / POSITIONS_PER_VISIT).clamp(VISITS[0], VISITS[1]) as usize;
        let enough = 4 * visits.isqrt();
        let mut rng = Rng::with_seed(0);
        let [mut visited, mut drawn, mut large] = [0; 3];
        while visited < visits {
            let size = self.component_size(&self.space.encode(&all.draw(&mut rng)), enough);
            // Drawing one costs as much as visiting a few.
            visited += size + 16;
            drawn += 1;
            large += usize::from(size >= enough);
        }
        let share = large as f64 / drawn as f64 / if has_parity(board) { 2.0 } else { 1.0 };
        let arrangements = all.count();
        let reachable = arrangements.to_f64().filter(|_| large > 0).map(|count| count * share);
        Some(Sample { arrangements, reachable })
    }

    /// The positions that `key` reaches, counted only until there are `enough`.
    fn component_size(&self, key: &KeyWords, enough: usize) -> usize {
        let mut seen = KeyIndex::new(self.space.width());
        seen.insert(key);
        let mut expander = self.space.expander();
        let mut neighbours = self.space.keys();
        let mut done = 0;
        while done < seen.len() && seen.len() < enough {
            let end = seen.len().min(done + expander.batch());
            neighbours.clear();
            expander.expand(seen.keys().as_slice().range(done..end), &mut neighbours);
            seen.insert_all(neighbours.as_slice());
            done = end;
        }
        seen.len()
    }
}
