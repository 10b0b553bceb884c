//! Runs the generator's jobs side by side, takes their levels in order, and says what ended them.

use std::collections::VecDeque;
use std::ops::ControlFlow;

use slidebox_bfs::Halting;
use slidebox_bfs::runtime::Pipeline;

use super::Level;
use super::prover::Prover;
use crate::Cancel;

/// The jobs that may be begun or waiting ahead of the one whose levels are due, for each thread.
const WINDOW: usize = 64;

/// Decides which jobs there are, and what becomes of their levels. Nothing that it decides may depend on the threads.
pub trait Schedule {
    type Job: Clone + Send;

    /// The next job, if one is worth beginning while the levels of `pending` others have yet to be taken.
    fn next(&mut self, pending: usize) -> Option<Self::Job>;

    /// Whether the levels of a job are still wanted. Once they are not, they never are again.
    fn wants(&self, _job: &Self::Job) -> bool {
        true
    }

    /// Takes those of the earliest job, and breaks if no more are wanted.
    fn take(&mut self, levels: Vec<Level>) -> Halting<ControlFlow<()>>;
}

/// Adds a job's levels to a list, which is kept even if a limit stops it.
type Run<'a, J> = &'a (dyn Fn(&J, &Prover, &mut Vec<Level>) -> Halting<()> + Sync);

/// Runs until the schedule breaks, fails or has no more jobs, or until a job fails. In that last case the schedule
/// still gets what the jobs had found.
pub fn run_jobs<S: Schedule>(schedule: &mut S, prover: &Prover, run: Run<S::Job>) -> Halting<()> {
    let attempt = |(job, dismissal): (S::Job, Cancel)| {
        let prover = prover.dismissed_by(dismissal);
        let mut levels = Vec::new();
        let ended = prover.poll().and_then(|()| run(&job, &prover, &mut levels));
        (levels, ended)
    };
    let pool = prover.resources.workers.pool;
    Pipeline::with(pool, &attempt, |pipeline| {
        let mut pending = Pending(VecDeque::new());
        let mut ended = Ok(());
        loop {
            while ended.is_ok()
                && pipeline.len() < WINDOW * pool.threads()
                && let Some(job) = schedule.next(pipeline.len())
            {
                let dismissal = Cancel::new();
                pipeline.push((job.clone(), dismissal.clone()));
                pending.0.push_back((job, dismissal));
            }
            let Some(((levels, result), (job, _))) = pipeline.pop().zip(pending.0.pop_front()) else {
                return ended;
            };
            if !schedule.wants(&job) {
                continue;
            }
            ended = ended.and(result);
            // A job that was cut short does not show that there was nothing to find.
            if (ended.is_ok() || !levels.is_empty()) && schedule.take(levels)?.is_break() {
                return Ok(());
            }
            for (_, dismissal) in pending.0.iter().filter(|(job, _)| ended.is_err() || !schedule.wants(job)) {
                dismissal.cancel();
            }
        }
    })?
}

/// The jobs whose levels have yet to be taken. Any that are left when it is dropped are dismissed.
struct Pending<J>(VecDeque<(J, Cancel)>);

impl<J> Drop for Pending<J> {
    fn drop(&mut self) {
        self.0.iter().for_each(|(_, dismissal)| dismissal.cancel());
    }
}
