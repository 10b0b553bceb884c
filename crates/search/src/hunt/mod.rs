//! Gives a share of a long search's time to looking for some solution, in case the proof is cut short.
//!
//! The share is measured by the clock. That is safe, because a finished proof never takes its solutions
//! from here: it only learns which positions cannot be on a shortest one.
//!
//! Each thread's `hunter` sends out a `scout` or a `planner` for a solution, and has `polish` shorten it. They
//! take a space that is not folded. A *path* is a list of neighbouring keys from the start to a finished position.

mod agenda;
mod attempt;
mod cells;
mod focus;
mod guide;
mod hunter;
mod novelty;
mod outlook;
mod planner;
mod polish;
mod scout;
#[cfg(test)]
mod tests;

use std::time::{Duration, Instant};

use slidebox_core::engine::{Key, Space};

use self::hunter::Hunter;
use crate::context::Context;
use crate::error::Halting;
use crate::{Activity, Algorithm};

/// A proof that ends sooner than this pays for no hunt.
const HEAD_START: Duration = Duration::from_secs(2);
/// Hunters compare their solutions this often.
const ROUND: Duration = Duration::from_millis(500);

pub struct Hunt<K> {
    space: Space<K>,
    hunters: Vec<Hunter<K>>,
    best: Option<Vec<K>>,
    spent: Duration,
}

impl<K: Key> Hunt<K> {
    pub fn new(space: &Space<K>) -> Self {
        Self { space: space.clone(), hunters: Vec::new(), best: None, spent: Duration::ZERO }
    }

    /// The positions of the shortest solution found, from the start on.
    pub fn best(&self) -> Option<&[K]> {
        self.best.as_deref()
    }

    /// Hunts if the hunt has fallen behind its share of the time.
    pub fn take_turn(&mut self, context: &Context) -> Halting<()> {
        if context.options.algorithm != Algorithm::Auto {
            return Ok(());
        }
        // The processes of a cluster hunt at the same time, so that none waits for another.
        let Some(time) = context.gather(self.time_owed(context))?[0] else { return Ok(()) };
        self.run(context, time)?;
        let paths = context.gather_keys(self.best.clone().unwrap_or_default())?;
        if let Some(best) = paths.into_iter().filter(|path| !path.is_empty()).min_by_key(Vec::len) {
            self.adopt(context, best);
        }
        Ok(())
    }

    fn time_owed(&self, context: &Context) -> Option<Duration> {
        let (elapsed, timeout) = (context.monitor.elapsed(), context.options.timeout);
        if elapsed < timeout.map_or(HEAD_START, |timeout| HEAD_START.min(timeout / 4)) {
            return None;
        }
        // With a deadline, the hunt's solution may well be the answer.
        let share = match (&self.best, timeout) {
            (None, Some(_)) => 0.7,
            (Some(_), Some(_)) => 0.5,
            (None, None) => 0.25,
            (Some(_), None) => 0.05,
        };
        Some(elapsed.mul_f64(share).checked_sub(self.spent)? + elapsed.mul_f64(share / 4.0))
    }

    /// Once the proof has run out of room, hunts until the deadline, or else for as long as the proof ran.
    pub fn carry_on(&mut self, context: &Context) -> Halting<()> {
        let elapsed = context.monitor.elapsed();
        if context.options.algorithm != Algorithm::Auto || context.processes() > 1 {
            return Ok(());
        }
        self.run(
            context,
            context
                .options
                .timeout
                .map_or(elapsed.max(HEAD_START), |timeout| timeout.saturating_sub(elapsed)),
        )
    }

    fn run(&mut self, context: &Context, time: Duration) -> Halting<()> {
        context.monitor.switch_to(Activity::Hunting);
        if self.hunters.is_empty() {
            let seeds = ((context.rank() as u64) << 32..).take(context.workers.threads());
            self.hunters = seeds.map(|seed| Hunter::new(context, &self.space, seed)).collect();
        }
        let began = Instant::now();
        let mut result = Ok(());
        while result.is_ok() && began.elapsed() < time && !self.hunters.iter().any(Hunter::is_unsolvable) {
            let until = Instant::now() + ROUND.min(time.saturating_sub(began.elapsed()));
            result = context.workers.run(&mut self.hunters, |hunter| hunter.work(context, until));
            if let Some(best) = self.hunters.iter().filter_map(Hunter::best).min_by_key(|path| path.len()) {
                self.adopt(context, best.to_vec());
            }
        }
        self.spent += began.elapsed();
        result
    }

    fn adopt(&mut self, context: &Context, path: Vec<K>) {
        let best = self.best.insert(path);
        context.monitor.set_best_length(best.len() - 1 + self.space.atlas().closing_moves());
        self.hunters.iter_mut().for_each(|hunter| hunter.adopt(best));
    }
}
