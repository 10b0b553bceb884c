//! Sets up what a search runs on, and compiles its puzzle.

use std::sync::OnceLock;

use parking_lot::Mutex;
use slidebox_bfs::runtime::{
    Budget, Lease, Monitor, Peers, Pool, Runtime, Stop, Workers, within_process_limits,
};
use slidebox_bfs::store::Resources;
use slidebox_bfs::store::disk::Disk;
use slidebox_bfs::{Halting, Settings, catch_limit};
use slidebox_core::Puzzle;
use slidebox_core::engine::Space;

use super::{Options, Search};
use crate::estimate::{Fraction, foresee};
use crate::text::size;
use crate::tuning::Technique;
use crate::{Algorithm, Error, Limit, Survey};

/// Tables of up to this size are built whatever the limits: they take no time, and less memory than the program.
const SMALL_TABLES: usize = 4 << 20;

impl Search<'_> {
    /// Does `work` on the puzzle's space, in a search that is neither saved nor shared.
    pub(super) fn run<T>(
        &self,
        work: impl FnOnce(Resources, &Peers, &Space) -> Halting<T>,
    ) -> Result<Survey<T>, Error> {
        self.answer(|resources, peers| {
            let (space, _tables) = compile(self.puzzle, resources.runtime())?;
            work(resources, peers, &space)
        })
    }

    /// Does `work` on the puzzle's space, or on the limit that came before there was one.
    pub(super) fn run_or_stop<T>(
        &self,
        work: impl FnOnce(Resources, &Peers, Result<&Space, Limit>) -> Result<T, Error>,
    ) -> Result<T, Error> {
        self.with_resources(|resources, peers| {
            match catch_limit(compile(self.puzzle, resources.runtime()))? {
                Ok((space, _tables)) => work(resources, peers, Ok(&space)),
                Err(limit) => work(resources, peers, Err(limit)),
            }
        })
    }

    pub(crate) fn answer<T>(
        &self,
        work: impl FnOnce(Resources, &Peers) -> Halting<T>,
    ) -> Result<Survey<T>, Error> {
        if self.is_saved_or_shared() {
            return Err(Error::CannotSaveOrShare);
        }
        self.with_resources(|resources, peers| {
            Ok(Survey { answer: catch_limit(work(resources, peers))?, stats: resources.stats() })
        })
    }

    /// Sets up what a search runs on, for as long as `work` takes.
    pub(crate) fn with_resources<T>(
        &self,
        work: impl FnOnce(Resources, &Peers) -> Result<T, Error>,
    ) -> Result<T, Error> {
        let mut work = Some(work);
        let mut result = None;
        self.lend_resources(&mut |resources, peers| result = work.take().map(|work| work(resources, peers)))?;
        result.expect("the resources were lent once")
    }

    /// Not generic, so that it is compiled once.
    fn lend_resources(&self, work: &mut dyn FnMut(Resources, &Peers)) -> Result<(), Error> {
        let options @ &Options { strategy, layers, ref tuning, .. } = &self.options;
        if let (Some(folder), Some(0)) = (&options.work_dir, options.disk) {
            return Err(Error::WorkDir { folder: folder.clone(), cause: "the disk limit is 0".to_owned() });
        }
        if strategy.width.is_some() && strategy.algorithm != Algorithm::Beam {
            return Err(Error::NotABeam);
        }
        let (memory, pool) = &if let Some(seat) = &options.seat {
            (seat.memory.part(seat.dismissal.clone()), seat.pool.clone())
        } else {
            let memory = Budget::new(options.memory.map(within_process_limits));
            (memory.clone(), Pool::new(options.threads, &memory))
        };
        let monitor = &Monitor::new();
        let disk = &Disk::new(options.disk, options.work_dir.clone(), options.failing_write);
        let fraction = Mutex::new(Fraction::default());
        let room = OnceLock::new();
        let report_progress = || {
            let Some(observer) = &options.observer else { return };
            monitor.report_if_due(|mut progress, trace| {
                progress.memory = memory.used();
                progress.disk = disk.budget.used();
                progress.folder = disk.folder().map(Into::into);
                let room = *room.get_or_init(|| disk.room().saturating_add(memory.limit()));
                foresee(&mut progress, trace, options.timeout, room);
                progress.fraction = fraction.lock().advance(progress.elapsed, progress.time_left);
                observer(&progress);
            });
        };
        let dismissal = options.seat.as_ref().map(|seat| seat.dismissal.clone());
        let stop = &Stop::new(options.cancel.clone(), options.timeout, &report_progress).or(dismissal);
        let settings = &Settings { layers, prunes_moves: tuning.uses(Technique::Pruning), ..tuning.engine };
        let workers = &Workers::new(pool, stop, settings.positions_per_worker);
        let peers = &Peers::new(options.cluster.as_deref(), stop);
        work(Resources { memory, disk, stop, workers, monitor, settings }, peers);
        Ok(())
    }
}

/// The puzzle's space, and the memory that it takes.
pub fn compile(puzzle: &Puzzle, runtime: Runtime) -> Halting<(Space, Vec<Lease>)> {
    let Runtime { memory, stop, monitor, .. } = runtime;
    let mut leases = Vec::new();
    let space = Space::within(puzzle, &mut |bytes| {
        if bytes <= SMALL_TABLES {
            leases.push(memory.charge(bytes));
            return Ok(());
        }
        stop.poll()?;
        let needed = size(memory.used() + bytes as u64);
        let explain =
            |_: &_| monitor.show_fault(format!("the tables of this board need {needed} of memory or more"));
        leases.push(memory.reserve(bytes).inspect_err(explain)?);
        Halting::Ok(())
    })?;
    monitor.note(format!("keys of {} bits, stored in {}", space.bits(), 64 * space.width()));
    Ok((space, leases))
}
