//! Counts the reachable positions, layer by layer.

use num_bigint::BigUint;
use slidebox_bfs::runtime::Peers;
use slidebox_bfs::store::{Positions, Resources};
use slidebox_bfs::{Bfs, Course, Error, Halting, Resumed, catch_limit};

use crate::estimate::total_positions;
use crate::sampler::Sampler;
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
    /// If it was stopped, an estimate of all the positions that can be reached, where there are grounds for one. It
    /// may be several times too high or too low.
    pub estimated_positions: Option<f64>,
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
    let space = &problem.space.without_symmetry();
    let mut sampler = Sampler::new(space);
    resources.monitor.show_course(Course::Layers { max_depth, passes_after: 0 });
    let resumed = Bfs::from_start(resources, problem, peers, &[("maximum depth", format!("{max_depth:?}"))]);
    let last = max_depth.unwrap_or(usize::MAX);
    let mut layers = vec![1];
    // With a last depth, the layers alone say where they end.
    let mut after_layer = |positions| {
        if max_depth.is_none() {
            sampler.keep_up(positions, resources.runtime());
        }
    };
    let counted =
        peers.announce(resumed.and_then(|resumed| deepen(resumed, last, &mut layers, &mut after_layer)));
    let stopped = catch_limit(counted)?.err().or((layers.len() > last).then_some(Limit::Depth));
    let sample = stopped.and_then(|_| sampler.sample_once_stopped(layers.iter().sum(), resources.memory));
    let estimated_positions =
        sample.as_ref().and_then(|sample| Some(total_positions(&layers, None, Some(sample.reachable?))));
    let arrangements = sample.map(|sample| sample.arrangements);
    Ok(Count { layers, stopped, arrangements, estimated_positions, stats: resources.stats() })
}

fn deepen(
    resumed: Resumed,
    max_depth: usize,
    layers: &mut Vec<u64>,
    after_layer: &mut dyn FnMut(u64),
) -> Halting<()> {
    let Resumed { mut bfs, mut checkpoints, .. } = resumed;
    loop {
        // A resumed count may already be deeper than this one is asked to go.
        layers.extend(&bfs.sizes()[layers.len()..=bfs.depth().min(max_depth)]);
        after_layer(bfs.visited());
        if bfs.depth() >= max_depth || checkpoints.is_due()? {
            checkpoints.save(&mut bfs, 0)?;
        }
        if bfs.depth() >= max_depth || bfs.advance(None)?.is_break() {
            return Ok(());
        }
    }
}
