//! Gives a share of a long search's time to looking for some solution, in case the proof is cut short.
//!
//! The share is measured by the clock. That is safe, because a finished proof never takes its solutions
//! from here: it only learns which positions cannot be on a shortest one.

use std::time::{Duration, Instant};

use slidebox_core::engine::{Key, Space};

use crate::context::Context;
use crate::error::Halting;
use crate::explore::Hunter;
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
        let (elapsed, timeout) = (context.monitor.elapsed(), context.options.timeout);
        let head_start = timeout.map_or(HEAD_START, |timeout| HEAD_START.min(timeout / 4));
        if context.options.algorithm != Algorithm::Auto || elapsed < head_start {
            return Ok(());
        }
        // With a deadline, the hunt's solution may well be the answer.
        let share = match (&self.best, timeout) {
            (None, Some(_)) => 0.7,
            (Some(_), Some(_)) => 0.5,
            (None, None) => 0.25,
            (Some(_), None) => 0.05,
        };
        match elapsed.mul_f64(share).checked_sub(self.spent) {
            Some(owed) => self.run(context, owed + elapsed.mul_f64(share / 4.0)),
            None => Ok(()),
        }
    }

    /// Once the proof has run out of room, hunts until the deadline, or else for as long as the proof ran.
    pub fn carry_on(&mut self, context: &Context) -> Halting<()> {
        let elapsed = context.monitor.elapsed();
        if context.options.algorithm != Algorithm::Auto {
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
            let seeds = 0..context.workers.threads() as u64;
            self.hunters = seeds.map(|seed| Hunter::new(context, &self.space, seed)).collect();
        }
        let began = Instant::now();
        let mut result = Ok(());
        while result.is_ok() && began.elapsed() < time && !self.hunters.iter().any(Hunter::is_unsolvable) {
            let until = Instant::now() + ROUND.min(time.saturating_sub(began.elapsed()));
            result = context.workers.run(&mut self.hunters, |hunter| hunter.work(context, until));
            self.compare(context);
        }
        self.spent += began.elapsed();
        result
    }

    fn compare(&mut self, context: &Context) {
        let Some(best) = self.hunters.iter().filter_map(Hunter::best).min_by_key(|path| path.len()) else {
            return;
        };
        let best = self.best.insert(best.to_vec());
        context.monitor.set_best_length(best.len() - 1 + self.space.atlas().closing_moves());
        self.hunters.iter_mut().for_each(|hunter| hunter.adopt(best));
    }
}
