//! Runs jobs side by side, and takes their results in the order of the jobs.
//!
//! The caller brings the threads. None is set aside for taking: whichever ends the job that is due takes that result
//! and those that waited for it, while the others go on to further jobs.

use std::collections::BTreeMap;
use std::ops::ControlFlow;

use parking_lot::{Condvar, Mutex, MutexGuard};

use crate::Cancel;

type Take<'a, T> = &'a mut (dyn FnMut(T) -> ControlFlow<()> + Send);

/// Jobs of type `J` with results of type `T`, for any number of threads to [`work`](Self::work) on.
pub struct InOrder<'a, J, T> {
    jobs: Mutex<Jobs<'a, J>>,
    run: &'a (dyn Fn(J) -> T + Sync),
    results: Mutex<Results<'a, T>>,
    has_advanced: Condvar,
    window: usize,
    end: &'a Cancel,
}

struct Jobs<'a, J> {
    rest: &'a mut (dyn Iterator<Item = J> + Send),
    begun: usize,
}

struct Results<'a, T> {
    /// Absent while a thread is using it, and for good once it breaks.
    take: Option<Take<'a, T>>,
    due: usize,
    early: BTreeMap<usize, T>,
}

impl<'a, J, T> InOrder<'a, J, T> {
    /// No job begins while `window` results wait for an earlier one, nor once `end` is raised. `take` gets the result
    /// of every job that began, unless it breaks, which raises `end`.
    pub fn new(
        jobs: &'a mut (dyn Iterator<Item = J> + Send),
        run: &'a (dyn Fn(J) -> T + Sync),
        take: Take<'a, T>,
        window: usize,
        end: &'a Cancel,
    ) -> Self {
        Self {
            jobs: Mutex::new(Jobs { rest: jobs, begun: 0 }),
            run,
            results: Mutex::new(Results { take: Some(take), due: 0, early: BTreeMap::new() }),
            has_advanced: Condvar::new(),
            window,
            end,
        }
    }

    /// Runs jobs until no more may begin. All is taken once every thread has returned.
    pub fn work(&self) {
        let _guard = EndOnPanic(self);
        while let Some((number, job)) = self.next_job() {
            let result = (self.run)(job);
            let mut results = self.results.lock();
            results.early.insert(number, result);
            self.take_due(&mut results);
            self.has_advanced.notify_all();
            let is_too_far_ahead =
                |results: &mut Results<T>| results.early.len() >= self.window && !self.end.is_cancelled();
            self.has_advanced.wait_while(&mut results, is_too_far_ahead);
        }
    }

    fn next_job(&self) -> Option<(usize, J)> {
        let mut jobs = self.jobs.lock();
        if self.end.is_cancelled() {
            return None;
        }
        let job = jobs.rest.next()?;
        let number = jobs.begun;
        jobs.begun += 1;
        Some((number, job))
    }

    fn take_due(&self, results: &mut MutexGuard<Results<'a, T>>) {
        let Some(take) = results.take.take() else { return };
        while let Some(result) = results.remove_due() {
            self.has_advanced.notify_one();
            if MutexGuard::unlocked(results, || take(result)).is_break() {
                return self.end.cancel();
            }
        }
        results.take = Some(take);
    }
}

impl<T> Results<'_, T> {
    fn remove_due(&mut self) -> Option<T> {
        let result = self.early.remove(&self.due)?;
        self.due += 1;
        Some(result)
    }
}

/// Keeps the other threads from waiting for a result that will never come.
struct EndOnPanic<'a, 'b, J, T>(&'b InOrder<'a, J, T>);

impl<J, T> Drop for EndOnPanic<'_, '_, J, T> {
    fn drop(&mut self) {
        if std::thread::panicking() {
            let _results = self.0.results.lock();
            self.0.end.cancel();
            self.0.has_advanced.notify_all();
        }
    }
}

#[cfg(test)]
mod tests {
    use std::sync::atomic::AtomicUsize;
    use std::sync::atomic::Ordering::SeqCst;
    use std::thread;
    use std::time::Duration;

    use super::*;

    const THREADS: usize = 4;
    const WINDOW: usize = 8;

    /// The results of the jobs below `count`, up to the one numbered `last`.
    fn taken(count: usize, last: usize, end: &Cancel, run: &(dyn Fn(usize) -> usize + Sync)) -> Vec<usize> {
        let mut taken = Vec::new();
        let mut take = |result| {
            taken.push(result);
            if result == last { ControlFlow::Break(()) } else { ControlFlow::Continue(()) }
        };
        let mut jobs = 0..count;
        let queue = InOrder::new(&mut jobs, run, &mut take, WINDOW, end);
        thread::scope(|scope| {
            for _ in 0..THREADS {
                scope.spawn(|| queue.work());
            }
        });
        taken
    }

    #[test]
    fn a_slow_job_keeps_its_turn_and_holds_back_those_beyond_the_window() {
        let begun = AtomicUsize::new(0);
        let run = |job| {
            begun.fetch_add(1, SeqCst);
            if job == 0 {
                thread::sleep(Duration::from_millis(50));
                assert!(begun.load(SeqCst) <= WINDOW + THREADS);
            }
            job
        };
        assert!(taken(1000, usize::MAX, &Cancel::new(), &run).into_iter().eq(0..1000));
    }

    #[test]
    fn nothing_is_taken_after_a_break() {
        assert!(taken(usize::MAX, 99, &Cancel::new(), &|job| job).into_iter().eq(0..100));
    }

    #[test]
    fn jobs_that_began_before_the_end_are_all_taken() {
        let end = Cancel::new();
        let begun = AtomicUsize::new(0);
        let run = |job| {
            begun.fetch_add(1, SeqCst);
            if job == 50 {
                end.cancel();
            }
            job
        };
        assert!(taken(usize::MAX, usize::MAX, &end, &run).into_iter().eq(0..begun.load(SeqCst)));
    }

    #[test]
    #[should_panic(expected = "a scoped thread panicked")]
    fn a_panic_ends_the_other_threads() {
        taken(usize::MAX, usize::MAX, &Cancel::new(), &|job| job.checked_sub(1).unwrap());
    }
}
