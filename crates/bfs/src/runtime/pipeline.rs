//! Whole jobs that run side by side on the pool, and whose results are taken in the order of the jobs.

use std::collections::VecDeque;
use std::sync::Arc;

use crossbeam::channel::{self, Receiver, Sender};
use parking_lot::Mutex;
use rayon::Scope;

use super::Pool;
use super::pool::{Counted, HAS_THREADS, is_waiting};
use crate::Error;

type Run<'a, J, T> = &'a (dyn Fn(J) -> T + Sync);

/// A queue that takes jobs at the back and gives their results at the front. Its length is how far ahead the pool
/// may work, and is the caller's to bound.
pub struct Pipeline<'a, 'scope, J, T> {
    pool: &'scope Pool,
    run: Run<'scope, J, T>,
    /// Absent on one thread, where a job runs when its result is asked for.
    scope: Option<&'a Scope<'scope>>,
    backlog: Arc<Mutex<Backlog<'scope, J, T>>>,
    results: VecDeque<Receiver<T>>,
}

/// The jobs that have not begun. They are not rayon's tasks, or a thread that only waits for a step of its own search
/// would take one up, and that search would wait for all of it.
struct Backlog<'a, J, T> {
    jobs: VecDeque<(J, Sender<T>, Counted<'a>)>,
    /// The tasks that take jobs from it: one for each thread at most.
    takers: usize,
}

impl<'scope, J: Send + 'scope, T: Send + 'scope> Pipeline<'_, 'scope, J, T> {
    /// Lends `drive` a pipeline. It returns once every job that was pushed has ended, so `drive` should cancel those
    /// that it leaves behind.
    pub fn with<R>(
        pool: &'scope Pool,
        run: Run<'scope, J, T>,
        drive: impl FnOnce(&mut Pipeline<'_, 'scope, J, T>) -> R,
    ) -> Result<R, Error> {
        let backlog = Arc::new(Mutex::new(Backlog { jobs: VecDeque::new(), takers: 0 }));
        let results = VecDeque::new();
        if !HAS_THREADS || pool.threads() == 1 {
            return Ok(drive(&mut Pipeline { pool, run, scope: None, backlog, results }));
        }
        Ok(pool
            .rayon()?
            .in_place_scope(|scope| drive(&mut Pipeline { pool, run, scope: Some(scope), backlog, results })))
    }

    pub fn push(&mut self, job: J) {
        let (sender, receiver) = channel::bounded(1);
        self.results.push_back(receiver);
        let mut backlog = self.backlog.lock();
        backlog.jobs.push_back((job, sender, self.pool.add_job()));
        if let Some(scope) = self.scope.filter(|_| HAS_THREADS && backlog.takers < self.pool.threads()) {
            backlog.takers += 1;
            drop(backlog);
            spawn_taker(scope, Arc::clone(&self.backlog), self.run);
        }
    }

    /// Waits for the result of the earliest job. A job that panicked has none, and the panic ends the pipeline.
    pub fn pop(&mut self) -> Option<T> {
        let result = self.results.pop_front()?;
        if self.scope.is_some() {
            return result.recv().ok();
        }
        let (job, ..) = self.backlog.lock().jobs.pop_front()?;
        Some((self.run)(job))
    }

    pub fn len(&self) -> usize {
        self.results.len()
    }

    pub fn is_empty(&self) -> bool {
        self.results.is_empty()
    }
}

impl<'a, J, T> Backlog<'a, J, T> {
    /// With no job left, the taker that asks is to end.
    fn take(backlog: &Mutex<Self>) -> Option<(J, Sender<T>, Counted<'a>)> {
        let mut backlog = backlog.lock();
        let job = backlog.jobs.pop_front();
        backlog.takers -= usize::from(job.is_none());
        job
    }
}

fn spawn_taker<'scope, J: Send + 'scope, T: Send + 'scope>(
    scope: &Scope<'scope>,
    backlog: Arc<Mutex<Backlog<'scope, J, T>>>,
    run: Run<'scope, J, T>,
) {
    scope.spawn(move |scope| {
        if is_waiting() {
            // Some other thread has no job, and will steal this.
            return spawn_taker(scope, backlog, run);
        }
        while let Some((job, sender, counted)) = Backlog::take(&backlog) {
            let result = run(job);
            drop(counted);
            sender.send(result).ok();
        }
    });
}

#[cfg(test)]
mod tests {
    use std::num::NonZeroUsize;

    use super::*;
    use crate::runtime::{Budget, Cancel, Stop, Workers};

    #[test]
    fn results_come_in_order_from_jobs_that_are_parallel_themselves() {
        for threads in [1, 2, 5] {
            let pool = &Pool::new(NonZeroUsize::new(threads), &Budget::new(Some(1 << 30)));
            let stop = Stop::new(Cancel::new(), None, &|| ());
            let workers = Workers::new(pool, &stop, 1);
            let run = |job: u64| {
                assert!(!is_waiting());
                workers.map(0..=job, job, Ok).unwrap().into_iter().sum::<u64>()
            };
            let sums = Pipeline::with(pool, &run, |pipeline| {
                let mut sums = Vec::new();
                for job in 0..300 {
                    pipeline.push(job);
                    sums.extend((pipeline.len() > 2).then(|| pipeline.pop()).flatten());
                }
                sums.extend(std::iter::from_fn(|| pipeline.pop()));
                sums
            });
            assert!(sums.unwrap().into_iter().eq((0..300).map(|job| job * (job + 1) / 2)));
        }
    }

    #[test]
    #[should_panic(expected = "a job failed")]
    fn a_panic_in_a_job_reaches_the_caller() {
        let pool = &Pool::new(NonZeroUsize::new(2), &Budget::new(Some(1 << 30)));
        let popped = Pipeline::<(), ()>::with(pool, &|()| panic!("a job failed"), |pipeline| {
            pipeline.push(());
            pipeline.pop()
        });
        drop(popped);
    }
}
