//! Saves the level loop between layers, and takes it up again.

use std::time::Duration;

use web_time::Instant;

use super::Bfs;
use crate::error::Halting;
use crate::runtime::Peers;
use crate::store::disk::WorkDir;
use crate::store::version1::{self, Index};
use crate::store::{Positions, Resources};
use crate::{Activity, Error};

/// The search runs at least this many times as long as its last save took before it saves again.
const WORK_PER_SAVE: u32 = 2;

/// A search from the start, as far as an earlier run had taken it.
pub struct Resumed<'a> {
    pub bfs: Bfs<'a>,
    pub checkpoints: Checkpoints<'a>,
    pub lower_bound: usize,
}

/// It does nothing unless there is a work directory.
pub struct Checkpoints<'a> {
    resources: Resources<'a>,
    peers: &'a Peers<'a>,
    /// When the last save ended, and how long it took.
    last: (Instant, Duration),
}

impl<'a> Resumed<'a> {
    pub(super) fn new(
        resources: Resources<'a>,
        peers: &'a Peers<'a>,
        bfs: Bfs<'a>,
        problem: &Positions,
    ) -> Halting<Self> {
        let checkpoints = Checkpoints { resources, peers, last: (Instant::now(), Duration::ZERO) };
        let mut resumed = Self { bfs, checkpoints, lower_bound: 0 };
        let disk = resources.disk;
        let Some(mut path) = disk.save_path.clone() else { return Ok(resumed) };
        let mut identity = version1::identity(problem);
        if peers.count() > 1 {
            path.push(format!("rank-{}", peers.rank()));
            identity = identity.with("rank", peers.rank()).with("number of processes", peers.count());
        }
        let (work_dir, index) = WorkDir::open(&path, identity)?;
        let index = resumed.checkpoints.last_in_common(&work_dir, index)?;
        let work_dir = disk.work_dir.get_or_init(|| work_dir);
        resumed.bfs.store.stay_sharded()?;
        match index {
            Some(index) if index.layers.is_empty() => {}
            Some(index) => resumed.restore(work_dir, index)?,
            // An index with no layers claims the folder before any segment is written.
            None => work_dir.stage(disk, |_| Index::default())?.commit()?,
        }
        work_dir.remove_leftovers();
        Ok(resumed)
    }

    fn restore(&mut self, work_dir: &WorkDir, index: Index) -> Halting<()> {
        let monitor = self.checkpoints.resources.monitor;
        let depth = index.depth as usize;
        self.bfs.store.restore(work_dir, &index)?;
        monitor.add_visited(index.sizes.iter().sum::<u64>() - self.bfs.visited());
        monitor.note(format!("resumed at depth {depth}"));
        self.bfs.depth = depth;
        self.bfs.frontier = index.frontier;
        self.bfs.sizes = index.sizes;
        self.lower_bound = index.lower_bound as usize;
        Ok(())
    }
}

impl Checkpoints<'_> {
    /// Whether the last save was long enough ago to have been worth it, in every process.
    pub fn is_due(&self) -> Halting<bool> {
        let (ended, cost) = self.last;
        Ok(self.resources.disk.save_path.is_some()
            && !self.peers.gather(ended.elapsed() >= cost * WORK_PER_SAVE)?.contains(&false))
    }

    pub fn save(&mut self, bfs: &mut Bfs, lower_bound: usize) -> Halting<()> {
        let Resources { disk, monitor, .. } = self.resources;
        let Some(work_dir) = disk.work_dir.get() else { return Ok(()) };
        let began = Instant::now();
        monitor.switch_to(Activity::Storing);
        bfs.store.evict()?;
        let stamp = self.peers.gather(fastrand::u64(1..))?[0];
        let staged = work_dir.stage(disk, |address| Index {
            depth: bfs.depth as u64,
            frontier: bfs.frontier,
            lower_bound: lower_bound as u64,
            sizes: bfs.sizes.clone(),
            stamp,
            ..bfs.store.index(address)
        })?;
        // No process gives up its last save until all of them have the next.
        self.peers.gather(())?;
        staged.commit()?;
        self.last = (Instant::now(), began.elapsed());
        Ok(())
    }

    /// The last save that every process made. If one has committed a save, all the others have staged it.
    fn last_in_common(&self, work_dir: &WorkDir, committed: Option<Index>) -> Halting<Option<Index>> {
        let staged = work_dir.staged();
        let own = committed.as_ref().map_or(0, |index| index.stamp);
        let all = self.peers.gather((own, staged.as_ref().map(|index| index.stamp)))?;
        let is_common =
            |&stamp: &u64| all.iter().all(|&(committed, staged)| committed == stamp || staged == Some(stamp));
        match all.iter().map(|&(committed, _)| committed).find(is_common) {
            Some(stamp) if stamp == own => Ok(committed),
            Some(_) => work_dir.promote(self.resources.disk).map(|()| staged),
            None => {
                let odd = all.iter().position(|stamps| stamps.0 != all[0].0).unwrap_or(0);
                let cause = format!(
                    "ranks 0 and {odd} have no save in common; restore their folders, or empty all of them"
                );
                Err(Error::WorkDir { folder: work_dir.path().to_owned(), cause }.into())
            }
        }
    }
}
