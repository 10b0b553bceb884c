//! Whole jobs that run side by side on the pool, and whose results are taken in the order of the jobs.

use std::collections::VecDeque;

use crossbeam::channel::{self, Receiver};
use rayon::ScopeFifo;

use super::Pool;
use super::pool::is_waiting;
use crate::Error;

type Run<'a, J, T> = &'a (dyn Fn(J) -> T + Sync);
type Task<'a> = Box<dyn FnOnce() + Send + 'a>;

/// A queue that takes jobs at the back and gives their results at the front. Its length is how far ahead the pool
/// may work, and is the caller's to bound.
pub struct Pipeline<'a, 'scope, J, T> {
    pool: &'scope Pool,
    run: Run<'scope, J, T>,
    /// Absent on one thread, where a job runs when its result is asked for.
    scope: Option<&'a ScopeFifo<'scope>>,
    queue: VecDeque<Entry<J, T>>,
}

enum Entry<J, T> {
    Deferred(J),
    Spawned(Receiver<T>),
}

impl<'scope, J: Send + 'scope, T: Send + 'scope> Pipeline<'_, 'scope, J, T> {
    /// Lends `drive` a pipeline. It returns once every job that was pushed has ended, so `drive` should cancel those
    /// that it leaves behind.
    pub fn with<R>(
        pool: &'scope Pool,
        run: Run<'scope, J, T>,
        drive: impl FnOnce(&mut Pipeline<'_, 'scope, J, T>) -> R,
    ) -> Result<R, Error> {
        let queue = VecDeque::new();
        if pool.threads() == 1 {
            return Ok(drive(&mut Pipeline { pool, run, scope: None, queue }));
        }
        Ok(pool
            .rayon()?
            .in_place_scope_fifo(|scope| drive(&mut Pipeline { pool, run, scope: Some(scope), queue })))
    }

    pub fn push(&mut self, job: J) {
        let Some(scope) = self.scope else { return self.queue.push_back(Entry::Deferred(job)) };
        let (sender, receiver) = channel::bounded(1);
        let counted = self.pool.add_job();
        let run = self.run;
        let task = move || {
            let result = run(job);
            drop(counted);
            sender.send(result).ok();
        };
        spawn_on_a_free_thread(scope, Box::new(task));
        self.queue.push_back(Entry::Spawned(receiver));
    }

    /// Waits for the result of the earliest job. A job that panicked has none, and the panic ends the pipeline.
    pub fn pop(&mut self) -> Option<T> {
        match self.queue.pop_front()? {
            Entry::Deferred(job) => Some((self.run)(job)),
            Entry::Spawned(receiver) => receiver.recv().ok(),
        }
    }

    pub fn len(&self) -> usize {
        self.queue.len()
    }

    pub fn is_empty(&self) -> bool {
        self.queue.is_empty()
    }
}

/// A thread that only waits for a step of its own search passes the job on, or that search would wait for all of it.
fn spawn_on_a_free_thread<'scope>(scope: &ScopeFifo<'scope>, task: Task<'scope>) {
    scope.spawn_fifo(move |scope| if is_waiting() { spawn_on_a_free_thread(scope, task) } else { task() });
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
