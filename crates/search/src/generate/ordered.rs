//! Runs numbered jobs on every thread, and takes their results in order.

use std::collections::BTreeMap;
use std::ops::ControlFlow;
use std::sync::atomic::AtomicUsize;
use std::sync::atomic::Ordering::Relaxed;

use parking_lot::{Condvar, Mutex};

use super::Level;
use super::prover::Prover;
use crate::Limit;
use crate::error::{Halt, Halting};
use crate::store::Resources;

/// The results that may wait for an earlier one, for each worker.
const WINDOW: usize = 64;

/// Adds levels to a list, which is kept even if a limit stops it.
type Job<'a> = &'a (dyn Fn(usize, &mut Vec<Level>) -> Halting<()> + Sync);
type Take<'a> = &'a mut (dyn FnMut(usize, Vec<Level>) -> Halting<ControlFlow<()>> + Send);

struct Turns<'a> {
    take: Take<'a>,
    next: usize,
    early: BTreeMap<usize, Vec<Level>>,
    /// Set once `take` wants no more.
    ended: Option<Halting<()>>,
    /// What stopped the first job that failed.
    failure: Option<Halt>,
}

/// Runs until `take` breaks or fails, or a job fails. In that last case `take` gets what the other jobs had found.
pub fn in_order(prover: &Prover, job: Job, take: Take) -> Halting<()> {
    let (Resources { workers, stop, .. }, numbers) = (prover.resources, AtomicUsize::new(0));
    let turns = Mutex::new(Turns { take, next: 0, early: BTreeMap::new(), ended: None, failure: None });
    let (has_advanced, window) = (Condvar::new(), WINDOW * workers.threads());
    workers.run(&mut vec![(); workers.threads()], |()| {
        while !prover.cancel.is_cancelled() {
            let (number, mut levels) = (numbers.fetch_add(1, Relaxed), Vec::new());
            let ran = stop.poll().and_then(|()| job(number, &mut levels));
            let mut guard = turns.lock();
            let turns = &mut *guard;
            turns.failure = turns.failure.take().or(ran.err());
            turns.early.insert(number, levels);
            while let Some(levels) = turns.early.remove(&turns.next) {
                turns.offer(turns.next, levels);
                turns.next += 1;
            }
            if turns.ended.is_some() || turns.failure.is_some() {
                prover.cancel.cancel();
            }
            has_advanced.notify_all();
            has_advanced
                .wait_while(&mut guard, |turns| turns.early.len() >= window && !prover.cancel.is_cancelled());
        }
        Ok(())
    })?;
    match turns.into_inner() {
        Turns { ended: Some(Ok(())), .. } => Ok(()),
        // The jobs' own searches are cancelled for any reason that stops the whole.
        Turns { ended: None, failure: Some(Halt::Limit(Limit::Interrupt)), .. } => stop.poll(),
        Turns { ended, failure, .. } => ended.unwrap_or_else(|| failure.map_or_else(|| stop.poll(), Err)),
    }
}

impl Turns<'_> {
    fn offer(&mut self, number: usize, levels: Vec<Level>) {
        if self.ended.is_none() && (self.failure.is_none() || !levels.is_empty()) {
            self.ended = match (self.take)(number, levels) {
                Ok(ControlFlow::Continue(())) => None,
                ended => Some(ended.map(drop)),
            };
        }
    }
}
