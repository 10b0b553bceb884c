//! Runs the generator's numbered jobs, and says what ended them.

use std::ops::ControlFlow;
use std::sync::OnceLock;

use super::Level;
use super::prover::Prover;
use crate::Limit;
use crate::error::{Halt, Halting};
use crate::in_order::InOrder;
use crate::store::Resources;

/// The results that may wait for an earlier one, for each worker.
const WINDOW: usize = 64;

/// Adds levels to a list, which is kept even if a limit stops it.
type Job<'a> = &'a (dyn Fn(usize, &mut Vec<Level>) -> Halting<()> + Sync);
type Take<'a> = &'a mut (dyn FnMut(usize, Vec<Level>) -> Halting<ControlFlow<()>> + Send);

/// Runs until `take` breaks or fails, or a job fails. In that last case `take` gets what the other jobs had found.
pub fn run_jobs(prover: &Prover, job: Job, take: Take) -> Halting<()> {
    let Resources { workers, stop, .. } = prover.resources;
    let first_failure = OnceLock::new();
    let run = |number| {
        let mut levels = Vec::new();
        if let Err(halt) = stop.poll().and_then(|()| job(number, &mut levels)) {
            first_failure.get_or_init(|| halt);
            prover.cancel.cancel();
        }
        (number, levels)
    };
    let mut ended = None;
    let mut offer = |(number, levels): (usize, Vec<Level>)| {
        // A job that was cut short does not show that there was nothing to find.
        if levels.is_empty() && first_failure.get().is_some() {
            return ControlFlow::Continue(());
        }
        let flow = take(number, levels);
        if matches!(flow, Ok(ControlFlow::Continue(()))) {
            return ControlFlow::Continue(());
        }
        ended = Some(flow.map(drop));
        ControlFlow::Break(())
    };
    let mut numbers = 0..;
    let jobs = InOrder::new(&mut numbers, &run, &mut offer, WINDOW * workers.threads(), &prover.cancel);
    workers.run(&mut vec![(); workers.threads()], |()| {
        jobs.work();
        Ok(())
    })?;
    ended.unwrap_or_else(|| match first_failure.into_inner() {
        // The jobs' own searches are cancelled for any reason that stops the whole.
        None | Some(Halt::Limit(Limit::Interrupt)) => stop.poll(),
        Some(halt) => Err(halt),
    })
}
