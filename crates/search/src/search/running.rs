//! Sets up what a search runs on, and compiles its puzzle.

use slidebox_core::engine::{AnySpace, Key, Space};
use slidebox_core::{Puzzle, with_space};

use super::{Options, Search};
use crate::error::{Halting, catch_limit};
use crate::runtime::{Budget, Lease, Monitor, Peers, Stop, Workers, within_process_limits};
use crate::store::Resources;
use crate::store::disk::Disk;
use crate::{Algorithm, Error, Progress, Survey};

/// Evaluates `$body` with the search's resources, on the puzzle's space at whatever width its keys have. If a limit
/// comes before there is a space, the result is `$stopped`.
macro_rules! run {
    ($search:ident, |$resources:ident, $peers:pat_param, $space:ident| $body:expr) => {
        $search.answer(|$resources, $peers| {
            let (space, _tables) = $crate::search::running::compile($search.puzzle, $resources)?;
            slidebox_core::with_space!(space, |$space| $body)
        })
    };
    ($search:ident, |$resources:ident, $peers:pat_param, $space:ident| $body:expr, |$limit:ident| $stopped:expr) => {
        $search.with_resources(|$resources, $peers| {
            match $crate::error::catch_limit($crate::search::running::compile($search.puzzle, $resources))? {
                Ok((space, _tables)) => slidebox_core::with_space!(space, |$space| $body),
                Err($limit) => Ok($stopped),
            }
        })
    };
}

/// Tables of up to this size are built whatever the limits: they take no time, and less memory than the program.
const SMALL_TABLES: usize = 4 << 20;

impl Search<'_> {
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
        let options @ &Options { strategy, layers, thresholds, .. } = &self.options;
        if let (Some(folder), Some(0)) = (&options.work_dir, options.disk) {
            return Err(Error::WorkDir { folder: folder.clone(), cause: "the disk limit is 0".to_owned() });
        }
        if strategy.width.is_some() && strategy.algorithm != Algorithm::Beam {
            return Err(Error::NotABeam);
        }
        let memory = &Budget::new(options.memory.map(within_process_limits));
        let monitor = &Monitor::new();
        let disk = &Disk::new(options.disk, options.work_dir.clone(), options.failing_write);
        let report_progress = || {
            let Some(observer) = &options.observer else { return };
            monitor.report_if_due(|progress| {
                let folder = disk.folder().map(Into::into);
                observer(&Progress { memory: memory.used(), disk: disk.budget.used(), folder, ..progress });
            });
        };
        let stop = &Stop::new(options.cancel.clone(), options.timeout, &report_progress);
        let workers = &Workers::new(options.threads, memory, stop, thresholds);
        let peers = &Peers::new(options.cluster.as_deref(), stop);
        work(Resources { memory, disk, stop, workers, monitor, layers, thresholds }, peers)
    }
}

/// The puzzle's space, and the memory that it takes.
pub fn compile(puzzle: &Puzzle, resources: Resources) -> Halting<(AnySpace, Vec<Lease>)> {
    let Resources { memory, stop, monitor, .. } = resources;
    let mut leases = Vec::new();
    let space = AnySpace::within(puzzle, &mut |bytes| {
        let reserve = || stop.poll().and_then(|()| memory.reserve(bytes));
        leases.push(if bytes <= SMALL_TABLES { memory.charge(bytes) } else { reserve()? });
        Halting::Ok(())
    })?;
    monitor.note(with_space!(space, |space| describe(space)));
    Ok((space, leases))
}

fn describe<K: Key>(space: &Space<K>) -> String {
    format!("keys of {} bits, stored in {}", space.mask().bit_length(), K::BITS)
}
