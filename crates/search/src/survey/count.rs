//! Counts the reachable positions, layer by layer.

use std::sync::Arc;

use num_bigint::BigUint;
use slidebox_bfs::runtime::Peers;
use slidebox_bfs::store::{Positions, Resources};
use slidebox_bfs::{Bfs, Error, Halting, Resumed, arrangements, catch_limit};

use crate::{Limit, Stats};

/// The sizes of the layers around the start.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Count {
    /// The number of positions at each distance from the start. Every layer listed is whole.
    pub layers: Vec<u64>,
    /// The limit that was reached, or `None` if these are all the reachable positions.
    pub stopped: Option<Limit>,
    /// If it was stopped, the number of arrangements of the pieces, where that is cheap to count. No more
    /// positions than that can be reached.
    pub arrangements: Option<BigUint>,
    /// What it cost.
    pub stats: Stats,
}

impl Count {
    /// The positions in all the layers.
    pub fn positions(&self) -> u64 {
        self.layers.iter().sum()
    }

    /// The distance of the last layer from the start.
    pub fn depth(&self) -> usize {
        self.layers.len().saturating_sub(1)
    }
}

pub fn count(
    resources: Resources,
    peers: &Peers,
    problem: Positions,
    max_depth: Option<usize>,
) -> Result<Count, Error> {
    let problem = Positions { max_depth: max_depth.unwrap_or(usize::MAX), ..problem };
    let board = Arc::clone(problem.space.board());
    let resumed = Bfs::from_start(resources, problem, peers, &[("maximum depth", format!("{max_depth:?}"))]);
    let max_depth = max_depth.unwrap_or(usize::MAX);
    let mut layers = vec![1];
    let counted = peers.announce(resumed.and_then(|resumed| deepen(resumed, max_depth, &mut layers)));
    let stopped = catch_limit(counted)?.err().or((layers.len() > max_depth).then_some(Limit::Depth));
    // A few milliseconds, or a small part of what has been spent. The limits have been reached, so it polls none.
    let states = (layers.iter().sum::<u64>() / 1024).clamp(1 << 15, 1 << 17) as usize;
    let report = &mut |seen, _| if seen < states { Ok(()) } else { Err(Limit::Memory.into()) };
    let arrangements = stopped
        .filter(|_| board.is_reversible())
        .and_then(|_| arrangements::count(&board, resources.memory, report).ok());
    Ok(Count { layers, stopped, arrangements, stats: resources.stats() })
}

fn deepen(resumed: Resumed, max_depth: usize, layers: &mut Vec<u64>) -> Halting<()> {
    let Resumed { mut bfs, mut checkpoints, .. } = resumed;
    loop {
        // A resumed count may already be deeper than this one is asked to go.
        layers.extend(&bfs.sizes()[layers.len()..=bfs.depth().min(max_depth)]);
        if bfs.depth() >= max_depth || checkpoints.is_due()? {
            checkpoints.save(&mut bfs, 0)?;
        }
        if bfs.depth() >= max_depth || bfs.advance(None)?.is_break() {
            return Ok(());
        }
    }
}
